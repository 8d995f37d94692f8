//! `Choose`: picking a tactic by rank and score, staying with it, and ending it.

use super::executor::Status;
use super::{CLOSED, Choice, Choose, Command, Executor, Host, Mark, NodeIndex, StopReason, Use, Warning};
use crate::formula::Expr;
use crate::value::time::SECOND;
use crate::value::{EntityId, TacticId};

/// One tactic taking over from another this often within a second is dithering.
const DITHERING_SWAPS: u64 = 5;

/// The slots of a `Choose`. Only a `timed` one has more than the first.
#[derive(Clone, Copy)]
pub(crate) enum ChooseSlot {
    /// The start of the current second of swaps, with their count in the low byte.
    Swaps,
    Target,
    /// 0 for no timeout.
    Deadline,
    CommittedUntil,
    CooldownLength,
}

impl ChooseSlot {
    pub(crate) const COUNT: usize = 5;
}

/// A tactic that could take over, or the one that runs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Challenger {
    choice: usize,
    target: Option<EntityId>,
    rank: i32,
    score: f32,
}

impl Challenger {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn beats(&self, rank: i32, score: f32) -> bool {
        self.rank > rank || (self.rank == rank && self.score > score)
    }
}

#[derive(Clone, Copy)]
struct Current<'a> {
    choice: &'a Choice,
    child: NodeIndex,
    target: Option<EntityId>,
}

impl Current<'_> {
    fn used(&self) -> Use {
        Use { what: self.choice.tactic, target: self.target }
    }
}

/// The rank and score that any tactic that may start beats.
const OPEN_SEAT: (i32, f32) = (i32::MIN, 0.0);

