//! Each change that "why not?" suggests makes the tactic win, and a slightly smaller one does not.

use std::time::Duration;

use proptest::prelude::*;
use temperament::{AgentId, Crowd, Definitions, EntityId, Outcome, Value, WhyNot};

fn project(brain: &str) -> Definitions {
    let text = r#"(
        traits: {"bravery": (default: 0.2), "humour": ()},
        emotions: {"fear": ()},
        matrix: {"caution": (by: {"bravery": -1, "fear": 0.5})},
        blackboard: {"armed": Bool(false), "ammo": Number(0), "clues": Number(0), "foes": Entities},
        world_blackboard: {"hour": Number(12)},
        fields: {"health": Number(1)},
        states: {"panicking": (when: "fear > 0.7"), "calm": ()},
        goals: {"rich": "clues > 5"},
        actions: {"act": (), "dig": (needs: "armed", effects: {"clues": 9})},
        tactics: {
            "fight": (weight: "0.1 + bravery", consider: [(input: "1 - fear", curve: Power(exponent: 2))], node: Do("act")),
            "hide": (weight: "caution", exit: "fear > 0.9", node: Do("act")),
            "flee": (rank: 1, weight: "fear", threshold: "0.5 + 0.4 * bravery", node: Do("act")),
            "shoot": (rank: 2, when: "armed and ammo > 0", node: Do("act")),
            "reload": (rank: 2, when: "ammo == 3", node: Do("act")),
            "sleep": (rank: 2, when: "world.hour >= 22", node: Do("act")),
            "finish": (targets: "foes", weight: "1 - target.health", node: Do("act")),
            "search": (rank: 3, again_after: ["clues"], node: Do("act")),
            "stumble": (rank: 3, node: Check(false)),
            "draw": (rank: 3, node: Sequence([Check("humour > 0"), Check("armed"), Do("act")])),
            "scream": (rank: 3, when: "panicking", node: Do("act")),
            "rob": (rank: 3, when: "humour > 0.9", node: Plan("rich")),
            "brawl": (weight: "humour", node: Choose(tactics: ["fight"])),
        },
        characters: {"recruit": (brain: BRAIN)},
    )"#;
    Definitions::from_text(&text.replace("BRAIN", brain)).unwrap()
}

fn set(crowd: &mut Crowd, agent: AgentId, name: &str, value: impl Into<Value>) {
    crowd.set(agent, crowd.definitions().key(name).unwrap(), value).unwrap();
}

fn thinking(definitions: &Definitions, values: &[(&str, f32)]) -> (Crowd, AgentId) {
    let mut crowd = Crowd::new(definitions.clone(), 0);
    let agent = crowd.spawn("recruit").unwrap();
    values.iter().for_each(|&(name, value)| set(&mut crowd, agent, name, value));
    crowd.tick(Duration::ZERO);
    (crowd, agent)
}

fn ask(crowd: &Crowd, agent: AgentId, tactic: &str) -> WhyNot {
    crowd.why_not(agent, crowd.definitions().tactic(tactic).unwrap()).unwrap()
}

fn suggested(brain: &str, tactic: &str) -> Vec<String> {
    let (crowd, agent) = thinking(&project(brain), &[]);
    ask(&crowd, agent, tactic).suggestions.into_iter().map(|suggestion| suggestion.text).collect()
}

