//! Deciding, after an agent's think, what it takes for it to think again.

use super::block::{Block, LaneSet, assign, lanes};
use super::columns::lanes_where;
use super::settings::Settings;
use super::worker::Tick;
use crate::decide::Attention;
use crate::definitions::Program;
use crate::formula::{FAR, Watch};
use crate::value::time::NEVER;

/// What the passing of time alone may change.
pub(super) const MOVING: Watch = Watch::CLOCK.or(Watch::EMOTIONS).or(Watch::AGES);

impl Block {
    /// The agents for which nothing has changed since their last think, unless it is the outcome of an action.
    #[inline(always)]
    pub(super) fn resuming(&self, settings: &Settings) -> LaneSet {
        if settings.sleep { !self.awake } else { 0 }
    }

    /// After a walk of the tree.
    #[inline(always)]
    pub(super) fn rest(&mut self, tick: Tick, program: &Program, lane: usize, attention: &Attention, is_quiet: bool) {
        assign(&mut self.awake, lane, attention.restless);
        (self.watches[lane], self.alarms[lane]) = (attention.watch | attention.checked_watch, attention.alarm);
        self.allow_for_time(tick, lane);
        self.reported &= !(1 << lane);
        self.settled &= !(1 << lane);
        if attention.checked != 0 && is_quiet && !attention.restless {
            // With sleeping off, a check stands in for a think only where it covers all that the think read.
            let is_covered = attention.watch == Watch::NOTHING && self.alarms[lane] == NEVER;
            if is_covered || (tick.settings.sleep && !self.reads_something_moving(tick, lane, attention.watch)) {
                self.unchecked_watches[lane] = attention.watch;
                self.settle(program, lane, attention);
            }
        }
    }

    /// Keeps an agent awake, or sets its alarm, if what it watches changes by itself.
    #[inline(always)]
    pub(super) fn allow_for_time(&mut self, tick: Tick, lane: usize) {
        let watch = self.watches[lane];
        self.awake |= u64::from(self.reads_something_moving(tick, lane, watch)) << lane;
        self.alarms[lane] = self.alarms[lane].min(self.view(tick.project, tick.world, lane).leak_alarm(watch));
        self.next_alarm = self.next_alarm.min(self.alarms[lane]);
        self.ever_watched |= watch;
    }

    /// Puts those of these agents to sleep for whom nothing moves any more.
    #[inline(always)]
    pub(super) fn let_sleep(&mut self, tick: Tick, agents: LaneSet) {
        let mut moving = 0;
        if self.ever_watched.overlaps(Watch::EMOTIONS) {
            let (now, calm_at) = (tick.world.now, &self.minds.calm_at);
            moving = lanes_where(|lane| self.watches[lane].overlaps(Watch::EMOTIONS) & (now < calm_at[lane]));
        }
        if self.ever_watched.overlaps(MOVING.without(Watch::EMOTIONS)) {
            for lane in lanes(agents & !moving) {
                moving |= u64::from(self.reads_something_moving(tick, lane, self.watches[lane])) << lane;
            }
        }
        self.awake = self.awake & !agents | moving & agents;
    }

    #[inline(always)]
    fn reads_something_moving(&self, Tick { project, world, .. }: Tick, lane: usize, watch: Watch) -> bool {
        let ages_matter = || {
            let mut reader = self.view(project, world, lane).reader();
            project.ages.iter().filter(|age| watch.overlaps(age.key)).any(|age| {
                let seconds = reader.read(age.slot);
                seconds <= age.horizon && seconds < FAR
            })
        };
        watch.overlaps(Watch::CLOCK)
            || (watch.overlaps(Watch::EMOTIONS) && world.now < self.minds.calm_at[lane])
            || (watch.overlaps(Watch::AGES) && ages_matter())
    }
}
