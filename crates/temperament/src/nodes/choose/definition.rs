//! A compiled `Choose`.

use crate::definitions::{Column, NodeId, TargetSheet, Targets};
use crate::formula::{DirtyMask, Expr, ValueExpr};
use crate::value::TacticIndex;

/// A tactic as one `Choose` offers it.
#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub tactic: TacticIndex,
    pub rank: i32,
    pub targets: Option<Targets>,
    /// The child that holds its tree. A tactic with targets has a twin after that.
    pub node: NodeId,
    pub score: Column,
    pub bar: Column,
    pub ends: Column,
    pub target_sheet: Option<Box<TargetSheet>>,
    /// The bits among the sheet's checks of its score, its bar and its end, where each is checked on its own.
    pub checks: [u32; 3],
}

/// A tactic's columns, for the check that confirms a `Choose` without a walk.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contender {
    /// Among the choices.
    pub position: f32,
    pub score: Column,
    pub bar: Column,
    pub ends: Column,
}

#[derive(Clone, Debug)]
pub(crate) struct Choose {
    pub choices: Vec<Choice>,
    pub otherwise: Option<NodeId>,
    pub momentum: Expr,
    /// Draws by score among the tactics that reach this share of the best.
    pub among: Option<Expr>,
    pub progress: Vec<ValueExpr>,
    /// What the formulas that have columns read.
    pub mask: DirtyMask,
    /// Its bit among the sheet's checks, or 0.
    pub check: u32,
    /// Without one, whether each column that it reads has a check of its own.
    pub checks_columns: bool,
    /// If it has a check, its tactics by rank, the highest first.
    pub ranks: Vec<Vec<Contender>>,
    /// Whether it has the words for a target and for timers.
    pub timed: bool,
    pub has_proposals: bool,
    /// Whether this is a plan step: one tactic that a plan has chosen, whatever it scores.
    pub is_step: bool,
}

/// The words of a `Choose`'s memory. Only a `timed` one has more than the first.
#[derive(Clone, Copy)]
pub(crate) enum Word {
    /// The start of the current second of swaps, with their count in the low byte.
    Swaps,
    Target,
    /// 0 for no timeout.
    Deadline,
    CommittedUntil,
    CooldownLength,
}

impl Word {
    pub(crate) const COUNT: usize = 5;
}
