//! A* over the portals of a mesh. A portal keeps only its best label, so a route is nearly the cheapest, but not always.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::corridor::keep_bends;
use super::lines::trim_to_reach;
use super::mesh::Mesh;
use super::mesh_label::{Entry, Label, PINS};
use super::polygon::nearest_point;
use super::refraction::Corridor;
use super::surface::{Destination, RoutePoint, Surface};
use crate::route::cell::Cell;
use crate::route::search::RouteOutcome;
use crate::value::{Extremes, Position};

/// The estimate of a way in that has no label, and that label.
const UNREACHED: (f32, u32) = (f32::INFINITY, u32::MAX);

/// Positions are in the map's own coordinates.
#[derive(Clone, Debug, Default)]
pub(super) struct MeshSearch {
    labels: Vec<Label>,
    /// For each pin of each portal, then each crossing of a link, then the end: the estimate of its best label, and that
    /// label. The estimate is 0 once that has been expanded.
    best: Vec<(f32, u32)>,
    /// The bits of the estimate, which sort as the number does, and then the label.
    open: BinaryHeap<Reverse<u64>>,
    /// For a flood: each polygon that it has entered and the label, in that order once it is over.
    entered: Vec<(u32, u32)>,
    goal: Option<Destination>,
    /// The polygons on which the route may end, sorted.
    in_reach: Vec<u32>,
    portal_count: usize,
    /// No unit of the straight line to the goal can cost less.
    least_price: f32,
    max_cost: f32,
    pub met_unusable: bool,
    corridor: Corridor,
    chain: Vec<u32>,
}

impl MeshSearch {
    /// Each label also has an entry in `open`.
    pub(super) fn stored_bytes(&self) -> usize {
        size_of_val(&self.best[..]) + self.labels.len() * (size_of::<Label>() + size_of::<u64>())
    }

    /// Without a destination it floods up to `max_cost`.
    pub(super) fn begin(
        &mut self,
        surface: Surface,
        mesh: &Mesh,
        from: Position,
        to: Option<Destination>,
        max_cost: f32,
    ) {
        let (geometry, min_cost) = (surface.geometry, surface.cost.min_cost(surface.grid));
        for index in 0..self.labels.len() {
            self.slot(self.labels[index].entry).into_iter().for_each(|slot| self.best[slot] = UNREACHED);
        }
        self.labels.clear();
        self.open.clear();
        self.entered.clear();
        self.in_reach.clear();
        self.portal_count = mesh.portals.len();
        self.best.resize(PINS as usize * self.portal_count + 2 * geometry.links.all.len() + 1, UNREACHED);
        (self.least_price, self.max_cost, self.met_unusable) = (min_cost * geometry.links.least_share, max_cost, false);
        let Some((polygon, at)) = mesh.locate(geometry.coordinates.local(from)) else { return };
        self.goal = to.map(|to| Destination { at: geometry.coordinates.local(to.at), ..to });
        if let Some(goal) = &mut self.goal {
            let under = mesh.locate(goal.at);
            // A destination high over the mesh would otherwise seem further off than it is.
            goal.at = under.filter(|_| goal.within == 0.0).map_or(goal.at, |(_, point)| point);
            let near = (goal.within > 0.0).then(|| mesh.near(goal.at, goal.within)).into_iter().flatten();
            let near = near.filter(|(_, point)| point.distance(goal.at) <= goal.within).chain(under);
            let may_end_on = |&end: &u32| {
                let (start, cell) = (Cell::numbered(polygon), Cell::numbered(end));
                end == polygon || (surface.grid.is_open(cell) && geometry.may_connect(surface.grid.now, start, cell))
            };
            self.in_reach.extend(near.map(|(end, _)| end).filter(may_end_on));
            self.in_reach.sort_unstable();
            if self.in_reach.is_empty() {
                return;
            }
        }
        // An agent can leave a polygon that has closed under it.
        self.labels.push(Label::pinned(polygon, at, 0.0, surface.step_cost(polygon, &mut false).unwrap_or(min_cost)));
        self.open.push(Reverse(0));
    }

