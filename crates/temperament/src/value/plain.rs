//! Serializers for reports, which write a value without its variant's name wherever its shape shows the type.

use serde::{Serialize, Serializer};

use super::{AgentId, EntityId, Position, Value};

#[derive(Serialize)]
#[serde(untagged)]
enum Plain<'v> {
    Nothing,
    Number(f32),
    Bool(bool),
    Text(&'v str),
    Entity { entity: EntityId },
    Flat([f32; 2]),
    Point([f32; 3]),
    Entities { entities: &'v [EntityId] },
}

impl<'v> From<&'v Value> for Plain<'v> {
    fn from(value: &'v Value) -> Self {
        match value {
            Value::Nothing => Self::Nothing,
            Value::Number(number) => Self::Number(*number),
            Value::Bool(holds) => Self::Bool(*holds),
            Value::Text(text) => Self::Text(text),
            Value::Entity(entity) => Self::Entity { entity: *entity },
            &Value::Position(Position { x, y, z: 0.0 }) => Self::Flat([x, y]),
            &Value::Position(Position { x, y, z }) => Self::Point([x, y, z]),
            Value::Entities(entities) => Self::Entities { entities },
        }
    }
}

pub(crate) fn one<S: Serializer>(value: &Value, serializer: S) -> Result<S::Ok, S::Error> {
    Plain::from(value).serialize(serializer)
}

/// The number by which other languages know an agent.
pub(crate) fn agent<S: Serializer>(agent: &AgentId, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u64(agent.to_bits())
}

pub(crate) fn point<S: Serializer>(at: &(impl Copy + Into<Value>), serializer: S) -> Result<S::Ok, S::Error> {
    one(&(*at).into(), serializer)
}

pub(crate) fn list<S: Serializer>(values: &[Value], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(values.iter().map(Plain::from))
}

/// Serializes named values as a map from name to value.
pub(crate) fn named<S: Serializer, V: Clone + Into<Value>>(
    values: &[(String, V)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let values: Vec<(_, Value)> = values.iter().map(|(name, value)| (name, value.clone().into())).collect();
    serializer.collect_map(values.iter().map(|(name, value)| (name, Plain::from(value))))
}
