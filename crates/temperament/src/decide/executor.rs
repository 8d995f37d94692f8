//! One agent's think: the walk from the root, halting, and the order of commands.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use smallvec::SmallVec;

use super::choose::Challenger;
use super::{
    Action, ArgumentPool, Arguments, Brain, Column, Command, Condition, Host, Kind, Mark, NodeIndex, Outcome, Rules,
    StopReason, Tactic, Warning,
};
use crate::formula::{Expr, Lanes};
use crate::value::{ActionId, AgentId, Table, Ticket, Time, time};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Success,
    Failure,
    Running,
}

impl Status {
    pub(super) fn of(success: bool) -> Self {
        if success { Self::Success } else { Self::Failure }
    }

    pub(super) fn as_mark(self) -> Mark {
        match self {
            Self::Success => Mark::SUCCEEDED,
            Self::Failure => Mark::FAILED,
            Self::Running => Mark::RUNNING,
        }
    }
}

/// An action that the game has been told to start.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub serial: u32,
    pub action: u32,
    pub node: u32,
    /// Set once the game has reported.
    pub outcome: Option<Outcome>,
    pub arguments: Arguments,
}

/// The part of an agent's tree state whose size does not depend on the brain.
#[derive(Clone, Debug)]
pub(crate) struct BrainState {
    pub runs: SmallVec<[Run; 1]>,
    pub last_serial: u32,
    pub chance: Pcg32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Notice {
    Start,
    Instant,
    Update(u32),
}

/// A command that waits for the end of the think, so that it comes after every stop or is never sent.
#[derive(Debug)]
pub(super) struct Announcement {
    pub notice: Notice,
    pub node: NodeIndex,
    pub action: u32,
    pub arguments: Arguments,
}

/// Working space that thinks share.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub commands: Vec<Command>,
    pub arguments: ArgumentPool,
    pub(super) announcements: Vec<Announcement>,
    pub(super) challengers: Vec<Challenger>,
}

/// The definitions that a think reads.
#[derive(Clone, Copy)]
pub(crate) struct Library<'a> {
    pub actions: &'a Table<Action>,
    pub tactics: &'a Table<Tactic>,
    pub rules: &'a Rules,
}

/// Counts of what has happened so far in a think. Parents compare them before and after ticking a child.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    /// Nodes that stopped running.
    pub(super) endings: u32,
    /// Actions announced and keys written.
    pub(super) deeds: u32,
    /// `Plan` nodes entered with their goal already met.
    pub(super) idle_plans: u32,
    /// Nodes that began to run or moved on, and tactics that tried to take over.
    pub(super) stirrings: u32,
}

impl Tally {
    /// Whether the think only looked, and found all as it was.
    #[inline(always)]
    pub(crate) fn is_quiet(self) -> bool {
        self.endings | self.deeds | self.stirrings == 0
    }
}

pub(crate) struct Executor<'a, H> {
    pub host: H,
    pub agent: AgentId,
    pub now: Time,
    pub brain: &'a Brain,
    pub library: Library<'a>,
    pub marks: &'a mut [Mark],
    pub slots: &'a mut [u64],
    pub state: &'a mut BrainState,
    pub scratch: &'a mut Scratch,
    /// Results evaluated by column. Empty if there are none, and emptied by the first write.
    pub sheet: &'a [Lanes],
    pub lane: usize,
    pub tally: Tally,
    /// Whether nothing has changed since the last think but the outcome of an action. The conditions above a running
    /// node would then give what they gave before, and are not read again.
    pub resuming: bool,
}

