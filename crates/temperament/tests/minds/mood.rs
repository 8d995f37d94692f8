//! The mood rests where the traits put it, follows emotions slowly, and colours new ones.

use crate::support::{ByName, assert_near, crowd};

const PROJECT: &str = r#"(
    include: ["std/mood"],
    events: {"slight": (emotions: {"anger": 0.3}), "treat": (emotions: {"joy": 0.3})},
    characters: {
        "plain": (),
        "alma": (traits: {
            "openness": 0.7, "conscientiousness": 0.9, "extraversion": 0.8, "agreeableness": 0.65, "neuroticism": 0.3,
        }),
    },
)"#;
const AXES: [&str; 3] = ["mood.pleasure", "mood.arousal", "mood.dominance"];

#[test]
fn the_rest_point_is_that_of_almas_example() {
    let mut crowd = crowd(PROJECT);
    let agent = crowd.spawn("alma").unwrap();
    crowd.pass(100.0);
    AXES.into_iter().zip([0.379, -0.078, 0.5]).for_each(|(axis, rest)| assert_near(crowd.read(agent, axis), rest));
    assert_eq!(crowd.text(agent, "mood.name"), "relaxed");
}

#[test]
fn each_octant_has_its_name() {
    let names = ["exuberant", "dependent", "relaxed", "docile", "hostile", "anxious", "disdainful", "bored"];
    for (octant, name) in names.into_iter().enumerate() {
        let [p, a, d] = [4, 2, 1].map(|bit| if octant & bit == 0 { 0.5 } else { -0.5 });
        let mut crowd = crowd(&format!(
            r#"(include: ["std/mood"], characters: {{"a": ()}},
            mood: {{"pleasure": (rest: {p}), "arousal": (rest: {a}), "dominance": (rest: {d})}})"#
        ));
        let agent = crowd.spawn("a").unwrap();
        assert_eq!(crowd.text(agent, "mood.name"), name);
    }
}

#[test]
fn a_mood_outlasts_its_emotion_colours_the_next_and_returns_to_rest() {
    let mut crowd = crowd(PROJECT);
    let agent = crowd.spawn("plain").unwrap();
    crowd.put(agent, "anger", 1.0);
    assert_eq!(crowd.text(agent, "mood.name"), "neutral");
    crowd.pass(280.0);
    assert_eq!((crowd.read(agent, "anger"), crowd.text(agent, "mood.name").as_str()), (0.0, "hostile"));
    crowd.tell(agent, "slight", &[]);
    crowd.tell(agent, "treat", &[]);
    assert!(crowd.read(agent, "anger") > 0.31 && crowd.read(agent, "joy") < 0.295);
    crowd.pass(1e9);
    assert_eq!(AXES.map(|axis| crowd.read(agent, axis)), [0.0; 3]);
}

#[test]
fn resetting_the_feelings_resets_the_mood() {
    let mut crowd = crowd(PROJECT);
    let agent = crowd.spawn("plain").unwrap();
    crowd.put(agent, "fear", 1.0);
    crowd.pass(10.0);
    assert_eq!(crowd.text(agent, "mood.name"), "anxious");
    crowd.reset_feelings(agent).unwrap();
    assert_eq!(AXES.map(|axis| crowd.read(agent, axis)), [0.0; 3]);
}
