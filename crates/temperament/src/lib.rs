//! The decision layer for game characters. Personality traits and passing emotions scale utility curves,
//! behavior-tree decorators and the costs of plans.
//!
//! Designers write characters in RON, which load as [`Definitions`]. A [`Crowd`] runs agents of those characters:
//! the game sets values and reports events, and reads back [`Command`]s. A [`Planner`] and a [`RouteSearch`] also
//! work on their own, and a [`Playback`] runs a scenario in place of a game.
#![forbid(unsafe_code)]
#![warn(missing_debug_implementations, unreachable_pub)]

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

pub use author::Loader;
#[cfg(feature = "watch")]
pub use author::Watcher;
#[cfg(feature = "unstable-tools")]
pub use author::{Rewrite, Tunable};
pub use crowd::{
    AgentSummary, ChoiceReport, ClaimVerdict, ConditionReport, ConsiderationReport, Counters, Crowd, DriftCause,
    DriftReport, Explanation, FeelingReport, FormulaReport, Hearsay, KnownFact, LoadMismatch, LoadReport, MemoryReport,
    MindReport, NamedValue, PlanOutcome, PlanReport, PlanStepReport, PlannedStep, Planner, Promise, Recording,
    Relationship, RunningAction, Save, SaveError, SaveFault, SavedAgent, Settings, StanceCause, StanceShift,
    Suggestion, TacticReport, TacticVerdict, WhyNot,
};
pub use decide::{Arguments, Command, Outcome, StopReason};
pub use definitions::{Definitions, Error, KeyInfo, KeyRole, NodeOutline};
pub use grid::{
    BestCell, Cell, GraphSearch, Grid, GridError, GridMove, ParseMapError, RouteOutcome, RouteSearch, StepCost,
};
pub use mind::Stimulus;
pub use scenario::{Divergence, Happening, HappeningKind, Playback, Replay};
pub use social::{FactSource, PromiseState};
pub use source::{Diagnostic, Diagnostics, Limits, Location, Severity};
pub use value::{
    ActionId, AgentId, CharacterId, EntityId, EventId, FieldId, GoalId, GroupId, KeyId, MapId, Position, TacticId,
    Ticket, Value, ValueType,
};
