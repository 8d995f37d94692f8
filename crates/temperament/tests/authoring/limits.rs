//! Past a limit, loading ends with a short message that names it. Below them, its work grows with the size.

use temperament::{Crowd, Definitions, Limits, Loader};

fn npc(brain: &str, sections: &str) -> String {
    format!(r#"(actions: {{"a": ()}}, characters: {{"npc": (brain: {brain})}}, {sections})"#)
}

fn value(formula: &str) -> String {
    format!(r#"(blackboard: {{"n": Number(1)}}, values: {{"v": "{formula}"}}, characters: {{"npc": ()}})"#)
}

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    format!("{}{middle}{}", open.repeat(depth), close.repeat(depth))
}

/// `x0` is `first`, and each later one is `link` with `#` standing for the name of the one before.
fn chain(first: &str, link: &str, length: usize) -> String {
    let links = (1..=length).map(|at| format!(r#""x{at}": {},"#, link.replace('#', &format!("x{}", at - 1))));
    format!(r#"{{"x0": {first}, {}}}"#, links.collect::<String>())
}

#[track_caller]
fn assert_refused(loader: Loader, limit: &str) {
    let message = loader.load("a.ron").unwrap_err().to_string();
    assert!(message.contains(limit) && message.len() < 2000, "{message:.3000}");
}

fn text(text: String) -> Loader {
    Loader::new().file("a.ron", text)
}

#[test]
fn nesting_100_000_deep_is_refused() {
    assert_refused(text(npc(&nested("Sequence([", r#"Do("a")"#, "])", 100_000), "")), "128");
    assert_refused(text(npc(&nested("Invert(", "", "", 100_000), "")), "128");
    assert_refused(text(value(&nested("(", "n", ")", 100_000))), "128");
    assert_refused(text(value(&nested("abs(", "n", ")", 100_000))), "128");
}

#[test]
fn a_tree_at_the_depth_limit_runs_and_the_limit_can_be_raised() {
    let tree = |depth: usize| text(npc(&nested("Sequence([", r#"Do("a")"#, "])", depth - 1), ""));
    let mut crowd = Crowd::new(tree(128).load("a.ron").unwrap(), 0);
    let agent = crowd.spawn("npc").unwrap();
    crowd.think();
    assert_eq!(crowd.explain(agent).unwrap().actions, ["a"]);
    assert_refused(tree(129), "128");
    let mut limits = Limits::default();
    limits.depth = 129;
    tree(129).limits(limits).load("a.ron").unwrap();
}

#[test]
fn definitions_that_double_40_times_are_refused() {
    let trees = format!("trees: {}", chain(r#"Do("a")"#, r##"Sequence([Tree("#"), Tree("#")])"##, 40));
    assert_refused(text(npc(r#"Tree("x40")"#, &trees)), "65536");
    let values = format!(r#"blackboard: {{"n": Number(1)}}, values: {}"#, chain(r#""n""#, r##""# * #""##, 40));
    assert_refused(text(npc(r#"Check("x40 > 0")"#, &values)), "limit");
    let arguments = chain(r#"Wait("$t")"#, r##"Tree("#", {"t": "$t * $t"})"##, 40);
    assert_refused(text(npc(r#"Tree("x40", {"t": "time"})"#, &format!("trees: {arguments}"))), "limit");
}

#[test]
fn long_chains_of_definitions_are_refused() {
    let trees = format!("trees: {}", chain(r#"Do("a")"#, r##"Tree("#")"##, 5000));
    assert_refused(text(npc(r#"Tree("x5000")"#, &trees)), "128");
    assert_refused(text(format!("(values: {})", chain(r#""time""#, r##""# + 1""##, 5000))), "128");
}

#[test]
fn a_formula_of_200_000_terms_is_evaluated() {
    let definitions = Definitions::from_text(&value(&vec!["n"; 200_000].join(" + "))).unwrap();
    let (key, mut crowd) = (definitions.key("v").unwrap(), Crowd::new(definitions, 0));
    let agent = crowd.spawn("npc").unwrap();
    assert_eq!(crowd.number(agent, key), Ok(200_000.0));
}

#[test]
fn a_file_of_40_mb_and_a_map_that_claims_to_be_huge_are_refused() {
    assert_refused(text(format!("({})", " ".repeat(40_000_000))), "16 MiB");
    let map = "type octile\nheight 4000000000\nwidth 4000000000\nmap\n..\n";
    assert_refused(text(r#"(maps: {"m": (file: "m.map")})"#.into()).file("m.map", map), "4096");
}

/// A project with this many of every kind of definition.
fn project_of(size: usize) -> String {
    let section = |name: &str, entry: &str| {
        let entries = (0..size).map(|at| entry.replace('#', &at.to_string()) + ",");
        format!("{name}: {{{}}},", entries.collect::<String>())
    };
    let sections = [
        section("traits", r#""t#": ()"#),
        section("blackboard", r#""k#": Bool(false)"#),
        section("values", r#""v#": "t# * 2""#),
        section("events", r#""e#": (sets: {"k#": false})"#),
        section("actions", r#""a#": (effects: {"k#": true}, cost: "v#")"#),
        section("goals", r#""g#": "k#""#),
        section("trees", r#""r#": Cooldown(seconds: 1, node: Fallback([Plan("g#"), Do("a#")]))"#),
        section("tactics", r#""x#": (weight: "v#", node: Tree("r#"))"#),
        section("characters", r#""c#": (traits: {"t#": 1}, brain: Choose(tactics: ["x#"]))"#),
        section(
            "scenarios",
            r#""s#": (length: 1, agents: {"a": (character: "c#")}, script: [(0, Expect("a", "k#"))])"#,
        ),
    ];
    format!("({})", sections.concat())
}

#[test]
fn ten_times_the_project_takes_about_ten_times_the_allocations_and_memory() {
    let [small, large] = [50, 500]
        .map(project_of)
        .map(|text| allocation_counter::measure(|| _ = Definitions::from_text(&text).unwrap()));
    assert!(large.count_total < 11 * small.count_total, "{small:?} and {large:?}");
    assert!(large.bytes_max < 11 * small.bytes_max, "{small:?} and {large:?}");
}
