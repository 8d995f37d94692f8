//! Needs that grow with time, and the schedules that order an agent's day.

mod growth;
mod schedules;
mod system;

pub(crate) use system::Needs;
