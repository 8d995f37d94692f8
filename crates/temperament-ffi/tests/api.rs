//! The C functions do what the Rust API does, and bad input gives a code and a message.

use std::ffi::{CStr, CString, c_char};
use std::ptr::{null, null_mut};

use temperament_ffi::*;

const PROJECT: &str = r#"(
    emotions: {"fear": (decay: Linear(0.1)), "joy": ()},
    states: {"scared": (when: "fear > 0.5")},
    values: {"broken": "1 / health"},
    blackboard: {"health": Number(1), "armed": Bool(false), "motto": Text(""), "foes": Entities, "loot": Number(0)},
    world_blackboard: {"hour": Number(0)},
    group_blackboard: {"alerted": Bool(false)},
    lore: {"ale": {"price": 3}},
    fields: {"size": Number(1)},
    events: {"bang": (params: ["loudness"], emotions: {"fear": "loudness"})},
    actions: {"search": (params: {"motto": Text("")}, result: "loot"), "hide": (), "hit": ()},
    tactics: {"fight": (when: "armed", targets: "foes", weight: "target.size", node: Do("hit"))},
    characters: {"guard": (brain: ReactiveFallback([
        When(test: "fear > 0.5 and broken < 9", node: Do("hide")),
        Choose(tactics: ["fight"], otherwise: Do("search", {"motto": "motto"})),
    ]))},
)"#;

fn last_error() -> String {
    unsafe { CStr::from_ptr(tm_last_error()) }.to_str().unwrap().to_owned()
}

#[track_caller]
fn ok(status: TmStatus) {
    assert_eq!(status, TM_OK, "{}", last_error());
}

#[track_caller]
fn refused(status: TmStatus, code: TmStatus, words: &str) {
    assert_eq!(status, code, "{}", last_error());
    assert!(last_error().contains(words), "{}", last_error());
}

#[track_caller]
fn got<T: Default>(call: impl FnOnce(*mut T) -> TmStatus) -> T {
    let mut result = T::default();
    ok(call(&mut result));
    result
}

fn id(name: &str) -> TmId {
    temperament::KeyId::named(name).to_bits()
}

fn number(number: f32) -> TmValue {
    TmValue { kind: TM_VALUE_NUMBER, number, ..TmValue::default() }
}

fn text(bytes: &[u8]) -> TmValue {
    TmValue { kind: TM_VALUE_TEXT, text: bytes.as_ptr().cast(), count: bytes.len() as u32, ..TmValue::default() }
}

fn stimulus(event: &str, arguments: &[TmValue]) -> TmStimulus {
    let (size, event_id, argument_count) = (size_of::<TmStimulus>() as u64, id(event), arguments.len());
    TmStimulus { size, event_id, arguments: arguments.as_ptr(), argument_count, ..TmStimulus::default() }
}

fn read_json(call: impl Fn(*mut c_char, usize, *mut usize) -> TmStatus) -> serde_json::Value {
    serde_json::from_str(&read_text(call)).unwrap()
}

fn read_text(call: impl Fn(*mut c_char, usize, *mut usize) -> TmStatus) -> String {
    let mut size = 0;
    assert_eq!(call(null_mut(), 0, &mut size), TM_ERROR_SHORT_BUFFER, "{}", last_error());
    let mut buffer = vec![7_u8; size];
    assert_eq!(call(buffer.as_mut_ptr().cast(), size - 1, &mut size), TM_ERROR_SHORT_BUFFER);
    assert!(buffer.iter().all(|&byte| byte == 7), "a short buffer is left alone");
    ok(call(buffer.as_mut_ptr().cast(), size, &mut size));
    CString::from_vec_with_nul(buffer).unwrap().into_string().unwrap()
}

fn try_load(project: &str, out: *mut *mut TmDefinitions) -> TmStatus {
    let file = TmFile { path: c"ai/main.ron".as_ptr(), bytes: project.as_ptr(), size: project.len() };
    unsafe { tm_definitions_load_memory(&file, 1, c"ai".as_ptr(), out) }
}

fn load(project: &str) -> *mut TmDefinitions {
    got(|out| try_load(project, out))
}

