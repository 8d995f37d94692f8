//! `Plan`: finding a plan for a goal, taking its steps, and replanning.

mod bound;
mod compile;
mod definition;
mod following;
mod node;
mod report;
mod reserving;
mod saving;
mod steps;

pub(crate) use definition::Plan;
