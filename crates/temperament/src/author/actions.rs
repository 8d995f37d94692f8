//! Actions, and the arguments that `Do` gives them.

use std::collections::BTreeSet;

use super::compiler::Compiler;
use super::shapes::{Fields, variant_name};
use super::typing::{Context, Typed};
use crate::decide::{Action, Body, Call, Change, Write};
use crate::definitions::{Input, Project};
use crate::formula::{Expr, Watch};
use crate::source::{Fault, Span};
use crate::syntax::{Kind, Name, Node};
use crate::value::ValueType;

const FIELDS: &[&str] = &[
    "needs",
    "effects",
    "expects",
    "cost",
    "at",
    "params",
    "instant",
    "targets",
    "max_targets",
    "reserve",
    "body",
    "result",
    "reason",
    "on_success",
    "on_failure",
    "manner",
];

/// How many of a list's entities, nearest first, a plan considers by default.
const DEFAULT_TARGETS: usize = 16;

/// What loading still needs to know about an action once it is compiled.
#[derive(Default)]
pub(super) struct ActionSource<'a> {
    pub body: Option<&'a Node>,
    /// Whether it has no `params`, so that each `Do` may add some.
    undeclared: bool,
    /// The parameters that were listed without a type and have not been given one by use.
    untyped: Vec<bool>,
}

impl<'a> Compiler<'a> {
    pub(super) fn compile_actions(&mut self) {
        let travel = self.travel_action();
        self.project.actions.push("travel", travel);
        self.action_sources.push(ActionSource::default());
        for entry in self.entries("actions") {
            if entry.name == "travel" {
                let fault = Fault::error(entry.span, "the action `travel` is built in");
                self.faults.push(
                    fault.help("give this one another name; `Travel(…)` and an action's `at` run the built-in one"),
                );
            }
            let (action, source) = self.action(entry.node);
            self.project.inner.instants_raise_events |= action.instant && action.on_success.is_some();
            self.project.actions.push(entry.name, action);
            self.action_sources.push(source);
        }
    }

    /// The built-in action. Its success puts the agent at its destination.
    fn travel_action(&mut self) -> Action {
        let span = Span::default();
        let to = self.parameter(&Name { text: "to".into(), span }, ValueType::Position, [0.0; 4]);
        let arrival = self.read_parts(ValueType::Position, span, Watch::ARGUMENTS, |part| Input::Argument(0, part));
        let change = Change::Set(self.value_expr(arrival, &Context::MIND));
        Action { parameters: vec![to], effects: vec![Write { key: Project::POSITION, change }], ..Action::plain() }
    }

    /// The position of the action that a node names. The built-in `travel` comes before the written ones.
    pub(super) fn action_named(&mut self, name: &Name) -> Option<u32> {
        Some(self.refer("actions", "action", name)? + 1)
    }

    fn action(&mut self, node: &'a Node) -> (Action, ActionSource<'a>) {
        let fields = self.fields(node, "an action", FIELDS);
        let parameters = self.parameters(fields.get("params"));
        let context = Context { parameters: &parameters, ..Context::PLANNING };
        let most = fields.get("max_targets").and_then(|node| self.whole_number(node, 1..=256));
        let targets = fields.get("targets").and_then(|node| self.targets_key(node));
        let mut reported = |field| self.name(fields.get(field)?).and_then(|name| self.blackboard_key(&name, &context));
        let action = Action {
            result: reported("result"),
            reason: reported("reason"),
            on_success: self.raised_event(fields, "on_success"),
            on_failure: self.raised_event(fields, "on_failure"),
            instant: self.flag(fields.get("instant")),
            reserve: self.flag(fields.get("reserve")),
            needs: fields.get("needs").map(|node| self.condition(node, &context)),
            effects: self.writes(fields.get("effects"), &context),
            expects: self.writes(fields.get("expects"), &context),
            cost: fields.get("cost").map_or(Expr::constant(1.0), |node| self.not_negative(node, "a cost", &context)),
            at: fields.get("at").and_then(|node| self.value(node, Some(ValueType::Position), &Context::PLANNING)),
            targets: targets.map(|key| (key, most.map_or(DEFAULT_TARGETS, |most| most as usize))),
            body: fields.get("body").and_then(|node| self.body(node)),
            parameters: parameters.clone(),
            step_arguments: Vec::new(),
        };
        if let Some(expected) =
            action.expects.iter().find(|expected| action.effects.iter().any(|write| write.key == expected.key))
        {
            let message = format!("`{}` is in both `effects` and `expects`", self.project.keys.name(expected.key));
            self.error::<()>(fields.get("expects").unwrap_or(node).span, message);
        }
        if let (Some(reserve), None) = (fields.get("reserve").filter(|_| action.reserve), fields.get("at")) {
            self.error::<()>(reserve.span, "`reserve` needs an `at`: the place to reserve");
        }
        let listed = matches!(fields.get("params"), Some(Node { kind: Kind::List(_), .. }));
        let untyped = (0..parameters.len()).map(|index| listed && !self.reads_argument(&action, index)).collect();
        (action, ActionSource { body: fields.get("body"), undeclared: fields.get("params").is_none(), untyped })
    }

