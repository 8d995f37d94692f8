//! Whether an answer still holds after its map has changed.
//!
//! An answer is void if one of its routes has closed or become dearer, or if a cell that has opened or become cheaper
//! is near enough for a route through it to cost less.

use super::query::{Routing, SearchQuery};
use super::result::{CachedResult, Verdict};
use crate::route::{Area, Cell, LiveMap, MapChange, Plane, StepCost, Stretch};
use crate::value::Position;

/// A cell that opens also allows diagonal moves past it, which are this much shorter than going through it.
const CORNER: f64 = 2.0 - std::f64::consts::SQRT_2;

/// A saving of less than this share may be rounding.
const ROUNDING: f64 = 1e-6;

fn cell(map: &LiveMap, position: Option<Position>) -> Option<Cell> {
    map.geometry.cell(position?)
}

impl CachedResult {
    /// Whether no change since it was asked can affect it. `cost` is the step cost that it was found with, which reads
    /// these `layers`, and `now` is how the agent would ask today.
    pub(crate) fn outlasts_changes(&self, map: &LiveMap, cost: &StepCost, layers: &[usize], now: &SearchQuery) -> bool {
        let has_new_walls = map.revision_of(&[]) > self.query.revision;
        if has_new_walls && self.is_parted_from(map, now) {
            return false;
        }
        match self.verdict {
            Verdict::Satisfied => true,
            // It does not keep where its routes run.
            verdict if self.bound.is_some() => {
                verdict == Verdict::Unreachable && !self.met_unusable_cost && !has_new_walls
            }
            Verdict::Found | Verdict::OutOfBudget | Verdict::Unreachable if self.query.routing == Routing::Nodes => {
                self.outlasts_changes_to_nodes(map, cost, layers)
            }
            Verdict::Unreachable if !self.met_unusable_cost => {
                let is_within_reach = |(from, to, cost): (Cell, Cell, f32)| {
                    Some(from) == cell(map, self.query.start) && !cost.is_finite() && map.grid.connects(from, to)
                };
                !has_new_walls || !self.priced_legs(map).any(is_within_reach)
            }
            Verdict::Found | Verdict::OutOfBudget | Verdict::Unreachable if self.trail.is_some() => {
                let min_cost = cost.min_cost(map.grid.view()) * map.geometry.coordinates.cell_size;
                let review = Review { result: self, map, cost, min_cost: min_cost.into() };
                let since = |plane| map.changes_since(plane, self.query.revision);
                let is_felt = |&layer: &usize| since(Plane::Layer(layer)).any(|change| review.feels(layer, change));
                !self.may_be_blocked(map)
                    && !since(Plane::Walls).any(|change| change.rose && review.may_gain(change.area, CORNER))
                    && !layers.iter().any(is_felt)
            }
            _ => false,
        }
    }

    /// The same by bounds that hold on every kind of map.
    fn outlasts_changes_to_nodes(&self, map: &LiveMap, cost: &StepCost, layers: &[usize]) -> bool {
        let (query, min_cost) = (&self.query, cost.min_cost(map.grid.view()));
        let may_gain = |area: Area| {
            let Area { first, last } = self.with_margin(map, area);
            let mut ends = (0..query.spots.len()).filter_map(|spot| query.start.zip(query.destination(spot)));
            ends.any(|(from, to)| {
                min_cost * (map.geometry.least_detour((first, last), from, to.at) - to.within) < self.cost
            })
        };
        let is_felt = |layer: usize, change: &MapChange| {
            let slope = cost.slope(layer).filter(|_| !self.met_unusable_cost);
            let may_be_cheaper = slope.is_none_or(|slope| if slope > 0.0 { change.fell } else { change.rose });
            slope != Some(0.0) && (self.crosses(change.area) || (may_be_cheaper && may_gain(change.area)))
        };
        let since = |plane| map.changes_since(plane, query.revision);
        let has_read_layers = self.verdict != Verdict::Unreachable || self.met_unusable_cost;
        let feels_layer =
            |&layer: &usize| has_read_layers && since(Plane::Layer(layer)).any(|change| is_felt(layer, change));
        !self.may_be_blocked(map)
            && !since(Plane::Walls).any(|change| change.rose && may_gain(change.area))
            && !layers.iter().any(feels_layer)
    }

    /// The nodes from which the agent covers part of an area.
    fn with_margin(&self, map: &LiveMap, area: Area) -> Area {
        area.grown(self.query.passage.cells_across(&map.geometry) / 2)
    }

    fn crosses(&self, area: Area) -> bool {
        self.trail.as_ref().is_none_or(|trail| trail.iter().any(|stretch| stretch.is_in(area)))
    }

