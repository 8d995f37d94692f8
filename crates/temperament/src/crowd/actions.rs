//! Reporting how actions end, and listing those that run.

use super::Crowd;
use super::block::Seat;
use super::editor::Editor;
use super::record::Call;
use crate::decide::{Arguments, Kind, Outcome};
use crate::definitions::Error;
use crate::value::{ActionId, AgentId, EntityId, TacticId, Ticket, Value};

/// An action that has been started and has not ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RunningAction {
    /// What runs.
    pub action: ActionId,
    /// The ticket of its `Start`.
    pub ticket: Ticket,
    /// Its arguments as they are now.
    pub arguments: Arguments,
}

impl Crowd {
    /// Reports how an action ended. Its `effects` and its event apply at once; the tree moves on at the next think.
    ///
    /// A ticket that was stopped, was already finished or belongs to a removed agent is ignored.
    #[inline]
    pub fn finish(&mut self, ticket: Ticket, outcome: Outcome) {
        self.record(|| Call::Finish(ticket, outcome, None));
        let Some(&seat) = self.seats.get(ticket.agent().0) else { return };
        let (block, lane) = (&mut self.blocks[seat.block()], seat.lane());
        if block.is_charted(lane) && !block.standings[lane].has_effects {
            let standing = &mut block.standings[lane];
            let is_open = (standing.serial == ticket.serial()) & standing.outcome.is_none();
            standing.outcome = std::hint::select_unpredictable(is_open, Some(outcome), standing.outcome);
            block.reported |= u64::from(is_open) << lane;
        } else {
            self.finish_run(seat, ticket, outcome);
        }
    }

    fn finish_run(&mut self, seat: Seat, ticket: Ticket, outcome: Outcome) {
        let mut editor = self.editor_at(seat);
        let Some(position) = editor.open_run(ticket) else { return };
        editor.finish(position, outcome);
        let run = &editor.block.states[editor.lane].runs[position];
        let action = &editor.project.actions[run.action];
        if let Some(event) = if outcome == Outcome::Success { action.on_success } else { action.on_failure } {
            let target = run.arguments.target();
            self.raise_for_action(seat, event, target);
        }
    }

    /// Like [`finish`](Self::finish), with a value for the action's `result` key on success, or its `reason` key
    /// on failure. If the value is refused, the action goes on running.
    pub fn finish_with(&mut self, ticket: Ticket, outcome: Outcome, value: impl Into<Value>) -> Result<(), Error> {
        let value = value.into();
        self.record(|| Call::Finish(ticket, outcome, Some(value.clone())));
        let Ok(mut editor) = self.editor(ticket.agent()) else { return Ok(()) };
        let Some(run) = editor.open_run(ticket) else { return Ok(()) };
        let (actions, index) = (&editor.project.actions, editor.block.states[editor.lane].runs[run].action);
        let (field, key) = if outcome == Outcome::Success {
            ("result", actions[index].result)
        } else {
            ("reason", actions[index].reason)
        };
        let key =
            key.ok_or_else(|| Error::Invalid(format!("the action `{}` has no `{field}` key", actions.name(index))))?;
        editor.set(key, &value)?;
        self.finish_run(self.seat(ticket.agent())?, ticket, outcome);
        Ok(())
    }

    /// An agent's running actions, oldest first. After a load, the game rebuilds its side from these.
    pub fn running_actions(&self, agent: AgentId) -> Result<impl Iterator<Item = RunningAction>, Error> {
        let seat = self.seat(agent)?;
        let runs = self.blocks[seat.block()]
            .runs_of(&self.definitions.project, seat.lane())
            .filter(|run| run.outcome.is_none());
        Ok(runs.map(move |run| RunningAction {
            action: ActionId(self.definitions.project.actions.id(run.action)),
            ticket: Ticket::from_parts(agent, run.serial),
            arguments: run.arguments,
        }))
    }

    /// An agent's running tactics with their targets, outermost first.
    pub fn running_tactics(&self, agent: AgentId) -> Result<impl Iterator<Item = (TacticId, Option<EntityId>)>, Error> {
        let (project, seat) = (&*self.definitions.project, self.seat(agent)?);
        let (block, brain) = (&self.blocks[seat.block()], &self.view_at(seat).character().program.brain);
        // No tactic runs while an agent is charted.
        let (marks, slots) = (block.stored_marks(project, seat.lane()), block.slots_of(project, seat.lane()));
        Ok(brain.nodes.iter().enumerate().filter_map(move |(index, node)| {
            let Kind::Choose(choose) = &node.kind else { return None };
            let (choice, target) = brain.running_choice(index, choose, marks, slots)?;
            Some((TacticId(project.tactics.id(choice.tactic)), target))
        }))
    }
}

impl Editor<'_> {
    #[inline(always)]
    fn open_run(&mut self, ticket: Ticket) -> Option<usize> {
        if self.block.is_charted(self.lane) {
            self.block.unfold(self.project, self.lane);
        }
        self.block.states[self.lane].runs.iter().position(|run| run.serial == ticket.serial() && run.outcome.is_none())
    }

    #[inline(always)]
    fn finish(&mut self, position: usize, outcome: Outcome) {
        self.block.reported |= 1 << self.lane;
        let run = &mut self.block.states[self.lane].runs[position];
        run.outcome = Some(outcome);
        if outcome == Outcome::Success && !self.project.actions[run.action].effects.is_empty() {
            self.write_effects(position);
        }
    }

    fn write_effects(&mut self, position: usize) {
        let run = &self.block.states[self.lane].runs[position];
        let (action, target) = (&self.project.actions[run.action], run.arguments.target());
        let mut frame = super::events::Frame::new();
        for parameter in &action.parameters {
            // An entity that has been removed since the start reads as nothing.
            let given = run
                .arguments
                .get(&parameter.name)
                .and_then(|value| self.world.parts(|| "", parameter.value_type, value).ok());
            frame.push(given.unwrap_or_else(|| parameter.default_parts()));
        }
        let edits = self.read(&frame, |reader| {
            reader.aim(target);
            reader.edits(&action.effects)
        });
        edits.into_iter().for_each(|(key, edit)| self.apply(key, edit));
    }
}