impl<H: Host> Executor<'_, H> {
    #[inline(always)]
    pub(crate) fn think(&mut self, suspended: bool) {
        if self.host.ledger().is_some_and(|ledger| !ledger.waits.is_empty()) {
            self.release_waits();
        }
        if !self.brain.uninterruptible.is_empty() {
            // What waited for one of them to end must be looked at afresh.
            self.resuming = false;
            self.tick_uninterruptible_children();
        }
        if !suspended {
            let endings = self.tally.endings;
            if self.tick(0) != Status::Running && self.tally.endings != endings {
                self.stay_awake();
            }
        } else if !self.is_locked(0) {
            self.halt(0, StopReason::Preempted);
        }
        if !self.scratch.announcements.is_empty() {
            self.announce();
        }
    }

    /// Stops everything below `node`, uninterruptible or not.
    pub(crate) fn abandon(&mut self, node: NodeIndex) {
        self.halt(node, StopReason::Removed);
    }

    /// The nodes that a think visits most skip the general dispatch, whose stack frame is large.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn tick(&mut self, node: NodeIndex) -> Status {
        match &self.brain.nodes[node].kind {
            Kind::Check(test) => Status::of(self.holds(test)),
            Kind::Do(call) => self.tick_action(node, call.action, &call.arguments),
            Kind::Sequence => self.tick_in_order(node, Status::Success),
            Kind::ReactiveSequence => self.tick_reactive(node, Status::Success),
            _ => self.dispatch(node),
        }
    }

    #[inline(never)]
    fn dispatch(&mut self, node: NodeIndex) -> Status {
        let brain = self.brain;
        match &brain.nodes[node].kind {
            Kind::Do(call) => self.tick_action(node, call.action, &call.arguments),
            Kind::Check(test) => Status::of(self.holds(test)),
            Kind::Wait(seconds) => self.tick_wait(node, seconds),
            Kind::Write(write) => {
                self.write(std::slice::from_ref(write));
                Status::Success
            }
            Kind::Travel(to) => self.tick_travel_node(node, to.as_deref()),
            Kind::FindCell(query) => self.tick_find_cell(node, *query),
            Kind::Plan(plan) => self.tick_plan(node, plan),
            // Its `Plan` ticks it with the action to run.
            Kind::Step => Status::Failure,
            Kind::Choose(choose) => self.tick_choose(node, choose),
            Kind::Tactic(_) | Kind::Pass => self.tick_only_child(node),
            Kind::Detail(levels) => self.tick_detail(node, levels),
            Kind::Sequence => self.tick_in_order(node, Status::Success),
            Kind::Fallback => self.tick_in_order(node, Status::Failure),
            Kind::ReactiveSequence => self.tick_reactive(node, Status::Success),
            Kind::ReactiveFallback => self.tick_reactive(node, Status::Failure),
            Kind::SequenceWithMemory => self.tick_with_memory(node),
            Kind::Parallel(need) => self.tick_parallel(node, need),
            Kind::Race => self.tick_race(node),
            Kind::Random(weights) => self.tick_random(node, weights),
            Kind::When(tests) => self.tick_when(node, &tests.0, tests.1.as_ref()),
            Kind::Invert => self.tick_mapped(node, Status::Failure, Status::Success),
            Kind::Succeed => self.tick_mapped(node, Status::Success, Status::Success),
            Kind::Fail => self.tick_mapped(node, Status::Failure, Status::Failure),
            Kind::Uninterruptible => self.tick_uninterruptible(node),
            Kind::Retry(attempts) => self.tick_again(node, attempts.as_deref(), Status::Failure),
            Kind::Repeat(times) => self.tick_again(node, times.as_deref(), Status::Success),
            Kind::Timeout(seconds) => self.tick_timeout(node, seconds),
            Kind::Cooldown(cooldown) => self.tick_cooldown(node, cooldown),
            Kind::Chance(chance) => self.tick_chance(node, &chance.0, &chance.1, chance.2),
            Kind::Limit(limit) => self.tick_limit(node, &limit.0, limit.1),
            Kind::Reserve(place) => self.tick_reserve(node, place),
        }
    }

    /// Records a node's result: `mark` while it runs, and idle once it has finished.
    #[inline(always)]
    pub(super) fn settle(&mut self, node: NodeIndex, status: Status, mark: Mark) -> Status {
        let slot = &mut self.marks[node];
        if status == Status::Running {
            self.tally.stirrings += u32::from(std::mem::replace(slot, mark) != mark);
        } else if *slot != Mark::IDLE {
            *slot = Mark::IDLE;
            self.tally.endings += 1;
        }
        status
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn tick_only_child(&mut self, node: NodeIndex) -> Status {
        let status = self.tick(node + 1);
        self.settle(node, status, Mark::RUNNING)
    }

    /// The one rule for stopping: clears the progress of `node` and all below it, and stops their actions.
    pub(super) fn halt(&mut self, node: NodeIndex, reason: StopReason) {
        let brain = self.brain;
        let mark = self.marks[node];
        if mark == Mark::IDLE {
            return;
        }
        match &brain.nodes[node].kind {
            _ if !mark.is_running() => {}
            Kind::Do(_) | Kind::Step | Kind::Travel(_) => self.stop_action(node, reason),
            Kind::Choose(choose) => self.halt_choose(node, choose, reason),
            Kind::Race => self.halt_children(node, reason),
            kind => {
                match mark.child_of(node) {
                    Some(child) => self.halt(child, reason),
                    None => self.halt_children(node, reason),
                }
                match kind {
                    Kind::Cooldown(cooldown) => self.cool_down(node, cooldown),
                    Kind::Plan(_) | Kind::Reserve(_) => self.host.release(node),
                    _ => {}
                }
            }
        }
        self.marks[node] = Mark::IDLE;
        self.tally.endings += 1;
    }

    pub(super) fn halt_children(&mut self, node: NodeIndex, reason: StopReason) {
        let brain = self.brain;
        brain.children(node).for_each(|child| self.halt(child, reason));
    }

    /// Whether an `Uninterruptible` runs at or below `node`, so that it cannot be halted yet.
    #[inline(always)]
    pub(super) fn is_locked(&self, node: NodeIndex) -> bool {
        let below = |inner: &NodeIndex| (node..self.brain.end(node)).contains(inner);
        self.brain.uninterruptible.iter().any(|inner| self.marks[*inner].is_running() && below(inner))
    }

    /// Whether a running node goes straight on, without a look at what could end it.
    #[inline(always)]
    pub(super) fn goes_on(&self, node: NodeIndex) -> bool {
        self.resuming || self.is_locked(node)
    }

    #[inline(always)]
    fn announce(&mut self) {
        let agent = self.agent;
        let Scratch { commands, arguments: pool, announcements, .. } = &mut *self.scratch;
        for Announcement { notice, node, action: index, arguments } in announcements.drain(..) {
            let action = ActionId(self.library.actions.id(index));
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
    pub(super) fn number(&mut self, expr: &Expr) -> f32 {
        let result = self.host.raw(expr);
        if result.is_finite() {
            return result;
        }
        self.host.warn(Warning::NotFinite(expr.span));
        0.0
    }

    #[inline(always)]
    pub(super) fn column(&self, column: Column) -> Option<f32> {
        Some(self.sheet.get(column.0 as usize)?[self.lane % crate::formula::LANES])
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn holds(&mut self, condition: &Condition) -> bool {
        match self.column(condition.column) {
            Some(result) => {
                self.host.attention().note_columns(condition.expr.watch, condition.check, result != 0.0);
                result != 0.0
            }
            None => self.host.raw(&condition.expr) != 0.0,
        }
    }

    pub(super) fn duration(&mut self, seconds: &Expr) -> Time {
        time::from_formula(self.number(seconds))
    }

    pub(super) fn deadline(&mut self, seconds: &Expr) -> Time {
        self.now.saturating_add(self.duration(seconds))
    }

    /// A count that a formula gave, to the nearest whole number.
    pub(super) fn count(&mut self, count: &Expr) -> u64 {
        (self.number(count) + 0.5) as u64
    }

    /// Whether `time` is still to come. If so, the agent wakes for it.
    #[inline(always)]
    pub(super) fn is_before(&mut self, time: Time) -> bool {
        if self.now < time {
            self.host.attention().wake_by(time);
        }
        self.now < time
    }

    #[inline(always)]
    pub(super) fn stay_awake(&mut self) {
        self.host.attention().restless = true;
        self.resuming = false;
    }

    /// A number in 0..1 from the agent's own generator.
    pub(super) fn roll(&mut self) -> f32 {
        self.stay_awake();
        (self.state.chance.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    #[inline(always)]
    pub(super) fn slot(&mut self, node: NodeIndex, offset: usize) -> &mut u64 {
        &mut self.slots[self.brain.nodes[node].slot as usize + offset]
    }

    #[inline(always)]
    pub(super) fn is_entering(&self, node: NodeIndex) -> bool {
        self.marks[node] == Mark::IDLE
    }
}
