//! Moving each interaction on after a think.
//!
//! It goes by what the two agents' nodes are doing, and not by what they say. So whatever ends one side, be it a
//! rival tactic, a removal or a reload, releases the other.

use std::collections::HashSet;

use super::definition::{Interaction, InteractionState, Interactions, Meeting, Past};
use super::sides::{Side, slot_of};
use crate::commands::Command;
use crate::definitions::{Project, TacticKind};
use crate::engine::{Engine, has_considered, is_paused, why_unwilling};
use crate::formula::Expr;
use crate::nodes::{Cue, SideWord};
use crate::store::{AgentSlot, Edit};
use crate::systems::social::pass_on_facts;
use crate::value::{EntityId, IdMap, KeyIndex, time};

/// How many ended interactions an agent keeps for explanations.
const MOST_PAST: usize = 4;

/// How an interaction has ended, and why.
type Ending = (InteractionState, String);

/// For each person in an accepted interaction, that interaction and the other person.
type Engaged = IdMap<(u32, EntityId)>;

/// `first` is the position of the think's first command.
pub(super) fn move_meetings_on(engine: &mut Engine, project: &Project, first: usize) {
    let mut meetings = std::mem::take(&mut engine.world.systems[Interactions]);
    // Moving one meeting on wakes its agents, after which it no longer shows that they have thought.
    for meeting in meetings.iter_mut().filter(|meeting| meeting.cue == Cue::WAIT) {
        let asked = slot_of(engine, meeting.people[1]);
        meeting.is_heard |= asked.is_some_and(|asked| has_considered(engine, asked));
    }
    meetings.retain_mut(|meeting| {
        let ending = step(engine, &project.systems[Interactions][meeting.interaction], meeting);
        ending.map(|ending| end(engine, project, meeting, ending, true)).is_none()
    });
    let (mut open, mut just_asked) = (None::<HashSet<_>>, HashSet::new());
    for position in first..engine.commands.len() {
        let Command::Tactic { agent, tactic, target: Some(other) } = engine.commands[position] else { continue };
        let (Some(tactic), Ok(slot)) = (project.tactics.find_id(tactic.0), engine.slot(agent)) else { continue };
        let is_a_side = matches!(project.tactics[tactic].kind, TacticKind::Proposal { .. } | TacticKind::Answer);
        let Some(side) = is_a_side.then(|| Side::find(engine, slot, tactic, other, Cue::NONE)).flatten() else {
            continue;
        };
        let name = project.tactics.name(tactic);
        let Some(index) = project.systems[Interactions].find(name) else {
            // An answer to a proposal that has been withdrawn.
            let targets = project.tactics[tactic].targets;
            targets.into_iter().for_each(|targets| set_listed(engine, slot, targets.key, other, false));
            side.cue(engine, Cue::FAIL);
            continue;
        };
        let open = open.get_or_insert_with(|| meetings.iter().map(|one| (one.interaction, one.people)).collect());
        // The earlier proposal goes first, or all who want to talk would wait for one another.
        if engine.view_at(slot).entity().is_some_and(|own| just_asked.contains(&(index, own))) {
            side.cue(engine, Cue::WITHDRAW);
        } else if let Some(meeting) = propose(engine, project, (index, side, other), open) {
            just_asked.insert((index, other));
            meetings.push(meeting);
        }
    }
    decline_for_the_engaged(engine, project, &mut meetings);
    engine.world.systems[Interactions] = meetings;
}

