//! The search loop: A* that can stop after any expansion and carry on later.

use super::check::Replay;
use super::counting::{Advance, Attempt};
use super::dominance::Dominance;
use super::heuristic::{Heuristic, NodeView};
use super::open_list::OpenList;
use super::pattern_database::CostScaling;
use super::query_costs::QueryCosts;
use super::reachability::{Reachability, Start};
use super::state::ones;
use super::state_registry::{NO_ACTION, Node, StateRegistry};
use super::{Domain, Progress, Query, Step};
use crate::value::Extremes;

/// A search restarts with the full [`Heuristic`] once it has stored more states than this.
const RESTART_STATES: usize = 256;
/// The same limit for a domain with an informative pattern database.
const RESTART_STATES_WITH_PDB: usize = 2048;

/// A search does not restart while its open list is at most this long. It is then hardly branching, so the full
/// heuristic would only slow it.
const RESTART_OPEN_NODES: usize = 16;

/// A search over numbers that has spent this many expansions tries to count its actions, and from then on leaves
/// out the states that others outdo.
const COUNT_AFTER: u64 = 2000;

/// An expansion costs one more unit of budget for each this many actions that it tries.
const TRIES_PER_EXPANSION: u64 = 32;

/// Reusable scratch for one search at a time. Nothing that an earlier search left in it affects a later one.
#[derive(Debug, Default)]
pub(crate) struct Search {
    query_costs: QueryCosts,
    reachability: Reachability,
    registry: StateRegistry,
    open: OpenList,
    heuristic: Heuristic,
    replay: Replay,
    /// The state being expanded, and its successor.
    state: Vec<u64>,
    next: Vec<u64>,
    weight: f32,
    scaling: CostScaling,
    restart_states: usize,
    /// Whether the search has restarted with `heuristic`. Until then it uses only [`Self::quick_estimate`].
    uses_heuristic: bool,
    expanded: u64,
    /// Work, in expansions, that is done but not yet counted in `expanded`. It is charged before the next expansion.
    uncharged: u64,
    attempt: Attempt,
    dominance: Option<Dominance>,
    is_hasty: bool,
    /// The cost of the cheapest plan so far, and its last node and action.
    best_cost: f32,
    best_end: Option<(u32, u32)>,
    outcome: Option<Progress>,
    steps: Vec<Step>,
}

impl Domain {
    /// The cost of these actions now, travel included, or `None` if one cannot run or they miss the goal. A search
    /// that is under way in `scratch` is not disturbed.
    #[inline]
    pub(crate) fn check(&self, query: &Query, steps: &[usize], scratch: &mut Search) -> Option<f32> {
        scratch.replay.cost(self, query, steps)
    }
}

impl Search {
    pub(crate) fn begin(&mut self, domain: &Domain, query: &Query) {
        (self.expanded, self.uncharged, self.attempt.spent, self.uses_heuristic) = (0, 0, 0, false);
        (self.best_cost, self.best_end) = (f32::INFINITY, None);
        self.steps.clear();
        self.reachability.missing.clear();
        self.query_costs.unusable_cost = None;
        domain.layout.pack(query.values, domain.spec.places, &mut self.state);
        if domain.goal.hold(&domain.layout, &self.state, query.values)
            && domain.goal.condition.static_tests_hold(query.values)
        {
            (self.best_cost, self.outcome) = (0.0, Some(Progress::Satisfied));
            return;
        }
        self.query_costs.set(domain, query);
        let start = Start { domain, query_costs: &self.query_costs, values: query.values, state: &self.state };
        if !self.reachability.goal_may_hold(start, query.usable) {
            self.outcome = Some(Progress::Unreachable);
            return;
        }
        self.outcome = None;
        (self.attempt, self.is_hasty) = (Attempt::new(query.counting), query.is_hasty);
        self.weight = if query.weight > 1.0 { query.weight.smaller(1e6) } else { 1.0 };
        self.restart_states = if domain.has_informative_pdb() { RESTART_STATES_WITH_PDB } else { RESTART_STATES };
        if let Some(pdb) = &domain.pdb {
            self.scaling.set(pdb, &self.query_costs.actions);
        }
        self.next.resize(self.state.len(), 0);
        self.start_from_state(domain);
    }

