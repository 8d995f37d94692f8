//! An agent as the executor sees it during a think.

use super::block::{Extras, Minds, Profile};
use super::board::{Edit, Own, Storage};
use super::commons::{Commons, GroupCooldown, Place};
use super::events::Frame;
use super::reader::{Reader, View};
use super::search::Question;
use super::world::World;
use crate::decide::{
    Action, ArgumentPool, Arguments, Attention, Command, Host, Ledger, NextStep, NodeIndex, PlanNode, PlanStep, Search,
    Warning, Way, Write,
};
use crate::definitions::{Input, Project, Scope};
use crate::formula::{Expr, LANES, Slot, ValueExpr, Watch};
use crate::value::{EntityId, Position, Time, Value};

/// A write to a shared blackboard, which is made once every agent has thought.
#[derive(Clone, Copy, Debug)]
pub(super) struct SharedWrite {
    pub order: u64,
    pub group: u32,
    pub key: u32,
    pub edit: Edit,
}

/// Working space for thinkers, and what they leave for the crowd.
#[derive(Debug, Default)]
pub(super) struct Desk {
    pub frame: Frame,
    pub estimates: Vec<(Slot, f32)>,
    pub question: Question,
    /// For checking what is left of a plan.
    pub steps: Vec<usize>,
    pub checker: crate::plan::Search,
    pub writes: Vec<SharedWrite>,
    pub warnings: Vec<Warning>,
    pub requests: Vec<Command>,
    pub feedback: Vec<super::inner::Feedback>,
}

pub(super) struct Thinker<'a> {
    pub project: &'a Project,
    pub world: &'a World,
    pub minds: &'a mut Minds,
    pub lane: usize,
    /// Only for agents that take turns. The others have nothing in their brains that needs it.
    pub commons: Option<&'a mut Commons>,
    pub desk: &'a mut Desk,
    pub attention: Attention,
    pub target: Option<EntityId>,
}

impl Thinker<'_> {
    #[inline(always)]
    pub(super) fn view(&self) -> View<'_> {
        View { project: self.project, world: self.world, minds: self.minds, lane: self.lane }
    }

    #[inline(always)]
    pub(super) fn profile(&self) -> &Profile {
        &self.minds.profiles[self.lane]
    }

    pub(super) fn extras(&mut self) -> &mut Extras {
        self.minds.profiles[self.lane].extras_mut()
    }

    pub(super) fn read<T>(&mut self, read: impl FnOnce(&mut Reader) -> T) -> T {
        let view = View { project: self.project, world: self.world, minds: self.minds, lane: self.lane };
        let mut reader = Reader { arguments: &self.desk.frame, estimates: &self.desk.estimates, ..view.reader() };
        reader.aim(self.target);
        let result = read(&mut reader);
        for warning in std::mem::take(&mut reader.warnings) {
            self.desk.warn(warning);
        }
        result
    }

    /// Notes what a formula reads, and brings its `plan_cost` and `route_cost` up to date.
    #[inline(always)]
    fn attend_to(&mut self, expr: &Expr) {
        self.attention.watch |= expr.watch;
        if expr.watch.overlaps(Watch::SEARCH) {
            self.refresh_estimates(&expr.searches);
        }
    }

    #[inline(never)]
    fn read_slot(&mut self, slot: Slot) -> f32 {
        self.read(|reader| reader.read(slot))
    }

    pub(super) fn apply(&mut self, index: u32, edit: Edit) {
        let key = &self.project.keys[index];
        if key.scope == Scope::Agent {
            Own(self.minds, self.lane).apply(key, edit, self.world.now);
        } else {
            let &Profile { order, group, .. } = self.profile();
            self.desk.writes.push(SharedWrite { order, group, key: index, edit });
        }
    }

    fn argument_values<'s>(&'s self, action: &'s Action) -> impl Iterator<Item = Value> + 's {
        action
            .parameters
            .iter()
            .zip(&self.desk.frame)
            .map(|(parameter, parts)| self.world.value(parameter.value_type, *parts))
    }
}

impl Desk {
    pub(super) fn warn(&mut self, warning: Warning) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

impl Host for Thinker<'_> {
    #[inline(always)]
    fn attention(&mut self) -> &mut Attention {
        &mut self.attention
    }

    fn warn(&mut self, warning: Warning) {
        self.desk.warn(warning);
    }

    fn detail_level(&self) -> usize {
        self.profile().detail.into()
    }

    #[inline(always)]
    fn ledger(&self) -> Option<&Ledger> {
        Some(&self.profile().extras.as_ref()?.ledger)
    }

    fn ledger_mut(&mut self) -> &mut Ledger {
        &mut self.extras().ledger
    }

    #[inline(always)]
    fn raw(&mut self, expr: &Expr) -> f32 {
        self.attend_to(expr);
        expr.formula.evaluate(
            #[inline(always)]
            |slot| match self.project.inputs[slot.index()] {
                Input::Own(column) => self.minds.columns[column as usize][self.lane % LANES],
                _ => self.read_slot(slot),
            },
        )
    }

    fn value(&mut self, expr: &ValueExpr) -> Value {
        expr.parts.iter().for_each(|part| self.attend_to(part));
        self.read(|reader| reader.value(expr))
    }

