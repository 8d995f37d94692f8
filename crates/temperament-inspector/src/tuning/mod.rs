//! A project's files, the unsaved changes to them, and saving those.

mod disk;
mod draft;
mod edits;
mod project;
mod sliders;
mod versions;

pub(crate) use disk::{write, write_changes};
pub(crate) use draft::{Draft, Texts, replace};
pub(crate) use edits::Edits;
pub(crate) use project::{Project, title_of};
pub(crate) use sliders::{Aside, Slider};
pub(crate) use versions::{Versions, texts_of};
