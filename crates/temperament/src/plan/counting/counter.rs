//! The stages of counting: what must come before each gate, the whole plan's counts, and their order.

use super::advance::Advance;
use super::constraints::{balances, head_start, reached_without, thresholds, visits};
use super::gauge::Gauge;
use super::integer_program::{Constraint, IntegerProgram};
use super::sequencer::Sequencer;
use crate::plan::state::ones;

use crate::plan::Domain;
use crate::plan::action::Cost;
use crate::plan::query_costs::QueryCosts;

/// A set of actions is one word.
const MOST_ACTIONS: usize = 64;
const MOST_FACTS: usize = 64;

/// This bounds the memory that putting steps in order takes.
const MOST_STEPS: u64 = 25_000;

/// This many arithmetic steps count as one expansion against the budget.
const WORK_PER_EXPANSION: usize = 1024;

pub(super) fn fits(domain: &Domain) -> bool {
    let (numbers, flags) = (domain.layout.numbers.len(), domain.layout.bits.len());
    domain.actions.len() <= MOST_ACTIONS && numbers > 0 && numbers + flags <= MOST_FACTS
}

/// An action that opens the way to others, and a measure of the steps that must come before it.
#[derive(Debug)]
struct Gate {
    action: usize,
    before: u64,
    weights: Vec<f64>,
}

/// `detours` has what each action adds to a plan's cost, if the best mix of actions does without it. Only those need measuring: all
/// together, and each alone.
fn gates(before: &[u64], enabled: u64, detours: &[f64]) -> Vec<Gate> {
    let mut gates = Vec::new();
    for (action, &before) in
        before.iter().enumerate().filter(|&(action, before)| before | 1 << action != enabled | 1 << action)
    {
        let alone = |one: usize| (0..detours.len()).map(|other| f64::from(one == other)).collect();
        let measures = ones(before).filter(|&one| detours[one] > 0.0).map(alone).chain([detours.to_vec()]);
        gates.extend(measures.map(|weights| Gate { action, before, weights }));
    }
    gates.sort_by_key(|gate| gate.before.count_zeros());
    gates
}

#[derive(Debug)]
enum Stage {
    /// What must be done before this action can first be taken.
    HeadStart(Gate, IntegerProgram),
    Whole(IntegerProgram),
    /// With the program, for counts that have no order.
    Order(Sequencer, IntegerProgram),
}

#[derive(Debug)]
pub(super) struct Counter {
    gauges: Vec<Gauge>,
    costs: Vec<f64>,
    enabled: u64,
    /// Those that hold of every beginning of a plan too.
    constraints: Vec<Constraint>,
    /// Those still to work out, the earliest last.
    gates: Vec<Gate>,
    stage: Stage,
    work: usize,
}

impl Counter {
    /// `None` where a plan's cost depends on the order of its steps.
    pub(super) fn new(domain: &Domain, query: &QueryCosts, start: &[u64]) -> Option<Self> {
        let (layout, count) = (&domain.layout, domain.actions.len());
        let has_travel = layout.position.is_some() && query.travel.iter().any(|&cost| cost != 0.0);
        if !fits(domain) || has_travel || domain.actions.iter().any(|action| action.cost == Cost::PerState) {
            return None;
        }
        let (enabled, gauges) = (*query.enabled.first()?, Gauge::all(domain, query, start));
        let costs = query.finite_costs();
        let before: Vec<u64> = (0..count).map(|action| reached_without(&gauges, enabled, action)).collect();
        let mut work = 4 * count * count * gauges.len();
        let for_the_goal = gauges.iter().flat_map(|gauge| balances(gauge, gauge.wanted)).collect();
        let detours = IntegerProgram::new(costs.clone(), for_the_goal, enabled).reduced_costs(&mut work)?;
        let constraints = thresholds(&gauges, &before).into_iter().chain(visits(&gauges)).collect();
        let (gates, stage) = (gates(&before, enabled, &detours), Stage::Whole(IntegerProgram::default()));
        let mut counter = Self { gauges, costs, enabled, constraints, gates, stage, work };
        counter.next_program();
        Some(counter)
    }

    fn next_program(&mut self) {
        let gate = self.gates.pop();
        let wanted = |gauge: &Gauge| gate.as_ref().map_or(gauge.wanted, |gate| gauge.needs[gate.action]);
        let all = self
            .gauges
            .iter()
            .flat_map(|gauge| balances(gauge, wanted(gauge)))
            .chain(self.constraints.clone())
            .collect();
        self.stage = match gate {
            Some(gate) => {
                let program = IntegerProgram::new(gate.weights.clone(), all, gate.before);
                Stage::HeadStart(gate, program)
            }
            None => Stage::Whole(IntegerProgram::new(self.costs.clone(), all, self.enabled)),
        };
    }

    /// Does a little more. A plan is its actions, by their positions in the domain.
    pub(super) fn advance(&mut self, domain: &Domain, values: &[f32], start: &[u64]) -> Advance<Vec<usize>> {
        match &mut self.stage {
            Stage::HeadStart(gate, program) => match program.advance(&mut self.work) {
                Advance::Going => {}
                Advance::Done(counts) => {
                    self.constraints.extend(head_start(gate.action, &gate.weights, &counts));
                    self.next_program();
                }
                Advance::Failed => self.next_program(),
            },
            Stage::Whole(program) => match program.advance(&mut self.work) {
                Advance::Going => {}
                Advance::Done(counts) if counts.iter().map(|&count| u64::from(count)).sum::<u64>() > MOST_STEPS => {
                    return Advance::Failed;
                }
                Advance::Done(counts) => {
                    self.stage = Stage::Order(Sequencer::new(&self.gauges, counts, start), std::mem::take(program));
                }
                Advance::Failed => return Advance::Failed,
            },
            Stage::Order(sequencer, program) => match sequencer.advance(domain, values, &self.gauges, &mut self.work) {
                Advance::Failed => self.stage = Stage::Whole(std::mem::take(program)),
                advance => return advance,
            },
        }
        Advance::Going
    }

    /// The work since the last call, which is at least one expansion.
    pub(super) fn take_expansions(&mut self) -> u64 {
        (std::mem::take(&mut self.work) / WORK_PER_EXPANSION).max(1) as u64
    }
}
