//! Telling agents how their own plans, tactics and actions went.

use crate::crowd::Crowd;
use crate::crowd::block::Seat;
use crate::crowd::events::Frame;
use crate::crowd::thinker::Thinker;
use crate::decide::{Command, Parameter};
use crate::definitions::Signal;
use crate::value::{AgentId, EntityId, Parts};

#[derive(Clone, Copy, Debug)]
pub(in crate::crowd) struct Feedback {
    /// Its agent's place in agent order, and its own among that agent's.
    turn: (u64, usize),
    agent: AgentId,
    signal: Signal,
    goal: u32,
    cost: f32,
    extra_cost: f32,
}

/// The arguments that `given` has by name, and the defaults of the rest.
pub(super) fn frame_by_name(parameters: &[Parameter], given: impl Fn(&Parameter) -> Option<Parts>) -> Frame {
    parameters.iter().map(|parameter| given(parameter).unwrap_or_else(|| parameter.default_parts())).collect()
}

impl Thinker<'_> {
    /// `cost` is what was left of the plan, and `extra_cost` what it takes beyond that now.
    pub(in crate::crowd) fn note_blocked_plan(&mut self, goal: u32, cost: f32, extra_cost: f32) {
        if extra_cost > 0.0 {
            self.note_feedback(Signal::PlanBlocked, goal, cost, extra_cost.min(crate::formula::FAR));
        }
    }

    pub(in crate::crowd) fn note_feedback(&mut self, signal: Signal, goal: u32, cost: f32, extra_cost: f32) {
        if !self.project.inner.signals.is_empty() {
            let (turn, agent) = ((self.profile().order, self.desk.feedback.len()), self.profile().id);
            self.desk.feedback.push(Feedback { turn, agent, signal, goal, cost, extra_cost });
        }
    }
}

impl Crowd {
    /// `first` is the position of this think's first command.
    pub(in crate::crowd) fn feed_back(&mut self, first: usize) {
        if self.definitions.project.inner.instants_raise_events {
            (first..self.commands.len()).for_each(|position| _ = self.raise_for_instant(position));
        }
        if self.definitions.project.inner.signals.is_empty() {
            return;
        }
        let project = self.definitions.project.clone();
        let mut feedback = std::mem::take(&mut self.inner.feedback);
        feedback.sort_unstable_by_key(|feedback| feedback.turn);
        for Feedback { agent, signal, goal, cost, extra_cost, .. } in feedback.drain(..) {
            let goal = project.texts.find(project.goals.name(goal)).unwrap_or(0) as f32;
            self.raise(agent, signal, &[("goal", goal), ("cost", cost), ("extra_cost", extra_cost)]);
        }
        self.inner.feedback = feedback;
        for position in (first..self.commands.len()).take_while(|_| !project.inner.stressful.is_empty()) {
            let Command::Tactic { agent, tactic, target } = self.commands[position] else { continue };
            let stressful = project.inner.stressful.iter().find(|(own, _)| project.tactics.id(*own) == tactic.0);
            let (Some((_, amount)), Ok(mut editor)) = (stressful, self.editor(agent)) else { continue };
            let amount = editor.read(&[], |reader| {
                reader.aim(target);
                reader.number(amount)
            });
            if amount > 0.0 {
                self.raise(agent, Signal::StressfulTactic, &[("amount", amount)]);
            }
        }
    }

    fn raise_for_instant(&mut self, position: usize) -> Option<()> {
        let Command::Instant { agent, action, arguments } = &self.commands[position] else { return None };
        let actions = &self.definitions.project.actions;
        let event = actions[actions.find_id(action.0)?].on_success?;
        self.raise_for_action(self.seat(*agent).ok()?, event, arguments.target());
        Some(())
    }

    /// The action's target is the event's source.
    pub(in crate::crowd) fn raise_for_action(&mut self, seat: Seat, event: u32, target: Option<EntityId>) {
        let frame = frame_by_name(&self.definitions.project.events[event].parameters, |_| None);
        self.deliver(seat, event, self.world.entities.handle_or_none(target), &frame);
    }

    fn raise(&mut self, agent: AgentId, signal: Signal, given: &[(&str, f32)]) {
        let (project, Ok(seat)) = (self.definitions.project.clone(), self.seat(agent)) else { return };
        for &(_, event) in project.inner.signals.iter().filter(|(own, _)| *own == signal) {
            let frame = frame_by_name(&project.events[event].parameters, |parameter| {
                given.iter().find(|(name, _)| *name == &*parameter.name).map(|&(_, number)| [number; 4])
            });
            self.deliver(seat, event, 0, &frame);
        }
    }
}
