//! The decision layer for game characters.
#![forbid(unsafe_code)]

mod formula;
