//! Reporting how actions end, and listing those that run.

use super::fields::write_field;
use super::state::Engine;
use crate::commands::{Arguments, Outcome};
use crate::definitions::Error;
use crate::definitions::Project;
use crate::store::Edit;
use crate::store::{AgentSlot, Editor, Frame};
use crate::value::{ActionId, AgentId, EntityId, KeyIndex, TacticId, TacticIndex, Ticket, Value};

/// Each with the handle of its entity.
type FieldEdits = smallvec::SmallVec<[(u32, KeyIndex, Edit); 2]>;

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

impl Engine {
    #[inline]
    pub(crate) fn finish(&mut self, ticket: Ticket, outcome: Outcome) {
        let Some(&slot) = self.slots.get(ticket.agent().0) else { return };
        let (block, lane) = (&mut self.blocks[slot.block()], slot.lane());
        if block.is_charted(lane) && !block.compact_states[lane].has_effects {
            let compact = &mut block.compact_states[lane];
            let is_open = (compact.serial == ticket.serial()) & compact.outcome.is_none();
            compact.outcome = std::hint::select_unpredictable(is_open, Some(outcome), compact.outcome);
            block.reported |= u64::from(is_open) << lane;
        } else {
            self.finish_run(slot, ticket, outcome);
        }
    }

    fn finish_run(&mut self, slot: AgentSlot, ticket: Ticket, outcome: Outcome) {
        let mut editor = self.editor_at(slot);
        let Some(position) = editor.open_run(ticket) else { return };
        let fields = editor.finish(position, outcome);
        let run = &editor.block.states[editor.lane].runs[position];
        let action = &editor.project.actions[run.action];
        let event = if outcome == Outcome::Success { action.on_success } else { action.on_failure };
        let raised = event.map(|event| (event, run.arguments.target()));
        fields.into_iter().for_each(|(holder, field, edit)| write_field(self, holder, field, edit));
        raised.into_iter().for_each(|(event, target)| self.raise_for_action(slot, event, target));
    }

    pub(crate) fn finish_with(&mut self, ticket: Ticket, outcome: Outcome, value: Value) -> Result<(), Error> {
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
        self.finish_run(self.slot(ticket.agent())?, ticket, outcome);
        Ok(())
    }

    pub(crate) fn running_actions(&self, agent: AgentId) -> Result<impl Iterator<Item = RunningAction>, Error> {
        let slot = self.slot(agent)?;
        let runs = self.blocks[slot.block()]
            .runs_of(&self.definitions.project, slot.lane())
            .filter(|run| run.outcome.is_none());
        Ok(runs.map(move |run| RunningAction {
            action: ActionId(self.definitions.project.actions.id(run.action)),
            ticket: Ticket::from_parts(agent, run.serial),
            arguments: run.arguments,
        }))
    }

    pub(crate) fn running_tactics(
        &self,
        agent: AgentId,
    ) -> Result<impl Iterator<Item = (TacticId, Option<EntityId>)>, Error> {
        let (project, slot) = (&*self.definitions.project, self.slot(agent)?);
        let (block, brain) = (&self.blocks[slot.block()], &self.view_at(slot).character().program.brain);
        // No tactic runs while an agent is charted.
        let (statuses, memory) = (block.stored_statuses(project, slot.lane()), block.memory_of(project, slot.lane()));
        Ok(brain
            .running_offers(statuses, memory)
            .map(|(offer, target)| (TacticId(project.tactics.id(offer.tactic)), target)))
    }

    /// The tactics that the agent runs for itself, and not as the leader of a squad, outermost first.
    pub(crate) fn own_tactics(&self, slot: AgentSlot) -> impl Iterator<Item = (TacticIndex, Option<EntityId>)> {
        let (project, lane) = (&*self.definitions.project, slot.lane());
        let (block, brain) = (&self.blocks[slot.block()], &self.view_at(slot).character().program.brain);
        let running = brain.running_offers(block.stored_statuses(project, lane), block.memory_of(project, lane));
        running.filter(|(offer, _)| !brain.is_for_the_squad(offer.node)).map(|(offer, target)| (offer.tactic, target))
    }

    /// The innermost of those.
    pub(crate) fn own_tactic(&self, slot: AgentSlot) -> Option<TacticIndex> {
        self.own_tactics(slot).last().map(|(tactic, _)| tactic)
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

    /// Gives the effects on fields, which may reach other agents.
    #[inline(always)]
    fn finish(&mut self, position: usize, outcome: Outcome) -> FieldEdits {
        self.block.reported |= 1 << self.lane;
        let run = &mut self.block.states[self.lane].runs[position];
        run.outcome = Some(outcome);
        if outcome == Outcome::Success {
            let (landing, action) = (run.arguments.landing(), run.action);
            landing.into_iter().for_each(|at| self.apply(Project::POSITION, Edit::Set(at.to_parts())));
            if !self.project.actions[action].effects.is_empty() {
                return self.write_effects(position);
            }
        }
        FieldEdits::new()
    }

    fn write_effects(&mut self, position: usize) -> FieldEdits {
        let run = &self.block.states[self.lane].runs[position];
        let (action, target) = (&self.project.actions[run.action], run.arguments.target());
        let mut frame = Frame::new();
        for parameter in &action.parameters {
            // An entity that has been removed since the start reads as nothing.
            let given = run
                .arguments
                .get(&parameter.name)
                .and_then(|value| self.world.parts(|| "", parameter.value_type, value).ok());
            frame.push(given.unwrap_or_else(|| parameter.default_parts()));
        }
        let (edits, holders) = self.read(&frame, |reader| {
            reader.aim(target);
            (reader.edits(&action.effects), reader.holders(&action.effects))
        });
        let mut fields = FieldEdits::new();
        for (((key, edit), holder), write) in edits.into_iter().zip(holders).zip(&action.effects) {
            if write.holder.is_some() { fields.push((holder, key, edit)) } else { self.apply(key, edit) }
        }
        fields
    }
}
