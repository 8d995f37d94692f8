//! Under changed definitions things are matched by name, and whatever is lost is reported.

use temperament::{ActionId, AgentId, Crowd, KeyId};

use crate::{finish_all, load, through_bytes, tick};

const SHOP: &str = r#"(
    traits: {"greed": (default: 0.5), "nerve": (default: 0.5)},
    emotions: {"fear": (decay: HalfLife(10))},
    blackboard: {"gold": Number(0), "motto": Text("")},
    curves: {"keen": Linear(from: 1, to: 1)},
    actions: {"gift": (instant: true), "open": (), "sell": (), "sweep": (), "rest": ()},
    tactics: {
        "trade": (consider: [(input: "greed", curve: Named("keen"))],
                  node: Sequence([Succeed(Limit(times: 1, name: "welcome", node: Do("gift"))), Do("open"), Do("sell")])),
        "idle": (weight: 0.5, node: Do("rest")),
    },
    characters: {"keeper": (brain: Choose(tactics: ["trade", "idle"]))},
)"#;

/// A frightened keeper with some gold, in the middle of selling.
fn selling() -> (Crowd, AgentId) {
    let mut crowd = Crowd::new(load(SHOP), 1);
    let keeper = crowd.spawn("keeper").unwrap();
    for (key, value) in [("gold", 7.0), ("fear", 0.8), ("nerve", 0.9)] {
        crowd.set(keeper, KeyId::named(key), value).unwrap();
    }
    crowd.set(keeper, KeyId::named("motto"), "no credit").unwrap();
    assert_eq!(tick(&mut crowd, 0.0), ["start gift", "start open"]);
    finish_all(&mut crowd);
    assert_eq!(tick(&mut crowd, 10.0), ["start sell"]);
    (crowd, keeper)
}

fn read(crowd: &Crowd, agent: AgentId, key: &str) -> String {
    crowd.get(agent, KeyId::named(key)).unwrap().to_string()
}

/// Case 24.
#[test]
fn an_edited_curve_applies_at_the_next_think_and_feelings_are_kept() {
    let (mut crowd, keeper) = selling();
    assert!(crowd.reload(load(&SHOP.replace("from: 1, to: 1", "from: 0.1, to: 0.1"))).is_empty());
    assert_eq!(tick(&mut crowd, 0.0), ["stop sell preempted", "start rest"]);
    assert_eq!(["fear", "gold", "motto"].map(|key| read(&crowd, keeper, key)), ["0.4", "7", "\"no credit\""]);
}

