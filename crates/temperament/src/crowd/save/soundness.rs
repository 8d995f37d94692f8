//! What holds of every crowd's snapshot, and must be checked in one that comes from a file.

use std::collections::HashSet;

use super::format::Snapshot;
use crate::crowd::END_OF_TIME;
use crate::crowd::entities::MAX_ENTITIES;
use crate::crowd::search::MAX_LENT;

/// No crowd counts this far, so a count below it can go on without overflowing.
const HIGHEST_COUNT: u64 = 1 << 62;

impl Snapshot {
    /// Why no crowd can have been like this, if none can.
    pub(super) fn flaw(&self) -> Option<&'static str> {
        let searches = || self.agents.iter().filter_map(|agent| agent.searches.as_ref());
        let revisions = self.maps.iter().map(|map| map.revision).chain(searches().map(|searches| searches.revision));
        let mut maps = HashSet::new();
        Some(if self.now > END_OF_TIME || self.last_think > self.now {
            "its clock is out of range"
        } else if !self.agents.is_sorted_by(|a, b| a.order < b.order)
            || self.agents.last().is_some_and(|last| last.order >= self.spawned)
        {
            "its agents are out of order"
        } else if revisions.chain([self.spawned]).any(|count| count > HIGHEST_COUNT) {
            "one of its counts is out of range"
        } else if self.entities.len() > MAX_ENTITIES {
            "it has too many entities"
        } else if searches().filter(|searches| searches.is_pending()).count() > MAX_LENT {
            "it has too many pending searches"
        } else if !self.maps.iter().all(|map| maps.insert(&map.name)) {
            "it holds a map twice"
        } else {
            return None;
        })
    }
}
