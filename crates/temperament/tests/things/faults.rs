//! Each mistake in the sections and nodes about things gives one fault, at its place.

use temperament::{Definitions, Severity};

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

#[test]
fn a_sequence_that_asks_for_one_token_twice_is_warned_of() {
    let project = |node: &str| {
        let node = node.replace('A', r#"Token(name: "t", node: Do("a"))"#);
        brain(&node.replace('B', r#"Token(name: "t", node: Do("b"))"#))
    };
    let twice = ["Sequence([A, ‸B])", r#"Sequence([A, Do("a"), Timeout(seconds: 2, node: Sequence([Do("b"), ‸B]))])"#];
    assert_each(Severity::Warning, project, &twice.map(|node| (node, "put one `Token` round both")));
    for sound in [
        r#"Token(name: "t", node: Sequence([A, B]))"#,
        "SequenceWithMemory([A, B])",
        "Fallback([A, B])",
        r#"Sequence([A, Fallback([B, Do("b")])])"#,
        r#"Sequence([A, Token(name: "u", node: Do("b"))])"#,
    ] {
        assert_eq!(Definitions::from_text(&project(sound)).unwrap().warnings().len(), 0, "{sound}");
    }
}

#[test]
fn what_cannot_work_as_written_is_warned_of() {
    let cases = [
        (
            r#"roles: {"r": (node: Do("a"))}, squads: {"s": (brain: Assign([(role: "r", count: 2, least: ‸3)]))},
            characters: {"c": (squad: "s", brain: Choose(roles: true))}"#,
            "more than `count`",
        ),
        (
            r#"schedules: {"day": (clock: "time", parts: [(7, "a"), (30, "b"), (‸31, "c")])},
            characters: {"c": (brain: When(test: "day == 'a'", node: Do("a")))}"#,
            "never begins",
        ),
        (
            r#"needs: {"h": (rate: 1)}, objects: {"pot": {"eat": (meets: ‸{"h": -0.5}, node: Do("a"))}},
            characters: {"c": (brain: Choose(objects: true))}"#,
            "without a minus sign",
        ),
        (
            r#"events: {"e": ()}, characters: {"c": (brain: Choose(tactics: ["chat"]))},
            interactions: {"chat": (targets: "foes", parts: [(Do("a"), Do("b"))], on_gossip: ‸"e")}"#,
            "`gossip: 1`",
        ),
        (r#"emotions: {"fear": ()}, states: {"scared": ‸"fear > 60", "off": false}"#, "`scared` is never entered"),
        (r#"events: {"e": (params: ["size"])}, states: {"s": (when: "p", on_enter: ‸"e")}"#, "its `size`"),
        (
            r#"events: {"e": (params: ["x"], witnesses: (radius: 1, event: ‸"f")), "f": (params: ["x", "y"])}"#,
            "its `y`",
        ),
        (
            r#"tactics: {"t": (node: Do("a"))}, lines: {"t": [(topics: ["ale", ‸"?"], say: ["Yes."])]},
            characters: {"c": (brain: Choose(tactics: ["t"]))}"#,
            "fits every line",
        ),
    ];
    assert_each(Severity::Warning, sections, &cases);
}

#[test]
fn an_offer_that_is_left_to_plans_may_only_raise_needs() {
    let text = r#"(
        needs: {"tiredness": (rate: 0.01)}, blackboard: {"has_wood": Bool(false)}, actions: {"chop": ()},
        objects: {"tree": {"fell": (weight: 0, meets: {"tiredness": -0.2}, effects: {"has_wood": true}, node: Do("chop"))}},
        goals: {"wood": "has_wood"}, characters: {"woodsman": (brain: Plan("wood"))},
    )"#;
    assert_eq!(temperament::Definitions::from_text(text).unwrap().warnings().to_string(), "");
}
