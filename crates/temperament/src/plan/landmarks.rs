//! The landmark-cut heuristic (Helmert and Domshlak), which never overestimates.
//!
//! A landmark is a set of rules of which every plan uses one. Each takes its price out of the costs of its rules, so
//! the prices add up to a lower bound. A state inherits the landmarks of its parent that the step between them did
//! not use (Pommerening and Helmert), and only looks for more.

use super::Domain;
use super::prices::Prices;
use super::queue::Queue;
use super::relaxation::{ALWAYS, FIRST_PLACE, GOAL, Relaxation};
use super::state::bit;

/// The archive is emptied when it holds this many numbers.
const ARCHIVE_LIMIT: usize = 1 << 26;

/// Where the landmarks of one state are in the archive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shelf(u32);

impl Shelf {
    pub(super) const NONE: Self = Self(u32::MAX);
}

#[derive(Clone, Copy, Debug)]
struct Rule {
    /// Needs that have not been reached.
    unmet: u32,
    /// The need that is dearest to reach.
    dearest: u32,
}

#[derive(Debug, Default)]
pub(super) struct Landmarks {
    /// Each rule's whole cost, and what the current state's landmarks have left of it.
    costs: Vec<f32>,
    left: Vec<f32>,
    rules: Vec<Rule>,
    unreached_rules: Vec<Rule>,
    /// The cost of reaching each atom, when a rule costs what is left of it plus its dearest need.
    depths: Vec<f32>,
    /// Atoms to visit: those at the depth being visited, and the deeper ones.
    level: Vec<u32>,
    deeper: Queue,
    /// The atoms from which the goal is free.
    zone: Vec<u32>,
    in_zone: Vec<bool>,
    cut: Vec<u32>,
    /// Holds landmarks as length, rules and price, and shelves as length and landmarks.
    archive: Vec<u32>,
    current: Vec<u32>,
    /// Links of the graph followed since this was last taken.
    pub work: usize,
}

impl Landmarks {
    /// `action_costs` may be less than those in `prices`, where another estimate counts the rest.
    pub(super) fn begin(&mut self, domain: &Domain, prices: &Prices, action_costs: impl Iterator<Item = f32>) {
        let graph = &domain.relaxation;
        self.costs.clear();
        self.costs.extend(action_costs);
        self.costs.extend((0..graph.places).map(|place| prices.cheapest_arrival(graph.places, place)));
        self.costs.resize(graph.rules, 0.0);
        self.unreached_rules.clear();
        self.unreached_rules.extend(self.costs.iter().enumerate().map(|(rule, cost)| Rule {
            // A rule that cannot be used waits for one need more than it has.
            unmet: graph.needs.get(rule).len() as u32 + u32::from(cost.is_infinite()),
            dearest: ALWAYS,
        }));
        self.in_zone.clear();
        self.in_zone.resize(graph.atoms, false);
        self.archive.clear();
        self.work = 0;
    }

    /// Empties the archive if it is full. Every shelf is void if this returns true.
    pub(super) fn make_room(&mut self) -> bool {
        let is_full = self.archive.len() >= ARCHIVE_LIMIT;
        if is_full {
            self.archive.clear();
        }
        is_full
    }

    /// How much of a rule's cost the current landmarks hold: the most by which using it lowers their sum.
    #[inline(always)]
    pub(super) fn held(&self, rule: usize) -> f32 {
        self.costs[rule] - self.left[rule]
    }

    /// Makes current those landmarks on a shelf that hold none of the `used` rules, and returns their sum.
    pub(super) fn recall(&mut self, shelf: Shelf, used: [u32; 2]) -> f32 {
        self.left.clone_from(&self.costs);
        self.current.clear();
        if shelf == Shelf::NONE {
            return 0.0;
        }
        let mut sum = 0.0;
        for &landmark in entry(&self.archive, shelf.0) {
            let rules = entry(&self.archive, landmark);
            self.work += rules.len();
            if rules.iter().fold(false, |found, &rule| found | (rule == used[0]) | (rule == used[1])) {
                continue;
            }
            let price = f32::from_bits(self.archive[landmark as usize + 1 + rules.len()]);
            for &rule in rules {
                let left = &mut self.left[rule as usize];
                *left = if *left > price { *left - price } else { 0.0 };
            }
            sum += f64::from(price);
            self.current.push(landmark);
        }
        sum as f32
    }

    /// Adds to the current landmarks until there are no more, or their prices pass `enough`. Returns the sum of the
    /// new ones, which is infinite at a dead end, and whether they are all.
    pub(super) fn complete(&mut self, domain: &Domain, state: &[u64], values: &[f32], enough: f32) -> (f32, bool) {
        let graph = &domain.relaxation;
        self.explore(domain, state, values);
        if self.depths[GOAL as usize].is_infinite() {
            return (f32::INFINITY, true);
        }
        let mut sum = 0.0;
        while self.depths[GOAL as usize] > 0.0 {
            self.find_cut(graph);
            let price = self.cut.iter().map(|&rule| self.left[rule as usize]).fold(f32::INFINITY, f32::min);
            sum += f64::from(price);
            self.current.push(self.archive.len() as u32);
            self.archive.push(self.cut.len() as u32);
            self.archive.extend_from_slice(&self.cut);
            self.archive.push(price.to_bits());
            if sum as f32 > enough {
                for &rule in &self.cut {
                    self.left[rule as usize] -= price;
                }
                return (sum as f32, false);
            }
            self.cheapen_cut(graph, price);
        }
        (sum as f32, true)
    }

