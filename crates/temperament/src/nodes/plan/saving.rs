//! Carrying the step that a plan is taking over to other definitions, by name.

use crate::definitions::NodeId;
use crate::exec::Dependencies;
use crate::persist::{NodeRestorer, SavedNode, SavedStatus, SavedUse};
use crate::plan::Step;
use crate::scheduler::{BoundPlan, BoundStep, CachedResult, QueryKey, Verdict};
use crate::store::{Reader, View};
use crate::value::{ActionIndex, EntityId};

/// The step that a `Plan` node is taking.
fn current_step(view: View, node: NodeId) -> Option<BoundStep> {
    let searches = &view.extras()?.searches;
    searches.results[searches.current_plan(node)?].bound_steps(view.project).next()
}

/// The ids of its picks stand in for the memory that a `Plan` does not have.
pub(crate) fn save_step(view: View, node: NodeId, saved: &mut SavedNode) {
    let Some(step) = current_step(view, node) else { return };
    saved.step = Some(SavedUse(view.project.actions.name(step.action()).clone(), step.target));
    saved.memory.extend(step.picks.iter().flatten().filter(|_| saved.state != SavedStatus::Idle).map(|pick| pick.0));
}

/// Has a `Plan` node go on with the step that it was taking. Gives that step's action, if the goal still has it.
pub(crate) fn resume_step(
    restorer: &mut NodeRestorer,
    node: NodeId,
    goal: u32,
    saved: &SavedNode,
) -> Option<ActionIndex> {
    let (project, view) = (restorer.matcher.project, restorer.view());
    let SavedUse(action, target) = saved.step.as_ref()?;
    let action = restorer.matcher.look_up(&project.actions, action)?;
    if current_step(view, node).is_some() {
        return Some(action);
    }
    let (problem, mut current_plan, mut dependencies) =
        (&project.goals[goal].problem, CachedResult::new(QueryKey::Plan(node, goal)), Dependencies::IDLE);
    let reader = &mut Reader { arguments: &project.goals[goal].defaults, ..view.reader() };
    current_plan.query.pose_goal(reader, &mut restorer.scheduler.claims.reader(), problem, None, &mut dependencies);
    (current_plan.verdict, current_plan.cost, current_plan.query.things) = (Verdict::Found, 0.0, None);
    let aim = |index: Option<u32>| index.and_then(|index| current_plan.query.targets[index as usize]);
    if let Some(step) = problem.moves.iter().position(|step| step.action == action && aim(step.target) == *target) {
        current_plan.steps.push(Step { action: step, cost: 0.0, travel: 0.0 });
        current_plan.legs.resize((problem.spots.len() + 1) * problem.spots.len(), 0.0);
    } else {
        let own = &project.actions[action];
        let is_alike = own.picks.len() == saved.memory.len() && own.targets.is_some() == target.is_some();
        problem.things.as_ref().filter(|_| is_alike && problem.actions.contains(&action))?;
        let picks = std::array::from_fn(|pick| saved.memory.get(pick).map(|&id| EntityId(id)));
        let step = BoundStep { action: action.0, target: *target, picks, at: None, cost: 0.0, travel: 0.0 };
        current_plan.bound = Some(Box::new(BoundPlan { steps: vec![step], ..BoundPlan::default() }));
    }
    let searches = &mut restorer.extras().searches;
    match searches.current_plan(node) {
        Some(index) => searches.results[index] = current_plan,
        None => searches.results.push(current_plan),
    }
    Some(action)
}
