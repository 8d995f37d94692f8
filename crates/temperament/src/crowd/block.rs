//! Up to 64 agents of one character, stored by column.

use super::commons::Place;
use super::reader::View;
use super::search::Planning;
use super::standing::Standing;
use super::worker::KeptSheet;
use super::world::World;
use crate::decide::{BrainState, Ledger, Mark, NodeIndex};
use crate::definitions::{Project, Scope, Sheet};
use crate::formula::{LANES, Lanes, Watch};
use crate::value::time::NEVER;
use crate::value::{AgentId, Time};

/// One bit for each agent of a block.
pub(super) type LaneSet = u64;

/// The lanes of a set, in order.
#[inline(always)]
pub(super) fn lanes(mut set: LaneSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (set != 0).then(|| set.trailing_zeros() as usize % LANES)?;
        set &= set - 1;
        Some(lane)
    })
}

#[inline(always)]
pub(super) fn assign(set: &mut LaneSet, lane: usize, member: bool) {
    *set = *set & !(1 << lane) | u64::from(member) << lane;
}

/// Where an agent is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(transparent)]
pub(super) struct Seat(u32);

impl Seat {
    pub(super) fn new(block: usize, lane: usize) -> Self {
        Self((block * LANES + lane) as u32)
    }

    #[inline(always)]
    pub(super) fn block(self) -> usize {
        self.0 as usize / LANES
    }

    #[inline(always)]
    pub(super) fn lane(self) -> usize {
        self.0 as usize % LANES
    }
}

/// State that most agents never need, kept out of line.
#[derive(Debug, Default)]
pub(super) struct Extras {
    pub ledger: Ledger,
    pub relations: Option<Box<crate::social::Relations>>,
    /// The handles in each list of entities.
    pub lists: Vec<Vec<u32>>,
    pub planning: Planning,
    pub reservations: Vec<(NodeIndex, Place)>,
    /// While a detail level freezes the matrix: each row's value, by its position among the derived formulas.
    pub frozen_rows: Vec<(u32, f32)>,
    pub life: Option<Box<super::inner::Life>>,
}

#[derive(Debug, Default)]
pub(super) struct Profile {
    pub id: AgentId,
    /// Its place in agent order.
    pub order: u64,
    /// The emotions that may be away from rest, each on the bit of its position modulo 64.
    pub moving: u64,
    pub group: u32,
    pub map: Option<u32>,
    pub detail: u8,
    /// Whether the game finds its routes.
    pub game_routes: bool,
    pub extras: Option<Box<Extras>>,
}

impl Profile {
    pub(super) fn extras_mut(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }
}

/// What formulas read of a block's agents.
#[derive(Debug)]
#[repr(C)]
pub(super) struct Minds {
    pub columns: Vec<Lanes>,
    pub character: u32,
    pub profiles: Vec<Profile>,
    pub stamps: Vec<[Time; LANES]>,
    /// When each agent's emotions last changed other than by decay.
    pub felt_at: [Time; LANES],
    /// When every emotion that each agent's decisions read will have come to rest.
    pub calm_at: [Time; LANES],
}

/// The fields that every tick and every call of the game read come first, so that they share few cache lines.
#[derive(Debug)]
#[repr(C, align(64))]
pub(super) struct Block {
    pub awake: LaneSet,
    /// Agents with an outcome that their tree has not taken yet.
    pub reported: LaneSet,
    /// Agents for which a check by column can stand in for a think.
    pub settled: LaneSet,
    /// Agents whose tree state is their standing.
    pub charted: LaneSet,
    /// Empty unless the brain has a flowchart.
    pub standings: Box<[Standing]>,
    pub occupied: LaneSet,
    /// The agents that think in this tick.
    pub due: LaneSet,
    pub suspended: LaneSet,
    /// Agents whose detail level lets them think only now and then.
    pub slow: LaneSet,
    /// Slow agents whose time has come.
    pub ready: LaneSet,
    /// No later than the earliest alarm of a sleeping agent.
    pub next_alarm: Time,
    pub minds: Minds,
    pub life: super::inner::BlockLife,
    /// Agents whose matrix is frozen.
    pub frozen: LaneSet,
    /// Holds all that any settled agent watches.
    pub ever_watched: Watch,
    /// What each check found in each settled agent's last think.
    pub found: Vec<Lanes>,
    pub kept: KeptSheet,
    /// Each agent's marks, one after another, and likewise its slots.
    pub marks: Vec<Mark>,
    pub slots: Vec<u64>,
    pub states: Vec<BrainState>,
    pub alarms: [Time; LANES],
    pub watches: [Watch; LANES],
    /// The part of each watch that no check covers.
    pub unchecked_watches: [Watch; LANES],
}