    #[inline]
    fn start_from_state(&mut self, domain: &Domain) {
        (self.best_cost, self.best_end) = (f32::INFINITY, None);
        self.dominance = None;
        self.registry.clear();
        self.open.clear();
        let estimate = self.quick_estimate(domain, self.state[0]);
        let root = Node::new(0.0, estimate, 0, NO_ACTION);
        if let Err(vacancy) = self.registry.find(&self.state) {
            let index = self.registry.insert(vacancy, &self.state, root);
            self.enqueue(index, &root);
        }
    }

    /// Searches on for at most `budget` expansions. `domain` is the one given to [`Self::begin`].
    pub(crate) fn resume(&mut self, domain: &Domain, budget: u64) -> Progress {
        if let Some(outcome) = self.outcome {
            return outcome;
        }
        let limit = self.expanded.saturating_add(budget);
        let progress =
            if domain.is_plain { self.run::<true>(domain, limit) } else { self.run_and_count(domain, limit) };
        self.outcome = (progress != Progress::Paused).then_some(progress);
        progress
    }

    /// The budget spent since [`Self::begin`].
    pub(crate) fn expanded(&self) -> u64 {
        self.expanded
    }

    /// How much of that has gone on counting.
    pub(crate) fn counted(&self) -> u64 {
        self.attempt.spent
    }

    /// The bytes allocated for states, which are most of the search's memory.
    pub(crate) fn held_bytes(&self) -> usize {
        self.registry.held_bytes()
    }

    /// The bytes that the states of this search need, however much room there is.
    pub(crate) fn stored_bytes(&self) -> usize {
        self.registry.stored_bytes(self.state.len()) + self.dominance.as_ref().map_or(0, Dominance::stored_bytes)
    }

    /// The cost of the plan that was found, travel included.
    pub(crate) fn cost(&self) -> f32 {
        self.best_cost
    }

    pub(crate) fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The slots at the root of the failure, once the goal is known to be unreachable.
    pub(crate) fn missing(&self) -> &[usize] {
        &self.reachability.missing
    }

    /// An action that was left out because its cost was negative or not finite.
    pub(crate) fn unusable_cost(&self) -> Option<usize> {
        self.query_costs.unusable_cost
    }

    fn run_and_count(&mut self, domain: &Domain, limit: u64) -> Progress {
        if self.attempt.is_over() {
            return self.run::<false>(domain, limit);
        }
        if self.expanded < COUNT_AFTER {
            let progress = self.run::<false>(domain, limit.min(COUNT_AFTER));
            if progress != Progress::Paused || self.expanded < COUNT_AFTER {
                return progress;
            }
        }
        let (before, start) = (self.attempt.spent, self.registry.state(0, domain.layout.width));
        let advance = self.attempt.resume(domain, &self.query_costs, start, limit - self.expanded);
        self.expanded += self.attempt.spent - before;
        match advance {
            Advance::Going => Progress::Paused,
            Advance::Failed => self.run::<false>(domain, limit),
            Advance::Done(plan) => {
                let step = |&action: &usize| Step {
                    action: domain.actions[action].source,
                    cost: self.query_costs.actions[action],
                    travel: 0.0,
                };
                self.steps.extend(plan.iter().map(step));
                self.best_cost = self.steps.iter().map(|step| f64::from(step.cost)).sum::<f64>() as f32;
                Progress::Found
            }
        }
    }