fn spawn(crowd: *mut TmCrowd) -> TmAgent {
    got(|out| unsafe { tm_agent_spawn(crowd, id("guard"), out) })
}

/// A crowd that outlives the handle of its definitions, with one guard.
fn start(project: &str) -> (*mut TmCrowd, TmAgent) {
    let definitions = load(project);
    let crowd = got(|out| unsafe { tm_crowd_new(definitions, 1, out) });
    ok(tm_definitions_free(definitions));
    (crowd, spawn(crowd))
}

fn copy(commands: TmCommands) -> Vec<TmCommand> {
    (0..commands.count).map(|index| unsafe { **commands.items.add(index) }).collect()
}

fn tick(crowd: *mut TmCrowd) -> Vec<TmCommand> {
    ok(tm_crowd_tick(crowd, 0.1));
    copy(got(|out| unsafe { tm_crowd_take_commands(crowd, out) }))
}

fn only(commands: &[TmCommand], kind: TmCommandKind) -> TmCommand {
    let found: Vec<_> = commands.iter().filter(|command| command.kind == kind).collect();
    assert_eq!(found.len(), 1, "kind {kind} in {commands:?}");
    *found[0]
}

fn level(crowd: *mut TmCrowd, agent: TmAgent, key: &str) -> f32 {
    got(|out| unsafe { tm_agent_get_number(crowd, agent, id(key), out) })
}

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
fn an_event_for_many_stops_at_the_agent_that_is_refused() {
    let (crowd, guard) = start(PROJECT);
    let (agents, before) = ([guard, 0, guard], level(crowd, guard, "fear"));
    let told = unsafe { tm_crowd_notify(crowd, agents.as_ptr(), 3, id("bang"), null(), &number(0.25), 1) };
    refused(told, TM_ERROR_STALE_AGENT, "item 1: ");
    assert_eq!((before, level(crowd, guard, "fear")), (0.0, 0.25));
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

const WATCH: &str = r#"(
    maps: {"yard": (rows: ["........", "........"]), "cellar": (rows: [".."])},
    blackboard: {"seen": Entities, "spot": Position, "foe": Entity, "heard": Number(0)},
    events: {"step": (params: ["weight"], sets: {"heard": "heard + weight"})},
    senses: {"eyes": Sight(range: 5, angle: 180, into: "seen"), "ears": Hearing(range: 4)},
    characters: {
        "guard": (senses: ["eyes", "ears"]),
        "scout": (brain: FindPoint(into: "spot", points: Given(name: "cover"), hidden_from: "foe")),
    },
)"#;

fn at(x: f32, y: f32) -> TmPosition {
    TmPosition { x, y, z: 0.0 }
}

fn put(crowd: *mut TmCrowd, entity: TmEntity, position: TmPosition) {
    let value = TmValue { kind: TM_VALUE_POSITION, position, ..TmValue::default() };
    ok(unsafe { tm_entity_add(crowd, entity, c"Ann".as_ptr()) });
    ok(unsafe { tm_entity_set(crowd, entity, id("position"), &value) });
}

fn rays(request: &TmCommand) -> &[TmRay] {
    unsafe { std::slice::from_raw_parts(request.rays, request.ray_count as usize) }
}

