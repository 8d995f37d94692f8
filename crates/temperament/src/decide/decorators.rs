//! The nodes with one child.

use super::executor::Status;
use super::{Condition, Cooldown, Executor, Host, Mark, NodeIndex, StopReason, Use};
use crate::formula::{Expr, ValueExpr};
use crate::value::EntityId;

impl<H: Host> Executor<'_, H> {
    #[inline(always)]
    pub(super) fn tick_when(&mut self, node: NodeIndex, test: &Condition, until: Option<&Condition>) -> Status {
        if self.is_entering(node) {
            if !self.holds(test) {
                return Status::Failure;
            }
            if until.is_some() {
                self.stay_awake();
            }
        } else if !self.goes_on(node) {
            let over = if let Some(until) = until { self.holds(until) } else { !self.holds(test) };
            if over {
                self.halt(node, StopReason::Exit);
                return Status::Failure;
            }
        }
        self.tick_only_child(node)
    }

    /// `Invert`, `Succeed` and `Fail`.
    pub(super) fn tick_mapped(&mut self, node: NodeIndex, for_success: Status, for_failure: Status) -> Status {
        match self.tick_only_child(node) {
            Status::Success => for_success,
            Status::Failure => for_failure,
            Status::Running => Status::Running,
        }
    }

    /// Ticks each running `Uninterruptible`'s child before the walk from the root, so that the walk can choose
    /// afresh in the very think in which one ends.
    pub(super) fn tick_uninterruptible_children(&mut self) {
        for &node in &self.brain.uninterruptible {
            if self.marks[node].is_running() {
                let target = (*self.slot(node, 0) != 0).then(|| EntityId(*self.slot(node, 1)));
                self.host.aim(target);
                self.marks[node] = self.tick(node + 1).as_mark();
            }
        }
        self.host.aim(None);
    }

    pub(super) fn tick_uninterruptible(&mut self, node: NodeIndex) -> Status {
        match self.marks[node] {
            Mark::IDLE => {
                let target = self.host.target();
                *self.slot(node, 0) = u64::from(target.is_some());
                *self.slot(node, 1) = target.map_or(0, |target| target.0);
                self.tick_only_child(node)
            }
            Mark::RUNNING => Status::Running,
            finished => self.settle(node, Status::of(finished == Mark::SUCCEEDED), Mark::RUNNING),
        }
    }

    /// `Retry` and `Repeat`: runs the child again, on the next think, for as long as it gives `again`.
    pub(super) fn tick_again(&mut self, node: NodeIndex, runs: Option<&Expr>, again: Status) -> Status {
        if self.is_entering(node) {
            *self.slot(node, 0) = runs.map_or(u64::MAX, |runs| self.count(runs));
            if *self.slot(node, 0) == 0 {
                return again;
            }
        }
        let mut status = self.tick(node + 1);
        if status == again {
            let left = self.slot(node, 0).saturating_sub(u64::from(runs.is_some()));
            *self.slot(node, 0) = left;
            if left > 0 || runs.is_none() {
                self.stay_awake();
                status = Status::Running;
            }
        }
        self.settle(node, status, Mark::RUNNING)
    }

    pub(super) fn tick_timeout(&mut self, node: NodeIndex, seconds: &Expr) -> Status {
        if self.is_entering(node) {
            *self.slot(node, 0) = self.deadline(seconds);
        }
        let status = self.tick_only_child(node);
        let deadline = *self.slot(node, 0);
        if status == Status::Running && !self.is_before(deadline) && !self.is_locked(node) {
            self.halt(node, StopReason::Timeout);
            return Status::Failure;
        }
        status
    }

    pub(super) fn tick_cooldown(&mut self, node: NodeIndex, cooldown: &Cooldown) -> Status {
        let entering = self.is_entering(node);
        if entering {
            if self.is_cooling(cooldown) {
                return Status::Failure;
            }
            *self.slot(node, 0) = self.duration(&cooldown.seconds);
        }
        let status = self.tick_only_child(node);
        match status {
            Status::Running if entering => self.claim_cooldown(cooldown),
            Status::Success => self.cool_down(node, cooldown),
            Status::Failure if cooldown.group && !entering => self.start_cooling(cooldown, None, 0),
            _ => {}
        }
        status
    }

    pub(super) fn cool_down(&mut self, node: NodeIndex, cooldown: &Cooldown) {
        let length = *self.slot(node, 0);
        self.start_cooling(cooldown, None, length);
    }

    pub(super) fn tick_chance(&mut self, node: NodeIndex, odds: &Expr, every: &Expr, name: u32) -> Status {
        if self.is_entering(node) {
            let guard = Use { what: name, target: None };
            if self.timer_runs(guard) {
                return Status::Failure;
            }
            if self.roll() >= self.number(odds) {
                let until = self.deadline(every);
                self.host.ledger_mut().set_timer(guard, until, self.now);
                return Status::Failure;
            }
        }
        self.tick_only_child(node)
    }

    pub(super) fn tick_limit(&mut self, node: NodeIndex, times: &Expr, name: u32) -> Status {
        if self.is_entering(node) {
            if u64::from(self.host.ledger().map_or(0, |ledger| ledger.count(name))) >= self.count(times) {
                return Status::Failure;
            }
            self.host.ledger_mut().add_count(name);
            self.stay_awake();
        }
        self.tick_only_child(node)
    }

    pub(super) fn tick_reserve(&mut self, node: NodeIndex, place: &ValueExpr) -> Status {
        if self.is_entering(node) {
            let place = self.host.value(place).as_position();
            if !place.is_some_and(|place| self.host.reserve(node, place)) {
                return Status::Failure;
            }
        }
        let status = self.tick_only_child(node);
        if status != Status::Running {
            self.host.release(node);
        }
        status
    }
}
