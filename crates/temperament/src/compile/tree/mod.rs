//! Expanding a written tree, with its subtrees and tactics, into a flat brain and the caches that speed it up.

mod analysis;
mod builder;
mod calls;
mod comparisons;
mod fields;
mod flow;
mod flowchart;
mod program;
mod resets;
mod review;
mod sheet;

pub(crate) use analysis::Analysis;
pub(crate) use builder::{NodeCatalog, NodeEntry, NodeSource, Site, TreeBuilder};
pub(crate) use calls::{TREES, add_argument, call_subtree};
pub(crate) use flow::{Flow, fixed_duration};
pub(crate) use program::{check_unused_trees, compile_program};
pub(crate) use resets::check_resets;
pub(crate) use review::{Can, Endings, Review};
pub(crate) use sheet::{SheetBuilder, target_sheet};
