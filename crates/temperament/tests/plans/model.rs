//! Random planning problems, written out as RON for the engine and solved here by a plain Dijkstra search.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use ordered_float::OrderedFloat;

use crate::common::Dice;

/// The side of the open map on which the places lie. The character starts in its corner.
const SIDE: usize = 6;
pub const TRAITS: usize = 3;

#[derive(Clone)]
enum Term {
    Number(f32),
    Truth(bool),
    Fact(usize),
    Trait(usize),
    Not(Box<Term>),
    Join(Box<Term>, &'static str, Box<Term>),
}

fn join(left: Term, operator: &'static str, right: Term) -> Term {
    Term::Join(Box::new(left), operator, Box::new(right))
}

fn whole(number: usize) -> Term {
    Term::Number(number as f32)
}

fn all(terms: Vec<Term>) -> Term {
    terms.into_iter().reduce(|left, right| join(left, "and", right)).unwrap_or(Term::Truth(true))
}

impl Term {
    fn text(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Truth(truth) => truth.to_string(),
            Self::Fact(fact) => format!("fact_{fact}"),
            Self::Trait(index) => format!("trait_{index}"),
            Self::Not(term) => format!("(not {})", term.text()),
            Self::Join(left, name @ ("min" | "max"), right) => format!("{name}({}, {})", left.text(), right.text()),
            Self::Join(left, "and", right) => format!("{} and {}", left.text(), right.text()),
            Self::Join(left, operator, right) => format!("({} {operator} {})", left.text(), right.text()),
        }
    }

    fn value(&self, facts: &[OrderedFloat<f32>], traits: &[f32]) -> f32 {
        match self {
            Self::Number(number) => *number,
            Self::Truth(truth) => f32::from(*truth),
            Self::Fact(fact) => facts[*fact].0,
            Self::Trait(index) => traits[*index],
            Self::Not(term) => 1.0 - term.value(facts, traits),
            Self::Join(left, operator, right) => {
                match (left.value(facts, traits), *operator, right.value(facts, traits)) {
                    (a, "+", b) => a + b,
                    (a, "-", b) => a - b,
                    (a, "*", b) => a * b,
                    (a, "and" | "min", b) => a.min(b),
                    (a, "or" | "max", b) => a.max(b),
                    (a, "<", b) => f32::from(a < b),
                    (a, ">=", b) => f32::from(a >= b),
                    _ => unreachable!("no term has the operator {operator}"),
                }
            }
        }
    }
}

struct Action {
    needs: Term,
    effects: Vec<(usize, Term)>,
    cost: Term,
    place: Option<usize>,
}

/// What a random problem has in it.
#[derive(Clone, Copy, Default)]
pub struct Recipe {
    pub bools: usize,
    pub numbers: usize,
    /// Numbers that are only added to and taken from, instead of being clamped.
    pub has_stocks: bool,
    /// `or`, effects that read facts, and costs that do.
    pub has_formulas: bool,
    pub places: usize,
    /// Facts that all matter, but only ever change together.
    pub padding: usize,
}

pub struct Model {
    recipe: Recipe,
    start: Vec<OrderedFloat<f32>>,
    places: Vec<(usize, usize)>,
    actions: Vec<Action>,
    goal: Term,
}

/// The facts, and the cell on which the character stands.
type State = (Vec<OrderedFloat<f32>>, (usize, usize));

impl Recipe {
    fn literal(self, dice: &mut Dice) -> Term {
        let fact = Term::Fact(dice.below(self.bools));
        if dice.below(5) == 0 { Term::Not(Box::new(fact)) } else { fact }
    }

    fn conjunct(self, dice: &mut Dice) -> Term {
        let number = |dice: &mut Dice| Term::Fact(self.bools + dice.below(self.numbers));
        match dice.below(16) {
            0 | 1 if self.has_formulas => {
                join(self.literal(dice), "or", all(vec![self.literal(dice), self.literal(dice)]))
            }
            2..6 if self.numbers > 0 => join(number(dice), ">=", whole(1 + dice.below(4))),
            6 if self.numbers > 0 => join(number(dice), "<", whole(1 + dice.below(2))),
            7 if dice.below(3) == 0 => join(Term::Trait(0), ">=", Term::Number(0.25)),
            _ => self.literal(dice),
        }
    }

    fn action(self, dice: &mut Dice) -> Action {
        let mut needs: Vec<Term> = (0..dice.below(3)).map(|_| self.conjunct(dice)).collect();
        let mut changed: Vec<usize> = (0..1 + dice.below(2)).map(|_| dice.below(self.bools + self.numbers)).collect();
        changed.dedup();
        let mut effect = |fact: usize| {
            let (before, amount) = (Term::Fact(fact), Term::Number((1 + dice.below(3)) as f32 / 2.0));
            match dice.below(6) {
                0 if fact < self.bools && self.has_formulas => self.conjunct(dice),
                roll if fact < self.bools => Term::Truth(roll > 1),
                0 | 1 if self.has_stocks => {
                    needs.push(join(before.clone(), ">=", amount.clone()));
                    join(before, "-", amount)
                }
                _ if self.has_stocks => {
                    needs.push(join(before.clone(), "<", whole(4)));
                    join(before, "+", amount)
                }
                0 | 1 => join(join(before, "-", whole(1)), "max", whole(0)),
                _ => join(join(before, "+", whole(1)), "min", whole(4)),
            }
        };
        let effects = changed.into_iter().map(|fact| (fact, effect(fact))).collect();
        let mut cost = join(Term::Number(dice.below(3) as f32 * 0.3), "+", Term::Trait(dice.below(TRAITS)));
        if self.has_formulas && dice.below(6) == 0 {
            cost = join(cost, "+", Term::Fact(dice.below(self.bools + self.numbers)));
        }
        let place = (self.places > 0 && dice.below(2) == 0).then(|| dice.below(self.places));
        Action { needs: all(needs), effects, cost: join(whole(dice.below(9).div_ceil(2)), "*", cost), place }
    }
}

