//! Reading RON nodes as the shapes that the format expects, with a message where they are not.

use super::compiler::Compiler;
use crate::route::Cell;
use crate::schema::{Field, Schema, Type};
use crate::source::{Fault, Span};
use crate::syntax::{Kind, Name, Node};
use crate::value::{Position, Time, Value, time};

const COLUMN: Field = Field::required("column", Type::Whole(0, u16::MAX as i64), "Counted from 0 at the left");
const ROW: Field = Field::required("row", COLUMN.takes, "Counted from 0 at the top");
const CELL: Schema = Schema::tuple("(column, row)", &[COLUMN, ROW]);

pub(crate) const X: Field = Field::required("x", Type::PLAIN, "The first coordinate");
pub(crate) const Y: Field = Field::required("y", Type::PLAIN, "The second coordinate");
pub(crate) const Z: Field = Field::number("z", Type::PLAIN, 0.0, "The third coordinate");
pub(crate) const POINT: Schema = Schema::tuple("(x, y)", &[X, Y, Z]);

/// Lists, maps and texts count toward the limit on memory each time that they are read, as in each use of a subtree.
const BYTES_PER_ITEM: usize = 48;

/// The fields of a `(name: value, …)`.
#[derive(Clone, Copy)]
pub(crate) struct Fields<'a> {
    span: Span,
    fields: &'a [(Name, Node)],
    /// Whether a fault was reported that may explain a missing field.
    faulty: bool,
}

impl<'a> Fields<'a> {
    pub(super) fn get(&self, name: &str) -> Option<&'a Node> {
        let node = &self.fields.iter().find(|(field, _)| field.text == name)?.1;
        (!node.is_none()).then_some(node)
    }
}

/// The `Do` of `Do("x")`.
pub(crate) fn variant_name(node: &Node) -> Option<&str> {
    match &node.kind {
        Kind::Record { name, .. } => Some(&name.as_ref()?.text),
        _ => None,
    }
}

impl<'a> Compiler<'a> {
    pub(crate) fn expected<T>(&mut self, node: &Node, what: &str) -> Option<T> {
        let found = match &node.kind {
            Kind::Invalid => return None,
            Kind::Number(_) => "a number".to_owned(),
            Kind::Bool(holds) => format!("`{holds}`"),
            Kind::Text(_) => "a text in quotes".to_owned(),
            Kind::List(_) => "a list".to_owned(),
            Kind::Map(_) => "a map".to_owned(),
            Kind::Record { name: Some(name), .. } => format!("`{}`", name.text),
            Kind::Record { .. } => "parentheses".to_owned(),
        };
        self.error(node.span, format!("expected {what}, but found {found}"))
    }

