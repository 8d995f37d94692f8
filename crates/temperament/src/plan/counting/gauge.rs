//! Each fact as an amount of which conditions want enough, and to which each action adds at most so much.

use super::simplex::common_divisor;
use super::update::Update;
use crate::formula::Binary;
use crate::plan::action::Action;
use crate::plan::condition::{Condition, Literal, fact_against_constant};
use crate::plan::query_costs::QueryCosts;
use crate::plan::state::Storage;
use crate::plan::{Domain, FactKind};
use crate::value::Extremes;

/// A fact, or its negative. So a bound from above is a gauge's bound from below.
#[derive(Debug)]
pub(super) struct Gauge {
    fact: usize,
    sign: f64,
    /// Whether the fact is true or false.
    pub is_flag: bool,
    pub start: f64,
    /// The least that the goal accepts.
    pub wanted: f64,
    /// For each action, the least that it needs, the most that it adds, and the least that it leaves if it lowers the amount.
    pub needs: Vec<f64>,
    pub gains: Vec<f64>,
    pub floors: Vec<f64>,
}

impl Gauge {
    /// Two for each fact, except where its effects are of an unknown form or have no greatest gain.
    pub(super) fn all(domain: &Domain, query: &QueryCosts, start: &[u64]) -> Vec<Self> {
        let (layout, mut gauges) = (&domain.layout, Vec::new());
        for fact in layout.bits.iter().copied().chain(layout.numbers.iter().map(|&(fact, _)| fact)) {
            let Some(updates) = updates_of(domain, query, fact) else { continue };
            let value = f64::from(layout.read(fact, start, &query.values));
            let mirrored: Vec<_> = updates.iter().map(|update| update.mirrored()).collect();
            gauges.extend(Self::new(domain, &query.values, (fact, 1.0, value), &updates));
            gauges.extend(Self::new(domain, &query.values, (fact, -1.0, -value), &mirrored));
        }
        gauges
    }

    fn new(
        domain: &Domain,
        values: &[f32],
        (fact, sign, start): (usize, f64, f64),
        updates: &[Update],
    ) -> Option<Self> {
        let conditions = domain.actions.iter().map(|action| &action.needs.condition).chain([&domain.goal.condition]);
        let named =
            conditions.flat_map(|condition| bounds(domain, values, condition, (fact, sign))).map(|(bound, _)| bound);
        let error = rounding_error(start, updates, named);
        // Without rounding, the amount only ever differs from the start by a multiple of this.
        let distances = updates.iter().flat_map(|update| [update.add, update.low - start, update.high - start]);
        let stride = common_divisor(distances.filter(|distance| distance.is_finite())).filter(|_| error == 0.0);
        let leeway = |update: &Update| if update.add == 0.0 { 0.0 } else { error };
        let least = |condition| {
            let reachable = |(bound, is_strict): (f64, bool)| match stride {
                Some(stride) if is_strict => start + stride * (libm::floor((bound - start) / stride) + 1.0),
                Some(stride) => start + stride * libm::ceil((bound - start) / stride),
                None => bound,
            };
            bounds(domain, values, condition, (fact, sign)).map(reachable).fold(f64::NEG_INFINITY, f64::larger)
        };
        let needs: Vec<f64> = domain.actions.iter().map(|action| least(&action.needs.condition)).collect();
        let floors: Vec<f64> =
            updates.iter().zip(&needs).map(|(update, &need)| update.floor(need) - leeway(update)).collect();
        let lowest = floors.iter().copied().fold(start, f64::smaller);
        let gains: Vec<f64> = updates
            .iter()
            .zip(&needs)
            .map(|(update, need)| update.gain(need.larger(lowest)) + leeway(update))
            .collect();
        let wanted = least(&domain.goal.condition);
        gains.iter().all(|gain| gain.is_finite()).then_some(Self {
            fact,
            sign,
            is_flag: domain.spec.facts[fact] == FactKind::Bool,
            start,
            wanted,
            needs,
            gains,
            floors,
        })
    }

