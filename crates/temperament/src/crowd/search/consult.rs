//! Getting the answer to a question: from memory if it still serves, and otherwise by searching.

use super::question::Likeness;
use super::{Finding, Planning, Question, Terrain, Topic, Verdict, Workshop};
use crate::crowd::Crowd;
use crate::crowd::commons::Commons;
use crate::crowd::reader::{Reader, View};
use crate::crowd::thinker::Thinker;
use crate::decide::{Attention, Command, Host};
use crate::definitions::Input;
use crate::formula::{Expr, Slot, Watch};
use crate::value::{EntityId, Position};

impl Question {
    /// Asks for a `plan_cost` or a `route_cost`.
    fn pose_estimate(
        &mut self,
        reader: &mut Reader,
        commons: &Commons,
        slot: Slot,
        target: Option<EntityId>,
        attention: &mut Attention,
    ) -> Topic {
        let project = reader.view.project;
        match project.inputs[slot.index()] {
            Input::PlanCost(goal) => {
                self.pose_goal(reader, commons, &project.goals[goal].problem, target, attention);
                Topic::Goal(goal)
            }
            Input::RouteCost(route) => {
                let to = &project.routes[route as usize];
                reader.aim(target);
                let destination = reader.value(to).as_position();
                self.pose_route(reader, destination, attention);
                self.target = target.filter(|_| to.watch().overlaps(Watch::TARGET));
                Topic::Route(route)
            }
            _ => Topic::Nothing,
        }
    }
}

impl Finding {
    /// Whether this answer serves for a question. Only a found plan that is to be followed needs to be `exact`.
    fn serves(&self, question: &Question, project: &crate::definitions::Project, exact: bool) -> bool {
        let least = if exact && self.verdict == Verdict::Found { Likeness::Same } else { Likeness::Close };
        let is_current = || match self.topic.problem(project) {
            problem if self.verdict == Verdict::Unreachable && !self.met_unusable_cost => {
                self.question.is_as_hopeless(question, problem)
            }
            problem => self.question.likeness(question, problem, self.cost) >= least,
        };
        let may_get_further = self.verdict == Verdict::OutOfBudget
            && (question.budget > self.question.budget || question.weight > self.question.weight);
        self.verdict != Verdict::Pending
            && (self.fresh || (!matches!(self.topic, Topic::Cell(_)) && !may_get_further && is_current()))
    }
}

