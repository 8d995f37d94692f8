//! `When`.

use super::node::{CHILD, Node, Written};
use crate::commands::StopReason;
use crate::compile::{Can, Endings, Flow, NodeSource, Review, SheetBuilder, TreeBuilder};
use crate::definitions::{Condition, NodeId, NodeStatus, Project, Shape};
use crate::exec::{Executor, Note, Status, Tracer};
use crate::formula::maths::truth;
use crate::report::FormulaReport;
use crate::schema::{Field, Schema, Type};

const TEST: Field = Field::required("test", Type::Condition, "What must hold on entry");
const UNTIL: Field = Field::optional(
    "until",
    Type::Condition,
    "What halts the child. Without it, the child is halted once `test` fails.",
);

#[derive(Clone, Debug)]
pub(crate) struct When {
    test: Condition,
    until: Option<Condition>,
}

impl Written for When {
    const SCHEMA: Schema =
        Schema::named("When", &[TEST, CHILD, UNTIL], "Runs its child while a condition holds, and otherwise fails")
            .elsewhere(&["Guard", "While", "Precondition"]);

    fn compile<'a>(tree: &mut TreeBuilder<'_, 'a>, source: &NodeSource<'a, '_>) -> Option<Self> {
        tree.child(source, CHILD);
        Some(Self { test: tree.condition(source, TEST)?, until: tree.condition(source, UNTIL) })
    }
}

impl Node for When {
    fn shape(&self, _: &Project) -> Shape {
        Shape::GUARD
    }

    fn endings(&self, review: &mut Review, node: NodeId) -> Endings {
        let (test, child) = (review.test(&self.test.expr), review.only_child(node));
        if test.succeed == Can::Never {
            let message = "this node can never be reached, because the `test` above it never holds".to_owned();
            review.warn(review.brain.info[node + 1].span, message, "check the ranges of what the test reads");
        }
        let ended = if self.until.is_some() { Can::Later } else { Can::Never };
        Endings::new(child.succeed.min(test.succeed), child.fail.max(test.fail).max(ended))
    }

    fn label(&self, project: &Project) -> Option<String> {
        let test = project.text_of(&self.test.expr);
        Some(match &self.until {
            Some(until) => format!("{test} until {}", project.text_of(&until.expr)),
            None => test,
        })
    }

    fn tick(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status {
        if executor.is_entering(node) {
            if !executor.test(node, &self.test) {
                return Status::Failure;
            }
            if self.until.is_some() {
                executor.stay_awake();
            }
            let status = executor.tick_chosen(node, node + 1);
            return executor.settle(node, status, NodeStatus::RUNNING);
        } else if executor.goes_on(node) {
            // An explanation still shows the condition that waits to halt the branch.
            if executor.is_traced() {
                self.is_over(executor, node);
            }
        } else if self.is_over(executor, node) {
            executor.halt(node, StopReason::Exit);
            return Status::Failure;
        }
        executor.tick_only_child(node)
    }

    fn halt(&self, executor: &mut Executor<impl Tracer>, node: NodeId, reason: StopReason) -> Status {
        executor.halt_below(node, reason)
    }

    fn flow(&self) -> Flow<'_> {
        Flow::Guard { test: &self.test, until: self.until.as_ref() }
    }

    fn add_checks(&mut self, sheet: &mut SheetBuilder, _: NodeId) {
        sheet.check_condition(&mut self.test);
        self.until.iter_mut().for_each(|until| sheet.check_condition(until));
    }
}

impl When {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_over(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> bool {
        let Some(until) = &self.until else { return !executor.test(node, &self.test) };
        let is_over = executor.holds(until);
        executor.trace(node, |executor| {
            // The test is the plainer reason, for as long as it agrees with `until`.
            let test = executor.describer().formula(&self.test.expr);
            if (test.value == 0.0) == is_over {
                return Note::Tested { holds: !is_over, test };
            }
            let until = executor.describer().formula(&until.expr);
            let test = FormulaReport { formula: format!("not ({})", until.formula), value: truth(!is_over), ..until };
            Note::Tested { holds: !is_over, test }
        });
        is_over
    }
}
