//! A* over waypoints, and over cells where the grid's own search does not fit. It takes memory only for what it reaches.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ordered_float::OrderedFloat;

use super::links::Crossing;
use super::surface::RoutePoint;
use crate::route::search::RouteOutcome;
use crate::value::{Extremes, IdMap, Position};

/// Stands for the destination, which several nodes may lead to.
pub(super) const END: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    pub node: u32,
    pub at: Position,
    pub cost: f32,
    pub link: Option<Crossing>,
}

pub(super) trait Moves {
    /// The moves from a node, or with `None` from the start.
    fn from(&mut self, node: Option<u32>, take: &mut impl FnMut(Move));

    /// Never above the cost from there to the destination.
    fn estimate(&self, at: Position) -> f32;
}

#[derive(Clone, Copy, Debug)]
struct Label {
    step: Move,
    cost: f64,
    parent: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct NodeSearch {
    labels: Vec<Label>,
    /// Each node's cheapest label.
    best: IdMap<u32>,
    /// Lowest estimate first, and the newest first among equals.
    open: BinaryHeap<(Reverse<OrderedFloat<f64>>, u32)>,
    moves: Vec<Move>,
    max_cost: f64,
}

impl NodeSearch {
    pub(super) fn begin(&mut self, moves: &mut impl Moves, max_cost: f32) {
        self.labels.drain(..).for_each(|label| _ = self.best.remove(&label.step.node.into()));
        self.open.clear();
        self.max_cost = max_cost.into();
        self.expand(moves, None);
    }

    /// Each label also has an entry in `best` and in `open`.
    pub(super) fn stored_bytes(&self) -> usize {
        self.labels.len() * (size_of::<Label>() + 32)
    }

    /// A flood ends as unreachable.
    pub(super) fn resume(&mut self, moves: &mut impl Moves, budget: &mut u64) -> RouteOutcome {
        while let Some(&(_, id)) = self.open.peek() {
            let label = self.labels[id as usize];
            if label.step.node == END {
                return RouteOutcome::Found { cost: (label.cost as f32).smaller(f32::MAX) };
            }
            let is_stale = self.best[&label.step.node.into()] != id;
            if !is_stale && *budget == 0 {
                return RouteOutcome::OutOfBudget;
            }
            self.open.pop();
            if !is_stale {
                *budget -= 1;
                self.expand(moves, Some(id));
            }
        }
        RouteOutcome::Unreachable
    }

    fn expand(&mut self, moves: &mut impl Moves, parent: Option<u32>) {
        let here = parent.map(|id| self.labels[id as usize]);
        moves.from(here.map(|here| here.step.node), &mut |step| self.moves.push(step));
        for step in self.moves.drain(..) {
            let (cost, id) = (here.map_or(0.0, |here| here.cost) + f64::from(step.cost), self.labels.len() as u32);
            let known = self.best.get(&step.node.into()).map_or(f64::INFINITY, |&id| self.labels[id as usize].cost);
            if cost < known && cost as f32 <= self.max_cost as f32 {
                let ahead = if step.node == END { 0.0 } else { moves.estimate(step.at) };
                self.best.insert(step.node.into(), id);
                self.labels.push(Label { step, cost, parent });
                self.open.push((Reverse(OrderedFloat(cost + f64::from(ahead))), id));
            }
        }
    }

    /// The route that was found, last move first.
    pub(super) fn trace(&self) -> impl Iterator<Item = (u32, RoutePoint)> + '_ {
        let label = |id: u32| self.labels[id as usize];
        std::iter::successors(self.best.get(&END.into()).copied().map(label), move |own| own.parent.map(label))
            .map(|Label { step, .. }| (step.node, RoutePoint { at: step.at, link: step.link }))
    }

    /// Where a flood has reached a node, and at what cost.
    pub(super) fn reached(&self, node: u32) -> Option<(Position, f32)> {
        let label = self.labels[*self.best.get(&node.into())? as usize];
        Some((label.step.at, label.cost as f32))
    }

    /// The first node of a flood from this position on, with the position after it.
    pub(super) fn next_reached(&self, first: usize) -> Option<(usize, u32)> {
        let is_best = |&id: &usize| self.best[&self.labels[id].step.node.into()] as usize == id;
        (first..self.labels.len()).find(is_best).map(|id| (id + 1, self.labels[id].step.node))
    }
}
