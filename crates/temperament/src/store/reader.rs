//! Evaluating formulas for one agent.

use smallvec::SmallVec;

use super::agent::{AgentData, Extras, Profile};
use super::board::{Board, Edit};
use super::decisions::{Decision, Overwritten};
use super::world::{Frame, World};
use crate::definitions::{
    Action, Anatomy, Change, Character, Dissect, Feeling, Input, Key, ListRead, Owner, Project, Scope, Warning, Write,
    stored_feeling,
};
use crate::formula::{Expr, FAR, Formula, Inputs, LANES, Op, Slot, ValueExpr};
use crate::route::LiveMap;
use crate::scheduler::ReservedPlace;
use crate::value::time::NEVER;
use crate::value::{EntityId, Extremes, GroupId, KeyIndex, Parts, Position, Time, Value, ValueType, time};

pub(crate) type Edits = SmallVec<[(KeyIndex, Edit); 16]>;

/// One agent, for reading.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub project: &'a Project,
    pub world: &'a World,
    pub data: &'a AgentData,
    pub lane: usize,
}

impl<'a> View<'a> {
    #[inline(always)]
    pub(crate) fn reader(self) -> Reader<'a> {
        Reader { view: self, target: 0, it: 0, arguments: &[], cell: None, estimates: &[], warnings: SmallVec::new() }
    }

    #[inline(always)]
    pub(crate) fn character(self) -> &'a Character {
        self.project.character(self.data.character)
    }

    #[inline(always)]
    pub(crate) fn profile(self) -> &'a Profile {
        &self.data.profiles[self.lane]
    }

    pub(crate) fn group_id(self) -> GroupId {
        self.world.groups[self.profile().group as usize].id
    }

    #[inline(always)]
    pub(crate) fn extras(self) -> Option<&'a Extras> {
        self.profile().extras.as_deref()
    }

    #[inline(always)]
    pub(crate) fn column(self, column: usize) -> f32 {
        self.data.columns[column][self.lane % LANES]
    }

    #[inline(always)]
    pub(crate) fn has_frozen_rows(self) -> bool {
        // Full detail freezes nothing, which spares a look at the extras.
        self.profile().detail != 0 && self.extras().is_some_and(|extras| !extras.frozen_rows.is_empty())
    }

    /// The decisions that overwrote something, parents first.
    pub(crate) fn decisions(self) -> impl Iterator<Item = &'a Decision> {
        let all = self.extras().into_iter().flat_map(|extras| &extras.decisions);
        all.filter(|decision| decision.is_over || !decision.overwritten.is_empty())
    }

    /// Adds the entries that would put this key back as it is now.
    #[inline(never)]
    pub(crate) fn note_key(self, index: KeyIndex, entries: &mut Vec<Overwritten>) {
        let key = &self.project.keys[index];
        let set_at = key.stamp.map_or(NEVER, |stamp| match key.scope {
            Scope::Agent => self.data.stamps[stamp as usize][self.lane],
            Scope::Group => self.world.groups[self.profile().group as usize].board.stamps[stamp as usize],
            _ => self.world.board.stamps[stamp as usize],
        });
        let entry = |value| Overwritten { key: index, value, set_at };
        if key.list.is_some() {
            let members = self.list(key).iter().rev().filter_map(|&handle| self.world.entities.get(handle as f32));
            entries.extend(members.map(|entity| entry(entity.id.into())));
            entries.push(entry(Value::Nothing));
        } else {
            entries.push(entry(self.reader().key(index)));
        }
    }

    pub(crate) fn position(self) -> Option<Position> {
        Position::from_parts([0, 1, 2, 3].map(|column| self.column(column)))
    }

    /// The handle of the agent's own entity, or 0.
    pub(crate) fn handle(self) -> u32 {
        self.column(self.project.keys[Project::SELF].column as usize) as u32
    }

    pub(crate) fn entity(self) -> Option<EntityId> {
        Some(self.world.entities.get(self.handle() as f32)?.id)
    }

    #[inline]
    pub(crate) fn map(self) -> Option<&'a LiveMap> {
        Some(&self.world.maps[self.profile().map? as usize])
    }

    /// What the agent holds when it reserves a position.
    pub(crate) fn place_at(self, at: Position) -> ReservedPlace {
        match self.map().map(|map| &map.geometry).filter(|geometry| geometry.is_grid()) {
            Some(grid) => ReservedPlace::new(self.profile().map, Position { z: 0.0, ..grid.coordinates.local(at) }),
            None => ReservedPlace::new(
                self.profile().map,
                self.map().and_then(|map| map.geometry.footing(at)).unwrap_or(at),
            ),
        }
    }

    /// An emotion as it stood at the agent's last change of feeling.
    #[inline(always)]
    pub(crate) fn feeling(self, emotion: u32) -> Feeling {
        let (tuning, emotion) =
            (&self.character().emotions[emotion as usize], &self.project.emotions[emotion as usize]);
        stored_feeling(&self.data.columns, self.lane, emotion, tuning)
    }

    #[inline]
    pub(crate) fn emotion(self, emotion: u32) -> f32 {
        let elapsed = time::elapsed(self.data.felt_at[self.lane], self.world.now);
        self.character().emotions[emotion as usize].decay.value(self.feeling(emotion), elapsed)
    }

    pub(crate) fn shared_board(self, scope: Scope) -> &'a Board {
        if scope == Scope::Group { &self.world.groups[self.profile().group as usize].board } else { &self.world.board }
    }

    /// The handles in a list of entities.
    pub(crate) fn list(self, key: &Key) -> &'a [u32] {
        let lists = match key.scope {
            Scope::Agent => self.extras().map_or(&[][..], |extras| &extras.lists),
            scope => &self.shared_board(scope).lists,
        };
        key.list.and_then(|list| lists.get(list as usize)).map_or(&[], |list| list)
    }

    /// The entity at this position of a list, or at 0 of a key that holds one entity.
    pub(crate) fn candidate(self, key: KeyIndex, index: usize) -> Option<EntityId> {
        Some(self.world.entities.get(self.handle_at(&self.project.keys[key], index)? as f32)?.id)
    }

    /// Like [`candidate`](Self::candidate), as a handle.
    pub(crate) fn handle_at(self, key: &Key, index: usize) -> Option<u32> {
        let handle = match key.scope {
            _ if key.list.is_some() => *self.list(key).get(index)?,
            _ if index > 0 => return None,
            Scope::Agent => self.column(key.column as usize) as u32,
            scope => self.shared_board(scope).numbers[key.column as usize] as u32,
        };
        (handle != 0).then_some(handle)
    }

    pub(crate) fn candidates(self, key: KeyIndex) -> impl Iterator<Item = EntityId> + 'a {
        (0..).map_while(move |index| self.candidate(key, index))
    }
}

