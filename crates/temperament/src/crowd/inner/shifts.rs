//! Rules that reach only an agent's own group cannot see other groups, so groups step in shifts and share out the work
//! among frames. Each shift has its own fixed times, so the frame rate still changes no result.

use smallvec::SmallVec;

use crate::crowd::Crowd;
use crate::value::{Time, time};

/// When the shifts after the first work, in thousandths of a step. The first works at the step itself, which is at 382.
const LATER_SHIFTS: [Time; 5] = [549, 716, 883, 47, 213];

/// Groups are dealt to the shifts in the order in which the crowd met them. The default group has no rules of its own.
pub(super) fn shift_of(group: u32) -> usize {
    (group as usize).saturating_sub(1) % (1 + LATER_SHIFTS.len())
}

impl Crowd {
    /// Moves the clock to each later shift that works by `until`. One that is due several times takes one long step.
    pub(super) fn work_shifts(&mut self, until: Time) {
        let (inner, now) = (&self.definitions.project.inner, self.world.now);
        let mut reaches =
            inner.nearby.iter().map(|rule| rule.reach).chain(inner.contagion.iter().map(|rule| rule.reach));
        if !reaches.any(|reach| reach.is_within_group()) {
            return;
        }
        let (step, mut due) = (inner.step, SmallVec::<[(Time, usize, f32); 5]>::new());
        for (shift, phase) in (1..self.world.groups.len() - 1).zip(LATER_SHIFTS) {
            let lead = step - step / 1000 * phase;
            let (done, last) = ((now + lead) / step, (until + lead) / step);
            if last > done {
                due.push((last * step - lead, shift, time::elapsed(0, (last - done) * step)));
            }
        }
        due.sort_unstable_by_key(|&(time, shift, _)| (time, shift));
        for (time, shift, seconds) in due {
            let before = std::mem::replace(&mut self.world.now, time);
            self.review_states(before);
            self.step_shift(shift, seconds);
        }
    }
}
