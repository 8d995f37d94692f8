//! A task in the fastest form that `planning` and `dogoap` can take. Both answer with the cost of their plan.

use std::hash::{Hash, Hasher};

use dogoap::prelude::{Compare, Datum, Effect, LocalState, Mutator, make_plan};

use crate::plan_task::{Literal, Task};

/// Some bits of a state with their values.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Bits {
    mask: u32,
    value: u32,
}

impl Bits {
    fn new(literals: impl IntoIterator<Item = Literal>) -> Self {
        literals.into_iter().fold(Self { mask: 0, value: 0 }, |bits, (fact, value)| Self {
            mask: bits.mask | 1 << fact,
            value: bits.value | u32::from(value) << fact,
        })
    }
}

impl planning::Goal<u32> for Bits {
    fn is_satisfied(&self, state: &u32) -> bool {
        state & self.mask == self.value
    }

    /// Never too high here: each goal is one fact, and no action costs less than 1.
    fn heuristic(&self, state: &u32) -> i32 {
        ((state ^ self.value) & self.mask).count_ones() as i32
    }
}

#[derive(Clone, Copy, Eq)]
struct MaskedAction {
    id: u8,
    needs: Bits,
    effects: Bits,
    cost: i32,
}

// The search hashes and compares the last action along with each state, so both are made as cheap as can be.
impl PartialEq for MaskedAction {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Hash for MaskedAction {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.id.hash(hasher);
    }
}

impl planning::Action<u32> for MaskedAction {
    fn is_applicable(&self, state: &u32) -> bool {
        state & self.needs.mask == self.needs.value
    }

    fn apply_mut(&self, state: &mut u32) {
        *state = *state & !self.effects.mask | self.effects.value;
    }

    fn cost(&self, _: &u32) -> i32 {
        self.cost
    }
}

/// The whole state is one integer.
pub struct Planning {
    start: u32,
    actions: Vec<MaskedAction>,
    goal: Bits,
}

impl Planning {
    pub fn new(task: &Task) -> Self {
        let bits = |literals: &[Literal]| Bits::new(literals.iter().copied());
        let actions = (0..).zip(&task.actions).map(|(id, action)| MaskedAction {
            id,
            needs: bits(&action.needs),
            effects: bits(&action.effects),
            cost: action.cost as i32,
        });
        let start = Bits::new(task.start.iter().copied().enumerate()).value;
        Self { start, actions: actions.collect(), goal: bits(&task.goal) }
    }

    pub fn plan(&self) -> Option<f32> {
        planning::plan(&self.start, &self.actions, &self.goal).map(|(_, cost)| cost as f32)
    }
}

/// Its states and actions are keyed by strings, so the names are one letter long.
pub struct Dogoap {
    start: LocalState,
    actions: Vec<dogoap::prelude::Action>,
    goal: dogoap::prelude::Goal,
}

impl Dogoap {
    pub fn new(task: &Task) -> Self {
        let name = |index: usize| char::from(b'A' + index as u8).to_string();
        let test = |&(fact, value): &Literal| (name(fact), Compare::Equals(Datum::Bool(value)));
        let set = |&(fact, value): &Literal| Mutator::Set(name(fact), Datum::Bool(value));
        let actions = task.actions.iter().enumerate().map(|(index, action)| dogoap::prelude::Action {
            key: name(index),
            preconditions: action.needs.iter().map(test).collect(),
            effects: vec![Effect {
                mutators: action.effects.iter().map(set).collect(),
                cost: action.cost as usize,
                ..Effect::new(&name(index))
            }],
        });
        let facts = task.start.iter().enumerate();
        Self {
            start: facts
                .fold(LocalState::new(), |state, (fact, &value)| state.with_datum(&name(fact), Datum::Bool(value))),
            actions: actions.collect(),
            goal: dogoap::prelude::Goal::from_reqs(&task.goal.iter().map(test).collect::<Vec<_>>()),
        }
    }

    pub fn plan(&self) -> Option<f32> {
        make_plan(&self.start, &self.actions, &self.goal).map(|(_, cost)| cost as f32)
    }
}
