//! Traits, emotions, states and the matrix that turns them into dispositions.

mod call;
mod causes;
mod emotion;
mod matrix;
mod states;

pub(crate) use call::{MindCall, Trigger};
pub(crate) use causes::CausePacking;
pub(crate) use emotion::{Decay, Feeling, Tuning};
pub(crate) use matrix::{Influence, matrix_row};
pub(crate) use states::{StateRule, next_state};
