//! All that one search about things reads, as it was when the search was asked for.

use serde::{Deserialize, Serialize};

use super::domain::ThingDomain;
use crate::value::{EntityId, Position};

/// No handle is this high, since handles are whole numbers in an `f32`.
const HANDLE_LIMIT: u32 = 1 << 24;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Things {
    pub facts: Vec<f32>,
    pub constants: Vec<f32>,
    /// The handle and the id of the entity in each row. The first row is that of no entity.
    pub entities: Vec<(u32, Option<EntityId>)>,
    /// The attributes, row after row.
    pub table: Vec<f32>,
    /// The lists of keys, and then those of each row's fields, one after another.
    pub members: Vec<u32>,
    /// Where each of those lists ends.
    pub ends: Vec<u32>,
    /// For each operator, whether the character may use it.
    pub usable: Vec<bool>,
    /// What `target` means in the goal, and in an action without targets.
    pub target: u32,
    /// The agent's own entity.
    pub own: u32,
    pub start: Option<Position>,
}

impl Things {
    pub(crate) fn clear(&mut self) {
        [&mut self.facts, &mut self.constants, &mut self.table].into_iter().for_each(Vec::clear);
        [&mut self.members, &mut self.ends].into_iter().for_each(Vec::clear);
        self.entities.clear();
        self.usable.clear();
    }

    /// How many numbers it holds.
    pub(crate) fn size(&self) -> usize {
        self.facts.len() + self.constants.len() + self.table.len() + self.members.len()
    }

    pub(super) fn list(&self, number: usize) -> &[u32] {
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.members[start as usize..self.ends[number] as usize]
    }

    /// Whether it has the shape that this domain reads. One from a save that was edited may not.
    pub(crate) fn fits(&self, domain: &ThingDomain) -> bool {
        let rows = self.entities.len();
        (self.facts.len(), self.constants.len()) == (domain.facts, domain.constants)
            && (self.usable.len(), self.table.len()) == (domain.operators.len(), rows * domain.attributes)
            && self.ends.len() == domain.key_lists + rows * domain.field_lists
            && (self.ends.is_sorted() && self.ends.last().is_none_or(|&end| end as usize <= self.members.len()))
            && (rows > 0 && self.entities.iter().all(|&(handle, _)| handle < HANDLE_LIMIT))
    }
}

/// Finds an entity's row by its handle. It is never cleared: an entry counts only if that row has that handle.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rows(Vec<u32>);

impl Rows {
    pub(crate) fn note(&mut self, handle: u32, row: usize) {
        self.0.resize(self.0.len().max(handle as usize + 1), 0);
        self.0[handle as usize] = row as u32;
    }

    pub(super) fn note_all(&mut self, things: &Things) {
        things.entities.iter().enumerate().for_each(|(row, &(handle, _))| self.note(handle, row));
    }

    /// The row of no entity stands for one that the snapshot lacks.
    #[inline]
    pub(crate) fn find(&self, things: &Things, handle: u32) -> usize {
        let row = self.0.get(handle as usize).map_or(0, |&row| row as usize);
        if things.entities.get(row).is_some_and(|&(own, _)| own == handle) { row } else { 0 }
    }
}
