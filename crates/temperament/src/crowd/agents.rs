//! Spawning and removing agents.

use rand_pcg::Pcg32;

use super::Crowd;
use super::block::{Block, Profile, Seat};
use super::record::Call;
use crate::decide::BrainState;
use crate::definitions::{Error, Lookup};
use crate::value::{AgentId, CharacterId, GroupId};

/// An agent's tree state at spawning, with a generator of its own.
pub(super) fn brain_state(seed: u64, order: u64) -> BrainState {
    // Streams that start from like states are alike, so the two numbers are mixed first.
    let mixed = (seed ^ order.wrapping_mul(0x9e37_79b9_7f4a_7c15)).wrapping_add(0x1234_5678_9abc_def1);
    let mixed = (mixed ^ mixed >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    BrainState { runs: Default::default(), last_serial: 0, chance: Pcg32::new(mixed ^ mixed >> 29, order) }
}

impl Crowd {
    /// Adds an agent of the character with this name. It first thinks in the next tick.
    pub fn spawn(&mut self, character: &str) -> Result<AgentId, Error> {
        self.spawn_character(self.definitions.character(character)?)
    }

    /// [`spawn`](Self::spawn) by id.
    pub fn spawn_character(&mut self, character: CharacterId) -> Result<AgentId, Error> {
        self.record(|| Call::Spawn(character));
        let character = character.index_in(&self.definitions.project)?;
        let (agent, seed) = (self.spawn_index(character), self.seed);
        self.editor(agent)?.vary_traits(seed);
        Ok(agent)
    }

    pub(super) fn spawn_index(&mut self, character: u32) -> AgentId {
        let id = AgentId(self.seats.insert(Seat::new(0, 0)));
        self.spawned += 1;
        self.seat_agent(id, character, self.spawned - 1);
        id
    }

    /// Gives an id that the crowd has handed out its storage, as a new agent of this character.
    pub(super) fn seat_agent(&mut self, id: AgentId, character: u32, order: u64) -> Seat {
        let project = &*self.definitions.project;
        let vacancies = &mut self.vacancies[(character as usize).min(project.characters.len())];
        if vacancies.is_empty() {
            vacancies.push(self.blocks.len() as u32);
            self.blocks.push(Block::new(project, character));
        }
        let index = vacancies[vacancies.len() - 1] as usize;
        let (mut profile, mut state) = (Profile { id, order, ..Profile::default() }, brain_state(self.seed, order));

        // Room for all that the brain can need is made now, so that thinking does not allocate.
        let program = &project.character(character).program;
        state.runs.reserve_exact(program.most_runs);
        if program.guards > 0 {
            profile.extras_mut().ledger.reserve(program.guards);
        }
        let seat = Seat::new(index, self.blocks[index].admit(project, profile, state));
        if self.blocks[index].occupied == u64::MAX {
            vacancies.pop();
        }
        self.seats[id.0] = seat;
        self.editor_at(seat).come_to_life();
        seat
    }

    /// Removes an agent, and stops each of its running actions with the reason `removed`. Its entity stays.
    pub fn remove(&mut self, agent: AgentId) -> Result<(), Error> {
        self.record(|| Call::Remove(agent));
        let seat = self.seat(agent)?;
        self.abandon(seat, 0);
        self.vacate(seat);
        Ok(())
    }

    /// Frees an agent's storage and its id, and all that it held of what agents share.
    pub(super) fn vacate(&mut self, seat: Seat) {
        self.editor_at(seat).step_down();
        let view = self.view_at(seat);
        let (agent, entity) = (view.profile().id, view.entity());
        if let Some(entity) = entity.and_then(|entity| self.world.entities.get_mut(entity).ok()) {
            entity.agent = None;
        }
        let block = &mut self.blocks[seat.block()];
        if let Some(extras) = &mut block.minds.profiles[seat.lane()].extras {
            extras.planning.give_up(&mut self.commons.workshops);
            extras.reservations.iter().for_each(|(_, place)| _ = self.commons.reservations.remove(place));
        }
        if block.occupied == u64::MAX {
            let last = self.vacancies.len() - 1;
            self.vacancies[(block.minds.character as usize).min(last)].push(seat.block() as u32);
        }
        block.vacate(seat.lane());
        self.commons.let_go_of_cooldowns(agent);
        self.seats.remove(agent.0);
    }

    /// Whether this agent is in the crowd.
    pub fn contains(&self, agent: AgentId) -> bool {
        self.seats.contains_key(agent.0)
    }

    /// The number of agents.
    pub fn len(&self) -> usize {
        self.seats.len()
    }

    /// Whether there are no agents.
    pub fn is_empty(&self) -> bool {
        self.seats.is_empty()
    }

    /// Every agent, in the order of spawning.
    pub fn agents(&self) -> Vec<AgentId> {
        let mut agents: Vec<_> =
            self.seats.iter().map(|(id, seat)| (self.view_at(*seat).profile().order, AgentId(id))).collect();
        agents.sort_unstable();
        agents.into_iter().map(|(_, id)| id).collect()
    }

    /// The character that an agent was spawned from.
    pub fn character_of(&self, agent: AgentId) -> Result<CharacterId, Error> {
        let (characters, index) = (&self.definitions.project.characters, self.view(agent)?.minds.character);
        Ok(if (index as usize) < characters.len() { CharacterId(characters.id(index)) } else { CharacterId::named("") })
    }

    /// Moves an agent to a group, whose blackboard and cooldowns it then shares.
    pub fn join(&mut self, agent: AgentId, group: GroupId) -> Result<(), Error> {
        self.record(|| Call::Join(agent, group));
        let mut editor = self.editor(agent)?;
        let group = editor.world.group(editor.project, group);
        if editor.profile().group != group {
            editor.step_down();
            editor.profile().group = group;
            editor.block.wake(editor.lane);
            self.commons.let_go_of_cooldowns(agent);
        }
        Ok(())
    }

    /// The group that an agent is in.
    pub fn group_of(&self, agent: AgentId) -> Result<GroupId, Error> {
        Ok(self.world.groups[self.view(agent)?.profile().group as usize].id)
    }
}
