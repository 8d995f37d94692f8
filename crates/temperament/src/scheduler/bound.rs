//! The answer of a search about things, whose steps name their entities.

use serde::{Deserialize, Serialize};

use super::game_routes::GameRoute;
use crate::plan::Picks;
use crate::route::Destination;
use crate::value::{ActionIndex, EntityId, Position};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BoundStep {
    /// The position of its action.
    pub action: u32,
    pub target: Option<EntityId>,
    pub picks: Picks,
    pub at: Option<Destination>,
    pub cost: f32,
    pub travel: f32,
}

impl BoundStep {
    pub(crate) fn action(&self) -> ActionIndex {
        ActionIndex(self.action)
    }
}

/// A route that the search has asked for.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Leg {
    /// `None` is the start.
    pub from: Option<Destination>,
    pub to: Destination,
    /// `None` while it is being searched for.
    pub cost: Option<f32>,
    /// Where it ends, if that may be short of `to`.
    pub landing: Option<Position>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct BoundPlan {
    pub steps: Vec<BoundStep>,
    /// For an unreachable goal, what it lacks, among its domain's wants.
    pub lacking: Vec<usize>,
    /// The rest is needed only during the search.
    pub legs: Vec<Leg>,
    pub game_routes: Vec<GameRoute>,
    /// Whether a leg of `steps` has turned out dearer than the search took it to be.
    pub is_outdated: bool,
}

impl BoundPlan {
    pub(crate) fn cost(&self) -> f32 {
        self.steps.iter().fold(0.0, |sum, step| sum + f64::from(step.cost) + f64::from(step.travel)) as f32
    }

    /// The position of each step that has a place, with the place before that, or `None` for the start, and its own.
    pub(crate) fn journeys(&self) -> impl Iterator<Item = (usize, Option<Destination>, Destination)> {
        let placed = self.steps.iter().enumerate().filter_map(|(position, step)| Some((position, step.at?)));
        let all = placed.scan(None, |here, (position, to)| Some((position, here.replace(to), to)));
        all.filter(|&(_, from, to)| from != Some(to))
    }

    pub(crate) fn leg(&self, from: Option<Destination>, to: Destination) -> Option<&Leg> {
        self.legs.iter().find(|leg| (leg.from, leg.to) == (from, to))
    }
}
