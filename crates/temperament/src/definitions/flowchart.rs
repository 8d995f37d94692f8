//! The plain part of a brain, worked out ahead as tests with jump targets.
//!
//! Where only sequences, fallbacks, `When` and the like lie above a running action, that action and their timers are
//! all of the tree's state. A think from there is a few tests that end in one [`Transition`]. Tests change nothing,
//! so a think that would reach any other node jumps to [`Jump::WALK`], and the executor does it from the start.

use super::node_status::NodeStatus;
use super::sheet::Column;
use crate::commands::{Outcome, StopReason};
use crate::formula::{DirtyMask, Formula, ValueExpr};
use crate::value::{ActionId, ActionIndex, GuardIndex, Time};

/// A test or a transition, by its position. The lowest bit tells which.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Jump(u32);

impl Jump {
    /// The transition that leaves the think to the executor.
    pub(crate) const WALK: Self = Self(0);

    #[inline(always)]
    pub(crate) fn is_test(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn position(self) -> usize {
        (self.0 >> 1) as usize
    }
}

/// Asks whether one of the agent's own columns lies between two numbers, or on either.
#[derive(Clone, Debug)]
pub(crate) struct Test {
    /// [`Self::NO_COLUMN`] if it asks whether its formula holds instead.
    pub column: u32,
    pub low: f32,
    pub high: f32,
    /// Among the flowchart's formulas.
    pub formula: u32,
    pub mask: DirtyMask,
    /// For no, and for yes.
    pub next: [Jump; 2],
}

impl Test {
    pub(crate) const NO_COLUMN: u32 = u32::MAX;
    /// In place of a column: it asks whether the timer has run out whose name is in `formula`.
    pub(crate) const TIMER: u32 = u32::MAX - 1;
    /// In place of a column: it asks whether the deadline has come that is in the word of memory at `formula`.
    pub(crate) const DEADLINE: u32 = u32::MAX - 2;

    /// A test that reads no column.
    pub(crate) fn of_kind(kind: u32, subject: u32, mask: DirtyMask, next: [Jump; 2]) -> Self {
        Self { column: kind, low: 0.0, high: 0.0, formula: subject, mask, next }
    }
}

/// All that a think changes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Transition {
    /// The stage that it leads to.
    pub stage: u16,
    /// The action that ends, with the reason to give if the game has not ended it itself.
    pub ends: Option<(ActionId, StopReason)>,
    pub starts: Option<ActionId>,
    /// Whether the action that starts has any.
    pub has_effects: bool,
    pub restless: bool,
    /// How many of the next stage's timers were running before.
    pub kept_timers: u8,
    /// The cooldown that starts, and the word of memory that holds its length.
    pub cools: Option<(GuardIndex, u32)>,
}

/// A `Timeout` or a `Cooldown` above an action.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StageTimer {
    /// Its position in an agent's node memory.
    pub word: usize,
    pub length: Time,
    /// Whether the word holds the moment at which the length is up, and not the length itself.
    pub is_deadline: bool,
}

/// One state that the tree can be in: one action running, or none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stage {
    /// The nodes that run, each with its status, from the action up to the root.
    pub statuses: Vec<(u32, NodeStatus)>,
    pub action: ActionIndex,
    pub has_effects: bool,
    /// Outermost first.
    pub timers: Vec<StageTimer>,
    /// `None` for an action without parameters.
    pub arguments: Option<Vec<ValueExpr>>,
    /// The checks by column of its arguments.
    pub checks: u32,
    /// By whether the think is resuming, and then by the outcome.
    pub entries: [[Jump; 3]; 2],
}

impl Stage {
    pub(crate) const OUTCOMES: [Option<Outcome>; 3] = [Some(Outcome::Success), Some(Outcome::Failure), None];

    /// Where a think begins.
    #[inline(always)]
    pub(crate) fn entry(&self, resuming: bool, outcome: Option<Outcome>) -> Jump {
        self.entries[usize::from(resuming)][outcome.map_or(2, |outcome| outcome as usize)]
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Flowchart {
    pub stages: Vec<Stage>,
    /// For each node, the stage in which it is the running action.
    pub stage_at: Vec<Option<u16>>,
    pub tests: Vec<Test>,
    /// Each with its column in the sheet, if it has one.
    pub formulas: Vec<(Formula, Column)>,
    pub transitions: Vec<Transition>,
    /// Whether no think is left to the executor.
    pub is_whole: bool,
    /// All that the tests and the arguments read.
    pub mask: DirtyMask,
    /// What those of them read that have no check by column.
    pub unchecked_mask: DirtyMask,
    pub has_timers: bool,
    pub has_cooldowns: bool,
    pub has_arguments: bool,
}

impl Flowchart {
    /// The stage in which nothing runs.
    pub(crate) const IDLE: u16 = 0;

    pub(crate) fn add_test(&mut self, test: Test) -> Jump {
        if test.next == [Jump::WALK; 2] {
            return Jump::WALK;
        }
        self.mask |= test.mask;
        self.tests.push(test);
        Jump(2 * self.tests.len() as u32 - 1)
    }

    pub(crate) fn add_transition(&mut self, transition: Transition) -> Jump {
        self.transitions.push(transition);
        Jump(2 * (self.transitions.len() as u32 - 1))
    }
}
