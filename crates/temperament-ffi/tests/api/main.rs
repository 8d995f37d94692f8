//! The C functions do what the Rust API does, and bad input gives a code and a message.

mod agents;
mod bad_input;
mod memory;
mod senses;

use std::ffi::{CStr, CString, c_char};
use std::ptr::null_mut;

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
