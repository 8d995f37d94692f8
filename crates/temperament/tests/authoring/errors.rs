//! Each fault is one error, at its place, that names the cause.

use temperament::{Definitions, Severity};

use crate::marked::{assert_each, brain, sections};

#[test]
fn faults_in_nodes() {
    let cases = [
        ("Sequence(‸[])", "`Sequence` needs at least one node"),
        ("ReactiveFallback(‸[])", "needs at least one node"),
        ("Race(‸[])", "needs at least one node"),
        ("Random(‸[])", "needs at least one node"),
        ("Parallel(nodes: ‸[])", "needs at least one node"),
        ("Parallel(need: AtLeast(1), nodes: ‸[])", "needs at least one node"),
        ("Choose(tactics: ‸[])", "needs at least one tactic"),
        (r#"Parallel(need: AtLeast(‸0), nodes: [Do("a"), Do("a"), Do("a")])"#, "must be from 1 to 3"),
        (r#"Parallel(need: AtLeast(‸4), nodes: [Do("a"), Do("a"), Do("a")])"#, "must be from 1 to 3"),
        (r#"Parallel(need: AtLeast(‸1.5), nodes: [Do("a"), Do("a")])"#, "whole number"),
        (r#"Repeat(times: ‸2.5, node: Do("a"))"#, "whole number"),
        (r#"Limit(times: ‸-1, node: Do("a"))"#, "cannot be negative"),
        ("Wait(‸-1)", "a duration cannot be negative"),
        (r#"Wait(‸"1 / 0")"#, "finite"),
        ("Wait(‸NaN)", "NaN"),
        ("Wait(‸1e99)", "1e99"),
        ("‸Wait(0,5)", "write `0.5`"),
        (r#"Timeout(seconds: ‸0,5, node: Do("a"))"#, "0.5"),
        (r#"Chance(odds: ‸10, node: Do("a"))"#, "from 0 to 1"),
        (r#"‸Timeout(node: Do("a"))"#, "`seconds` is missing"),
        (r#"Timeout(‸second: 1, node: Do("a"))"#, "did you mean `seconds`"),
        (r#"‸Selector([Do("a")])"#, "`Fallback`"),
        (r#"‸Inverter(Do("a"))"#, "`Invert`"),
        (r#"‸sequence([Do("a")])"#, "`Sequence`"),
        (r#"‸selector([Do("a")])"#, "`Fallback`"),
        (r#"Sequence([‸"a"])"#, r#"write `Do("a")`"#),
        (r#"‸Sequence(Do("a"), Do("b"))"#, "Sequence([node, …])"),
        (r#"Sequence([Do("a"‸) Do("b")])"#, "a comma is missing"),
        (r#"Do(‸"Say")"#, "`say`"),
        ("Do(‸a)", "in quotes"),
        ("Do(‸“a”)", "curly"),
        (r#"Do("say", {‸"lime": "'x'"})"#, "`line`"),
        (r#"Do("say", {"line": ‸1})"#, "expected a text"),
        (r#"Do("say", {"line": "‸Halt"})"#, "single quotes"),
        (r#"Do("say", {"line": "Who ‸goes there?"})"#, "single quotes"),
        (r#"Set(‸"all", 1)"#, "not a blackboard key"),
        (r#"Set("p", ‸1)"#, "expected a condition"),
        (r#"Set("foes", ‸1)"#, "Add("),
        (r#"Tree(‸"patrol")"#, "no tree is named `patrol`"),
        (r#"Plan(‸"win")"#, "no goal is named `win`"),
        (r#"Travel("‸gate")"#, "`gate`"),
    ];
    assert_each(Severity::Error, brain, &cases);
}

#[test]
fn faults_in_formulas() {
    let cases = [
        (r#""n ‸= 1""#, "`==`"),
        (r#""n > ‸0,5""#, "0.5"),
        (r#""‸clamp(n, 0, 0,5) > 0""#, "write `0.5`"),
        (r#""‸N > 1""#, "`n`"),
        (r#""p ‸AND p""#, "`and`"),
        (r#""‸True""#, "`true`"),
        (r#"‸"n""#, "compare it with something"),
        (r#""p and ‸foes""#, "exists("),
        (r#""‸(n > 1""#, ")"),
        (r#""0 < n ‸< 1""#, "and"),
        (r#""‸clamp(n, 1) > 0""#, "clamp(x, low, high)"),
        (r#""‸mix(n, 1) > 0""#, "no function or curve is named `mix`"),
        (r#""‸exists(target)""#, "nothing has a target here"),
        (r#""age(‸all) > 1""#, "expected a blackboard key"),
        (r#""‸$limit > 1""#, "not in a subtree"),
        (r#""self.‸health > 1""#, "declare it in `fields`"),
    ];
    assert_each(Severity::Error, |test| brain(&format!("Check({test})")), &cases);
}

#[test]
fn faults_in_sections() {
    let cases = [
        (r#"‸trait: {}"#, "`traits`"),
        (r#"format: ‸2"#, "format"),
        (r#"include: [‸"std/oceans"]"#, "std/ocean"),
        (r#"traits: {"nerve": (default: ‸1.5)}"#, "outside the range of `nerve`"),
        (r#"traits: {"nerve": ()}, characters: {"npc": (traits: {"nerve": ‸-1})}"#, "outside the range"),
        (r#"traits: {"nerve": (), ‸"nerve": ()}"#, "twice"),
        (r#"traits: {"nerve": (default: 0, ‸default: 1)}"#, "twice"),
        (r#"goals: {‸"my goal": "p"}"#, "cannot be a name"),
        (r#"emotions: {"fear": (decay: HalfLife(‸0))}"#, "must be above 0"),
        (r#"matrix: {‸"x": (by: {"y": 1}), "y": (by: {"x": 1})}"#, "x -> y -> x"),
        (r#"characters: {‸"x": (extends: "y"), "y": (extends: "x")}"#, "x -> y -> x"),
        (r#"curves: {"c": Points([(0.5, 0), ‸(0.1, 1)])}"#, "left to right"),
        (r#"maps: {"m": (rows: ["..", ".@"], places: {"gate": ‸(1, 1)})}"#, "is on a wall"),
        (r#"maps: {"m": (rows: [".."], places: {"gate": ‸(0, 1)})}"#, "outside the map"),
        (r#"maps: {"m": (rows: ["...", "..‸"])}"#, "row"),
        (r#"maps: {"m": (rows: [".‸#."])}"#, "#"),
        (r#"maps: {"m": (file: ‸"gone.map")}"#, "cannot read"),
        (r#"tactics: {"x": ‸(weight: 1)}"#, "`node` is missing"),
        (r#"tactics: {"x": (node: Do("a"), weight: ‸-1)}"#, "cannot be negative"),
        (r#"tactics: {"x": (node: Do("a"), targets: ‸"n")}"#, "a list of entities"),
        (r#"tactics: {"x": (node: Do("a"), cooldown_name: ‸"bark")}"#, "needs a `cooldown`"),
        (
            r#"tactics: {‸"x": (node: Do("a"), when: "exists(target)")},
            characters: {"npc": (brain: Choose(tactics: ["x"]))}"#,
            "has no `targets`",
        ),
        (r#"tactics: {"x": (node: Choose(tactics: [‸"x"]))}"#, "x -> x"),
        (r#"scenarios: {"s": (length: 1, script: [(‸2, Action("a", Runs))])}"#, "after the scenario's last tick"),
        (r#"scenarios: {"s": (length: 1, script: [(0, Doing(‸"tom", "a"))])}"#, "no agent is named `tom`"),
    ];
    assert_each(Severity::Error, sections, &cases);
}

#[test]
fn faults_in_actions() {
    let cases = [
        (r#""go": (cost: ‸-1)"#, "a cost cannot be negative"),
        (r#""go": (cost: "‸plan_cost('win')")"#, "cannot be used here"),
        (r#""go": (effects: {"p": true}, expects: ‸{"p": true})"#, "both `effects` and `expects`"),
        (r#""go": (reserve: ‸true)"#, "needs an `at`"),
        (r#""go": (body: Do(‸"go"))"#, "only a plan can run it"),
        (r#"‸"travel": ()"#, "built in"),
    ];
    let project =
        |action: &str| format!(r#"(blackboard: {{"p": Bool(false)}}, goals: {{"win": "p"}}, actions: {{{action}}})"#);
    assert_each(Severity::Error, project, &cases);
}

#[test]
fn an_unbound_parameter_or_a_cycle_of_subtrees_shows_the_chain() {
    let cases = [
        (
            r#""x": Tree("y", {"time": 1}), "y": Sequence([Wait("$time"), Tree("z")]), "z": Wait("‸$time")"#,
            "x -> y -> z",
        ),
        (r#""x": Tree("y"), "y": Tree("z"), "z": Invert(Tree(‸"x"))"#, "x -> y -> z -> x"),
        (r#""x": Tree(‸"x")"#, "x -> x"),
    ];
    let project = |trees: &str| sections(&format!(r#"trees: {{{trees}}}, characters: {{"npc": (brain: Tree("x"))}}"#));
    assert_each(Severity::Error, project, &cases);
}

#[test]
fn every_fault_is_reported_in_one_pass() {
    let text = brain(r#"Sequence([Do("x"), Wait(-1), Check("y > z"), Selector([])])"#);
    assert_eq!(Definitions::from_text(&text).unwrap_err().errors().count(), 5);
}

#[test]
fn an_effect_on_what_is_no_blackboard_key_says_how_to_change_it() {
    let project = |effect: &str| {
        format!(
            r#"(emotions: {{"fear": ()}}, values: {{"calm": "1 - fear"}}, actions: {{"chop": (effects: {{‸"{effect}": 0}})}})"#
        )
    };
    let cases = [("fear", "an event's `emotions` move an emotion"), ("calm", "change a key that this value reads")];
    assert_each(Severity::Error, project, &cases);
}
