//! Under any load a tick keeps to its budgets, short work passes long work, and nobody starves.

mod caps;
mod changed_trips;
#[path = "../common/mod.rs"]
pub mod common;
mod fairness;
mod field;
mod idle;
mod memory;
mod rivals;
