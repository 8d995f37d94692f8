//! RON reads as written, and each typing mistake gets one message at the right place.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::parse_ron;
use crate::source::{Diagnostics, Limits, Origin, Sources};
use crate::syntax::{Kind, Name, Node};

const GUARD: &str = r##"#![enable(implicit_some)]
( // a guard
    traits: {"greed": (default: 0.6, range: (-1, 1e0))}, /* a /* nested */ comment */
    trees: {
        "patrol": Sequence([Do("say", {"line": r#"'"Halt"'"#}), Wait(Some(2)), Set("a\tb", true), Idle,]),
    },
)"##;

fn parse(text: &str) -> (Option<Node>, Diagnostics) {
    let mut sources = Sources::default();
    let file = sources.add("a.ron".into(), text.into(), Origin::Project);
    let mut faults = Vec::new();
    let node = parse_ron(file, text, &Limits::default(), &mut faults);
    (node, Diagnostics::new(faults, &sources))
}

fn show(node: &Node) -> String {
    let list = |nodes: &[Node]| nodes.iter().map(show).collect::<Vec<_>>().join(" ");
    let pairs = |pairs: &[(Name, Node)]| {
        pairs.iter().map(|(name, node)| format!("{}={}", name.text, show(node))).collect::<Vec<_>>().join(" ")
    };
    match &node.kind {
        Kind::Number(number) => number.to_string(),
        Kind::Bool(value) => value.to_string(),
        Kind::Text(text) => format!("<{text}>"),
        Kind::List(items) => format!("[{}]", list(items)),
        Kind::Map(entries) => format!("{{{}}}", pairs(entries)),
        Kind::Record { name, items, fields } => {
            format!("{}({}{})", name.as_ref().map_or("", |name| &name.text), list(items), pairs(fields))
        }
        Kind::Invalid => "?".into(),
    }
}

#[track_caller]
fn clean(text: &str) -> String {
    let (node, diagnostics) = parse(text);
    assert!(diagnostics.is_empty(), "{diagnostics:?}");
    show(&node.unwrap())
}

#[test]
fn every_form_reads_as_written() {
    assert_eq!(
        clean(GUARD),
        "(traits={greed=(default=0.6 range=(-1 1))} trees={patrol=Sequence([Do(<say> {line=<'\"Halt\"'>}) Wait(2) \
         Set(<a\tb> true) Idle()])})"
    );
    assert_eq!(
        clean("[0x10, 1_000, .5, +2., (0,5), \"a\n b\", Имя (r#in: ())]"),
        "[16 1000 0.5 2 (0 5) <a\n b> Имя(in=())]"
    );
}

#[test]
fn spans_cover_each_value_and_name() {
    let text = r#"( é: Do ("x") /* c */, b: {"k": -1.5} )"#;
    let Kind::Record { fields, .. } = parse(text).0.unwrap().kind else { panic!() };
    let Kind::Map(entries) = &fields[1].1.kind else { panic!() };
    let parts = fields.iter().chain(entries).flat_map(|(name, node)| [name.span, node.span]);
    let parts: Vec<&str> = parts.map(|span| &text[span.range()]).collect();
    assert_eq!(parts, ["é", r#"Do ("x")"#, "b", r#"{"k": -1.5}"#, r#""k""#, "-1.5"]);
}

#[test]
fn windows_paths_work_with_one_backslash_or_two() {
    assert_eq!(
        clean(r#"(include: ["..\common.ron", "sub\\traits.ron", "new\"], m: (file: "maps\town.map"), t: "a\tb")"#),
        "(include=[<..\\common.ron> <sub\\traits.ron> <new\\>] m=(file=<maps\\town.map>) t=<a\tb>)"
    );
}

/// The text, what is underlined, and words from the message or help.
const MISTAKES: &[(&str, &str, &str)] = &[
    ("", "", "empty"),
    ("// nothing\n", "", "empty"),
    (r#"{"a": 1, "a": 2}"#, r#""a""#, "written twice"),
    ("(a: 1, a: 2)", "a", "first written here"),
    ("(a: NaN)", "NaN", "not a finite number"),
    ("(a: -inf)", "-inf", "not a finite number"),
    ("(a: 1e99)", "1e99", "too large"),
    ("(a: 1e999)", "1e999", "too large"),
    ("(a: 5s)", "5s", "no unit"),
    ("(a: 50%)", "50%", "not a number"),
    ("(a: −0.5)", "−0.5", "minus sign"),
    ("{“a”: 1}", "“a”", "curly"),
    ("(a: “don’t”)", "“don’t”", "curly"),
    ("(a: \"x”,\n b: \"y\")", "\"x”", "curly"),
    ("(a: 'x y')", "'x y'", "double quotes"),
    ("(a = 1)", "=", "`name: value`"),
    ("(a: 1; b: 2)", ";", "comma"),
    ("(a: True)", "True", "write `true`"),
    ("(a: FALSE)", "FALSE", "write `false`"),
    ("(weight: 0,5, b: 1)", "0,5", "write `0.5`"),
    ("(a: 1\n b: 2)", "1", "comma is missing"),
    ("[Do(\"a\")\n Do(\"b\")]", ")", "comma is missing"),
    ("[\"a\"\n \"b\"]", "\"", "comma is missing"),
    ("{\"a\" 1}", "\"a\"", "`:` is missing"),
    ("(a {})", "a", "`:` is missing"),
    ("(traits (a: 1), b: 2)", "traits", "`:` is missing"),
    ("[1,, 2]", ",", "nothing before"),
    ("(a: , b: 1)", ":", "value is missing"),
    ("(a:\n b: 1)", "b", "has no value"),
    ("(a:: 1)", ":", "one colon"),
    ("(a: [1, 2)", "[", "never closed"),
    ("(a: 1])", "]", "closes nothing"),
    ("(a: 1))", ")", "closes nothing"),
    ("(a: 1) (b: 2)", "(", "after the file's last bracket"),
    ("(a: 1),", ",", "after the file's last bracket"),
    ("traits: {}", "traits:", "does not start with `(`"),
    ("# it's a note\n()", "#", "`//`"),
    ("(a:\u{A0}1)", "\u{A0}", "non-breaking"),
    ("{greed: 1}", "greed", "write `\"greed\"`"),
    ("{1: 1}", "1", "double quotes"),
    ("{\"a\", \"b\"}", "\"a\"", "goes in `[ ]`"),
    ("(\"a\": 1)", "\"a\"", "no quotes"),
    ("[\"a\": 1]", ":", "without names"),
    ("Do(\"x\", a: 1)", "a", "mixed"),
    ("(a: Some(b: 1))", "Some(b: 1)", "leave `Some` out"),
    ("(a: Some)", "Some", "leave `Some` out"),
    ("(a: 1, 2)", "2", "mixed"),
    ("(a: 1 - fear)", "-", "formula"),
    ("(a: fear > 0.5, b: 1)", ">", "formulas in double quotes"),
    ("(a: seen and armed, b: 1)", "seen and armed", "double quotes"),
    ("Check(not seen > 1)", ">", "double quotes"),
    ("(a: Entity b: 1)", "y", "comma is missing"),
    ("(a: not seen, b: 1)", "not seen", "double quotes"),
    (r#"(a: "c:\dir")"#, r#""c:\dir""#, "backslash"),
    ("(a: \"x,\n b: \"y\")", "\"x,", "no closing quote"),
    ("(a: \"x)", "\"x)", "no closing quote"),
    (r#"(a: "say "hi" now")"#, r#""say "hi" now""#, "\\\""),
    ("() /* a", "/*", "never closed"),
    ("#![enable(magic)] ()", "#![enable(magic)]", "header"),
];

#[test]
fn each_mistake_gets_one_message_at_its_place() {
    let wrong = MISTAKES.iter().filter_map(|&(text, underlined, words)| {
        let (_, diagnostics) = parse(text);
        let places: Vec<&str> = diagnostics.iter().map(|found| &text[found.location().range.clone()]).collect();
        (places != [underlined] || !diagnostics.to_string().contains(words)).then(|| format!("{text}{diagnostics:?}"))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn one_pass_finds_every_fault_and_keeps_the_rest() {
    let (node, diagnostics) = parse("(a = True\n b: {x: NaN, “y”: 0,5}, c: [1: 2], a: 3, d: 4)");
    assert_eq!(diagnostics.len(), 9, "{diagnostics:?}");
    assert_eq!(show(&node.unwrap()), "(a=true b={x=? y=?} c=? d=4)");
}

#[test]
fn indentation_tells_which_bracket_is_unclosed() {
    let text = "{\n  \"a\": (\n    node: Do(\"x\",\n    rank: 1,\n  ),\n  \"b\": (),\n}";
    assert_eq!(parse(text).1.iter().next().unwrap().location().to_string(), "a.ron:3:13");
}

#[test]
fn trees_at_the_depth_limit_parse_on_a_small_stack() {
    let check = || {
        for (open, close) in [("Sequence([", "])"), ("When(test: true, node: ", ")"), ("Random([(1, ", ")])")] {
            let text = format!("(trees: {{\"t\": {}Do(\"x\", {{}}){}}})", open.repeat(128), close.repeat(128));
            assert!(matches!(parse(&text), (Some(_), diagnostics) if diagnostics.is_empty()));
            let (node, diagnostics) = parse(&(open.repeat(100_000) + &close.repeat(100_000)));
            let shown = diagnostics.to_string();
            assert!(node.is_none() && diagnostics.len() == 1 && shown.contains("128") && shown.len() < 600, "{shown}");
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn a_file_of_faults_is_given_up() {
    for fault in ["@ ", "NaN,", "a:1,"] {
        let text = format!("({})", fault.repeat(20_000));
        let mut faults = Vec::new();
        parse_ron(0, &text, &Limits::default(), &mut faults);
        assert!((1_000..1_010).contains(&faults.len()), "{fault}");
    }
}

fn any_value() -> impl Strategy<Value = ron::Value> {
    let leaf = prop_oneof![
        any::<bool>().prop_map(ron::Value::from),
        (-1e30..1e30).prop_map(|n: f64| n.into()),
        "(?s).{0,8}".prop_map(ron::Value::from)
    ];
    leaf.prop_recursive(4, 32, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(ron::Value::Seq),
            prop::collection::btree_map(".{0,4}", inner, 0..4)
                .prop_map(|map| ron::Value::Map(map.into_iter().collect())),
        ]
    })
}

fn to_value(node: Node) -> ron::Value {
    match node.kind {
        Kind::Number(number) => number.into(),
        Kind::Bool(value) => value.into(),
        Kind::Text(text) => text.into(),
        Kind::List(items) => ron::Value::Seq(items.into_iter().map(to_value).collect()),
        Kind::Map(entries) => {
            ron::Value::Map(entries.into_iter().map(|(key, node)| (key.text, to_value(node))).collect())
        }
        Kind::Record { .. } | Kind::Invalid => ron::Value::Unit,
    }
}

const PIECES: &str = r##"([(){}\[\],:"'\\/*#!=r“”é \n0.-]|Some|file:|include:|.){0,6}"##;

proptest! {
    #![proptest_config(ProptestConfig { cases: 1_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn whatever_ron_writes_is_read_back(value in any_value(), escape: bool) {
        let text = ron::ser::to_string_pretty(&value, ron::ser::PrettyConfig::new().escape_strings(escape)).unwrap();
        let (node, diagnostics) = parse(&text);
        prop_assert!(diagnostics.is_empty(), "{:?}", diagnostics);
        prop_assert_eq!(to_value(node.unwrap()), value);
    }

    #[test]
    fn a_damaged_file_is_reported_unless_ron_accepts_it(edits in prop::collection::vec((0..GUARD.len(), 0..4_usize, PIECES), 1..3)) {
        let mut text = GUARD.to_owned();
        for (at, removed, inserted) in edits {
            text.replace_range(text.floor_char_boundary(at)..text.floor_char_boundary(at + removed), &inserted);
        }
        let (node, diagnostics) = parse(&text);
        if diagnostics.is_empty() {
            prop_assert!(!show(&node.unwrap()).contains("=?"));
            let is_path = text.contains("file:") || text.contains("include:");
            prop_assert!(is_path || ron::from_str::<ron::Value>(&text).is_ok(), "{}", text);
        } else {
            prop_assert!(diagnostics.to_string().contains("a.ron:"));
        }
    }

    #[test]
    fn any_text_gives_a_tree_or_an_error(text in PIECES, more in PIECES) {
        for text in [format!("{text}{more}"), format!("({text}:{more})"), format!("{{{text},{more}}}")] {
            let (node, diagnostics) = parse(&text);
            prop_assert!(node.is_some() || diagnostics.has_errors());
        }
    }
}
