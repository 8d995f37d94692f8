//! Going through the bindings of one operator in one state, a try at a time, so that a search can pause between any two.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::domain::{Bindings, Operator, Test};
use super::scene::Scene;
use crate::value::Position;

/// Listing this many candidates is as much work as one try.
const LISTED_PER_TRY: usize = 4;

pub(super) enum Try {
    /// The scene's variables pass every test.
    Bound,
    Again,
    Done,
}

#[derive(Debug, Default)]
struct Level {
    /// The candidates still to try, by their distance, their place in the list and their handle.
    queue: BinaryHeap<Reverse<(u32, u32, u32)>>,
    /// How many candidates have led to a step.
    served: usize,
    /// Whether the bound one has.
    is_serving: bool,
}

/// How a test or a choice has fared in a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Record {
    #[default]
    Untried,
    AlwaysFailed,
    Passed,
}

#[derive(Debug, Default)]
pub(super) struct Chooser {
    levels: Vec<Level>,
    /// How many of the levels are open. `None` before the first try.
    depth: Option<usize>,
    bound: Bindings,
    /// Whether an operator's `most` is ignored.
    pub is_wide: bool,
    /// Whether that has left a candidate out.
    pub has_cut: bool,
    /// For each of the domain's wants.
    pub records: Vec<Record>,
}

impl Chooser {
    pub(super) fn restart(&mut self) {
        self.depth = None;
    }

    /// `here` is where the agent is in the scene. Adds what the try took beyond the usual to `work`.
    pub(super) fn next(
        &mut self,
        scene: &mut Scene,
        operator: &Operator,
        here: Option<Position>,
        work: &mut u64,
    ) -> Try {
        let (tests, depth) = match self.depth {
            None => (&operator.tests, *self.depth.insert(0)),
            Some(0) => return Try::Done,
            Some(depth) => {
                let Some(entity) = self.take_candidate(depth - 1, operator.most) else {
                    self.depth = Some(depth - 1);
                    return Try::Again;
                };
                scene.bound = self.bound;
                scene.bind(&operator.choices[depth - 1], entity);
                (&operator.choices[depth - 1].tests, depth)
            }
        };
        self.bound = scene.bound;
        if !self.passes(scene, tests) {
            return Try::Again;
        }
        let Some(choice) = operator.choices.get(depth) else { return Try::Bound };
        // The pile to choose is one near the item, and not one near the hauler.
        let earlier = operator.choices[..depth].iter().rev().find_map(|one| scene.position(scene.bound[one.variable]));
        let candidates = scene.candidates(choice);
        self.note(choice.want, !candidates.is_empty());
        *work += (candidates.len() / LISTED_PER_TRY) as u64;
        self.levels.resize_with(self.levels.len().max(depth + 1), Level::default);
        let level = &mut self.levels[depth];
        let ranked =
            candidates.iter().zip(0..).map(|(&one, place)| (scene.distance(earlier.or(here), one), place, one));
        level.queue.clear();
        level.queue.extend(ranked.map(Reverse));
        (level.served, level.is_serving, self.depth) = (0, false, Some(depth + 1));
        Try::Again
    }

    /// Counts the bound candidates among those that have led to a step.
    pub(super) fn note_step(&mut self) {
        self.levels[..self.depth.unwrap_or(0)].iter_mut().for_each(|level| level.is_serving = true);
    }

    fn take_candidate(&mut self, level: usize, most: usize) -> Option<u32> {
        let level = &mut self.levels[level];
        level.served += usize::from(std::mem::take(&mut level.is_serving));
        let Reverse((.., entity)) = level.queue.pop()?;
        let is_cut = level.served >= most && !self.is_wide;
        self.has_cut |= is_cut;
        (!is_cut).then_some(entity)
    }

    fn passes(&mut self, scene: &mut Scene, tests: &[Test]) -> bool {
        tests.iter().all(|test| self.note(test.want, scene.raw(&test.formula) != 0.0))
    }

    fn note(&mut self, want: usize, holds: bool) -> bool {
        self.records[want] = self.records[want].max(if holds { Record::Passed } else { Record::AlwaysFailed });
        holds
    }
}
