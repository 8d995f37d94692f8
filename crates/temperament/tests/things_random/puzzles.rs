//! Drawing random puzzles.

use std::collections::HashSet;
use std::mem::discriminant;

use crate::common::Dice;
use crate::model::{Action, Effect, List, MOST, Number, Place, Puzzle, State, TARGET, THINGS, Test, Thing};

/// What a puzzle may use.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub most_picks: usize,
    /// Whether effects change entity keys, lists, positions and fields. Otherwise they change flags and coins.
    pub moves_things: bool,
    pub travels: bool,
}

struct Grower {
    dice: Dice,
    recipe: Recipe,
    /// Those that the formula being drawn may read.
    variables: Vec<usize>,
}

impl Puzzle {
    pub fn random(recipe: Recipe, seed: u64) -> Self {
        let mut grower = Grower { dice: Dice::new(seed), recipe, variables: Vec::new() };
        let actions = (0..4 + grower.dice.below(3)).map(|_| grower.action()).collect();
        let dice = &mut grower.dice;
        let mut puzzle = Self {
            kinds: fields(|| dice.below(3) as u8),
            // No two are in one column.
            positions: std::array::from_fn(|thing| ((thing * 2 % (THINGS + 1)) as f32, dice.below(4) as f32)),
            travels: recipe.travels,
            actions,
            start: start(dice),
            goal: Vec::new(),
            arguments: [(); 4].map(|()| 1 + dice.below(THINGS)),
            parameters: if recipe.moves_things { [0, 1, 2, 2][dice.below(4)] } else { 0 },
        };
        grower.variables = (0..puzzle.parameters).collect();
        puzzle.goal = grower.goal(&puzzle);
        puzzle
    }
}

fn fields<T: Default>(mut draw: impl FnMut() -> T) -> [T; THINGS + 1] {
    std::array::from_fn(|thing| if thing == 0 { T::default() } else { draw() })
}

fn start(dice: &mut Dice) -> State {
    let some = |dice: &mut Dice| (dice.below(1 << THINGS) << 1) as u8;
    State {
        held: dice.maybe(3, |dice| 1 + dice.below(THINGS)).unwrap_or(0),
        coins: dice.below(2) as u8,
        bag: some(dice) & some(dice),
        yard: some(dice) | some(dice),
        rooms: fields(|| dice.below(3) as u8),
        homes: fields(|| dice.below(THINGS + 1)),
        parts: fields(|| some(dice)),
        ..State::default()
    }
}

/// Some states that can be reached, those with the fewest steps first.
fn nearest_states(puzzle: &Puzzle) -> Vec<State> {
    let (mut states, mut seen, mut done) = (vec![puzzle.start], HashSet::from([puzzle.start]), 0);
    while done < states.len() && states.len() < 100 {
        let next = puzzle.successors(&states[done]).into_iter().map(|(state, _)| state);
        states.extend(next.filter(|state| seen.insert(*state)));
        done += 1;
    }
    states
}

/// Two effects of one action never write the same key or field.
fn clash(a: &Effect, b: &Effect) -> bool {
    let list = |effect: &Effect| match effect {
        Effect::Add(list, _) | Effect::Remove(list, _) | Effect::Empty(list) => Some(discriminant(list)),
        _ => None,
    };
    if list(a).is_some() { list(a) == list(b) } else { discriminant(a) == discriminant(b) }
}

/// The need that keeps a changed number in its range.
fn bound_of(effect: &Effect) -> Option<Test> {
    let (number, step) = match effect {
        Effect::Coins(step) => (Number::Coins, *step),
        Effect::Room(of, step, _) => (Number::Room(of.clone()), *step),
        _ => return None,
    };
    Some(if step > 0 { Test::Below(number, Number::Fixed(MOST)) } else { Test::Below(Number::Fixed(0), number) })
}

impl Grower {
    fn thing(&mut self) -> Thing {
        match self.dice.below(6) {
            0 => Thing::Home(Box::new(self.thing())),
            2.. if !self.variables.is_empty() => Thing::Bound(self.variables[self.dice.below(self.variables.len())]),
            _ => Thing::Held,
        }
    }

