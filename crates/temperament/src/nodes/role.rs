//! A member's run of the role that it has been given.

use super::node::Node;
use crate::commands::StopReason;
use crate::compile::{Context, Endings, Review, Site, TreeBuilder};
use crate::definitions::{NodeId, NodeStatus, Project, Shape};
use crate::exec::{Executor, Status, Tracer};
use crate::syntax::{self, Name};
use crate::value::{EntityId, KeyIndex};

pub(crate) enum RoleWord {
    /// Whether it has a target, which is then in the next word.
    HasTarget,
    Target,
    /// How the run ended, for the system of squads, which clears this again.
    Result,
}

impl RoleWord {
    pub(crate) const SUCCEEDED: u64 = 1;
    pub(crate) const FAILED: u64 = 2;
    /// It could not run, because others had a token that it needs.
    pub(crate) const TURNED_AWAY: u64 = 3;
}

/// Aims the role's node at the target of the order, and starts it afresh if that changes.
#[derive(Clone, Debug)]
pub(crate) struct Role {
    target: KeyIndex,
}

impl Role {
    pub(crate) fn add<'a>(
        tree: &mut TreeBuilder<'_, 'a>,
        target: KeyIndex,
        name: &Name,
        written: &'a syntax::Node,
        site: Site,
    ) -> Option<()> {
        let node = tree.open("Role", "", name.span, site)?;
        tree.expand(name, written, Site { context: Context { has_target: true, ..site.context }, ..site.inside(node) });
        tree.close(node, Self { target });
        Some(())
    }

    fn kept_target(executor: &mut Executor<impl Tracer>, node: NodeId) -> Option<EntityId> {
        (*executor.word(node, RoleWord::HasTarget as usize) != 0)
            .then(|| EntityId(*executor.word(node, RoleWord::Target as usize)))
    }

    fn note_result(executor: &mut Executor<impl Tracer>, node: NodeId, status: Status) {
        *executor.word(node, RoleWord::Result as usize) = match status {
            Status::Success => RoleWord::SUCCEEDED,
            Status::Failure => RoleWord::FAILED,
            Status::Running => 0,
        };
    }
}

impl Node for Role {
    fn shape(&self, _: &Project) -> Shape {
        Shape { memory: 3, target_word: Some(RoleWord::Target as usize), ..Shape::PLAIN }
    }

    /// It also ends when the role is taken away.
    fn endings(&self, review: &mut Review, node: NodeId) -> Endings {
        Endings { endless: false, ..review.only_child(node) }
    }

    fn label(&self, _: &Project) -> Option<String> {
        None
    }

    fn tick(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status {
        let (outer, mut target) = (executor.thinker.target(), executor.thinker.candidate(self.target, 0));
        let before = Self::kept_target(executor, node);
        if executor.is_locked(node) {
            target = before;
        } else if target != before {
            executor.thinker.aim(before);
            executor.halt(node + 1, StopReason::Preempted);
            // The squad has yet to hear that its target is gone, and will take the role back or aim it anew.
            if target.is_none() && !executor.is_entering(node) {
                executor.thinker.aim(outer);
                executor.turned_away = Some(node);
                return executor.settle(node, Status::Failure, NodeStatus::RUNNING);
            }
        }
        executor.thinker.aim(target);
        executor.keep_target(node);
        let status = executor.tick(node + 1);
        executor.thinker.aim(outer);
        if status == Status::Failure && executor.was_turned_away(node) {
            *executor.word(node, RoleWord::Result as usize) = RoleWord::TURNED_AWAY;
        } else {
            Self::note_result(executor, node, status);
        }
        executor.settle(node, status, NodeStatus::RUNNING)
    }

    fn halt(&self, executor: &mut Executor<impl Tracer>, node: NodeId, reason: StopReason) -> Status {
        let (outer, target) = (executor.thinker.target(), Self::kept_target(executor, node));
        executor.thinker.aim(target);
        let result = executor.halt(node + 1, reason);
        executor.thinker.aim(outer);
        Self::note_result(executor, node, result);
        result
    }
}
