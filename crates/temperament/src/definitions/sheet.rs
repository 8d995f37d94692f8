//! The formulas of a brain that are evaluated by column, as a list of steps over whole columns.

use smallvec::SmallVec;

use super::node_status::NodeId;
use crate::formula::{Expr, Op, Slot};

/// Where a formula's results are found when its block was evaluated by column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Column(pub u32);

impl Column {
    pub(crate) const NONE: Self = Self(u32::MAX);
}

#[derive(Clone, Debug)]
pub(crate) struct Condition {
    pub expr: Expr,
    pub column: Column,
    /// Its bit among the sheet's checks, or 0.
    pub check: u32,
}

/// Where an operand comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Source {
    Constant(f32),
    /// One of the agent's own columns.
    Own(u32),
    /// A column that an earlier step filled.
    Sheet(u32),
}

#[derive(Clone, Debug)]
pub(crate) enum Work {
    Emotion(u32),
    /// An input that is read one lane at a time.
    Gather(Slot),
    /// In a sheet over targets, an input that is the same for all of them.
    Same(Slot),
    /// In a sheet over targets, this column of their fields.
    Field(u32),
    Apply(Op, SmallVec<[Source; 3]>),
}

#[derive(Clone, Debug)]
pub(crate) struct SheetStep {
    pub work: Work,
    /// Never one of its own sources.
    pub into: u32,
    /// Whether it ends a formula, whose result must be finite.
    pub is_result: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sheet {
    pub steps: Vec<SheetStep>,
    pub column_count: usize,
    /// The agent's own columns that the steps read.
    pub own_columns: Vec<u32>,
    pub reads_emotions: bool,
    /// Whether it holds more than short formulas of keys, and so saves work even for a few agents.
    pub is_dear: bool,
    /// Whether it works out matrix rows or other named values.
    pub reads_derived: bool,
    /// What can be confirmed from the columns alone. A node knows its check by the bit of its position here.
    pub checks: Vec<ColumnCheck>,
    /// The bits of those that are conditions.
    pub conditions: u32,
}

impl Sheet {
    /// The positions of the checks that are not conditions. Each has a column of what it has found.
    #[inline(always)]
    pub(crate) fn others(&self) -> impl Iterator<Item = usize> {
        (0..self.checks.len()).filter(|position| self.conditions >> position & 1 == 0)
    }
}

/// A tactic's score and bar, with a lane for each of one agent's candidates.
#[derive(Clone, Debug)]
pub(crate) struct TargetSheet {
    pub sheet: Sheet,
    pub score: Column,
    pub bar: Column,
}

/// A decision that can be confirmed from the columns alone, without walking the tree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ColumnCheck {
    Condition(Column),
    /// A number that must stay exactly as it is, such as an argument.
    Number(Column),
    /// One that the node itself confirms.
    Node(NodeId),
}
