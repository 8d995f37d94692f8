//! Rivals for things do not lock each other out, and bidders for a token take turns.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use temperament::{ActionId, AgentId, Command, Crowd, Definitions, EntityId, KeyId, Outcome};

use crate::common::Dice;
use crate::game::{GROUPS, STEP, save_and_load};
use crate::seeds;

const RIVALS: &str = r#"(
    blackboard: {"first": Entity, "second": Entity, "ready": Bool(false), "fed": Bool(false), "bid": Number(0)},
    group_blackboard: {"slots": Number(1)},
    actions: {
        "work": (), "reach": (), "idle": (),
        "lay": (reserve: "first", effects: {"ready": true}),
        "eat": (reserve: ["first", "second"], needs: "ready", effects: {"ready": false, "fed": true}),
    },
    goals: {"fed": "fed"},
    characters: {
        "nested": (brain: Reserve(thing: "first", node: Reserve(thing: "second", node: Do("work")))),
        "staged": (brain: Reserve(thing: "first", node: Sequence([Do("reach"), Reserve(thing: "second", node: Do("work"))]))),
        "by_step": (brain: Sequence([Plan(goal: "fed", retry_after: 0.25), Set("fed", false)])),
        "all_at_once": (brain: Sequence([Plan(goal: "fed", reserve: All, retry_after: 0.25), Set("fed", false)])),
        "bidder": (brain: Token(name: "turn", slots: "group.slots", bid: "bid", node: Do("work"))),
        "idler": (brain: ReactiveFallback([Token(name: "turn", slots: "group.slots", bid: "bid", node: Do("work")), Do("idle")])),
        "chooser": (brain: Choose(tactics: ["turn"], otherwise: Do("idle"))),
        "distant": (extends: "idler", detail: [(every: 0.6)]),
    },
    tactics: {"turn": (node: Token(name: "turn", slots: "group.slots", bid: "bid", node: Do("work")))},
)"#;

static DEFINITIONS: LazyLock<Definitions> =
    LazyLock::new(|| Definitions::from_text(RIVALS).unwrap_or_else(|faults| panic!("{faults}")));

/// Gives how often each agent began `work` or `eat`. Actions take random times, and some fail.
fn turns(crowd: &mut Crowd, dice: &mut Dice, running: &mut Vec<Command>, ticks: usize) -> Vec<usize> {
    let mut counts: BTreeMap<usize, usize> = BTreeMap::new();
    let (agents, mut commands): (Vec<AgentId>, _) = (crowd.agents(), Vec::new());
    for _ in 0..ticks {
        if dice.one_in(50) {
            save_and_load(crowd);
        }
        crowd.tick(STEP);
        crowd.take_commands(&mut commands);
        for command in commands.drain(..) {
            if let Command::Start { agent, action, .. } = command {
                let is_turn = [ActionId::named("work"), ActionId::named("eat")].contains(&action);
                *counts.entry(agents.iter().position(|&one| one == agent).unwrap()).or_default() +=
                    usize::from(is_turn);
                running.push(command);
            }
        }
        for command in running.extract_if(.., |_| dice.one_in(2)).collect::<Vec<_>>() {
            if let Command::Start { ticket, .. } = command {
                crowd.finish(ticket, if dice.one_in(10) { Outcome::Failure } else { Outcome::Success });
            }
        }
    }
    (0..agents.len()).map(|index| counts.get(&index).copied().unwrap_or(0)).collect()
}

/// Every other agent wants the two things in the opposite order.
fn rivals_keep_finishing(character: &str) {
    for seed in seeds(9) {
        let (mut crowd, mut dice) = (Crowd::new(DEFINITIONS.clone(), seed), Dice::new(seed));
        let things = [EntityId(1), EntityId(2)];
        things.into_iter().for_each(|thing| crowd.add_entity(thing, "").unwrap());
        for index in 0..2 + seed as usize % 3 {
            let agent = crowd.spawn(character).unwrap();
            crowd.set(agent, KeyId::named("first"), things[index % 2]).unwrap();
            crowd.set(agent, KeyId::named("second"), things[1 - index % 2]).unwrap();
        }
        let mut running = Vec::new();
        for round in 0..2 {
            let counts = turns(&mut crowd, &mut dice, &mut running, 200);
            assert!(!counts.contains(&0), "{character}, seed {seed}, round {round}: {counts:?}");
        }
    }
}

#[test]
fn nested_reservations_in_opposite_orders() {
    rivals_keep_finishing("nested");
}

#[test]
fn a_second_thing_that_is_reserved_while_the_first_is_in_use() {
    rivals_keep_finishing("staged");
}

#[test]
fn plans_that_reserve_step_by_step() {
    rivals_keep_finishing("by_step");
}

#[test]
fn plans_that_reserve_all_at_once() {
    rivals_keep_finishing("all_at_once");
}

#[test]
fn every_bidder_gets_its_share_of_turns_whatever_the_bids() {
    for seed in seeds(24) {
        let (mut crowd, mut dice) = (Crowd::new(DEFINITIONS.clone(), seed), Dice::new(seed));
        let (slots, kinds_of_bid) = (1 + dice.below(3), [1, 4][seed as usize % 2]);
        for _ in 0..3 * slots + dice.below(3) {
            let character = ["bidder", "idler", "chooser", "distant"][dice.below(4)];
            let agent = crowd.spawn(character).unwrap();
            crowd.set_detail(agent, u8::from(character == "distant")).unwrap();
            crowd.join(agent, GROUPS[0]).unwrap();
            crowd.set(agent, KeyId::named("bid"), dice.below(kinds_of_bid) as f32).unwrap();
        }
        crowd.set_group(GROUPS[0], KeyId::named("group.slots"), slots as f32).unwrap();
        let counts = turns(&mut crowd, &mut dice, &mut Vec::new(), 200);
        let (least, most) = (counts.iter().min().unwrap(), counts.iter().max().unwrap());
        // One whose turn is long may miss a round, while others use the other slots. A high bid may also go
        // before one who asked during its last turn, and so get two turns in a round.
        let ratio = if kinds_of_bid == 1 { 2 } else { 3 };
        assert!(*least >= 5 && ratio * least >= *most, "seed {seed}, {slots} slots: {counts:?}");
    }
}