    #[inline(always)]
    fn slot(&self, entry: Entry) -> Option<usize> {
        match entry {
            Entry::Start => None,
            Entry::Portal(portal) => Some(portal as usize),
            Entry::Border(portal, pin) => Some(pin as usize * self.portal_count + portal as usize),
            Entry::Link(crossing) => Some(PINS as usize * self.portal_count + crossing.0 as usize),
            Entry::End => Some(self.best.len() - 1),
        }
    }

    #[inline(always)]
    fn offer(&mut self, mut label: Label, parent: u32, entry: Entry) {
        let ahead = match (self.goal, entry) {
            (None, _) | (_, Entry::End) => 0.0,
            (Some(goal), _) => (label.at.distance(goal.at) - goal.within).larger(0.0),
        };
        let estimate = (label.cost + self.least_price * ahead).clamp(0.0, f32::MAX);
        let (Some(slot), id) = (self.slot(entry), self.labels.len() as u32) else { return };
        if estimate < self.best[slot].0 && estimate <= self.max_cost {
            (self.best[slot], label.parent, label.entry) = ((estimate, id), Some(parent), entry);
            self.labels.push(label);
            self.open.push(Reverse(u64::from((estimate + 0.0).to_bits()) << 32 | u64::from(id)));
        }
    }

    /// A flood ends as unreachable. The cost of a route that is found comes from [`trace`](Self::trace).
    pub(super) fn resume(&mut self, surface: Surface, mesh: &Mesh, budget: &mut u64) -> RouteOutcome {
        while let Some(id) = self.open.peek().map(|&Reverse(key)| key as u32) {
            let label = self.labels[id as usize];
            let slot = self.slot(label.entry);
            if slot.is_some_and(|slot| self.best[slot].1 != id) {
                self.open.pop();
                continue;
            }
            match label.entry {
                Entry::End => return RouteOutcome::Found { cost: 0.0 },
                _ if *budget == 0 => return RouteOutcome::OutOfBudget,
                _ => *budget -= 1,
            }
            self.open.pop();
            slot.into_iter().for_each(|slot| self.best[slot].0 = 0.0);
            self.try_ending(mesh, id, &label);
            self.cross_portals(surface, mesh, id, &label);
            self.cross_links(surface, id, &label);
        }
        self.entered.sort_unstable();
        RouteOutcome::Unreachable
    }

    #[inline(always)]
    fn try_ending(&mut self, mesh: &Mesh, id: u32, label: &Label) {
        let Some(goal) = self.goal else { return self.entered.push((label.polygon, id)) };
        if self.in_reach.binary_search(&label.polygon).is_ok() {
            let end = nearest_point(mesh.corners(label.polygon), goal.at);
            let cut_off = (goal.within - end.distance(goal.at)).larger(0.0);
            let cost = label.cost_to(end) - label.price * cut_off;
            self.offer(Label::pinned(label.polygon, end, cost, label.price), id, Entry::End);
        }
    }

    #[inline(always)]
    fn cross_portals(&mut self, surface: Surface, mesh: &Mesh, id: u32, label: &Label) {
        let came_from = match label.entry {
            Entry::Portal(portal) | Entry::Border(portal, _) => Some(mesh.portals[portal as usize].from),
            Entry::Start | Entry::Link(_) | Entry::End => None,
        };
        for index in mesh.portals_of(label.polygon) {
            let portal = &mesh.portals[index];
            let is_dead_end = || {
                mesh.portals_of(portal.to).len() == 1
                    && self.goal.is_some()
                    && self.in_reach.binary_search(&portal.to).is_err()
                    && surface.geometry.links.leaving(portal.to).next().is_none()
            };
            if Some(portal.to) == came_from || is_dead_end() {
                continue;
            }
            let Some(price) = surface.step_cost(portal.to, &mut self.met_unusable) else { continue };
            if price == label.price && self.best[index].0 == 0.0 {
                continue;
            }
            let onward = if price == label.price { self.least_price } else { price };
            let mut next = label.through(portal, self.goal.map(|goal| (goal.at, onward)));
            if price == label.price {
                next.polygon = portal.to;
                self.offer(next, id, Entry::Portal(index as u32));
                continue;
            }
            for (at, pin) in [next.at, portal.left, portal.right].into_iter().zip(0..) {
                self.offer(
                    Label::pinned(portal.to, at, label.cost_to(at), price),
                    id,
                    Entry::Border(index as u32, pin),
                );
            }
        }
    }

