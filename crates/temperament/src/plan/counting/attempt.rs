//! One try at counting, within an allowance and in slices of any size.

use super::advance::Advance;
use super::counter::Counter;
use crate::plan::Domain;
use crate::plan::query_costs::QueryCosts;

#[derive(Debug, Default)]
pub(in crate::plan) struct Attempt {
    /// The expansions that have been charged, those that are done and not yet charged, and those that may yet be done.
    pub spent: u64,
    owed: u64,
    left: u64,
    counter: Option<Box<Counter>>,
    plan: Option<Vec<usize>>,
}

impl Attempt {
    pub(in crate::plan) fn new(allowance: u64) -> Self {
        Self { left: allowance, ..Self::default() }
    }

    pub(in crate::plan) fn is_over(&self) -> bool {
        self.left == 0 && self.owed == 0
    }

    /// Charges at most `budget` more. A plan is its actions, by their positions in the domain.
    pub(in crate::plan) fn resume(
        &mut self,
        domain: &Domain,
        query: &QueryCosts,
        start: &[u64],
        mut budget: u64,
    ) -> Advance<Vec<usize>> {
        if self.counter.is_none() {
            self.counter = Counter::new(domain, query, start).map(Box::new);
        }
        while let Some(counter) = &mut self.counter {
            let charged = self.owed.min(budget);
            (self.spent, self.owed, budget) = (self.spent + charged, self.owed - charged, budget - charged);
            if self.owed > 0 {
                return Advance::Going;
            }
            if self.left == 0 {
                break;
            }
            let advance = counter.advance(domain, &query.values, start);
            self.owed = counter.take_expansions().min(self.left);
            self.left = if matches!(advance, Advance::Going) { self.left - self.owed } else { 0 };
            self.plan = if let Advance::Done(plan) = advance { Some(plan) } else { None };
        }
        (self.left, self.counter) = (0, None);
        self.plan.take().map_or(Advance::Failed, Advance::Done)
    }
}
