//! A damaged file is refused, or else it works: it never causes a panic, then or later.
//!
//! These are short seeded runs of the kit that the fuzzers in `fuzz/` use. `TEMPERAMENT_SEEDS=10` makes them ten times
//! as long.

#[path = "../common/mod.rs"]
pub mod common;
mod kit;

use common::Dice;
use kit::Format;

/// Damages whole files `cases` times. At least one in twenty must still load, or little would be tested.
fn survives(format: Format, cases: u64) {
    let factor = std::env::var("TEMPERAMENT_SEEDS").map_or(1, |factor| factor.parse().unwrap());
    let (samples, mut loaded, mut panics) = ((format.samples)(), 0, Vec::new());
    for seed in 0..cases * factor {
        let damaged = (format.damage)(&samples[seed as usize % samples.len()], &mut Dice::new(seed));
        match std::panic::catch_unwind(|| (format.open)(&damaged)) {
            Ok(opened) => loaded += u64::from(opened),
            Err(_) => panics.push(seed),
        }
    }
    assert!(panics.is_empty(), "these seeds panicked: {panics:?}");
    assert!(loaded * 20 > cases * factor, "only {loaded} loaded");
}

#[test]
fn formulas() {
    survives(kit::FORMULA, 1500);
}

#[test]
fn projects() {
    survives(kit::PROJECT, 1500);
}

#[test]
fn maps() {
    survives(kit::MAP, 1500);
}

#[test]
fn saves() {
    survives(kit::SAVE, 500);
}

#[test]
fn recordings() {
    survives(kit::RECORDING, 300);
}
