//! Keys, feelings, talk and saves do what they do in Rust.

use std::ffi::CStr;
use std::ptr::null;

use temperament_ffi::*;

use crate::{
    PROJECT, copy, got, id, level, load, number, ok, only, read_json, read_text, refused, start, stimulus, tick,
};

#[test]
fn entities_lists_and_shared_keys_reach_decisions() {
    let (crowd, guard) = start(PROJECT);
    let foes = [0_u64, 9];
    let list = TmValue { kind: TM_VALUE_ENTITIES, entities: foes.as_ptr(), count: 2, ..TmValue::default() };
    unsafe {
        foes.iter().for_each(|&foe| ok(tm_entity_add(crowd, foe, c"".as_ptr())));
        ok(tm_entity_set(crowd, 9, id("size"), &number(0.2)));
        ok(tm_agent_set(crowd, guard, id("foes"), &list));
        ok(tm_crowd_set_bools(crowd, id("armed"), &guard, &2, 1));
        let start = only(&tick(crowd), TM_COMMAND_START);
        assert_eq!((start.id, start.has_target, start.target), (id("hit"), true, 0));

        let read = got(|out| tm_agent_get(crowd, guard, id("foes"), out));
        assert_eq!(std::slice::from_raw_parts(read.entities, read.count as usize), foes);
        ok(tm_world_set(crowd, id("world.hour"), &number(23.0)));
        assert_eq!(level(crowd, guard, "world.hour"), 23.0);
        let squad = got(|out| tm_id(c"squad".as_ptr(), out));
        ok(tm_group_set(crowd, squad, id("group.alerted"), &TmValue { kind: TM_VALUE_BOOL, ..number(1.0) }));
        assert_eq!(level(crowd, guard, "group.alerted"), 0.0);
        ok(tm_agent_join(crowd, guard, squad));
        assert_eq!(level(crowd, guard, "group.alerted"), 1.0);
    }
}

#[test]
fn emotions_are_controlled_and_watched() {
    let (crowd, guard) = start(PROJECT);
    ok(tm_agent_watch_emotions(crowd, guard, 0.2));
    ok(tm_agent_watch_threshold(crowd, guard, id("fear"), 0.7));
    ok(unsafe { tm_agent_set_scene_mood(crowd, guard, &TmFeeling { emotion: id("fear"), level: 0.75 }, 1) });
    let commands = tick(crowd);
    let [changed, crossed, state] =
        [TM_COMMAND_CHANGED, TM_COMMAND_CROSSED, TM_COMMAND_STATE].map(|kind| only(&commands, kind));
    assert_eq!((changed.id, changed.previous_value, changed.value), (id("fear"), 0.0, 0.75));
    assert_eq!((crossed.threshold, crossed.rising, crossed.value), (0.7, true, 0.75));
    assert_eq!((state.previous_state, state.id), (0, id("scared")));

    let mut feelings = [TmFeeling::default(); 2];
    assert_eq!(got(|size| unsafe { tm_agent_emotions(crowd, guard, feelings.as_mut_ptr(), 2, size) }), 2);
    assert_eq!(feelings[0], TmFeeling { emotion: id("fear"), level: 0.75 });
    ok(unsafe { tm_agent_set_scene_mood(crowd, guard, null(), 0) });
    ok(tm_agent_reset_feelings(crowd, guard));
    assert_eq!(only(&tick(crowd), TM_COMMAND_STATE).id, 0);
}

#[test]
fn saves_reloads_and_moves_keep_feelings() {
    let (crowd, guard) = start(PROJECT);
    ok(unsafe { tm_agent_notify(crowd, guard, id("bang"), null(), &number(0.9), 1) });
    let (hiding, fear) = (only(&tick(crowd), TM_COMMAND_START), level(crowd, guard, "fear"));
    unsafe {
        let save = got(|out| tm_crowd_save(crowd, out));
        ok(tm_agent_remove(crowd, guard));
        refused(tm_crowd_restore(crowd, save.bytes, save.size - 1), TM_ERROR_SAVE, "cut short");
        ok(tm_crowd_restore(crowd, save.bytes, save.size));
        assert_eq!(
            only(&copy(got(|out| tm_agent_running_actions(crowd, guard, out))), TM_COMMAND_START).ticket,
            hiding.ticket
        );

        ok(tm_crowd_reload(crowd, load(&PROJECT.replace("0.5 and", "0.95 and").replace("loot", "booty"))));
        assert_eq!(level(crowd, guard, "fear"), fear);
        assert!(read_text(|buffer, room, size| tm_crowd_take_warnings(crowd, buffer, room, size)).contains("`loot`"));
        assert_eq!(only(&tick(crowd), TM_COMMAND_START).id, id("search"));

        let ((other, _), fear) = (start(PROJECT), level(crowd, guard, "fear"));
        let saved = got(|out| tm_agent_extract(crowd, guard, out));
        let moved = got(|out| tm_agent_insert(other, saved.bytes, saved.size, out));
        assert_eq!(level(other, moved, "fear"), fear);
    }
}