impl Block {
    pub(super) fn new(project: &Project, character: u32) -> Self {
        let (layout, program) = (project.layout(Scope::Agent), &project.character(character).program);
        Self {
            occupied: 0,
            awake: 0,
            reported: 0,
            settled: 0,
            suspended: 0,
            slow: 0,
            ready: 0,
            frozen: 0,
            charted: 0,
            due: 0,
            ever_watched: Watch::NOTHING,
            next_alarm: NEVER,
            alarms: [NEVER; LANES],
            watches: [Watch::NOTHING; LANES],
            unchecked_watches: [Watch::NOTHING; LANES],
            found: vec![[0.0; LANES]; program.sheet.checks.len()],
            kept: KeptSheet::new(program),
            minds: Minds {
                character,
                columns: vec![[0.0; LANES]; layout.columns.len()],
                stamps: vec![[NEVER; LANES]; layout.stamps as usize],
                felt_at: [0; LANES],
                calm_at: [0; LANES],
                profiles: Vec::new(),
            },
            life: super::inner::BlockLife::new(project),
            marks: Vec::new(),
            slots: Vec::new(),
            states: Vec::new(),
            standings: vec![Standing::default(); if program.flowchart.is_some() { LANES } else { 0 }].into(),
        }
    }

    /// Puts a new agent in the first free lane, which there must be.
    pub(super) fn admit(&mut self, project: &Project, profile: Profile, state: BrainState) -> usize {
        let character = project.character(self.minds.character);
        let brain = &character.program.brain;
        let lane = self.occupied.trailing_ones() as usize;
        if lane == self.states.len() {
            self.minds.profiles.push(profile);
            self.states.push(state);
            self.marks.resize((lane + 1) * brain.nodes.len(), Mark::IDLE);
            self.slots.resize((lane + 1) * brain.slot_count, 0);
            if lane + 1 == LANES {
                self.marks.shrink_to_fit();
                self.slots.shrink_to_fit();
            }
        } else {
            (self.minds.profiles[lane], self.states[lane]) = (profile, state);
            self.marks[row(lane, brain.nodes.len())].fill(Mark::IDLE);
            self.slots[row(lane, brain.slot_count)].fill(0);
        }
        let defaults = &project.layout(Scope::Agent).columns;
        self.minds.columns.iter_mut().zip(defaults).for_each(|(column, default)| column[lane] = *default);
        character.columns.iter().for_each(|(&column, &first)| self.minds.columns[column][lane] = first);
        self.minds.stamps.iter_mut().for_each(|stamps| stamps[lane] = NEVER);
        self.occupied |= 1 << lane;
        self.attend(lane);
        lane
    }

    pub(super) fn vacate(&mut self, lane: usize) {
        for set in [
            &mut self.occupied,
            &mut self.awake,
            &mut self.reported,
            &mut self.settled,
            &mut self.suspended,
            &mut self.slow,
            &mut self.ready,
            &mut self.frozen,
            &mut self.charted,
        ] {
            assign(set, lane, false);
        }
        self.minds.profiles[lane] = Profile::default();
        self.states[lane].runs.clear();
    }

    /// The agents for which a sheet gives the right results. It knows nothing of frozen rows.
    #[inline(always)]
    pub(super) fn served_by(&self, sheet: &Sheet) -> LaneSet {
        if sheet.reads_derived { self.occupied & !self.frozen } else { self.occupied }
    }

    #[inline(always)]
    pub(super) fn view<'a>(&'a self, project: &'a Project, world: &'a World, lane: usize) -> View<'a> {
        View { project, world, minds: &self.minds, lane }
    }

    /// All idle while the agent is charted.
    pub(super) fn stored_marks(&self, project: &Project, lane: usize) -> &[Mark] {
        &self.marks[row(lane, project.character(self.minds.character).program.brain.nodes.len())]
    }

    pub(super) fn slots_of(&self, project: &Project, lane: usize) -> &[u64] {
        &self.slots[row(lane, project.character(self.minds.character).program.brain.slot_count)]
    }

    #[inline(always)]
    pub(super) fn wake(&mut self, lane: usize) {
        self.awake |= 1 << lane;
        self.settled &= !(1 << lane);
    }

    /// Has an agent think in the next tick, whatever its detail level.
    pub(super) fn attend(&mut self, lane: usize) {
        self.wake(lane);
        self.ready |= 1 << lane;
    }

    #[inline(always)]
    pub(super) fn wake_for(&mut self, lane: usize, changed: Watch) {
        self.awake |= u64::from(self.watches[lane].overlaps(changed)) << lane;
        if self.settled >> lane & 1 == 1 && self.unchecked_watches[lane].overlaps(changed) {
            self.wake(lane);
        }
    }
}

/// One agent's part of an array that has `length` items for each.
#[inline(always)]
pub(super) fn row(lane: usize, length: usize) -> std::ops::Range<usize> {
    lane * length..(lane + 1) * length
}
