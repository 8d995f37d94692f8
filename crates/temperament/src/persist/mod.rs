//! The container of stored files, the parts of a save, and matching what was saved by name.

mod container;
mod first_release;
mod format;
mod grid;
mod matching;
mod nodes;
mod writer;

pub use container::{SaveError, SaveFault};
pub(crate) use container::{Stored, stored_file};
pub(crate) use first_release::{FIRST_PRESETS, has_fingerprint, text_fingerprint};
pub(crate) use format::{
    Blank, HIGHEST_COUNT, SavedCycle, SavedEmotion, SavedEntity, SavedFeelings, SavedGroup, SavedGuards, SavedHold,
    SavedKey, SavedName, SavedNode, SavedRun, SavedStatus, SavedUse,
};
pub(crate) use grid::GridChanges;
pub(crate) use matching::{GONE, Matcher, Paths};
pub use matching::{LoadMismatch, LoadReport};
pub(crate) use nodes::{NodeRestorer, NodeSaver};
#[cfg(feature = "unstable-tools")]
pub use writer::FileDraft;

pub(crate) use crate::value::is_default;