#[test]
fn the_game_answers_rays_to_what_each_agent_faces() {
    let (crowd, east) = start(WATCH);
    let guards = [east, spawn(crowd)];
    [(0, 2.0), (1, 3.0), (2, -2.0)].into_iter().for_each(|(entity, x)| put(crowd, entity, at(x, 0.0)));
    guards.iter().for_each(|&guard| ok(tm_agent_set_game_rays(crowd, guard, true)));
    unsafe {
        ok(tm_crowd_set_positions(crowd, guards.as_ptr(), [at(0.0, 0.0); 2].as_ptr(), 2));
        ok(tm_crowd_set_facings(crowd, guards.as_ptr(), [at(4.0, 0.0), at(-1.0, 0.0)].as_ptr(), 2));
        let requests = tick(crowd);
        let [first, second] = requests[..] else { panic!("{requests:?}") };
        let ray = |entity, x| TmRay { from: at(0.0, 0.0), to: at(x, 0.0), entity, has_entity: true };
        assert_eq!((first.kind, first.agent, second.agent), (TM_COMMAND_RAY_REQUEST, east, guards[1]));

        let answer = |batch, clear: &[u8]| tm_agent_answer_rays(crowd, east, batch, clear.as_ptr(), clear.len());
        refused(answer(first.batch, &[1]), TM_ERROR_INVALID, "has 2 rays");
        refused(tm_agent_answer_rays(crowd, east, first.batch, null(), 2), TM_ERROR_NULL, "`clear`");
        ok(answer(first.batch + 1, &[1, 0]));
        ok(answer(first.batch, &[0, 7]));
        assert_eq!((rays(&first), rays(&second)), (&[ray(0, 2.0), ray(1, 3.0)][..], &[ray(2, -2.0)][..]));
        let seen = got(|out| tm_agent_get(crowd, east, id("seen"), out));
        assert_eq!(std::slice::from_raw_parts(seen.entities, seen.count as usize), [1]);

        let why = read_text(|buffer, room, size| tm_agent_explain_sight(crowd, east, 0, buffer, room, size));
        assert_eq!(why, "eyes: Ann: not seen, because the game has not found the ray to it clear");
        let how = read_json(|buffer, room, size| tm_agent_explain_sight_json(crowd, east, 1, buffer, room, size));
        assert_eq!(how[0]["is_visible"], true);
    }
}

#[test]
fn a_facing_without_a_length_is_refused() {
    let (crowd, guard) = start(WATCH);
    let facing = || got(|out| unsafe { tm_agent_facing(crowd, guard, out) });
    assert_eq!(facing(), at(0.0, 0.0));
    unsafe {
        ok(tm_agent_set_facing(crowd, guard, &at(3.0, 0.0)));
        refused(tm_agent_set_facing(crowd, guard, &at(0.0, 0.0)), TM_ERROR_INVALID, "length of 0");
        refused(tm_agent_set_facing(crowd, guard, null()), TM_ERROR_NULL, "`facing`");
        assert_eq!(facing(), at(1.0, 0.0));
        let facings = [at(0.0, 2.0), at(f32::NAN, 0.0)];
        refused(tm_crowd_set_facings(crowd, [guard; 2].as_ptr(), facings.as_ptr(), 2), TM_ERROR_INVALID, "item 1");
    }
    assert_eq!(facing(), at(0.0, 1.0));
}

#[test]
fn a_sound_is_heard_within_its_reach_on_its_map() {
    let (crowd, guard) = start(WATCH);
    let heard = |status| {
        ok(status);
        tick(crowd);
        level(crowd, guard, "heard")
    };
    put(crowd, 4, at(6.0, 0.0));
    ok(tm_agent_set_map(crowd, guard, id("yard")));
    unsafe {
        ok(tm_agent_set_position(crowd, guard, &at(0.0, 0.0)));
        let step = |loudness| tm_entity_make_sound(crowd, 4, id("step"), loudness, &number(1.0), 1);
        assert_eq!([heard(step(1.0)), heard(step(2.0))], [0.0, 1.0]);
        refused(step(-1.0), TM_ERROR_INVALID, "negative");
        assert_eq!(got(|out| tm_entity_map(crowd, 4, out)), 0);
        ok(tm_entity_set_map(crowd, 4, id("cellar")));
        assert_eq!((got(|out| tm_entity_map(crowd, 4, out)), heard(step(2.0))), (id("cellar"), 1.0));

        let stone = |map| tm_crowd_make_sound_at(crowd, map, &at(1.0, 0.0), id("step"), 1.0, &number(10.0), 1);
        assert_eq!([id("cellar"), id("yard"), 0].map(|map| heard(stone(map))), [1.0, 11.0, 21.0]);
        refused(stone(id("attic")), TM_ERROR_UNKNOWN_NAME, "map");
    }
}

