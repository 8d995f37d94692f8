//! A restless game, which does a little of everything to whatever has loaded.

use std::time::Duration;

use temperament::{
    AgentId, Cell, Command, Crowd, Definitions, EntityId, EventId, FieldId, GroupId, KeyId, Loader, MapId, Outcome,
    Playback, Position, Save, Stimulus, TacticId, Value, ValueType,
};

use crate::common::Dice;

/// Loads a project and runs it. False if it is refused, which must be at a place in its text.
pub fn try_project(loader: &Loader, root: &str) -> bool {
    let definitions = match loader.load(root) {
        Ok(definitions) => definitions,
        Err(faults) => {
            assert!(faults.errors().next().unwrap().to_string().contains("error"));
            assert!(faults.iter().all(|fault| fault.location().line > 0 && fault.location().column > 0));
            assert!(faults.iter().take(10).all(|fault| fault.to_string().len() < 50_000));
            return false;
        }
    };
    #[cfg(feature = "unstable-tools")]
    definitions.tunables();
    for name in definitions.characters() {
        definitions.outline(definitions.character(name).unwrap()).unwrap();
    }
    try_crowd(&mut crowd_of(&definitions), 3);
    let playback = definitions.scenarios().next().and_then(|name| Playback::new(&definitions, name).ok());
    playback.into_iter().for_each(|mut playback| (0..30).for_each(|_| _ = playback.tick(&mut Vec::new())));
    true
}

/// A few of the project's characters, each of them an entity on its first map.
pub fn crowd_of(definitions: &Definitions) -> Crowd {
    let mut crowd = Crowd::new(definitions.clone(), 0);
    let characters: Vec<_> = definitions.characters().collect();
    for (name, entity) in characters.iter().rev().cycle().zip((0..3).map(EntityId)) {
        let agent = crowd.spawn(name).unwrap();
        crowd.add_entity(entity, name).unwrap();
        crowd.identify(agent, entity).unwrap();
        let map = definitions.maps().next().map(MapId::named);
        let place = map.and_then(|map| definitions.places(map).unwrap().last());
        crowd.set_map(agent, map).unwrap();
        crowd.set_position(agent, place.map_or(Cell::new(0, 0), |(_, cell)| cell)).unwrap();
    }
    crowd
}

/// Plays on, reads everything, and saves. The crowd's own save must load.
pub fn try_crowd(crowd: &mut Crowd, ticks: usize) {
    read_all(crowd);
    play(crowd, ticks, &mut Dice::new(0));
    read_all(crowd);
    let save = Save::from_bytes(&crowd.save().to_bytes()).unwrap();
    crowd.restore(&save).unwrap();
    crowd.tick(Duration::from_secs(100));
    crowd.agents().into_iter().take(4).for_each(|agent| crowd.remove(agent).unwrap());
    crowd.think();
}

pub fn play(crowd: &mut Crowd, ticks: usize, dice: &mut Dice) {
    for _ in 0..ticks {
        crowd.tick(Duration::from_millis([16, 250, 3000][dice.below(3)]));
        let mut commands = Vec::new();
        crowd.take_commands(&mut commands);
        for command in commands {
            if let Command::RouteRequest { agent, from, to, .. } = command {
                _ = crowd.answer_route(agent, from, to, (!dice.one_in(4)).then_some((9.0, &[from, to])));
            }
        }
        for agent in crowd.agents().into_iter().take(4) {
            let running: Vec<_> = crowd.running_actions(agent).unwrap().map(|running| running.ticket).collect();
            let outcome = [Some(Outcome::Success), Some(Outcome::Success), Some(Outcome::Failure), None][dice.below(4)];
            running.into_iter().zip(outcome).for_each(|(ticket, outcome)| crowd.finish(ticket, outcome));
            (0..2).for_each(|_| _ = meddle(crowd, agent, dice));
        }
    }
}

