//! Splitting a formula into the part that a search varies and the parts that stay fixed while it runs.

use std::collections::HashMap;

use crate::definitions::{Input, Project};
use crate::formula::{Binary, Formula, Op, Slot, Unary};
use crate::source::{Allowance, Span};

pub(crate) struct Hoister<'p, F> {
    project: &'p Project,
    /// Whether the search varies this slot itself.
    is_varied: F,
    /// Each derived slot's formula with the varied slots written out, or `None` if it reads none.
    inlined: HashMap<Slot, Option<Formula>>,
}

impl<'p, F: Fn(Slot) -> bool> Hoister<'p, F> {
    pub(crate) fn new(project: &'p Project, is_varied: F) -> Self {
        Self { project, is_varied, inlined: HashMap::new() }
    }

    /// The formula with every named value that reads a varied slot written out. Past the limit on memory, some are not.
    pub(crate) fn inline(&mut self, formula: &Formula, memory: &Allowance, span: Span) -> Formula {
        formula.substitute(|slot| self.inline_slot(slot, memory, span).unwrap_or_else(|| Formula::read(slot)))
    }

    fn inline_slot(&mut self, slot: Slot, memory: &Allowance, span: Span) -> Option<Formula> {
        let Input::Derived(derived) = self.project.inputs[slot.index()] else { return None };
        if !self.inlined.contains_key(&slot) {
            let formula = self.inline(&self.project.derived[derived as usize].formula, memory, span);
            let varies = formula.slots().any(&self.is_varied);
            let may_not_be_finite = !formula.ops().last().is_some_and(|op| op.gives_condition());
            let formula = if may_not_be_finite { formula.unary(Unary::Finite) } else { formula };
            self.inlined.insert(slot, varies.then_some(formula));
        }
        self.inlined[&slot].as_ref().filter(|formula| memory.spend(formula.bytes(), span).is_some()).cloned()
    }

    /// Rewrites an inlined formula over the search's own slots, which `slot_for` gives.
    pub(crate) fn hoist(&self, formula: &Formula, slot_for: impl FnMut(Part) -> Slot) -> Formula {
        hoist(formula, &self.is_varied, slot_for)
    }
}

pub(crate) enum Part {
    Varied(Slot),
    /// A largest part that reads no varied slot.
    Fixed(Formula),
}

pub(crate) fn hoist(
    formula: &Formula,
    is_varied: impl Fn(Slot) -> bool,
    mut slot_for: impl FnMut(Part) -> Slot,
) -> Formula {
    fn settle((formula, is_rewritten): (Formula, bool), slot_for: &mut impl FnMut(Part) -> Slot) -> Formula {
        match formula.as_constant() {
            None if !is_rewritten => Formula::read(slot_for(Part::Fixed(formula))),
            _ => formula,
        }
    }
    let whole = formula.fold(|op, operands: std::vec::Drain<'_, (Formula, bool)>| match op {
        Op::Constant(value) => (Formula::constant(value), false),
        Op::Read(slot) if is_varied(slot) => (Formula::read(slot_for(Part::Varied(slot))), true),
        Op::Read(slot) => (Formula::read(slot), false),
        _ => {
            // Each side of an `and` stays apart, so that a failed search can name the one that is missing.
            let is_rewritten = op == Op::Binary(Binary::And) || operands.as_slice().iter().any(|operand| operand.1);
            let mut operands: Vec<Formula> =
                operands.map(|operand| if is_rewritten { settle(operand, &mut slot_for) } else { operand.0 }).collect();
            let first = operands.remove(0);
            (first.apply(op, &operands.iter().collect::<Vec<_>>()), is_rewritten)
        }
    });
    settle(whole, &mut slot_for)
}
