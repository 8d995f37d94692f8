//! From RON text to checked [`Definitions`](crate::Definitions). Every fault is reported in one pass.

mod actions;
mod characters;
mod compiler;
mod curves;
mod derived;
mod events;
mod functions;
mod goals;
mod hoist;
mod inner;
mod keys;
mod lint;
mod loader;
mod maps;
mod names;
mod presets;
mod renamed;
mod scenarios;
mod script;
mod sections;
mod shapes;
mod slots;
mod social;
mod tactics;
mod tree;
mod tuning;
mod typing;
#[cfg(feature = "watch")]
mod watcher;
mod writes;

pub use loader::Loader;
pub use tuning::{Rewrite, Tunable};
#[cfg(feature = "watch")]
pub use watcher::Watcher;
