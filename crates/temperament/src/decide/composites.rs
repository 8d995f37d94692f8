//! The nodes with several children.

use super::executor::Status;
use super::{Executor, Host, Mark, Need, NodeIndex, StopReason};
use crate::formula::Expr;

impl<H: Host> Executor<'_, H> {
    /// Ticks children from `child` on for as long as they give `carry_on`. Gives the last result and its child.
    #[inline(always)]
    fn tick_from(&mut self, node: NodeIndex, mut child: NodeIndex, carry_on: Status) -> (Status, NodeIndex) {
        let end = self.brain.end(node);
        loop {
            let status = self.tick(child);
            let next = self.brain.end(child);
            if status != carry_on || next == end {
                return (status, child);
            }
            child = next;
        }
    }

    /// `Sequence` and `Fallback`.
    #[inline(never)]
    pub(super) fn tick_in_order(&mut self, node: NodeIndex, carry_on: Status) -> Status {
        let first = self.marks[node].child_of(node).unwrap_or(node + 1);
        let (status, child) = self.tick_from(node, first, carry_on);
        self.settle(node, status, Mark::at(node, child))
    }

    pub(super) fn tick_with_memory(&mut self, node: NodeIndex) -> Status {
        // The place is kept as a distance from the first child.
        let place = *self.slot(node, 0);
        let first = self.marks[node].child_of(node).unwrap_or(node + 1 + place as usize);
        let (status, child) = self.tick_from(node, first, Status::Success);
        *self.slot(node, 0) = if status == Status::Success { 0 } else { (child - node - 1) as u64 };
        if *self.slot(node, 0) != place {
            self.stay_awake();
        }
        self.settle(node, status, Mark::at(node, child))
    }

    /// `ReactiveSequence` and `ReactiveFallback`.
    #[inline(never)]
    pub(super) fn tick_reactive(&mut self, node: NodeIndex, carry_on: Status) -> Status {
        let running = self.marks[node].child_of(node);
        let mut child = running.filter(|&running| self.goes_on(running)).unwrap_or(node + 1);
        let end = self.brain.end(node);
        let endings = self.tally.endings;
        let status = loop {
            let status = self.tick(child);
            let next = self.brain.end(child);
            if status != carry_on || next == end {
                break status;
            }
            // A child that has just ended starts afresh on the next think, and may do something else then.
            if self.tally.endings != endings {
                self.stay_awake();
            }
            child = next;
        };
        if let Some(running) = running.filter(|&running| running > child) {
            self.halt(running, StopReason::Preempted);
        }
        self.settle(node, status, Mark::at(node, child))
    }

    /// Ticks a child of a `Parallel` or a `Race` unless it has finished, and keeps its result in its mark.
    fn tick_branch(&mut self, child: NodeIndex) -> Status {
        match self.marks[child] {
            Mark::SUCCEEDED => Status::Success,
            Mark::FAILED => Status::Failure,
            _ => {
                let status = self.tick(child);
                if status != Status::Running {
                    self.marks[child] = status.as_mark();
                }
                status
            }
        }
    }

    /// Ends a `Parallel` or a `Race`. A branch that cannot be halted yet runs on, and the result waits for it.
    fn conclude(&mut self, node: NodeIndex, result: Status, ticked_through: NodeIndex) -> Status {
        let brain = self.brain;
        for child in brain.children(node) {
            if self.is_locked(child) {
                if child > ticked_through {
                    self.tick(child);
                }
            } else if self.marks[child].is_running() {
                self.halt(child, StopReason::Preempted);
            }
        }
        if self.is_locked(node) {
            return self.settle(node, Status::Running, Mark::RUNNING);
        }
        self.halt_children(node, StopReason::Preempted);
        self.settle(node, result, Mark::RUNNING)
    }

    pub(super) fn tick_parallel(&mut self, node: NodeIndex, need: &Need) -> Status {
        let brain = self.brain;
        let count = brain.children(node).count() as u64;
        if self.is_entering(node) {
            *self.slot(node, 0) = match need {
                Need::All => count,
                Need::Any => 1,
                Need::AtLeast(number) => self.count(number),
            };
        }
        let need = (*self.slot(node, 0)).clamp(1, count);
        let finished = |marks: &[Mark], mark| brain.children(node).filter(|&child| marks[child] == mark).count() as u64;
        let (mut successes, mut failures) = (finished(self.marks, Mark::SUCCEEDED), finished(self.marks, Mark::FAILED));
        let mut ticked_through = node;
        for child in brain.children(node) {
            if successes >= need || failures > count - need {
                break;
            }
            if !matches!(self.marks[child], Mark::SUCCEEDED | Mark::FAILED) {
                let status = self.tick_branch(child);
                successes += u64::from(status == Status::Success);
                failures += u64::from(status == Status::Failure);
            }
            ticked_through = child;
        }
        if successes >= need || failures > count - need {
            return self.conclude(node, Status::of(successes >= need), ticked_through);
        }
        self.settle(node, Status::Running, Mark::RUNNING)
    }

    pub(super) fn tick_race(&mut self, node: NodeIndex) -> Status {
        let brain = self.brain;
        if let Some(winner) = self.marks[node].child_of(node) {
            let result = self.tick_branch(winner);
            return self.finish_race(node, winner, result, node);
        }
        for child in brain.children(node) {
            let result = self.tick_branch(child);
            if result != Status::Running {
                return self.finish_race(node, child, result, child);
            }
        }
        self.settle(node, Status::Running, Mark::RUNNING)
    }

    /// While the result waits for a branch that cannot be halted, the race's mark points at its winner.
    fn finish_race(&mut self, node: NodeIndex, winner: NodeIndex, result: Status, ticked_through: NodeIndex) -> Status {
        let status = self.conclude(node, result, ticked_through);
        self.settle(node, status, Mark::at(node, winner))
    }

    pub(super) fn tick_random(&mut self, node: NodeIndex, weights: &[Expr]) -> Status {
        let Some(child) = self.marks[node].child_of(node).or_else(|| self.draw(node, weights)) else {
            return Status::Failure;
        };
        let status = self.tick(child);
        self.settle(node, status, Mark::at(node, child))
    }

    fn draw(&mut self, node: NodeIndex, weights: &[Expr]) -> Option<NodeIndex> {
        let total: f32 = weights.iter().map(|weight| self.number(weight).max(0.0)).sum();
        if total <= 0.0 {
            return None;
        }
        let mut left = self.roll() * total;
        let mut drawn = None;
        for (child, weight) in self.brain.children(node).zip(weights) {
            let weight = self.number(weight);
            if weight > 0.0 && (left >= 0.0 || drawn.is_none()) {
                drawn = Some(child);
                left -= weight;
            }
        }
        drawn
    }

    pub(super) fn tick_detail(&mut self, node: NodeIndex, levels: &[NodeIndex]) -> Status {
        let mut child = levels[self.host.detail_level().min(levels.len() - 1)];
        match self.marks[node].child_of(node) {
            Some(running) if self.is_locked(running) => child = running,
            Some(running) if running != child => self.halt(running, StopReason::Preempted),
            _ => {}
        }
        let status = self.tick(child);
        self.settle(node, status, Mark::at(node, child))
    }
}
