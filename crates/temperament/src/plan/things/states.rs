//! The states that a search has met, each with the cheapest known way to it.

use super::domain::Bindings;
use crate::value::{IdMap, stir};

pub(super) const NO_NODE: u32 = u32::MAX;
/// About 100 MiB.
const MOST_WORDS: usize = 1 << 23;
const MOST_NODES: usize = 1 << 20;

/// The last step of a way.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Arrival {
    pub from: u32,
    pub operator: u32,
    pub bound: Bindings,
    pub cost: f32,
    pub travel: f32,
    /// The cost of the whole way.
    pub total: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    /// Where its words end. They begin where those of the node before it end.
    end: u32,
    /// An earlier node with the same hash.
    alike: u32,
    pub arrival: Arrival,
    pub estimate: f32,
    /// Until then, its estimate is only inherited.
    pub is_estimated: bool,
    pub is_expanded: bool,
}

#[derive(Debug, Default)]
pub(super) struct States {
    words: Vec<u32>,
    pub nodes: Vec<Node>,
    by_hash: IdMap<u32>,
}

impl States {
    pub(super) fn clear(&mut self) {
        self.words.clear();
        self.nodes.clear();
        self.by_hash.clear();
    }

    pub(super) fn is_full(&self) -> bool {
        self.words.len() > MOST_WORDS || self.nodes.len() > MOST_NODES
    }

    pub(super) fn bytes(&self) -> usize {
        4 * self.words.len() + (size_of::<Node>() + 24) * self.nodes.len()
    }

    pub(super) fn state(&self, node: u32) -> &[u32] {
        let start = node.checked_sub(1).map_or(0, |before| self.nodes[before as usize].end);
        &self.words[start as usize..self.nodes[node as usize].end as usize]
    }

    /// Notes a way to a state. Gives its node, unless a way that costs no more is known.
    pub(super) fn reach(&mut self, state: &[u32], arrival: Arrival, estimate: f32) -> Option<u32> {
        let hash = state.iter().fold(0, |hash, &word| stir(hash, word.into()));
        let alike = self.by_hash.get(&hash).copied().unwrap_or(NO_NODE);
        let mut chain = std::iter::successors(Some(alike), |&node| Some(self.nodes.get(node as usize)?.alike));
        if let Some(known) = chain.find(|&node| node != NO_NODE && self.state(node) == state) {
            let node = &mut self.nodes[known as usize];
            return (arrival.total < node.arrival.total).then(|| {
                (node.arrival, node.is_expanded) = (arrival, false);
                known
            });
        }
        self.words.extend(state);
        self.by_hash.insert(hash, self.nodes.len() as u32);
        let end = self.words.len() as u32;
        self.nodes.push(Node { end, alike, arrival, estimate, is_estimated: false, is_expanded: false });
        Some(self.nodes.len() as u32 - 1)
    }
}