    fn list(&mut self) -> List {
        match self.dice.below(4) {
            0 => List::Bag,
            1 => List::Parts(self.thing()),
            _ => List::Yard,
        }
    }

    fn number(&mut self) -> Number {
        match self.dice.below(6) {
            0 => Number::Coins,
            1 | 2 => Number::Kind(self.thing()),
            3 | 4 => Number::Room(self.thing()),
            _ => Number::Count(self.list()),
        }
    }

    fn operand(&mut self) -> Number {
        if self.dice.one_in(2) { Number::Fixed(1 + self.dice.below(2) as u8) } else { self.number() }
    }

    fn test(&mut self) -> Test {
        match self.dice.below(14) {
            0 | 1 => Test::Flag(self.dice.below(2)),
            2 => Test::Exists(self.thing()),
            3 => Test::Same(self.thing(), self.thing()),
            4..=6 => Test::Equal(self.number(), self.operand()),
            7 => Test::Below(self.number(), self.operand()),
            8 | 9 => Test::Contains(self.list(), self.thing()),
            10 => Test::AnyWithRoom(self.list()),
            11 | 12 => Test::Not(Box::new(self.test())),
            _ => Test::Either(Box::new(self.test()), Box::new(self.test())),
        }
    }

    fn effect(&mut self) -> Effect {
        let step = if self.dice.one_in(3) { -1 } else { 1 };
        match self.dice.below(if self.recipe.moves_things { 16 } else { 3 }) {
            0 | 1 => Effect::Flag(self.dice.below(2), step > 0),
            2 => Effect::Coins(step),
            3..=6 => Effect::Hold((!self.dice.one_in(6)).then(|| self.thing())),
            7..=9 => Effect::Room(self.thing(), step, self.dice.one_in(2)),
            10 => Effect::Home(self.thing(), self.thing()),
            11 => Effect::Mark(self.thing()),
            12 | 13 => Effect::Add(if self.dice.one_in(2) { List::Bag } else { self.list() }, self.thing()),
            _ if self.dice.one_in(6) => Effect::Empty(self.list()),
            _ => Effect::Remove(self.list(), self.thing()),
        }
    }

    fn action(&mut self) -> Action {
        self.variables.clear();
        let mut picks = Vec::new();
        for variable in 0..self.dice.below(self.recipe.most_picks + 1) {
            picks.push(self.list());
            self.variables.push(variable);
        }
        let has_targets = self.dice.below(4) < if picks.is_empty() { 3 } else { 1 };
        let targets =
            has_targets.then(|| (if self.dice.one_in(4) { List::Bag } else { List::Yard }, self.dice.one_in(4)));
        self.variables.extend(has_targets.then_some(TARGET));
        let mut effects: Vec<Effect> = Vec::new();
        for _ in 0..=self.dice.below(3) {
            let effect = self.effect();
            if !effects.iter().any(|other| clash(other, &effect)) {
                effects.push(effect);
            }
        }
        let mut needs: Vec<_> = effects.iter().filter_map(bound_of).collect();
        needs.extend((0..[0, 1, 1, 2][self.dice.below(4)]).map(|_| self.test()));
        let at = match self.dice.below(8) {
            0 if self.recipe.moves_things => Some(Place::Site),
            0..=4 => Some(Place::Of(self.thing())),
            _ => None,
        };
        Action { picks, targets, needs, effects, cost: self.operand(), at }
    }

    /// Mostly tests that hold many steps from the start, since few others can be met. Some goals get any other too.
    fn goal(&mut self, puzzle: &Puzzle) -> Vec<Test> {
        let tests: Vec<_> = (0..80).map(|_| self.test()).collect();
        let states = nearest_states(puzzle);
        let (last, mut earlier) = (states[states.len() - 1], states);
        let mut goal = Vec::new();
        // Each test rules out the nearest state in which those before it hold.
        while let Some(test) = tests.iter().find(|test| puzzle.holds(test, &last) && !puzzle.holds(test, &earlier[0])) {
            earlier.retain(|state| puzzle.holds(test, state));
            goal.push(test.clone());
        }
        if goal.is_empty() || self.dice.one_in(3) {
            goal.push(self.test());
        }
        goal
    }
}
