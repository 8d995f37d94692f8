//! One axis of a mood, which emotions pull and time returns to rest.

use crate::definitions::{Column, Sheet};
use crate::formula::Expr;
use crate::formula::maths::{clamp, exp};
use crate::value::KeyIndex;

/// A mood this close to rest, with nothing pulling it, is at rest.
const SNAP: f32 = 1e-4;

#[derive(Clone, Debug)]
pub(crate) struct MoodAxis {
    pub name: std::sync::Arc<str>,
    /// The key that holds the distance from rest, so that the mood follows when traits move its rest point.
    pub shift: KeyIndex,
    pub rest: Expr,
    /// The rate of return, per second.
    pub rate: f32,
    /// The rate at which an emotion at 1 draws the mood to that emotion's figure, per second.
    pub pull: f32,
    /// How much a mood that agrees with an emotion strengthens its impulses.
    pub colouring: f32,
    /// Each emotion's figure on this axis, if it has one.
    pub figures: Vec<Option<f32>>,
}

/// The rest point of every axis.
#[derive(Clone, Debug)]
pub(crate) struct MoodSheet {
    pub sheet: Sheet,
    pub rests: Vec<Column>,
}

impl MoodAxis {
    pub(crate) fn value(rest: f32, shift: f32) -> f32 {
        clamp(rest + shift, -1.0, 1.0)
    }

    /// The distance from rest after `seconds`, with these emotions so far above their own rest all the while.
    pub(crate) fn shift_after(&self, seconds: f32, rest: f32, shift: f32, felt: &[(u32, f32)]) -> f32 {
        let figures = felt.iter().filter_map(|&(emotion, excess)| Some((self.figures[emotion as usize]?, excess)));
        Self::approach(
            seconds,
            shift,
            figures.fold((self.rate, 0.0), |sums, (figure, excess)| self.pulled(sums, rest, figure, excess)),
        )
    }

    /// Adds one emotion to the rate of change and to the draw away from rest.
    #[inline(always)]
    pub(crate) fn pulled(&self, (rate, draw): (f32, f32), rest: f32, figure: f32, excess: f32) -> (f32, f32) {
        (rate + self.pull * excess, draw + self.pull * excess * (figure - clamp(rest, -1.0, 1.0)))
    }

    #[inline(always)]
    pub(crate) fn approach(seconds: f32, shift: f32, (rate, draw): (f32, f32)) -> f32 {
        let goal = draw / rate;
        let next = goal + (shift - goal) * exp(-rate * seconds);
        if !next.is_finite() | ((draw == 0.0) & (next.abs() < SNAP)) { 0.0 } else { next }
    }
}
