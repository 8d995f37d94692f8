//! Plans, tactics and actions feed back into feelings.

use temperament::{AgentId, Command, Crowd, Definitions, EntityId, FieldId, KeyId, Outcome, Ticket};

use crate::support::{ByName, assert_near, crowd};

const PROJECT: &str = r#"(
    include: ["std/appraisal", "std/ocean"],
    blackboard: {"door": Bool(true), "window": Bool(true), "ready": Bool(false), "inside": Bool(false)},
    actions: {
        "walk_up": (effects: {"ready": true}, cost: 1),
        "enter": (needs: "ready and door", effects: {"inside": true}, cost: 1),
        "climb": (needs: "ready and window", effects: {"inside": true}, cost: 4),
        "bully": (),
    },
    goals: {"in": "inside"},
    tactics: {"bully": (stressful: "max(0, 2 * agreeableness - 1)", node: Do("bully"))},
    characters: {
        "burglar": (brain: Plan("in")),
        "kind": (traits: {"agreeableness": 0.9}, brain: Choose(tactics: ["bully"])),
        "cruel": (extends: "kind", traits: {"agreeableness": 0.1}),
    },
)"#;

fn next_start(crowd: &mut Crowd) -> Option<Ticket> {
    crowd.pass(0.0).into_iter().find_map(|command| match command {
        Command::Start { ticket, .. } => Some(ticket),
        _ => None,
    })
}

/// A burglar who finds these ways in shut once at the house.
fn at_the_house(shut: &[&str]) -> (Crowd, AgentId, Option<Ticket>) {
    let mut crowd = crowd(PROJECT);
    let agent = crowd.spawn("burglar").unwrap();
    let walk = next_start(&mut crowd).unwrap();
    shut.iter().for_each(|way| crowd.put(agent, way, false));
    crowd.finish(walk, Outcome::Success);
    let next = next_start(&mut crowd);
    (crowd, agent, next)
}

#[test]
fn a_blocked_plan_hurts_by_the_extra_cost_of_the_next_best() {
    for (shut, size) in [(&[][..], 0.0), (&["window"], 0.0), (&["door"], 0.75), (&["door", "window"], 1.0)] {
        let (mut crowd, agent, _) = at_the_house(shut);
        (0..3).for_each(|_| _ = crowd.pass(0.0));
        assert_near(crowd.read(agent, "sadness"), 0.5 * size * 0.5);
    }
}

#[test]
fn a_failed_step_hurts_and_a_reached_goal_pleases_once() {
    for (outcome, sadness, joy) in [(Outcome::Failure, 0.125, 0.0), (Outcome::Success, 0.0, 0.25)] {
        let (mut crowd, agent, enter) = at_the_house(&[]);
        crowd.finish(enter.unwrap(), outcome);
        (0..3).for_each(|_| _ = crowd.pass(0.0));
        assert_near(crowd.read(agent, "sadness"), sadness);
        assert_near(crowd.read(agent, "joy"), joy);
    }
}

#[test]
fn a_tactic_strains_only_those_whose_traits_go_against_it() {
    let mut crowd = crowd(PROJECT);
    let [kind, cruel] = ["kind", "cruel"].map(|character| crowd.spawn(character).unwrap());
    (0..3).for_each(|_| _ = crowd.pass(0.0));
    assert_near(crowd.read(kind, "disgust"), 0.4);
    assert_eq!(crowd.read(cruel, "disgust"), 0.0);
}

const KITCHEN: &str = r#"(
    emotions: {"fullness": (decay: Linear(0)), "anger": (decay: Linear(0)), "pride": (decay: Linear(0))},
    blackboard: {"meals": Number(0), "dish": Entity, "taste": Number(0)},
    fields: {"size": Number(0.125)},
    events: {
        "fed": (emotions: {"fullness": "source.size * meals"}),
        "burnt": (params: {"heat": Number(0.5)}, emotions: {"anger": "heat"}),
        "boasted": (emotions: {"pride": 0.25}),
    },
    actions: {
        "eat": (effects: {"meals": "meals + 1"}, result: "taste", on_success: "fed"),
        "cook": (on_failure: "burnt"),
        "boast": (instant: true, on_success: "boasted"),
    },
    tactics: {"dine": (targets: "dish", node: Sequence([Do("boast"), Do("eat")]))},
    characters: {"diner": (brain: Choose(tactics: ["dine"])), "cook": (brain: Do("cook"))},
)"#;

#[test]
fn the_end_of_an_action_raises_its_event_once_and_after_its_effects() {
    let mut crowd = crowd(KITCHEN);
    let (diner, stew) = (crowd.spawn("diner").unwrap(), EntityId(1));
    crowd.add_entity(stew, "stew").unwrap();
    crowd.set_field(stew, FieldId::named("size"), 0.25).unwrap();
    crowd.set(diner, KeyId::named("dish"), stew).unwrap();
    let feelings = |crowd: &Crowd| ["pride", "fullness"].map(|key| crowd.number(diner, KeyId::named(key)).unwrap());

    let eating = next_start(&mut crowd).unwrap();
    assert_eq!(feelings(&crowd), [0.25, 0.0]);
    (0..2).for_each(|_| crowd.finish(eating, Outcome::Success));
    assert_eq!(feelings(&crowd), [0.25, 0.25]);
    let eating = next_start(&mut crowd).or_else(|| next_start(&mut crowd)).unwrap();
    crowd.finish_with(eating, Outcome::Success, 1.0).unwrap();
    assert_eq!(feelings(&crowd), [0.5, 0.75]);
}

#[test]
fn only_a_failure_raises_the_event_for_failure() {
    let mut crowd = crowd(KITCHEN);
    let cook = crowd.spawn("cook").unwrap();
    for (outcome, anger) in [(Outcome::Success, 0.0), (Outcome::Failure, 0.5)] {
        let cooking = next_start(&mut crowd).or_else(|| next_start(&mut crowd)).unwrap();
        crowd.finish(cooking, outcome);
        assert_eq!(crowd.number(cook, KeyId::named("anger")), Ok(anger));
    }
}

#[test]
fn an_event_that_an_action_could_not_raise_is_refused() {
    for (from, to, words) in [
        (r#"{"heat": Number(0.5)}"#, r#"["heat"]"#, "no arguments"),
        (r#"(on_failure: "burnt")"#, r#"(on_failure: "burnt", body: Wait(1))"#, "has a `body`"),
        (r#"on_success: "boasted""#, r#"on_failure: "boasted""#, "never fails"),
        (r#"on_success: "fed""#, r#"on_success: "fedd""#, "`fed`"),
    ] {
        let message = Definitions::from_text(&KITCHEN.replace(from, to)).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}
