//! Plans of hundreds of steps over numbers: the cheapest by counting, and a usable one by `settle_after`.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::time::Duration;

use crate::common::Dice;
use crate::plans_support::Desk;
use temperament::PlanOutcome::{Found, OutOfBudget};
use temperament::{Crowd, Definitions};

const FACTS: [&str; 7] = ["energy", "hunger", "ore", "ingots", "gold", "pick", "place"];
const ENERGY: usize = 0;
const HUNGER: usize = 1;
const ORE: usize = 2;
const INGOTS: usize = 3;
const GOLD: usize = 4;
const PICK: usize = 5;
const PLACE: usize = 6;

/// Energy and hunger are kept from 0 to this.
const FULL: i32 = 100;

/// A search that ends on exactly this many expansions has found its plan by counting.
const PLAIN_SEARCH: u64 = 2000;

type State = [i32; FACTS.len()];

struct Action {
    name: &'static str,
    least: Vec<(usize, i32)>,
    most: Vec<(usize, i32)>,
    adds: Vec<(usize, i32)>,
    cost: i32,
}

fn action(
    name: &'static str,
    least: &[(usize, i32)],
    most: &[(usize, i32)],
    adds: &[(usize, i32)],
    cost: i32,
) -> Action {
    Action { name, least: least.to_vec(), most: most.to_vec(), adds: adds.to_vec(), cost }
}

impl Action {
    fn take(&self, mut state: State) -> Option<State> {
        let fits = self.least.iter().all(|&(fact, least)| state[fact] >= least)
            && self.most.iter().all(|&(fact, most)| state[fact] <= most);
        for &(fact, amount) in &self.adds {
            state[fact] = if fact <= HUNGER { (state[fact] + amount).clamp(0, FULL) } else { state[fact] + amount };
        }
        fits.then_some(state)
    }

