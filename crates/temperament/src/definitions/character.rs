//! A character: what its agents start with and how they decide.

use std::sync::Arc;

use super::brain::Brain;
use super::catalog::{Catalog, FeatureTypes};
use super::emotion::Tuning;
use super::first_values::FirstValues;
use super::flowchart::Flowchart;
use super::key::Key;
use super::sheet::Sheet;
use super::tactic::Rules;
use crate::formula::{DirtyMask, Expr, Formula, Interval};
use crate::route::StepCostFormula;
use crate::source::Span;
use crate::value::{ActionIndex, Time};

/// A brain, with what the scheduler needs to know about it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub brain: Brain,
    pub sheet: Sheet,
    pub flowchart: Option<Flowchart>,
    /// Whether it searches, reserves or shares cooldowns. Such agents think one after another.
    pub takes_turns: bool,
    /// Whether threads also think for them ahead of their turns. That takes a copy of the agent, and a copy of the
    /// points that it has found costs more than its think.
    pub thinks_ahead: bool,
    /// How many guards it has, so that room for them is made at spawning.
    pub guards: usize,
    /// The most actions that it can run at once.
    pub most_runs: usize,
}

impl Program {
    /// About how much memory its sheet and its flowchart take.
    pub(crate) fn cache_bytes(&self) -> usize {
        let chart = |chart: &Flowchart| {
            let statuses: usize = chart.stages.iter().map(|stage| stage.statuses.len()).sum();
            let formulas: usize = chart.formulas.iter().map(|(formula, _)| formula.bytes()).sum();
            let timers: usize = chart.stages.iter().map(|stage| stage.timers.len()).sum();
            let arguments =
                chart.stages.iter().flat_map(|stage| stage.arguments.iter().flatten()).flat_map(|value| &value.parts);
            let formulas = formulas + arguments.map(|part| part.formula.bytes()).sum::<usize>();
            64 * (chart.tests.len() + chart.transitions.len() + chart.stages.len())
                + 24 * timers
                + 16 * statuses
                + formulas
        };
        96 * self.sheet.steps.len() + self.flowchart.as_ref().map_or(0, chart)
    }
}

/// A character's `step_cost`, split into what varies by cell and what varies by agent.
#[derive(Clone, Debug)]
pub(crate) struct StepPricing {
    pub formula: Arc<StepCostFormula>,
    /// The formula's per-agent constants, each with its possible range.
    pub weights: Vec<(Formula, Interval)>,
    pub mask: DirtyMask,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Detail {
    /// The time between thinks. 0 is every tick.
    pub every: Time,
    pub freeze_matrix: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Character {
    pub columns: FirstValues,
    /// For each of the project's emotions. Characters that change none share them.
    pub emotions: Arc<[Tuning]>,
    /// The emotions whose rest or decay is read again at each event.
    pub varying_emotions: Vec<u32>,

    pub step_pricing: StepPricing,
    pub width: Option<Expr>,
    pub waits_for_routes: bool,
    /// Its brain has no nodes if the character has none.
    pub program: Arc<Program>,
    pub rules: Rules,
    pub systems: <Catalog as FeatureTypes>::Character,
    /// The actions that its plans may use, sorted. `None` is all of them.
    pub actions: Option<Vec<ActionIndex>>,
    /// Level 0, full detail, comes first.
    pub details: Vec<Detail>,
}

impl Character {
    /// What its agents start with in a trait or another key of one number.
    pub(crate) fn first_number(&self, key: &Key) -> f32 {
        self.columns.get(key.column as usize).unwrap_or(key.default[0])
    }

    /// About how much memory a clone takes. Systems keep whatever is large behind an `Arc`.
    pub(crate) fn bytes_to_clone(&self) -> usize {
        let indices = self.varying_emotions.len() + self.rules.never.len() + 2 * self.rules.before.len();
        let indices = indices + self.actions.as_ref().map_or(0, Vec::len);
        let weights: usize = self.step_pricing.weights.iter().map(|(weight, _)| weight.bytes()).sum();
        2000 + self.columns.bytes_to_clone() + 4 * indices + weights + 24 * self.details.len()
    }

    pub(crate) fn note_varying_emotions(&mut self) {
        let varying = self.emotions.iter().enumerate().filter(|(_, tuning)| tuning.varies());
        self.varying_emotions = varying.map(|(emotion, _)| emotion as u32).collect();
    }

    pub(crate) fn detail(&self, level: u8) -> Detail {
        self.details[usize::from(level).min(self.details.len() - 1)]
    }
}
