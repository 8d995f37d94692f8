//! Saving in the middle of an action, inside the game's own save, and loading after a patch has renamed a key.
//!
//! ```text
//! all of the save fits: true
//! fear: 0.4
//! still running: dig
//! coins: 25
//! ```

use std::time::Duration;

use serde::{Deserialize, Serialize};
use temperament::{AgentId, Crowd, Definitions, Outcome, Save};

const RELEASE: &str = r#"(
    emotions: {"fear": (decay: HalfLife(10))},
    blackboard: {"gold": Number(0)},
    actions: {"dig": (effects: {"gold": "gold + 1"})},
    characters: {"miner": (brain: Do("dig"))},
)"#;

const PATCH: &str = r#"(
    renamed: {"gold": "coins"},
    emotions: {"fear": (decay: HalfLife(10))},
    blackboard: {"coins": Number(0)},
    actions: {"dig": (effects: {"coins": "coins + 5"})},
    characters: {"miner": (brain: Do("dig"))},
)"#;

/// Ids and tickets stay valid across a save, so the game stores them as they are.
#[derive(Serialize, Deserialize)]
struct SavedGame {
    miner: AgentId,
    minds: Save,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let definitions = Definitions::from_text(RELEASE)?;
    let mut crowd = Crowd::new(definitions.clone(), 1);
    let miner = crowd.spawn("miner")?;
    crowd.set(miner, definitions.key("gold")?, 20.0)?;
    crowd.set(miner, definitions.key("fear")?, 0.8)?;
    crowd.tick(Duration::from_secs(10));
    crowd.take_commands(&mut Vec::new());
    let file = serde_json::to_string(&SavedGame { miner, minds: crowd.save() })?;

    let SavedGame { miner, minds } = serde_json::from_str(&file)?;
    let definitions = Definitions::from_text(PATCH)?;
    let (mut crowd, report) = Crowd::load(definitions.clone(), &minds)?;
    println!("all of the save fits: {}", report.is_empty());
    println!("fear: {:.1}", crowd.number(miner, definitions.key("fear")?)?);

    // No `Start` comes twice. The game takes up the running actions, and finishes them as usual.
    let actions: Vec<_> = crowd.running_actions(miner)?.collect();
    for running in actions {
        println!("still running: {}", definitions.action_name(running.action).unwrap_or_default());
        crowd.finish(running.ticket, Outcome::Success);
    }
    println!("coins: {}", crowd.number(miner, definitions.key("coins")?)?);
    Ok(())
}
