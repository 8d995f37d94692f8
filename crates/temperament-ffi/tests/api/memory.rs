//! Who owns what across the boundary: sizes of structs, lent pointers, threads and allocations.

use std::ffi::CStr;
use std::ptr::null;

use temperament_ffi::*;

use crate::{PROJECT, got, id, level, number, ok, refused, spawn, start, stimulus, text, tick};

#[test]
fn a_struct_of_another_release_is_touched_only_up_to_its_size() {
    let (crowd, _) = start(PROJECT);
    let (older, mut newer) = ([16_u64, 5, 77, 77], [77_u64; 32]);
    newer[0] = size_of_val(&newer) as u64;
    ok(unsafe { tm_crowd_configure(crowd, older.as_ptr().cast()) });
    ok(unsafe { tm_crowd_settings(crowd, newer.as_mut_ptr().cast()) });
    let defaults = temperament::Settings::default();
    assert_eq!(
        newer[..5],
        [256, 5, defaults.expansions_per_tick, defaults.expansions_per_agent, defaults.witnesses_per_tick]
    );
    assert!(newer[size_of::<TmSettings>() / 8..].iter().all(|&field| field == 77));

    tick(crowd);
    let mut counters = [16_u64, 77, 77];
    ok(unsafe { tm_crowd_counters(crowd, counters.as_mut_ptr().cast()) });
    assert_eq!(counters, [16, 1, 77]);
    refused(unsafe { tm_crowd_counters(crowd, &mut TmCounters::default()) }, TM_ERROR_INVALID, "`size` is 0");
}

#[test]
fn what_commands_point_at_lasts_through_other_calls() {
    let (crowd, first) = start(PROJECT);
    let guards: Vec<_> = [first].into_iter().chain((1..300).map(|_| spawn(crowd))).collect();
    let motto = |guard: TmAgent| format!("née {guard}");
    for &guard in &guards {
        ok(unsafe { tm_agent_set(crowd, guard, id("motto"), &text(motto(guard).as_bytes())) });
    }
    let starts = tick(crowd);
    assert_eq!(starts.len(), guards.len());
    for start in starts {
        ok(unsafe { tm_action_finish(crowd, &start.ticket, true, &number(3.0)) });
        got(|out| unsafe { tm_agent_get(crowd, first, id("motto"), out) });
        let argument = unsafe { *start.arguments };
        assert_eq!(unsafe { CStr::from_ptr(argument.name) }, c"motto");
        assert_eq!(unsafe { CStr::from_ptr(argument.value.text) }.to_str().unwrap(), motto(start.agent));
        assert_eq!(level(crowd, start.agent, "loot"), 3.0);
    }
}

#[test]
fn threads_take_turns_on_one_crowd() {
    let (crowd, _) = start(PROJECT);
    let token = crowd.addr();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(move || {
                let crowd = std::ptr::without_provenance_mut(token);
                for _ in 0..50 {
                    spawn(crowd);
                    ok(tm_crowd_tick(crowd, 0.25));
                }
            });
        }
    });
    assert_eq!(got(|out| unsafe { tm_crowd_now(crowd, out) }), 50.0);
    assert_eq!(got(|size| unsafe { tm_crowd_agents(crowd, [0; 201].as_mut_ptr(), 201, size) }), 201);
}

#[test]
fn a_warm_frame_allocates_nothing() {
    let (crowd, guard) = start(PROJECT);
    ok(unsafe { tm_agent_set(crowd, guard, id("motto"), &text(b"onward")) });
    ok(unsafe { tm_entity_add(crowd, 4, c"".as_ptr()) });
    let mut starts = 0;
    let mut frames = || {
        for _ in 0..20 {
            ok(unsafe { tm_agent_notify(crowd, guard, id("bang"), null(), &number(0.001), 1) });
            ok(unsafe { tm_agent_notify_about(crowd, guard, id("bang"), 4, null(), &number(0.001), 1) });
            ok(unsafe { tm_agent_perceive(crowd, guard, &stimulus("bang", &[number(0.001)]), 1) });
            ok(tm_crowd_tick(crowd, 0.1));
            got(|size| unsafe { tm_crowd_take_warnings(crowd, &mut 0, 1, size) });
            let commands = got(|out| unsafe { tm_crowd_take_commands(crowd, out) });
            for index in 0..commands.count {
                ok(unsafe { tm_crowd_finish_actions(crowd, &(**commands.items.add(index)).ticket, 1, true) });
                starts += 1;
            }
        }
    };
    frames();
    assert_eq!(allocation_counter::measure(frames).count_total, 0);
    assert_eq!(starts, 20);
}

#[test]
fn a_setting_left_at_zero_keeps_its_value() {
    let (crowd, _) = start(PROJECT);
    let empty = TmSettings { size: size_of::<TmSettings>() as u64, ..TmSettings::default() };
    let (mut before, mut after) = (empty, empty);
    unsafe {
        ok(tm_crowd_settings(crowd, &mut before));
        ok(tm_crowd_configure(crowd, &TmSettings { thinks_per_tick: 7, ..empty }));
        ok(tm_crowd_settings(crowd, &mut after));
    }
    assert_eq!(after, TmSettings { thinks_per_tick: 7, ..before });
}
