//! What agents do to those near them just by being there. Each rule reads a snapshot, so order does not matter.

use smallvec::SmallVec;

use super::shifts::shift_of;
use super::space::{SpatialIndex, Spot};
use crate::crowd::Crowd;
use crate::crowd::block::{Seat, lanes};
use crate::crowd::board::Edit;
use crate::crowd::editor::Editor;
use crate::crowd::feelings::Shift;
use crate::definitions::{Circle, Contagion, Nearby, Reach};
use crate::formula::maths::{clamp, exp, unit};

/// In a crush, an agent heeds an even sample of about this many of those round it, so that a step stays linear.
const MOST_HEEDED: usize = 96;

/// Contagion leaves an emotion alone that is this close to where it would take it, so that agents can sleep.
const CLOSE_ENOUGH: f32 = 1e-4;

/// Keeps sums of weights finite.
const MOST_EXPRESSIVE: f32 = 1e6;

impl Crowd {
    /// Visits those for whom a rule of this reach steps now.
    fn for_each_agent(&mut self, reach: Reach, mut visit: impl FnMut(Editor, Seat)) {
        for index in 0..self.blocks.len() {
            let agents = if reach.is_within_group() { self.inner.on_shift[index] } else { self.blocks[index].occupied };
            for seat in lanes(agents).map(|lane| Seat::new(index, lane)) {
                visit(self.editor_at(seat), seat);
            }
        }
    }

    /// Fills the index with those whom `describe` keeps, but does not sort it.
    fn survey(
        &mut self,
        index: &mut SpatialIndex,
        reach: Reach,
        mut describe: impl FnMut(&mut Editor, Spot) -> Option<Spot>,
    ) {
        index.clear();
        self.for_each_agent(reach, |mut editor, seat| {
            if let Some(spot) = Spot::of(editor.view(), seat, reach).and_then(|spot| describe(&mut editor, spot)) {
                index.add(editor.view(), spot, reach);
            }
        });
    }

    pub(super) fn step_neighbours(&mut self, seconds: f32) {
        let inner = &self.definitions.project.inner;
        if !inner.nearby.is_empty() || !inner.contagion.is_empty() {
            self.step_shift(0, seconds);
        }
    }

    /// The first shift also takes the rules that reach across groups, for everyone.
    pub(super) fn step_shift(&mut self, shift: usize, seconds: f32) {
        self.inner.on_shift.clear();
        self.inner.on_shift.extend(self.blocks.iter().map(|block| {
            let is_on = |&lane: &usize| shift_of(block.minds.profiles[lane].group) == shift;
            lanes(block.occupied).filter(is_on).fold(0, |set, lane| set | 1 << lane)
        }));
        let (project, mut index) = (self.definitions.project.clone(), std::mem::take(&mut self.inner.index));
        let is_due = |reach: Reach| shift == 0 || reach.is_within_group();
        for nearby in project.inner.nearby.iter().filter(|nearby| is_due(nearby.reach)) {
            self.count_nearby(nearby, &mut index, seconds);
        }
        for contagion in project.inner.contagion.iter().filter(|contagion| is_due(contagion.reach)) {
            self.spread(contagion, &mut index, seconds);
        }
        self.inner.index = index;
    }

    fn count_nearby(&mut self, nearby: &Nearby, index: &mut SpatialIndex, seconds: f32) {
        self.survey(index, nearby.reach, |editor, spot| {
            if nearby.reach.among == Circle::Leader && !editor.view().is_leader() {
                return None;
            }
            let counts = |when| editor.read(&[], |reader| reader.number(when) != 0.0);
            nearby.when.as_ref().is_none_or(counts).then_some(spot)
        });
        index.sort();
        self.for_each_agent(nearby.reach, |mut editor, seat| {
            let count = Spot::of(editor.view(), seat, nearby.reach).map_or(0.0, |spot| {
                index.around(spot, nearby.reach, MOST_HEEDED).fold(0.0, |count, (.., number)| count + number)
            });
            editor.apply(nearby.key, Edit::Set([count; 4]));
            if count > 0.0 {
                editor.be_among(nearby, seconds);
            }
        });
    }

    fn spread(&mut self, contagion: &Contagion, index: &mut SpatialIndex, seconds: f32) {
        let (mut lowest, mut highest, mut is_stirred) = (1.0_f32, 0.0_f32, false);
        self.survey(index, contagion.reach, |editor, spot| {
            let level = editor.view().emotion(contagion.emotion);
            (lowest, highest) = (lowest.min(level), highest.max(level));
            is_stirred |= level > editor.view().feeling(contagion.emotion).rest;
            let weight = editor.read(&[], |reader| reader.number(&contagion.expressiveness));
            Some(spot.showing(level, clamp(weight, 0.0, MOST_EXPRESSIVE)))
        });
        if lowest >= highest && !is_stirred {
            return;
        }
        index.sort();
        self.for_each_agent(contagion.reach, |mut editor, seat| {
            let Some(spot) = Spot::of(editor.view(), seat, contagion.reach) else { return };
            let (mut exposure, mut sum) = (0.0, 0.0);
            for (other, distance, number) in index.around(spot, contagion.reach, MOST_HEEDED) {
                let weight = number * other.weight * (1.0 - distance / contagion.reach.radius);
                (exposure, sum) = (exposure + weight, sum + weight * other.level);
            }
            if exposure > 0.0 {
                editor.catch(contagion, sum / exposure, exposure.min(1.0) * seconds);
            }
        });
    }
}

impl Editor<'_> {
    fn be_among(&mut self, nearby: &Nearby, seconds: f32) {
        let shifts: SmallVec<[(u32, Shift); 8]> = self.read(&[], |reader| {
            let shift = |(emotion, rate): &(u32, _)| {
                let (level, change) = (reader.view.emotion(*emotion), seconds * reader.number(rate));
                (unit(level + change) != level).then_some((*emotion, Shift::By(change)))
            };
            nearby.per_second.iter().filter_map(shift).collect()
        });
        if !shifts.is_empty() {
            self.feel_because(nearby.cause, &shifts);
        }
    }

    /// Moves an emotion toward the neighbours' average, and never past where it is heading.
    fn catch(&mut self, contagion: &Contagion, average: f32, exposure: f32) {
        let (level, rest) = (self.view().emotion(contagion.emotion), self.view().feeling(contagion.emotion).rest);
        let [rate, openness, amplify] = self.read(&[], |reader| {
            [&contagion.rate, &contagion.openness, &contagion.amplify].map(|setting| reader.number(setting).max(0.0))
        });
        let goal = average + unit(amplify) * (level - rest).max(0.0) * (1.0 - average);
        let change = (goal - level) * (1.0 - exp(-rate * openness * exposure));
        if (goal - level).abs() > CLOSE_ENOUGH && change != 0.0 {
            self.feel_because(contagion.cause, &[(contagion.emotion, Shift::By(change))]);
        }
    }
}
