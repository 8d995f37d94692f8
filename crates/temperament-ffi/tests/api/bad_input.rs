//! Bad input gives a code and a message, and changes nothing.

use std::ptr::{null, null_mut};

use temperament_ffi::*;

use crate::{PROJECT, id, level, load, number, ok, only, read_text, refused, spawn, start, text, tick, try_load};

#[test]
fn null_pointers_give_codes_and_change_nothing() {
    let (crowd, guard) = start(PROJECT);
    let no_text = TmValue { kind: TM_VALUE_TEXT, count: 3, ..TmValue::default() };
    unsafe {
        refused(tm_crowd_tick(null_mut(), 0.1), TM_ERROR_NULL, "crowd handle is null");
        refused(tm_crowd_new(null_mut(), 0, &mut null_mut()), TM_ERROR_NULL, "definitions handle is null");
        refused(tm_definitions_load(null(), &mut null_mut()), TM_ERROR_NULL, "`path`");
        refused(tm_agent_spawn(crowd, id("guard"), null_mut()), TM_ERROR_NULL, "result");
        refused(tm_agent_extract(crowd, guard, null_mut()), TM_ERROR_NULL, "result");
        refused(tm_agent_set(crowd, guard, id("motto"), null()), TM_ERROR_NULL, "`value`");
        refused(tm_agent_set(crowd, guard, id("motto"), &no_text), TM_ERROR_NULL, "`text`");
        refused(tm_crowd_set_numbers(crowd, id("health"), &guard, null(), 1), TM_ERROR_NULL, "`numbers`");
        refused(tm_crowd_get_numbers(crowd, id("health"), &guard, null_mut(), 1), TM_ERROR_NULL, "`numbers`");
        refused(tm_action_finish(crowd, null(), true, null()), TM_ERROR_NULL, "`ticket`");
        refused(tm_agent_explain(crowd, guard, null_mut(), 9, &mut 0), TM_ERROR_NULL, "`buffer`");
        refused(tm_crowd_configure(crowd, null()), TM_ERROR_NULL, "struct");
        ok(tm_crowd_set_numbers(crowd, id("health"), null(), null(), 0));
        ok(tm_crowd_free(null_mut()));

        ok(tm_crowd_think(crowd));
        refused(tm_crowd_take_commands(crowd, null_mut()), TM_ERROR_NULL, "result");
    }
    assert_eq!(only(&tick(crowd), TM_COMMAND_START).agent, guard);
}

#[test]
fn stale_handles_and_agents_give_codes() {
    let (crowd, guard) = start(PROJECT);
    ok(tm_agent_remove(crowd, guard));
    spawn(crowd);
    for stale in [guard, 0, u64::MAX] {
        refused(tm_agent_set_number(crowd, stale, id("health"), 1.0), TM_ERROR_STALE_AGENT, "not in this crowd");
    }
    refused(tm_definitions_free(crowd.cast()), TM_ERROR_STALE_HANDLE, "definitions");
    ok(tm_crowd_free(crowd));
    let (next, _) = start(PROJECT);
    for stale in [crowd, load(PROJECT).cast(), std::ptr::without_provenance_mut(usize::MAX), std::ptr::dangling_mut()] {
        refused(tm_crowd_think(stale), TM_ERROR_STALE_HANDLE, "was it freed");
        refused(tm_crowd_free(stale), TM_ERROR_STALE_HANDLE, "was it freed");
    }
    ok(tm_crowd_think(next));
}

#[test]
fn bad_texts_numbers_and_names_give_codes() {
    let (crowd, guard) = start(PROJECT);
    let definitions = load(PROJECT);
    unsafe {
        refused(tm_definitions_load(c"\xff.ron".as_ptr(), &mut null_mut()), TM_ERROR_UTF8, "`path`");
        refused(tm_entity_add(crowd, 1, c"\xc3(".as_ptr()), TM_ERROR_UTF8, "`name`");
        refused(tm_agent_set(crowd, guard, id("motto"), &text(b"\xe2\x82")), TM_ERROR_UTF8, "`text`");
        refused(tm_agent_set(crowd, guard, id("motto"), &number(1.0)), TM_ERROR_WRONG_TYPE, "a text");
        refused(tm_agent_set(crowd, guard, id("motto"), &TmValue { kind: 99, ..number(0.0) }), TM_ERROR_INVALID, "99");
        refused(
            tm_definitions_find(definitions, TM_NAME_KEY, c"fera".as_ptr(), &mut 0),
            TM_ERROR_UNKNOWN_NAME,
            "`fear`",
        );
        refused(tm_definitions_find(definitions, 0, c"fear".as_ptr(), &mut 0), TM_ERROR_INVALID, "kind of name");
        refused(tm_crowd_set_numbers(crowd, id("health"), &guard, &1.0, usize::MAX), TM_ERROR_INVALID, "items");
        let agents = [guard, 0];
        refused(
            tm_crowd_get_numbers(crowd, id("fear"), agents.as_ptr(), [0.0; 2].as_mut_ptr(), 2),
            TM_ERROR_STALE_AGENT,
            "item 1",
        );
    }
    refused(tm_entity_remove(crowd, 5), TM_ERROR_UNKNOWN_ENTITY, "entity 5");
    refused(tm_agent_set_number(crowd, guard, id("health"), f32::NAN), TM_ERROR_INVALID, "finite");
    refused(tm_crowd_set_threads(crowd, 0), TM_ERROR_INVALID, "0 threads");
    for seconds in [-1.0, f64::NAN, f64::INFINITY] {
        refused(tm_crowd_tick(crowd, seconds), TM_ERROR_INVALID, "length of time");
    }
    refused(try_load("(\n  values: {\"a\": \"b\"})", &mut null_mut()), TM_ERROR_PROJECT, "ai/main.ron:2:18");
}

#[test]
fn a_short_buffer_loses_nothing() {
    let (crowd, guard) = start(PROJECT);
    ok(tm_agent_set_number(crowd, guard, id("health"), 0.0));
    ok(tm_agent_set_number(crowd, guard, id("fear"), 0.9));
    tick(crowd);
    let warnings = || read_text(|buffer, room, size| unsafe { tm_crowd_take_warnings(crowd, buffer, room, size) });
    assert!(warnings().contains("1 / health"));
    assert_eq!(warnings(), "");
    assert!(
        read_text(|buffer, room, size| unsafe { tm_agent_explain(crowd, guard, buffer, room, size) }).contains("hide")
    );
    let json = read_text(|buffer, room, size| unsafe { tm_agent_explain_json(crowd, guard, buffer, room, size) });
    assert_eq!(serde_json::from_str::<serde_json::Value>(&json).unwrap()["actions"][0], "hide");
}

#[test]
fn an_event_for_many_stops_at_the_agent_that_is_refused() {
    let (crowd, guard) = start(PROJECT);
    let (agents, before) = ([guard, 0, guard], level(crowd, guard, "fear"));
    let told = unsafe { tm_crowd_notify(crowd, agents.as_ptr(), 3, id("bang"), null(), &number(0.25), 1) };
    refused(told, TM_ERROR_STALE_AGENT, "item 1: ");
    assert_eq!((before, level(crowd, guard, "fear")), (0.0, 0.25));
}