/// A view, with what `target`, parameters and the like mean for the formula at hand.
pub(crate) struct Reader<'a> {
    pub view: View<'a>,
    /// The target's handle.
    pub target: u32,
    /// The handle of `it`.
    pub it: u32,
    pub arguments: &'a [Parts],
    /// The point being scored, where layers are read, and the cost of the route to it.
    pub cell: Option<(Position, f32)>,
    /// What each `plan_cost` and `route_cost` has come to.
    pub estimates: &'a [(Slot, f32)],
    pub warnings: SmallVec<[Warning; 2]>,
}

impl<'a> Reader<'a> {
    pub(crate) fn aim(&mut self, target: Option<EntityId>) {
        self.target = self.view.world.entities.handle_or_none(target);
    }

    /// The result, which may not be finite.
    #[inline]
    pub(crate) fn raw(&mut self, formula: &Formula) -> f32 {
        if let Some(routine) = formula.routine().filter(|routine| !routine.has_values || !self.view.has_frozen_rows())
            && let Some(result) = routine.run(self)
        {
            return result;
        }
        formula.evaluate(|slot| match self.view.project.inputs[slot.index()] {
            Input::Own(column) => self.view.column(column as usize),
            _ => self.read(slot),
        })
    }

    #[inline]
    pub(crate) fn number(&mut self, expr: &Expr) -> f32 {
        if let [Op::Constant(value)] = *expr.formula.ops()
            && value.is_finite()
        {
            return value;
        }
        self.computed_number(expr)
    }

    fn computed_number(&mut self, expr: &Expr) -> f32 {
        let result = self.raw(&expr.formula);
        if result.is_finite() {
            return result;
        }
        self.warn(Warning::NotFinite(expr.span));
        0.0
    }

    pub(crate) fn warn(&mut self, warning: Warning) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Drops the warnings so far, and gives whether there were any.
    #[inline(always)]
    pub(crate) fn take_warnings(&mut self) -> bool {
        let has_any = !self.warnings.is_empty();
        if has_any {
            self.warnings.clear();
        }
        has_any
    }

