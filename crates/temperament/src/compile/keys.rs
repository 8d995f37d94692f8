//! Declaring traits, emotions, blackboard keys and fields, and giving them storage.

use super::compiler::Compiler;
use super::emotions::has_decay_formula;
use super::hooks::{Loading, Phase};
use super::sections::{Entry, is_stock_row};
use super::shapes::{X, Y, Z};
use crate::definitions::{Catalog, Emotion, Key, KeyKind, Project, Scope};
use crate::formula::{DirtyMask, Interval};
use crate::schema::{Choices, Field, Omitted, Record, Schema, Section, Type};
use crate::source::{Fault, Span};
use crate::syntax::{Kind, Node};
use crate::value::{KeyIndex, Parts, ValueType};

const UNTIL_SET: &str = "What it holds until it is set";
const TYPES: Choices<ValueType> = Choices::new(
    "type",
    &[
        (
            Schema::in_order(
                "Number",
                "Number(0)",
                &[Field::number("default", Type::PLAIN, 0.0, UNTIL_SET)],
                "A number",
            ),
            ValueType::Number,
        ),
        (
            Schema::in_order("Bool", "Bool(false)", &[Field::flag("default", UNTIL_SET)], "True or false"),
            ValueType::Bool,
        ),
        (
            Schema::in_order(
                "Text",
                "Text(\"\")",
                &[Field::new("default", Type::Text, Omitted::EmptyText, UNTIL_SET)],
                "A text",
            ),
            ValueType::Text,
        ),
        (Schema::word("Entity", "A person or a thing, or nothing"), ValueType::Entity),
        (
            Schema::in_order(
                "Position",
                "Position` or `Position(x, y)",
                &[Field { omitted: Omitted::Optional, ..X }, Field { omitted: Omitted::Optional, ..Y }, Z],
                "A point, or nothing",
            ),
            ValueType::Position,
        ),
        (Schema::word("Entities", "A list of entities"), ValueType::Entities),
    ],
);
/// What [`Compiler::declared_type`] reads.
const KEY_TYPE: Type = Type::OneOf(&TYPES);
/// Of those, all but a list.
pub(crate) const SINGLE_TYPE: Type = Type::OneOf(&Choices::new("type", TYPES.options.split_at(5).0));
/// Of those, a number, a condition or a text.
pub(crate) const LITERAL_TYPE: Type = Type::OneOf(&Choices::new("type", TYPES.options.split_at(3).0));

const LOW: Field = Field::required("low", Type::PLAIN, "The least value");
const HIGH: Field = Field::required("high", Type::PLAIN, "The greatest value");
const ENDS: Schema = Schema::tuple("(low, high)", &[LOW, HIGH]);
const USUAL_RANGE: Interval = Interval::UNIT;
const DEFAULT: Field = Field::optional(
    "default",
    Type::PLAIN,
    "Its value unless a character gives one. Without it, the middle of the range.",
);
const RANGE: Field = Field::new(
    "range",
    Type::Tuple(ENDS.fields),
    Omitted::Pair(USUAL_RANGE.low, USUAL_RANGE.high),
    "The values that it can have",
);
const TRAIT: Record = Record::new("a trait", &[DEFAULT, RANGE]);

pub(crate) const TRAITS: Section =
    Section::new("traits", Type::Map("trait", &Type::Record(&TRAIT)), "The lasting numbers of a personality")
        .of_keys()
        .warn_if_nothing("reads the trait");

const KEYS: Type = Type::Map("key", &KEY_TYPE);
pub(crate) const BLACKBOARD: Section =
    Section::new("blackboard", KEYS, "Keys of which each agent has its own").of_keys().warn_if_nothing("reads the key");
pub(crate) const GROUP_BLACKBOARD: Section =
    Section::new("group_blackboard", KEYS, "Keys that a group shares, read as `group.name`")
        .warn_if_nothing("reads the key");
