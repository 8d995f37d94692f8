//! Keeping each squad's list of members, and a leader.

use super::definition::{Squad, SquadState, Squads};
use crate::definitions::Project;
use crate::engine::Engine;
use crate::store::{AgentSlot, NO_GROUP, Storage};
use crate::systems::mind::{appoint, step_down};
use crate::value::{AgentId, GroupId};

/// In agent order.
pub(super) fn members_of(engine: &Engine, group: u32) -> impl Iterator<Item = AgentSlot> {
    engine.world.groups[group as usize].members.values().filter_map(|&agent| engine.slot(agent).ok())
}

fn squad_of<'p>(engine: &Engine, project: &'p Project, slot: AgentSlot) -> Option<&'p Squad> {
    Some(&project.systems[Squads].squads[engine.view_at(slot).character().systems[Squads]? as usize])
}

fn attend(engine: &mut Engine, agent: AgentId) {
    if let Ok(slot) = engine.slot(agent) {
        engine.blocks[slot.block()].attend(slot.lane());
    }
}

/// Takes in a change of a group's members.
pub(super) fn regroup(engine: &mut Engine, project: &Project, id: GroupId) {
    let group = engine.world.groups.find(id).filter(|&group| group != NO_GROUP);
    let members: Vec<_> = group.into_iter().flat_map(|group| members_of(engine, group)).collect();
    if let Some((group, key)) = group.zip(project.systems[Squads].members) {
        let handles: Vec<u32> =
            members.iter().map(|&slot| engine.view_at(slot).handle()).filter(|&own| own != 0).collect();
        let (world, key) = (&mut engine.world, &project.keys[key]);
        if world.groups[group as usize].board.replace_list(key, handles.into_iter(), world.now) {
            world.changed |= key.mask;
        }
    }
    if members.iter().any(|&slot| squad_of(engine, project, slot).is_some()) {
        engine.world.systems[Squads].groups.entry(id).or_default();
    }
}

/// Tells the members if their leader has gone, and makes another leader once it is time.
pub(super) fn keep_leader(engine: &mut Engine, project: &Project, group: u32, state: &mut SquadState) {
    let leading = engine.world.groups[group as usize].leader.and_then(|leader| engine.slot(leader).ok());
    if let Some(slot) = leading.filter(|&slot| shirks(engine, project, slot)) {
        step_down(&mut engine.editor_at(slot));
    }
    let (now, leader) = (engine.world.now, engine.world.groups[group as usize].leader);
    if let Some((before, entity)) = state.leader.filter(|&(before, _)| Some(before) != leader) {
        attend(engine, before);
        let members: Vec<_> = members_of(engine, group).collect();
        let squad = members.iter().find_map(|&slot| squad_of(engine, project, slot));
        state.vacant_until = now.saturating_add(squad.map_or(0, |squad| squad.succession));
        let has_gone = !engine.view(before).is_ok_and(|view| view.profile().group == group);
        for slot in members.into_iter().filter(|_| has_gone) {
            let event = squad_of(engine, project, slot).or(squad).and_then(|squad| squad.on_leader_lost);
            event.into_iter().for_each(|event| engine.raise_for_action(slot, event, entity));
        }
    }
    if leader.is_none() && now >= state.vacant_until {
        elect(engine, project, group);
    }
    let leader = engine.world.groups[group as usize].leader;
    if leader != state.leader.map(|(before, _)| before) {
        leader.into_iter().for_each(|leader| attend(engine, leader));
    }
    state.leader = leader.map(|leader| (leader, engine.entity_of(leader).ok().flatten()));
}

fn shirks(engine: &mut Engine, project: &Project, slot: AgentSlot) -> bool {
    if engine.blocks[slot.block()].suspended >> slot.lane() & 1 == 1 {
        return true;
    }
    let test = squad_of(engine, project, slot).and_then(|squad| squad.steps_down.as_ref());
    test.is_some_and(|test| engine.editor_at(slot).read(&[], |reader| reader.number(test)) != 0.0)
}

/// Of equals, the one who was spawned first leads.
fn elect(engine: &mut Engine, project: &Project, group: u32) {
    let (mut best, mut highest) = (None, 0.0);
    for slot in members_of(engine, group).collect::<Vec<_>>() {
        let Some(squad) = squad_of(engine, project, slot).filter(|_| is_available(engine, slot)) else { continue };
        let fitness = engine.editor_at(slot).read(&[], |reader| reader.number(&squad.leader));
        if fitness > highest && !shirks(engine, project, slot) {
            (best, highest) = (Some(slot), fitness);
        }
    }
    best.into_iter().for_each(|slot| _ = appoint(engine, slot));
}

pub(super) fn is_available(engine: &Engine, slot: AgentSlot) -> bool {
    let block = &engine.blocks[slot.block()];
    (block.paused | block.suspended) >> slot.lane() & 1 == 0
}
