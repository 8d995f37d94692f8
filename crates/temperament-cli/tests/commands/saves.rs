//! `run` with `--save`, `--load`, `--record` and `--watch`, and `replay`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use temperament::{Definitions, Playback};

use crate::common::{folder_with, root, run, run_in, sample};

/// Runs each tick in a process of its own, from the save of the tick before. Together they must print the whole run.
fn relay(project: &str, scenario: &str, stops: impl Iterator<Item = f64>) {
    let folder = folder_with(&[]);
    let command = format!("run {project} --scenario {scenario} --json");
    let (mut printed, mut load) = (String::new(), String::new());
    for (index, stop) in stops.enumerate() {
        let file = if index % 8 == 7 { "~/save.ron" } else { "~/save" };
        printed += &run_in(folder.path(), &format!("{command} {load} --until {stop} --save {file}")).exits(0).output;
        load = format!("--load {file}");
    }
    printed += &run_in(folder.path(), &format!("{command} {load}")).exits(0).output;
    assert_eq!(printed, run(&command).exits(0).output, "{project}: {scenario}");
}

/// Every scenario of every project under `trees/`, with the times of its ticks. Each has a thread of its own.
fn each_scenario(check: fn(&str, &str, Vec<f64>)) {
    let folders = fs::read_dir(root().join("trees")).unwrap().map(Result::unwrap).filter(|entry| entry.path().is_dir());
    std::thread::scope(|scope| {
        for folder in folders {
            let definitions = Definitions::load(folder.path()).unwrap();
            for scenario in definitions.scenarios() {
                let playback = Playback::new(&definitions, scenario).unwrap();
                let times = (0..).map(|tick| playback.step() * tick).take_while(|&time| time <= playback.length());
                let times = times.map(|time| time.as_nanos() as f64 / 1e9).collect();
                let (project, scenario) = (format!("trees/{}", folder.file_name().display()), scenario.to_owned());
                scope.spawn(move || check(&project, &scenario, times));
            }
        }
    });
}

#[test]
fn a_run_saved_and_loaded_in_new_processes_is_the_same_run() {
    each_scenario(|project, scenario, times| {
        relay(project, scenario, times.iter().copied().step_by(times.len().div_ceil(9)));
    });
}

#[test]
#[ignore = "starts a process for every tick; CI runs it in release"]
fn a_run_saved_at_each_tick_is_the_same_run() {
    each_scenario(|project, scenario, times| {
        relay(project, scenario, times.iter().copied().step_by(times.len().div_ceil(1000)));
    });
    relay("samples/heist.ron", "alarm", (0..=300).map(|tick| f64::from(tick) / 10.0));
}

#[test]
fn until_stops_after_that_tick() {
    let objects = run("run samples/innkeeper.ron --json --until 1.1").exits(0).objects();
    assert_eq!(
        (&objects.last().unwrap()["time"], &objects.last().unwrap()["action"]),
        (&1.1.into(), &"share_clue".into())
    );
}

#[test]
fn a_bad_save_is_refused_with_its_name_and_the_cause() {
    let folder = folder_with(&[]);
    let run = |line: &str| run_in(folder.path(), line);
    run("run samples/heist.ron --until 2 --save ~/good --record ~/tape").exits(0);
    run("run samples/heist.ron --until 2 --save ~/good.ron").exits(0);
    let read = |name| fs::read(folder.path().join(name)).unwrap();
    let (good, readable) = (read("good"), String::from_utf8(read("good.ron")).unwrap());
    let mut flipped = good.clone();
    flipped[good.len() / 2] ^= 4;
    for (name, bytes, cause) in [
        ("empty", Vec::new(), "it is empty"),
        ("short", good[..good.len() - 1].to_vec(), "it is cut short"),
        ("flipped", flipped, "it is damaged"),
        ("newer", readable.replacen("format 2", "format 99", 1).into_bytes(), "it is from a newer version"),
        ("recording", read("tape"), "it is not a temperament save"),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
        let refused = run(&format!("run samples/heist.ron --load ~/{name}")).exits(1);
        assert_eq!(refused.complains(&format!("{name}: {cause}")).output, "");
    }
    run("run samples/guard.ron --load ~/good").exits(1).complains("good: ").complains("alarm");
    run("run samples/heist.ron --save ~/nowhere/save").exits(1).complains("nowhere/save: ");
    run("replay ~/good").exits(1).complains("good: it is not a temperament recording");
}