impl<'a, H: Host> Executor<'a, H> {
    #[inline(never)]
    pub(super) fn tick_choose(&mut self, node: NodeIndex, choose: &'a Choose) -> Status {
        let outer = self.host.target();
        let status = self.choose(node, choose, outer);
        self.host.aim(outer);
        status
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn choose(&mut self, node: NodeIndex, choose: &'a Choose, outer: Option<EntityId>) -> Status {
        let check = if self.sheet.is_empty() { 0 } else { choose.check };
        self.host.attention().note_columns(choose.watch, check, false);
        if !choose.progress.is_empty() {
            self.note_progress(choose.history, &choose.progress);
        }
        let running = self.marks[node].child_of(node);
        let current = self.current(node, choose);
        let locked = running.is_some_and(|child| self.goes_on(child));
        let forced = self.forced_choice(choose);
        let mut seat = OPEN_SEAT;
        if let Some(current) = current.filter(|_| !locked) {
            let is_forced = forced.is_some_and(|forced| self.is_forced_use(choose, forced, current));
            let has_target = is_forced || choose.is_step || self.is_listed(current);
            self.host.aim(current.target.or(outer));
            let tactic = &self.library.tactics[current.choice.tactic];
            if has_target && (tactic.exit.is_some() || !is_forced) && self.ends(current.choice) {
                self.halt(current.child, StopReason::Exit);
                return self.end_tactic(node, current, Status::of(tactic.exit.is_some()));
            }
            if is_forced || choose.is_step {
                return self.run(node, current);
            }
            if has_target {
                seat = self.seat(node, choose, current);
            }
        }
        if !locked {
            if let Some(forced) = forced {
                if let Some(status) = self.attempt(node, choose, forced, current, outer) {
                    return status;
                }
                self.host.ledger_mut().forced = None;
                self.stay_awake();
            }
            if let Some(status) = self.challenge(node, choose, seat, current, outer) {
                return status;
            }
        }
        if let Some(current) = current {
            if locked || seat != OPEN_SEAT {
                self.host.aim(current.target.or(outer));
                return self.run(node, current);
            }
            self.halt(node, StopReason::Preempted);
            self.stay_awake();
        }
        self.host.aim(outer);
        match choose.otherwise {
            Some(otherwise) => {
                let status = self.tick(otherwise);
                self.settle(node, status, Mark::at(node, otherwise))
            }
            None => Status::Failure,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn current(&mut self, node: NodeIndex, choose: &'a Choose) -> Option<Current<'a>> {
        let child = self.marks[node].child_of(node)?;
        let (choice, target) = self.brain.running_choice(node, choose, self.marks, self.slots)?;
        Some(Current { choice, child, target })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_listed(&mut self, current: Current) -> bool {
        let Some(key) = current.choice.targets else { return true };
        (0..).map_while(|index| self.host.candidate(key, index)).any(|candidate| Some(candidate) == current.target)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn ends(&mut self, choice: &Choice) -> bool {
        self.column(choice.ends).unwrap_or_else(|| self.host.raw(&self.library.tactics[choice.tactic].ends)) != 0.0
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn score(&mut self, choice: &Choice) -> f32 {
        self.column(choice.score).unwrap_or_else(|| self.evaluate_score(choice.tactic))
    }

    fn evaluate_score(&mut self, tactic: u32) -> f32 {
        let tactic = &self.library.tactics[tactic];
        let score = self.host.raw(&tactic.score);
        if score.is_finite() { score } else { tactic.score_by_parts(|part| self.number(part)) }
    }

    /// The rank and score that a challenger must beat to take over from the running tactic.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn seat(&mut self, node: NodeIndex, choose: &Choose, current: Current) -> (i32, f32) {
        if choose.timed {
            let committed_until = *self.slot(node, ChooseSlot::CommittedUntil as usize);
            if self.is_before(committed_until) {
                return (current.choice.rank, f32::INFINITY);
            }
        }
        let score = self.score(current.choice);
        if score <= 0.0 {
            return OPEN_SEAT;
        }
        let mut momentum = self.number(&choose.momentum);
        // A tactic that was drawn from among the best must not lose to the best on the next think.
        if let Some(among) = &choose.among {
            momentum = momentum.max(1.0 / self.share(among));
        }
        (current.choice.rank, score * momentum)
    }

    fn share(&mut self, among: &Expr) -> f32 {
        self.number(among).clamp(f32::MIN_POSITIVE, 1.0)
    }

    /// Tries the tactics that beat `seat`, best first. Gives the result of the one that began, if any did.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn challenge(
        &mut self,
        node: NodeIndex,
        choose: &'a Choose,
        seat: (i32, f32),
        current: Option<Current<'a>>,
        outer: Option<EntityId>,
    ) -> Option<Status> {
        let first = self.scratch.challengers.len();
        let running = current.map(|current| current.used());
        self.host.aim(outer);
        for (index, choice) in choose.choices.iter().enumerate() {
            match choice.targets {
                _ if choice.rank < seat.0 => {}
                Some(key) if !choose.is_step => {
                    let mut position = 0;
                    while let Some(target) = self.host.candidate(key, position) {
                        self.host.aim(Some(target));
                        self.consider(choose, index, Some(target), seat, running);
                        position += 1;
                    }
                    self.host.aim(outer);
                }
                targets => self.consider(choose, index, targets.and(outer), seat, running),
            }
        }
        if self.scratch.challengers.len() == first {
            return None;
        }
        let mut status = None;
        while status.is_none() && self.scratch.challengers.len() > first {
            let challenger = self.take_best(choose, first, outer);
            let used = Use { what: choose.choices[challenger.choice].tactic, target: challenger.target };
            if !choose.progress.is_empty() && self.host.ledger_mut().cycle_mut(choose.history).forbids(used) {
                self.host.ledger_mut().cycle_mut(choose.history).block(used);
            } else {
                status = self.attempt(node, choose, challenger, current, outer);
            }
        }
        self.scratch.challengers.truncate(first);
        status
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn consider(
        &mut self,
        choose: &Choose,
        index: usize,
        target: Option<EntityId>,
        seat: (i32, f32),
        running: Option<Use>,
    ) {
        let choice = &choose.choices[index];
        let mut challenger = Challenger { choice: index, target, rank: choice.rank, score: 1.0 };
        if !choose.is_step {
            let bar = self.column(choice.bar).unwrap_or_else(|| self.number(&self.library.tactics[choice.tactic].bar));
            if bar == CLOSED {
                return;
            }
            challenger.score = self.score(choice);
            if !(challenger.beats(seat.0, seat.1) & (challenger.score > bar)) {
                return;
            }
        }
        let used = Use { what: choice.tactic, target };
        if running != Some(used) {
            self.tally.stirrings += 1;
            if !self.is_blocked(used) {
                self.scratch.challengers.push(challenger);
            }
        }
    }

    fn take_best(&mut self, choose: &Choose, first: usize, outer: Option<EntityId>) -> Challenger {
        let field = &self.scratch.challengers;
        let mut chosen = (first..field.len()).fold(first, |best, other| {
            if field[other].beats(field[best].rank, field[best].score) { other } else { best }
        });
        if let Some(among) = &choose.among {
            let best = field[chosen];
            self.host.aim(outer);
            let least = best.score * self.share(among);
            let chance =
                |other: &Challenger| if other.rank == best.rank && other.score >= least { other.score } else { 0.0 };
            let mut left = self.roll() * self.scratch.challengers[first..].iter().map(chance).sum::<f32>();
            let drawn = self.scratch.challengers[first..].iter().position(|other| {
                left -= chance(other);
                left < 0.0
            });
            chosen = drawn.map_or(chosen, |drawn| first + drawn);
        }
        self.scratch.challengers.remove(chosen)
    }

    /// Ticks a challenger while the running tactic is still untouched. `None` if it never began.
    fn attempt(
        &mut self,
        node: NodeIndex,
        choose: &'a Choose,
        Challenger { choice, target, .. }: Challenger,
        current: Option<Current<'a>>,
        outer: Option<EntityId>,
    ) -> Option<Status> {
        let choice = &choose.choices[choice];
        let tactic = &self.library.tactics[choice.tactic];
        let taken = current.is_some_and(|current| current.child == choice.node);
        let child = if taken { self.brain.end(choice.node) } else { choice.node };
        self.host.aim(target.or(outer));
        if choose.is_step && self.ends(choice) {
            return Some(Status::of(tactic.exit.is_some()));
        }
        let deadline = tactic.timeout.as_ref().map_or(0, |seconds| self.deadline(seconds).max(1));
        let committed_until = tactic.min_duration.as_ref().map_or(0, |seconds| self.deadline(seconds));
        let cooldown = tactic.cooldown.as_ref().map_or(0, |cooldown| self.duration(&cooldown.seconds));

        let (before, notice) = (self.tally, self.scratch.commands.len());
        let id = TacticId(self.library.tactics.id(choice.tactic));
        self.scratch.commands.push(Command::Tactic { agent: self.agent, tactic: id, target });
        let status = self.tick(child);
        let had_nothing_to_do = self.tally.idle_plans != before.idle_plans && self.tally.deeds == before.deeds;
        if status == Status::Failure || (status == Status::Success && had_nothing_to_do && !choose.is_step) {
            self.scratch.commands.remove(notice);
            return None;
        }

        if current.is_some() {
            self.note_swap(node);
        }
        self.halt(node, StopReason::Preempted);
        self.host.aim(target.or(outer));
        self.marks[node] = Mark::at(node, child);
        let begun = Current { choice, child, target };
        if choose.timed {
            *self.slot(node, ChooseSlot::Target as usize) = target.map_or(0, |target| target.0);
            *self.slot(node, ChooseSlot::Deadline as usize) = deadline;
            *self.slot(node, ChooseSlot::CommittedUntil as usize) = committed_until;
            *self.slot(node, ChooseSlot::CooldownLength as usize) = cooldown;
            tactic.cooldown.iter().for_each(|cooldown| self.claim_cooldown(cooldown));
        }
        if !choose.progress.is_empty() {
            self.host.ledger_mut().cycle_mut(choose.history).record(begun.used());
        }
        self.stay_awake();
        Some(self.follow(node, begun, status))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(&mut self, node: NodeIndex, current: Current) -> Status {
        let status = self.tick(current.child);
        self.follow(node, current, status)
    }

    /// Ends the tactic if its node has finished or its time is up.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn follow(&mut self, node: NodeIndex, current: Current, status: Status) -> Status {
        if status != Status::Running {
            return self.end_tactic(node, current, status);
        }
        if self.library.tactics[current.choice.tactic].timeout.is_some() {
            let deadline = *self.slot(node, ChooseSlot::Deadline as usize);
            if deadline != 0 && !self.is_before(deadline) && !self.is_locked(node) {
                self.halt(current.child, StopReason::Timeout);
                return self.end_tactic(node, current, Status::Failure);
            }
        }
        status
    }

    /// Arms the guards of a tactic that has come to its own end.
    fn end_tactic(&mut self, node: NodeIndex, current: Current, status: Status) -> Status {
        let used = current.used();
        let tactic = &self.library.tactics[used.what];
        self.cool_tactic(node, current);
        if !tactic.again_after.is_empty() {
            let values = self.values(&tactic.again_after);
            self.host.ledger_mut().wait_for_change(used, values);
        }
        if self.library.rules.before.iter().any(|&(_, first)| first == used.what) {
            self.host.ledger_mut().note_run(used);
        }
        if self.host.ledger().is_some_and(|ledger| ledger.forced.is_some_and(|forced| forced.what == used.what)) {
            self.host.ledger_mut().forced = None;
        }
        self.stay_awake();
        self.settle(node, status, Mark::RUNNING)
    }

    fn cool_tactic(&mut self, node: NodeIndex, current: Current) {
        if let Some(cooldown) = &self.library.tactics[current.choice.tactic].cooldown {
            let length = *self.slot(node, ChooseSlot::CooldownLength as usize);
            self.start_cooling(cooldown, current.target, length);
        }
    }

    pub(super) fn halt_choose(&mut self, node: NodeIndex, choose: &'a Choose, reason: StopReason) {
        if let Some(child) = self.marks[node].child_of(node) {
            self.halt(child, reason);
        }
        if let Some(current) = self.current(node, choose) {
            self.cool_tactic(node, current);
        }
    }

    fn note_swap(&mut self, node: NodeIndex) {
        let (now, swaps) = (self.now, self.slot(node, ChooseSlot::Swaps as usize));
        let (since, count) = (*swaps & !0xff, *swaps & 0xff);
        *swaps = if now.saturating_sub(since) < SECOND { since | (count + 1).min(0xff) } else { now & !0xff | 1 };
        if *swaps & 0xff == DITHERING_SWAPS {
            self.host.warn(Warning::Dithering(self.brain.info[node].span));
        }
    }

    /// The choice that a script has forced, or the one that holds it further down.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn forced_choice(&mut self, choose: &Choose) -> Option<Challenger> {
        let forced = self.host.ledger()?.forced.filter(|_| !choose.is_step)?;
        if forced.target.is_some_and(|target| !self.host.knows(target)) {
            self.host.ledger_mut().forced = None;
            return None;
        }
        let leads_to_it = |choice: &Choice| choice.tactic == forced.what || self.brain.offers(choice.node, forced.what);
        let index = choose.choices.iter().position(leads_to_it)?;
        let target = match choose.choices[index].targets {
            Some(key) => Some(forced.target.or_else(|| self.host.candidate(key, 0))?),
            None => None,
        };
        Some(Challenger { choice: index, target, rank: i32::MAX, score: 1.0 })
    }

    fn is_forced_use(&self, choose: &Choose, forced: Challenger, current: Current) -> bool {
        choose.choices[forced.choice].node == current.choice.node && forced.target == current.target
    }
}
