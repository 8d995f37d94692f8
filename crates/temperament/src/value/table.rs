//! Definitions of one kind, found by position, by name or by id.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use super::{IdMap, name_hash};

#[derive(Clone, Debug)]
pub(crate) struct Table<T> {
    items: Vec<T>,
    names: Vec<Arc<str>>,
    ids: Vec<u64>,
    positions: IdMap<u32>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { items: Vec::new(), names: Vec::new(), ids: Vec::new(), positions: IdMap::default() }
    }
}

impl<T> Table<T> {
    /// Adds an item. If the name is taken, it now finds the new item.
    pub(crate) fn push(&mut self, name: &str, item: T) -> u32 {
        let index = self.items.len() as u32;
        self.items.push(item);
        self.names.push(name.into());
        self.ids.push(name_hash(name));
        self.alias(name, index);
        index
    }

    /// The position of this name, added with `make` if it is new.
    pub(crate) fn intern(&mut self, name: &str, make: impl FnOnce() -> T) -> u32 {
        self.find(name).unwrap_or_else(|| self.push(name, make()))
    }

    /// Lets a second name find an item.
    pub(crate) fn alias(&mut self, name: &str, index: u32) {
        self.positions.insert(name_hash(name), index);
    }

    pub(crate) fn find(&self, name: &str) -> Option<u32> {
        self.find_id(name_hash(name))
    }

    #[inline]
    pub(crate) fn find_id(&self, id: u64) -> Option<u32> {
        self.positions.get(&id).copied()
    }

    pub(crate) fn name(&self, index: u32) -> &Arc<str> {
        &self.names[index as usize]
    }

    #[inline]
    pub(crate) fn id(&self, index: u32) -> u64 {
        self.ids[index as usize]
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|name| &**name)
    }

    pub(crate) fn items(&self) -> &[T] {
        &self.items
    }

    pub(crate) fn items_mut(&mut self) -> &mut [T] {
        &mut self.items
    }

    /// Each item with its position and name.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, &str, &T)> {
        self.names().zip(&self.items).enumerate().map(|(index, (name, item))| (index as u32, name, item))
    }

    pub(crate) fn len(&self) -> usize {
        self.items.len()
    }
}

impl<T> Index<u32> for Table<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        &self.items[index as usize]
    }
}

impl<T> IndexMut<u32> for Table<T> {
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.items[index as usize]
    }
}
