//! The parts of an explanation.

use std::cmp::Ordering;

use serde::Serialize;

use crate::value::{EntityId, Value};

/// A name with its value: mostly a key, but also a person or an axis of the mood.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NamedValue {
    /// The name.
    pub name: String,
    /// Its value.
    #[serde(serialize_with = "crate::value::plain::one")]
    pub value: Value,
    /// Its value for people, with entities by name.
    pub text: String,
}

/// A formula, its result, and what it read.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FormulaReport {
    /// The formula as written.
    pub formula: String,
    /// Its result. A condition gives 0 or 1.
    pub value: f32,
    /// The keys that it names.
    pub inputs: Vec<NamedValue>,
}

/// The test of a `Check` or a `When`, or a `Cooldown` that is cooling.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ConditionReport {
    /// The node's [id](crate::NodeOutline::id).
    pub node: usize,
    /// Whether it lets its branch run.
    pub holds: bool,
    /// The test.
    pub test: FormulaReport,
    /// Whether the test is no formula, but a sentence that says why a guard keeps its branch out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_refusal: bool,
}

/// One `Choose`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ChoiceReport {
    /// The node's [id](crate::NodeOutline::id).
    pub node: usize,
    /// What the running tactic's score is multiplied by.
    pub momentum: f32,
    /// Its tactics as listed, once for each candidate target.
    pub tactics: Vec<TacticReport>,
}

/// One tactic's score taken apart.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TacticReport {
    /// The tactic's name.
    pub name: String,
    /// The candidate that this score is for.
    pub target: Option<EntityId>,
    /// That candidate's name.
    pub target_name: Option<String>,
    /// Its rank.
    pub rank: i32,
    /// The weight times the considerations, without momentum.
    pub score: f32,
    /// Its weight.
    pub weight: FormulaReport,
    /// Its considerations.
    pub considerations: Vec<ConsiderationReport>,
    /// The score that it must pass to start.
    pub threshold: FormulaReport,
    /// Its `when`.
    pub when: Option<FormulaReport>,
    /// Its `exit`.
    pub exit: Option<FormulaReport>,
    /// Where it stands, by the first of its obstacles.
    pub verdict: TacticVerdict,
    /// The verdict in words, with all else of its own that keeps it from starting.
    pub reason: String,
    /// Each thing that keeps it from starting: first the character's rules, which last, and a rival last of all.
    pub obstacles: Vec<String>,
}

/// One consideration.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ConsiderationReport {
    /// What goes into the curve.
    pub input: FormulaReport,
    /// What comes out.
    pub output: f32,
    /// The curve as it is for this agent, at evenly spaced inputs from 0 to 1.
    pub curve: Vec<f32>,
}

/// Where a tactic stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TacticVerdict {
    /// It runs.
    Running,
    /// It runs because a script forced it.
    Forced,
    /// It could start, but another has a higher rank or score, is within its minimum duration or is uninterruptible.
    Outscored,
    /// It beats whatever runs. Either it has not had its turn yet, or its node fails at once or has nothing to do.
    Ready,
    /// It has `targets`, and there are none.
    NoTarget,
    /// Its `when` does not hold.
    When,
    /// Its `exit` already holds.
    Exit,
    /// Its score is not above its threshold.
    Threshold,
    /// The character's `never` rule blocks it.
    Never,
    /// The character's `before` rule blocks it.
    Before,
    /// Its cooldown blocks it.
    Cooldown,
    /// Its `again_after` blocks it.
    AgainAfter,
    /// Its `Choose`'s `progress` blocks it.
    Cycle,
    /// It wins and ends at once, so that nothing of it runs.
    Finished,
}

/// One `Plan`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlanReport {
    /// The node's [id](crate::NodeOutline::id).
    pub node: usize,
    /// The goal's name.
    pub goal: String,
    /// The steps that are left, the current one first. Empty where there is no plan.
    pub steps: Vec<PlanStepReport>,
    /// Why there are no steps.
    pub problem: Option<String>,
    /// Whether the search has settled for these steps, by its `settle_after`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub may_not_be_cheapest: bool,
}

/// One step of a plan.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlanStepReport {
    /// The action's name.
    pub action: String,
    /// What it costs this agent.
    pub cost: f32,
    /// Whom or what it is aimed at.
    pub target: Option<EntityId>,
    /// That target's name.
    pub target_name: Option<String>,
    /// The entity that the plan has chosen for each of the action's `picks`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub picks: Vec<NamedValue>,
}

impl NamedValue {
    pub(crate) fn number(name: String, number: f32) -> Self {
        Self { name, value: number.into(), text: Value::Number(number).to_string() }
    }
}

impl TacticReport {
    /// The reason of a tactic that nothing is known to keep out.
    pub(crate) const MAY_START: &str = "it may start, unless its node fails at once or has nothing to do";
    pub(crate) const NEVER: &str = "blocked by `never`: this character does not do it";
    pub(crate) const NOT_GIVEN: &str = "it has not been given this role";
    pub(crate) const NO_TARGET: &str = "it has no target";
    pub(crate) const ENDED_AT_ONCE: &str = "it was chosen, and ended at once";

    pub(crate) fn is_chosen(&self) -> bool {
        matches!(self.verdict, TacticVerdict::Running | TacticVerdict::Forced | TacticVerdict::Finished)
    }

    /// Its verdict does not say so if a rule blocks it too.
    pub(crate) fn lacks_target(&self) -> bool {
        self.obstacles.iter().any(|obstacle| obstacle == Self::NO_TARGET)
    }

    /// The winner comes first, then those that could start, then those with the fewest obstacles.
    pub(crate) fn nearness(&self, other: &Self) -> Ordering {
        let tier = |report: &Self| match report.verdict {
            _ if report.is_chosen() => 0,
            TacticVerdict::Ready | TacticVerdict::Outscored => 1,
            TacticVerdict::Never => usize::MAX,
            _ if report.lacks_target() => usize::MAX - 1,
            _ => 1 + report.obstacles.len(),
        };
        tier(self).cmp(&tier(other)).then(other.rank.cmp(&self.rank)).then(other.score.total_cmp(&self.score))
    }
}
