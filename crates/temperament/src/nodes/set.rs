//! `Set`.

use super::node::{Node, Written};
use crate::commands::StopReason;
use crate::compile::{CHANGE, Can, Compiler, Endings, NodeSource, Review, TreeBuilder};
use crate::definitions::{Change, NodeId, Project, Scope, Shape, Write};
use crate::exec::{Executor, Status, Tracer};
use crate::formula::{Binary, Op};
use crate::schema::{Field, Schema, Type};
use crate::source::Fault;

const KEY: Field =
    Field::required("key", Type::Name("blackboard key"), "The key to change, or a field, as in `target.room`");
const VALUE: Field = Field::required("value", CHANGE, "Its new value, or a change to it");

#[derive(Clone, Debug)]
pub(crate) struct Set {
    write: Write,
}

impl Written for Set {
    const SCHEMA: Schema = Schema::in_order("Set", "Set(\"key\", value)", &[KEY, VALUE], "Changes a key, and succeeds")
        .named_by(KEY)
        .elsewhere(&["SetBlackboard", "SetVar", "Clear"]);

    fn compile<'a>(tree: &mut TreeBuilder<'_, 'a>, source: &NodeSource<'a, '_>) -> Option<Self> {
        let name = tree.compiler.name_field(source.given, KEY)?;
        let write = tree.compiler.write(&name, source.given.get(VALUE)?, &source.site.context)?;
        warn_of_lost_addition(tree.compiler, &write);
        Some(Self { write })
    }
}

/// Agents read shared keys from one snapshot, so of several who write `group.n + 1` in a tick, only the last counts.
fn warn_of_lost_addition(compiler: &mut Compiler, write: &Write) {
    let (Change::Set(value), None) = (&write.change, &write.holder) else { return };
    let (project, sum) = (&compiler.project, &value.parts[0]);
    if let [Op::Read(slot), Op::Constant(_), Op::Binary(Binary::Add | Binary::Subtract)] = sum.formula.ops()
        && project.slot_keys.get(slot) == Some(&write.key)
        && project.keys[write.key].scope != Scope::Agent
    {
        let fault = Fault::warning(sum.span, "if several agents do this in one tick, only one of them counts");
        compiler.faults.push(fault.help("write `Add(1)` or `Add(-1)`, which all count"));
    }
}

impl Node for Set {
    fn shape(&self, _: &Project) -> Shape {
        Shape::PLAIN
    }

    fn endings(&self, _: &mut Review, _: NodeId) -> Endings {
        Endings::new(Can::AtOnce, Can::Never)
    }

    fn label(&self, _: &Project) -> Option<String> {
        None
    }

    fn tick(&self, executor: &mut Executor<impl Tracer>, _: NodeId) -> Status {
        executor.write(std::slice::from_ref(&self.write));
        Status::Success
    }

    /// It never runs.
    fn halt(&self, _: &mut Executor<impl Tracer>, _: NodeId, _: StopReason) -> Status {
        Status::Running
    }
}
