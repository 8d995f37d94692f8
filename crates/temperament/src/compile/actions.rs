//! Actions.

use std::collections::{BTreeSet, HashSet};

use super::compiler::{ActionSource, Compiler};
use super::declared::Given;
use super::hooks::{Loading, hosting_record};
use super::operands::list_read;
use super::parameters::{PARAMS, compile_parameters, new_parameter};
use super::shapes::variant_name;
use super::shares::{SHARES, compile_shares};
use super::targets::{TARGETS_TYPE, compile_targets};
use super::typed::{Context, Local};
use super::writes::WRITES;
use crate::definitions::{Action, Body, Catalog, Change, Input, NodeId, Parameter, Pick, Project, Write};
use crate::formula::{DirtyMask, Formula};
use crate::plan::MOST_PICKS;
use crate::schema::{Choices, Field, Host, Omitted, Record, Schema, Section, Type};
use crate::source::{Fault, Span};
use crate::syntax::{Kind, Name, Node, is_name};
use crate::value::{ActionIndex, EventIndex, TacticIndex, ValueType};

const TACTIC_NAME: Field = Field::required("tactic", Type::Name("tactic"), "An entry of `tactics`");
const TACTIC: Schema = Schema::in_order("Tactic", "Tactic(\"name\")", &[TACTIC_NAME], "Runs a tactic as the action");
const OTHER_BODIES: Choices<()> = Choices::new("body", &[(TACTIC, ())]);

const KEY: Type = Type::Name("blackboard key");
const NEEDS: Field = Field::optional("needs", Type::Condition, "What must hold for it to start");
const WHILE: Field = Field::optional(
    "while",
    Type::Condition,
    "What must hold for it to start and to go on. Otherwise it stops and fails.",
);
const EFFECTS: Field =
    Field::optional("effects", WRITES, "Changes that plans assume, and that are made when it succeeds");
const EXPECTS: Field =
    Field::optional("expects", WRITES, "Changes that plans assume, but that are for the game to confirm");
const COST: Field = Field::number("cost", Type::not_negative("a cost"), 1.0, "What it costs in a plan");
const AT: Field = Field::optional("at", Type::Position, "Where a plan travels before it");
const WITHIN: Field =
    Field::optional("within", Type::not_negative("a distance"), "How near to `at` will do, in a straight line");
const INSTANT: Field = Field::flag("instant", "Whether it succeeds at once and needs no outcome");
const TARGETS: Field = Field::optional(
    "targets",
    TARGETS_TYPE,
    "A key with entities, or a filter of one. Plans consider it once for each, as `target`.",
);
const MAX_TARGETS: Field = Field::number(
    "max_targets",
    Type::Whole(1, 256),
    16.0,
    "How many of the targets or picks that can serve a plan considers, nearest first",
);
const PICKS: Field = Field::optional(
    "picks",
    Type::Map("parameter", &Type::Formula),
    "Parameters that a plan chooses, each from a list of entities. One may be a field of an earlier pick.",
);
const RESERVE: Field = Field::new(
    "reserve",
    SHARES,
    Omitted::Bool(false),
    "What is kept from other agents until the step ends: with `true` its `at`, or else things or parts of them",
);
const BODY: Field = Field::optional(
    "body",
    Type::Either(&[Type::Node, Type::OneOf(&OTHER_BODIES)]),
    "What runs in place of a command to the game",
);
const RESULT: Field = Field::optional("result", KEY, "The key that takes the value reported with a success");
const REASON: Field = Field::optional("reason", KEY, "The key that takes the value reported with a failure");
const ON_SUCCESS: Field = Field::optional("on_success", Type::Name("event"), "What the agent is told when it succeeds");
const ON_FAILURE: Field = Field::optional("on_failure", Type::Name("event"), "What the agent is told when it fails");
/// The fields that an offer of an object shares with an action.
pub(crate) const OF_A_STEP: [Field; 5] = [EFFECTS, EXPECTS, COST, AT, MAX_TARGETS];

const ACTION: Record = Record::new(
    "an action",
    &[
        NEEDS,
        WHILE,
        EFFECTS,
        EXPECTS,
        COST,
        AT,
        WITHIN,
        PARAMS,
        INSTANT,
        TARGETS,
        MAX_TARGETS,
        RESERVE,
        BODY,
        RESULT,
        REASON,
        ON_SUCCESS,
        ON_FAILURE,
        PICKS,
    ],
)
.hosting(Host::Action);

pub(crate) const ACTIONS: Section =
    Section::new("actions", Type::Map("action", &Type::Record(&ACTION)), "What the game carries out for an agent");

pub(crate) fn compile_actions(compiler: &mut Compiler) {
    let travel = travel_action(compiler);
    compiler.project.actions.push("travel", travel);
    compiler.action_sources.push(ActionSource::default());
    for entry in compiler.entries("actions") {
        if entry.name == "travel" {
            let fault = Fault::error(entry.span, "the action `travel` is built in");
            compiler
                .faults
                .push(fault.help("give this one another name; `Travel(…)` and an action's `at` run the built-in one"));
        }
        let (action, source) = compile_action(compiler, entry.node);
        compiler.project.instants_raise_events |= action.instant && action.on_success.is_some();
        compiler.project.actions.push(entry.name, action);
        compiler.action_sources.push(source);
    }
}

