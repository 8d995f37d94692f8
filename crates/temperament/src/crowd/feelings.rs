//! Changing an agent's emotions. Each change starts their decay afresh from the values at that moment.

use smallvec::SmallVec;

use super::block::lanes;
use super::editor::Editor;
use crate::formula::Watch;
use crate::formula::maths::unit;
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
        }
        self.block.minds.felt_at[self.lane] = self.world.now;
        let profile = self.profile();
        (profile.moving, profile.calm_at) = (0, 0);
        self.block.wake_for(self.lane, Watch::EMOTIONS);
    }

    /// An emotion's rest value and rate, by the character's formulas.
    fn read_tuning(&mut self, emotion: u32) -> (f32, f32) {
        let tuning = &self.project.character(self.block.minds.character).emotions[emotion as usize];
        self.read(&[], |reader| (unit(reader.number(&tuning.rest)), tuning.decay.rate(reader.number(&tuning.pace))))
    }

    #[inline(always)]
    fn store(&mut self, emotion: u32, offset: usize, numbers: &[f32]) {
        let first = self.project.emotions[emotion as usize].column + offset;
        let columns = self.block.minds.columns[first..].iter_mut();
        columns.zip(numbers).for_each(|(column, number)| column[self.lane] = *number);
    }

    /// Brings the emotions up to now, reads rest and decay again, and then shifts them.
    pub(super) fn feel(&mut self, shifts: &[(u32, Shift)]) {
        let (now, count) = (self.world.now, self.project.emotions.len() as u32);
        let character = self.project.character(self.block.minds.character);
        let emotions_in = |set| lanes(set).flat_map(move |first| (first as u32..count).step_by(64));
        let tunings: SmallVec<[_; 16]> =
            character.varying_emotions.iter().map(|&emotion| self.read_tuning(emotion)).collect();

        let mut touched = self.profile().moving;
        for emotion in emotions_in(touched) {
            let level = self.view().emotion(emotion);
            self.store(emotion, 0, &[level]);
        }
        self.block.minds.felt_at[self.lane] = now;
        for (&emotion, (rest, rate)) in character.varying_emotions.iter().zip(tunings) {
            self.store(emotion, 1, &[rest, rate]);
            touched |= bit(emotion);
        }
        for &(emotion, shift) in shifts {
            let level = match shift {
                Shift::By(impulse) => self.view().feeling(emotion).level + impulse,
                Shift::To(level) => level,
            };
            self.store(emotion, 0, &[unit(level)]);
            touched |= bit(emotion);
        }

        let (mut moving, mut settles_within) = (0, 0.0_f32);
        for emotion in emotions_in(touched) {
            let feeling = self.view().feeling(emotion);
            moving |= if feeling.level == feeling.rest { 0 } else { bit(emotion) };
            if self.project.emotions[emotion as usize].decisive {
                settles_within = settles_within.max(character.emotions[emotion as usize].decay.settles_within(feeling));
            }
        }
        let profile = self.profile();
        (profile.moving, profile.calm_at) = (moving, now.saturating_add(time::from_formula(settles_within)));
        self.block.wake_for(self.lane, Watch::EMOTIONS);
    }
}
