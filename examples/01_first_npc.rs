//! One guard in a game loop: the game says what happened, and the crowd says what to do.
//!
//! ```text
//! frame 0: start patrol
//! frame 60: stop patrol
//! frame 60: start hide
//! frame 229: stop hide
//! frame 229: start patrol
//! ```

use std::time::Duration;

use temperament::{Command, Crowd, Definitions};

// A game would keep this in a file, for `Definitions::load`.
const PROJECT: &str = r#"(
    traits: {"nerve": (default: 0.2)},
    emotions: {"fear": (decay: HalfLife(2))},
    events: {"gunshot": (emotions: {"fear": "1 - nerve"})},
    actions: {"patrol": (), "hide": ()},
    characters: {"guard": (brain: ReactiveFallback([
        When(test: "fear > 0.5", until: "fear < 0.3", node: Do("hide")),
        Do("patrol"),
    ]))},
)"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let definitions = Definitions::from_text(PROJECT)?;
    let gunshot = definitions.event("gunshot")?;
    let name = |action| definitions.action_name(action).unwrap_or_default();
    let mut crowd = Crowd::new(definitions.clone(), 42);
    let guard = crowd.spawn("guard")?;

    let mut commands = Vec::new();
    for frame in 0..300 {
        if frame == 60 {
            crowd.notify(guard, gunshot, &[])?;
        }
        crowd.tick(Duration::from_secs(1) / 60);
        crowd.take_commands(&mut commands);
        for command in commands.drain(..) {
            match command {
                // An action that ends by itself is reported with `crowd.finish(ticket, outcome)`.
                Command::Start { action, .. } => println!("frame {frame}: start {}", name(action)),
                Command::Stop { action, .. } => println!("frame {frame}: stop {}", name(action)),
                _ => {}
            }
        }
    }
    Ok(())
}
