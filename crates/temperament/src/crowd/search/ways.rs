//! Routes for `travel`, and the best cell within reach.

use super::workshop::SAME_PLACE;
use super::{Terrain, Topic, Verdict, Workshop};
use crate::crowd::board::Edit;
use crate::crowd::commons::Place;
use crate::crowd::thinker::Thinker;
use crate::decide::{Action, ArgumentPool, Arguments, NodeIndex, Search, Way};
use crate::definitions::Project;
use crate::formula::Watch;
use crate::grid::Cell;
use crate::value::Position;

/// A destination may drift this share of the distance still to go before the route is found again.
const DRIFT: f32 = 0.2;

impl Thinker<'_> {
    fn is_at(&self, from: Position, to: Position) -> bool {
        let on_cells = self.profile().map.is_some() && !self.profile().game_routes;
        if on_cells { Cell::at(from) == Cell::at(to) } else { from.distance(to) <= SAME_PLACE }
    }

    pub(in crate::crowd) fn way_to(&mut self, node: NodeIndex, to: Position, pool: &mut ArgumentPool) -> Search<Way> {
        self.attention.watch |= self.project.keys[Project::POSITION].watch;
        if self.view().position().is_some_and(|from| self.is_at(from, to)) {
            return Search::Done(Way::Here);
        }
        self.pose(|question, reader, _, attention| question.pose_route(reader, Some(to), attention));
        let Some(index) = self.consult(Topic::Way(node), true, &mut true) else { return Search::Waiting };
        let (target, name) = (self.target, &self.project.actions[Action::TRAVEL].parameters[0].name);
        let planning = &*self.planning();
        let way = &planning.findings[index];
        let (from, Some(to), Verdict::Found) = (way.question.start, way.question.spots[0], way.verdict) else {
            return Search::Done(Way::None);
        };
        let answer =
            from.filter(|_| way.question.terrain == Terrain::Game).and_then(|from| planning.game_route(from, to));
        Search::Done(Way::Along(pool.make(|payload| {
            payload.target = target;
            payload.values.push((name.clone(), to.into()));
            payload.route.extend(way.route.iter().map(|&cell| Position::from(cell)));
            payload.route.extend(answer.iter().flat_map(|answer| &answer.points));
            if payload.route.is_empty() {
                payload.route.extend(from.into_iter().chain([to]));
            }
        })))
    }

    pub(in crate::crowd) fn check_way(&mut self, node: NodeIndex, to: Position, travel: &Arguments) -> bool {
        self.attention.watch |= Watch::MAPS;
        let (here, route) = (self.view().position(), travel.route());
        let end = travel.iter().next().and_then(|(_, end)| end.as_position()).unwrap_or(to);
        if !self.is_at(end, to) {
            self.attention.watch |= self.project.keys[Project::POSITION].watch;
            if here.is_none_or(|here| end.distance(to) > DRIFT * here.distance(to)) {
                return false;
            }
        }
        let (world, profile) = (self.world, &mut self.minds.profiles[self.lane]);
        let (game_routes, map) = (profile.game_routes, profile.map);
        let planning = &mut profile.extras_mut().planning;
        let known = planning.position(Topic::Way(node), None);
        if game_routes {
            // Once the game has answered, its route replaces the straight line.
            let Some(known) = known else { return true };
            let answer = planning.findings[known].question.start.and_then(|from| planning.game_route(from, end));
            let Some(answer) = answer.filter(|answer| answer.answered) else { return true };
            let (exists, holds) = (answer.cost.is_some(), answer.points.is_empty() || answer.points == route);
            if !(exists && holds) {
                // The answer counts although the agent has walked on, or it would only ask again.
                let way = &mut planning.findings[known];
                (way.fresh, way.verdict) = (true, if exists { Verdict::Found } else { Verdict::Unreachable });
            }
            return exists && holds;
        }
        let Some((map, live)) = map.map(|map| (map, &world.maps[map as usize])) else { return true };
        match known.map(|known| &planning.findings[known].question) {
            Some(question) if question.terrain != Terrain::Grid(map) => return false,
            Some(question) if question.revision == live.revision => return true,
            _ => {}
        }
        // A door that closes behind the agent does not matter.
        self.attention.watch |= self.project.keys[Project::POSITION].watch;
        let distance =
            |index: &usize| ordered_float::OrderedFloat(here.map_or(0.0, |here| here.distance(route[*index])));
        let ahead = &route[(0..route.len()).min_by_key(distance).unwrap_or(0)..];
        let is_open = |x: f32, y: f32| Cell::at(Position::new(x, y)).is_some_and(|cell| live.grid.is_open(cell));
        ahead.windows(2).all(|step| {
            let (a, b) = (step[0], step[1]);
            is_open(b.x, b.y) && (a.x == b.x || a.y == b.y || (is_open(a.x, b.y) && is_open(b.x, a.y)))
        })
    }

    pub(in crate::crowd) fn best_cell(&mut self, index: u32) -> Search<bool> {
        let (query, target) = (&self.project.cell_queries[index as usize], self.target);
        self.pose(|question, reader, _, attention| {
            question.pose_route(reader, None, attention);
            question.values.push(reader.number(&query.within));
            question.target = target;
        });
        // Others may reserve or leave a cell at any time.
        self.attention.restless = true;
        let Some(found) = self.consult(Topic::Cell(index), true, &mut true) else { return Search::Waiting };
        let finding = &mut self.planning().findings[found];
        finding.fresh = false;
        let best = finding.route.first().copied().filter(|_| finding.verdict == Verdict::Found);
        best.into_iter().for_each(|cell| self.apply(query.into, Edit::Set(Position::from(cell).to_parts())));
        Search::Done(best.is_some())
    }

    /// Scores the cells that a finished flood has reached, leaving out those that others have reserved.
    pub(super) fn pick_cell(&mut self, query: u32, index: usize, workshop: &mut Workshop) {
        let query = &self.project.cell_queries[query as usize];
        let (id, map) = (self.profile().id, self.profile().map);
        let finding = &self.planning().findings[index];
        let (target, reached) = (finding.question.target, finding.verdict == Verdict::Found);
        let commons = self.commons.take();
        let best = workshop.grid.as_ref().filter(|_| reached).and_then(|grid| {
            self.read(|reader| {
                reader.aim(target);
                workshop.routes.best_cell(grid, |cell, cost| {
                    reader.cell = Some((cell, cost));
                    let is_taken =
                        commons.as_ref().is_some_and(|commons| commons.is_taken(Place::new(map, cell.into()), id));
                    (!is_taken && query.when.as_ref().is_none_or(|when| reader.number(when) != 0.0))
                        .then(|| reader.number(&query.score))
                })
            })
        });
        self.commons = commons;
        let route = &mut self.planning().findings[index].route;
        route.clear();
        route.extend(best.map(|best| best.cell));
    }
}
