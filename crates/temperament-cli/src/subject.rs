//! The options that say for whom a plan or a route is found.

use std::collections::BTreeSet;

use temperament::{Definitions, EntityId, FieldId, KeyId, Planner, Position, Value, ValueType};

use crate::failure::Failure;
use crate::spot::parse_position;

/// A character, with some of its values changed.
#[derive(Debug, clap::Args)]
pub struct Subject {
    /// Use this character's traits and costs, in place of the defaults
    #[arg(long, value_name = "NAME")]
    pub character: Option<String>,
    /// Set a blackboard key, a trait, an emotion or an entity's field first; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_assignment)]
    pub set: Vec<(String, String)>,
}

impl Subject {
    /// A planner with the character's values.
    pub fn planner(&self, definitions: &Definitions) -> Result<Planner, Failure> {
        self.planner_among(definitions, &self.entities(definitions))
    }

    /// The same, with these entities, which must include [its own](Self::entities).
    pub fn planner_among(&self, definitions: &Definitions, entities: &Entities) -> Result<Planner, Failure> {
        let character = self.character.as_deref().map(|name| definitions.character(name)).transpose()?;
        let mut planner = Planner::new(definitions, character)?;
        // The planner adds an entity with the first of its fields.
        for entity in entities.ids() {
            planner.set_field(entity, FieldId::POSITION, Value::Nothing)?;
        }
        for (name, text) in &self.set {
            let field = name.split_once('.').and_then(|(holder, field)| Some((entities.find(holder)?, field)));
            match (type_of(definitions, name), field) {
                (Some(value_type @ (ValueType::Entity | ValueType::Entities)), _) => {
                    planner.set(definitions.key(name)?, entities.value(name, value_type, text)?)?;
                }
                (None, Some((entity, field))) => {
                    let field = definitions.field(field)?;
                    let value = type_of_field(definitions, field).map(|own| entities.value(name, own, text));
                    let Some(Ok(value)) = value else {
                        return Err(Failure::Usage(format!("`{name}` cannot hold `{text}`")));
                    };
                    planner.set_field(entity, field, value)?;
                }
                _ => {
                    let (key, value) = setting(definitions, name, text)?;
                    planner.set(key, value)?;
                }
            }
        }
        Ok(planner)
    }

    /// The entities that `--set` names for keys and fields that hold them.
    pub fn entities(&self, definitions: &Definitions) -> Entities<'_> {
        let mut entities = Entities::default();
        for (name, text) in &self.set {
            let of_field = || type_of_field(definitions, definitions.field(name.split_once('.')?.1).ok()?);
            if let Some(value_type) = type_of(definitions, name).or_else(of_field) {
                entities.add(value_type, text);
            }
        }
        entities
    }
}

/// Entities that are made up on the command line. Each one's id is its position in the order of the names.
#[derive(Debug, Default)]
pub struct Entities<'a>(BTreeSet<&'a str>);

impl<'a> Entities<'a> {
    /// Makes up those that a value of this type names.
    pub fn add(&mut self, value_type: ValueType, text: &'a str) {
        if matches!(value_type, ValueType::Entity | ValueType::Entities) {
            self.0.extend(names(text));
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The name that one was given.
    pub fn name(&self, entity: EntityId) -> Option<&'a str> {
        self.0.iter().nth(entity.0 as usize).copied()
    }

    /// Reads what is given for `name` as a value of this type.
    pub fn value(&self, name: &str, value_type: ValueType, text: &str) -> Result<Value, Failure> {
        let named: Vec<EntityId> = names(text).filter_map(|name| self.find(name)).collect();
        match (value_type, &named[..]) {
            (ValueType::Entities, named) => Ok(named.into()),
            (ValueType::Entity, &[entity]) => Ok(entity.into()),
            (ValueType::Entity, _) => Err(Failure::Usage(format!("`{name}` holds one entity, not `{text}`"))),
            _ => plain_value(name, value_type, text),
        }
    }

    fn ids(&self) -> impl Iterator<Item = EntityId> {
        (0..self.0.len() as u64).map(EntityId)
    }

    fn find(&self, name: &str) -> Option<EntityId> {
        self.ids().zip(&self.0).find_map(|(id, own)| (*own == name).then_some(id))
    }
}

fn names(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|name| !name.is_empty())
}

/// A field's type is that of the only kind of value that it accepts.
fn type_of_field(definitions: &Definitions, field: FieldId) -> Option<ValueType> {
    let (mut planner, entity) = (Planner::new(definitions, None).ok()?, EntityId(0));
    let samples: [(ValueType, Value); 6] = [
        (ValueType::Bool, false.into()),
        (ValueType::Number, Value::Number(0.0)),
        (ValueType::Text, "".into()),
        (ValueType::Position, Position::default().into()),
        (ValueType::Entity, entity.into()),
        (ValueType::Entities, [entity][..].into()),
    ];
    samples.into_iter().find_map(|(own, sample)| planner.set_field(entity, field, sample).is_ok().then_some(own))
}

/// The type of the key of this name, if there is one.
pub fn type_of(definitions: &Definitions, name: &str) -> Option<ValueType> {
    Some(definitions.key_info(definitions.key(name).ok()?).ok()?.value_type)
}

fn plain_value(name: &str, value_type: ValueType, text: &str) -> Result<Value, Failure> {
    let number = |text: &str| text.trim().parse::<f32>().ok().filter(|number| number.is_finite());
    let value = match value_type {
        ValueType::Number => number(text).map(Value::from),
        ValueType::Bool => text.trim().parse::<bool>().ok().map(Value::from),
        ValueType::Text => Some(text.into()),
        ValueType::Position => parse_position(text).map(Value::from),
        _ => None,
    };
    value.ok_or_else(|| Failure::Usage(format!("`{name}` holds {value_type}, not `{text}`")))
}

/// Splits `NAME=VALUE`.
pub fn parse_assignment(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, such as fear=0.5")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

/// The key that `--set` names, and its value read as the key's type.
pub fn setting(definitions: &Definitions, name: &str, text: &str) -> Result<(KeyId, Value), Failure> {
    let key = definitions.key(name)?;
    let info = definitions.key_info(key)?;
    if matches!(info.value_type, ValueType::Entity | ValueType::Entities) {
        return Err(Failure::Usage(format!("`{name}` holds {}, which --set cannot give here", info.value_type)));
    }
    let value = plain_value(name, info.value_type, text)?;
    match (info.range, value.as_number()) {
        (Some((low, high)), Some(number)) if !(low..=high).contains(&number) => {
            Err(Failure::Usage(format!("`{name}` is from {low} to {high}, so it cannot be {number}")))
        }
        _ => Ok((key, value)),
    }
}
