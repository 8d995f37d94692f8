//! JSON objects that keep their keys in order and their `f32`s short.

use std::fmt::{self, Display, Write};

use serde::Serialize;

use crate::console::is_unprintable;

/// One JSON object, built key by key.
#[derive(Clone, Debug, Default)]
pub struct Object(Vec<String>);

impl Object {
    /// An object with no keys.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a key.
    pub fn with(self, key: &str, value: impl Serialize) -> Self {
        self.entry(key, encode(value))
    }

    /// Adds a key if there is a value for it.
    pub fn with_some(self, key: &str, value: Option<impl Serialize>) -> Self {
        match value {
            Some(value) => self.with(key, value),
            None => self,
        }
    }

    /// Adds a key that holds an object.
    pub fn with_object(self, key: &str, object: &Self) -> Self {
        self.entry(key, object)
    }

    /// Adds a key that holds a list of objects.
    pub fn with_objects(self, key: &str, objects: impl IntoIterator<Item = Self>) -> Self {
        self.entry(key, format_args!("[{}]", crate::words::joined(objects, ", ")))
    }

    fn entry(mut self, key: &str, encoded: impl Display) -> Self {
        self.0.push(format!("{}: {encoded}", encode(key)));
        self
    }
}

impl Display for Object {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{{{}}}", self.0.join(", "))
    }
}

/// The number to the seven digits that an `f32` is good for, so that 2 + 10 * 0.1 prints as 3.
pub fn short(number: f32) -> f32 {
    if number.fract() == 0.0 { number } else { format!("{number:.6e}").parse().unwrap_or(number) }
}

/// Goes straight to text, because a `serde_json::Value` would widen an `f32`.
fn encode(value: impl Serialize) -> String {
    let text = serde_json::to_string(&value).unwrap_or_else(|_| "null".to_owned());
    // JSON allows some control characters in a string as they are, but a terminal would obey them.
    text.chars().fold(String::with_capacity(text.len()), |mut escaped, character| {
        if is_unprintable(character) {
            _ = write!(escaped, "\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
        escaped
    })
}
