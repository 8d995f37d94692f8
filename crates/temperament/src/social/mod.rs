//! Pressure, stance, memory of people and claims: the data and its rules, apart from any crowd.

mod facts;
mod ladder;
mod leak;
mod rapport;
mod relations;
mod rules;

pub use facts::FactSource;
pub(crate) use facts::{
    Fact, Ruling, Rumour, SocialCheck, clip, mentions, same_value, same_words, split_at_gap, words_key,
};
pub(crate) use ladder::Ladder;
pub(crate) use leak::{Fade, Leaky, Moment, next_leak};
pub use rapport::PromiseState;
pub(crate) use rapport::{Cause, Memory, Promise, Rapport, Shift};
pub(crate) use relations::Relations;
pub(crate) use rules::{
    About, Impact, LineGroup, MemoryKind, Persona, Pledge, PressureSource, Recall, Society, Statement,
};
