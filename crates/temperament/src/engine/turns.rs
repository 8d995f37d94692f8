//! The thinks of the agents that search or claim. Each sees what the agents spawned before it have claimed and spent.

use smallvec::SmallVec;

use super::state::Engine;
use crate::commands::Command;
use crate::exec::{Stake, Tick};
use crate::route::Destination;
use crate::store::{AgentSlot, Block, LaneSet, assign, lanes};

/// With fewer due than this, thinking ahead on other threads costs more than it saves.
const FEWEST_FOR_THREADS: usize = 16;

const FETCHED_TOGETHER: usize = 64;

pub(super) fn think_in_turn(engine: &mut Engine) {
    let mut line = std::mem::take(&mut engine.schedule.line);
    line.clear();
    line_up(engine, &mut line, |block| block.due, None);
    line.sort_unstable();
    let mut ahead = std::mem::take(&mut engine.schedule.ahead);
    if line.len() >= FEWEST_FOR_THREADS {
        think_ahead(engine, &mut ahead);
    }

    // Sleepers join the line only once there is a change that could wake them.
    let (mut position, mut has_sleepers, is_thought_ahead) = (0, false, 2 * ahead.len() > line.len());
    loop {
        if position % FETCHED_TOGETHER == 0 && !is_thought_ahead {
            fetch(engine, &line[position..line.len().min(position + FETCHED_TOGETHER)]);
        }
        if !has_sleepers && engine.scheduler.claims.has_changed() {
            let last = line[..position].last().map(|(order, _)| *order);
            line_up(engine, &mut line, |block| block.watching & !block.due, last);
            line[position..].sort_unstable();
            has_sleepers = true;
        }
        let Some(&(order, slot)) = line.get(position) else { break };
        position += 1;
        if engine.blocks[slot.block()].due >> slot.lane() & 1 == 1 {
            let own = ahead.pop_if(|(next, ..)| *next == order);
            take_turn(engine, slot, own.map(|(_, worker, index)| (worker, index)));
        } else if wake_for_claims(engine, slot) {
            take_turn(engine, slot, None);
        }
    }
    (engine.schedule.line, engine.schedule.ahead) = (line, ahead);
}

/// Loads the state of those who are next in line.
fn fetch(engine: &Engine, next: &[(u64, AgentSlot)]) {
    let mut by_block = SmallVec::<[(usize, LaneSet); FETCHED_TOGETHER]>::new();
    for (_, slot) in next {
        match by_block.iter_mut().find(|(block, _)| *block == slot.block()) {
            Some((_, agents)) => *agents |= 1 << slot.lane(),
            None => by_block.push((slot.block(), 1 << slot.lane())),
        }
    }
    for (block, agents) in by_block.into_iter().map(|(block, agents)| (&engine.blocks[block], agents)) {
        block.fetch(&engine.definitions.project.character(block.data.character).program.brain, agents & block.due);
    }
}

/// Adds some of the agents that take turns, of those `after` a place in agent order.
fn line_up(engine: &Engine, line: &mut Vec<(u64, AgentSlot)>, wanted: impl Fn(&Block) -> LaneSet, after: Option<u64>) {
    for (index, block) in engine.blocks.iter().enumerate().filter(|(_, block)| wanted(block) != 0) {
        if engine.definitions.project.character(block.data.character).program.takes_turns {
            let place = |lane: usize| (block.data.profiles[lane].order, AgentSlot::new(index, lane));
            line.extend(lanes(wanted(block)).map(place).filter(|(order, _)| Some(*order) > after));
        }
    }
}

/// With threads, lists the thinks ahead, each with its worker and its position there. The first agent's is last.
fn think_ahead(engine: &mut Engine, ahead: &mut Vec<(u64, usize, usize)>) {
    let project = &engine.definitions.project;
    let gains = |block: &Block| block.due != 0 && project.character(block.data.character).program.thinks_ahead;
    if engine.workers.divide(engine.blocks.len()).is_none() || !engine.blocks.iter().any(gains) {
        return;
    }
    let tick = Tick { project: &engine.definitions.project, world: &engine.world, settings: &engine.settings };
    let (scheduler, stake) = (&engine.scheduler, &Stake::default());
    engine.workers.run(&mut engine.blocks, |worker, blocks| {
        worker.speculations.think_ahead(&mut worker.scratch, tick, scheduler, stake, blocks)
    });
    for (worker, speculations) in engine.workers.all.iter_mut().map(|worker| &mut worker.speculations).enumerate() {
        let count = std::mem::take(&mut speculations.count);
        ahead.extend(speculations.all[..count].iter().enumerate().map(|(index, own)| (own.order, worker, index)));
    }
    ahead.sort_unstable_by(|a, b| b.cmp(a));
}

