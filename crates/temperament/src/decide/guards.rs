//! Which guard, if any, keeps a tactic from starting.

use super::ledger::Values;
use super::{Cooldown, Executor, Host, Ledger, NodeIndex, Tactic, Use};
use crate::formula::ValueExpr;
use crate::value::{EntityId, Time};

/// A character's own rules about tactics.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rules {
    pub never: Vec<u32>,
    /// A tactic, and one that must have run before it.
    pub before: Vec<(u32, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Blocker {
    Never,
    Before(u32),
    Cooldown(Time),
    AgainAfter,
}

impl Cooldown {
    pub(crate) fn guard(&self, target: Option<EntityId>) -> Use {
        Use { what: self.name, target: target.filter(|_| self.per_target) }
    }
}

impl Rules {
    /// The guard that blocks this use of a tactic, other than a `Choose`'s `progress`.
    pub(crate) fn blocker(
        &self,
        ledger: Option<&Ledger>,
        used: Use,
        tactic: &Tactic,
        group_cooldown: Time,
        now: Time,
    ) -> Option<Blocker> {
        if self.never.contains(&used.what) {
            return Some(Blocker::Never);
        }
        // A warning given to no one in particular counts for everyone, and any warning counts for no one in particular.
        let has_run = |first: u32| {
            let counts = |ran: &Use| ran.target.is_none() || used.target.is_none() || ran.target == used.target;
            ledger.is_some_and(|ledger| ledger.ran.iter().any(|ran| ran.what == first && counts(ran)))
        };
        if let Some(&(_, first)) = self.before.iter().find(|&&(later, first)| later == used.what && !has_run(first)) {
            return Some(Blocker::Before(first));
        }
        let until = match &tactic.cooldown {
            Some(cooldown) if cooldown.group => group_cooldown,
            Some(cooldown) => ledger.map_or(0, |ledger| ledger.timer(cooldown.guard(used.target))),
            None => 0,
        };
        if until > now {
            return Some(Blocker::Cooldown(until));
        }
        ledger?.waits.iter().any(|(waiting, _)| *waiting == used).then_some(Blocker::AgainAfter)
    }
}

impl<H: Host> Executor<'_, H> {
    pub(super) fn is_blocked(&mut self, used: Use) -> bool {
        let tactic = &self.library.tactics[used.what];
        let shared = tactic.cooldown.as_ref().filter(|cooldown| cooldown.group);
        let group_cooldown = shared.map_or(0, |cooldown| self.host.group_cooldown(cooldown.name));
        let blocker = self.library.rules.blocker(self.host.ledger(), used, tactic, group_cooldown, self.now);
        if let Some(Blocker::Cooldown(until)) = blocker {
            self.host.attention().wake_by(until);
        }
        blocker.is_some()
    }

    pub(super) fn is_cooling(&mut self, cooldown: &Cooldown) -> bool {
        if cooldown.group {
            let until = self.host.group_cooldown(cooldown.name);
            return self.is_before(until);
        }
        self.timer_runs(cooldown.guard(self.host.target()))
    }

    pub(super) fn timer_runs(&mut self, guard: Use) -> bool {
        let until = self.host.ledger().map_or(0, |ledger| ledger.timer(guard));
        self.is_before(until)
    }

    /// Keeps the rest of the group out for as long as this agent uses a shared cooldown.
    pub(super) fn claim_cooldown(&mut self, cooldown: &Cooldown) {
        if cooldown.group {
            self.host.set_group_cooldown(cooldown.name, None);
        }
    }

    pub(super) fn start_cooling(&mut self, cooldown: &Cooldown, target: Option<EntityId>, length: Time) {
        let until = self.now.saturating_add(length);
        if cooldown.group {
            self.host.set_group_cooldown(cooldown.name, Some(until));
        } else {
            self.host.ledger_mut().set_timer(cooldown.guard(target), until, self.now);
        }
        self.stay_awake();
    }

    pub(super) fn values(&mut self, formulas: &[ValueExpr]) -> Values {
        formulas.iter().map(|formula| self.host.value(formula)).collect()
    }

    /// Frees each tactic whose `again_after` formulas have changed since it ended.
    pub(super) fn release_waits(&mut self) {
        let outer = self.host.target();
        for index in (0..self.host.ledger().map_or(0, |ledger| ledger.waits.len())).rev() {
            let used = self.host.ledger_mut().waits[index].0;
            self.host.aim(used.target);
            let formulas = &self.library.tactics[used.what].again_after;
            let changed = formulas.iter().enumerate().any(|(position, formula)| {
                let value = self.host.value(formula);
                self.host.ledger_mut().waits[index].1.get(position) != Some(&value)
            });
            if changed || formulas.is_empty() {
                self.host.ledger_mut().waits.remove(index);
            }
        }
        self.host.aim(outer);
    }

    /// Clears a `Choose`'s history if one of its `progress` formulas has changed.
    pub(super) fn note_progress(&mut self, node: NodeIndex, formulas: &[ValueExpr]) {
        for (position, formula) in formulas.iter().enumerate() {
            let value = self.host.value(formula);
            let cycle = self.host.ledger_mut().cycle_mut(node);
            cycle.values.resize(formulas.len(), Default::default());
            if cycle.values[position] != value {
                cycle.values[position] = value;
                cycle.history.clear();
                cycle.blocked.clear();
            }
        }
    }
}
