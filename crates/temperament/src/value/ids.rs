//! Typed ids.

use serde::{Deserialize, Serialize};

use super::name_hash;

macro_rules! name_ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        ///
        /// The id depends on the name alone, so it stays valid across reloads, saves and releases.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub(crate) u64);

        impl $name {
            /// The id of this name, without checking that it is defined. As a constant it can stand in a `match`.
            pub const fn named(name: &str) -> Self {
                Self(name_hash(name))
            }

            /// The id as a number, for bindings to other languages.
            pub const fn to_bits(self) -> u64 {
                self.0
            }

            /// The id that [`to_bits`](Self::to_bits) gave this number for.
            pub const fn from_bits(bits: u64) -> Self {
                Self(bits)
            }
        }
    )*};
}

name_ids! {
    /// An action.
    ActionId,
    /// A character: the definition that agents are spawned from.
    CharacterId,
    /// An event.
    EventId,
    /// A field of the people and things in the world.
    FieldId,
    /// A goal.
    GoalId,
    /// A group of agents. Groups need no definition: one exists once it is used.
    GroupId,
    /// Anything that a formula reads by name: a trait, an emotion, a matrix row, a value or a blackboard key.
    KeyId,
    /// A map.
    MapId,
    /// A tactic.
    TacticId,
}

impl ActionId {
    /// The built-in action that carries a route.
    pub const TRAVEL: Self = Self::named("travel");
}

impl FieldId {
    /// Where an entity is.
    pub const POSITION: Self = Self::named("position");
}

impl KeyId {
    /// Stands for the state of an agent that is in none.
    pub const NO_STATE: Self = Self::named("");
}

impl GroupId {
    /// The group of every agent that has joined no other.
    pub const DEFAULT: Self = Self::named("");
}

/// The game's own stable id for a person or a thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct EntityId(pub u64);

slotmap::new_key_type! {
    /// Wrapped, so that `slotmap` is no part of the public API.
    pub(crate) struct AgentKey;
}

/// One agent in one crowd. Once the agent is removed, its id gives an error and is not used again.
///
/// The default is no agent.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct AgentId(pub(crate) AgentKey);

impl std::fmt::Debug for AgentId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("AgentId").field(&slotmap::Key::data(&self.0)).finish()
    }
}

impl AgentId {
    /// The id as a number, for bindings to other languages. Never 0.
    #[inline]
    pub fn to_bits(self) -> u64 {
        slotmap::Key::data(&self.0).as_ffi()
    }

    /// The id that [`to_bits`](Self::to_bits) gave this number for.
    pub fn from_bits(bits: u64) -> Self {
        Self(slotmap::KeyData::from_ffi(bits).into())
    }
}

/// One run of one action. The game hands it back with the outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ticket {
    agent: AgentId,
    serial: u32,
}

impl Ticket {
    /// Puts a ticket together again, for bindings to other languages.
    #[inline]
    pub fn from_parts(agent: AgentId, serial: u32) -> Self {
        Self { agent, serial }
    }

    /// The agent that runs the action.
    #[inline]
    pub fn agent(self) -> AgentId {
        self.agent
    }

    /// Counts the actions that this agent has started.
    #[inline]
    pub fn serial(self) -> u32 {
        self.serial
    }
}
