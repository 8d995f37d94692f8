//! The stock villager: more of a trait never moves its behavior the wrong way, and it gets through any day.

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::Duration;

use proptest::prelude::*;
use temperament::{
    AgentId, Command, Crowd, Definitions, EntityId, EventId, FieldId, HappeningKind, KeyId, Outcome, Planner, Playback,
    Position, Value,
};

/// What more of a trait must do.
struct Leaning {
    name: &'static str,
    /// Tactics.
    more: &'static [&'static str],
    less: &'static [&'static str],
}

const LEANINGS: [Leaning; 5] = [
    Leaning { name: "openness", more: &["explore", "investigate", "make_something"], less: &[] },
    Leaning { name: "conscientiousness", more: &["work", "keep_house"], less: &["loaf"] },
    Leaning { name: "extraversion", more: &["chat", "revel"], less: &["go_fishing"] },
    Leaning { name: "agreeableness", more: &["help_out", "make_peace"], less: &["quarrel"] },
    Leaning { name: "neuroticism", more: &["hide", "keep_watch", "sulk"], less: &["drive_off"] },
];

const STRANGER: EntityId = EntityId(2);
const GOINGS_ON: [&str; 4] = ["world.novelty", "world.in_need", "world.troublemaker", "world.threat"];
const NEEDS: [&str; 8] = ["ate", "worked", "tidied", "rested", "talked", "was_alone", "roamed", "made"];

static VILLAGE: LazyLock<Definitions> =
    LazyLock::new(|| Definitions::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../trees/village")).unwrap());

fn key(name: &str) -> KeyId {
    VILLAGE.key(name).unwrap()
}

fn any_traits() -> impl Strategy<Value = [f32; 5]> {
    prop::array::uniform5(0.0_f32..=1.0)
}

fn with(mut traits: [f32; 5], position: usize, value: f32) -> [f32; 5] {
    traits[position] = value;
    traits
}

fn give(crowd: &mut Crowd, agent: AgentId, traits: [f32; 5]) {
    LEANINGS.iter().zip(traits).for_each(|(leaning, value)| crowd.set(agent, key(leaning.name), value).unwrap());
}

/// The preset's villager with no map and no places, and a stranger.
fn villager(traits: [f32; 5], menace: f32) -> (Crowd, AgentId) {
    let mut crowd = Crowd::new(VILLAGE.clone(), 1);
    let agent = crowd.spawn("villager").unwrap();
    crowd.add_entity(EntityId(1), "villager").unwrap();
    crowd.identify(agent, EntityId(1)).unwrap();
    crowd.add_entity(STRANGER, "stranger").unwrap();
    crowd.set_field(STRANGER, FieldId::named("menace"), menace).unwrap();
    give(&mut crowd, agent, traits);
    (crowd, agent)
}

/// Each tactic's score, after a history of needs met, frights and slights.
fn scores(traits: [f32; 5], history: &[(usize, f32)], menace: f32) -> BTreeMap<String, f32> {
    let (mut crowd, agent) = villager(traits, menace);
    for &(what, seconds) in history {
        match NEEDS.get(what) {
            Some(need) => crowd.set(agent, key(need), true).unwrap(),
            None => {
                crowd.notify_from(agent, EventId::named(["frightened", "slighted"][what % 2]), STRANGER, &[]).unwrap()
            }
        }
        crowd.advance(Duration::from_secs_f32(seconds));
    }
    GOINGS_ON.iter().for_each(|name| crowd.set_world(key(name), STRANGER).unwrap());
    crowd.set(agent, key("offender"), STRANGER).unwrap();
    crowd.think();
    crowd
        .explain(agent)
        .unwrap()
        .choices
        .remove(0)
        .tactics
        .into_iter()
        .map(|tactic| (tactic.name, tactic.score))
        .collect()
}

/// The ticks that a lone villager spends in each tactic in the scenario `day`.
fn day(traits: [f32; 5], seed: u64) -> BTreeMap<&'static str, i32> {
    let mut playback = Playback::with_seed(&VILLAGE, "day", Some(seed)).unwrap();
    let agents: Vec<_> = playback.agents().map(|(_, agent)| agent).collect();
    agents[1..].iter().for_each(|&other| playback.crowd_mut().remove(other).unwrap());
    give(playback.crowd_mut(), agents[0], traits);
    let mut ticks = BTreeMap::new();
    while playback.tick(&mut Vec::new()) {
        for (tactic, _) in playback.crowd().running_tactics(agents[0]).unwrap() {
            *ticks.entry(VILLAGE.tactic_name(tactic).unwrap()).or_default() += 1;
        }
    }
    ticks
}

