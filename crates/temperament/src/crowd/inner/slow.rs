//! The slower layers of a mind: the mood, and traits that drift.

use smallvec::SmallVec;

use super::clock::Step;
use crate::crowd::Crowd;
use crate::crowd::block::{Seat, lanes};
use crate::crowd::board::Edit;
use crate::crowd::editor::{Access, Editor};
use crate::crowd::feelings::emotions_in;
use crate::definitions::KeyKind;
use crate::mind::Drift;

impl Crowd {
    pub(super) fn step_moods(&mut self, step: Step) {
        for index in 0..self.blocks.len() {
            let (project, block) = (&self.definitions.project, &self.blocks[index]);
            let is_shifted = project.inner.mood.iter().any(|axis| {
                block.minds.columns[project.keys[axis.shift].column as usize].iter().any(|&shift| shift != 0.0)
            });
            if is_shifted || self.world.now < block.life.settles_at {
                for lane in lanes(block.occupied) {
                    self.editor_at(Seat::new(index, lane)).step_mood(step.seconds);
                }
            }
        }
    }

    /// Each agent's turn comes at a different step of the slow round.
    pub(super) fn step_drift(&mut self, step: Step) {
        for index in 0..self.blocks.len() {
            for lane in lanes(self.blocks[index].life.tended & self.blocks[index].occupied) {
                let mut editor = self.editor_at(Seat::new(index, lane));
                if step.slow_rounds(editor.profile().order) > 0 && editor.follow_drift() {
                    editor.follow_traits();
                }
            }
        }
    }
}

impl<W: Access> Editor<'_, W> {
    fn step_mood(&mut self, seconds: f32) {
        let view = self.view();
        let felt: SmallVec<[(u32, f32); 16]> = emotions_in(self.project, view.profile().moving)
            .map(|emotion| (emotion, view.emotion(emotion) - view.feeling(emotion).rest))
            .filter(|&(_, excess)| excess > 0.0)
            .collect();
        for axis in &self.project.inner.mood {
            let shift = self.view().column(self.project.keys[axis.shift].column as usize);
            if shift != 0.0 || !felt.is_empty() {
                let rest = self.read(&[], |reader| reader.number(&axis.rest));
                self.apply(axis.shift, Edit::Set([axis.shift_after(seconds, rest, shift, &felt); 4]));
            }
        }
    }

    /// `drift` is a position among the traits that can drift.
    pub(super) fn push_trait(&mut self, drift: u32, event: u32, amount: f32) {
        let (project, now) = (self.project, self.world.now);
        let (key, rule) = &project.inner.drift[drift as usize];
        let KeyKind::Trait(range) = project.keys[*key].kind else { return };
        if amount == 0.0 || !amount.is_finite() {
            return;
        }
        let inborn = self.view().column(project.keys[*key].column as usize);
        let drifts = &mut self.life().drifts;
        let position = drifts.iter().position(|(own, _)| *own == drift).unwrap_or_else(|| {
            drifts.push((drift, Drift::new(inborn)));
            drifts.len() - 1
        });
        drifts[position].1.push(rule, range, event, amount, now);
        self.follow_drift();
    }

    /// Brings the drifting traits up to now, and gives whether any changed.
    fn follow_drift(&mut self) -> bool {
        let (project, now, mut changed) = (self.project, self.world.now, false);
        for position in 0..self.view().life().map_or(0, |life| life.drifts.len()) {
            let (which, drift) = &self.life().drifts[position];
            let (key, rule) = &project.inner.drift[*which as usize];
            let KeyKind::Trait(range) = project.keys[*key].kind else { continue };
            let value = drift.value(rule, range, now);
            changed |= value != self.view().column(project.keys[*key].column as usize);
            self.apply(*key, Edit::Set([value; 4]));
        }
        changed
    }

    /// Follows up a trait that the game has set. It is the inborn value from now on.
    pub(in crate::crowd) fn trait_was_set(&mut self, key: u32) {
        let drift = &self.project.inner.drift;
        if self.view().life().is_some() {
            self.life().drifts.retain(|(which, _)| drift[*which as usize].0 != key);
        }
        self.follow_traits();
    }

    fn follow_traits(&mut self) {
        if self.view().character().varying_emotions.is_empty() { self.review_state() } else { self.feel(&[]) }
    }
}
