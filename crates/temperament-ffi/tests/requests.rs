//! Every call of the engine's table can be made by name through the C library, and replays as it was made.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{CStr, CString};
use std::ptr::{null, null_mut};

use serde_json::{Map, Value as Json, json};
use temperament::{KeyId, Recording, Replay};
use temperament_ffi::*;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

const PROJECT: &str = r#"(
    emotions: {"fear": (decay: Linear(0.1))},
    states: {"scared": (when: "fear > 0.5")},
    blackboard: {"armed": Bool(false), "motto": Text("onward"), "foes": Entities, "friend": Entity, "loot": Number(0),
        "seen": Entities, "spot": Position},
    senses: {"eyes": Sight(range: 5, into: "seen"), "ears": Hearing(range: 5)},
    world_blackboard: {"hour": Number(0)},
    group_blackboard: {"alarm": Number(0)},
    lore: {"ale": {"price": 3}},
    fields: {"size": Number(1)},
    maps: {"yard": (rows: ["..", ".."], layers: {"light": Level(0)}, links: [(from: (0, 0), to: (1, 1), name: "door")])},
    events: {"bang": (params: ["loudness"], emotions: {"fear": "loudness"})},
    actions: {"search": (params: {"motto": Text("")}, result: "loot"), "hit": ()},
    objects: {"dummy": {"train": (node: Do("hit"))}},
    tactics: {"fight": (when: "armed", node: Do("hit"))},
    characters: {
        "guard": (senses: ["eyes", "ears"], brain: Choose(tactics: ["fight"], otherwise: Do("search", {"motto": "motto"}))),
        "cadet": (brain: Choose(objects: true)),
        "scout": (brain: FindPoint(into: "spot", points: Given(name: "cover"))),
    },
)"#;

type Refusal = (TmStatus, String);

fn check(status: TmStatus) -> Result<(), Refusal> {
    let message = || unsafe { CStr::from_ptr(tm_last_error()) }.to_str().unwrap().to_owned();
    if status == TM_OK { Ok(()) } else { Err((status, message())) }
}

fn read(path: &str) -> String {
    std::fs::read_to_string(format!("{ROOT}/{path}")).unwrap()
}

struct Game(*mut TmCrowd);

impl Game {
    fn new(load: impl FnOnce(*mut *mut TmDefinitions) -> TmStatus) -> Self {
        let (mut definitions, mut crowd) = (null_mut(), null_mut());
        check(load(&mut definitions)).unwrap();
        check(unsafe { tm_crowd_new(definitions, 1, &mut crowd) }).unwrap();
        check(tm_definitions_free(definitions)).unwrap();
        Self(crowd)
    }

    /// A crowd that knows entity 7, and its one guard, who is searching and a little afraid.
    fn with_guard() -> (Self, Json) {
        let file = TmFile { path: c"ai/main.ron".as_ptr(), bytes: PROJECT.as_ptr(), size: PROJECT.len() };
        let game = Self::new(|out| unsafe { tm_definitions_load_memory(&file, 1, c"ai".as_ptr(), out) });
        let guard = game.call("spawn", json!({"character": "guard"}));
        game.call("join", json!({"agent": guard, "group": "watch"}));
        game.call("add_entity", json!({"id": 7, "name": "Oda"}));
        game.call("set_field", json!({"entity": 7, "field": "position", "value": [1, 1]}));
        game.call("set", json!({"agent": guard, "key": "fear", "value": 0.25}));
        game.call("think", json!({}));
        (game, guard)
    }

    fn request(&self, call: &str, arguments: &str) -> Result<String, Refusal> {
        let (call, arguments) = (CString::new(call).unwrap(), CString::new(arguments).unwrap());
        let mut reply = TmReply::default();
        check(unsafe { tm_crowd_request(self.0, call.as_ptr(), arguments.as_ptr(), &mut reply) })?;
        let json = unsafe { CStr::from_ptr(reply.json) }.to_str().unwrap();
        assert_eq!(json.len(), reply.size);
        Ok(json.to_owned())
    }

