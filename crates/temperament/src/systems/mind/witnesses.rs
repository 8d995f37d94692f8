//! Events that those nearby see: each reaches each witness once, and goes no further.
//!
//! A tick tells only so many witnesses. Events that do not fit wait in order, and find theirs when their turn comes.

use std::collections::HashSet;

use super::definition::{Circle, Mind, Witnesses};
use super::experience::feel_for_another;
use super::mass_reaction::react_together;
use super::rest::stir_readers_of_shared_keys;
use super::sightings::{Sighting, Waiting};
use super::state::{is_leader, liking_for};
use crate::definitions::{Catalog, Parameter, Project};
use crate::engine::{Engine, frame_by_name};
use crate::store::{
    AgentHooks, AgentSlot, Among, Frame, NO_GROUP, Square, agents_by_square, lanes, lanes_where, whereabouts_of,
};
use crate::value::time::SECOND;
use crate::value::{EventIndex, Parts, Position, TableIndex};

/// Past this many waiting events, the oldest is told at once, whatever the budget. So none is ever lost.
const MOST_WAITING: usize = 10_000;

/// Looking at this many agents for a waiting event is as much work as telling one.
const LOOKS_PER_WITNESS: u64 = 16;

/// Stands for the place of a leader who has none. It is out of every radius.
const NOWHERE: Position = Position { x: f32::MAX, y: f32::MAX, z: f32::MAX };

pub(crate) fn witnesses_of(project: &Project, event: EventIndex) -> Option<&Witnesses> {
    project.systems[Mind].events[event.index()].effects.as_ref()?.witnesses.as_ref()
}

/// Raises the `on_enter` event of each state that an agent has entered since the last step.
pub(crate) fn step_entries(engine: &mut Engine) {
    let project = engine.definitions.project.clone();
    let Some((states, entered)) =
        project.systems[Mind].states.as_ref().and_then(|states| Some((states, states.entered?)))
    else {
        return;
    };
    let mut entries = std::mem::take(&mut engine.scratch[Mind].entries);
    for (index, block) in engine.blocks.iter_mut().enumerate() {
        let held = block.data.columns[project.keys[states.held].column as usize];
        let before = std::mem::replace(&mut block.data.columns[entered], held);
        let changed = lanes_where(|lane| held[lane] != before[lane]);
        entries.extend(lanes(changed & block.occupied).filter_map(|lane| {
            Some((states.named(held[lane])?.on_enter?, block.data.profiles[lane].order, AgentSlot::new(index, lane)))
        }));
    }
    entries.sort_unstable();
    for alike in entries.chunk_by(|a, b| a.0 == b.0) {
        let (event, slots) = (alike[0].0, alike.iter().map(|&(.., slot)| slot));
        let frame = frame_by_name(&project.events[event].parameters, |_| None);
        slots.clone().for_each(|slot| _ = Catalog::receive(&mut engine.editor_at(slot), event, 0, &frame));
        slots.for_each(|slot| tell_witnesses(engine, slot, event, 0, &frame));
        stir_readers_of_shared_keys(engine);
    }
    entries.clear();
    engine.scratch[Mind].entries = entries;
}

/// An event has happened to the agent in this slot. `source` is a handle.
pub(crate) fn tell_witnesses(engine: &mut Engine, slot: AgentSlot, event: EventIndex, source: u32, frame: &[Parts]) {
    let view = engine.view_at(slot);
    let Some(witnesses) = witnesses_of(view.project, event) else { return };
    let reaches_group = witnesses.if_leader.is_some() && is_leader(view);
    let Some(at) = view.position().or(reaches_group.then_some(NOWHERE)) else { return };
    let profile = view.profile();
    if witnesses.reach.is_within_group() && profile.group == NO_GROUP {
        return;
    }
    let sighting = Sighting {
        event,
        subject: view.entity(),
        order: profile.order,
        leads: is_leader(view),
        group: engine.world.groups[profile.group as usize].id,
        map: profile.map,
        at,
        spawned: engine.spawned,
    };
    let mut untold = None;
    if engine.world.systems[Mind].waiting.is_empty() {
        find_witnesses(engine, &sighting);
        let mut found = std::mem::take(&mut engine.scratch[Mind].witnesses);
        let told = found.len().min(budget_left(engine));
        tell(engine, &sighting, source, frame, found.drain(..told).map(|(.., slot)| slot));
        untold = Some(found.drain(..).rev().map(|(.., slot)| engine.view_at(slot).profile().id).collect::<Vec<_>>());
        engine.scratch[Mind].witnesses = found;
    }
    if untold.as_ref().is_none_or(|untold| !untold.is_empty()) {
        let waiting = Waiting::new(&engine.definitions.project, &engine.world, sighting, source, frame, untold);
        engine.world.systems[Mind].waiting.push_back(waiting);
        if engine.world.systems[Mind].waiting.len() > MOST_WAITING {
            tell_oldest(engine, usize::MAX);
        }
    }
}

