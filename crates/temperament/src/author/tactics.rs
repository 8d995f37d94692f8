//! Tactics, apart from their trees, which are expanded in each brain that offers them.

use super::compiler::Compiler;
use super::shapes::Fields;
use super::typing::Context;
use crate::decide::{CLOSED, Consideration, Cooldown, Tactic};
use crate::formula::{Binary, Expr, Formula, Op, Ternary, Unary};
use crate::source::Span;
use crate::syntax::{Kind, Node};

const FIELDS: &[&str] = &[
    "node",
    "when",
    "weight",
    "consider",
    "rank",
    "threshold",
    "exit",
    "timeout",
    "min_duration",
    "targets",
    "cooldown",
    "cooldown_name",
    "cooldown_scope",
    "again_after",
    "stressful",
    "intent",
];

impl<'a> Compiler<'a> {
    pub(super) fn compile_tactics(&mut self) {
        for entry in self.entries("tactics") {
            let fields = self.fields(entry.node, "a tactic", FIELDS);
            self.required(fields, "node");
            let tactic = self.tactic(entry.name, entry.span, fields);
            self.project.tactics.push(entry.name, tactic);
        }
    }

    pub(super) fn tactic_node(&self, tactic: u32) -> Option<&'a Node> {
        let Kind::Record { fields, .. } = &self.entries("tactics")[tactic as usize].node.kind else { return None };
        fields.iter().find(|(name, _)| name.text == "node").map(|(_, node)| node)
    }

    fn tactic(&mut self, name: &str, span: Span, fields: Fields<'a>) -> Tactic {
        let context = &Context::DECISION;
        let [when, exit] = ["when", "exit"].map(|field| fields.get(field).map(|node| self.condition(node, context)));
        let [timeout, min_duration] = ["timeout", "min_duration"]
            .map(|field| fields.get(field).map(|node| self.not_negative(node, "a duration", context)));
        let weight =
            fields.get("weight").map_or(Expr::constant(1.0), |node| self.not_negative(node, "a weight", context));
        let threshold = fields.get("threshold").map_or(Expr::constant(0.0), |node| self.number(node, context));
        let considerations: Vec<_> =
            self.list(fields.get("consider")).iter().filter_map(|node| self.consideration(node)).collect();

        let own_name = format!("tactic {name}");
        let (shared_name, scope) = (fields.get("cooldown_name"), fields.get("cooldown_scope"));
        let cooldown =
            fields.get("cooldown").map(|seconds| self.cooldown(seconds, shared_name, scope, &own_name, context));
        if let (Some(stray), None) = (shared_name.or(scope), &cooldown) {
            self.error::<()>(stray.span, "this needs a `cooldown` beside it: the seconds to cool for");
        }
        let ends = match (&exit, &when) {
            (Some(exit), _) => exit.clone(),
            (None, Some(when)) => Expr { formula: when.formula.clone().unary(Unary::Not), ..when.clone() },
            (None, None) => Expr::constant(0.0),
        };
        Tactic {
            span,
            rank: fields.get("rank").and_then(|node| self.whole_number(node, -1_000_000..=1_000_000)).unwrap_or(0)
                as i32,
            targets: fields.get("targets").and_then(|node| self.targets_key(node)),
            score: self.score(&weight, &considerations, span),
            bar: self.bar(when.as_ref(), exit.as_ref(), &threshold),
            again_after: self
                .list(fields.get("again_after"))
                .iter()
                .filter_map(|node| self.value(node, None, context))
                .collect(),
            cooldown: cooldown
                .map(|cooldown| Cooldown { per_target: shared_name.is_none() && !cooldown.group, ..cooldown }),
            when,
            exit,
            ends,
            threshold,
            weight,
            considerations,
            timeout,
            min_duration,
        }
    }

    /// A cooldown of a tactic or of a node. Without a name it is kept under `own_name`.
    pub(super) fn cooldown(
        &mut self,
        seconds: &'a Node,
        name: Option<&Node>,
        scope: Option<&Node>,
        own_name: &str,
        context: &Context,
    ) -> Cooldown {
        let name =
            name.and_then(|name| self.name(name)).map_or(own_name.to_owned(), |name| format!("cooldown {}", name.text));
        Cooldown {
            seconds: self.not_negative(seconds, "a duration", context),
            name: self.project.guard_names.intern(&name, || ()),
            group: scope.and_then(|scope| self.variant(scope, "scope", &["Agent", "Group"])) == Some("Group"),
            per_target: false,
        }
    }

    fn consideration(&mut self, node: &'a Node) -> Option<Consideration> {
        let context = &Context::DECISION;
        let fields = self.fields(node, "a consideration", &["input", "curve"]);
        let curve = fields.get("curve").map(|curve| self.curve(curve, context));
        let input = self.required(fields, "input").map(|input| self.number(input, context))?;
        let curve = curve.map_or(Some(None), |curve| curve.map(Some))?;
        let strict = strict(&input.formula);
        let output = match &curve {
            Some(curve) => curve.at(strict),
            None => strict.ternary(Ternary::Clamp, &Formula::constant(0.0), &Formula::constant(1.0)),
        };
        let output = self.decisive_expr(output, input.span);
        Some(Consideration { input, curve: curve.map(|curve| (curve.op, curve.parameters)), output })
    }

    fn score(&mut self, weight: &Expr, considerations: &[Consideration], span: Span) -> Expr {
        let bounds = self.bounds(&weight.formula);
        let is_bounded = bounds.low.is_finite() && bounds.high.is_finite();
        let mut score = if is_bounded { weight.formula.clone() } else { strict(&weight.formula) };
        if bounds.low < 0.0 {
            score = score.binary(Binary::Max, &Formula::constant(0.0));
        }
        let make_up = Formula::constant(Tactic::make_up(considerations.len()));
        for consideration in considerations {
            score = score.ternary(Ternary::Consider, &consideration.output.formula, &make_up);
        }
        self.decisive_expr(score, span)
    }

    fn bar(&mut self, when: Option<&Expr>, exit: Option<&Expr>, threshold: &Expr) -> Expr {
        let closed = Formula::constant(CLOSED);
        let mut bar = strict(&threshold.formula).binary(Binary::Max, &Formula::constant(0.0));
        if let Some(exit) = exit {
            bar = exit.formula.clone().ternary(Ternary::If, &closed, &bar);
        }
        if let Some(when) = when {
            bar = when.formula.clone().ternary(Ternary::If, &bar, &closed);
        }
        self.decisive_expr(bar, threshold.span)
    }
}

/// Keeps an infinity from being clamped away. A plain read is always finite.
fn strict(formula: &Formula) -> Formula {
    if matches!(formula.ops(), [Op::Read(_)]) { formula.clone() } else { formula.clone().unary(Unary::Strict) }
}
