//! `Do`.

use super::node::{Node, Written};
use crate::commands::StopReason;
use crate::compile::{
    Can, Compiler, Context, Endings, Flow, Loading, NodeSource, Review, SheetBuilder, TreeBuilder, Typed, action_named,
    make_room_for_argument, new_parameter, unknown,
};
use crate::definitions::{Activity, Catalog, Column, ColumnCheck, NodeId, Parameter, Project, Shape};
use crate::exec::{Executor, Status, Tracer};
use crate::formula::{DirtyMask, ValueExpr};
use crate::schema::{Field, Schema, Type};
use crate::source::{Fault, Origin};
use crate::syntax::Name;
use crate::value::{ActionIndex, TableIndex, ValueType};

const ACTION: Field = Field::required("action", Type::Name("action"), "The action to run");
const ARGUMENTS: Field =
    Field::optional("arguments", Type::Map("parameter", &Type::Formula), "A formula for each parameter");

#[derive(Clone, Debug)]
pub(crate) struct Do {
    action: ActionIndex,
    /// For the action's first parameters; the rest take their defaults.
    arguments: Vec<ValueExpr>,
    /// The column of each argument that is not constant, if they all have one and the action reads nothing else.
    columns: Vec<Column>,
    /// Their bits among the sheet's checks, or 0.
    checks: u32,
}

impl Written for Do {
    const SCHEMA: Schema = Schema::in_order(
        "Do",
        "Do(\"action\")` or `Do(\"action\", {\"parameter\": …})",
        &[ACTION, ARGUMENTS],
        "Starts an action whose `needs` hold, and runs until the game reports its outcome",
    )
    .named_by(ACTION)
    .elsewhere(&["Action", "Task", "Leaf"]);

    fn compile<'a>(tree: &mut TreeBuilder<'_, 'a>, source: &NodeSource<'a, '_>) -> Option<Self> {
        let name = tree.compiler.name_field(source.given, ACTION)?;
        let mut call = compile_call(tree.compiler, &name, source.given.get(ARGUMENTS), &source.site.context)?;
        let varying = call.arguments.iter().filter(|argument| argument.mask() != DirtyMask::NOTHING);
        let columns: Option<_> =
            varying.map(|argument| tree.sheet.argument(&tree.compiler.project, argument)).collect();
        let action = &tree.compiler.project.actions[call.action];
        call.columns = columns.filter(|_| action.conditions().next().is_none() && !action.instant).unwrap_or_default();
        Some(call)
    }
}

impl Node for Do {
    fn shape(&self, project: &Project) -> Shape {
        let can_refuse = project.actions[self.action].conditions().next().is_some();
        Shape { activity: Activity::Action(self.action), can_refuse, ..Shape::PLAIN }
    }

    fn endings(&self, review: &mut Review, _: NodeId) -> Endings {
        let action = &review.compiler.project.actions[self.action];
        let refused = Can::at_once_if(action.conditions().next().is_some());
        if action.instant {
            Endings::new(Can::AtOnce, refused)
        } else {
            Endings::new(Can::Later, refused.max(Can::Later))
        }
    }

    fn label(&self, _: &Project) -> Option<String> {
        None
    }

    fn tick(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status {
        if self.checks == 0 || executor.sheet.is_empty() {
            return executor.tick_action(node, self.action, &self.arguments);
        }
        // All that its arguments read is checked by column.
        let before = std::mem::take(&mut executor.thinker.dependencies.mask);
        let status = executor.tick_action(node, self.action, &self.arguments);
        let read = std::mem::replace(&mut executor.thinker.dependencies.mask, before);
        executor.thinker.dependencies.note_columns(read, self.checks, false);
        status
    }

    fn halt(&self, executor: &mut Executor<impl Tracer>, node: NodeId, reason: StopReason) -> Status {
        executor.stop_action(node, reason)
    }

    fn flow(&self) -> Flow<'_> {
        Flow::Action(self.action, &self.arguments, self.checks)
    }

    fn add_checks(&mut self, sheet: &mut SheetBuilder, _: NodeId) {
        let bits: Vec<_> = self.columns.iter().map(|&column| sheet.add_check(ColumnCheck::Number(column))).collect();
        self.checks = if bits.contains(&0) { 0 } else { bits.iter().fold(0, |all, bit| all | bit) };
    }
}

fn compile_call<'a>(
    compiler: &mut Compiler<'a>,
    name: &Name,
    given: Option<&'a crate::syntax::Node>,
    context: &Context,
) -> Option<Do> {
    let index = action_named(compiler, name);
    let mut given: Vec<_> =
        compiler.map(given).iter().map(|(name, node)| (name, compiler.maybe_text(node, context))).collect();
    let index = index?;
    // A project's action with a `body` may share its name with one that a preset gained later.
    let is_own = compiler.project.sources.origin(name.span.file) != Origin::Preset;
    if compiler.project.actions[index].body.is_some() && is_own {
        let fault = Fault::error(name.span, format!("`{}` has a `body`, so only a plan can run it", name.text));
        return compiler.report(fault.help("use its subtree or tactic here"));
    }
    given.retain(|(name, _)| make_room_for_argument(compiler, index, name));
    let names: Vec<&str> = given.iter().map(|(name, _)| name.text.as_str()).collect();
    let mut arguments = Vec::new();
    for (name, typed) in given {
        let Some((position, typed)) = typed.and_then(|typed| compile_argument(compiler, index, name, typed)) else {
            continue;
        };
        let parameters = &compiler.project.actions[index].parameters;
        compiler.memory.spend_each(parameters.len() - arguments.len(), Parameter::BYTES, name.span)?;
        arguments.extend(parameters[arguments.len()..].iter().map(|parameter| parameter.default.clone()));
        arguments[position] = compiler.value_expr(typed, context);
    }
    Catalog::add_arguments(compiler, index, &names, &mut arguments);
    Some(Do { action: index, arguments, columns: Vec::new(), checks: 0 })
}

/// The parameter that an argument is for. A parameter without a declared type takes that of its first argument.
fn compile_argument(compiler: &mut Compiler, action: ActionIndex, name: &Name, typed: Typed) -> Option<(usize, Typed)> {
    if typed.value_type == ValueType::Entities {
        return compiler.error(typed.span, "an argument cannot be a list");
    }
    let inferred = new_parameter(compiler, name, typed.value_type, [0.0; 4]);
    let (source, parameters) =
        (&mut compiler.action_sources[action.index()], &mut compiler.project.actions[action].parameters);
    let (positions, known) = &mut source.positions;
    for (position, parameter) in parameters.iter().enumerate().skip(std::mem::replace(known, parameters.len())) {
        positions.entry(parameter.name.clone()).or_insert(position);
    }
    let position = match positions.get(name.text.as_str()).copied() {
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
            let fault = unknown("parameter of this action", name, parameters.iter().map(|known| &*known.name));
            return compiler.report(fault);
        }
    };
    let (wanted, span) = (parameters[position].value_type, typed.span);
    Some((position, Typed { span, ..compiler.convert(typed, wanted)? }))
}
