//! One agent's think: the walk from the root, halting, and the order of commands.

use rand_pcg::rand_core::Rng;
use smallvec::SmallVec;

use super::scratch::{Announcement, ExecutorScratch, Notice};
use super::status::Status;
use super::thinker::Thinker;
use super::trace::{Note, Tracer};
use crate::commands::{Command, StopReason};
use crate::definitions::{Brain, Column, Condition, NodeId, NodeStatus, Project, Rules, Warning};
use crate::formula::{Expr, Lanes};
use crate::store::{BrainState, Run};
use crate::value::{ActionId, AgentId, EntityId, Ticket, Time, time};

/// The part of a node's meaning that a think needs. `Node` documents each method.
pub(crate) trait Behaviour {
    fn tick(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status;
    fn result(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status;
    fn halt(&self, executor: &mut Executor<impl Tracer>, node: NodeId, reason: StopReason) -> Status;
}

/// Counts of what has happened so far in a think. Parents compare them before and after ticking a child.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    /// Nodes that stopped running.
    pub(crate) endings: u32,
    /// Actions announced and keys written.
    pub(crate) effects: u32,
    /// Of the effects, those that no halt takes back: instant actions and keys written.
    pub(crate) writes: u32,
    /// `Plan` nodes entered with their goal already met.
    pub(crate) idle_plans: u32,
    /// Nodes that began to run or moved on.
    pub(crate) transitions: u32,
    /// Tactics that were good enough to take over.
    pub(crate) challenges: u32,
}

impl Tally {
    /// Whether the think only looked, and found all as it was.
    #[inline(always)]
    pub(crate) fn is_quiet(self) -> bool {
        self.is_still() && self.challenges == 0
    }

    /// The same, though a tactic may have been kept out.
    #[inline(always)]
    pub(crate) fn is_still(self) -> bool {
        self.endings | self.effects | self.transitions == 0
    }
}

pub(crate) struct Executor<'a, T> {
    /// The agent's keys, guards and searches.
    pub thinker: Thinker<'a>,
    pub tracer: T,
    pub agent: AgentId,
    pub now: Time,
    pub brain: &'a Brain,
    pub project: &'a Project,
    /// The character's own rules about tactics.
    pub rules: &'a Rules,
    pub statuses: &'a mut [NodeStatus],
    /// The words of all its nodes.
    pub memory: &'a mut [u64],
    pub state: &'a mut BrainState,
    pub scratch: &'a mut ExecutorScratch,
    /// Results evaluated by column. Empty if there are none, and emptied by the first write.
    pub sheet: &'a [Lanes],
    pub lane: usize,
    pub tally: Tally,
    /// Whether nothing has changed since the last think but the outcome of an action. The conditions above a running
    /// node would then give what they gave before, and are not read again.
    pub resuming: bool,
    /// Whether the walk is inside a step whose success is in, and which a node above it keeps.
    pub is_finishing: bool,
    /// The last node that failed because others went first. That is no end of its tactic, and arms no guard.
    pub turned_away: Option<NodeId>,
}