fn meal(traits: [f32; 5], from: Position) -> &'static str {
    let mut planner = Planner::new(&VILLAGE, VILLAGE.character("local").ok()).unwrap();
    LEANINGS.iter().zip(traits).for_each(|(leaning, value)| planner.set(key(leaning.name), value).unwrap());
    planner.set_start(VILLAGE.map("hamlet").unwrap(), from).unwrap();
    planner.plan(VILLAGE.goal("meal").unwrap()).unwrap();
    VILLAGE.action_name(planner.steps().last().unwrap().action).unwrap()
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: prop::test_runner::RngSeed::Fixed(7), ..Default::default() }
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn more_of_a_trait_never_moves_a_score_the_wrong_way(
        traits in any_traits(),
        share in 0.0_f32..=1.0,
        history in prop::collection::vec((0..NEEDS.len() + 4, 0.0_f32..20.0), 0..16),
        menace in 0.0_f32..=1.0,
    ) {
        let before = scores(traits, &history, menace);
        for (position, leaning) in LEANINGS.iter().enumerate() {
            let raised = with(traits, position, traits[position] + share * (1.0 - traits[position]));
            let after = scores(raised, &history, menace);
            for (tactics, sign) in [(leaning.more, 1.0), (leaning.less, -1.0)] {
                for &tactic in tactics {
                    prop_assert!(sign * (after[tactic] - before[tactic]) > -1e-5, "{}: {tactic}", leaning.name);
                }
            }
        }
    }

    #[test]
    fn more_of_a_trait_never_turns_a_plan_away_from_its_meal(traits in any_traits(), column in 0_u8..14) {
        let from = Position::new(f32::from(column), 3.0);
        for (position, liked) in ["forage", "cook", "order_meal"].into_iter().enumerate() {
            let takes = [0.0, 0.25, 0.5, 0.75, 1.0].map(|value| meal(with(traits, position, value), from) == liked);
            prop_assert!(takes.is_sorted(), "{liked}: {takes:?}");
        }
    }
}

proptest! {
    #![proptest_config(config(5))]

    /// A day is chaotic, so a slight rise can lose a turn at one pastime. A large one must show.
    #[test]
    fn much_more_of_a_trait_shows_in_the_day(traits in any_traits(), low in 0.0_f32..0.5, seed: u64) {
        for (position, leaning) in LEANINGS.iter().enumerate() {
            let [before, after] = [low, low + 0.5].map(|value| day(with(traits, position, value), seed));
            let gain = |tactic: &&str| after.get(tactic).unwrap_or(&0) - before.get(tactic).unwrap_or(&0);
            prop_assert!(leaning.more.iter().map(gain).sum::<i32>() > 0, "{}: {before:?} {after:?}", leaning.name);
            prop_assert!(leaning.less.iter().map(gain).sum::<i32>() <= 0, "{}: {before:?} {after:?}", leaning.name);
        }
    }

    /// The game here ends every action after a second, and whatever is going on comes and goes at random.
    #[test]
    fn a_villager_with_no_places_eats_works_and_sleeps_through_any_goings_on(
        traits in any_traits(),
        goings_on in prop::collection::vec(0_usize..8, 48),
    ) {
        let ((mut crowd, agent), mut begun) = (villager(traits, 0.8), BTreeMap::<_, u32>::new());
        for (hour, going_on) in goings_on.into_iter().enumerate() {
            crowd.set_world(key("world.hour"), (hour % 24) as f32).unwrap();
            for (position, name) in GOINGS_ON.iter().enumerate() {
                crowd.set_world(key(name), if position == going_on { STRANGER.into() } else { Value::Nothing }).unwrap();
            }
            for _ in 0..30 {
                let mut commands = Vec::new();
                crowd.tick(Duration::from_secs(1));
                crowd.take_commands(&mut commands);
                for command in commands {
                    if let Command::Start { action, ticket, .. } = command {
                        *begun.entry(VILLAGE.action_name(action).unwrap()).or_default() += 1;
                        crowd.finish(ticket, Outcome::Success);
                    }
                }
            }
        }
        prop_assert!(crowd.contains(agent) && crowd.take_warnings().is_empty());
        prop_assert!((4..=10).contains(&begun["eat"]) && begun["toil"] > 20 && begun["sleep"] > 140, "{begun:?}");
    }
}

#[test]
fn each_meal_is_the_choice_of_one_trait() {
    let from = Position::new(3.0, 3.0);
    assert_eq!([0, 1, 2].map(|position| meal(with([0.4; 5], position, 1.0), from)), ["forage", "cook", "order_meal"]);
}

#[test]
fn the_day_plays_as_written() {
    assert!(VILLAGE.warnings().is_empty(), "{:?}", VILLAGE.warnings());
    let (mut playback, mut happenings) = (Playback::new(&VILLAGE, "day").unwrap(), Vec::new());
    while playback.tick(&mut happenings) {}
    happenings.retain(|happening| matches!(happening.kind, HappeningKind::Expectation { .. }));
    assert!(happenings.len() > 40 && playback.crowd_mut().take_warnings().is_empty());
    happenings.retain(|happening| matches!(happening.kind, HappeningKind::Expectation { met: false, .. }));
    assert_eq!(happenings, []);
}

#[test]
fn the_villager_loads_beside_the_other_presets() {
    let presets = r#""std/villager", "std/squad", "std/appraisal", "std/mood", "std/dyads", "std/conversation""#;
    let definitions = Definitions::from_text(&format!("(include: [{presets}])")).unwrap();
    assert!(definitions.warnings().is_empty(), "{:?}", definitions.warnings());
}

#[test]
fn a_villager_at_its_day_fits_8_kib() {
    let (mut crowd, map) = (Crowd::new(VILLAGE.clone(), 1), VILLAGE.map("hamlet").unwrap());
    let used = allocation_counter::measure(|| {
        for _ in 0..512 {
            let agent = crowd.spawn("local").unwrap();
            crowd.set_map(agent, map).unwrap();
            crowd.set_position(agent, Position::new(5.0, 3.0)).unwrap();
        }
        for _ in 0..20 {
            crowd.tick(Duration::from_millis(100));
            crowd.take_commands(&mut Vec::new());
        }
    });
    println!("{} bytes for each villager", used.bytes_current / 512);
    assert!(used.bytes_current / 512 <= 8192, "{} bytes", used.bytes_current / 512);
}
