//! Scenarios: their cast, and how the stand-in game treats actions.

use std::collections::HashMap;
use std::sync::Arc;

use super::cast::{
    COUNT, TRAITS, add_actor, check_first_fields, check_names_of_copies, compile_traits, mark_late_actors,
};
use super::definition::{Actor, Cue, Prop, Scenario, Scenarios, ScriptValue, Step};
use super::movement::{AGENT_SPEED, ENTITY_SPEED, SPOT, compile_agent_speed, compile_spot};
use super::operands::{OPERAND, RESPONSES, compile_operand, compile_response, field_named};
use super::script::{CUE, compile_cue};
use super::sense_steps::{FACING, POINTS, compile_facing, compile_points};
use super::shares::check_sizes_of_shares;
use crate::compile::{Cast, Compiler, Given};
use crate::definitions::{Map, Project};
use crate::schema::{Field, Naming, Record, Section, Type};
use crate::source::Fault;
use crate::syntax::{Name, Node};
use crate::systems::navigation::check_standing;

/// So that a slip of the pen cannot make a run that never ends.
const MAX_TICKS: u64 = 100_000_000;

const CHARACTER: Field = Field::required("character", Type::Name("character"), "What kind of agent it is");
const MAP: Field = Field::optional("map", Type::Name("map"), "The map that it is on. It then needs an `at`.");
const AT: Field = Field::optional("at", SPOT, "Where it starts");
const GROUP: Field = Field::optional("group", Type::Name("group"), "The group that it has joined");
const AGENT: Record = Record::new("an agent", &[CHARACTER, MAP, AT, FACING, AGENT_SPEED, GROUP, COUNT, TRAITS]);

const FIELDS: Field = Field::optional("fields", Type::Map("field", &OPERAND), "The first value of each field");
const ENTITY_MAP: Field = Field { help: "The map that it is on. Without one, it counts as being on every map.", ..MAP };
const OBJECT: Field = Field::optional("object", Type::Name("kind of object"), "The entry of `objects` that it is");
const ENTITY: Record = Record::new("an entity", &[ENTITY_MAP, AT, ENTITY_SPEED, FIELDS, OBJECT]);

const LENGTH: Field = Field::required("length", Type::Seconds, "The time of the last tick");
const AGENTS: Field =
    Field::optional("agents", Type::Map("agent", &Type::Record(&AGENT)), "Those who think, in this order");
const SCRIPT: Field = Field::optional(
    "script",
    Type::List(&Type::Tuple(CUE.fields)),
    "What happens and what is expected, each at its time",
);
const ACTIONS: Field = Field::optional(
    "actions",
    Type::Map("action", &Type::OneOf(&RESPONSES)),
    "How each action ends. One that is not listed succeeds.",
);
const ENTITIES: Field =
    Field::optional("entities", Type::Map("entity", &Type::Record(&ENTITY)), "People and things that do not think");
const STEP: Field = Field::number("step", Type::Seconds, 0.1, "The seconds between ticks");
const SEED: Field = Field::number("seed", Type::Whole(0, 1 << 53), 0.0, "The seed of all chance");
const SEEDS: Field = Field::number(
    "seeds",
    Type::Whole(1, 10_000),
    1.0,
    "How many runs a test makes, with seeds that count up from `seed`",
);
const SCENARIO: Record =
    Record::new("a scenario", &[LENGTH, AGENTS, SCRIPT, ACTIONS, ENTITIES, POINTS, STEP, SEED, SEEDS]);

pub(crate) const SCENARIOS: Section = Section::new(
    "scenarios",
    Type::Map("scenario", &Type::Record(&SCENARIO)),
    "Scripts that stand in for the game, to run and test characters",
)
.naming(Naming::Label)
.outside_fingerprint();

pub(crate) fn compile_scenarios(compiler: &mut Compiler) {
    let mut copies = 0;
    for entry in compiler.entries("scenarios") {
        let scenario = compile_scenario(compiler, entry.node, &mut copies);
        compiler.project.systems[Scenarios].push(entry.name, scenario);
    }
}