fn propose(
    engine: &mut Engine,
    project: &Project,
    (index, side, other): (u32, Side, EntityId),
    open: &mut HashSet<(u32, [EntityId; 2])>,
) -> Option<Meeting> {
    let (interaction, now) = (&project.systems[Interactions][index], engine.world.now);
    let (own, asked) = (engine.view_at(side.slot).entity(), slot_of(engine, other));
    // Nobody asks someone whose own proposal it has yet to answer.
    let is_new =
        |&own: &EntityId| own != other && !open.contains(&(index, [other, own])) && open.insert((index, [own, other]));
    let maps = [Some(side.slot), asked].map(|slot| engine.view_at(slot?).profile().map);
    let is_elsewhere = matches!(maps, [Some(own), Some(other)] if own != other);
    let Some((own, asked)) = asked.filter(|_| !is_elsewhere).and_then(|asked| Some((own.filter(is_new)?, asked)))
    else {
        side.cue(engine, Cue::FAIL);
        let reason = match (own, asked) {
            (None, _) => "the proposer is no entity, so nobody can answer it",
            (_, None) => "that is not an agent",
            _ if is_elsewhere => "it is on another map",
            _ => return None,
        };
        remember(engine, side.slot, index, (other, true), InteractionState::Declined, reason);
        return None;
    };
    side.cue(engine, Cue::WAIT);
    set_listed(engine, asked, interaction.asked_by, own, true);
    engine.blocks[asked.block()].attend(asked.lane());
    let answer_by = now.saturating_add(time::from_formula(read(engine, side.slot, &interaction.patience, other)));
    let people = [own, other];
    Some(Meeting {
        interaction: index,
        people,
        cue: Cue::WAIT,
        since: now,
        answer_by,
        is_heard: false,
        has_finished: [false; 2],
    })
}

/// Nobody leaves one interaction for another, unless that has a higher rank.
fn decline_for_the_engaged(engine: &mut Engine, project: &Project, meetings: &mut Vec<Meeting>) {
    if meetings.iter().all(|meeting| meeting.cue != Cue::WAIT) {
        return;
    }
    let accepted = meetings.iter().filter(|meeting| meeting.cue != Cue::WAIT);
    let engaged: Engaged = accepted
        .flat_map(|one| [0, 1].map(|side| (one.people[side].0, (one.interaction, one.people[1 - side]))))
        .collect();
    let interactions = &project.systems[Interactions];
    let rank = |index: u32| project.tactics[interactions[index].tactics[1]].rank;
    meetings.retain(|meeting| {
        let busy = engaged.get(&meeting.people[1].0).filter(|_| meeting.cue == Cue::WAIT);
        let Some(&(with, other)) = busy.filter(|&&(with, _)| rank(with) >= rank(meeting.interaction)) else {
            return true;
        };
        let reason = format!("it is busy with {} [{}]", interactions.name(with), engine.describe(other));
        end(engine, project, meeting, (InteractionState::Declined, reason), false);
        false
    });
}

fn sides_of(engine: &Engine, interaction: &Interaction, meeting: &Meeting) -> [Option<Side>; 2] {
    [0, 1].map(|side| {
        let cue = if side == 1 && meeting.cue == Cue::WAIT { Cue::NONE } else { meeting.cue };
        Side::find(
            engine,
            slot_of(engine, meeting.people[side])?,
            interaction.tactics[side],
            meeting.people[1 - side],
            cue,
        )
    })
}

fn step(engine: &mut Engine, interaction: &Interaction, meeting: &mut Meeting) -> Option<Ending> {
    let (sides, is_last) = (sides_of(engine, interaction, meeting), meeting.cue >= Cue::MEET + interaction.parts);
    let is_done = sides.map(|side| side.is_some_and(|side| side.word(engine, SideWord::Done) >= meeting.cue));
    // If both are paused, it stands still with them.
    if sides.iter().all(|side| side.is_some_and(|side| side.is_paused(engine))) {
        return None;
    }
    for (position, side) in sides.into_iter().enumerate().take(if meeting.cue == Cue::WAIT { 1 } else { 2 }) {
        meeting.has_finished[position] |= is_last && is_done[position];
        if !meeting.has_finished[position] && side.is_none_or(|side| !side.is_running || side.is_paused(engine)) {
            return Some((InteractionState::BrokenOff, why_left(engine, meeting, position)));
        }
    }
    if meeting.cue == Cue::WAIT && sides[1].is_none() {
        return await_answer(engine, interaction, meeting);
    }
    if meeting.has_finished == [true; 2] {
        return Some((InteractionState::Finished, String::new()));
    }
    if is_done == [true; 2] && !is_last {
        meeting.cue += 1;
        sides.into_iter().flatten().for_each(|side| side.cue(engine, meeting.cue));
    }
    None
}

