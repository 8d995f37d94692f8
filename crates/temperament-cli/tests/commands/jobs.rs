//! A project with targets, places and reservations, as a designer questions it.

use serde_json::json;

use crate::common::{Answer, folder_with, run_in};

const CAMP: &str = r#"(
    blackboard: {"trees": Entities, "bed": Entity, "wood": Number(0), "axe": Bool(false), "fed": Bool(false)},
    fields: {"timber": Number(1), "rotten": Bool(false)},
    maps: {"camp": (rows: ["......"], places: {"tent": (0, 0), "well": (5, 0)})},
    actions: {
        "chop": (targets: "trees", at: "target", needs: "target.timber > 0 and not target.rotten", effects: {"wood": 1}),
        "cook": (needs: "wood > 0", effects: {"fed": true}),
        "sleep": (), "loaf": (),
    },
    goals: {"stocked": "wood > 0", "fed": "fed"},
    tactics: {
        "eat": (weight: 4, node: Plan("fed")),
        "rest": (weight: 3, targets: "bed", node: Reserve(at: "target", node: Do("sleep"))),
        "hew": (weight: 2, node: Sequence([Check("wood < 1"), Check("axe"), Do("loaf")])),
        "burn": (node: When(test: "wood > 0", node: Do("loaf"))),
    },
    characters: {"hand": (brain: Choose(tactics: ["eat", "rest", "hew", "burn"], otherwise: Do("loaf")))},
    scenarios: {"night": (
        length: 5,
        agents: {"ada": (character: "hand"), "bo": (character: "hand")},
        entities: {"cot": (at: (1, 0))},
        actions: {"sleep": Runs},
        script: [(0, Set("ada", "bed", "cot")), (0, Set("bo", "bed", "cot"))],
    )},
)"#;

fn ask(command: &str, options: &str) -> Answer {
    run_in(folder_with(&[("camp.ron", CAMP)]).path(), &format!("{command} ~ {options}"))
}

#[test]
fn a_plan_takes_its_targets_from_the_options() {
    let wood =
        "--goal stocked --map camp --from tent --set oak.position=2,0 --set trees=oak,elm --set elm.position=4,0";
    ask("plan", wood).exits(0).says("costs 3,").says("chop [oak]");
    for change in ["oak.timber=0", "oak.rotten=true"] {
        let plan = ask("plan", &format!("{wood} --set {change} --json")).exits(0).objects().remove(0);
        assert_eq!((&plan["cost"], &plan["steps"][1]["target"]), (&json!(5.0), &json!("elm")));
    }
    ask("plan", "--goal stocked").exits(1).complains("--set trees=a,b");
    for (change, words) in [
        ("oak.timber=lots", "`oak.timber` cannot hold `lots`"),
        ("oak.timbre=1", "timbre"),
        ("ash.timber=1", "ash.timber"),
        ("bed=oak,elm", "`bed` holds one entity"),
    ] {
        ask("plan", &format!("{wood} --set {change}")).exits(2).complains(words);
    }
}

#[test]
fn a_place_can_stand_for_a_cell() {
    ask("route", "--from tent --to well").exits(0).says("from 0,0 to 5,0 costs 5");
    ask("route", "--from tent --to wel").exits(2).complains("no place is named `wel`; the map has tent, well");
    ask("route", "--from 3 --to well").exits(2).complains("expected a column and a row");
}

#[test]
fn a_tactic_that_has_the_score_says_what_keeps_it_from_starting() {
    ask("explain", "--agent bo")
        .exits(0)
        .says("eat: score 4; it has no plan for fed")
        .says("rest [cot]: score 3; ada has reserved target at (1, 0)")
        .says("hew: score 2; its `Check` does not hold: axe false")
        .says("burn: score 1; its `When` does not hold: wood > 0 (wood 0)")
        .says("why not eat? it has the score, but it has no plan for fed");
}

#[test]
fn a_run_says_once_for_each_agent_that_there_is_no_plan() {
    let answer = ask("run", "").exits(0);
    assert!(answer.output.matches("starts loaf").count() > 3);
    assert_eq!(answer.output.matches("no plan reaches it").count(), 2);
}
