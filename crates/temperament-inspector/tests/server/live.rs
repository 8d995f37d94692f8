//! A server attached to a game that runs in the test's own thread.

use std::fs;
use std::io::Write;
use std::net::TcpListener;
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use temperament::{AgentId, Crowd, Definitions, EntityId, EventId, KeyId, Loader, Recording, Replay};
use temperament_inspector::Server;
use temperament_link::Link;

use crate::common::{Client, PROJECT};
use crate::{BRAVERY, mind, save, state, tactics};

const SECOND: Duration = Duration::from_secs(1);

struct Game {
    crowd: Crowd,
    link: Link,
    sentry: AgentId,
}

fn wait_until(mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "it never came to hold");
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn live(client: &Client) -> Value {
    client.call("live", json!({"run": 0, "until": 0, "brains": 0, "follow": null})).unwrap()
}

fn control(client: &Client, control: Value) -> Result<Value, String> {
    client.call("control", json!({ "control": control }))
}

impl Game {
    fn new(definitions: Definitions, port: u16) -> Self {
        let mut crowd = Crowd::new(definitions, 1);
        let sentry = crowd.spawn("sentry").unwrap();
        Self { link: Link::open(&mut crowd, port, Some("the-tests-token")).unwrap(), crowd, sentry }
    }

    fn attach(&mut self, project: Option<&Path>) -> Client {
        let client = Client::of(Server::for_game(self.link.address(), project, 0).unwrap());
        self.play(&client, 1);
        client
    }

    /// Waits until the server has played these ticks too.
    fn play(&mut self, client: &Client, seconds: u32) {
        (0..seconds).for_each(|_| self.crowd.tick(SECOND));
        wait_until(|| live(client)["run"]["end"] == self.crowd.now().as_secs_f64());
    }

    fn port(&self) -> u16 {
        self.link.address()["127.0.0.1:".len()..].split('/').next().unwrap().parse().unwrap()
    }

    fn scream(&mut self) {
        self.crowd.notify(self.sentry, EventId::named("scream"), &[]).unwrap();
    }

    /// Thinks until a new sentry has this bravery.
    fn wait_for_bravery(&mut self, wanted: f32) {
        wait_until(|| {
            self.crowd.think();
            let recruit = self.crowd.spawn("sentry").unwrap();
            let bravery = self.crowd.number(recruit, KeyId::named("bravery"));
            self.crowd.remove(recruit).unwrap();
            bravery == Ok(wanted)
        });
    }
}

fn in_memory() -> Game {
    Game::new(Definitions::from_text(PROJECT).unwrap(), 0)
}

