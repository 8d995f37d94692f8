//! A task in the fastest form that `planning` and `dogoap` can take. Both answer with the cost of their plan.

use std::hash::{Hash, Hasher};

use dogoap::prelude::{Compare, Datum, Effect, LocalState, Mutator, make_plan};

use crate::measure::best_of;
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

/// A goal of true facts, with the estimate h-max: what its dearest fact costs if nothing is ever undone. That is never
/// too high, so plans stay the cheapest.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Aim {
    goal: Bits,
    /// The facts that each action needs, those that it adds, and its cost.
    relaxed: Vec<(u32, u32, i32)>,
    /// Without it the estimate is the number of facts that are missing, which is faster for a small task.
    is_informed: bool,
}

impl planning::Goal<u32> for Aim {
    fn is_satisfied(&self, state: &u32) -> bool {
        state & self.goal.mask == self.goal.value
    }

    fn heuristic(&self, state: &u32) -> i32 {
        const UNREACHABLE: i32 = 1 << 24;
        if !self.is_informed {
            return ((state ^ self.goal.value) & self.goal.mask).count_ones() as i32;
        }
        // Facts are reached in the order of their cost. `ends` is when each action that has begun adds its own.
        let (mut reached, mut now, mut ends) = (*state, 0, [UNREACHABLE; 32]);
        while self.goal.value & !reached != 0 {
            let (mut next, mut added) = (UNREACHABLE, 0);
            for (&(needs, adds, cost), end) in self.relaxed.iter().zip(&mut ends) {
                if needs & !reached == 0 && adds & !reached != 0 {
                    *end = (now + cost).min(*end);
                    added = if *end < next {
                        adds
                    } else if *end == next {
                        added | adds
                    } else {
                        added
                    };
                    next = next.min(*end);
                }
            }
            if added == 0 {
                return UNREACHABLE;
            }
            (reached, now) = (reached | added, next);
        }
        now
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

/// The whole state is one integer. It gets whichever estimate is the faster for the task.
pub struct Planning {
    start: u32,
    actions: Vec<MaskedAction>,
    goal: Aim,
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
        let actions: Vec<_> = actions.collect();
        let relaxed = actions.iter().map(|action| (action.needs.value, action.effects.value, action.cost)).collect();
        let mut both = [true, false].map(|is_informed| {
            let goal = Aim { goal: bits(&task.goal), relaxed: Vec::clone(&relaxed), is_informed };
            let peer = Self { start, actions: actions.clone(), goal };
            (best_of(5, 1, || peer.plan()).0, peer)
        });
        both.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [(_, faster), _] = both;
        faster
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