#[test]
fn given_points_are_tested_by_the_games_rays() {
    let (crowd, _) = start(WATCH);
    let cover = [at(1.0, 0.0), at(2.0, 0.0)];
    put(crowd, 4, at(6.0, 0.0));
    unsafe {
        let scout = got(|out| tm_agent_spawn(crowd, id("scout"), out));
        refused(tm_crowd_set_points(crowd, c"cuver".as_ptr(), cover.as_ptr(), 2), TM_ERROR_UNKNOWN_NAME, "`cover`");
        ok(tm_crowd_set_points(crowd, c"cover".as_ptr(), cover.as_ptr(), 2));
        ok(tm_agent_set_game_rays(crowd, scout, true));
        ok(tm_agent_set_position(crowd, scout, &at(0.0, 0.0)));
        ok(tm_agent_set(crowd, scout, id("foe"), &TmValue { kind: TM_VALUE_ENTITY, entity: 4, ..number(0.0) }));
        for _ in 0..3 {
            for request in tick(crowd) {
                let clear: Vec<_> = rays(&request).iter().map(|ray| u8::from(ray.from != cover[1])).collect();
                ok(tm_agent_answer_rays(crowd, scout, request.batch, clear.as_ptr(), clear.len()));
            }
        }
        assert_eq!(got(|out| tm_agent_get(crowd, scout, id("spot"), out)).position, cover[1]);
    }
}

#[test]
fn senses_keep_to_their_settings_and_are_counted() {
    let (crowd, guard) = start(WATCH);
    put(crowd, 4, at(2.0, 0.0));
    let guards = [guard, spawn(crowd), spawn(crowd)];
    guards.iter().for_each(|&guard| ok(tm_agent_set_game_rays(crowd, guard, true)));
    let empty = TmSettings { size: size_of::<TmSettings>() as u64, ..TmSettings::default() };
    let (mut settings, mut work) = (empty, TmCounters { size: size_of::<TmCounters>() as u64, ..Default::default() });
    unsafe {
        ok(tm_crowd_set_positions(crowd, guards.as_ptr(), [at(0.0, 0.0); 3].as_ptr(), 3));
        ok(tm_crowd_configure(crowd, &TmSettings { rays_per_tick: 2, ..empty }));
        assert_eq!(tick(crowd).len(), 2);
        ok(tm_crowd_counters(crowd, &mut work));
        assert!(work.looks >= 2 && work.sense_checks > 0 && work.sounds_waiting == 0, "{work:?}");

        ok(tm_crowd_configure(crowd, &TmSettings { sense_checks_per_tick: 1, ..empty }));
        ok(tm_crowd_settings(crowd, &mut settings));
        assert_eq!((settings.sense_checks_per_tick, settings.rays_per_tick), (1, 2));
        (0..5).for_each(|_| ok(tm_entity_make_sound(crowd, 4, id("step"), 1.0, &number(1.0), 1)));
        tick(crowd);
        ok(tm_crowd_counters(crowd, &mut work));
        assert_eq!(work.sounds_waiting, 4);
    }
}

#[test]
fn an_entity_is_used_for_as_long_as_it_is_an_object() {
    let (crowd, _) = start(
        r#"(
        actions: {"doze": ()},
        objects: {"bed": {"sleep": (node: Do("doze"))}},
        characters: {"guard": (brain: Choose(objects: true))},
    )"#,
    );
    unsafe {
        refused(tm_entity_set_object(crowd, 4, c"bed".as_ptr()), TM_ERROR_UNKNOWN_ENTITY, "4");
        ok(tm_entity_add(crowd, 4, c"cot".as_ptr()));
        refused(tm_entity_set_object(crowd, 4, c"bad".as_ptr()), TM_ERROR_UNKNOWN_NAME, "`bed`");
        refused(tm_entity_set_object(crowd, 4, null()), TM_ERROR_NULL, "kind");
        assert!(tick(crowd).is_empty());

        ok(tm_entity_set_object(crowd, 4, c"bed".as_ptr()));
        assert_eq!(only(&tick(crowd), TM_COMMAND_START).id, id("doze"));
        ok(tm_entity_set_object(crowd, 4, c"".as_ptr()));
        assert_eq!(only(&tick(crowd), TM_COMMAND_STOP).id, id("doze"));
    }
}