/// Case 24.
#[test]
fn deleting_the_running_node_stops_its_action_once() {
    let (mut crowd, _) = selling();
    let report = crowd.reload(load(&SHOP.replace(r#", Do("sell")"#, "")));
    assert_eq!(
        report.to_string(),
        "the node `Choose/Tactic(trade)/Sequence/Do(sell)` is no longer in the brain, so it was halted"
    );
    assert_eq!(tick(&mut crowd, 1.0), ["stop sell removed", "start open"]);
    assert!(tick(&mut crowd, 1.0).is_empty());
}

#[test]
fn a_node_added_earlier_leaves_the_running_one_alone_and_a_moved_limit_stays_spent() {
    let (mut crowd, _) = selling();
    let patched = SHOP
        .replace("Sequence([Succeed(", r#"Sequence([Do("sweep"), Succeed(Succeed("#)
        .replace(r#"Do("gift")))"#, r#"Do("gift"))))"#);
    assert!(crowd.reload(load(&patched)).is_empty());
    assert!(tick(&mut crowd, 1.0).is_empty());
    let next: Vec<_> = (0..3)
        .flat_map(|_| {
            finish_all(&mut crowd);
            tick(&mut crowd, 1.0)
        })
        .collect();
    assert_eq!(next, ["start sweep", "start open"]);
}

#[test]
fn a_patch_reaches_untouched_traits_and_new_decay_goes_on_from_the_current_feeling() {
    let (crowd, keeper) = selling();
    let patched = SHOP
        .replace("default: 0.5", "default: 0.2")
        .replace("HalfLife(10)", "Linear(0.1)")
        .replace(r#""gold":"#, r#""debt": Number(3), "gold":"#);
    let (mut crowd, report) = Crowd::load(load(&patched), &through_bytes(&crowd.save())).unwrap();
    assert!(report.is_empty());
    tick(&mut crowd, 1.0);
    assert_eq!(["greed", "nerve", "fear", "debt"].map(|key| read(&crowd, keeper, key)), ["0.2", "0.9", "0.3", "3"]);
    assert_eq!(
        crowd.running_actions(keeper).unwrap().map(|running| running.action).collect::<Vec<_>>(),
        [ActionId::named("sell")]
    );
}

#[test]
fn what_no_longer_fits_is_listed() {
    let (mut crowd, keeper) = selling();
    let patched = SHOP
        .replace("\"gold\"", "\"coins\"")
        .replace("Text(\"\")", "Bool(true)")
        .replace("\"fear\"", "\"dread\"")
        .replace("welcome", "hello");
    let report = crowd.reload(load(&patched));
    let mismatches: Vec<_> =
        report.mismatches().iter().map(|mismatch| (mismatch.kind, mismatch.name.as_str())).collect();
    assert_eq!(mismatches, [("emotion", "fear"), ("guard", "limit welcome"), ("key", "gold"), ("key", "motto")]);
    assert_eq!(read(&crowd, keeper, "motto"), "true");
}

#[test]
fn renamed_carries_state_to_new_names() {
    let (mut crowd, keeper) = selling();
    let names = [
        ("gold", "coins"),
        ("fear", "dread"),
        ("nerve", "pluck"),
        ("sell", "vend"),
        ("trade", "deal"),
        ("keeper", "merchant"),
        ("welcome", "hello"),
    ];
    let patched =
        names.iter().fold(SHOP.to_owned(), |text, (old, new)| text.replace(&format!("{old:?}"), &format!("{new:?}")));
    let section = names.map(|(old, new)| format!("{old:?}: {new:?}")).join(", ");
    let report = crowd.reload(load(&patched.replacen("traits:", &format!("renamed: {{{section}}}, traits:"), 1)));
    assert!(report.is_empty(), "{report}");
    assert_eq!(["coins", "dread", "pluck"].map(|key| read(&crowd, keeper, key)), ["7", "0.4", "0.9"]);
    assert!(tick(&mut crowd, 1.0).is_empty());
    assert_eq!(crowd.explain(keeper).unwrap().actions, ["vend"]);
    finish_all(&mut crowd);
    assert_eq!([tick(&mut crowd, 1.0), tick(&mut crowd, 1.0)].concat(), ["start open"]);
}

#[test]
fn a_rename_to_nothing_is_a_load_error() {
    let faults =
        temperament::Definitions::from_text(&SHOP.replacen("traits:", r#"renamed: {"cash": "glod"}, traits:"#, 1))
            .unwrap_err();
    assert!(
        faults.to_string().contains("project.ron:2:23") && faults.to_string().contains("did you mean `gold`"),
        "{faults}"
    );
}

#[test]
fn an_agent_whose_character_is_gone_keeps_its_id_and_its_keys() {
    let (mut crowd, keeper) = selling();
    let report = crowd.reload(load(&SHOP.replace("\"keeper\"", "\"merchant\"")));
    assert_eq!(report.mismatches()[0].name, "keeper");
    assert_eq!(tick(&mut crowd, 1.0), ["stop sell removed"]);
    assert_eq!(read(&crowd, keeper, "gold"), "7");
}

#[test]
fn a_plan_keeps_its_step_through_a_reload_and_then_follows_the_new_costs() {
    let text = r#"(
        blackboard: {"wood": Bool(false), "warm": Bool(false)},
        actions: {"chop": (effects: {"wood": true}), "burn": (needs: "wood", effects: {"warm": true}, cost: 1),
                  "build": (needs: "wood", effects: {"warm": true}, cost: 2)},
        goals: {"cosy": "warm"},
        characters: {"hermit": (brain: Plan("cosy"))},
    )"#;
    let mut crowd = Crowd::new(load(text), 1);
    crowd.spawn("hermit").unwrap();
    assert_eq!(tick(&mut crowd, 1.0), ["start chop"]);
    assert!(crowd.reload(load(&text.replace("cost: 1", "cost: 9"))).is_empty());
    assert!(tick(&mut crowd, 1.0).is_empty());
    finish_all(&mut crowd);
    assert_eq!(tick(&mut crowd, 1.0), ["start build"]);
}

/// Case 24.
#[cfg(feature = "watch")]
#[test]
fn a_watcher_reports_a_broken_file_and_then_the_mended_project() {
    let folder = tempfile::tempdir().unwrap();
    let (main, common) = (folder.path().join("ai/main.ron"), folder.path().join("common.ron"));
    std::fs::create_dir(folder.path().join("ai")).unwrap();
    std::fs::write(&main, r#"(include: ["../common.ron"])"#).unwrap();
    std::fs::write(&common, SHOP).unwrap();
    let definitions = temperament::Definitions::load(folder.path().join("ai")).unwrap();
    let mut watcher = temperament::Watcher::new(temperament::Loader::new(), folder.path().join("ai"), &definitions);
    assert!(watcher.poll().is_none());

    std::fs::write(&common, SHOP.replace("Do(\"rest\")", "Do(\"rst\")")).unwrap();
    let faults = watcher.poll().unwrap().unwrap_err();
    assert_eq!(faults.errors().map(|fault| fault.location().line).collect::<Vec<_>>(), [10]);
    assert!(watcher.poll().is_none());

    std::fs::write(&common, SHOP).unwrap();
    std::fs::write(folder.path().join("ai/more.ron"), r#"(actions: {"wave": ()})"#).unwrap();
    assert!(watcher.poll().unwrap().unwrap().action("wave").is_ok());
}

#[test]
fn a_state_that_is_gone_is_reported() {
    let project = |states: &str| {
        load(&format!(r#"(blackboard: {{"hurt": Bool(true)}}, states: {{{states}}}, characters: {{"npc": ()}})"#))
    };
    for (states, state) in [(r#""well": ()"#, KeyId::named("well")), ("", KeyId::NO_STATE)] {
        let mut crowd = Crowd::new(project(r#""down": "hurt", "well": ()"#), 1);
        let agent = crowd.spawn("npc").unwrap();
        let report = crowd.reload(project(states));
        assert_eq!(report.to_string(), "the state `down` is no longer defined, so its agents have left it");
        assert_eq!(crowd.state(agent), Ok(state));
    }
}
