//! A search that did not end in the think that asked for it.

use super::context::{SearchContext, SearchPhase};
use super::line::{EXPRESS_SIZE, Rank};
use super::query::{QueryKey, SearchQuery};
use super::result::CachedResult;
use crate::value::{AgentId, EntityId};

/// A job is ranked anew once it has spent this many times its size.
const OVERRUN: u64 = 8;
const SMALLEST_SLICE: u64 = 512;

/// The size of a search for a plan or a cell, of which nothing is known before it begins.
const UNKNOWN_SIZE: u64 = 32;
const SIZE_PER_CELL: f32 = 4.0;

/// Setting up a goal search costs an expansion for each this many of its inputs, moves and legs.
const ENTRIES_PER_EXPANSION: u64 = 32;

/// What an agent keeps of a job. It has at most two: one that a node waits for, and one for an estimate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct JobTicket {
    pub key: QueryKey,
    pub target: Option<EntityId>,
    pub for_node: bool,
    /// Whether this think has asked for its answer.
    pub is_wanted: bool,
}

/// Names a job by its agent's place in agent order. A node's comes before an estimate's.
pub(crate) fn job_id(order: u64, for_node: bool) -> u64 {
    order << 1 | u64::from(!for_node)
}

/// What a search is expected to take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Demand {
    /// The expansions that beginning it is worth.
    pub setup: u64,
    pub size: u64,
    pub bytes: u64,
}

impl Demand {
    pub(crate) fn setup_of(key: QueryKey, query: &SearchQuery) -> u64 {
        let things = query.digest.and(query.things.as_ref()).map_or(0, |things| things.size());
        let entries = query.values.len() + query.usable.len() + query.spots.len().pow(2) + things;
        if matches!(key, QueryKey::Goal(_)) { entries as u64 / ENTRIES_PER_EXPANSION } else { 0 }
    }

    /// `bytes` is what it holds from its start.
    pub(crate) fn of(key: QueryKey, query: &SearchQuery, bytes: u64) -> Self {
        let setup = Self::setup_of(key, query);
        let size = match (key, query.start, query.spots.first()) {
            (QueryKey::Route(_) | QueryKey::Path(_), Some(from), Some(&Some(to))) => {
                (SIZE_PER_CELL * from.distance(to)) as u64
            }
            _ => UNKNOWN_SIZE + setup,
        };
        Self { setup, size, bytes }
    }
}

/// Whether a job can take in a change to its query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Uptake {
    Done,
    Later,
    /// The new query is so much shorter that it should have a job of its own.
    Never,
}

#[derive(Debug)]
pub(crate) struct Job {
    pub agent: AgentId,
    pub rank: Rank,
    pub setup: u64,
    /// The expansions that it has had since it began.
    pub spent: u64,
    /// The most that it has held, counted from its work and not from the room that its context happens to have.
    pub bytes: u64,
    /// `None` until it begins, and while a slice of it runs.
    pub context: Option<Box<SearchContext>>,
}

impl Job {
    pub(crate) fn is_for_node(&self) -> bool {
        self.rank.id.is_multiple_of(2)
    }

    pub(crate) fn order(&self) -> u64 {
        self.rank.id >> 1
    }

    /// Takes what it can of its query as that is `now`.
    pub(crate) fn take_in(&self, result: &mut CachedResult, now: &SearchQuery) -> Uptake {
        let [old, new] = [&result.query, now].map(|query| Demand::of(result.key, query, 0).size);
        if new < old / 4 && old > EXPRESS_SIZE {
            return Uptake::Never;
        }
        let then = &mut result.query;
        let has_other_moves = !now.usable.is_empty()
            && then.usable != now.usable
            && (&then.targets, &then.spots) == (&now.targets, &now.spots);
        match self.context.as_ref().map(|context| context.phase) {
            None => then.copy_from(now),
            // The goal is searched for again after this route, and can then leave out what others have reserved.
            Some(SearchPhase::Leg(_)) if has_other_moves => then.usable.clone_from(&now.usable),
            Some(_) if has_other_moves && result.exact.contains(&false) => return Uptake::Later,
            Some(_) => {}
        }
        Uptake::Done
    }

    /// What it may spend before it is ranked anew.
    pub(crate) fn slice(&self) -> u64 {
        self.limit().saturating_sub(self.spent).max(1)
    }

    fn limit(&self) -> u64 {
        self.rank.size.saturating_mul(OVERRUN).max(SMALLEST_SLICE)
    }

    /// Notes work that has not ended it. A job that overruns falls back behind those that have had less.
    pub(crate) fn note_work(&mut self, spent: u64) {
        self.spent = self.spent.saturating_add(spent);
        if self.spent >= self.limit() {
            self.rank.size = self.spent;
        }
        self.bytes = self.bytes.max(self.context.as_ref().map_or(0, |context| context.footprint()));
    }
}
