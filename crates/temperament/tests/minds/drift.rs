//! A push on a trait passes, and repeated pushes last, within a cap.

use crate::support::{ByName, assert_near, crowd};

const PROJECT: &str = r#"(
    traits: {"wariness": ()},
    emotions: {"fear": (rest: "wariness / 2")},
    events: {"betrayed": (), "helped": ()},
    drift: {"wariness": (by: {"betrayed": 0.1, "helped": -0.1}, half_life: 100, lasting: 0.5, cap: 0.2)},
    characters: {"plain": (), "tender": (mind: {"sensitivity": 2})},
)"#;

#[test]
fn one_push_is_impact_times_sensitivity_and_passes_by_half_life() {
    let mut crowd = crowd(PROJECT);
    let agent = crowd.spawn("tender").unwrap();
    crowd.tell(agent, "betrayed", &[]);
    assert_near(crowd.read(agent, "wariness"), 0.7);
    crowd.pass(100.0);
    assert_near(crowd.read(agent, "wariness"), 0.6);
    crowd.pass(1e4);
    crowd.pass(1e3);
    assert_eq!([crowd.read(agent, "wariness"), crowd.read(agent, "fear")], [0.5, 0.25]);
}

#[test]
fn repeated_pushes_move_the_baseline_up_to_the_cap_and_are_explained() {
    let mut crowd = crowd(PROJECT);
    let agent = crowd.spawn("plain").unwrap();
    for (event, times, baseline) in [("betrayed", 3, 0.6), ("betrayed", 20, 0.7), ("helped", 4, 0.6)] {
        (0..times).for_each(|_| crowd.tell(agent, event, &[]));
        crowd.reset_feelings(agent).unwrap();
        crowd.pass(1e4);
        assert_near(crowd.read(agent, "wariness"), baseline);
    }
    let text = crowd.explain(agent).unwrap().to_string();
    assert!(text.contains("drifted: wariness 0.6 (born 0.5, settles at 0.6) from betrayed x23, helped x4"), "{text}");
}

#[test]
fn a_trait_that_the_game_sets_is_inborn() {
    let mut crowd = crowd(PROJECT);
    let agent = crowd.spawn("plain").unwrap();
    (0..3).for_each(|_| crowd.tell(agent, "betrayed", &[]));
    crowd.put(agent, "wariness", 0.1);
    crowd.pass(10.0);
    assert_eq!(crowd.read(agent, "wariness"), 0.1);
}
