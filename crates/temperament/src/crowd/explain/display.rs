//! Explanations as text for people.

use std::fmt::{Display, Formatter, Result};

use super::{ConditionReport, Explanation, FormulaReport, NamedValue, PlanReport, TacticReport, TacticVerdict};
use crate::value::Value;

fn joined<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

impl Display for NamedValue {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> Result {
        write!(formatter, "{} {}", self.name, self.text)
    }
}

/// The formula, and in parentheses what it read.
impl Display for FormulaReport {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> Result {
        match &self.inputs[..] {
            [] => write!(formatter, "{}", self.formula),
            [only] if only.name == self.formula => write!(formatter, "{only}"),
            inputs => write!(formatter, "{} ({})", self.formula, joined(inputs, ", ")),
        }
    }
}

impl Display for ConditionReport {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> Result {
        write!(formatter, "{} {}", if self.holds { "yes" } else { "no " }, self.test)
    }
}

impl Display for PlanReport {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> Result {
        let steps = self.steps.iter().map(|step| {
            let target = step.target_name.as_ref().map_or(String::new(), |target| format!(" [{target}]"));
            format!("{}{target} {}", step.action, Value::Number(step.cost))
        });
        write!(formatter, "plan for {}: {}", self.goal, self.problem.clone().unwrap_or_else(|| joined(steps, ", ")))
    }
}

/// One line for the score and the verdict, and one for each part of the score.
impl Display for TacticReport {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> Result {
        let marker = if matches!(self.verdict, TacticVerdict::Running | TacticVerdict::Forced) { '>' } else { ' ' };
        let target = self.target_name.as_ref().map_or(String::new(), |target| format!(" [{target}]"));
        let rank = if self.rank == 0 { String::new() } else { format!(", rank {}", self.rank) };
        write!(
            formatter,
            "{marker} {}{target}: score {}{rank}; {}",
            self.name,
            Value::Number(self.score),
            self.reason
        )?;
        if !self.weight.inputs.is_empty() || self.weight.value != 1.0 {
            write!(formatter, "\n      weight {}: {}", Value::Number(self.weight.value), self.weight)?;
        }
        self.considerations.iter().try_for_each(|consideration| {
            let (input, output) = (Value::Number(consideration.input.value), Value::Number(consideration.output));
            write!(formatter, "\n      input {input} -> {output}: {}", consideration.input)
        })
    }
}

impl Display for Explanation {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> Result {
        let doing = match &self.actions[..] {
            [] if self.suspended => "suspended".to_owned(),
            [] => "no action".to_owned(),
            actions => actions.join(", "),
        };
        write!(formatter, "{} at {} s: {doing}", self.character, Value::Number(self.time as f32))?;
        let felt: Vec<&NamedValue> =
            self.emotions.iter().filter(|emotion| emotion.value != Value::Number(0.0)).collect();
        let lists = [
            ("traits", joined(&self.traits, ", ")),
            ("emotions", joined(felt, ", ")),
            ("matrix", joined(&self.matrix, ", ")),
            ("pressure", joined(&self.pressures, ", ")),
        ];
        for (title, list) in lists.iter().filter(|(_, list)| !list.is_empty()) {
            write!(formatter, "\n  {title}: {list}")?;
        }
        write!(formatter, "{}", self.mind)?;
        self.relationships.iter().try_for_each(|relationship| write!(formatter, "\n  {relationship}"))?;
        self.conditions.iter().try_for_each(|condition| write!(formatter, "\n  {condition}"))?;
        for choice in &self.choices {
            write!(formatter, "\n  tactics:")?;
            choice.tactics.iter().try_for_each(|tactic| write!(formatter, "\n  {tactic}"))?;
        }
        self.plans.iter().try_for_each(|plan| write!(formatter, "\n  {plan}"))
    }
}
