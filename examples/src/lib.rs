//! Runs the Rust blocks of the README and the manual as doctests. `build.rs` finds the pages.

pub mod colony;
pub mod shooter;

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/pages.rs"));