    pub(crate) fn parts(&mut self, expr: &ValueExpr) -> Parts {
        if let Some(at) = self.place(expr) {
            return at;
        }
        let mut parts = [0.0; 4];
        parts.iter_mut().zip(&expr.parts).for_each(|(part, expr)| *part = self.number(expr));
        parts
    }

    /// A position that is simply a named place, found with one look and not four.
    #[inline(always)]
    fn place(&self, expr: &ValueExpr) -> Option<Parts> {
        let part_of = |part: &Expr| match *part.formula.ops() {
            [Op::Read(slot)] if let Input::Place(place, part) = self.view.project.inputs[slot.index()] => {
                Some((place, part))
            }
            _ => None,
        };
        let (place, _) = part_of(expr.parts.get(3)?)?;
        expr.parts
            .iter()
            .zip(0..)
            .all(|(part, number)| part_of(part) == Some((place, number)))
            .then(|| self.place_parts(place))
    }

    fn place_parts(&self, place: u32) -> Parts {
        let (project, map) = (self.view.project, self.view.profile().map);
        map.map_or(Some(project.places[place]), |map| project.maps[map].place(place))
            .map_or([0.0; 4], Position::to_parts)
    }

    /// The arguments for all of an action's parameters, of which the first are given.
    #[inline]
    pub(crate) fn frame(&mut self, action: &Action, given: &[ValueExpr]) -> Frame {
        let mut frame = Frame::new();
        self.fill_frame(action, given, &mut frame);
        frame
    }

    /// Like [`frame`](Self::frame), without the copy.
    #[inline(always)]
    pub(crate) fn fill_frame(&mut self, action: &Action, given: &[ValueExpr], frame: &mut Frame) {
        frame.clear();
        for argument in given {
            let parts =
                self.own_number(argument).map_or_else(|| self.parts(argument), |number| [number, 0.0, 0.0, 0.0]);
            frame.push(parts);
        }
        action.parameters[given.len()..].iter().for_each(|parameter| frame.push(parameter.default_parts()));
    }

    /// A value that is simply one of the agent's own columns, as most arguments are.
    #[inline(always)]
    fn own_number(&self, expr: &ValueExpr) -> Option<f32> {
        let [part] = &expr.parts[..] else { return None };
        let [Op::Read(slot)] = *part.formula.ops() else { return None };
        let Input::Own(column) = self.view.project.inputs[slot.index()] else { return None };
        Some(self.view.column(column as usize)).filter(|number| number.is_finite())
    }

    pub(crate) fn value(&mut self, expr: &ValueExpr) -> Value {
        let parts = self.parts(expr);
        self.view.world.value(expr.value_type, parts)
    }

    pub(crate) fn key(&mut self, key: KeyIndex) -> Value {
        let key = &self.view.project.keys[key];
        match &key.read {
            Some(_) if key.list.is_some() => self.view.world.list_value(self.view.list(key)),
            Some(read) => self.value(read),
            None => Value::Nothing,
        }
    }

    /// Reads the formulas of some writes, all from the state before any of them is made.
    pub(crate) fn edits(&mut self, writes: &[Write]) -> Edits {
        let mut edit = |change: &Change| match change {
            Change::Set(value) => Edit::Set(self.parts(value)),
            Change::Clear => Edit::Clear,
            Change::Add(entity) => Edit::Add(self.number(entity) as u32),
            Change::Remove(entity) => Edit::Remove(self.number(entity) as u32),
            Change::Increase(amount) => Edit::Increase(self.number(amount)),
        };
        writes.iter().map(|write| (write.key, edit(&write.change))).collect()
    }

    /// For each write to a field, the handle of its entity, which is 0 for none.
    pub(crate) fn holders(&mut self, writes: &[Write]) -> SmallVec<[u32; 16]> {
        writes.iter().map(|write| write.holder.as_ref().map_or(0, |holder| self.number(holder) as u32)).collect()
    }