/// The built-in action. Its success puts the agent at its destination.
fn travel_action(compiler: &mut Compiler) -> Action {
    let span = Span::default();
    let to = new_parameter(compiler, &Name { text: "to".into(), span }, ValueType::Position, [0.0; 4]);
    let arrival = compiler.read_parts(ValueType::Position, span, DirtyMask::ARGUMENTS, |part| Input::Argument(0, part));
    let change = Change::Set(compiler.value_expr(arrival, &Context::MIND));
    Action {
        parameters: vec![to],
        effects: vec![Write { key: Project::POSITION, change, holder: None }],
        ..Action::plain()
    }
}

/// The position of the action that a node names. The built-in `travel` comes before the written ones.
pub(crate) fn action_named(compiler: &mut Compiler, name: &Name) -> Option<ActionIndex> {
    Some(ActionIndex(compiler.refer("actions", "action", name)? + 1))
}

fn compile_action<'a>(compiler: &mut Compiler<'a>, node: &'a Node) -> (Action, ActionSource<'a>) {
    let fields = hosting_record(compiler, node, &ACTION);
    let (picks, mut parameters) = compile_picks(compiler, fields.get(PICKS));
    for parameter in compile_parameters(compiler, fields.get(PARAMS)) {
        if parameters[..picks.len()].iter().any(|pick| pick.name == parameter.name) {
            compiler.error::<()>(
                fields.get(PARAMS).unwrap_or(node).span,
                format!("`{}` is in both `picks` and `params`", parameter.name),
            );
        }
        parameters.push(parameter);
    }
    let with_picks = Context { parameters: &parameters[..picks.len()], ..Context::PLANNING };
    let shares = fields.get(RESERVE).filter(|node| !matches!(node.kind, Kind::Bool(_)));
    let context = Context { parameters: &parameters, ..Context::PLANNING };
    let most = compiler.whole_field(fields, MAX_TARGETS) as usize;
    let targets = fields.get(TARGETS).and_then(|node| compile_targets(compiler, node, None));
    let mut reported =
        |field| compiler.name_field(fields, field).and_then(|name| compiler.blackboard_key(&name, &context));
    let action = Action {
        result: reported(RESULT),
        reason: reported(REASON),
        on_success: raised_event(compiler, fields, ON_SUCCESS),
        on_failure: raised_event(compiler, fields, ON_FAILURE),
        instant: compiler.flag_field(fields, INSTANT),
        reserve: shares.is_none() && compiler.flag_field(fields, RESERVE),
        shares: shares.map(|node| compile_shares(compiler, node, &context)).unwrap_or_default(),
        may_lack_place: false,
        picks,
        most_candidates: most,
        needs: compiler.formula_field(fields, NEEDS, &context),
        upkeep: compiler.formula_field(fields, WHILE, &context),
        effects: compiler.writes(fields.get(EFFECTS), &context),
        expects: compiler.writes(fields.get(EXPECTS), &context),
        cost: compiler.formula_or_default(fields, COST, &context),
        at: compiler.position_field(fields, AT, &with_picks),
        within: compiler.formula_field(fields, WITHIN, &with_picks),
        targets: targets.map(|key| (key, most)),
        body: fields.get(BODY).and_then(|node| compile_body(compiler, node)),
        parameters: parameters.clone(),
        step_arguments: Vec::new(),
    };
    let written: HashSet<_> =
        action.effects.iter().filter(|write| write.holder.is_none()).map(|write| write.key).collect();
    if let Some(expected) =
        action.expects.iter().find(|expected| expected.holder.is_none() && written.contains(&expected.key))
    {
        let message = format!("`{}` is in both `effects` and `expects`", compiler.project.keys.name(expected.key));
        compiler.error::<()>(fields.get(EXPECTS).unwrap_or(node).span, message);
    }
    if let (Some(reserve), None) = (fields.get(RESERVE).filter(|_| action.reserve), fields.get(AT)) {
        compiler.error::<()>(reserve.span, "`reserve` needs an `at`: the place to reserve");
    }
    if let (Some(within), None) = (fields.get(WITHIN), fields.get(AT)) {
        compiler.error::<()>(within.span, "`within` needs an `at`: the place to get near");
    }
    if let Some(upkeep) = fields.get(WHILE).filter(|_| action.instant) {
        compiler.faults.push(Fault::error(upkeep.span, "an `instant` action never runs on").help("use `needs`"));
    }
    let listed = matches!(fields.get(PARAMS), Some(Node { kind: Kind::List(_), .. }));
    let read = inputs_read(compiler, &action);
    let untyped = (0..parameters.len() as u32)
        .map(|index| listed && index as usize >= action.picks.len() && !read.contains(&Input::Argument(index, 0)))
        .collect();
    (
        action,
        ActionSource {
            body: fields.get(BODY),
            undeclared: fields.get(PARAMS).is_none(),
            untyped,
            positions: Default::default(),
        },
    )
}

