//! One tick's thinking: who is due, in what order, and gathering the results.

use super::concerns::wake_the_concerned;
use super::deferral::defer_all_but;
use super::fields::write_field;
use super::hooks::TickHooks;
use super::jobs::run_jobs;
use super::messages::{deliver_messages, reset_group_cooldowns};
use super::mirrors::mirror_fields;
use super::reservations::hand_out_tokens;
use super::schedule::{Schedule, Sensing};
use super::state::Engine;
use super::turns::{settle_turn, think_in_turn};
use crate::commands::Command;
use crate::definitions::{Catalog, Character, NodeId};
use crate::exec::{Counters, Settings, SharedWrite, Tick, Worker};
use crate::formula::DirtyMask;
use crate::store::{AgentSlot, Block, lanes, lanes_where};
use crate::value::time::NEVER;
use crate::value::{AgentId, TacticId, Time};

impl Engine {
    pub(crate) fn think(&mut self) {
        // A tick shares out work many times. From inside the pool, it waits for a thread to wake only once.
        #[cfg(feature = "rayon")]
        if let Some(pool) = self.workers.divide(self.blocks.len()).and_then(|_| self.workers.pool.clone()) {
            return pool.install(|| self.think_here());
        }
        self.think_here();
    }

    fn think_here(&mut self) {
        let first = self.commands.len();
        self.schedule.sensing = Sensing::default();
        self.sweep_texts();
        mirror_fields(self);
        Catalog::before_think(self);
        run_jobs(self);
        self.find_due();
        self.think_freely();
        reset_group_cooldowns(self);
        think_in_turn(self);
        hand_out_tokens(self);
        self.scheduler.end_tick(self.world.now, self.schedule.counters.deferred > 0);
        self.take_effect(first);
        Catalog::after_think(self, first);
        self.schedule.last_think = self.world.now;
    }

    /// Carries out what brains have left with the workers. Their commands are queued from position `first` on.
    fn take_effect(&mut self, first: usize) {
        self.gather();
        if self.definitions.project.instants_raise_events {
            (first..self.commands.len()).for_each(|position| _ = self.raise_for_instant(position));
        }
        deliver_messages(self);
    }

    fn find_due(&mut self) {
        wake_the_concerned(self);
        let (now, changed) = (self.world.now, std::mem::take(&mut self.world.changed));
        let (mut due, mut with_brains) = (0, 0);
        for block in &mut self.blocks {
            let character = self.definitions.project.character(block.data.character);
            if character.program.brain.nodes.is_empty() {
                continue;
            }
            block.rouse(now, changed);
            block.ready |= block.slow_turns(character, self.schedule.last_think, now);
            let awake = if self.settings.sleep { block.awake | block.reported } else { block.occupied };
            block.may_think = (block.ready | !block.slow) & !block.paused;
            block.due = awake & block.may_think;
            (block.ready, block.confirmed) = (0, 0);
            due += u64::from(block.due.count_ones());
            with_brains += u64::from(block.occupied.count_ones());
        }
        let thinks = due.min(self.settings.thinks_per_tick);
        self.schedule.counters =
            Counters { thinks, sleeps: with_brains - due, deferred: due - thinks, ..Counters::default() };
        if thinks < due {
            defer_all_but(self, thinks as usize);
        }
    }

    fn think_freely(&mut self) {
        let tick = Tick { project: &self.definitions.project, world: &self.world, settings: &self.settings };
        self.workers.run(&mut self.blocks, |worker, blocks| worker.think_freely(tick, blocks));
    }

    /// Queues the commands and makes the shared writes, both in agent order.
    fn gather(&mut self) {
        let (Schedule { batches, writes, .. }, workers) = (&mut self.schedule, &mut self.workers.all);
        let all_batches = || workers.iter().flat_map(|worker| &worker.scratch.batches);
        if !all_batches().is_sorted_by_key(|batch| batch.order) {
            for (index, worker) in workers.iter().enumerate() {
                batches.extend(worker.scratch.batches.iter().map(|&batch| (batch, index)));
            }
            batches.sort_unstable_by_key(|(batch, _)| (batch.order, batch.start));
            let taken = Command::Tactic { agent: AgentId::default(), tactic: TacticId(0), target: None };
            for (batch, worker) in batches.drain(..) {
                let commands = &mut workers[worker].scratch.executor.commands[batch.start as usize..batch.end as usize];
                self.commands.extend(commands.iter_mut().map(|command| std::mem::replace(command, taken.clone())));
            }
            workers.iter_mut().for_each(|worker| worker.scratch.executor.commands.clear());
        }
        if let ([only], true) = (&mut workers[..], self.commands.is_empty()) {
            std::mem::swap(&mut self.commands, &mut only.scratch.executor.commands);
        }
        for Worker { scratch, .. } in workers {
            self.commands.append(&mut scratch.executor.commands);
            scratch.batches.clear();
            let first = writes.len();
            writes.extend(scratch.thinker.writes.drain(..).zip(first..));
            self.feedback.append(&mut scratch.thinker.feedback);
            self.warnings.extend(scratch.thinker.warnings.drain(..));
        }
        writes.sort_unstable_by_key(|(write, position)| (write.order, *position));
        let mut writes = std::mem::take(writes);
        for (SharedWrite { group, holder, key, edit, .. }, _) in writes.drain(..) {
            match holder {
                Some(holder) => write_field(self, holder, key, edit),
                None => self.world.apply(&self.definitions.project, group, key, edit),
            }
        }
        self.schedule.writes = writes;
    }

