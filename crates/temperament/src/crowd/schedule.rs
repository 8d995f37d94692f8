//! One tick's thinking: who is due, in what order, and gathering the results.

use super::Crowd;
use super::block::{Block, Seat, lanes};
use super::columns::lanes_where;
use super::record::Call;
use super::settings::Counters;
use super::thinker::SharedWrite;
use super::worker::{Batch, Tick, Worker};
use crate::decide::{Command, NodeIndex};
use crate::definitions::Character;
use crate::formula::Watch;
use crate::value::time::NEVER;
use crate::value::{AgentId, TacticId, Time};

#[derive(Debug, Default)]
pub(super) struct Schedule {
    pub counters: Counters,
    /// When the crowd last thought.
    pub last_think: Time,
    /// The first in agent order to think when not all can.
    pub first_in_line: u64,
    /// Due agents, each with its distance in agent order from whoever is first.
    line: Vec<(u64, Seat)>,
    batches: Vec<(Batch, usize)>,
    writes: Vec<(SharedWrite, usize)>,
}

impl Crowd {
    /// Lets every agent that has reason to think do so, and queues their commands.
    pub fn think(&mut self) {
        let first = self.commands.len();
        self.sweep_texts();
        self.mirror_fields();
        self.give_notices();
        self.find_due();
        self.think_freely();
        self.think_in_turn();
        self.gather();
        self.feed_back(first);
        self.schedule.last_think = self.world.now;
        if let Some(tape) = &mut self.recorder {
            tape.calls.push(Call::Think(self.commands[first..].to_vec()));
        }
    }

    fn find_due(&mut self) {
        let (now, changed) = (self.world.now, std::mem::take(&mut self.world.changed));
        let (mut due, mut with_brains) = (0, 0);
        for block in &mut self.blocks {
            let character = self.definitions.project.character(block.minds.character);
            if character.program.brain.nodes.is_empty() {
                continue;
            }
            block.rouse(now, changed);
            block.ready |= block.slow_turns(character, self.schedule.last_think, now);
            let awake = if self.settings.sleep { block.awake | block.reported } else { block.occupied };
            block.due = awake & (block.ready | !block.slow);
            block.ready = 0;
            due += u64::from(block.due.count_ones());
            with_brains += u64::from(block.occupied.count_ones());
        }
        let thinks = due.min(self.settings.thinks_per_tick);
        self.schedule.counters =
            Counters { thinks, sleeps: with_brains - due, deferred: due - thinks, ..Counters::default() };
        if thinks < due {
            self.defer_all_but(thinks as usize);
        }
    }

    /// Lines up the due agents of some blocks, counting agent order from `first`.
    fn line_up(&mut self, first: u64, wanted: impl Fn(&Character) -> bool) {
        self.schedule.line.clear();
        for (index, block) in self.blocks.iter().enumerate().filter(|(_, block)| block.due != 0) {
            if wanted(self.definitions.project.character(block.minds.character)) {
                let place =
                    |lane: usize| (block.minds.profiles[lane].order.wrapping_sub(first), Seat::new(index, lane));
                self.schedule.line.extend(lanes(block.due).map(place));
            }
        }
    }

    /// Whoever is left out first is first in line on the next tick.
    fn defer_all_but(&mut self, count: usize) {
        let first = self.schedule.first_in_line;
        self.line_up(first, |_| true);
        self.schedule.line.select_nth_unstable(count);
        self.schedule.first_in_line = self.schedule.line[count].0.wrapping_add(first);
        for &(_, seat) in &self.schedule.line[count..] {
            let block = &mut self.blocks[seat.block()];
            block.due &= !(1 << seat.lane());
            block.attend(seat.lane());
        }
    }

    fn think_freely(&mut self) {
        let tick = Tick { project: &self.definitions.project, world: &self.world, settings: &self.settings };
        self.team.run(&mut self.blocks, |worker, blocks| worker.think_freely(tick, blocks));
    }

