//! Agents that plan, travel, reserve and share cooldowns in a world that changes at random.

use std::collections::HashSet;

use temperament::{Cell, Command, EntityId, KeyId, MapId, Outcome, Position, TacticId, Value};

use crate::common::Dice;
use crate::game::{Game, project};

const VILLAGE: &str = r#"
    emotions: {"fear": (decay: Linear(0.5))},
    blackboard: {"spot": Position},
    group_blackboard: {"stock": Number(0)},
    maps: {"green": (
        rows: [".....", "..@..", "..@..", "....."],
        layers: {"mud": Digits(["00900", "03003", "00000", "09990"])},
        places: {"well": (4, 1), "barn": (0, 3)},
    )},
    actions: {
        "draw": (at: "well", reserve: true, needs: "n < 2", effects: {"n": "n + 1"}, cost: "1 + fear"),
        "pick": (targets: "foes", at: "target", needs: "n < 2", effects: {"n": "n + 1"}, cost: "target.threat"),
        "dig": (at: "spot", body: Tactic("toil"), needs: "n < 2", expects: {"n": 2}),
        "store": (at: "barn", instant: true, needs: "n > 0", effects: {"n": 0, "p": true, "group.stock": "group.stock + 1"}),
    },
    goals: {"done": "p"},
    tactics: {
        "toil": (node: Sequence([Uninterruptible(Do("a")), Do("b")]), timeout: 1, cooldown: 1, cooldown_scope: Group),
        "work": (weight: "10 / (1 + plan_cost('done'))", node: Plan(goal: "done", retry_after: 2), timeout: 6),
        "visit": (targets: "foes", weight: "1 / (1 + route_cost(target))", node: Travel("target"), cooldown: 2),
        "hide": (rank: 1, when: "fear > 0.5", exit: "fear < 0.1", node: Sequence([
            FindCell(into: "spot", within: 5, score: "mud - cell.cost / 10"),
            Reserve(at: "spot", node: Sequence([Travel("spot"), Do("c")])),
        ])),
    }"#;

const VILLAGER: &str =
    r#"step_cost: "1 + fear * mud", brain: Choose(tactics: ["work", "visit", "hide"], otherwise: Do("d"))"#;

const GREEN: MapId = MapId::named("green");

fn cell(dice: &mut Dice) -> Cell {
    Cell::new(dice.below(5) as u16, dice.below(4) as u16)
}

fn change_something(game: &mut Game, dice: &mut Dice) {
    let (agent, entity) = (game.agent(dice.below(4)).agent, dice.below(3) as u64);
    match dice.below(24) {
        0 | 1 => _ = game.set("p", false),
        2 => _ = game.set("fear", dice.below(5) as f32 / 4.0),
        3 | 4 => _ = game.set("position", Position::from(cell(dice))),
        5 => _ = game.set("spot", Value::from(dice.maybe(2, |dice| Position::from(cell(dice))))),
        6 | 7 => _ = game.field(entity, "position", Position::from(cell(dice))),
        8 => _ = game.foes(&[(entity, 1.0), ((entity + 1) % 3, 2.0)]),
        9 => _ = game.crowd.remove_entity(EntityId(entity)),
        10 | 11 => game.crowd.set_open(GREEN, cell(dice), !dice.one_in(3)).unwrap(),
        12 => game.crowd.set_suspended(agent, dice.one_in(5)).unwrap(),
        13 => game.crowd.set_game_routes(agent, dice.one_in(3)).unwrap(),
        14 => game.crowd.set_map(agent, (!dice.one_in(4)).then_some(GREEN)).unwrap(),
        15 => _ = game.crowd.force_tactic(agent, TacticId::named("visit"), Some(EntityId(entity))),
        16 => game.crowd.set(agent, KeyId::named("n"), dice.below(3) as f32).unwrap(),
        _ => {}
    }
}

/// The commands of each tick, in a run in which every start ends exactly once.
fn story(seed: u64, sleep: bool) -> Vec<String> {
    let (mut game, mut dice) = (Game::of(project(VILLAGE, VILLAGER), seed), Dice::new(seed));
    game.spawn().spawn().spawn().configure(|settings| {
        settings.sleep = sleep;
        (settings.expansions_per_agent, settings.expansions_per_tick) = [(9999, 9999), (5, 12)][seed as usize % 2];
    });
    for index in 0..4 {
        game.agent(index).set("position", Position::new(index as f32, 0.0));
        game.crowd.set_map(game.agent, GREEN).unwrap();
    }
    let (mut open, mut requests, mut story) = (HashSet::new(), Vec::new(), Vec::new());
    for tick in 0..=200 {
        change_something(&mut game, &mut dice);
        for &agent in &game.agents {
            let ended: Vec<_> = game.crowd.running_actions(agent).unwrap().filter(|_| dice.one_in(5)).collect();
            for run in ended {
                assert!(open.remove(&run.ticket));
                game.crowd.finish(run.ticket, if dice.one_in(6) { Outcome::Failure } else { Outcome::Success });
            }
        }
        for (agent, from, to) in requests.extract_if(.., |_| dice.one_in(2)) {
            let points = [from, from, to];
            let route = (tick % 5 > 0).then_some((2.0 * Position::distance(from, to), &points[..]));
            game.crowd.answer_route(agent, from, to, route).unwrap();
        }
        if tick == 200 {
            game.agents.iter().for_each(|&agent| game.crowd.remove(agent).unwrap());
        }
        story.push(game.after(0.25).think());
        for command in &game.commands {
            match *command {
                Command::Start { ticket, .. } => assert!(open.insert(ticket)),
                Command::Stop { ticket, .. } => assert!(open.remove(&ticket)),
                Command::RouteRequest { agent, from, to, .. } => requests.push((agent, from, to)),
                _ => {}
            }
        }
    }
    assert!(open.is_empty(), "seed {seed}: an action never ended");
    story
}

#[test]
fn every_start_ends_once_and_sleep_changes_nothing() {
    let mut all = String::new();
    for seed in crate::random_trees::seeds(60) {
        let (sleepy, wakeful) = (story(seed, true), story(seed, false));
        if let Some(tick) = (0..sleepy.len()).find(|&tick| sleepy[tick] != wakeful[tick]) {
            let recent = tick.saturating_sub(12)..=tick;
            panic!("seed {seed}: {:#?}\nbut without sleep {:?}", &sleepy[recent], wakeful[tick]);
        }
        all += &sleepy.concat();
    }
    for deed in ["start draw", "start pick", "[toil]", "store", "[visit", "start c", "route ("] {
        assert!(all.matches(deed).count() > 20, "`{deed}` was hardly tried");
    }
}
