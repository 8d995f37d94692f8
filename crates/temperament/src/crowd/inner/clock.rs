//! Moving the clock by way of a fixed grid of game time, so that the frame rate changes no result.

use crate::crowd::Crowd;
use crate::value::Time;

/// One advance takes this many steps one by one. Each further step is twice as long as the last.
const EXACT_STEPS: u64 = 3000;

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
        if inner.states.is_some() {
            let grid = TimeGrid { step: inner.step };
            let (first, last) = (grid.steps_by(self.world.now), grid.steps_by(until));
            let (mut done, mut stride) = (first, 1_u64);
            while done < last {
                if done - first >= EXACT_STEPS {
                    stride = stride.saturating_mul(2);
                }
                done = done.saturating_add(stride).min(last);
                self.pass_time_to(grid.time_of(done));
            }
        }
        self.pass_time_to(until);
    }

    fn pass_time_to(&mut self, time: Time) {
        let before = std::mem::replace(&mut self.world.now, time);
        if time > before {
            self.review_states(before);
        }
    }
}