    fn raised_event(&mut self, action: Fields<'a>, field: &str) -> Option<u32> {
        let node = action.get(field)?;
        let event = self.reference(node, "events", "event")?;
        let (message, help) = if self.project.events[event].required > 0 {
            (
                "an action gives its event no arguments",
                "declare the event's `params` with defaults, as `{\"amount\": Number(1)}`",
            )
        } else if action.get("body").is_some() {
            ("the game does not end an action that has a `body`", "put this on an action inside the body")
        } else if field == "on_failure" && self.flag(action.get("instant")) {
            ("an `instant` action never fails", "use `on_success`")
        } else {
            return Some(event);
        };
        self.report(Fault::error(node.span, message).help(help))
    }

    fn reads_argument(&self, action: &Action, index: usize) -> bool {
        let written = action.effects.iter().chain(&action.expects).flat_map(|write| write.change.formulas());
        let mut slots = written.chain(&action.needs).chain([&action.cost]).flat_map(|expr| expr.formula.slots());
        slots.any(|slot| self.project.inputs[slot.index()] == Input::Argument(index as u32, 0))
    }

    fn body(&mut self, node: &'a Node) -> Option<Body> {
        if variant_name(node) != Some("Tactic") {
            return Some(Body::Tree);
        }
        let name = self.only_item(node, "Tactic(\"name\")")?;
        self.reference(name, "tactics", "tactic").map(Body::Tactic)
    }

    pub(super) fn call(&mut self, name: &Name, given: Option<&'a Node>, context: &Context) -> Option<Call> {
        let index = self.action_named(name);
        let given: Vec<_> = self.map(given).iter().map(|(name, node)| (name, self.maybe_text(node, context))).collect();
        let index = index?;
        if self.project.actions[index].body.is_some() {
            let fault = Fault::error(name.span, format!("`{}` has a `body`, so only a plan can run it", name.text));
            return self.report(fault.help("use its subtree or tactic here"));
        }
        let names: Vec<&str> = given.iter().map(|(name, _)| name.text.as_str()).collect();
        let mut arguments = Vec::new();
        for (name, typed) in given {
            let Some((position, typed)) = typed.and_then(|typed| self.argument(index, name, typed)) else { continue };
            let parameters = &self.project.actions[index].parameters;
            arguments.extend(parameters[arguments.len()..].iter().map(|parameter| parameter.default.clone()));
            arguments[position] = self.value_expr(typed, context);
        }
        self.add_manner(index, &names, &mut arguments);
        Some(Call { action: index, arguments })
    }

    /// Comes after every `Do`, since those may add parameters.
    pub(super) fn compile_step_arguments(&mut self) {
        let moves = self.project.goals.items().iter().flat_map(|goal| &goal.problem.moves);
        for action in moves.map(|step| step.action).collect::<BTreeSet<_>>() {
            let mut arguments = Vec::new();
            self.add_manner(action, &[], &mut arguments);
            self.project.actions[action].step_arguments = arguments;
        }
    }

    /// The parameter that an argument is for. A parameter without a declared type takes that of its first argument.
    fn argument(&mut self, action: u32, name: &Name, typed: Typed) -> Option<(usize, Typed)> {
        if typed.value_type == ValueType::Entities {
            return self.error(typed.span, "an argument cannot be a list");
        }
        let inferred = self.parameter(name, typed.value_type, [0.0; 4]);
        let (source, parameters) =
            (&mut self.action_sources[action as usize], &mut self.project.actions[action].parameters);
        let position = match parameters.iter().position(|parameter| *parameter.name == name.text) {
            Some(position) if source.untyped.get_mut(position).is_some_and(std::mem::take) => {
                parameters[position] = inferred;
                position
            }
            Some(position) => position,
            None if source.undeclared => {
                parameters.push(inferred);
                parameters.len() - 1
            }
            None => {
                let fault = super::compiler::unknown(
                    "parameter of this action",
                    name,
                    parameters.iter().map(|known| &*known.name),
                );
                return self.report(fault);
            }
        };
        let (wanted, span) = (parameters[position].value_type, typed.span);
        Some((position, Typed { span, ..self.convert(typed, wanted)? }))
    }
}
