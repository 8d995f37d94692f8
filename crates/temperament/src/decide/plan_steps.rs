//! `Plan`: taking a plan's steps one by one. The host finds and checks the plan.

use super::executor::Status;
use super::{Executor, Host, Mark, NextStep, NodeIndex, PlanNode, PlanStep, StopReason};
use crate::value::EntityId;

impl<H: Host> Executor<'_, H> {
    #[inline(never)]
    pub(super) fn tick_plan(&mut self, node: NodeIndex, plan: &PlanNode) -> Status {
        let outer = self.host.target();
        let status = self.take_steps(node, plan, outer);
        self.host.aim(outer);
        if status != Status::Running {
            self.host.release(node);
            self.settle(node, status, Mark::RUNNING);
        }
        status
    }

    fn take_steps(&mut self, node: NodeIndex, plan: &PlanNode, outer: Option<EntityId>) -> Status {
        let travel = node + 1;
        let mut entering = self.is_entering(node);
        let mut running = self.marks[node].child_of(node);
        // One search and one closed route in a think, so that a plan that gets nowhere cannot spin.
        let (mut may_search, mut may_turn_back) = (true, true);
        loop {
            self.host.aim(outer);
            let locked = self.is_locked(node);
            if !locked && self.host.goal_holds(plan.goal) {
                self.tally.idle_plans += u32::from(entering);
                if !entering {
                    self.host.goal_reached(plan.goal);
                }
                self.halt_children(node, StopReason::Exit);
                return Status::Success;
            }
            let was_travelling = running == Some(travel);
            let resumed =
                running.take().and_then(|child| Some((child, self.host.current_step(node, child == travel)?)));
            let (child, step) = match resumed {
                Some(resumed) => resumed,
                None => {
                    // A body is halted first, for the guards that this arms. A travel may serve the new plan too.
                    if !was_travelling {
                        self.halt_children(node, StopReason::Preempted);
                    }
                    let next = self.host.next_step(node, plan, std::mem::take(&mut entering), &mut may_search);
                    if !matches!(next, NextStep::Take(step) if self.travels_for(travel, step, outer)) {
                        self.halt(travel, StopReason::Preempted);
                    }
                    match next {
                        NextStep::Waiting => {
                            self.stay_awake();
                            return self.settle(node, Status::Running, Mark::RUNNING);
                        }
                        NextStep::NoPlan => return Status::Failure,
                        NextStep::Take(step) if !self.reserve_for(node, step) => {
                            self.halt(travel, StopReason::Preempted);
                            return Status::Failure;
                        }
                        NextStep::Take(step) => (travel, step),
                    }
                }
            };
            self.host.aim(step.target.or(outer));
            let mut child = child;
            if child == travel {
                let travelled = !self.is_entering(travel);
                let status = if step.at.is_some() || travelled {
                    self.tick_travel(travel, step.at)
                } else {
                    Some(Status::Success)
                };
                match status {
                    Some(Status::Running) => return self.settle(node, Status::Running, Mark::at(node, travel)),
                    Some(Status::Success) if travelled => {
                        self.host.arrived(node);
                        continue;
                    }
                    Some(Status::Success) => child = self.body_of(node, plan, step.action),
                    None if std::mem::take(&mut may_turn_back) => continue,
                    None | Some(Status::Failure) => return self.fail_step(node, plan, outer),
                }
            }
            let is_instant = self.is_entering(child);
            match self.tick_step(node, child, step) {
                Status::Running => return self.settle(node, Status::Running, Mark::at(node, child)),
                Status::Failure => return self.fail_step(node, plan, outer),
                Status::Success => {
                    self.host.release(node);
                    // The game has had no time to confirm an instant step, so a new plan would only take it again.
                    may_search &= self.host.step_succeeded(node) && !is_instant;
                }
            }
        }
    }

    fn reserve_for(&mut self, node: NodeIndex, step: PlanStep) -> bool {
        self.host.release(node);
        let place = step.at.filter(|_| self.library.actions[step.action].reserve);
        place.is_none_or(|place| self.host.reserve(node, place))
    }

    fn body_of(&self, node: NodeIndex, plan: &PlanNode, action: u32) -> NodeIndex {
        plan.bodies.iter().find(|(owner, _)| *owner == action).map_or(node + 2, |(_, body)| *body)
    }

    fn tick_step(&mut self, node: NodeIndex, child: NodeIndex, step: PlanStep) -> Status {
        let action = &self.library.actions[step.action];
        if child == node + 2 {
            return self.tick_action(child, step.action, &action.step_arguments);
        }
        let status = self.tick(child);
        if status == Status::Success {
            self.host.load_arguments(action, &[]);
            self.write(&action.effects);
        }
        status
    }

    fn fail_step(&mut self, node: NodeIndex, plan: &PlanNode, outer: Option<EntityId>) -> Status {
        self.host.aim(outer);
        self.host.step_failed(node, plan);
        self.stay_awake();
        Status::Failure
    }
}
