//! The work on which we are compared with other libraries.

mod crowd;
mod crowd_by_hand;
mod games;
mod mesh;
mod plan;
mod plan_peers;
mod route;
mod sight;
mod stress_crowds;
mod stress_searches;
mod targets;
mod tree;
mod utility;

use crate::measure::{Effort, Row};

/// A workload's name, and the function that measures it.
pub type Workload = (&'static str, fn(Effort) -> Row);

/// Every workload, in the order of the table.
pub const ALL: &[Workload] = &[
    ("shooter", games::shooter),
    ("colony", games::colony),
    ("tree", tree::tree::<false>),
    ("tree_walked", tree::tree::<true>),
    ("tree_cliffs", tree::cliffs),
    ("utility", |effort| utility::utility(effort, false, true)),
    ("utility_narrow", |effort| utility::utility(effort, false, false)),
    ("utility_changing", |effort| utility::utility(effort, true, true)),
    ("utility_changing_narrow", |effort| utility::utility(effort, true, false)),
    ("targets", targets::targets),
    ("plan_soldier", plan::soldier),
    ("plan_crafting_cold", plan::crafting_cold),
    ("plan_crafting_warm", plan::crafting_warm),
    ("route_cold", route::cold),
    ("route_prepared", route::prepared),
    ("route_mesh", mesh::route_mesh),
    ("crowd", |effort| crowd::crowd(effort, true)),
    ("crowd_narrow", |effort| crowd::crowd(effort, false)),
    ("crowd_threads", crowd::threads),
    ("crowd_sizes", crowd::sizes),
    ("crowd_saves", crowd::saves),
    ("plan_burst", crowd::plan_burst),
    ("sight", sight::sight),
    ("route_queue", stress_searches::route_queue),
    ("route_large_map", stress_searches::route_large_map),
    ("idle_workers", stress_searches::idle_workers),
    ("rivals_threads", stress_searches::rivals_threads),
    ("unheard_noise", stress_crowds::unheard_noise),
    ("mass_death", stress_crowds::mass_death),
    ("squad_turnover", stress_crowds::squad_turnover),
    ("skip_hours", stress_crowds::skip_hours),
];