    pub(super) fn is_mirror_of(&self, other: &Self) -> bool {
        (self.fact, self.sign) == (other.fact, -other.sign)
    }

    /// Whether a flag starts at the higher of its two amounts.
    pub(super) fn holds_at_first(&self) -> bool {
        self.start >= self.sign.larger(0.0)
    }

    /// The least that the amount can ever be.
    pub(super) fn lowest(&self) -> f64 {
        self.floors.iter().copied().fold(self.start, f64::smaller)
    }

    pub(super) fn read(&self, domain: &Domain, state: &[u64]) -> f64 {
        self.sign * f64::from(domain.layout.read(self.fact, state, &[]))
    }

    /// The least that is left after steps of these actions: what the last one to lower it has left.
    pub(super) fn left_after(&self, actions: impl Iterator<Item = usize> + Clone) -> f64 {
        let is_lowered = actions.clone().any(|action| self.gains[action] < 0.0);
        actions
            .map(|action| self.floors[action])
            .fold(if is_lowered { f64::INFINITY } else { self.start }, f64::smaller)
    }
}

/// By how much an `f32` sum may be off, for amounts up to twice the largest that the domain names.
fn rounding_error(start: f64, updates: &[Update], bounds: impl Iterator<Item = f64>) -> f64 {
    let parts = updates
        .iter()
        .flat_map(|update| [update.add, update.low, update.high])
        .filter(|part| part.is_finite())
        .chain([start]);
    let error = f64::from(f32::EPSILON) * parts.clone().chain(bounds).map(f64::abs).fold(0.0, f64::larger);
    // Multiples of a power of two add up exactly for as long as an `f32` has the digits.
    let is_exact = |unit: f64| 2.0 * error <= unit && parts.clone().all(|part| part % unit == 0.0);
    if is_exact(1.0) || is_exact(1.0 / 64.0) { 0.0 } else { error }
}

/// What each action does to a fact. `None` if an effect on it has an unknown form.
pub(in crate::plan) fn updates_of(domain: &Domain, query: &QueryCosts, fact: usize) -> Option<Vec<Update>> {
    let constant = |slot: usize| (domain.layout.storage[slot] == Storage::Query).then(|| query.values[slot]);
    let update = |(action, cost): (&Action, &f32)| {
        let effect = domain.spec.actions[action.source].effects.iter().rfind(|(changed, _)| *changed == fact);
        let Some((_, effect)) = effect.filter(|_| cost.is_finite()) else { return Some(Update::NONE) };
        let update = Update::of(effect, fact, constant)?;
        match domain.spec.facts[fact] {
            FactKind::Number => Some(update),
            FactKind::Bool => {
                (update.low == update.high).then(|| Update::setting(FactKind::Bool.stored(update.low as f32)))
            }
        }
    };
    domain.actions.iter().zip(&query.actions).map(update).collect()
}

/// Each bound from below that a condition puts on the amount, with whether the amount must be above it.
fn bounds<'a>(
    domain: &'a Domain,
    values: &'a [f32],
    condition: &'a Condition,
    (fact, sign): (usize, f64),
) -> impl Iterator<Item = (f64, bool)> + 'a {
    let literal =
        condition.literals.contains(&Literal { fact, value: sign > 0.0 }).then_some((sign.larger(0.0), false));
    let tests =
        condition.tests.iter().filter(move |_| domain.spec.facts[fact] == FactKind::Number).filter_map(move |test| {
            let (comparison, bound) = fact_against_constant(&domain.spec, &test.formula, fact)?;
            let is_strict = match (comparison, sign > 0.0) {
                (Binary::Greater, true) | (Binary::Less, false) => true,
                (Binary::GreaterOrEqual, true) | (Binary::LessOrEqual, false) | (Binary::Equal, _) => false,
                _ => return None,
            };
            Some((sign * f64::from(bound.evaluate(|slot| values[slot.index()])), is_strict))
                .filter(|(bound, _)| bound.is_finite())
        });
    literal.into_iter().chain(tests)
}
