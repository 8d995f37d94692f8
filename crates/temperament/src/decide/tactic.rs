//! A tactic's score, conditions and guards.

use super::Cooldown;
use crate::formula::{Expr, Formula, Op, ValueExpr};
use crate::source::Span;

/// The `bar` of a tactic that may not start whatever it scores.
pub(crate) const CLOSED: f32 = f32::MAX;

#[derive(Clone, Debug)]
pub(crate) struct Consideration {
    pub input: Expr,
    /// The curve's operator and its parameters. `None` only clamps the input.
    pub curve: Option<(Op, Vec<Formula>)>,
    /// The curve at the input, or NaN where the input is not finite.
    pub output: Expr,
}

#[derive(Clone, Debug)]
pub(crate) struct Tactic {
    pub span: Span,
    pub rank: i32,
    /// The key that lists its candidate targets.
    pub targets: Option<u32>,

    pub when: Option<Expr>,
    pub exit: Option<Expr>,
    pub threshold: Expr,
    pub weight: Expr,
    pub considerations: Vec<Consideration>,

    /// The weight times the considerations in one formula. NaN if any of them is not finite.
    pub score: Expr,
    /// The score to beat for a start: the threshold, or [`CLOSED`] where `when` or `exit` forbids one.
    pub bar: Expr,
    /// Whether it ends: `exit`, or without one, `not when`.
    pub ends: Expr,

    pub timeout: Option<Expr>,
    pub min_duration: Option<Expr>,
    pub cooldown: Option<Cooldown>,
    pub again_after: Vec<ValueExpr>,
}

impl Tactic {
    /// The share by which each consideration is made up.
    pub(crate) fn make_up(considerations: usize) -> f32 {
        1.0 - 1.0 / considerations as f32
    }

    /// Whether a `Choose` must keep more than which tactic runs.
    pub(crate) fn needs_slots(&self) -> bool {
        self.targets.is_some() || self.timeout.is_some() || self.min_duration.is_some() || self.cooldown.is_some()
    }

    /// The score where `score` was not finite: each part goes through `number`, which counts such a part as 0.
    pub(crate) fn score_by_parts(&self, mut number: impl FnMut(&Expr) -> f32) -> f32 {
        let make_up = Self::make_up(self.considerations.len());
        self.considerations.iter().fold(number(&self.weight).max(0.0), |score, consideration| {
            crate::formula::Ternary::Consider.apply(score, number(&consideration.output), make_up)
        })
    }
}
