//! Changing an agent's emotions. Each change starts their decay afresh from the values at that moment.

use smallvec::SmallVec;

use super::block::lanes;
use super::editor::{Access, Editor};
use crate::definitions::{Emotion, Event, Project};
use crate::formula::maths::unit;
use crate::formula::{LANES, Lanes, Watch};
use crate::mind::{Decay, Feeling, Tuning};
use crate::value::time;

#[derive(Clone, Copy, Debug)]
pub(super) enum Shift {
    By(f32),
    To(f32),
}

fn bit(emotion: u32) -> u64 {
    1 << (emotion % 64)
}

impl<W: Access> Editor<'_, W> {
    /// Puts every emotion at rest.
    pub(super) fn calm(&mut self) {
        for emotion in 0..self.project.emotions.len() as u32 {
            let (rest, rate) = self.read_tuning(emotion);
            self.store(emotion, 0, &[rest, rest, rate]);
            self.block.life.causes_mut(self.project, self.lane, emotion).fill(0);
        }
        self.project.inner.spikes.iter().for_each(|spike| self.block.minds.columns[spike.column][self.lane] = 0.0);
        self.block.minds.felt_at[self.lane] = self.world.now;
        self.block.minds.calm_at[self.lane] = 0;
        self.profile().moving = 0;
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
        (unit(rest + self.strain_on(emotion)), rate)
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
        let mut tunings = SmallVec::<[(f32, f32); 16]>::new();
        retuned.iter().for_each(|&emotion| tunings.push(self.read_tuning(emotion)));
        let mut touched = self.catch_up();
        for (&emotion, &(rest, rate)) in retuned.iter().zip(&tunings) {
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

    /// Stores the present level of each emotion that may have moved, and gives those emotions.
    #[inline(always)]
    fn catch_up(&mut self) -> u64 {
        let (project, minds, lane) = (self.project, &mut self.block.minds, self.lane % LANES);
        let (tunings, moving) = (&project.character(minds.character).emotions, minds.profiles[lane].moving);
        let elapsed = time::elapsed(std::mem::replace(&mut minds.felt_at[lane], self.world.now), self.world.now);
        let columns = &mut minds.columns[..];
        for index in emotions_in(project, moving) {
            let (emotion, tuning) = (&project.emotions[index as usize], &tunings[index as usize]);
            columns[emotion.column][lane] = tuning.decay.value(stored_feeling(columns, lane, emotion, tuning), elapsed);
        }
        for spike in &project.inner.spikes {
            columns[spike.column][lane] = spike.after(columns[spike.column][lane], elapsed);
        }
        moving
    }

    #[inline(always)]
    fn shift(&mut self, emotion: u32, shift: Shift, cause: Option<u32>) {
        let (inner, first) = (&self.project.inner, self.project.emotions[emotion as usize].column);
        let (columns, lane) = (&mut self.block.minds.columns[..], self.lane % LANES);
        let (before, rest) = (columns[first][lane], columns[first + 1][lane]);
        let (wanted, is_forced) = match shift {
            Shift::By(impulse) => (before + impulse, false),
            Shift::To(level) => (level, true),
        };
        // Infinite impulses that cancel out must not reach the columns, from where they would spread.
        let level = if wanted.is_nan() { before } else { unit(wanted) };
        columns[first][lane] = level;
        for spike in inner.spikes.iter().filter(|spike| spike.emotion == emotion) {
            columns[spike.column][lane] = unit(columns[spike.column][lane] + (level - before));
        }
        let cause = cause.filter(|_| is_forced || (wanted - before) * (level - rest) > 0.0);
        inner.packing.note(self.block.life.causes_mut(self.project, lane, emotion), cause, is_forced || before == rest);
    }

    /// Works out which of these emotions are away from rest, and for how long.
    #[inline(always)]
    pub(super) fn note_what_moves(&mut self, touched: u64) {
        let (project, minds, lane) = (self.project, &mut self.block.minds, self.lane % LANES);
        let (tunings, columns) = (&project.character(minds.character).emotions, &minds.columns[..]);
        let (mut moving, mut decisive_for, mut any_for) = (0, 0.0, 0.0);
        let longer = |a: f32, b: f32| if b > a { b } else { a };
        for index in emotions_in(project, touched) {
            let (emotion, tuning) = (&project.emotions[index as usize], &tunings[index as usize]);
            let feeling = stored_feeling(columns, lane, emotion, tuning);
            let seconds = tuning.decay.settles_within(feeling);
            moving |= if feeling.level == feeling.rest { 0 } else { bit(index) };
            any_for = longer(any_for, seconds);
            decisive_for = longer(decisive_for, if emotion.decisive { seconds } else { 0.0 });
        }
        for spike in &project.inner.spikes {
            let feeling = Feeling { level: columns[spike.column][lane], rest: 0.0, rate: spike.fade };
            decisive_for = longer(decisive_for, Decay::Linear.settles_within(feeling));
        }
        let (felt_at, profile) = (minds.felt_at[lane], &mut minds.profiles[lane]);
        if let Some(life) = profile.extras.as_ref().and_then(|extras| extras.life.as_ref()) {
            decisive_for = longer(decisive_for, life.regards.settles_within(felt_at));
        }
        let after = |seconds| felt_at.saturating_add(time::from_formula(seconds));
        (profile.moving, minds.calm_at[lane]) = (moving, after(decisive_for));
        self.block.life.settles_at = self.block.life.settles_at.max(after(any_for));
    }

    /// Loads what this event will read and write, all at once. In a large crowd each lies on a cache line of its own,
    /// and waiting for them one after another would be most of the event's cost.
    #[inline(always)]
    pub(super) fn fetch_for(&mut self, event: &Event) {
        let (block, lane) = (&mut *self.block, self.lane % LANES);
        let columns = &block.minds.columns[..];
        let numbers = event.columns.iter().fold(0, |all, &column| all ^ columns[column as usize][lane].to_bits());
        let cause = event.impulses.first().map(|(emotion, _)| block.life.causes_mut(self.project, lane, *emotion)[0]);
        std::hint::black_box((
            numbers,
            cause,
            block.minds.felt_at[lane],
            block.minds.calm_at[lane],
            block.minds.profiles[lane].moving,
            block.watches[lane],
        ));
    }
}

/// The emotions on these bits.
#[inline(always)]
pub(super) fn emotions_in(project: &Project, set: u64) -> impl Iterator<Item = u32> + use<> {
    let count = project.emotions.len() as u32;
    let (mut firsts, mut next) = (lanes(set), count);
    std::iter::from_fn(move || {
        next = if next + 64 < count { next + 64 } else { firsts.next()? as u32 };
        Some(next)
    })
}

/// An emotion as it stood at the agent's last change of feeling.
#[inline(always)]
pub(super) fn stored_feeling(columns: &[Lanes], lane: usize, emotion: &Emotion, tuning: &Tuning) -> Feeling {
    let number = |offset: usize| columns[emotion.column + offset][lane % LANES];
    Feeling { level: number(0), rest: number(1), rate: if emotion.keeps_rate { number(2) } else { tuning.rate } }
}
