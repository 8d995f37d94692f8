//! The search loop: A* that can stop after any expansion and carry on later.

use std::collections::BinaryHeap;

use super::check::Replay;
use super::landmarks::{Landmarks, Shelf};
use super::prices::Prices;
use super::reach::{Reach, Start};
use super::state::ones;
use super::store::{Node, Store};
use super::{Domain, Progress, Query, Step};

/// Expansions after which a search turns to landmarks: without a table, and with one.
const PATIENCE: u64 = 256;
const PREPARED_PATIENCE: u64 = 4096;

/// Following this many links in the search for landmarks is charged as one expansion.
const WORK_PER_EXPANSION: usize = 512;

const NO_RULE: u32 = u32::MAX;

/// A waiting node. The greatest has the lowest priority and, among equals, is the newest.
///
/// Floats of 0 or more sort as their bits do, so one integer comparison orders both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Waiting(u64);

impl Waiting {
    #[inline(always)]
    fn new(priority: f32, node: usize) -> Self {
        Self(u64::from(!priority.to_bits()) << 32 | node as u64)
    }

    #[inline(always)]
    fn priority(self) -> f32 {
        f32::from_bits(!(self.0 >> 32) as u32)
    }

    #[inline(always)]
    fn node(self) -> usize {
        self.0 as u32 as usize
    }
}

/// Reusable scratch for one search at a time. Nothing that an earlier search left in it affects a later one.
#[derive(Debug, Default)]
pub(crate) struct Search {
    prices: Prices,
    reach: Reach,
    store: Store,
    queue: BinaryHeap<Waiting>,
    landmarks: Landmarks,
    pub(super) replay: Replay,
    /// The state being expanded, and its successor.
    state: Vec<u64>,
    next: Vec<u64>,
    weight: f32,
    table_scale: f32,
    patience: u64,
    uses_landmarks: bool,
    expanded: u64,
    /// Expansions' worth of work that is done, but that no budget has paid for yet.
    owed: u64,
    /// The cost of the cheapest plan so far, and its last node and action.
    best_cost: f32,
    best_end: Option<(u32, u32)>,
    outcome: Option<Progress>,
    steps: Vec<Step>,
}

impl Search {
    pub(crate) fn begin(&mut self, domain: &Domain, query: &Query) {
        (self.expanded, self.owed, self.uses_landmarks) = (0, 0, false);
        (self.best_cost, self.best_end) = (f32::INFINITY, None);
        self.steps.clear();
        self.reach.missing.clear();
        self.prices.unusable_cost = None;
        domain.layout.pack(query.values, domain.spec.places, &mut self.state);
        if domain.goal.hold(&domain.layout, &self.state, query.values)
            && domain.goal.condition.gates_are_open(query.values)
        {
            (self.best_cost, self.outcome) = (0.0, Some(Progress::Satisfied));
            return;
        }
        self.prices.set(domain, query);
        let start = Start { domain, prices: &self.prices, values: query.values, state: &self.state };
        if !self.reach.goal_may_hold(start, query.usable) {
            self.outcome = Some(Progress::Unreachable);
            return;
        }
        self.outcome = None;
        self.weight = if query.weight > 1.0 { query.weight.min(1e6) } else { 1.0 };
        self.patience = if domain.is_prepared() { PREPARED_PATIENCE } else { PATIENCE };
        self.table_scale = domain.table.as_ref().map_or(1.0, |table| table.scale(&self.prices.costs));
        self.next.resize(self.state.len(), 0);
        self.start_from_state(domain);
    }

    #[inline]
    fn start_from_state(&mut self, domain: &Domain) {
        (self.best_cost, self.best_end) = (f32::INFINITY, None);
        self.store.clear();
        self.queue.clear();
        let estimate = self.quick_estimate(domain, self.state[0]);
        let root = Node { cost: 0.0, estimate, parent: 0, action: NO_RULE, landmarks: Shelf::NONE, is_expanded: false };
        if let Err(vacancy) = self.store.find(&self.state) {
            let index = self.store.insert(vacancy, &self.state, root);
            self.enqueue(index, &root);
        }
    }

    /// Searches on for at most `budget` expansions. `domain` is the one given to [`Self::begin`].
    pub(crate) fn resume(&mut self, domain: &Domain, budget: u64) -> Progress {
        if let Some(outcome) = self.outcome {
            return outcome;
        }
        let limit = self.expanded.saturating_add(budget);
        let progress = if domain.is_plain { self.run::<true>(domain, limit) } else { self.run::<false>(domain, limit) };
        self.outcome = (progress != Progress::Paused).then_some(progress);
        progress
    }

