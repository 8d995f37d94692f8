//! The texts that keys hold, by handle.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::Crowd;
use crate::definitions::{Key, Project, Scope};
use crate::value::{Table, ValueType};

/// Unused texts are looked for when the table is full, and it then gets this much room beyond twice what is in use.
const SPARE_ROOM: usize = 1024;

#[derive(Clone, Debug)]
pub(super) struct Texts {
    /// The project's own come first and are never dropped.
    pub by_handle: Vec<Option<Arc<str>>>,
    handles: HashMap<Arc<str>, u32>,
    free: BTreeSet<u32>,
}

impl Texts {
    pub(super) fn new(project: &Project) -> Self {
        Self::from_handles(
            (0..project.texts.len() as u32).map(|handle| Some(project.texts.name(handle).clone())).collect(),
        )
    }

    pub(super) fn from_handles(by_handle: Vec<Option<Arc<str>>>) -> Self {
        let numbered = || by_handle.iter().zip(0..);
        let handles: HashMap<_, _> = numbered().filter_map(|(text, handle)| Some((text.clone()?, handle))).collect();
        let free = numbered().filter(|(text, _)| text.is_none()).map(|(_, handle)| handle).collect();
        Self { by_handle, handles, free }
    }

    pub(super) fn text(&self, handle: f32) -> Arc<str> {
        self.by_handle.get(handle as usize).cloned().flatten().unwrap_or_default()
    }

    pub(super) fn intern(&mut self, text: &Arc<str>) -> u32 {
        if let Some(&handle) = self.handles.get(text) {
            return handle;
        }
        let handle = self.free.pop_first().unwrap_or_else(|| {
            self.by_handle.push(None);
            self.by_handle.len() as u32 - 1
        });
        self.by_handle[handle as usize] = Some(text.clone());
        self.handles.insert(text.clone(), handle);
        handle
    }
}

impl Crowd {
    /// Drops the texts that no key holds any more, once enough have piled up. Players can type without end.
    pub(super) fn sweep_texts(&mut self) {
        let (project, world) = (&self.definitions.project, &self.world);
        if !world.texts.free.is_empty() || world.texts.by_handle.len() < project.texts.len() + SPARE_ROOM {
            return;
        }
        let mut kept = vec![None; world.texts.by_handle.len()];
        let mut keep = |handle: f32| {
            if let Some(slot) = kept.get_mut(handle as usize) {
                slot.clone_from(&world.texts.by_handle[handle as usize]);
            }
        };
        (0..project.texts.len()).for_each(|handle| keep(handle as f32));
        for key in [&project.keys, &project.fields].into_iter().flat_map(Table::<Key>::items) {
            let column = key.column as usize;
            match key.scope {
                _ if key.value_type != ValueType::Text || !key.is_stored() => {}
                Scope::Agent => self.blocks.iter().for_each(|block| {
                    super::block::lanes(block.occupied).for_each(|lane| keep(block.minds.columns[column][lane]));
                }),
                scope => world.boards(scope).for_each(|board| keep(board.numbers[column])),
            }
        }
        let room = 2 * kept.iter().flatten().count() + SPARE_ROOM;
        kept.resize(room.max(kept.len()), None);
        self.world.texts = Texts::from_handles(kept);
    }
}