#[test]
fn what_happens_to_a_friend_is_felt_as_in_rust() {
    let project = r#"(
        include: ["std/appraisal"],
        concerns: {"property": 1},
        events: {"theft": (params: ["share"], harms: {"property": "share"})},
        characters: {"guard": ()},
    )"#;
    let mut rust = temperament::Crowd::new(temperament::Definitions::from_text(project).unwrap(), 1);
    let (twin, friend) = (rust.spawn("guard").unwrap(), temperament::EntityId(4));
    rust.add_entity(friend, "").unwrap();
    rust.set_liking(twin, friend, 0.5).unwrap();
    rust.notify_about(twin, temperament::EventId::named("theft"), friend, None, &[0.8.into()]).unwrap();
    let (moved, expected) = rust.emotions(twin).unwrap().max_by(|one, other| one.1.total_cmp(&other.1)).unwrap();

    let (crowd, guard) = start(project);
    ok(unsafe { tm_entity_add(crowd, friend.0, c"".as_ptr()) });
    ok(tm_agent_set_liking(crowd, guard, friend.0, 0.5));
    ok(unsafe { tm_agent_notify_about(crowd, guard, id("theft"), friend.0, null(), &number(0.8), 1) });
    assert_eq!(got(|out| unsafe { tm_agent_liking(crowd, guard, friend.0, out) }), 0.5);
    assert!(expected > 0.0);
    assert_eq!(level(crowd, guard, rust.definitions().key_name(moved).unwrap()), expected);
}

#[test]
fn claims_are_checked_and_summaries_written() {
    let (crowd, guard) = start(PROJECT);
    let check = |relation: &CStr, price| unsafe {
        *got(|out| tm_agent_check_claim(crowd, guard, c"ale".as_ptr(), relation.as_ptr(), &number(price), out))
    };
    assert_eq!((check(c"price", 3.0).kind, check(c"age", 3.0).kind), (TM_CLAIM_SUPPORTED, TM_CLAIM_UNKNOWN));
    let wrong = check(c"price", 5.0);
    assert_eq!((wrong.kind, wrong.source, wrong.truth_count), (TM_CLAIM_CONTRADICTED, TM_FACT_SOURCE_LORE, 1));
    assert_eq!(unsafe { *wrong.truth }.number, 3.0);
    let summary =
        read_text(|buffer, room, size| unsafe { tm_agent_summary(crowd, guard, null(), null(), buffer, room, size) });
    assert!(summary.contains("price"), "{summary}");
}

#[test]
fn an_agent_attends_to_the_strongest_stimulus_whatever_the_size_of_the_struct() {
    #[repr(C)]
    struct Later(TmStimulus, u64);

    let (crowd, guard) = start(&PROJECT.replace("(brain:", r#"(mind: {"attention": 1}, brain:"#));
    let (soft, loud) = ([number(0.1)], [number(0.3)]);
    let stimuli = [stimulus("bang", &soft), stimulus("bang", &loud)];
    let later = stimuli.map(|one| Later(TmStimulus { size: size_of::<Later>() as u64, ..one }, 0));
    unsafe {
        ok(tm_agent_perceive(crowd, guard, stimuli.as_ptr(), 2));
        assert_eq!(level(crowd, guard, "fear"), 0.3);
        ok(tm_agent_reset_feelings(crowd, guard));
        ok(tm_agent_perceive(crowd, guard, later.as_ptr().cast(), 2));
        ok(tm_agent_perceive(crowd, guard, null(), 0));
        let second = |stimulus| tm_agent_perceive(crowd, guard, [stimuli[0], stimulus].as_ptr(), 2);
        refused(second(TmStimulus { size: 0, ..stimuli[1] }), TM_ERROR_INVALID, "item 1: `size` is 0");
        refused(second(TmStimulus { source: &77, ..stimuli[1] }), TM_ERROR_UNKNOWN_ENTITY, "77");
        refused(second(TmStimulus { subject: &78, ..stimuli[1] }), TM_ERROR_UNKNOWN_ENTITY, "78");
        refused(tm_agent_perceive(crowd, guard, null(), 1), TM_ERROR_NULL, "stimuli");
    }
    assert_eq!(level(crowd, guard, "fear"), 0.3);
}

#[test]
fn relationships_and_why_not_come_as_json() {
    let (crowd, guard) = start(
        r#"(
        traits: {"bravery": (default: 0.2)},
        events: {"gift": (trust: 0.25)},
        actions: {"hit": (), "run": ()},
        tactics: {"fight": (weight: "bravery", node: Do("hit")), "flee": (weight: 0.5, node: Do("run"))},
        characters: {"guard": (brain: Choose(tactics: ["fight", "flee"]))},
    )"#,
    );
    unsafe {
        ok(tm_entity_add(crowd, 4, c"Ann".as_ptr()));
        ok(tm_agent_notify(crowd, guard, id("gift"), &4, null(), 0));
        let ann = read_json(|buffer, room, size| tm_agent_relationship_json(crowd, guard, 4, buffer, room, size));
        assert!(ann["name"] == "Ann" && ann["trust"] == 0.75 && ann["causes"][0]["event"] == "gift", "{ann}");
        let all = read_json(|buffer, room, size| tm_agent_relationships_json(crowd, guard, buffer, room, size));
        assert_eq!(all, serde_json::json!([ann]));

        tick(crowd);
        let answer =
            read_json(|buffer, room, size| tm_agent_why_not_json(crowd, guard, id("fight"), buffer, room, size));
        assert!(answer["suggestions"][0]["name"] == "bravery" && answer["suggestions"][0]["to"] == 0.626, "{answer}");
        let text = read_text(|buffer, room, size| tm_agent_why_not(crowd, guard, id("fight"), buffer, room, size));
        assert!(text.starts_with("why not fight?") && text.contains("0.626"), "{text}");
    }
}
