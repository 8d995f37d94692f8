//! Explanations as text for people.

use std::fmt::{Display, Formatter, Result};

use super::parts::{ChoiceReport, ConditionReport, FormulaReport, NamedValue, PlanReport, TacticReport};
use crate::value::Value;

/// How many rivals of the winner have their scores taken apart.
const NEAREST_RIVALS: usize = 4;

pub(crate) fn joined<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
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
            let picks = if step.picks.is_empty() { String::new() } else { format!(" ({})", joined(&step.picks, ", ")) };
            format!("{}{target}{picks} {}", step.action, Value::Number(step.cost))
        });
        let doubt = if self.may_not_be_cheapest { ", which may not be the cheapest" } else { "" };
        write!(
            formatter,
            "plan for {}{doubt}: {}",
            self.goal,
            self.problem.clone().unwrap_or_else(|| joined(steps, ", "))
        )
    }
}

/// The winner and its nearest rivals in full, and then one line for each other tactic. Each line has a break before it.
impl Display for ChoiceReport {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> Result {
        let mut ranked: Vec<&TacticReport> = self.tactics.iter().collect();
        ranked.sort_by(|a, b| a.nearness(b));
        let (nearest, rest) = ranked.split_at(ranked.len().min(1 + NEAREST_RIVALS));
        nearest.iter().try_for_each(|tactic| write!(formatter, "\n  {tactic}"))?;
        let mut named: Vec<&str> = Vec::new();
        for tactic in rest {
            if !named.contains(&&*tactic.name) {
                named.push(&tactic.name);
                write!(formatter, "\n  {}", tactic.headline())?;
                match rest.iter().filter(|other| other.name == tactic.name).count() - 1 {
                    0 => {}
                    1 => write!(formatter, "\n      and 1 more target")?,
                    more => write!(formatter, "\n      and {more} more targets")?,
                }
            }
        }
        Ok(())
    }
}

impl TacticReport {
    fn headline(&self) -> String {
        let marker = if self.is_chosen() { '>' } else { ' ' };
        let target = self.target_name.as_ref().map_or(String::new(), |target| format!(" [{target}]"));
        let rank = if self.rank == 0 { String::new() } else { format!(", rank {}", self.rank) };
        match self.lacks_target() {
            true => format!("{marker} {}: {}", self.name, self.reason),
            false => {
                format!("{marker} {}{target}: score {}{rank}; {}", self.name, Value::Number(self.score), self.reason)
            }
        }
    }
}

/// One line for the score and the verdict, and one for each part of the score.
impl Display for TacticReport {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> Result {
        write!(formatter, "{}", self.headline())?;
        if self.lacks_target() || self.reason.contains(Self::NOT_GIVEN) {
            return Ok(());
        }
        if !self.weight.inputs.is_empty() || self.weight.value != 1.0 {
            write!(formatter, "\n      weight {}: {}", Value::Number(self.weight.value), self.weight)?;
        }
        self.considerations.iter().try_for_each(|consideration| {
            let (input, output) = (Value::Number(consideration.input.value), Value::Number(consideration.output));
            write!(formatter, "\n      input {input} -> {output}: {}", consideration.input)
        })
    }
}
