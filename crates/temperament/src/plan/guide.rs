//! The estimate that a search turns to once it has proved hard: landmarks, plus the worth of missing stocks.

use super::Domain;
use super::landmarks::{Landmarks, Shelf};
use super::market::Market;
use super::prices::Prices;
use super::store::{NO_ACTION, Node};

/// Following this many links in the search for landmarks is charged as one expansion.
const WORK_PER_EXPANSION: usize = 512;

#[derive(Debug, Default)]
pub(super) struct Guide {
    landmarks: Landmarks,
    market: Market,
    /// The sum of the landmarks of the node that was assessed last.
    sum: f32,
}

impl Guide {
    pub(super) fn begin(&mut self, domain: &Domain, prices: &Prices, start: &[u64]) {
        self.landmarks.begin(domain, prices, prices.costs.iter().copied());
        self.market.open(domain, &prices.costs, &prices.values);
        // The two estimates share each action's cost, so the stocks take part only where they tell more.
        let shortfall = self.market.shortfall(domain, start);
        if shortfall > 0.0 {
            self.landmarks.recall(Shelf::NONE, [NO_ACTION; 2]);
            if self.landmarks.complete(domain, start, &prices.values, shortfall).0 <= shortfall {
                let spare = prices.costs.iter().enumerate().map(|(action, &cost)| self.market.spare(action, cost));
                return self.landmarks.begin(domain, prices, spare);
            }
        }
        self.market.close();
    }

    /// Raises the estimate of a node. On its first visit, stops as soon as that is above `enough`: most nodes that
    /// are put back never come up again.
    #[inline(never)]
    pub(super) fn assess(&mut self, domain: &Domain, visit: Visit, nodes: &mut [Node], enough: f32) {
        let Visit { index, state, values } = visit;
        if self.landmarks.make_room() {
            nodes.iter_mut().for_each(|node| (node.landmarks, node.has_all_landmarks) = (Shelf::NONE, false));
        }
        let Node { parent, action, landmarks, has_all_landmarks, .. } = nodes[index];
        let is_first_visit = landmarks == Shelf::NONE;
        self.sum = if is_first_visit {
            let place = domain.actions.get(action as usize).and_then(|action| action.place);
            let journey = place.map_or(NO_ACTION, |place| (domain.actions.len() + place) as u32);
            self.landmarks.recall(nodes[parent as usize].landmarks, [action, journey])
        } else {
            self.landmarks.recall(landmarks, [NO_ACTION; 2])
        };
        if !has_all_landmarks {
            let shortfall = self.market.shortfall(domain, state);
            let enough = if is_first_visit { enough - shortfall - self.sum } else { f32::INFINITY };
            let (more, is_all) = self.landmarks.complete(domain, state, values, enough);
            self.sum += more;
            let node = &mut nodes[index];
            (node.landmarks, node.has_all_landmarks) = (self.landmarks.shelve(), is_all);
            node.estimate = node.estimate.max(self.sum + shortfall);
        }
    }

    /// A lower bound for `next`, which an action leads to from `state`, the one that was assessed last.
    #[inline]
    pub(super) fn estimate_after(&mut self, domain: &Domain, state: &[u64], action: usize, next: &[u64]) -> f32 {
        let journey = domain.actions[action].place.filter(|&place| place != domain.layout.position(state));
        let held_by_journey = journey.map_or(0.0, |place| self.landmarks.held(domain.actions.len() + place));
        self.sum - self.landmarks.held(action) - held_by_journey + self.market.shortfall(domain, next)
    }

    /// The expansions to charge for the work since the last call, besides the one that is under way.
    pub(super) fn take_charge(&mut self) -> u64 {
        let work = std::mem::take(&mut self.landmarks.work) + std::mem::take(&mut self.market.work);
        (work / WORK_PER_EXPANSION).saturating_sub(1) as u64
    }
}

/// A node with its state, and the constants of the query.
#[derive(Clone, Copy)]
pub(super) struct Visit<'a> {
    pub index: usize,
    pub state: &'a [u64],
    pub values: &'a [f32],
}
