//! The goal search gives the cheapest plan, refuses an impossible goal at once and says why, keeps to its budget, and
//! does not allocate when warm.

use crate::plans_support::{Answer, Desk};
use temperament::PlanOutcome::{self, Found, OutOfBudget, Satisfied, Unreachable};

const CRAFTING: &str = include_str!("../samples/crafting.ron");

/// A project whose keys start false, or at 0 if their name is in `numbers`.
fn project(bools: &str, numbers: &str, actions: &str, goal: &str) -> String {
    let bools = bools.split_whitespace().map(|name| format!("{name:?}: Bool(false),"));
    let keys: String = bools.chain(numbers.split_whitespace().map(|name| format!("{name:?}: Number(0),"))).collect();
    format!(r#"(traits: {{"ease": ()}}, blackboard: {{{keys}}}, actions: {{{actions}}}, goals: {{"goal": {goal:?}}})"#)
}

fn crafting(goal: &str) -> String {
    CRAFTING.replace(&format!("{goal:?}:"), r#""goal":"#)
}

/// Checks the outcome with and without preparation, and returns the answer without.
#[track_caller]
fn expect(project: &str, outcome: PlanOutcome) -> Answer {
    let [plain, prepared] = Desk::both(project).map(|mut desk| desk.plan());
    assert_eq!((plain.outcome, prepared.outcome), (outcome, outcome));
    plain
}

#[track_caller]
fn expect_refusal(project: &str, missing: &[&str]) {
    let answer = expect(project, Unreachable);
    assert_eq!(answer.missing, missing);
    assert_eq!(answer.expanded, 0);
}

#[test]
fn a_goal_fact_may_be_spent_and_won_again() {
    let actions = r#"
        "mine": (effects: {"money": true}),
        "buy": (needs: "money", effects: {"money": false, "food": true})"#;
    let answer = expect(&project("money food", "", actions, "money and food"), Found { cost: 3.0 });
    assert_eq!(answer.actions, ["mine", "buy", "mine"]);
}

#[test]
fn a_goal_that_holds_needs_no_search() {
    let answer = expect(&project("hurt", "", r#""heal": (effects: {"hurt": false})"#, "not hurt"), Satisfied);
    assert_eq!((answer.expanded, answer.actions.len()), (0, 0));
}

const GOLD: &str = r#"
    "work": (effects: {"gold": "gold + 10"}),
    "heist": (effects: {"gold": "gold + 100"}, cost: 30),
    "hunt": (needs: "bow and gold >= 50", effects: {"fed": true})"#;

#[test]
fn a_missing_bow_is_named_without_a_search_though_gold_can_always_grow() {
    for goal in ["fed", "bow and gold >= 500", "fed or gold < 0 and false"] {
        let answer = expect(&project("bow fed", "gold", GOLD, goal), Unreachable);
        assert_eq!(answer.expanded, 0, "{goal}");
        assert!(answer.missing.contains(&"bow".to_owned()), "{goal}: {answer:?}");
    }
    expect_refusal(&project("bow fed", "gold", GOLD, "fed"), &["bow"]);
}

#[test]
fn a_billion_gold_runs_out_of_budget() {
    assert_eq!(expect(&project("bow fed", "gold", GOLD, "gold >= 1000000000"), OutOfBudget).expanded, 100_000);
}

#[test]
fn many_small_steps_may_beat_one_large() {
    let answer = expect(&project("bow fed", "gold", GOLD, "gold >= 100"), Found { cost: 10.0 });
    assert_eq!(answer.actions, ["work"; 10]);
}

#[test]
fn a_number_that_can_only_fall_is_named() {
    let actions = r#""spend": (effects: {"gold": "gold - 1"}), "buy": (needs: "gold >= 5", effects: {"bow": true})"#;
    expect_refusal(&project("bow", "gold", actions, "bow"), &["gold"]);
}

#[test]
fn things_that_need_each_other_are_both_named() {
    let actions = r#""lay": (needs: "hen", effects: {"egg": true}), "hatch": (needs: "egg", effects: {"hen": true})"#;
    let mut missing = expect(&project("hen egg", "", actions, "egg"), Unreachable).missing;
    missing.sort();
    assert_eq!(missing, ["egg", "hen"]);
}

#[test]
fn a_goal_that_only_a_search_can_refuse_is_unreachable() {
    let actions = r#"
        "go_in": (effects: {"inside": true, "outside": false}),
        "go_out": (effects: {"inside": false, "outside": true})"#;
    let answer = expect(&project("inside outside", "", actions, "inside and outside"), Unreachable);
    assert_eq!((answer.expanded, answer.missing.len()), (3, 2));
}

#[test]
fn one_action_may_meet_many_goal_facts_and_traits_may_push_costs_below_one() {
    let singles: String = ["a", "b", "c", "d"]
        .map(|fact| format!(r#""do_{fact}": (effects: {{"{fact}": true}}, cost: "1 - ease"),"#))
        .concat();
    let actions = singles
        + r#""prepare": (effects: {"ready": true}),
        "do_all": (needs: "ready", effects: {"a": true, "b": true, "c": true, "d": true})"#;
    for mut desk in Desk::both(&project("a b c d ready", "", &actions, "a and b and c and d")) {
        for (ease, cost, steps) in [(0.0, 2.0, 2), (0.75, 1.0, 4), (1.0, 0.0, 4)] {
            desk.planner.set(desk.definitions.key("ease").unwrap(), ease).unwrap();
            let answer = desk.plan();
            assert_eq!((answer.outcome, answer.actions.len()), (Found { cost }, steps));
        }
    }
}

#[test]
fn effects_read_the_state_before_the_action() {
    let actions = r#""fill": (effects: {"left": 3}), "swap": (effects: {"left": "right", "right": "left"})"#;
    let answer = expect(&project("", "left right", actions, "right == 3 and left == 0"), Found { cost: 2.0 });
    assert_eq!(answer.actions, ["fill", "swap"]);
}

#[test]
fn an_effect_that_is_not_finite_gives_zero() {
    let actions = r#""start": (effects: {"x": 1, "begun": true}),
        "break": (needs: "begun", effects: {"x": "clamp((x - x) / (x - x), 1, 2)"})"#;
    expect(&project("begun", "x", actions, "begun and x == 0"), Found { cost: 2.0 });
}

#[test]
fn an_action_with_a_negative_cost_is_left_out_with_a_warning() {
    for cost in ["ease - 1", "gold - 1", "1 / gold"] {
        let actions = format!(
            r#""cheat": (effects: {{"won": true}}, cost: "{cost}"), "play": (effects: {{"won": true}}, cost: 4),
            "earn": (effects: {{"gold": 1}}, cost: 9)"#
        );
        for mut desk in Desk::both(&project("won", "gold", &actions, "won")) {
            assert_eq!(desk.plan().actions, ["play"], "{cost}");
            assert_eq!(desk.planner.take_warnings().iter().count(), 1, "{cost}");
        }
    }
}

#[test]
fn a_chain_of_thousands_of_facts_fits_the_default_budget() {
    const LENGTH: usize = 2000;
    let facts: String = (0..=LENGTH).map(|fact| format!("fact_{fact} ")).collect();
    let step = |to: usize| format!(r#""step_{to}": (needs: "fact_{}", effects: {{"fact_{to}": true}}),"#, to - 1);
    let actions = (1..=LENGTH).rev().map(step).collect::<String>() + r#""start": (effects: {"fact_0": true})"#;
    expect(&project(&facts, "", &actions, &format!("fact_{LENGTH}")), Found { cost: 2001.0 });
}

const BUILDING: &str = r#"
    "chop": (effects: {"wood": "wood + 1"}, cost: "1 + ease"),
    "saw": (needs: "wood >= 2", effects: {"wood": "wood - 2", "planks": "planks + 1"}),
    "quarry": (effects: {"stone": "stone + 1"}, cost: 2),
    "work": (effects: {"gold": "gold + 5"}),
    "build": (
        needs: "planks >= 40 and stone >= 50 and gold >= 300",
        effects: {"planks": "planks - 40", "stone": "stone - 50", "gold": "gold - 300", "house": true},
    )"#;

fn building() -> String {
    project("house", "wood planks stone gold", BUILDING, "house")
}

#[test]
fn much_of_several_things_does_not_take_a_search_through_every_mixture() {
    let answer = expect(&building(), Found { cost: 80.0 * 1.5 + 40.0 + 100.0 + 60.0 + 1.0 });
    assert!(answer.expanded < 2000, "{}", answer.expanded);
}

#[test]
fn the_crafting_sample() {
    let answer = expect(&crafting("armed"), Found { cost: 32.0 });
    assert_eq!(answer.actions.len(), 13);
    assert!(answer.expanded < 500, "{}", answer.expanded);
    let [_, mut prepared] = Desk::both(&crafting("armed"));
    assert_eq!(prepared.plan().expanded, 13);
    expect_refusal(&crafting("enchanted"), &["gem"]);
}

#[test]
fn the_budget_is_exact() {
    let [mut desk, _] = Desk::both(&crafting("armed"));
    let whole = desk.plan();
    desk.planner.set_budget(whole.expanded);
    assert_eq!(desk.plan(), whole);
    desk.planner.set_budget(whole.expanded - 1);
    let short = desk.plan();
    assert_eq!((short.outcome, short.expanded, short.actions.len()), (OutOfBudget, whole.expanded - 1, 0));
}

#[test]
fn a_warm_planner_does_not_allocate() {
    let refused = project("bow fed", "gold", GOLD, "fed");
    for project in [crafting("armed"), crafting("enchanted"), building(), refused] {
        for Desk { definitions, mut planner } in Desk::both(&project) {
            let goal = definitions.goal("goal").unwrap();
            let mut frame = || {
                planner.plan(goal).unwrap();
                planner.begin(goal).unwrap();
                while planner.resume(7).is_none() {}
                std::hint::black_box(planner.steps().count());
            };
            assert!(allocation_counter::measure(&mut frame).count_total > 0);
            assert_eq!(allocation_counter::measure(&mut frame).count_total, 0);
        }
    }
}
