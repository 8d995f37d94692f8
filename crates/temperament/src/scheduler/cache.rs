//! What an agent remembers of its searches.

use smallvec::SmallVec;

use super::bound::BoundStep;
use super::game_routes::GameRoute;
use super::job::JobTicket;
use super::query::{QueryKey, Terrain};
use super::result::{CachedResult, Verdict};
use super::turns::{Queue, Turns};
use crate::definitions::Project;
use crate::route::{Destination, Up};
use crate::value::{EntityId, Position};

/// Answers kept for particular targets, and routes kept from the game. The oldest go first.
const MAX_REMEMBERED: usize = 64;

#[derive(Debug, Default)]
pub(crate) struct AgentSearches {
    pub results: Vec<CachedResult>,
    /// Each has a job in the scheduler, and a pending result here.
    pub jobs: SmallVec<[JobTicket; 1]>,
    pub routes: Vec<GameRoute>,
    /// Counts the game's answers.
    pub revision: u64,
    pub turns: Turns,
}

impl AgentSearches {
    pub(crate) fn position(&self, key: QueryKey, target: Option<EntityId>) -> Option<usize> {
        let is_plan = matches!(key, QueryKey::Plan(..));
        self.results.iter().position(|result| result.key == key && (is_plan || result.query.target == target))
    }

    /// The position of the result for this key and target. It is added if there is none.
    pub(crate) fn open(&mut self, key: QueryKey, target: Option<EntityId>) -> usize {
        self.position(key, target).unwrap_or_else(|| {
            let may_go = |result: &CachedResult| may_forget(&self.jobs, result);
            if self.results.iter().filter(|result| may_go(result)).count() >= MAX_REMEMBERED {
                let oldest = self.results.iter().position(may_go);
                self.results.remove(oldest.unwrap_or_default());
            }
            self.results.push(CachedResult::new(key));
            self.results.len() - 1
        })
    }

    /// Drops the answers about targets for which `is_gone` holds.
    pub(crate) fn forget_targets(&mut self, is_gone: impl Fn(EntityId) -> bool) {
        self.results.retain(|result| !may_forget(&self.jobs, result) || !result.query.target.is_some_and(&is_gone));
    }

    /// Drops what was found on a map that is gone. A step that has begun runs to its end, and is then planned from.
    pub(crate) fn forget_terrain(&mut self, terrain: Terrain) {
        self.results.retain(|result| {
            result.query.terrain != terrain || matches!(result.key, QueryKey::Plan(..) | QueryKey::Path(_))
        });
        for result in self.results.iter_mut().filter(|result| result.query.terrain == terrain) {
            // No agent on a map asks of open ground, so the answer serves nobody, and a travel on it is stopped.
            (result.query.terrain, result.query.revision, result.fresh) = (Terrain::Open, u64::MAX, false);
            (result.route, result.way, result.trail) = Default::default();
        }
    }

    pub(crate) fn current_plan(&self, node: usize) -> Option<usize> {
        self.results.iter().position(|result| matches!(result.key, QueryKey::Plan(owner, _) if owner == node))
    }

    /// The step that a `Plan` node is taking, if its plan is about things.
    pub(crate) fn bound_step(&self, node: usize) -> Option<&BoundStep> {
        self.results[self.current_plan(node)?].bound.as_ref()?.steps.first()
    }

    pub(crate) fn job_for(&mut self, key: QueryKey, target: Option<EntityId>) -> Option<&mut JobTicket> {
        self.jobs.iter_mut().find(|ticket| (ticket.key, ticket.target) == (key, target))
    }

    /// The position of the result that a job works on.
    pub(crate) fn result_of(&self, for_node: bool) -> Option<usize> {
        let ticket = self.jobs.iter().find(|ticket| ticket.for_node == for_node)?;
        self.position(ticket.key, ticket.target)
    }

    pub(crate) fn game_route(&self, from: Position, to: Destination) -> Option<&GameRoute> {
        self.routes.iter().find(|route| route.is_for(from, to))
    }

