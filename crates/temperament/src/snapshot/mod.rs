//! A whole crowd by name, so that a save also loads into changed definitions. A reload is a save and a load.

mod agent;
mod brain;
mod crowd;
mod decisions;
mod format;
mod guards;
mod holds;
mod ids;
mod reload;
mod save;
mod scheduler;
mod searches;
mod soundness;
mod traits;
mod transfer;

#[cfg(feature = "unstable-tools")]
pub(crate) use crowd::copy_engine;
pub(crate) use crowd::{from_snapshot, take_snapshot};
pub(crate) use reload::carry_over;
pub use save::Save;
pub use transfer::SavedAgent;
pub(crate) use transfer::{extract_agent, insert_agent};
