//! Taking a plan's steps one by one.

use super::bound::{bound_plan, first_bound_step};
use super::definition::{Plan, PlanStep};
use super::following::{
    NextStep, advance_plan, back_off, doubt_routes, note_arrival, review_plan, step_of_plan, still_works,
};
use super::reserving::{keep_reserved, reserve_for};
use crate::commands::StopReason;
use crate::definitions::{NodeId, NodeStatus, Signal};
use crate::exec::{Executor, Status, Tracer};
use crate::nodes::travel::travel_to;
use crate::value::EntityId;

pub(crate) fn take_steps(
    executor: &mut Executor<impl Tracer>,
    node: NodeId,
    plan: &Plan,
    outer: Option<EntityId>,
) -> Status {
    let travel = Plan::travel_child(node);
    let mut entering = executor.is_entering(node);
    let mut running = executor.running_child(node);
    // One search and one closed route in a think, so that a plan that gets nowhere cannot spin.
    let (mut may_search, mut may_turn_back) = (true, true);
    loop {
        executor.thinker.aim(outer);
        if !executor.is_locked(node) && is_met(executor, plan) {
            executor.tally.idle_plans += u32::from(entering);
            if !entering {
                executor.thinker.note_feedback(Signal::GoalReached, plan.goal, 0.0, 0.0);
            }
            halt_step(executor, node, StopReason::Exit);
            return Status::Success;
        }
        let was_travelling = running == Some(travel);
        let resumed = running.take().and_then(|child| {
            let step = step_of_plan(&mut executor.thinker, node, child == travel)?;
            if child == travel && !keep_reserved(&mut executor.thinker, node, plan, step) {
                return None;
            }
            if child != travel && has_lost_its_things(executor, node, step) {
                return None;
            }
            let is_on_its_way = child == travel && !executor.has_outcome(travel);
            (!is_on_its_way || still_works(&mut executor.thinker, node, plan, step)).then_some((child, step))
        });
        let (mut child, step) = match resumed {
            Some(resumed) => resumed,
            None => {
                // A body is halted first, for the guards that this arms. A travel may serve the new plan too.
                if !was_travelling {
                    executor.halt_children(node, StopReason::Preempted);
                }
                let next =
                    review_plan(&mut executor.thinker, node, plan, std::mem::take(&mut entering), &mut may_search);
                match begin_step(executor, node, plan, next, outer) {
                    Ok(step) => (travel, step),
                    Err(status) => return status,
                }
            }
        };
        executor.thinker.aim(step.target.or(outer));
        if child == travel {
            let travelled = !executor.is_entering(travel);
            let status = if step.at.is_some() || travelled {
                travel_to(executor, travel, step.at)
            } else {
                Some(Status::Success)
            };
            match status {
                Some(Status::Running) => return executor.settle(node, Status::Running, NodeStatus::at(node, travel)),
                Some(Status::Success) if travelled => {
                    note_arrival(&mut executor.thinker, node);
                    continue;
                }
                Some(Status::Success) => child = plan.child_for(node, step.action),
                None if std::mem::take(&mut may_turn_back) => {
                    doubt_routes(&mut executor.thinker, node);
                    continue;
                }
                None | Some(Status::Failure) => return fail_step(executor, node, plan, outer),
            }
        }
        let is_instant = executor.is_entering(child);
        match tick_step(executor, node, child, step) {
            Status::Running => return executor.settle(node, Status::Running, NodeStatus::at(node, child)),
            Status::Failure => return fail_step(executor, node, plan, outer),
            Status::Success => {
                advance_plan(&mut executor.thinker, node);
                executor.thinker.aim(outer);
                let next = plan.reserves_all.then(|| step_of_plan(&mut executor.thinker, node, false)).flatten();
                if next.is_none_or(|next| reserve_for(&mut executor.thinker, node, plan, next).is_err()) {
                    executor.thinker.release(node);
                }
                // A new plan would only take the step again while a shared write waits for the end of the tick, or
                // before the game has had time to confirm an instant step.
                may_search &= !executor.thinker.has_shared_writes() && !is_instant;
            }
        }
    }
}

/// Whether an entity that a plan about things has chosen for its running step has been removed before the step's end.
fn has_lost_its_things(executor: &mut Executor<impl Tracer>, node: NodeId, step: PlanStep) -> bool {
    bound_plan(&mut executor.thinker, node).is_some()
        && !step.picks.into_iter().chain([step.target]).flatten().all(|thing| executor.thinker.knows(thing))
        && !executor.is_locked(node)
        && executor.result_below(node) == Status::Running
}

