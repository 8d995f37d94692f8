//! The seven tactics, and what reaches the game with them.

use std::collections::BTreeSet;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use temperament::TacticId;

use super::*;

/// The tactic that answers each of some random lines.
fn answers(character: &str, seed: u64) -> Vec<String> {
    let acts = ["neutral", "neutral", "praise", "thanks", "apology", "promise", "insult", "threat", "meet", "evidence"];
    let (mut scene, mut dice) = (Scene::new(tavern(), character), Pcg32::new(seed, 1));
    let mut answer = |_| {
        let act = acts[dice.next_u32() as usize % acts.len()];
        scene.crowd.set(scene.agent, KeyId::named("in_public"), dice.next_u32() % 2 == 0).unwrap();
        scene.tell(act, [ANN, BOB][dice.next_u32() as usize % 2], &[]);
        let tactics = scene.tactics();
        assert_eq!(tactics.len(), 1, "{character} answers {act} with {tactics:?}");
        scene.wait(u64::from(dice.next_u32() % 3 * 10));
        tactics[0].clone()
    };
    (0..150).map(&mut answer).collect()
}

#[test]
fn every_line_gets_exactly_one_answer_and_all_seven_are_used() {
    let used: BTreeSet<_> =
        (0..3).flat_map(|seed| [answers("innkeeper", seed), answers("bouncer", seed)]).flatten().collect();
    assert_eq!(Vec::from_iter(used), ["deflect", "help", "negotiate", "refuse", "reveal", "test", "warn"]);
}

#[test]
fn one_who_never_refuses_always_finds_another_tactic() {
    assert!((0..4).flat_map(|seed| answers("potboy", seed)).all(|tactic| tactic != "refuse"));
}

#[test]
fn a_line_that_comes_during_an_answer_is_answered_too() {
    let mut scene = Scene::new(tavern(), "potboy");
    scene.tell("wrong", BOB, &[3.0.into()]);
    scene.say("insult", BOB, "");
    scene.wait(1);
    scene.say("insult", BOB, "");
    assert_eq!([scene.tactics(), scene.tactics(), scene.tactics()].concat().len(), 2);
}

#[test]
fn limits_on_manner_reach_the_game_with_the_action() {
    let mut scene = Scene::new(tavern(), "bouncer");
    scene.say("threat", BOB, "");
    let commands = scene.respond();
    let Some(Command::Start { arguments, .. }) = commands.get(1) else { panic!("{commands:?}") };
    assert_eq!(arguments.iter().collect::<Vec<_>>(), [("max_words", &6.0.into()), ("tone", &"curt".into())]);
    assert_eq!(arguments.target(), Some(BOB));
}

#[test]
fn a_do_can_override_one_limit() {
    let text = r#"(
        manner: {"max_words": Number(40), "formal": Bool(true)},
        actions: {"say": (manner: true)},
        characters: {"host": (manner: {"max_words": 10}, brain: Do("say", {"max_words": "manner.max_words / 2"}))},
    )"#;
    let commands = Scene::new(project(text), "host").respond();
    let Command::Start { arguments, .. } = &commands[0] else { panic!("{commands:?}") };
    assert_eq!(arguments.iter().collect::<Vec<_>>(), [("max_words", &5.0.into()), ("formal", &true.into())]);
}

#[test]
fn lines_fit_the_topic_and_state_only_known_facts() {
    let text = r#"(
        include: ["std/conversation"],
        lore: {"ale": {"price": 3}},
        lines: {"help": [
            (topics: ["wine"], say: ["Wine is {wine.price}."]),
            (topics: ["strong ale"], say: ["It is {ale.price}, {name}."]),
            "Who knows?",
        ]},
    )"#;
    let mut scene = Scene::new(project(text), "talker");
    scene.crowd.add_entity(ANN, "{ale.price}").unwrap();
    let lines = |heard| scene.crowd.lines(scene.agent, TacticId::named("help"), ANN, heard).unwrap();
    assert_eq!(lines("Any STRONG ale?"), ["It is 3, {ale.price}."]);
    assert_eq!(lines("A strong alewife, and wine"), ["Who knows?"]);
}
