//! Finding the numbers in a project's files.

use std::collections::{HashMap, HashSet};

use super::addition::{Addition, place_entry};
use super::declared::Declarations;
use super::order::keep_in_order;
use super::ranges::{limits_around, limits_of_plain_number, range_around, range_of_plain_number, takes_whole_numbers};
use super::tunable::Tunable;
use crate::catalog::FormatSchema;
use crate::compile::AMEND;
use crate::definitions::{Character, Decay, KeyKind, Project, Tuning};
use crate::source::{Limits, Origin, Span};
use crate::syntax::{Kind, Name, Node, Term, TermKind, parse_formula, parse_ron};

/// These say what happens and where, not how a character takes it.
const SKIPPED_SECTIONS: &[&str] = &["maps", "scenarios"];

/// One step from a definition down to a number: its name, what opens it in the text, and what closes it.
type Level = (String, String, &'static str);

struct Finder<'a> {
    project: &'a Project,
    limits: Limits,
    declarations: Declarations<'a>,
    /// The section, the definition, and the names below it.
    path: Vec<String>,
    found: Vec<Tunable>,
}

/// One definition in a project's own files.
pub(super) struct Written {
    pub section: String,
    pub owner: String,
    pub is_amendment: bool,
    pub node: Node,
}

/// The definitions that can hold tunables, in the order of the files.
pub(super) fn written_definitions(project: &Project) -> Vec<Written> {
    let mut found = Vec::new();
    for file in (0..project.sources.len() as u32).filter(|&file| project.sources.origin(file) == Origin::Project) {
        let root = parse_ron(file, project.sources.text(file), &Limits::default(), &mut Vec::new());
        let Some(Node { kind: Kind::Record { fields, .. }, .. }) = root else { continue };
        for (name, body) in fields {
            // What `amend` holds is laid out as the sections are, and a number that is written there wins.
            let is_amendment = name.text == AMEND.name;
            let sections = match body.kind {
                Kind::Map(amended) if is_amendment => amended,
                _ => vec![(name, body)],
            };
            for (section, body) in sections.into_iter().filter(|(name, _)| !SKIPPED_SECTIONS.contains(&&*name.text)) {
                let Kind::Map(entries) = body.kind else { continue };
                let written = |(owner, node): (Name, Node)| Written {
                    section: section.text.clone(),
                    owner: owner.text,
                    is_amendment,
                    node,
                };
                found.extend(entries.into_iter().map(written));
            }
        }
    }
    found
}

pub(crate) fn find_tunables(project: &Project) -> Vec<Tunable> {
    let schema = FormatSchema::current();
    let declarations = Declarations::new(&schema);
    let mut finder = Finder { project, limits: Limits::default(), declarations, path: Vec::new(), found: Vec::new() };
    for Written { section, owner, node, .. } in written_definitions(project) {
        finder.declarations.read_definition(&section, &node);
        finder.path = vec![section, owner];
        let first = finder.found.len();
        finder.offer_unwritten(&node);
        finder.walk(&node);
        finder.found[first..].sort_by_key(|tunable| tunable.order(project));
        finder.number_repeats(first);
        keep_in_order(&mut finder.found[first..]);
    }
    finder.found
}

impl Tunable {
    /// Traits come first and in one order, so that a slider keeps its place once its number is written.
    fn order(&self, project: &Project) -> u32 {
        self.label.strip_prefix("traits › ").and_then(|name| project.keys.find(name)).map_or(u32::MAX, |key| key.0)
    }
}

