//! The root of a brain whose agent also thinks for its group while it leads that.

use super::node::Node;
use crate::commands::StopReason;
use crate::compile::{Endings, Review};
use crate::definitions::{Activity, NodeId, NodeStatus, Project, Shape};
use crate::exec::{Executor, Status, Tracer};

/// Runs a [`Squad`] and the agent's own brain side by side, each as if it were the root.
#[derive(Clone, Debug)]
pub(crate) struct Member;

impl Node for Member {
    fn shape(&self, _: &Project) -> Shape {
        Shape { activity: Activity::AllChildren, waits: true, ..Shape::PLAIN }
    }

    fn endings(&self, _: &mut Review, _: NodeId) -> Endings {
        Endings::ANY
    }

    fn label(&self, _: &Project) -> Option<String> {
        None
    }

    fn tick(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status {
        for child in executor.brain.children(node) {
            let endings = executor.tally.endings;
            if executor.tick(child) != Status::Running && executor.tally.endings != endings {
                executor.stay_awake();
            }
        }
        executor.settle(node, Status::Running, NodeStatus::RUNNING)
    }

    fn result(&self, _: &mut Executor<impl Tracer>, _: NodeId) -> Status {
        Status::Running
    }

    fn halt(&self, executor: &mut Executor<impl Tracer>, node: NodeId, reason: StopReason) -> Status {
        executor.halt_children(node, reason);
        Status::Running
    }
}

/// Runs the group's brain while the agent leads. The system of squads wakes an agent for which that changes.
#[derive(Clone, Debug)]
pub(crate) struct Squad;

impl Node for Squad {
    fn shape(&self, _: &Project) -> Shape {
        Shape::GUARD
    }

    fn endings(&self, review: &mut Review, node: NodeId) -> Endings {
        review.only_child(node).guarded()
    }

    fn label(&self, _: &Project) -> Option<String> {
        None
    }

    fn tick(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status {
        let group = &executor.thinker.world.groups[executor.thinker.profile().group as usize];
        if group.leader == Some(executor.agent) || executor.is_locked(node) {
            return executor.tick_only_child(node);
        }
        executor.halt(node, StopReason::Preempted);
        executor.fail(node, |_| "squad: only the leader decides for the group".to_owned())
    }

    fn halt(&self, executor: &mut Executor<impl Tracer>, node: NodeId, reason: StopReason) -> Status {
        executor.halt_below(node, reason)
    }
}
