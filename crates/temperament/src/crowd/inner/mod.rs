//! Agents' inner lives: states, notices, and the processes that step on a fixed grid of game time.

mod clock;
mod controls;
mod notices;
mod states;

use super::block::{LaneSet, row};
use super::columns::Columns;
use super::editor::Editor;
use super::reader::{Reader, View};
use crate::decide::Command;
use crate::definitions::{InnerInput, KeyKind, Project, Spike};
use crate::formula::LANES;
use crate::formula::maths::clamp;
use crate::value::{Time, time};

/// The part of an inner life that most agents never need.
#[derive(Clone, Debug, Default)]
pub(super) struct Life {
    /// The rest values that a scene has set, by emotion.
    pub scene: Vec<(u32, f32)>,
    watches: Vec<notices::Lookout>,
}

/// What a block keeps of its agents' inner lives besides their columns.
#[derive(Debug)]
pub(super) struct BlockLife {
    /// Each agent's causes for each emotion, one agent after another.
    causes: Vec<u16>,
    /// Holds every agent that has a [`Life`].
    tended: LaneSet,
    /// Holds every agent whose state the game has yet to hear of.
    untold: LaneSet,
    /// From this time on, no emotion in the block moves by itself.
    pub settles_at: Time,
}

impl BlockLife {
    pub(super) fn new(project: &Project) -> Self {
        let words = LANES * project.emotions.len() * project.inner.packing.words();
        Self { causes: vec![0; words], tended: 0, untold: 0, settles_at: 0 }
    }

    #[inline(always)]
    pub(super) fn causes_mut(&mut self, project: &Project, lane: usize, emotion: u32) -> &mut [u16] {
        &mut self.causes[row(lane * project.emotions.len() + emotion as usize, project.inner.packing.words())]
    }
}

/// Working space, which is never saved.
#[derive(Debug, Default)]
pub(super) struct InnerScratch {
    columns: Columns,
    /// Each with its agent's place in agent order, and its own among the notices.
    notices: Vec<(u64, usize, Command)>,
}

impl<'a> View<'a> {
    #[inline(always)]
    pub(super) fn life(self) -> Option<&'a Life> {
        self.extras()?.life.as_deref()
    }

    #[inline(always)]
    pub(super) fn spike(self, spike: &Spike) -> f32 {
        let elapsed = time::elapsed(self.minds.felt_at[self.lane], self.world.now);
        (self.column(spike.column) - spike.fade * elapsed).max(0.0)
    }
}

impl Reader<'_> {
    pub(super) fn inner(&mut self, input: InnerInput) -> f32 {
        match input {
            InnerInput::Spike(spike) => self.view.spike(&self.view.project.inner.spikes[spike as usize]),
        }
    }
}

impl Editor<'_> {
    fn life(&mut self) -> &mut Life {
        self.block.life.tended |= 1 << self.lane;
        self.profile().extras_mut().life.get_or_insert_default()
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

    /// Follows up a trait that the game has set.
    pub(super) fn trait_was_set(&mut self) {
        if self.view().character().varying_emotions.is_empty() { self.review_state() } else { self.feel(&[]) }
    }
}

/// One round of SplitMix64.
fn stir(state: u64, more: u64) -> u64 {
    let bits = (state ^ more).wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
