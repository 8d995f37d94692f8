//! Saving and restoring one agent's mind and whereabouts.

use super::brain::{restore_brain, save_nodes, save_runs};
use super::decisions::{restore_decisions, save_decisions};
use super::format::{AgentState, SavedChance};
use super::guards::{restore_guards, save_guards};
use super::searches::{restore_searches, save_searches};
use super::traits::vary_added_traits;
use crate::definitions::{Catalog, Input, Key, KeyKind, Project, Scope};
use crate::engine::Engine;
use crate::formula::maths::unit;
use crate::persist::{GONE, Matcher, Paths, SavedEmotion, SavedKey};
use crate::store::{AgentHooks, AgentSlot, Edit, Editor, Own, Storage, View, assign};
use crate::value::time::NEVER;
use crate::value::{AgentId, GroupId, KeyIndex};

/// A matrix row's position among the derived formulas.
fn derived_of_row(project: &Project, key: &Key) -> Option<u32> {
    let slot = key.read.as_ref().filter(|_| key.kind == KeyKind::Row)?.parts[0].formula.slots().next()?;
    if let Input::Derived(row) = project.inputs[slot.index()] { Some(row) } else { None }
}

fn time_of_write(view: View, key: &Key) -> Option<u64> {
    key.stamp.map(|stamp| view.data.stamps[stamp as usize][view.lane]).filter(|&time| time != NEVER)
}

fn save_keys(view: View, state: &mut AgentState) {
    let frozen = view.extras().map_or(&[][..], |extras| &extras.frozen_rows);
    for (index, _, key) in view.project.keys.iter().filter(|(.., key)| key.scope == Scope::Agent) {
        let (name, column) = (|| view.project.keys.name(index).clone(), key.column as usize);
        match key.kind {
            KeyKind::Trait(_) if view.column(column) != view.character().first_number(key) => {
                state.traits.push((name(), view.column(column)))
            }
            KeyKind::Blackboard => {
                state.keys.push(SavedKey(name(), view.reader().key(index), time_of_write(view, key)))
            }
            KeyKind::Emotion(emotion) => {
                let (feeling, tuning) = (view.feeling(emotion), &view.character().emotions[emotion as usize]);
                let rate = tuning.pace.formula.as_constant().map(|pace| tuning.decay.rate(pace));
                if feeling.level != feeling.rest
                    || tuning.rest.formula.as_constant() != Some(feeling.rest)
                    || rate != Some(feeling.rate)
                    || Catalog::may_shift_rests(view)
                {
                    state.emotions.push(SavedEmotion(
                        name(),
                        view.emotion(emotion),
                        [feeling.level, feeling.rest, feeling.rate],
                    ));
                }
            }
            KeyKind::Row if !frozen.is_empty() => {
                let row = derived_of_row(view.project, key);
                state
                    .frozen_rows
                    .extend(frozen.iter().filter(|(own, _)| Some(*own) == row).map(|(_, value)| (name(), *value)));
            }
            _ => {}
        }
    }
}

pub(crate) fn save_agent(engine: &Engine, slot: AgentSlot, paths: &mut Paths) -> AgentState {
    let (view, block, lane) = (engine.view_at(slot), &engine.blocks[slot.block()], slot.lane());
    let (project, profile, brain) = (view.project, view.profile(), &block.states[lane]);
    let is_in = |set: u64| set >> lane & 1 == 1;
    let character = view.data.character;
    let mut state = AgentState {
        id: profile.id,
        order: profile.order,
        character: if character == Project::NOBODY { "".into() } else { project.characters.name(character).clone() },
        chance: SavedChance(brain.chance.clone()),
        last_serial: block.last_serial(lane),
        entity: view.entity(),
        group: Some(engine.world.groups[profile.group as usize].id).filter(|&group| group != GroupId::DEFAULT),
        map: profile.map.map(|map| project.maps.name(map).clone()),
        position: view.position(),
        position_set_at: time_of_write(view, &project.keys[Project::POSITION]),
        game_routes: profile.game_routes,
        game_rays: profile.game_rays,
        suspended: is_in(block.suspended),
        paused: is_in(block.paused),
        detail: profile.detail,
        priority: profile.priority,

        felt_at: view.data.felt_at[lane],
        calm_at: view.data.calm_at[lane],

        nodes: save_nodes(engine, slot, paths),
        runs: save_runs(engine, slot, paths),
        guards: save_guards(view, paths),
        decisions: save_decisions(view),
        searches: save_searches(view, &engine.scheduler).map(Box::new),
        asleep: (engine.settings.sleep && !is_in(block.awake)).then(|| (block.masks[lane], block.alarms[lane])),
        ready: is_in(block.ready),
        ..AgentState::of_systems(engine, slot)
    };
    save_keys(view, &mut state);
    state
}

