//! A diagnostic says where a fault is, stays short, and is safe to print.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn one_file(text: &str) -> Sources {
    let mut sources = Sources::default();
    sources.add("guard.ron".into(), text.into(), Origin::Project);
    sources
}

fn span_of(text: &str, part: &str) -> Span {
    let start = text.find(part).unwrap();
    Span::new(0, start..start + part.len())
}

#[test]
fn a_diagnostic_underlines_both_places() {
    let text = "(\r\n\t\"é\": \"faer\",\r\n\t\"fear\": 1,\r\n)";
    let fault = Fault::error(span_of(text, "faer"), "unknown name `faer`")
        .also(span_of(text, "fear"), "defined here")
        .suggest("faer", ["anger", "fear"]);
    let faults = vec![fault.clone(), Fault::about_file("gone.ron", "no such file"), fault];
    let expected = r#"error: no such file
 --> gone.ron:1:1

error: unknown name `faer`
 --> guard.ron:2:8
  |
2 |  "é": "faer",
  |        ^^^^
  |
  = help: did you mean `fear`?
note: defined here
 --> guard.ron:3:3
  |
3 |  "fear": 1,
  |   ^^^^"#;
    let diagnostics = Diagnostics::new(faults, &one_file(text));
    assert_eq!(diagnostics.to_string(), expected, "{diagnostics:?}");
    assert!(diagnostics.render(true).contains('\u{1b}'));
}

#[test]
fn long_lines_and_names_are_cut_but_the_column_is_true() {
    let name = "n".repeat(50_000);
    let text = format!("{}{name}{}", "é".repeat(100_000), "z".repeat(100_000));
    let fault = Fault::error(span_of(&text, &name), format!("unknown name `{name}` here"));
    let shown = Diagnostics::new(vec![fault], &one_file(&text)).to_string();
    assert!(shown.contains("guard.ron:1:100001") && shown.contains("n` here"), "{shown}");
    assert!(shown.len() < 800, "{shown}");
}

#[test]
fn warnings_never_crowd_out_an_error() {
    let at = |offset| Span::new(0, offset..offset + 1);
    let mut faults: Vec<Fault> = (0..999).map(|offset| Fault::warning(at(offset), "odd")).collect();
    faults.push(Fault::error(at(999), "wrong"));
    let diagnostics = Diagnostics::new(faults, &one_file(&"x".repeat(1_000)));
    assert_eq!((diagnostics.errors().count(), diagnostics.warnings().count()), (1, 299));
    assert!(diagnostics.to_string().ends_with("note: 700 more not shown"));
}

#[test]
fn only_a_close_name_is_suggested() {
    let help = |unknown| {
        Fault::error(Span::default(), "").suggest(unknown, ["fear", "neuroticism", "Sequence", "x", "злость"]).help
    };
    assert_eq!(help("nueroticsm").unwrap(), "did you mean `neuroticism`?");
    assert_eq!(help("злоть").unwrap(), "did you mean `злость`?");
    assert_eq!(help("sequence").unwrap(), "did you mean `Sequence`? Only the letter case differs");
    assert_eq!((help("hunger"), help("y"), help("")), (None, None, None));
}

#[test]
fn a_suggestion_looks_at_a_bounded_number_of_names() {
    let names: Vec<String> = (0..10_000).map(|index| format!("trait_{index}")).collect();
    let mut seen = 0;
    let known = names.iter().map(String::as_str).inspect(|_| seen += 1);
    let fault = Fault::error(Span::default(), "").suggest("triat_1234", known);
    assert_eq!(fault.help.unwrap(), "did you mean `trait_1234`?");
    assert!(seen < 2_500);
}

#[test]
fn every_encoding_that_editors_save_gives_the_same_text() {
    let text = "(\"é😀\": 1)\r\n";
    for marked in [text.to_owned(), format!("\u{FEFF}{text}")] {
        assert_eq!(decode(marked.as_bytes()).unwrap(), text);
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(decode(&marked.encode_utf16().flat_map(order).collect::<Vec<_>>()).unwrap(), text);
        }
    }
}

#[test]
fn other_encodings_are_named_with_a_position() {
    let windows = b"(\n  \"caf\xE9\": 1)";
    let message = decode(windows).unwrap_err().to_string();
    assert!(
        message.starts_with("line 2, column 7") && message.contains("Windows-1252") && message.contains("as UTF-8")
    );
    assert!(decode(b"\xFF\xFE(\0)").unwrap_err().to_string().starts_with("line 1, column 2"));

    let mut sources = Sources::default();
    let fault = sources.add_bytes("a.ron".into(), windows, Origin::Project).unwrap_err();
    assert!(Diagnostics::new(vec![fault], &sources).to_string().contains("a.ron:2:7"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_span_is_located_and_printed_safely(text in "([a é😀\t\r\n\x1b\u{9b}\u{301}\u{202E}]|.){0,400}", start in 0..900_u32, end in 0..900_u32) {
        let span = Span { file: 0, start, end };
        let fault = Fault::error(span, &text).help(&text).also(span, &text);
        let diagnostics = Diagnostics::new(vec![fault, Fault::about_file(&text, "gone")], &one_file(&text));
        prop_assert!(diagnostics.to_string().chars().all(|c| c == '\n' || !c.is_control()));

        let location = diagnostics.iter().last().unwrap().location();
        let lines: Vec<&str> = text[..location.range.start].split('\n').collect();
        prop_assert_eq!(location.line as usize, lines.len());
        prop_assert_eq!(location.column as usize, lines[lines.len() - 1].chars().count() + 1);
    }

    #[test]
    fn any_bytes_decode_or_point_at_a_bad_character(bytes in prop::collection::vec(prop_oneof![any::<u8>(), Just(0), Just(0xFF), Just(0xFE)], 0..12)) {
        if let Err(bad) = decode(&bytes) {
            prop_assert_eq!(&bad.text[bad.range], "\u{FFFD}");
        }
    }
}