    #[inline(always)]
    fn cross_links(&mut self, surface: Surface, id: u32, label: &Label) {
        let (geometry, links) = (surface.geometry, &surface.geometry.links);
        for crossing in links.leaving(label.polygon) {
            let [from, to] = links.ends(crossing);
            if let Some(toll) = surface.passage.toll(geometry, crossing)
                && let Some(price) = surface.step_cost(to.node, &mut self.met_unusable)
            {
                let cost =
                    label.cost_to(geometry.coordinates.local(from.at)) + price * links.get(crossing).length + toll;
                self.offer(
                    Label::pinned(to.node, geometry.coordinates.local(to.at), cost, price),
                    id,
                    Entry::Link(crossing),
                );
            }
        }
    }

    /// Fills in the route that was found and its polygons, and gives its exact cost.
    pub(super) fn trace(
        &mut self,
        surface: Surface,
        mesh: &Mesh,
        points: &mut Vec<RoutePoint>,
        cells: &mut Vec<Cell>,
    ) -> f32 {
        let (geometry, corridor, labels) = (surface.geometry, &mut self.corridor, &self.labels);
        self.chain.clear();
        self.chain.extend(std::iter::successors(self.best.last().map(|end| end.1), |&id| labels[id as usize].parent));
        let (mut cost, mut first) = (0.0, &labels[0]);
        corridor.clear();
        for label in self.chain.iter().rev().skip(1).map(|&id| &labels[id as usize]) {
            corridor.prices.push(labels[label.parent.unwrap_or(0) as usize].price);
            let end = match label.entry {
                Entry::Portal(portal) | Entry::Border(portal, _) => {
                    corridor
                        .pins
                        .extend(matches!(label.entry, Entry::Border(..)).then_some((corridor.portals.len(), label.at)));
                    corridor.portals.push(mesh.portals[portal as usize]);
                    continue;
                }
                Entry::Link(crossing) => {
                    let toll = surface.passage.toll(geometry, crossing).unwrap_or(0.0);
                    cost += f64::from(label.price * geometry.links.get(crossing).length + toll);
                    geometry.coordinates.local(geometry.links.ends(crossing)[0].at)
                }
                Entry::Start | Entry::End => label.at,
            };
            corridor.pull(first.at, end);
            if let (Entry::End, Some(goal)) = (label.entry, self.goal) {
                trim_to_reach(&mut corridor.path, goal.at, goal.within);
            }
            cost += corridor.cost();
            let polygons = [first.polygon].into_iter().chain(corridor.portals.iter().map(|portal| portal.to));
            cells.extend(polygons.take(corridor.path.len() - 1).map(Cell::numbered));
            keep_bends(&mut corridor.path);
            let start = points.len();
            points.extend(corridor.path.iter().map(|&at| RoutePoint::from(geometry.coordinates.world(at))));
            points[start].link = if let Entry::Link(crossing) = first.entry { Some(crossing) } else { None };
            first = label;
            corridor.clear();
        }
        (cost as f32).smaller(f32::MAX)
    }

    /// What it costs to reach a point of a polygon after a flood, or with `None` to enter that polygon.
    pub(super) fn cost_to(&self, polygon: u32, at: Option<Position>) -> Option<f32> {
        let own = self.entered[self.entered.partition_point(|own| own.0 < polygon)..].iter();
        let labels = own.take_while(|own| own.0 == polygon).map(|&(_, id)| &self.labels[id as usize]);
        let costs = labels.map(|label| at.map_or(label.cost, |at| label.cost_to(at)));
        costs.reduce(f32::smaller).filter(|&cost| cost <= self.max_cost)
    }

    /// The first polygon of a flood from this position on, with the position after it.
    pub(super) fn next_reached(&self, first: usize) -> Option<(usize, u32)> {
        let polygon = self.entered.get(first)?.0;
        Some((self.entered.partition_point(|own| own.0 <= polygon), polygon))
    }
}
