//! The one name space that formulas read, and what each name in it means.

use super::compiler::{Compiler, unknown};
use super::hooks::Loading;
use super::sections::{Entry, is_stock_row};
use super::shown::{find_shown, note_shown_texts};
use super::summary::Summary;
use super::typed::{Context, Meaning, Typed, find_member};
use crate::definitions::{Catalog, Input, Key, KeyKind, Owner, Project, Scope};
use crate::formula::{DirtyMask, Formula, Interval, Slot};
use crate::source::{Fault, Origin, Span};
use crate::syntax::Name;
use crate::value::{KeyIndex, ValueType};

/// Words of the formula language, which nothing can be called.
const KEYWORDS: [&str; 5] = ["and", "or", "not", "true", "false"];

impl<'a> Compiler<'a> {
    pub(crate) fn note_declared_names(&mut self) {
        let sections = self.sections;
        let stock_values = self.entries("values").iter().filter(|entry| entry.preset.is_some());
        self.names.stock_values.extend(stock_values.map(|entry| entry.span));
        let of_keys = sections.declared.iter().filter(|section| section.names_keys);
        let entries = of_keys.flat_map(|section| {
            let title = section.field.name;
            sections.get(title).entries.iter().filter(move |entry| !is_stock_row(title, entry))
        });
        for &entry in entries {
            let others = self.names.declared.entry(entry.name).or_default();
            if let Some((other, _)) = others.iter().find(|(other, _)| other.origin != Origin::Preset)
                && entry.origin != Origin::Preset
            {
                let fault = Fault::error(entry.span, format!("`{}` is defined twice", entry.name));
                let help = "traits, emotions, matrix rows, values and blackboard keys share one name space";
                self.faults.push(fault.also(other.span, "also defined here").help(help));
            }
            if KEYWORDS.contains(&entry.name) {
                self.faults
                    .push(Fault::error(entry.span, format!("`{}` is a word of the formula language", entry.name)));
            }
            others.push((entry, None));
        }
    }

    /// Adds a key under its plain name, unless another hides it, and under its qualified name.
    pub(crate) fn add_key(&mut self, qualifier: &str, entry: Entry<'a>, key: Key) -> KeyIndex {
        let qualified = format!("{qualifier}.{}", entry.name);
        let is_visible = self.names.visible(entry.name, None).is_some_and(|(visible, _)| visible.span == entry.span);
        let index = self.project.keys.push(if is_visible { entry.name } else { &qualified }, key);
        self.project.keys.alias(&qualified, index);
        self.names.qualified.insert(qualified, index);
        self.names.entries.insert(index, entry);
        for (declared, key) in self.names.declared.get_mut(entry.name).into_iter().flatten() {
            if declared.span == entry.span {
                *key = Some(index);
            }
        }
        index
    }

    /// Adds a preset's matrix row under a name such as `ocean.caution`, and under the other names that are free.
    pub(crate) fn add_stock_row(&mut self, entry: Entry<'a>, key: Key) {
        let preset = self.project.sources.path(entry.preset.unwrap_or(entry.span.file));
        let lasting = format!("{}.{}", preset.trim_start_matches("std/"), entry.name);
        // A key fills the field of its name, which a project that had the field first does not expect.
        let is_field = self.entries("fields").iter().any(|field| field.name == entry.name && field.preset.is_none());
        let is_free = !is_field && !self.names.declared.contains_key(entry.name);
        let index = self.project.keys.push(if is_free { entry.name } else { &lasting }, key);
        // The project's own rows and values are added later, and take these names over.
        for name in [lasting, format!("matrix.{}", entry.name)] {
            self.project.keys.alias(&name, index);
            self.names.qualified.insert(name, index);
        }
        self.names.stock_rows.insert(entry.name, index);
        self.names.entries.insert(index, entry);
    }

    /// Lets a name that the engine supplies find a key, unless a definition has that name.
    pub(crate) fn add_name(&mut self, name: &str, key: KeyIndex) {
        if !self.names.declared.contains_key(name) {
            self.project.keys.alias(name, key);
            self.names.qualified.insert(name.to_owned(), key);
        }
    }