#[test]
fn a_threshold_gives_the_first_value_past_it() {
    let (crowd, agent) = thinking(&project(r#"Choose(tactics: ["hide", "flee"])"#), &[("fear", 0.5505)]);
    let before = crowd.explain(agent).unwrap();
    assert_eq!(
        ask(&crowd, agent, "flee").to_string(),
        "why not flee? not above its threshold of 0.58\n  it wins with `fear` at 0.581 instead of 0.55\n  \
         it wins with `bravery` at 0.126 instead of 0.2"
    );
    assert_eq!(crowd.explain(agent).unwrap(), before);
    assert!(ask(&crowd, agent, "hide").is_running);
}

#[test]
fn inputs_of_every_scope_are_tried() {
    let brain = r#"Choose(tactics: ["hide", "reload", "sleep", "shoot", "finish"], momentum: 1)"#;
    assert_eq!(suggested(brain, "reload"), ["`ammo` at 3 instead of 0"]);
    assert_eq!(suggested(brain, "sleep"), ["`world.hour` at 22 instead of 12"]);
    assert_eq!(suggested(brain, "shoot"), [""; 0], "it needs two changes");

    let (mut crowd, agent) = thinking(&project(brain), &[("ammo", 1.0), ("bravery", 0.5)]);
    assert_eq!(ask(&crowd, agent, "shoot").suggestions[0].to, Value::Bool(true));
    crowd.add_entity(EntityId(7), "ogre").unwrap();
    set(&mut crowd, agent, "foes", &[EntityId(7)][..]);
    crowd.think();
    assert_eq!(ask(&crowd, agent, "finish").suggestions[0].text, "`ogre.health` at 0.499 instead of 1");
}

#[test]
fn the_way_to_a_nested_choice_must_open_too() {
    let behind_when = r#"ReactiveFallback([When(test: "humour > 0.8", node: Choose(tactics: ["fight"])), Do("act")])"#;
    assert_eq!(suggested(behind_when, "fight"), ["`humour` at 0.801 instead of 0.5"]);
    let after_branch =
        r#"ReactiveFallback([When(test: "humour < 0.75", node: Do("act")), Choose(tactics: ["fight"])])"#;
    assert_eq!(suggested(after_branch, "fight"), ["`humour` at 0.75 instead of 0.5"]);

    let (crowd, agent) = thinking(&project(r#"Choose(tactics: ["hide", "brawl"], momentum: 1)"#), &[]);
    let answer = ask(&crowd, agent, "fight");
    assert_eq!(answer.reason, "it is inside brawl, which loses: hide scores at least as much");
    assert!(answer.suggestions.iter().any(|suggestion| suggestion.text == "`humour` at 0.801 instead of 0.5"));
    assert_eq!(ask(&crowd, agent, "flee").reason, "no `Choose` in this character's brain lists it");
}

#[test]
fn a_rival_that_cannot_start_is_no_obstacle() {
    let brain = r#"Choose(tactics: ["stumble", "hide", "sleep"])"#;
    assert_eq!(suggested(brain, "sleep"), ["`world.hour` at 22 instead of 12"]);
    assert_eq!(suggested(brain, "stumble"), [""; 0]);
}

#[test]
fn states_and_a_tactics_own_checks_are_followed() {
    let brain = r#"Choose(tactics: ["hide", "draw", "scream"])"#;
    assert_eq!(suggested(brain, "scream"), ["`fear` at 0.701 instead of 0"]);
    assert_eq!(suggested(brain, "draw"), ["`armed` at true instead of false"]);
}

#[test]
fn a_change_that_wins_only_on_paper_is_not_suggested() {
    // More humour would open the tactic, but no plan reaches its goal.
    assert_eq!(suggested(r#"Choose(tactics: ["hide", "rob"])"#, "rob"), [""; 0]);
}

#[test]
fn again_after_asks_for_a_change_in_what_it_watches() {
    let (mut crowd, agent) = thinking(&project(r#"Choose(tactics: ["search", "hide"])"#), &[]);
    let ticket = crowd.running_actions(agent).unwrap().next().unwrap().ticket;
    crowd.finish(ticket, Outcome::Success);
    (0..2).for_each(|_| crowd.tick(Duration::from_secs(1)));
    let answer = ask(&crowd, agent, "search");
    assert_eq!(answer.reason, "blocked by `again_after` until clues changes");
    assert_eq!(answer.suggestions.iter().map(|suggestion| &suggestion.name).collect::<Vec<_>>(), ["clues"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: proptest::test_runner::RngSeed::Fixed(9), ..Default::default() })]

    /// The oracle makes each change for real, and lets the agent think.
    #[test]
    fn answers_agree_with_thinking(bravery in 0..=100, fear in 0..=100, tactic in 0..3_usize) {
        let definitions = project(r#"Choose(tactics: ["fight", "hide", "flee"])"#);
        let start = [("bravery", bravery as f32 / 100.0), ("fear", fear as f32 / 100.0)];
        let tactic = ["fight", "hide", "flee"][tactic];
        let wins = |name: &str, value: f32| {
            let (mut crowd, agent) = thinking(&definitions, &start);
            set(&mut crowd, agent, name, value);
            (0..2).for_each(|_| crowd.think());
            crowd.running_tactics(agent).unwrap().any(|(running, _)| definitions.tactic_name(running) == Some(tactic))
        };
        let (crowd, agent) = thinking(&definitions, &start);
        let answer = ask(&crowd, agent, tactic);
        for (name, from) in start.into_iter().filter(|_| !answer.is_running) {
            let to = answer.suggestions.iter().find(|one| one.name == name).and_then(|one| one.to.as_number());
            prop_assert!(to.is_none_or(|to| wins(name, to)), "{answer}");
            let reach = to.map_or(2.0, |to| (to - from).abs() - 0.0005);
            let mut nearer = (0..=100).map(|step| step as f32 / 100.0).filter(|value| (value - from).abs() < reach);
            prop_assert_eq!(nearer.find(|&value| wins(name, value)), None, "{}", answer);
        }
    }
}

#[test]
fn a_report_serializes_each_type_of_value_plainly() {
    use serde_json::json;
    use temperament::{EntityId, KeyId, Position, Value};

    let text = r#"(
        blackboard: {"gold": Number(2.5), "armed": Bool(true), "motto": Text("on"), "foe": Entity, "friend": Entity,
            "home": Position, "nest": Position, "rivals": Entities},
        characters: {"thief": ()},
    )"#;
    let mut crowd = temperament::Crowd::new(temperament::Definitions::from_text(text).unwrap(), 1);
    let (thief, foe) = (crowd.spawn("thief").unwrap(), EntityId(7));
    crowd.add_entity(foe, "Ann").unwrap();
    let (home, nest) = (Position::new(1.0, 2.0), Position { x: 1.0, y: 2.0, z: 3.0 });
    for (key, value) in
        [("foe", foe.into()), ("home", home.into()), ("nest", nest.into()), ("rivals", Value::from(&[foe][..]))]
    {
        crowd.set(thief, KeyId::named(key), value).unwrap();
    }
    let report = serde_json::to_value(crowd.explain(thief).unwrap()).unwrap();
    let value = |name: &str| {
        report["blackboard"].as_array().unwrap().iter().find(|one| one["name"] == name).unwrap()["value"].clone()
    };
    let found = ["gold", "armed", "motto", "foe", "friend", "home", "nest", "rivals"].map(value);
    assert_eq!(
        json!(found),
        json!([2.5, true, "on", {"entity": 7}, null, [1.0, 2.0], [1.0, 2.0, 3.0], {"entities": [7]}])
    );
}
