//! Response curves.

use super::compiler::Compiler;
use super::typing::Context;
use crate::formula::{Binary, Formula, Op, Ternary};
use crate::syntax::{Name, Node};

const CURVES: &[&str] = &["Linear", "Power", "Logistic", "Step", "Bell", "Points", "Named"];

#[derive(Clone, Debug)]
pub(super) struct Curve {
    pub op: Op,
    pub parameters: Vec<Formula>,
}

impl Curve {
    pub(super) fn at(&self, input: Formula) -> Formula {
        input.apply(self.op, &self.parameters.iter().collect::<Vec<_>>())
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn compile_curves(&mut self) {
        for (index, entry) in self.entries("curves").iter().enumerate() {
            if let Some(Curve { op, parameters }) = self.curve_at(index as u32) {
                self.project.curves.push(entry.name, (op, parameters));
            }
        }
    }

    pub(super) fn named_curve(&mut self, name: &Name) -> Option<Curve> {
        let index = self.refer("curves", "curve", name)?;
        self.curve_at(index)
    }

    fn curve_at(&mut self, index: u32) -> Option<Curve> {
        if !self.curves.contains_key(&index) {
            let entry = self.entries("curves")[index as usize];
            let curve = self.nested(entry, |this| this.curve(entry.node, &Context::DEFINITION));
            self.curves.insert(index, curve);
        }
        self.curves[&index].clone()
    }

    pub(super) fn curve(&mut self, node: &'a Node, context: &Context) -> Option<Curve> {
        let kind = self.variant(node, "curve", CURVES)?;
        let (op, defaults): (Op, &[(&str, f32)]) = match kind {
            "Linear" => (Op::Ternary(Ternary::LinearCurve), &[("from", 0.0), ("to", 1.0)]),
            "Power" => (Op::Binary(Binary::PowerCurve), &[("exponent", 2.0)]),
            "Logistic" => (Op::Ternary(Ternary::LogisticCurve), &[("middle", 0.5), ("steepness", 10.0)]),
            "Step" => (Op::Binary(Binary::StepCurve), &[("at", 0.5)]),
            "Bell" => (Op::Ternary(Ternary::BellCurve), &[("middle", 0.5), ("width", 0.2)]),
            "Points" => return self.points(node, context),
            _ => {
                let name = self.only_item(node, "Named(\"curve\")")?;
                return self.name(name).and_then(|name| self.named_curve(&name));
            }
        };
        let names: Vec<&str> = defaults.iter().map(|(name, _)| *name).collect();
        let fields = self.fields(node, &format!("`{kind}`"), &names);
        let mut parameter = |&(name, default): &(&str, f32)| match fields.get(name) {
            Some(width) if name == "width" => {
                self.number_within(width, "a width", f32::MIN_POSITIVE, f32::MAX, context).formula
            }
            Some(node) => self.number(node, context).formula,
            None => Formula::constant(default),
        };
        Some(Curve { op, parameters: defaults.iter().map(&mut parameter).collect() })
    }

    fn points(&mut self, node: &'a Node, context: &Context) -> Option<Curve> {
        let list = self.only_item(node, "Points([(x, y), …])")?;
        let points = self.list(Some(list));
        if points.is_empty() {
            return self.error(list.span, "`Points` needs at least one point");
        }
        let (mut parameters, mut last_x) = (Vec::new(), f32::NEG_INFINITY);
        for point in points {
            let pair = self.items(point, 2..=2, "(x, y)")?;
            let (x, y) = (self.number_formula(&pair[0], context), self.number_formula(&pair[1], context));
            let (x, y) = (x?, y?);
            if x.as_constant().is_some_and(|x| x < last_x) {
                return self.error(point.span, "points go from left to right, but this x is below the one before it");
            }
            last_x = x.as_constant().unwrap_or(last_x);
            parameters.extend([x, y]);
        }
        Some(Curve { op: Op::Points(points.len() as u32), parameters })
    }
}
