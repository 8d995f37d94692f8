//! Working out what an event would make an agent feel, from its state before the event.

use smallvec::SmallVec;

use crate::appraisal::{self, Stakes};
use crate::crowd::reader::Reader;
use crate::definitions::Event;
use crate::formula::maths::unit;
use crate::mind::MoodAxis;
use crate::value::EntityId;

#[derive(Clone, Copy, Debug)]
pub(super) struct Impulse {
    pub emotion: u32,
    pub amount: f32,
    /// How much of that is about the event's source.
    pub directed: f32,
}

/// At most one for each emotion.
#[derive(Debug, Default)]
pub(super) struct Impulses(pub SmallVec<[Impulse; 16]>);

impl Impulses {
    fn add(&mut self, emotion: u32, amount: f32, directed_share: f32) {
        let directed = amount * directed_share;
        match self.0.iter_mut().find(|known| known.emotion == emotion) {
            _ if amount == 0.0 => {}
            Some(known) => (known.amount, known.directed) = (known.amount + amount, known.directed + directed),
            None => self.0.push(Impulse { emotion, amount, directed }),
        }
    }

    pub(super) fn relevance(&self) -> f32 {
        self.0.iter().map(|impulse| impulse.amount.abs()).sum()
    }
}

impl Reader<'_> {
    /// The event's source, which is the target while its formulas are read.
    pub(super) fn source(&self) -> Option<EntityId> {
        Some(self.view.world.entities.get(self.target as f32)?.id)
    }

    /// The share of its force that an event has kept through its repeats.
    pub(super) fn force(&mut self, event: u32) -> f32 {
        let (view, half_life) = (self.view, self.number(&self.view.character().nature.recovery));
        view.life().map_or(1.0, |life| life.habits.force(event, self.source(), view.world.now, half_life))
    }

    /// `liking` is for whom the event happens to, if that is someone else. Then only its appraisal counts.
    pub(super) fn impulses(&mut self, index: u32, liking: Option<f32>) -> Impulses {
        let (project, character) = (self.view.project, self.view.character());
        let (Event { impulses: wired, effects, .. }, mut impulses) = (&project.events[index], Impulses::default());
        for (emotion, impulse) in wired.iter().filter(|_| liking.is_none()) {
            let is_directed = project.inner.emotions[*emotion as usize].is_read_directed;
            impulses.add(*emotion, self.number(impulse), f32::from(u8::from(is_directed)));
        }
        let mut force = 1.0;
        if let Some(effects) = effects {
            self.appraise(&effects.stakes, liking.unwrap_or(1.0), &mut impulses);
            force = if effects.habituates { self.force(index) } else { 1.0 };
        }
        let mood: SmallVec<[f32; 4]> = project.inner.mood.iter().map(|axis| self.mood(axis)).collect();
        for impulse in &mut impulses.0 {
            let agreement = |(axis, mood): (&MoodAxis, &f32)| {
                axis.colouring * mood * axis.figures[impulse.emotion as usize].unwrap_or(0.0)
            };
            let colour = 1.0 + project.inner.mood.iter().zip(&mood).map(agreement).sum::<f32>();
            let reactivity = self.number(&character.emotions[impulse.emotion as usize].reactivity);
            let scale = force * reactivity * if impulse.amount > 0.0 { colour.max(0.0) } else { 1.0 };
            (impulse.amount, impulse.directed) = (impulse.amount * scale, impulse.directed * scale);
        }
        impulses.0.retain(|impulse| !impulse.amount.is_nan() && !impulse.directed.is_nan());
        impulses
    }

    pub(super) fn mood(&mut self, axis: &MoodAxis) -> f32 {
        let shift = self.view.column(self.view.project.keys[axis.shift].column as usize);
        MoodAxis::value(self.number(&axis.rest), shift)
    }

    fn appraise(&mut self, stakes: &Stakes, care: f32, impulses: &mut Impulses) {
        if stakes.concerns.is_empty() || care == 0.0 {
            return;
        }
        let (inner, nature) = (&self.view.project.inner, &self.view.character().nature);
        let given = |variable| stakes.variables.iter().find(|(own, _)| *own == variable).map(|(_, value)| value);
        let variables: SmallVec<[f32; 8]> = (inner.variables.iter().zip(0..))
            .map(|(default, variable)| unit(self.number(given(variable).unwrap_or(default))))
            .collect();
        for (concern, size, sign) in &stakes.concerns {
            let (importance, change) = (self.number(&nature.concerns[*concern as usize]), sign * self.number(size));
            if importance <= 0.0 || change == 0.0 {
                continue;
            }
            let arguments = appraisal::arguments(importance, change, care, &variables);
            let mut judge = Reader { arguments: &arguments, target: self.target, ..self.view.reader() };
            for reaction in &inner.reactions {
                let directed = reaction.directed.as_ref().map_or(0.0, |share| unit(judge.number(share)));
                impulses.add(reaction.emotion, judge.number(&reaction.impulse), directed);
            }
            self.warnings.extend(judge.warnings);
        }
    }
}