    /// The budget spent since [`Self::begin`].
    pub(crate) fn expanded(&self) -> u64 {
        self.expanded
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
        &self.reach.missing
    }

    /// An action that was left out because its cost was negative or not finite.
    pub(crate) fn unusable_cost(&self) -> Option<usize> {
        self.prices.unusable_cost
    }

    /// `PLAIN` is the domain's `is_plain`, and only lets the compiler drop what such a domain never needs.
    fn run<const PLAIN: bool>(&mut self, domain: &Domain, limit: u64) -> Progress {
        let width = if PLAIN { 1 } else { domain.layout.width };
        loop {
            let paid = self.owed.min(limit - self.expanded);
            (self.expanded, self.owed) = (self.expanded + paid, self.owed - paid);
            if self.owed > 0 {
                return Progress::Paused;
            }
            let Some(&waiting) = self.queue.peek().filter(|waiting| waiting.priority() < self.best_cost) else {
                return self.conclude(domain);
            };
            let index = waiting.node();
            let node = self.store.nodes[index];
            if node.is_expanded || self.priority(&node) > waiting.priority() {
                self.queue.pop();
                if !node.is_expanded {
                    self.enqueue(index, &node);
                }
                continue;
            }
            if self.expanded == limit {
                return Progress::Paused;
            }
            if self.store.is_full(width) {
                return Progress::OutOfMemory;
            }
            if self.expanded == self.patience && !self.uses_landmarks {
                self.turn_to_landmarks(domain);
                continue;
            }
            self.queue.pop();
            self.expanded += 1;
            self.state[..width].copy_from_slice(self.store.state(index, width));
            if !self.uses_landmarks {
                self.expand::<PLAIN>(domain, index, None);
                continue;
            }
            let sum = self.find_landmarks(domain, index);
            let node = self.store.nodes[index];
            if self.priority(&node) > waiting.priority() {
                self.enqueue(index, &node);
            } else {
                self.expand::<PLAIN>(domain, index, Some(sum));
            }
        }
    }

    #[inline(always)]
    fn priority(&self, node: &Node) -> f32 {
        (node.cost + f64::from(self.weight * node.estimate)) as f32
    }

    #[inline(always)]
    fn enqueue(&mut self, index: usize, node: &Node) {
        let priority = self.priority(node);
        if priority < self.best_cost {
            self.queue.push(Waiting::new(priority, index));
        }
    }

    /// A lower bound for a state that does not meet the goal.
    #[inline(always)]
    fn quick_estimate(&self, domain: &Domain, first_word: u64) -> f32 {
        match &domain.table {
            Some(table) => larger(table.distance(first_word) * self.table_scale, self.prices.cheapest),
            None => self.prices.cheapest,
        }
    }

    /// Starts again: most of the nodes that wait would never have been reached with landmarks to go by.
    #[cold]
    fn turn_to_landmarks(&mut self, domain: &Domain) {
        self.uses_landmarks = true;
        self.landmarks.begin(domain, &self.prices);
        self.state.copy_from_slice(self.store.state(0, domain.layout.width));
        self.start_from_state(domain);
    }

    /// Makes the node's landmarks current, raises its estimate to their sum, and returns the sum.
    #[inline(never)]
    fn find_landmarks(&mut self, domain: &Domain, index: usize) -> f32 {
        if self.landmarks.make_room() {
            self.store.nodes.iter_mut().for_each(|node| node.landmarks = Shelf::NONE);
        }
        let Node { parent, action, landmarks, .. } = self.store.nodes[index];
        let sum = if landmarks == Shelf::NONE {
            let place = domain.actions.get(action as usize).and_then(|action| action.place);
            let journey = place.map_or(NO_RULE, |place| (domain.actions.len() + place) as u32);
            let inherited = self.landmarks.recall(self.store.nodes[parent as usize].landmarks, [action, journey]);
            let sum = inherited + self.landmarks.complete(domain, &self.state, &self.prices.values);
            let node = &mut self.store.nodes[index];
            (node.landmarks, node.estimate) = (self.landmarks.shelve(), larger(node.estimate, sum));
            sum
        } else {
            self.landmarks.recall(landmarks, [NO_RULE; 2])
        };
        // The expansion that is under way pays for the first share.
        self.owed += (std::mem::take(&mut self.landmarks.work) / WORK_PER_EXPANSION).saturating_sub(1) as u64;
        sum
    }