impl Model {
    pub fn random(recipe: Recipe, dice: &mut Dice) -> Self {
        let varied = recipe.bools + recipe.numbers;
        let mut actions: Vec<Action> = (0..3 * varied + dice.below(10)).map(|_| recipe.action(dice)).collect();
        let padding = varied..varied + recipe.padding;
        for action in actions.iter_mut().take(3) {
            action.effects.extend(padding.clone().map(|fact| (fact, Term::Truth(true))));
        }
        let mut goal: Vec<Term> = padding.clone().map(Term::Fact).collect();
        // Each fact is asked for once, so that few goals contradict themselves.
        for fact in 0..varied {
            goal.extend(match dice.below(8) {
                0 => Some(recipe.conjunct(dice)),
                1 | 2 => None,
                _ if fact >= recipe.bools => Some(join(Term::Fact(fact), ">=", whole(2 + dice.below(3)))),
                _ => Some(Term::Fact(fact)),
            });
        }
        Self {
            start: (0..padding.end).map(|_| f32::from(dice.below(6) == 0).into()).collect(),
            places: (0..recipe.places).map(|_| (dice.below(SIDE), dice.below(SIDE))).collect(),
            recipe,
            actions,
            goal: all(goal),
        }
    }

    /// A project with the goal `goal` and the map `field`.
    pub fn project(&self) -> String {
        let numbers = self.recipe.bools..self.recipe.bools + self.recipe.numbers;
        let traits = (0..TRAITS).map(|index| format!(r#""trait_{index}": (),"#));
        let facts = self.start.iter().enumerate().map(|(fact, value)| match numbers.contains(&fact) {
            true => format!(r#""fact_{fact}": Number({value}),"#),
            false => format!(r#""fact_{fact}": Bool({}),"#, value.0 != 0.0),
        });
        let places = self.places.iter().enumerate().map(|(index, cell)| format!(r#""place_{index}": {cell:?},"#));
        let actions = self.actions.iter().enumerate().map(|(index, action)| {
            let effects = action.effects.iter().map(|(fact, term)| format!(r#""fact_{fact}": "{}","#, term.text()));
            let at = action.place.map(|place| format!(r#"at: "place_{place}""#)).unwrap_or_default();
            let (needs, effects, cost) = (action.needs.text(), String::from_iter(effects), action.cost.text());
            format!("\"action_{index}\": (needs: \"{needs}\", effects: {{{effects}}}, cost: \"{cost}\", {at}),\n")
        });
        format!(
            r#"(traits: {{{}}}, blackboard: {{{}}}, maps: {{"field": (rows: {:?}, places: {{{}}})}},
            actions: {{{}}}, goals: {{"goal": "{}"}})"#,
            String::from_iter(traits),
            String::from_iter(facts),
            vec![".".repeat(SIDE); SIDE],
            String::from_iter(places),
            String::from_iter(actions),
            self.goal.text(),
        )
    }

    fn take(&self, action: &Action, (facts, cell): &State, traits: &[f32]) -> Option<(f64, State)> {
        if action.needs.value(facts, traits) == 0.0 {
            return None;
        }
        let mut after = facts.clone();
        action.effects.iter().for_each(|(fact, term)| after[*fact].0 = term.value(facts, traits));
        let to = action.place.map_or(*cell, |place| self.places[place]);
        let (across, down) = (to.0.abs_diff(cell.0), to.1.abs_diff(cell.1));
        let travel = across.abs_diff(down) as f64 + across.min(down) as f64 * std::f64::consts::SQRT_2;
        Some((f64::from(action.cost.value(facts, traits)) + travel, (after, to)))
    }

    /// The cost of the cheapest plan.
    pub fn cheapest(&self, traits: &[f32]) -> Option<f64> {
        let mut queue = BinaryHeap::from([Reverse((OrderedFloat(0.0), (self.start.clone(), (0, 0))))]);
        let mut done = HashSet::new();
        while let Some(Reverse((cost, state))) = queue.pop() {
            if self.goal.value(&state.0, traits) != 0.0 {
                return Some(cost.0);
            }
            if done.insert(state.clone()) {
                let steps = self.actions.iter().filter_map(|action| self.take(action, &state, traits));
                let fresh = steps.filter(|(_, next)| !done.contains(next));
                queue.extend(fresh.map(|(step, next)| Reverse((cost + step, next))));
            }
        }
        None
    }

    /// What the named actions cost, if they can run and reach the goal.
    pub fn replay(&self, actions: &[String], traits: &[f32]) -> Option<f64> {
        let (mut total, mut state) = (0.0, (self.start.clone(), (0, 0)));
        for name in actions.iter().filter(|name| *name != "travel") {
            let index: usize = name.strip_prefix("action_")?.parse().ok()?;
            let (cost, next) = self.take(&self.actions[index], &state, traits)?;
            (total, state) = (total + cost, next);
        }
        (self.goal.value(&state.0, traits) != 0.0).then_some(total)
    }
}
