//! The work on which we are compared with other libraries.

mod route;

use crate::measure::Row;

/// A workload's name, and the function that measures it.
pub type Workload = (&'static str, fn() -> Row);

/// Every workload, in the order of the table.
pub const ALL: &[Workload] = &[("route_cold", route::cold), ("route_prepared", route::prepared)];