/// Reserves what the next step needs. Where there is no step to take, gives the node's result instead.
fn begin_step(
    executor: &mut Executor<impl Tracer>,
    node: NodeId,
    plan: &Plan,
    next: NextStep,
    outer: Option<EntityId>,
) -> Result<PlanStep, Status> {
    let travel = Plan::travel_child(node);
    if !matches!(next, NextStep::Take(step) if travels_for(executor, travel, step, outer)) {
        executor.halt(travel, StopReason::Preempted);
    }
    let step = match next {
        NextStep::Take(step) => step,
        NextStep::Searching => return Err(executor.settle(node, Status::Running, NodeStatus::RUNNING)),
        NextStep::Waiting => {
            executor.stay_awake();
            return Err(executor.settle(node, Status::Running, NodeStatus::RUNNING));
        }
        NextStep::NoPlan => {
            return Err(executor
                .fail(node, |executor| format!("it has no plan for {}", executor.project.goals.name(plan.goal))));
        }
    };
    if let Err(refused) = reserve_for(&mut executor.thinker, node, plan, step) {
        executor.halt(travel, StopReason::Preempted);
        return Err(executor.fail(node, |executor| match refused {
            Some(want) => format!("it cannot take its next step, since {}", executor.thinker.why_unavailable(want)),
            None => "what its next step reserves is missing".to_owned(),
        }));
    }
    // Its place may depend on the slot that it has been given.
    Ok(first_bound_step(&mut executor.thinker, node).unwrap_or(step))
}

/// Whether the node runs the very travel that this step needs.
fn travels_for(executor: &Executor<impl Tracer>, node: NodeId, step: PlanStep, outer: Option<EntityId>) -> bool {
    executor.state.runs.iter().any(|run| {
        run.node as usize == node
            && run.arguments.target() == step.target.or(outer)
            && run.arguments.goal() == step.at.map(|to| to.at)
    })
}

fn tick_step(executor: &mut Executor<impl Tracer>, node: NodeId, child: NodeId, step: PlanStep) -> Status {
    let action = &executor.project.actions[step.action];
    if child == Plan::step_child(node) {
        executor.thinker.scratch.picks = Some(step.picks);
        let status = executor.tick_action(child, step.action, &action.step_arguments);
        executor.thinker.scratch.picks = None;
        return status;
    }
    step.load_arguments(&mut executor.thinker, &[]);
    let status = if !executor.is_locked(child) && executor.has_lapsed(node, step.action) {
        Status::of(executor.halt(child, StopReason::Exit) == Status::Success)
    } else {
        executor.tick_step(child)
    };
    if status == Status::Success {
        write_effects(executor, step);
    }
    status
}

/// The effects of a step with a body. Those of any other are written when the game reports its success.
fn write_effects(executor: &mut Executor<impl Tracer>, step: PlanStep) {
    let action = &executor.project.actions[step.action];
    step.load_arguments(&mut executor.thinker, &[]);
    executor.write(&action.effects);
}

/// Halts the running step or its travel, and gives the result that it had already come to.
pub(crate) fn halt_step(executor: &mut Executor<impl Tracer>, node: NodeId, reason: StopReason) -> Status {
    let Some(child) = executor.running_child(node) else { return Status::Running };
    let is_body = child > Plan::step_child(node);
    let Some(step) = is_body.then(|| step_of_plan(&mut executor.thinker, node, false)).flatten() else {
        return executor.halt(child, reason);
    };
    let outer = executor.thinker.target();
    executor.thinker.aim(step.target.or(outer));
    let result = executor.halt(child, reason);
    if result == Status::Success && reason != StopReason::Removed {
        write_effects(executor, step);
    }
    executor.thinker.aim(outer);
    result
}

pub(crate) fn is_met(executor: &mut Executor<impl Tracer>, plan: &Plan) -> bool {
    plan.load_arguments(&mut executor.thinker);
    executor.thinker.raw(&executor.project.goals[plan.goal].test) != 0.0
}

pub(crate) fn fail_step(
    executor: &mut Executor<impl Tracer>,
    node: NodeId,
    plan: &Plan,
    outer: Option<EntityId>,
) -> Status {
    executor.thinker.aim(outer);
    back_off(&mut executor.thinker, node, plan);
    executor.stay_awake();
    Status::Failure
}
