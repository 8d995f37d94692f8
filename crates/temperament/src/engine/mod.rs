//! The state of a crowd, the calls that change it, and the order of a tick.

mod actions;
mod agents;
mod clock;
mod concerns;
mod control;
mod deferral;
mod entities;
mod events;
mod fields;
mod groups;
mod hooks;
mod jobs;
mod mail;
mod messages;
mod mirrors;
mod pause;
mod reluctance;
mod reservations;
mod schedule;
mod state;
mod texts;
mod tick;
mod turns;
mod values;
mod warnings;

pub use actions::RunningAction;
pub(crate) use events::frame_by_name;
pub(crate) use groups::{desert_group, hold_group};
pub(crate) use hooks::TickHooks;
pub(crate) use jobs::set_priority;
pub(crate) use pause::{is_paused, set_clock, set_paused};
pub(crate) use reluctance::{has_considered, why_unwilling};
pub(crate) use state::Engine;