    /// Halts a node of an agent's brain at once, whatever runs below it, with the reason `removed`.
    pub(crate) fn abandon(&mut self, slot: AgentSlot, node: NodeId) {
        let tick = Tick { project: &self.definitions.project, world: &self.world, settings: &self.settings };
        let (block, scratch) = (&mut self.blocks[slot.block()], &mut self.workers.first().scratch);
        let character = tick.project.character(block.data.character);
        if node < character.program.brain.nodes.len() {
            let (first, cleans_up) = (self.commands.len(), character.program.brain.cleans_up);
            scratch.thinker.turn.begin(0);
            scratch.executor(tick, character, block, slot.lane(), Some(&self.scheduler), ()).abandon(node);
            self.commands.append(&mut scratch.executor.commands);
            // No answer would be of use to it now.
            scratch.thinker.turn.has_requests = false;
            settle_turn(self, slot);
            if cleans_up {
                self.take_effect(first);
            }
        }
    }
}

impl Block {
    /// Wakes the agents whose alarm has come, or who depend on something shared that has changed.
    fn rouse(&mut self, now: Time, changed: DirtyMask) {
        let resting = self.occupied & (!self.awake | self.settled);
        if resting != 0 && changed != DirtyMask::NOTHING {
            self.awake |= resting & lanes_where(|lane| self.masks[lane].overlaps(changed));
            self.settled &= !lanes_where(|lane| self.unchecked_masks[lane].overlaps(changed));
        }
        if self.next_alarm <= now {
            self.next_alarm = NEVER;
            for lane in lanes(resting) {
                match self.alarms[lane] {
                    alarm if alarm <= now => self.wake(lane),
                    alarm => self.next_alarm = self.next_alarm.min(alarm),
                }
            }
        }
    }

    /// The slow agents whose turn falls after `then` and by `now`. Turns are spread evenly over the interval.
    fn slow_turns(&self, character: &Character, then: Time, now: Time) -> u64 {
        lanes(self.slow).fold(0, |turns, lane| {
            let profile = &self.data.profiles[lane];
            let every = character.detail(profile.detail).every.max(1);
            let phase =
                ((u128::from(profile.order.wrapping_mul(0x9e37_79b9_7f4a_7c15)) * u128::from(every)) >> 64) as Time;
            turns | u64::from((now + phase) % every < now - then) << lane
        })
    }
}

impl Engine {
    pub(crate) fn settings(&self) -> Settings {
        self.settings
    }

    pub(crate) fn configure(&mut self, settings: Settings) {
        if settings.sleep != self.settings.sleep {
            // What agents depend on is kept exactly only while they may sleep.
            self.blocks.iter_mut().for_each(|block| (block.awake, block.settled) = (block.occupied, 0));
        }
        self.settings = Settings {
            thinks_per_tick: settings.thinks_per_tick.max(1),
            expansions_per_tick: settings.expansions_per_tick.max(1),
            expansions_per_agent: settings.expansions_per_agent.max(1),
            search_memory: settings.search_memory.max(1),
            route_requests_per_tick: settings.route_requests_per_tick.max(1),
            sense_checks_per_tick: settings.sense_checks_per_tick.max(1),
            rays_per_tick: settings.rays_per_tick.max(1),
            ..settings
        };
        self.world.choose_up(settings.y_is_up);
    }

    pub(crate) fn counters(&self) -> Counters {
        let (scheduler, (searches, expansions)) = (&self.scheduler, self.scheduler.work());
        let (waiting, longest_wait) = (scheduler.waiting(), scheduler.longest_wait());
        let Sensing { checks: sense_checks, looks, sounds_waiting } = self.schedule.sensing;
        Counters {
            searches,
            expansions,
            waiting,
            longest_wait,
            sense_checks,
            looks,
            sounds_waiting,
            ..self.schedule.counters
        }
    }

    #[cfg(feature = "rayon")]
    pub(crate) fn set_thread_pool(&mut self, pool: Option<std::sync::Arc<rayon::ThreadPool>>) {
        self.workers.pool = pool;
    }
}