    #[track_caller]
    fn call(&self, call: &str, arguments: Json) -> Json {
        match self.request(call, &arguments.to_string()) {
            Ok(reply) => serde_json::from_str(&reply).unwrap(),
            Err(refusal) => panic!("{call} {arguments}: {refusal:?}"),
        }
    }

    fn calls(&self) -> BTreeMap<String, Vec<String>> {
        serde_json::from_value(self.call("calls", json!({}))).unwrap()
    }

    fn bytes(&self, give: unsafe extern "C" fn(*mut TmCrowd, *mut TmBytes) -> TmStatus) -> Vec<u8> {
        let mut lent = TmBytes::default();
        check(unsafe { give(self.0, &mut lent) }).unwrap();
        unsafe { std::slice::from_raw_parts(lent.bytes, lent.size) }.to_vec()
    }

    /// Without the waiting commands, which a replay hands out.
    fn state(&self) -> Vec<u8> {
        check(unsafe { tm_crowd_take_commands(self.0, &mut TmCommands::default()) }).unwrap();
        self.bytes(tm_crowd_save)
    }

    /// Arguments that the call accepts. They go by the parameters' names, so most new calls need nothing here.
    fn sample(&self, guard: &Json, call: &str, parameters: &[String]) -> Map<String, Json> {
        let one = |parameter: &str| match (call, parameter) {
            ("set_world" | "get_world", "key") => json!("world.hour"),
            ("set_group" | "get_group", "key") => json!("group.alarm"),
            ("set_entities", "key") => json!("foes"),
            ("check_claim", "subject") => json!("ale"),
            ("set_points", "name") => json!("cover"),
            ("set_object", "kind") => json!("dummy"),
            (_, "link") => json!("door"),
            (_, "data") => json!({
                "shape": {"waypoints": [[0, 0, 0], [4, 0, 0]]},
                "links": [{"from": [0, 0, 0], "to": [4, 0, 0], "one_way": true}],
            }),
            (_, "agent") => guard.clone(),
            (_, "id" | "entity" | "person" | "source" | "subject" | "target") => json!(7),
            (_, "amount" | "elapsed" | "liking" | "loudness" | "radius" | "threshold" | "value") => json!(0.5),
            (_, "by_game" | "leads" | "paused" | "suspended") => json!(true),
            (_, "open") => json!(false),
            (_, "at" | "cell" | "facing" | "from" | "position" | "to") => json!([1, 0]),
            (_, "arguments" | "distances") => json!([0.5]),
            (_, "group" | "heard" | "name" | "relation") => json!("price"),
            (_, "emotion" | "key") => json!("fear"),
            (_, "character") => json!("guard"),
            (_, "clear") => json!([true]),
            (_, "entities") => json!([7]),
            (_, "event") => json!("bang"),
            (_, "field") => json!("size"),
            (_, "layer") => json!("light"),
            (_, "batch" | "level" | "priority") => json!(1),
            (_, "levels") => json!([["fear", 0.5]]),
            (_, "map") => json!("yard"),
            (_, "outcome") => json!("success"),
            (_, "points") => json!([[1, 0, 0]]),
            (_, "route") => json!([2, [[1, 0]]]),
            (_, "saved") => Self::with_guard().0.call("extract_agent", json!({"agent": guard})),
            (_, "settings") => json!({"thinks_per_tick": 3}),
            (_, "stimuli") => json!([{"event": "bang", "source": 7, "arguments": [0.5]}]),
            (_, "tactic") => json!("fight"),
            (_, "ticket") => self.call("running_actions", json!({"agent": guard}))[0]["ticket"].clone(),
            (_, "values") => json!([0, 1, 0, 1]),
            _ => panic!("add a sample for `{parameter}` of `{call}`"),
        };
        parameters.iter().map(|parameter| (parameter.clone(), one(parameter))).collect()
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        tm_crowd_free(self.0);
    }
}

