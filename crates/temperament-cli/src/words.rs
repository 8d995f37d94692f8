//! Numbers, names and values as people read them.

use std::fmt::Display;

use temperament::{ActionId, Crowd, Definitions, EntityId, Value};

/// A number with at most two decimals, or with two digits that count if it is small.
pub fn number(value: impl Into<f64>) -> String {
    let value = value.into();
    let decimals = if value == 0.0 { 0 } else { (1 - value.abs().log10().floor() as i32).clamp(2, 9) };
    let text = format!("{:.*}", decimals as usize, value + 0.0);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text }
}

/// "1 step" or "2 steps".
pub fn count(amount: impl Display, noun: &str) -> String {
    let amount = amount.to_string();
    format!("{amount} {noun}{}", if amount == "1" { "" } else { "s" })
}

/// The items with a separator between them.
pub fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// The length of the longest text, for a column.
pub fn widest(texts: impl IntoIterator<Item = impl AsRef<str>>) -> usize {
    // A formatter refuses a width that is huge, and nobody could read such a column.
    texts.into_iter().map(|text| text.as_ref().chars().count()).max().unwrap_or(0).min(60)
}

/// An action's name. A reload may have taken it away.
pub fn action(definitions: &Definitions, action: ActionId) -> &str {
    definitions.action_name(action).unwrap_or("(removed action)")
}

/// An entity's name, or its id if it has none.
pub fn entity(crowd: &Crowd, entity: EntityId) -> String {
    crowd.entity_name(entity).map_or_else(|| format!("entity {}", entity.0), str::to_owned)
}

/// A value, with entities by name.
pub fn value(crowd: &Crowd, value: &Value) -> String {
    match value {
        Value::Entity(id) => entity(crowd, *id),
        Value::Entities(ids) => format!("[{}]", joined(ids.iter().map(|&id| entity(crowd, id)), ", ")),
        other => other.to_string(),
    }
}
