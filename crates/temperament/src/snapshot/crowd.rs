//! Saving and restoring what a crowd's agents share.

use std::borrow::Borrow;
use std::collections::BTreeSet;

use super::agent::{restore_agent, save_agent};
use super::brain::uses_cooldown;
use super::format::{AgentState, Snapshot};
use super::ids::{next_ids, rebuild};
use super::scheduler::{restore_scheduler, save_scheduler};
use super::traits::{added_traits, trait_names};
use crate::definitions::{Definitions, Scope};
use crate::engine::{Engine, desert_group};
use crate::formula::DirtyMask;
use crate::persist::{
    LoadReport, Matcher, Paths, SaveError, SavedEntity, SavedGroup, SavedKey, SavedName, has_fingerprint,
};
use crate::scheduler::GroupCooldown;
use crate::store::{Board, Entities, Entity, Texts};
use crate::systems::navigation::{restore_added_maps, save_added_maps};
use crate::value::time::NEVER;
use crate::value::{AgentId, GroupId, Time};

pub(crate) fn take_snapshot(engine: &Engine) -> Snapshot {
    Snapshot { agents: saved_agents(engine, &engine.agents()).collect(), ..snapshot_without_agents(engine) }
}

/// A save and a load, in which each agent is loaded as soon as it is saved. So the save is never in memory whole.
pub(crate) fn copy_engine(engine: &Engine, definitions: Definitions) -> (Engine, LoadReport) {
    let agents = engine.agents();
    let copy = restore(definitions, &snapshot_without_agents(engine), &agents, saved_agents(engine, &agents));
    copy.expect("a crowd's own snapshot is sound")
}

fn saved_agents<'e>(engine: &'e Engine, agents: &'e [AgentId]) -> impl Iterator<Item = AgentState> + 'e {
    let mut paths = Paths::default();
    agents.iter().map(move |agent| save_agent(engine, engine.slots[agent.0], &mut paths))
}

fn snapshot_without_agents(engine: &Engine) -> Snapshot {
    let (project, world) = (&*engine.definitions.project, &engine.world);
    let entity = |entity: &Entity| SavedEntity {
        id: entity.id,
        name: entity.name.clone(),
        fields: save_board(engine, &entity.fields, Scope::Entity),
        map: entity.map.filter(|_| entity.agent.is_none()).map(|map| project.maps.name(map).clone()),
    };
    let groups = save_groups(engine);
    let mut snapshot = Snapshot {
        fingerprint: project.fingerprint,
        prepared: project.prepared,
        now: world.now,
        seed: engine.seed,
        spawned: engine.spawned,
        settings: engine.settings,
        last_think: engine.schedule.last_think,
        first_to_think: engine.schedule.first_in_line,
        scheduler: save_scheduler(engine),
        changed: world.changed,
        touched: world.touched.iter().collect::<BTreeSet<_>>().into_iter().collect(),
        texts: world.texts.by_handle.clone(),
        entities: world.entities.by_handle.iter().map(|slot| slot.as_ref().map(entity)).collect(),
        world: save_board(engine, &world.board, Scope::World),
        forgotten_groups: world.groups.met.saturating_sub(groups.len() as u64),
        deserted_groups: world.groups.deserted().collect(),
        groups,
        added_maps: save_added_maps(project),
        trait_names: trait_names(project),

        next_ids: next_ids(&engine.slots),
        commands: engine.commands.clone(),
        ..Snapshot::default()
    };
    snapshot.save_systems(engine);
    snapshot
}

fn save_groups(engine: &Engine) -> Vec<SavedGroup> {
    let mut groups: Vec<_> = engine.world.groups.iter().collect();
    groups.sort_by_key(|(_, group)| group.order);
    let saved = groups.into_iter().zip(0..).map(|((_, group), position)| SavedGroup {
        id: group.id,
        keys: save_board(engine, &group.board, Scope::Group),
        cooldowns: save_group_cooldowns(engine, group.id),
        forgotten_before: group.order.saturating_sub(position),
    });
    saved.collect()
}

fn save_group_cooldowns(engine: &Engine, group: GroupId) -> Vec<(SavedName, Time, Option<AgentId>)> {
    let name = |guard| engine.definitions.project.guard_names.name(guard).clone();
    let own = engine.scheduler.claims.cooldowns_of(group);
    let mut saved: Vec<_> = own.map(|((_, guard), cooldown)| (name(guard), cooldown.until, cooldown.holder)).collect();
    saved.sort();
    saved
}

fn save_board(engine: &Engine, board: &Board, scope: Scope) -> Vec<SavedKey> {
    let project = &engine.definitions.project;
    let table = if scope == Scope::Entity { &project.fields } else { &project.keys };
    let keys = table.iter().filter(|(.., key)| key.scope == scope);
    keys.map(|(index, _, key)| {
        let set_at = key.stamp.map(|stamp| board.stamps[stamp as usize]).filter(|&time| time != NEVER);
        SavedKey(table.name(index).clone(), engine.world.stored(board, key), set_at)
    })
    .collect()
}

pub(crate) fn from_snapshot(definitions: Definitions, snapshot: &Snapshot) -> Result<(Engine, LoadReport), SaveError> {
    let ids: Vec<_> = snapshot.agents.iter().map(|agent| agent.id).collect();
    restore(definitions, snapshot, &ids, snapshot.agents.iter())
}