/// The name of each function in this source whose line begins with `opening`.
fn functions<'s>(source: &'s str, opening: &str) -> impl Iterator<Item = &'s str> {
    source.lines().filter_map(move |line| line.trim_start().strip_prefix(opening)?.split(['(', '<']).next())
}

#[test]
fn every_row_of_the_table_is_offered() {
    let table = read("../temperament/src/protocol/table.rs");
    let calls = Game::with_guard().0.calls();
    assert_eq!(calls.keys().map(String::as_str).collect::<BTreeSet<_>>(), functions(&table, "fn ").collect());
    assert_eq!(calls["set"], ["agent", "key", "value"]);
}

#[test]
fn every_method_outside_the_table_has_a_typed_function() {
    let typed = BTreeMap::from([
        ("definitions", Some("tm_crowd_definitions")),
        // It lends a Rust object.
        ("grid", None),
        ("load", Some("tm_crowd_load")),
        ("new", Some("tm_crowd_new")),
        ("notify_many", Some("tm_crowd_notify")),
        // Only our own tools have it.
        ("outline", None),
        ("reload", Some("tm_crowd_reload")),
        ("request", Some("tm_crowd_request")),
        ("restore", Some("tm_crowd_restore")),
        ("save", Some("tm_crowd_save")),
        ("set_many", Some("tm_crowd_set_numbers")),
        ("set_thread_pool", Some("tm_crowd_set_threads")),
        ("start_recording", Some("tm_crowd_start_recording")),
        ("stop_recording", Some("tm_crowd_stop_recording")),
        ("take_commands", Some("tm_crowd_take_commands")),
        ("take_warnings", Some("tm_crowd_take_warnings")),
        // Only the live link calls these.
        ("set_tap", Some("tm_crowd_open_link")),
        ("start_feed", None),
        ("stop_feed", None),
        ("take_feed", None),
    ]);
    let files = std::fs::read_dir(format!("{ROOT}/../temperament/src/crowd")).unwrap();
    let sources = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    let source: String = sources.filter(|source| source.contains("impl Crowd {")).collect();
    let by_hand: BTreeSet<_> = functions(&source, "pub fn ").filter(|name| *name != "$name").collect();
    assert_eq!(by_hand, typed.keys().copied().collect(), "make a new method a row of the table, or bind it by hand");
    let header = read("include/temperament.h");
    typed.values().flatten().for_each(|function| assert!(header.contains(&format!(" {function}(")), "{function}"));
}

#[test]
fn every_call_succeeds_and_replays_to_the_same_state() {
    for (call, parameters) in Game::with_guard().0.calls() {
        let (game, guard) = Game::with_guard();
        let arguments = game.sample(&guard, &call, &parameters);
        check(tm_crowd_start_recording(game.0)).unwrap();
        game.call(&call, arguments.into());
        game.call("tick", json!({"elapsed": 0.1}));

        let mut replay = Replay::new(Recording::from_bytes(&game.bytes(tm_crowd_stop_recording)).unwrap()).unwrap();
        while replay.tick(&mut Vec::new()).unwrap_or_else(|divergence| panic!("{call}: {divergence}")) {}
        assert!(replay.crowd().save().to_bytes() == game.state(), "{call} replays to another state");
    }
}

#[test]
fn no_argument_of_any_form_causes_a_panic() {
    let odd = json!([null, true, -1, 0, 1e300, u64::MAX, "", "\0", [], [1e300, -1e300], [[]], {}, {"entity": 8}]);
    for (call, parameters) in Game::with_guard().0.calls() {
        let (game, guard) = Game::with_guard();
        let sound = game.sample(&guard, &call, &parameters);
        for parameter in &parameters {
            for value in odd.as_array().unwrap() {
                let mut arguments = sound.clone();
                arguments[parameter] = value.clone();
                if let Err((status, message)) = game.request(&call, &Json::from(arguments).to_string()) {
                    assert!(
                        status != TM_ERROR_PANIC && !message.is_empty(),
                        "{call}, {parameter} = {value}: {message}"
                    );
                }
            }
        }
        game.call("think", json!({}));
    }
}

