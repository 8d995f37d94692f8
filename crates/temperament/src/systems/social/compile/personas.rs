//! How a character deals with people: its first stance, the bounds of its memory, its manner and its lines.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::gaps::compile_line;
use super::knowledge::{STATED, stated_facts};
use super::recall::read_manner;
use super::sections::rung_named;
use crate::compile::{Compiler, Context, Given, field_of, new_parameter};
use crate::definitions::Parameter;
use crate::formula::ValueExpr;
use crate::schema::{Field, Record, Section, Type};
use crate::source::Fault;
use crate::source::{Origin, Span};
use crate::syntax::{Kind, Name, Node};
use crate::systems::social::rules::{Fact, LineGroup, Persona, Secret, Social, words_key};
use crate::value::{ActionIndex, TacticIndex};

const BOUND: Type = Type::Whole(1, 65_536);
const LADDER: Field = Field::optional(
    "ladder",
    Type::Name("ladder"),
    "Its stances. Without it, the project's first ladder of its own, or else a preset's.",
);
const STANCE: Field =
    Field::optional("stance", Type::Name("rung"), "Its stance toward a stranger. Without it, the ladder's `start`.");
const TRUST: Field = Field::number("trust", Type::plain_called("trust", 0.0, 1.0), 0.5, "Its trust in a stranger");
const PEOPLE: Field = Field::number("people", BOUND, 64.0, "The most people that it remembers");
const MEMORIES: Field = Field::number("memories", BOUND, 16.0, "The most memories of each person");
const PROMISES: Field = Field::number("promises", BOUND, 8.0, "The most promises of each person");
const FACTS: Field = Field::number("facts", BOUND, 64.0, "The most learned facts, and likewise the most hearsay");
const DEALINGS: Record = Record::new("`relations`", &[LADDER, STANCE, TRUST, PEOPLE, MEMORIES, PROMISES, FACTS]);

const SAY: Field =
    Field::required("say", Type::List(&Type::Text), "The lines, in which `{subject.relation}` stands for a fact");
const WHEN: Field = Field::optional("when", Type::Condition, "What must hold for the group to fit");
const TOPICS: Field = Field::optional("topics", Type::List(&Type::Text), "Words of which the heard line must hold one");
const GROUP: Record = Record::new("a group of lines", &[SAY, WHEN, TOPICS]);
const LINES_BY_TACTIC: Type = Type::Map("tactic", &Type::List(&Type::Either(&[Type::Text, Type::Record(&GROUP)])));
pub(crate) const LINES: Section =
    Section::new("lines", LINES_BY_TACTIC, "Authored lines for each tactic. The first group that fits is used.");

const RELATIONS: Field =
    Field::optional("relations", Type::Record(&DEALINGS), "How it meets a stranger, and the bounds of its memory");
const MANNER: Field =
    Field::optional("manner", Type::Map("limit on manner", &Type::Literal), "Its own value of each limit on manner");
const BRIEF: Field = Field::optional("brief", STATED, "Facts that only it knows");
const SECRETS: Field = Field::optional(
    "secrets",
    Type::Map("subject", &Type::Condition),
    "When a `subject` or a `subject.relation` of its brief may be told to `target`",
);
const OWN_LINES: Field =
    Field::optional("lines", LINES_BY_TACTIC, "Its own lines, which come before those of the section `lines`");
pub(crate) const OF_CHARACTER: &[Field] = &[RELATIONS, MANNER, BRIEF, SECRETS, OWN_LINES];

/// A field of an action.
pub(crate) const TAKES_MANNER: Field = Field::flag("manner", "Whether it carries every limit on manner as an argument");

pub(crate) fn base_persona(compiler: &mut Compiler) -> Persona {
    // A project that writes a ladder means to use it.
    let ladder =
        compiler.entries("ladders").iter().position(|entry| entry.origin != Origin::Preset).unwrap_or(0) as u32;
    let defaults = compiler.entries("manner").iter().map(|entry| compiler.declared_type(entry.node));
    let manner = defaults.map(|declared| declared.map_or(0.0, |(_, default)| default[0])).collect();
    let mut lines = Vec::new();
    for entry in compiler.entries("lines") {
        lines.extend(compile_line_groups(
            compiler,
            &Name { text: entry.name.to_owned(), span: entry.span },
            entry.node,
        ));
    }
    Persona {
        ladder,
        first_rung: compiler.project.systems[Social].ladders[ladder].start,
        first_trust: TRUST.default_number(),
        most_people: PEOPLE.default_number() as usize,
        most_memories: MEMORIES.default_number() as usize,
        most_promises: PROMISES.default_number() as usize,
        most_facts: FACTS.default_number() as usize,
        manner,
        brief: Arc::default(),
        secrets: Vec::new(),
        lines: vec![lines.into()],
    }
}

