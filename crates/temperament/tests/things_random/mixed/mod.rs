//! Features together. Here the project is random too: its features, its ground, its numbers and its trees.

mod fortune;
mod ground;
mod project;
mod repeatable;
mod rules;
mod soak;
mod stored;
mod trees;
mod writer;