fn await_answer(engine: &Engine, interaction: &Interaction, meeting: &Meeting) -> Option<Ending> {
    let Some(asked) = slot_of(engine, meeting.people[1]) else {
        return Some((InteractionState::BrokenOff, why_left(engine, meeting, 1)));
    };
    (meeting.is_heard && engine.world.now >= meeting.answer_by).then(|| {
        (InteractionState::Declined, why_unwilling(engine, asked, interaction.tactics[1], Some(meeting.people[0])))
    })
}

fn why_left(engine: &Engine, meeting: &Meeting, side: usize) -> String {
    let person = meeting.people[side];
    let name = engine.describe(person);
    let Some(agent) = engine.agent_of(person) else { return format!("{name} is gone") };
    let tactic = engine.slot(agent).ok().and_then(|slot| engine.own_tactic(slot));
    match tactic.map(|tactic| engine.definitions.project.tactics.name(tactic)) {
        _ if is_paused(engine, agent).unwrap_or(false) => format!("{name} is paused"),
        Some(tactic) => format!("{name} turned to {tactic}"),
        None if (meeting.cue, side) == (Cue::MEET, 0) => format!("{name} did not get there"),
        None => format!("the part of {name} failed or was halted"),
    }
}

/// To find the other busy is no snub, and so is not felt.
fn end(engine: &mut Engine, project: &Project, meeting: &Meeting, (state, mut reason): Ending, is_felt: bool) {
    let (interaction, people) = (&project.systems[Interactions][meeting.interaction], meeting.people);
    let (sides, slots) = (sides_of(engine, interaction, meeting), people.map(|person| slot_of(engine, person)));
    let cue = if state == InteractionState::Finished { Cue::SUCCEED } else { Cue::FAIL };
    sides.into_iter().flatten().for_each(|side| side.cue(engine, cue));
    slots[1].into_iter().for_each(|asked| set_listed(engine, asked, interaction.asked_by, people[0], false));
    if let (InteractionState::Finished, [Some(first), Some(second)]) = (state, slots) {
        let most = (read(engine, first, &interaction.gossip, people[1]) + 0.5) as usize;
        reason = pass_on_facts(engine, [first, second], most, interaction.on_gossip).join("; ");
    }
    let events = match state {
        _ if !is_felt => [None; 2],
        InteractionState::Finished => interaction.on_success,
        InteractionState::Declined => [interaction.on_declined, None],
        _ if meeting.cue == Cue::WAIT => [None; 2],
        _ => interaction.on_failure,
    };
    for (side, slot) in slots.into_iter().enumerate().filter_map(|(side, slot)| Some((side, slot?))) {
        remember(engine, slot, meeting.interaction, (people[1 - side], side == 0), state, &reason);
        events[side].into_iter().for_each(|event| engine.raise_for_action(slot, event, Some(people[1 - side])));
    }
}

fn remember(
    engine: &mut Engine,
    slot: AgentSlot,
    index: u32,
    (other, has_proposed): (EntityId, bool),
    state: InteractionState,
    reason: &str,
) {
    let interaction = engine.definitions.project.systems[Interactions].name(index).clone();
    let (other_name, time) = (engine.describe(other), engine.world.now);
    let extras = engine.blocks[slot.block()].data.profiles[slot.lane()].extras_mut();
    let past = extras.systems[Interactions].get_or_insert_default();
    past.0.truncate(MOST_PAST - 1);
    past.0.insert(0, Past { interaction, other, other_name, has_proposed, state, reason: reason.into(), time });
}

fn set_listed(engine: &mut Engine, slot: AgentSlot, list: KeyIndex, person: EntityId, is_listed: bool) {
    let handle = engine.world.entities.handle_or_none(Some(person));
    engine.editor_at(slot).apply(list, if is_listed { Edit::Add(handle) } else { Edit::Remove(handle) });
}

fn read(engine: &mut Engine, slot: AgentSlot, expr: &Expr, target: EntityId) -> f32 {
    engine.editor_at(slot).read(&[], |reader| {
        reader.aim(Some(target));
        reader.number(expr)
    })
}
