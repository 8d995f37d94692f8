//! A recording replays under its own presets, and one that differs says why.

use temperament::{Crowd, Divergence, DivergenceCause, KeyId, Recording, Replay};

use crate::{load, tick};

/// What `std/ocean` makes of neuroticism decides what the cat does.
const CAT: &str = r#"(
    include: ["std/ocean"],
    actions: {"hide": (), "nap": ()},
    characters: {"cat": (brain: Fallback([When(test: "neuroticism > 0.8", node: Do("hide")), Do("nap")]))},
)"#;

/// Three ticks in readable form, ready for editing. The cat appears in the second, after a reload if there is one.
fn recorded(first: &str, reload: Option<&str>) -> String {
    let mut crowd = Crowd::new(load(first), 1);
    crowd.start_recording();
    tick(&mut crowd, 1.0);
    reload.map(|text| crowd.reload(load(text)));
    crowd.spawn("cat").unwrap();
    assert_eq!([tick(&mut crowd, 1.0), tick(&mut crowd, 1.0)].concat(), ["start nap"]);
    let text = crowd.stop_recording().unwrap().to_ron();
    format!("// temperament recording format 1 checksum none\n{}", text.split_once('\n').unwrap().1)
}

fn parsed(text: &str) -> Recording {
    Recording::from_bytes(text.as_bytes()).unwrap()
}

/// Replaces the line that begins with `start`.
fn with_line(text: &str, start: &str, new: &str) -> String {
    text.replacen(text.lines().find(|line| line.trim_start().starts_with(start)).unwrap(), new, 1)
}

