//! The stealth project behaves as its scenarios say.

use temperament::{Definitions, Playback, What};

#[test]
fn the_stealth_project_has_no_warning_and_meets_its_expectations() {
    let definitions = Definitions::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../trees/stealth")).unwrap();
    assert!(definitions.warnings().is_empty(), "{:?}", definitions.warnings());
    let mut happenings = Vec::new();
    for name in definitions.scenarios() {
        let mut playback = Playback::new(&definitions, name).unwrap();
        while playback.tick(&mut happenings) {}
        assert!(playback.crowd_mut().take_warnings().is_empty(), "{name}");
    }
    happenings.retain(|happening| matches!(happening.what, What::Expectation { .. }));
    assert!(happenings.len() > 30);
    happenings.retain(|happening| matches!(happening.what, What::Expectation { met: false, .. }));
    assert_eq!(happenings, []);
}
