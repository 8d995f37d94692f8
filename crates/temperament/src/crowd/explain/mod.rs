//! Why an agent does what it does. Nothing is recorded for this: it is worked out when asked.

mod build;
mod contest;
mod curves;
mod display;
mod lever;
#[cfg(feature = "unstable-tools")]
mod plots;
mod report;
mod tactics;
mod why_not;

pub use report::{
    ChoiceReport, ConditionReport, ConsiderationReport, Explanation, FormulaReport, NamedValue, PlanReport,
    PlanStepReport, TacticReport, TacticVerdict,
};
pub use why_not::{Suggestion, WhyNot};