#[test]
fn a_save_never_becomes_part_of_the_project() {
    let folder = folder_with(&[("heist.ron", &sample("heist.ron"))]);
    run_in(folder.path(), "run ~/heist.ron --save ~/heist.ron").exits(2);
    run_in(folder.path(), "run ~ --record ~/tape.ron").exits(2);
    run_in(folder.path(), "run ~ --save ~/first.save").exits(0);
    run_in(folder.path(), "test ~").exits(0);
}

#[test]
fn a_load_into_a_changed_project_says_what_no_longer_fits() {
    let changed = sample("heist.ron").replace("vault_open", "door_open");
    let folder = folder_with(&[("changed.ron", &changed)]);
    run_in(folder.path(), "run samples/heist.ron --until 6 --save ~/save").exits(0);
    run_in(folder.path(), "run ~/changed.ron --load ~/save").exits(0).complains("`vault_open`");
}

#[test]
fn a_replay_gives_the_runs_commands_or_names_the_first_tick_that_differs() {
    let folder = folder_with(&[("calmer.ron", &sample("heist.ron").replace("0.3 + 0.5 * neuroticism", "0.1"))]);
    let run = |line: &str| run_in(folder.path(), line);
    let mut commands = run("run samples/heist.ron --json --record ~/tape").exits(0).objects();
    commands.retain(|object| ["start", "stop", "tactic"].iter().any(|kind| object["kind"] == *kind));
    assert_eq!(run("replay ~/tape --json").exits(0).objects(), commands);
    run("replay ~/tape").exits(0).says("wren chooses flee").says("each of 301 ticks");
    let differs = run("replay ~/tape --project ~/calmer.ron").exits(1).complains("tick 10, at 1 s");
    differs.complains("recorded  wren chooses flee").complains("replayed  nothing");
}

#[test]
fn watch_takes_up_an_edit_and_outlives_a_broken_file() {
    let project = r#"(
        actions: {"sweep": (), "mop": ()},
        characters: {"porter": (brain: Do("sweep"))},
        scenarios: {"day": (length: 120, agents: {"ida": (character: "porter")}, actions: {"sweep": Runs})},
    )"#;
    let folder = folder_with(&[("a.ron", project)]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_temperament"));
    let (reader, writer) = std::io::pipe().unwrap();
    command.args(["run", "--watch"]).arg(folder.path()).stdin(Stdio::null());
    let mut child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
    drop(command);

    // Should a line never come, the scenario ends by itself and closes the pipe.
    let mut lines = BufReader::new(reader).lines().map(Result::unwrap);
    let mut wait_for = |text: &str| assert!(lines.any(|line| line.contains(text)), "no `{text}`");
    let edit = |text: String| {
        fs::write(folder.path().join("draft"), text).unwrap();
        fs::rename(folder.path().join("draft"), folder.path().join("a.ron")).unwrap();
    };
    wait_for("starts sweep");
    edit(project.replace(r#"Do("sweep")"#, r#"Do("swep")"#));
    wait_for("a.ron:3:");
    wait_for("the old version keeps running");
    edit(project.replace(r#"Do("sweep")"#, r#"Do("mop")"#));
    wait_for("reloaded at");
    wait_for("stops sweep: removed");
    wait_for("starts mop");
    edit(project.replace("length: 120", "length: 0"));
    wait_for("Ended at");
    assert!(child.wait().unwrap().success());
}
