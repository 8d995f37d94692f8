//! The goal search on its own, for games that do not need a crowd.

use super::frame::Crowd;
use crate::definitions::{Definitions, Error, Lookup, Project};
use crate::engine::Engine;
use crate::exec::Dependencies;
use crate::route::{Destination, RouteOutcome, StepCost, trim_to_reach};
use crate::scheduler::{CachedResult, PlannedStep, QueryKey, SearchContext, Verdict};
use crate::source::Diagnostics;
use crate::store::{Frame, Reader};
use crate::value::{AgentId, CharacterId, EntityId, Extremes, FieldId, GoalId, KeyId, MapId, Position, Value};

/// How a goal search ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum PlanOutcome {
    /// There is a plan: see [`Planner::steps`].
    Found {
        /// Its cost, with travel.
        cost: f32,
    },
    /// The goal already holds.
    Satisfied,
    /// No plan exists: see [`Planner::missing`].
    Unreachable,
    /// The search has spent its budget, or its memory, without an answer.
    OutOfBudget,
}

/// The answer of [`Planner::route`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlannedRoute {
    /// Whether there is a route, and what it costs.
    pub outcome: RouteOutcome,
    /// Its points from start to end, in the game's coordinates.
    pub points: Vec<Position>,
    /// The cells, portals or waypoints that the search expanded.
    pub expanded: u64,
}

/// Finds the cheapest plans for one character. Once warm, it does not allocate.
///
/// ```
/// use temperament::{Definitions, PlanOutcome, Planner};
///
/// let definitions = Definitions::from_text(r#"(
///     blackboard: {"gold": Number(0)},
///     actions: {"work": (effects: {"gold": "gold + 10"}), "steal": (effects: {"gold": "gold + 100"}, cost: 30)},
///     goals: {"rich": "gold >= 100"},
/// )"#)?;
/// let mut planner = Planner::new(&definitions, None)?;
/// assert_eq!(planner.plan(definitions.goal("rich")?)?, PlanOutcome::Found { cost: 10.0 });
/// planner.set(definitions.key("gold")?, 80.0)?;
/// planner.plan(definitions.goal("rich")?)?;
/// assert_eq!(planner.steps().count(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Planner {
    pub(crate) crowd: Crowd,
    pub(crate) agent: AgentId,
    context: SearchContext,
    result: CachedResult,
    /// Apart from the goal search, which a route does not disturb.
    routing: Option<Box<(SearchContext, CachedResult)>>,
    weight: f32,
    budget: Option<u64>,
    settle_after: Option<u64>,
    arguments: Vec<Value>,
}

impl Planner {
    /// A planner for a character, or with `None` for one that has every default.
    pub fn new(definitions: &Definitions, character: Option<CharacterId>) -> Result<Self, Error> {
        let character = character.map_or(Ok(Project::NOBODY), |character| character.index_in(&definitions.project))?;
        let mut engine = Engine::new(definitions.clone(), 0);
        let agent = engine.spawn_index(character);
        Ok(Self {
            crowd: Crowd::around(engine),
            agent,
            context: SearchContext::default(),
            result: CachedResult::default(),
            routing: None,
            weight: 1.0,
            budget: None,
            settle_after: None,
            arguments: Vec::new(),
        })
    }

    /// Sets a blackboard key, a trait or an emotion.
    #[inline]
    pub fn set(&mut self, key: KeyId, value: impl Into<Value>) -> Result<(), Error> {
        self.crowd.set(self.agent, key, value)
    }

    /// Sets a field of an entity, which is added if it is new.
    pub fn set_field(&mut self, entity: EntityId, field: FieldId, value: impl Into<Value>) -> Result<(), Error> {
        self.crowd.add_entity(entity, "")?;
        self.crowd.set_field(entity, field, value)
    }

    /// Says where plans start: on a map, or with `None` among straight lines. Until then, travel is free.
    pub fn set_start(&mut self, map: impl Into<Option<MapId>>, position: impl Into<Position>) -> Result<(), Error> {
        self.crowd.set_position(self.agent, position)?;
        self.crowd.set_map(self.agent, map)
    }

    /// Lets a plan cost up to `weight` times the cheapest, for a faster search. The default, and the least, is 1.
    pub fn set_weight(&mut self, weight: f32) {
        self.weight = if weight.is_finite() { weight.larger(1.0) } else { 1.0 };
    }

