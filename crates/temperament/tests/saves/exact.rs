//! Under the same definitions, a loaded crowd goes on bit for bit, and so does a replay.

use std::time::Duration;

use temperament::{Cell, Command, Crowd, Definitions, HappeningKind, Outcome, Playback, Recording, Replay, Save};

use crate::{load, projects, through_bytes, tick};

fn each_scenario(mut check: impl FnMut(&Definitions, &str, &str)) {
    for path in projects() {
        let definitions = Definitions::load(&path).unwrap();
        for scenario in definitions.scenarios() {
            check(&definitions, scenario, &format!("{} {scenario}", path.display()));
        }
    }
}

/// Case 23.
#[test]
fn a_run_that_is_saved_and_loaded_at_every_tick_equals_one_that_is_not() {
    each_scenario(|definitions, scenario, title| {
        let (mut whole, mut broken) =
            (Playback::new(definitions, scenario).unwrap(), Playback::new(definitions, scenario).unwrap());
        for number in 0..600 {
            let (mut expected, mut found) = (Vec::new(), Vec::new());
            let goes_on = whole.tick(&mut expected);
            assert_eq!(broken.tick(&mut found), goes_on, "{title}");
            assert_eq!(found, expected, "{title}, tick {number}");
            let save = broken.save();
            let save = if number % 50 == 7 {
                Save::from_bytes(save.to_ron().as_bytes()).unwrap()
            } else {
                through_bytes(&save)
            };
            let report;
            (broken, report) = Playback::load(definitions, &save).unwrap();
            assert!(report.is_empty(), "{title}: {report}");
            if !goes_on {
                break;
            }
        }
        assert_eq!(broken.save().to_ron(), whole.save().to_ron(), "{title}");
    });
}

/// Case 24, for an edit that changes nothing.
#[test]
fn a_reload_at_any_tick_stops_nothing_and_loses_nothing() {
    for path in projects() {
        let definitions = Definitions::load(&path).unwrap();
        let files = definitions.files().fold(temperament::Loader::new(), |loader, file| {
            let comment = if file.ends_with(".ron") { "\n// edited" } else { "" };
            loader.file(file, [&std::fs::read(file).unwrap(), comment.as_bytes()].concat())
        });
        let edited = files.load(&path).unwrap();
        for scenario in definitions.scenarios() {
            let mut playback = Playback::new(&definitions, scenario).unwrap();
            for number in 0..600 {
                if !playback.tick(&mut Vec::new()) {
                    break;
                }
                if number % 5 != 0 {
                    continue;
                }
                let (mut reloaded, _) = Crowd::load(definitions.clone(), &playback.crowd().save()).unwrap();
                let report = reloaded.reload(edited.clone());
                let mut commands = Vec::new();
                reloaded.take_commands(&mut commands);
                assert!(
                    report.is_empty() && commands.is_empty(),
                    "{} {scenario}: {report} {commands:?}",
                    path.display()
                );
                for agent in reloaded.agents() {
                    let (before, after) = (playback.crowd().explain(agent).unwrap(), reloaded.explain(agent).unwrap());
                    let words = |explanation: &temperament::Explanation| {
                        let readings =
                            explanation.traits.iter().chain(&explanation.emotions).chain(&explanation.blackboard);
                        readings.map(ToString::to_string).collect::<Vec<_>>()
                    };
                    assert_eq!(words(&after), words(&before), "{} {scenario}", path.display());
                    assert_eq!((after.actions, after.running_nodes), (before.actions, before.running_nodes));
                }
            }
        }
    }
}

#[test]
fn every_scenario_replays_to_the_same_commands_and_state() {
    each_scenario(|definitions, scenario, title| {
        let (mut playback, mut happenings) = (Playback::new(definitions, scenario).unwrap(), Vec::new());
        playback.crowd_mut().start_recording();
        while playback.tick(&mut happenings) {}
        let bytes = playback.crowd_mut().stop_recording().unwrap().to_bytes();

        let (mut replay, mut commands) = (Replay::new(Recording::from_bytes(&bytes).unwrap()).unwrap(), Vec::new());
        while replay.tick(&mut commands).unwrap() {}
        let given = happenings.into_iter().filter_map(|happening| {
            if let HappeningKind::Command(command) = happening.kind { Some(command) } else { None }
        });
        assert_eq!(commands, given.collect::<Vec<_>>(), "{title}");
        assert_eq!(replay.crowd().save().to_ron(), playback.crowd().save().to_ron(), "{title}");
    });
}

const NAPPER: &str = r#"(actions: {"nap": ()}, characters: {"cat": (brain: Sequence([Wait(2), Do("nap")]))})"#;

