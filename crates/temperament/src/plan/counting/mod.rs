//! Long plans over numbers, by counting actions before putting them in order.
//!
//! A* must tell apart every order of the same steps, which is hopeless for hundreds of them. So an integer program first
//! finds how often each action has to be taken at least, whatever the order. If those very steps can be put in an order that
//! works, no plan is cheaper. If they cannot, the next cheapest counts are tried, for as long as the allowance lasts.

mod advance;
mod attempt;
mod constraints;
mod counter;
mod gauge;
mod integer_program;
mod lower_bound;
mod sequencer;
mod simplex;
mod update;

pub(super) use advance::Advance;
pub(super) use attempt::Attempt;
pub(super) use gauge::updates_of;
pub(super) use lower_bound::LowerBound;
pub(super) use update::Update;
