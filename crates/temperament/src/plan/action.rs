//! An action compiled for search, with its preconditions and effects as bit masks where possible.

use super::condition::{Condition, Literal};
use super::relevance::fixed_truth;
use super::state::{Layout, Masks, Storage};
use super::{ActionSpec, DomainSpec};
use crate::formula::Formula;

/// A precondition or a goal, with its literals compiled to bit masks over the packed state.
#[derive(Clone, Debug)]
pub(super) struct PackedCondition {
    pub masks: Masks,
    pub condition: Condition,
}

impl PackedCondition {
    pub(super) fn new(condition: Condition, layout: &Layout) -> Self {
        Self { masks: layout.masks(condition.literals.iter().copied()), condition }
    }

    /// Tests the literals and the tests that read facts. The caller checks the static tests, once for each query.
    #[inline(always)]
    pub(super) fn hold(&self, layout: &Layout, state: &[u64], values: &[f32]) -> bool {
        self.masks.all(|bits| bits.hold_in(state[bits.word]))
            && (self.condition.tests.is_empty()
                || self.condition.tests.iter().all(|test| layout.evaluate(&test.formula, state, values) != 0.0))
    }
}

/// What an action's cost depends on: nothing, the query's constants, or the facts of the state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cost {
    Fixed(f32),
    PerQuery,
    PerState,
}

#[derive(Clone, Debug)]
pub(super) struct Action {
    /// The action's index in `DomainSpec::actions`.
    pub source: usize,
    pub needs: PackedCondition,
    /// The effects that set a fact to true or to false.
    pub sets: Masks,
    /// The other effects on facts of the packed state, as each fact with the formula for its new value.
    pub computed_effects: Vec<(usize, Formula)>,
    pub cost: Cost,
    pub place: Option<usize>,
}

impl Action {
    pub(super) fn new(source: usize, needs: Condition, spec: &DomainSpec, layout: &Layout) -> Self {
        let ActionSpec { effects, cost, place, .. } = &spec.actions[source];
        let (mut sets, mut computed_effects) = (Vec::new(), Vec::new());
        for (fact, effect) in effects.iter().filter(|(fact, _)| layout.storage[*fact] != Storage::Query) {
            match fixed_truth(spec, *fact, effect) {
                Some(value) => sets.push(Literal { fact: *fact, value }),
                None => computed_effects.push((*fact, effect.clone())),
            }
        }
        let cost = match cost.as_constant() {
            Some(cost) => Cost::Fixed(cost),
            None if spec.reads_facts(cost) => Cost::PerState,
            None => Cost::PerQuery,
        };
        let (needs, sets) = (PackedCondition::new(needs, layout), layout.masks(sets.into_iter()));
        Self { source, needs, sets, computed_effects, cost, place: *place }
    }

    /// Makes its changes to `next`, which is a copy of `state`.
    #[inline(always)]
    pub(super) fn apply(&self, layout: &Layout, state: &[u64], values: &[f32], next: &mut [u64]) {
        self.sets.for_each(|bits| next[bits.word] = bits.written_to(next[bits.word]));
        for (fact, effect) in &self.computed_effects {
            layout.write(*fact, layout.evaluate(effect, state, values), next);
        }
        if let Some(place) = self.place {
            layout.set_position(next, place);
        }
    }

    pub(super) fn cost_formula<'s>(&self, spec: &'s DomainSpec) -> &'s Formula {
        &spec.actions[self.source].cost
    }
}
