//! `plan` and `route`.

use serde_json::{Value, json};

use crate::common::{folder_with, run, run_in};

const YARD: &str = "type octile\nheight 3\nwidth 5\nmap\n...@.\n.@.@.\n...@.\n";

fn steps(plan: &Value) -> String {
    let steps = plan["steps"].as_array().unwrap().iter();
    steps.map(|step| format!("{} {}", step["action"].as_str().unwrap(), step["cost"])).collect::<Vec<_>>().join(", ")
}

#[test]
fn the_samples_plan_as_their_comments_say() {
    let plan = |line: &str| run(&format!("plan samples/{line} --json")).exits(0).objects().remove(0);
    let bold = plan("heist.ron --goal rich --character bold --map bank --from 1,4");
    assert_eq!((steps(&bold).as_str(), &bold["cost"]), ("travel 13.1, blow_door 3.0, take_gold 1.0", &json!(17.1)));
    let wary = plan("heist.ron --goal rich --character wary --map bank --from 1,4");
    assert_eq!((steps(&wary).as_str(), &wary["cost"]), ("travel 18.0, pick_lock 5.0, take_gold 1.0", &json!(24.0)));
    for (line, cost, length) in [("crafting.ron --goal armed", 32.0, 13), ("soldier.ron --goal win", 4.0, 4)] {
        let found = plan(line);
        assert_eq!((&found["outcome"], &found["cost"]), (&json!("found"), &json!(cost)));
        assert_eq!(found["steps"].as_array().unwrap().len(), length);
    }
}

#[test]
fn each_outcome_of_a_plan_has_its_name_and_status() {
    for (line, outcome, status, words) in [
        ("crafting.ron --goal enchanted", "unreachable", 1, "nothing gives gem"),
        ("crafting.ron --goal armed --budget 2", "out_of_budget", 1, "--budget"),
        ("crafting.ron --goal armed --settle-after 1", "found", 0, "may not be the cheapest"),
        ("crafting.ron --goal armed --set sword=true", "satisfied", 0, "already holds"),
        ("heist.ron --goal rich --set neuroticism=0 --set fear=0", "found", 0, "blow_door"),
    ] {
        assert_eq!(run(&format!("plan samples/{line} --json")).exits(status).objects()[0]["outcome"], outcome);
        run(&format!("plan samples/{line}")).exits(status).says(words).complains("travel is free");
    }
}

#[test]
fn a_plan_that_lacks_a_position_says_how_to_give_one() {
    let project = r#"(blackboard: {"enemy": Position, "home": Position, "rested": Bool(false), "fed": Bool(false), "rich": Bool(false)},
        values: {"table": "home"},
        actions: {"nap": (at: "home", effects: {"rested": true}), "eat": (at: "table", effects: {"fed": true})},
        goals: {"rest": "rested", "dine": "fed", "earn": "rich"})"#;
    let folder = folder_with(&[("nap.ron", project)]);
    let plan = |rest: &str| run_in(folder.path(), &format!("plan ~/nap.ron --goal {rest}"));
    plan("rest").exits(1).complains("--set home=X,Y");
    plan("rest --set home=1,2").exits(0).says("nap");
    plan("dine")
        .exits(1)
        .complains("`table`, which has no position at the start; use --set for the keys that it reads");
    plan("dine --set home=1,2").exits(0).says("eat");
    let unrelated = plan("earn").exits(1);
    assert!(!unrelated.errors.contains("position"), "{}", unrelated.errors);
}

#[test]
fn plan_and_route_draw_the_way() {
    let corridor = "██• • • • • • • • • • • • • ██";
    run("plan samples/heist.ron --goal rich --character wary --map bank --from 1,4").exits(0).says(corridor);
    run("route samples/heist.ron --character wary --from 1,4 --to 13,4").exits(0).says(corridor).says("costs 18");
    run("route samples/heist.ron --character bold --from 1,4 --to 13,4").exits(0).says("██@ •░•░").says("costs 13.1");
}

#[test]
fn a_map_of_any_shape_is_drawn_within_a_screen_with_both_ends() {
    for (width, height) in [(1, 2), (38, 38), (39, 5), (76, 76), (77, 3), (3, 77), (500, 300), (2, 900), (900, 2)] {
        let rows = (".".repeat(width) + "\n").repeat(height);
        let folder = folder_with(&[("a.map", &format!("type octile\nheight {height}\nwidth {width}\nmap\n{rows}"))]);
        let answer = run_in(folder.path(), &format!("route ~/a.map --from 0,0 --to {},{}", width - 1, height - 1));
        let picture: Vec<_> = answer.output.lines().filter(|line| line.contains('│')).collect();
        assert!(picture.len() <= 38 && picture.iter().all(|line| line.chars().count() <= 80), "{}", answer.output);
        assert!(picture[0].contains('@') && picture[picture.len() - 1].contains('X'), "{}", answer.output);
    }
}

#[test]
fn each_outcome_of_a_route_has_its_name_and_status() {
    let folder = folder_with(&[("yard.map", YARD)]);
    let route = |ends: &str, status| {
        run_in(folder.path(), &format!("route ~/yard.map --json {ends}")).exits(status).objects().remove(0)
    };
    assert_eq!(route("--from 0,0 --to 2,1", 0)["cells"], json!([[0, 0], [1, 0], [2, 0], [2, 1]]));
    assert_eq!(route("--from 0,0 --to 0,0", 0)["cost"], 0.0);
    assert_eq!(route("--from 0,0 --to 1,1", 1)["outcome"], "unreachable");
    assert_eq!(route("--from 0,0 --to 4,0", 1)["outcome"], "unreachable");
}

#[test]
fn a_scenario_file_is_answered_in_order_and_its_faults_have_positions() {
    let good = "version 1\r\n0\tmy yard.map\t5\t3\t0\t0\t4\t0\t0\r\n\r\n0 yard.map 5 3 0 0 2 2 4.0\r\n";
    let bad = "version 1\n0 yard.map 5 3 0 0 2 2 4\n0 yard.map 5 3 0 -1 2 2 4\n";
    let folder =
        folder_with(&[("yard.map", YARD), ("good", good), ("bad", bad), ("bad.map", &YARD.replace(".@.@", ".?.@"))]);
    let run = |line| run_in(folder.path(), line);
    let answers = run("route ~/yard.map --scen ~/good --json").exits(0).objects();
    assert_eq!((answers.len(), &answers[0]["outcome"], &answers[1]["cost"]), (2, &json!("unreachable"), &json!(4.0)));
    run("route ~/yard.map --scen ~/good").exits(0).says("Found 1 of 2 routes");
    run("route ~/yard.map --scen ~/bad").exits(1).complains("bad:3:18");
    run("route ~/bad.map --scen ~/good").exits(1).complains("bad.map:6:2");
}

#[test]
fn a_scenario_file_may_have_any_line_ends_and_encoding() {
    let text = "version 1\n0 é.map 5 3 0 0 2 2 4\n0 é.map 5 3 0 0 0 0 0\n";
    let folder = folder_with(&[("yard.map", YARD)]);
    let forms: [Vec<u8>; 4] = [
        text.replace('\n', "\r").into(),
        text.replacen('\n', "\r", 2).into(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.chars().map(|letter| letter as u8).collect(),
    ];
    for bytes in forms {
        std::fs::write(folder.path().join("a.scen"), bytes).unwrap();
        run_in(folder.path(), "route ~/yard.map --scen ~/a.scen").exits(0).says("Found 2 of 2 routes");
    }
}
