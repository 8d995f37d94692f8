//! Ladders, sources of pressure, kinds of memory and limits on manner.

mod gaps;
mod impacts;
mod knowledge;
mod personas;
mod recall;
mod steps;

pub(super) use gaps::Gaps;
pub(super) use impacts::IMPACT_FIELDS;

use super::compiler::Compiler;
use super::typing::Context;
use crate::social::{About, Fade, Ladder, MemoryKind, PressureSource};
use crate::source::Fault;
use crate::syntax::{Kind, Node, is_name};
use crate::value::{Table, ValueType};

/// A field of a definition whose fields are checked elsewhere.
fn field<'a>(node: &'a Node, name: &str) -> Option<&'a Node> {
    let Kind::Record { fields, .. } = &node.kind else { return None };
    fields.iter().find(|(field, _)| field.text == name).map(|(_, node)| node)
}

impl<'a> Compiler<'a> {
    /// Declares what formulas can name.
    pub(super) fn declare_society(&mut self) {
        for entry in self.entries("ladders") {
            let ladder = self.ladder(entry.node).unwrap_or_else(Ladder::single);
            self.project.society.ladders.push(entry.name, ladder);
        }
        if self.entries("ladders").is_empty() {
            self.project.society.ladders.push("", Ladder::single());
        }
        for entry in self.entries("pressures") {
            let source = self.pressure_source(entry.node);
            self.project.society.sources.push(entry.name, source);
        }
        for entry in self.entries("memories") {
            if About::NAMED.iter().any(|(name, _)| *name == entry.name) {
                let message = format!("every person already has a `{}`, so no kind of memory can", entry.name);
                self.faults.push(Fault::error(entry.span, message).help("give it another name"));
            }
            let kind = self.memory_kind(entry.node);
            self.project.society.kinds.push(entry.name, kind);
        }
        for entry in self.entries("manner") {
            let declared = self.declared_type(entry.node).map(|(value_type, _)| value_type);
            let value_type = match declared.unwrap_or(ValueType::Number) {
                plain @ (ValueType::Number | ValueType::Bool | ValueType::Text) => Some(plain),
                _ => self.error(entry.node.span, "a limit on manner is a `Number`, a `Bool` or a `Text`"),
            };
            self.project.society.manner.push(entry.name, value_type.unwrap_or(ValueType::Number));
        }
        let has_impact = |node| IMPACT_FIELDS.iter().any(|name| field(node, name).is_some());
        self.is_social = ["ladders", "pressures", "memories"].iter().any(|section| !self.entries(section).is_empty())
            || self.entries("events").iter().any(|entry| has_impact(entry.node));
    }

    /// Compiles what holds formulas, once the characters are there.
    pub(super) fn compile_society(&mut self) {
        let mut shifted = Vec::new();
        for (source, entry) in self.entries("pressures").iter().enumerate() {
            for (name, node) in self.map(field(entry.node, "emotions")) {
                let shift = self.number_within(node, "a shift of a rest value", -1.0, 1.0, &Context::MIND);
                let Some(emotion) = self.emotion_named(name) else { continue };
                self.project.society.sources[source as u32].emotions.push((emotion, shift));
                shifted.push(emotion);
            }
        }
        for character in self.project.characters.items_mut().iter_mut().chain(&mut self.project.nobody) {
            character.varying_emotions.extend(&shifted);
            character.varying_emotions.sort_unstable();
            character.varying_emotions.dedup();
        }
        self.compile_knowledge();
        self.check_gaps();
    }

    fn ladder(&mut self, node: &'a Node) -> Option<Ladder> {
        let fields = self.fields(node, "a ladder", &["rungs", "start", "residue", "leap", "leak"]);
        let list = self.required(fields, "rungs")?;
        let mut rungs = Table::default();
        for node in self.list(Some(list)) {
            let name = self.name(node)?;
            if !is_name(&name.text) {
                self.error::<()>(name.span, format!("`{}` cannot be a name; use letters, digits and `_`", name.text));
            } else if rungs.find(&name.text).is_some() {
                self.error::<()>(name.span, format!("the rung `{}` is listed twice", name.text));
            }
            rungs.push(&name.text, self.text_handle(&name.text) as u32);
        }
        if rungs.len() == 0 {
            return self.error(list.span, "a ladder needs at least one rung");
        }
        let start = fields.get("start").and_then(|node| self.rung_named(node, &rungs));
        let usual = Ladder::single();
        Some(Ladder {
            start: start.unwrap_or((rungs.len() as u32 - 1) / 2),
            rungs,
            residue: self.plain_between(fields.get("residue"), "`residue`", 0.0, 0.99).unwrap_or(usual.residue),
            leap: self.plain_between(fields.get("leap"), "`leap`", 2.0, 1e9).unwrap_or(usual.leap),
            leak: self.fade(fields.get("leak")).unwrap_or(usual.leak),
        })
    }

    fn rung_named(&mut self, node: &Node, rungs: &Table<u32>) -> Option<u32> {
        let name = self.name(node)?;
        rungs.find(&name.text).or_else(|| self.unknown("rung of this ladder", &name, rungs.names()))
    }

    fn pressure_source(&mut self, node: &'a Node) -> PressureSource {
        let fields = self.fields(node, "a source of pressure", &["limit", "leak", "emotions"]);
        let limit = self.plain_between(fields.get("limit"), "`limit`", -1e6, 1e6).unwrap_or(-1.0);
        if let Some(node) = fields.get("limit").filter(|_| limit == 0.0) {
            self.error::<()>(node.span, "`limit` cannot be 0: the total stays between 0 and the limit");
        }
        PressureSource { limit, leak: self.fade(fields.get("leak")).unwrap_or_default(), emotions: Vec::new() }
    }

    fn memory_kind(&mut self, node: &'a Node) -> MemoryKind {
        let fields = self.fields(node, "a kind of memory", &["fade", "emotion", "at_least"]);
        MemoryKind {
            fade: self.fade(fields.get("fade")).unwrap_or_default(),
            emotion: fields.get("emotion").and_then(|node| self.name(node).and_then(|name| self.emotion_named(&name))),
            at_least: self.plain_between(fields.get("at_least"), "`at_least`", 0.0, 1.0).unwrap_or(0.1),
        }
    }

    fn fade(&mut self, node: Option<&'a Node>) -> Option<Fade> {
        if self.variant(node?, "way to fade", &["HalfLife", "Never"])? == "Never" {
            return self.items(node?, 0..=0, "Never").map(|_| Fade::default());
        }
        let seconds = self.only_item(node?, "HalfLife(seconds)");
        self.plain_between(seconds, "a half-life", 1.0, 1e9).map(Fade::half_life)
    }

    fn plain_between(&mut self, node: Option<&Node>, what: &str, low: f32, high: f32) -> Option<f32> {
        let number = self.plain_number(node?)? as f32;
        if !(low..=high).contains(&number) {
            return self.error(node?.span, format!("{what} must be from {low} to {high}, but this is {number}"));
        }
        Some(number)
    }

    fn quoted(&mut self, node: &Node) -> Option<std::sync::Arc<str>> {
        match &node.kind {
            Kind::Text(text) => Some(text.as_str().into()),
            _ => self.expected(node, "a text in quotes"),
        }
    }
}
