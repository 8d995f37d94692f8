//! The planner on its own, for a game that runs plans itself. A trait prices an action, so it changes the plan.
//!
//! ```text
//! honesty 0.9: chop_wood, chop_wood, sell_wood, buy_bread (cost 6)
//! honesty 0.1: steal_bread (cost 3)
//! ```

use temperament::{Definitions, PlanOutcome, Planner};

const PROJECT: &str = r#"(
    traits: {"honesty": ()},
    blackboard: {"wood": Number(0), "coins": Number(0), "fed": Bool(false)},
    actions: {
        "chop_wood": (effects: {"wood": "wood + 1"}, cost: 2),
        "sell_wood": (needs: "wood >= 2", effects: {"wood": "wood - 2", "coins": "coins + 5"}),
        "buy_bread": (needs: "coins >= 3", effects: {"coins": "coins - 3", "fed": true}),
        "steal_bread": (effects: {"fed": true}, cost: "1 + 20 * honesty"),
    },
    goals: {"supper": "fed"},
)"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let definitions = Definitions::from_text(PROJECT)?;
    let (honesty, supper) = (definitions.key("honesty")?, definitions.goal("supper")?);
    // Keep a planner and use it again: once warm, it does not allocate.
    let mut planner = Planner::new(&definitions, None)?;

    for level in [0.9, 0.1] {
        planner.set(honesty, level)?;
        match planner.plan(supper)? {
            PlanOutcome::Found { cost } => {
                let steps: Vec<_> = planner.steps().filter_map(|step| definitions.action_name(step.action)).collect();
                println!("honesty {level}: {} (cost {cost})", steps.join(", "));
            }
            other => println!("honesty {level}: {other:?}"),
        }
    }
    Ok(())
}