pub(crate) fn extend_persona<'a>(compiler: &mut Compiler<'a>, persona: &mut Persona, fields: Given<'a>) {
    if let Some(node) = fields.get(RELATIONS) {
        set_relations(compiler, persona, node);
    }
    for (name, node) in compiler.map(fields.get(MANNER)) {
        let Some(limit) = compiler.refer("manner", "limit on manner", name) else { continue };
        if let Some(parts) = compiler.literal(node, compiler.project.systems[Social].manner[limit])
            && compiler.memory.spend_on_copy(&persona.manner, |manner| 4 * manner.len(), name.span).is_some()
        {
            Arc::make_mut(&mut persona.manner)[limit as usize] = parts[0];
        }
    }
    if let Some(node) = fields.get(BRIEF) {
        extend_brief(compiler, persona, node);
    }
    if let Some(node) = fields.get(SECRETS) {
        extend_secrets(compiler, persona, node);
    }
    let own = compiler.map(fields.get(OWN_LINES)).iter();
    let own: Vec<_> = own.flat_map(|(tactic, node)| compile_line_groups(compiler, tactic, node)).collect();
    if !own.is_empty() {
        persona.lines.insert(0, own.into());
    }
    compiler.memory.spend_each(persona.lines.len() + persona.secrets.len(), 32, Span::default());
}

/// What is said of a subject and a relation replaces all that was said of them before.
fn extend_brief<'a>(compiler: &mut Compiler<'a>, persona: &mut Persona, node: &'a Node) {
    let mut batches = vec![persona.brief.to_vec()];
    compiler.memory.spend_each(persona.brief.len(), 64, node.span);
    batches.extend(compiler.map(Some(node)).iter().map(|(subject, node)| stated_facts(compiler, &subject.text, node)));
    let topic = |fact: &Fact| [&fact.subject, &fact.relation].map(|text| words_key(text));
    let mut later = HashSet::new();
    for facts in batches.iter_mut().rev() {
        facts.retain(|fact| !later.contains(&topic(fact)));
        later.extend(facts.iter().map(topic));
    }
    persona.brief = batches.into_iter().flatten().collect();
}

fn extend_secrets<'a>(compiler: &mut Compiler<'a>, persona: &mut Persona, node: &'a Node) {
    let mut topics = HashMap::new();
    for Fact { subject, relation, .. } in persona.brief.iter() {
        topics.insert(words_key(subject), (subject, None));
        topics.insert(words_key(&format!("{subject}.{relation}")), (subject, Some(relation)));
    }
    let mut own = Vec::new();
    for (topic, node) in compiler.map(Some(node)) {
        let told_when = compiler.formula_of(node, Type::Condition, &Context { has_target: true, ..Context::MIND });
        let found = topics.get(&words_key(&topic.text)).copied();
        let subjects = persona.brief.iter().map(|fact| &*fact.subject);
        if let Some((subject, relation)) = found.or_else(|| compiler.unknown("subject of its brief", topic, subjects)) {
            own.push(Secret { subject: subject.clone(), relation: relation.cloned(), told_when });
        }
    }
    compiler.memory.spend_each(persona.brief.len(), 64, node.span);
    persona.secrets.push(own.into());
}