fn pick<T>(all: impl Iterator<Item = T>, dice: &mut Dice) -> Option<T> {
    let mut all: Vec<T> = all.collect();
    (!all.is_empty()).then(|| all.swap_remove(dice.below(all.len())))
}

/// Makes one call, which may well be refused.
fn meddle(crowd: &mut Crowd, agent: AgentId, dice: &mut Dice) -> Option<()> {
    let definitions = crowd.definitions().clone();
    let (key, person) = (KeyId::named(pick(definitions.keys(), dice)?), pick(crowd.entities(), dice));
    let (map, cell) = (crowd.map_of(agent).unwrap(), Cell::new(dice.below(6) as u16, dice.below(6) as u16));
    let value: Value = match definitions.key_info(key).unwrap().value_type {
        ValueType::Bool => dice.one_in(2).into(),
        ValueType::Text => "word".into(),
        ValueType::Entity => person?.into(),
        ValueType::Entities => crowd.entities().collect::<Vec<_>>()[..].into(),
        ValueType::Position => Position::from(cell).into(),
        _ => 0.75.into(),
    };
    let event = pick(definitions.events(), dice).map(EventId::named);
    let layer = map.and_then(|map| definitions.grid(map).unwrap().layer_names().next());
    match dice.below(32) {
        0 => crowd.set_world(key, value),
        1 => crowd.set_group(crowd.group_of(agent).unwrap(), key, value),
        2 => crowd.join(agent, GroupId::named("gang")),
        3 => crowd.set_field(person?, FieldId::named(pick(definitions.fields(), dice)?), value),
        4 => crowd.force_tactic(agent, TacticId::named(pick(definitions.tactics(), dice)?), person),
        5 => crowd.release_tactic(agent),
        6 => crowd.set_suspended(agent, dice.one_in(4)),
        7 => crowd.set_detail_by_distance(&[cell.into()], &[3.0]),
        8 => crowd.set_detail(agent, dice.below(2) as u8),
        9 => crowd.set_position(agent, cell),
        10 => crowd.set_open(map?, cell, dice.one_in(2)),
        11 => crowd.set_layer_cell(map?, layer?, cell, 0.5),
        12 => crowd.set_game_routes(agent, dice.one_in(2)),
        13 => crowd.set_scene_mood(agent, &[(key, 0.5)]),
        14 => crowd.watch_threshold(agent, key, 0.5),
        15 => crowd.watch_emotions(agent, 0.1),
        16 => crowd.set_liking(agent, person?, 0.5),
        17 => crowd.set_leader(agent, true),
        18 => crowd.perceive(agent, &[Stimulus::new(event?, &[]).happening_to(person?)]),
        19 => crowd.remove_entity(person?).and_then(|()| crowd.add_entity(person.unwrap(), "stranger")),
        20..26 => crowd.set(agent, key, value),
        _ => crowd
            .notify_from(agent, event?, person, &[])
            .or_else(|_| crowd.notify(agent, event.unwrap(), &[1.0.into()])),
    }
    .ok()
}

fn read_all(crowd: &mut Crowd) {
    let definitions = crowd.definitions().clone();
    for (agent, turn) in crowd.agents().into_iter().zip(0..3) {
        assert!(!crowd.explain(agent).unwrap().to_string().is_empty());
        definitions.keys().for_each(|key| _ = crowd.get(agent, KeyId::named(key)).map(|value| value.to_string()));
        let person = crowd.entities().nth(turn);
        _ = (crowd.relationships(agent), crowd.known_facts(agent), crowd.hearsay(agent), crowd.state(agent));
        _ = crowd.summary(agent, person).map(|summary| summary.to_string());
        if let Some(tactic) = definitions.tactics().nth(turn).map(TacticId::named) {
            _ = (crowd.why_not(agent, tactic), crowd.lines(agent, tactic, person, "well?"));
        }
    }
    crowd.take_warnings().to_string();
}
