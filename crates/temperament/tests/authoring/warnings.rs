//! What loads but is probably a mistake, and what only looks like one.

use temperament::{Definitions, Severity};

use crate::marked::{assert_each, brain, sections};

fn tactic(fields: &str) -> String {
    let (mark, fields) = fields.strip_prefix('‸').map_or(("", fields), |fields| ("‸", fields));
    sections(&format!(r#"tactics: {{{mark}"x": ({fields})}}, characters: {{"npc": (brain: Choose(tactics: ["x"]))}}"#))
}

#[test]
fn a_name_that_nothing_reads() {
    let cases = [
        (r#"traits: {‸"nerve": ()}, characters: {"npc": (traits: {"nerve": 1})}"#, "nothing reads the trait `nerve`"),
        (r#"emotions: {‸"fear": ()}, events: {"boo": (emotions: {"fear": 1})}"#, "nothing reads the emotion `fear`"),
        (r#"world_blackboard: {‸"hour": Number(0)}, events: {"dawn": (sets: {"world.hour": 6})}"#, "nothing reads"),
        (r#"fields: {‸"health": Number(0)}"#, "nothing reads the field"),
        (r#"curves: {‸"urgent": Step()}"#, "nothing reads the curve"),
        (r#"trees: {‸"patrol": Wait("$time")}"#, "nothing uses the tree"),
        (r#"tactics: {‸"x": (node: Do("a"))}"#, "nothing offers the tactic"),
        (r#"trees: {"t": Do("a")}, characters: {"npc": (brain: Tree("t", {‸"time": 1}))}"#, "never reads `$time`"),
    ];
    assert_each(Severity::Warning, sections, &cases);
}

#[test]
fn a_decimal_comma_that_makes_one_more_argument() {
    let cases = [(r#"Wait("max(n, ‸0,5)")"#, "write `0.5`"), (r#"Wait("min(n * ‸1,25 + 1, 3)")"#, "write `1.25`")];
    assert_each(Severity::Warning, brain, &cases);
    for meant in ["max(0,5)", "max(n, 0, 5)", "max(n,0,n)", "clamp(n,0,5)"] {
        let definitions = Definitions::from_text(&brain(&format!(r#"Wait("n + {meant}")"#))).unwrap();
        assert!(!definitions.warnings().to_string().contains("two numbers"), "{meant}");
    }
}

#[test]
fn a_tactic_that_cannot_end_or_cannot_start() {
    let cases = [
        (r#"‸node: Repeat(node: Do("a"))"#, "has no way to end"),
        (r#"‸node: Sequence([Do("a"), Repeat(node: Wait(1))]), exit: "false""#, "has no way to end"),
        (r#"‸node: Repeat(node: Sequence([Travel((1, 1)), Do("a")]))"#, "has no way to end"),
        (r#"‸node: Do("a"), when: "false""#, "can never start"),
        (r#"‸node: Do("a"), weight: "clamp(n, 0, 1)", threshold: 1"#, "can never start"),
    ];
    assert_each(Severity::Warning, tactic, &cases);
}

#[test]
fn a_branch_that_is_never_reached() {
    let cases = [
        (r#"Fallback([Succeed(Do("a")), ‸Do("b")])"#, "cannot fail"),
        (r#"ReactiveFallback([Wait(1), ‸Do("b")])"#, "cannot fail"),
        (r#"Sequence([Repeat(node: Do("a")), ‸Do("b")])"#, "cannot succeed"),
        (r#"When(test: "clamp(n, 0, 1) > 1", node: ‸Do("a"))"#, "never holds"),
    ];
    assert_each(Severity::Warning, brain, &cases);
}

#[test]
fn a_long_action_that_a_reactive_parent_restarts_for_ever() {
    let cases = [
        (r#"ReactiveSequence([‸Do("a"), Do("b")])"#, "starts this again"),
        (r#"ReactiveSequence([Check("p"), ‸Wait(1), Do("b")])"#, "starts this again"),
        (r#"ReactiveFallback([‸Do("a"), Do("b")])"#, "starts this again"),
    ];
    assert_each(Severity::Warning, brain, &cases);
}

#[test]
fn sound_trees_get_no_warning() {
    let brains = [
        r#"ReactiveFallback([When(test: "p", node: Do("a")), Do("b")])"#,
        r#"ReactiveSequence([Fallback([Check("p"), Do("a")]), Do("b")])"#,
        r#"ReactiveSequence([Do("say"), Do("b")])"#,
        r#"Fallback([Timeout(seconds: 1, node: Repeat(node: Wait(1))), Do("b")])"#,
        r#"Fallback([When(test: "p", node: Wait(1)), Do("b")])"#,
        r#"Sequence([Repeat(times: "n", node: Fail(Do("a"))), Do("b")])"#,
    ];
    let tactics = [
        r#"node: Repeat(node: Do("a")), exit: "p""#,
        r#"node: Repeat(node: Do("a")), when: "p""#,
        r#"node: Repeat(node: Do("a")), timeout: 5"#,
        r#"node: Race([Repeat(node: Do("a")), Wait(5)])"#,
        r#"node: Repeat(node: Sequence([Check("p"), Do("a")]))"#,
        r#"node: Repeat(node: Sequence([Do("a"), Check("p")]))"#,
    ];
    for text in brains.map(brain).into_iter().chain(tactics.map(tactic)) {
        let definitions = Definitions::from_text(&text).unwrap();
        assert!(definitions.warnings().is_empty(), "{:?}", definitions.warnings());
    }
}

#[test]
fn a_goal_that_no_action_bears_on() {
    let project = |goal: &str| {
        format!(
            r#"(blackboard: {{"ate": Bool(false)}}, actions: {{"eat": (effects: {{"ate": true}})}},
                goals: {{"full": "ate", ‸"fed": "{goal}"}})"#
        )
    };
    assert_each(Severity::Warning, |text| text.to_owned(), &[(&project("age(ate) < 5"), "no action changes what")]);
    assert!(Definitions::from_text(&project("ate and age(ate) < 5").replace('‸', "")).unwrap().warnings().is_empty());
}
