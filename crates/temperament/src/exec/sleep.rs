//! Deciding, after an agent's think, what it takes for it to think again.

use super::dependencies::Dependencies;
use super::settings::{Settings, Tick};
use crate::definitions::{Catalog, Program};
use crate::formula::{DirtyMask, FAR, Lanes};
use crate::store::{AgentHooks, Block, LaneSet, assign, lanes, lanes_where};
use crate::value::time::NEVER;

/// What the passing of time alone may change.
pub(crate) const MOVING: DirtyMask = DirtyMask::CLOCK.or(DirtyMask::EMOTIONS).or(DirtyMask::AGES);

impl Block {
    /// The agents for which nothing has changed since their last think, unless it is the outcome of an action.
    #[inline(always)]
    pub(crate) fn resuming(&self, settings: &Settings) -> LaneSet {
        if settings.sleep { !self.awake } else { 0 }
    }

    /// After a walk of the tree.
    #[inline(always)]
    pub(crate) fn rest(
        &mut self,
        tick: Tick,
        program: &Program,
        lane: usize,
        dependencies: &Dependencies,
        sheet: &[Lanes],
        is_still: bool,
    ) {
        assign(&mut self.awake, lane, dependencies.restless | dependencies.is_unconfirmed);
        (self.masks[lane], self.alarms[lane]) = (dependencies.mask | dependencies.checked_mask, dependencies.alarm);
        self.allow_for_time(tick, lane);
        self.reported &= !(1 << lane);
        self.settled &= !(1 << lane);
        if dependencies.checked == 0 || dependencies.restless || (!is_still && program.takes_turns) {
            return;
        }
        let is_covered = dependencies.mask == DirtyMask::NOTHING;
        let may_settle = match (tick.settings.sleep, is_still) {
            // A check stands in for a think only where it covers all that the think read, apart from deadlines.
            (false, _) => is_covered,
            (true, true) => is_covered || !self.reads_something_moving(tick, lane, dependencies.mask),
            // Settling must not change who wakes later, so the next think would have to leave the same dependencies.
            (true, false) => {
                is_covered && dependencies.alarm == NEVER && self.comes_back_to(program, lane, dependencies.checked)
            }
        };
        if may_settle {
            self.unchecked_masks[lane] = dependencies.mask;
            self.settle(program, lane, dependencies, sheet);
        }
    }

    /// Keeps an agent awake, or sets its alarm, if what it depends on changes by itself.
    #[inline(always)]
    pub(crate) fn allow_for_time(&mut self, tick: Tick, lane: usize) {
        let mask = self.masks[lane];
        self.awake |= u64::from(self.reads_something_moving(tick, lane, mask)) << lane;
        self.alarms[lane] = self.alarms[lane].min(Catalog::alarm(self.view(tick.project, tick.world, lane), mask));
        self.next_alarm = self.next_alarm.min(self.alarms[lane]);
        self.all_masks |= mask;
    }

    /// Puts those of these agents to sleep for whom nothing moves any more.
    #[inline(always)]
    pub(crate) fn let_sleep(&mut self, tick: Tick, agents: LaneSet) {
        let mut moving = 0;
        if self.all_masks.overlaps(DirtyMask::EMOTIONS) {
            let (now, calm_at) = (tick.world.now, &self.data.calm_at);
            moving = lanes_where(|lane| self.masks[lane].overlaps(DirtyMask::EMOTIONS) & (now < calm_at[lane]));
        }
        if self.all_masks.overlaps(MOVING.without(DirtyMask::EMOTIONS)) {
            for lane in lanes(agents & !moving) {
                moving |= u64::from(self.reads_something_moving(tick, lane, self.masks[lane])) << lane;
            }
        }
        self.awake = self.awake & !agents | moving & agents;
    }

    #[inline(always)]
    fn reads_something_moving(&self, Tick { project, world, .. }: Tick, lane: usize, mask: DirtyMask) -> bool {
        let ages_matter = || {
            let mut reader = self.view(project, world, lane).reader();
            project.ages.iter().filter(|age| mask.overlaps(age.key)).any(|age| {
                let seconds = reader.read(age.slot);
                seconds <= age.horizon && seconds < FAR
            })
        };
        mask.overlaps(DirtyMask::CLOCK)
            || (mask.overlaps(DirtyMask::EMOTIONS) && world.now < self.data.calm_at[lane])
            || (mask.overlaps(DirtyMask::AGES) && ages_matter())
    }
}