    fn think_in_turn(&mut self) {
        self.line_up(self.commons.workshops.first_in_line, |character| character.program.takes_turns);
        self.schedule.line.sort_unstable();
        self.commons.workshops.begin_tick(self.settings.expansions_per_tick);
        let tick = Tick { project: &self.definitions.project, world: &self.world, settings: &self.settings };
        let bench = &mut self.team.first().bench;
        for &(_, seat) in &self.schedule.line {
            self.commons.workshops.begin_turn(self.settings.expansions_per_agent);
            bench.take_turn(tick, &mut self.blocks[seat.block()], seat.lane(), &mut self.commons);
            self.blocks[seat.block()].hurry_search(seat.lane());
        }
        let counters = &mut self.schedule.counters;
        (counters.searches, counters.expansions) = self.commons.workshops.end_tick();
    }

    /// Queues the commands and makes the shared writes, both in agent order.
    fn gather(&mut self) {
        let (Schedule { batches, writes, .. }, workers) = (&mut self.schedule, &mut self.team.workers);
        let all_batches = || workers.iter().flat_map(|worker| &worker.bench.batches);
        if !all_batches().is_sorted_by_key(|batch| batch.order) {
            for (index, worker) in workers.iter().enumerate() {
                batches.extend(worker.bench.batches.iter().map(|&batch| (batch, index)));
            }
            batches.sort_unstable_by_key(|(batch, _)| batch.order);
            let taken = Command::Tactic { agent: AgentId::default(), tactic: TacticId(0), target: None };
            for (batch, worker) in batches.drain(..) {
                let commands = &mut workers[worker].bench.scratch.commands[batch.start as usize..batch.end as usize];
                self.commands.extend(commands.iter_mut().map(|command| std::mem::replace(command, taken.clone())));
            }
            workers.iter_mut().for_each(|worker| worker.bench.scratch.commands.clear());
        }
        if let ([only], true) = (&mut workers[..], self.commands.is_empty()) {
            std::mem::swap(&mut self.commands, &mut only.bench.scratch.commands);
        }
        for Worker { bench, .. } in workers {
            self.commands.append(&mut bench.scratch.commands);
            bench.batches.clear();
            let first = writes.len();
            writes.extend(bench.desk.writes.drain(..).zip(first..));
            self.inner.feedback.append(&mut bench.desk.feedback);
            self.warnings.extend(bench.desk.warnings.drain(..));
        }
        writes.sort_unstable_by_key(|(write, position)| (write.order, *position));
        for (SharedWrite { group, key, edit, .. }, _) in writes.drain(..) {
            self.world.apply(&self.definitions.project, group, key, edit);
        }
    }

    /// Halts a node of an agent's brain at once, whatever runs below it, with the reason `removed`.
    pub(super) fn abandon(&mut self, seat: Seat, node: NodeIndex) {
        let tick = Tick { project: &self.definitions.project, world: &self.world, settings: &self.settings };
        let (block, bench) = (&mut self.blocks[seat.block()], &mut self.team.first().bench);
        let character = tick.project.character(block.minds.character);
        if node < character.program.brain.nodes.len() {
            bench.executor(tick, character, block, seat.lane(), Some(&mut self.commons)).abandon(node);
            self.commands.append(&mut bench.scratch.commands);
        }
    }
}

impl Block {
    /// Wakes the agents whose alarm has come, or who watch something shared that has changed.
    fn rouse(&mut self, now: Time, changed: Watch) {
        let resting = self.occupied & (!self.awake | self.settled);
        if resting != 0 && changed != Watch::NOTHING {
            self.awake |= resting & lanes_where(|lane| self.watches[lane].overlaps(changed));
            self.settled &= !lanes_where(|lane| self.unchecked_watches[lane].overlaps(changed));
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
            let profile = &self.minds.profiles[lane];
            let every = character.detail(profile.detail).every.max(1);
            let phase =
                ((u128::from(profile.order.wrapping_mul(0x9e37_79b9_7f4a_7c15)) * u128::from(every)) >> 64) as Time;
            turns | u64::from((now + phase) % every < now - then) << lane
        })
    }
}
