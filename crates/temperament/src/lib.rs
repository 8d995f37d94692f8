//! The decision layer for game characters.
#![forbid(unsafe_code)]

mod formula;
mod source;
mod syntax;

pub use source::{Diagnostic, Diagnostics, Limits, Location, Severity};