impl<T: Tracer> Executor<'_, T> {
    #[inline(always)]
    pub(crate) fn think(&mut self, suspended: bool) {
        if self.thinker.guards().is_some_and(|guards| !guards.waits.is_empty()) {
            self.release_waits();
        }
        if !self.brain.locks.is_empty() {
            // What waited for one of them to end must be looked at afresh.
            self.resuming = false;
            self.tick_locked_children();
        }
        if !suspended {
            let endings = self.tally.endings;
            if self.tick(0) != Status::Running && self.tally.endings != endings {
                self.stay_awake();
            }
        } else if !self.is_locked(0) {
            self.halt(0, StopReason::Preempted);
        }
        if !self.thinker.scratch.ended_decisions.is_empty() {
            self.close_decisions();
        }
        if !self.scratch.announcements.is_empty() {
            self.announce();
        }
    }

    /// Stops everything below `node`, uninterruptible or not.
    pub(crate) fn abandon(&mut self, node: NodeId) {
        self.halt(node, StopReason::Removed);
        self.announce();
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn tick(&mut self, node: NodeId) -> Status {
        self.trace(node, |executor| Note::Entered(executor.thinker.target));
        let status = self.brain.nodes[node].kind.tick(self, node);
        self.trace(node, |_| Note::Left(status));
        status
    }

    /// Ticks the child of each running node that locks, before the walk from the root. The walk can then choose
    /// afresh in the very think in which one ends.
    fn tick_locked_children(&mut self) {
        let mut finishing = SmallVec::<[NodeId; 4]>::new();
        self.for_each_lock(|executor, node| finishing.extend(executor.is_in_finished_step(node).then_some(node)));
        self.for_each_lock(|executor, node| match finishing.contains(&node) {
            true => executor.tick_finishing_lock(node),
            false => executor.statuses[node] = executor.tick(node + 1).as_node_status(),
        });
    }

    /// Visits each running node that locks, aimed at its target.
    fn for_each_lock(&mut self, mut visit: impl FnMut(&mut Self, NodeId)) {
        for &node in &self.brain.locks {
            if self.statuses[node].is_running() {
                let target = (*self.word(node, 0) != 0).then(|| EntityId(*self.word(node, 1)));
                self.thinker.aim(target);
                visit(self, node);
            }
        }
        self.thinker.aim(None);
    }

    /// Keeps the present target in the first two words of a node that locks.
    pub(crate) fn keep_target(&mut self, node: NodeId) {
        let target = self.thinker.target;
        *self.word(node, 0) = u64::from(target.is_some());
        *self.word(node, 1) = target.map_or(0, |target| target.0);
    }

    /// Records a node's result: `node_status` while it runs, and idle once it has finished.
    #[inline(always)]
    pub(crate) fn settle(&mut self, node: NodeId, status: Status, node_status: NodeStatus) -> Status {
        let slot = &mut self.statuses[node];
        if status == Status::Running {
            self.tally.transitions += u32::from(std::mem::replace(slot, node_status) != node_status);
        } else if *slot != NodeStatus::IDLE {
            *slot = NodeStatus::IDLE;
            self.tally.endings += 1;
        }
        status
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn tick_only_child(&mut self, node: NodeId) -> Status {
        let status = self.tick(node + 1);
        self.settle(node, status, NodeStatus::RUNNING)
    }

    /// The one rule for stopping: clears the progress of `node` and all below it, and stops their actions.
    /// Gives the result that it had already come to, or `Running` if it was cut short.
    pub(crate) fn halt(&mut self, node: NodeId, reason: StopReason) -> Status {
        let status = self.statuses[node];
        let result = match status {
            NodeStatus::IDLE => return Status::Running,
            NodeStatus::SUCCEEDED => Status::Success,
            NodeStatus::FAILED => Status::Failure,
            _ => self.brain.nodes[node].kind.halt(self, node, reason),
        };
        self.statuses[node] = NodeStatus::IDLE;
        self.tally.endings += 1;
        result
    }

    /// Halts the child that the node's status points at, or else all its children. Gives what the last halt does.
    pub(crate) fn halt_below(&mut self, node: NodeId, reason: StopReason) -> Status {
        match self.running_child(node) {
            Some(child) => self.halt(child, reason),
            None => self.brain.children(node).fold(Status::Running, |_, child| self.halt(child, reason)),
        }
    }

    pub(crate) fn halt_children(&mut self, node: NodeId, reason: StopReason) {
        let brain = self.brain;
        brain.children(node).for_each(|child| _ = self.halt(child, reason));
    }

    /// Whether an `Uninterruptible` runs at or below `node`, so that it cannot be halted yet.
    #[inline(always)]
    pub(crate) fn is_locked(&self, node: NodeId) -> bool {
        let below = |lock: &NodeId| (node..self.brain.end(node)).contains(lock);
        self.brain.locks.iter().any(|lock| self.statuses[*lock].is_running() && below(lock))
    }

    /// Whether a running node goes straight on, without a look at what could end it.
    #[inline(always)]
    pub(crate) fn goes_on(&self, node: NodeId) -> bool {
        self.resuming || self.is_finishing || self.is_locked(node)
    }

    #[inline(always)]
    pub(crate) fn announce(&mut self) {
        let agent = self.agent;
        let ExecutorScratch { commands, arguments: pool, announcements, .. } = &mut *self.scratch;
        for Announcement { notice, node, action: index, arguments } in announcements.drain(..) {
            let action = ActionId(self.project.actions.id(index));
            commands.push(match notice {
                Notice::Start => {
                    let serial = self.state.last_serial.wrapping_add(1);
                    self.state.last_serial = serial;
                    let kept = arguments.clone();
                    self.state.runs.push(Run {
                        serial,
                        action: index,
                        node: node as u32,
                        outcome: None,
                        arguments: kept,
                    });
                    Command::Start { agent, action, ticket: Ticket::from_parts(agent, serial), arguments }
                }
                Notice::Instant => {
                    pool.recycle(arguments.clone());
                    Command::Instant { agent, action, arguments }
                }
                Notice::Update(serial) => {
                    Command::Update { agent, action, ticket: Ticket::from_parts(agent, serial), arguments }
                }
            });
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn number(&mut self, expr: &Expr) -> f32 {
        let result = self.thinker.raw(expr);
        if result.is_finite() {
            return result;
        }
        self.thinker.warn(Warning::NotFinite(expr.span));
        0.0
    }

    #[inline(always)]
    pub(crate) fn column(&self, column: Column) -> Option<f32> {
        Some(self.sheet.get(column.0 as usize)?[self.lane % crate::formula::LANES])
    }

    /// `check` is the column's bit among the checks, or 0.
    #[inline(always)]
    pub(crate) fn checked_column(&mut self, column: Column, check: u32) -> Option<f32> {
        self.column(column).inspect(|_| self.thinker.dependencies.checked |= check)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn holds(&mut self, condition: &Condition) -> bool {
        match self.column(condition.column) {
            Some(result) => {
                self.thinker.dependencies.note_columns(condition.expr.mask, condition.check, result != 0.0);
                result != 0.0
            }
            None => self.thinker.raw(&condition.expr) != 0.0,
        }
    }

    pub(crate) fn duration(&mut self, seconds: &Expr) -> Time {
        time::from_formula(self.number(seconds))
    }

    pub(crate) fn deadline(&mut self, seconds: &Expr) -> Time {
        self.now.saturating_add(self.duration(seconds))
    }

    /// A count that a formula gave, to the nearest whole number.
    pub(crate) fn count(&mut self, count: &Expr) -> u64 {
        (self.number(count) + 0.5) as u64
    }

    /// Whether `time` is still to come. If so, the agent wakes for it.
    #[inline(always)]
    pub(crate) fn is_before(&mut self, time: Time) -> bool {
        if self.now < time {
            self.thinker.dependencies.wake_by(time);
        }
        self.now < time
    }

    #[inline(always)]
    pub(crate) fn stay_awake(&mut self) {
        self.thinker.dependencies.restless = true;
        self.resuming = false;
    }

    /// Like [`stay_awake`](Self::stay_awake), for a node whose next visit would do no more than its `check` does.
    #[inline(always)]
    pub(crate) fn stay_awake_unless_confirmed(&mut self, check: u32) {
        if self.thinker.dependencies.checked & check == 0 || self.thinker.scheduler.is_some() {
            return self.stay_awake();
        }
        (self.thinker.dependencies.is_unconfirmed, self.resuming) = (true, false);
    }

    /// A number in 0..1 from the agent's own generator.
    pub(crate) fn roll(&mut self) -> f32 {
        self.stay_awake();
        self.next_share()
    }

    /// Like [`roll`](Self::roll), for a caller that either stays awake or puts the generator back.
    pub(crate) fn next_share(&mut self) -> f32 {
        self.tracer.fixed_roll().unwrap_or_else(|| (self.state.chance.next_u32() >> 8) as f32 / (1 << 24) as f32)
    }

    /// One of the words of memory that the node's shape asks for.
    #[inline(always)]
    pub(crate) fn word(&mut self, node: NodeId, offset: usize) -> &mut u64 {
        &mut self.memory[self.brain.nodes[node].memory as usize + offset]
    }

    /// The child that the node's status points at.
    #[inline(always)]
    pub(crate) fn running_child(&self, node: NodeId) -> Option<NodeId> {
        self.statuses[node].child_of(node)
    }

    #[inline(always)]
    pub(crate) fn is_entering(&self, node: NodeId) -> bool {
        self.statuses[node] == NodeStatus::IDLE
    }
}