/// Goes on with the events that wait, as far as the budget allows.
pub(crate) fn tell_waiting(engine: &mut Engine) {
    while !engine.world.systems[Mind].waiting.is_empty() && budget_left(engine) > 0 {
        tell_oldest(engine, budget_left(engine));
    }
}

/// Whether the clock is being moved by a second or more. That is no frame, so it has no budget to keep.
pub(crate) fn is_skipping(engine: &Engine) -> bool {
    engine.schedule.advance.as_ref().is_some_and(|advance| advance.end - advance.start >= SECOND)
}

fn budget_left(engine: &Engine) -> usize {
    let left = engine.settings.witnesses_per_tick.max(1).saturating_sub(engine.world.systems[Mind].spent);
    usize::try_from(left).ok().filter(|_| !is_skipping(engine)).unwrap_or(usize::MAX)
}

fn spend(engine: &mut Engine, work: u64) {
    if !is_skipping(engine) {
        let spent = &mut engine.world.systems[Mind].spent;
        *spent = spent.saturating_add(work);
    }
}

fn tell_oldest(engine: &mut Engine, most: usize) {
    let Some(mut waiting) = engine.world.systems[Mind].waiting.pop_front() else { return };
    let mut untold = waiting.untold.take().unwrap_or_else(|| {
        let looked_at = find_witnesses(engine, &waiting.sighting);
        spend(engine, looked_at / LOOKS_PER_WITNESS);
        engine.scratch[Mind].witnesses.iter().rev().map(|&(.., slot)| engine.view_at(slot).profile().id).collect()
    });
    let turn = untold.split_off(untold.len().saturating_sub(most));
    let slots: Vec<_> = turn.into_iter().rev().filter_map(|agent| engine.slot(agent).ok()).collect();
    spend(engine, u64::from(slots.is_empty()));
    let (source, frame) = waiting.source_and_frame(&engine.definitions.project, &mut engine.world);
    tell(engine, &waiting.sighting, source, &frame, slots.into_iter());
    if !untold.is_empty() {
        engine.world.systems[Mind].waiting.push_front(Waiting { untold: Some(untold), ..waiting });
    }
}

/// Leaves the witnesses in the scratch, by square and then in agent order. Gives how many agents it looked at.
fn find_witnesses(engine: &mut Engine, sighting: &Sighting) -> u64 {
    let (scratch, blocks) = (&mut engine.scratch[Mind], &engine.blocks);
    scratch.witnesses.clear();
    let Some(&Witnesses { reach, if_leader, .. }) = witnesses_of(&engine.definitions.project, sighting.event) else {
        return 0;
    };
    let (mut looked_at, up) = (0, engine.world.up);
    let mut look_at = |slot: AgentSlot| {
        looked_at += 1;
        let order = blocks[slot.block()].data.profiles[slot.lane()].order;
        if let Some(other) = whereabouts_of(blocks, slot)
            && (other.map == sighting.map && other.at.distance(sighting.at) <= reach.radius)
            && (order != sighting.order && order < sighting.spawned)
        {
            scratch.witnesses.push((Square::of(other.map, other.at, reach.radius, up), order, slot));
        }
    };
    let among = match (reach.among, engine.world.groups.find(sighting.group).filter(|&group| group != NO_GROUP)) {
        (Circle::Everyone, _) | (Circle::Others, None) => Some(Among::All),
        (Circle::Others, Some(group)) => Some(Among::AllBut(group)),
        (Circle::Group, group) => group.map(Among::Group),
        (Circle::Leader, group) => {
            let leader = group.and_then(|group| engine.world.groups[group as usize].leader);
            leader.and_then(|leader| engine.slots.get(leader.0)).into_iter().for_each(|&slot| look_at(slot));
            None
        }
    };
    if let Some(among) = among.filter(|_| sighting.at != NOWHERE) {
        let squares = agents_by_square(&mut engine.world, blocks, shared_side(reach.radius));
        squares.near(sighting.map, sighting.at, reach.radius, among).map(AgentSlot::numbered).for_each(look_at);
    }
    scratch.witnesses.sort_unstable();
    // What happens to a leader reaches its whole group, however far away.
    if let Some(group) = engine.world.groups.find(sighting.group).filter(|_| sighting.leads && if_leader.is_some()) {
        let near: HashSet<u64> = scratch.witnesses.iter().map(|&(_, order, _)| order).collect();
        let members = engine.world.groups[group as usize].members.range(..sighting.spawned);
        let far = members.filter(|(order, _)| **order != sighting.order && !near.contains(order));
        let square = Square::of(sighting.map, Position::default(), reach.radius, up);
        scratch.witnesses.extend(far.filter_map(|(&order, agent)| Some((square, order, *engine.slots.get(agent.0)?))));
    }
    scratch.neighbours_checked += looked_at;
    looked_at
}

