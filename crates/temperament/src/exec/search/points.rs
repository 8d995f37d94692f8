//! Advancing a search, which for a point query means testing and scoring its points. Cheap tests come first.

use super::generators::Generator;
use crate::definitions::{PointQuery, PointSource};
use crate::formula::DirtyMask;
use crate::route::{Cell, LiveMap};
use crate::scheduler::{
    CachedResult, PointAsk, QueryKey, Rejection, ScoredPoint, Scoring, SearchContext, SearchPhase, SearchQuery,
    Terrain, Verdict, floods,
};
use crate::store::{Reader, View};
use crate::value::{EntityId, Position};

/// Runners-up for a draw, and for the places that others take between the end of a search and its agent's turn.
const SPARE_POINTS: usize = 256;

impl SearchContext {
    /// Works on until the search of the agent in `view` is done or the budget is spent. Gives whether it is done.
    /// `reserved` is the number of places that agents have reserved.
    #[inline]
    pub(crate) fn resume(&mut self, view: View, reserved: usize, result: &mut CachedResult, budget: &mut u64) -> bool {
        loop {
            let has_searched = self.search(view.project, view.character(), &view.world.maps, result, budget);
            let (SearchPhase::Score | SearchPhase::Screen, QueryKey::Cell(index)) = (self.phase, result.key) else {
                return has_searched;
            };
            let definition = &view.project.point_queries[index as usize];
            // The game's rays may rule out any number of the best.
            let awaits_rays = view.profile().game_rays && PointAsk::of(&result.query).lines().next().is_some();
            let kept = if awaits_rays { usize::MAX / 2 } else { reserved + SPARE_POINTS };
            self.scoring.trim(kept);
            let start = result.query.start.filter(|_| result.query.terrain != Terrain::Game);
            let start = start.and_then(|start| open_cell(view.map()?, start));
            let mut judge =
                Judge { reader: view.reader(), definition, query: &result.query, start, left: *budget, spent: 0 };
            judge.reader.aim(result.query.target);
            let progress = judge.go_on(self);
            self.warnings.extend(judge.reader.warnings.drain(..));
            (*budget, self.expansions) = (judge.left, self.expansions + judge.spent);
            drop(judge);
            match progress {
                Progress::OutOfBudget => return false,
                Progress::WorthAFlood => self.enter(view.project, &view.world.maps, result, SearchPhase::Flood),
                Progress::Done => {
                    let found = result.points.get_or_insert_default();
                    found.ranked.clear();
                    let best = self.scoring.best_first(kept).iter();
                    // A door may have shut since the first points were scored.
                    found.ranked.extend(best.filter(|point| can_stand(view, start, point.at)));
                    (found.tally, found.is_settled) = (self.scoring.tally, false);
                    self.conclude(result, Verdict::Found, 0.0);
                    return true;
                }
            }
        }
    }
}

enum Progress {
    OutOfBudget,
    WorthAFlood,
    Done,
}

fn open_cell(map: &LiveMap, at: Position) -> Option<Cell> {
    map.cell_at(at).filter(|&cell| map.grid.is_open(cell))
}

/// Whether the agent's map, if it has one, lets it get there from the cell where it starts.
fn can_stand(view: View, start: Option<Cell>, at: Position) -> bool {
    let Some(map) = view.map() else { return true };
    open_cell(map, at).is_some_and(|cell| start.is_none_or(|start| map.geometry.may_connect(&map.grid, start, cell)))
}

/// Judges points as things are when the turn of each comes. A point counts as one expansion, and its lines as more.
struct Judge<'a> {
    reader: Reader<'a>,
    definition: &'a PointQuery,
    query: &'a SearchQuery,
    start: Option<Cell>,
    left: u64,
    spent: u64,
}