#[test]
fn any_past_moment_can_be_asked_about_and_kept_as_a_recording() {
    let mut game = in_memory();
    let client = game.attach(None);
    game.play(&client, 148);
    game.scream();
    game.play(&client, 51);
    assert_eq!(tactics(&live(&client)), [(1.0, "hold"), (150.0, "flee"), (154.0, "hold")]);
    assert_eq!(
        json!([151.0, 70.0, 200.0].map(|time| mind(&client, time)["actions"][0].take())),
        json!(["run", "stand", "stand"])
    );
    let answer = client.call("why-not", json!({"time": 9, "agent": 0, "tactic": "flee"})).unwrap();
    assert_eq!(answer["suggestions"][0]["text"], "`fear` at 0.708 instead of 0");

    let news = client.call("live", json!({"run": 1, "until": 160, "brains": 1, "follow": [0]})).unwrap();
    assert_eq!((tactics(&news), &news["frame"]["time"]), (vec![(154.0, "hold")], &json!(200.0)));

    let (line, host) = (format!("POST /{}/api/recording", client.token), format!("Host: {}\r\n", client.host));
    let (_, bytes) = client.exchange(&line, &host, r#"{"from": 140, "to": 159}"#);
    let (mut replay, mut commands) = (Replay::new(Recording::from_bytes(&bytes).unwrap()).unwrap(), Vec::new());
    assert_eq!(replay.ticks_left(), 20);
    while replay.tick(&mut commands).unwrap() {}
    assert_eq!(replay.crowd().now(), 159 * SECOND);
}

#[test]
fn a_long_game_forgets_its_oldest_part_and_still_shows_the_rest_rightly() {
    let mut game = in_memory();
    let client = game.attach(None);
    game.play(&client, 99_000);
    game.scream();
    game.play(&client, 2_000);
    let start = live(&client)["run"]["start"].as_f64().unwrap();
    assert!(start > 1_000.0 && start < 10_000.0, "{start}");
    assert_eq!(mind(&client, 0.0)["time"], start);
    assert_eq!(
        json!([99_001.0, 99_002.0].map(|time| mind(&client, time)["actions"][0].take())),
        json!(["stand", "run"])
    );
}

#[test]
fn a_breakpoint_stops_at_its_tick_and_pauses_a_game_that_allows_it() {
    let mut game = in_memory();
    assert!(!game.link.is_paused());
    let client = game.attach(None);
    let breakpoint = |kind, text| json!({"kind": kind, "text": text, "agent": null});
    assert!(control(&client, json!({"break": breakpoint("formula", "feer > 1")})).unwrap_err().contains("`fear`"));
    control(&client, json!({"break": breakpoint("tactic", "flee")})).unwrap();
    control(&client, json!({"break": breakpoint("formula", "fear > 0.1 and fear < 0.7")})).unwrap();
    game.play(&client, 3);
    game.scream();
    for (time, kind) in [(5.0, "tactic"), (6.0, "formula")] {
        game.play(&client, 1);
        let hit = live(&client)["hit"].take();
        assert_eq!((&hit["time"], &hit["breakpoint"]["kind"]), (&json!(time), &json!(kind)));
        wait_until(|| game.link.is_paused());
        control(&client, json!("resume")).unwrap();
        wait_until(|| !game.link.is_paused());
    }
    game.play(&client, 2);
    assert_eq!(live(&client)["hit"], Value::Null, "a formula that goes on holding does not break again");
}

#[test]
fn typed_values_reach_the_game_and_wrong_ones_are_named() {
    let mut game = in_memory();
    let client = game.attach(None);
    let set = |key, value| {
        control(&client, json!({"intervene": {"agent": 0, "wish": {"set": {"key": key, "value": value}}}}))
    };
    assert_eq!(set("fear", "much").unwrap_err(), "`fear` takes a number, not `much`.");
    set("motto", "back").unwrap();
    wait_until(|| {
        game.crowd.think();
        game.crowd.get(game.sentry, KeyId::named("motto")) == Ok("back".into())
    });
}

#[test]
fn sliders_and_saved_edits_reach_a_game_that_keeps_its_own_text_for_other_files() {
    let folder = tempfile::tempdir().unwrap();
    let (file, level) = (folder.path().join("watch.ron"), r#"(values: {"level": "1"})"#);
    fs::write(&file, PROJECT).unwrap();
    fs::write(folder.path().join("level.ron"), level).unwrap();
    let packed = Loader::new().file("ai/watch.ron", PROJECT).file("ai/level.ron", level.replace('1', "2"));
    let mut game = Game::new(packed.load("ai").unwrap(), 0);
    let client = game.attach(Some(folder.path()));
    let level_in = |game: &Game| game.crowd.number(game.sentry, KeyId::named("level")).unwrap();
    assert_eq!(live(&client)["other_files"], json!(["level.ron"]));

    let slide = |value: Value| client.call("tune", json!({"edits": [[BRAVERY, value]]})).unwrap();
    slide(json!(0.7));
    game.wait_for_bravery(0.7);
    slide(Value::Null);
    game.wait_for_bravery(0.4);
    let tuned = slide(json!(0.6));
    game.wait_for_bravery(0.6);
    // The game's own reload must not undo a slider.
    game.crowd.reload(packed.load("ai").unwrap());
    game.wait_for_bravery(0.6);
    save(&client, &tuned).unwrap();
    assert_eq!(fs::read_to_string(&file).unwrap(), PROJECT.replace("0.40}", "0.6}"));

    fs::write(&file, PROJECT.replace("0.40}", "0.125}")).unwrap();
    game.wait_for_bravery(0.125);
    assert_eq!(level_in(&game), 2.0);
    control(&client, json!("send_files")).unwrap();
    wait_until(|| {
        game.crowd.think();
        level_in(&game) == 1.0
    });
}

#[test]
fn a_restarted_game_is_found_again_and_given_the_unsaved_values() {
    let mut game = in_memory();
    let client = game.attach(None);
    let tuned = client.call("tune", json!({"edits": [[BRAVERY, 0.7]]})).unwrap();
    assert!(save(&client, &tuned).unwrap_err().contains("project's path"));
    let (address, port) = (game.link.address().to_owned(), game.port());
    let refusal = Server::for_game(&address.replace("the-tests", "another"), None, 0).unwrap_err().to_string();
    assert!(refusal.ends_with("its token is another one"), "{refusal}");
    game.play(&client, 9);
    drop(game);
    wait_until(|| live(&client)["is_attached"] == false);
    assert_eq!(mind(&client, 7.0)["time"], 7.0, "what it did can still be looked into");

    let mut game = Game::new(Definitions::from_text(PROJECT).unwrap(), port);
    game.wait_for_bravery(0.7);
    game.play(&client, 2);
    assert_eq!(state(&client)["faults"], json!([]));
}

#[test]
fn a_game_whose_news_cannot_be_read_is_said_to_be_of_another_version() {
    let game = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("{}/the-tests-token", game.local_addr().unwrap());
    // It greets as a game does, in CBOR, and goes on with something else.
    let status = b"\xa1\x66Status\xa3\x69can_pause\xf4\x69is_paused\xf4\x68selected\xf6";
    let frame = |body: &[u8]| [&(body.len() as u32).to_le_bytes()[..], &[0], body].concat();
    let frames = [frame(status), frame(b"\x65Later")].concat();
    std::thread::spawn(move || {
        let greeted = game.incoming().flatten().map(|mut stream| stream.write_all(&frames).map(|()| stream));
        greeted.collect::<Vec<_>>()
    });
    let client = Client::of(Server::for_game(&address, None, 0).unwrap());
    wait_until(|| live(&client).to_string().contains("not a temperament link of this version"));
}

#[test]
fn a_breakpoint_has_a_fault_only_while_its_name_is_gone() {
    let mut game = in_memory();
    let client = game.attach(None);
    for (kind, text) in [("formula", "has_motto and fear > 0.5"), ("tactic", "flee")] {
        control(&client, json!({"break": {"kind": kind, "text": text, "agent": null}})).unwrap();
    }
    let renamed = PROJECT.replace("has_motto", "talks").replace("\"flee\"", "\"bolt\"");
    for (text, is_gone) in [(&*renamed, true), (PROJECT, false)] {
        game.crowd.reload(Definitions::from_text(text).unwrap());
        game.play(&client, 2);
        assert_eq!([0, 1].map(|at| live(&client)["breaks"][at]["fault"].is_string()), [is_gone; 2]);
    }
}

#[test]
fn a_breakpoint_stays_with_its_agent_when_the_link_is_opened_again() {
    let mut game = in_memory();
    (0..2).for_each(|_| _ = game.crowd.spawn("sentry"));
    let client = game.attach(None);
    control(&client, json!({"break": {"kind": "tactic", "text": "flee", "agent": "sentry 2"}})).unwrap();
    let port = game.port();
    let Game { mut crowd, link, sentry } = game;
    drop(link);
    wait_until(|| live(&client)["is_attached"] == false);
    crowd.remove(sentry).unwrap();
    let _link = Link::open(&mut crowd, port, Some("the-tests-token")).unwrap();
    wait_until(|| {
        crowd.think();
        live(&client)["breaks"][0]["breakpoint"]["agent"] == "sentry 1"
    });
}

#[test]
fn after_a_restart_a_breakpoint_keeps_its_entitys_name_and_shows_a_tactic_that_is_gone() {
    let mut game = in_memory();
    game.crowd.add_entity(EntityId(1), "vera").unwrap();
    game.crowd.identify(game.sentry, EntityId(1)).unwrap();
    let (client, port) = (game.attach(None), game.port());
    control(&client, json!({"break": {"kind": "tactic", "text": "flee", "agent": "vera"}})).unwrap();
    drop(game);
    wait_until(|| live(&client)["is_attached"] == false);
    let mut game = Game::new(Definitions::from_text(&PROJECT.replace("\"flee\"", "\"bolt\"")).unwrap(), port);
    wait_until(|| {
        game.crowd.think();
        live(&client)["breaks"][0]["fault"].as_str().is_some_and(|fault| fault.contains("flee"))
    });
    assert_eq!(live(&client)["breaks"][0]["breakpoint"]["agent"], "vera");
}

#[test]
fn a_breakpoint_follows_an_agent_that_became_an_entity_and_says_when_nobody_has_its_name() {
    let name_vera = |game: &mut Game| {
        game.crowd.add_entity(EntityId(1), "vera").unwrap();
        game.crowd.identify(game.sentry, EntityId(1)).unwrap();
    };
    let mut game = in_memory();
    let (client, port) = (game.attach(None), game.port());
    name_vera(&mut game);
    game.play(&client, 1);
    control(&client, json!({"break": {"kind": "tactic", "text": "flee", "agent": "sentry 1"}})).unwrap();
    let wait_for = |crowd: &mut Crowd, fault: Value| {
        wait_until(|| {
            crowd.think();
            let shown = &live(&client)["breaks"][0];
            shown["breakpoint"]["agent"] == "vera" && shown["fault"] == fault
        });
    };

    let Game { mut crowd, link, .. } = game;
    drop(link);
    let link = Link::open(&mut crowd, port, Some("the-tests-token")).unwrap();
    wait_for(&mut crowd, Value::Null);

    drop((link, crowd));
    let mut game = Game::new(Definitions::from_text(PROJECT).unwrap(), port);
    wait_for(&mut game.crowd, json!("No agent is named vera yet."));
    game.sentry = game.crowd.spawn("sentry").unwrap();
    name_vera(&mut game);
    wait_for(&mut game.crowd, Value::Null);
}
