//! Over random traits and histories, more of a trait never moves its behavior the wrong way, and no state flickers.

use std::collections::HashMap;
use std::sync::LazyLock;

use proptest::prelude::*;
use temperament::{AgentId, Command, Crowd, Definitions, HappeningKind, Playback};

use crate::personality::TRAITS;
use crate::support::{ByName, load};

static FIGHT: LazyLock<Definitions> = LazyLock::new(|| load(r#"(include: ["std/combat"])"#));
static LIFE: LazyLock<Definitions> = LazyLock::new(|| {
    load(
        r#"(include: ["std/coping"], events: {
            "threat": (params: ["size"], harms: {"safety": "size"}, appraisal: {"happened": 0}, stands_for: 1000),
            "wrong": (params: ["size"], harms: {"progress": "size"}, appraisal: {"blame": 0.7}, habituates: false),
            "sin": (params: ["size"], harms: {"integrity": "size"}, appraisal: {"own_doing": 1}, habituates: false),
            "gift": (params: ["size"], helps: {"progress": "size"}, appraisal: {"blame": 1}, habituates: false),
        })"#,
    )
});
const FIGHTERS: [&str; 6] = ["combatant", "soldier", "berserker", "coward", "thug", "bandit"];
const BLOWS: [&str; 5] = ["damage", "ally_died", "hit_landed", "ally_fled", "leader_died"];

/// For each trait, the keys that more of it must not lower, and those that it must not raise.
type Directions = [(&'static [&'static str], &'static [&'static str]); 5];

const IN_A_FIGHT: Directions = [
    (&["urge.flank"], &["fear", "urge.block"]),
    (&["morale", "urge.take_aim"], &["stress"]),
    (&["urge.seek_allies"], &["fear", "urge.block"]),
    (&["urge.seek_allies"], &["aggression", "stress", "urge.charge"]),
    (&["fear", "stress", "urge.block", "aim_shake"], &["urge.flank"]),
];
const IN_LIFE: Directions = [
    (&["coping.attend"], &[]),
    (&["remorse", "disgust"], &["sadness"]),
    (&["joy"], &[]),
    (&["trust"], &["anger", "coping.confront"]),
    (&["fear", "sadness", "anger", "coping.escape"], &[]),
];

/// Each event with its size and the seconds after it.
type History = Vec<(&'static str, f32, f64)>;

fn histories(events: &'static [&'static str]) -> impl Strategy<Value = History> {
    prop::collection::vec((prop::sample::select(events), 0.0_f32..0.6, 0.0..3.0), 1..12)
}

fn traits() -> impl Strategy<Value = [f32; 5]> {
    prop::array::uniform5(0.0_f32..=1.0)
}

fn born(crowd: &mut Crowd, character: &str, traits: [f32; 5]) -> AgentId {
    let agent = crowd.spawn(character).unwrap();
    TRAITS.into_iter().zip(traits).for_each(|(name, value)| crowd.put(agent, name, value));
    agent
}

fn befall(crowd: &mut Crowd, agent: AgentId, event: &str, size: f32) {
    let has_a_size = event == "damage" || !BLOWS.contains(&event);
    crowd.tell(agent, event, &[size][..usize::from(has_a_size)]);
}

/// Gives one history to an agent and to five twins, each of which has more of one trait.
fn check_directions(definitions: &Definitions, character: &str, traits: [f32; 5], history: &History, ways: Directions) {
    let mut crowd = Crowd::new(definitions.clone(), 1);
    let agent = born(&mut crowd, character, traits);
    let twins = [0, 1, 2, 3, 4].map(|more| {
        let mut traits = traits;
        traits[more] = (traits[more] + 0.3).min(1.0);
        born(&mut crowd, character, traits)
    });
    for &(event, size, seconds) in history {
        twins.iter().chain([&agent]).for_each(|&agent| befall(&mut crowd, agent, event, size));
        crowd.pass(seconds);
        for ((twin, name), (up, down)) in twins.into_iter().zip(TRAITS).zip(ways) {
            let gain = |key: &str| crowd.read(twin, key) - crowd.read(agent, key);
            up.iter().for_each(|key| assert!(gain(key) > -2e-4, "{name} lowers {key}"));
            down.iter().for_each(|key| assert!(gain(key) < 2e-4, "{name} raises {key}"));
        }
    }
}

