//! The `interactions` section. Each stands for a tactic of its name, and one called `name.accept`.

use super::definition::{Interaction, Interactions};
use crate::compile::{
    Compiler, Context, Entry, Generated, Given, OF_A_TACTIC, Sections, TACTIC_RANK, TACTIC_TARGETS, field_of,
    joined_fields, plain_event,
};
use crate::definitions::{Scope, TacticKind};
use crate::schema::{Field, Omitted, Record, Schema, Section, Type};
use crate::source::Fault;
use crate::syntax::{Kind, Node};
use crate::value::ValueType;

/// Without it, an agent that has been turned down would ask again at once.
const USUAL_COOLDOWN: f64 = 10.0;

const EVENT: Type = Type::Name("event");
const OWN_PART: Field = Field::required("proposer", Type::Node, "What the one who proposed does");
const OTHER_PART: Field = Field::required("other", Type::Node, "What the other does meanwhile");
const PAIR: Schema = Schema::tuple("(node, node)", &[OWN_PART, OTHER_PART]);

const TARGETS: Field = Field { omitted: Omitted::Required, help: "Whom it may be proposed to", ..TACTIC_TARGETS };
const PARTS: Field = Field::required(
    "parts",
    Type::List(&Type::Tuple(PAIR.fields)),
    "Pairs of nodes, each aimed at the other agent. A pair begins once both nodes of the one before have succeeded.",
);
const WITHIN: Field = Field::number("within", Type::not_negative("a distance"), 1.5, "How near the proposer comes");
const PATIENCE: Field = Field::number("patience", Type::DURATION, 1.0, "The seconds for which a proposal stands");
const GOSSIP: Field = Field::number("gossip", Type::Count, 0.0, "How many facts each passes to the other as hearsay");
const ON_SUCCESS: Field = Field::optional("on_success", EVENT, "What an agent is told once all parts are played");
const ON_FAILURE: Field = Field::optional("on_failure", EVENT, "What an agent is told if it is broken off");
const ON_DECLINED: Field = Field::optional("on_declined", EVENT, "What the proposer is told if it is declined");
const ON_GOSSIP: Field = Field::optional(
    "on_gossip",
    EVENT,
    "What an agent is told for each fact that it hears. Its source is whom that is about.",
);

const ANSWER: Record = Record::new("an answer", &joined_fields::<15>(&OF_A_TACTIC, &[ON_SUCCESS, ON_FAILURE]));
const ACCEPT: Field = Field::optional(
    "accept",
    Type::Record(&ANSWER),
    "How the other scores it, with the proposer as `target`, and its events. Its default `rank` is the proposal's.",
);
const OWN: [Field; 10] =
    [TARGETS, PARTS, ACCEPT, WITHIN, PATIENCE, GOSSIP, ON_SUCCESS, ON_FAILURE, ON_DECLINED, ON_GOSSIP];
const INTERACTION: Record = Record::new("an interaction", &joined_fields::<23>(&OWN, &OF_A_TACTIC));

pub(super) const INTERACTIONS: Section = Section::new(
    "interactions",
    Type::Map("interaction", &Type::Record(&INTERACTION)),
    "What two agents do together, once one has proposed it and the other has accepted",
);

fn answer_name(interaction: &str) -> String {
    format!("{interaction}.accept")
}

fn list_name(interaction: &str) -> String {
    format!("{interaction}.asked_by")
}

pub(super) fn generate_sides(sections: &Sections, add: &mut dyn FnMut(Generated)) {
    for entry in &sections.get("interactions").entries {
        let pairs =
            if let Some(Node { kind: Kind::List(pairs), .. }) = field_of(entry.node, PARTS) { &pairs[..] } else { &[] };
        let parts = |side: usize| {
            let own = pairs
                .iter()
                .filter_map(|pair| if let Kind::Record { items, .. } = &pair.kind { items.get(side) } else { None });
            Kind::List(own.cloned().collect())
        };
        let proposal = Generated::new("tactics", entry.name.to_owned(), entry.span, entry).with("node", parts(0));
        // Missing `targets` are reported for the interaction, and any list keeps that fault from having echoes.
        let proposal = proposal.copying(entry.node, &[TARGETS]).with(TARGETS.name, Kind::Text(list_name(entry.name)));
        add(proposal.copying(entry.node, &OF_A_TACTIC).with("cooldown", Kind::Number(USUAL_COOLDOWN)));
        let mut answer = Generated::new("tactics", answer_name(entry.name), entry.span, entry).with("node", parts(1));
        if let Some(written) = field_of(entry.node, ACCEPT) {
            answer = answer.copying(written, &OF_A_TACTIC);
        }

        add(answer.copying(entry.node, &[TACTIC_RANK]).with(TARGETS.name, Kind::Text(list_name(entry.name))));
    }
}

pub(super) fn declare_lists(compiler: &mut Compiler) {
    for entry in compiler.entries("interactions") {
        compiler.supplied_key(&list_name(entry.name), Scope::Agent, ValueType::Entities, entry.span);
    }
}

pub(super) fn compile_interactions(compiler: &mut Compiler) {
    for &entry in compiler.entries("interactions") {
        if let Some(interaction) = compile_interaction(compiler, entry) {
            compiler.project.systems[Interactions].push(entry.name, interaction);
        }
    }
}

fn compile_interaction<'a>(compiler: &mut Compiler<'a>, entry: Entry<'a>) -> Option<Interaction> {
    let given = compiler.record(entry.node, &INTERACTION);
    let answer = given.get(ACCEPT).map_or(Given::NOTHING, |node| compiler.record(node, &ANSWER));
    let (_, list) = (compiler.field(given, TARGETS), compiler.field(given, PARTS));
    let pairs = compiler.list(list);
    pairs.iter().for_each(|pair| _ = compiler.items_of(pair, &PAIR));
    if let Some(empty @ Node { kind: Kind::List(_), .. }) = list.filter(|_| pairs.is_empty()) {
        compiler.error::<()>(empty.span, "an interaction needs at least one pair of parts");
    }
    let mut event =
        |given: Given<'a>, field| given.get(field).and_then(|node| plain_event(compiler, node, "an interaction"));
    let [on_success, on_failure] = [ON_SUCCESS, ON_FAILURE].map(|field| {
        let for_both = event(given, field);
        [for_both, event(answer, field).or(for_both)]
    });
    let [on_declined, on_gossip] = [ON_DECLINED, ON_GOSSIP].map(|field| event(given, field));
    if let Some(event) = given.get(ON_GOSSIP).filter(|_| on_gossip.is_some() && given.get(GOSSIP).is_none()) {
        let fault = Fault::warning(event.span, "nobody is told this, because no facts are passed on");
        compiler.faults.push(fault.help("say how many are, as in `gossip: 1`"));
    }
    let context = &Context { has_target: true, ..Context::MIND };
    let [patience, gossip] = [PATIENCE, GOSSIP].map(|field| compiler.formula_or_default(given, field, context));
    let within = compiler.formula_or_default(given, WITHIN, &Context::PLANNING);
    let project = &mut compiler.project;
    let tactics = [project.tactics.find(entry.name)?, project.tactics.find(&answer_name(entry.name))?];
    project.tactics[tactics[0]].kind = TacticKind::Proposal { answer: tactics[1], within };
    project.tactics[tactics[1]].kind = TacticKind::Answer;
    let (asked_by, parts) = (project.keys.find(&list_name(entry.name))?, pairs.len() as u64);
    Some(Interaction { tactics, asked_by, parts, patience, gossip, on_success, on_failure, on_declined, on_gossip })
}
