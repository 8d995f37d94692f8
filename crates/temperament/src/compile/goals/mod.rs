//! Goals, each with a planning problem made of the actions that can matter to it.

mod grounded;
mod lowering;
mod operators;
mod probes;
mod section;
mod things;
mod variation;

pub(crate) use section::{GOALS, compile_goals};