    /// The key that a name means where it is written.
    pub(crate) fn find_key(&self, name: &Name) -> Option<KeyIndex> {
        let file = name.span.file;
        let preset = (self.project.sources.origin(file) == Origin::Preset).then_some(file);
        let visible = self.names.visible(&name.text, preset);
        let stock_row = self.names.stock_rows.get(name.text.strip_prefix("matrix.").unwrap_or(&name.text)).copied();
        if preset.is_some() && stock_row.is_some() && visible.is_none_or(|(entry, _)| entry.preset != preset) {
            return stock_row;
        }
        let plain = visible.and_then(|(_, key)| *key);
        plain.or_else(|| self.names.qualified.get(&name.text).copied()).or(stock_row).or(match name.text.as_str() {
            "position" => Some(Project::POSITION),
            "self" => Some(Project::SELF),
            _ => None,
        })
    }

    pub(crate) fn key_named(&mut self, name: &Name, noun: &str) -> Option<KeyIndex> {
        match self.find_key(name) {
            Some(key) => (!self.names.broken.contains(&key)).then_some(key),
            None => self.report(self.unknown_key(noun, name, &[])),
        }
    }

    /// The emotion of this name, even if another key hides it.
    pub(crate) fn emotion_named(&mut self, name: &Name) -> Option<u32> {
        let text = name.text.strip_prefix("emotion.").unwrap_or(&name.text).to_owned();
        self.refer("emotions", "emotion", &Name { text, span: name.span })
    }

    /// The key of the definition that `section` gives this name, even if another key hides it.
    pub(crate) fn key_in(&mut self, section: &str, qualifier: &str, noun: &str, name: &Name) -> Option<KeyIndex> {
        if self.sections.get(section).position(&name.text).is_none() {
            return self.unknown(noun, name, self.sections.get(section).names());
        }
        let key = self.names.qualified.get(&format!("{qualifier}.{}", name.text)).copied();
        key.filter(|key| !self.names.broken.contains(key))
    }

    fn unknown_key(&self, noun: &str, name: &Name, local: &[&str]) -> Fault {
        let shared = ["group", "world"].map(|scope| format!("{scope}.{}", name.text));
        if let Some(shared) = shared.iter().find(|shared| self.names.qualified.contains_key(*shared)) {
            return unknown(noun, name, std::iter::empty()).help(format!("did you mean `{shared}`?"));
        }
        unknown(noun, name, self.project.keys.names().chain(local.iter().copied()))
    }

    /// What a name in a formula reads.
    pub(crate) fn read_name(&mut self, name: &Name, context: &Context) -> Option<Typed> {
        if let Some(found) = self.try_read_name(name, context) {
            return found;
        }
        self.unknown_name(name, context)
    }

    fn unknown_name(&mut self, name: &Name, context: &Context) -> Option<Typed> {
        if self.is_swamped() {
            return self.unknown("key", name, std::iter::empty());
        }
        let parameters = context.parameters.iter().map(|parameter| &*parameter.name);
        let cast = context.cast.iter().map(|(name, _)| &**name);
        let others = self.project.layers.names().chain(self.project.places.names()).chain(["target", "time"]);
        let local: Vec<&str> = parameters.chain(cast).chain(others).collect();
        let fault = self.unknown_key("trait, emotion, value or key", name, &local);
        self.report(fault)
    }

    /// `None` if nothing has this name, and `Some(None)` if what has it is faulty.
    pub(crate) fn try_read_name(&mut self, name: &Name, context: &Context) -> Option<Option<Typed>> {
        let (text, span) = (name.text.as_str(), name.span);
        if let Some(index) = context.parameters.iter().position(|parameter| &*parameter.name == text) {
            let part = |part| Input::Argument(index as u32, part);
            return Some(Some(self.read_parts(context.parameters[index].value_type, span, DirtyMask::ARGUMENTS, part)));
        }
        if let Some((_, local)) = context.locals.iter().find(|(own, _)| **own == *text) {
            return Some(Some(Typed { span, ..local.clone() }));
        }
        let layer = self.project.layers.find(text.strip_prefix("layer.").unwrap_or(text));
        let in_preset = self.project.sources.origin(span.file) == Origin::Preset;
        // A project may have things of these names, of which a preset knows nothing.
        if in_preset && let Some(typed) = self.read_pronoun(text, span, context) {
            return Some(Some(typed));
        }
        let stock_row = self.names.stock_rows.get(text).copied();
        if let Some(key) =
            self.find_key(name).filter(|&key| layer.is_none() || !context.at_cell || stock_row == Some(key))
        {
            let gives_way = stock_row == Some(key) && !in_preset;
            let other = if gives_way { self.read_other_name(name, layer, context) } else { None };
            return other.or_else(|| Some(self.read_key(key, span)));
        }
        self.read_other_name(name, layer, context)
    }