    /// `PLAIN` is the domain's `is_plain`, and only lets the compiler drop what such a domain never needs.
    fn run<const PLAIN: bool>(&mut self, domain: &Domain, limit: u64) -> Progress {
        let width = if PLAIN { 1 } else { domain.layout.width };
        loop {
            let charged = self.uncharged.min(limit - self.expanded);
            (self.expanded, self.uncharged) = (self.expanded + charged, self.uncharged - charged);
            if self.uncharged > 0 {
                return Progress::Paused;
            }
            let Some((priority, index)) = self.open.peek().filter(|&(priority, _)| priority < self.best_cost) else {
                return self.extract_plan::<PLAIN>(domain);
            };
            let index = index as usize;
            let node = self.registry.nodes[index];
            if node.is_expanded || self.priority(&node) > priority {
                self.open.pop();
                if !node.is_expanded {
                    self.enqueue(index, &node);
                }
                continue;
            }
            if self.expanded == limit {
                return Progress::Paused;
            }
            if self.registry.is_full(width) {
                return Progress::OutOfMemory;
            }
            if !self.uses_heuristic
                && self.registry.nodes.len() > self.restart_states
                && self.open.len() > RESTART_OPEN_NODES
            {
                self.restart_with_heuristic(domain);
                continue;
            }
            self.open.pop();
            if !PLAIN && self.expanded >= COUNT_AFTER && self.is_outdone(domain, index) {
                continue;
            }
            self.expanded += 1;
            self.state[..width].copy_from_slice(self.registry.state(index, width));
            if self.uses_heuristic {
                let visit = NodeView { index, state: &self.state, values: &self.query_costs.values };
                self.heuristic.evaluate(
                    domain,
                    visit,
                    &mut self.registry.nodes,
                    (priority - node.cost as f32) / self.weight,
                );
                self.uncharged += self.heuristic.take_extra_expansions();
                let node = self.registry.nodes[index];
                if self.priority(&node) > priority {
                    self.enqueue(index, &node);
                } else {
                    self.expand::<PLAIN, true>(domain, index);
                }
            } else {
                self.expand::<PLAIN, false>(domain, index);
            }
        }
    }

    /// Closes a node if another makes it pointless.
    #[inline(never)]
    fn is_outdone(&mut self, domain: &Domain, index: usize) -> bool {
        let dominance = self.dominance.get_or_insert_with(|| Dominance::new(domain, &self.query_costs));
        let (state, cost) = (self.registry.state(index, domain.layout.width), self.registry.nodes[index].cost);
        let is_outdone = dominance.is_outdone(domain, state, cost);
        self.uncharged += dominance.take_expansions();
        self.registry.nodes[index].is_expanded = is_outdone;
        is_outdone
    }

    #[inline(always)]
    fn priority(&self, node: &Node) -> f32 {
        (node.cost + f64::from(self.weight * node.estimate)) as f32
    }

    #[inline(always)]
    fn enqueue(&mut self, index: usize, node: &Node) {
        let priority = self.priority(node);
        if priority < self.best_cost {
            self.open.push(priority, index as u32);
        }
    }

    /// A lower bound for a state that does not meet the goal.
    #[inline(always)]
    fn quick_estimate(&self, domain: &Domain, first_word: u64) -> f32 {
        match &domain.pdb {
            Some(pdb) => larger(pdb.estimate(first_word, &self.scaling), self.query_costs.cheapest),
            None => self.query_costs.cheapest,
        }
    }

    /// Restarts from the initial state, because the full heuristic would never have generated most of the open nodes.
    #[cold]
    fn restart_with_heuristic(&mut self, domain: &Domain) {
        self.uses_heuristic = true;
        self.state.copy_from_slice(self.registry.state(0, domain.layout.width));
        self.heuristic.begin(domain, &self.query_costs, &self.state, self.is_hasty);
        self.start_from_state(domain);
    }