impl Finder<'_> {
    fn within(&mut self, name: impl Into<String>, node: &Node) {
        self.path.push(name.into());
        self.walk(node);
        self.path.pop();
    }

    fn walk(&mut self, node: &Node) {
        match &node.kind {
            Kind::Number(number) => _ = self.add(*number as f32, node.span),
            Kind::Text(text) if !self.path.iter().any(|name| name.ends_with("blackboard")) => {
                self.formula(text, node.span)
            }
            Kind::List(items) => {
                let is_points = self.path.last().is_some_and(|name| name == "Points");
                for (index, item) in items.iter().enumerate() {
                    self.path.push((index + 1).to_string());
                    match &item.kind {
                        Kind::Record { items, .. } if is_points => {
                            ["x", "y"].into_iter().zip(items).for_each(|(axis, item)| self.within(axis, item));
                        }
                        _ => self.walk(item),
                    }
                    self.path.pop();
                }
            }
            Kind::Map(entries) => entries.iter().for_each(|(name, node)| self.within(&name.text, node)),
            Kind::Record { name, items, fields } => {
                let name = name.as_ref().map(|name| name.text.clone());
                if name.as_deref() == Some("Position") {
                    return;
                }
                let depth = self.path.len();
                self.path.extend(name);
                items.iter().for_each(|item| self.walk(item));
                // Other numbers must fit a trait's range. That of a sense is a distance like any other.
                let is_trait = self.path[0] == "traits";
                let fields = fields.iter().filter(|(name, _)| !(is_trait && name.text == "range"));
                fields.for_each(|(name, node)| self.within(&name.text, node));
                self.path.truncate(depth);
            }
            _ => {}
        }
    }

    /// A text that is no formula, such as a line of speech, has no numbers.
    fn formula(&mut self, text: &str, literal: Span) {
        let sources = &self.project.sources;
        let mut terms = parse_formula(text, literal, sources, &self.limits).unwrap_or_default();
        let coordinates = coordinates_among(&terms);
        terms.sort_by_key(|term| term.span);
        for term in terms {
            let TermKind::Number(number) = term.kind else { continue };
            if sources.slice(term.span).parse() != Ok(number) {
                continue;
            }
            let before = sources.slice(Span { end: term.span.start, ..literal });
            let after = sources.slice(Span { start: term.span.end, ..literal });
            let (declared, mut range, mut limits) =
                (self.declarations.at(literal), range_around(number), limits_around(number));
            // A field's range says nothing of one number among others.
            if text.trim() == sources.slice(term.span) {
                (range, limits) = (declared.narrow(range, number), declared.narrow(limits, number));
            }
            let tunable = self.add(number, term.span);
            tunable.formula = Some((
                before.split_once('"').map_or(before, |(_, inside)| inside).to_owned(),
                after.rsplit_once('"').map_or(after, |(inside, _)| inside).to_owned(),
            ));
            (tunable.range, tunable.limits) = (range, limits);
            tunable.is_whole = declared.is_whole && number.fract() == 0.0;
            tunable.is_coordinate = coordinates.contains(&term.span);
        }
    }

    fn add(&mut self, value: f32, span: Span) -> &mut Tunable {
        let (names, declared) = (&self.path[2..], self.declarations.at(span));
        self.found.push_mut(Tunable {
            id: self.path.join("/"),
            section: self.path[0].clone(),
            owner: self.path[1].clone(),
            label: if names.is_empty() { self.path[1].clone() } else { names.join(" › ") },
            formula: None,
            value,
            range: declared.narrow(range_of_plain_number(self.project, &self.path, value), value),
            limits: declared.narrow(limits_of_plain_number(self.project, &self.path, value), value),
            is_whole: declared.is_whole || takes_whole_numbers(&self.path),
            is_coordinate: declared.is_coordinate,
            location: self.project.sources.locate(span),
            span,
            addition: None,
        })
    }

    /// The numbers of one formula share a path, so all but the first are counted.
    fn number_repeats(&mut self, first: usize) {
        let mut seen = HashMap::new();
        for tunable in &mut self.found[first..] {
            let count: &mut u32 = seen.entry(tunable.id.clone()).or_default();
            *count += 1;
            if *count > 1 {
                tunable.id.push_str(&format!("#{count}"));
            }
        }
    }

    fn offer_unwritten(&mut self, node: &Node) {
        let (project, owner) = (self.project, self.path[1].clone());
        let key = |qualifier: &str| project.keys.find(&format!("{qualifier}.{owner}")).or(project.keys.find(&owner));
        match (self.path[0].as_str(), project.characters.find(&owner)) {
            ("characters", Some(character)) => self.offer_inherited(node, project.character(character)),
            ("traits", _) => {
                if let Some(key) = key("trait") {
                    self.offer(node, &[field("default", "", "")], project.keys[key].default[0]);
                }
            }
            ("emotions", _) => {
                if let Some(KeyKind::Emotion(emotion)) = key("emotion").map(|key| project.keys[key].kind) {
                    self.offer_emotion(node, &[], &project.character(Project::NOBODY).emotions[emotion as usize]);
                }
            }
            _ => {}
        }
    }

    fn offer_inherited(&mut self, node: &Node, character: &Character) {
        for (_, name, key) in self.project.keys.iter() {
            // A key that another one hides has its section before its name.
            let name = name.rsplit('.').next().unwrap_or(name);
            let entry = |open: &str, close| (name.to_owned(), format!("\"{name}\": {open}"), close);
            match key.kind {
                KeyKind::Trait(_) => {
                    self.offer(node, &[field("traits", "{", "}"), entry("", "")], character.first_number(key));
                }
                KeyKind::Emotion(emotion) => {
                    let levels = [field("emotions", "{", "}"), entry("(", ")")];
                    self.offer_emotion(node, &levels, &character.emotions[emotion as usize]);
                }
                _ => {}
            }
        }
    }

    fn offer_emotion(&mut self, node: &Node, outer: &[Level], tuning: &Tuning) {
        let decay = if tuning.decay == Decay::HalfLife { "HalfLife" } else { "Linear" };
        let parts = [
            (vec![field("rest", "", "")], &tuning.rest),
            (vec![field("reactivity", "", "")], &tuning.reactivity),
            (vec![field("decay", "", ""), (decay.to_owned(), format!("{decay}("), ")")], &tuning.pace),
        ];
        for (inner, expr) in parts {
            if let Some(value) = expr.formula.as_constant() {
                self.offer(node, &[outer, &inner].concat(), value);
            }
        }
    }

    /// Adds a tunable for a number that could be written below `node`, unless something already is.
    fn offer(&mut self, mut node: &Node, levels: &[Level], value: f32) {
        for (depth, (name, ..)) in levels.iter().enumerate() {
            let entries = match &node.kind {
                Kind::Map(entries) | Kind::Record { name: None, fields: entries, .. } => entries,
                _ => return,
            };
            if let Some((_, inner)) = entries.iter().find(|(other, _)| other.text == *name) {
                node = inner;
                continue;
            }
            let (at, before, after) = place_entry(self.project.sources.text(node.span.file), node, entries.last());
            self.path.extend(levels.iter().map(|(name, ..)| name.clone()));
            let missing = levels[depth..].iter().map(|(_, open, close)| (open.clone(), *close)).collect();
            self.add(value, Span { start: at.start as u32, end: at.end as u32, ..node.span }).addition =
                Some(Addition { before, after, levels: missing });
            return self.path.truncate(2);
        }
    }
}

/// The places of the numbers in each `point(3, -4)` of a formula, whose terms are in postfix order.
fn coordinates_among(terms: &[Term]) -> HashSet<Span> {
    let mut found = HashSet::new();
    for (position, term) in terms.iter().enumerate() {
        if let TermKind::Call { name, arguments } = &term.kind
            && name == "point"
        {
            let mut wanted = *arguments;
            let operands = terms[..position].iter().rev().take_while(|term| {
                let is_inside = wanted > 0;
                wanted = wanted.saturating_sub(1) + operand_count(term);
                is_inside
            });
            found.extend(operands.filter(|term| matches!(term.kind, TermKind::Number(_))).map(|term| term.span));
        }
    }
    found
}

fn operand_count(term: &Term) -> usize {
    match term.kind {
        TermKind::Number(_) | TermKind::Bool(_) | TermKind::Text(_) | TermKind::Name(_) | TermKind::Parameter(_) => 0,
        TermKind::Field(_) | TermKind::Unary(_) => 1,
        TermKind::Binary(_) => 2,
        TermKind::Call { arguments, .. } => arguments,
    }
}

fn field(name: &str, open: &str, close: &'static str) -> Level {
    (name.to_owned(), format!("{name}: {open}"), close)
}
