//! Up to 64 agents of one character, stored by column.

use super::agent::{AgentData, Profile};
use super::lanes::{LaneSet, assign, row};
use super::reader::View;
use super::runs::{BrainState, Run};
use super::world::World;
use crate::commands::{Arguments, Outcome};
use crate::definitions::{Catalog, ColumnCheck, FeatureTypes, NodeStatus, Program, Project, Scope, Sheet, Stage};
use crate::formula::{DirtyMask, LANES, Lanes};
use crate::scheduler::Watch;
use crate::value::time::NEVER;
use crate::value::{AgentId, Time};

/// All the tree state of an agent that a flowchart runs.
///
/// It repeats the agent's id and order, so that a think waits for one cache line and not two.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CompactState {
    pub id: AgentId,
    pub order: u64,
    /// The serial number in the latest action's ticket.
    pub serial: u32,
    /// An index into the flowchart's stages.
    pub stage: u16,
    pub has_effects: bool,
    /// `None` only while an action runs.
    pub outcome: Option<Outcome>,
}

impl CompactState {
    pub(crate) fn run(&self, stage: &Stage, arguments: Arguments) -> Option<Run> {
        let (&Self { serial, outcome, .. }, &(node, _)) = (self, stage.statuses.first()?);
        Some(Run { serial, action: stage.action, node, outcome, arguments })
    }
}

/// A block's sheet, for agents that wait for their turn to think.
#[derive(Debug, Default)]
pub(crate) struct KeptSheet {
    pub agents: LaneSet,
    pub results: Vec<Lanes>,
}

impl KeptSheet {
    pub(crate) fn new(program: &Program) -> Self {
        Self {
            agents: 0,
            results: vec![[0.0; LANES]; if program.takes_turns { program.sheet.column_count } else { 0 }],
        }
    }
}

/// The fields that every tick and every call of the game read come first, so that they share few cache lines.
#[derive(Debug)]
#[repr(C, align(64))]
pub(crate) struct Block {
    pub awake: LaneSet,
    /// Agents with an outcome that their tree has not taken yet.
    pub reported: LaneSet,
    /// Agents for which a check by column can stand in for a think.
    pub settled: LaneSet,
    /// Agents whose tree state is in `compact_states`. Their statuses are idle, and they have no runs.
    pub charted: LaneSet,
    /// Empty unless the brain has a flowchart.
    pub compact_states: Box<[CompactState]>,
    pub occupied: LaneSet,
    /// The agents that think in this tick.
    pub due: LaneSet,
    pub suspended: LaneSet,
    pub paused: LaneSet,
    /// Agents whose detail level lets them think only now and then.
    pub slow: LaneSet,
    /// Slow agents whose next think is due.
    pub ready: LaneSet,
    /// No later than the earliest alarm of a sleeping agent.
    pub next_alarm: Time,
    pub data: AgentData,
    pub systems: <Catalog as FeatureTypes>::BlockStates,
    /// Its position among the crowd's blocks.
    pub index: u32,
    /// Agents whose matrix is frozen.
    pub frozen: LaneSet,
    /// Includes every bit of every settled agent's dependency mask. It may have more.
    pub all_masks: DirtyMask,
    /// What each check that is no condition found in each settled agent's last think.
    pub found: Vec<Lanes>,
    pub kept: KeptSheet,
    /// The agents whose detail level lets them think in this tick, and that are not paused.
    pub may_think: LaneSet,
    /// The agents that were due in this tick, and for which a check or the flowchart has stood in for a turn.
    pub confirmed: LaneSet,
    /// The agents that fell asleep or settled having seen a claim. Only their entries of `watches` count.
    pub watching: LaneSet,
    /// Empty unless the brain takes turns.
    pub watches: Vec<Option<Watch>>,
    /// One status for each node, agent after agent. `memory` holds the nodes' words in the same way.
    pub statuses: Vec<NodeStatus>,
    pub memory: Vec<u64>,
    pub states: Vec<BrainState>,
    /// The arguments of each charted agent's action. Empty unless the flowchart has any.
    pub charted_arguments: Vec<Arguments>,
    pub alarms: [Time; LANES],
    pub masks: [DirtyMask; LANES],
    /// The bits of each agent's mask that no check by column covers. A change to one of them forces a walk.
    pub unchecked_masks: [DirtyMask; LANES],
    /// The checks that each settled agent has reached, and those of them that are conditions and held. Empty if
    /// every check is a node's.
    pub findings: Vec<[u32; 2]>,
}

impl Block {
    pub(crate) fn new(project: &Project, character: u32) -> Self {
        let (layout, program) = (project.layout(Scope::Agent), &project.character(character).program);
        Self {
            occupied: 0,
            awake: 0,
            reported: 0,
            settled: 0,
            suspended: 0,
            paused: 0,
            slow: 0,
            ready: 0,
            index: 0,
            frozen: 0,
            charted: 0,
            due: 0,
            all_masks: DirtyMask::NOTHING,
            next_alarm: NEVER,
            alarms: [NEVER; LANES],
            masks: [DirtyMask::NOTHING; LANES],
            unchecked_masks: [DirtyMask::NOTHING; LANES],
            found: vec![[0.0; LANES]; program.sheet.others().count()],
            findings: vec![
                [0; 2];
                if program.sheet.checks.iter().all(|check| matches!(check, ColumnCheck::Node(_))) {
                    0
                } else {
                    LANES
                }
            ],
            kept: KeptSheet::new(program),
            may_think: 0,
            watching: 0,
            confirmed: 0,
            watches: vec![None; if program.takes_turns { LANES } else { 0 }],
            data: AgentData {
                character,
                columns: vec![[0.0; LANES]; layout.columns.len()],
                stamps: vec![[NEVER; LANES]; layout.stamps as usize],
                felt_at: [0; LANES],
                calm_at: [0; LANES],
                profiles: Vec::new(),
            },
            systems: ForBlock::for_block(project),
            statuses: Vec::new(),
            memory: Vec::new(),
            states: Vec::new(),
            charted_arguments: vec![
                Arguments::default();
                if program.flowchart.as_ref().is_some_and(|chart| chart.has_arguments) {
                    LANES
                } else {
                    0
                }
            ],
            compact_states: vec![CompactState::default(); if program.flowchart.is_some() { LANES } else { 0 }].into(),
        }
    }

