//! The decision layer for game characters.
#![forbid(unsafe_code)]

mod formula;
mod grid;
mod source;
mod syntax;

pub use grid::{Cell, GraphSearch, Grid, GridError, GridMove, MapError, RouteOutcome, RouteSearch, StepCost};
pub use source::{Diagnostic, Diagnostics, Limits, Location, Severity};
mod plan;
