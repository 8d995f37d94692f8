//! A game that keeps its own state machine, and drives it from the mind alone. The character has no brain.
//!
//! ```text
//!  1.1 s  Listening, trembling 0.02
//!  2.1 s  barks, at fear 0.91
//!  2.1 s  Bolting, trembling 0.84
//!  4.6 s  Hiding, trembling 0.25
//!  9.8 s  Grazing, trembling 0.00
//! ```

use std::error::Error;
use std::time::Duration;

use temperament::{Command, Crowd, Definitions, KeyId};

const PROJECT: &str = r#"(
    include: ["std/plutchik", "std/expression"],
    traits: {"nerve": (default: 0.3)},
    events: {
        "twig_snaps": (emotions: {"fear": "0.5 * (1 - nerve)"}),
        "wolf_howls": (emotions: {"fear": "0.9 * (1 - nerve)"}),
    },
    states: {
        "terrified": (when: "fear > 0.7", exit: "fear < 0.5"),
        "uneasy": (when: "fear > 0.3", exit: "fear < 0.15"),
        "calm": (),
    },
    characters: {"deer": (emotions: {"fear": (decay: HalfLife(3))})},
)"#;

const TERRIFIED: KeyId = KeyId::named("terrified");
const UNEASY: KeyId = KeyId::named("uneasy");

/// The game's own states. The mind knows nothing of them.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Deer {
    Grazing,
    Listening,
    Bolting,
    Hiding,
}

impl Deer {
    fn on_state_of_mind(self, state: KeyId) -> Self {
        match (self, state) {
            (_, TERRIFIED) => Self::Bolting,
            (Self::Bolting, UNEASY) => Self::Hiding,
            (_, UNEASY) => Self::Listening,
            _ => Self::Grazing,
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let definitions = Definitions::from_text(PROJECT)?;
    let (fear, trembling) = (definitions.key("fear")?, definitions.key("body.trembling")?);
    let noises = [(10, definitions.event("twig_snaps")?), (20, definitions.event("wolf_howls")?)];
    let mut crowd = Crowd::new(definitions, 1);
    let mind = crowd.spawn("deer")?;
    crowd.watch_threshold(mind, fear, 0.8)?;

    let (mut deer, mut story, mut commands) = (Deer::Grazing, Vec::new(), Vec::new());
    for frame in 0..150 {
        for (_, noise) in noises.iter().filter(|(when, _)| *when == frame) {
            crowd.notify(mind, *noise, &[])?;
        }
        crowd.tick(Duration::from_millis(100));
        crowd.take_commands(&mut commands);
        let time = crowd.now().as_secs_f32();
        for command in commands.drain(..) {
            match command {
                Command::State { state, .. } => {
                    deer = deer.on_state_of_mind(state);
                    story.push(deer);
                    println!("{time:4.1} s  {deer:?}, trembling {:.2}", crowd.number(mind, trembling)?);
                }
                Command::Crossed { rising: true, value, .. } => println!("{time:4.1} s  barks, at fear {value:.2}"),
                _ => {}
            }
        }
    }
    assert_eq!(story, [Deer::Listening, Deer::Bolting, Deer::Hiding, Deer::Grazing]);
    Ok(())
}
