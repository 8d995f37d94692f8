//! A priority queue of numbers, for priorities of 0 or more.

use std::collections::BinaryHeap;

/// Gives the lowest priority first and, among equals, the highest number.
///
/// Floats of 0 or more sort as their bits do, so an entry is one integer and one comparison orders both parts.
#[derive(Debug, Default)]
pub(super) struct Queue(BinaryHeap<u64>);

impl Queue {
    #[inline(always)]
    pub(super) fn push(&mut self, priority: f32, number: u32) {
        debug_assert!(priority.is_sign_positive());
        self.0.push(u64::from(!priority.to_bits()) << 32 | u64::from(number));
    }

    #[inline(always)]
    pub(super) fn peek(&self) -> Option<(f32, u32)> {
        self.0.peek().copied().map(unpack)
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<(f32, u32)> {
        self.0.pop().map(unpack)
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }
}

#[inline(always)]
fn unpack(entry: u64) -> (f32, u32) {
    (f32::from_bits(!(entry >> 32) as u32), entry as u32)
}
