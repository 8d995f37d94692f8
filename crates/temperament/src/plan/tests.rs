//! Plans are as cheap as those of a plain Dijkstra search, whatever the preparation and the slices.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use ordered_float::OrderedFloat;

use super::*;
use crate::formula::{Binary, Formula, Interval, Slot, Unary};

struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }
}

fn read(slot: usize) -> Formula {
    Formula::read(Slot(slot as u32))
}

fn number(value: usize) -> Formula {
    Formula::constant(value as f32)
}

fn all(parts: impl Iterator<Item = Formula>) -> Formula {
    parts.reduce(|a, b| a.binary(Binary::And, &b)).unwrap_or(number(1))
}

fn random_spec(dice: &mut Dice) -> DomainSpec {
    let (bools, is_plain) = (6 + dice.below(6), dice.below(3) == 0);
    let (numbers, places) = if is_plain { (0, 0) } else { (dice.below(3), dice.below(2) * 3) };
    let has_stocks = numbers > 0 && dice.below(3) > 0;
    let bools = if has_stocks { bools / 2 } else { bools };
    let facts = bools + numbers;
    let literal = |dice: &mut Dice| {
        let fact = read(dice.below(bools));
        if dice.below(4) == 0 { fact.unary(Unary::Not) } else { fact }
    };
    let conjunct = |dice: &mut Dice| match dice.below(8) {
        0 if !is_plain => literal(dice).binary(Binary::Or, &literal(dice).binary(Binary::And, &literal(dice))),
        1 if numbers > 0 => read(bools + dice.below(numbers)).binary(Binary::GreaterOrEqual, &number(dice.below(4))),
        3 | 4 if has_stocks => read(bools + dice.below(numbers)).binary(Binary::Greater, &number(dice.below(5))),
        5 if has_stocks && dice.below(3) == 0 => read(bools + dice.below(numbers)).binary(Binary::Less, &number(1)),
        2 if dice.below(4) == 0 => read(facts).binary(Binary::Greater, &Formula::constant(0.2)),
        _ => literal(dice),
    };
    let action = |dice: &mut Dice| {
        let mut needs = all((0..dice.below(3)).map(|_| conjunct(dice)));
        let mut effects = Vec::new();
        for _ in 0..1 + dice.below(3) {
            let fact = dice.below(facts);
            if effects.iter().any(|(other, _)| *other == fact) {
                continue;
            }
            let effect = match dice.below(6) {
                roll if fact >= bools && has_stocks => {
                    let amount = Formula::constant((1 + dice.below(4)) as f32 * 0.5);
                    let (guard, bound, change) = if roll < 2 {
                        (Binary::GreaterOrEqual, &amount, Binary::Subtract)
                    } else {
                        (Binary::Less, &number(5), Binary::Add)
                    };
                    needs = needs.binary(Binary::And, &read(fact).binary(guard, bound));
                    read(fact).binary(change, &amount)
                }
                0 | 1 if fact >= bools => {
                    read(fact).binary(Binary::Subtract, &number(1)).binary(Binary::Max, &number(0))
                }
                _ if fact >= bools => read(fact).binary(Binary::Add, &number(1)).binary(Binary::Min, &number(3)),
                0 if !is_plain => conjunct(dice),
                roll => number(usize::from(roll > 2)),
            };
            effects.push((fact, effect));
        }
        let mut cost = read(facts + dice.below(2)).binary(Binary::Add, &Formula::constant(0.3));
        if !is_plain && dice.below(6) == 0 {
            cost = cost.binary(Binary::Add, &read(dice.below(facts)));
        }
        let place = (places > 0 && dice.below(2) == 0).then(|| dice.below(places));
        ActionSpec { needs, effects, cost: cost.binary(Binary::Multiply, &number(dice.below(9).div_ceil(2))), place }
    };
    DomainSpec {
        facts: (0..facts).map(|fact| if fact < bools { FactKind::Bool } else { FactKind::Number }).collect(),
        constants: vec![Interval::UNIT; 2],
        actions: (0..15 + dice.below(20)).map(|_| action(dice)).collect(),
        goal: all((0..3 + dice.below(5)).map(|_| conjunct(dice))),
        places,
    }
}