impl Judge<'_> {
    fn go_on(&mut self, context: &mut SearchContext) -> Progress {
        let mut scoring = std::mem::take(&mut context.scoring);
        let progress = self.go_through(context, &mut scoring);
        context.scoring = scoring;
        progress
    }

    fn go_through(&mut self, context: &SearchContext, scoring: &mut Scoring) -> Progress {
        let world = self.reader.view.world;
        let flooded = context.surface(&world.maps, &self.query.passage).filter(|_| floods(self.definition, self.query));
        if let (Some(surface), PointSource::Reach) = (flooded, &self.definition.source) {
            while let Some((next, at, cost)) = context.routes.next_flooded(surface.geometry, scoring.next) {
                if self.left == 0 {
                    return Progress::OutOfBudget;
                }
                scoring.next = next;
                self.score(scoring, at, None, Some(cost));
            }
            return Progress::Done;
        }
        let generator = Generator::new(world, &self.definition.source, self.query);
        let within = PointAsk::of(self.query).within;
        for number in scoring.next..generator.count() {
            if self.left == 0 {
                return Progress::OutOfBudget;
            }
            scoring.next = number + 1;
            let Some((at, entity)) = generator.point(number) else {
                // Passing over a number is cheap.
                self.charge(u64::from(number % 8 == 0));
                continue;
            };
            if context.phase == SearchPhase::Score {
                let cost = match flooded {
                    Some(surface) => context.routes.flood_cost(surface, at),
                    None => {
                        Some(self.query.start.map_or(0.0, |start| start.distance(at))).filter(|&cost| cost <= within)
                    }
                };
                self.score(scoring, at, entity, cost);
                continue;
            }
            match self.screen(at, entity, None) {
                Ok(()) => return Progress::WorthAFlood,
                Err(why) => scoring.tally.reject(why),
            }
            scoring.tally.generated += 1;
        }
        Progress::Done
    }

    fn charge(&mut self, work: u64) {
        (self.left, self.spent) = (self.left.saturating_sub(work), self.spent + work);
    }

    /// The tests that need no ray and no route. Without a `cost`, a `when` that reads it is passed over.
    fn screen(&mut self, at: Position, entity: Option<EntityId>, cost: Option<f32>) -> Result<(), Rejection> {
        self.charge(1);
        let reader = &mut self.reader;
        (reader.cell, reader.it) = (Some((at, cost.unwrap_or(0.0))), reader.view.world.entities.handle_or_none(entity));
        if !can_stand(reader.view, self.start, at) {
            return Err(Rejection::Blocked);
        }
        let when =
            self.definition.when.as_ref().filter(|when| cost.is_some() || !when.mask.overlaps(DirtyMask::CELL_COST));
        if when.is_some_and(|when| reader.number(when) == 0.0) { Err(Rejection::When) } else { Ok(()) }
    }

    /// `cost` is `None` for a point that is out of reach.
    fn score(&mut self, scoring: &mut Scoring, at: Position, entity: Option<EntityId>, cost: Option<f32>) {
        scoring.tally.generated = scoring.tally.generated.saturating_add(1);
        match self.judge(at, entity, cost) {
            Ok(point) => scoring.candidates.push(point),
            Err(why) => scoring.tally.reject(why),
        }
    }

    fn judge(&mut self, at: Position, entity: Option<EntityId>, cost: Option<f32>) -> Result<ScoredPoint, Rejection> {
        self.screen(at, entity, cost)?;
        let (cost, view) = (cost.ok_or(Rejection::OutOfReach)?, self.reader.view);
        let score = self.reader.number(&self.definition.score);
        if score <= 0.0 && !self.definition.takes_any_score {
            return Err(Rejection::NoScore);
        }
        if PointAsk::of(self.query).lacks_an_end() {
            return Err(Rejection::Sight);
        }
        // The game's own rays are asked for later, and only for the best.
        for (end, must_be_clear) in PointAsk::of(self.query).lines().filter(|_| !view.profile().game_rays) {
            self.charge(view.map().map_or(0, |map| map.geometry.line_work(at, end)));
            if view.map().is_none_or(|map| map.first_obstacle(at, end).is_none()) != must_be_clear {
                return Err(Rejection::Sight);
            }
        }
        Ok(ScoredPoint { at, score, cost, entity })
    }
}
