//! The commands know copies and agents that are spawned in mid-run.

use crate::common::{folder_with, run_in};

const PASTURE: &str = r#"(
    traits: {"nerve": ()},
    actions: {"graze": (), "hunt": ()},
    characters: {"beast": (brain: Fallback([When(test: "nerve > 0.8", node: Do("hunt")), Do("graze")]))},
    scenarios: {"pasture": (
        length: 3,
        actions: {"graze": Runs, "hunt": Runs},
        agents: {"sheep": (character: "beast", count: 3), "wolf": (character: "beast", traits: {"nerve": 0.9})},
        script: [(1, Spawn("wolf")), (1.5, Doing("wolf", "hunt")), (1.5, Doing("sheep", "graze"))],
    )},
)"#;

#[test]
fn every_command_follows_the_cast() {
    let folder = folder_with(&[("p.ron", PASTURE)]);
    let run = |line: &str| run_in(folder.path(), line);
    run("test ~/p.ron").exits(0);
    run("run ~/p.ron --record ~/all.rec --report ~/all.html").exits(0).says("wolf     Spawn(\"wolf\")");
    run("replay ~/all.rec").exits(0).says("wolf");
    run("run ~/p.ron --until 0.5 --save ~/early.save").exits(0);
    run("run ~/p.ron --load ~/early.save").exits(0).says("wolf     Spawn(\"wolf\")");
    run("explain ~/p.ron --agent wolf --at 1").exits(0).says("hunt");
    run("explain ~/p.ron --agent wolf --at 0.5").exits(2).complains("has not been spawned");
    run("explain ~/p.ron --agent sheep_2").exits(0).says("graze");
    run("explain ~/p.ron --agent sheep").exits(2).complains("sheep_1 to sheep_3");
    run("sweep ~/p.ron --agent sheep --trait nerve=0,1").exits(0).says("1,,sheep_3,action,hunt,1,3,");
    run("sweep ~/p.ron --agent wolf --trait nerve=0.1").says("0.1,,wolf,action,graze,1,2,");
}

const AMBUSH: &str = r#"(
    blackboard: {"foe": Entity},
    emotions: {"fear": ()},
    events: {"bang": (emotions: {"fear": 0.5})},
    actions: {"graze": (), "hunt": ()},
    characters: {"sheep": (brain: Do("graze")), "wolf": (brain: Do("hunt"))},
    scenarios: {
        "ambush": (
            length: 2,
            agents: {"dolly": (character: "sheep"), "wolf": (character: "wolf")},
            script: [(1, Spawn("wolf")), (1, Event("wolf", "bang"))],
        ),
        "early": (
            length: 2,
            agents: {"dolly": (character: "sheep"), "wolf": (character: "wolf")},
            script: [(0, Set("dolly", "foe", "wolf")), (0.5, Doing("dolly", "hunt", "wolf")), (1, Spawn("wolf"))],
        ),
    },
)"#;

#[test]
fn bench_names_the_dear_formulas_and_what_keeps_each_character_awake() {
    let text = r#"(actions: {"idle": ()},
tactics: {"fidget": (weight: "0.5 + time / 100", node: Do("idle")), "sit": (weight: 0.1, node: Do("idle"))},
characters: {"restless": (brain: Choose(tactics: ["fidget", "sit"])), "still": (brain: Do("idle"))},
scenarios: {"s": (length: 2, agents: {"r": (character: "restless"), "s": (character: "still")})})"#;
    let folder = folder_with(&[("p.ron", text)]);
    let rows = run_in(folder.path(), "bench ~/p.ron --agents 10 --json").exits(0).objects();
    let of_kind = |kind: &'static str| rows.iter().filter(move |row| row["kind"] == kind);
    let formula = of_kind("formula").find(|row| row["formula"] == "0.5 + time / 100").unwrap();
    assert_eq!((&formula["tactic"], &formula["line"]), (&"fidget".into(), &2.into()));
    assert!(of_kind("scoring").any(|row| row["tactic"] == "fidget"));
    let first_cause = |character| of_kind("awake").find(|row| row["character"] == character).unwrap();
    assert_eq!(first_cause("restless")["cause"], "`0.5 + time / 100` reads the time");
    assert_eq!(first_cause("restless")["all_thinks"], first_cause("restless")["ticks"]);
    assert!(first_cause("still")["all_thinks"].as_u64() < first_cause("still")["ticks"].as_u64());
    run_in(folder.path(), "bench ~/p.ron --agents 10").says("restless thinks in 100% of ticks").says("p.ron:2:");
}

#[test]
fn an_agent_that_comes_late_is_named_narrated_and_copied() {
    let folder = folder_with(&[("p.ron", AMBUSH)]);
    let run = |line: &str| run_in(folder.path(), line);
    run("run ~/p.ron --scenario early").says("`wolf` has not been spawned").says("doing hunt [wolf]");
    run("run ~/p.ron --scenario ambush").exits(0).says("event bang: fear 0 → 0.5");
    run("bench ~/p.ron --scenario ambush --agents 10").exits(0).says("with 10 agents").says("wolf: Do(hunt)");
}

#[test]
fn bench_says_what_a_parameter_and_a_manner_stand_for() {
    let text = r#"(manner: {"max_words": Number(9)}, actions: {"hail": (manner: true, instant: true)},
blackboard: {"a": Number(1), "b": Number(2)},
trees: {"test": Check("$n < time + 9"), "pass_on": Tree("test", {"n": "$m"})},
characters: {"c": (brain: Sequence([Tree("test", {"n": "a"}), Do("hail"), Tree("pass_on", {"m": "b + 1"})]))},
scenarios: {"s": (length: 2, agents: {"c": (character: "c")})})"#;
    let folder = folder_with(&[("p.ron", text)]);
    let rows = run_in(folder.path(), "bench ~/p.ron --agents 2 --json").exits(0).objects();
    let reads =
        |formula: &str| rows.iter().find(|row| row["formula"] == formula).map(|row| row["reads_per_think"].as_f64());
    assert_eq!(reads("$n < time + 9, with $n = a or b + 1"), Some(Some(2.0)), "{rows:?}");
    assert_eq!(reads("the limits on manner"), Some(Some(1.0)), "{rows:?}");
}
