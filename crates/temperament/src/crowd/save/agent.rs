//! Saving and restoring one agent's mind and whereabouts.

use super::format::{AgentState, SavedEmotion, SavedKey};
use super::matching::{Matcher, Paths};
use crate::crowd::Crowd;
use crate::crowd::block::{Seat, assign};
use crate::crowd::board::{Edit, Own, Storage};
use crate::crowd::editor::Editor;
use crate::crowd::feelings::Shift;
use crate::crowd::reader::View;
use crate::definitions::{Input, Key, KeyKind, Project, Scope};
use crate::formula::maths::unit;
use crate::value::time::NEVER;
use crate::value::{AgentId, GroupId};

/// A matrix row's position among the derived formulas.
fn derived_of_row(project: &Project, key: &Key) -> Option<u32> {
    let slot = key.read.as_ref().filter(|_| key.kind == KeyKind::Row)?.parts[0].formula.slots().next()?;
    if let Input::Derived(row) = project.inputs[slot.index()] { Some(row) } else { None }
}

impl View<'_> {
    fn set_at(self, key: &Key) -> Option<u64> {
        key.stamp.map(|stamp| self.minds.stamps[stamp as usize][self.lane]).filter(|&time| time != NEVER)
    }

    fn save_keys(self, state: &mut AgentState) {
        let frozen = self.extras().map_or(&[][..], |extras| &extras.frozen_rows);
        for (index, _, key) in self.project.keys.iter().filter(|(.., key)| key.scope == Scope::Agent) {
            let (name, column) = (|| self.project.keys.name(index).clone(), key.column as usize);
            match key.kind {
                KeyKind::Trait(_) if self.column(column) != self.character().first_number(key) => {
                    state.traits.push((name(), self.column(column)))
                }
                KeyKind::Blackboard => state.keys.push(SavedKey(name(), self.reader().key(index), self.set_at(key))),
                KeyKind::Emotion(emotion) => {
                    let (feeling, tuning) = (self.feeling(emotion), &self.character().emotions[emotion as usize]);
                    let rate = tuning.pace.formula.as_constant().map(|pace| tuning.decay.rate(pace));
                    if feeling.level != feeling.rest
                        || tuning.rest.formula.as_constant() != Some(feeling.rest)
                        || rate != Some(feeling.rate)
                        || self.relations().is_some()
                    {
                        state.emotions.push(SavedEmotion(
                            name(),
                            self.emotion(emotion),
                            [feeling.level, feeling.rest, feeling.rate],
                        ));
                    }
                }
                KeyKind::Row if !frozen.is_empty() => {
                    let row = derived_of_row(self.project, key);
                    state
                        .frozen_rows
                        .extend(frozen.iter().filter(|(own, _)| Some(*own) == row).map(|(_, value)| (name(), *value)));
                }
                _ => {}
            }
        }
    }
}

impl Crowd {
    pub(super) fn save_agent(&self, seat: Seat, paths: &mut Paths) -> AgentState {
        let (view, block, lane) = (self.view_at(seat), &self.blocks[seat.block()], seat.lane());
        let (project, profile, brain) = (view.project, view.profile(), &block.states[lane]);
        let is_in = |set: u64| set >> lane & 1 == 1;
        let character = view.minds.character;
        let mut state = AgentState {
            id: profile.id,
            order: profile.order,
            character: if character == Project::NOBODY {
                "".into()
            } else {
                project.characters.name(character).clone()
            },
            chance: brain.chance.clone(),
            last_serial: block.last_serial(lane),
            entity: view.entity(),
            group: Some(self.world.groups[profile.group as usize].id).filter(|&group| group != GroupId::DEFAULT),
            map: profile.map.map(|map| project.maps.name(map).clone()),
            position: view.position(),
            position_set_at: view.set_at(&project.keys[Project::POSITION]),
            game_routes: profile.game_routes,
            suspended: is_in(block.suspended),
            detail: profile.detail,
            frozen_rows: Vec::new(),
            traits: Vec::new(),
            keys: Vec::new(),
            emotions: Vec::new(),
            relations: view.save_relations(),
            felt_at: view.minds.felt_at[lane],
            calm_at: view.minds.calm_at[lane],
            life: self.save_life(seat),
            nodes: self.save_nodes(seat, paths),
            runs: self.save_runs(seat, paths),
            guards: view.save_guards(paths),
            searches: view.save_searches(),
            asleep: (!is_in(block.awake)).then(|| (block.watches[lane], block.alarms[lane])),
            ready: is_in(block.ready),
        };
        view.save_keys(&mut state);
        state
    }

