//! Moving the clock by way of a fixed grid of game time, so that the frame rate changes no result.

use crate::crowd::Crowd;
use crate::value::{Time, time};

/// One advance takes this many steps one by one. Each further step is twice as long as the last.
const EXACT_STEPS: u64 = 3000;

/// Drift and heatmaps are brought up to date once in this many steps.
const STEPS_IN_A_SLOW_ROUND: u64 = 10;

/// One move along the grid, by the steps' numbers.
#[derive(Clone, Copy)]
pub(super) struct Step {
    from: u64,
    to: u64,
    pub seconds: f32,
}

impl Step {
    /// How many slow rounds end in this move, for something whose rounds are `phase` steps early.
    pub(super) fn slow_rounds(self, phase: u64) -> u64 {
        let rounds_by = |step| (step + phase % STEPS_IN_A_SLOW_ROUND) / STEPS_IN_A_SLOW_ROUND;
        rounds_by(self.to) - rounds_by(self.from)
    }
}

/// The times at which coupled processes step, counted from 1.
#[derive(Clone, Copy)]
struct TimeGrid {
    step: Time,
}

impl TimeGrid {
    /// Steps avoid round times. Events tend to fall on those, and a nanosecond would then decide which comes first.
    fn lead(self) -> Time {
        self.step / 1000 * 618
    }

    fn steps_by(self, time: Time) -> u64 {
        (time + self.lead()) / self.step
    }

    fn time_of(self, step: u64) -> Time {
        step * self.step - self.lead()
    }
}

impl Crowd {
    pub(in crate::crowd) fn move_clock_to(&mut self, until: Time) {
        self.give_notices();
        let inner = &self.definitions.project.inner;
        if inner.takes_steps() {
            let grid = TimeGrid { step: inner.step };
            let (first, last) = (grid.steps_by(self.world.now), grid.steps_by(until));
            let (mut done, mut stride) = (first, 1_u64);
            while done < last {
                if done - first >= EXACT_STEPS {
                    stride = stride.saturating_mul(2);
                }
                let (from, to) = (done, done.saturating_add(stride).min(last));
                self.pass_time_to(grid.time_of(to));
                self.take_step(Step { from, to, seconds: time::elapsed(0, (to - from) * grid.step) });
                done = to;
            }
        }
        self.pass_time_to(until);
    }

    fn take_step(&mut self, step: Step) {
        let inner = &self.definitions.project.inner;
        let (has_mood, has_drift) = (!inner.mood.is_empty(), !inner.drift.is_empty());
        let rounds = step.slow_rounds(0);
        if rounds > 0 {
            self.fade_heat((rounds * STEPS_IN_A_SLOW_ROUND) as f32 * time::elapsed(0, inner.step));
        }
        self.step_entries();
        self.step_neighbours(step.seconds);
        if has_mood {
            self.step_moods(step);
        }
        if has_drift {
            self.step_drift(step);
        }
    }

    fn pass_time_to(&mut self, time: Time) {
        self.work_shifts(time);
        let before = std::mem::replace(&mut self.world.now, time);
        if time > before {
            self.review_states(before);
        }
    }
}
