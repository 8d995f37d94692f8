//! What a `Plan` keeps from other agents.

use smallvec::SmallVec;

use super::bound::{bound_plan, replay};
use super::definition::{Plan, PlanStep};
use crate::definitions::NodeId;
use crate::exec::{Thinker, Want, Wants};

/// `None` if one of its things is missing. The thinker is aimed at the plan's own target.
fn wants_of_step(thinker: &mut Thinker, step: PlanStep) -> Option<Wants> {
    let (action, outer) = (&thinker.project.actions[step.action], thinker.target);
    if !action.reserve && action.shares.is_empty() {
        return Some(Wants::new());
    }
    thinker.aim(step.target.or(outer));
    step.load_arguments(thinker, &[]);
    let mut wants = thinker.wants_of(action, step.at.map(|to| to.at));
    // An agent that is nowhere has no use for the place, but still keeps the entity.
    if let Some((wants, written)) =
        wants.as_mut().zip(action.at.as_ref()).filter(|_| action.reserve && step.at.is_none())
    {
        wants.extend(thinker.want_entity_at(written));
    }
    thinker.aim(outer);
    wants
}

/// Adds what the steps after the first reserve.
fn add_later_wants(thinker: &mut Thinker, node: NodeId, plan: &Plan, wants: &mut Wants) {
    if bound_plan(thinker, node).is_some() {
        // One that no longer works keeps what its steps need up to the one that fails, until it is replaced.
        replay(thinker, node, plan);
        let (view, needed) = (thinker.view(), &thinker.scratch.replay);
        wants.extend(needed.shares.iter().map(|one| Want::Share {
            thing: one.thing,
            pool: one.pool,
            amount: one.amount,
            of: one.of,
        }));
        return wants.extend(
            needed.places.iter().filter(|_| view.position().is_some()).map(|&at| Want::Place(view.place_at(at))),
        );
    }
    let (project, searches) = (thinker.project, &*thinker.searches());
    let Some(result) = searches.current_plan(node).map(|index| &searches.results[index]) else { return };
    let later: SmallVec<[_; 8]> = (result.bound_steps(project).skip(1))
        .map(|step| PlanStep {
            action: step.action(),
            target: step.target,
            picks: step.picks,
            at: result.query.start.and(step.at),
        })
        .collect();
    wants.extend(later.into_iter().filter_map(|step| wants_of_step(thinker, step)).flatten());
}

/// Makes the node hold what it must as this step begins. If it cannot, gives what was refused, unless that is missing.
pub(super) fn reserve_for(
    thinker: &mut Thinker,
    node: NodeId,
    plan: &Plan,
    step: PlanStep,
) -> Result<(), Option<Want>> {
    let mut wants = wants_of_step(thinker, step).ok_or(None)?;
    if plan.reserves_all {
        add_later_wants(thinker, node, plan, &mut wants);
    }
    thinker.hold(node, &wants).map_err(Some)
}

/// Moves a step's reservation if its place has moved. False if another agent has the new one.
pub(super) fn keep_reserved(thinker: &mut Thinker, node: NodeId, plan: &Plan, step: PlanStep) -> bool {
    let is_held = wants_of_step(thinker, step).is_some_and(|wants| wants.iter().all(|&want| thinker.has(node, want)));
    is_held || reserve_for(thinker, node, plan, step).is_ok()
}
