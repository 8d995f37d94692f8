//! Traits and their drift, emotions, mood, states, and the matrix that turns them into dispositions.

mod call;
mod causes;
mod drift;
mod emotion;
mod matrix;
mod mood;
mod states;

pub use call::Stimulus;
pub(crate) use call::{MindCall, Trigger};
pub(crate) use causes::CausePacking;
pub(crate) use drift::{Drift, DriftRule, Pushes};
pub(crate) use emotion::{Decay, Feeling, Tuning};
pub(crate) use matrix::{Influence, matrix_row};
pub(crate) use mood::MoodAxis;
pub(crate) use states::{PlainState, StateRule, next_state};
