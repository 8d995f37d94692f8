//! `demo`, `new`, `check`, `run`, `test`, `graph` and `bench`.

use std::fs;

use serde_json::json;

use crate::common::{folder_with, root, run, run_in, sample};

#[test]
fn the_demo_runs_from_any_folder_and_shows_each_difference() {
    let folder = folder_with(&[]);
    let ended = std::process::Command::new(env!("CARGO_BIN_EXE_temperament")).arg("demo").current_dir(&folder).output();
    let demo = run("demo").exits(0);
    assert_eq!(String::from_utf8(ended.unwrap().stdout).unwrap(), demo.output);
    assert_eq!(demo.errors, "");
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    let picture = readme.split("```text\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    assert!(demo.output.contains(picture), "the README's picture is not the demo's");
    assert!(demo.output.lines().count() < 70 && demo.output.lines().all(|line| line.chars().count() <= 88));
    let routes = demo.says("w w w w").says("r░r░r░").says("f f f f");
    let plans = routes.says("smash_case 4").says("pick_lock 4.8").says("charm_porter 1.2");
    let tactics = plans.says("carries on with steal").says("switches to hide").says("switches to bluff");
    tactics.says("find_tool → and ").says("find_tool → climb_out").says("blocked by `progress`");
}

#[test]
fn the_demos_files_are_copies_of_the_real_project() {
    let copies = root().join("crates/temperament-cli/files");
    let demo = fs::read_dir(root().join("trees/demo")).unwrap().map(|entry| entry.unwrap().file_name());
    for file in demo.map(|name| format!("trees/demo/{}", name.display())).chain(["curves/common.ron".to_owned()]) {
        let (original, copy) = (fs::read_to_string(root().join(&file)), fs::read_to_string(copies.join(&file)));
        assert_eq!(original.unwrap(), copy.unwrap_or_default(), "copy {file} to {}", copies.display());
    }
}

#[test]
fn a_new_project_passes_and_is_never_overwritten() {
    let folder = folder_with(&[]);
    let run = |line| run_in(folder.path(), line);
    run("new ~/games/first").exits(0);
    run("check --deny-warnings ~/games/first").exits(0);
    run("test ~/games/first").exits(0).says("1 scenario passed, 0 failed");

    let edited = folder.path().join("games/first/characters.ron");
    fs::write(&edited, "mine").unwrap();
    run("new ~/games/first").exits(1).complains("not empty");
    assert_eq!(fs::read_to_string(edited).unwrap(), "mine");
}

#[test]
fn check_reports_every_project_with_positions() {
    let folder = folder_with(&[("bad.ron", &sample("heist.ron").replace("weight: \"greed\"", "weight: \"gred\""))]);
    let answer = run_in(folder.path(), "check ~/bad.ron ~/absent.ron samples/heist.ron").exits(1);
    answer.complains("bad.ron:61:22").complains("did you mean `greed`").complains("absent.ron").says("ok  ");
}

#[test]
fn warnings_fail_only_when_denied() {
    let folder = folder_with(&[("a.ron", r#"(blackboard: {"unread": Bool(true)})"#)]);
    run_in(folder.path(), "check ~").exits(0).complains("a.ron:1:15").says("1 warning");
    run_in(folder.path(), "check --deny-warnings ~").exits(1);
}

#[test]
fn the_samples_meet_their_expectations() {
    run("test samples/heist.ron samples/guard.ron samples/innkeeper.ron").exits(0).says("3 scenarios passed, 0 failed");
}

#[test]
fn a_wrong_expectation_fails_test_and_run() {
    let wrong = sample("heist.ron").replace(r#"Expect("wren", "not has_gold")"#, r#"Expect("wren", "has_gold")"#);
    let folder = folder_with(&[("heist.ron", &wrong)]);
    for line in ["test ~", "run ~", "run ~ --json"] {
        run_in(folder.path(), line).exits(1).complains("heist.ron:102:22: wren at 10 s: expected has_gold, but");
    }
}

#[test]
fn a_project_without_a_scenario_fails_its_test() {
    run("test samples/heist.ron samples/crafting.ron").exits(1).complains("no scenario");
}

#[test]
fn run_prints_the_commands_in_the_guards_comment() {
    let objects = run("run samples/guard.ron --json").exits(0).objects();
    let meg = objects.iter().filter(|object| object["agent"] == "meg");
    let commands = meg.filter(|object| object["kind"] == "start" || object["kind"] == "stop");
    let commands: Vec<_> =
        commands.map(|object| format!("{} {} {}", object["time"], object["kind"], object["action"])).collect();
    assert_eq!(
        commands.join(", ").replace('"', ""),
        "0.0 start patrol, 1.0 stop patrol, 1.0 start negotiate, 2.0 stop negotiate, 2.0 start attack, \
         4.0 start negotiate, 5.0 stop negotiate, 5.0 start attack"
    );
    for expected in [
        json!({"time": 1.0, "agent": "meg", "kind": "stop", "action": "patrol", "reason": "preempted"}),
        json!({"time": 2.0, "agent": "meg", "kind": "values", "values": {"anger": 0.8, "aggression": 0.9}}),
        json!({"time": 3.0, "agent": "meg", "kind": "finish", "action": "attack", "outcome": "success"}),
    ] {
        assert!(objects.contains(&expected), "{expected}");
    }
}

#[test]
fn the_innkeepers_tactics_start_in_order() {
    let objects = run("run samples/innkeeper.ron --json").exits(0).objects();
    let tactics: Vec<_> = objects.iter().filter_map(|object| object["tactic"].as_str()).collect();
    assert_eq!(tactics, ["test", "reveal", "test", "reveal"]);
}

#[test]
fn run_says_why() {
    let heist = run("run samples/heist.ron").exits(0).says("event alarm: fear 0 → 0.75");
    heist.says("flee has a higher rank").says("travel 18, pick_lock 5, take_gold 1");
    run("run samples/guard.ron").exits(0).says("aggression > 0.65 holds: aggression 0.9");
    run("run samples/innkeeper.ron").exits(0).says("blocked by `again_after` until evidence changes");
}

#[test]
fn threads_change_nothing() {
    assert_eq!(run("run trees/demo --json --threads 3").exits(0).output, run("run trees/demo --json").output);
}

#[test]
fn wrong_usage_exits_2() {
    let two = r#"(characters: {"a": ()}, scenarios: {"dawn": (length: 1), "dusk": (length: 1)})"#;
    let folder = folder_with(&[("two.ron", two)]);
    for (line, complaint) in [
        ("", "Usage"),
        ("check", "PATH"),
        ("run ~", "--scenario: dawn, dusk"),
        ("run ~ --scenario dusc", "did you mean `dusk`"),
        ("run ~ --threads 0", "--threads"),
        ("run ~ --until NaN", "seconds"),
        ("plan samples/heist.ron --goal ritch", "did you mean `rich`"),
        ("plan samples/heist.ron --goal rich --map bank", "--from"),
        ("plan samples/heist.ron --goal rich --set greed=2", "from 0 to 1"),
        ("plan samples/heist.ron --goal rich --set greed=inf", "a number"),
        ("plan samples/heist.ron --goal rich --set has_gold=1", "true or false"),
        ("plan samples/heist.ron --goal rich --set caution=1", "caution"),
        ("route samples/heist.ron --from 1,4", "--to"),
        ("route samples/heist.ron --from 1,4 --to 1", "3,4"),
        ("route samples/heist.ron --from 1,4 --to 15,4", "off the map"),
        ("route a.map --from 1,4 --to 1,4 --character bold", "need a project"),
    ] {
        assert_eq!(run_in(folder.path(), line).exits(2).complains(complaint).output, "", "{line}");
    }
}

#[test]
fn graph_has_each_node_and_edge_in_both_languages() {
    let dot = run("graph samples/guard.ron --character guard").exits(0).says("When\\naggression > 0.65");
    assert_eq!((dot.output.matches("[label=").count(), dot.output.matches(" -> ").count()), (9, 8));
    let mermaid = run("graph samples/guard.ron --character guard --format mermaid").exits(0).says("flowchart TD");
    assert_eq!(mermaid.says("aggression #62; 0.65").output.matches(" --> ").count(), 8);
}

#[test]
fn completions_know_the_options() {
    run("completions bash").exits(0).says("--deny-warnings");
}

#[test]
fn bench_fills_the_crowd_with_agents_that_follow_the_script() {
    let bench = |agents: usize| run(&format!("bench samples/heist.ron --json --agents {agents}")).exits(0).objects();
    let (cast, crowd) = (bench(2), bench(40));
    assert_eq!((&crowd[0]["agents"], &crowd[0]["ticks"]), (&json!(40), &json!(301)));
    assert_eq!(crowd[0]["thinks"].as_u64(), cast[0]["thinks"].as_u64().map(|thinks| 20 * thinks));

    let row =
        |character: &str, doing: &str| crowd.iter().find(|row| row["character"] == character && row["doing"] == doing);
    assert!(row("wary", "flee").is_some() && row("bold", "flee").is_none());
    assert!(row("bold", "rob").unwrap()["expansions"].as_f64().unwrap() > 0.0);
    assert!((crowd.iter().filter_map(|row| row["share"].as_f64()).sum::<f64>() - 1.0).abs() < 1e-4);
    assert_eq!(crowd.iter().filter(|row| row["goal"] == "rich" && row["outcome"] == "found").count(), 2);

    run("bench samples/guard.ron --agents 10").exits(0).says("worst tick").says("guard: Do(attack)");
    run("bench samples/soldier.ron").exits(0).says("win").complains("no scenario");
}
