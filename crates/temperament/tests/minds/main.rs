//! The inner life: emotions, states, mood, appraisal, drift and groups.

mod combat;
mod controls;
mod states;
mod support;
