//! Output stays whole and harmless, whatever a project holds and whoever reads it.

use std::process::{Command, Stdio};

use serde_json::json;

use crate::common::{folder_with, run_in};

/// `text` is written into a formula as it is.
fn talker(text: &str) -> String {
    let project = r#"(
        blackboard: {"heard": Text("")},
        actions: {"say": (instant: true, params: {"line": Text("")}), "wait": ()},
        characters: {"crier": (brain: Sequence([Check("heard != 'TEXT'"), Do("say", {"line": "'TEXT'"}), Do("wait")]))},
        scenarios: {"noon": (length: 0.3, agents: {"cy": (character: "crier")}, script: [
            (0.3, Set("cy", "heard", "TEXT")),
            (0.3, Print("cy", ["heard", "0.1 + 0.2", "16777215"])),
            (0.3, Expect("cy", "heard != 'TEXT'")),
        ])},
    )"#;
    project.replace("TEXT", text)
}

#[test]
fn an_instant_action_is_a_start_and_numbers_are_short() {
    let folder = folder_with(&[("a.ron", &talker("Hear ye"))]);
    let answer = run_in(folder.path(), "run ~ --json").says(r#""0.1 + 0.2": 0.3, "16777215": 16777215.0"#);
    let expected = json!({
        "time": 0.0, "agent": "cy", "kind": "start", "action": "say", "instant": true, "arguments": {"line": "Hear ye"}
    });
    assert_eq!(answer.says(r#"{"time": 0.3, "#).objects()[0], expected);
}

#[test]
fn control_codes_never_reach_the_terminal() {
    let folder = folder_with(&[("a.ron", &talker("\u{1b}[31m red \u{9b}2J \u{202e} \u{7f}"))]);
    let lines = [
        "run ~",
        "run ~ --json",
        "test ~",
        "graph ~",
        "graph ~ --format mermaid",
        "check ~/red\u{1b}[2J",
        "red\u{1b}[2J\u{9b}",
    ];
    for line in lines {
        let answer = run_in(folder.path(), line);
        let all = answer.output + &answer.errors;
        assert!(all.contains("red"), "{line}: {all}");
        assert!(!all.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\u{7f}']), "{line}: {all:?}");
    }
    let said = &run_in(folder.path(), "run ~ --json").objects()[0]["arguments"]["line"];
    assert_eq!(said, "\u{1b}[31m red \u{9b}2J \u{202e} \u{7f}");
}

#[test]
fn text_in_a_graph_stays_text() {
    let folder = folder_with(&[("a.ron", &talker(r#"\"] <b>&lt; `x` %%"#))]);
    run_in(folder.path(), "graph ~").exits(0).says(r#"'\\\"] <b>&amp;lt; `x` %%'"#);
    let mermaid = run_in(folder.path(), "graph ~ --format mermaid").exits(0);
    mermaid.says("'#92;#34;#93; #60;b#62;#38;lt#59; #96;x#96; #37;#37;'");
}

#[test]
fn a_warning_while_running_goes_to_standard_error_once() {
    let project = r#"(
        blackboard: {"gold": Number(0)},
        characters: {"a": (brain: Wait("gold / gold"))},
        scenarios: {"day": (length: 5, agents: {"al": (character: "a")})},
    )"#;
    let folder = folder_with(&[("a.ron", project)]);
    for line in ["run ~ --json", "test ~"] {
        let answer = run_in(folder.path(), line).exits(0);
        assert_eq!(answer.errors.matches("a.ron:3:").count(), 1, "{}", answer.errors);
    }
}

#[test]
fn a_closed_pipe_is_no_panic_and_hides_no_failure() {
    for (expectation, status) in [("true", 0), ("false", 1)] {
        // Far more output than a pipe holds, so that the program is sure to meet the closed end.
        let project = r#"(
            actions: {"work": ()}, characters: {"a": (brain: Do("work"))},
            scenarios: {"day": (step: 1, length: 5000, agents: {"al": (character: "a")}, script: [(5000, Expect("al", "?"))])},
        )"#;
        let folder = folder_with(&[("a.ron", &project.replace('?', expectation))]);
        let mut command = Command::new(env!("CARGO_BIN_EXE_temperament"));
        command.args(["run", "--json"]).arg(folder.path()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        drop(child.stdout.take());
        let ended = child.wait_with_output().unwrap();
        assert_eq!(ended.status.code(), Some(status), "{}", String::from_utf8_lossy(&ended.stderr));
    }
}

#[test]
fn states_and_watched_numbers_are_told() {
    let project = r#"(
        emotions: {"fear": ()},
        states: {"scared": "fear > 0.5"},
        characters: {"clerk": ()},
        scenarios: {"fright": (length: 2, agents: {"cy": (character: "clerk")}, script: [
            (0, Watch("cy", "fear", Threshold(0.5))),
            (0, Watch("cy", "fear", Change(0.5))),
            (1, Set("cy", "fear", 0.75)),
            (2, Set("cy", "fear", 0)),
        ])},
    )"#;
    let folder = folder_with(&[("a.ron", project)]);
    let objects = run_in(folder.path(), "run ~ --json").exits(0).objects();
    for expected in [
        json!({"time": 1.0, "agent": "cy", "kind": "state", "state": "scared", "previous": null}),
        json!({"time": 1.0, "agent": "cy", "kind": "changed", "key": "fear", "previous": 0.0, "value": 0.75}),
        json!({
            "time": 1.0, "agent": "cy", "kind": "crossed", "key": "fear", "threshold": 0.5, "value": 0.75, "rising": true
        }),
        json!({"time": 2.0, "agent": "cy", "kind": "state", "state": null, "previous": "scared"}),
    ] {
        assert!(objects.contains(&expected), "no {expected} in {objects:?}");
    }
    let told = run_in(folder.path(), "run ~").says("enters the state scared").says("leaves the state scared");
    told.says("fear 0 → 0.75").says("fear reaches 0.5").says("fear falls below 0.5");
}
