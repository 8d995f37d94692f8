//! Tactics and actions that the definitions of other sections stand for, as an object's offer does for both.
//!
//! Each is put together from the fields as they were written, so it is compiled, checked and tuned like any other.

use super::sections::Entry;
use super::shapes::field_of;
use crate::schema::Field;
use crate::source::{Origin, Span};
use crate::syntax::{Kind, Name, Node};

pub(crate) struct Generated {
    pub section: &'static str,
    pub name: Name,
    pub node: Node,
    pub origin: Origin,
}

impl Generated {
    /// A definition without fields, which faults place at `span`.
    pub(crate) fn new(section: &'static str, name: String, span: Span, source: &Entry) -> Self {
        let node = Node { span, kind: Kind::Record { name: None, items: Vec::new(), fields: Vec::new() } };
        Self { section, name: Name { text: name, span }, node, origin: source.origin }
    }

    /// Takes those of these fields that are written in `from`, and that it does not have yet.
    pub(crate) fn copying(self, from: &Node, fields: &[Field]) -> Self {
        fields.iter().fold(self, |own, &field| own.taking(field.name, field_of(from, field)))
    }

    pub(crate) fn taking(mut self, field: &str, value: Option<&Node>) -> Self {
        if let (Kind::Record { fields, .. }, Some(value)) = (&mut self.node.kind, value)
            && fields.iter().all(|(name, _)| name.text != field)
        {
            fields.push((Name { text: field.to_owned(), span: value.span }, value.clone()));
        }
        self
    }

    /// Gives a field a value that is written nowhere, unless it has one. That cannot be a formula.
    pub(crate) fn with(self, field: &str, kind: Kind) -> Self {
        let span = Span { end: self.name.span.start, ..self.name.span };
        self.taking(field, Some(&Node { span, kind }))
    }

    pub(crate) fn entry(&self) -> Entry<'_> {
        Entry { name: &self.name.text, span: self.name.span, node: &self.node, origin: self.origin, preset: None }
    }
}

/// Two lists of fields as one, for a record that has a tactic's fields and its own.
pub(crate) const fn joined_fields<const N: usize>(first: &[Field], second: &[Field]) -> [Field; N] {
    let (mut all, mut position) = ([first[0]; N], 0);
    assert!(N == first.len() + second.len());
    while position < N {
        all[position] = if position < first.len() { first[position] } else { second[position - first.len()] };
        position += 1;
    }
    all
}