/// Each state that the one agent enters, with the tenth of a second at which it does.
fn states_entered(character: &str, traits: [f32; 5], blows: &[(usize, &str, f32)]) -> Vec<(usize, String)> {
    let mut crowd = Crowd::new(FIGHT.clone(), 1);
    let agent = born(&mut crowd, character, traits);
    let mut entered = Vec::new();
    for tick in 0..300 {
        blows.iter().filter(|blow| blow.0 == tick).for_each(|&(_, event, size)| befall(&mut crowd, agent, event, size));
        for command in crowd.pass(0.1) {
            if let Command::State { state, .. } = command {
                entered.push((tick, crowd.definitions().key_name(state).unwrap().to_owned()));
            }
        }
    }
    entered
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: prop::test_runner::RngSeed::Fixed(9), ..Default::default() })]

    #[test]
    fn more_of_a_trait_never_moves_a_fighter_the_wrong_way(
        character in prop::sample::select(&FIGHTERS[..]), traits in traits(), history in histories(&BLOWS),
    ) {
        check_directions(&FIGHT, character, traits, &history, IN_A_FIGHT);
    }

    #[test]
    fn more_of_a_trait_never_moves_an_appraisal_the_wrong_way(
        traits in traits(), history in histories(&["threat", "wrong", "sin", "gift"]),
    ) {
        check_directions(&LIFE, "coper", traits, &history, IN_LIFE);
    }

    #[test]
    fn a_steady_beat_of_blows_enters_no_state_more_than_twice(
        character in prop::sample::select(&FIGHTERS[..]), traits in traits(),
        beat in prop::sample::select(&["damage", "hit_landed", "ally_fled"][..]), size in 0.0_f32..0.6, gap in 2_usize..=10,
    ) {
        let blows: Vec<_> = (0..300).step_by(gap).map(|tick| (tick, beat, size)).collect();
        let entered = states_entered(character, traits, &blows);
        for (_, state) in &entered {
            prop_assert!(entered.iter().filter(|(_, other)| other == state).count() <= 2, "{entered:?}");
        }
    }

    #[test]
    fn no_history_enters_a_state_twice_within_a_second(
        character in prop::sample::select(&FIGHTERS[..]), traits in traits(),
        blows in prop::collection::vec((0_usize..300, prop::sample::select(&BLOWS[..4]), 0.0_f32..0.6), 1..40),
    ) {
        let entered = states_entered(character, traits, &blows);
        for (index, (tick, state)) in entered.iter().enumerate() {
            let again = entered[index + 1..].iter().find(|(_, other)| other == state);
            prop_assert!(again.is_none_or(|(later, _)| later - tick >= 10), "{entered:?}");
        }
    }
}

/// How often each action starts in a scenario whose agents all have this much of one trait.
fn starts(definitions: &Definitions, scenario: &str, name: &str, value: f32) -> HashMap<String, usize> {
    let (mut playback, mut happenings) = (Playback::new(definitions, scenario).unwrap(), Vec::new());
    for agent in playback.crowd().agents() {
        playback.crowd_mut().put(agent, name, value);
    }
    while playback.tick(&mut happenings) {}
    let mut counts = HashMap::new();
    for happening in happenings {
        if let HappeningKind::Command(Command::Start { action, .. }) = happening.kind {
            *counts.entry(definitions.action_name(action).unwrap().to_owned()).or_default() += 1;
        }
    }
    counts
}

#[test]
fn each_trait_changes_what_is_done_in_each_example() {
    for (project, scenarios) in [
        ("skirmish", &["no_cause"][..]),
        ("stealth", &["noise", "search", "call_for_help", "two_intruders"]),
        ("gatehouse", &["stranger"]),
    ] {
        let definitions = Definitions::load(format!("../../trees/{project}")).unwrap();
        assert_eq!(definitions.warnings().to_string(), "");
        for name in TRAITS {
            let differs = |scenario: &&str| {
                starts(&definitions, scenario, name, 0.1) != starts(&definitions, scenario, name, 0.9)
            };
            assert!(scenarios.iter().any(differs), "{name} changes nothing in {project}");
        }
    }
}
