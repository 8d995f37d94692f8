//! Each mistake in the sections and nodes about things gives one fault, at its place.

use temperament::Severity;

use crate::marked::{assert_each, brain, sections};

#[test]
fn errors_in_nodes() {
    let cases = [
        (r#"‸Reserve(node: Do("a"))"#, "needs an `at` or a `thing`"),
        (r#"Reserve(at: "self", of: ‸2, node: Do("a"))"#, "this is for a `thing`"),
        (r#"Reserve(thing: "self", amount: ‸2, node: Do("a"))"#, "needs an `of`"),
        (r#"Reserve(thing: ‸"n", node: Do("a"))"#, "expected an entity"),
        (r#"‸Token(node: Do("a"))"#, "`name` is missing"),
        (r#"‸Choose(momentum: 1)"#, "`tactics` is missing"),
        (r#"Finally(node: Do("a"), then: ‸Token(name: "t", node: Do("say")))"#, "can run on"),
        (r#"Set(‸"p", Add(1))"#, "`p` holds"),
    ];
    assert_each(Severity::Error, brain, &cases);
}

#[test]
fn errors_in_sections() {
    let cases = [
        (r#"needs: {"h": ‸()}"#, "`rate` is missing"),
        (r#"needs: {"h": (rate: 1, start: ‸(0.5, 0.2))}"#, "from its low end"),
        (r#"schedules: {"day": (clock: "time", parts: [(22, "a"), (‸6, "b")])}"#, "add 24"),
        (r#"schedules: {"day": (clock: "time", parts: ‸[])}"#, "at least one part"),
        (r#"objects: {"bed": {"nap": ‸()}}"#, "`node` is missing"),
        (r#"objects: {"bed": {"nap": (node: Do("a"), meets: {‸"n": 1})}}"#, "need"),
        (r#"interactions: {"chat": ‸(parts: [(Do("a"), Do("b"))])}"#, "`targets` is missing"),
        (r#"interactions: {"chat": (targets: "foes", parts: ‸[])}"#, "at least one pair"),
        (
            r#"roles: {"r": (node: Do("a"))}, characters: {"c": (brain: ‸Assign([(role: "r")]))}"#,
            "only the `brain` of a squad",
        ),
        (
            r#"squads: {"s": (brain: Assign([(role: ‸"r")]))}, characters: {"c": (squad: "s", brain: Do("a"))}"#,
            "no role is named `r`",
        ),
        (
            r#"goals: {"g": (params: ["x"], test: "n > x")}, characters: {"c": (brain: Plan(‸"g"))}"#,
            "needs the argument `x`",
        ),
    ];
    assert_each(Severity::Error, sections, &cases);
}

#[test]
fn an_addition_that_could_be_lost_is_warned_of() {
    let cases = [(
        r#"group_blackboard: {"k": Number(0)}, characters: {"c": (brain: Set("group.k", ‸"group.k + 1"))}"#,
        "write `Add(1)`",
    )];
    assert_each(Severity::Warning, sections, &cases);
}

#[test]
fn a_condition_on_the_agents_position_after_a_travel_is_warned_of() {
    let project = |needs: &str| {
        format!(
            r#"(blackboard: {{"armed": Bool(false), "hit": Bool(false), "foe": Entity}},
            actions: {{"arm": (at: (9, 9), effects: {{"armed": true}}), "shoot": (needs: {needs}, effects: {{"hit": true}})}},
            goals: {{"won": "hit"}}, characters: {{"c": (brain: Plan("won"))}})"#
        )
    };
    assert_each(Severity::Warning, project, &[(r#"‸"armed and distance(foe) < 5""#, "an `at` and a `within`")]);
}
