//! RON as serializers write it loads as the same project as RON typed by hand.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::Serialize;
use temperament::{Crowd, Definitions, KeyId, Loader, Severity};

use crate::marked::{assert_each, brain, sections};

/// A save holds the fingerprint of its project.
fn identity(text: &str) -> Vec<u8> {
    Crowd::new(Definitions::from_text(text).unwrap_or_else(|faults| panic!("{text}\n{faults}")), 0).save().to_bytes()
}

type Map<T> = BTreeMap<&'static str, T>;

#[derive(Serialize)]
struct Project {
    format: Option<u32>,
    include: Option<Vec<String>>,
    goals: Option<Map<String>>,
    traits: Option<Map<Trait>>,
    actions: Map<Action>,
    characters: Map<Character>,
}

#[derive(Serialize)]
struct Trait {
    range: RangeInclusive<f32>,
    default: Option<f64>,
}

#[derive(Serialize)]
struct Action {
    params: Option<Map<String>>,
}

#[derive(Serialize)]
struct Character {
    brain: Node,
}

#[derive(Serialize)]
struct CooldownNode {
    seconds: u8,
    name: Option<String>,
    node: Box<Node>,
}

#[derive(Serialize)]
enum Node {
    Cooldown(CooldownNode),
    Sequence(Vec<Node>),
    Wait(f32),
    Do(&'static str, Option<Map<String>>),
}

#[test]
fn every_setting_of_the_serializer_gives_the_same_project() {
    let by_hand = identity(
        r#"(traits: {"years": (range: (-0.1, 80))}, actions: {"go": ()},
            characters: {"npc": (brain: Cooldown(seconds: 2, node: Sequence([Wait(0.1), Do("go")])))})"#,
    );
    let node = Box::new(Node::Sequence(vec![Node::Wait(0.1), Node::Do("go", None)]));
    let project = Project {
        format: Some(1),
        include: None,
        goals: None,
        traits: Some([("years", Trait { range: -0.1..=80.0, default: None })].into()),
        actions: [("go", Action { params: None })].into(),
        characters: [("npc", Character { brain: Node::Cooldown(CooldownNode { seconds: 2, name: None, node }) })]
            .into(),
    };
    for settings in 0..128_usize {
        let is_on = |bit: usize| settings >> bit & 1 == 1;
        let config = PrettyConfig::new()
            .struct_names(is_on(0))
            .number_suffixes(is_on(1))
            .compact_ranges(is_on(2))
            .enumerate_arrays(is_on(3))
            .extensions(Extensions::from_bits_truncate(settings >> 4));
        let text = ron::ser::to_string_pretty(&project, config).unwrap();
        // A fingerprint counts the names of structs.
        assert!(is_on(0) || identity(&text) == by_hand, "{text}");
        let mut crowd = Crowd::new(Definitions::from_text(&text).unwrap(), 0);
        let agent = crowd.spawn("npc").unwrap();
        let running = [0, 90, 20].map(|milliseconds| {
            crowd.tick(Duration::from_millis(milliseconds));
            crowd.running_actions(agent).unwrap().count()
        });
        assert_eq!((running, crowd.get(agent, KeyId::named("years")).unwrap()), ([0, 0, 1], 39.95.into()), "{text}");
    }
}

#[test]
fn other_spellings_mean_the_same() {
    let nodes = [
        ("Wait(0x1f32)", "Wait(7986)"),
        ("Wait(0xffu8)", "Wait(255)"),
        ("Wait(1_0_i128)", "Wait(10)"),
        ("Wait(1e1f64)", "Wait(10)"),
        ("Wait((2))", "Wait(2)"),
        (r#"Set(("n", 1))"#, r#"Set("n", 1)"#),
        ("Travel(((1, 2, None)))", "Travel((1, 2))"),
    ];
    for (tool, hand) in nodes {
        assert_eq!(identity(&brain(tool)), identity(&brain(hand)), "{tool}");
    }
    let ranged = |range: &str| identity(&format!(r#"#![schema = "a[1].ron"] (traits: {{"t": (range: {range})}})"#));
    for range in ["-1..5", "-1.0..=5.0", "-1i8..=5i8", "-1 ..= 5", "-1. .. 5.", "(end: 5, start: -1)", "Some(-1..5)"] {
        assert_eq!(ranged(range), ranged("(-1, 5)"), "{range}");
    }
}

#[test]
fn none_leaves_out_what_is_optional() {
    identity(
        r#"(format: None, emotions: {"fear": (rest: None)}, matrix: {"care": (by: {"fear": 1})},
            blackboard: {"n": Number(None)}, actions: {"say": (manner: None)}, events: {"boo": (learns: None)},
            pressures: {"noise": (emotions: None)}, characters: {"npc": (brain: Do("say"))},
            scenarios: {"s": (length: 1, agents: {"kit": (character: "npc")}, entities: {"bat": ()},
                script: [(0, Perceive("kit", [("boo", None, "bat")]))])})"#,
    );
}

#[test]
fn what_has_no_meaning_is_still_an_error() {
    let nodes = [
        ("Wait(‸1.5u8)", "not a number"),
        ("Wait(‸1..3)", "found `Range`"),
        ("‸Wait(None)", "`Wait(seconds)`"),
        ("Set(‸None, 1)", "a name in quotes"),
        (r#"‸Repeat(Retry(node: Do("a")))"#, "the fields of `Repeat`"),
        (r#"‸Repeat(Do("a"))"#, "a value without a field's name"),
        (r#"Wait("distance((‸3,4))")"#, "`point(3, 4)`"),
    ];
    assert_each(Severity::Error, brain, &nodes);
    let others = [
        (r#"traits: {"t": (range: ‸1..)}"#, "two ends"),
        (r#"traits: {"t": (range: ‸..=1)}"#, "two ends"),
        (r#"traits: {"t": (range: ‸5..1)}"#, "low end"),
        ("‸gaols: None", "no section"),
        (r#"characters: {"npc": (brain: Check("self.‸state == 1"))}"#, "has no `states`"),
    ];
    assert_each(Severity::Error, sections, &others);
}

#[test]
fn only_a_path_keeps_its_backslashes() {
    let texts =
        [(r#""a\n\"b\".png""#, "a\n\"b\".png"), (r#""a\\b.png""#, r"a\b.png"), (r#""a\sword.png""#, r"a\sword.png")];
    for (written, meant) in texts {
        let text = format!(r#"(blackboard: {{"icon": Text({written})}}, characters: {{"npc": ()}})"#);
        let mut crowd = Crowd::new(Definitions::from_text(&text).unwrap(), 0);
        let agent = crowd.spawn("npc").unwrap();
        assert_eq!(crowd.get(agent, KeyId::named("icon")).unwrap(), meant.into());
    }
    let main = r#"(include: ["bob\'s.ron"], maps: {"m": (rows: ["."], layers: {"light": Png("maps\night.png")})})"#;
    let wanted = Loader::new().file("main.ron", main).paths_wanted("main.ron");
    assert!(wanted.contains(&"bob's.ron".into()), "{wanted:?}");
    assert_eq!(wanted.contains(&"maps/night.png".into()), cfg!(feature = "png"));
}
