//! Who leads each group.

use crate::crowd::Crowd;
use crate::crowd::block::{Seat, lanes};
use crate::crowd::board::Edit;
use crate::crowd::editor::Editor;
use crate::definitions::Error;
use crate::formula::Watch;
use crate::mind::MindCall;
use crate::value::{AgentId, GroupId};

impl Crowd {
    /// Makes an agent the leader of its group in place of any other, or has it step down. It also stops leading when
    /// it leaves the group or the crowd.
    ///
    /// If `group_blackboard` has an entity called `leader`, that holds the agent's [entity](Self::identify).
    pub fn set_leader(&mut self, agent: AgentId, leads: bool) -> Result<(), Error> {
        self.call_mind(agent, &MindCall::Lead(leads))
    }

    /// The agent that leads a group, if any does.
    pub fn leader_of(&self, group: GroupId) -> Option<AgentId> {
        let seat = self.leader_seat(*self.world.group_positions.get(&group.0)?)?;
        Some(self.view_at(seat).profile().id)
    }

    pub(in crate::crowd) fn leader_seat(&self, group: u32) -> Option<Seat> {
        let tended = self.blocks.iter().enumerate().flat_map(|(index, block)| {
            lanes(block.life.tended & block.occupied).map(move |lane| Seat::new(index, lane))
        });
        tended.into_iter().find(|&seat| self.view_at(seat).is_leader() && self.view_at(seat).profile().group == group)
    }

    pub(super) fn appoint(&mut self, seat: Seat) -> Result<(), Error> {
        let group = self.view_at(seat).profile().group;
        if self.world.groups[group as usize].id == GroupId::DEFAULT {
            return Err(Error::Invalid("an agent must join a group before it can lead one".to_owned()));
        }
        if let Some(before) = self.leader_seat(group) {
            self.editor_at(before).step_down();
        }
        self.editor_at(seat).set_leading(true);
        Ok(())
    }
}

impl Editor<'_> {
    pub(in crate::crowd) fn step_down(&mut self) {
        if self.view().is_leader() {
            self.set_leading(false);
        }
    }

    pub(in crate::crowd) fn set_leading(&mut self, leads: bool) {
        self.life().leads = leads;
        self.block.wake_for(self.lane, Watch::EMOTIONS);
        if let Some(key) = self.project.inner.leader {
            let handle = self.world.entities.handle_or_none(self.view().entity());
            self.apply(key, if leads && handle != 0 { Edit::Set([handle as f32; 4]) } else { Edit::Clear });
        }
    }
}
