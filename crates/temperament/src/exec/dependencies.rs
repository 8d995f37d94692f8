//! What a think read, which decides how long its agent may sleep.

use crate::formula::DirtyMask;
use crate::value::Time;
use crate::value::time::NEVER;

/// What one think depended on, which decides how long the agent may sleep.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dependencies {
    pub mask: DirtyMask,
    /// The earliest deadline.
    pub alarm: Time,
    /// Whether thinking again could do something even if nothing changes.
    pub restless: bool,
    /// The same, except that a check by column can stand in for that think.
    pub is_unconfirmed: bool,
    /// The inputs that it read through checks by column. These are left out of `mask`.
    pub checked_mask: DirtyMask,
    /// One bit for each check that it reached.
    pub checked: u32,
    /// The bits of `checked` whose conditions held.
    pub held: u32,
}

impl Dependencies {
    pub(crate) const IDLE: Self = Self {
        mask: DirtyMask::NOTHING,
        alarm: NEVER,
        restless: false,
        is_unconfirmed: false,
        checked_mask: DirtyMask::NOTHING,
        checked: 0,
        held: 0,
    };

    /// Notes what a node read from the columns. `check` is its bit among the checks, or 0.
    #[inline(always)]
    pub(crate) fn note_columns(&mut self, mask: DirtyMask, check: u32, held: bool) {
        *(if check == 0 { &mut self.mask } else { &mut self.checked_mask }) |= mask;
        self.checked |= check;
        self.held |= if held { check } else { 0 };
    }

    #[inline(always)]
    pub(crate) fn wake_by(&mut self, time: Time) {
        self.alarm = self.alarm.min(time);
    }
}
