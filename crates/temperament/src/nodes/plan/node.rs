//! What a `Plan` means.

use super::definition::Plan;
use super::following::is_last_step;
use super::report::report_plan;
use super::saving::{resume_step, save_step};
use super::steps::{fail_step, halt_step, is_met, take_steps};
use crate::commands::StopReason;
use crate::compile::{Endings, Review};
use crate::definitions::{NodeId, NodeStatus, Project, Shape, Signal};
use crate::exec::{Executor, Status, Tracer};
use crate::nodes::node::Node;
use crate::persist::{NodeRestorer, NodeSaver, SavedNode};
use crate::report::PlanReport;
use crate::scheduler::Claims;
use crate::store::View;

impl Node for Plan {
    fn shape(&self, _: &Project) -> Shape {
        Shape { waits: true, keeps_successes: true, ..Shape::GUARD }
    }

    fn endings(&self, _: &mut Review, _: NodeId) -> Endings {
        Endings::ANY
    }

    fn label(&self, _: &Project) -> Option<String> {
        None
    }

    fn tick(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status {
        let outer = executor.thinker.target();
        let status = take_steps(executor, node, self, outer);
        executor.thinker.aim(outer);
        if status != Status::Running {
            executor.thinker.release(node);
            executor.settle(node, status, NodeStatus::RUNNING);
        }
        status
    }

    fn result(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status {
        let Some(child) = executor.running_child(node) else { return Status::Running };
        match executor.result(child) {
            Status::Success if child == Self::travel_child(node) => Status::Running,
            // The effects of a step with a body are not written yet.
            Status::Success if child > Self::step_child(node) && is_last_step(&mut executor.thinker, node) => {
                Status::Success
            }
            Status::Success if !is_met(executor, self) => Status::Running,
            result => result,
        }
    }

    fn halt(&self, executor: &mut Executor<impl Tracer>, node: NodeId, reason: StopReason) -> Status {
        let (is_travelling, step) =
            (executor.running_child(node) == Some(Self::travel_child(node)), halt_step(executor, node, reason));
        executor.thinker.release(node);
        match step {
            _ if reason == StopReason::Removed => Status::Running,
            Status::Failure => fail_step(executor, node, self, executor.thinker.target()),
            Status::Success if !is_travelling && is_met(executor, self) => {
                executor.thinker.note_feedback(Signal::GoalReached, self.goal, 0.0, 0.0);
                Status::Success
            }
            Status::Success | Status::Running => Status::Running,
        }
    }

    fn save(&self, saver: &mut NodeSaver, node: NodeId, saved: &mut SavedNode) {
        save_step(saver.view, node, saved);
    }

    fn restore(&self, restorer: &mut NodeRestorer, node: NodeId, saved: &SavedNode) {
        let Some(child) = restorer.statuses()[node].child_of(node) else { return };
        let action = resume_step(restorer, node, self.goal, saved);
        if !action.is_some_and(|action| child == Self::travel_child(node) || child == self.child_for(node, action)) {
            restorer.statuses()[node] = NodeStatus::IDLE;
        }
    }

    fn plan_report(&self, view: View, claims: &Claims, node: NodeId, is_running: bool) -> Option<PlanReport> {
        report_plan(view, claims, node, self.goal, is_running)
    }
}