    /// Generates the successors of `self.state`. One that meets the goal is recorded as a plan instead of being stored.
    #[inline(always)]
    fn expand<const PLAIN: bool, const HEURISTIC: bool>(&mut self, domain: &Domain, parent: usize) {
        self.registry.nodes[parent].is_expanded = true;
        let from = self.registry.nodes[parent];
        if let Some(dominance) = self.dominance.as_mut().filter(|_| !PLAIN) {
            dominance.note_expanded(domain, &self.state, from.cost);
        }
        let first_word = self.state[0];
        let mut tries = domain.successor_generators.len() as u64;
        for (block, generator) in domain.successor_generators.iter().enumerate() {
            let candidates = if PLAIN { generator.applicable(first_word) } else { generator.candidates(&self.state) };
            for index in ones(candidates & self.query_costs.enabled[block]).map(|lane| 64 * block + lane) {
                tries += 1;
                let action = &domain.actions[index];
                let plain_next = [action.sets.first.written_to(first_word)];
                let step_cost = if PLAIN {
                    f64::from(self.query_costs.actions[index])
                } else {
                    let Some(cost) = self.step(domain, index) else { continue };
                    cost
                };
                let next = if PLAIN { &plain_next[..] } else { &self.next[..] };
                let cost = from.cost + step_cost;
                let meets_goal = if PLAIN {
                    domain.goal.masks.first.hold_in(next[0])
                } else {
                    domain.goal.hold(&domain.layout, next, &self.query_costs.values)
                };
                if meets_goal {
                    if (cost as f32) < self.best_cost {
                        (self.best_cost, self.best_end) = (cost as f32, Some((parent as u32, index as u32)));
                    }
                    continue;
                }
                let mut estimate = self.quick_estimate(domain, next[0]);
                if HEURISTIC {
                    let inherited = self.heuristic.estimate_after(domain, &self.state, index, next);
                    estimate = larger(estimate, larger(inherited, from.estimate - step_cost as f32));
                }
                if (cost + f64::from(estimate)) as f32 >= self.best_cost {
                    continue;
                }
                let mut node = Node::new(cost, estimate, parent as u32, index as u32);
                let stored = match self.registry.find(next) {
                    Err(vacancy) => self.registry.insert(vacancy, next, node),
                    Ok(stored) => {
                        let known = &mut self.registry.nodes[stored];
                        if HEURISTIC {
                            known.estimate = larger(known.estimate, estimate);
                        }
                        if known.cost <= cost {
                            continue;
                        }
                        node = Node { cost, parent: node.parent, action: node.action, is_expanded: false, ..*known };
                        *known = node;
                        stored
                    }
                };
                self.enqueue(stored, &node);
            }
        }
        self.uncharged += tries / TRIES_PER_EXPANSION;
    }

    /// Takes an action from `self.state` to `self.next`, and returns the cost with travel, if it can be taken.
    #[inline(always)]
    fn step(&mut self, domain: &Domain, index: usize) -> Option<f64> {
        let (action, layout) = (&domain.actions[index], &domain.layout);
        if !action.needs.hold(layout, &self.state, &self.query_costs.values) {
            return None;
        }
        let (cost, travel) = self.query_costs.of_step(domain, index, &self.state)?;
        let next = &mut self.next[..];
        next.copy_from_slice(&self.state);
        action.apply(layout, &self.state, &self.query_costs.values, next);
        Some(f64::from(cost) + f64::from(travel))
    }

    /// Writes out the best plan, if there is one. Called once no open node can lead to a cheaper one.
    fn extract_plan<const PLAIN: bool>(&mut self, domain: &Domain) -> Progress {
        let width = domain.layout.width;
        let Some((mut node, mut action)) = self.best_end else {
            self.reachability.blame_goal(domain, self.registry.state(0, width), &self.query_costs.values);
            return Progress::Unreachable;
        };
        // Weighted A* may since have found a cheaper path to a node of the plan, so the cost is summed again.
        let mut total = 0.0;
        while action != NO_ACTION {
            let (cost, travel) = if PLAIN {
                (self.query_costs.actions[action as usize], 0.0)
            } else {
                let state = self.registry.state(node as usize, width);
                self.query_costs.of_step(domain, action as usize, state).expect("this step was taken")
            };
            total += f64::from(cost) + f64::from(travel);
            self.steps.push(Step { action: domain.actions[action as usize].source, cost, travel });
            Node { parent: node, action, .. } = self.registry.nodes[node as usize];
        }
        self.steps.reverse();
        self.best_cost = total as f32;
        Progress::Found
    }
}

/// `f32::max` without its handling of NaN. No estimate is NaN.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}
