//! Writes the files by which `tests/saves` holds later releases to this one's format.

use std::path::Path;

use temperament::{Definitions, Playback};

use super::fortune::{open, play};
use super::project::town_with_every_feature;

#[test]
#[ignore = "writes files for a new format"]
fn write_the_files_of_this_format() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("format");
    std::fs::create_dir_all(&folder).unwrap();
    let path = |name: &str, extension: &str| folder.join(name).with_extension(extension);

    for (name, seed) in [("mesh", 0), ("grid", 1), ("waypoints", 2)] {
        let mut game = open(&town_with_every_feature(seed), seed, 12);
        game.is_unbroken = true;
        (0..60).for_each(|_| play(&mut game));
        game.crowd.start_recording();
        (0..100).for_each(|_| play(&mut game));
        game.crowd.stop_recording().unwrap().write(path(name, "recording")).unwrap();
        game.crowd.save().write(path(name, "save")).unwrap();
        game.crowd.extract_agent(game.agents[0]).unwrap().write(path(name, "agent")).unwrap();
    }

    for (project, scenario, ticks) in [("shooter", "pincer", 40), ("colony", "news", 5)] {
        let definitions = Definitions::load(format!("../../trees/{project}")).unwrap();
        let mut playback = Playback::new(&definitions, scenario).unwrap();
        (0..ticks).for_each(|_| assert!(playback.tick(&mut Vec::new())));
        playback.save().write(path(project, "save")).unwrap();
        playback.save().write(path(project, "ron")).unwrap();
        playback.crowd_mut().start_recording();
        while playback.tick(&mut Vec::new()) {}
        playback.crowd_mut().stop_recording().unwrap().write(path(project, "recording")).unwrap();
    }
    println!("the files are in {}", folder.display());
}
