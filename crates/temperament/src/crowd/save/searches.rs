//! Saving and restoring what an agent has found by searching, and the search that it is in the middle of.
//!
//! These are kept by position, so they only fit the very same definitions. Under others they are found again, and
//! only the step that a plan is taking is carried over by name.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::format::{GridChanges, SavedUse};
use super::matching::Matcher;
use crate::crowd::Crowd;
use crate::crowd::block::Seat;
use crate::crowd::reader::View;
use crate::crowd::search::{Finding, GameRoute, Phase, Terrain, Topic, Turns, Verdict, Workshop};
use crate::decide::{Attention, NodeIndex};
use crate::plan::Step;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct SavedSearches {
    findings: Vec<Finding>,
    job: Option<SavedJob>,
    routes: Vec<GameRoute>,
    pub revision: u64,
    turns: Turns,
}

impl SavedSearches {
    pub(super) fn is_pending(&self) -> bool {
        self.job.is_some()
    }
}

/// A pending search is run again to the same count of expansions, which brings it to the same state.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedJob {
    finding: usize,
    phase: Phase,
    spent: u64,
    /// The map as it was when the search began, if it has changed since.
    grid: Option<GridChanges>,
}

impl View<'_> {
    pub(super) fn save_searches(self) -> Option<SavedSearches> {
        let planning = &self.extras()?.planning;
        let job = planning.job.as_ref().map(|(finding, workshop)| {
            let grid = match (planning.findings[*finding].question.terrain, &workshop.grid) {
                (Terrain::Grid(map), Some(grid)) if !Arc::ptr_eq(grid, &self.world.maps[map as usize].grid) => {
                    Some(GridChanges::between(&self.project.maps[map].grid, grid))
                }
                _ => None,
            };
            SavedJob { finding: *finding, phase: workshop.phase, spent: workshop.spent(), grid }
        });
        let is_empty = planning.findings.is_empty() && planning.revision == 0 && planning.turns == Turns::default();
        (!is_empty).then(|| SavedSearches {
            findings: planning.findings.clone(),
            job,
            routes: planning.routes.clone(),
            revision: planning.revision,
            turns: planning.turns.clone(),
        })
    }

    /// The action and the target of the step that a `Plan` node is taking.
    pub(super) fn current_step(self, node: NodeIndex) -> Option<SavedUse> {
        let planning = &self.extras()?.planning;
        let course =
            Some(&planning.findings[planning.course(node)?]).filter(|course| course.verdict == Verdict::Found)?;
        let step = course.topic.problem(self.project)?.moves[course.steps.first()?.action];
        Some(SavedUse(
            self.project.actions.name(step.action).clone(),
            step.target.and_then(|index| course.question.targets[index as usize]),
        ))
    }

    /// Whether every position in a finding is within its table, so that a save edited by hand cannot cause a panic.
    fn fits(self, finding: &Finding) -> bool {
        let (project, question) = (self.project, &finding.question);
        let terrain_fits = match question.terrain {
            Terrain::Grid(map) => {
                (map as usize) < project.maps.len()
                    && question.weights.len() == self.character().step_pricing.weights.len()
            }
            _ => true,
        };
        let goal = match finding.topic {
            Topic::Goal(goal) | Topic::Course(_, goal) => goal,
            Topic::Cell(query) => {
                return terrain_fits && (query as usize) < project.cell_queries.len() && question.values.len() == 1;
            }
            _ => return terrain_fits && question.spots.len() == 1,
        };
        let Some(problem) = project.goals.items().get(goal as usize).map(|goal| &goal.problem) else { return false };
        let is_course = matches!(finding.topic, Topic::Course(..));
        if is_course && finding.verdict == Verdict::Pending {
            return true;
        }
        let legs = (problem.spots.len() + 1) * problem.spots.len();
        terrain_fits
            && question.values.len() == problem.probes.len()
            && question.usable.len() == problem.moves.len()
            && question.spots.len() == problem.spots.len()
            && question.targets.len() == problem.target_lists.iter().map(|list| list.count).sum::<usize>()
            && (finding.legs.len() == legs || matches!(finding.verdict, Verdict::StepFailed(_)) && is_course)
            && (finding.exact.len() == legs || is_course)
            && finding.steps.iter().all(|step| step.action < problem.moves.len())
    }
}

