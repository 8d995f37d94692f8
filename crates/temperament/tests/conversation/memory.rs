//! What is kept of each person, and its bounds.

use temperament::PromiseState::{Broken, Kept, Open};

use super::*;

fn forgetful() -> Scene {
    let text = r#"(
        include: ["std/conversation"],
        characters: {"host": (extends: "talker", relations: (people: 3, memories: 3, promises: 2))},
    )"#;
    Scene::new(project(text), "host")
}

fn promise_within(scene: &mut Scene, from: EntityId, words: &str, seconds: f32) {
    scene.tell("promise", from, &[1.0.into(), words.into(), 0.0.into(), 0.0.into(), seconds.into()]);
}

fn promises(scene: &Scene, of: EntityId) -> Vec<(String, temperament::PromiseState)> {
    scene.toward(of).promises.into_iter().map(|promise| (promise.about, promise.state)).collect()
}

#[test]
fn the_weakest_memory_goes_first() {
    let mut scene = forgetful();
    for (size, words) in [(0.9, "arson"), (0.1, "a spill"), (0.5, "theft"), (0.3, "a lie"), (0.2, "a shove")] {
        scene.tell("wrong", BOB, &[size.into(), words.into()]);
    }
    let kept: Vec<_> = scene.toward(BOB).memories.into_iter().map(|memory| memory.about).collect();
    assert_eq!(kept, ["arson", "theft", "a lie"]);
}

#[test]
fn passers_by_are_forgotten_before_enemies_and_never_one_who_owes_a_promise() {
    let mut scene = forgetful();
    scene.tell("promise", ANN, &[0.0.into(), "pay".into()]);
    scene.tell("wrong", BOB, &[3.0.into()]);
    for id in (0..500).map(EntityId) {
        scene.crowd.add_entity(id, "").unwrap();
        scene.say("thanks", id, "");
    }
    let known: Vec<_> = scene.crowd.relationships(scene.agent).unwrap().iter().map(|known| known.person).collect();
    assert_eq!(known, [EntityId(499), ANN, BOB]);
}

#[test]
fn open_promises_are_bounded_without_losing_one() {
    let mut scene = forgetful();
    ["a", "b", "A", "c"].iter().for_each(|words| scene.say("promise", ANN, words));
    assert_eq!(promises(&scene, ANN), [("a".into(), Open), ("b".into(), Open)]);
    for id in (0..50).map(EntityId) {
        scene.crowd.add_entity(id, "").unwrap();
        scene.say("promise", id, "soon");
    }
    assert_eq!(scene.crowd.relationships(scene.agent).unwrap().len(), 4);
    assert_eq!(promises(&scene, ANN).len(), 2);
}

#[test]
fn a_promise_past_either_bound_raises_a_warning() {
    let mut scene = forgetful();
    ["a", "b", "A"].iter().for_each(|words| scene.say("promise", ANN, words));
    assert!(scene.crowd.take_warnings().is_empty());
    scene.say("promise", ANN, "c");
    let warning = scene.crowd.take_warnings().to_string();
    assert!(warning.contains("promise was not opened") && warning.contains("promise: Made"), "{warning}");

    let mut scene = forgetful();
    let warned = (0..4).map(EntityId).map(|id| {
        scene.crowd.add_entity(id, "").unwrap();
        scene.say("promise", id, "soon");
        scene.crowd.take_warnings().len()
    });
    assert_eq!(warned.collect::<Vec<_>>(), [0, 0, 0, 1]);
}

#[test]
fn a_promise_is_settled_once_and_only_if_it_was_made() {
    let mut scene = Scene::innkeeper();
    scene.tell("promise_kept", ANN, &[]);
    assert_eq!((scene.toward(ANN).trust, scene.number("joy")), (0.5, 0.0));
    scene.say("promise", ANN, "pay");
    scene.say("promise", ANN, "sweep");
    scene.tell("promise_kept", ANN, &["Sweep".into()]);
    scene.tell("promise_kept", ANN, &["sweep".into()]);
    assert!((scene.toward(ANN).trust - 0.65).abs() < 1e-6);
    scene.tell("promise_broken", ANN, &[]);
    assert_eq!(promises(&scene, ANN), [("pay".into(), Broken), ("sweep".into(), Kept)]);
}

#[test]
fn a_promise_lapses_at_its_own_time_or_when_its_maker_is_back() {
    let mut scene = Scene::innkeeper();
    promise_within(&mut scene, ANN, "pay", 10.0);
    promise_within(&mut scene, ANN, "some day", 0.0);
    promise_within(&mut scene, BOB, "pay", 10.0);
    scene.crowd.remove_entity(BOB).unwrap();
    scene.wait(3600);
    assert_eq!(promises(&scene, ANN), [("pay".into(), Broken), ("some day".into(), Open)]);
    assert!((scene.toward(ANN).memories[0].time - 10.0).abs() < 1e-3);

    scene.crowd.add_entity(BOB, "Bob").unwrap();
    scene.tell("promise_kept", BOB, &[]);
    assert_eq!(promises(&scene, BOB), [("pay".into(), Broken)]);
}

#[test]
fn repeats_are_counted_per_person_and_wear_off() {
    let mut scene = Scene::innkeeper();
    (0..20).for_each(|_| scene.say("praise", ANN, ""));
    scene.say("praise", BOB, "");
    assert!((scene.toward(ANN).pressure - 0.8).abs() < 1e-3 && scene.toward(BOB).pressure == 0.4);
    scene.wait(100_000);
    scene.say("praise", ANN, "");
    assert_eq!(scene.toward(ANN).pressure, 0.4);
}

#[test]
fn a_memory_outlasts_the_entity_and_does_not_pass_to_the_next() {
    let mut scene = Scene::innkeeper();
    scene.tell("wrong", BOB, &[3.0.into()]);
    scene.crowd.remove_entity(BOB).unwrap();
    // Her anger passes.
    scene.wait(600);
    let newcomer = EntityId(5);
    scene.crowd.add_entity(newcomer, "Bob").unwrap();
    scene.tell("meet", newcomer, &[]);
    assert_eq!(scene.tactics(), ["help"]);
    assert_eq!((&*scene.toward(BOB).name, scene.crowd.stance(scene.agent, BOB).unwrap()), ("Bob", "hostile"));

    scene.crowd.add_entity(BOB, "Robert").unwrap();
    scene.tell("meet", BOB, &[]);
    assert_eq!(scene.tactics(), ["refuse"]);
    scene.tell("forget", BOB, &[]);
    assert_eq!(scene.crowd.stance(scene.agent, BOB).unwrap(), "neutral");
    assert_eq!(scene.crowd.trust(scene.agent, BOB).unwrap(), 0.5);
}

#[test]
fn fear_that_is_brought_back_does_not_feed_itself() {
    let text = r#"(include: ["std/conversation"], characters: {"timid": (traits: {"neuroticism": 0.9})})"#;
    let mut scene = Scene::new(project(text), "timid");
    scene.say("threat", BOB, "");
    let mut fears = Vec::new();
    for _ in 0..3 {
        scene.wait(7200);
        scene.tell("meet", BOB, &[]);
        fears.push((scene.number("fear") * 1000.0).round());
    }
    assert_eq!(fears, [270.0, 135.0, 68.0]);
}

#[test]
fn long_words_are_cut_short() {
    let mut scene = Scene::innkeeper();
    scene.say("insult", BOB, &"é".repeat(100_000));
    assert_eq!(scene.toward(BOB).memories[0].about.chars().count(), 241);
}
