//! How a character deals with people: its first stance, the bounds of its memory, its manner and its lines.

use std::sync::Arc;

use crate::author::compiler::Compiler;
use crate::author::shapes::Fields;
use crate::author::typing::Context;
use crate::formula::ValueExpr;
use crate::social::{LineGroup, Persona};
use crate::source::Origin;
use crate::syntax::{Kind, Name, Node};

const RELATIONS_FIELDS: &[&str] = &["ladder", "stance", "trust", "people", "memories", "promises", "facts"];

impl<'a> Compiler<'a> {
    pub(in crate::author) fn base_persona(&mut self) -> Persona {
        // A project that writes a ladder means to use it.
        let ladder =
            self.entries("ladders").iter().position(|entry| entry.origin != Origin::Preset).unwrap_or(0) as u32;
        let defaults = self.entries("manner").iter().map(|entry| self.declared_type(entry.node));
        let manner = defaults.map(|declared| declared.map_or(0.0, |(_, default)| default[0])).collect();
        let mut lines = Vec::new();
        for entry in self.entries("lines") {
            lines.extend(self.line_groups(&Name { text: entry.name.to_owned(), span: entry.span }, entry.node));
        }
        Persona {
            ladder,
            first_rung: self.project.society.ladders[ladder].start,
            first_trust: 0.5,
            most_people: 64,
            most_memories: 16,
            most_promises: 8,
            most_facts: 64,
            manner,
            brief: Vec::new(),
            lines,
        }
    }

    pub(in crate::author) fn extend_persona(&mut self, persona: &mut Persona, fields: Fields<'a>) {
        if let Some(node) = fields.get("relations") {
            self.set_relations(persona, node);
        }
        for (name, node) in self.map(fields.get("manner")) {
            let Some(limit) = self.refer("manner", "limit on manner", name) else { continue };
            if let Some(parts) = self.literal(node, self.project.society.manner[limit]) {
                persona.manner[limit as usize] = parts[0];
            }
        }
        for (subject, node) in self.map(fields.get("brief")) {
            let facts = self.stated_facts(&subject.text, node);
            persona.brief.retain(|old| !facts.iter().any(|fact| old.is_about(&fact.subject, &fact.relation)));
            persona.brief.extend(facts);
        }
        for (tactic, node) in self.map(fields.get("lines")) {
            persona.lines.splice(..0, self.line_groups(tactic, node));
        }
    }

    fn set_relations(&mut self, persona: &mut Persona, node: &'a Node) {
        let fields = self.fields(node, "`relations`", RELATIONS_FIELDS);
        if let Some(ladder) = fields.get("ladder").and_then(|node| self.reference(node, "ladders", "ladder")) {
            (persona.ladder, persona.first_rung) = (ladder, self.project.society.ladders[ladder].start);
        }
        if let Some(node) = fields.get("stance") {
            let rungs = self.project.society.ladders[persona.ladder].rungs.clone();
            persona.first_rung = self.rung_named(node, &rungs).unwrap_or(persona.first_rung);
        }
        persona.first_trust = self.plain_between(fields.get("trust"), "trust", 0.0, 1.0).unwrap_or(persona.first_trust);
        let bounds = [
            ("people", &mut persona.most_people),
            ("memories", &mut persona.most_memories),
            ("promises", &mut persona.most_promises),
            ("facts", &mut persona.most_facts),
        ];
        for (name, most) in bounds {
            *most = fields.get(name).and_then(|node| self.whole_number(node, 1..=65_536)).map_or(*most, |n| n as usize);
        }
    }

    /// A list of groups. Plain texts in it are one last group that always fits.
    fn line_groups(&mut self, tactic: &Name, node: &'a Node) -> Vec<(u32, Arc<LineGroup>)> {
        let tactics = self.sections.get("tactics");
        let tactic = tactics.position(&tactic.text).or_else(|| self.unknown("tactic", tactic, tactics.names()));
        let (mut groups, mut plain) = (Vec::new(), Vec::new());
        for node in self.list(Some(node)) {
            if let Kind::Text(_) = node.kind {
                plain.extend(self.line(node));
                continue;
            }
            let fields = self.fields(node, "a group of lines", &["say", "when", "topics"]);
            let context = &Context { has_target: true, ..Context::MIND };
            let when = fields.get("when").map(|node| self.condition(node, context));
            let say = self.required(fields, "say");
            let lines = self.list(say).iter().filter_map(|node| self.line(node)).collect();
            let topics = self.list(fields.get("topics")).iter().filter_map(|node| self.quoted(node)).collect();
            groups.push(LineGroup { when, topics, lines });
        }
        groups.extend((!plain.is_empty()).then(|| LineGroup { when: None, topics: Vec::new(), lines: plain }));
        groups.into_iter().filter_map(|group| Some((tactic?, Arc::new(group)))).collect()
    }

    /// Gives an action with `manner: true` every limit on manner as an argument, unless its `Do` gives that one.
    pub(in crate::author) fn add_manner(&mut self, action: u32, given: &[&str], arguments: &mut Vec<ValueExpr>) {
        let entry = action.checked_sub(1).map(|written| self.entries("actions")[written as usize]);
        let Some(flag) = entry.and_then(|entry| super::field(entry.node, "manner")) else { return };
        if !self.flag(Some(flag)) {
            return;
        }
        for (limit, entry) in
            self.entries("manner").iter().enumerate().filter(|(_, entry)| !given.contains(&entry.name))
        {
            let typed = self.read_manner(limit as u32, flag.span);
            let parameter =
                self.parameter(&Name { text: entry.name.into(), span: flag.span }, typed.value_type, [0.0; 4]);
            let parameters = &mut self.project.actions[action].parameters;
            let position = parameters.iter().position(|known| known.name == parameter.name).unwrap_or_else(|| {
                parameters.push(parameter);
                parameters.len() - 1
            });
            let wanted = parameters[position].value_type;
            arguments.extend(parameters[arguments.len()..].iter().map(|parameter| parameter.default.clone()));
            if let Some(typed) = self.convert(typed, wanted) {
                arguments[position] = self.value_expr(typed, &Context::DECISION);
            }
        }
    }
}
