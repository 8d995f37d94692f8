//! From syntax to definitions: names, types and faults. Every fault is reported in one pass.

mod actions;
mod added_tactics;
mod amend;
mod calls;
mod characters;
mod compared;
mod compiler;
mod curves;
mod declared;
mod derived;
mod doubts;
mod draws;
mod emotions;
mod events;
mod fingerprint;
mod generated;
mod goals;
mod hoist;
mod hooks;
mod keys;
mod lint;
mod matrix;
mod names;
mod operands;
mod outline;
mod parameters;
mod phases;
mod renamed;
mod sections;
mod shapes;
mod shares;
mod shown;
mod slots;
mod standing_in;
mod stock_arguments;
mod summary;
mod symbols;
mod syntax_hash;
mod tactic_parents;
mod tactics;
mod targets;
mod tree;
mod typed;
mod typing;
mod unread_traits;
mod vectors;
mod writes;

pub(crate) use actions::OF_A_STEP;
pub(crate) use actions::{action_named, pick_names, plain_event};
pub(crate) use amend::{apply_amendments, point_to_amendments};
pub(crate) use calls::FunctionCatalog;
#[cfg(feature = "unstable-tools")]
pub(crate) use calls::all_functions;
pub(crate) use compared::note_equality;
pub(crate) use compiler::{Compiler, unknown};
pub(crate) use curves::{CurveCatalog, CurveEntry};
pub(crate) use declared::Given;
pub(crate) use generated::{Generated, joined_fields};
#[cfg(feature = "unstable-tools")]
pub(crate) use hooks::all_fields;
pub(crate) use hooks::{FunctionEntry, Loading, Phase};
pub(crate) use keys::LITERAL_TYPE;
pub(crate) use operands::{keep_operands, list_read};
pub(crate) use outline::all_sections;
pub(crate) use parameters::{PARAMS, new_parameter};
pub(crate) use phases::compile_project;
#[cfg(feature = "unstable-tools")]
pub(crate) use sections::{AMEND, FILE_FIELDS};
pub(crate) use sections::{Entry, Sections};
pub(crate) use shapes::{POINT, field_of, variant_name, written_field};
pub(crate) use shares::{AMOUNT, OF, POOL, THING, compile_share, pool_named};
pub(crate) use shown::shown_field;
pub(crate) use standing_in::{scale_score, warn_if_never_offered};
pub(crate) use stock_arguments::make_room_for_argument;
pub(crate) use summary::Summary;
pub(crate) use syntax_hash::{FormulaHashes, hash_sequence};
pub(crate) use tactic_parents::extend_tactics;
pub(crate) use tactics::{
    CONSIDERATIONS, OF_A_TACTIC, RANK as TACTIC_RANK, SCOPES, TACTIC_NODE, TACTIC_TARGETS, WHEN as TACTIC_WHEN,
    compile_consideration, score_formula, tactic_finally, tactic_node, tactic_nodes,
};
pub(crate) use tree::{
    Analysis, Can, Endings, Flow, NodeCatalog, NodeEntry, NodeSource, Review, SheetBuilder, Site, TreeBuilder,
    add_argument, call_subtree, fixed_duration, target_sheet,
};
pub(crate) use typed::{Cast, Context, Meaning, Typed, find_member};
pub(crate) use vectors::{distance_or, position_if, repeatable, vector};
pub(crate) use writes::CHANGE;
