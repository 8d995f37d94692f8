//! Effects of the form "add so much, and keep it within these bounds".

use crate::formula::{Binary, Formula, Op, Ternary, Unary};
use crate::value::Extremes;

/// The new value is the old one plus `add`, clamped. To set a constant is to clamp to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::plan) struct Update {
    pub add: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Clone, Copy)]
enum Operand {
    Constant(f32),
    Fact(Update),
}

impl Update {
    pub(super) const NONE: Self = Self { add: 0.0, low: f64::NEG_INFINITY, high: f64::INFINITY };

    pub(super) fn setting(value: f32) -> Self {
        Self { add: 0.0, low: value.into(), high: value.into() }
    }

    /// `None` for an effect of any other form. `constant` gives the value of each slot that no action changes.
    pub(super) fn of(effect: &Formula, fact: usize, constant: impl Fn(usize) -> Option<f32>) -> Option<Self> {
        let mut stack = Vec::new();
        for &op in effect.ops() {
            let operands = stack.split_off(stack.len() - op.operands());
            stack.push(match op {
                Op::Constant(value) => Operand::Constant(value),
                Op::Read(slot) if slot.index() == fact => Operand::Fact(Self::NONE),
                Op::Read(slot) => Operand::Constant(constant(slot.index())?),
                _ => folded(op, &operands)
                    .map(Operand::Constant)
                    .or_else(|| Self::combined(op, &operands).map(Operand::Fact))?,
            });
            if matches!(stack.last(), Some(Operand::Constant(value)) if !value.is_finite()) {
                return None;
            }
        }
        Some(match stack.pop()? {
            Operand::Constant(value) => Self::setting(value),
            Operand::Fact(update) => update,
        })
    }

    fn combined(op: Op, operands: &[Operand]) -> Option<Self> {
        use Operand::{Constant, Fact};
        Some(match (op, operands) {
            (Op::Unary(Unary::Finite), &[Fact(own)]) => own,
            (Op::Binary(Binary::Subtract), &[Fact(own), Constant(amount)]) => own.plus(-amount),
            (Op::Binary(operator), &[Fact(own), Constant(other)] | &[Constant(other), Fact(own)]) => match operator {
                Binary::Add => own.plus(other),
                Binary::Min => own.within(f32::NEG_INFINITY, other),
                Binary::Max => own.within(other, f32::INFINITY),
                _ => return None,
            },
            (Op::Ternary(Ternary::Clamp), &[Fact(own), Constant(low), Constant(high)]) => own.within(low, high),
            _ => return None,
        })
    }

    fn plus(self, amount: f32) -> Self {
        let [add, low, high] = [self.add, self.low, self.high].map(|part| part + f64::from(amount));
        Self { add, low, high }
    }

    fn within(self, least: f32, most: f32) -> Self {
        let [low, high] = [self.low, self.high].map(|end| end.larger(least.into()).smaller(most.into()));
        Self { low, high, ..self }
    }

    /// What it does to the negative of the fact.
    pub(super) fn mirrored(self) -> Self {
        Self { add: -self.add, low: -self.high, high: -self.low }
    }

    fn apply(self, value: f64) -> f64 {
        (value + self.add).larger(self.low).smaller(self.high)
    }

    /// The most that it adds to a value that is at least this.
    pub(super) fn gain(self, least: f64) -> f64 {
        if least.is_infinite() && self.low.is_infinite() { self.add } else { self.apply(least) - least }
    }

    /// The least that it leaves of such a value, if it lowers it. Infinite if it never does.
    pub(super) fn floor(self, least: f64) -> f64 {
        if self.add < 0.0 { self.apply(least) } else { self.high }
    }
}

fn folded(op: Op, operands: &[Operand]) -> Option<f32> {
    let constant =
        |operand: &Operand| if let Operand::Constant(value) = operand { Some(Formula::constant(*value)) } else { None };
    let all = operands.iter().map(constant).collect::<Option<Vec<_>>>()?;
    let (first, others) = all.split_first()?;
    first.clone().apply(op, &others.iter().collect::<Vec<_>>()).as_constant()
}
