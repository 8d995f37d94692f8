//! The open list: a ring of buckets for the usual costs, and a heap for whatever does not suit it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Cell;

const BUCKETS: usize = 4096;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    /// Never negative, so that its bits sort as it does.
    pub priority: f64,
    pub cell: Cell,
    /// The entry below this one in its bucket.
    next: u32,
}

/// Gives out entries bucket by bucket, and the newest first within one. So the order is only nearly right, and
/// whoever uses it must be ready to find a cheaper way to a cell that has been given out.
#[derive(Clone, Debug, Default)]
pub(super) struct Queue {
    /// Everything pushed since the last reset.
    entries: Vec<Entry>,
    /// The newest entry of each bucket.
    heads: Vec<u32>,
    /// One bit for each bucket that may hold something.
    occupied: Vec<u64>,
    /// Entries beyond the ring's reach, or all of them once the order is strict.
    heap: BinaryHeap<(Reverse<u64>, u32)>,
    buckets_per_unit: f64,
    /// The bucket being emptied, counted from a priority of 0.
    current: i64,
    /// How many buckets from the current one take entries: all of them, or none once the order is strict.
    reach: i64,
}

impl Queue {
    pub(super) fn reset(&mut self, bucket_width: f64) {
        self.heads.resize(BUCKETS, NONE);
        self.occupied.resize(BUCKETS / 64, 0);
        self.drain_ring(|_, _| {});
        self.entries.clear();
        self.heap.clear();
        self.current = 0;
        self.buckets_per_unit = if bucket_width > 0.0 { bucket_width.recip() } else { 0.0 };
        self.reach = if bucket_width > 0.0 { BUCKETS as i64 } else { 0 };
    }

    pub(super) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// From now on gives out entries in exact order, at a higher price for each.
    #[cold]
    pub(super) fn make_strict(&mut self) {
        if self.reach != 0 {
            self.reach = 0;
            self.drain_ring(Self::push_to_heap);
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, priority: f64, cell: Cell) {
        let id = self.entries.len() as u32;
        let bucket = self.bucket_of(priority);
        if bucket - self.current < self.reach {
            let next = self.link(bucket, id);
            self.entries.push(Entry { priority, cell, next });
        } else {
            self.entries.push(Entry { priority, cell, next: NONE });
            self.push_to_heap(id);
        }
    }

    /// The next entry, until none is left with a priority below `bound`. It may itself be at or above `bound`.
    #[inline(always)]
    pub(super) fn pop(&mut self, bound: f64) -> Option<Entry> {
        loop {
            let head = &mut self.heads[self.current as usize % BUCKETS];
            if let Some(&entry) = self.entries.get(*head as usize) {
                *head = entry.next;
                return Some(entry);
            }
            if self.reach == 0 {
                return self.pop_from_heap().filter(|entry| entry.priority < bound);
            }
            if !self.advance(bound) {
                return None;
            }
        }
    }

    #[inline(always)]
    fn bucket_of(&self, priority: f64) -> i64 {
        ((priority * self.buckets_per_unit) as i64).max(self.current)
    }

    /// Puts an entry on top of a bucket and returns the one that was there.
    #[inline(always)]
    fn link(&mut self, bucket: i64, id: u32) -> u32 {
        let slot = bucket as usize % BUCKETS;
        self.occupied[slot / 64] |= 1 << (slot % 64);
        std::mem::replace(&mut self.heads[slot], id)
    }

    #[inline(never)]
    fn push_to_heap(&mut self, id: u32) {
        self.heap.push((Reverse(self.entries[id as usize].priority.to_bits()), id));
    }

    #[inline(never)]
    fn pop_from_heap(&mut self) -> Option<Entry> {
        self.heap.pop().map(|(_, id)| self.entries[id as usize])
    }

    /// Moves on from an empty bucket to the next that holds something. Says whether there is one within `bound`.
    #[inline(never)]
    fn advance(&mut self, bound: f64) -> bool {
        let slot = self.current as usize % BUCKETS;
        self.occupied[slot / 64] &= !(1 << (slot % 64));
        let next = match (self.distance_to_occupied(slot), self.heap.peek()) {
            (Some(distance), _) => self.current + distance as i64,
            (None, Some(&(Reverse(bits), _))) => self.bucket_of(f64::from_bits(bits)),
            (None, None) => return false,
        };
        if next > self.bucket_of(bound) {
            return false;
        }
        if next > i64::MAX / 2 {
            // Priorities this high no longer map to separate buckets.
            self.make_strict();
            return true;
        }
        self.current = next;
        while let Some(&(Reverse(bits), id)) = self.heap.peek() {
            let bucket = self.bucket_of(f64::from_bits(bits));
            if bucket - self.current >= self.reach {
                break;
            }
            self.heap.pop();
            self.entries[id as usize].next = self.link(bucket, id);
        }
        true
    }

    fn distance_to_occupied(&self, slot: usize) -> Option<usize> {
        let mut distance = 0;
        while distance < BUCKETS {
            let at = (slot + distance) % BUCKETS;
            match self.occupied[at / 64] >> (at % 64) {
                0 => distance += 64 - at % 64,
                bits => return Some(distance + bits.trailing_zeros() as usize),
            }
        }
        None
    }

    fn drain_ring(&mut self, mut take: impl FnMut(&mut Self, u32)) {
        for word in 0..self.occupied.len() {
            let mut bits = std::mem::take(&mut self.occupied[word]);
            while bits != 0 {
                let mut id = std::mem::replace(&mut self.heads[word * 64 + bits.trailing_zeros() as usize], NONE);
                while id != NONE {
                    take(self, id);
                    id = self.entries[id as usize].next;
                }
                bits &= bits - 1;
            }
        }
    }
}
