//! Reading formulas in a planned state, and working out the state after an action.
//!
//! A state is a row of words: the place where the agent is, the bits of each fact, and then what differs from the
//! snapshot, sorted, in threes. A changed attribute is its column, the entity and the value's bits. A changed list is
//! its number with `LIST` set, a member, and whether that is in it. The member 0 says that the list has been emptied.

use smallvec::SmallVec;

use super::domain::{Bindings, Choice, Effect, List, MOST_PICKS, Marks, Operator, Source, Term, Test, ThingDomain};
use super::snapshot::{Rows, Things};
use crate::formula::{Formula, Members, Slot};
use crate::route::Destination;
use crate::value::{EntityId, Extremes, Position};

const LIST: u32 = 1 << 31;

pub(super) type Handles = SmallVec<[u32; 32]>;

#[derive(Clone, Copy)]
pub(super) struct Scene<'s> {
    pub domain: &'s ThingDomain,
    pub things: &'s Things,
    rows: &'s Rows,
    pub state: &'s [u32],
    pub bound: Bindings,
    it: u32,
}

pub(super) fn first_state(things: &Things, state: &mut Vec<u32>) {
    state.clear();
    state.push(0);
    state.extend(things.facts.iter().map(|fact| (fact + 0.0).to_bits()));
}

impl<'s> Scene<'s> {
    pub(super) fn new(domain: &'s ThingDomain, things: &'s Things, rows: &'s Rows, state: &'s [u32]) -> Self {
        let mut bound = [0; MOST_PICKS + 1];
        bound[MOST_PICKS] = things.target;
        Self { domain, things, rows, state, bound, it: 0 }
    }

    pub(super) fn raw(&mut self, formula: &Formula) -> f32 {
        formula.evaluate(|slot| self.term(slot))
    }

    pub(super) fn number(&mut self, formula: &Formula) -> f32 {
        Some(self.raw(formula)).filter(|result| result.is_finite()).unwrap_or(0.0)
    }

    pub(super) fn passes(&mut self, tests: &[Test]) -> bool {
        tests.iter().all(|test| self.raw(&test.formula) != 0.0)
    }

    pub(super) fn term(&mut self, slot: Slot) -> f32 {
        match &self.domain.terms[slot.index()] {
            Term::Fact(fact) => f32::from_bits(self.state[1 + *fact as usize]),
            Term::Constant(constant) => self.things.constants[*constant as usize],
            Term::Variable(variable) => self.bound[*variable] as f32,
            Term::It => self.it as f32,
            Term::Value(formula) => self.number(formula),
            Term::Attribute { holder, column } => {
                let holder = self.number(holder) as u32;
                self.attribute(holder, *column)
            }
            Term::Length(list) => self.members(list).len() as f32,
            Term::Fold { reduction, list, argument } => {
                reduction.of(&self.members(list), &mut Call { scene: *self, argument })
            }
        }
    }