pub(crate) const WORLD_BLACKBOARD: Section =
    Section::new("world_blackboard", KEYS, "Keys that all agents share, read as `world.name`")
        .warn_if_nothing("reads the key");
pub(crate) const FIELDS: Section =
    Section::new("fields", Type::Map("field", &KEY_TYPE), "What the game says of each entity, read as `target.name`")
        .warn_if_nothing("reads the field");

impl<'a> Compiler<'a> {
    pub(crate) fn declare_keys(&mut self) {
        for (name, value_type) in [("position", ValueType::Position), ("self", ValueType::Entity)] {
            let key = self.new_key(KeyKind::Builtin, Scope::Agent, value_type, [0.0; 4], Span::default());
            self.project.keys.push(name, key);
        }
        let position = self.new_key(KeyKind::Builtin, Scope::Entity, ValueType::Position, [0.0; 4], Span::default());
        self.project.fields.push("position", position);

        self.note_declared_names();
        self.entries("traits").iter().for_each(|&entry| self.declare_trait(entry));
        self.entries("emotions").iter().for_each(|&entry| self.declare_emotion(entry));
        let blackboards = [
            ("blackboard", "blackboard", Scope::Agent),
            ("group_blackboard", "group", Scope::Group),
            ("world_blackboard", "world", Scope::World),
        ];
        for (section, qualifier, scope) in blackboards {
            for &entry in self.entries(section) {
                let (value_type, default) = self.declared_type(entry.node).unzip();
                let default = default.unwrap_or_default();
                let key = self.new_key(
                    KeyKind::Blackboard,
                    scope,
                    value_type.unwrap_or(ValueType::Number),
                    default,
                    entry.span,
                );
                let index = self.add_key(qualifier, entry, key);
                if value_type.is_none() {
                    self.names.broken.insert(index);
                }
            }
        }
        Catalog::compile(self, Phase::Keys);
        for (section, qualifier, kind) in [("matrix", "matrix", KeyKind::Row), ("values", "value", KeyKind::Value)] {
            for &entry in self.entries(section) {
                let key = self.new_key(kind, Scope::Agent, ValueType::Number, [0.0; 4], entry.span);
                if is_stock_row(section, &entry) {
                    self.add_stock_row(entry, key);
                } else {
                    self.add_key(qualifier, entry, key);
                }
            }
        }
        self.entries("fields").iter().for_each(|&entry| self.declare_field(entry));
    }

    pub(crate) fn new_key(
        &mut self,
        kind: KeyKind,
        scope: Scope,
        value_type: ValueType,
        default: Parts,
        span: Span,
    ) -> Key {
        let mask = match (kind, scope) {
            (KeyKind::Emotion(_), _) => DirtyMask::EMOTIONS,
            (_, Scope::Entity) => DirtyMask::ENTITIES,
            _ => DirtyMask::key(self.project.keys.len() as u32),
        };
        let layout = &mut self.project.layouts[scope as usize];
        let column = layout.columns.len() as u32;
        let list = (value_type == ValueType::Entities).then_some(layout.lists);
        layout.lists += u32::from(list.is_some());
        let key = Key {
            kind,
            scope,
            value_type,
            column,
            stamp: None,
            list,
            default,
            is_need: false,
            is_supplied: false,
            mask,
            read: None,
            span,
        };
        if key.is_stored() {
            layout.columns.extend(&default[..value_type.part_count()]);
        }
        key
    }

    /// A blackboard key that a system adds and fills. Its name has a dot, so that no project's own key has it.
    pub(crate) fn supplied_key(&mut self, name: &str, scope: Scope, value_type: ValueType, span: Span) -> KeyIndex {
        let key = Key { is_supplied: true, ..self.new_key(KeyKind::Blackboard, scope, value_type, [0.0; 4], span) };
        let key = self.project.keys.push(name, key);
        self.add_name(name, key);
        key
    }