    /// Offers each successor of `self.state`. `landmark_sum` is given if the node's landmarks are current.
    #[inline(always)]
    fn expand<const PLAIN: bool>(&mut self, domain: &Domain, parent: usize, landmark_sum: Option<f32>) {
        self.store.nodes[parent].is_expanded = true;
        let from = self.store.nodes[parent];
        let first_word = self.state[0];
        for (block, first_needs) in domain.first_needs.chunks(64).enumerate() {
            // No branches here: which actions apply is too irregular to predict.
            let likely = first_needs.iter().rev().fold(0, |likely, bits| {
                likely << 1 | u64::from(bits.hold_in(if PLAIN { first_word } else { self.state[bits.word] }))
            });
            for index in ones(likely & self.prices.open[block]).map(|lane| 64 * block + lane) {
                let action = &domain.actions[index];
                let plain_next = [action.sets.first.written_to(first_word)];
                let step_cost = if PLAIN {
                    if plain_next[0] == first_word {
                        continue;
                    }
                    f64::from(self.prices.costs[index])
                } else {
                    let Some(cost) = self.step(domain, index) else { continue };
                    cost
                };
                let next = if PLAIN { &plain_next[..] } else { &self.next[..] };
                let cost = from.cost + step_cost;
                let meets_goal = if PLAIN {
                    domain.goal.masks.first.hold_in(next[0])
                } else {
                    domain.goal.hold(&domain.layout, next, &self.prices.values)
                };
                if meets_goal {
                    if (cost as f32) < self.best_cost {
                        (self.best_cost, self.best_end) = (cost as f32, Some((parent as u32, index as u32)));
                    }
                    continue;
                }
                let mut estimate = self.quick_estimate(domain, next[0]);
                if let Some(sum) = landmark_sum {
                    let journey = action.place.map_or(0.0, |place| self.held_by_journey(domain, place));
                    let inherited = sum - self.landmarks.held(index) - journey;
                    estimate = larger(estimate, larger(inherited, from.estimate - step_cost as f32));
                }
                if (cost + f64::from(estimate)) as f32 >= self.best_cost {
                    continue;
                }
                let (parent, action) = (parent as u32, index as u32);
                let mut node = Node { cost, estimate, parent, action, landmarks: Shelf::NONE, is_expanded: false };
                let stored = match self.store.find(next) {
                    Err(vacancy) => self.store.insert(vacancy, next, node),
                    Ok(stored) => {
                        let known = &mut self.store.nodes[stored];
                        known.estimate = larger(known.estimate, estimate);
                        if known.cost <= cost {
                            continue;
                        }
                        (node.estimate, node.landmarks) = (known.estimate, known.landmarks);
                        *known = node;
                        stored
                    }
                };
                self.enqueue(stored, &node);
            }
        }
    }

    fn held_by_journey(&self, domain: &Domain, place: usize) -> f32 {
        let stays = domain.layout.position(&self.state) == place;
        if stays { 0.0 } else { self.landmarks.held(domain.actions.len() + place) }
    }

    /// Takes an action from `self.state` to `self.next`, and returns the cost with travel, if it can be taken.
    #[inline(always)]
    fn step(&mut self, domain: &Domain, index: usize) -> Option<f64> {
        let (action, layout) = (&domain.actions[index], &domain.layout);
        if !action.needs.hold(layout, &self.state, &self.prices.values) {
            return None;
        }
        let (cost, travel) = self.prices.of_step(domain, index, &self.state)?;
        let next = &mut self.next[..];
        next.copy_from_slice(&self.state);
        action.sets.for_each(|bits| next[bits.word] = bits.written_to(next[bits.word]));
        for (fact, effect) in &action.computes {
            layout.write(*fact, layout.evaluate(effect, &self.state, &self.prices.values), next);
        }
        if let Some(place) = action.place {
            layout.set_position(next, place);
        }
        Some(f64::from(cost) + f64::from(travel))
    }

    /// Nothing that waits can lead to a cheaper plan: writes out the best one, if there is one.
    fn conclude(&mut self, domain: &Domain) -> Progress {
        let width = domain.layout.width;
        let Some((mut node, mut action)) = self.best_end else {
            self.reach.blame_goal(domain, self.store.state(0, width), &self.prices.values);
            return Progress::Unreachable;
        };
        // A weighted search may have found a cheaper way to one of the steps since, so add them up afresh.
        let mut total = 0.0;
        while action != NO_RULE {
            let state = self.store.state(node as usize, width);
            let (cost, travel) = self.prices.of_step(domain, action as usize, state).expect("this step was taken");
            total += f64::from(cost) + f64::from(travel);
            self.steps.push(Step { action: domain.actions[action as usize].source, cost, travel });
            Node { parent: node, action, .. } = self.store.nodes[node as usize];
        }
        self.steps.reverse();
        self.best_cost = total as f32;
        Progress::Found
    }
}

/// `f32::max` without the care for NaN, which no estimate is.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}
