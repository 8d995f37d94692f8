//! The last few causes of each emotion, packed so that a crowd can afford them.

/// How many different causes are kept for one emotion.
pub(crate) const CAUSES_KEPT: usize = 3;

/// How causes are packed into 16-bit words. With up to 31 possible causes, all of an emotion's fit in one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CausePacking {
    bits: usize,
}

impl CausePacking {
    pub(crate) fn new(causes: usize) -> Self {
        Self { bits: (usize::BITS - causes.leading_zeros()).clamp(1, 21) as usize }
    }

    /// For one emotion.
    #[inline(always)]
    pub(crate) fn words(self) -> usize {
        (CAUSES_KEPT * self.bits).div_ceil(16)
    }

    /// The latest first.
    #[inline(always)]
    pub(crate) fn read(self, words: &[u16]) -> impl DoubleEndedIterator<Item = u32> + use<> {
        let packed = words.iter().rev().fold(0, |packed, &word| packed << 16 | u64::from(word));
        let code = move |place| (packed >> (place * self.bits)) as u32 & ((1 << self.bits) - 1);
        (0..CAUSES_KEPT).filter_map(move |place| code(place).checked_sub(1))
    }

    /// Puts a cause first. The oldest drops out if there is no room.
    #[inline(always)]
    pub(crate) fn note(self, words: &mut [u16], cause: u32) {
        let others = self.read(words).filter(|&other| other != cause);
        let packed = (1..CAUSES_KEPT).zip(others).fold(u64::from(cause) + 1, |packed, (place, other)| {
            packed | (u64::from(other) + 1) << (place * self.bits)
        });
        words.iter_mut().enumerate().for_each(|(index, word)| *word = (packed >> (16 * index)) as u16);
    }
}