impl Crowd {
    pub(super) fn restore_searches(&mut self, matcher: &mut Matcher, seat: Seat, saved: Option<&SavedSearches>) {
        let Some(saved) = saved else { return };
        let view = self.view_at(seat);
        let fits = matcher.exact && saved.findings.iter().all(|finding| view.fits(finding));
        let findings = if fits { saved.findings.clone() } else { Vec::new() };
        let job = saved
            .job
            .as_ref()
            .and_then(|job| Some((job.finding, redo(matcher, view, findings.get(job.finding)?, job)?)));
        self.commons.workshops.lent += usize::from(job.is_some());
        let planning = &mut self.blocks[seat.block()].minds.profiles[seat.lane()].extras_mut().planning;
        (planning.findings, planning.job) = (findings, job);
        planning.turns = if fits { saved.turns.clone() } else { Turns::default() };
        (planning.routes, planning.revision) = (saved.routes.clone(), saved.revision);
    }

    /// Has a `Plan` node go on with the step that it was taking. Gives that step's action, if the goal still has it.
    pub(super) fn resume_step(
        &mut self,
        matcher: &Matcher,
        seat: Seat,
        node: NodeIndex,
        goal: u32,
        step: Option<&SavedUse>,
    ) -> Option<u32> {
        let (project, view) = (matcher.project, self.view_at(seat));
        let SavedUse(action, target) = step?;
        let action = matcher.look_up(&project.actions, action)?;
        if view.current_step(node).is_some() {
            return Some(action);
        }
        let (problem, mut course, mut attention) =
            (&project.goals[goal].problem, Finding::new(Topic::Course(node, goal)), Attention::IDLE);
        course.question.pose_goal(&mut view.reader(), &self.commons, problem, None, &mut attention);
        let aim = |index: Option<u32>| index.and_then(|index| course.question.targets[index as usize]);
        let step = problem.moves.iter().position(|step| step.action == action && aim(step.target) == *target)?;
        (course.verdict, course.cost) = (Verdict::Found, 0.0);
        course.steps.push(Step { action: step, cost: 0.0, travel: 0.0 });
        course.legs.resize((problem.spots.len() + 1) * problem.spots.len(), 0.0);
        let planning = &mut self.blocks[seat.block()].minds.profiles[seat.lane()].extras_mut().planning;
        match planning.course(node) {
            Some(index) => planning.findings[index] = course,
            None => planning.findings.push(course),
        }
        Some(action)
    }
}

fn redo(matcher: &mut Matcher, view: View, finding: &Finding, job: &SavedJob) -> Option<Box<Workshop>> {
    let phase_fits = match (job.phase, finding.topic) {
        (Phase::Leg(leg), Topic::Goal(_)) => leg < finding.legs.len(),
        (Phase::Goal, Topic::Goal(_))
        | (Phase::Flood, Topic::Cell(_))
        | (Phase::Route, Topic::Route(_) | Topic::Way(_)) => true,
        _ => false,
    };
    let mut workshop = phase_fits.then(Box::<Workshop>::default)?;
    workshop.furnish(view, &finding.question);
    if let (Terrain::Grid(map), Some(grid), Some(changes)) = (finding.question.terrain, &mut workshop.grid, &job.grid) {
        changes.apply(matcher, &view.project.maps[map].grid, Arc::make_mut(grid));
    }
    workshop.enter(view.project, finding, job.phase);
    match (finding.topic.problem(view.project), &workshop.grid) {
        (Some(problem), _) if job.phase == Phase::Goal => _ = workshop.goals.resume(&problem.domain, job.spent),
        (_, grid) => _ = workshop.routes.resume(grid.as_ref()?, &workshop.cost, job.spent),
    }
    Some(workshop)
}