    pub(crate) fn game_route_nearby(&self, from: Position, to: Destination) -> Option<&GameRoute> {
        GameRoute::nearby(&self.routes, from, to)
    }

    /// Lists as unsent the game's routes that an answer has only guessed at. Gives whether any of them is new.
    pub(crate) fn request_routes(&mut self, project: &Project, result: &CachedResult) -> bool {
        let (query, spots) = (&result.query, result.query.spots.len());
        match result.key.problem(project) {
            _ if result.query.terrain != Terrain::Game || matches!(result.key, QueryKey::Cell(_)) => false,
            Some(_) if let Some(plan) = &result.bound => plan.journeys().fold(false, |is_new, (_, from, to)| {
                let from = query.start.map(|start| from.map_or(start, |from| from.at));
                is_new | self.request(from, Some(to), query.up, false)
            }),
            Some(problem) => result.legs_used(problem).fold(false, |is_new, leg| {
                is_new | self.request(result.origin(leg / spots), query.destination(leg % spots), query.up, false)
            }),
            None => {
                let is_followed = matches!(result.key, QueryKey::Path(_)) && result.verdict == Verdict::Found;
                self.request(query.start, query.destination(0), query.up, is_followed)
            }
        }
    }

    /// A route that is to be followed must start where the agent is. For a cost, one from nearby will do.
    pub(crate) fn request(
        &mut self,
        from: Option<Position>,
        to: Option<Destination>,
        up: Up,
        is_followed: bool,
    ) -> bool {
        let is_far = |(from, to): &(Position, Destination)| from.distance(to.at) > to.within;
        let Some((from, to)) = from.zip(to).filter(is_far) else { return false };
        if let Some(known) = self.routes.iter_mut().find(|route| route.is_for(from, to)) {
            known.is_urgent |= known.is_unsent && is_followed;
            return false;
        }
        if !is_followed && self.game_route_nearby(from, to).is_some() {
            return false;
        }
        let mut points = Vec::new();
        if self.routes.len() >= MAX_REMEMBERED {
            points = self.routes.remove(self.routes.iter().position(|route| !route.is_urgent).unwrap_or(0)).points;
            points.clear();
        }
        let cost = Some(from.distance(to.at) - to.within);
        self.routes.push(GameRoute {
            from,
            to: to.at,
            within: to.within,
            up,
            answered: false,
            cost,
            points,
            is_unsent: true,
            is_urgent: is_followed,
        });
        true
    }

    pub(crate) fn unsent_requests(&self) -> u64 {
        self.routes.iter().filter(|route| route.is_unsent).count() as u64
    }

    /// Takes the request that matters most: the latest of a travel, or else the latest of all.
    pub(crate) fn send_request(&mut self) -> Option<(Position, Destination)> {
        Some(self.routes.iter_mut().filter(|route| route.is_unsent).max_by_key(|route| route.is_urgent)?.send())
    }

    /// Takes every unsent request, in the order of asking.
    pub(crate) fn send_requests(&mut self) -> impl Iterator<Item = (Position, Destination)> {
        self.routes.iter_mut().filter(|route| route.is_unsent).map(GameRoute::send)
    }

    pub(crate) fn answer(&mut self, from: Position, to: Position, answer: Option<(f32, &[Position])>) {
        // Requests that differ only in how near they need come are taken to be answered in order.
        let alike = self.routes.iter_mut().filter(|route| route.from == from && route.to == to);
        if let Some(route) = alike.min_by_key(|route| (route.answered, route.is_unsent)) {
            route.send();
            (route.answered, route.cost) = (true, answer.map(|(cost, _)| cost));
            route.points.clear();
            route.points.extend(answer.iter().flat_map(|(_, points)| *points));
            self.revision += 1;
        }
    }

    /// Drops the request of a travel that has been halted, unless it has been sent.
    pub(crate) fn withdraw_request(&mut self, to: Position) {
        self.forget_routes(|route| route.is_urgent && route.to == to);
    }

