//! A found plan as steps that people and games can read.

use std::collections::BTreeSet;

use super::bound::BoundStep;
use super::result::{CachedResult, Verdict};
use crate::definitions::{Problem, Project};
use crate::plan::Picks;
use crate::value::{ActionId, EntityId, Position};

/// One step of a plan.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlannedStep {
    /// The action, which is [`ActionId::TRAVEL`] on the way to one that has a place.
    pub action: ActionId,
    /// What this step alone costs.
    pub cost: f32,
    /// Whom or what it is aimed at.
    pub target: Option<EntityId>,
    /// Where it happens, or for travel, where it leads.
    pub at: Option<Position>,
    /// How near to that will do.
    pub within: f32,
    picks: Picks,
}

impl PlannedStep {
    /// The entities that the plan has chosen for the action's `picks`, in the order in which those are written.
    pub fn picks(&self) -> impl Iterator<Item = EntityId> {
        self.picks.into_iter().flatten()
    }
}

impl CachedResult {
    /// What is left of its plan, whichever search found that.
    pub(crate) fn bound_steps<'s>(&'s self, project: &'s Project) -> impl Iterator<Item = BoundStep> + 's {
        let problem = self.key.problem(project).filter(|_| self.verdict == Verdict::Found);
        let grounded = problem.filter(|_| self.bound.is_none()).into_iter().flat_map(|problem| {
            self.steps.iter().map(|step| {
                let chosen = problem.moves[step.action];
                BoundStep {
                    action: chosen.action.0,
                    target: chosen.target.and_then(|index| self.query.targets[index as usize]),
                    picks: Picks::default(),
                    at: chosen.spot.and_then(|spot| self.query.destination(spot as usize)),
                    cost: step.cost,
                    travel: step.travel,
                }
            })
        });
        grounded.chain(problem.and(self.bound.as_ref()).into_iter().flat_map(|plan| plan.steps.iter().copied()))
    }

    pub(crate) fn planned_steps<'s>(&'s self, project: &'s Project) -> impl Iterator<Item = PlannedStep> + 's {
        let mut here = self.query.start;
        self.bound_steps(project).flat_map(move |step| {
            let (at, within) = (step.at.map(|to| to.at), step.at.map_or(0.0, |to| to.within));
            let moves = here.zip(at).is_some_and(|(here, at)| step.travel > 0.0 || here.distance(at) >= 1.0 + within);
            here = here.map(|here| at.unwrap_or(here));
            let action = ActionId(project.actions.id(step.action()));
            let own = PlannedStep { action, cost: step.cost, target: step.target, at, within, picks: step.picks };
            let travel = PlannedStep { action: ActionId::TRAVEL, cost: step.travel, picks: Picks::default(), ..own };
            moves.then_some(travel).into_iter().chain([own])
        })
    }

    pub(crate) fn missing_names<'p>(&self, project: &'p Project) -> Vec<&'p str> {
        let problem = self.key.problem(project);
        if let Some((plan, things)) = self.bound.as_ref().zip(problem.and_then(|problem| problem.things.as_ref())) {
            let wants = plan.lacking.iter().filter_map(|&want| Some(things.domain.wants.get(want)?.as_str()));
            return wants.filter(|want| !want.is_empty()).collect::<BTreeSet<_>>().into_iter().collect();
        }
        let probes = |problem: &'p Problem| self.missing.iter().filter_map(move |&probe| problem.probes.get(probe));
        let formulas = problem.into_iter().flat_map(probes).map(|probe| &probe.formula);
        project.keys_read(formulas).into_iter().map(|key| &**project.keys.name(key)).collect()
    }
}
