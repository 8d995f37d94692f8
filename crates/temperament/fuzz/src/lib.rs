//! Joins a [`Format`] to libFuzzer: one from the engine's kit of damaged files, or a target's own.

#[warn(missing_docs)]
#[path = "../../tests/common/mod.rs"]
pub mod common;
#[path = "../../tests/damage/kit/mod.rs"]
pub mod kit;

use std::path::Path;

use kit::Format;

/// Gives a target that has no corpus the format's samples, and says which of them are refused.
pub fn sow(format: Format, target: &str) {
    let corpus = Path::new("fuzz/corpus").join(target);
    std::fs::create_dir_all(&corpus).unwrap();
    if corpus.read_dir().unwrap().next().is_none() {
        for (number, sample) in (format.samples)().iter().enumerate() {
            std::fs::write(corpus.join(format!("sample-{number}")), sample).unwrap();
            if !(format.open)(sample) {
                eprintln!("sample-{number} is refused");
            }
        }
    }
}

/// Mostly the format's own damage, and otherwise libFuzzer's, which changes bytes.
pub fn mutate(format: Format, buffer: &mut [u8], length: usize, most: usize, seed: u32) -> usize {
    let mut dice = common::Dice::new(seed.into());
    if dice.one_in(3) {
        return libfuzzer_sys::fuzzer_mutate(buffer, length, most);
    }
    let damaged = (format.damage)(&buffer[..length], &mut dice);
    let length = damaged.len().min(most);
    buffer[..length].copy_from_slice(&damaged[..length]);
    length
}

/// The whole of a fuzz target for one format.
#[macro_export]
macro_rules! target {
    ($format:expr) => {
        libfuzzer_sys::fuzz_target!(init: $crate::sow($format, env!("CARGO_BIN_NAME")), |bytes: &[u8]| {
            ($format.open)(bytes);
        });

        libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], length: usize, most: usize, seed: u32| {
            $crate::mutate($format, buffer, length, most, seed)
        });
    };
}
