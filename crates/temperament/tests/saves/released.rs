//! What release 0.1.0 did and stored goes on exactly. Its program wrote `release_0_1_0/runs`, by `make.sh` there.
//! Never change those files, or the projects beside them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use temperament::{Command, Definitions, HappeningKind, Playback, Recording, Replay, Save};

const FOLDER: &str = "tests/saves/release_0_1_0";

/// Each run's folder, and its scenario.
const RUNS: [(&str, &str); 8] = [
    ("quarry", "shift"),
    ("slow_quarry", "shift"),
    ("heist", "heist"),
    ("call_for_help", "call_for_help"),
    ("search", "search"),
    ("rout", "rout"),
    ("a_friend_falls_out", "a_friend_falls_out"),
    ("promises", "promises"),
];

/// The time and the commands of each tick.
type Ticks = Vec<(Duration, Vec<Command>)>;

fn files(run: &str, extension: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(format!("{FOLDER}/runs/{run}")).unwrap().map(|entry| entry.unwrap().path());
    let found: Vec<_> = entries.filter(|path| path.extension().is_some_and(|end| end == extension)).collect();
    assert!(found.len() >= 3, "{run} lacks its {extension} files");
    found
}

fn whole(run: &str) -> Replay {
    open(Path::new(&format!("{FOLDER}/runs/{run}/whole.recording")))
}

fn open(path: &Path) -> Replay {
    Replay::new(Recording::read(path).unwrap()).unwrap()
}

/// A project that includes presets is taken from its recording, since the built-in presets may change.
fn definitions(run: &str) -> Definitions {
    if run.ends_with("quarry") {
        Definitions::load(format!("{FOLDER}/projects/quarry.ron")).unwrap()
    } else {
        whole(run).crowd().definitions().clone()
    }
}

/// Panics at a tick whose commands are not the recorded ones.
pub fn replayed(mut replay: Replay) -> Ticks {
    let (mut ticks, mut commands) = (Vec::new(), Vec::new());
    while replay.tick(&mut commands).unwrap() {
        ticks.push((replay.crowd().now(), std::mem::take(&mut commands)));
    }
    ticks
}

pub fn played(mut playback: Playback) -> Ticks {
    let (mut ticks, mut happenings) = (Vec::new(), Vec::new());
    while playback.tick(&mut happenings) {
        let commands = happenings.drain(..).filter_map(|happening| match happening.kind {
            HappeningKind::Command(command) => Some(command),
            _ => None,
        });
        ticks.push((playback.crowd().now(), commands.collect()));
    }
    ticks
}

/// Checks that `found` is all of the whole run that comes after `cut`.
fn assert_rest(found: &Ticks, whole: &Ticks, cut: Duration, path: &Path) {
    let rest = &whole[whole.partition_point(|(time, _)| *time <= cut)..];
    assert!(!rest.is_empty() && found.len() == rest.len(), "{}: {} ticks", path.display(), found.len());
    found.iter().zip(rest).for_each(|(found, expected)| assert_eq!(found, expected, "{}", path.display()));
}

#[test]
fn whole_runs_give_the_same_commands() {
    for (run, scenario) in RUNS.into_iter().filter(|(run, _)| *run != "slow_quarry") {
        let expected = replayed(whole(run));
        assert!(expected.iter().any(|(_, commands)| !commands.is_empty()), "{run}");
        assert_eq!(played(Playback::new(&definitions(run), scenario).unwrap()), expected, "{run}");
    }
}

#[test]
fn saves_go_on_exactly() {
    for (run, _) in RUNS {
        let (definitions, expected) = (definitions(run), replayed(whole(run)));
        for path in files(run, "save") {
            let (playback, report) = Playback::load(&definitions, &Save::read(&path).unwrap()).unwrap();
            assert!(report.is_empty(), "{}: {report}", path.display());
            let cut = playback.crowd().now();
            assert_rest(&played(playback), &expected, cut, &path);
        }
    }
}

#[test]
fn recordings_that_begin_in_the_middle_replay_exactly() {
    for (run, _) in RUNS {
        let expected = replayed(whole(run));
        for path in files(run, "recording").iter().filter(|path| !path.ends_with("whole.recording")) {
            let replay = open(path);
            let cut = replay.crowd().now();
            assert_rest(&replayed(replay), &expected, cut, path);
        }
    }
}

#[test]
fn the_saves_hold_what_only_an_exact_load_keeps() {
    let paths = ["quarry", "slow_quarry"].into_iter().flat_map(|run| files(run, "save"));
    let text: String = paths.map(|path| Save::read(path).unwrap().to_ron().replace(' ', "")).collect();
    for part in ["verdict:Found", "verdict:StepFailed", "phase:Goal", "phase:Route"] {
        assert!(text.contains(part), "no save holds `{part}`");
    }
}

#[test]
fn saves_open_whole_under_todays_presets() {
    for (run, project) in [("heist", "demo"), ("rout", "skirmish")] {
        let definitions = Definitions::load(format!("{FOLDER}/projects/{project}")).unwrap();
        for path in files(run, "save") {
            let (playback, report) = Playback::load(&definitions, &Save::read(&path).unwrap()).unwrap();
            assert!(report.is_empty(), "{}: {report}", path.display());
            assert!(!played(playback).is_empty());
        }
    }
}