    /// Gives whether there were any. Whatever has counted on them asks again.
    pub(crate) fn forget_routes(&mut self, is_void: impl Fn(&GameRoute) -> bool) -> bool {
        let count = self.routes.len();
        self.routes.retain(|route| !is_void(route));
        self.revision += u64::from(self.routes.len() < count);
        self.routes.len() < count
    }

    /// Lets plans whose steps have failed on the game's routes try again. Gives whether there were any.
    pub(crate) fn end_back_offs(&mut self) -> bool {
        let failed = self.results.iter_mut().filter(|result| matches!(result.verdict, Verdict::StepFailed(_)));
        failed.filter(|plan| plan.query.terrain == Terrain::Game).fold(false, |_, plan| {
            plan.verdict = Verdict::Pending;
            true
        })
    }

    pub(crate) fn forget_answers(&mut self) {
        self.routes.clear();
        self.revision += 1;
    }

    /// Whether a search may begin. No estimate is searched for twice while another waits.
    pub(crate) fn has_turn(&self, known: Option<usize>, for_node: bool) -> bool {
        self.jobs.iter().all(|ticket| ticket.for_node != for_node)
            && (for_node || self.turns.queue == Queue::Empty || !self.has_had_turn(known))
    }

    fn has_had_turn(&self, known: Option<usize>) -> bool {
        known.is_some_and(|known| self.results[known].had_turn)
    }

    /// Notes an estimate that has no answer, and whose search cannot begin.
    pub(crate) fn line_up(&mut self, known: Option<usize>) {
        if !self.has_had_turn(known) {
            self.turns.next_queue = Queue::Estimate;
        }
    }

    /// Whether its next think must look at every query again, so that none seems to be given up.
    pub(crate) fn is_waiting(&self) -> bool {
        !self.jobs.is_empty() || self.turns.queue != Queue::Empty || !self.turns.refused.is_empty()
    }

    /// Whether the end of a turn in which it asks for nothing would leave all as it is.
    pub(crate) fn is_idle(&self) -> bool {
        !self.is_waiting() && !self.results.iter().any(|result| result.fresh || result.had_turn)
    }

    /// Gives whether the next think would find anything here changed.
    pub(crate) fn end_turn(&mut self) -> bool {
        let turns = &mut self.turns;
        let mut has_changed = turns.queue != turns.next_queue || turns.refused != turns.next_refused;
        turns.queue = std::mem::take(&mut turns.next_queue);
        std::mem::swap(&mut turns.refused, &mut turns.next_refused);
        turns.next_refused.clear();
        for result in &mut self.results {
            let loses_turn = result.had_turn && turns.queue == Queue::Empty;
            has_changed |= std::mem::take(&mut result.fresh) || (loses_turn && !turns.refused.is_empty());
            result.had_turn &= !loses_turn;
        }
        has_changed
    }

    /// Makes this an exact copy, in the room that it has.
    pub(crate) fn copy_from(&mut self, Self { results, jobs, routes, revision, turns }: &Self) {
        self.results.resize_with(results.len(), CachedResult::default);
        self.results.iter_mut().zip(results).for_each(|(own, result)| own.copy_from(result));
        self.jobs.clone_from(jobs);
        self.routes.clone_from(routes);
        self.turns.clone_from(turns);
        self.revision = *revision;
    }
}

/// Whether this is an answer about a target, on which no job works.
fn may_forget(jobs: &[JobTicket], result: &CachedResult) -> bool {
    result.query.target.is_some()
        && !matches!(result.key, QueryKey::Plan(..))
        && !jobs.iter().any(|ticket| (ticket.key, ticket.target) == (result.key, result.query.target))
}

/// A copy has the answers, but no job and no query that waits for its turn.
impl Clone for AgentSearches {
    fn clone(&self) -> Self {
        Self { results: self.results.clone(), routes: self.routes.clone(), revision: self.revision, ..Self::default() }
    }
}