#[test]
fn a_malformed_request_says_what_is_wrong_and_is_not_recorded() {
    let (game, guard) = Game::with_guard();
    check(tm_crowd_start_recording(game.0)).unwrap();
    let empty = game.bytes(tm_crowd_stop_recording);
    let before = game.bytes(tm_crowd_save);
    check(tm_crowd_start_recording(game.0)).unwrap();
    let (unknown, invalid) = (TM_ERROR_UNKNOWN_NAME, TM_ERROR_INVALID);
    for (call, arguments, code, words) in [
        ("spwan", "{}", unknown, "no call is named `spwan`; did you mean `spawn`?"),
        ("think", "", invalid, "the arguments of `think` are not JSON"),
        ("think", &"[".repeat(10_000), invalid, "are not JSON"),
        ("think", "[]", invalid, "expected an object, but found []"),
        ("think", r#"{"hard": true}"#, unknown, "no argument is named `hard`"),
        ("calls", r#"{"all": true}"#, unknown, "no argument is named `all`"),
        ("remove", r#"{"agnet": GUARD}"#, unknown, "did you mean `agent`?"),
        ("remove", r#"{"agent": "bo"}"#, invalid, r#"`agent`: expected an agent's number, but found "bo""#),
        ("remove", &format!(r#"{{"agent": "{}"}}"#, "勇".repeat(99)), invalid, "勇..."),
        ("set", r#"{"agent": GUARD, "key": "fear"}"#, invalid, "`value` is missing"),
        ("set", r#"{"agent": GUARD, "key": "faer", "value": 1}"#, unknown, "did you mean `fear`?"),
        ("set", r#"{"agent": GUARD, "key": "friend", "value": {"id": 7}}"#, invalid, r#"expected {"entity": 7} or"#),
        ("set_detail", r#"{"agent": GUARD, "level": 256}"#, invalid, "from 0 to 255"),
        ("set_position", r#"{"agent": GUARD, "position": [1]}"#, invalid, "expected [x, y] or [x, y, z]"),
        ("tick", r#"{"elapsed": -1}"#, invalid, "`elapsed`: expected a length of time"),
        ("perceive", r#"{"agent": GUARD, "stimuli": [{}]}"#, invalid, "`stimuli`: item 0: `event` is missing"),
        ("configure", r#"{"settings": {"slep": false}}"#, unknown, "did you mean `sleep`?"),
        ("insert_agent", r#"{"saved": [1, 2]}"#, TM_ERROR_SAVE, "`saved`: the agent"),
        ("insert_agent", r#"{"saved": [256]}"#, invalid, "`saved`: item 0"),
    ] {
        let (status, message) = game.request(call, &arguments.replace("GUARD", &guard.to_string())).unwrap_err();
        assert!(status == code && message.contains(words), "{call}: {status}, {message}");
    }
    assert!(game.bytes(tm_crowd_stop_recording) == empty && game.bytes(tm_crowd_save) == before);
}

#[test]
fn refusals_of_the_engine_keep_their_codes() {
    let (game, guard) = Game::with_guard();
    let set = |key: &str, value: Json| {
        game.request("set", &json!({"agent": guard, "key": key, "value": value}).to_string()).unwrap_err().0
    };
    assert_eq!(set("motto", json!(1)), TM_ERROR_WRONG_TYPE);
    assert_eq!(set("friend", json!({"entity": 8})), TM_ERROR_UNKNOWN_ENTITY);
    assert_eq!(set("loot", json!(1e300)), TM_ERROR_INVALID);
    game.call("remove", json!({"agent": guard}));
    assert_eq!(set("loot", json!(1)), TM_ERROR_STALE_AGENT);
}

#[test]
fn bad_pointers_give_codes_and_leave_the_last_reply() {
    let (game, _) = Game::with_guard();
    let (spawn, guard, mut reply) = (c"spawn".as_ptr(), cr#"{"character": "guard"}"#.as_ptr(), TmReply::default());
    unsafe {
        assert_eq!(tm_crowd_request(game.0, spawn, guard, null_mut()), TM_ERROR_NULL);
        assert_eq!(tm_crowd_request(game.0, c"len".as_ptr(), null(), &mut reply), TM_OK);
        assert_eq!(tm_crowd_request(null_mut(), spawn, guard, &mut reply), TM_ERROR_NULL);
        assert_eq!(tm_crowd_request(game.0, null(), guard, &mut reply), TM_ERROR_NULL);
        assert_eq!(tm_crowd_request(game.0, spawn, c"\xff".as_ptr(), &mut reply), TM_ERROR_UTF8);
        assert_eq!(CStr::from_ptr(reply.json), c"1");
    }
}

#[test]
fn values_come_back_as_they_went() {
    let (game, guard) = Game::with_guard();
    for (key, value) in [
        ("loot", json!(0.8)),
        ("armed", json!(true)),
        ("motto", json!("né \0 勇")),
        ("friend", json!({"entity": 7})),
        ("friend", json!(null)),
        ("foes", json!({"entities": [7]})),
        ("position", json!([1.5, 2.0])),
        ("position", json!([1.5, 2.0, 3.0])),
    ] {
        game.call("set", json!({"agent": guard, "key": key, "value": value}));
        assert_eq!(game.call("get", json!({"agent": guard, "key": KeyId::named(key).to_bits()})), value);
    }
}

#[test]
fn replies_have_names_and_the_ids_of_the_typed_functions() {
    let (game, guard) = Game::with_guard();
    let ask = |call| game.call(call, json!({"agent": guard}));
    let ticket = json!({"agent": guard, "serial": 1});
    let search =
        json!({"action": "search", "ticket": ticket, "arguments": {"motto": "onward"}, "target": null, "route": []});
    assert_eq!(ask("running_actions"), json!([search]));
    assert_eq!((ask("emotions"), ask("state")), (json!([["fear", 0.25]]), Json::Null));

    game.call("finish_with", json!({"ticket": ticket, "outcome": "success", "value": 4}));
    game.call("notify_from", json!({"agent": guard, "event": "bang", "arguments": [0.5]}));
    game.call("force_tactic", json!({"agent": guard, "tactic": "fight"}));
    game.call("think", json!({}));
    assert_eq!((ask("running_tactics"), ask("state")), (json!([["fight", null]]), json!("scared")));

    let (agent, mut loot) = (guard.as_u64().unwrap(), 0.0);
    check(unsafe { tm_agent_get_number(game.0, agent, KeyId::named("loot").to_bits(), &mut loot) }).unwrap();
    assert_eq!(loot, 4.0);
}

#[test]
fn the_requests_in_the_manual_give_its_replies() {
    let project = CString::new(format!("{ROOT}/../../trees/gatehouse")).unwrap();
    let game = Game::new(|out| unsafe { tm_definitions_load(project.as_ptr(), out) });
    let manual = read("../../docs/start/c.md");
    let table = manual.lines().skip_while(|line| *line != "| Call | Arguments | Reply |").skip(2);
    let rows: Vec<Vec<_>> = table.take_while(|line| !line.is_empty()).map(|line| line.split('`').collect()).collect();
    assert!(!rows.is_empty());
    for row in rows {
        assert_eq!(game.request(row[1], row[3]).as_deref(), Ok(row[5]), "{}", row[1]);
    }
}
