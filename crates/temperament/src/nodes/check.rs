//! `Check`.

use super::node::{Node, Written};
use crate::commands::StopReason;
use crate::compile::{Endings, Flow, NodeSource, Review, SheetBuilder, TreeBuilder};
use crate::definitions::{Condition, NodeId, Project, Shape};
use crate::exec::{Executor, Status, Tracer};
use crate::schema::{Field, Schema, Type};

const TEST: Field = Field::required("test", Type::Condition, "What must hold");

#[derive(Clone, Debug)]
pub(crate) struct Check {
    test: Condition,
}

impl Written for Check {
    const SCHEMA: Schema = Schema::in_order(
        "Check",
        "Check(\"condition\")",
        &[TEST],
        "Succeeds if the condition holds, and otherwise fails",
    )
    .elsewhere(&["Condition", "Cond", "ScriptCondition"]);

    fn compile<'a>(tree: &mut TreeBuilder<'_, 'a>, source: &NodeSource<'a, '_>) -> Option<Self> {
        Some(Self { test: tree.condition(source, TEST)? })
    }
}

impl Node for Check {
    fn shape(&self, _: &Project) -> Shape {
        Shape::GUARD
    }

    fn endings(&self, review: &mut Review, _: NodeId) -> Endings {
        review.test(&self.test.expr)
    }

    fn label(&self, project: &Project) -> Option<String> {
        Some(project.text_of(&self.test.expr))
    }

    fn tick(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status {
        Status::of(executor.test(node, &self.test))
    }

    /// It never runs.
    fn halt(&self, _: &mut Executor<impl Tracer>, _: NodeId, _: StopReason) -> Status {
        Status::Running
    }

    fn flow(&self) -> Flow<'_> {
        Flow::Test(&self.test)
    }

    fn add_checks(&mut self, sheet: &mut SheetBuilder, _: NodeId) {
        sheet.check_condition(&mut self.test);
    }
}
