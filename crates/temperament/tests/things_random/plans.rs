//! On random puzzles with entities, the planner agrees with a plain search, and a crowd does what the model says.

use std::time::Duration;

use temperament::{
    ActionId, Command, Crowd, Definitions, EntityId, GoalId, Outcome, PlanOutcome, PlannedStep, Planner, Value,
};

use crate::common::Dice;
use crate::model::{Bound, Puzzle, TARGET, THINGS, Truth};
use crate::puzzles::Recipe;
use crate::seeds;
use crate::spelling::{VARIABLES, entity};

const SEEDS: u64 = 150;

/// Puzzles that take the plain search more states are left out.
const MOST_STATES: usize = 400;

const EVERYTHING: Recipe = Recipe { most_picks: 3, moves_things: true, travels: true };

struct Case {
    puzzle: Puzzle,
    truth: Truth,
    definitions: Definitions,
    /// What a failure prints.
    context: String,
}

fn cases(recipe: Recipe, max_targets: usize) -> impl Iterator<Item = Case> {
    seeds(SEEDS).filter_map(move |seed| {
        let puzzle = Puzzle::random(recipe, seed);
        let (truth, text) = (puzzle.solve(MOST_STATES)?, puzzle.text(max_targets));
        let Puzzle { start, kinds, positions, arguments, .. } = puzzle;
        let context = format!(
            "seed {seed}, {truth:?}\n{text}\n{start:?}\nkinds {kinds:?}, at {positions:?}, arguments {arguments:?}"
        );
        let definitions = Definitions::from_text(&text).unwrap_or_else(|faults| panic!("{faults}\n{context}"));
        Some(Case { puzzle, truth, definitions, context })
    })
}

fn number_of(thing: Option<EntityId>) -> usize {
    thing.map_or(0, |thing| thing.0 as usize)
}

/// The order of a list is not in the model.
fn sorted(value: Value) -> Value {
    let Value::Entities(list) = value else { return value };
    let mut list = list.to_vec();
    list.sort_by_key(|thing| thing.0);
    list[..].into()
}

impl Case {
    fn planner(&self) -> Planner {
        let (puzzle, mut planner) = (&self.puzzle, Planner::new(&self.definitions, None).unwrap());
        for (thing, field, value) in puzzle.fields(&puzzle.start) {
            planner.set_field(thing, field, value).unwrap();
        }
        puzzle.keys(&puzzle.start).into_iter().for_each(|(key, value)| planner.set(key, value).unwrap());
        if puzzle.travels {
            planner.set_start(None, puzzle.position(0)).unwrap();
        }
        planner.set_arguments(&puzzle.arguments.map(entity)[..puzzle.parameters]);
        planner.set_budget(1_000_000);
        planner
    }

    fn index_of(&self, action: ActionId) -> usize {
        self.definitions.action_name(action).unwrap()[1..].parse().unwrap()
    }

    /// What the steps cost in the model, if each may be taken and they reach the goal.
    fn replay(&self, steps: &[PlannedStep]) -> Option<f64> {
        let (mut state, mut total) = (self.puzzle.start, 0.0);
        for step in steps.iter().filter(|step| step.action != ActionId::TRAVEL) {
            let mut bound: Bound = std::array::from_fn(|pick| number_of(step.picks().nth(pick)));
            bound[TARGET] = number_of(step.target);
            let (next, cost) = self.puzzle.step(&state, self.index_of(step.action), &bound)?;
            (state, total) = (next, total + cost);
        }
        self.puzzle.is_solved(&state).then_some(total)
    }

    /// Checks the verdict and the steps, whole and in slices. Gives a plan's cost above the cheapest, and its length.
    fn check_plan(&self, dice: &mut Dice) -> Option<(f64, usize)> {
        let (mut planner, goal) = (self.planner(), GoalId::named("goal"));
        let outcome = planner.plan(goal).unwrap();
        let (steps, expanded): (Vec<_>, _) = (planner.steps().collect(), planner.expanded());
        let context = format!("{}\n{outcome:?}: {steps:?}", self.context);

        planner.begin(goal).unwrap();
        let sliced = loop {
            let (before, slice) = (planner.expanded(), dice.below(4) as u64);
            let outcome = planner.resume(slice);
            assert!(planner.expanded() - before <= slice, "a slice was overspent: {context}");
            if let Some(outcome) = outcome {
                break outcome;
            }
        };
        assert_eq!((sliced, planner.expanded()), (outcome, expanded), "in slices: {context}");
        assert!(planner.steps().eq(steps.iter().copied()), "in slices: {context}");

        match (outcome, self.truth) {
            (PlanOutcome::Found { cost }, Truth::Cheapest(cheapest)) if cheapest > 0.0 => {
                let replayed = self.replay(&steps).unwrap_or_else(|| panic!("the plan does not work: {context}"));
                assert!((replayed - f64::from(cost)).abs() < 1e-3, "it costs {replayed}: {context}");
                assert!((steps.iter().map(|step| step.cost).sum::<f32>() - cost).abs() < 1e-3, "{context}");
                Some((replayed - cheapest, steps.iter().filter(|step| step.action != ActionId::TRAVEL).count()))
            }
            (PlanOutcome::Satisfied, Truth::Cheapest(0.0)) | (PlanOutcome::Unreachable, Truth::Unreachable) => None,
            _ => panic!("the verdict is wrong: {context}"),
        }
    }

