//! `fmt` and `lsp`.

use std::fs;

use serde_json::json;

use crate::common::{folder_with, run_in};

const UNTIDY: &str = "(\nactions:{ \"gó\":() } // é\n)";
const TIDY: &str = "(\n    actions: {\"gó\": ()}, // é\n)\n";

#[test]
fn fmt_lays_out_sound_files_and_leaves_the_others_alone() {
    let (broken, foreign) = ("(actions:{ \"go\":( })", "(window:(width:3),title:\"x\")");
    let folder = folder_with(&[("a.ron", UNTIDY), ("broken.ron", broken), ("settings.ron", foreign)]);
    let (run, read) =
        (|line| run_in(folder.path(), line), |name| fs::read_to_string(folder.path().join(name)).unwrap());
    run("fmt --check ~/a.ron").exits(1).says("1 of 1 file would change");
    assert_eq!(read("a.ron"), UNTIDY);
    run("fmt ~").exits(1).says("1 of 3 files changed; 1 left alone").complains("broken.ron:1:17");
    assert_eq!(["a.ron", "broken.ron", "settings.ron"].map(read), [TIDY, broken, foreign]);
    run("fmt --check ~/a.ron").exits(0);
    run("fmt ~/absent.ron").exits(1).complains("absent.ron");
}

#[test]
fn fmt_keeps_a_files_encoding_and_line_ends() {
    let wide = |text: &str| {
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    let folder = folder_with(&[]);
    fs::write(folder.path().join("a.ron"), wide(UNTIDY)).unwrap();
    run_in(folder.path(), "fmt ~").exits(0);
    assert_eq!(fs::read(folder.path().join("a.ron")).unwrap(), wide(TIDY));
}

#[test]
fn the_shipped_projects_are_laid_out_already() {
    crate::common::run("fmt --check trees").exits(0);
}

#[test]
fn a_new_project_is_laid_out_already() {
    let folder = folder_with(&[]);
    run_in(folder.path(), "new ~/game").exits(0);
    run_in(folder.path(), "fmt --check ~/game").exits(0);
}

#[test]
fn lsp_talks_on_standard_input_and_output_and_ends_with_its_editor() {
    let messages = [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}}),
        json!({"jsonrpc": "2.0", "method": "initialized", "params": {}}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "shutdown"}),
        json!({"jsonrpc": "2.0", "method": "exit"}),
    ];
    let framed = messages.map(|message| format!("Content-Length: {}\r\n\r\n{message}", message.to_string().len()));
    let serve = |input: String| {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_temperament"));
        command
            .args(["lsp", "--stdio"])
            .write_stdin(input)
            .timeout(std::time::Duration::from_secs(60))
            .output()
            .unwrap()
    };
    for count in [4, 2] {
        let ended = serve(framed[..count].concat());
        assert!(ended.status.success() && String::from_utf8(ended.stdout).unwrap().contains("\"hoverProvider\":true"));
    }
    assert_eq!(serve(framed[..2].concat() + "hello\r\n\r\n").status.code(), Some(1));
}