fn dijkstra(spec: &DomainSpec, query: &Query) -> Option<f64> {
    let start: Vec<_> = query.values.iter().map(|&value| OrderedFloat(value)).collect();
    let mut queue = BinaryHeap::from([Reverse((OrderedFloat(0.0), start, spec.places))]);
    let mut seen = HashSet::new();
    while let Some(Reverse((cost, state, at))) = queue.pop() {
        let value = |formula: &Formula| formula.evaluate(|slot| state[slot.index()].0);
        if !seen.insert((state.clone(), at)) {
            continue;
        }
        if value(&spec.goal) != 0.0 {
            return Some(cost.0);
        }
        for (action, _) in spec.actions.iter().zip(query.usable).filter(|(it, ok)| **ok && value(&it.needs) != 0.0) {
            let mut next = state.clone();
            action.effects.iter().for_each(|(fact, effect)| next[*fact].0 = value(effect));
            let step = value(&action.cost) + action.place.map_or(0.0, |to| query.travel[at * spec.places + to]);
            if step.is_finite() {
                queue.push(Reverse((cost + f64::from(step), next, action.place.unwrap_or(at))));
            }
        }
    }
    None
}

#[test]
fn plans_are_as_cheap_as_dijkstras() {
    let (mut search, mut long_searches) = (Search::default(), 0);
    for seed in 0..100 {
        let dice = &mut Dice(seed);
        let spec = random_spec(dice);
        let mut domain = Domain::new(spec.clone());
        let mut values: Vec<f32> = spec.facts.iter().map(|_| f32::from(dice.below(4) == 0)).collect();
        values.extend([0; 2].map(|_| dice.below(100) as f32 / 99.0));
        let usable: Vec<bool> =
            (0..spec.actions.len()).map(|it| dice.below(12) > 0 && domain.is_relevant(it)).collect();
        let way = |dice: &mut Dice| if dice.below(8) == 0 { f32::INFINITY } else { dice.below(9) as f32 * 0.7 };
        let travel: Vec<f32> = (0..(spec.places + 1) * spec.places).map(|_| way(dice)).collect();
        let mut query = Query { values: &values, usable: &usable, travel: &travel, weight: 1.0 };
        let all_usable = vec![true; usable.len()];
        if spec.places == 0 && seed % 2 == 0 {
            query.usable = &all_usable;
        }
        let cheapest = dijkstra(&spec, &query);
        for round in 0..4 {
            if round == 2 {
                domain.prepare();
            }
            query.weight = [1.0, 1.5][round % 2];
            search.begin(&domain, &query);
            let progress = search.resume(&domain, u64::MAX);
            let whole = (progress, search.expanded(), search.steps().to_vec());
            long_searches += usize::from(search.expanded() > 200);
            if let Some(cheapest) = cheapest {
                let (cost, steps) = (search.cost(), whole.2.iter().map(|step| step.action).collect::<Vec<_>>());
                assert!(f64::from(cost) <= cheapest * f64::from(query.weight) + 1e-4, "seed {seed}, round {round}");
                assert_eq!(domain.check(&query, &steps, &mut search), Some(cost), "seed {seed}, round {round}");
            } else {
                assert_eq!(progress, Progress::Unreachable, "seed {seed}, round {round}");
            }
            let mut sliced = Search::default();
            sliced.begin(&domain, &query);
            while sliced.resume(&domain, dice.below(3) as u64) == Progress::Paused {}
            assert_eq!((sliced.resume(&domain, 0), sliced.expanded(), sliced.steps().to_vec()), whole, "seed {seed}");
        }
    }
    assert!(long_searches > 0, "only {long_searches} searches went on to use landmarks");
}
