//! `Tell`.

use std::collections::{HashMap, HashSet};

use super::node::{Node, Written};
use crate::commands::StopReason;
use crate::compile::{Compiler, Context, Endings, NodeSource, Review, TreeBuilder, unknown};
use crate::definitions::{NodeId, Parameter, Project, Shape};
use crate::exec::{Audience, Executor, Message, Status, Tracer};
use crate::formula::ValueExpr;
use crate::schema::{Field, Schema, Type};
use crate::source::Fault;
use crate::syntax;
use crate::value::{EventIndex, Value, ValueType};

const TO: Field = Field::required("to", Type::Formula, "The entity of the agent to tell");
const EVENT: Field = Field::required("event", Type::Name("event"), "The event that happens to that agent");
pub(super) const ARGUMENTS: Field = Field::optional(
    "arguments",
    Type::Map("parameter", &Type::Formula),
    "A formula for each of the event's parameters",
);

#[derive(Clone, Debug)]
pub(crate) struct Tell {
    to: ValueExpr,
    event: EventIndex,
    /// One for each of the event's parameters.
    arguments: Vec<ValueExpr>,
}

impl Written for Tell {
    const SCHEMA: Schema = Schema::named(
        "Tell",
        &[TO, EVENT, ARGUMENTS],
        "Reports an event to an agent after the think, with the teller as its source. Fails if there is no such agent.",
    )
    .named_by(EVENT)
    .elsewhere(&["SendEvent", "SendEventMessage", "SendMessage"]);

    fn compile<'a>(tree: &mut TreeBuilder<'_, 'a>, source: &NodeSource<'a, '_>) -> Option<Self> {
        let (compiler, context) = (&mut *tree.compiler, &source.site.context);
        let to = compiler.field(source.given, TO).and_then(|to| compiler.value(to, Some(ValueType::Entity), context));
        let (event, arguments) = compile_event_call(compiler, source)?;
        Some(Self { to: to?, event, arguments })
    }
}

/// The node's `event`, and a formula for each of its parameters.
pub(super) fn compile_event_call<'a>(
    compiler: &mut Compiler<'a>,
    source: &NodeSource<'a, '_>,
) -> Option<(EventIndex, Vec<ValueExpr>)> {
    let context = &source.site.context;
    let name = compiler.name_field(source.given, EVENT)?;
    let event = EventIndex(compiler.refer("events", "event", &name)?);
    compiler.memory.spend_each(compiler.project.events[event].parameters.len(), Parameter::BYTES, name.span)?;
    let (parameters, required) =
        (compiler.project.events[event].parameters.clone(), compiler.project.events[event].required);

    let arguments =
        compile_arguments(compiler, source.given.get(ARGUMENTS), &parameters, "parameter of this event", context)?;
    require_arguments(compiler, source.given.get(ARGUMENTS), &parameters[..required], &name)?;
    Some((event, arguments))
}

/// Reports the first of these parameters that `map` leaves out.
pub(super) fn require_arguments<'a>(
    compiler: &mut Compiler<'a>,
    map: Option<&'a syntax::Node>,
    required: &[Parameter],
    name: &syntax::Name,
) -> Option<()> {
    let named: HashSet<&str> = compiler.map(map).iter().map(|(name, _)| name.text.as_str()).collect();
    let Some(missing) = required.iter().find(|parameter| !named.contains(&*parameter.name)) else { return Some(()) };
    let fault = Fault::error(name.span, format!("`{}` needs the argument `{}`", name.text, missing.name));
    compiler.report(fault.help(format!("pass it, as in `arguments: {{\"{}\": …}}`", missing.name)))
}

/// A formula for each parameter: the one that `map` gives it, or else its default. Messages call one a `noun`.
pub(super) fn compile_arguments<'a>(
    compiler: &mut Compiler<'a>,
    map: Option<&'a syntax::Node>,
    parameters: &[Parameter],
    noun: &str,
    context: &Context,
) -> Option<Vec<ValueExpr>> {
    let mut arguments: Vec<_> = parameters.iter().map(|parameter| parameter.default.clone()).collect();
    let positions: HashMap<&str, usize> = parameters.iter().map(|parameter| &*parameter.name).zip(0..).collect();
    for (name, value) in compiler.map(map) {
        let Some(&position) = positions.get(name.text.as_str()) else {
            return compiler.report(unknown(noun, name, parameters.iter().map(|parameter| &*parameter.name)));
        };
        if let Some(value) = compiler.value(value, Some(parameters[position].value_type), context) {
            arguments[position] = value;
        }
    }
    Some(arguments)
}

impl Node for Tell {
    fn shape(&self, _: &Project) -> Shape {
        Shape::GUARD
    }

    fn endings(&self, _: &mut Review, _: NodeId) -> Endings {
        Endings::ANY
    }

    fn label(&self, project: &Project) -> Option<String> {
        Some(format!("{} to {}", project.events.name(self.event), project.text_of(&self.to.parts[0])))
    }

    fn tick(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status {
        let Value::Entity(entity) = executor.thinker.value(&self.to) else {
            return executor
                .refuse(node, |executor| format!("tell: {} is nobody", executor.project.text_of(&self.to.parts[0])));
        };
        // Each visit tells again. After a failure, nothing would wake the agent when the entity becomes an agent's.
        executor.stay_awake();
        let (world, thinker) = (executor.thinker.world, &mut executor.thinker);
        let entities = &world.entities;
        let Some(to) = entities.get(entities.handle_or_none(Some(entity)) as f32).and_then(|entity| entity.agent)
        else {
            return executor.refuse(node, |_| format!("tell: {} is not an agent", world.describe(entity)));
        };
        let arguments = self.arguments.iter().map(|argument| thinker.parts(argument)).collect();
        let (order, source) = (thinker.profile().order, entities.handle_or_none(thinker.view().entity()));
        thinker.scratch.messages.push(Message { order, to: Audience::Agent(to), event: self.event, source, arguments });
        executor.tally.effects += 1;
        Status::Success
    }

    /// It never runs.
    fn halt(&self, _: &mut Executor<impl Tracer>, _: NodeId, _: StopReason) -> Status {
        Status::Running
    }
}
