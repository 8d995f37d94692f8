//! The use of an object as a tactic: what a plan does for one step.

use super::node::Node;
use super::travel::{Travel, travel_to};
use crate::commands::StopReason;
use crate::compile::{Endings, Review, Site, TreeBuilder};
use crate::definitions::{NodeId, NodeStatus, Project, Shape};
use crate::exec::{Executor, Status, Tracer};
use crate::syntax::{self, Name};
use crate::value::{ActionIndex, TacticIndex};

/// Reserves a slot, travels, runs the offer's node and writes its effects. Its children are a `Travel` and that node.
#[derive(Clone, Debug)]
pub(crate) struct Usage {
    tactic: TacticIndex,
    action: ActionIndex,
}

impl Usage {
    pub(crate) fn add<'a>(
        tree: &mut TreeBuilder<'_, 'a>,
        (tactic, action): (TacticIndex, ActionIndex),
        name: &Name,
        written: &'a syntax::Node,
        site: Site,
    ) -> Option<()> {
        let node = tree.open("Use", "", name.span, site)?;
        Travel::add_unwritten(tree, node, site)?;
        tree.expand(name, written, site.inside(node));
        tree.close(node, Self { tactic, action });
        Some(())
    }

    /// `None` once the agent has its slot and is there.
    fn approach(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Option<Status> {
        let (action, thinker) = (&executor.project.actions[self.action], &mut executor.thinker);
        let wants = thinker.wants_of(action, None);
        if let Err(refused) = wants.map_or(Err(None), |wants| thinker.hold(node, &wants).map_err(Some)) {
            executor.halt_below(node, StopReason::Preempted);
            return Some(executor.refuse(node, |executor| {
                refused.map_or_else(|| "the object is gone".to_owned(), |want| executor.thinker.why_unavailable(want))
            }));
        }
        if executor.running_child(node) == Some(node + 2) {
            return None;
        }
        let to = executor.thinker.place_of(action).filter(|_| executor.thinker.view().position().is_some());
        if to.is_none() && executor.is_entering(node + 1) {
            return None;
        }
        let status = travel_to(executor, node + 1, to);
        let status = status.unwrap_or_else(|| executor.fail(node, |_| "it has no way to the object".to_owned()));
        (status != Status::Success).then_some(status)
    }
}

impl Node for Usage {
    fn shape(&self, _: &Project) -> Shape {
        Shape { keeps_successes: true, ..Shape::GUARD }
    }

    fn endings(&self, review: &mut Review, node: NodeId) -> Endings {
        review.only_child(node + 1).guarded()
    }

    fn label(&self, _: &Project) -> Option<String> {
        None
    }

    fn tick(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status {
        let is_using =
            executor.running_child(node) == Some(node + 2) && executor.thinker.holds_of(node).next().is_some();
        let (child, status) = match if is_using { None } else { self.approach(executor, node) } {
            Some(status) => (node + 1, status),
            None => (node + 2, executor.tick_step(node + 2)),
        };
        if status == Status::Success {
            executor.write(&executor.project.actions[self.action].effects);
        }
        if status != Status::Running {
            executor.thinker.release(node);
        }
        executor.settle(node, status, NodeStatus::at(node, child))
    }

    fn result(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status {
        let result = executor.result_below(node);
        if result == Status::Success && executor.running_child(node) == Some(node + 1) {
            Status::Running
        } else {
            result
        }
    }

    fn halt(&self, executor: &mut Executor<impl Tracer>, node: NodeId, reason: StopReason) -> Status {
        let (project, is_using) = (executor.project, executor.running_child(node) == Some(node + 2));
        let result = executor.halt_below(node, reason);
        // An `exit` makes the tactic succeed, as it does a plan's step.
        let exit = project.tactics[self.tactic].exit.as_ref().filter(|_| reason == StopReason::Exit);
        let has_succeeded =
            is_using && (result == Status::Success || exit.is_some_and(|exit| executor.thinker.raw(exit) != 0.0));
        if has_succeeded && reason != StopReason::Removed {
            executor.write(&project.actions[self.action].effects);
        }
        executor.thinker.release(node);
        if result == Status::Success && !is_using { Status::Running } else { result }
    }
}
