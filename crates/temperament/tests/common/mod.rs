//! Seeded random projects and inputs for property tests. Declare it as `pub mod common`.
#![expect(missing_docs, reason = "public only so that each test binary may use a part of it")]

mod inputs;
mod text;
mod trees;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

pub use inputs::{Input, STEP, THREATS, crowd_of};
pub use trees::{ACTIONS, Amount, Choose, Kind, Node, RandomProject, Tactic, Test, Variety};

/// A seeded source of choices.
#[derive(Clone, Debug)]
pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15), seed))
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// Makes something one time in `count`.
    pub fn maybe<T>(&mut self, count: usize, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.one_in(count).then(|| make(self))
    }
}
