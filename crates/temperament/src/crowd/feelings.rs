//! Changing an agent's emotions. Each change starts their decay afresh from the values at that moment.

use smallvec::SmallVec;

use super::block::lanes;
use super::editor::Editor;
use crate::formula::Watch;
use crate::formula::maths::unit;
use crate::mind::{Decay, Feeling};
use crate::value::time;

#[derive(Clone, Copy, Debug)]
pub(super) enum Shift {
    By(f32),
    To(f32),
}

fn bit(emotion: u32) -> u64 {
    1 << (emotion % 64)
}

impl Editor<'_> {
    /// Puts every emotion at rest.
    pub(super) fn calm(&mut self) {
        for emotion in 0..self.project.emotions.len() as u32 {
            let (rest, rate) = self.read_tuning(emotion);
            self.store(emotion, 0, &[rest, rest, rate]);
            self.block.life.causes_mut(self.project, self.lane, emotion).fill(0);
        }
        self.project.inner.spikes.iter().for_each(|spike| self.block.minds.columns[spike.column][self.lane] = 0.0);
        self.block.minds.felt_at[self.lane] = self.world.now;
        let profile = self.profile();
        (profile.moving, profile.calm_at) = (0, 0);
        self.block.wake_for(self.lane, Watch::EMOTIONS);
    }

    /// An emotion's rest value and rate, by the scene's mood or else the character's formulas.
    fn read_tuning(&mut self, emotion: u32) -> (f32, f32) {
        let tuning = &self.project.character(self.block.minds.character).emotions[emotion as usize];
        let scene = self.view().life().and_then(|life| life.scene.iter().copied().find(|(set, _)| *set == emotion));
        let (rest, rate) = self.read(&[], |reader| {
            let rest = scene.map_or_else(|| reader.number(&tuning.rest), |(_, rest)| rest);
            (rest, tuning.decay.rate(reader.number(&tuning.pace)))
        });
        (unit(rest), rate)
    }

    #[inline(always)]
    fn store(&mut self, emotion: u32, offset: usize, numbers: &[f32]) {
        let columns = self.block.minds.columns[self.project.emotions[emotion as usize].columns()][offset..].iter_mut();
        columns.zip(numbers).for_each(|(column, number)| column[self.lane] = *number);
    }

    /// Brings the emotions up to now, reads rest and decay again, and then shifts them.
    pub(super) fn feel(&mut self, shifts: &[(u32, Shift)]) {
        self.change_feelings(&self.project.character(self.block.minds.character).varying_emotions, None, shifts);
    }

    /// [`feel`](Self::feel), with a cause for explanations: an event, or another of the project's causes.
    pub(super) fn feel_because(&mut self, cause: u32, shifts: &[(u32, Shift)]) {
        self.change_feelings(&self.project.character(self.block.minds.character).varying_emotions, Some(cause), shifts);
    }

    /// [`feel`](Self::feel) where the game may have changed any emotion's rest value.
    pub(super) fn retune(&mut self, shifts: &[(u32, Shift)]) {
        let every_emotion: SmallVec<[u32; 16]> = (0..self.project.emotions.len() as u32).collect();
        self.change_feelings(&every_emotion, Some(self.project.inner.set_by_game), shifts);
    }

    fn change_feelings(&mut self, retuned: &[u32], cause: Option<u32>, shifts: &[(u32, Shift)]) {
        let tunings: SmallVec<[_; 16]> = retuned.iter().map(|&emotion| self.read_tuning(emotion)).collect();
        let mut touched = self.profile().moving;
        for emotion in self.emotions_in(touched) {
            let level = self.view().emotion(emotion);
            self.store(emotion, 0, &[level]);
        }
        for spike in &self.project.inner.spikes {
            self.block.minds.columns[spike.column][self.lane] = self.view().spike(spike);
        }
        self.block.minds.felt_at[self.lane] = self.world.now;
        for (&emotion, (rest, rate)) in retuned.iter().zip(tunings) {
            self.store(emotion, 1, &[rest, rate]);
            touched |= bit(emotion);
        }
        for &(emotion, shift) in shifts {
            self.shift(emotion, shift, cause);
            touched |= bit(emotion);
        }
        self.note_what_moves(touched);
        self.block.wake_for(self.lane, Watch::EMOTIONS);
        self.review_state_after_feeling();
    }

    #[inline(always)]
    pub(super) fn emotions_in(&self, set: u64) -> impl Iterator<Item = u32> + use<> {
        let count = self.project.emotions.len() as u32;
        let (mut firsts, mut next) = (lanes(set), count);
        std::iter::from_fn(move || {
            next = if next + 64 < count { next + 64 } else { firsts.next()? as u32 };
            Some(next)
        })
    }

    #[inline(always)]
    fn shift(&mut self, emotion: u32, shift: Shift, cause: Option<u32>) {
        let (inner, Feeling { level: before, rest, .. }) = (&self.project.inner, self.view().feeling(emotion));
        let wanted = match shift {
            Shift::By(impulse) => before + impulse,
            Shift::To(level) => level,
        };
        // Infinite impulses that cancel out must not reach the columns, from where they would spread.
        let level = if wanted.is_nan() { before } else { unit(wanted) };
        self.store(emotion, 0, &[level]);
        for spike in inner.spikes.iter().filter(|spike| spike.emotion == emotion) {
            let rise = &mut self.block.minds.columns[spike.column][self.lane];
            *rise = unit(*rise + (level - before));
        }
        let causes = self.block.life.causes_mut(self.project, self.lane, emotion);
        if before == rest || matches!(shift, Shift::To(_)) {
            causes.fill(0);
        }
        let is_away_from_rest = matches!(shift, Shift::To(_)) || (wanted - before) * (level - rest) > 0.0;
        if let Some(cause) = cause.filter(|_| is_away_from_rest) {
            inner.packing.note(causes, cause);
        }
    }

    /// Works out which of these emotions are away from rest, and for how long.
    #[inline(always)]
    pub(super) fn note_what_moves(&mut self, touched: u64) {
        let view = self.view();
        let (mut moving, mut decisive_for, mut any_for) = (0, 0.0_f32, 0.0_f32);
        for emotion in self.emotions_in(touched) {
            let feeling = view.feeling(emotion);
            let seconds = view.character().emotions[emotion as usize].decay.settles_within(feeling);
            moving |= if feeling.level == feeling.rest { 0 } else { bit(emotion) };
            any_for = any_for.max(seconds);
            if self.project.emotions[emotion as usize].decisive {
                decisive_for = decisive_for.max(seconds);
            }
        }
        for spike in &self.project.inner.spikes {
            let feeling = Feeling { level: view.column(spike.column), rest: 0.0, rate: spike.fade };
            decisive_for = decisive_for.max(Decay::Linear.settles_within(feeling));
        }
        if let Some(life) = view.life() {
            decisive_for = decisive_for.max(life.regards.settles_within(view.minds.felt_at[self.lane]));
        }
        let felt_at = self.block.minds.felt_at[self.lane];
        let after = |seconds| felt_at.saturating_add(time::from_formula(seconds));
        self.block.life.settles_at = self.block.life.settles_at.max(after(any_for));
        let profile = self.profile();
        (profile.moving, profile.calm_at) = (moving, after(decisive_for));
    }
}
