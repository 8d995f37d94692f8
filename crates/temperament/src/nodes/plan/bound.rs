//! Following a plan about things, whose steps name their entities.

use smallvec::SmallVec;

use super::definition::{Plan, PlanStep};
use crate::definitions::NodeId;
use crate::exec::Thinker;
use crate::plan::{Bindings, MOST_PICKS, TARGET};
use crate::route::Destination;
use crate::scheduler::{BoundPlan, BoundStep, CachedResult, Verdict};

/// The node's result, if that is a plan about things with steps left.
pub(super) fn bound_plan<'t>(thinker: &'t mut Thinker, node: NodeId) -> Option<&'t mut CachedResult> {
    let searches = thinker.searches();
    let index = searches.current_plan(node)?;
    Some(&mut searches.results[index])
        .filter(|plan| plan.verdict == Verdict::Found && plan.bound.is_some() && plan.length() > 0)
}

/// What the rest of the plan costs as things are now, or `None` if it no longer reaches the goal. The scratch then has
/// the query that it was checked against, and what its steps reserve.
pub(super) fn replay(thinker: &mut Thinker, node: NodeId, plan: &Plan) -> Option<f32> {
    let (problem, entities) = (&thinker.project.goals[plan.goal].problem, &thinker.world.entities);
    let (things, target) = (problem.things.as_ref()?, thinker.target);
    let handles = |step: &BoundStep| -> Bindings {
        std::array::from_fn(|variable| {
            entities.handle_or_none(if variable == TARGET { step.target } else { step.picks[variable % MOST_PICKS] })
        })
    };
    let steps = bound_plan(thinker, node)?.bound.iter().flat_map(|plan| &plan.steps);
    let steps: SmallVec<[_; 8]> = steps.map(|step| (step.action(), handles(step))).collect();
    let named: SmallVec<[u32; 16]> = steps.iter().flat_map(|(_, bound)| *bound).filter(|&handle| handle != 0).collect();
    plan.load_arguments(thinker);
    thinker.dependencies.mask |= problem.mask;
    thinker.pose(|query, reader, claims, dependencies| {
        query.reset(target);
        query.pose_things(reader, claims, things, Some(&named), dependencies);
    });
    let scratch = &mut *thinker.scratch;
    scratch.replay.run(&things.domain, scratch.query.things.as_ref()?, steps.into_iter()).then_some(())?;
    let searches = &mut thinker.data.profiles[thinker.lane].extras_mut().searches;
    let index = searches.current_plan(node)?;
    let bound = searches.results[index].bound.as_mut()?;
    bound.steps.iter_mut().zip(&scratch.replay.steps).for_each(|(step, &now)| (step.cost, step.at) = now);
    Some(bound.cost()).filter(|cost| cost.is_finite())
}

/// Whether the agent's own part in the costs is as it was for the last search. It follows a [`replay`].
pub(super) fn has_same_prices(thinker: &mut Thinker, node: NodeId) -> bool {
    let now = thinker.scratch.query.digest.map(|digest| digest.prices);
    bound_plan(thinker, node).is_some_and(|plan| plan.query.digest.map(|digest| digest.prices) == now)
}

/// The first step, with its place as that is now.
pub(super) fn first_bound_step(thinker: &mut Thinker, node: NodeId) -> Option<PlanStep> {
    let result = bound_plan(thinker, node)?;
    let (first, can_travel) = (*result.bound.as_ref()?.steps.first()?, result.query.start.is_some());
    let step = PlanStep { action: first.action(), target: first.target, picks: first.picks, at: None };
    let (action, outer) = (&thinker.project.actions[step.action], thinker.target);
    thinker.aim(step.target.or(outer));
    step.load_arguments(thinker, &[]);
    let at = thinker.place_of(action).filter(|_| can_travel);
    thinker.aim(outer);
    Some(PlanStep { at, ..step })
}

/// Takes in what the game has said of the plan's routes. Gives by how much they have become dearer.
pub(super) fn take_game_routes(thinker: &mut Thinker, node: NodeId) -> Option<f32> {
    let searches = thinker.searches();
    let index = searches.current_plan(node)?;
    let (result, mut extra) = (&searches.results[index], 0.0);
    let (start, bound): (_, &BoundPlan) = (result.query.start?, result.bound.as_ref()?);
    let price = |from: Option<Destination>, to| {
        Some(searches.game_route_nearby(from.map_or(start, |from| from.at), to)?.price())
    };
    let priced: SmallVec<[_; 8]> =
        bound.journeys().filter_map(|(position, from, to)| Some((position, price(from, to)?))).collect();
    for (position, price) in priced {
        extra += price - std::mem::replace(&mut searches.results[index].bound.as_mut()?.steps[position].travel, price);
    }
    Some(extra)
}
