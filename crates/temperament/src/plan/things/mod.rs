//! Plans about things: goals whose steps depend on the entities, places, lists and fields that earlier steps leave.
//!
//! Nothing is grounded ahead. The search is forward A*, and binds an action's target and picks as it expands a state,
//! nearest first and one at a time, so a pair is only formed once its first half has passed its own tests. It reads a
//! snapshot, [`Things`], and so gives the same answer however it is sliced.

mod analysis;
mod chooser;
mod dead_ends;
mod domain;
mod heuristic;
mod replay;
mod scene;
mod search;
mod snapshot;
mod states;

pub(crate) use domain::{
    Bindings, Choice, Claim, Effect, List, MOST_PICKS, Operator, Picks, Place, Source, TARGET, Term, Test, ThingDomain,
};
pub(crate) use replay::ThingReplay;
pub(crate) use search::{Journeys, ThingSearch};
pub(crate) use snapshot::{Rows, Things};