fn set_relations<'a>(compiler: &mut Compiler<'a>, persona: &mut Persona, node: &'a Node) {
    let fields = compiler.record(node, &DEALINGS);
    if let Some(ladder) = compiler.reference_field(fields, LADDER, "ladders") {
        (persona.ladder, persona.first_rung) = (ladder, compiler.project.systems[Social].ladders[ladder].start);
    }
    if let Some(node) = fields.get(STANCE) {
        let rungs = compiler.project.systems[Social].ladders[persona.ladder].rungs.clone();
        persona.first_rung = rung_named(compiler, node, &rungs).unwrap_or(persona.first_rung);
    }
    persona.first_trust = compiler.written_number(fields, TRUST).map_or(persona.first_trust, |trust| trust as f32);
    let bounds = [
        (PEOPLE, &mut persona.most_people),
        (MEMORIES, &mut persona.most_memories),
        (PROMISES, &mut persona.most_promises),
        (FACTS, &mut persona.most_facts),
    ];
    for (field, most) in bounds {
        *most = compiler.written_number(fields, field).map_or(*most, |n| n as usize);
    }
}

/// A list of groups. Plain texts in it are one last group that always fits.
fn compile_line_groups<'a>(
    compiler: &mut Compiler<'a>,
    tactic: &Name,
    node: &'a Node,
) -> Vec<(TacticIndex, LineGroup)> {
    let tactics = compiler.sections.get("tactics");
    let tactic = tactics.position(&tactic.text).or_else(|| compiler.unknown("tactic", tactic, tactics.names()));
    let (mut groups, mut plain) = (Vec::new(), Vec::new());
    for node in compiler.list(Some(node)) {
        if let Kind::Text(_) = node.kind {
            plain.extend(compile_line(compiler, node));
            continue;
        }
        let fields = compiler.record(node, &GROUP);
        let context = &Context { has_target: true, ..Context::MIND };
        let when = compiler.formula_field(fields, WHEN, context);
        let say = compiler.field(fields, SAY);
        let lines = compiler.list(say).iter().filter_map(|node| compile_line(compiler, node)).collect();
        let topics =
            compiler.list(fields.get(TOPICS)).iter().filter_map(|node| compile_topic(compiler, node)).collect();
        groups.push(LineGroup { when, topics, lines });
    }
    groups.extend((!plain.is_empty()).then(|| LineGroup { when: None, topics: Vec::new(), lines: plain }));
    groups.into_iter().filter_map(|group| Some((TacticIndex(tactic?), group))).collect()
}

fn compile_topic(compiler: &mut Compiler, node: &Node) -> Option<Arc<str>> {
    let topic = compiler.quoted(node)?;
    if !topic.contains(char::is_alphanumeric) {
        let fault = Fault::warning(node.span, "this topic has no word in it, so it fits every line");
        compiler.faults.push(fault.help("a topic is matched by its words, and punctuation is ignored"));
    }
    Some(topic)
}

/// Gives an action with `manner: true` every limit on manner as an argument, unless its `Do` gives that one.
pub(crate) fn add_manner(compiler: &mut Compiler, action: ActionIndex, given: &[&str], arguments: &mut Vec<ValueExpr>) {
    let entry = action.0.checked_sub(1).map(|written| compiler.entries("actions")[written as usize]);
    let Some(flag) = entry.and_then(|entry| field_of(entry.node, TAKES_MANNER)) else { return };
    if !compiler.flag(flag) {
        return;
    }
    compiler.project.labels.insert(flag.span, "the limits on manner".to_owned());
    for (limit, entry) in
        compiler.entries("manner").iter().enumerate().filter(|(_, entry)| !given.contains(&entry.name))
    {
        if compiler.spend(Parameter::BYTES + entry.name.len(), flag.span).is_none() {
            return;
        }
        let typed = read_manner(compiler, limit as u32, flag.span);
        let parameter =
            new_parameter(compiler, &Name { text: entry.name.into(), span: flag.span }, typed.value_type, [0.0; 4]);
        let parameters = &mut compiler.project.actions[action].parameters;
        let position = parameters.iter().position(|known| known.name == parameter.name).unwrap_or_else(|| {
            parameters.push(parameter);
            parameters.len() - 1
        });
        let wanted = parameters[position].value_type;
        compiler.memory.spend_each(parameters.len() - arguments.len(), Parameter::BYTES, flag.span);
        arguments.extend(parameters[arguments.len()..].iter().map(|parameter| parameter.default.clone()));
        if let Some(typed) = compiler.convert(typed, wanted) {
            arguments[position] = compiler.value_expr(typed, &Context::DECISION);
        }
    }
}
