//! Tasks from the International Planning Competition are solved at their published optimal cost.

mod plans_support;

use std::collections::BTreeSet;
use std::path::PathBuf;

use plans_support::Desk;
use serde::Deserialize;
use temperament::PlanOutcome;

#[derive(Deserialize)]
struct Task {
    facts: Vec<String>,
    init: BTreeSet<String>,
    goal: BTreeSet<String>,
    actions: Vec<Action>,
    optimal_cost: f32,
}

#[derive(Deserialize)]
struct Action {
    name: String,
    pre: BTreeSet<String>,
    add: BTreeSet<String>,
    del: BTreeSet<String>,
    cost: f32,
}

impl Task {
    fn project(&self) -> String {
        let all = |facts: &BTreeSet<String>| facts.iter().fold("true".to_owned(), |all, it| format!("{all} and {it}"));
        let facts = self.facts.iter().map(|fact| format!("{fact:?}: Bool({}),\n", self.init.contains(fact)));
        let actions = self.actions.iter().map(|Action { name, pre, add, del, cost }| {
            let effects: String = add.union(del).map(|fact| format!("{fact:?}: {},", add.contains(fact))).collect();
            format!("{name:?}: (needs: {:?}, effects: {{{effects}}}, cost: {cost}),\n", all(pre))
        });
        let (facts, actions, goal) = (String::from_iter(facts), String::from_iter(actions), all(&self.goal));
        format!(r#"(blackboard: {{{facts}}}, actions: {{{actions}}}, goals: {{"goal": {goal:?}}})"#)
    }

    /// What the named actions cost. Panics unless they can run and reach the goal.
    fn replay(&self, names: &[String]) -> f32 {
        let (mut state, mut cost) = (self.init.clone(), 0.0);
        for name in names {
            let action = self.actions.iter().find(|action| action.name == *name).unwrap();
            assert!(action.pre.is_subset(&state), "{name} cannot run");
            state = &(&state - &action.del) | &action.add;
            cost += action.cost;
        }
        assert!(self.goal.is_subset(&state), "the plan misses the goal");
        cost
    }
}

fn check(names: &[&str]) {
    let folder = PathBuf::from(std::env::var_os("TEMPERAMENT_DATA").expect("TEMPERAMENT_DATA is not set"));
    for name in names {
        let text = std::fs::read_to_string(folder.join(format!("planning/{name}.json"))).unwrap();
        let task: Task = serde_json::from_str(&text).unwrap();
        for mut desk in Desk::both(&task.project()) {
            desk.planner.set_budget(5_000_000);
            let start = std::time::Instant::now();
            let answer = desk.plan();
            println!("{name}: {} expansions in {:.2?}", answer.expanded, start.elapsed());
            assert_eq!(answer.outcome, PlanOutcome::Found { cost: task.optimal_cost }, "{name}");
            assert_eq!(task.replay(&answer.actions), task.optimal_cost, "{name}");
        }
    }
}

#[test]
#[ignore = "needs TEMPERAMENT_DATA"]
fn blocks() {
    check(&["blocks_4_0", "blocks_5_2", "blocks_6_2", "blocks_8_0"]);
}

#[test]
#[cfg(not(debug_assertions))]
#[ignore = "needs TEMPERAMENT_DATA"]
fn fourteen_blocks() {
    check(&["blocks_14_0"]);
}

#[test]
#[ignore = "needs TEMPERAMENT_DATA"]
fn depot() {
    check(&["depot_p01", "depot_p03"]);
}

#[test]
#[ignore = "needs TEMPERAMENT_DATA"]
fn elevators() {
    check(&["elevators_opt08_p01", "elevators_sat08_p01"]);
}

#[test]
#[ignore = "needs TEMPERAMENT_DATA"]
fn gripper() {
    check(&["gripper_prob01", "gripper_prob02", "gripper_prob03", "gripper_prob05"]);
}

#[test]
#[ignore = "needs TEMPERAMENT_DATA"]
fn logistics() {
    check(&["logistics00_4_0", "logistics00_5_0", "logistics00_5_2"]);
}

#[test]
#[ignore = "needs TEMPERAMENT_DATA"]
fn miconic() {
    check(&["miconic_s1_0", "miconic_s3_0", "miconic_s5_0", "miconic_s7_0"]);
}

#[test]
#[ignore = "needs TEMPERAMENT_DATA"]
fn transport() {
    check(&["transport_opt08_p01", "transport_opt08_p11", "transport_sat08_p01"]);
}
