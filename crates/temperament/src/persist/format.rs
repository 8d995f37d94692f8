//! The parts of a save. Released fields are never renamed or removed; a new one needs a default.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::commands::{Arguments, Outcome};
use crate::value::{AgentId, EntityId, GroupId, Time, Value, is_default};

pub(crate) type SavedName = Arc<str>;

/// A key's name, its value, and when it was set if that is kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedKey(pub SavedName, pub Value, pub Option<Time>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedEntity {
    pub id: EntityId,
    pub name: Option<SavedName>,
    pub fields: Vec<SavedKey>,
    /// An agent's entity is on the agent's map, and has none here.
    #[serde(default, skip_serializing_if = "is_default")]
    pub map: Option<SavedName>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedGroup {
    pub id: GroupId,
    pub keys: Vec<SavedKey>,
    /// Each cooldown's name, its end, and who is using it.
    pub cooldowns: Vec<(SavedName, Time, Option<AgentId>)>,
    /// How many groups the crowd had met before this one and has forgotten.
    #[serde(default, skip_serializing_if = "is_default")]
    pub forgotten_before: u64,
}

/// An emotion's name and its value now; then its level, rest value and rate as of `felt_at`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedEmotion(pub SavedName, pub f32, pub [f32; 3]);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum SavedStatus {
    Idle,
    Running,
    /// Running, at the child with this path.
    At(SavedName),
    Succeeded,
    Failed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedNode {
    pub path: SavedName,
    pub state: SavedStatus,
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(rename = "slots")]
    pub memory: Vec<u64>,
    /// Whether that memory counts while the node does not run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lasting: bool,
    /// The path of the child that a `SequenceWithMemory` or a `RoundRobin` goes on from.
    #[serde(default, skip_serializing_if = "is_default")]
    pub place: Option<SavedName>,
    /// The paths of the children that a `RandomSequence` or a `RandomFallback` has yet to run, in order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub order: Vec<SavedName>,
    /// The action and target of a `Plan`'s current step.
    #[serde(default, skip_serializing_if = "is_default")]
    pub step: Option<SavedUse>,
    /// The map and the place that the node has reserved.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reserved: Option<(Option<SavedName>, [i32; 3])>,
    /// All else that it keeps from others.
    #[serde(default, skip_serializing_if = "is_default")]
    pub holds: Vec<SavedHold>,
    /// What each `random` in its formulas gave, in the order written.
    #[serde(default, skip_serializing_if = "is_default")]
    pub draws: Vec<f32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum SavedHold {
    Place(Option<SavedName>, [i32; 3]),
    Share { thing: EntityId, pool: Option<SavedName>, amount: f32, slot: u32 },
    Token(SavedName),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedRun {
    pub serial: u32,
    pub action: SavedName,
    pub node: SavedName,
    #[serde(default, skip_serializing_if = "is_default")]
    pub outcome: Option<Outcome>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub arguments: Arguments,
}

/// A name, and the target that it was used on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedUse(pub SavedName, pub Option<EntityId>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SavedGuards {
    pub timers: Vec<(SavedUse, Time)>,
    pub counts: Vec<(SavedName, u32)>,
    pub waits: Vec<(SavedUse, Vec<Value>)>,
    pub ran: Vec<SavedUse>,
    pub cycles: Vec<SavedCycle>,
    pub forced: Option<SavedUse>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedCycle {
    pub node: SavedName,
    pub values: Vec<Value>,
    pub history: Vec<SavedUse>,
    pub blocked: Vec<SavedUse>,
}

/// An agent's emotions as a save holds them.
#[derive(Clone, Copy)]
pub(crate) struct SavedFeelings<'s> {
    pub emotions: &'s [SavedEmotion],
    pub felt_at: Time,
    pub calm_at: Time,
}

/// What a save can leave out where it says nothing.
pub(crate) trait Blank {
    fn is_blank(&self) -> bool;
}

impl Blank for () {
    fn is_blank(&self) -> bool {
        true
    }
}

impl<T> Blank for Option<T> {
    fn is_blank(&self) -> bool {
        self.is_none()
    }
}

/// No crowd counts this far, so a count below it can go on without overflowing.
pub(crate) const HIGHEST_COUNT: u64 = 1 << 62;

impl SavedNode {
    /// Whether it holds something that still counts once the node has been halted.
    pub(crate) fn outlasts_a_halt(&self) -> bool {
        self.lasting || self.place.is_some()
    }
}
