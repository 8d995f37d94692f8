//! Searches for plans, routes and cells: asking, remembering the answers, and spreading the work over ticks.

mod consult;
mod course;
mod memory;
mod question;
mod turns;
mod ways;
mod workshop;

pub(super) use memory::{Finding, GameRoute, Planning, Verdict};
pub(super) use question::{Question, Terrain, Topic};
pub(super) use turns::Turns;
pub(super) use workshop::{MAX_LENT, Phase, Workshop, Workshops};