/// Gives an agent a slot, under an id that the crowd has handed out.
pub(crate) fn restore_agent(
    engine: &mut Engine,
    matcher: &mut Matcher,
    id: AgentId,
    order: u64,
    state: &AgentState,
    added_traits: &[KeyIndex],
) {
    let (project, seed) = (matcher.project, engine.seed);
    let character = matcher.look_up(&project.characters, &state.character).unwrap_or(Project::NOBODY);
    if character == Project::NOBODY && !state.character.is_empty() {
        matcher.mismatch("character", &state.character, "is no longer defined, so its agents have no brain");
    }
    let slot = engine.place_agent(id, character, order);
    let mut editor = engine.editor_at(slot);
    restore_whereabouts(&mut editor, matcher, state);
    restore_keys(&mut editor, matcher, state);
    vary_added_traits(&mut editor, matcher, added_traits, seed);
    state.restore_systems(engine, slot, matcher);
    let mut editor = engine.editor_at(slot);
    restore_detail(&mut editor, matcher, state);
    restore_guards(&mut editor, matcher, &state.guards);
    restore_decisions(&mut editor, matcher, &state.decisions);
    let brain = &mut editor.block.states[slot.lane()];
    (brain.chance, brain.last_serial) = (state.chance.0.clone(), state.last_serial);

    restore_searches(engine, matcher, slot, state.searches.as_deref());
    restore_brain(engine, matcher, slot, state);

    engine.schedule.may_have_paused |= state.paused;
    let (block, lane) = (&mut engine.blocks[slot.block()], slot.lane());
    assign(&mut block.suspended, lane, state.suspended);
    assign(&mut block.paused, lane, state.paused);
    assign(&mut block.reported, lane, block.states[lane].runs.iter().any(|run| run.outcome.is_some()));
    if matcher.exact {
        assign(&mut block.ready, lane, state.ready);
        assign(&mut block.awake, lane, state.asleep.is_none());
        (block.masks[lane], block.alarms[lane]) = state.asleep.unwrap_or((Default::default(), NEVER));
        block.next_alarm = block.next_alarm.min(block.alarms[lane]);
    }
}

fn restore_whereabouts(editor: &mut Editor, matcher: &mut Matcher, state: &AgentState) {
    let project = editor.project;
    let group = editor.world.group(project, state.group.unwrap_or(GroupId::DEFAULT));
    let map = state.map.as_ref().and_then(|map| matcher.find("map", &project.maps, map));
    let profile = editor.profile();
    (profile.group, profile.map, profile.game_routes) = (group, map, state.game_routes);
    (profile.priority, profile.game_rays) = (state.priority, state.game_rays);
    let (id, order) = (profile.id, profile.order);
    editor.world.groups.add_member(group, order, id);
    editor.note_move();
    let mut own = Own(&mut editor.block.data, editor.lane);
    if let Some(position) = state.position.filter(|position| position.is_finite()) {
        let set_at = state.position_set_at.map_or(NEVER, |time| matcher.moment(time));
        own.apply(&project.keys[Project::POSITION], Edit::Set(position.to_parts()), set_at);
    }
    let handle = editor.world.entities.handle_or_none(state.entity);
    if let Some(entity) =
        editor.world.entities.by_handle[handle as usize].as_mut().filter(|entity| entity.agent.is_none())
    {
        (entity.agent, entity.map) = (Some(id), map);
        editor.world.space.entities.note_move(handle);
        own.apply(&project.keys[Project::SELF], Edit::Set([handle as f32; 4]), editor.world.now);
    }
}

fn restore_keys(editor: &mut Editor, matcher: &mut Matcher, state: &AgentState) {
    let mut own = Own(&mut editor.block.data, editor.lane);
    matcher.restore_keys(editor.world, &mut own, Scope::Agent, &state.keys);
    for (name, value) in &state.traits {
        let Some(key) = matcher.find("trait", &editor.project.keys, name).map(|key| &editor.project.keys[key]) else {
            continue;
        };
        match key.kind {
            KeyKind::Trait(range) if value.is_finite() => {
                if !range.contains(*value) {
                    matcher.mismatch("trait", name, "has a narrower range, so its value was brought within it");
                }
                *own.number(key.column as usize) = value.clamp(range.low, range.high);
            }
            _ => matcher.mismatch("trait", name, GONE),
        }
    }
}

fn restore_detail(editor: &mut Editor, matcher: &mut Matcher, state: &AgentState) {
    editor.set_detail(state.detail);
    let project = editor.project;
    for (name, value) in state.frozen_rows.iter().filter(|(_, value)| value.is_finite()) {
        let row = matcher.look_up(&project.keys, name).and_then(|key| derived_of_row(project, &project.keys[key]));
        let frozen = editor.profile().extras.iter_mut().flat_map(|extras| &mut extras.frozen_rows);
        frozen.filter(|(own, _)| Some(*own) == row).for_each(|(_, frozen)| *frozen = unit(*value));
    }
}
