//! Asking for a plan, and writing down all that came of it.

use temperament::{Definitions, PlanOutcome, Planner};

/// A project with a planner for its goal `goal`.
pub struct Desk {
    pub definitions: Definitions,
    pub planner: Planner,
}

#[derive(Debug, PartialEq)]
pub struct Answer {
    pub outcome: PlanOutcome,
    pub expanded: u64,
    pub actions: Vec<String>,
    pub costs: Vec<f32>,
    pub missing: Vec<String>,
}

impl Desk {
    /// The project as it loads, and prepared.
    pub fn both(project: &str) -> [Self; 2] {
        let plain = Definitions::from_text(project).unwrap_or_else(|errors| panic!("{errors}"));
        let mut prepared = plain.clone();
        prepared.prepare();
        [plain, prepared].map(|definitions| Self { planner: Planner::new(&definitions, None).unwrap(), definitions })
    }

    pub fn plan(&mut self) -> Answer {
        self.plan_in_slices(|| u64::MAX)
    }

    pub fn plan_in_slices(&mut self, mut slice: impl FnMut() -> u64) -> Answer {
        let Self { definitions, planner } = self;
        planner.begin(definitions.goal("goal").unwrap()).unwrap();
        let outcome = loop {
            let (before, slice) = (planner.expanded(), slice());
            let outcome = planner.resume(slice);
            assert!(planner.expanded() - before <= slice, "a slice of {slice} was overspent");
            if let Some(outcome) = outcome {
                break outcome;
            }
        };
        Answer {
            outcome,
            expanded: planner.expanded(),
            actions: planner.steps().map(|step| definitions.action_name(step.action).unwrap().to_owned()).collect(),
            costs: planner.steps().map(|step| step.cost).collect(),
            missing: planner.missing().into_iter().map(str::to_owned).collect(),
        }
    }
}
