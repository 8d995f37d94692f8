//! The arithmetic of minds, apart from any crowd. It knows no name from a preset.

mod appraisal;
mod call;
mod causes;
mod drift;
mod habits;
mod mood;
mod prospect;
mod regard;
mod states;
mod watch;

pub(crate) use appraisal::{GIVENS, Reaction, Stakes, reaction_arguments};
pub use call::Stimulus;
pub(crate) use call::{MindCall, Trigger};
pub(crate) use causes::CausePacking;
pub(crate) use drift::{Drift, DriftRule, Pushes};
pub(crate) use habits::{Habit, Habits};
pub(crate) use mood::{MoodAxis, MoodSheet};
pub(crate) use prospect::{Fate, Holds, Prospect, Prospects, Touch};
pub(crate) use regard::{Directed, Regards};
pub(crate) use states::{PlainState, StateRule, next_state};
pub(crate) use watch::Watch;
