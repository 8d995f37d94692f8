//! Seeded property tests of plans about things, reservations, interactions and squads.

#[path = "../common/mod.rs"]
pub mod common;

mod fairness;
mod game;
mod interactions;
mod model;
mod plans;
mod puzzles;
mod repeatable;
mod reservations;
mod spelling;
mod squads;

/// The variable `THINGS_ROUNDS` asks for that many times as many.
fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("THINGS_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}
