//! Carrying out one search, in slices.

use smallvec::SmallVec;

use super::game_routes::GameRoute;
use super::haste::Haste;
use super::points::{Scoring, floods};
use super::query::{QueryKey, Routing, Terrain};
use super::result::{CachedResult, Verdict};
use crate::definitions::{Character, PointSource, Problem, Project, Warning};
use crate::plan::{Progress, Query, Search, ThingSearch};
use crate::route::{
    Bookmark, Destination, Grid, LiveMap, Passage, RouteOutcome, Router, StepCost, Stretch, Surface, Trip,
};
use crate::value::Extremes;

/// A search may spend one part in so many of its budget again on counting actions.
const COUNTING_SHARE: u64 = 4;

/// Two positions this close are the same place, where there are no cells.
pub(crate) const SAME_PLACE: f32 = 1e-3;

/// What a context takes in any case, for each cell of its map, and for each cell that it has expanded.
const LEAST_BYTES: u64 = 32 << 10;
const BYTES_PER_CELL: u64 = 8;
const BYTES_PER_EXPANSION: u64 = 24;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum SearchPhase {
    #[default]
    Done,
    Goal,
    /// The route for this entry of a plan's legs.
    Leg(usize),
    Route,
    Flood,
    /// The scoring of points.
    Score,
    /// The look for one point that passes the cheap tests, and so is worth a flood.
    Screen,
    /// The search for a goal about things.
    Things,
    /// The route for the last of its legs.
    ThingLeg,
}

#[derive(Debug)]
pub(crate) struct SearchContext {
    pub goals: Search,
    pub things: ThingSearch,
    pub routes: Router,
    pub cost: StepCost,
    pub scoring: Scoring,
    /// Whether `routes` holds a search of this query's, and not of an earlier one.
    has_routed: bool,
    pub(super) haste: Haste,
    /// The position of the map, and its state when the search began.
    pub grid: Option<(u32, Bookmark)>,
    pub phase: SearchPhase,
    pub warnings: SmallVec<[Warning; 2]>,
    /// Every expansion that it has ever made, as the searches count them.
    pub expansions: u64,
    /// The [`least_footprint`](Self::least_footprint) on its map.
    pub least_bytes: u64,
}

impl Default for SearchContext {
    fn default() -> Self {
        Self {
            goals: Search::default(),
            things: ThingSearch::default(),
            routes: Router::default(),
            cost: StepCost::uniform(),
            scoring: Scoring::default(),
            haste: Haste::default(),
            has_routed: false,
            grid: None,
            phase: SearchPhase::Done,
            warnings: SmallVec::new(),
            expansions: 0,
            least_bytes: LEAST_BYTES,
        }
    }
}

/// The map as it was when the search began.
pub(super) fn surface<'a>(
    grid: &Option<(u32, Bookmark)>,
    maps: &'a [LiveMap],
    cost: &'a StepCost,
    passage: &'a Passage,
) -> Option<Surface<'a>> {
    let (map, bookmark) = grid.as_ref().map(|(map, bookmark)| (&maps[*map as usize], bookmark))?;
    Some(Surface { geometry: &map.geometry, grid: map.view_at(bookmark), cost, passage })
}

