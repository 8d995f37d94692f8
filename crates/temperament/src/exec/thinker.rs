//! An agent as the executor sees it during a think.

use super::arguments::{arguments_differ, make_arguments};
use super::dependencies::Dependencies;
use super::scratch::{Feedback, OwnEdit, SharedWrite, ThinkerScratch};
use crate::commands::{ArgumentPool, Arguments};
use crate::definitions::{Action, Change, Input, Project, Scope, Signal, Warning, Write};
use crate::formula::{DirtyMask, Expr, Formula, LANES, Slot, ValueExpr};
use crate::scheduler::{ClaimReader, GroupCooldown, Scheduler};
use crate::store::{AgentData, Edit, Extras, GuardState, Own, Profile, Reader, Storage, View, World};
use crate::value::{EntityId, GuardIndex, KeyIndex, Parts, Time, Value};

pub(crate) struct Thinker<'a> {
    pub project: &'a Project,
    pub world: &'a World,
    pub data: &'a mut AgentData,
    pub lane: usize,
    /// Only for agents that take turns. The others have nothing in their brains that needs it.
    pub scheduler: Option<&'a Scheduler>,
    pub scratch: &'a mut ThinkerScratch,
    pub dependencies: Dependencies,
    pub target: Option<EntityId>,
}

impl Thinker<'_> {
    #[inline(always)]
    pub(crate) fn view(&self) -> View<'_> {
        View { project: self.project, world: self.world, data: self.data, lane: self.lane }
    }

    #[inline(always)]
    pub(crate) fn profile(&self) -> &Profile {
        &self.data.profiles[self.lane]
    }

    pub(crate) fn extras(&mut self) -> &mut Extras {
        self.data.profiles[self.lane].extras_mut()
    }

    #[inline]
    pub(crate) fn read<T>(&mut self, read: impl FnOnce(&mut Reader) -> T) -> T {
        let view = View { project: self.project, world: self.world, data: self.data, lane: self.lane };
        let mut reader = Reader { arguments: &self.scratch.frame, estimates: &self.scratch.estimates, ..view.reader() };
        reader.aim(self.target);
        let result = read(&mut reader);
        let warnings = reader.warnings;
        if !warnings.is_empty() {
            warnings.into_iter().for_each(|warning| self.scratch.warn(warning));
        }
        result
    }

    /// Notes what a formula reads, and brings its `plan_cost` and `route_cost` up to date.
    #[inline(always)]
    fn depend_on(&mut self, expr: &Expr) {
        self.dependencies.mask |= expr.mask;
        if expr.mask.overlaps(DirtyMask::SEARCH) {
            self.refresh_estimates(&expr.searches);
        }
        #[cfg(feature = "unstable-tools")]
        if self.scratch.reads.is_some() {
            self.log_read(expr, self.target);
        }
    }

    #[cfg(feature = "unstable-tools")]
    #[cold]
    pub(super) fn log_read(&mut self, expr: &Expr, target: Option<EntityId>) {
        let read = || super::FormulaRead { expr: expr.clone(), target, arguments: self.scratch.frame.clone() };
        let read = self.scratch.reads.is_some().then(read);
        self.scratch.reads.iter_mut().zip(read).for_each(|(reads, read)| reads.push(read));
    }

    #[inline(never)]
    fn read_slot(&mut self, slot: Slot) -> f32 {
        self.read(|reader| reader.read(slot))
    }

    #[inline(never)]
    fn read_formula(&mut self, formula: &Formula) -> f32 {
        self.read(|reader| reader.raw(formula))
    }

    /// Whether this think has written to a shared blackboard, which takes effect only at the end of the tick.
    pub(crate) fn has_shared_writes(&self) -> bool {
        self.scratch.writes.last().is_some_and(|write| write.order == self.profile().order)
    }

    pub(crate) fn apply(&mut self, index: KeyIndex, edit: Edit) {
        if self.scratch.open_decisions > 0 {
            let view = View { project: self.project, world: self.world, data: self.data, lane: self.lane };
            view.note_key(index, &mut self.scratch.overwritten);
        }
        if !self.scratch.ended_decisions.is_empty() {
            let view = View { project: self.project, world: self.world, data: self.data, lane: self.lane };
            view.note_key(index, &mut self.scratch.afterwards);
        }
        let key = &self.project.keys[index];
        if key.scope == Scope::Agent {
            Own(self.data, self.lane).apply(key, edit, self.world.now);
            if self.scratch.keeps_own_edits {
                self.scratch.own_edits.push(OwnEdit { key: index, edit, is_relative: false });
            }
        } else {
            let &Profile { order, group, .. } = self.profile();
            self.scratch.writes.push(SharedWrite { order, group, holder: None, key: index, edit });
        }
    }

    pub(crate) fn warn(&mut self, warning: Warning) {
        self.scratch.warn(warning);
    }

    #[inline(always)]
    pub(crate) fn guards(&self) -> Option<&GuardState> {
        Some(&self.profile().extras.as_ref()?.guards)
    }

    pub(crate) fn guards_mut(&mut self) -> &mut GuardState {
        &mut self.extras().guards
    }

    #[inline(always)]
    pub(crate) fn raw(&mut self, expr: &Expr) -> f32 {
        self.depend_on(expr);
        if expr.formula.routine().is_some() {
            return self.read_formula(&expr.formula);
        }
        expr.formula.evaluate(
            #[inline(always)]
            |slot| match self.project.inputs[slot.index()] {
                Input::Own(column) => self.data.columns[column as usize][self.lane % LANES],
                _ => self.read_slot(slot),
            },
        )
    }

    pub(crate) fn value(&mut self, expr: &ValueExpr) -> Value {
        expr.parts.iter().for_each(|part| self.depend_on(part));
        self.read(|reader| reader.value(expr))
    }

    pub(crate) fn write(&mut self, writes: &[Write]) {
        writes.iter().flat_map(Write::formulas).for_each(|expr| self.depend_on(expr));
        let (edits, holders) = self.read(|reader| (reader.edits(writes), reader.holders(writes)));
        for (((key, edit), holder), write) in edits.into_iter().zip(holders).zip(writes) {
            if write.holder.is_some() {
                let &Profile { order, group, .. } = self.profile();
                self.scratch.writes.push(SharedWrite { order, group, holder: Some(holder), key, edit });
                continue;
            }
            let position = self.scratch.own_edits.len();
            self.apply(key, edit);
            if let Some(kept) = self.scratch.own_edits.get_mut(position) {
                kept.is_relative = is_relative(self.project, write);
            }
        }
    }

    pub(crate) fn parts(&mut self, expr: &ValueExpr) -> Parts {
        expr.parts.iter().for_each(|part| self.depend_on(part));
        self.read(|reader| reader.parts(expr))
    }

    #[inline(always)]
    pub(crate) fn target(&self) -> Option<EntityId> {
        self.target
    }

    #[inline(always)]
    pub(crate) fn aim(&mut self, target: Option<EntityId>) {
        self.target = target;
    }

    pub(crate) fn knows(&mut self, entity: EntityId) -> bool {
        self.dependencies.mask |= DirtyMask::ENTITIES;
        self.world.entities.handle(entity).is_ok()
    }

    pub(crate) fn candidate(&mut self, key: KeyIndex, index: usize) -> Option<EntityId> {
        self.dependencies.mask |= self.project.keys[key].mask;
        self.view().candidate(key, index)
    }

    pub(crate) fn load_arguments(&mut self, action: &Action, given: &[ValueExpr]) {
        given.iter().flat_map(|argument| &argument.parts).for_each(|part| self.depend_on(part));
        let mut frame = self.read(|reader| reader.frame(action, given));
        if let Some(picks) = self.scratch.picks {
            for (parts, pick) in frame.iter_mut().zip(picks).take(action.picks.len()) {
                parts[0] = self.world.entities.handle_or_none(pick) as f32;
            }
        }
        self.scratch.frame = frame;
    }

    #[inline(always)]
    pub(crate) fn arguments(&mut self, action: &Action, pool: &mut ArgumentPool) -> Arguments {
        if action.is_bare() && self.target.is_none() {
            return Arguments::default();
        }
        make_arguments(pool, self.world, (action, &self.scratch.frame), self.target)
    }

    pub(crate) fn arguments_differ(&self, action: &Action, from: &Arguments) -> bool {
        arguments_differ(self.world, (action, &self.scratch.frame), from)
    }

    pub(super) fn claims(&mut self) -> Option<ClaimReader<'_>> {
        Some(ClaimReader { claims: &self.scheduler?.claims, log: Some(&mut self.scratch.turn.claims) })
    }

    pub(crate) fn group_cooldown(&mut self, name: GuardIndex) -> Time {
        let (key, id) = ((self.view().group_id(), name), self.profile().id);
        self.claims().map_or(0, |mut claims| claims.cooling_until(key, id))
    }

    /// The think's own copy of a cooldown of its group. `None` for an agent that does not take turns.
    pub(crate) fn group_cooldown_mut(&mut self, name: GuardIndex) -> Option<&mut GroupCooldown> {
        let key = (self.view().group_id(), name);
        Some(self.scratch.turn.claims.cooldown_mut(&self.scheduler?.claims, key))
    }

    pub(crate) fn set_group_cooldown(&mut self, name: GuardIndex, until: Option<Time>) {
        let id = self.profile().id;
        let Some(cooldown) = self.group_cooldown_mut(name) else { return };
        match until {
            None => cooldown.holder = Some(id),
            Some(until) => {
                cooldown.until = until.max(cooldown.until);
                cooldown.holder.take_if(|holder| *holder == id);
            }
        }
    }

    pub(crate) fn note_feedback(&mut self, signal: Signal, goal: u32, cost: f32, extra_cost: f32) {
        if !self.project.signals.is_empty() {
            let (turn, agent) = ((self.profile().order, self.scratch.feedback.len()), self.profile().id);
            self.scratch.feedback.push(Feedback { turn, agent, signal, goal, cost, extra_cost });
        }
    }
}

/// Whether a write works one of the agent's own keys out from what that key holds.
fn is_relative(project: &Project, write: &Write) -> bool {
    let key = &project.keys[write.key];
    let is_key = |slot: Slot| matches!(project.inputs[slot.index()], Input::Own(column) if key.columns().contains(&(column as usize)));
    match &write.change {
        Change::Set(value) => value.parts.iter().any(|part| part.formula.slots().any(is_key)),
        Change::Increase(_) => true,
        Change::Clear | Change::Add(_) | Change::Remove(_) => false,
    }
}
