//! Small worlds of entities as explicit states, and Dijkstra's search over them.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

/// The entities are numbered from 1, and 0 stands for none. Its fields are the defaults.
pub const THINGS: usize = 4;

/// A number that an effect changes stays from 0 to this, so that the states are finite.
pub const MOST: u8 = 2;

/// The entities of an action's three picks and its target, or of the goal's parameters.
pub type Bound = [usize; 4];

pub const TARGET: usize = 3;

/// A formula that gives an entity.
#[derive(Clone, Debug, PartialEq)]
pub enum Thing {
    Held,
    Bound(usize),
    Home(Box<Thing>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum List {
    Bag,
    Yard,
    Parts(Thing),
}

#[derive(Clone, Debug)]
pub enum Number {
    Fixed(u8),
    Coins,
    Kind(Thing),
    Room(Thing),
    Count(List),
}

#[derive(Clone, Debug)]
pub enum Test {
    Flag(usize),
    Exists(Thing),
    Same(Thing, Thing),
    Equal(Number, Number),
    Below(Number, Number),
    Contains(List, Thing),
    AnyWithRoom(List),
    Not(Box<Test>),
    Either(Box<Test>, Box<Test>),
}

#[derive(Clone, Debug)]
pub enum Effect {
    Flag(usize, bool),
    Hold(Option<Thing>),
    Coins(i8),
    /// With whether it is written as `Add`.
    Room(Thing, i8, bool),
    Home(Thing, Thing),
    /// Sets the position key `site` to where a thing is.
    Mark(Thing),
    Add(List, Thing),
    Remove(List, Thing),
    Empty(List),
}

#[derive(Clone, Debug)]
pub enum Place {
    Of(Thing),
    Site,
}

#[derive(Clone, Debug)]
pub struct Action {
    pub picks: Vec<List>,
    /// With whether only those with room count.
    pub targets: Option<(List, bool)>,
    pub needs: Vec<Test>,
    pub effects: Vec<Effect>,
    /// It costs 1 more than this.
    pub cost: Number,
    pub at: Option<Place>,
}

/// Lists are sets of bits. A position is the number of the entity that stands there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State {
    /// 0 is the start.
    pub here: usize,
    pub site: usize,
    pub held: usize,
    pub flags: [bool; 2],
    pub coins: u8,
    pub bag: u8,
    pub yard: u8,
    pub rooms: [u8; THINGS + 1],
    pub homes: [usize; THINGS + 1],
    pub parts: [u8; THINGS + 1],
}

#[derive(Clone, Debug)]
pub struct Puzzle {
    pub kinds: [u8; THINGS + 1],
    /// The start, and then each entity.
    pub positions: [(f32, f32); THINGS + 1],
    /// Whether the agent has a position.
    pub travels: bool,
    pub actions: Vec<Action>,
    pub start: State,
    pub goal: Vec<Test>,
    /// The first `parameters` of these are the goal's arguments.
    pub arguments: Bound,
    pub parameters: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Truth {
    Cheapest(f64),
    Unreachable,
}

pub fn members(list: u8) -> impl Iterator<Item = usize> {
    (1..=THINGS).filter(move |thing| list >> thing & 1 == 1)
}

/// Reads formulas in one state.
#[derive(Clone, Copy)]
struct Reader<'a> {
    kinds: &'a [u8],
    state: &'a State,
    bound: &'a Bound,
}

impl Reader<'_> {
    fn thing(self, thing: &Thing) -> usize {
        match thing {
            Thing::Held => self.state.held,
            Thing::Bound(variable) => self.bound[*variable],
            Thing::Home(of) => self.state.homes[self.thing(of)],
        }
    }

    fn list(self, list: &List) -> u8 {
        match list {
            List::Bag => self.state.bag,
            List::Yard => self.state.yard,
            List::Parts(of) => self.state.parts[self.thing(of)],
        }
    }

    fn number(self, number: &Number) -> u8 {
        match number {
            Number::Fixed(number) => *number,
            Number::Coins => self.state.coins,
            Number::Kind(of) => self.kinds[self.thing(of)],
            Number::Room(of) => self.state.rooms[self.thing(of)],
            Number::Count(list) => self.list(list).count_ones() as u8,
        }
    }

    fn holds(self, test: &Test) -> bool {
        match test {
            Test::Flag(flag) => self.state.flags[*flag],
            Test::Exists(thing) => self.thing(thing) != 0,
            Test::Same(a, b) => self.thing(a) == self.thing(b),
            Test::Equal(a, b) => self.number(a) == self.number(b),
            Test::Below(a, b) => self.number(a) < self.number(b),
            Test::Contains(list, thing) => self.list(list) >> self.thing(thing) & 1 == 1,
            Test::AnyWithRoom(list) => members(self.list(list)).any(|thing| self.state.rooms[thing] > 0),
            Test::Not(test) => !self.holds(test),
            Test::Either(a, b) => self.holds(a) || self.holds(b),
        }
    }

