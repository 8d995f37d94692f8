//! Why an agent does what it does. Nothing is recorded for this: it is worked out when asked.

mod build;
mod display;
mod report;
mod tactics;

pub use report::{
    ChoiceReport, ConditionReport, ConsiderationReport, Explanation, PlanReport, Reading, StepReport, TacticReport,
    Term, Verdict,
};
