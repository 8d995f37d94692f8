//! Writing keys, to an agent's columns or to a shared blackboard.

use crate::definitions::{Key, Layout};
use crate::value::time::NEVER;
use crate::value::{Parts, Time};

/// A change to one key, with its formula already read.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Edit {
    Set(Parts),
    Clear,
    /// By the entity's handle.
    Add(u32),
    Remove(u32),
    Increase(f32),
}

pub(crate) trait Storage {
    fn number(&mut self, column: usize) -> &mut f32;
    fn stamp(&mut self, stamp: u32) -> &mut Time;
    fn list(&mut self, list: u32) -> &mut Vec<u32>;

    /// Gives whether a formula could tell the difference.
    #[inline(always)]
    fn apply(&mut self, key: &Key, edit: Edit, now: Time) -> bool {
        let mut changed = false;
        let parts = match (edit, key.list) {
            (_, Some(list)) => {
                let list = self.list(list);
                let before = list.len();
                match edit {
                    Edit::Add(entity) if entity != 0 && !list.contains(&entity) => list.push(entity),
                    Edit::Remove(entity) => list.retain(|other| *other != entity),
                    Edit::Clear => list.clear(),
                    _ => {}
                }
                changed = list.len() != before;
                [list.len() as f32; 4]
            }
            (Edit::Set(parts), None) => parts,
            (Edit::Increase(amount), None) => {
                [(*self.number(key.column as usize) + amount).clamp(f32::MIN, f32::MAX); 4]
            }
            (_, None) => key.default,
        };
        for (column, part) in key.columns().zip(parts) {
            changed |= std::mem::replace(self.number(column), part) != part;
        }
        if let Some(stamp) = key.stamp {
            let time = if matches!(edit, Edit::Clear) { NEVER } else { now };
            changed |= std::mem::replace(self.stamp(stamp), time) != time;
        }
        changed
    }

    /// Replaces a list. Handles that are repeated count once.
    fn replace_list(&mut self, key: &Key, handles: impl Iterator<Item = u32> + Clone, now: Time) -> bool {
        let Some(list) = key.list.map(|list| self.list(list)) else { return false };
        let changed = !list.iter().copied().eq(handles.clone());
        if changed {
            list.clear();
            // A long list is mostly in rising order, and a handle above all so far needs no search.
            let mut highest = 0;
            for handle in handles {
                if handle > highest || !list.contains(&handle) {
                    list.push(handle);
                }
                highest = highest.max(handle);
            }
        }
        self.apply(key, Edit::Add(0), now) | changed
    }

    /// Takes a removed entity out of a key that holds one, or out of a list.
    fn forget(&mut self, key: &Key, entity: u32) {
        let column = key.column as usize;
        match key.list {
            Some(list) if *self.number(column) != 0.0 => {
                self.list(list).retain(|other| *other != entity);
                *self.number(column) = self.list(list).len() as f32;
            }
            None if *self.number(column) == entity as f32 => *self.number(column) = 0.0,
            _ => {}
        }
    }
}

/// The keys of the world or of a group, or the fields of an entity.
#[derive(Clone, Debug, Default)]
pub(crate) struct Board {
    pub numbers: Vec<f32>,
    pub stamps: Vec<Time>,
    pub lists: Vec<Vec<u32>>,
}

impl Board {
    pub(crate) fn new(layout: &Layout) -> Self {
        Self {
            numbers: layout.columns.clone(),
            stamps: vec![NEVER; layout.stamps as usize],
            lists: vec![Vec::new(); layout.lists as usize],
        }
    }

    /// Whether it is like a new one.
    pub(crate) fn is_blank(&self, layout: &Layout) -> bool {
        self.numbers == layout.columns && self.stamps.iter().all(|&stamp| stamp == NEVER)
    }
}

impl Storage for Board {
    fn number(&mut self, column: usize) -> &mut f32 {
        &mut self.numbers[column]
    }

    fn stamp(&mut self, stamp: u32) -> &mut Time {
        &mut self.stamps[stamp as usize]
    }

    fn list(&mut self, list: u32) -> &mut Vec<u32> {
        &mut self.lists[list as usize]
    }
}
