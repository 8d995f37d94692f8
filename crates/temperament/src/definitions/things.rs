//! What a search about things has to be told of the agent and of each entity.

use super::key::{ListRead, Scope};
use crate::formula::{Formula, Reduction, Slot, ValueExpr};
use crate::plan::ThingDomain;
use crate::value::{GuardIndex, KeyIndex, TacticIndex};

/// Where one number comes from. For an attribute, `target` and `it` are the entity in question.
#[derive(Clone, Debug)]
pub(crate) enum Reading {
    Formula(Formula),
    Column(Scope, u32),
    /// How much of the entity others have reserved under this name, or with `None`, in any way.
    Held(Option<GuardIndex>),
    /// Whether another agent has reserved the place at this position.
    Taken(ValueExpr),
    /// Whether a guard blocks this tactic.
    Blocked(TacticIndex),
}

#[derive(Clone, Debug)]
pub(crate) struct ThingProbe {
    pub reading: Reading,
    /// Whether the search may ask about the entity that it holds.
    pub holds_entity: bool,
    /// Whether only costs and places read it, so that a small change cannot break a plan.
    pub only_prices: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct KeyList {
    pub key: KeyIndex,
    /// Whether a formula reads it. If not, checking a plan needs only the entities that the plan names.
    pub is_read: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ThingProblem {
    pub domain: ThingDomain,
    pub facts: Vec<ThingProbe>,
    pub constants: Vec<ThingProbe>,
    /// The first four are the parts of the entity's position.
    pub attributes: Vec<ThingProbe>,
    pub key_lists: Vec<KeyList>,
    /// The positions of the fields that hold lists, among an entity's lists.
    pub field_lists: Vec<u32>,
    pub has_places: bool,
}

/// How the loader asks an input of a function or a system what it is made of.
pub(crate) trait Dissect {
    fn dissect(&mut self) -> Anatomy<'_>;
}

/// The other inputs that an input reads.
pub(crate) enum Anatomy<'i> {
    Leaf,
    /// It says something of the entity in this slot.
    Member(&'i mut Slot),
    /// It reads so many of the project's operands from this one on. A lone one is an entity.
    Operands(&'i mut u32, u32),
    Fold {
        reduction: Reduction,
        list: ListRead,
        operand: u32,
    },
}