    /// Seats an agent under an id that the crowd has handed out.
    pub(super) fn restore_agent(&mut self, matcher: &mut Matcher, id: AgentId, order: u64, state: &AgentState) {
        let project = matcher.project;
        let character = matcher.look_up(&project.characters, &state.character).unwrap_or(Project::NOBODY);
        if character == Project::NOBODY && !state.character.is_empty() {
            matcher.mismatch("character", &state.character, "is no longer defined, so its agents have no brain");
        }
        let seat = self.seat_agent(id, character, order);
        let mut editor = self.editor_at(seat);
        editor.restore_whereabouts(matcher, state);
        editor.restore_keys(matcher, state);
        editor.restore_scene(matcher, &state.life);
        state.relations.iter().for_each(|saved| editor.restore_relations(matcher, saved));
        editor.restore_emotions(matcher, state);
        editor.restore_life(matcher, state);
        editor.restore_detail(matcher, state);
        editor.restore_guards(matcher, &state.guards);
        let brain = &mut editor.block.states[seat.lane()];
        (brain.chance, brain.last_serial) = (state.chance.clone(), state.last_serial);
        self.restore_leader(matcher, seat, &state.life);
        self.restore_searches(matcher, seat, state.searches.as_ref());
        self.restore_brain(matcher, seat, state);

        let (block, lane) = (&mut self.blocks[seat.block()], seat.lane());
        assign(&mut block.suspended, lane, state.suspended);
        assign(&mut block.reported, lane, block.states[lane].runs.iter().any(|run| run.outcome.is_some()));
        if matcher.exact {
            assign(&mut block.ready, lane, state.ready);
            assign(&mut block.awake, lane, state.asleep.is_none());
            (block.watches[lane], block.alarms[lane]) = state.asleep.unwrap_or((Default::default(), NEVER));
            block.next_alarm = block.next_alarm.min(block.alarms[lane]);
        }
    }
}

impl Editor<'_> {
    fn restore_whereabouts(&mut self, matcher: &mut Matcher, state: &AgentState) {
        let project = self.project;
        let group = self.world.group(project, state.group.unwrap_or(GroupId::DEFAULT));
        let map = state.map.as_ref().and_then(|map| matcher.find("map", &project.maps, map));
        let profile = self.profile();
        (profile.group, profile.map, profile.game_routes) = (group, map, state.game_routes);
        let id = profile.id;
        let mut own = Own(&mut self.block.minds, self.lane);
        if let Some(position) = state.position.filter(|position| position.is_finite()) {
            let set_at = state.position_set_at.map_or(NEVER, |time| matcher.moment(time));
            own.apply(&project.keys[Project::POSITION], Edit::Set(position.to_parts()), set_at);
        }
        let handle = self.world.entities.handle_or_none(state.entity);
        if let Some(entity) =
            self.world.entities.by_handle[handle as usize].as_mut().filter(|entity| entity.agent.is_none())
        {
            entity.agent = Some(id);
            own.apply(&project.keys[Project::SELF], Edit::Set([handle as f32; 4]), self.world.now);
        }
    }

    fn restore_keys(&mut self, matcher: &mut Matcher, state: &AgentState) {
        let mut own = Own(&mut self.block.minds, self.lane);
        matcher.restore_keys(self.world, &mut own, Scope::Agent, &state.keys);
        for (name, value) in &state.traits {
            let Some(key) = matcher.find("trait", &self.project.keys, name).map(|key| &self.project.keys[key]) else {
                continue;
            };
            match key.kind {
                KeyKind::Trait(range) if value.is_finite() => {
                    if !range.contains(*value) {
                        matcher.mismatch("trait", name, "has a narrower range, so its value was brought within it");
                    }
                    *own.number(key.column as usize) = value.clamp(range.low, range.high);
                }
                _ => matcher.mismatch("trait", name, super::matching::GONE),
            }
        }
    }

    /// Under changed definitions, each feeling goes on from its value now, by the new rest value and decay.
    fn restore_emotions(&mut self, matcher: &mut Matcher, state: &AgentState) {
        self.calm();
        let mut shifts = Vec::new();
        for SavedEmotion(name, now, stored @ [level, rest, rate]) in &state.emotions {
            let key = matcher.look_up(&self.project.keys, name).map(|key| self.project.keys[key].kind);
            let Some(KeyKind::Emotion(emotion)) =
                key.filter(|_| stored.iter().chain([now]).all(|number| number.is_finite()))
            else {
                matcher.mismatch("emotion", name, super::matching::GONE);
                continue;
            };
            if matcher.exact {
                let columns = self.block.minds.columns[self.project.emotions[emotion as usize].columns()].iter_mut();
                columns
                    .zip([unit(*level), unit(*rest), rate.max(0.0)])
                    .for_each(|(column, number)| column[self.lane] = number);
                self.profile().moving |= u64::from(level != rest) << (emotion % 64);
            } else {
                shifts.push((emotion, Shift::To(*now)));
            }
        }
        if matcher.exact {
            (self.block.minds.felt_at[self.lane], self.block.minds.calm_at[self.lane]) =
                (state.felt_at.min(self.world.now), state.calm_at);
        } else {
            self.feel(&shifts);
        }
    }

    fn restore_detail(&mut self, matcher: &mut Matcher, state: &AgentState) {
        self.set_detail(state.detail);
        let project = self.project;
        for (name, value) in state.frozen_rows.iter().filter(|(_, value)| value.is_finite()) {
            let row = matcher.look_up(&project.keys, name).and_then(|key| derived_of_row(project, &project.keys[key]));
            let frozen = self.profile().extras.iter_mut().flat_map(|extras| &mut extras.frozen_rows);
            frozen.filter(|(own, _)| Some(*own) == row).for_each(|(_, frozen)| *frozen = unit(*value));
        }
    }
}
