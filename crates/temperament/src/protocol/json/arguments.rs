//! Reads the arguments of a request.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Map, Value as Json};

use crate::commands::Outcome;
use crate::definitions::{Definitions, Error};
use crate::exec::Settings;
use crate::protocol::owned::{Nanoseconds, Owned};
use crate::route::{Cell, MapData};
use crate::snapshot::SavedAgent;
use crate::systems::mind::Stimulus;
use crate::value::*;

/// A type that a row of the table may have as a parameter.
pub(crate) trait Argument: Sized {
    fn read(json: &Json, definitions: &Definitions) -> Result<Self, Error>;

    /// What stands for it when it is left out, if it may be.
    fn omitted() -> Option<Self> {
        None
    }
}

/// A JSON object that has no fields but the expected ones.
pub(crate) struct Fields<'a> {
    given: &'a Map<String, Json>,
    definitions: &'a Definitions,
}

impl<'a> Fields<'a> {
    pub(crate) fn new(json: &'a Json, names: &[&str], definitions: &'a Definitions) -> Result<Self, Error> {
        let given = json.as_object().ok_or_else(|| expected("an object", json))?;
        match given.keys().find(|name| !names.contains(&name.as_str())) {
            Some(name) => Err(Error::unknown("argument", name, names.iter().copied())),
            None => Ok(Self { given, definitions }),
        }
    }

    pub(crate) fn get<T: Argument>(&self, name: &str) -> Result<T, Error> {
        match self.given.get(name) {
            Some(json) => T::read(json, self.definitions).map_err(|error| within(&format!("`{name}`"), error)),
            None => T::omitted().ok_or_else(|| Error::Invalid(format!("`{name}` is missing"))),
        }
    }
}

fn expected(what: &str, found: &Json) -> Error {
    const LONGEST: usize = 60;
    let mut found = found.to_string();
    if let Some((end, _)) = found.char_indices().nth(LONGEST) {
        found.replace_range(end.., "...");
    }
    Error::Invalid(format!("expected {what}, but found {found}"))
}

/// Says where a fault of form lies. Other errors keep their kind, which the bindings turn into a code.
fn within(place: &str, error: Error) -> Error {
    match error {
        Error::Invalid(reason) => Error::Invalid(format!("{place}: {reason}")),
        Error::Save(reason) => Error::Save(format!("{place}: {reason}")),
        other => other,
    }
}

/// Types whose serde form is also their form in a request.
macro_rules! as_serde {
    ($($type:ty: $what:literal,)*) => {$(
        impl Argument for $type {
            fn read(json: &Json, _: &Definitions) -> Result<Self, Error> {
                Self::deserialize(json).map_err(|_| expected($what, json))
            }
        }
    )*};
}

as_serde! {
    bool: "true or false",
    u8: "a whole number from 0 to 255",
    u16: "a whole number from 0 to 65535",
    u32: "a whole number from 0 to 4294967295",
    u64: "a whole number that is not negative",
    f32: "a number",
    String: "a string",
    EntityId: "an entity's number",
    Outcome: r#""success" or "failure""#,
}

/// Ids that are given by name, or as the number that the bindings have for that name.
macro_rules! by_name {
    ($($id:ty: $find:expr,)*) => {$(
        impl Argument for $id {
            fn read(json: &Json, definitions: &Definitions) -> Result<Self, Error> {
                match json.as_str() {
                    Some(name) => $find(definitions, name),
                    None => json.as_u64().map(Self::from_bits).ok_or_else(|| expected("a name or an id", json)),
                }
            }
        }
    )*};
}

by_name! {
    CharacterId: Definitions::character,
    EventId: Definitions::event,
    FieldId: Definitions::field,
    GroupId: |_, name| Ok(GroupId::named(name)),
    KeyId: Definitions::key,
    MapId: Definitions::map,
    TacticId: Definitions::tactic,
}

impl<T: Argument> Argument for Option<T> {
    fn read(json: &Json, definitions: &Definitions) -> Result<Self, Error> {
        (!json.is_null()).then(|| T::read(json, definitions)).transpose()
    }

    fn omitted() -> Option<Self> {
        Some(None)
    }
}

