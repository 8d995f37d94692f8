//! Settling for a plan that may not be the cheapest. A search that has spent its `settle_after` begins again with a higher
//! weight, and twice more if that takes too long as well.

use super::query::SearchQuery;

/// What the query's weight is multiplied by in each stage.
const FACTORS: [f32; 4] = [1.0, 2.0, 6.0, 60.0];

/// Each stage but the first and the last gets one part in so many of the budget.
const PARTS: u64 = 5;

/// The stage that a search is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Haste(usize);

impl Haste {
    pub(super) fn after(query: &SearchQuery, expanded: u64) -> Self {
        Self((0..FACTORS.len() - 1).take_while(|&stage| Self(stage).end(query) <= expanded).count())
    }

    pub(super) fn has_settled(self) -> bool {
        self.0 > 0
    }

    pub(super) fn weight(self, query: &SearchQuery) -> f32 {
        query.weight * FACTORS[self.0]
    }

    /// The expansions after which the next stage begins.
    pub(super) fn end(self, query: &SearchQuery) -> u64 {
        let first = query.settle_after.filter(|_| self.0 + 1 < FACTORS.len());
        first.map_or(u64::MAX, |first| first.get().saturating_add(query.budget / PARTS * self.0 as u64))
    }
}
