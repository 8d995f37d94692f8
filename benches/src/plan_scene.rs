//! A project loaded from RON, with a planner that is asked as a game would ask it.

use std::hint::black_box;

use temperament::{Definitions, GoalId, KeyId, PlanOutcome, Planner};

use crate::plan_task::Task;

/// One goal and a planner for it.
pub struct PlanScene {
    planner: Planner,
    goal: GoalId,
    dislikes: Vec<KeyId>,
}

/// Loads a project that is known to be sound.
pub fn load(project: &str) -> Definitions {
    Definitions::from_text(project).expect("the project is sound")
}

impl PlanScene {
    /// A planner for a goal of these definitions.
    pub fn new(definitions: &Definitions, goal: &str) -> Self {
        let mut planner = Planner::new(definitions, None).expect("the default character exists");
        planner.set_budget(5_000_000);
        let dislike = |index| definitions.key(&format!("dislike_{index}")).ok();
        let has_dislikes = definitions.keys().any(|key| key == "dislike_0");
        let dislikes = if has_dislikes { (0..).map_while(dislike).collect() } else { Vec::new() };
        Self { planner, goal: definitions.goal(goal).expect("the project has the goal"), dislikes }
    }

    /// A planner for a task in which a trait scales each cost.
    pub fn with_traits(task: &Task, prepared: bool) -> Self {
        let mut definitions = load(&task.project_with_traits());
        if prepared {
            definitions.prepare();
        }
        Self::new(&definitions, "goal")
    }

    /// Sets the trait of each action.
    pub fn set_dislikes(&mut self, values: &[f32]) {
        for (&key, &value) in self.dislikes.iter().zip(values) {
            self.planner.set(key, value).expect("a trait takes a number");
        }
    }

    /// Allows plans of up to this many times the cheapest cost.
    pub fn set_weight(&mut self, weight: f32) {
        self.planner.set_weight(weight);
    }

    /// Plans, reads each step, and returns the cost.
    pub fn plan(&mut self) -> Option<f32> {
        let Ok(PlanOutcome::Found { cost }) = self.planner.plan(self.goal) else { return None };
        self.planner.steps().for_each(|step| _ = black_box(step.action));
        Some(cost)
    }
}
