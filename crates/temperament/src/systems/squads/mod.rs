//! Squads: groups that keep a leader, and whose brain hands out roles.

mod compile;
mod definition;
mod duties;
mod leaders;
mod report;
mod staffing;
mod system;

pub(crate) use definition::Squads;
pub use report::{OrderReport, OrderState, SquadReport};
