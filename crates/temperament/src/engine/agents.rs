//! Spawning and removing agents.

use super::groups::desert_group;
use super::reservations::{leave_tokens, take_holds};
use super::state::Engine;
use crate::definitions::{Catalog, Error, Lookup};
use crate::store::{AgentHooks, AgentSlot, Block, Profile, brain_state};
use crate::value::{AgentId, CharacterId, GroupId};

impl Engine {
    pub(crate) fn spawn_character(&mut self, character: CharacterId) -> Result<AgentId, Error> {
        let character = character.index_in(&self.definitions.project)?;
        let (agent, seed) = (self.spawn_index(character), self.seed);
        Catalog::spawned(&mut self.editor(agent)?, seed);
        Ok(agent)
    }

    pub(crate) fn spawn_index(&mut self, character: u32) -> AgentId {
        let id = AgentId(self.slots.insert(AgentSlot::new(0, 0)));
        self.spawned += 1;
        self.place_agent(id, character, self.spawned - 1);
        id
    }

    /// Gives an id that the crowd has handed out its storage, as a new agent of this character.
    pub(crate) fn place_agent(&mut self, id: AgentId, character: u32, order: u64) -> AgentSlot {
        let project = &*self.definitions.project;
        let vacancies = &mut self.vacancies[(character as usize).min(project.characters.len())];
        if vacancies.is_empty() {
            vacancies.push(self.blocks.len() as u32);
            self.blocks.push(Block { index: self.blocks.len() as u32, ..Block::new(project, character) });
        }
        let index = vacancies[vacancies.len() - 1] as usize;
        let (mut profile, mut state) = (Profile { id, order, ..Profile::default() }, brain_state(self.seed, order));

        // Room for all that the brain can need is made now, so that thinking does not allocate.
        let program = &project.character(character).program;
        state.runs.reserve_exact(program.most_runs);
        if program.guards > 0 {
            profile.extras_mut().guards.reserve(program.guards);
        }
        if program.brain.has_own_draws {
            profile.extras_mut().draws = vec![None; program.brain.draws];
        }
        let slot = AgentSlot::new(index, self.blocks[index].admit(project, profile, state));
        if self.blocks[index].occupied == u64::MAX {
            vacancies.pop();
        }
        self.slots[id.0] = slot;
        Catalog::placed(&mut self.editor_at(slot));
        slot
    }

    pub(crate) fn remove(&mut self, agent: AgentId) -> Result<(), Error> {
        let slot = self.slot(agent)?;
        self.abandon(slot, 0);
        let group = self.vacate(slot);
        desert_group(self, group);
        Ok(())
    }

    /// Frees an agent's storage and its id, and all that it held of what agents share. Gives the group that it left.
    pub(crate) fn vacate(&mut self, slot: AgentSlot) -> u32 {
        Catalog::leaving(&mut self.editor_at(slot));
        leave_tokens(self, slot);
        take_holds(self, slot, |_| true);
        self.editor_at(slot).note_move();
        let view = self.view_at(slot);
        let (&Profile { id: agent, order, group, .. }, entity, group_id) =
            (view.profile(), view.entity(), view.group_id());
        if let Some(entity) = entity.and_then(|entity| self.world.entities.get_mut(entity).ok()) {
            entity.agent = None;
        }
        let block = &mut self.blocks[slot.block()];
        if let Some(extras) = &mut block.data.profiles[slot.lane()].extras {
            self.scheduler.cancel_jobs(order, &mut extras.searches);
            self.scheduler.requests.leave(order);
        }
        if block.occupied == u64::MAX {
            let last = self.vacancies.len() - 1;
            self.vacancies[(block.data.character as usize).min(last)].push(slot.block() as u32);
        }
        block.vacate(slot.lane());
        self.scheduler.claims.let_go_of_cooldowns(group_id, agent);
        self.slots.remove(agent.0);
        self.world.groups.remove_member(group, order);
        group
    }

    pub(crate) fn contains(&self, agent: AgentId) -> bool {
        self.slots.contains_key(agent.0)
    }

    pub(crate) fn len(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    pub(crate) fn agents(&self) -> Vec<AgentId> {
        let mut agents: Vec<_> =
            self.slots.iter().map(|(id, slot)| (self.view_at(*slot).profile().order, AgentId(id))).collect();
        agents.sort_unstable();
        agents.into_iter().map(|(_, id)| id).collect()
    }

    pub(crate) fn character_of(&self, agent: AgentId) -> Result<CharacterId, Error> {
        let (characters, index) = (&self.definitions.project.characters, self.view(agent)?.data.character);
        Ok(if (index as usize) < characters.len() { CharacterId(characters.id(index)) } else { CharacterId::named("") })
    }

    pub(crate) fn join(&mut self, agent: AgentId, group: GroupId) -> Result<(), Error> {
        let (slot, group) = (self.slot(agent)?, self.world.group(&self.definitions.project, group));
        if self.view_at(slot).profile().group != group {
            leave_tokens(self, slot);
            let mut editor = self.editor_at(slot);
            let (old, order) = (editor.view().group_id(), editor.profile().order);
            Catalog::leaving(&mut editor);
            let left = std::mem::replace(&mut editor.profile().group, group);
            editor.world.groups.add_member(group, order, agent);
            editor.world.groups.remove_member(left, order);
            Catalog::joined(&mut editor);
            editor.note_move();
            editor.block.wake(editor.lane);
            self.scheduler.claims.let_go_of_cooldowns(old, agent);
            desert_group(self, left);
        }
        Ok(())
    }

    pub(crate) fn group_of(&self, agent: AgentId) -> Result<GroupId, Error> {
        Ok(self.world.groups[self.view(agent)?.profile().group as usize].id)
    }
}
