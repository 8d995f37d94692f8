//! The `squads` and `roles` sections. Each role stands for a tactic of its name.

use super::definition::{Role, RoleKeys, Squad, Squads};
use crate::compile::{
    Compiler, Context, Generated, OF_A_TACTIC, Sections, TACTIC_NODE, field_of, joined_fields, plain_event, scale_score,
};
use crate::definitions::{Scope, TacticKind};
use crate::formula::{Binary, Formula};
use crate::schema::{Field, Record, Section, Type};
use crate::source::Span;
use crate::syntax::{Kind, Node};
use crate::value::ValueType;

const BRAIN: Field =
    Field::optional("brain", Type::Node, "What decides for the group. Its leader runs it, beside its own.");
const LEADER: Field = Field::number(
    "leader",
    Type::NUMBER,
    1.0,
    "A group without a leader takes the member for whom this is highest, if that is above 0",
);
const STEPS_DOWN: Field = Field::optional(
    "steps_down",
    Type::Condition,
    "A member for whom this holds gives up the lead, and is not given it",
);
const SUCCESSION: Field =
    Field::number("succession", Type::Seconds, 0.0, "How long a group that has lost its leader goes without");
const ON_LEADER_LOST: Field = Field::optional(
    "on_leader_lost",
    Type::Name("event"),
    "What every member is told when the leader is removed or leaves",
);
const SQUAD: Record = Record::new("a squad", &[BRAIN, LEADER, STEPS_DOWN, SUCCESSION, ON_LEADER_LOST]);

pub(super) const SQUADS: Section =
    Section::new("squads", Type::Map("squad", &Type::Record(&SQUAD)), "How a group is led, and what decides for it")
        .warn_if_nothing("is in the squad");

pub(super) const OF_CHARACTER: Field =
    Field::optional("squad", Type::Name("squad"), "How its agents lead the group that they are in");

const FITNESS: Field =
    Field::number("fitness", Type::NUMBER, 1.0, "It goes to the members for whom this is highest, if that is above 0");
const ROLE: Record = Record::new("a role", &joined_fields::<15>(&[TACTIC_NODE, FITNESS], &OF_A_TACTIC));

pub(super) const ROLES: Section = Section::new(
    "roles",
    Type::Map("role", &Type::Record(&ROLE)),
    "Tactics that a member can choose only while its squad has given them to it",
);

pub(super) fn group_brain<'a>(compiler: &Compiler<'a>, squad: u32) -> Option<&'a Node> {
    field_of(compiler.entries("squads")[squad as usize].node, BRAIN)
}

pub(super) fn generate_roles(sections: &Sections, add: &mut dyn FnMut(Generated)) {
    for entry in &sections.get("roles").entries {
        let tactic =
            Generated::new("tactics", entry.name.to_owned(), entry.span, entry).copying(entry.node, &OF_A_TACTIC);
        // A missing `node` is reported for the role.
        add(tactic.copying(entry.node, &[TACTIC_NODE]).with(TACTIC_NODE.name, Kind::Invalid));
    }
}

pub(super) fn declare_keys(compiler: &mut Compiler) {
    let span = Span::default();
    if !compiler.entries("squads").is_empty() && compiler.project.keys.find("group.members").is_none() {
        let members = compiler.supplied_key("group.members", Scope::Group, ValueType::Entities, span);
        compiler.project.systems[Squads].members = Some(members);
    }
    if !compiler.entries("roles").is_empty() {
        let mut key = |name, value_type| compiler.supplied_key(name, Scope::Agent, value_type, span);
        let keys = RoleKeys {
            name: key("role.name", ValueType::Text),
            target: key("role.target", ValueType::Entity),
            at: key("role.at", ValueType::Position),
            partner: key("role.partner", ValueType::Entity),
            team: key("role.team", ValueType::Number),
            number: key("role.number", ValueType::Number),
        };
        compiler.project.systems[Squads].keys = Some(keys);
    }
}

pub(super) fn compile_squads(compiler: &mut Compiler) {
    for entry in compiler.entries("squads") {
        let given = compiler.record(entry.node, &SQUAD);
        let squad = Squad {
            leader: compiler.formula_or_default(given, LEADER, &Context::MIND),
            steps_down: compiler.formula_field(given, STEPS_DOWN, &Context::MIND),
            succession: compiler.seconds_field(given, SUCCESSION),
            on_leader_lost: given.get(ON_LEADER_LOST).and_then(|node| plain_event(compiler, node, "a squad")),
        };
        compiler.project.systems[Squads].squads.push(squad);
    }
    let Some(keys) = compiler.project.systems[Squads].keys else { return };
    let Some(own) = compiler.read_key(keys.name, Span::default()).and_then(|mut read| read.parts.pop()) else { return };
    compiler.doubts.note_texts(&own, compiler.entries("roles").iter().map(|entry| entry.name));
    for entry in compiler.entries("roles") {
        let (given, name) = (compiler.record(entry.node, &ROLE), compiler.text_handle(entry.name));
        compiler.field(given, TACTIC_NODE);
        let fitness = compiler.formula_or_default(given, FITNESS, &Context { has_target: true, ..Context::MIND });
        compiler.project.systems[Squads].roles.push(Role { fitness, name });
        let Some(tactic) = compiler.project.tactics.find(entry.name) else { continue };
        compiler.project.tactics[tactic].kind = TacticKind::Role(keys.target);
        let is_given = own.clone().binary(Binary::Equal, &Formula::constant(name));
        scale_score(compiler, tactic, vec![(is_given, "whether it has been given this role")]);
    }
}