    /// The fields of `what`, which may have only those that are declared.
    pub(super) fn fields(&mut self, node: &'a Node, what: &str, declared: &[Field]) -> Fields<'a> {
        let allowed = || declared.iter().map(|field| field.name);
        let (span, mut faulty) = (node.span, false);
        let fields = match &node.kind {
            Kind::Record { items, fields, .. } if items.is_empty() => &fields[..],
            _ => {
                let example: Vec<_> = allowed().take(3).map(|field| format!("{field}: …")).collect();
                let wanted = format!("the fields of {what}, as in `({})`", example.join(", "));
                match node.kind {
                    Kind::Record { .. } => {
                        self.error::<()>(span, format!("expected {wanted}, but found a value without a field's name"))
                    }
                    _ => self.expected(node, &wanted),
                };
                return Fields { span, fields: &[], faulty: true };
            }
        };
        for (name, _) in fields.iter().filter(|(name, _)| !allowed().any(|known| known == name.text)) {
            let fault = Fault::error(name.span, format!("{what} has no field `{}`", name.text));
            let fault = fault.help(format!("its fields are {}", Vec::from_iter(allowed()).join(", ")));
            self.faults.push(fault.suggest(&name.text, allowed()));
            faulty = true;
        }
        Fields { span, fields, faulty }
    }

    pub(super) fn required(&mut self, fields: Fields<'a>, name: &str) -> Option<&'a Node> {
        let node = fields.get(name);
        if node.is_none() && !fields.faulty {
            let head = Span { end: fields.span.start + 1, ..fields.span };
            return self.error(head, format!("the field `{name}` is missing here"));
        }
        node
    }

    /// The items of `(a, b)` or `Name(a, b)`, if there are as many as the schema allows.
    pub(crate) fn items_of(&mut self, node: &'a Node, schema: &Schema) -> Option<&'a [Node]> {
        let (count, usage) = (schema.arity(), schema.usage().unwrap_or(schema.name));
        match &node.kind {
            Kind::Record { items, fields, .. } if fields.is_empty() && count.contains(&items.len()) => Some(items),
            Kind::Record { items, .. } => {
                let fault = Fault::error(node.span, format!("this is written `{usage}`"));
                let is_number = |item: &Node| matches!(item.kind, Kind::Number(_));
                let split = items
                    .windows(2)
                    .find(|pair| pair.iter().all(is_number) && pair[0].span.end + 1 == pair[1].span.start);
                self.report(match split.map(|pair| self.project.sources.slice(pair[0].span.to(pair[1].span))) {
                    Some(number) => {
                        fault.help(format!("`{number}` has a decimal comma; write `{}`", number.replace(',', ".")))
                    }
                    None => fault,
                })
            }
            _ => self.expected(node, &format!("`{usage}`")),
        }
    }

    /// Which of `known` this is, as in `HalfLife(8)`.
    pub(super) fn variant(&mut self, node: &Node, what: &str, known: &[&'static str]) -> Option<&'static str> {
        let Kind::Record { name: Some(name), .. } = &node.kind else {
            let some = known.iter().take(7).copied().collect::<Vec<_>>().join(", ");
            return self.expected(node, &format!("a {what} such as {some}"));
        };
        known.iter().copied().find(|known| *known == name.text).or_else(|| {
            let fault = Fault::error(name.span, format!("there is no {what} called `{}`", name.text));
            let fault = fault.help(format!("the choices are {}", known.join(", ")));
            self.report(fault.suggest(&name.text, known.iter().copied()))
        })
    }

    /// The items of a list. An absent list is empty.
    pub(crate) fn list(&mut self, node: Option<&'a Node>) -> &'a [Node] {
        match node {
            Some(Node { kind: Kind::List(items), span }) => {
                self.spend(items.len() * BYTES_PER_ITEM, *span);
                items
            }
            Some(other) => self.expected(other, "a list in `[…]`").unwrap_or_default(),
            None => &[],
        }
    }

    /// The entries of a map. An absent map is empty.
    pub(crate) fn map(&mut self, node: Option<&'a Node>) -> &'a [(Name, Node)] {
        match node.filter(|node| !node.is_none()) {
            Some(Node { kind: Kind::Map(entries), span }) => {
                self.spend(entries.iter().map(|(name, _)| BYTES_PER_ITEM + name.text.len()).sum(), *span);
                entries
            }
            Some(other) => self.expected(other, "a map, as in `{\"name\": …}`").unwrap_or_default(),
            None => &[],
        }
    }

    pub(crate) fn name(&mut self, node: &Node) -> Option<Name> {
        match &node.kind {
            Kind::Text(text) => {
                self.spend(text.len(), node.span);
                Some(Name { text: text.clone(), span: node.span })
            }
            _ => self.expected(node, "a name in quotes"),
        }
    }

    /// The position in its section of the definition that this node names.
    pub(crate) fn reference(&mut self, node: &Node, section: &str, noun: &str) -> Option<u32> {
        let name = self.name(node)?;
        self.refer(section, noun, &name)
    }

    pub(crate) fn flag(&mut self, node: &Node) -> bool {
        match node.kind {
            Kind::Bool(holds) => holds,
            _ => self.expected(node, "`true` or `false`").unwrap_or_default(),
        }
    }

    pub(crate) fn plain_number(&mut self, node: &Node) -> Option<f64> {
        match node.kind {
            Kind::Number(number) => Some(number),
            _ => self.expected(node, "a plain number"),
        }
    }

    fn whole_number(&mut self, node: &Node, range: std::ops::RangeInclusive<i64>) -> Option<i64> {
        let number = self.plain_number(node)?;
        if number.fract() != 0.0 || !range.contains(&(number as i64)) {
            return self.error(node.span, format!("expected a whole number from {} to {}", range.start(), range.end()));
        }
        Some(number as i64)
    }

    pub(crate) fn seconds(&mut self, node: &Node) -> Option<Time> {
        match self.plain_number(node)? {
            seconds if seconds < 0.0 => self.error(node.span, "a time cannot be negative"),
            seconds if seconds > Type::MAX_SECONDS => {
                self.error(node.span, format!("a time is at most {} seconds", Type::MAX_SECONDS))
            }
            seconds => Some(time::from_seconds(seconds)),
        }
    }

    pub(crate) fn cell(&mut self, node: &'a Node) -> Option<Cell> {
        let items = self.items_of(node, &CELL)?;
        let [x, y] = [(&items[0], COLUMN), (&items[1], ROW)].map(|(item, field)| self.plain_of(item, field.takes));
        Some(Cell::new(x? as u16, y? as u16))
    }

    pub(crate) fn point(&mut self, node: &'a Node) -> Option<Position> {
        let items = self.items_of(node, &POINT)?;
        let [x, y, z] =
            [0, 1, 2].map(|axis| items.get(axis).map_or(Some(Z.exact_default()), |item| self.plain_number(item)));
        Some(Position { x: x? as f32, y: y? as f32, z: z? as f32 })
    }

    /// A plain number, checked against its declared range.
    pub(crate) fn plain_of(&mut self, node: &Node, takes: Type) -> Option<f64> {
        if let Type::Whole(low, high) = takes {
            return self.whole_number(node, low..=high).map(|whole| whole as f64);
        }
        debug_assert!(matches!(takes, Type::Plain { .. } | Type::Positive), "{takes:?} is not a plain number");
        let exact = self.plain_number(node)?;
        let number = exact as f32;
        let message = match takes {
            Type::Positive if number <= 0.0 => format!("this must be above 0, but it is {number}"),
            Type::Plain { what, low, high } if !(low..=high).contains(&number) => match what {
                Some(what) if high == f32::MAX && number < low => {
                    format!("{what} must be at least {low}, but this is {number}")
                }
                None if high == f32::MAX && number < low => format!("this must be at least {low}, but it is {number}"),
                Some(what) => format!("{what} must be from {low} to {high}, but this is {number}"),
                None => format!("this must be from {low} to {high}, but it is {number}"),
            },
            _ => return Some(exact),
        };
        self.error(node.span, message)
    }

    pub(crate) fn quoted(&mut self, node: &Node) -> Option<std::sync::Arc<str>> {
        match &node.kind {
            Kind::Text(text) => {
                self.spend(text.len(), node.span);
                Some(text.as_str().into())
            }
            _ => self.expected(node, "a text in quotes"),
        }
    }

    pub(crate) fn plain_value(&mut self, node: &Node) -> Option<Value> {
        match &node.kind {
            Kind::Number(number) => Some(Value::Number(*number as f32)),
            Kind::Bool(holds) => Some(Value::Bool(*holds)),
            Kind::Text(text) => Some(text.as_str().into()),
            _ => self.expected(node, "a number, `true`, `false` or a text in quotes"),
        }
    }
}

/// A field of a definition whose fields are checked elsewhere.
pub(crate) fn field_of(node: &Node, field: Field) -> Option<&Node> {
    written_field(node, field.name).filter(|value| !value.is_none())
}

/// Like [`field_of`], but a field that is written as `None` counts as there.
pub(crate) fn written_field<'a>(node: &'a Node, name: &str) -> Option<&'a Node> {
    let Kind::Record { fields, .. } = &node.kind else { return None };
    fields.iter().find(|(field, _)| field.text == name).map(|(_, node)| node)
}