    fn ron(&self) -> String {
        let tests = [(&self.least, ">="), (&self.most, "<=")].into_iter().flat_map(|(all, sign)| {
            all.iter().map(move |&(fact, bound)| format!(" and {} {sign} {bound}", FACTS[fact]))
        });
        let effect = |&(fact, amount): &(usize, i32)| match (FACTS[fact], fact <= HUNGER, amount > 0) {
            (name, true, true) => format!(r#""{name}": "min({FULL}, {name} + {amount})","#),
            (name, true, false) => format!(r#""{name}": "max({name} - {}, 0)","#, -amount),
            (name, false, _) => format!(r#""{name}": Add({amount}),"#),
        };
        let (needs, effects): (String, String) = (tests.collect(), self.adds.iter().map(effect).collect());
        format!(r#""{}": (needs: "true{needs}", effects: {{{effects}}}, cost: {}),"#, self.name, self.cost)
    }
}

struct Economy {
    start: State,
    actions: Vec<Action>,
    gold: i32,
}

impl Economy {
    fn random(seed: u64, gold: i32) -> Self {
        let mut dice = Dice::new(seed);
        let mut one_of = |choices: &[i32]| choices[dice.below(choices.len())];
        let (effort, spare, batch, price) =
            (one_of(&[10, 20, 30]), one_of(&[0, 0, 20]), one_of(&[2, 3]), one_of(&[8, 14]));
        let (tiring, fit, fed) =
            ([(ENERGY, -effort), (HUNGER, 10)], (ENERGY, effort + spare), [(HUNGER, one_of(&[60, 90]))]);
        let (wear, uses) = if one_of(&[0, 1]) == 0 { (0, 1) } else { (-1, 5) };
        let actions = vec![
            action("sleep", &[], &[], &[(ENERGY, one_of(&[30, 50]))], one_of(&[2, 3])),
            action("eat", &[(GOLD, one_of(&[0, 1]))], &[], &[(HUNGER, -one_of(&[30, 40]))], 1),
            action("dig", &[fit], &fed, &[tiring[0], tiring[1], (ORE, 1)], one_of(&[1, 2])),
            action("mine", &[fit, (PICK, 1)], &fed, &[tiring[0], tiring[1], (ORE, 2), (PICK, wear)], 1),
            action("buy_pick", &[(GOLD, price)], &[(PICK, 0)], &[(GOLD, -price), (PICK, uses)], 1),
            action("smelt", &[(ORE, batch)], &[], &[(ORE, -batch), (INGOTS, 1)], one_of(&[1, 2])),
            action("sell_ore", &[(ORE, 1)], &[], &[(ORE, -1), (GOLD, one_of(&[1, 2]))], 1),
            action("sell_ingot", &[(INGOTS, 1)], &[], &[(INGOTS, -1), (GOLD, one_of(&[7, 10]))], 1),
        ];
        Self { start: [one_of(&[20, FULL]), one_of(&[0, 50]), 0, 0, 0, 0, 0], actions, gold }
    }

    /// Bed, table, mine and market lie along a road, and the miner can carry little. So some waste cannot be avoided.
    /// Some miners cannot sleep or eat until they must, and for them more is not always better.
    fn on_a_road(seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let mut one_of = |choices: &[i32]| choices[dice.below(choices.len())];
        let at = |place, mut action: Action| {
            action.least.push((PLACE, place));
            action.most.push((PLACE, place));
            action
        };
        let (effort, walk) = ((ENERGY, -one_of(&[15, 25])), (ENERGY, -one_of(&[1, 5])));
        let actions = vec![
            at(0, action("sleep", &[], &[(ENERGY, one_of(&[FULL, FULL, 20]))], &[(ENERGY, one_of(&[30, 50]))], 2)),
            at(1, action("eat", &[(HUNGER, one_of(&[0, 0, 70]))], &[], &[(HUNGER, -one_of(&[25, 40]))], 1)),
            at(2, action("mine", &[(ENERGY, 30)], &[(HUNGER, 75), (ORE, 0)], &[effort, (HUNGER, 15), (ORE, 1)], 2)),
            at(3, action("sell", &[(ORE, 1)], &[], &[(ORE, -1), (GOLD, 1)], 1)),
            action("nap", &[], &[], &[(ENERGY, 5)], 3),
            action("walk_out", &[], &[(PLACE, 2)], &[(PLACE, 1), walk], 1),
            action("walk_back", &[(PLACE, 1)], &[], &[(PLACE, -1), walk], 1),
        ];
        Self { start: [50, 25, 0, 0, 0, 0, 0], actions, gold: 16 }
    }

    fn ron(&self) -> String {
        let keys: String =
            FACTS.iter().zip(self.start).map(|(name, value)| format!("{name:?}: Number({value}),")).collect();
        let actions: String = self.actions.iter().map(Action::ron).collect();
        format!(r#"(blackboard: {{{keys}}}, actions: {{{actions}}}, goals: {{"goal": "gold >= {}"}})"#, self.gold)
    }

    /// What these steps cost, if they can be taken and reach the goal.
    fn cost_of(&self, steps: &[String]) -> Option<f32> {
        let (end, cost) = steps.iter().try_fold((self.start, 0), |(state, cost), name| {
            let action = self.actions.iter().find(|action| action.name == name)?;
            Some((action.take(state)?, cost + action.cost))
        })?;
        (end[GOLD] >= self.gold).then_some(cost as f32)
    }

    /// Dijkstra's search. Ore and ingots can be smelted and sold at any time, so no plan gains by hoarding them.
    fn cheapest(&self) -> f32 {
        let (mut open, mut best) = (BinaryHeap::from([Reverse((0, self.start))]), HashMap::new());
        loop {
            let Reverse((cost, state)) = open.pop().unwrap();
            if state[GOLD] >= self.gold {
                return cost as f32;
            }
            for (next, cost) in self.actions.iter().filter_map(|action| Some((action.take(state)?, cost + action.cost)))
            {
                if next[ORE] <= 4 && next[INGOTS] <= 1 && best.get(&next).is_none_or(|&known| cost < known) {
                    best.insert(next, cost);
                    open.push(Reverse((cost, next)));
                }
            }
        }
    }
}

/// 90 hides take 90 hunts. They use 360 of stamina and must leave 26, which takes 54 rests; and likewise 31 drinks.
const HUNT: &str = r#"(
    blackboard: {"stamina": Number(10), "thirst": Number(40), "hides": Number(0)},
    actions: {
        "rest": (effects: {"stamina": "stamina + 7"}),
        "drink": (needs: "stamina >= 15", effects: {"thirst": "thirst - 9"}),
        "hunt": (needs: "thirst <= 30 and stamina >= 30", effects: {"hides": Add(1), "stamina": Add(-4), "thirst": Add(3)}),
    },
    goals: {"goal": "hides >= 90"},
)"#;

#[test]
fn a_plan_of_hundreds_of_steps_is_the_cheapest_however_it_is_sliced() {
    for mut desk in Desk::both(HUNT) {
        let (whole, mut dice) = (desk.plan(), Dice::new(1));
        assert_eq!(whole.outcome, Found { cost: 175.0 });
        assert!(whole.expanded == PLAIN_SEARCH && !desk.planner.may_not_be_cheapest());
        assert_eq!(desk.plan_in_slices(|| dice.below(4) as u64), whole);
    }
}

#[test]
fn counted_plans_cost_what_a_plain_search_finds() {
    let mut counted = 0;
    for seed in 0..24 {
        let economy = Economy::random(seed, 70);
        let [mut desk, _] = Desk::both(&economy.ron());
        desk.planner.set_budget(12_000);
        let answer = desk.plan();
        if let Found { cost } = answer.outcome {
            assert_eq!((cost, economy.cost_of(&answer.actions)), (economy.cheapest(), Some(cost)), "seed {seed}");
            counted += u32::from(answer.expanded == PLAIN_SEARCH);
        }
    }
    assert!(counted >= 22, "{counted}");
}

#[test]
fn leaving_out_poorer_states_never_loses_the_cheapest_plan() {
    let mut expanded = Vec::new();
    for seed in 0..12 {
        let economy = Economy::on_a_road(seed);
        let [mut desk, _] = Desk::both(&economy.ron());
        let (answer, cheapest) = (desk.plan(), economy.cheapest());
        assert_eq!(answer.outcome, Found { cost: cheapest }, "seed {seed}");
        assert_eq!(economy.cost_of(&answer.actions), Some(cheapest), "seed {seed}");
        if seed == 0 {
            let mut dice = Dice::new(seed);
            assert_eq!(desk.plan_in_slices(|| dice.below(50) as u64), answer);
        }
        expanded.push(answer.expanded);
    }
    assert!(expanded.iter().all(|count| (PLAIN_SEARCH + 1..10_000).contains(count)), "{expanded:?}");
}

#[test]
fn a_search_that_settles_gives_a_plan_that_works_and_says_so() {
    for seed in 0..8 {
        let economy = Economy::random(seed, 300);
        let [mut desk, _] = Desk::both(&economy.ron());
        desk.planner.set_settle_after(100);
        let (whole, mut dice) = (desk.plan(), Dice::new(seed));
        let Found { cost } = whole.outcome else { panic!("seed {seed}: {:?}", whole.outcome) };
        assert_eq!(economy.cost_of(&whole.actions), Some(cost), "seed {seed}");
        assert!(desk.planner.may_not_be_cheapest());
        assert_eq!(desk.plan_in_slices(|| dice.below(50) as u64), whole, "seed {seed}");
    }
}

#[test]
fn counting_takes_nothing_from_the_budget_and_at_most_a_quarter_more() {
    // Each trip to the well fills one bucket at most, which no count of the steps shows.
    let project = r#"(
        blackboard: {"water": Number(0), "dough": Number(0), "loaves": Number(0), "flour": Number(0)},
        actions: {
            "draw": (needs: "water + dough < 1", effects: {"water": "water + 5"}),
            "spill": (needs: "water >= 1", effects: {"water": Add(-1)}),
            "mill": (effects: {"flour": Add(1)}),
            "knead": (needs: "water >= 2 and flour >= 1", effects: {"water": Add(-2), "flour": Add(-1), "dough": Add(1)}),
            "bake": (needs: "dough >= 1", effects: {"dough": Add(-1), "loaves": Add(1)}),
        },
        goals: {"goal": "loaves >= 400"},
    )"#;
    let [mut desk, _] = Desk::both(project);
    desk.planner.set_budget(4000);
    let mut spent = 0;
    let answer = desk.plan_in_slices(|| {
        spent += 1;
        1
    });
    assert_eq!((answer.outcome, answer.expanded), (OutOfBudget, 4000));
    assert!((4002..=5001).contains(&spent), "{spent}");
}

#[test]
fn an_agent_gets_the_same_plan_with_a_save_and_a_load_at_every_tick() {
    for (node, has_settled) in [(r#"Plan("goal")"#, false), (r#"Plan(goal: "goal", settle_after: 700)"#, true)] {
        let project = HUNT.replacen('(', &format!(r#"(characters: {{"miner": (brain: {node})}}, "#), 1);
        let [plain, loaded] = [false, true].map(|loads| {
            let mut crowd = Crowd::new(Definitions::from_text(&project).unwrap(), 1);
            let mut settings = crowd.settings();
            settings.expansions_per_tick = 700;
            crowd.configure(settings);
            let (miner, mut commands, mut ticks) = (crowd.spawn("miner").unwrap(), Vec::new(), 0);
            while commands.is_empty() && ticks < 60 {
                if loads {
                    crowd.restore(&crowd.save()).unwrap();
                }
                crowd.tick(Duration::from_millis(10));
                crowd.take_commands(&mut commands);
                ticks += 1;
            }
            (ticks, crowd.explain(miner).unwrap().plans.remove(0))
        });
        assert!(plain.0 > 1 && plain.1.steps.len() > 50, "{plain:?}");
        assert_eq!(plain.1.to_string().contains("may not be the cheapest"), has_settled);
        assert_eq!(plain, loaded);
    }
}

#[test]
fn sums_that_round_never_pass_a_dearer_plan_off_as_the_cheapest() {
    // The start, what the two actions add and cost, and the goal. In each, rounding saves steps.
    for (start, [small, large], costs, goal) in [
        (5000.1_f32, [10.0, 20.0], [10.0, 19.0], 55_000.1),
        (5000.0, [0.1, 1.0], [1.0, 9.995], 5500.0),
        (20_000_000.0, [3.0, 4.0], [2.0, 2.5], 20_012_000.0),
    ] {
        let project = format!(
            r#"(blackboard: {{"gold": Number({start})}}, goals: {{"goal": "gold >= {goal}"}}, actions: {{
                "small": (effects: {{"gold": Add({small})}}, cost: {}), "large": (effects: {{"gold": Add({large})}}, cost: {}),
            }})"#,
            costs[0], costs[1],
        );
        let steps = |gain: f32| {
            std::iter::successors(Some(start), |gold| Some(gold + gain)).take_while(|&gold| gold < goal).count() as f32
        };
        let one_action_only = f32::min(steps(small) * costs[0], steps(large) * costs[1]);
        let [mut desk, _] = Desk::both(&project);
        let outcome = desk.plan().outcome;
        assert!(
            matches!(outcome, Found { cost } if cost <= one_action_only) || outcome == OutOfBudget,
            "{start}: {outcome:?}"
        );
    }
}

#[test]
fn a_start_with_a_fraction_is_counted_too() {
    let [mut desk, _] = Desk::both(&HUNT.replace("Number(10)", "Number(10.3)").replace("Number(40)", "Number(39.7)"));
    assert_eq!(desk.plan().outcome, Found { cost: 175.0 });
}
