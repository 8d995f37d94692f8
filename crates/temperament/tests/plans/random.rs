//! On random problems with costs scaled by traits, a plan works and is as cheap as Dijkstra's, prepared or not. A
//! weighted plan keeps its bound, and neither slices nor earlier searches change an answer.

use crate::common::Dice;
use crate::model::{Model, Recipe, TRAITS};
use crate::plans_support::Desk;
use temperament::{Cell, PlanOutcome};

/// More can be asked for with the variable `PLAN_SEEDS`.
const SEEDS: u64 = 12;

/// Searches this long have gone on from the first, unguided phase.
const HARD: u64 = 100;

fn set_up(desk: &mut Desk, traits: &[f32], weight: f32) {
    for (index, &value) in traits.iter().enumerate() {
        desk.planner.set(desk.definitions.key(&format!("trait_{index}")).unwrap(), value).unwrap();
    }
    desk.planner.set_start(desk.definitions.map("field").unwrap(), Cell::new(0, 0)).unwrap();
    desk.planner.set_weight(weight);
}

fn check(recipe: Recipe) {
    let (mut found, mut hard) = (0, 0);
    for seed in 0..std::env::var("PLAN_SEEDS").map_or(SEEDS, |seeds| seeds.parse().unwrap()) {
        let dice = &mut Dice::new(seed);
        let model = Model::random(recipe, dice);
        let traits = [0; TRAITS].map(|_| dice.below(11) as f32 / 10.0);
        let cheapest = model.cheapest(&traits);
        for desk in &mut Desk::both(&model.project()) {
            for weight in [1.0, 1.5] {
                set_up(desk, &traits, weight);
                let answer = desk.plan();
                let context = format!("seed {seed}, weight {weight}, cheapest {cheapest:?}: {answer:?}");
                match (answer.outcome, cheapest) {
                    (PlanOutcome::Found { cost }, Some(cheapest)) => {
                        let replayed = model.replay(&answer.actions, &traits).expect(&context);
                        assert!((replayed - f64::from(cost)).abs() < 1e-3, "{context}");
                        assert!((answer.costs.iter().sum::<f32>() - cost).abs() < 1e-3, "{context}");
                        assert!(replayed <= cheapest * f64::from(weight) + 1e-3, "{context}");
                        found += 1;
                        hard += u64::from(answer.expanded > HARD);
                    }
                    (PlanOutcome::Satisfied, _) => assert_eq!(model.replay(&[], &traits), Some(0.0), "{context}"),
                    (outcome, _) => assert_eq!((outcome, cheapest), (PlanOutcome::Unreachable, None), "{context}"),
                }
                set_up(desk, &[1.0; TRAITS], 1.0);
                desk.plan();
                set_up(desk, &traits, weight);
                assert_eq!(desk.plan_in_slices(|| dice.below(4) as u64), answer, "{context}");
            }
        }
    }
    assert!(found >= SEEDS && hard >= 2, "the problems are too easy: {found} plans, {hard} of them hard");
}

#[test]
fn true_or_false_facts() {
    check(Recipe { bools: 12, ..Recipe::default() });
}

#[test]
fn more_than_64_facts() {
    check(Recipe { bools: 11, padding: 70, ..Recipe::default() });
}

#[test]
fn formulas_in_needs_effects_and_costs() {
    check(Recipe { bools: 11, has_formulas: true, ..Recipe::default() });
}

#[test]
fn clamped_numbers() {
    check(Recipe { bools: 6, numbers: 2, has_formulas: true, ..Recipe::default() });
}

#[test]
fn numbers_that_are_earned_and_spent() {
    check(Recipe { bools: 2, numbers: 3, has_stocks: true, ..Recipe::default() });
}

#[test]
fn places() {
    check(Recipe { bools: 9, places: 4, ..Recipe::default() });
}

#[test]
fn everything_at_once() {
    check(Recipe { bools: 4, numbers: 2, has_stocks: true, has_formulas: true, places: 3, padding: 66 });
}
