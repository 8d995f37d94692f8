//! Files of format 2 open whole. `things_random/mixed/stored.rs` wrote them. Never change one that has been released.

use temperament::{Crowd, Playback, Recording, Replay, Save, SavedAgent};

use crate::released::{played, replayed};

/// Random games with every feature. Each one's save and agent are from the end of its recording.
const GAMES: [&str; 3] = ["mesh_revision_2", "grid", "waypoints"];

fn path(name: &str, extension: &str) -> String {
    format!("tests/saves/format_2/{name}.{extension}")
}

fn recording(name: &str) -> Recording {
    Recording::read(path(name, "recording")).unwrap()
}

fn save(name: &str, extension: &str) -> Save {
    Save::read(path(name, extension)).unwrap()
}

#[test]
fn a_save_and_an_agent_hold_all_that_their_recording_leads_to() {
    for name in GAMES {
        let mut replay = Replay::new(recording(name)).unwrap();
        assert_eq!(replay.ticks_left(), 100, "{name}");
        while replay.tick(&mut Vec::new()).unwrap() {}

        let (mut crowd, report) = Crowd::load(replay.crowd().definitions().clone(), &save(name, "save")).unwrap();
        assert!(report.is_empty(), "{name}: {report}");
        assert!(crowd.save().to_ron() == replay.crowd().save().to_ron(), "{name}");

        let stored = SavedAgent::read(path(name, "agent")).unwrap();
        let mut extracted = crowd.agents().into_iter().map(|agent| {
            let (mut copy, _) = Crowd::load(crowd.definitions().clone(), &crowd.save()).unwrap();
            (agent, copy.extract_agent(agent).unwrap().to_ron())
        });
        let (agent, _) = extracted.find(|(_, text)| *text == stored.to_ron()).expect(name);
        crowd.remove(agent).unwrap();
        let (_, report) = crowd.insert_agent(&stored).unwrap();
        assert!(report.is_empty(), "{name}: {report}");
    }
}

/// In this game an agent set out for a destination that had changed during its search, which revision 2 corrects.
#[test]
fn files_from_before_a_correction_open_whole_and_name_it() {
    let mut replay = Replay::new(recording("mesh")).unwrap();
    assert_eq!(replay.ticks_left(), 100);
    let divergence = (0..100).find_map(|_| replay.tick(&mut Vec::new()).err()).unwrap();
    assert_eq!(divergence.tick, 9);
    assert!(divergence.to_string().contains("a route is searched for again"), "{divergence}");

    let stored = save("mesh", "save");
    let (mut crowd, report) = Crowd::load(replay.crowd().definitions().clone(), &stored).unwrap();
    assert!(report.is_empty(), "{report}");
    assert!(crowd.save().to_ron() == stored.to_ron());
    let stored = SavedAgent::read(path("mesh", "agent")).unwrap();
    assert!(crowd.agents().into_iter().any(|agent| crowd.extract_agent(agent).unwrap().to_ron() == stored.to_ron()));
}

/// Each recording begins where the scenario was saved.
#[test]
fn a_scenario_saved_in_either_form_goes_on_exactly() {
    for name in ["shooter", "colony"] {
        let replay = Replay::new(recording(name)).unwrap();
        let (definitions, expected) = (replay.crowd().definitions().clone(), replayed(replay));
        assert!(expected.iter().any(|(_, commands)| !commands.is_empty()), "{name}");
        for extension in ["save", "ron"] {
            let (playback, report) = Playback::load(&definitions, &save(name, extension)).unwrap();
            assert!(report.is_empty(), "{name}.{extension}: {report}");
            assert_eq!(played(playback), expected, "{name}.{extension}");
        }
    }
}

#[test]
fn the_files_hold_what_is_new_in_the_format() {
    let saves: String = GAMES.iter().chain(&["shooter", "colony"]).map(|name| save(name, "save").to_ron()).collect();
    for part in
        ["senses:", "sightings:", "mesh(", "added_maps:", "Share(", "Token(", "interactions:", "squads:", "paused:"]
    {
        assert!(saves.contains(part), "no save holds `{part}`");
    }
    let calls: String = GAMES.iter().map(|name| recording(name).to_ron()).collect();
    for call in
        ["AddMap(", "SetLinkOpen(", "SetFacing(", "MakeSound(", "AnswerRays(", "SetObject(", "Pause(", "Insert("]
    {
        assert!(calls.contains(call), "no recording holds `{call}`");
    }
}
