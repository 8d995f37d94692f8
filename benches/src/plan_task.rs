//! Planning tasks in a form that every library can take: true-or-false facts and whole costs.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Deserialize;

use crate::dice::Dice;

/// The small sample project, whose goal is `win`.
pub const SOLDIER: &str = include_str!("../projects/soldier.ron");

/// The sample project with many side routes, whose goal is `armed`.
pub const CRAFTING: &str = include_str!("../projects/crafting.ron");

/// A fact, by its index, and a value.
pub type Literal = (usize, bool);

/// One action of a task.
#[derive(Clone, Debug)]
pub struct Action {
    /// What must hold first.
    pub needs: Vec<Literal>,
    /// What holds afterwards.
    pub effects: Vec<Literal>,
    /// The cost before any trait scales it.
    pub cost: u32,
}

/// A start, a goal and the actions between them.
#[derive(Clone, Debug)]
pub struct Task {
    /// Each fact at the start.
    pub start: Vec<bool>,
    /// The actions.
    pub actions: Vec<Action>,
    /// What must hold at the end.
    pub goal: Vec<Literal>,
}

/// The size of a generated task.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    /// Things that can be made.
    pub facts: usize,
    /// Recipes; at least one for each thing.
    pub actions: usize,
    /// Tiers of things, each made from the one before.
    pub tiers: usize,
}

#[derive(Deserialize)]
struct Project {
    blackboard: BTreeMap<String, Key>,
    actions: BTreeMap<String, WrittenAction>,
    goals: BTreeMap<String, String>,
}

#[derive(Deserialize)]
enum Key {
    Bool(bool),
}

#[derive(Deserialize)]
struct WrittenAction {
    needs: String,
    effects: BTreeMap<String, bool>,
    cost: u32,
}

impl Task {
    /// Reads a sample project without the engine, so that a peer's answer is a check on ours.
    pub fn from_project(text: &str, goal: &str) -> Self {
        let project: Project = ron::from_str(text).expect("a sample has only facts, actions and goals");
        let fact = |name: &str| project.blackboard.keys().position(|key| key == name).expect("the fact is declared");
        let literal = |text: &str| text.strip_prefix("not ").map_or_else(|| (fact(text), true), |it| (fact(it), false));
        let condition = |text: &str| text.split(" and ").map(literal).collect();
        let action = |written: &WrittenAction| Action {
            needs: condition(&written.needs),
            effects: written.effects.iter().map(|(name, &value)| (fact(name), value)).collect(),
            cost: written.cost,
        };
        Self {
            start: project.blackboard.values().map(|&Key::Bool(value)| value).collect(),
            actions: project.actions.values().map(action).collect(),
            goal: condition(&project.goals[goal]),
        }
    }

    /// A seeded crafting tree whose goal is one thing of the last tier.
    ///
    /// A recipe uses up one thing of the tier before. Half of them also need a tool from the first tier.
    pub fn generated(size: Size, seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let per_tier = size.facts / size.tiers;
        let facts = per_tier * size.tiers;
        let mut recipe = |made: usize| {
            let mut action = Action { needs: Vec::new(), effects: vec![(made, true)], cost: 1 + dice.below(9) as u32 };
            if let Some(tier_before) = (made / per_tier).checked_sub(1) {
                let (material, tool) = (tier_before * per_tier + dice.below(per_tier), dice.below(per_tier));
                action.needs.push((material, true));
                action.effects.push((material, false));
                if dice.below(2) == 0 && tool != material {
                    action.needs.push((tool, true));
                }
            }
            action
        };
        let actions = (0..size.actions).map(|index| recipe(index % facts)).collect();
        Self { start: vec![false; facts], actions, goal: vec![(facts - 1, true)] }
    }

    /// A project with the goal `goal`, in which the trait `dislike_N` multiplies the cost of action N by 1 to 2.
    pub fn project_with_traits(&self) -> String {
        let condition = |literals: &[Literal]| {
            let named = literals.iter().map(|&(fact, value)| format!("{}fact_{fact}", if value { "" } else { "not " }));
            named.reduce(|all, next| format!("{all} and {next}")).unwrap_or_else(|| "true".to_owned())
        };
        let (mut traits, mut facts, mut actions) = (String::new(), String::new(), String::new());
        for (fact, value) in self.start.iter().enumerate() {
            _ = writeln!(facts, r#""fact_{fact}": Bool({value}),"#);
        }
        for (index, Action { needs, effects, cost }) in self.actions.iter().enumerate() {
            let effects: Vec<_> = effects.iter().map(|(fact, value)| format!(r#""fact_{fact}": {value}"#)).collect();
            let (needs, effects, cost) =
                (condition(needs), effects.join(", "), format!("{cost} * (1 + dislike_{index})"));
            _ = writeln!(traits, r#""dislike_{index}": (default: 0),"#);
            _ = writeln!(actions, r#""action_{index}": (needs: "{needs}", effects: {{{effects}}}, cost: "{cost}"),"#);
        }
        let goal = condition(&self.goal);
        format!(
            r#"(traits: {{{traits}}}, blackboard: {{{facts}}}, actions: {{{actions}}}, goals: {{"goal": "{goal}"}})"#
        )
    }

    /// For each action, a seeded value of its trait: a whole number of 256ths, so that peers can price it exactly.
    pub fn dislikes(&self, seed: u64) -> Vec<f32> {
        let mut dice = Dice::new(seed);
        self.actions.iter().map(|_| dice.below(257) as f32 / 256.0).collect()
    }
}
