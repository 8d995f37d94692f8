//! The nodes without children: actions, waits, writes, travel and cell queries.

use super::executor::{Announcement, Notice, Status};
use super::{
    Action, Arguments, Command, Executor, Host, Mark, NodeIndex, Outcome, Run, Search, StopReason, Way, Write,
};
use crate::formula::{Expr, ValueExpr};
use crate::value::{ActionId, Position, Ticket};

impl<H: Host> Executor<'_, H> {
    #[inline(never)]
    pub(super) fn tick_action(&mut self, node: NodeIndex, index: u32, arguments: &[ValueExpr]) -> Status {
        let action = &self.library.actions[index];
        if self.is_entering(node) {
            return self.start_action(node, index, arguments);
        }
        let status = self.take_outcome(node);
        if status == Status::Running && !action.is_bare() {
            self.host.load_arguments(action, arguments);
            self.update_arguments(node, index);
        }
        self.settle(node, status, Mark::RUNNING)
    }

    #[inline(always)]
    fn start_action(&mut self, node: NodeIndex, index: u32, arguments: &[ValueExpr]) -> Status {
        let action = &self.library.actions[index];
        if !action.is_bare() {
            self.host.load_arguments(action, arguments);
        }
        if action.needs.as_ref().is_some_and(|needs| self.host.raw(needs) == 0.0) {
            return Status::Failure;
        }
        let arguments = self.host.arguments(action, &mut self.scratch.arguments);
        if action.instant {
            self.post(Notice::Instant, node, index, arguments);
            self.write(&action.effects);
            return Status::Success;
        }
        self.post(Notice::Start, node, index, arguments);
        self.settle(node, Status::Running, Mark::RUNNING)
    }

    #[inline(always)]
    fn post(&mut self, notice: Notice, node: NodeIndex, action: u32, arguments: Arguments) {
        self.tally.deeds += 1;
        self.scratch.announcements.push(Announcement { notice, node, action, arguments });
    }

    #[inline(always)]
    fn run_at(&self, node: NodeIndex) -> Option<usize> {
        self.state.runs.iter().position(|run| run.node as usize == node)
    }

    /// Nearly always the only one, which needs no shifting.
    #[inline(always)]
    fn take_run(&mut self, position: usize) -> Run {
        let runs = &mut self.state.runs;
        if position + 1 == runs.len() { runs.swap_remove(position) } else { runs.remove(position) }
    }

    /// The result of the node's action, whose run is forgotten if it has ended.
    #[inline(always)]
    fn take_outcome(&mut self, node: NodeIndex) -> Status {
        let Some(position) = self.run_at(node) else { return Status::Running };
        let Some(outcome) = self.state.runs[position].outcome else { return Status::Running };
        let run = self.take_run(position);
        self.scratch.arguments.recycle(run.arguments);
        Status::of(outcome == Outcome::Success)
    }

    fn update_arguments(&mut self, node: NodeIndex, index: u32) {
        let action = &self.library.actions[index];
        if let Some(position) = self.run_at(node)
            && self.host.arguments_differ(action, &self.state.runs[position].arguments)
        {
            let arguments = self.host.arguments(action, &mut self.scratch.arguments);
            let run = &mut self.state.runs[position];
            self.scratch.arguments.recycle(std::mem::replace(&mut run.arguments, arguments.clone()));
            let notice = Notice::Update(run.serial);
            self.post(notice, node, index, arguments);
        }
    }

    /// Stops the node's action, unless the game has not heard of it yet or has already ended it.
    pub(super) fn stop_action(&mut self, node: NodeIndex, reason: StopReason) {
        let announcements = &mut self.scratch.announcements;
        if let Some(position) = announcements.iter().position(|own| own.node == node && own.notice != Notice::Instant) {
            let withdrawn = announcements.remove(position);
            if withdrawn.notice == Notice::Start {
                self.scratch.arguments.recycle(withdrawn.arguments);
            }
        }
        let Some(position) = self.run_at(node) else { return };
        let run = self.take_run(position);
        if run.outcome.is_none() {
            let (agent, action) = (self.agent, ActionId(self.library.actions.id(run.action)));
            let ticket = Ticket::from_parts(agent, run.serial);
            self.scratch.commands.push(Command::Stop { agent, action, ticket, reason });
        }
        self.scratch.arguments.recycle(run.arguments);
    }

    pub(super) fn write(&mut self, writes: &[Write]) {
        self.host.write(writes);
        self.note_write();
    }

    fn note_write(&mut self) {
        self.sheet = &[];
        self.tally.deeds += 1;
        self.stay_awake();
        self.release_waits();
    }

    pub(super) fn tick_wait(&mut self, node: NodeIndex, seconds: &Expr) -> Status {
        if self.is_entering(node) {
            *self.slot(node, 0) = self.deadline(seconds);
        }
        let deadline = *self.slot(node, 0);
        let status = if self.is_before(deadline) { Status::Running } else { Status::Success };
        self.settle(node, status, Mark::RUNNING)
    }

    pub(super) fn tick_find_cell(&mut self, node: NodeIndex, query: u32) -> Status {
        let status = match self.host.find_cell(query) {
            Search::Waiting => Status::Running,
            Search::Done(false) => Status::Failure,
            Search::Done(true) => {
                self.note_write();
                Status::Success
            }
        };
        self.settle(node, status, Mark::RUNNING)
    }

    pub(super) fn tick_travel_node(&mut self, node: NodeIndex, to: Option<&ValueExpr>) -> Status {
        let to = to.and_then(|to| self.host.value(to).as_position());
        self.tick_travel(node, to).unwrap_or(Status::Failure)
    }

    /// Follows a route, and finds a new one if it closes or its end moves. `None` where there is no way.
    pub(super) fn tick_travel(&mut self, node: NodeIndex, to: Option<Position>) -> Option<Status> {
        if let Some(position) = self.run_at(node) {
            self.take_answered_route(node, position);
            let status = self.take_outcome(node);
            if status != Status::Running
                || to.is_some_and(|to| self.host.way_holds(node, to, &self.state.runs[position].arguments))
            {
                return Some(self.settle(node, status, Mark::RUNNING));
            }
            self.stop_action(node, StopReason::Preempted);
        }
        let way = to.map_or(Search::Done(Way::None), |to| self.host.find_way(node, to, &mut self.scratch.arguments));
        let status = match way {
            Search::Waiting => Some(Status::Running),
            Search::Done(Way::Here) => Some(Status::Success),
            Search::Done(Way::None) => None,
            Search::Done(Way::Along(arguments)) => {
                self.post(Notice::Start, node, Action::TRAVEL, arguments);
                Some(Status::Running)
            }
        };
        self.settle(node, status.unwrap_or(Status::Failure), Mark::RUNNING);
        status
    }
}
