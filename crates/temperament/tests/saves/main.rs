//! A crowd survives a save, a patch, a reload and a move, and a recording replays exactly.

mod changes;
#[path = "../common/mod.rs"]
pub mod common;
mod corrections;
mod edited;
mod exact;
mod files;
mod fingerprint;
mod fixtures;
mod new_traits;
mod platforms;
mod random;
mod recordings;
mod released;
mod second_format;
mod transfer;

use std::path::{Path, PathBuf};
use std::time::Duration;

use temperament::{Command, Crowd, Definitions, Save};

fn load(text: &str) -> Definitions {
    Definitions::from_text(text).unwrap()
}

/// Every example project, and the samples.
fn projects() -> Vec<PathBuf> {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = [here.join("../../trees"), here.join("tests/samples")];
    let entries = folders.iter().filter_map(|folder| std::fs::read_dir(folder).ok()).flatten();
    entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_dir() || path.extension().is_some_and(|end| end == "ron"))
        .collect()
}

fn through_bytes(save: &Save) -> Save {
    Save::from_bytes(&save.to_bytes()).unwrap()
}

/// Ticks, and gives the commands in words.
fn tick(crowd: &mut Crowd, seconds: f64) -> Vec<String> {
    crowd.tick(Duration::from_secs_f64(seconds));
    let mut commands = Vec::new();
    crowd.take_commands(&mut commands);
    let name = |action| crowd.definitions().action_name(action).unwrap_or("?");
    let words = commands.iter().filter_map(|command| match command {
        Command::Start { action, .. } | Command::Instant { action, .. } => Some(format!("start {}", name(*action))),
        Command::Stop { action, reason, .. } => Some(format!("stop {} {reason}", name(*action))),
        _ => None,
    });
    words.collect()
}

fn finish_all(crowd: &mut Crowd) {
    for agent in crowd.agents() {
        for running in crowd.running_actions(agent).unwrap().collect::<Vec<_>>() {
            crowd.finish(running.ticket, temperament::Outcome::Success);
        }
    }
}