    fn changes(&self) -> &'s [[u32; 3]] {
        self.state[1 + self.domain.facts..].as_chunks().0
    }

    /// Those to attributes and lists that have one of these marks.
    pub(super) fn changes_to(&self, marks: Marks) -> impl Iterator<Item = [u32; 3]> {
        let own = |what: u32| {
            if what & LIST == 0 {
                self.domain.marks_of_attribute(what)
            } else {
                self.domain.marks_of_list_number((what ^ LIST) as usize)
            }
        };
        self.changes().iter().copied().filter(move |change| own(change[0]) & marks != 0)
    }

    fn original(&self, entity: u32, column: u32) -> f32 {
        self.things.table[self.rows.find(self.things, entity) * self.domain.attributes + column as usize]
    }

    fn attribute(&self, entity: u32, column: u32) -> f32 {
        find(self.changes(), column, entity)
            .map_or_else(|_| self.original(entity, column), |(_, bits)| f32::from_bits(bits))
    }

    pub(super) fn position(&self, entity: u32) -> Option<Position> {
        // Changes are sorted by column, so the first shows whether the plan has moved anything.
        if self.changes().first().is_some_and(|change| change[0] < 4) {
            return Position::from_parts([0, 1, 2, 3].map(|column| self.attribute(entity, column)));
        }
        let row = self.rows.find(self.things, entity) * self.domain.attributes;
        Position::from_parts(*self.things.table[row..].first_chunk()?)
    }

    pub(super) fn id_of(&self, entity: u32) -> Option<EntityId> {
        self.things.entities[self.rows.find(self.things, entity)].1
    }

    /// `None` for a field of no entity.
    fn number_of(&mut self, list: &List) -> Option<u32> {
        match list {
            List::Key(index) => Some(*index),
            List::Field { holder, index } => {
                let row = Some(self.rows.find(self.things, self.number(holder) as u32)).filter(|&row| row > 0)?;
                Some((self.domain.key_lists + row * self.domain.field_lists) as u32 + index)
            }
        }
    }

    /// The members that a list had, unless it has been emptied in these `changes`.
    fn base(&self, changes: &[[u32; 3]], list: u32) -> &'s [u32] {
        if find(changes, LIST | list, 0).is_ok() { &[] } else { self.things.list(list as usize) }
    }

    fn members(&mut self, list: &List) -> Handles {
        let (Some(list), changes) = (self.number_of(list), self.changes()) else { return Handles::new() };
        let mut members = Handles::from_slice(self.base(changes, list));
        for &[_, member, is_in] in changes.iter().filter(|change| change[0] == LIST | list && change[1] != 0) {
            if is_in == 1 { members.push(member) } else { members.retain(|other| *other != member) }
        }
        members
    }

    /// Binds a variable. A filter of targets also reads its candidate as `it`.
    pub(super) fn bind(&mut self, choice: &Choice, entity: u32) {
        (self.bound[choice.variable], self.it) = (entity, entity);
    }

    pub(super) fn candidates(&mut self, choice: &Choice) -> Handles {
        let mut found = match &choice.source {
            Source::List(list) => self.members(list),
            Source::One(entity) => Handles::from_slice(&[self.number(entity) as u32]),
        };
        found.retain(|entity| *entity != 0 && (choice.with_self || *entity != self.things.own));
        let mut trial = *self;
        if let Some(filter) = &choice.filter {
            found.retain(|entity| {
                trial.bind(choice, *entity);
                trial.number(filter) != 0.0
            });
        }
        if let Some(nearest) = &choice.nearest {
            found.sort_by_key(|&entity| (self.distance(self.things.start, entity), entity));
            found.truncate((self.number(nearest) + 0.5) as usize);
        }
        found
    }

    /// As bits, which are in the order of the distances. It is infinite where an end is missing.
    pub(super) fn distance(&self, from: Option<Position>, entity: u32) -> u32 {
        from.and_then(|from| Some(from.distance(self.position(entity)?))).unwrap_or(f32::INFINITY).to_bits()
    }

    pub(super) fn place_of(&mut self, operator: &Operator) -> Option<Destination> {
        let place = operator.place.as_ref()?;
        let at = Position::from_parts(place.parts.each_ref().map(|part| self.number(part)))?;
        Some(Destination { at, within: self.number(&place.within).larger(0.0) })
    }

    /// Fills `next` with the state after these effects.
    pub(super) fn apply(&mut self, effects: &[Effect], next: &mut Vec<u32>) {
        next.clear();
        next.extend(self.state);
        let first = 1 + self.domain.facts;
        for effect in effects {
            match effect {
                Effect::Fact { fact, kind, value, adds } => {
                    let word = &mut next[1 + *fact as usize];
                    *word = kind.stored(self.number(value) + if *adds { f32::from_bits(*word) } else { 0.0 }).to_bits();
                }
                Effect::Attribute { holder, column, kind, value, adds } => {
                    let entity = self.number(holder) as u32;
                    let before = if *adds { Scene { state: next, ..*self }.attribute(entity, *column) } else { 0.0 };
                    let new = kind.stored(self.number(value) + before);
                    let differs = entity != 0 && new != self.original(entity, *column);
                    set_change(next, first, [*column, entity], differs.then_some(new.to_bits()));
                }
                Effect::Insert(list, member) | Effect::Remove(list, member) => {
                    let (Some(list), member @ 1..) = (self.number_of(list), self.number(member) as u32) else {
                        continue;
                    };
                    let is_in = matches!(effect, Effect::Insert(..));
                    let differs = self.base(next[first..].as_chunks().0, list).contains(&member) != is_in;
                    set_change(next, first, [LIST | list, member], differs.then_some(u32::from(is_in)));
                }
                Effect::Clear(list) => {
                    let Some(list) = self.number_of(list) else { continue };
                    while let Some(&[_, member, _]) =
                        next[first..].as_chunks().0.iter().find(|[own, _, _]| *own == LIST | list)
                    {
                        set_change(next, first, [LIST | list, member], None);
                    }
                    set_change(
                        next,
                        first,
                        [LIST | list, 0],
                        (!self.things.list(list as usize).is_empty()).then_some(1),
                    );
                }
            }
        }
    }
}

/// The position of a change with its value, or where it would go.
fn find(changes: &[[u32; 3]], what: u32, whose: u32) -> Result<(usize, u32), usize> {
    changes.binary_search_by_key(&[what, whose], |&[what, whose, _]| [what, whose]).map(|at| (at, changes[at][2]))
}

/// The state's changes begin at the word `first`.
fn set_change(state: &mut Vec<u32>, first: usize, [what, whose]: [u32; 2], value: Option<u32>) {
    let (at, length) = find(state[first..].as_chunks().0, what, whose).map_or_else(|at| (at, 0), |(at, _)| (at, 3));
    let start = first + 3 * at;
    match value {
        Some(value) => _ = state.splice(start..start + length, [what, whose, value]),
        None => _ = state.drain(start..start + length),
    }
}

struct Call<'s> {
    scene: Scene<'s>,
    argument: &'s Formula,
}

impl Members for Call<'_> {
    fn argument(&mut self, it: Option<u32>) -> f32 {
        self.scene.it = it.unwrap_or(self.scene.it);
        self.scene.number(self.argument)
    }

    fn distance(&self, entity: u32) -> Option<f32> {
        let things = self.scene.things;
        Some(self.scene.position(entity).filter(|_| entity != things.own)?.distance(things.start?))
    }
}
