//! Seeded chance for generated workloads.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, 0))
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    pub fn unit(&mut self) -> f32 {
        self.0.next_u32() as f32 / u32::MAX as f32
    }
}
