//! Changes to blackboard keys, as nodes, actions and events make them.

use super::compiler::Compiler;
use super::shapes::variant_name;
use super::typed::{Context, Meaning, Typed};
use crate::definitions::{Change, KeyKind, Owner, Project, Write};
use crate::formula::{Binary, Expr, Formula, Ternary};
use crate::schema::{Choices, Field, Schema, Type};
use crate::source::Fault;
use crate::syntax::{Name, Node};
use crate::value::{KeyIndex, ValueType};

const ADDED: Field = Field::required("value", Type::Formula, "A formula for the number or the entity");
const ENTITY: Field = Field::required("entity", Type::Formula, "A formula for the entity");

#[derive(Clone, Copy, Debug)]
enum Verb {
    Clear,
    Add,
    Remove,
}

const CHANGES: Choices<Verb> = Choices::new(
    "change",
    &[
        (Schema::word("Nothing", "Puts the key back to its default, as if never set"), Verb::Clear),
        (
            Schema::in_order(
                "Add",
                "Add(1)` or `Add(\"entity\")",
                &[ADDED],
                "Adds to a number, or puts an entity on a list",
            ),
            Verb::Add,
        ),
        (Schema::in_order("Remove", "Remove(\"entity\")", &[ENTITY], "Takes an entity off a list"), Verb::Remove),
    ],
);

/// What [`Compiler::write`] reads.
pub(crate) const CHANGE: Type = Type::Either(&[Type::Formula, Type::OneOf(&CHANGES)]);
/// What [`Compiler::writes`] reads.
pub(crate) const WRITES: Type = Type::Map("blackboard key", &CHANGE);

impl<'a> Compiler<'a> {
    /// The blackboard key that a name, or a subtree's `$parameter`, stands for.
    pub(crate) fn blackboard_key(&mut self, name: &Name, context: &Context) -> Option<KeyIndex> {
        let key = match name.text.strip_prefix('$') {
            None if self.is_field(name) => {
                let fault =
                    Fault::error(name.span, format!("`{}` is an entity's field, not a blackboard key", name.text));
                return self
                    .report(fault.help("a field is changed by the game, by an action's `effects` or by a `Set` node"));
            }
            None => self.key_named(name, "blackboard key")?,
            Some(text) => match self.read_binding(&Name { text: text.to_owned(), span: name.span }, context)?.meaning {
                Meaning::Key(Owner::Agent | Owner::Group | Owner::World, key) => key,
                _ => {
                    return self
                        .error(name.span, format!("`{}` must be given the name of a blackboard key", name.text));
                }
            },
        };
        let what = match self.project.keys[key].kind {
            KeyKind::Blackboard => return Some(key),
            KeyKind::Builtin if key == Project::POSITION => "where the game has put the agent",
            KeyKind::Trait(_) => "a trait",
            KeyKind::Emotion(_) => "an emotion",
            _ => "computed",
        };
        let fault = Fault::error(name.span, format!("`{}` is {what}, not a blackboard key", name.text));
        self.report(fault.help(match self.project.keys[key].kind {
            KeyKind::Emotion(_) => "only blackboard keys can stand here; an event's `emotions` move an emotion, and an action's `on_success` raises an event",
            KeyKind::Value => "only blackboard keys can stand here; change a key that this value reads",
            _ => "only blackboard keys can stand here",
        }))
    }

    /// Whether a name such as `target.health` reads a field of an entity.
    fn is_field(&self, name: &Name) -> bool {
        let is_entity = |holder: &str| {
            let key = self.project.keys.find(holder).map(|key| &self.project.keys[key]);
            matches!(holder, "target" | "source") || key.is_some_and(|key| key.value_type == ValueType::Entity)
        };
        let parts = name.text.rsplit_once('.');
        parts.is_some_and(|(holder, field)| is_entity(holder) && self.project.fields.find(field).is_some())
    }

    /// A blackboard key of one of these types.
    pub(crate) fn key_of_type(&mut self, name: &Name, types: &[ValueType], context: &Context) -> Option<KeyIndex> {
        let key = self.blackboard_key(name, context)?;
        let found = self.project.keys[key].value_type;
        if !types.contains(&found) {
            return self.error(
                name.span,
                format!("expected a key that holds {}, but `{}` holds {found}", types[0], name.text),
            );
        }
        Some(key)
    }

