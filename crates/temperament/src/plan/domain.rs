//! One goal and the actions that can matter to it, compiled for search.

use super::condition::{Condition, Literal};
use super::lists::Lists;
use super::relaxation::Relaxation;
use super::relevance::{Relevance, brought_about, fixed_truth};
use super::sieve::Sieve;
use super::state::{Home, Layout, Masks};
use super::stocks::Stocks;
use super::table::Table;
use super::{ActionSpec, DomainSpec};
use crate::formula::Formula;

/// A condition with its literals as bit masks.
#[derive(Clone, Debug)]
pub(super) struct Needs {
    pub masks: Masks,
    pub condition: Condition,
}

impl Needs {
    fn new(condition: Condition, layout: &Layout) -> Self {
        Self { masks: layout.masks(condition.literals.iter().copied()), condition }
    }

    /// Leaves out the gates, which no step changes.
    #[inline(always)]
    pub(super) fn hold(&self, layout: &Layout, state: &[u64], values: &[f32]) -> bool {
        self.masks.all(|bits| bits.hold_in(state[bits.word]))
            && (self.condition.tests.is_empty()
                || self.condition.tests.iter().all(|test| layout.evaluate(&test.formula, state, values) != 0.0))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cost {
    Fixed(f32),
    PerQuery,
    PerState,
}

#[derive(Clone, Debug)]
pub(super) struct Action {
    /// Its index in the spec.
    pub source: usize,
    pub needs: Needs,
    /// The effects that set a fact to true or to false.
    pub sets: Masks,
    /// The other effects on facts that matter.
    pub computes: Vec<(usize, Formula)>,
    pub cost: Cost,
    pub place: Option<usize>,
}

impl Action {
    fn new(source: usize, needs: Condition, spec: &DomainSpec, layout: &Layout) -> Self {
        let ActionSpec { effects, cost, place, .. } = &spec.actions[source];
        let (mut sets, mut computes) = (Vec::new(), Vec::new());
        for (fact, effect) in effects.iter().filter(|(fact, _)| layout.homes[*fact] != Home::Query) {
            match fixed_truth(spec, *fact, effect) {
                Some(value) => sets.push(Literal { fact: *fact, value }),
                None => computes.push((*fact, effect.clone())),
            }
        }
        let cost = match cost.as_constant() {
            Some(cost) => Cost::Fixed(cost),
            None if spec.reads_facts(cost) => Cost::PerState,
            None => Cost::PerQuery,
        };
        let (needs, sets) = (Needs::new(needs, layout), layout.masks(sets.into_iter()));
        Self { source, needs, sets, computes, cost, place: *place }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Domain {
    pub(super) spec: DomainSpec,
    pub(super) layout: Layout,
    pub(super) goal: Needs,
    /// The relevant actions, in the order of the spec. The rest of this module numbers actions by this list.
    pub(super) actions: Vec<Action>,
    /// One for each 64 actions.
    pub(super) sieves: Vec<Sieve>,
    /// The actions, farthest from the goal first: the order in which they tend to become possible.
    pub(super) causal_order: Vec<u32>,
    /// The actions that may bring about each literal.
    pub(super) causes: Lists,
    /// Whether a state is one word of bits, and masks say all there is to say about the goal and every action.
    pub(super) is_plain: bool,
    pub(super) relaxation: Relaxation,
    pub(super) stocks: Stocks,
    pub(super) table: Option<Table>,
}

impl Domain {
    pub(crate) fn new(spec: DomainSpec) -> Self {
        let goal = Condition::new(&spec.goal, &spec);
        let Relevance { actions, facts } = Relevance::new(&spec, &goal);
        let has_places = actions.iter().any(|(source, _)| spec.actions[*source].place.is_some());
        let layout = Layout::new(&spec, &facts, has_places);
        let goal = Needs::new(goal, &layout);

        let mut ranked: Vec<_> = actions.into_iter().rev().enumerate().collect();
        ranked.sort_unstable_by_key(|(_, (source, _))| *source);
        let mut causal_order = vec![0; ranked.len()];
        let (mut actions, mut causes) = (Vec::with_capacity(ranked.len()), Vec::new());
        for (index, (rank, (source, needs))) in (0..).zip(ranked) {
            causal_order[rank] = index;
            actions.push(Action::new(source, needs, &spec, &layout));
            for (fact, effect) in &spec.actions[source].effects {
                causes.extend(brought_about(&spec, *fact, effect).map(|literal| (literal.index() as u32, index)));
            }
        }
        let causes = Lists::new(2 * spec.facts.len(), causes.into_iter());

        let is_plain_action = |action: &Action| {
            action.needs.condition.tests.is_empty() && action.computes.is_empty() && action.cost != Cost::PerState
        };
        let is_plain =
            layout.width == 1 && !has_places && goal.condition.tests.is_empty() && actions.iter().all(is_plain_action);
        let plain_facts = if is_plain { facts.len() } else { 0 };
        let sieves = actions.chunks(64).map(|actions| Sieve::new(actions, plain_facts)).collect();
        let relaxation = Relaxation::new(&spec, &layout, &goal.condition, &actions, &causes);
        let stocks = Stocks::new(&spec, &facts, &goal.condition, &actions);
        Self { spec, layout, goal, actions, sieves, causal_order, causes, is_plain, relaxation, stocks, table: None }
    }

    /// Builds the table of distances that guides later searches. It holds for every query.
    pub(crate) fn prepare(&mut self) {
        if self.table.is_none() {
            self.table = Some(Table::new(self));
        }
    }

    /// Whether there is a table, and it sees enough of the facts to lead a search on its own.
    pub(super) fn has_telling_table(&self) -> bool {
        self.table.as_ref().is_some_and(|table| 2 * table.facts() >= self.layout.bits.len() + self.layout.numbers.len())
    }

    pub(super) fn cost_formula(&self, action: &Action) -> &Formula {
        &self.spec.actions[action.source].cost
    }
}
