//! Traits, emotions and the matrix that turns them into dispositions.

mod emotion;
mod matrix;

pub(crate) use emotion::{Decay, Feeling, Tuning};
pub(crate) use matrix::{Influence, matrix_row};