    /// A name that is neither a parameter nor a key.
    fn read_other_name(&mut self, name: &Name, layer: Option<u32>, context: &Context) -> Option<Option<Typed>> {
        let (text, span, position) = (name.text.as_str(), name.span, self.project.keys[Project::POSITION].mask);
        let (entity, number, point) = (ValueType::Entity, ValueType::Number, ValueType::Position);
        Some(Some(if let Some(layer) = layer {
            self.read_parts(number, span, DirtyMask::CELL | DirtyMask::layer(layer as usize) | position, |_| {
                Input::Layer(layer)
            })
        } else if let Some(id) = find_member(context.cast, text) {
            self.read_parts(entity, span, DirtyMask::ENTITIES, |_| Input::Named(id))
        } else if let Some(place) = self.project.places.find(text.strip_prefix("place.").unwrap_or(text)) {
            self.read_place(place, span)
        } else {
            match text {
                "target" if !context.in_event => self.read_target(span),
                "source" if context.in_event => self.read_target(span),

                "time" => self.read_parts(number, span, DirtyMask::CLOCK, |_| Input::Time),
                "cell" if context.scores_cells => self.read_parts(point, span, DirtyMask::CELL, Input::Cell),
                "cell.cost" if context.scores_cells => {
                    self.read_parts(number, span, DirtyMask::CELL | DirtyMask::CELL_COST, |_| Input::CellCost)
                }
                _ => {
                    let pronoun = self.read_pronoun(text, span, context);
                    return pronoun.map(Some).or_else(|| Catalog::read_name(self, name, context));
                }
            }
        }))
    }

    /// The names for the entity and the point whose turn it is.
    fn read_pronoun(&mut self, text: &str, span: Span, context: &Context) -> Option<Typed> {
        Some(match text {
            "it" => self.read_it(span),
            "point" if context.scores_cells => self.read_parts(ValueType::Position, span, DirtyMask::CELL, Input::Cell),
            "point.cost" if context.scores_cells => {
                self.read_parts(ValueType::Number, span, DirtyMask::CELL | DirtyMask::CELL_COST, |_| Input::CellCost)
            }
            _ => return None,
        })
    }

    pub(crate) fn read_it(&mut self, span: Span) -> Typed {
        self.read_parts(ValueType::Entity, span, DirtyMask::IT, |_| Input::It)
    }

    pub(crate) fn read_target(&mut self, span: Span) -> Typed {
        self.read_parts(ValueType::Entity, span, DirtyMask::TARGET | DirtyMask::ENTITIES, |_| Input::Target)
    }

    pub(crate) fn read_place(&mut self, place: u32, span: Span) -> Typed {
        self.read_parts(ValueType::Position, span, DirtyMask::WALLS, |part| Input::Place(place, part))
    }

    pub(crate) fn read_parts(
        &mut self,
        value_type: ValueType,
        span: Span,
        mask: DirtyMask,
        input: impl Fn(u8) -> Input,
    ) -> Typed {
        let bounds = if value_type == ValueType::Bool { Interval::UNIT } else { Interval::ANY };
        let parts = (0..value_type.part_count() as u8).map(|part| self.input(input(part), mask, bounds)).collect();
        Typed { value_type, parts, span, meaning: Meaning::Computed }
    }

    pub(crate) fn read_key(&mut self, index: KeyIndex, span: Span) -> Option<Typed> {
        self.used.insert(self.project.keys[index].span);
        self.peek_key(index, span)
    }

    /// Reads a key without counting that as a use.
    pub(crate) fn peek_key(&mut self, index: KeyIndex, span: Span) -> Option<Typed> {
        if self.names.broken.contains(&index) {
            return None;
        }
        match self.project.keys[index].kind {
            KeyKind::Row | KeyKind::Value => self.read_derived(index, span),
            KeyKind::State | KeyKind::Computed => Catalog::read_key(self, index, span),
            _ => self.read_stored(index, span),
        }
    }