    /// Stores the current landmarks.
    pub(super) fn shelve(&mut self) -> Shelf {
        let shelf = Shelf(self.archive.len() as u32);
        self.archive.push(self.current.len() as u32);
        self.archive.extend_from_slice(&self.current);
        shelf
    }

    /// Finds the depth of every atom from a state.
    fn explore(&mut self, domain: &Domain, state: &[u64], values: &[f32]) {
        let (graph, layout) = (&domain.relaxation, &domain.layout);
        self.rules.clone_from(&self.unreached_rules);
        self.depths.clear();
        self.depths.resize(graph.atoms, f32::INFINITY);
        self.level.push(ALWAYS);
        self.level.extend(graph.literals.iter().filter(|it| bit(state, it.1) == it.2).map(|it| it.0));
        self.level.extend(graph.tests.iter().filter(|it| layout.evaluate(&it.1, state, values) != 0.0).map(|it| it.0));
        if layout.position(state) < graph.places {
            self.level.push(FIRST_PLACE + layout.position(state) as u32);
        }
        self.level.iter().for_each(|&atom| self.depths[atom as usize] = 0.0);
        self.work += graph.needs.total() + graph.gives.total();
        let mut visited = 0;
        while let Some((atom, depth)) = self.next_atom(&mut visited) {
            for &index in graph.needed_by.get(atom as usize) {
                let rule = &mut self.rules[index as usize];
                rule.unmet -= 1;
                if rule.unmet == 0 {
                    rule.dearest = atom;
                    self.give(graph, index as usize, depth, depth);
                }
            }
        }
    }

    /// The shallowest atom that waits, with its depth.
    #[inline(always)]
    fn next_atom(&mut self, visited: &mut usize) -> Option<(u32, f32)> {
        if let Some(&atom) = self.level.get(*visited) {
            *visited += 1;
            return Some((atom, self.depths[atom as usize]));
        }
        self.level.clear();
        *visited = 0;
        while let Some((depth, atom)) = self.deeper.pop() {
            if depth == self.depths[atom as usize] {
                return Some((atom, depth));
            }
        }
        None
    }

    /// Offers what a rule gives, when its needs are `needs_depth` deep and atoms at `level` are being visited.
    #[inline(always)]
    fn give(&mut self, graph: &Relaxation, rule: usize, needs_depth: f32, level: f32) {
        let depth = needs_depth + self.left[rule];
        for &atom in graph.gives.get(rule) {
            if depth < self.depths[atom as usize] {
                self.depths[atom as usize] = depth;
                if depth == level {
                    self.level.push(atom);
                } else {
                    self.work += 6;
                    self.deeper.push(depth, atom);
                }
            }
        }
    }

    /// Finds the rules that lead into the zone from outside it. Every plan has to enter it by one of them.
    fn find_cut(&mut self, graph: &Relaxation) {
        self.cut.clear();
        self.zone.clear();
        self.zone.push(GOAL);
        self.in_zone[GOAL as usize] = true;
        let mut visited = 0;
        while let Some(&atom) = self.zone.get(visited) {
            visited += 1;
            let givers = graph.given_by.get(atom as usize);
            self.work += 2 * givers.len();
            for &index in givers {
                let rule = self.rules[index as usize];
                if rule.unmet != 0 || self.in_zone[rule.dearest as usize] {
                    continue;
                }
                if self.left[index as usize] > 0.0 {
                    self.cut.push(index);
                } else {
                    self.in_zone[rule.dearest as usize] = true;
                    self.zone.push(rule.dearest);
                }
            }
        }
        self.cut.retain(|&rule| graph.needs.get(rule as usize).iter().all(|&atom| !self.in_zone[atom as usize]));
        self.cut.sort_unstable();
        self.cut.dedup();
        self.zone.iter().for_each(|&atom| self.in_zone[atom as usize] = false);
    }

    /// Takes a landmark's price off its rules and corrects the depths.
    fn cheapen_cut(&mut self, graph: &Relaxation, price: f32) {
        for position in 0..self.cut.len() {
            let rule = self.cut[position] as usize;
            self.left[rule] -= price;
            // An earlier rule of the cut may have changed which need is dearest.
            let depth = graph.needs.get(rule).iter().map(|&need| self.depths[need as usize]).fold(0.0, f32::max);
            self.give(graph, rule, depth, -1.0);
        }
        let mut visited = 0;
        while let Some((atom, level)) = self.next_atom(&mut visited) {
            let users = graph.needed_by.get(atom as usize);
            self.work += users.len();
            for &index in users {
                let rule = self.rules[index as usize];
                if rule.dearest != atom || rule.unmet != 0 {
                    continue;
                }
                let needs = graph.needs.get(index as usize);
                self.work += 2 * needs.len();
                let (mut dearest, mut depth) = (atom, level);
                for &need in needs {
                    if self.depths[need as usize] > depth {
                        (dearest, depth) = (need, self.depths[need as usize]);
                    }
                }
                self.rules[index as usize].dearest = dearest;
                self.give(graph, index as usize, depth, level);
            }
        }
    }
}

/// The list that starts with its length at `start`.
#[inline(always)]
fn entry(archive: &[u32], start: u32) -> &[u32] {
    let start = start as usize;
    &archive[start + 1..][..archive[start] as usize]
}
