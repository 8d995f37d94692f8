//! What a script can expect, and what it says when that is not so.

use temperament::{Definitions, HappeningKind, Playback, Save, Severity};

use crate::marked::{assert_each, sections};

/// The dog barks at the postman at 0 s and 2 s, and bites him in between.
fn kennel(script: &str) -> Definitions {
    Definitions::from_text(&format!(
        r#"(
    blackboard: {{"foes": Entities}},
    actions: {{"bark": (instant: true), "bite": ()}},
    tactics: {{"guard": (targets: "foes", node: Sequence([Do("bark"), Do("bite")]))}},
    characters: {{"dog": (brain: Choose(tactics: ["guard"]))}},
    scenarios: {{"s": (
        length: 3, step: 0.5,
        agents: {{"rex": (character: "dog"), "pup": (character: "dog")}},
        entities: {{"postman": (), "cat": ()}},
        actions: {{"bite": Succeeds(1.5)}},
        script: [(0, Set("rex", "foes", ["postman"])), {script}],
    )}},
)"#
    ))
    .unwrap()
}

/// For each expectation from here on, `ok` or why it is not met.
fn verdicts(mut playback: Playback) -> Vec<String> {
    let mut happenings = Vec::new();
    while playback.tick(&mut happenings) {}
    let verdict = |kind| match kind {
        HappeningKind::Expectation { met, message, .. } => Some(if met { "ok".to_owned() } else { message }),
        _ => None,
    };
    happenings.into_iter().filter_map(|happening| verdict(happening.kind)).collect()
}

fn play(script: &str) -> Vec<String> {
    verdicts(Playback::new(&kennel(script), "s").unwrap())
}

#[test]
fn did_sees_instant_actions_long_ones_and_tactics_since_it_last_asked() {
    for name in ["bark", "bite", "guard"] {
        let script = r#"(0, DidNot("rex", "~")), (1, Did("rex", "~")), (1, DidNot("pup", "~")),
            (2, DidNot("rex", "~")), (2, Did("rex", "~")), (3, DidNot("rex", "~"))"#;
        let missing = format!("expected to have begun {name}, but has not since the start or the last step that asked");
        let unwanted = format!("expected not to have begun {name}, but did at 2 s");
        assert_eq!(play(&script.replace('~', name)), ["ok", "ok", "ok", "ok", &missing, &unwanted]);
    }
}

#[test]
fn did_tells_targets_apart() {
    let script = r#"(1, DidNot("rex", "bark", "cat")), (1, DidNot("rex", "bark", "postman"))"#;
    assert_eq!(play(script), ["ok", "expected not to have begun bark [postman], but did at 0 s"]);
}

#[test]
fn did_remembers_across_a_save() {
    let definitions = kennel(r#"(1, Did("rex", "bark", "postman")), (1.5, DidNot("rex", "bark"))"#);
    let mut playback = Playback::new(&definitions, "s").unwrap();
    playback.tick(&mut Vec::new());
    let save = Save::from_bytes(&playback.save().to_bytes()).unwrap();
    assert_eq!(verdicts(Playback::load(&definitions, &save).unwrap().0), ["ok", "ok"]);
}

#[test]
fn a_removed_agent_meets_no_expectation() {
    assert!(play(r#"(1, Remove("pup")), (1, DidNot("pup", "bark"))"#)[0].starts_with("this step could not be run"));
}

#[test]
fn doing_says_when_the_action_has_only_just_ended() {
    let just = "expected to be doing bite, but is doing guard [postman]: \
        bite has ended in this tick, and agents think after the script";
    let script = r#"(1.5, Doing("rex", "bite")), (2, Doing("rex", "bite"))"#;
    assert_eq!(play(script), [just, "expected to be doing bite, but is doing nothing"]);
}

fn step(step: &str) -> String {
    sections(&format!(
        r#"characters: {{"npc": ()}}, scenarios: {{"s": (
            length: 1, agents: {{"tom": (character: "npc")}}, entities: {{"oak": ()}}, script: [(0, {step})],
        )}}"#
    ))
}

#[test]
fn a_step_that_cannot_see_what_it_names_says_what_can() {
    let instant = [(r#"Doing("tom", ‸"say")"#, "use `Did`"), (r#"NotDoing("tom", ‸"say")"#, "use `DidNot`")];
    assert_each(Severity::Warning, step, &instant);
    let cases = [
        (r#"Expect(‸"world", "p")"#, "any agent's formulas can read `world."),
        (r#"Print(‸"oak", ["n"])"#, "any agent's formulas can read `oak."),
        (r#"Did("tom", ‸"sya")"#, "no action or tactic is named `sya`"),
    ];
    assert_each(Severity::Error, step, &cases);
}
