//! The tree executor, with tactics and loop guards. It reaches the rest of an agent through [`Host`].
//!
//! The walk is inlined only in an optimised build. In any other, that would take 14 KB of stack for each `Choose`.

mod action;
mod arguments;
mod brain;
mod choose;
mod command;
mod composites;
mod decorators;
mod executor;
mod guards;
mod host;
mod leaves;
mod ledger;
mod plan_steps;
mod tactic;
mod travel;

pub(crate) use action::{Action, Body, Change, Parameter, Write};
pub(crate) use arguments::ArgumentPool;
pub use arguments::Arguments;
pub(crate) use brain::{
    Brain, Call, Choice, Choose, Column, Condition, Cooldown, Kind, Mark, Need, Node, NodeIndex, NodeInfo, PlanNode,
};
pub(crate) use choose::ChooseSlot;
pub use command::{Command, Outcome, StopReason};
pub(crate) use executor::{BrainState, Executor, Library, Run, Scratch};
pub(crate) use guards::{Blocker, Rules};
pub(crate) use host::{Attention, Host, NextStep, PlanStep, Search, Warning, Way};
pub(crate) use ledger::{Ledger, Use};
pub(crate) use tactic::{CLOSED, Consideration, Tactic};