    /// Puts a new agent in the first free lane, which there must be.
    pub(crate) fn admit(&mut self, project: &Project, profile: Profile, state: BrainState) -> usize {
        let character = project.character(self.data.character);
        let brain = &character.program.brain;
        let lane = self.occupied.trailing_ones() as usize;
        if lane == self.states.len() {
            self.data.profiles.push(profile);
            self.states.push(state);
            self.statuses.resize((lane + 1) * brain.nodes.len(), NodeStatus::IDLE);
            self.memory.resize((lane + 1) * brain.memory_words, 0);
            if lane + 1 == LANES {
                self.statuses.shrink_to_fit();
                self.memory.shrink_to_fit();
            }
        } else {
            (self.data.profiles[lane], self.states[lane]) = (profile, state);
            self.statuses[row(lane, brain.nodes.len())].fill(NodeStatus::IDLE);
            self.memory[row(lane, brain.memory_words)].fill(0);
        }
        let defaults = &project.layout(Scope::Agent).columns;
        self.data.columns.iter_mut().zip(defaults).for_each(|(column, default)| column[lane] = *default);
        character.columns.iter().for_each(|(&column, &first)| self.data.columns[column][lane] = first);
        self.data.stamps.iter_mut().for_each(|stamps| stamps[lane] = NEVER);
        self.occupied |= 1 << lane;
        self.attend(lane);
        lane
    }

    /// Makes the agent in this lane a copy of one of the same character, which is awake and has no search in flight.
    pub(crate) fn copy_agent(&mut self, project: &Project, lane: usize, from: &Self, own: usize) {
        let (data, brain) = (&mut self.data, &project.character(from.data.character).program.brain);
        data.columns.iter_mut().zip(&from.data.columns).for_each(|(column, from)| column[lane] = from[own]);
        data.stamps.iter_mut().zip(&from.data.stamps).for_each(|(stamps, from)| stamps[lane] = from[own]);
        (data.felt_at[lane], data.calm_at[lane]) = (from.data.felt_at[own], from.data.calm_at[own]);
        data.profiles[lane].clone_from(&from.data.profiles[own]);
        self.statuses[row(lane, brain.nodes.len())].copy_from_slice(&from.statuses_of(project, own));
        self.memory[row(lane, brain.memory_words)].copy_from_slice(from.memory_of(project, own));
        let (runs, chance) = (from.runs_of(project, own).collect(), from.states[own].chance.clone());
        self.states[lane] = BrainState { runs, last_serial: from.last_serial(own), chance };
        self.wake(lane);
    }

    pub(crate) fn vacate(&mut self, lane: usize) {
        for set in [
            &mut self.occupied,
            &mut self.awake,
            &mut self.reported,
            &mut self.settled,
            &mut self.suspended,
            &mut self.paused,
            &mut self.slow,
            &mut self.ready,
            &mut self.frozen,
            &mut self.charted,
            &mut self.watching,
        ] {
            assign(set, lane, false);
        }
        self.data.profiles[lane] = Profile::default();
        self.states[lane].runs.clear();
        self.charted_arguments.get_mut(lane).map(std::mem::take);
    }

    /// The agents for which a sheet gives the right results. It knows nothing of frozen rows.
    #[inline(always)]
    pub(crate) fn served_by(&self, sheet: &Sheet) -> LaneSet {
        if sheet.reads_derived { self.occupied & !self.frozen } else { self.occupied }
    }

    #[inline(always)]
    pub(crate) fn view<'a>(&'a self, project: &'a Project, world: &'a World, lane: usize) -> View<'a> {
        View { project, world, data: &self.data, lane }
    }

    /// All idle while the agent is charted.
    pub(crate) fn stored_statuses(&self, project: &Project, lane: usize) -> &[NodeStatus] {
        &self.statuses[row(lane, project.character(self.data.character).program.brain.nodes.len())]
    }

    pub(crate) fn memory_of(&self, project: &Project, lane: usize) -> &[u64] {
        &self.memory[row(lane, project.character(self.data.character).program.brain.memory_words)]
    }

    #[inline(always)]
    pub(crate) fn wake(&mut self, lane: usize) {
        self.awake |= 1 << lane;
        self.settled &= !(1 << lane);
    }

    /// Has an agent think in the next tick, whatever its detail level.
    pub(crate) fn attend(&mut self, lane: usize) {
        self.wake(lane);
        self.ready |= 1 << lane;
    }

    #[inline(always)]
    pub(crate) fn wake_for(&mut self, lane: usize, changed: DirtyMask) {
        self.awake |= u64::from(self.masks[lane].overlaps(changed)) << lane;
        if self.settled >> lane & 1 == 1 && self.unchecked_masks[lane].overlaps(changed) {
            self.wake(lane);
        }
    }
}

/// What the systems keep for a new block.
pub(crate) trait ForBlock {
    fn for_block(project: &Project) -> Self;
}