/// The next power of two, so that events with many different radii share a few grids.
fn shared_side(radius: f32) -> f32 {
    const FRACTION: u32 = (1 << (f32::MANTISSA_DIGITS - 1)) - 1;
    f32::from_bits((radius.to_bits() + FRACTION) & !FRACTION)
}

fn tell(
    engine: &mut Engine,
    sighting: &Sighting,
    source: u32,
    given: &[Parts],
    slots: impl Iterator<Item = AgentSlot>,
) {
    let mut slots = slots.peekable();
    if slots.peek().is_none() {
        return;
    }
    let project = engine.definitions.project.clone();
    let Some(witnesses) = witnesses_of(&project, sighting.event) else { return };
    let own = project.events[sighting.event].parameters.iter().zip(given);
    let with_frame = |seen: EventIndex| -> (EventIndex, Frame) {
        let frame = frame_by_name(&project.events[seen].parameters, |wanted| {
            let is_same = |own: &Parameter| own.name == wanted.name && own.value_type == wanted.value_type;
            own.clone().find(|(own, _)| is_same(own)).map(|(_, parts)| *parts)
        });
        (seen, frame)
    };
    let (for_anyone, for_the_led) = (witnesses.event.map(with_frame), witnesses.if_leader.map(with_frame));
    let led = engine.world.groups.find(sighting.group).filter(|&group| sighting.leads && group != NO_GROUP);
    let subject = engine.world.entities.handle_or_none(sighting.subject);
    let mut told = std::mem::take(&mut engine.scratch[Mind].told);
    told.extend(slots);
    spend(engine, told.len() as u64);
    engine.scratch[Mind].witnesses_told += told.len() as u64;
    if let Some((seen, frame)) = for_anyone.as_ref().filter(|_| led.is_none() || for_the_led.is_none())
        && react_together(engine, &mut told, *seen, subject, frame)
    {
        told.clear();
    }
    for slot in told.drain(..) {
        let mut editor = engine.editor_at(slot);
        match for_the_led.as_ref().filter(|_| led == Some(editor.profile().group)).or(for_anyone.as_ref()) {
            Some((seen, frame)) => _ = Catalog::receive(&mut editor, *seen, subject, frame),
            None => {
                let liking = sighting.subject.map_or(0.0, |subject| liking_for(editor.view(), subject));
                feel_for_another(&mut editor, sighting.event, source, liking, given);
            }
        }
    }
    engine.scratch[Mind].told = told;
}

/// Ends a tick: reports its work, and gives the next a whole budget.
pub(crate) fn close_tick(engine: &mut Engine) {
    let (counters, scratch) = (&mut engine.schedule.counters, &mut engine.scratch[Mind]);
    counters.witnesses_told = std::mem::take(&mut scratch.witnesses_told);
    counters.neighbours_checked = std::mem::take(&mut scratch.neighbours_checked);
    counters.events_waiting = engine.world.systems[Mind].waiting.len() as u64;
    engine.world.systems[Mind].spent = 0;
}