impl<T: Argument> Argument for Vec<T> {
    fn read(json: &Json, definitions: &Definitions) -> Result<Self, Error> {
        let read = |(index, item)| T::read(item, definitions).map_err(|error| within(&format!("item {index}"), error));
        json.as_array().ok_or_else(|| expected("an array", json))?.iter().enumerate().map(read).collect()
    }
}

impl<A: Argument, B: Argument> Argument for (A, B) {
    fn read(json: &Json, definitions: &Definitions) -> Result<Self, Error> {
        match json.as_array().map(Vec::as_slice) {
            Some([first, second]) => Ok((A::read(first, definitions)?, B::read(second, definitions)?)),
            _ => Err(expected("an array of two", json)),
        }
    }
}

impl Argument for AgentId {
    fn read(json: &Json, _: &Definitions) -> Result<Self, Error> {
        json.as_u64().map(Self::from_bits).ok_or_else(|| expected("an agent's number", json))
    }
}

impl Argument for Nanoseconds {
    fn read(json: &Json, _: &Definitions) -> Result<Self, Error> {
        let duration = json.as_f64().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        Ok(Self::from_argument(&duration.ok_or_else(|| expected("a length of time in seconds", json))?))
    }
}

impl Argument for Position {
    fn read(json: &Json, definitions: &Definitions) -> Result<Self, Error> {
        match Vec::read(json, definitions).as_deref() {
            Ok(&[x, y]) => Ok(Self::new(x, y)),
            Ok(&[x, y, z]) => Ok(Self { x, y, z }),
            _ => Err(expected("[x, y] or [x, y, z]", json)),
        }
    }
}

impl Argument for Cell {
    fn read(json: &Json, definitions: &Definitions) -> Result<Self, Error> {
        Argument::read(json, definitions).map(|(x, y)| Self { x, y })
    }
}

/// The form that `value::plain` writes.
impl Argument for Value {
    fn read(json: &Json, definitions: &Definitions) -> Result<Self, Error> {
        Ok(match json {
            Json::Null => Self::Nothing,
            Json::Bool(holds) => Self::Bool(*holds),
            Json::Number(_) => Self::Number(f32::read(json, definitions)?),
            Json::String(text) => Self::Text(text.as_str().into()),
            Json::Array(_) => Self::Position(Position::read(json, definitions)?),
            Json::Object(fields) => match (fields.len(), fields.get("entity"), fields.get("entities")) {
                (1, Some(entity), _) => Self::Entity(EntityId::read(entity, definitions)?),
                (1, _, Some(entities)) => Self::Entities(Vec::read(entities, definitions)?.into()),
                _ => return Err(expected(r#"{"entity": 7} or {"entities": [7, 8]}"#, json)),
            },
        })
    }
}

impl Argument for Ticket {
    fn read(json: &Json, definitions: &Definitions) -> Result<Self, Error> {
        let fields = Fields::new(json, &["agent", "serial"], definitions)?;
        Ok(Self::from_parts(fields.get("agent")?, fields.get("serial")?))
    }
}

impl Argument for Stimulus {
    fn read(json: &Json, definitions: &Definitions) -> Result<Self, Error> {
        let fields = Fields::new(json, &["event", "source", "subject", "arguments"], definitions)?;
        Ok(Self {
            event: fields.get("event")?,
            source: fields.get("source")?,
            subject: fields.get("subject")?,
            arguments: fields.get("arguments")?,
        })
    }
}

impl Argument for Settings {
    fn read(json: &Json, definitions: &Definitions) -> Result<Self, Error> {
        // Serde passes over unknown fields, for the sake of later saves. Here one is a spelling mistake.
        let defaults = serde_json::json!(Self::default());
        let names: Vec<_> = defaults.as_object().into_iter().flat_map(Map::keys).map(String::as_str).collect();
        Fields::new(json, &names, definitions)?;
        Self::deserialize(json).map_err(|error| Error::Invalid(error.to_string()))
    }
}

impl Argument for Box<MapData> {
    fn read(json: &Json, _: &Definitions) -> Result<Self, Error> {
        Self::deserialize(json).map_err(|error| Error::Invalid(error.to_string()))
    }
}

impl Argument for SavedAgent {
    fn read(json: &Json, definitions: &Definitions) -> Result<Self, Error> {
        Self::from_bytes(&Vec::read(json, definitions)?).map_err(|error| Error::Save(error.to_string()))
    }
}
