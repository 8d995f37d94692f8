//! Interactions between two agents: one proposes, the other answers, and they play their parts in step.

mod compile;
mod definition;
mod meetings;
mod report;
mod sides;
mod system;

pub use definition::InteractionState;
pub(crate) use definition::Interactions;
pub use report::InteractionReport;