impl Thinker<'_> {
    pub(super) fn planning(&mut self) -> &mut Planning {
        &mut self.extras().planning
    }

    /// Fills the desk's question.
    pub(super) fn pose<T: Default>(
        &mut self,
        pose: impl FnOnce(&mut Question, &mut Reader, &Commons, &mut Attention) -> T,
    ) -> T {
        let Some(commons) = self.commons.take() else { return T::default() };
        let (mut question, mut attention) = (std::mem::take(&mut self.desk.question), self.attention);
        let result = self.read(|reader| pose(&mut question, reader, commons, &mut attention));
        (self.desk.question, self.attention, self.commons) = (question, attention, Some(commons));
        result
    }

    /// The position of the finding that answers the desk's question, or `None` while there is none yet.
    pub(super) fn consult(&mut self, topic: Topic, exact: bool, may_search: &mut bool) -> Option<usize> {
        let (project, order, target) = (self.project, self.profile().order, self.desk.question.target);
        let planning = &mut self.minds.profiles[self.lane].extras_mut().planning;
        let known = planning.position(topic, target);
        if known.is_some_and(|known| planning.findings[known].serves(&self.desk.question, project, exact)) {
            return known;
        }
        let may_begin = planning.has_turn(known, exact) && std::mem::take(may_search);
        let Some(mut workshop) =
            self.commons.as_mut().filter(|_| may_begin).and_then(|commons| commons.workshops.lend(order))
        else {
            planning.line_up(known, exact);
            self.attention.restless = true;
            return None;
        };
        if known.is_none() {
            planning.forget_targets(|target| self.world.entities.handle(target).is_err());
        }
        let index = planning.open(topic, target);
        let mut finding = std::mem::take(&mut planning.findings[index]);
        finding.question.copy_from(&self.desk.question);
        finding.had_turn = true;
        workshop.furnish(self.view(), &finding.question);
        workshop.begin(project, &mut finding, Some(self.planning()));
        self.planning().findings[index] = finding;
        self.work(index, workshop).then_some(index)
    }

    /// Spends what the agent may on a search. Gives whether it is done.
    fn work(&mut self, index: usize, mut workshop: Box<Workshop>) -> bool {
        let (order, character) = (self.profile().order, self.project.character(self.minds.character));
        let Some(commons) = &mut self.commons else { return false };
        let planning = &mut self.minds.profiles[self.lane].extras_mut().planning;
        let allowance = commons.workshops.allowance(order);
        let mut left = allowance;
        let is_done = workshop.resume(self.project, character, &mut planning.findings[index], &mut left);
        commons.workshops.spend(allowance - left);
        workshop.warning.take().into_iter().for_each(|warning| self.warn(warning));
        if !is_done {
            self.planning().job = Some((index, workshop));
            self.attention.restless = true;
            return false;
        }
        if let Topic::Cell(query) = self.planning().findings[index].topic {
            self.pick_cell(query, index, &mut workshop);
        }
        self.request_routes(index);
        self.commons.iter_mut().zip([workshop]).for_each(|(commons, workshop)| commons.workshops.give_back(workshop));
        true
    }

    /// Asks the game for the routes that an answer has only guessed at.
    fn request_routes(&mut self, index: usize) {
        if self.planning().findings[index].question.terrain != Terrain::Game {
            return;
        }
        let finding = std::mem::take(&mut self.planning().findings[index]);
        let spots = &finding.question.spots;
        match finding.topic.problem(self.project) {
            Some(problem) => finding
                .legs_used(problem)
                .for_each(|leg| self.request(finding.origin(leg / spots.len()), spots[leg % spots.len()], false)),
            None => {
                let is_followed = matches!(finding.topic, Topic::Way(_)) && finding.verdict == Verdict::Found;
                self.request(finding.question.start, spots[0], is_followed)
            }
        }
        self.planning().findings[index] = finding;
    }

    /// A route that is to be followed must start where the agent is. For a cost, one from nearby will do.
    fn request(&mut self, from: Option<Position>, to: Option<Position>, is_followed: bool) {
        if let Some((from, to)) = from.zip(to).filter(|(from, to)| from != to)
            && (is_followed || self.planning().game_route_nearby(from, to).is_none())
            && self.planning().ask(from, to)
        {
            let agent = self.profile().id;
            self.desk.requests.push(Command::RouteRequest { agent, from, to });
        }
    }

    /// Goes on with the search that an earlier tick began, whoever asked for it.
    pub(in crate::crowd) fn carry_on_searching(&mut self) {
        let job = self.minds.profiles[self.lane].extras.as_mut().and_then(|extras| extras.planning.job.take());
        if let Some((index, workshop)) = job
            && self.work(index, workshop)
        {
            self.planning().findings[index].fresh = true;
            self.attention.restless = true;
            self.commons.iter_mut().for_each(|commons| commons.workshops.hold_back_one());
        }
    }

    pub(in crate::crowd) fn end_turn(&mut self) {
        self.minds.profiles[self.lane].extras.iter_mut().for_each(|extras| extras.planning.end_turn());
        self.desk.estimates.clear();
    }

    /// While a search is pending, its last answer stands.
    pub(in crate::crowd) fn refresh_estimates(&mut self, slots: &[Slot]) {
        for &slot in slots {
            let target = self.target;
            let topic = self.pose(|question, reader, commons, attention| {
                question.pose_estimate(reader, commons, slot, target, attention)
            });
            let target = self.desk.question.target;
            let index = self.consult(topic, false, &mut true).or_else(|| self.planning().position(topic, target));
            let estimate = index.map(|index| (slot, self.planning().findings[index].estimate()));
            self.desk.estimates.retain(|(known, _)| *known != slot);
            self.desk.estimates.extend(estimate);
        }
    }
}

impl Crowd {
    /// The `plan_cost` and `route_cost` that these formulas read, outside a think. Where the agent remembers no
    /// answer that serves, this searches whole, and leaves no trace in the agent.
    pub(in crate::crowd) fn estimates<'e>(
        &self,
        view: View,
        formulas: impl IntoIterator<Item = &'e Expr>,
        target: Option<EntityId>,
    ) -> Vec<(Slot, f32)> {
        let mut estimates: Vec<(Slot, f32)> = Vec::new();
        let planning = view.extras().map(|extras| &extras.planning);
        for &slot in formulas.into_iter().flat_map(|expr| &expr.searches) {
            if estimates.iter().any(|(known, _)| *known == slot) {
                continue;
            }
            let (mut finding, mut attention) = (Finding::default(), Attention::IDLE);
            finding.topic =
                finding.question.pose_estimate(&mut view.reader(), &self.commons, slot, target, &mut attention);
            let known = planning.and_then(|planning| {
                Some(&planning.findings[planning.position(finding.topic, finding.question.target)?])
            });
            let known = known.filter(|known| {
                known.verdict == Verdict::Pending || known.serves(&finding.question, view.project, false)
            });
            let estimate = known.map(Finding::estimate).unwrap_or_else(|| {
                let (mut workshop, mut unlimited) = (Workshop::default(), u64::MAX);
                workshop.furnish(view, &finding.question);
                workshop.begin(view.project, &mut finding, planning);
                workshop.resume(view.project, view.character(), &mut finding, &mut unlimited);
                finding.estimate()
            });
            estimates.push((slot, estimate));
        }
        estimates
    }
}
