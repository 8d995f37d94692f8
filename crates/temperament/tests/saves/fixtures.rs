//! Files written in each released format still open. Never change one of these files: add the new format's beside it.

use temperament::{Crowd, Definitions, HappeningKind, KeyId, Playback, Recording, Replay, Save, SavedAgent};

fn heist() -> Definitions {
    Definitions::load("tests/samples/heist.ron").unwrap()
}

fn path(name: &str) -> String {
    format!("tests/saves/format_1/{name}")
}

#[test]
fn a_scenario_saved_in_either_form_runs_on_to_meet_its_expectations() {
    for name in ["heist.save", "heist.ron"] {
        let (mut playback, report) = Playback::load(&heist(), &Save::read(path(name)).unwrap()).unwrap();
        assert!(report.is_empty(), "{report}");
        let mut happenings = Vec::new();
        while playback.tick(&mut happenings) {}
        let met = happenings.iter().filter_map(|happening| {
            if let HappeningKind::Expectation { met, .. } = happening.kind { Some(met) } else { None }
        });
        assert_eq!(met.collect::<Vec<_>>(), [true; 3], "{name}");
    }
}

#[test]
fn a_saved_agent_is_still_afraid() {
    let mut crowd = Crowd::new(heist(), 1);
    let (wren, report) = crowd.insert_agent(&SavedAgent::read(path("wren.agent")).unwrap()).unwrap();
    assert!(report.is_empty(), "{report}");
    assert_eq!(crowd.get(wren, KeyId::named("fear")).unwrap().to_string(), "0.688");
}

/// Each begins in the middle of a scenario, so its save holds moods, memories, guards and plans.
#[test]
fn recordings_replay_exactly() {
    for name in ["skirmish", "stealth", "tavern"] {
        let mut replay = Replay::new(Recording::read(path(&format!("{name}.recording"))).unwrap()).unwrap();
        assert!(replay.ticks_left() > 5, "{name}");
        while replay.tick(&mut Vec::new()).unwrap() {}
    }
}