fn compile_scenario<'a>(compiler: &mut Compiler<'a>, node: &'a Node, copies: &mut usize) -> Scenario {
    let fields = compiler.record(node, &SCENARIO);
    let length = compiler.field(fields, LENGTH).and_then(|node| compiler.seconds(node));
    let mut scenario = Scenario {
        seed: compiler.whole_field(fields, SEED) as u64,
        seeds: compiler.whole_field(fields, SEEDS) as u32,
        step: compiler.seconds_field(fields, STEP),
        length: length.unwrap_or(u64::MAX),
        points: compile_points(compiler, fields.get(POINTS)),
        ..Scenario::default()
    };
    if scenario.step == 0 || length.is_some_and(|length| length / scenario.step > MAX_TICKS) {
        let span = fields.get(STEP).or(fields.get(LENGTH)).unwrap_or(node).span;
        compiler.error::<()>(span, format!("`step` must be above 0, and a scenario has at most {MAX_TICKS} ticks"));
    }
    let ticks = length.map_or(0, |length| length / scenario.step.max(1));
    if let Some(seeds) =
        fields.get(SEEDS).filter(|_| ticks <= MAX_TICKS && ticks * u64::from(scenario.seeds) > MAX_TICKS)
    {
        compiler.error::<()>(seeds.span, format!("a scenario has at most {MAX_TICKS} ticks over all its seeds"));
    }
    let (agents, entities) = (compiler.map(fields.get(AGENTS)), compiler.map(fields.get(ENTITIES)));
    let agent_spans: HashMap<_, _> = agents.iter().map(|(name, _)| (&name.text, name.span)).collect();
    for (name, _) in entities {
        if let Some(&agent) = agent_spans.get(&name.text) {
            let fault = Fault::error(name.span, format!("`{}` is both an agent and an entity", name.text));
            compiler.faults.push(fault.also(agent, "the agent"));
        }
    }
    for (name, node) in agents {
        let fields = compiler.record(node, &AGENT);
        let actor = compile_actor(compiler, name, fields);
        add_actor(compiler, &mut scenario, actor, fields.get(COUNT), copies);
    }
    check_names_of_copies(compiler, &scenario, agents.iter().chain(entities).map(|(name, _)| name));
    let names = scenario.actors.iter().map(|actor| actor.name.clone());
    let names = names.chain(entities.iter().map(|(name, _)| Arc::from(name.text.as_str())));
    let mut cast: Vec<_> = names.enumerate().map(|(position, name)| (name, Scenario::entity(position))).collect();
    cast.sort();
    scenario.props = entities.iter().map(|(name, node)| compile_prop(compiler, name, node, &cast)).collect();
    for (name, node) in compiler.map(fields.get(ACTIONS)) {
        scenario.responses.extend(compile_response(compiler, name, node, &cast));
    }
    scenario.script = compiler
        .list(fields.get(SCRIPT))
        .iter()
        .filter_map(|node| compile_cue(compiler, node, &scenario, &cast))
        .collect();
    // Steps that fall due in the same tick run as written.
    scenario.script.sort_by_key(|cue| cue.time.div_ceil(scenario.step.max(1)));
    for cue in scenario.script.iter().flat_map(Cue::members) {
        if let Step::Did { name, .. } = &cue.step {
            scenario.asked_about.insert(name.clone());
        }
    }
    mark_late_actors(&mut scenario);
    check_sizes_of_shares(compiler, &scenario);
    check_first_fields(compiler, &scenario, entities);
    scenario
}

fn compile_actor<'a>(compiler: &mut Compiler<'a>, name: &Name, fields: Given<'a>) -> Actor {
    let character = compiler.reference_field(fields, CHARACTER, "characters");
    let map = compiler.reference_field(fields, MAP, "maps");
    let at = fields.get(AT).and_then(|node| compile_spot(compiler, node, map));
    match (map, at, fields.get(AT)) {
        (Some(map), Some(at), Some(node)) if !compiler.has_errors() => {
            let Map { grid, geometry, .. } = compiler.project.maps[map].clone();
            check_standing(compiler, (&grid, &geometry), at, node.span, &format!("`{}`", name.text));
        }
        (Some(_), _, None) => {
            _ = compiler.error::<()>(name.span, format!("`{}` is on a map, so it needs an `at`", name.text))
        }
        _ => {}
    }
    let group = compiler.name_field(fields, GROUP).map(|group| group.text.into());
    let traits = compile_traits(compiler, fields).into();
    let facing = fields.get(FACING).and_then(|node| compile_facing(compiler, node));
    Actor {
        name: name.text.as_str().into(),
        character: character.unwrap_or(0),
        map,
        at,
        facing,
        speed: compile_agent_speed(compiler, fields),
        group,
        traits,
        is_late: false,
    }
}

fn compile_prop<'a>(compiler: &mut Compiler<'a>, name: &Name, node: &'a Node, cast: &Cast) -> Prop {
    let fields = compiler.record(node, &ENTITY);
    let map = compiler.reference_field(fields, ENTITY_MAP, "maps");
    let at = fields.get(AT).and_then(|node| compile_spot(compiler, node, map));
    let mut values: Vec<_> = at.map(|at| (Project::POSITION, ScriptValue::Value(at.into()))).into_iter().collect();
    for (field, node) in compiler.map(fields.get(FIELDS)) {
        if let Some(field) = field_named(compiler, field) {
            values.extend(
                compile_operand(compiler, node, compiler.project.fields[field].value_type, cast)
                    .map(|value| (field, value)),
            );
        }
    }
    let speed = fields.get(ENTITY_SPEED).and_then(|node| compiler.plain_of(node, ENTITY_SPEED.takes));
    let object = compiler
        .reference_field(fields, OBJECT, "objects")
        .map(|kind| compiler.entries("objects")[kind as usize].name.into());
    Prop { name: name.text.as_str().into(), object, map, speed, fields: values }
}
