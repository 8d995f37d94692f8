//! Agents' inner lives: states, notices, and the processes that step on a fixed grid of game time.

mod clock;
mod controls;
mod experience;
mod feedback;
mod heat;
mod impulses;
mod leaders;
mod neighbours;
mod notices;
mod report;
mod shifts;
mod slow;
mod space;
mod states;
mod witnesses;

pub(super) use feedback::Feedback;
pub use report::{DriftCause, DriftReport, FeelingReport, MindReport};

use super::block::{LaneSet, Seat, row};
use super::editor::{Access, Editor};
use super::reader::{Reader, View};
use crate::appraisal::{Habits, Regards};
use crate::decide::Command;
use crate::definitions::{InnerInput, KeyKind, Project, Spike};
use crate::formula::LANES;
use crate::formula::maths::clamp;
use crate::mind::Drift;
use crate::value::{EntityId, Time, stir, time};

/// The part of an inner life that most agents never need.
#[derive(Clone, Debug, Default)]
pub(super) struct Life {
    /// The rest values that a scene has set, by emotion.
    pub scene: Vec<(u32, f32)>,
    pub watches: Vec<notices::Lookout>,
    /// By position among the traits that can drift.
    pub drifts: Vec<(u32, Drift)>,
    pub regards: Regards,
    pub habits: Habits,
    pub leads: bool,
}

/// What a block keeps of its agents' inner lives besides their columns.
#[derive(Debug)]
pub(super) struct BlockLife {
    /// Each agent's causes for each emotion, one agent after another.
    causes: Vec<u16>,
    /// Holds every agent that has a [`Life`].
    tended: LaneSet,
    /// Holds every agent that the game watches.
    watched: LaneSet,
    /// Holds every agent whose state the game has yet to hear of.
    pub untold: LaneSet,
    /// From this time on, no emotion in the block moves by itself.
    pub settles_at: Time,
}

impl BlockLife {
    pub(super) fn new(project: &Project) -> Self {
        let words = LANES * project.emotions.len() * project.inner.packing.words();
        Self { causes: vec![0; words], tended: 0, watched: 0, untold: 0, settles_at: 0 }
    }

    /// The latest first.
    pub(super) fn causes(
        &self,
        project: &Project,
        lane: usize,
        emotion: u32,
    ) -> impl DoubleEndedIterator<Item = u32> + use<> {
        project.inner.packing.read(&self.causes[Self::words(project, lane, emotion)])
    }

    #[inline(always)]
    fn words(project: &Project, lane: usize, emotion: u32) -> std::ops::Range<usize> {
        row(lane * project.emotions.len() + emotion as usize, project.inner.packing.words())
    }

    #[inline(always)]
    pub(super) fn causes_mut(&mut self, project: &Project, lane: usize, emotion: u32) -> &mut [u16] {
        &mut self.causes[Self::words(project, lane, emotion)]
    }
}

/// Working space, which is never saved.
#[derive(Debug, Default)]
pub(super) struct InnerScratch {
    /// Each with its agent's place in agent order, and its own among the notices.
    notices: Vec<(u64, usize, Command)>,
    index: space::SpatialIndex,
    /// For each block, the agents of the shift that is working.
    on_shift: Vec<LaneSet>,
    /// The `on_enter` events that are due, each with its agent's place in agent order.
    entries: Vec<(u32, u64, Seat)>,
    pub feedback: Vec<Feedback>,
}

impl<'a> View<'a> {
    #[inline(always)]
    pub(super) fn life(self) -> Option<&'a Life> {
        self.extras()?.life.as_deref()
    }

    fn liking(self, person: EntityId) -> f32 {
        self.life().map_or(0.0, |life| life.regards.liking(person))
    }

    fn directed(self, person: EntityId, emotion: u32) -> f32 {
        self.life().map_or(0.0, |life| life.regards.feeling(person, emotion, self.world.now))
    }

    pub(in crate::crowd) fn is_leader(self) -> bool {
        self.life().is_some_and(|life| life.leads)
    }

    #[inline(always)]
    pub(super) fn spike(self, spike: &Spike) -> f32 {
        spike.after(self.column(spike.column), time::elapsed(self.minds.felt_at[self.lane], self.world.now))
    }
}

impl Reader<'_> {
    pub(super) fn inner(&mut self, input: InnerInput) -> f32 {
        let view = self.view;
        let mut person = |holder| Some(view.world.entities.get(self.read(holder))?.id);
        match input {
            InnerInput::Spike(spike) => view.spike(&view.project.inner.spikes[spike as usize]),
            InnerInput::IsLeader => f32::from(u8::from(view.is_leader())),
            InnerInput::Liking(holder) => person(holder).map_or(0.0, |person| view.liking(person)),
            InnerInput::Directed(holder, emotion) => {
                person(holder).map_or(0.0, |person| view.directed(person, emotion))
            }
        }
    }
}

impl<W: Access> Editor<'_, W> {
    pub(super) fn life(&mut self) -> &mut Life {
        self.block.life.tended |= 1 << self.lane;
        self.profile().extras_mut().life.get_or_insert_default()
    }

    fn like(&mut self, person: EntityId, liking: f32) {
        self.life().regards.set_liking(person, liking);
        let life = self.block.minds.profiles[self.lane].extras_mut().life.get_or_insert_default();
        life.regards.trim_likings(|person| self.world.entities.handle(person).is_err());
    }

    /// Gives a new agent traits of its own. Each depends only on the seed, the agent's number and the trait's name.
    pub(super) fn vary_traits(&mut self, seed: u64) {
        let spreads = &self.project.character(self.block.minds.character).nature.spreads;
        for &(index, spread) in spreads {
            let key = &self.project.keys[index];
            let KeyKind::Trait(range) = key.kind else { continue };
            let bits = [seed, self.profile().order, self.project.keys.id(index)].into_iter().fold(0, stir);
            let either_way = (bits >> 40) as f32 / (1 << 23) as f32 - 1.0;
            let value = &mut self.block.minds.columns[key.column as usize][self.lane];
            *value = clamp(*value + spread * either_way, range.low, range.high);
        }
        if !spreads.is_empty() {
            self.come_to_life();
        }
    }

    /// Puts a new agent at rest and in its first state, which is no news to the game.
    pub(super) fn come_to_life(&mut self) {
        self.calm();
        self.enter_first_state();
    }
}
