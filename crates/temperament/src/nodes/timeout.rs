//! `Timeout`.

use super::node::{CHILD, Node, Written};
use crate::commands::StopReason;
use crate::compile::{Can, Endings, Flow, NodeSource, Review, TreeBuilder, fixed_duration};
use crate::definitions::{NodeId, Project, Shape};
use crate::exec::{Executor, Status, Tracer};
use crate::formula::Expr;
use crate::schema::{Field, Schema, Type};

const SECONDS: Field = Field::required("seconds", Type::DURATION, "How long the child may run");

/// Its word of memory is the deadline.
#[derive(Clone, Debug)]
pub(crate) struct Timeout {
    seconds: Expr,
}

impl Written for Timeout {
    const SCHEMA: Schema = Schema::named(
        "Timeout",
        &[SECONDS, CHILD],
        "Halts its child and fails if the child still runs at the deadline",
    )
    .elsewhere(&["TimeLimit"]);

    fn compile<'a>(tree: &mut TreeBuilder<'_, 'a>, source: &NodeSource<'a, '_>) -> Option<Self> {
        tree.child(source, CHILD);
        Some(Self { seconds: tree.number(source, SECONDS)? })
    }
}

impl Node for Timeout {
    fn shape(&self, _: &Project) -> Shape {
        Shape { memory: 1, deadlines: &[0], ..Shape::GUARD }
    }

    fn endings(&self, review: &mut Review, node: NodeId) -> Endings {
        let child = review.only_child(node);
        Endings::new(child.succeed, child.fail.max(Can::Later))
    }

    fn label(&self, project: &Project) -> Option<String> {
        Some(project.text_of(&self.seconds))
    }

    fn tick(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status {
        if executor.is_entering(node) {
            *executor.word(node, 0) = executor.deadline(&self.seconds);
        }
        let status = executor.tick_only_child(node);
        let deadline = *executor.word(node, 0);
        if status == Status::Running && !executor.is_before(deadline) && !executor.is_locked(node) {
            executor.halt(node, StopReason::Timeout);
            return executor.refuse(node, |_| "timeout: its time is up".to_owned());
        }
        status
    }

    fn halt(&self, executor: &mut Executor<impl Tracer>, node: NodeId, reason: StopReason) -> Status {
        executor.halt_below(node, reason)
    }

    fn flow(&self) -> Flow<'_> {
        fixed_duration(&self.seconds).filter(|&length| length > 0).map_or(Flow::Walk, Flow::Timeout)
    }
}
