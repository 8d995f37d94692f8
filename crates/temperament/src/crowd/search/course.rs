//! Following a plan: checking what is left of it, replanning, and backing off after a failure.

use smallvec::SmallVec;

use super::question::Likeness;
use super::{Finding, Question, Terrain, Topic, Verdict};
use crate::crowd::commons::Place;
use crate::crowd::thinker::Thinker;
use crate::decide::{Host, NextStep, NodeIndex, PlanNode, PlanStep};
use crate::definitions::{Move, Problem};
use crate::formula::Expr;
use crate::plan::Query;
use crate::value::Position;
use crate::value::time::{self, NEVER};

/// A new plan replaces one that still works only if it costs no more than this share.
const WORTH_REPLANNING: f32 = 0.8;

impl Thinker<'_> {
    fn amount(&mut self, expr: &Expr) -> f32 {
        self.attention.watch |= expr.watch;
        self.read(|reader| reader.number(expr))
    }

    fn pose_plan(&mut self, plan: &PlanNode) {
        let (problem, target) = (&self.project.goals[plan.goal].problem, self.target);
        self.pose(|question, reader, commons, attention| {
            question.pose_goal(reader, commons, problem, target, attention)
        });
        self.desk.question.weight = self.amount(&plan.weight).max(1.0);
        if let Some(budget) = &plan.budget {
            self.desk.question.budget = self.amount(budget).max(1.0) as u64;
        }
    }

    pub(in crate::crowd) fn review_course(
        &mut self,
        node: NodeIndex,
        plan: &PlanNode,
        entering: bool,
        may_search: &mut bool,
    ) -> NextStep {
        self.pose_plan(plan);
        let (problem, topic, now) =
            (&self.project.goals[plan.goal].problem, Topic::Course(node, plan.goal), self.world.now);
        let planning = &mut self.minds.profiles[self.lane].extras_mut().planning;
        let index = planning.open(topic, None);
        let course = &mut planning.findings[index];
        let is_current = course.verdict != Verdict::Pending
            && course.question.likeness(&self.desk.question, Some(problem), course.cost) >= Likeness::Close;
        match course.verdict {
            Verdict::StepFailed(until) if is_current && now < until => {
                self.attention.wake_by(until);
                return NextStep::NoPlan;
            }
            Verdict::Found if !entering && is_current && !course.steps.is_empty() => return self.first_step(node),
            Verdict::Found if !entering => {}
            _ => course.verdict = Verdict::Pending,
        }
        if !*may_search {
            return NextStep::Waiting;
        }
        let asker = self.asker(topic, None);
        let Some(found) = self.consult(Topic::Goal(plan.goal), true, may_search) else {
            return if entering && self.refuse_again(asker) { NextStep::NoPlan } else { NextStep::Waiting };
        };
        let planning = self.planning();
        let index = planning.open(topic, None);
        let (mut course, new) =
            (std::mem::take(&mut planning.findings[index]), std::mem::take(&mut planning.findings[found]));
        let next = self.choose_course(plan.goal, &mut course, &new);
        if matches!(next, Some(NextStep::NoPlan)) && new.is_news() {
            self.refuse(asker);
        }
        let planning = self.planning();
        (planning.findings[index], planning.findings[found]) = (course, new);
        next.unwrap_or_else(|| self.first_step(node))
    }

    /// Keeps the rest of the old plan or takes the new one. Gives an answer only where there is no step to take.
    fn choose_course(&mut self, goal: u32, course: &mut Finding, new: &Finding) -> Option<NextStep> {
        let (problem, question) = (&self.project.goals[goal].problem, &self.desk.question);
        let on_game_routes = question.terrain == Terrain::Game;
        let same_ground = course.question.targets == question.targets
            && course.question.likeness_of_travel(question, course.cost) >= Likeness::Close;
        let old_cost =
            (course.verdict == Verdict::Found && same_ground).then(|| self.cost_now(problem, course)).flatten();
        let is_broken = course.verdict == Verdict::Found && !course.steps.is_empty() && old_cost.is_none();
        // That the game's route is longer than the straight line is no setback.
        let was_only_priced =
            on_game_routes && course.steps.iter().map(|step| step.action).eq(new.steps.iter().map(|step| step.action));
        if is_broken && !was_only_priced && new.verdict != Verdict::OutOfBudget {
            let next_best = if new.verdict == Verdict::Unreachable { f32::INFINITY } else { new.cost };
            self.note_blocked_plan(goal, course.cost, next_best - course.cost);
        }
        if let Some(cost) = old_cost.filter(|cost| new.cost > WORTH_REPLANNING * cost) {
            course.cost = cost;
        } else if new.verdict == Verdict::Unreachable || new.verdict == Verdict::OutOfBudget {
            course.verdict = Verdict::Pending;
            return Some(NextStep::NoPlan);
        } else {
            (course.verdict, course.cost) = (Verdict::Found, new.cost);
            course.steps.clone_from(&new.steps);
            course.legs.clone_from(&new.legs);
            if new.steps.is_empty() || (new.fresh && self.catch_up(problem, course, &new.question).is_none()) {
                course.verdict = Verdict::Pending;
                return Some(NextStep::Waiting);
            }
        }
        course.question.copy_from(&self.desk.question);
        None
    }

    /// Fits a plan to the world, which has moved on since it was `asked` for. `None` if it no longer works.
    fn catch_up(&mut self, problem: &Problem, plan: &mut Finding, asked: &Question) -> Option<f32> {
        let aim = |step: &Move, question: &Question| step.target.map(|index| question.targets[index as usize]);
        let spots = problem.spots.len();
        let mut here = spots;
        for step in plan.steps.iter_mut().filter(|_| asked.targets != self.desk.question.targets) {
            // Its target may have another place in the list now, and with that another spot.
            let old = problem.moves[step.action];
            let is_same = |new: &Move| new.action == old.action && aim(new, &self.desk.question) == aim(&old, asked);
            step.action = problem.moves.iter().position(is_same)?;
            if let Some(spot) = problem.moves[step.action].spot.map(|spot| spot as usize) {
                (plan.legs[here * spots + spot], plan.legs[spot * spots + spot]) = (step.travel, 0.0);
                here = spot;
            }
        }
        self.cost_now(problem, plan)
    }

    /// What a plan's steps cost as things are now, or `None` if they no longer reach the goal.
    fn cost_now(&mut self, problem: &Problem, plan: &Finding) -> Option<f32> {
        let question = &self.desk.question;
        let query = Query { values: &question.values, usable: &question.usable, travel: &plan.legs, weight: 1.0 };
        self.desk.steps.clear();
        self.desk.steps.extend(plan.steps.iter().map(|step| step.action));
        problem.domain.check(&query, &self.desk.steps, &mut self.desk.checker).filter(|_| !plan.steps.is_empty())
    }

    fn first_step(&mut self, node: NodeIndex) -> NextStep {
        self.step_of_course(node, false).map_or(NextStep::NoPlan, NextStep::Take)
    }

    pub(in crate::crowd) fn step_of_course(&mut self, node: NodeIndex, travelling: bool) -> Option<PlanStep> {
        let project = self.project;
        let planning = &*self.planning();
        let course =
            Some(&planning.findings[planning.course(node)?]).filter(|course| course.verdict == Verdict::Found)?;
        let (problem, question) = (course.topic.problem(project)?, &course.question);
        let step = problem.moves[course.steps.first()?.action];
        let target = step.target.and_then(|index| question.targets[index as usize]);
        let (can_travel, aim) = (question.start.is_some(), target.or(question.target));
        if travelling && question.terrain == Terrain::Game && question.revision != planning.revision {
            return self.reconsider_after_answer(node);
        }
        if let Some((list, _)) = project.actions[step.action].targets.filter(|_| travelling) {
            self.attention.watch |= project.keys[list].watch;
            self.view().candidates(list).find(|&candidate| Some(candidate) == target)?;
        }
        let at = step.spot.filter(|_| can_travel).and_then(|spot| {
            let outer = std::mem::replace(&mut self.target, aim);
            let at = self.value(&problem.spots[spot as usize].at).as_position();
            self.target = outer;
            at
        });
        let place = at.filter(|_| travelling && project.actions[step.action].reserve);
        place.is_none_or(|at| self.keep_reserved(node, at)).then_some(PlanStep { action: step.action, target, at })
    }

    /// Moves a step's reservation if its place has moved. False if another agent has the new one.
    fn keep_reserved(&mut self, node: NodeIndex, at: Position) -> bool {
        let place = Place::new(self.profile().map, at);
        if self.extras().reservations.contains(&(node, place)) {
            return true;
        }
        self.release(node);
        self.reserve(node, at)
    }

    /// The game has priced a route that the plan had only guessed at. Gives the same step if it is still the best.
    fn reconsider_after_answer(&mut self, node: NodeIndex) -> Option<PlanStep> {
        let project = self.project;
        let planning = self.planning();
        let index = planning.course(node)?;
        let mut course = std::mem::take(&mut planning.findings[index]);
        let (problem, spots) = (course.topic.problem(project), course.question.spots.len());
        let used: SmallVec<[usize; 16]> = problem.iter().flat_map(|problem| course.legs_used(problem)).collect();
        let mut extra = 0.0;
        for leg in used {
            let ends = course.origin(leg / spots).zip(course.question.spots[leg % spots]);
            if let Some(route) = ends.and_then(|(from, to)| planning.game_route_nearby(from, to)) {
                extra += route.cost.unwrap_or(f32::INFINITY) - course.legs[leg];
            }
        }
        // Every other plan was at least as dear as this one seemed, so none can be a fifth cheaper unless it grew.
        let still_serves = course.cost > WORTH_REPLANNING * (course.cost + extra) || extra <= 0.0;
        if still_serves {
            course.question.revision = planning.revision;
        }
        planning.findings[index] = course;
        if still_serves { self.step_of_course(node, true) } else { None }
    }

    pub(in crate::crowd) fn note_arrival(&mut self, node: NodeIndex) {
        let (project, here) = (self.project, self.view().position());
        let planning = self.planning();
        let Some(course) = planning.course(node).map(|index| &mut planning.findings[index]) else { return };
        let (Some(problem), Some(step)) = (course.topic.problem(project), course.steps.first_mut()) else { return };
        if let Some(spot) = problem.moves[step.action].spot {
            let spots = course.question.spots.len();
            course.cost -= std::mem::take(&mut step.travel);
            course.question.start = here;
            course.legs.copy_within(spot as usize * spots..(spot as usize + 1) * spots, spots * spots);
        }
    }

    /// Drops the step that has succeeded, and assumes its effects. The rest of a cheapest plan is the cheapest
    /// from there, so as long as the world agrees there is no need to search again.
    pub(in crate::crowd) fn advance_course(&mut self, node: NodeIndex) {
        let project = self.project;
        let planning = self.planning();
        let Some(course) = planning.course(node).map(|index| &mut planning.findings[index]) else { return };
        let Some(problem) = course.topic.problem(project).filter(|_| !course.steps.is_empty()) else { return };
        let step = course.steps.remove(0);
        course.cost = (course.cost - step.cost - step.travel).max(0.0);
        let values = &mut course.question.values;
        let effects = problem.effects[step.action].iter();
        let changes: SmallVec<[(usize, f32); 16]> =
            effects.map(|(fact, value)| (*fact, value.evaluate(|slot| values[slot.index()]))).collect();
        changes.into_iter().for_each(|(fact, value)| values[fact] = value);
    }

    pub(in crate::crowd) fn back_off(&mut self, node: NodeIndex, plan: &PlanNode) {
        self.pose_plan(plan);
        let pause = plan.retry_after.as_ref().map_or(NEVER, |seconds| time::from_formula(self.amount(seconds)));
        let planning = &mut self.minds.profiles[self.lane].extras_mut().planning;
        let index = planning.open(Topic::Course(node, plan.goal), None);
        let course = &mut planning.findings[index];
        course.verdict = Verdict::StepFailed(self.world.now.saturating_add(pause));
        // A guard that the failure has armed is a change: another plan may do without that tactic.
        std::mem::swap(&mut course.question.usable, &mut self.desk.question.usable);
        course.question.copy_from(&self.desk.question);
        // The next best is not known yet, but whatever it is, the failed step was wasted.
        let (cost, wasted) = (course.cost, course.steps.first().map_or(0.0, |step| step.cost + step.travel));
        self.note_blocked_plan(plan.goal, cost, wasted);
    }
}
