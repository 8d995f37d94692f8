//! Large crowds: their results, and loads that could break a frame. The tests count work and bytes, never time.

mod bulk_events;
#[path = "../common/mod.rs"]
pub mod common;
mod neighbours;
mod scale;
mod shortcuts;
mod skipping;
mod support;
mod turnover;
mod witnesses;
