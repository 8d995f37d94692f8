//! Asking the scheduler for plans, routes and cells during a think.

mod consult;
mod estimates;
mod generators;
mod points;
mod pose;
mod slices;
mod things;
mod usable;

pub(crate) use consult::Answer;
pub(crate) use pose::pose_passage;
pub(crate) use slices::{Searcher, Work};
