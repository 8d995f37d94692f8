//! `std/combat` has the numbers and the behavior that its tables give.

use temperament::{AgentId, Command, Crowd, Outcome, Value};

use crate::support::{ByName, assert_near, crowd, load};

const COMBAT: &str = r#"(include: ["std/combat"])"#;
const EMOTIONS: [&str; 4] = ["fear", "aggression", "morale", "stress"];

fn feeling(crowd: &mut Crowd, character: &str, levels: [f32; 4]) -> AgentId {
    let agent = crowd.spawn(character).unwrap();
    // States hold once entered, so each emotion is set after those that would keep its state out.
    [0, 3, 2, 1].into_iter().for_each(|index| crowd.put(agent, EMOTIONS[index], levels[index]));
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
fn behavior(crowd: &mut Crowd) -> Vec<String> {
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
        assert_eq!(behavior(&mut crowd), actions);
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

/// The states that an agent enters and the actions that it begins, while `event` comes once a second.
fn under_a_beat(crowd: &mut Crowd, agent: AgentId, event: &str, arguments: &[f32]) -> (usize, Vec<String>) {
    let (mut changes, mut actions) = (0, Vec::new());
    for tick in 0..300 {
        if tick % 10 == 0 {
            crowd.tell(agent, event, arguments);
        }
        for command in crowd.pass(0.1) {
            match command {
                Command::State { .. } => changes += 1,
                Command::Start { action, .. } | Command::Instant { action, .. } => {
                    actions.push(crowd.definitions().action_name(action).unwrap().to_owned());
                }
                _ => {}
            }
        }
    }
    (changes, actions)
}

#[test]
fn one_hit_a_second_gives_one_change_of_state_and_one_taunt() {
    let mut crowd = crowd(COMBAT);
    let agent = feeling(&mut crowd, "combatant", [0.0, 0.5, 1.0, 0.0]);
    assert_eq!(under_a_beat(&mut crowd, agent, "hit_landed", &[]), (1, vec!["taunt".into(), "charge".into()]));
}

/// What an agent begins in 30 s of landing a hit every `beat` tenths of a second, if each action takes a second.
fn deeds_to_a_beat(crowd: &mut Crowd, character: &str, aggression: f32, beat: usize) -> Vec<String> {
    let agent = crowd.spawn(character).unwrap();
    crowd.put(agent, "aggression", aggression);
    let (mut deeds, mut running) = (Vec::new(), None);
    for tick in 0..300 {
        if tick % beat == 0 {
            crowd.tell(agent, "hit_landed", &[]);
        }
        if let Some((ticket, _)) = running.take_if(|(_, end)| *end == tick) {
            crowd.finish(ticket, Outcome::Success);
        }
        for command in crowd.pass(0.1) {
            if let Command::Start { action, .. } | Command::Instant { action, .. } = command {
                deeds.push(crowd.definitions().action_name(action).unwrap().to_owned());
            }
            match command {
                Command::Start { ticket, .. } => running = Some((ticket, tick + 10)),
                Command::Stop { .. } => running = None,
                _ => {}
            }
        }
    }
    deeds.dedup();
    deeds
}

#[test]
fn no_rhythm_of_hits_makes_a_fighter_taunt_again_or_swing_between_frenzy_and_charge() {
    let mut frenzies = 0;
    for preset in ["combat", "squad"] {
        let definitions = load(&format!(r#"(include: ["std/{preset}"])"#));
        for character in ["combatant", "soldier", "berserker", "coward", "thug", "bandit"] {
            for (beat, aggression) in (3..=25).flat_map(|beat| [(beat, 0.0), (beat, 0.5), (beat, 0.8)]) {
                let deeds = deeds_to_a_beat(&mut Crowd::new(definitions.clone(), 7), character, aggression, beat);
                let count = |wanted: &str| deeds.iter().filter(|deed| *deed == wanted).count();
                let is_steady = count("taunt") <= 1 && count("frenzy") <= 1;
                assert!(is_steady, "{preset}, {character} from {aggression}, every {beat} ticks: {deeds:?}");
                frenzies += count("frenzy");
            }
        }
    }
    assert!(frenzies > 200, "{frenzies}");
}

#[test]
fn the_coward_starts_low_in_morale_and_is_afraid_of_wounds_that_others_shrug_off() {
    for (character, morale, least, most) in [("coward", 0.6, 270, 300), ("combatant", 1.0, 0, 0)] {
        let mut crowd = crowd(r#"(include: ["std/combat", "std/expression"])"#);
        let (agent, mut afraid) = (crowd.spawn(character).unwrap(), 0);
        assert_eq!(crowd.read(agent, "morale"), morale);
        for tick in 0..300 {
            if tick % 40 == 0 {
                crowd.tell(agent, "damage", &[0.1]);
            }
            crowd.pass(0.1);
            afraid += usize::from(crowd.text(agent, "state") == "fearful" && crowd.read(agent, "body.posture") < 0.0);
        }
        assert!((least..=most).contains(&afraid), "{character} is afraid for {afraid} ticks");
        crowd.pass(30.0);
        assert_eq!(crowd.text(agent, "state"), "normal");
    }
}

/// The arguments with which each of 40 panicking agents of this character begins to flee.
fn flights(project: &str, character: &str) -> Vec<Vec<(String, Value)>> {
    let mut crowd = crowd(project);
    (0..40).for_each(|_| _ = feeling(&mut crowd, character, [1.0, 0.0, 0.0, 0.0]));
    let starts = crowd.pass(0.0).into_iter().filter_map(|command| match command {
        Command::Start { arguments, .. } => Some(arguments.iter().map(|(k, v)| (k.to_owned(), v.clone())).collect()),
        _ => None,
    });
    starts.collect()
}

#[test]
fn panic_flees_in_every_direction() {
    let mut quarters = [0; 4];
    for arguments in flights(COMBAT, "combatant") {
        let [(name, Value::Number(heading))] = &arguments[..] else { panic!("{arguments:?}") };
        assert_eq!(name, "heading");
        quarters[(heading / std::f32::consts::FRAC_PI_2) as usize] += 1;
    }
    assert!(quarters.iter().all(|&count| count >= 4), "{quarters:?}");
}

#[test]
fn the_heading_leaves_a_projects_own_parameters_in_their_places() {
    let declared = r#"(include: ["std/combat"], actions: {"flee": (params: {"pace": Number(2)})})"#;
    assert_eq!(flights(declared, "combatant")[0], [("pace".to_owned(), 2.0.into())]);
    let given = r#"(include: ["std/combat"], characters: {"hare": (brain: Do("flee", {"cry": "'Eek'"}))})"#;
    assert_eq!(flights(given, "hare")[0][0], ("cry".to_owned(), "Eek".into()));
}

#[test]
fn a_thug_mostly_charges_and_a_bandit_mostly_flanks() {
    for (character, favourite) in [("thug", "charge"), ("bandit", "flank")] {
        let mut crowd = crowd(COMBAT);
        (0..100).for_each(|_| _ = crowd.spawn(character).unwrap());
        let mut moves = behavior(&mut crowd);
        moves.retain(|name| name != "engage");
        let count = |wanted: &str| moves.iter().filter(|name| *name == wanted).count();
        assert!(moves.iter().all(|name| name == favourite || count(name) < count(favourite)), "{moves:?}");
        assert!(count(favourite) > 20, "{moves:?}");
    }
}
