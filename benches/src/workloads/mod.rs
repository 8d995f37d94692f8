//! The work on which we are compared with other libraries.

mod plan;
mod plan_peers;
mod route;

use crate::measure::Row;

/// A workload's name, and the function that measures it.
pub type Workload = (&'static str, fn() -> Row);

/// Every workload, in the order of the table.
pub const ALL: &[Workload] = &[
    ("plan_soldier", plan::soldier),
    ("plan_crafting_cold", plan::crafting_cold),
    ("plan_crafting_warm", plan::crafting_warm),
    ("route_cold", route::cold),
    ("route_prepared", route::prepared),
];