fn restore(
    mut definitions: Definitions,
    snapshot: &Snapshot,
    ids: &[AgentId],
    agents: impl Iterator<Item = impl Borrow<AgentState>>,
) -> Result<(Engine, LoadReport), SaveError> {
    let invalid = |reason| SaveError::invalid("save", reason);
    if snapshot.prepared {
        definitions.prepare();
    }
    let troubles = restore_added_maps(&mut definitions, &snapshot.added_maps);
    let project = definitions.project.clone();
    let mut matcher =
        Matcher::new(&project, has_fingerprint(&project, snapshot.fingerprint), snapshot.now, snapshot.now);
    for (kind, name) in troubles {
        matcher.mismatch(kind, &name, "does not fit a map that the game added, so it is left out");
    }
    let mut engine = Engine::new(definitions, snapshot.seed);
    engine.configure(snapshot.settings);
    engine.slots = rebuild(ids.iter().copied(), &snapshot.next_ids).ok_or_else(|| invalid("its agent ids clash"))?;
    (engine.world.now, engine.spawned, engine.commands) = (snapshot.now, snapshot.spawned, snapshot.commands.clone());
    (engine.schedule.last_think, engine.schedule.first_in_line) = (snapshot.last_think, snapshot.first_to_think);

    restore_entities(&mut engine, snapshot).ok_or_else(|| invalid("its entity ids clash"))?;
    restore_world(&mut engine, &mut matcher, snapshot);
    let added = added_traits(&matcher, &snapshot.trait_names, &snapshot.agents);
    for agent in agents {
        let agent = agent.borrow();
        restore_agent(&mut engine, &mut matcher, agent.id, agent.order, agent, &added);
    }
    restore_group_cooldowns(&mut engine, &mut matcher, snapshot);
    for &id in &snapshot.deserted_groups {
        engine.world.groups.find(id).into_iter().for_each(|group| desert_group(&mut engine, group));
    }
    restore_scheduler(&mut engine, &mut matcher, &snapshot.scheduler);
    engine.world.changed = if matcher.exact { snapshot.changed } else { DirtyMask::NOTHING };
    engine.world.touched.clear();
    let touched =
        snapshot.touched.iter().filter(|&&handle| matcher.exact && (handle as usize) < snapshot.entities.len());
    touched.for_each(|&handle| engine.world.touched.insert(handle));
    Ok((engine, matcher.finish()))
}

fn restore_entities(engine: &mut Engine, snapshot: &Snapshot) -> Option<()> {
    let mut entities = Entities { by_handle: vec![None], ..Entities::default() };
    for (saved, handle) in snapshot.entities.iter().zip(0..).skip(1) {
        let fields = || engine.world.default_fields.clone();
        entities.by_handle.push(saved.as_ref().map(|saved| Entity {
            id: saved.id,
            name: saved.name.clone(),
            agent: None,
            fields: fields(),
            map: None,
        }));
        match saved {
            Some(saved) => entities.handles.insert(saved.id.0, handle).is_none().then_some(())?,
            None => _ = entities.free.insert(handle),
        }
    }
    engine.world.entities = entities;
    Some(())
}

fn restore_world(engine: &mut Engine, matcher: &mut Matcher, snapshot: &Snapshot) {
    let (project, world) = (matcher.project, &mut engine.world);
    // Remembered searches hold texts by handle.
    if matcher.exact && snapshot.texts.starts_with(&world.texts.by_handle) {
        world.texts = Texts::from_handles(snapshot.texts.clone());
    }
    for saved in snapshot.entities.iter().flatten() {
        let mut fields = world.default_fields.clone();
        matcher.restore_keys(world, &mut fields, Scope::Entity, &saved.fields);
        let map = saved.map.as_ref().and_then(|map| matcher.find("map", &project.maps, map));
        if let Ok(entity) = world.entities.get_mut(saved.id) {
            (entity.fields, entity.map) = (fields, map);
        }
    }
    let mut board = std::mem::take(&mut world.board);
    matcher.restore_keys(world, &mut board, Scope::World, &snapshot.world);
    world.board = board;
    for (saved, position) in snapshot.groups.iter().zip(0..) {
        let group = world.group(project, saved.id) as usize;
        world.groups[group].order = saved.forgotten_before.saturating_add(position);
        let mut board = std::mem::take(&mut world.groups[group].board);
        matcher.restore_keys(world, &mut board, Scope::Group, &saved.keys);
        world.groups[group].board = board;
    }
    world.groups.met = world.groups.met.saturating_add(snapshot.forgotten_groups);
    snapshot.restore_systems(world, matcher);
}

fn restore_group_cooldowns(engine: &mut Engine, matcher: &mut Matcher, snapshot: &Snapshot) {
    for saved in &snapshot.groups {
        for (name, until, holder) in &saved.cooldowns {
            for name in matcher.group_guards(name) {
                let holder = holder.filter(|&holder| uses_cooldown(engine, holder, name));
                engine.scheduler.claims.set_cooldown((saved.id, name), GroupCooldown { until: *until, holder });
            }
        }
    }
}
