//! Everything that a search's answer depends on, frozen when it is asked.

use std::cmp::Reverse;
use std::num::NonZeroU64;
use std::sync::Arc;

use ordered_float::OrderedFloat;
use serde::{Deserialize, Serialize};

use crate::definitions::{NodeId, Problem, Project};
use crate::plan::{Rows, Things};
use crate::route::{Cell, Destination, Passage, Up};
use crate::value::{EntityId, Extremes, Position, is_default};

/// The expansions that one goal search may take, unless its `Plan` says otherwise.
pub(crate) const DEFAULT_BUDGET: u64 = 100_000;

/// While no cost has moved by more than this share, no plan can have become a fifth cheaper than the known one.
const COST_TOLERANCE: f32 = 0.1;

/// How far an agent that found no way may move before it looks again.
const HOPELESS_RADIUS: f32 = 8.0;

/// A position that rises or falls by more than this may be on another floor.
const STOREY: f32 = 1.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum QueryKey {
    #[default]
    Nothing,
    Goal(u32),
    /// What is left of the plan that a `Plan` node follows, and its goal.
    #[serde(rename = "Course")]
    Plan(NodeId, u32),
    /// A `route_cost`.
    Route(u32),
    /// The route of a `Travel` node.
    #[serde(rename = "Way")]
    Path(NodeId),
    /// A point query.
    Cell(u32),
}

impl QueryKey {
    pub(crate) fn problem(self, project: &Project) -> Option<&Problem> {
        match self {
            Self::Goal(goal) | Self::Plan(_, goal) => Some(&project.goals[goal].problem),
            _ => None,
        }
    }

    /// A straight line and a route of the game's take no expansion.
    pub(crate) fn needs_budget(self, query: &SearchQuery) -> bool {
        matches!((self, query.terrain), (Self::Goal(_) | Self::Cell(_), _) | (_, Terrain::Grid(_)))
    }
}

/// Where routes come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Terrain {
    /// Straight lines, or for an agent without a position, no travel at all.
    #[default]
    Open,
    /// A map of any kind.
    Grid(u32),
    Game,
}

/// How much is known of the routes on a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Routing {
    /// They are the eight-way routes from cell to cell, and positions are columns and rows.
    #[default]
    Cells,
    /// The same in other coordinates.
    ScaledCells,
    /// They may be any row of nodes.
    Nodes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
    Different,
    /// Only costs differ, and not by much.
    Close,
    Same,
}

/// Hashes of a snapshot of things. They stand for it once its search has ended, since it may be large.
/// Saves hold them, so how they are made is part of the stored format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Digest {
    /// Of all that decides whether there is a plan.
    pub rules: u64,
    /// Of the agent's own part in the costs, to within about a tenth.
    pub prices: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SearchQuery {
    /// What `target` means, where anything asked reads it.
    pub target: Option<EntityId>,
    /// A goal's probes, or a point query's numbers.
    pub values: Vec<f32>,
    pub usable: Vec<bool>,
    pub targets: Vec<Option<EntityId>>,
    /// A goal's spots, or a route's destination.
    pub spots: Vec<Option<Position>>,
    /// How near to each spot will do. Empty if none says.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reaches: Vec<f32>,
    pub start: Option<Position>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub passage: Passage,
    #[serde(default, skip_serializing_if = "is_default")]
    pub routing: Routing,
    #[serde(default, skip_serializing_if = "is_default")]
    pub up: Up,
    /// The constants of the agent's step cost.
    pub weights: Vec<f32>,
    pub terrain: Terrain,
    /// Of the game's answers, or of the last change to the map's walls or to a layer that the step cost reads. It moves
    /// up with changes that cannot affect the answer.
    pub revision: u64,
    /// Whether the agent stands on a cell that is not open.
    #[serde(default)]
    pub is_stranded: bool,
    pub weight: f32,
    pub budget: u64,
    /// The expansions after which a dearer plan will do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settle_after: Option<NonZeroU64>,
    /// Whether `max_targets` has left out a target that may serve.
    #[serde(default, skip_serializing_if = "is_default")]
    pub was_cut: bool,
    /// Set if the search is to be about things, or may turn to them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub digest: Option<Digest>,
    /// It counts only beside a `digest`, and a result keeps it only while its search goes on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub things: Option<Arc<Things>>,
    /// Working space for listing its targets.
    #[serde(skip)]
    pub handles: Vec<u32>,
    #[serde(skip)]
    pub by_distance: Vec<Reverse<(OrderedFloat<f32>, EntityId)>>,
    #[serde(skip)]
    pub rows: Rows,
}