    fn read_stored(&mut self, index: KeyIndex, span: Span) -> Option<Typed> {
        let Key { kind, scope, value_type, column, mask, .. } = self.project.keys[index];
        let number = |formula| Typed::new(ValueType::Number, formula, span);
        let (owner, mut typed) = match (kind, scope) {
            (KeyKind::Emotion(emotion), _) => {
                return Some(number(self.input(Input::Emotion(emotion), mask, Interval::UNIT)));
            }
            (KeyKind::Trait(range), _) => (Owner::Agent, number(self.input(Input::Own(column), mask, range))),
            (_, Scope::Agent) => {
                (Owner::Agent, self.read_parts(value_type, span, mask, |part| Input::Own(column + u32::from(part))))
            }
            (_, scope) => {
                let owner = if scope == Scope::Group { Owner::Group } else { Owner::World };
                (owner, self.read_parts(value_type, span, mask, |part| Input::Shared(owner, column + u32::from(part))))
            }
        };
        typed.meaning = Meaning::Key(owner, index);
        Some(typed)
    }

    /// What `of.name` reads.
    pub(crate) fn read_field(&mut self, of: Typed, name: &Name) -> Option<Typed> {
        let span = Span { start: of.span.start.min(name.span.start), ..name.span };
        if of.value_type == ValueType::Position {
            let Some(axis) = ["x", "y", "z"].iter().position(|axis| *axis == name.text) else {
                return self.error(name.span, "a position has only `x`, `y` and `z`");
            };
            return Some(Typed::new(ValueType::Number, of.parts[axis].clone(), span));
        }
        let holder = self.entity_slot(&of)?;
        if let Some(member) = Catalog::read_member(self, holder, name, span) {
            return Some(member);
        }
        let declared = self.project.fields.find(&name.text);
        if declared.is_none()
            && let Some(field) = find_shown(self, name)
        {
            let typed = self.read_field_of(holder, field, span);
            note_shown_texts(self, name, &typed.parts[0]);
            return Some(typed);
        }
        let Some(field) = declared else {
            if let Some((noun, own)) = name.text.split_once('.') {
                let known = self.sections.get(&format!("{noun}s")).names();
                return self.unknown(noun, &Name { text: own.to_owned(), span: name.span }, known);
            }
            let help = match name.text.as_str() {
                "state" => "this project has no `states`; add some, or declare a field of this name".to_owned(),
                text => format!("declare it in `fields`, as in `fields: {{\"{text}\": Number(0)}}`"),
            };
            let fault = unknown("field", name, std::iter::empty()).help(help);
            let members = Catalog::member_names(self);
            let known = self.project.fields.names().chain(members.iter().map(String::as_str));
            return self.report(fault.suggest(&name.text, known));
        };
        self.mirror(field);
        self.used.insert(self.project.fields[field].span);
        Some(self.read_field_of(holder, field, span))
    }

    pub(crate) fn read_field_of(&mut self, holder: Slot, field: KeyIndex, span: Span) -> Typed {
        let Key { value_type, column, .. } = self.project.fields[field];
        let (owner, held) = (Owner::Entity(holder), self.slots.summaries[holder.index()].clone());
        let bounds = if value_type == ValueType::Bool { Interval::UNIT } else { Interval::ANY };
        // Reading a field also works out whose it is.
        let summary = Summary { mask: held.mask | DirtyMask::ENTITIES, bounds, ..held };
        let columns = (column..).take(value_type.part_count());
        let parts = columns.map(|column| Formula::read(self.slot(Input::Shared(owner, column), summary.clone())));
        Typed { value_type, parts: parts.collect(), span, meaning: Meaning::Key(owner, field) }
    }

    /// The slot that holds an entity, so that its fields can be read.
    pub(crate) fn entity_slot(&mut self, entity: &Typed) -> Option<Slot> {
        if entity.value_type != ValueType::Entity {
            return self.error(entity.span, format!("this is {}, and only an entity has fields", entity.value_type));
        }
        let slot = self.derive(Formula::clone(&entity.parts[0]), entity.span)?;
        let mut holders = std::iter::successors(Some(slot), |slot| match self.project.inputs[slot.index()] {
            Input::Shared(Owner::Entity(holder), _) => Some(holder),
            _ => None,
        });
        if holders.nth(self.limits.depth).is_some() { self.too_deep(entity.span) } else { Some(slot) }
    }

    /// Has an agent's key of the same name and type fill this field of its entity.
    fn mirror(&mut self, field: KeyIndex) {
        let name = self.project.fields.name(field);
        let key = if field == Project::POSITION { None } else { self.project.keys.find(name) };
        if let Some(key) = key.filter(|_| self.mirrored.insert(field)) {
            self.used.insert(self.project.keys[key].span);
            self.project.mirrors.push((field, key));
        }
    }
}
