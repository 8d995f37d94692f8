//! Files load as people save them.

use temperament::{Cell, Crowd, Definitions, Loader, Value};

const PROJECT: &str = "(\n    // Größe\n    traits: {\"勇気\": (default: 0.25)},\n    values: {\"élan\": \"勇気\n * 2\"},\n    \
                       characters: {\"garde\": ()},\n)\n";

fn verve(definitions: Definitions) -> Value {
    let key = definitions.key("élan").unwrap();
    let mut crowd = Crowd::new(definitions, 0);
    let agent = crowd.spawn("garde").unwrap();
    crowd.get(agent, key).unwrap()
}

/// The same text in each form that editors write.
fn forms(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        text.into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', "\r\n").into(),
        text.replace("    ", "\t").trim_end().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
    ]
}

#[test]
fn encodings_line_ends_and_scripts_give_the_same_project() {
    for bytes in forms(PROJECT) {
        assert_eq!(verve(Loader::new().file("a.ron", bytes).load("a.ron").unwrap()), 0.5.into());
    }
}

#[test]
fn a_fault_has_the_same_line_and_column_in_every_encoding() {
    for bytes in forms("(\nvalues: {\"élan\": \"1 + 勇\"},\n)") {
        let diagnostics = Loader::new().file("a.ron", bytes).load("a.ron").unwrap_err();
        assert!(diagnostics.to_string().contains("a.ron:2:23"), "{diagnostics}");
    }
}

#[test]
fn paths_may_have_spaces_and_backslashes_and_a_map_may_end_in_blank_lines() {
    for map in forms("type octile\nheight 2\nwidth 3\nmap\n..@\n...\n\n\n") {
        assert_eq!(temperament::Grid::from_moving_ai(&map).unwrap().height(), 2);
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        ["my game/ai", "my game/common é"].iter().for_each(|name| std::fs::create_dir_all(path(name)).unwrap());
        std::fs::write(path("my game/common é/mind.ron"), PROJECT).unwrap();
        std::fs::write(path("my game/common é/old yard.map"), map).unwrap();
        let main = r#"(
            include: ["..\\common é\\mind.ron", "../common é/mind.ron"],
            maps: {"yard": (file: "..\\common é\\old yard.map")},
        )"#;
        std::fs::write(path("my game/ai/main.ron"), main).unwrap();
        let definitions = Definitions::load(path("my game/ai")).unwrap();
        let grid = definitions.grid(definitions.map("yard").unwrap()).unwrap();
        assert_eq!((grid.height(), grid.is_open(Cell::new(2, 0))), (2, false));
        assert_eq!(verve(definitions), 0.5.into());
    }
}

#[test]
fn a_name_in_two_files_shows_both_places() {
    let loader =
        Loader::new().file("ai/a.ron", r#"(actions: {"go": ()})"#).file("ai/b.ron", r#"(actions: {"go": ()})"#);
    let text = loader.load("ai").unwrap_err().to_string();
    assert!(text.contains("a.ron:1:12") && text.contains("b.ron:1:12"), "{text}");
}