/// Each pick is also one of the action's first parameters, and may read those before it.
fn compile_picks<'a>(compiler: &mut Compiler<'a>, map: Option<&'a Node>) -> (Vec<Pick>, Vec<Parameter>) {
    let (mut picks, mut parameters) = (Vec::new(), Vec::new());
    for (name, node) in compiler.map(map) {
        if picks.len() == MOST_PICKS {
            compiler.error::<()>(name.span, format!("an action has at most {MOST_PICKS} picks, which is the limit"));
            break;
        }
        if !is_name(&name.text) {
            compiler.error::<()>(name.span, format!("`{}` cannot be a name; use letters, digits and `_`", name.text));
        }
        let typed = compiler.typed(node, &Context { parameters: &parameters, ..Context::PLANNING });
        let is_list = typed.as_ref().is_some_and(|typed| typed.value_type == ValueType::Entities);
        let from = typed.and_then(|typed| match typed.value_type {
            ValueType::Entities => list_read(compiler, typed).map(|list| Formula::read(list.length)),
            ValueType::Entity => compiler.scalar(typed, ValueType::Entity),
            other => compiler.error(node.span, format!("a pick is made from a list of entities, but this is {other}")),
        });
        picks.push(Pick {
            is_list: is_list && from.is_some(),
            from: compiler.decisive_expr(from.unwrap_or(Formula::constant(0.0)), node.span),
        });
        parameters.push(new_parameter(compiler, name, ValueType::Entity, [0.0; 4]));
    }
    (picks, parameters)
}

/// The names by which an action's body reads its picks, under the `Plan` at this node.
pub(crate) fn pick_names(compiler: &mut Compiler, action: ActionIndex, plan: NodeId) -> Vec<Local> {
    let action = &compiler.project.actions[action];
    let names: Vec<_> = action.parameters[..action.picks.len()].iter().map(|pick| pick.name.clone()).collect();
    let mask = DirtyMask::ARGUMENTS | DirtyMask::ENTITIES;
    let mut read =
        |pick| compiler.read_parts(ValueType::Entity, Span::default(), mask, |_| Input::Picked(plan as u32, pick));
    names.into_iter().zip(0..).map(|(name, pick)| (name, read(pick))).collect()
}

/// An event that the engine raises with no arguments. `raiser` completes "… gives its event no arguments".
pub(crate) fn plain_event(compiler: &mut Compiler, node: &Node, raiser: &str) -> Option<EventIndex> {
    let event = compiler.reference(node, "events", "event").map(EventIndex)?;
    if compiler.project.events[event].required > 0 {
        let fault = Fault::error(node.span, format!("{raiser} gives its event no arguments"));
        return compiler.report(fault.help("declare the event's `params` with defaults, as `{\"amount\": Number(1)}`"));
    }
    Some(event)
}

fn raised_event<'a>(compiler: &mut Compiler<'a>, action: Given<'a>, field: Field) -> Option<EventIndex> {
    let node = action.get(field)?;
    let event = plain_event(compiler, node, "an action")?;
    let (message, help) = if action.get(BODY).is_some() {
        ("the game does not end an action that has a `body`", "put this on an action inside the body")
    } else if field.name == ON_FAILURE.name && compiler.flag_field(action, INSTANT) {
        ("an `instant` action never fails", "use `on_success`")
    } else {
        return Some(event);
    };
    compiler.report(Fault::error(node.span, message).help(help))
}

fn inputs_read(compiler: &Compiler, action: &Action) -> HashSet<Input> {
    let written = action.effects.iter().chain(&action.expects).flat_map(Write::formulas);
    let slots = written.chain(action.conditions()).chain([&action.cost]).flat_map(|expr| expr.formula.slots());
    slots.map(|slot| compiler.project.inputs[slot.index()]).collect()
}

fn compile_body<'a>(compiler: &mut Compiler<'a>, node: &'a Node) -> Option<Body> {
    if variant_name(node) != Some(TACTIC.name) {
        return Some(Body::Tree);
    }
    let given = compiler.given(node, &TACTIC)?;
    compiler.reference_field(given, TACTIC_NAME, "tactics").map(TacticIndex).map(Body::Tactic)
}

/// Comes after every `Do`, since those may add parameters.
pub(crate) fn compile_step_arguments(compiler: &mut Compiler) {
    let planned = compiler.project.goals.items().iter().flat_map(|goal| &goal.problem.actions);
    for action in planned.copied().collect::<BTreeSet<_>>() {
        let mut arguments = Vec::new();
        Catalog::add_arguments(compiler, action, &[], &mut arguments);
        compiler.project.actions[action].step_arguments = arguments;
    }
}
