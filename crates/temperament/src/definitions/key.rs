//! The names that formulas read, and where their values are kept.

use super::catalog::AnyInput;
use crate::formula::{DirtyMask, Interval, Slot, ValueExpr};
use crate::source::Span;
use crate::value::{EntityId, Parts, ValueType};

/// Who has a copy of a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scope {
    Agent,
    Group,
    World,
    /// A field: every entity has one.
    Entity,
}

/// Whose copy a formula reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Owner {
    Agent,
    Group,
    World,
    /// The entity that this slot holds.
    Entity(Slot),
}

/// What a formula's slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Input {
    /// One of the agent's own columns.
    Own(u32),
    /// A column of a group's, the world's or an entity's blackboard.
    Shared(Owner, u32),
    /// The seconds since the key with this stamp was set.
    Age(Owner, u32),

    Emotion(u32),

    /// A matrix row, or one part of a named value.
    Derived(u32),
    Target,
    /// The entity whose turn it is in a list function, a filter or a sense.
    It,
    /// A part of an event's or an action's argument.
    Argument(u32, u8),
    /// A part of a goal's argument.
    GoalArgument(u32, u8),
    /// A pick of the step that the `Plan` at this node is taking.
    Picked(u32, u8),
    /// A map layer, at the cell being priced or else where the agent stands.
    Layer(u32),
    /// A part of the position of the point being scored.
    Cell(u8),
    /// The cost of the route to the point being scored.
    CellCost,
    /// A part of the position of a named place.
    Place(u32, u8),
    PlanCost(u32),
    RouteCost(u32),
    /// An entity that a scenario names.
    Named(EntityId),
    /// Something that a function or a system answers.
    Feature(AnyInput),
    Time,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum KeyKind {
    Trait(Interval),
    Emotion(u32),
    Row,
    Value,
    Blackboard,
    /// `position` and `self`.
    Builtin,
    State,
    /// Stored for the mind, and written only by the engine.
    Kept,
    /// Worked out from the mind.
    Computed,
}

#[derive(Clone, Debug)]
pub(crate) struct Key {
    pub kind: KeyKind,
    pub scope: Scope,
    pub value_type: ValueType,
    /// Its first column. Rows and values have none.
    pub column: u32,
    /// Where the time of its last write is kept, if any formula asks for that.
    pub stamp: Option<u32>,
    /// For a list of entities, its position among its scope's lists.
    pub list: Option<u32>,
    pub default: Parts,
    /// Whether it is a need, which stays from 0 to 1.
    pub is_need: bool,
    /// Whether a system fills it, so that neither a game nor a designer would set it.
    pub is_supplied: bool,
    /// Whom a change wakes.
    pub mask: DirtyMask,
    /// Reads it. Fields have none.
    pub read: Option<ValueExpr>,
    pub span: Span,
}

impl Key {
    pub(crate) fn columns(&self) -> std::ops::Range<usize> {
        self.column as usize..self.column as usize + self.value_type.part_count()
    }

    /// Whether its value is kept as it is, not computed.
    pub(crate) fn is_stored(&self) -> bool {
        matches!(self.kind, KeyKind::Trait(_) | KeyKind::Blackboard | KeyKind::Builtin | KeyKind::Kept)
    }
}

/// A list of entities that a formula names: a key of any scope, or an entity's field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ListRead {
    /// The slot that holds its length, and so says whose list it is.
    pub length: Slot,
    /// Its position among its owner's lists.
    pub list: u32,
}

/// The storage that one scope needs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    /// Each column's default.
    pub columns: Vec<f32>,
    pub stamps: u32,
    pub lists: u32,
}
