//! The plain data that every other module shares: values, ids, names and game time.

mod ids;
pub(crate) mod plain;
mod table;
pub(crate) mod time;
mod types;

pub use ids::{
    ActionId, AgentId, CharacterId, EntityId, EventId, FieldId, GoalId, GroupId, KeyId, MapId, TacticId, Ticket,
};
pub(crate) use ids::{AgentKey, IdMap, name_hash};
pub(crate) use table::Table;
pub(crate) use time::Time;
pub(crate) use types::Parts;
pub use types::{Position, Value, ValueType};
