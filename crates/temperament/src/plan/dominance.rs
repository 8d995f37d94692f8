//! Leaving out a state when another, reached as cheaply, has at least as much of all that is good to have.
//!
//! A miner who is at the mine with more energy and more gold can do whatever a poorer one can, at the same cost.

use super::Domain;
use super::condition::{Test, fact_against_constant};
use super::counting::{Update, updates_of};
use super::query_costs::QueryCosts;
use super::state::Storage;
use crate::formula::{Binary, Formula};
use crate::value::{IdMap, stir};

const MOST_AMOUNTS: usize = 6;
/// A state is compared with so many of the latest of its kind. Older ones are seldom rich enough to matter.
const MOST_RIVALS: usize = 512;
/// This many comparisons count as one expansion against the budget.
const RIVALS_PER_EXPANSION: usize = 512;
/// What finding a state's kind counts for.
const RIVALS_PER_LOOK: usize = 32;

/// A state's amounts, each signed so that more is better, and what it cost to reach.
type Merits = ([f32; MOST_AMOUNTS], f64);

#[derive(Debug)]
pub(super) struct Dominance {
    /// The facts of which more never hurts, with 1, and those of which less never does, with -1.
    amounts: Vec<(usize, f32)>,
    /// The expanded states, by a hash of all their other facts.
    kinds: IdMap<Vec<Merits>>,
    kept: usize,
    rest: Vec<u64>,
    work: usize,
}

impl Dominance {
    pub(super) fn new(domain: &Domain, query: &QueryCosts) -> Self {
        let with_sign = |&(fact, _): &(usize, usize)| {
            let updates = updates_of(domain, query, fact).filter(|_| !is_read_by_others(domain, fact))?;
            let sign = [1.0, -1.0].into_iter().find(|&sign| more_never_hurts(domain, query, (fact, sign), &updates))?;
            Some((fact, sign))
        };
        let amounts = domain.layout.numbers.iter().filter_map(with_sign).take(MOST_AMOUNTS).collect();
        Self { amounts, kinds: IdMap::default(), kept: 0, rest: Vec::new(), work: 0 }
    }

    /// Whether a state that has been expanded is at least as good.
    pub(super) fn is_outdone(&mut self, domain: &Domain, state: &[u64], cost: f64) -> bool {
        if self.amounts.is_empty() {
            return false;
        }
        let (kind, own) = self.split(domain, state);
        let rivals = self.kinds.get(&kind).map_or(&[][..], Vec::as_slice).iter().rev().take(MOST_RIVALS);
        let is_as_good = |(amounts, spent): &Merits| {
            amounts.iter().zip(own).fold(*spent <= cost, |all, (&rival, own)| all & (rival >= own))
        };
        let found = rivals.clone().position(is_as_good);
        self.work += RIVALS_PER_LOOK + found.unwrap_or(rivals.len());
        found.is_some()
    }

    pub(super) fn note_expanded(&mut self, domain: &Domain, state: &[u64], cost: f64) {
        if !self.amounts.is_empty() {
            let (kind, own) = self.split(domain, state);
            self.kinds.entry(kind).or_default().push((own, cost));
            self.kept += 1;
        }
    }

    /// The work since the last call, in whole expansions.
    pub(super) fn take_expansions(&mut self) -> u64 {
        let expansions = self.work / RIVALS_PER_EXPANSION;
        self.work %= RIVALS_PER_EXPANSION;
        expansions as u64
    }

    pub(super) fn stored_bytes(&self) -> usize {
        self.kept * size_of::<Merits>() + self.kinds.len() * size_of::<(u64, Vec<Merits>)>()
    }

    /// A state's kind and its amounts.
    fn split(&mut self, domain: &Domain, state: &[u64]) -> (u64, [f32; MOST_AMOUNTS]) {
        let mut merits = [0.0; MOST_AMOUNTS];
        state.clone_into(&mut self.rest);
        for (merit, &(fact, sign)) in merits.iter_mut().zip(&self.amounts) {
            *merit = sign * domain.layout.read(fact, state, &[]);
            domain.layout.write(fact, 0.0, &mut self.rest);
        }
        (self.rest.iter().copied().fold(0, stir), merits)
    }
}

fn reads(formula: &Formula, fact: usize) -> bool {
    formula.slots().any(|slot| slot.index() == fact)
}

/// Whether a cost or an effect on another fact depends on this one.
fn is_read_by_others(domain: &Domain, fact: usize) -> bool {
    domain.actions.iter().map(|action| &domain.spec.actions[action.source]).any(|action| {
        reads(&action.cost, fact) || action.effects.iter().any(|(other, effect)| *other != fact && reads(effect, fact))
    })
}

/// Whether every condition on the fact wants enough of it, or only keeps an action from topping up what is full.
fn more_never_hurts(domain: &Domain, query: &QueryCosts, (fact, sign): (usize, f32), updates: &[Update]) -> bool {
    // With too much, a test fails. `full` is an amount past which its action could not have brought anyone.
    let is_harmless = |test: &Test, full: f64| {
        let Some((comparison, bound)) = fact_against_constant(&domain.spec, &test.formula, fact) else {
            return !reads(&test.formula, fact);
        };
        match (comparison, sign > 0.0) {
            (Binary::Greater | Binary::GreaterOrEqual, true) | (Binary::Less | Binary::LessOrEqual, false) => true,
            (Binary::Greater | Binary::GreaterOrEqual | Binary::Less | Binary::LessOrEqual, _) => {
                f64::from(sign * bound.evaluate(|slot| query.values[slot.index()])) >= full
            }
            _ => false,
        }
    };
    domain.goal.condition.tests.iter().all(|test| is_harmless(test, f64::INFINITY))
        && domain.actions.iter().zip(updates).all(|(action, &update)| {
            let spec = &domain.spec.actions[action.source];
            let is_own =
                |(changed, _): &(usize, Formula)| *changed == fact || domain.layout.storage[*changed] == Storage::Query;
            let only_tops_up = spec.place.is_none() && spec.effects.iter().all(is_own);
            let full = if sign > 0.0 { update.high } else { -update.low };
            action
                .needs
                .condition
                .tests
                .iter()
                .all(|test| is_harmless(test, if only_tops_up { full } else { f64::INFINITY }))
        })
}