    /// Lets every action succeed, and checks each against the model. Gives how many there were.
    fn follow(&self, expansions: u64) -> usize {
        let Self { puzzle, context, .. } = self;
        let (mut crowd, mut state) = (Crowd::new(self.definitions.clone(), 0), puzzle.start);
        let (agent, mut settings) = (crowd.spawn("solver").unwrap(), crowd.settings());
        settings.expansions_per_agent = expansions;
        crowd.configure(settings);
        for (thing, field, value) in puzzle.fields(&state) {
            crowd.add_entity(thing, "").unwrap();
            crowd.set_field(thing, field, value).unwrap();
        }
        puzzle.keys(&state).into_iter().for_each(|(key, value)| crowd.set(agent, key, value).unwrap());
        if puzzle.travels {
            crowd.set_position(agent, puzzle.position(0)).unwrap();
        }
        let (mut commands, mut taken, mut total) = (Vec::new(), Vec::new(), 0.0);
        for _ in 0..2000 {
            if puzzle.is_solved(&state) {
                break;
            }
            crowd.tick(Duration::from_millis(100));
            crowd.take_commands(&mut commands);
            for command in commands.drain(..) {
                let Command::Start { action, ticket, arguments, .. } = command else { continue };
                crowd.finish(ticket, Outcome::Success);
                if action == ActionId::TRAVEL {
                    continue;
                }
                let pick =
                    |name| if let Some(&Value::Entity(thing)) = arguments.get(name) { Some(thing) } else { None };
                let mut bound = VARIABLES.map(|name| number_of(pick(name)));
                bound[TARGET] = number_of(arguments.target());
                taken.push((self.index_of(action), bound));
                let step = puzzle.step(&state, self.index_of(action), &bound);
                let (next, cost) = step.unwrap_or_else(|| panic!("the last of {taken:?} is not allowed: {context}"));
                (state, total) = (next, total + cost);
                for (key, value) in puzzle.keys(&state) {
                    assert_eq!(sorted(crowd.get(agent, key).unwrap()), value, "after {taken:?}: {context}");
                }
                for (thing, field, value) in puzzle.fields(&state) {
                    assert_eq!(sorted(crowd.get_field(thing, field).unwrap()), value, "after {taken:?}: {context}");
                }
                let here = puzzle.travels.then(|| puzzle.position(state.here));
                assert_eq!(crowd.position(agent).unwrap(), here, "after {taken:?}: {context}");
            }
        }
        assert!(puzzle.is_solved(&state), "it stopped after {taken:?}: {context}");
        let is_cheapest = matches!(self.truth, Truth::Cheapest(cheapest) if (total - cheapest).abs() < 1e-3);
        assert!(is_cheapest, "{taken:?} cost {total}: {context}");
        taken.len()
    }
}

fn agrees_with_the_plain_search(recipe: Recipe) {
    let (mut dice, mut found, mut long, mut unreachable) = (Dice::new(0), 0, 0, 0);
    for case in cases(recipe, THINGS) {
        if let Some((excess, length)) = case.check_plan(&mut dice) {
            assert!(excess.abs() < 1e-3, "the plan costs {excess} too much: {}", case.context);
            (found, long) = (found + 1, long + u64::from(length >= 3));
        }
        unreachable += u64::from(case.truth == Truth::Unreachable);
    }
    let sample = format!("{found} plans, {long} of them long, and {unreachable} goals without");
    assert!(found >= SEEDS / 3 && long >= SEEDS / 15 && unreachable >= SEEDS / 10, "{sample}");
}

#[test]
fn targets_that_are_only_read() {
    agrees_with_the_plain_search(Recipe { most_picks: 0, moves_things: false, ..EVERYTHING });
}

#[test]
fn keys_lists_and_fields_that_steps_write() {
    agrees_with_the_plain_search(Recipe { most_picks: 0, ..EVERYTHING });
}

#[test]
fn several_picks() {
    agrees_with_the_plain_search(EVERYTHING);
}

#[test]
fn an_agent_that_is_nowhere() {
    agrees_with_the_plain_search(Recipe { most_picks: 2, travels: false, ..EVERYTHING });
}

#[test]
fn a_cut_to_one_target_may_cost_more_but_hides_no_plan() {
    let mut dice = Dice::new(0);
    for recipe in [Recipe { most_picks: 0, moves_things: false, ..EVERYTHING }, Recipe { most_picks: 2, ..EVERYTHING }]
    {
        let plans = cases(recipe, 1).filter_map(|case| case.check_plan(&mut dice));
        let dearer = plans.filter(|(excess, _)| *excess > 1e-3).count();
        assert!(dearer > 0, "the cut never mattered in {recipe:?}");
    }
}

#[test]
fn a_crowd_takes_the_cheapest_steps_and_leaves_the_world_as_the_model_does() {
    for recipe in [EVERYTHING, Recipe { most_picks: 0, travels: false, ..EVERYTHING }] {
        let solvable = cases(recipe, THINGS).filter(|case| case.truth != Truth::Unreachable);
        let steps: usize = solvable.zip([u64::MAX, 20].into_iter().cycle()).map(|(case, most)| case.follow(most)).sum();
        assert!(steps as u64 > SEEDS / 2, "only {steps} steps were taken");
    }
}