    /// False only if no cell or link that its routes need has closed.
    pub(crate) fn may_be_blocked(&self, map: &LiveMap) -> bool {
        if self.query.routing == Routing::Nodes {
            let mut changes = map.changes_since(Plane::Walls, self.query.revision);
            return changes.any(|change| change.fell && self.crosses(self.with_margin(map, change.area)));
        }
        let is_shut = |area: Area| area.only_cell().is_none_or(|cell| !map.grid.is_open(cell));
        let is_needed = |area| self.trail.as_ref().is_none_or(|trail| trail.iter().any(|stretch| stretch.needs(area)));
        let mut changes = map.changes_since(Plane::Walls, self.query.revision);
        changes.any(|change| change.fell && is_shut(change.area) && is_needed(change.area))
    }

    /// An answer also serves from nearby, but not from behind a door that has shut.
    fn is_parted_from(&self, map: &LiveMap, now: &SearchQuery) -> bool {
        let ends = self.query.spots.iter().zip(&now.spots).chain([(&self.query.start, &now.start)]);
        ends.filter_map(|(&then, &now)| cell(map, then).zip(cell(map, now)))
            .any(|(then, now)| then != now && !(map.geometry.moves_like_grid() && map.grid.connects(then, now)))
    }

    /// The ends of each route that the answer weighed, with its cost or a lower bound on that.
    fn priced_legs<'s>(&'s self, map: &'s LiveMap) -> impl Iterator<Item = (Cell, Cell, f32)> + 's {
        let spots = &self.query.spots;
        // A lone route is like the one leg from the start.
        let (first, costs) =
            if self.legs.is_empty() { (spots.len(), std::slice::from_ref(&self.cost)) } else { (0, &self.legs[..]) };
        costs.iter().zip(first..).filter_map(move |(&cost, leg)| {
            Some((cell(map, self.origin(leg.checked_div(spots.len())?))?, cell(map, spots[leg % spots.len()])?, cost))
        })
    }
}

struct Review<'a> {
    result: &'a CachedResult,
    map: &'a LiveMap,
    cost: &'a StepCost,
    /// The least that any cell costs now.
    min_cost: f64,
}

impl Review<'_> {
    /// Whether a change of a layer can affect the answer.
    fn feels(&self, layer: usize, change: &MapChange) -> bool {
        let (area, slope) = (change.area, self.cost.slope(layer));
        let trail: &[Stretch] = self.result.trail.as_deref().unwrap_or_default();
        let is_on_route = || trail.iter().any(|stretch| stretch.enters(area));
        match (slope, area.only_cell().and_then(|cell| self.costs_then_and_now(cell))) {
            (Some(0.0), _) => false,
            (_, Some((then, now))) => then != now && (is_on_route() || (now < then && self.may_gain(area, 0.0))),
            (_, None) => {
                // A cost that rises from below 0 lets a route through.
                let slope = slope.filter(|_| !self.result.met_unusable_cost);
                let may_be_cheaper = slope.is_none_or(|slope| if slope > 0.0 { change.fell } else { change.rose });
                is_on_route() || (may_be_cheaper && self.may_gain(area, 0.0))
            }
        }
    }

    /// Each is infinite if the cell could not be entered. `None` if the journal cannot tell.
    fn costs_then_and_now(&self, cell: Cell) -> Option<(f32, f32)> {
        let (revision, is_known) = (self.result.query.revision, std::cell::Cell::new(true));
        let value_then = |layer| {
            let value = self.map.value_at(revision, layer, cell);
            is_known.set(is_known.get() && value.is_some());
            value.unwrap_or_default()
        };
        let then = self.map.grid.contains(cell).then(|| self.cost.given(value_then))?;
        let usable = |cost: f32| if cost >= 0.0 { cost } else { f32::INFINITY };
        is_known.get().then(|| (usable(then), usable(self.cost.at(self.map.grid.view(), cell))))
    }

    /// Whether a route by way of the area, less a `short_cut`, could make for a cheaper answer.
    fn may_gain(&self, area: Area, short_cut: f64) -> bool {
        let (result, map, grid) = (self.result, self.map, &self.map.grid);
        let Some(start) = cell(map, result.query.start) else { return false };
        let beats = |from: Cell, to: Cell, cost: f32| {
            self.min_cost * (area.least_detour(from, to) - short_cut) < f64::from(cost) * (1.0 - ROUNDING)
        };
        // However a plan goes, it comes to the area from its start and leaves it for one of its places.
        result.query.spots.iter().filter_map(|&spot| cell(map, spot)).any(|spot| beats(start, spot, result.cost))
            && area.only_cell().is_none_or(|cell| grid.connects(start, cell))
            && result.priced_legs(map).any(|(from, to, cost)| beats(from, to, cost) && grid.connects(from, to))
    }
}
