//! A short vector of meaning for each common English word, so that the reader can guess at words it was not taught.

use crate::features::hash;

pub(crate) const DIMENSIONS: usize = 64;
/// A word's key, then one `i8` for each dimension. Records are sorted by key.
const RECORD: usize = KEY + DIMENSIONS;
const KEY: usize = 5;
/// The stored number that stands for 1.
pub(crate) const UNIT: f32 = 250.0;

static TABLE: &[u8] = include_bytes!("../models/word-vectors.bin");

pub(crate) fn key(word: &str) -> [u8; KEY] {
    let hash = hash(word.as_bytes()).to_le_bytes();
    std::array::from_fn(|at| hash[at])
}

/// A vector of about unit length.
pub(crate) fn vector(word: &str) -> Option<[f32; DIMENSIONS]> {
    let (records, key) = (TABLE.as_chunks::<RECORD>().0, key(word));
    let record = &records[records.binary_search_by(|record| record[..KEY].cmp(&key)).ok()?];
    Some(std::array::from_fn(|at| f32::from(record[KEY + at].cast_signed()) / UNIT))
}
