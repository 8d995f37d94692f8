//! The open list: a ring of buckets for the usual costs, and a heap for whatever does not suit it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Cell;

const BUCKETS: usize = 4096;
const NONE: u32 = u32::MAX;

/// 2 to the 52. The bits of a sum with this count whole numbers, and go on rising with it however large it is.
const WHOLE_NUMBERS: f64 = 4_503_599_627_370_496.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    /// Never negative, so that its bits sort as it does.
    pub priority: f64,
    pub cell: Cell,
    /// The entry below this one in its bucket.
    next: u32,
}

#[derive(Clone)]
struct Ring {
    /// The newest entry of each bucket.
    heads: [u32; BUCKETS],
    /// One bit for each bucket that may hold something.
    occupied: [u64; BUCKETS / 64],
}

impl Default for Ring {
    fn default() -> Self {
        Self { heads: [NONE; BUCKETS], occupied: [0; BUCKETS / 64] }
    }
}

impl Ring {
    /// Puts an entry on top of a bucket and returns the one that was there.
    #[inline(always)]
    fn link(&mut self, bucket: u64, id: u32) -> u32 {
        let slot = bucket as usize % BUCKETS;
        self.occupied[slot / 64] |= 1 << (slot % 64);
        std::mem::replace(&mut self.heads[slot], id)
    }

    /// How far it is from an empty bucket to the next that is not.
    fn skip_empty(&mut self, bucket: u64) -> Option<u64> {
        let (slot, mut distance) = (bucket as usize % BUCKETS, 0);
        self.occupied[slot / 64] &= !(1 << (slot % 64));
        while distance < BUCKETS {
            let at = (slot + distance) % BUCKETS;
            match self.occupied[at / 64] >> (at % 64) {
                0 => distance += 64 - at % 64,
                bits => return Some(distance as u64 + u64::from(bits.trailing_zeros())),
            }
        }
        None
    }

    /// Empties the ring, giving `take` the newest entry of each bucket.
    fn drain(&mut self, mut take: impl FnMut(u32)) {
        for (word, bits) in self.occupied.iter_mut().enumerate() {
            while *bits != 0 {
                take(std::mem::replace(&mut self.heads[word * 64 + bits.trailing_zeros() as usize], NONE));
                *bits &= *bits - 1;
            }
        }
    }
}

/// Gives out entries bucket by bucket, and the newest first within one. So the order is only nearly right, and
/// whoever uses it must be ready to find a cheaper way to a cell that has been given out.
#[derive(Clone, Default)]
pub(super) struct Queue {
    /// Everything pushed since the last reset.
    entries: Vec<Entry>,
    ring: Ring,
    /// Entries beyond the ring's reach, or all of them once the order is strict.
    heap: BinaryHeap<(Reverse<u64>, u32)>,
    buckets_per_unit: f64,
    /// The bucket being emptied.
    current: u64,
    /// How many buckets from the current one take entries: all of them, or none once the order is strict.
    reach: u64,
}

#[inline(always)]
fn bucket_of(priority: f64, buckets_per_unit: f64) -> u64 {
    (priority * buckets_per_unit + WHOLE_NUMBERS).to_bits()
}

impl Queue {
    /// Buckets without a width make the order strict from the start.
    pub(super) fn reset(&mut self, bucket_width: f64) {
        self.ring.drain(|_| {});
        self.entries.clear();
        self.heap.clear();
        self.current = WHOLE_NUMBERS.to_bits();
        (self.buckets_per_unit, self.reach) =
            if bucket_width > 0.0 { (bucket_width.recip(), BUCKETS as u64) } else { (1.0, 0) };
    }

    pub(super) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// From now on gives out entries in exact order, at a higher price for each.
    #[cold]
    pub(super) fn make_strict(&mut self) {
        if std::mem::take(&mut self.reach) != 0 {
            self.ring.drain(|mut id| {
                while let Some(entry) = self.entries.get(id as usize) {
                    self.heap.push((Reverse(entry.priority.to_bits()), id));
                    id = entry.next;
                }
            });
        }
    }

    pub(super) fn push(&mut self, priority: f64, cell: Cell) {
        self.extend(std::iter::once((priority, cell)));
    }

    #[inline(always)]
    pub(super) fn extend(&mut self, additions: impl Iterator<Item = (f64, Cell)>) {
        let first = self.entries.len();
        self.entries.extend(additions.map(|(priority, cell)| Entry { priority, cell, next: NONE }));
        let (ring, buckets_per_unit, current, reach) =
            (&mut self.ring, self.buckets_per_unit, self.current, self.reach);
        for (entry, id) in self.entries[first..].iter_mut().zip(first as u32..) {
            let bucket = bucket_of(entry.priority, buckets_per_unit).max(current);
            if bucket - current < reach {
                entry.next = ring.link(bucket, id);
            } else {
                self.heap.push((Reverse(entry.priority.to_bits()), id));
            }
        }
    }

    /// Gives `take` entries of the lowest bucket for as long as it wants more. Some may be at or above `bound`.
    /// Returns false, having given none, once nothing below `bound` is left.
    #[inline(always)]
    pub(super) fn take_front(&mut self, bound: f64, mut take: impl FnMut(Entry) -> bool) -> bool {
        if self.reach == 0 {
            let lowest = self.heap.pop().map(|(_, id)| self.entries[id as usize]);
            return lowest.filter(|entry| entry.priority < bound).map(take).is_some();
        }
        if self.ring.heads[self.current as usize % BUCKETS] == NONE && !self.advance(bound) {
            return false;
        }
        let head = &mut self.ring.heads[self.current as usize % BUCKETS];
        let mut id = *head;
        while let Some(&entry) = self.entries.get(id as usize) {
            id = entry.next;
            if !take(entry) {
                break;
            }
        }
        *head = id;
        true
    }

    /// Moves on from an empty bucket to the next that holds something. Says whether there is one within `bound`.
    #[inline(never)]
    fn advance(&mut self, bound: f64) -> bool {
        let bucket = |bits| bucket_of(f64::from_bits(bits), self.buckets_per_unit);
        let next = match (self.ring.skip_empty(self.current), self.heap.peek()) {
            (Some(distance), _) => self.current + distance,
            (None, Some(&(Reverse(bits), _))) => bucket(bits),
            (None, None) => return false,
        };
        if next > bucket(bound.to_bits()) {
            return false;
        }
        self.current = next;
        while let Some(&(Reverse(bits), id)) = self.heap.peek().filter(|top| bucket(top.0.0) - next < self.reach) {
            self.heap.pop();
            self.entries[id as usize].next = self.ring.link(bucket(bits), id);
        }
        true
    }
}
