//! The plain data that every other module shares: values, ids, names and game time.

mod extremes;
mod hash;
mod ids;
mod index;
pub(crate) mod plain;
mod table;
pub(crate) mod time;
mod types;

pub(crate) use extremes::Extremes;
pub(crate) use hash::{IdHasher, IdMap, absorb, name_hash, stir};
pub(crate) use ids::AgentKey;
pub use ids::{
    ActionId, AgentId, CharacterId, EntityId, EventId, FieldId, GoalId, GroupId, KeyId, MapId, TacticId, Ticket,
};
pub(crate) use index::{ActionIndex, EventIndex, GuardIndex, KeyIndex, TableIndex, TacticIndex};
pub(crate) use table::Table;
pub(crate) use time::Time;
pub(crate) use types::Parts;
pub use types::{Position, Value, ValueType};

/// For the fields that a stored file leaves out.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
