//! `plan` with picks, a goal's arguments and objects.

use serde_json::json;

use crate::common::{Answer, folder_with, run_in};

const SHED: &str = r#"(
    needs: {"tiredness": (rate: 0.01)},
    blackboard: {"chests": Entities, "held": Entity, "logs": Number(0)},
    fields: {"contents": Entities, "is_sharp": Bool(false), "is_open": Bool(false), "key": Entity},
    objects: {"bed": {"sleep": (node: Wait(1), meets: {"tiredness": 0.5})}},
    actions: {
        "take": (picks: {"chest": "chests", "tool": "chest.contents"}, effects: {"held": "tool"}),
        "fell": (needs: "held.is_sharp", effects: {"logs": "logs + 1"}),
        "open": (targets: "chests", needs: "exists(held) and held == target.key", effects: {"target.is_open": true}),
    },
    goals: {
        "stocked": (params: {"spare": Number(1), "least": Number(0)}, test: "logs >= least + spare"),
        "opened": (params: {"box": Entity}, test: "box.is_open"),
        "rested": "tiredness < 0.2",
    },
    characters: {"logger": (brain: Fallback([Plan("stocked"), Plan("opened"), Plan("rested")]))},
)"#;

const STOCK: &str =
    "--set chests=bin,crate --set bin.contents=broom --set crate.contents=axe,pin --set axe.is_sharp=true";

fn plan(line: &str) -> Answer {
    run_in(folder_with(&[("shed.ron", SHED)]).path(), &format!("plan ~/shed.ron {line}"))
}

#[test]
fn each_step_names_its_picks() {
    plan(&format!("--goal stocked {STOCK}")).exits(0).says("1  take (chest: crate, tool: axe)  1");
    assert_eq!(
        plan(&format!("--goal stocked {STOCK} --json")).exits(0).objects()[0]["steps"],
        json!([
            {"action": "take", "cost": 1.0, "picks": {"chest": "crate", "tool": "axe"}},
            {"action": "fell", "cost": 1.0},
        ])
    );
}

#[test]
fn arguments_go_by_name_and_the_rest_keep_their_defaults() {
    plan(&format!("--goal stocked {STOCK} --argument least=3")).exits(0).says("in 5 steps");
    plan(&format!("--goal stocked {STOCK} --argument least=3 --argument spare=0")).exits(0).says("in 4 steps");
    plan(&format!("--goal stocked {STOCK} --argument spare=5 --argument spare=0")).exits(0).says("already holds");
}

#[test]
fn an_argument_may_name_an_entity_or_make_one_up() {
    let opened = plan(&format!("--goal opened {STOCK} --set bin.key=pin --argument box=bin"));
    opened.exits(0).says("take (chest: crate, tool: pin)").says("open [bin]");
    plan("--goal opened --argument box=safe --set safe.is_open=true").exits(0).says("already holds");
}

#[test]
fn a_wrong_argument_or_field_is_wrong_usage() {
    for (line, words) in [
        ("stocked --argument most=3", "`stocked` has no parameter `most`; it has spare, least"),
        ("rested --argument most=3", "it has none"),
        ("stocked --argument least=many", "`least` holds a number, not `many`"),
        ("stocked --argument least", "expected NAME=VALUE"),
        ("opened --argument box=a,b", "`box` holds one entity"),
        ("stocked --set chests=bin --set bin.key=a,b", "`bin.key` cannot hold `a,b`"),
    ] {
        plan(&format!("--goal {line}")).exits(2).complains(words);
    }
}

#[test]
fn an_entity_in_the_list_of_a_kind_is_such_an_object() {
    plan("--goal rested --set tiredness=0.6").exits(1).says("unreachable");
    plan("--goal rested --set tiredness=0.6 --set objects.bed=cot").exits(0).says("bed.sleep [cot]");
}
