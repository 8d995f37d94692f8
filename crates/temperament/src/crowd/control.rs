//! Overriding agents from a script, and choosing how much detail they get.

use super::Crowd;
use super::block::assign;
use super::editor::Editor;
use super::record::Call;
use crate::decide::Use;
use crate::definitions::{Error, Input, KeyKind, Lookup};
use crate::value::{AgentId, EntityId, Position, TacticId};

impl Crowd {
    /// Stops an agent's actions at its next think and keeps it from deciding, or lets it go on from its root.
    ///
    /// An uninterruptible action ends first. Events still reach the agent, and its emotions decay.
    pub fn set_suspended(&mut self, agent: AgentId, suspended: bool) -> Result<(), Error> {
        self.record(|| Call::Suspend(agent, suspended));
        let Editor { block, lane, .. } = self.editor(agent)?;
        assign(&mut block.suspended, lane, suspended);
        block.attend(lane);
        Ok(())
    }

    /// Whether an agent is [suspended](Self::set_suspended).
    pub fn is_suspended(&self, agent: AgentId) -> Result<bool, Error> {
        let seat = self.seat(agent)?;
        Ok(self.blocks[seat.block()].suspended >> seat.lane() & 1 == 1)
    }

    /// Makes a tactic win its `Choose`, whatever its score, its `when` and its guards, until it ends.
    ///
    /// A tactic with targets takes `target`, or without one its first candidate.
    pub fn force_tactic(
        &mut self,
        agent: AgentId,
        tactic: TacticId,
        target: impl Into<Option<EntityId>>,
    ) -> Result<(), Error> {
        let target = target.into();
        self.record(|| Call::Force(agent, tactic, target));
        let what = tactic.index_in(&self.definitions.project)?;
        let mut editor = self.editor(agent)?;
        let brain = &editor.view().character().program.brain;
        if brain.nodes.is_empty() || !brain.offers(0, what) {
            return Err(Error::Invalid(format!(
                "this agent's brain never offers `{}`",
                editor.project.tactics.name(what)
            )));
        }
        target.map(|target| editor.world.entities.handle(target)).transpose()?;
        editor.profile().extras_mut().ledger.forced = Some(Use { what, target });
        editor.block.attend(editor.lane);
        Ok(())
    }

    /// Lets a forced tactic be outscored again.
    pub fn release_tactic(&mut self, agent: AgentId) -> Result<(), Error> {
        self.record(|| Call::Release(agent));
        let mut editor = self.editor(agent)?;
        editor.profile().extras.iter_mut().for_each(|extras| extras.ledger.forced = None);
        editor.block.wake(editor.lane);
        Ok(())
    }

    /// Sets an agent's detail level: 0 for full detail, or from 1 the levels of its character's `detail` list.
    ///
    /// A level past the last counts as the last.
    pub fn set_detail(&mut self, agent: AgentId, level: u8) -> Result<(), Error> {
        self.record(|| Call::SetDetail(agent, level));
        self.editor(agent)?.set_detail(level);
        Ok(())
    }

    /// Sets the detail level of every agent that has a position, by its distance from the nearest of `points`.
    ///
    /// Its level is the number of `distances` that it is beyond.
    pub fn set_detail_by_distance(&mut self, points: &[Position], distances: &[f32]) -> Result<(), Error> {
        self.record(|| Call::SetDetailByDistance(points.to_vec(), distances.to_vec()));
        if !points.iter().all(|point| point.is_finite()) || distances.iter().any(|distance| distance.is_nan()) {
            return Err(Error::not_finite("set_detail_by_distance"));
        }
        for block in 0..self.blocks.len() {
            for lane in super::block::lanes(self.blocks[block].occupied) {
                let mut editor = self.editor_at(super::block::Seat::new(block, lane));
                let Some(position) = editor.view().position() else { continue };
                let nearest = points.iter().fold(f32::INFINITY, |nearest, point| nearest.min(point.distance(position)));
                editor.set_detail(distances.iter().filter(|&&distance| nearest > distance).take(255).count() as u8);
            }
        }
        Ok(())
    }

    /// An agent's detail level.
    pub fn detail(&self, agent: AgentId) -> Result<u8, Error> {
        Ok(self.view(agent)?.profile().detail)
    }
}

impl Editor<'_> {
    pub(super) fn set_detail(&mut self, level: u8) {
        if std::mem::replace(&mut self.profile().detail, level) == level {
            return;
        }
        let detail = self.view().character().detail(level);
        assign(&mut self.block.slow, self.lane, detail.every > 0);
        assign(&mut self.block.frozen, self.lane, detail.freeze_matrix);
        self.block.wake(self.lane);
        if !detail.freeze_matrix {
            return self.profile().extras.iter_mut().for_each(|extras| extras.frozen_rows.clear());
        }
        let project = self.project;
        let rows =
            project.keys.items().iter().filter(|key| key.kind == KeyKind::Row).filter_map(|key| key.read.as_ref());
        let slots = rows.flat_map(|read| read.parts[0].formula.slots());
        let frozen = self.read(&[], |reader| {
            let row = |slot: crate::formula::Slot| match project.inputs[slot.index()] {
                Input::Derived(row) => Some((row, reader.read(slot))),
                _ => None,
            };
            slots.filter_map(row).collect()
        });
        self.profile().extras_mut().frozen_rows = frozen;
    }
}
