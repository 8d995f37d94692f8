//! Carrying out a search about things. It takes lower bounds for journeys, routes those of the plan that it finds, and
//! begins again if one of them costs more.

use super::bound::{BoundPlan, BoundStep, Leg};
use super::context::{SearchContext, SearchPhase, guess, surface};
use super::query::SearchQuery;
use super::result::{CachedResult, Verdict};
use crate::definitions::{Project, Warning};
use crate::plan::{Journeys, Progress};
use crate::route::{Destination, LiveMap, Surface};
use crate::value::Position;

/// A route that costs no more than this share above its lower bound differs only by rounding.
const ROUNDING: f32 = 1e-5;

struct Ground<'a> {
    surface: Option<Surface<'a>>,
    query: &'a SearchQuery,
    plan: &'a BoundPlan,
}

impl Ground<'_> {
    /// With whether that is exact.
    fn journey(&self, from: Option<Destination>, to: Destination) -> (f32, bool) {
        // Wherever a plan gets to is within reach of the start, so what the start cannot reach, no step can.
        let walled_off = self.plan.leg(None, to).and_then(|leg| leg.cost).filter(|cost| !cost.is_finite());
        let known = walled_off.or_else(|| self.plan.leg(from, to)?.cost);
        let from = from.or(self.query.start.map(Destination::from)).filter(|_| self.query.start.is_some());
        known.map_or_else(
            || guess(self.surface, self.query.terrain, from, Some(to), &self.plan.game_routes),
            |cost| (cost, true),
        )
    }
}

impl Journeys for Ground<'_> {
    fn cost(&self, from: Option<Destination>, to: Destination) -> f32 {
        self.journey(from, to).0
    }
}

impl CachedResult {
    /// The ends of the leg that is being routed.
    pub(super) fn open_leg(&self) -> Option<(Option<Position>, Destination)> {
        let legs = &self.bound.as_ref()?.legs;
        let &Leg { from, to, .. } = legs.last()?;
        let landing = legs.iter().filter(|leg| Some(leg.to) == from).find_map(|leg| leg.landing);
        Some((landing.or(from.map(|from| from.at)).or(self.query.start), to))
    }
}

impl SearchContext {
    /// Goes on with the search that has been entered. `None` if its result lacks what that needs.
    pub(crate) fn resume_thing_search(
        &mut self,
        project: &Project,
        maps: &[LiveMap],
        result: &CachedResult,
        budget: u64,
    ) -> Option<Progress> {
        let (query, domain) = (&result.query, &result.key.problem(project)?.things.as_ref()?.domain);
        let surface = surface(&self.grid, maps, &self.cost, &query.passage);
        let ground = Ground { surface, query, plan: result.bound.as_ref()? };
        Some(self.things.resume(domain, query.things.as_ref()?, &ground, budget))
    }

    /// Gives whether the search can carry on without more budget.
    pub(super) fn resume_things(
        &mut self,
        project: &Project,
        maps: &[LiveMap],
        result: &mut CachedResult,
        budget: &mut u64,
    ) -> bool {
        let (before, limit) = (self.things.expanded(), result.query.budget);
        let allowance = self.allowance(result).min(*budget);
        let progress = self.resume_thing_search(project, maps, result, allowance).unwrap_or(Progress::Unreachable);
        self.charge(result, self.things.expanded() - before, budget);
        if let Some(unusable) = self.things.unusable_cost {
            self.warn(Warning::UnusableCost(project.actions[unusable].cost.span));
            result.met_unusable_cost = true;
        }
        result.has_settled = progress == Progress::Found && self.haste.has_settled();
        let plan = result.bound.get_or_insert_default();
        plan.steps.clear();
        match progress {
            Progress::Paused if result.expanded < limit => return self.go_on(project, maps, result, *budget),
            Progress::Paused | Progress::OutOfMemory => self.conclude(result, Verdict::OutOfBudget, f32::INFINITY),
            Progress::Satisfied => self.conclude(result, Verdict::Satisfied, 0.0),
            Progress::Unreachable => {
                self.things.lacking().clone_into(&mut plan.lacking);
                self.conclude(result, Verdict::Unreachable, f32::INFINITY);
            }
            Progress::Found => {
                plan.steps.extend(self.things.steps.iter().map(|found| BoundStep {
                    action: found.action.0,
                    target: found.target,
                    picks: found.picks,
                    at: found.at,
                    cost: found.cost,
                    travel: found.travel,
                }));
                plan.is_outdated = false;
                self.route_next_leg(project, maps, result);
            }
        }
        true
    }

    /// Takes the cost of the route that has just been searched for.
    pub(super) fn end_thing_leg(&mut self, project: &Project, maps: &[LiveMap], result: &mut CachedResult, cost: f32) {
        let plan = result.bound.get_or_insert_default();
        let Some(leg) = plan.legs.last_mut() else { return self.enter(project, maps, result, SearchPhase::Things) };
        leg.cost = Some(cost);
        if let Some(surface) = surface(&self.grid, maps, &self.cost, &result.query.passage)
            && (cost.is_finite() && leg.to.within > 0.0)
        {
            self.routes.describe(surface);
            leg.landing = Some(self.routes.end);
        }
        let (to, is_from_start) = (leg.to, leg.from.is_none());
        let phase = match cost.is_finite() {
            true if !is_from_start || plan.journeys().any(|(_, from, own)| (from, own) == (None, to)) => {
                return self.route_next_leg(project, maps, result);
            }
            // One route from the start may show that no other need be tried.
            false if plan.leg(None, to).is_none() => {
                plan.legs.push(Leg { from: None, to, cost: None, landing: None });
                SearchPhase::ThingLeg
            }
            _ => SearchPhase::Things,
        };
        self.enter(project, maps, result, phase);
    }

    /// The plan is the cheapest once every journey in it is a real route that costs what the search took it to.
    fn route_next_leg(&mut self, project: &Project, maps: &[LiveMap], result: &mut CachedResult) {
        let mut plan = result.bound.take().unwrap_or_default();
        let surface = surface(&self.grid, maps, &self.cost, &result.query.passage);
        let ground = Ground { surface, query: &result.query, plan: &plan };
        let priced = plan.journeys().map(|(position, from, to)| (position, from, to, ground.journey(from, to)));
        let mut unrouted = None;
        for (position, from, to, (cost, is_exact)) in priced.collect::<smallvec::SmallVec<[_; 8]>>() {
            let travel = &mut plan.steps[position].travel;
            plan.is_outdated |= cost > *travel * (1.0 + ROUNDING);
            *travel = cost;
            unrouted = unrouted.or((!is_exact).then_some(Leg { from, to, cost: None, landing: None }));
        }
        plan.legs.extend(unrouted);
        let (is_outdated, cost) = (plan.is_outdated, plan.cost());
        result.bound = Some(plan);
        match unrouted {
            Some(_) => self.enter(project, maps, result, SearchPhase::ThingLeg),
            None if is_outdated => self.enter(project, maps, result, SearchPhase::Things),
            None => self.conclude(result, Verdict::Found, cost),
        }
    }
}
