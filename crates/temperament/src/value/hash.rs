//! Hashes that are the same on every platform and in every release.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// Hashes two numbers with one round of SplitMix64. The results are well enough mixed to be combined by addition.
#[inline(always)]
pub(crate) const fn stir(state: u64, more: u64) -> u64 {
    let bits = (state ^ more).wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// Adds a word to a running hash, faster than [`stir`]. The result is only good for telling two rows of words apart.
#[inline(always)]
pub(crate) fn absorb(state: u64, word: u32) -> u64 {
    (state.rotate_left(32) ^ u64::from(word)).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

/// 64-bit FNV-1a. Ids are stored by games, so this can never change.
pub(crate) const fn name_hash(name: &str) -> u64 {
    let bytes = name.as_bytes();
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    let mut index = 0;
    while index < bytes.len() {
        hash = (hash ^ bytes[index] as u64).wrapping_mul(0x0100_0000_01b3);
        index += 1;
    }
    hash
}

/// A map keyed by an id's bits, which need one multiplication to spread them and no more.
pub(crate) type IdMap<T> = HashMap<u64, T, BuildHasherDefault<IdHasher>>;

#[derive(Default)]
pub(crate) struct IdHasher(u64);

impl Hasher for IdHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(self.0 ^ u64::from(byte)));
    }

    #[inline]
    fn write_u64(&mut self, bits: u64) {
        self.0 = bits.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