/// Gives the text of the last recorded `std/ocean` a higher default for neuroticism.
fn with_nervous_preset(text: &str) -> String {
    let (before, rest) = text.rsplit_once(r#"("std/ocean", ""#).unwrap();
    let ends = |&(at, _): &(usize, _)| !rest[..at].ends_with('\\');
    let after = &rest[rest.match_indices('"').find(ends).unwrap().0..];
    format!(r#"{before}("std/ocean", "(traits: {{\"neuroticism\": (default: 0.9)}}){after}"#)
}

/// Plays all three ticks, and gives the first that differs.
fn first_divergence(replay: &mut Replay) -> Option<Divergence> {
    let results: Vec<_> = (0..3).map(|_| replay.tick(&mut Vec::new())).collect();
    assert_eq!((replay.ticks_left(), replay.crowd().now().as_secs()), (0, 3));
    results.into_iter().find_map(Result::err)
}

#[test]
fn a_recording_and_each_of_its_reloads_run_under_their_own_presets() {
    for text in [recorded(CAT, None), recorded("()", Some(CAT))] {
        assert_eq!(first_divergence(&mut Replay::new(parsed(&text)).unwrap()), None);
        let mut replay = Replay::new(parsed(&with_nervous_preset(&text))).unwrap();
        assert_eq!(first_divergence(&mut replay).unwrap().tick, 1);
        assert_eq!(replay.crowd().number(replay.crowd().agents()[0], KeyId::named("neuroticism")), Ok(0.9));
    }
}

#[test]
fn a_recording_of_the_first_release_runs_under_that_releases_presets() {
    let replay = Replay::new(Recording::read("tests/saves/release_0_1_0/runs/heist/whole.recording").unwrap()).unwrap();
    let mut crowd = Crowd::new(replay.crowd().definitions().clone(), 1);
    crowd.start_recording();
    let released = ron::to_string(include_str!("../../presets/0.1.0/ocean.ron")).unwrap();
    assert!(crowd.stop_recording().unwrap().to_ron().contains(&released));
}

/// In that release a new comment ended a back-off, and a reload of the same text did not.
#[test]
fn reloads_of_the_first_release_replay_as_they_ran() {
    let recording = Recording::read("tests/saves/release_0_1_0/reloads.recording").unwrap();
    assert_eq!(recording.to_ron().matches("Reload(").count(), 2);
    let mut replay = Replay::new(recording).unwrap();
    while replay.ticks_left() > 0 {
        assert_eq!(replay.tick(&mut Vec::new()), Ok(true));
    }
}

#[test]
fn another_project_is_named_as_the_cause() {
    let nervous = CAT.replace("> 0.8", "> 0.2");
    let under = |text: &str, project: &str| {
        first_divergence(&mut Replay::with_definitions(parsed(text), load(project)).unwrap())
    };
    assert_eq!(under(&recorded(CAT, None), &format!("// A comment.\n{CAT}")), None);
    for text in [recorded(CAT, None), recorded(&nervous, Some(CAT))] {
        let divergence = under(&text, &nervous).unwrap();
        assert_eq!(divergence.causes, [DivergenceCause::OtherProject]);
        let message = "tick 1, at 2 s, differs from the recording: the project is not the recorded one";
        assert_eq!(divergence.to_string(), message);
    }
}

#[test]
fn a_later_revision_is_named_and_otherwise_no_cause_is_known() {
    let differing = with_line(&recorded(CAT, None), "Spawn(", "");
    let divergence = |text: &str| first_divergence(&mut Replay::new(parsed(text)).unwrap()).unwrap();
    let unknown = divergence(&differing);
    assert!(unknown.causes.is_empty() && unknown.to_string().ends_with(": no cause is known"), "{unknown}");
    let later = divergence(&with_line(&differing, "revision:", "revision: 1000000,"));
    assert_eq!(later.causes, [DivergenceCause::LaterRevision]);
}

#[test]
fn a_recording_with_windows_paths_replays() {
    let main = r#"(include: ["../Common/cat.ron"], maps: {"yard": (file: "maps\yard.map")})"#;
    let loader = temperament::Loader::new()
        .file("ROOT/ai/main.ron", main)
        .file("ROOT/ai/maps/yard.map", "type octile\nheight 1\nwidth 2\nmap\n..\n")
        .file("ROOT/Common/cat.ron", CAT);
    for root in ["ROOT/ai/main.ron", "ROOT/ai"] {
        let mut crowd = Crowd::new(loader.load(root).unwrap(), 1);
        crowd.start_recording();
        crowd.spawn("cat").unwrap();
        (0..3).for_each(|_| _ = tick(&mut crowd, 1.0));
        let text = crowd.stop_recording().unwrap().to_ron();
        for drive in [r"C:\\My Game", r"\\\\?\\C:\\game", r"\\\\server\\share", r".\\game", r"..\\game"] {
            // The include keeps its spelling, and the file has the disk's.
            let on_windows = |piece: &str| match piece.strip_prefix("ROOT") {
                Some(path) => format!("{drive}{}", path.replace('/', r"\\").replace("Common", "common")),
                None => piece.to_owned(),
            };
            let body = Vec::from_iter(text.split_once('\n').unwrap().1.split('"').map(on_windows)).join("\"");
            assert!(body.contains(r"\\common\\cat.ron"));
            let recording = parsed(&format!("// temperament recording format 1 checksum none\n{body}"));
            assert_eq!(first_divergence(&mut Replay::new(recording).unwrap()), None, "{drive} {root}");
        }
    }
}

#[test]
fn a_recording_that_includes_from_another_drive_replays() {
    let loader = temperament::Loader::new()
        .file("/game/main.ron", r#"(include: ["/common/cat.ron"])"#)
        .file("/common/cat.ron", CAT);
    let mut crowd = Crowd::new(loader.load("/game/main.ron").unwrap(), 1);
    crowd.start_recording();
    crowd.spawn("cat").unwrap();
    (0..3).for_each(|_| _ = tick(&mut crowd, 1.0));
    let text = crowd.stop_recording().unwrap().to_ron();
    let body = text.split_once('\n').unwrap().1.replace("/game/", r"C:\\game\\").replace("/common/", "D:/common/");
    assert!(body.contains("D:/common/cat.ron"));
    let recording = parsed(&format!("// temperament recording format 1 checksum none\n{body}"));
    assert_eq!(first_divergence(&mut Replay::new(recording).unwrap()), None);
}

#[test]
fn a_replay_gives_a_restored_command_as_often_as_the_game_took_it() {
    for is_taken_before in [false, true] {
        let mut crowd = Crowd::new(load(CAT), 1);
        let (mut taken, mut replayed) = (Vec::new(), Vec::new());
        crowd.start_recording();
        crowd.spawn("cat").unwrap();
        crowd.think();
        let save = crowd.save();
        if is_taken_before {
            crowd.take_commands(&mut taken);
        }
        (0..2).for_each(|_| _ = crowd.restore(&save).unwrap());
        crowd.think();
        crowd.take_commands(&mut taken);
        assert_eq!(taken.len(), 1 + usize::from(is_taken_before));

        let mut replay = Replay::new(crowd.stop_recording().unwrap()).unwrap();
        while replay.tick(&mut replayed).unwrap() {}
        assert_eq!(replayed, taken);
    }
}
