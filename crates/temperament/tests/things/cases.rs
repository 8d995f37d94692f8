//! Each project in `cases` states its rules in its scenarios, as a designer would.

use temperament::{AgentId, Definitions, Happening, HappeningKind, Playback};

pub fn source(case: &str) -> String {
    std::fs::read_to_string(format!("tests/things/cases/{case}.ron")).unwrap()
}

/// A scenario that has run through the tick at this time.
pub fn played(case: &str, scenario: &str, seconds: f32) -> Playback {
    let mut playback = Playback::new(&Definitions::from_text(&source(case)).unwrap(), scenario).unwrap();
    play_to(&mut playback, seconds);
    playback
}

pub fn play_to(playback: &mut Playback, seconds: f32) {
    while playback.next_tick().is_some_and(|next| next.as_secs_f32() <= seconds) {
        playback.tick(&mut Vec::new());
    }
}

pub fn agent(playback: &Playback, name: &str) -> AgentId {
    playback.agents().find(|(own, _)| *own == name).unwrap().1
}

fn happenings(definitions: &Definitions, scenario: &str, between: impl Fn(&mut Playback)) -> Vec<Happening> {
    let (mut playback, mut happenings) = (Playback::new(definitions, scenario).unwrap(), Vec::new());
    while playback.tick(&mut happenings) {
        between(&mut playback);
    }
    happenings
}

#[test]
fn every_expectation_is_met_and_neither_a_load_nor_a_reload_changes_anything() {
    for entry in std::fs::read_dir("tests/things/cases").unwrap() {
        let path = entry.unwrap().path();
        let definitions = Definitions::load(&path).unwrap();
        for scenario in definitions.scenarios() {
            let (plain, name) = (happenings(&definitions, scenario, |_| {}), format!("{}: {scenario}", path.display()));
            let verdicts = plain.iter().filter_map(|happening| match happening.kind {
                HappeningKind::Expectation { met, .. } => Some(met),
                _ => None,
            });
            assert_eq!(verdicts.min(), Some(true), "{name}");
            let load = |playback: &mut Playback| *playback = Playback::load(&definitions, &playback.save()).unwrap().0;
            let reload = |playback: &mut Playback| _ = playback.reload(definitions.clone()).unwrap();
            for other in [happenings(&definitions, scenario, load), happenings(&definitions, scenario, reload)] {
                assert_eq!(plain.iter().zip(&other).find(|(first, second)| first != second), None, "{name}");
                assert_eq!(plain.len(), other.len(), "{name}");
            }
        }
    }
}
