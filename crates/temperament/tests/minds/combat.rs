//! `std/combat` has the numbers and the behaviour that its tables give.

use temperament::{AgentId, Command, Crowd, Outcome};

use crate::support::{ByName, assert_near, crowd};

const COMBAT: &str = r#"(include: ["std/combat"])"#;
const EMOTIONS: [&str; 4] = ["fear", "aggression", "morale", "stress"];

fn feeling(crowd: &mut Crowd, character: &str, levels: [f32; 4]) -> AgentId {
    let agent = crowd.spawn(character).unwrap();
    // Morale goes last, or a low one would lock the agent in surrender before its fear is set.
    [0, 1, 3, 2].into_iter().for_each(|index| crowd.put(agent, EMOTIONS[index], levels[index]));
    agent
}

#[test]
fn every_event_moves_every_character_as_tabled() {
    let mut crowd = crowd(COMBAT);
    for (character, bravery, temper, discipline) in [
        ("combatant", 0.5, 0.5, 0.5),
        ("soldier", 0.8, 0.4, 0.9),
        ("berserker", 0.6, 0.9, 0.3),
        ("coward", 0.2, 0.3, 0.2),
    ] {
        let table: [(&str, &[f32], [f32; 4]); 5] = [
            ("damage", &[0.3], [0.3 * (1.0 - bravery), 0.3 * temper, -0.12, 0.15]),
            ("ally_died", &[], [0.5 * (1.0 - bravery), 0.0, -0.4 * (1.5 - discipline), 0.3]),
            ("hit_landed", &[], [0.0, 0.2, 0.1 * temper, 0.0]),
            ("allies_nearby", &[3.0], [-0.3, 0.0, 0.15, 0.0]),
            ("ally_fled", &[], [0.3, 0.0, -0.2, 0.2]),
        ];
        for (event, arguments, impulses) in table {
            let before = [0.4, 0.4, 0.6, 0.4];
            let agent = feeling(&mut crowd, character, before);
            crowd.tell(agent, event, arguments);
            (0..4).for_each(|index| assert_near(crowd.read(agent, EMOTIONS[index]), before[index] + impulses[index]));
        }
    }
}

#[test]
fn emotions_return_to_rest_at_the_tabled_rates() {
    let mut crowd = crowd(COMBAT);
    let agent = feeling(&mut crowd, "soldier", [1.0, 1.0, 0.0, 1.0]);
    for (seconds, levels) in [(2.0, [0.4, 0.6, 0.1, 0.7]), (30.0, [0.0, 0.0, 1.0, 0.0])] {
        crowd.pass(seconds);
        (0..4).for_each(|index| assert_near(crowd.read(agent, EMOTIONS[index]), levels[index]));
    }
}

/// The names of the actions that an agent begins in four ticks, if each succeeds at once.
fn behaviour(crowd: &mut Crowd) -> Vec<String> {
    let mut names = Vec::new();
    for _ in 0..4 {
        for command in crowd.pass(0.0) {
            if let Command::Start { action, .. } | Command::Instant { action, .. } = command {
                names.push(crowd.definitions().action_name(action).unwrap().to_owned());
            }
            if let Command::Start { ticket, .. } = command {
                crowd.finish(ticket, Outcome::Success);
            }
        }
    }
    names.dedup();
    names
}

#[test]
fn each_state_has_its_condition_speed_and_behaviour() {
    let table: [(&str, [f32; 4], f32, &[&str]); 7] = [
        ("panicking", [0.8, 0.9, 0.1, 0.9], 1.4, &["drop_weapon", "flee"]),
        ("fearful", [0.65, 0.9, 0.1, 0.9], 1.0, &["call_for_help", "back_away", "seek_allies"]),
        ("aggressive", [0.6, 0.7, 0.6, 0.9], 1.2, &["taunt", "charge"]),
        ("aggressive", [0.0, 1.0, 1.0, 0.0], 1.2, &["frenzy"]),
        ("surrendering", [0.6, 0.9, 0.1, 0.9], 0.0, &["surrender"]),
        ("defensive", [0.6, 0.9, 0.5, 0.7], 1.0, &["block", "retreat", "block"]),
        ("normal", [0.6, 0.6, 0.2, 0.6], 1.0, &["engage"]),
    ];
    for (state, levels, speed, actions) in table {
        let mut crowd = crowd(COMBAT);
        let agent = feeling(&mut crowd, "combatant", levels);
        assert_eq!(crowd.text(agent, "state"), state);
        table.iter().for_each(|(other, ..)| assert_eq!(crowd.read(agent, other) == 1.0, *other == state));
        assert_near(crowd.read(agent, "speed"), speed);
        assert_eq!(behaviour(&mut crowd), actions);
    }
}

#[test]
fn one_wound_and_one_death_panic_the_coward_and_leave_the_soldier_steady() {
    let mut crowd = crowd(COMBAT);
    for (character, state) in [("coward", "panicking"), ("soldier", "normal")] {
        let agent = crowd.spawn(character).unwrap();
        crowd.tell(agent, "damage", &[0.5]);
        crowd.tell(agent, "ally_died", &[]);
        assert_eq!(crowd.text(agent, "state"), state);
    }
}

#[test]
fn surrender_holds_against_fear_and_time_until_release() {
    let mut crowd = crowd(COMBAT);
    // Panic fades into surrender and morale recovers, all within one long tick.
    let agent = feeling(&mut crowd, "combatant", [1.0, 0.0, 0.0, 0.0]);
    crowd.pass(60.0);
    assert_eq!((crowd.text(agent, "state").as_str(), crowd.read(agent, "morale")), ("surrendering", 1.0));
    crowd.put(agent, "morale", 0.0);
    crowd.put(agent, "fear", 1.0);
    assert_eq!(crowd.text(agent, "state"), "surrendering");
    crowd.put(agent, "fear", 0.0);
    crowd.tell(agent, "released", &[]);
    assert_eq!(crowd.text(agent, "state"), "normal");
}

#[test]
fn accuracy_falls_with_morale_and_aim_shakes_with_stress() {
    let mut crowd = crowd(COMBAT);
    let [fresh, shaken] = [[0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.4, 0.5]].map(|at| feeling(&mut crowd, "combatant", at));
    assert_eq!((crowd.read(fresh, "accuracy"), crowd.read(fresh, "aim_shake")), (1.0, 0.0));
    assert_near(crowd.read(shaken, "accuracy"), 0.7);
    assert_near(crowd.read(shaken, "aim_shake"), 0.5);
}

#[test]
fn only_a_sudden_rise_of_fear_is_a_spike() {
    let mut crowd = crowd(COMBAT);
    let agent = crowd.spawn("coward").unwrap();
    for _ in 0..12 {
        crowd.pass(0.5);
        crowd.tell(agent, "damage", &[0.25]);
        assert_eq!(crowd.read(agent, "cue.fear_spike"), 0.0);
    }
    assert!(crowd.read(agent, "fear") > 0.7);
    crowd.pass(5.0);
    crowd.tell(agent, "damage", &[0.6]);
    assert_eq!(crowd.read(agent, "cue.fear_spike"), 1.0);
    crowd.pass(0.5);
    assert_eq!(crowd.read(agent, "cue.fear_spike"), 0.0);
}
