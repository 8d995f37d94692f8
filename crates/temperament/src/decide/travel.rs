//! Keeping a running `travel` going when its route or its plan changes.

use super::executor::{Announcement, Notice};
use super::{Action, Executor, Host, NodeIndex, PlanStep};
use crate::value::EntityId;

impl<H: Host> Executor<'_, H> {
    /// Gives the travel at this position among the runs the game's own route, once there is one.
    pub(super) fn take_answered_route(&mut self, node: NodeIndex, position: usize) {
        let run = &mut self.state.runs[position];
        if run.outcome.is_none()
            && let Some(arguments) = self.host.answered_way(node, &run.arguments, &mut self.scratch.arguments)
        {
            self.scratch.arguments.recycle(std::mem::replace(&mut run.arguments, arguments.clone()));
            self.tally.deeds += 1;
            let (notice, action) = (Notice::Update(run.serial), Action::TRAVEL);
            self.scratch.announcements.push(Announcement { notice, node, action, arguments });
        }
    }

    /// Whether the node runs the very travel that this step needs.
    pub(super) fn travels_for(&self, node: NodeIndex, step: PlanStep, outer: Option<EntityId>) -> bool {
        self.state.runs.iter().any(|run| {
            run.node as usize == node
                && run.arguments.target() == step.target.or(outer)
                && run.arguments.destination() == step.at
        })
    }
}
