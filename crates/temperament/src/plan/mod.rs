//! Goal-oriented action planning: the cheapest sequence of actions that makes a condition hold.
//!
//! A [`Domain`] is one goal with the actions that can matter to it, a [`Query`] is one character at one moment, and a
//! [`Search`] is reusable scratch. The search is forward A* over bit-packed states. It starts with a cheap heuristic:
//! the cost of the cheapest action, or the pattern database if the domain is prepared. If it grows large, it restarts
//! with landmark cut plus a numeric heuristic. All of these are admissible, so plans are optimal at a weight of 1.
//! A search over numbers that goes on for long has `counting` try for a while.
//!
//! A goal whose steps depend on the entities, places or lists that earlier steps leave has the search in `things`.

mod action;
mod check;
mod condition;
mod counting;
mod domain;
mod dominance;
mod heuristic;
mod landmarks;
mod lists;
mod numeric_heuristic;
mod open_list;
mod pattern_database;
mod query_costs;
mod reachability;
mod relaxation;
mod relevance;
mod resources;
mod search;
mod spec;
mod state;
mod state_registry;
mod successor_generator;
mod things;

pub(crate) use condition::conjuncts;
pub(crate) use domain::Domain;
pub(crate) use search::Search;
pub(crate) use spec::{ActionSpec, DomainSpec, FactKind, Progress, Query, Step};
pub(crate) use things::{
    Bindings, Choice, Claim, Effect, Journeys, List, MOST_PICKS, Operator, Picks, Place, Rows, Source, TARGET, Term,
    Test, ThingDomain, ThingReplay, ThingSearch, Things,
};
