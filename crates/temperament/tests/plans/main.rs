//! The goal search, through a `Planner`.

#[path = "../common/mod.rs"]
pub mod common;
mod long;
mod model;
mod outcomes;
#[path = "../plans_support/mod.rs"]
mod plans_support;
mod random;
