//! One visit of a `Choose`: whether the running tactic goes on, and which others get a try.

use smallvec::SmallVec;

use super::contest::{Current, ToBeat, has_ended, score_of, share_of_best, threshold_of};
use super::definition::{Choose, Word};
use super::running::{end_tactic, follow_tactic, note_swap, run_tactic};
use crate::commands::{Command, StopReason};
use crate::definitions::{CLOSED, NodeId, NodeStatus, TacticKind, TargetSheet};
use crate::exec::{
    Candidates, Challenger, Executor, FEWEST_FOR_COLUMNS, Note, Status, Takeover, TargetPass, Tracer, Wide,
};
use crate::formula::LANES;
use crate::nodes::drawing::Drawn;
use crate::store::{LaneSet, Use, lanes, lanes_where};
use crate::value::{EntityId, TacticId};

/// Once so many challengers have had a try, sorting the rest is cheaper than seeking the best each time.
const TRIES_UNSORTED: usize = 8;

impl Choose {
    /// `outer` is the target of the nodes above.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn choose(&self, executor: &mut Executor<impl Tracer>, node: NodeId, outer: Option<EntityId>) -> Status {
        let current = self.current(executor, node);
        let locked = executor.running_child(node).is_some_and(|child| executor.goes_on(child));
        let forced = self.forced(executor);
        let mut to_beat = ToBeat::NOTHING;
        if let Some(current) = current.filter(|_| !locked) {
            let is_forced = forced.is_some_and(|forced| self.is_current(forced, current));
            let has_target = is_forced || self.is_step || is_listed(executor, current);
            executor.thinker.aim(current.target.or(outer));
            let tactic = &executor.project.tactics[current.choice.tactic];
            if has_target && (tactic.exit.is_some() || !is_forced) && has_ended(executor, current.choice) {
                executor.halt(current.child, StopReason::Exit);
                return end_tactic(executor, node, current, Status::of(tactic.exit.is_some()));
            }
            if is_forced || self.is_step {
                return run_tactic(executor, node, current);
            }
            if has_target {
                to_beat = self.to_beat(executor, node, current);
            }
        }
        if !locked {
            if let Some(forced) = forced {
                if let Some(status) = self.attempt(executor, node, forced, current, outer) {
                    return status;
                }
                executor.thinker.guards_mut().forced = None;
                executor.stay_awake();
            }
            if let Some(status) = self.challenge(executor, node, to_beat, current, outer) {
                return status;
            }
        }
        if let Some(current) = current {
            if locked || to_beat != ToBeat::NOTHING {
                executor.thinker.aim(current.target.or(outer));
                return run_tactic(executor, node, current);
            }
            executor.thinker.aim(outer);
            executor.halt(node, StopReason::Preempted);
            executor.stay_awake();
        }
        executor.thinker.aim(outer);
        let Some(otherwise) = self.otherwise else { return Status::Failure };
        let status = executor.tick(otherwise);
        executor.settle(node, status, NodeStatus::at(node, otherwise))
    }

    /// Tries the tactics that are good enough, best first. Gives the result of the one that began, if any did.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn challenge(
        &self,
        executor: &mut Executor<impl Tracer>,
        node: NodeId,
        to_beat: ToBeat,
        current: Option<Current>,
        outer: Option<EntityId>,
    ) -> Option<Status> {
        let first = executor.scratch.challengers.len();
        let running = current.map(|current| current.used());
        executor.thinker.aim(outer);
        for (index, choice) in self.choices.iter().enumerate() {
            match choice.targets {
                _ if choice.rank < to_beat.rank => {}
                Some(targets) if !self.is_step => {
                    let gate = executor.project.tactics[choice.tactic].gate.as_ref();
                    if gate.is_some_and(|gate| executor.thinker.raw(gate) == 0.0) {
                        continue;
                    }
                    let mut candidates = Candidates::of(&mut executor.thinker, targets);
                    if candidates.listed(executor.thinker.view()).len() >= 2 * FEWEST_FOR_COLUMNS as usize {
                        self.consider_by_column(executor, index, &mut candidates, to_beat, running);
                    }
                    while let Some(target) = candidates.next(executor.thinker.view()) {
                        if !executor.tracer.leaves_out(target) {
                            executor.thinker.aim(Some(target));
                            self.consider(executor, index, Some(target), to_beat, running);
                        }
                    }
                    executor.thinker.aim(outer);
                }
                targets => self.consider(executor, index, targets.and(outer), to_beat, running),
            }
        }
        if self.has_proposals {
            self.hold_back_proposals(executor, first, current);
        }
        let (mut status, mut tries) = (None, 0);
        while status.is_none() && executor.scratch.challengers.len() > first {
            tries += 1;
            let challenger = match tries {
                TRIES_UNSORTED.. if self.among.is_none() => take_sorted(executor, first, tries == TRIES_UNSORTED),
                _ => self.take_best(executor, first, outer),
            };
            let used = Use { what: self.choices[challenger.choice].tactic, target: challenger.target };
            if self.goes_in_circles(executor, node, used) {
                Self::cycle(executor, node).block(used);
            } else {
                status = self.attempt(executor, node, challenger, current, outer);
            }
        }
        executor.scratch.challengers.truncate(first);
        status
    }

    /// An agent that would accept an interaction does not propose the same to another, and one that is in an interaction proposes
    /// only those of a higher rank.
    #[cold]
    fn hold_back_proposals(&self, executor: &mut Executor<impl Tracer>, first: usize, current: Option<Current>) {
        let (tactics, field) = (&executor.project.tactics, &mut executor.scratch.challengers);
        let tactic_of = |challenger: &Challenger| self.choices[challenger.choice].tactic;
        let answers =
            field[first..].iter().map(tactic_of).filter(|&tactic| matches!(tactics[tactic].kind, TacticKind::Answer));
        let answers: SmallVec<[_; 4]> = answers.collect();
        let is_a_side =
            |own: &Current| matches!(tactics[own.choice.tactic].kind, TacticKind::Proposal { .. } | TacticKind::Answer);
        let engaged = current.filter(is_a_side).map(|own| own.choice.rank);
        let is_overtaken = |one: &mut Challenger| match tactics[tactic_of(one)].kind {
            TacticKind::Proposal { answer, .. } => answers.contains(&answer) || Some(one.rank) <= engaged,
            _ => false,
        };
        field.extract_if(first.., is_overtaken).for_each(drop);
    }

    /// Lists a tactic as a challenger if it is good enough and no guard blocks it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn consider(
        &self,
        executor: &mut Executor<impl Tracer>,
        index: usize,
        target: Option<EntityId>,
        to_beat: ToBeat,
        running: Option<Use>,
    ) {
        let choice = &self.choices[index];
        let mut score = 1.0;
        if !self.is_step {
            let Some(threshold) = threshold_of(executor, choice) else { return };
            score = score_of(executor, choice);
            if !(to_beat.is_beaten_by(choice.rank, score) & (score > threshold)) {
                return;
            }
        }
        self.enlist(executor, Challenger { choice: index, target, rank: choice.rank, score }, running);
    }

    /// Like [`consider`](Self::consider) for every candidate of a long list, 64 at a time. It may leave them all.
    #[inline(never)]
    fn consider_by_column(
        &self,
        executor: &mut Executor<impl Tracer>,
        index: usize,
        candidates: &mut Candidates,
        to_beat: ToBeat,
        running: Option<Use>,
    ) {
        let (choice, world) = (&self.choices[index], executor.thinker.world);
        let is_served = !executor.is_traced() && !executor.thinker.view().has_frozen_rows();
        let Some(TargetSheet { sheet, score, bar }) = choice.target_sheet.as_deref().filter(|_| is_served) else {
            return;
        };
        let (tactic, mut columns) =
            (&executor.project.tactics[choice.tactic], std::mem::take(&mut executor.scratch.target_columns));
        let (mut handles, wide) = ([0; LANES], executor.scratch.wide_vectors);
        let least = if choice.rank > to_beat.rank { f32::NEG_INFINITY } else { to_beat.score };
        while !candidates.listed(executor.thinker.view()).is_empty() {
            let count @ 1.. = candidates.fill(executor.thinker.view(), &mut handles) else { continue };
            let (all, handles) = (LaneSet::MAX >> (LANES - count), &handles[..count]);
            let faulty = all
                & executor
                    .thinker
                    .read(|reader| TargetPass { reader, sheet, handles, columns: &mut columns }.run(wide));
            let [scores, bars] = [score, bar].map(|column| &columns.results[column.0 as usize]);
            let open = all & !faulty & lanes_where(|lane| bars[lane] != CLOSED);
            executor.thinker.dependencies.mask |=
                if open == 0 { tactic.bar.mask } else { tactic.bar.mask | tactic.score.mask };
            for lane in lanes(faulty | open & lanes_where(|lane| (scores[lane] > least) & (scores[lane] > bars[lane])))
            {
                let target = world.entities.get(handles[lane] as f32).map(|entity| entity.id);
                if faulty >> lane & 1 == 1 {
                    executor.thinker.aim(target);
                    self.consider(executor, index, target, to_beat, running);
                } else {
                    self.enlist(
                        executor,
                        Challenger { choice: index, target, rank: choice.rank, score: scores[lane] },
                        running,
                    );
                }
            }
        }
        executor.scratch.target_columns = columns;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn enlist(&self, executor: &mut Executor<impl Tracer>, challenger: Challenger, running: Option<Use>) {
        let used = Use { what: self.choices[challenger.choice].tactic, target: challenger.target };
        if running != Some(used) {
            // A check that knows the rules would go on confirming this think after the challenger has closed.
            *if self.check == 0 { &mut executor.tally.challenges } else { &mut executor.tally.transitions } += 1;
            if executor.blocker(used).is_none() {
                executor.scratch.challengers.push(challenger);
            }
        }
    }

    fn take_best(&self, executor: &mut Executor<impl Tracer>, first: usize, outer: Option<EntityId>) -> Challenger {
        let field = &executor.scratch.challengers;
        let mut chosen = (first..field.len()).fold(first, |best, other| {
            let to_beat = ToBeat { rank: field[best].rank, score: field[best].score };
            if to_beat.is_beaten_by(field[other].rank, field[other].score) { other } else { best }
        });
        if let Some(among) = &self.among {
            let best = field[chosen];
            executor.thinker.aim(outer);
            let least = best.score * share_of_best(executor, among);
            let chance =
                |other: &Challenger| if other.rank == best.rank && other.score >= least { other.score } else { 0.0 };
            let mut left = executor.roll() * executor.scratch.challengers[first..].iter().map(chance).sum::<f32>();
            let drawn = executor.scratch.challengers[first..].iter().position(|other| {
                left -= chance(other);
                left < 0.0
            });
            chosen = drawn.map_or(chosen, |drawn| first + drawn);
        }
        executor.scratch.challengers.remove(chosen)
    }

    /// Ticks a challenger while the running tactic is still untouched. `None` if it never began.
    fn attempt(
        &self,
        executor: &mut Executor<impl Tracer>,
        node: NodeId,
        Challenger { choice, target, .. }: Challenger,
        current: Option<Current>,
        outer: Option<EntityId>,
    ) -> Option<Status> {
        let choice = &self.choices[choice];
        let tactic = &executor.project.tactics[choice.tactic];
        let is_taken = current.is_some_and(|current| current.child == choice.node);
        let child = if is_taken { executor.brain.end(choice.node) } else { choice.node };
        executor.thinker.aim(target.or(outer));
        if self.is_step && has_ended(executor, choice) {
            return Some(Status::of(tactic.exit.is_some()));
        }
        let drawn = (!tactic.draws.is_empty()).then(|| Drawn::make(&tactic.draws, executor));
        let deadline = tactic.timeout.as_ref().map_or(0, |seconds| executor.deadline(seconds).max(1));
        let committed_until = tactic.min_duration.as_ref().map_or(0, |seconds| executor.deadline(seconds));
        let cooldown = tactic.cooldown.as_ref().map_or(0, |cooldown| executor.duration(&cooldown.seconds));

        let (before, notice) = (executor.tally, executor.scratch.commands.len());
        let id = TacticId(executor.project.tactics.id(choice.tactic));
        executor.scratch.commands.push(Command::Tactic { agent: executor.agent, tactic: id, target });
        let takeover = Takeover::begin(executor);
        let status = executor.tick_chosen(node, child);
        let had_nothing_to_do =
            executor.tally.idle_plans != before.idle_plans && executor.tally.effects == before.effects;
        if status == Status::Failure || (status == Status::Success && had_nothing_to_do && !self.is_step) {
            executor.scratch.commands.remove(notice);
            drawn.into_iter().for_each(|drawn| drawn.give_back(executor));
            return None;
        }
        executor.trace(node, |_| Note::Began(child));
        let has_written = executor.tally.writes != before.writes;

        if current.is_some() {
            note_swap(executor, node);
        }
        executor.thinker.aim(outer);
        takeover.halt(executor, node);
        executor.thinker.aim(target.or(outer));
        executor.statuses[node] = NodeStatus::at(node, child);
        let begun = Current { choice, child, target };
        if self.timed {
            *executor.word(node, Word::Target as usize) = target.map_or(0, |target| target.0);
            *executor.word(node, Word::Deadline as usize) = deadline;
            *executor.word(node, Word::CommittedUntil as usize) = committed_until;
            *executor.word(node, Word::CooldownLength as usize) = cooldown;
            tactic.cooldown.iter().for_each(|cooldown| executor.claim_cooldown(cooldown, child, has_written));
        }
        if !self.progress.is_empty() {
            Self::cycle(executor, node).record(begun.used());
        }
        if self.timed || !self.progress.is_empty() {
            executor.stay_awake()
        } else {
            executor.stay_awake_unless_confirmed(self.check)
        }
        Some(follow_tactic(executor, node, begun, status))
    }
}

/// Takes the best of the challengers from `first` on, which are kept with the best last.
fn take_sorted(executor: &mut Executor<impl Tracer>, first: usize, must_sort: bool) -> Challenger {
    let field = &mut executor.scratch.challengers;
    if must_sort {
        // Of equals, the earlier wins.
        field[first..].reverse();
        field[first..].sort_by(|a, b| a.rank.cmp(&b.rank).then(a.score.total_cmp(&b.score)));
    }
    field.swap_remove(field.len() - 1)
}

/// Whether the running tactic's target is still among its candidates.
#[cfg_attr(not(debug_assertions), inline(always))]
fn is_listed(executor: &mut Executor<impl Tracer>, current: Current) -> bool {
    let Some(targets) = current.choice.targets else { return true };
    let candidates = Candidates::of(&mut executor.thinker, targets);
    current.target.is_some_and(|target| candidates.contains(executor.thinker.view(), target))
}
