//! Routes over grids.

mod allocation;
mod cheapest;
mod maps;