impl SearchContext {
    pub(crate) fn surface<'a>(&'a self, maps: &'a [LiveMap], passage: &'a Passage) -> Option<Surface<'a>> {
        surface(&self.grid, maps, &self.cost, passage)
    }

    /// Goes on with the route or the flood that has been entered.
    pub(crate) fn resume_router(&mut self, maps: &[LiveMap], passage: &Passage, budget: u64) -> RouteOutcome {
        let surface = surface(&self.grid, maps, &self.cost, passage);
        surface.map_or(RouteOutcome::Unreachable, |surface| self.routes.resume(surface, budget))
    }

    /// Begins a search, once it is bound to its map. `known` holds the game's routes.
    pub(crate) fn begin(
        &mut self,
        project: &Project,
        character: &Character,
        maps: &[LiveMap],
        result: &mut CachedResult,
        known: &[GameRoute],
    ) {
        // The map may have changed while the query waited.
        if let Some((map, _)) = self.grid {
            result.query.revision = maps[map as usize].revision_of(character.step_pricing.formula.layers_read());
            let live = &maps[map as usize];
            result.query.passage.shut = live.shut.clone();
            if result.query.start.and_then(|start| live.cell_at(start)).is_some_and(|cell| !live.grid.is_open(cell)) {
                (result.query.is_stranded, result.query.routing) = (true, Routing::Nodes);
            }
        }
        result.route.clear();
        result.way.clear();
        result.landings.clear();
        let grid = self.surface(maps, &result.query.passage);
        result.trail = grid.map(|_| result.trail.take().unwrap_or_default());
        result.trail.iter_mut().for_each(Vec::clear);
        (result.verdict, result.expanded, result.fresh, result.has_settled) = (Verdict::Pending, 0, false, false);
        result.bound = result.query.things.is_some().then(|| {
            let mut plan = result.bound.take().unwrap_or_default();
            plan.legs.clear();
            plan.lacking.clear();
            plan.steps.clear();
            known.clone_into(&mut plan.game_routes);
            plan
        });
        let query = &result.query;
        result.met_unusable_cost = !query.weights.iter().all(|weight| weight.is_finite());
        let phase = match result.key {
            QueryKey::Goal(goal) if project.goals[goal].problem.is_about_things => SearchPhase::Things,
            QueryKey::Goal(_) => {
                let spots = query.spots.len();
                result.legs.clear();
                result.exact.clear();
                for leg in 0..(spots + 1) * spots {
                    let (cost, exact) = guess(
                        grid,
                        query.terrain,
                        result.departure(leg / spots),
                        query.destination(leg % spots),
                        known,
                    );
                    // An agent that is nowhere travels for free, to the first place and between the others.
                    let is_free = query.start.is_none();
                    result.legs.push(if is_free { 0.0 } else { cost });
                    result.exact.push(exact || is_free);
                }
                result.steps.clear();
                result.doubtful_leg().map_or(SearchPhase::Goal, SearchPhase::Leg)
            }
            QueryKey::Cell(index) => match &project.point_queries[index as usize] {
                points if !floods(points, query) => SearchPhase::Score,
                points if matches!(points.source, PointSource::Reach) => SearchPhase::Flood,
                _ => SearchPhase::Screen,
            },
            _ => match guess(grid, query.terrain, query.start.map(Destination::from), query.destination(0), known) {
                (_, false) => SearchPhase::Route,
                (cost, true) => {
                    return self.conclude(
                        result,
                        if cost.is_finite() { Verdict::Found } else { Verdict::Unreachable },
                        cost,
                    );
                }
            },
        };
        self.enter(project, maps, result, phase);
    }

    /// Starts one part of a search from its beginning.
    pub(crate) fn enter(&mut self, project: &Project, maps: &[LiveMap], result: &CachedResult, phase: SearchPhase) {
        (self.phase, self.has_routed) = (phase, !matches!(phase, SearchPhase::Score | SearchPhase::Screen));
        let query = &result.query;
        self.haste = Haste::after(query, result.expanded);
        let weight = self.haste.weight(query);
        let mut route = |surface, from, spot| {
            let to = query.destination(spot);
            self.routes.begin(surface, to.and(from), Trip::To(to.unwrap_or_default()));
        };
        match (phase, surface(&self.grid, maps, &self.cost, &query.passage), result.key.problem(project)) {
            (SearchPhase::Goal, _, Some(problem)) => {
                let is_hasty = self.haste.has_settled();
                let counting = if is_hasty { 0 } else { query.budget / COUNTING_SHARE };
                let input = Query {
                    values: &query.values,
                    usable: &query.usable,
                    travel: &result.legs,
                    weight,
                    counting,
                    is_hasty,
                };
                self.goals.begin(&problem.domain, &input);
            }
            (SearchPhase::Leg(leg), Some(surface), _) => {
                route(surface, result.origin(leg / query.spots.len()), leg % query.spots.len())
            }
            (SearchPhase::Route, Some(surface), _) => route(surface, query.start, 0),
            (SearchPhase::Things, _, Some(Problem { things: Some(problem), .. }))
                if let Some(things) = &query.things =>
            {
                self.things.begin(&problem.domain, things, weight);
            }
            (SearchPhase::ThingLeg, Some(surface), _) if let Some((from, to)) = result.open_leg() => {
                self.routes.begin(surface, from, Trip::To(to));
            }
            (SearchPhase::Flood, Some(surface), _) => {
                self.routes.begin(surface, query.start, Trip::Flood { max_cost: query.values[0] })
            }
            (SearchPhase::Score | SearchPhase::Screen, ..) => self.scoring.reset(),
            _ => self.phase = SearchPhase::Done,
        }
    }

    /// The bytes that a search on this map may hold from its start, if an earlier one has grown its context.
    pub(crate) fn least_footprint(grid: Option<&Grid>) -> u64 {
        LEAST_BYTES + grid.map_or(0, |grid| BYTES_PER_CELL * u64::from(grid.width()) * u64::from(grid.height()))
    }

    /// The bytes that the search needs now. Unlike the room that it has, they do not depend on earlier searches.
    pub(crate) fn footprint(&self) -> u64 {
        let grown = match self.phase {
            SearchPhase::Goal => self.goals.stored_bytes() as u64,
            SearchPhase::Things => self.things.stored_bytes() as u64,
            _ if let Some(bytes) = self.routes.stored_bytes().filter(|_| self.has_routed) => bytes as u64,
            _ => BYTES_PER_EXPANSION * self.spent(),
        };
        self.least_bytes + grown
    }

    /// The expansions spent in the current part.
    pub(crate) fn spent(&self) -> u64 {
        match self.phase {
            SearchPhase::Goal => self.goals.expanded(),
            SearchPhase::Things => self.things.expanded(),
            _ if self.has_routed => self.routes.expanded,
            _ => 0,
        }
    }

    /// The part of `resume` that reads no agent. Gives whether nothing is left but to look at points.
    #[inline]
    pub(crate) fn search(
        &mut self,
        project: &Project,
        character: &Character,
        maps: &[LiveMap],
        result: &mut CachedResult,
        budget: &mut u64,
    ) -> bool {
        // The tables that it began with are gone. A flood uses none.
        if let Some((map, bookmark)) = &mut self.grid
            && maps[*map as usize].has_outlived(bookmark)
            && !matches!(result.key, QueryKey::Cell(_))
        {
            *bookmark = maps[*map as usize].bookmark();
            self.begin(project, character, maps, result, &[]);
        }
        loop {
            let carries_on = match (self.phase, result.key.problem(project)) {
                (SearchPhase::Done | SearchPhase::Score | SearchPhase::Screen, _) => return true,
                (SearchPhase::Goal, Some(problem)) => self.resume_goal(project, maps, problem, result, budget),
                (SearchPhase::Things, _) => self.resume_things(project, maps, result, budget),
                _ => self.resume_route(project, character, maps, result, budget),
            };
            if !carries_on {
                return false;
            }
        }
    }

    /// Counts the expansions of a search for a goal.
    pub(super) fn charge(&mut self, result: &mut CachedResult, spent: u64, budget: &mut u64) {
        *budget = budget.saturating_sub(spent);
        result.expanded += spent;
        self.expansions += spent;
    }

    /// How far a search for a goal may go in one piece.
    pub(super) fn allowance(&self, result: &CachedResult) -> u64 {
        result.query.budget.min(self.haste.end(&result.query)).saturating_sub(result.expanded)
    }

    /// For a search for a goal that has paused. Gives whether it can carry on without more budget.
    pub(super) fn go_on(&mut self, project: &Project, maps: &[LiveMap], result: &CachedResult, budget: u64) -> bool {
        if Haste::after(&result.query, result.expanded) > self.haste {
            self.enter(project, maps, result, self.phase);
        }
        budget > 0
    }

    fn resume_goal(
        &mut self,
        project: &Project,
        maps: &[LiveMap],
        problem: &Problem,
        result: &mut CachedResult,
        budget: &mut u64,
    ) -> bool {
        // The goal is searched for anew whenever a route corrects a leg, and one limit covers all those searches.
        let (before, counted, limit) = (self.goals.expanded(), self.goals.counted(), result.query.budget);
        let progress = self.goals.resume(&problem.domain, self.allowance(result).min(*budget));
        self.charge(result, self.goals.expanded() - before, budget);
        // Like routes, counting takes nothing from that limit, so no search is the worse for having tried it.
        result.expanded -= self.goals.counted() - counted;
        if let Some(unusable) = self.goals.unusable_cost() {
            self.warn(Warning::UnusableCost(project.actions[problem.moves[unusable].action].cost.span));
            result.met_unusable_cost = true;
        }
        result.steps.clear();
        result.missing.clear();
        match progress {
            Progress::Paused if result.expanded < limit => {
                return self.go_on(project, maps, result, *budget);
            }
            Progress::Paused | Progress::OutOfMemory => self.conclude(result, Verdict::OutOfBudget, f32::INFINITY),
            Progress::Satisfied => self.conclude(result, Verdict::Satisfied, 0.0),
            // The targets that were cut may serve.
            Progress::Unreachable if result.query.things.is_some() => {
                self.enter(project, maps, result, SearchPhase::Things)
            }
            Progress::Unreachable => {
                result.missing.extend(self.goals.missing());
                self.conclude(result, Verdict::Unreachable, f32::INFINITY);
            }
            Progress::Found => {
                result.steps.extend(self.goals.steps());
                // The plan is the cheapest once every leg that it uses is a real route.
                match result.inexact_leg(problem) {
                    Some(leg) => self.enter(project, maps, result, SearchPhase::Leg(leg)),
                    None => {
                        result.drop_unused_trail(problem);
                        (result.bound, result.query.digest, result.has_settled) =
                            (None, None, self.haste.has_settled());
                        self.conclude(result, Verdict::Found, self.goals.cost());
                    }
                }
            }
        }
        true
    }

    fn resume_route(
        &mut self,
        project: &Project,
        character: &Character,
        maps: &[LiveMap],
        result: &mut CachedResult,
        budget: &mut u64,
    ) -> bool {
        let before = self.routes.expanded;
        let outcome = self.resume_router(maps, &result.query.passage, *budget);
        let spent = self.routes.expanded.saturating_sub(before);
        *budget = budget.saturating_sub(spent);
        self.expansions += spent;
        if self.routes.met_unusable_cost {
            self.warn(Warning::UnusableCost(character.step_pricing.span));
            result.met_unusable_cost = true;
        }
        let cost = match outcome {
            RouteOutcome::OutOfBudget => return false,
            RouteOutcome::Found { cost } => cost,
            RouteOutcome::Unreachable => f32::INFINITY,
        };
        if self.phase == SearchPhase::ThingLeg {
            self.end_thing_leg(project, maps, result, cost);
            return true;
        }
        if self.phase != SearchPhase::Flood && cost.is_finite() {
            self.keep_route(maps, result);
        }
        if self.phase == SearchPhase::Flood && cost.is_finite() {
            self.phase = SearchPhase::Score;
            self.scoring.reset();
        } else if let (SearchPhase::Leg(leg), Some(problem)) = (self.phase, result.key.problem(project)) {
            (result.legs[leg], result.exact[leg]) = (cost, true);
            // Legs are routed in order, so this one starts within the agent's reach, and ends beyond it. Where ways may
            // be one way, only a leg from the start can show that.
            let spots = result.query.spots.len();
            let is_proof = result.query.routing != Routing::Nodes || leg / spots == spots;
            if !cost.is_finite() && !result.met_unusable_cost && is_proof {
                result.wall_off(leg % spots);
            }
            let next = result.doubtful_leg().or_else(|| result.inexact_leg(problem).filter(|_| cost.is_finite()));
            self.enter(project, maps, result, next.map_or(SearchPhase::Goal, SearchPhase::Leg));
        } else {
            self.conclude(result, if cost.is_finite() { Verdict::Found } else { Verdict::Unreachable }, cost);
        }
        true
    }

    /// Notes where the route that has just been found runs, and where it ends.
    fn keep_route(&mut self, maps: &[LiveMap], result: &mut CachedResult) {
        let (leg, spots) = (if let SearchPhase::Leg(leg) = self.phase { leg } else { 0 }, result.query.spots.len());
        result.route.clear();
        let (trail, is_followed) = (result.trail.get_or_insert_default(), matches!(result.key, QueryKey::Path(_)));
        let surface = surface(&self.grid, maps, &self.cost, &result.query.passage);
        let Some(surface) = surface.filter(|_| result.query.routing == Routing::Nodes) else {
            Stretch::add_route(trail, leg as u32, self.routes.grid_route());
            return result.route.extend(self.routes.grid_route().iter().filter(|_| is_followed));
        };
        self.routes.describe(surface);
        Stretch::add_nodes(trail, leg as u32, &self.routes.cells);
        result.landings.resize(spots, None);
        result.landings[leg % spots].get_or_insert(self.routes.end);
        if is_followed {
            result.route.extend(&self.routes.cells);
            result.way.extend(&self.routes.points);
        }
    }

    pub(crate) fn conclude(&mut self, result: &mut CachedResult, verdict: Verdict, cost: f32) {
        if !result.query.passage.shut.is_empty() {
            result.query.passage.shut = Default::default();
        }
        (result.verdict, result.cost, self.phase, self.grid) = (verdict, cost, SearchPhase::Done, None);
        result.query.things = None;
        if let Some(plan) = &mut result.bound {
            plan.legs.clear();
            plan.game_routes.clear();
        }
        if verdict != Verdict::Found {
            result.trail.iter_mut().for_each(Vec::clear);
        }
    }

    pub(super) fn warn(&mut self, warning: Warning) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

/// A leg's cost or a lower bound on it, and whether that needs no search.
pub(super) fn guess(
    surface: Option<Surface>,
    terrain: Terrain,
    from: Option<Destination>,
    to: Option<Destination>,
    known: &[GameRoute],
) -> (f32, bool) {
    let Some(to) = to else { return (f32::INFINITY, true) };
    let Some(from) = from else { return (0.0, true) };
    if let Some(surface) = surface {
        return surface.least_cost(from, to);
    }
    let line = from.at.distance(to.at) - to.within;
    let answer = GameRoute::nearby(known, from.at, to).filter(|_| terrain == Terrain::Game && line > 0.0);
    ((answer.map_or(line, GameRoute::price) - from.within).larger(0.0), true)
}