impl SearchQuery {
    /// Like `clone_from`, which a derive would not spare from allocating.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.values.clone_from(&other.values);
        self.usable.clone_from(&other.usable);
        self.targets.clone_from(&other.targets);
        self.spots.clone_from(&other.spots);
        self.weights.clone_from(&other.weights);
        (self.target, self.start, self.terrain) = (other.target, other.start, other.terrain);
        (self.revision, self.weight, self.budget) = (other.revision, other.weight, other.budget);
        (self.is_stranded, self.routing, self.up) = (other.is_stranded, other.routing, other.up);
        self.reaches.clone_from(&other.reaches);
        (self.was_cut, self.digest, self.settle_after) = (other.was_cut, other.digest, other.settle_after);
        self.things = other.digest.and_then(|_| other.things.clone());
        self.passage.tolls.clone_from(&other.passage.tolls);
        self.passage.width = other.passage.width;
        // Only a search in flight needs these.
        if self.passage.shut.len() + other.passage.shut.len() > 0 {
            self.passage.shut = other.passage.shut.clone();
        }
    }

    pub(crate) fn reach(&self, spot: usize) -> f32 {
        self.reaches.get(spot).copied().unwrap_or(0.0)
    }

    pub(crate) fn destination(&self, spot: usize) -> Option<Destination> {
        Some(Destination { at: self.spots[spot]?, within: self.reach(spot) })
    }

    pub(crate) fn reset(&mut self, target: Option<EntityId>) {
        self.values.clear();
        self.usable.clear();
        self.targets.clear();
        self.spots.clear();
        self.weights.clear();
        (self.target, self.start, self.terrain) = (target, None, Terrain::Open);
        (self.revision, self.weight, self.budget) = (0, 1.0, DEFAULT_BUDGET);
        (self.is_stranded, self.routing, self.up, self.passage.width) = (false, Routing::Cells, Up::Z, 0.0);
        self.reaches.clear();
        (self.was_cut, self.digest, self.settle_after) = (false, None, None);
        self.passage.tolls.clear();
    }

    /// How well an answer to this query, which cost `cost`, would serve for `other`.
    pub(crate) fn likeness(&self, other: &Self, problem: Option<&Problem>, cost: f32) -> Likeness {
        let only_prices = |index: usize| problem.is_some_and(|problem| problem.probes[index].only_prices);
        let values =
            self.values.iter().zip(&other.values).enumerate().map(|(index, (&a, &b))| match compare_costs(a, b) {
                Likeness::Close if !only_prices(index) => Likeness::Different,
                likeness => likeness,
            });
        let same_rules =
            self.usable == other.usable && self.targets == other.targets && self.settle_after == other.settle_after;
        let rules = if same_rules && (self.weight <= other.weight || !cost.is_finite()) {
            Likeness::Same
        } else {
            Likeness::Different
        };
        // A digest does not show small changes of cost, so it is never known to be the same.
        let things = match self.digest {
            None => Likeness::Same,
            own if own == other.digest => Likeness::Close,
            Some(_) => Likeness::Different,
        };
        values.chain([rules, things, self.likeness_of_travel(other, cost)]).min().unwrap_or(Likeness::Same)
    }

    /// Whether `other` has no answer if this has none. A change of cost opens no way.
    pub(crate) fn is_as_hopeless(&self, other: &Self, problem: Option<&Problem>) -> bool {
        let only_prices = |index: usize| problem.is_some_and(|problem| problem.probes[index].only_prices);
        let mut values = self.values.iter().zip(&other.values).enumerate();
        values.all(|(index, (a, b))| a.to_bits() == b.to_bits() || only_prices(index))
            && (&self.usable, &self.targets) == (&other.usable, &other.targets)
            && (self.was_cut, self.digest.map(|own| own.rules)) == (other.was_cut, other.digest.map(|own| own.rules))
            && other.revision <= self.revision
            && self.likeness_of_places(other, f32::INFINITY) >= Likeness::Close
    }

    pub(crate) fn likeness_of_travel(&self, other: &Self, cost: f32) -> Likeness {
        if self.revision != other.revision {
            return Likeness::Different;
        }
        let tolls = self.passage.tolls.iter().zip(&other.passage.tolls);
        let weights = self.weights.iter().zip(&other.weights).chain(tolls).map(|(&a, &b)| compare_costs(a, b));
        weights.fold(self.likeness_of_places(other, cost), Likeness::min)
    }

    fn likeness_of_places(&self, other: &Self, cost: f32) -> Likeness {
        if (self.terrain, self.is_stranded, self.spots.len()) != (other.terrain, other.is_stranded, other.spots.len()) {
            return Likeness::Different;
        }
        let [takes, other_takes] = [self, other].map(|query| query.passage.tolls.iter().map(|toll| toll.is_finite()));
        if self.reaches != other.reaches || self.passage.width != other.passage.width || !takes.eq(other_takes) {
            return Likeness::Different;
        }
        // Only where there can be floors does a short way in a straight line say little about the way round.
        let has_floors = self.terrain == Terrain::Game || self.routing == Routing::Nodes;
        let compare_places = |a: Option<Position>, b: Option<Position>, slack: f32| match (a, b) {
            _ if a == b => Likeness::Same,
            (Some(a), Some(b)) if is_near(a, b, slack, has_floors.then_some(self.up)) => Likeness::Close,
            _ => Likeness::Different,
        };
        let by_cell = matches!(self.terrain, Terrain::Grid(_)) && !cost.is_finite();
        let is_in_other_cell = |a: Option<Position>, b: Option<Position>| {
            self.routing != Routing::Cells || a.and_then(Cell::at) != b.and_then(Cell::at)
        };
        let spots = self.spots.iter().zip(&other.spots).map(|(&a, &b)| {
            let line = self.start.zip(a).filter(|_| has_floors).map_or(f32::INFINITY, |(from, to)| from.distance(to));
            match compare_places(a, b, end_slack(cost, line)) {
                Likeness::Close if by_cell && is_in_other_cell(a, b) => Likeness::Different,
                likeness => likeness,
            }
        });
        spots.fold(compare_places(self.start, other.start, own_slack(cost)), Likeness::min)
    }
}

/// How far the agent may move before an answer of this cost no longer serves.
pub(crate) fn own_slack(cost: f32) -> f32 {
    if cost.is_finite() { COST_TOLERANCE * cost } else { HOPELESS_RADIUS }
}

/// The same for a destination that is a straight `line` away. One that is near but dear is behind something, and one
/// that was out of reach may be within it after the smallest move.
pub(crate) fn end_slack(cost: f32, line: f32) -> f32 {
    const LEAST: f32 = 0.5;
    if cost.is_finite() { (COST_TOLERANCE * cost).smaller((2.0 * COST_TOLERANCE * line).larger(LEAST)) } else { LEAST }
}

/// With an `up`, the two must also be on one floor.
pub(crate) fn is_near(a: Position, b: Position, slack: f32, up: Option<Up>) -> bool {
    a.distance(b) <= slack && up.is_none_or(|up| (up.height(a) - up.height(b)).abs() <= STOREY)
}

fn compare_costs(a: f32, b: f32) -> Likeness {
    if a.to_bits() == b.to_bits() {
        Likeness::Same
    } else if (a - b).abs() <= COST_TOLERANCE * a.abs().larger(0.01) {
        Likeness::Close
    } else {
        Likeness::Different
    }
}
