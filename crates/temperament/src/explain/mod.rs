//! Why an agent does what it does. A copy of the agent thinks when it is asked.

mod answer;
mod build;
mod crossings;
mod explanation;
mod hindsight;
mod lever;
mod obstacle;
mod outline;
mod reservations;
mod rewind;
mod sandbox;
mod search;
mod trials;
mod visits;
mod why_not;

pub use answer::{Suggestion, WhyNot};
pub(crate) use build::explain_agent;
pub use explanation::Explanation;
pub use outline::NodeOutline;
#[cfg(feature = "unstable-tools")]
pub(crate) use sandbox::formulas_read;
pub(crate) use why_not::ask_why_not;
