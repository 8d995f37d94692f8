//! Trees, tactics and plans do what the manual says, as a game sees them.

#[path = "../common/mod.rs"]
pub mod common;
mod oracle;
mod random_trees;
