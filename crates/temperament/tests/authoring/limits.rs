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

fn allocations(loader: Loader) -> u64 {
    allocation_counter::measure(|| _ = loader.load("a.ron")).count_total
}

fn doubling(leaf: &str) -> String {
    format!(r#"blackboard: {{"n": Number(1)}}, trees: {}"#, chain(leaf, r##"Sequence([Tree("#"), Tree("#")])"##, 40))
}

#[test]
fn a_brain_that_is_too_large_is_expanded_once_however_many_characters_have_it() {
    let [one, many] = [1, 50].map(|count| {
        let characters: String = (0..count).map(|at| format!(r#""c{at}": (brain: Tree("x40")),"#)).collect();
        let mut limits = Limits::default();
        limits.nodes = 5000;
        let loader = text(format!("(characters: {{{characters}}}, {})", doubling("Wait(1)"))).limits(limits);
        assert_refused(loader.clone(), "5000 nodes");
        allocations(loader)
    });
    assert!(many < 2 * one, "{one} and {many}");
}

#[test]
fn long_formulas_and_faults_in_subtrees_that_double_end_the_expansion() {
    let curves = chain(r#"Linear(from: "n")"#, r##"Linear(from: "#(n)", to: "#(n)")"##, 13);
    let sections = format!("curves: {curves}, {}", doubling(r#"Wait("x13(n)")"#));
    assert_refused(text(npc(r#"Tree("x40")"#, &sections)), "4194304 operations");

    let loader = text(npc(r#"Tree("x40")"#, &doubling(&format!("Sequence([{}])", "1,".repeat(1000)))));
    let used = allocation_counter::measure(|| assert_eq!(loader.load("a.ron").unwrap_err().omitted(), 700));
    assert!(used.bytes_max < 100 << 20, "{used:?}");
}

#[test]
fn files_that_each_include_their_folder_load_in_linear_work() {
    let [small, large] = [20, 200].map(|count| {
        let empty = text(r#"(include: ["ai"])"#.into());
        allocations((0..count).fold(empty, |loader, at| loader.file(&format!("ai/{at}.ron"), r#"(include: ["."])"#)))
    });
    assert!(large < 11 * small, "{small} and {large}");
}

#[test]
fn characters_share_the_emotions_that_they_do_not_change() {
    let [small, large] = [20, 200].map(|count| {
        let entries: String = (0..count).map(|at| format!(r#""x{at}": (),"#)).collect();
        allocations(text(format!("(emotions: {{{entries}}}, characters: {{{entries}}})")))
    });
    assert!(large < 11 * small, "{small} and {large}");
}

/// The main thread of a Windows program has this much.
#[test]
fn the_deepest_nesting_loads_and_runs_on_a_stack_of_1_mib() {
    let test = format!(r#"Check("{} > 0")"#, nested("abs(", "x126", ")", 128));
    // Each of these reads one that is defined after it, so all are being compiled at once.
    let backward = |last: &str, link: &str| {
        let links = (1..=126).rev().map(|at| format!(r#""x{at}": {},"#, link.replace('#', &format!("x{}", at - 1))));
        format!(r#"{{{} "x0": {last}}}"#, links.collect::<String>())
    };
    let values = format!("values: {}", backward(r#""time + 1""#, r##""abs(#) + 1""##));
    let wrappers =
        [("Sequence([", "])"), ("Random([(1, ", ")])"), ("Parallel(nodes: [", "])"), ("When(test: true, node: ", ")")];
    let mut projects = wrappers.map(|(open, close)| npc(&nested(open, &test, close, 127), &values)).to_vec();
    let tactics = backward(r#"(node: Do("a"))"#, r##"(node: Choose(tactics: ["#"]))"##);
    projects.extend([
        npc(r#"Choose(tactics: ["x126"])"#, &format!("tactics: {tactics}")),
        npc(r#"Tree("x126")"#, &format!("trees: {}", backward(r#"Do("a")"#, r##"Tree("#")"##))),
        npc(r#"Wait("x126")"#, &format!("matrix: {}", backward("()", r##"(base: "#")"##))),
        npc(r#"Wait("x126(time)")"#, &format!("curves: {}", backward("Linear()", r##"Linear(from: "#(time)")"##))),
    ]);
    for (number, project) in projects.into_iter().enumerate() {
        let load = move || {
            let mut crowd = Crowd::new(Definitions::from_text(&project).unwrap(), 0);
            let agent = crowd.spawn("npc").unwrap();
            crowd.think();
            crowd.restore(&crowd.save()).unwrap();
            assert!(crowd.explain(agent).unwrap().to_string().contains("npc"));
        };
        let thread = std::thread::Builder::new().name(format!("project {number}")).stack_size(1 << 20);
        thread.spawn(load).unwrap().join().unwrap();
    }
}