    /// `value` is a formula, `Nothing`, `Add(…)` or `Remove(entity)`. Outside an event, `name` may be a field.
    pub(crate) fn write(&mut self, name: &Name, value: &'a Node, context: &Context) -> Option<Write> {
        let written = match (!context.in_event).then(|| self.written_field_of(name, context)).flatten() {
            Some(field) => field.map(|(holder, field)| (Some(holder), field)),
            None => self.blackboard_key(name, context).map(|key| (None, key)),
        };
        let Some((holder, key)) = written else {
            if variant_name(value).is_none() {
                self.typed(value, context);
            }
            return None;
        };
        let value_type = if holder.is_some() { &self.project.fields } else { &self.project.keys }[key].value_type;
        let change = self.change(name, value, value_type, context)?;
        if holder.is_some() {
            return Some(Write { key, change, holder });
        }
        let write = self.write_to(key, change, context)?;
        self.doubts.note_write(&write, &self.project.keys[key]);
        Some(write)
    }

    /// A change to a key. One to a need is kept from 0 to 1 by its formula, so that plans foresee that.
    pub(crate) fn write_to(&mut self, key: KeyIndex, change: Change, context: &Context) -> Option<Write> {
        let (level, span) = match &change {
            Change::Set(value) if self.project.keys[key].is_need => {
                (value.parts[0].formula.clone(), value.parts[0].span)
            }
            Change::Increase(amount) if self.project.keys[key].is_need => {
                (self.read_key(key, amount.span)?.parts.pop()?.binary(Binary::Add, &amount.formula), amount.span)
            }
            _ => return Some(Write { key, change, holder: None }),
        };
        let level = level.ternary(Ternary::Clamp, &Formula::constant(0.0), &Formula::constant(1.0));
        let change = Change::Set(self.value_expr(Typed::new(ValueType::Number, level, span), context));
        Some(Write { key, change, holder: None })
    }

    fn change(&mut self, name: &Name, value: &'a Node, value_type: ValueType, context: &Context) -> Option<Change> {
        if variant_name(value).is_none() {
            if value_type == ValueType::Entities {
                return self
                    .error(value.span, "a list is changed with `Add(\"entity\")`, `Remove(\"entity\")` or `Nothing`");
            }
            return Some(Change::Set(self.value(value, Some(value_type), context)?));
        }
        let (schema, verb) = self.choice(value, &CHANGES)?;
        let items = self.items_of(value, schema)?;
        let wanted = match (verb, value_type) {
            (Verb::Clear, _) => return Some(Change::Clear),
            (Verb::Add, ValueType::Number) => return Some(Change::Increase(self.number(items.first()?, context))),
            (Verb::Add, ValueType::Entities) => {
                return Some(Change::Add(self.scalar_expr(items.first()?, ValueType::Entity, context)));
            }
            (Verb::Remove, ValueType::Entities) => {
                return Some(Change::Remove(self.scalar_expr(items.first()?, ValueType::Entity, context)));
            }
            (Verb::Add, _) => "a list of entities or a number",
            (Verb::Remove, _) => "a list of entities",
        };
        self.error(name.span, format!("expected a key that holds {wanted}, but `{}` holds {value_type}", name.text))
    }

    /// The entity and the field in a name such as `target.timber`. `None` if it is no such name, and `Some(None)` after
    /// a fault.
    fn written_field_of(&mut self, name: &Name, context: &Context) -> Option<Option<(Expr, KeyIndex)>> {
        let (head, last) = name.text.rsplit_once('.').filter(|_| self.find_key(name).is_none())?;
        // The holder is a name, which may have a dot of its own, and then any number of fields.
        let part = |text: &str| Name { text: text.to_owned(), span: name.span };
        let ends = head.match_indices('.').map(|(end, _)| end).chain([head.len()]).take(2).collect::<Vec<_>>();
        let (end, first) = ends.into_iter().rev().find_map(|end| match head[..end].strip_prefix('$') {
            Some(parameter) if !parameter.contains('.') => Some((end, self.read_binding(&part(parameter), context))),
            _ => Some((end, self.try_read_name(&part(&head[..end]), context)?)),
        })?;
        let mut fields = head[end..].split('.').skip(1);
        let holder = first.and_then(|first| fields.try_fold(first, |of, field| self.read_field(of, &part(field))));
        Some(holder.and_then(|holder| {
            self.check_context(&holder, context)?;
            let Meaning::Key(Owner::Entity(slot), field) = self.read_field(holder, &part(last))?.meaning else {
                return self.error(name.span, format!("`{}` is not a field, so it cannot be changed", name.text));
            };
            if self.project.fields[field].kind == KeyKind::Kept {
                return self
                    .error(name.span, format!("`{}` is what another agent shows, so it cannot be changed", name.text));
            }
            Some((self.expr(Formula::read(slot), name.span, context), field))
        }))
    }

    pub(crate) fn writes(&mut self, map: Option<&'a Node>, context: &Context) -> Vec<Write> {
        self.map(map).iter().filter_map(|(name, value)| self.write(name, value, context)).collect()
    }
}