    /// Sets the expansions that one search may take. The default is 100,000.
    pub fn set_budget(&mut self, expansions: u64) {
        self.budget = Some(expansions);
    }

    /// Gives the first `params` of the goals that are planned for from now on. The rest take their defaults.
    pub fn set_arguments(&mut self, arguments: &[Value]) {
        arguments.clone_into(&mut self.arguments);
    }

    /// A goal's `params` in their order, each with its name, its type and its default.
    #[cfg(feature = "unstable-tools")]
    pub fn parameters(&self, goal: GoalId) -> Result<Vec<(&str, crate::value::ValueType, Value)>, Error> {
        let (project, world) = (&*self.crowd.engine.definitions.project, &self.crowd.engine.world);
        let parameters = project.goals[goal.index_in(project)?].parameters.iter();
        Ok(parameters
            .map(|one| (&*one.name, one.value_type, world.value(one.value_type, one.default_parts())))
            .collect())
    }

    /// The names of an action's `picks`, in the order of [`PlannedStep::picks`].
    #[cfg(feature = "unstable-tools")]
    pub fn pick_names(&self, action: crate::value::ActionId) -> Result<Vec<&str>, Error> {
        let project = &*self.crowd.engine.definitions.project;
        let action = &project.actions[action.index_in(project)?];
        Ok(action.parameters.iter().take(action.picks.len()).map(|one| &*one.name).collect())
    }

    /// The text of each `at` that has no position now, among the actions that can serve a goal and take no entities.
    #[cfg(feature = "unstable-tools")]
    pub fn missing_places(&self, goal: GoalId) -> Result<Vec<String>, Error> {
        let view = self.crowd.engine.view(self.agent)?;
        let actions = view.project.goals[goal.index_in(view.project)?].problem.actions.iter();
        let places = actions
            .map(|&action| &view.project.actions[action])
            .filter(|action| action.targets.is_none() && action.picks.is_empty() && !action.may_lack_place)
            .filter_map(|action| action.at.as_ref());
        let missing = places.filter(|at| view.reader().value(at).as_position().is_none());
        Ok(missing.map(|at| view.project.text_of(&at.parts[0])).collect())
    }

    /// After this many expansions, a search settles for a plan that it can find sooner. With `None`, the default, it never does.
    pub fn set_settle_after(&mut self, expansions: impl Into<Option<u64>>) {
        self.settle_after = expansions.into();
    }

    /// Whether the last search has settled for its plan.
    pub fn may_not_be_cheapest(&self) -> bool {
        self.result.has_settled
    }

    /// Searches to the end.
    pub fn plan(&mut self, goal: GoalId) -> Result<PlanOutcome, Error> {
        self.begin(goal)?;
        Ok(self.resume(u64::MAX).unwrap_or(PlanOutcome::OutOfBudget))
    }

    /// Begins a search from the keys as they are now. [`resume`](Self::resume) does the work.
    pub fn begin(&mut self, goal: GoalId) -> Result<(), Error> {
        let goal = goal.index_in(&self.crowd.engine.definitions.project)?;
        let arguments = (!self.arguments.is_empty()).then(|| self.checked_arguments(goal)).transpose()?;
        let view = self.crowd.engine.view(self.agent)?;
        let arguments = arguments.as_deref().unwrap_or(&view.project.goals[goal].defaults);
        let (query, mut dependencies) = (&mut self.result.query, Dependencies::IDLE);
        let (problem, claims) = (&view.project.goals[goal].problem, &mut self.crowd.engine.scheduler.claims.reader());
        let reader = &mut Reader { arguments, ..view.reader() };
        query.pose_goal(reader, claims, problem, None, &mut dependencies);
        query.widen(reader, claims, problem, &mut dependencies);
        (query.weight, query.budget) = (self.weight, self.budget.unwrap_or(query.budget));
        query.settle_after = self.settle_after.and_then(|after| after.max(1).try_into().ok());
        self.result.key = QueryKey::Goal(goal);
        self.context.bind_map(view, &self.result.query);
        self.context.begin(view.project, view.character(), &view.world.maps, &mut self.result, &[]);
        Ok(())
    }

