//! A scripted stand-in for a game, and replays of recordings.

mod cast;
mod causes;
mod copies;
mod expectations;
mod happening;
#[cfg(feature = "unstable-tools")]
mod measure;
#[cfg(feature = "unstable-tools")]
mod profile;
mod progress;
mod replay;
mod run;
mod saving;
mod script;
mod social;
mod stage;
mod walk;
mod walkers;

pub use causes::DivergenceCause;
pub use happening::{Happening, HappeningKind};
#[cfg(feature = "unstable-tools")]
pub use measure::{Measure, ShareSeen};
#[cfg(feature = "unstable-tools")]
pub use profile::{CostProfile, FormulaCost, Wakefulness};
pub use replay::{Divergence, Replay};
pub use run::Playback;