#[test]
fn a_replay_under_changed_definitions_names_the_first_tick_that_differs() {
    let mut crowd = Crowd::new(load(NAPPER), 1);
    crowd.start_recording();
    crowd.spawn("cat").unwrap();
    (0..5).for_each(|_| _ = tick(&mut crowd, 1.0));
    let mut replay =
        Replay::with_definitions(crowd.stop_recording().unwrap(), load(&NAPPER.replace("Wait(2)", "Wait(3)"))).unwrap();
    let divergence = std::iter::repeat_with(|| replay.tick(&mut Vec::new())).take(5).find_map(Result::err).unwrap();
    assert_eq!(
        (divergence.tick, divergence.time, divergence.recorded.len(), divergence.replayed.len()),
        (2, Duration::from_secs(3), 1, 0)
    );
}

#[test]
fn a_recording_holds_a_map_past_the_default_limit() {
    let mut limits = temperament::Limits::default();
    limits.map_side = 5000;
    let text = format!(r#"(maps: {{"road": (rows: ["{}"])}})"#, ".".repeat(5000));
    let mut crowd = Crowd::new(temperament::Loader::new().limits(limits).file("a.ron", text).load("a.ron").unwrap(), 0);
    crowd.start_recording();
    let replay = Replay::new(crowd.stop_recording().unwrap()).unwrap();
    assert_eq!(replay.crowd().grid(crowd.definitions().map("road").unwrap()).unwrap().width(), 5000);
}

#[test]
fn a_recording_holds_its_reloads() {
    let mut crowd = Crowd::new(load(NAPPER), 1);
    crowd.start_recording();
    crowd.spawn("cat").unwrap();
    crowd.reload(load(&NAPPER.replace("Wait(2)", "Wait(0)")));
    assert_eq!(tick(&mut crowd, 1.0), ["start nap"]);
    let (mut replay, mut commands) = (Replay::new(crowd.stop_recording().unwrap()).unwrap(), Vec::new());
    assert_eq!((replay.tick(&mut commands), commands.len()), (Ok(true), 1));
}

#[test]
fn a_loaded_crowd_hands_out_the_same_ids() {
    let mut crowd = Crowd::new(load(NAPPER), 1);
    let agents: Vec<_> = (0..9).map(|_| crowd.spawn("cat").unwrap()).collect();
    [4, 1, 7].into_iter().for_each(|index| crowd.remove(agents[index]).unwrap());
    let (mut loaded, _) = Crowd::load(load(NAPPER), &through_bytes(&crowd.save())).unwrap();
    assert!(!loaded.contains(agents[1]));
    for _ in 0..5 {
        assert_eq!(loaded.spawn("cat"), crowd.spawn("cat"));
    }
}

/// Searches take many ticks here, and the map changes under them.
#[test]
fn pending_searches_survive_a_save_at_every_tick() {
    let crafting = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/crafting.ron")).unwrap();
    let rows = (0..24)
        .map(|row| format!("{:?}", if row == 12 { "@".repeat(22) + ".." } else { ".".repeat(24) }))
        .collect::<Vec<_>>()
        .join(",");
    let extra = format!(
        r#"maps: {{"land": (rows: [{rows}], places: {{"forge": (1, 22)}})}},
           characters: {{"smith": (brain: Sequence([FindCell(into: "spot", score: "cell.x", within: 6), Travel("spot"), Plan("armed")]))}},
           goals: {{"#
    );
    let text = crafting
        .replace("goals: {", &extra)
        .replace("blackboard: {", r#"blackboard: {"spot": Position,"#)
        .replace(r#""smelt": ("#, r#""smelt": (at: "forge", "#);
    let (definitions, map) = (load(&text), temperament::MapId::named("land"));
    let mut crowds = [(); 2].map(|()| {
        let mut crowd = Crowd::new(definitions.clone(), 3);
        let mut settings = crowd.settings();
        (settings.expansions_per_tick, settings.expansions_per_agent) = (150, 60);
        crowd.configure(settings);
        crowd.prepare_map(map).unwrap();
        for x in 0..3 {
            let smith = crowd.spawn("smith").unwrap();
            crowd.set_map(smith, map).unwrap();
            crowd.set_position(smith, Cell::new(x, 0)).unwrap();
        }
        crowd
    });
    let (mut starts, mut busy_ticks) = (0, 0);
    for number in 0..220 {
        let [whole, broken] = crowds.each_mut().map(|crowd| {
            if number % 40 == 3 {
                crowd.set_open(map, Cell::new(5, 12), number % 80 == 3).unwrap();
            }
            crowd.tick(Duration::from_millis(100));
            let mut commands = Vec::new();
            crowd.take_commands(&mut commands);
            for command in &commands {
                if let Command::Start { ticket, .. } = command {
                    crowd.finish(*ticket, Outcome::Success);
                }
            }
            (commands, crowd.counters())
        });
        assert_eq!(broken, whole, "tick {number}");
        starts += whole.0.len();
        busy_ticks += usize::from(whole.1.expansions >= 100);
        let save = through_bytes(&crowds[1].save());
        crowds[1].restore(&save).unwrap();
    }
    assert!(starts > 12 && busy_ticks > 10, "{starts} starts, {busy_ticks} busy ticks");
}
