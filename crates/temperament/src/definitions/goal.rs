//! A goal, with the planning problem that reaches it.

use super::action::Parameter;
use super::targets::Targets;
use super::things::ThingProblem;
use crate::formula::{DirtyMask, Expr, Formula, ValueExpr};
use crate::plan::Domain;
use crate::value::{ActionIndex, Parts};

/// One number that a search starts from: a fact, or a part of a formula that no action changes.
#[derive(Clone, Debug)]
pub(crate) struct Probe {
    pub formula: Formula,
    /// Which of the problem's targets `target` means in it.
    pub target: Option<u32>,
    /// Whether only costs read it, so that a small change cannot break a plan.
    pub only_prices: bool,
}

/// One of the domain's actions: a project's action, on one target if it has targets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    pub action: ActionIndex,
    pub target: Option<u32>,
    pub spot: Option<u32>,
}

/// One of the domain's places.
#[derive(Clone, Debug)]
pub(crate) struct Spot {
    pub at: ValueExpr,
    pub within: Option<Expr>,
    pub target: Option<u32>,
}

/// A key whose entities fill a run of the problem's targets.
#[derive(Clone, Debug)]
pub(crate) struct TargetList {
    pub targets: Targets,
    pub count: usize,
    /// Each action that takes them, with those of its conditions that no step can change.
    pub actions: Vec<(ActionIndex, Vec<Formula>)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Problem {
    /// The actions that can matter to the goal, in the order of their definition.
    pub actions: Vec<ActionIndex>,
    /// Whether only `things` can solve it. The domain is then empty.
    pub is_about_things: bool,
    /// Otherwise it serves where `max_targets` may have hidden a plan.
    pub things: Option<Box<ThingProblem>>,
    pub domain: Domain,
    /// The domain's facts, then its constants.
    pub probes: Vec<Probe>,
    pub moves: Vec<Move>,
    pub spots: Vec<Spot>,
    pub target_lists: Vec<TargetList>,
    /// For each move, the facts that it changes and their new values, over the domain's slots.
    pub effects: Vec<Vec<(usize, Formula)>>,
    /// Whether any move can be ruled out by a missing target or place, a reservation or a guard.
    pub has_conditional_moves: bool,
    pub mask: DirtyMask,
}

#[derive(Clone, Debug)]
pub(crate) struct Goal {
    pub test: Expr,
    pub parameters: Vec<Parameter>,
    /// How many of them, from the first, a `Plan` must give.
    pub required: usize,
    /// The arguments where none are given.
    pub defaults: Vec<Parts>,
    pub problem: Problem,
}