    fn declare_trait(&mut self, entry: Entry<'a>) {
        let fields = self.record(entry.node, &TRAIT);
        let range = fields.get(RANGE).and_then(|node| self.trait_range(node)).unwrap_or(USUAL_RANGE);
        let default = fields.get(DEFAULT).and_then(|node| self.trait_value(entry.name, range, node));
        let default = default.unwrap_or(range.low / 2.0 + range.high / 2.0);
        let key =
            self.new_key(KeyKind::Trait(range), Scope::Agent, ValueType::Number, [default, 0.0, 0.0, 0.0], entry.span);
        self.add_key("trait", entry, key);
    }

    fn trait_range(&mut self, node: &'a Node) -> Option<Interval> {
        let ends = self.items_of(node, &ENDS)?;
        let (low, high) = (self.plain_number(&ends[0])? as f32, self.plain_number(&ends[1])? as f32);
        if low >= high {
            return self.error(node.span, "a range goes from its low end to its high end");
        }
        Some(Interval::new(low, high))
    }

    pub(crate) fn trait_value(&mut self, name: &str, range: Interval, node: &Node) -> Option<f32> {
        let value = self.plain_number(node)? as f32;
        if !range.contains(value) {
            let message = format!("{value} is outside the range of `{name}`, which is {} to {}", range.low, range.high);
            return self.error(node.span, message);
        }
        Some(value)
    }

    fn declare_emotion(&mut self, entry: Entry<'a>) {
        let kind = KeyKind::Emotion(self.project.emotions.len() as u32);
        let key = self.new_key(kind, Scope::Agent, ValueType::Number, [0.0; 4], entry.span);
        let column = key.column as usize;
        let key = self.add_key("emotion", entry, key);
        let emotion = Emotion { key, column, keeps_rate: has_decay_formula(self, entry), decisive: false };
        self.project.layouts[Scope::Agent as usize].columns.extend(emotion.columns().map(|_| 0.0));
        self.project.emotions.push(emotion);
    }

    fn declare_field(&mut self, entry: Entry<'a>) {
        if self.project.fields.find(entry.name) == Some(Project::POSITION) {
            let fault = Fault::error(entry.span, "every entity already has a `position`");
            return self.faults.push(fault.help("remove this field"));
        }
        let (value_type, default) = self.declared_type(entry.node).unwrap_or((ValueType::Number, [0.0; 4]));
        let key = self.new_key(KeyKind::Blackboard, Scope::Entity, value_type, default, entry.span);
        self.project.fields.push(entry.name, key);
    }

    /// A type with its default, as in `Number(1)` or `Entity`.
    pub(crate) fn declared_type(&mut self, node: &'a Node) -> Option<(ValueType, Parts)> {
        let (schema, value_type) = self.choice(node, &TYPES)?;
        let default = match self.items_of(node, schema).unwrap_or_default() {
            [] => schema.fields.first().map(|field| [field.default_number(), 0.0, 0.0, 0.0]),
            [only] => self.literal(only, value_type),
            _ => self.point(node).map(|point| point.to_parts()),
        };
        Some((value_type, default.unwrap_or_default()))
    }

    /// A plain value, where no formula can stand.
    pub(crate) fn literal(&mut self, node: &'a Node, value_type: ValueType) -> Option<Parts> {
        let number = match (&node.kind, value_type) {
            (Kind::Number(number), ValueType::Number) => *number as f32,
            (Kind::Bool(holds), ValueType::Bool) => f32::from(u8::from(*holds)),
            (Kind::Text(text), ValueType::Text) => self.text_handle(text),
            (_, ValueType::Position) => return self.point(node).map(|point| point.to_parts()),
            (_, ValueType::Entity | ValueType::Entities) => {
                return self.error(node.span, "only the game or a scenario can name an entity");
            }
            _ => return self.expected(node, &value_type.to_string()),
        };
        Some([number, 0.0, 0.0, 0.0])
    }

    pub(crate) fn text_handle(&mut self, text: &str) -> f32 {
        self.project.texts.intern(text, || ()) as f32
    }
}
