//! Agents who walk among many targets that do not change, against the same scores in plain Rust.

use temperament::{AgentId, Crowd, Definitions, EntityId, FieldId, KeyId, Position};

use crate::dice::Dice;
use crate::game::FRAME;
use crate::measure::{Effort, Row, in_turns};

const AGENTS: usize = 50;
const TARGETS: u64 = 1000;
const TICKS_PER_ROUND: usize = 10;
const SIDE: f32 = 100.0;

const PROJECT: &str = r#"(
    traits: {"greed": ()},
    fields: {"worth": Number(0)},
    world_blackboard: {"things": Entities},
    actions: {"fetch": ()},
    tactics: {"fetch": (
        targets: "world.things",
        consider: [(input: "1 - distance(target) / 150"), (input: "target.worth * (0.5 + 0.5 * greed)")],
        node: Do("fetch"),
    )},
    characters: {"picker": (brain: Choose(tactics: ["fetch"], momentum: 1))},
)"#;

/// A place and a worth.
type Thing = (Position, f32);

/// Our time is that of a whole tick. Every agent moves on every tick, so none sleeps.
pub(super) fn targets(effort: Effort) -> Row {
    let (mut dice, rounds) = (Dice::new(5), effort.pick(20, 2));
    let mut place = || Position::new(SIDE * dice.unit(), SIDE * dice.unit());
    let things: Vec<Thing> = (0..TARGETS).map(|_| (place(), place().x / SIDE)).collect();
    let starts: Vec<_> = (0..AGENTS).map(|_| place()).collect();
    let at = |agent: usize, tick: usize| Position::new(starts[agent].x + 0.1 * tick as f32, starts[agent].y);
    let (mut crowd, agents) = set_up(&things);

    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    let ticks = |round: usize| round * TICKS_PER_ROUND..(round + 1) * TICKS_PER_ROUND;
    let mut by_crowd = |round| {
        for tick in ticks(round) {
            for (number, &agent) in agents.iter().enumerate() {
                crowd.set_position(agent, at(number, tick)).expect("the agent exists");
            }
            crowd.tick(FRAME);
            crowd.take_commands(&mut Vec::new());
            ours.extend(agents.iter().map(|&agent| crowd.running_tactics(agent).ok()?.next()?.1));
        }
    };
    let mut by_hand = |round| {
        for here in ticks(round).flat_map(|tick| (0..AGENTS).map(move |agent| at(agent, tick))) {
            theirs.push((here, things.iter().map(|thing| score(here, thing)).fold(0.0, f32::max)));
        }
    };
    let [our_time, their_time] = in_turns(rounds, TICKS_PER_ROUND, [&mut by_crowd, &mut by_hand]);
    let agree = ours.iter().zip(&theirs).all(|(target, &(here, best))| {
        target.is_some_and(|target| (score(here, &things[target.0 as usize]) - best).abs() < 1e-5)
    });
    Row::new(our_time)
        .peer("handwritten", their_time, agree)
        .figure("each_target_ns", our_time / (AGENTS * things.len()) as f64)
}

fn set_up(things: &[Thing]) -> (Crowd, Vec<AgentId>) {
    let mut crowd = Crowd::new(Definitions::from_text(PROJECT).expect("the project loads"), 1);
    let ids: Vec<_> = (0..TARGETS).map(EntityId).collect();
    for (&id, &(at, worth)) in ids.iter().zip(things) {
        crowd.add_entity(id, "").expect("the entity is new");
        crowd.set_field(id, FieldId::POSITION, at).expect("the entity exists");
        crowd.set_field(id, FieldId::named("worth"), worth).expect("the field exists");
    }
    crowd.set_world(KeyId::named("world.things"), &ids[..]).expect("the key exists");
    let agents = (0..AGENTS).map(|_| crowd.spawn("picker").expect("the character exists")).collect();
    (crowd, agents)
}

fn score(here: Position, &(at, worth): &Thing) -> f32 {
    let factor = |x: f32| x + (1.0 - x) * 0.5 * x;
    let (across, down) = (at.x - here.x, at.y - here.y);
    factor((1.0 - (across * across + down * down).sqrt() / 150.0).clamp(0.0, 1.0)) * factor(0.75 * worth)
}