/// Wakes a sleeper, or an agent that a check has confirmed, if a claim is no longer as it saw it.
/// Gives whether it thinks in this very tick.
fn wake_for_claims(engine: &mut Engine, slot: AgentSlot) -> bool {
    let (block, lane, scheduler) = (&mut engine.blocks[slot.block()], slot.lane(), &mut engine.scheduler);
    if block.watches[lane].as_ref().is_none_or(|watch| scheduler.watches.holds(watch, &scheduler.claims)) {
        return false;
    }
    block.wake(lane);
    assign(&mut block.watching, lane, false);
    assign(&mut block.kept.agents, lane, false);
    if block.confirmed >> lane & 1 == 1 {
        // It was due, and has been counted.
        return true;
    }
    let counters = &mut engine.schedule.counters;
    let thinks_now = block.may_think >> lane & 1 == 1 && counters.thinks < engine.settings.thinks_per_tick;
    if thinks_now {
        (counters.thinks, counters.sleeps) = (counters.thinks + 1, counters.sleeps.saturating_sub(1));
    }
    thinks_now
}

fn take_turn(engine: &mut Engine, slot: AgentSlot, ahead: Option<(usize, usize)>) {
    let (block, lane, scheduler) = (&mut engine.blocks[slot.block()], slot.lane(), &mut engine.scheduler);
    let tick = Tick { project: &engine.definitions.project, world: &engine.world, settings: &engine.settings };
    let (first, others) = engine.workers.first_and_others();
    let ahead = ahead.map(|(worker, index)| match worker.checked_sub(1) {
        Some(other) => &mut others[other].speculations.all[index],
        None => &mut first.speculations.all[index],
    });
    match ahead {
        Some(ahead) if ahead.holds(scheduler) => ahead.keep(&mut first.scratch),
        ahead => {
            let brain = &tick.project.character(block.data.character).program.brain;
            ahead.into_iter().for_each(|ahead| ahead.undo(scheduler, brain, block, lane));
            let allowance = scheduler.jobs.allowance(block.data.profiles[lane].order);
            first.scratch.take_turn(tick, block, lane, scheduler, allowance);
        }
    }

    let seen = &first.scratch.thinker.turn.claims.seen;
    let is_watching = (!block.awake | block.settled) >> lane & 1 == 1 && !seen.is_empty();
    assign(&mut block.watching, lane, is_watching);
    if is_watching {
        scheduler.watches.set(&mut block.watches[lane], seen);
    }
    settle_turn(engine, slot);
}

/// Settles the turn that the first worker holds. Requests for routes are sent at once if no others wait.
pub(super) fn settle_turn(engine: &mut Engine, slot: AgentSlot) {
    let (scratch, scheduler) = (&mut engine.workers.first().scratch, &mut engine.scheduler);
    let profile = &mut engine.blocks[slot.block()].data.profiles[slot.lane()];
    let client = profile.client();
    scheduler.settle(client, &mut scratch.thinker.turn);
    if std::mem::take(&mut scratch.thinker.turn.has_rays) {
        engine.schedule.ray_askers.push(client.id);
    }
    if !scratch.thinker.turn.has_requests {
        return;
    }
    let (searches, requests) = (&mut profile.extras_mut().searches, &mut scheduler.requests);
    let (agent, start) = (client.id, scratch.executor.commands.len());
    let (commands, count) = (&mut scratch.executor.commands, searches.unsent_requests().min(requests.left));
    let request = |(from, Destination { at, within })| Command::RouteRequest { agent, from, to: at, within };
    if count == searches.unsent_requests() {
        commands.extend(searches.send_requests().map(request));
    } else {
        commands.extend(std::iter::from_fn(|| searches.send_request()).take(count as usize).map(request));
        requests.join(agent, client.order, client.priority, scheduler.tick);
    }
    requests.left -= count;
    scratch.note_batch(client.order, start);
}