    /// Every effect reads the state before the action.
    fn apply(self, effect: &Effect, next: &mut State) {
        let mut edit = |list: &List, add: u8, remove: u8| {
            let bits = match list {
                List::Bag => &mut next.bag,
                List::Yard => &mut next.yard,
                List::Parts(of) => &mut next.parts[self.thing(of)],
            };
            *bits = (*bits | add) & !remove & !1;
        };
        match effect {
            Effect::Add(list, thing) => edit(list, 1 << self.thing(thing), 0),
            Effect::Remove(list, thing) => edit(list, 0, 1 << self.thing(thing)),
            Effect::Empty(list) => edit(list, 0, !0),
            Effect::Flag(flag, holds) => next.flags[*flag] = *holds,
            Effect::Hold(thing) => next.held = thing.as_ref().map_or(0, |thing| self.thing(thing)),
            Effect::Coins(step) => next.coins = next.coins.saturating_add_signed(*step),
            Effect::Room(of, step, _) => {
                next.rooms[self.thing(of)] = self.state.rooms[self.thing(of)].saturating_add_signed(*step);
            }
            Effect::Home(of, home) => next.homes[self.thing(of)] = self.thing(home),
            Effect::Mark(thing) => next.site = self.thing(thing),
        }
        // A write to a field of no entity is lost.
        (next.rooms[0], next.homes[0], next.parts[0]) = (0, 0, 0);
    }
}

impl Puzzle {
    fn reader<'a>(&'a self, state: &'a State, bound: &'a Bound) -> Reader<'a> {
        Reader { kinds: &self.kinds, state, bound }
    }

    /// For a test that may read the goal's parameters.
    pub fn holds(&self, test: &Test, state: &State) -> bool {
        self.reader(state, &self.arguments).holds(test)
    }

    pub fn is_solved(&self, state: &State) -> bool {
        self.goal.iter().all(|test| self.holds(test, state))
    }

    /// Every choice of picks and a target.
    fn bindings(&self, action: &Action, state: &State) -> Vec<Bound> {
        let picks = action.picks.iter().enumerate().map(|(variable, list)| (variable, list, false));
        let target = action.targets.iter().map(|(list, needs_room)| (TARGET, list, *needs_room));
        let mut all = vec![Bound::default()];
        for (variable, list, needs_room) in picks.chain(target) {
            for mut bound in std::mem::take(&mut all) {
                for thing in members(self.reader(state, &bound).list(list)) {
                    bound[variable] = thing;
                    all.extend((!needs_room || state.rooms[thing] > 0).then_some(bound));
                }
            }
        }
        all
    }

    fn after(&self, action: &Action, state: &State, bound: &Bound) -> Option<(State, f64)> {
        let (reader, mut next) = (self.reader(state, bound), *state);
        if !action.needs.iter().all(|need| reader.holds(need)) {
            return None;
        }
        if let Some(at) = &action.at {
            let place = if let Place::Of(thing) = at { reader.thing(thing) } else { state.site };
            if place == 0 {
                return None;
            }
            next.here = if self.travels { place } else { 0 };
        }
        action.effects.iter().for_each(|effect| reader.apply(effect, &mut next));
        let (from, to) = (self.positions[state.here], self.positions[next.here]);
        Some((next, f64::from((from.0 - to.0).hypot(from.1 - to.1)) + 1.0 + f64::from(reader.number(&action.cost))))
    }

    /// The state after one step and its cost with travel, if it may be taken.
    pub fn step(&self, state: &State, action: usize, bound: &Bound) -> Option<(State, f64)> {
        let action = &self.actions[action];
        self.after(action, state, bound).filter(|_| self.bindings(action, state).contains(bound))
    }

    pub fn successors(&self, state: &State) -> Vec<(State, f64)> {
        let steps = |action| self.bindings(action, state).into_iter().map(move |bound| (action, bound));
        self.actions.iter().flat_map(steps).filter_map(|(action, bound)| self.after(action, state, &bound)).collect()
    }

    /// `None` if it takes more states than this to know.
    pub fn solve(&self, most_states: usize) -> Option<Truth> {
        let (mut open, mut closed) = (BinaryHeap::from([Reverse((0, self.start))]), HashSet::new());
        // The bits of costs, which are never negative, are in the order of the costs.
        while let Some(Reverse((bits, state))) = open.pop() {
            let cost = f64::from_bits(bits);
            if self.is_solved(&state) {
                return Some(Truth::Cheapest(cost));
            }
            if closed.len() == most_states {
                return None;
            }
            if closed.insert(state) {
                let new = self.successors(&state).into_iter().filter(|(next, _)| !closed.contains(next));
                open.extend(new.map(|(next, step)| Reverse(((cost + step).to_bits(), next))));
            }
        }
        Some(Truth::Unreachable)
    }
}
