//! The sections about minds, and the keys by which formulas read them.

mod appraisal;
mod draft;
mod emotions;
mod groups;
mod keys;
mod nature;
mod outline;
mod phases;
mod states;

pub(crate) use appraisal::read_included;
pub(crate) use draft::MindDraft;
pub(crate) use emotions::{read_is_leader, read_regard};
pub(crate) use nature::{base_nature, extend_nature};
pub(crate) use outline::{SECTIONS, added_fields};
pub(crate) use phases::{compile_rules, declare_keys, read_computed};
pub(crate) use states::check_entry_events;
