//! Smart objects: kinds of entity that say themselves what can be done with them.

mod offers;
mod system;

pub(crate) use system::{Objects, set_object};