    fn checked_arguments(&mut self, goal: u32) -> Result<Frame, Error> {
        let definitions = self.crowd.definitions().clone();
        let (goals, count) = (&definitions.project.goals, self.arguments.len());
        if count > goals[goal].parameters.len() {
            let (name, most) = (goals.name(goal), goals[goal].parameters.len());
            return Err(Error::Invalid(format!("the goal `{name}` takes {most} arguments, but got {count}")));
        }
        self.crowd.engine.frame(&goals[goal].parameters, &self.arguments)
    }

    /// Spends up to this many expansions on the search. Gives `None` if it is not done.
    pub fn resume(&mut self, mut expansions: u64) -> Option<PlanOutcome> {
        let view = self.crowd.engine.view(self.agent).ok()?;
        self.context.resume(view, 0, &mut self.result, &mut expansions);
        for warning in self.context.warnings.drain(..) {
            self.crowd.engine.warn(warning);
        }
        match self.result.verdict {
            Verdict::Found => Some(PlanOutcome::Found { cost: self.result.cost }),
            Verdict::Satisfied => Some(PlanOutcome::Satisfied),
            Verdict::Unreachable => Some(PlanOutcome::Unreachable),
            Verdict::OutOfBudget => Some(PlanOutcome::OutOfBudget),
            Verdict::Pending | Verdict::StepFailed(_) => None,
        }
    }

    /// Finds the route that a `Travel` would take from the [start](Self::set_start), on any kind of map. It ends within a
    /// straight-line distance of `to`, which may be 0.
    pub fn route(&mut self, to: impl Into<Position>, within: f32) -> Result<PlannedRoute, Error> {
        let (view, to) =
            (self.crowd.engine.view(self.agent)?, Destination { at: to.into(), within: within.larger(0.0) });
        let from =
            view.position().ok_or_else(|| Error::Invalid("a route needs a start; call `set_start`".to_owned()))?;
        if !to.at.is_finite() || !within.is_finite() {
            return Err(Error::not_finite("route"));
        }
        let (context, result) = &mut **self.routing.get_or_insert_default();
        let (before, mut dependencies, mut budget) = (context.expansions, Dependencies::IDLE, u64::MAX);
        result.key = QueryKey::Path(0);
        result.query.pose_route(&mut view.reader(), Some(to), &mut dependencies);
        context.bind_map(view, &result.query);
        context.begin(view.project, view.character(), &view.world.maps, result, &[]);
        context.resume(view, 0, result, &mut budget);
        let (mut points, expanded) = (Vec::new(), context.expansions - before);
        match view.map() {
            _ if result.verdict != Verdict::Found => {
                return Ok(PlannedRoute { outcome: RouteOutcome::Unreachable, points, expanded });
            }
            Some(_) if result.route.is_empty() => points.push(from),
            Some(map) => result.add_points(&map.geometry, &mut points),
            None => {
                points.extend([from, to.at]);
                trim_to_reach(&mut points, to.at, to.within);
            }
        }
        Ok(PlannedRoute { outcome: RouteOutcome::Found { cost: result.cost }, points, expanded })
    }

    /// The states that the goal search has expanded.
    pub fn expanded(&self) -> u64 {
        self.result.expanded
    }

    /// The steps of the plan that was found.
    pub fn steps(&self) -> impl Iterator<Item = PlannedStep> {
        self.result.planned_steps(&self.crowd.engine.definitions.project)
    }

    /// For an unreachable goal, the keys that nothing gives a value that would do.
    pub fn missing(&self) -> Vec<&str> {
        self.result.missing_names(&self.crowd.engine.definitions.project)
    }

    /// The character's step cost as its keys are now, for a [`RouteSearch`](crate::RouteSearch) on the project's maps.
    pub fn step_cost(&self) -> StepCost {
        let mut cost = StepCost::uniform();
        if let Ok(view) = self.crowd.engine.view(self.agent) {
            let pricing = &view.character().step_pricing;
            let weights: Vec<f32> = pricing.weights.iter().map(|(weight, _)| view.reader().raw(weight)).collect();
            cost.bind(&pricing.formula, &weights);
        }
        cost
    }

    /// Takes the warnings of costs that could not be used.
    pub fn take_warnings(&mut self) -> Diagnostics {
        self.crowd.take_warnings()
    }
}
