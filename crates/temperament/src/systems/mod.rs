//! Layers of behavior with sections and state of their own. docs/internals/architecture.md says how to add one.

pub(crate) mod influence;
pub(crate) mod interactions;
pub(crate) mod mind;
pub(crate) mod navigation;
pub(crate) mod needs;
pub(crate) mod objects;
pub(crate) mod points;
pub(crate) mod scenarios;
pub(crate) mod senses;
pub(crate) mod social;
pub(crate) mod squads;
pub(crate) mod system;