    pub(crate) fn read(&mut self, slot: Slot) -> f32 {
        let view = self.view;
        match view.project.inputs[slot.index()] {
            Input::Own(column) => view.column(column as usize),
            Input::Shared(owner, column) => self.board(owner).numbers[column as usize],
            Input::Age(owner, stamp) => match self.stamp(owner, stamp) {
                NEVER => FAR,
                then => time::elapsed(then, view.world.now).smaller(FAR),
            },

            Input::Emotion(emotion) => view.emotion(emotion),

            Input::Derived(derived) => self.derived(derived),
            Input::Target => self.target as f32,
            Input::It => self.it as f32,
            Input::Picked(node, pick) => {
                let step = view.extras().and_then(|extras| extras.searches.bound_step(node as usize));
                view.world.entities.handle_or_none(step.and_then(|step| step.picks[usize::from(pick)])) as f32
            }
            Input::Argument(index, part) | Input::GoalArgument(index, part) => {
                self.arguments.get(index as usize).map_or(0.0, |parts| parts[usize::from(part)])
            }
            Input::Layer(layer) => self.layer(layer).unwrap_or(0.0),
            Input::Cell(part) => self.cell.map_or(0.0, |(at, _)| at.to_parts()[usize::from(part)]),
            Input::CellCost => self.cell.map_or(0.0, |(_, cost)| cost),
            Input::Place(place, part) => self.place_parts(place)[usize::from(part)],
            Input::PlanCost(_) | Input::RouteCost(_) => {
                self.estimates.iter().find(|(known, _)| *known == slot).map_or(FAR, |(_, cost)| *cost)
            }
            Input::Named(entity) => view.world.entities.handle_or_none(Some(entity)) as f32,
            Input::Feature(input) => input.read(self),
            Input::Time => time::elapsed(0, view.world.now),
        }
    }

    /// One of the formulas that an input evaluates itself.
    pub(crate) fn operand(&mut self, index: u32) -> f32 {
        self.number(&self.view.project.operands[index as usize])
    }

    /// The position whose parts are the four operands from `first` on.
    pub(crate) fn position_operand(&mut self, first: u32) -> Option<Position> {
        Position::from_parts([0, 1, 2, 3].map(|part| self.operand(first + part)))
    }

    /// The handles in a list.
    pub(crate) fn members(&mut self, ListRead { length, list }: ListRead) -> &'a [u32] {
        let lists = match self.view.project.inputs[length.index()] {
            Input::Shared(owner, _) => &self.board(owner).lists,
            _ => self.view.extras().map_or(&[][..], |extras| &extras.lists),
        };
        lists.get(list as usize).map_or(&[], |list| list)
    }

    fn derived(&mut self, derived: u32) -> f32 {
        let extras = self.view.extras().filter(|_| self.view.has_frozen_rows());
        let frozen = extras.and_then(|extras| extras.frozen_rows.iter().find(|(row, _)| *row == derived));
        frozen.map_or_else(|| self.number(&self.view.project.derived[derived as usize]), |(_, value)| *value)
    }

    fn board(&mut self, owner: Owner) -> &'a Board {
        let world = self.view.world;
        match owner {
            Owner::Entity(holder) => world.fields_of(self.read(holder)),
            Owner::Group => self.view.shared_board(Scope::Group),
            Owner::World | Owner::Agent => &world.board,
        }
    }

    pub(crate) fn stamp(&mut self, owner: Owner, stamp: u32) -> Time {
        match owner {
            Owner::Agent => self.view.data.stamps[stamp as usize][self.view.lane],
            owner => self.board(owner).stamps[stamp as usize],
        }
    }

    fn layer(&self, layer: u32) -> Option<f32> {
        let map = self.view.map()?;
        let cell = map.cell_at(self.cell.map(|(at, _)| at).or_else(|| self.view.position())?)?;
        map.grid.layer(layer as usize)?.get(map.grid.index(cell)).copied()
    }
}

impl Inputs for Reader<'_> {
    #[inline(always)]
    fn column(&self, column: u32) -> f32 {
        self.view.column(column as usize)
    }

    #[inline(always)]
    fn field(&self, holder: f32, column: u32) -> f32 {
        self.view.world.fields_of(holder).numbers[column as usize]
    }

    #[inline(always)]
    fn other(&mut self, slot: Slot) -> f32 {
        self.read(slot)
    }
}

/// Something that a formula reads from a function or a system.
pub(crate) trait FeatureInput: Copy {
    fn read(self, reader: &mut Reader) -> f32;

    /// How a formula writes it, and its type, for explanations. `None` if it is not worth showing.
    fn describe(self, view: View) -> Option<(String, ValueType)>;

    /// The other inputs that it reads, so that a plan can work it out for a state that has yet to come.
    fn anatomy(&mut self) -> Anatomy<'_> {
        Anatomy::Leaf
    }
}

impl<T: FeatureInput> Dissect for T {
    fn dissect(&mut self) -> Anatomy<'_> {
        self.anatomy()
    }
}
