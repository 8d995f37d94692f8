//! The prepared heuristic: exact distances to the goal when only the facts nearest to it count.
//!
//! Each action is priced at the least that it can cost for any query, so the table never overestimates.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ordered_float::OrderedFloat;

use super::Domain;
use super::state::{Bits, Home};

/// The most facts in a table.
const MOST_FACTS: usize = 16;

/// Facts are dropped until entries times moves is below this, which bounds the time to prepare.
const MOST_WORK: usize = 1 << 24;

#[derive(Clone, Debug)]
pub(super) struct Table {
    /// Indexed by the lowest bits of a state, which hold the facts nearest the goal.
    distances: Vec<f32>,
    /// The price of each action in the table; 0 for one that it does not see.
    least_costs: Vec<f32>,
}

/// An action seen from its result.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Move {
    /// What holds afterwards.
    after: Bits,
    /// What held before, of the facts that the action changes.
    before: Bits,
    /// Changed facts that may have had either value.
    free: u64,
    cost: OrderedFloat<f32>,
}

impl Table {
    pub(super) fn new(domain: &Domain) -> Self {
        let mut facts = domain.layout.bits.len().min(MOST_FACTS);
        loop {
            let (moves, least_costs) = moves(domain, (1 << facts) - 1);
            if facts == 0 || moves.len() << facts <= MOST_WORK {
                return Self { distances: distances(domain.goal.masks.in_first_word(), &moves, facts), least_costs };
            }
            facts -= 1;
        }
    }

    #[inline(always)]
    pub(super) fn distance(&self, first_word: u64) -> f32 {
        self.distances[first_word as usize & (self.distances.len() - 1)]
    }

    /// The factor by which every action is at least dearer in this query than in the table.
    pub(super) fn scale(&self, costs: &[f32]) -> f32 {
        let ratios = costs.iter().zip(&self.least_costs).filter(|(_, least)| **least > 0.0);
        let scale = ratios.map(|(cost, least)| cost / least).fold(f32::INFINITY, f32::min);
        // Never 0, which would make NaN of an infinite distance.
        if scale.is_finite() { scale.max(f32::MIN_POSITIVE) } else { 1.0 }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.distances[..]) + size_of_val(&self.least_costs[..])
    }
}

/// The distinct moves among the facts in `pattern`, and the price of each action.
fn moves(domain: &Domain, pattern: u64) -> (Vec<Move>, Vec<f32>) {
    let mut moves = Vec::new();
    let mut least_costs = vec![0.0; domain.actions.len()];
    for (action, least_cost) in domain.actions.iter().zip(&mut least_costs) {
        let (needs, sets) = (action.needs.masks.in_first_word(), action.sets.in_first_word());
        let computed = action.computes.iter().fold(0, |mask, (fact, _)| match domain.layout.homes[*fact] {
            Home::Bit(bit) if bit < 64 => mask | 1 << bit,
            _ => mask,
        });
        let changed = (sets.mask | computed) & pattern;
        if changed == 0 {
            continue;
        }
        let low = domain.cost_formula(action).bounds(|slot| domain.spec.range(slot.index())).low;
        *least_cost = if low > 0.0 { low } else { 0.0 };
        let known = (needs.mask | sets.mask) & !computed & pattern;
        moves.push(Move {
            after: Bits { word: 0, mask: known, value: sets.written_to(needs.value) & known },
            before: Bits { word: 0, mask: changed, value: needs.value & changed },
            free: changed & !needs.mask,
            cost: OrderedFloat(*least_cost),
        });
    }
    moves.sort_unstable();
    moves.dedup_by_key(|it| (it.after, it.before, it.free));
    (moves, least_costs)
}

/// Dijkstra's search, backwards from every state that meets the goal.
fn distances(goal: Bits, moves: &[Move], facts: usize) -> Vec<f32> {
    let pattern = (1u64 << facts) - 1;
    let mut distances = vec![f32::INFINITY; 1 << facts];
    let mut queue = BinaryHeap::new();
    let mut level: Vec<u32> = Vec::new();
    for free in subsets(pattern & !goal.mask) {
        let state = goal.value & pattern | free;
        distances[state as usize] = 0.0;
        level.push(state as u32);
    }
    // For each move and each set of states that it joins, whether it has been followed. The first time is the best.
    let mut followed = vec![false; moves.iter().filter(|it| it.free != 0).count() << facts];
    let mut distance = 0.0;
    loop {
        while let Some(state) = level.pop() {
            let mut joining = 0;
            for step in moves {
                joining += usize::from(step.free != 0);
                if !step.after.hold_in(u64::from(state)) {
                    continue;
                }
                let base = step.before.written_to(u64::from(state));
                if step.free != 0 && std::mem::replace(&mut followed[(joining - 1) << facts | base as usize], true) {
                    continue;
                }
                let further = distance + step.cost.0;
                for earlier in subsets(step.free).map(|free| (base | free) as u32) {
                    if further < distances[earlier as usize] {
                        distances[earlier as usize] = further;
                        queue.push(Reverse((OrderedFloat(further), earlier)));
                    }
                }
            }
        }
        let Some(Reverse((OrderedFloat(next), state))) = queue.pop() else { return distances };
        if next == distances[state as usize] {
            distance = next;
            level.push(state);
        }
    }
}

fn subsets(mask: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(mask), move |&subset| (subset != 0).then(|| (subset - 1) & mask))
}
