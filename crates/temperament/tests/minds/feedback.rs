//! Plans and tactics feed back into feelings.

use temperament::{AgentId, Command, Crowd, Outcome, Ticket};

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
