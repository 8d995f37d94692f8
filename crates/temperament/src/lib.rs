//! The decision layer for game characters. Personality traits and passing emotions scale utility curves,
//! behavior-tree decorators and the costs of plans.
//!
//! Designers write characters in RON, which load as [`Definitions`]. A [`Crowd`] runs agents of those characters:
//! the game sets values and reports events, and reads back [`Command`]s. A [`Planner`] and a [`RouteSearch`] also
//! work on their own, and a [`Playback`] runs a scenario in place of a game.
#![forbid(unsafe_code)]

// A module imports only those before it: source, value, formula, syntax, mind, social, appraisal, grid, plan, decide,
// definitions, author, crowd, scenario.
mod appraisal;
mod author;
mod crowd;
mod decide;
mod definitions;
mod formula;
mod grid;
mod mind;
mod plan;
mod scenario;
mod social;
mod source;
mod syntax;
mod value;

#[cfg(feature = "watch")]
pub use author::Watcher;
pub use author::{Loader, Rewrite, Tunable};
pub use crowd::{
    ChoiceReport, ConditionReport, ConsiderationReport, Counters, Crowd, DriftCause, DriftReport, Explanation,
    FeelingReport, MindReport, PlanOutcome, PlanReport, PlannedStep, Planner, Reading, RunningAction, Settings,
    StepReport, TacticReport, Term, Verdict,
};
pub use crowd::{Finding, Hearsay, KnownFact, Promise, Recollection, Relationship, StanceCause, StanceShift, Summary};
pub use crowd::{LoadReport, Misfit, Recording, Save, SaveError, SaveFault, SavedAgent};
pub use crowd::{Suggestion, WhyNot};
pub use decide::{Arguments, Command, Outcome, StopReason};
pub use definitions::{Definitions, Error, KeyInfo, KeyRole, Outline};
pub use grid::{Cell, GraphSearch, Grid, GridError, GridMove, MapError, RouteOutcome, RouteSearch, StepCost};
pub use mind::Stimulus;
pub use scenario::{Divergence, Happening, Playback, Replay, What};
pub use social::{FactSource, PromiseState};
pub use source::{Diagnostic, Diagnostics, Limits, Location, Severity};
pub use value::{
    ActionId, AgentId, CharacterId, EntityId, EventId, FieldId, GoalId, GroupId, KeyId, MapId, Position, TacticId,
    Ticket, Value, ValueType,
};