    fn write(&mut self, writes: &[Write]) {
        writes.iter().flat_map(|write| write.change.formulas()).for_each(|expr| self.attend_to(expr));
        for (key, edit) in self.read(|reader| reader.edits(writes)) {
            self.apply(key, edit);
        }
    }

    #[inline(always)]
    fn target(&self) -> Option<EntityId> {
        self.target
    }

    #[inline(always)]
    fn aim(&mut self, target: Option<EntityId>) {
        self.target = target;
    }

    fn knows(&mut self, entity: EntityId) -> bool {
        self.attention.watch |= Watch::ENTITIES;
        self.world.entities.handle(entity).is_ok()
    }

    fn candidate(&mut self, key: u32, index: usize) -> Option<EntityId> {
        self.attention.watch |= self.project.keys[key].watch;
        self.view().candidate(key, index)
    }

    fn load_arguments(&mut self, action: &Action, given: &[ValueExpr]) {
        given.iter().flat_map(|argument| &argument.parts).for_each(|part| self.attend_to(part));
        let mut frame: Frame = self.read(|reader| given.iter().map(|argument| reader.parts(argument)).collect());
        frame.extend(action.parameters[given.len()..].iter().map(|parameter| parameter.default_parts()));
        self.desk.frame = frame;
    }

    #[inline(always)]
    fn arguments(&mut self, action: &Action, pool: &mut ArgumentPool) -> Arguments {
        if action.is_bare() && self.target.is_none() {
            return Arguments::default();
        }
        pool.make(|payload| {
            payload.target = self.target;
            payload.values.extend(
                action.parameters.iter().map(|parameter| parameter.name.clone()).zip(self.argument_values(action)),
            );
        })
    }

    fn arguments_differ(&self, action: &Action, from: &Arguments) -> bool {
        from.iter().len() != action.parameters.len()
            || self.argument_values(action).zip(from.iter()).any(|(now, (_, then))| now != *then)
    }

    fn group_cooldown(&mut self, name: u32) -> Time {
        // Another agent may change it earlier in the very same tick.
        self.attention.restless = true;
        let &Profile { group, id, .. } = self.profile();
        self.commons.as_ref().map_or(0, |commons| commons.cooldown(group, name, id))
    }

    fn set_group_cooldown(&mut self, name: u32, until: Option<Time>) {
        let &Profile { group, id, .. } = self.profile();
        if let Some(commons) = &mut self.commons {
            let cooldown = commons.cooldowns.entry((group, name)).or_insert(GroupCooldown { until: 0, holder: None });
            match until {
                None => cooldown.holder = Some(id),
                Some(until) => {
                    *cooldown = GroupCooldown {
                        until: until.max(cooldown.until),
                        holder: cooldown.holder.filter(|holder| *holder != id),
                    }
                }
            }
        }
    }

    fn reserve(&mut self, node: NodeIndex, at: Position) -> bool {
        self.attention.restless = true;
        let (id, place) = (self.profile().id, Place::new(self.profile().map, at));
        let granted =
            self.commons.as_mut().is_some_and(|commons| *commons.reservations.entry(place).or_insert(id) == id);
        if granted {
            self.extras().reservations.push((node, place));
        }
        granted
    }

    fn release(&mut self, node: NodeIndex) {
        let Some(extras) = &mut self.minds.profiles[self.lane].extras else { return };
        let Some(position) = extras.reservations.iter().position(|(holder, _)| *holder == node) else { return };
        let (_, place) = extras.reservations.remove(position);
        if let Some(commons) =
            self.commons.as_mut().filter(|_| !extras.reservations.iter().any(|(_, other)| *other == place))
        {
            commons.reservations.remove(&place);
        }
    }

    fn goal_holds(&mut self, goal: u32) -> bool {
        self.raw(&self.project.goals[goal].test) != 0.0
    }

    fn goal_reached(&mut self, goal: u32) {
        self.note_feedback(crate::definitions::Signal::GoalReached, goal, 0.0, 0.0);
    }

    fn next_step(&mut self, node: NodeIndex, plan: &PlanNode, entering: bool, may_search: &mut bool) -> NextStep {
        self.review_course(node, plan, entering, may_search)
    }

    fn current_step(&mut self, node: NodeIndex, travelling: bool) -> Option<PlanStep> {
        self.step_of_course(node, travelling)
    }

    fn arrived(&mut self, node: NodeIndex) {
        self.note_arrival(node);
    }

    fn step_succeeded(&mut self, node: NodeIndex) -> bool {
        self.advance_course(node);
        self.desk.writes.last().is_none_or(|write| write.order != self.profile().order)
    }

    fn step_failed(&mut self, node: NodeIndex, plan: &PlanNode) {
        self.back_off(node, plan);
    }

    fn find_way(&mut self, node: NodeIndex, to: Position, pool: &mut ArgumentPool) -> Search<Way> {
        self.way_to(node, to, pool)
    }

    fn answered_way(&mut self, node: NodeIndex, travel: &Arguments, pool: &mut ArgumentPool) -> Option<Arguments> {
        self.way_from_answer(node, travel, pool)
    }

    fn way_holds(&mut self, node: NodeIndex, to: Position, travel: &Arguments) -> bool {
        self.check_way(node, to, travel)
    }

    fn find_cell(&mut self, query: u32) -> Search<bool> {
        self.best_cell(query)
    }
}
