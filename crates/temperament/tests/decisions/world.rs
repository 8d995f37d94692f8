//! What a game says and hears: entities, blackboards, arguments, results, events, and misuse.

use temperament::{AgentId, EntityId, Error, EventId, FieldId, GroupId, KeyId, Outcome, Position, Ticket, Value};

use crate::game::Game;

#[test]
fn formulas_read_the_fields_position_and_age_of_entities() {
    let sections = r#"blackboard: {"enemy": Entity}, fields: {"leader": Entity}, values: {
        "known": "exists(enemy)", "gap": "distance(enemy)", "menace": "enemy.leader.threat",
        "stale": "age(enemy.threat)", "since": "age(enemy)",
    }"#;
    let mut game = Game::with(sections, r#"When(test: "gap < 6", node: Do("a"))"#);
    let read =
        |game: &Game| ["known", "gap", "menace", "stale", "since"].map(|key| game.get(key).to_string()).join(" ");
    assert_eq!(read(game.says("")), "false 1000000000 0 1000000000 1000000000");
    game.field(2, "threat", 0.9).field(1, "leader", EntityId(2)).field(1, "threat", 0.1).after(1.0);
    game.field(1, "position", Position::new(4.0, 5.0)).set("position", Position::new(1.0, 1.0));
    assert_eq!(read(game.set("enemy", EntityId(1)).after(2.0).says("start a")), "true 5 0.9 3 2");
    game.field(1, "position", Position::new(9.0, 1.0)).says("exit a");
    game.crowd.remove_entity(EntityId(1)).unwrap();
    assert_eq!(game.field(3, "threat", 1.0).get("enemy"), Value::Nothing);
}

#[test]
fn a_sleeping_agent_notices_an_age_passing_its_limit() {
    let mut game = Game::new(r#"When(test: "age(p) < 0.95", node: Do("a"))"#);
    game.says("").set("p", true).says("start a").is_quiet_for(9).after(0.1).says("exit a").is_quiet_for(3);
    assert_eq!(game.crowd.counters().sleeps, 1);
    game.set("p", true).says("start a");
}

#[test]
fn an_agent_s_keys_fill_the_fields_of_its_entity() {
    let sections = r#"blackboard: {"health": Number(1), "friend": Entity}, fields: {"health": Number(1)}"#;
    let mut game = Game::with(sections, r#"When(test: "friend.health < 0.5", node: Do("a"))"#);
    game.spawn();
    game.crowd.identify(game.agent, EntityId(5)).unwrap();
    game.agent(0).set("friend", EntityId(5)).says("").agent(1).set("health", 0.2).says("0: start a");
}

#[test]
fn a_group_s_key_is_seen_by_its_members_from_the_next_tick_and_the_world_s_by_all() {
    let mut game = Game::with(
        r#"group_blackboard: {"alerted": Bool(false)}, world_blackboard: {"hour": Number(12)}"#,
        r#"ReactiveFallback([
            When(test: "world.hour > 20", node: Do("b")),
            When(test: "group.alerted", node: Do("a")),
            When(test: "p", node: Set("group.alerted", true)),
        ])"#,
    );
    let others = GroupId::named("others");
    game.spawn().spawn();
    game.crowd.join(game.agent, others).unwrap();
    game.says("").agent(0).set("p", true).says("").says("0: start a, 1: start a");
    assert_eq!(game.crowd.get_group(others, KeyId::named("group.alerted")), Ok(false.into()));
    assert_eq!(game.agent(1).get("p"), false.into());
    game.crowd.join(game.agent, others).unwrap();
    game.says("1: exit a").crowd.set_world(KeyId::named("world.hour"), 22.0).unwrap();
    game.says("0: preempted a, 0: start b, 1: start b, 2: start b");
}

#[test]
fn arguments_are_typed_take_defaults_and_are_updated() {
    let mut game = Game::with(
        r#"blackboard: {"spot": Position},
        actions: {"go": (params: {"to": Position, "speed": Number(2), "gait": Text("walk")}, effects: {"m": "speed"})}"#,
        r#"Do("go", {"to": "spot", "speed": "n + 1"})"#,
    );
    game.says(r#"start go nothing 1 "walk""#).set("n", 0.0).says("");
    game.set("spot", Position::new(1.0, 2.0)).set("n", 3.0).says(r#"update go (1, 2) 4 "walk""#).is_quiet_for(3);
    assert_eq!(game.running("go").1.get("speed"), Some(&4.0.into()));
    assert_eq!(game.finish("go").get("m"), 4.0.into());
}

#[test]
fn an_action_needs_its_needs_and_writes_its_effects_all_from_the_state_before() {
    let sections = r#"actions: {"swap": (needs: "n > m", effects: {"n": "m", "m": "n"}, expects: {"p": true})}"#;
    let mut game = Game::with(sections, r#"Do("swap")"#);
    game.says("").set("n", 2.0).says("start swap").fail("swap").says("").says("start swap").finish("swap");
    assert_eq!([game.get("n"), game.get("m"), game.get("p")], [0.0.into(), 2.0.into(), false.into()]);
}

#[test]
fn an_outcome_can_carry_a_result_or_a_reason() {
    let mut game = Game::with(
        r#"blackboard: {"why": Text("")}, actions: {"search": (result: "n", reason: "why")}"#,
        r#"Fallback([Sequence([Do("search"), Do("a", {"found": "n"})]), When(test: "why == 'locked'", node: Do("b"))])"#,
    );
    let (ticket, _) = game.says("start search").running("search");
    assert!(matches!(game.crowd.finish_with(ticket, Outcome::Success, "three"), Err(Error::WrongType { .. })));
    game.says("").crowd.finish_with(ticket, Outcome::Success, 3.0).unwrap();
    let (ticket, _) = game.says("start a 3").running("a");
    assert!(game.crowd.finish_with(ticket, Outcome::Success, 1.0).is_err());
    let (ticket, _) = game.finish("a").says("").says("start search").running("search");
    game.crowd.finish_with(ticket, Outcome::Failure, "locked").unwrap();
    game.says("start b");
}

#[test]
fn instant_actions_chain_within_a_think_and_come_after_its_stops() {
    let mut game = Game::with(
        r#"actions: {"count": (instant: true, effects: {"n": "n + 1"})}"#,
        r#"ReactiveFallback([When(test: "p", node: Sequence([Do("count"), Do("count"), Do("b", {"n": "n"})])), Do("a")])"#,
    );
    game.says("start a").set("p", true).says("preempted a, count, count, start b 2");
}

#[test]
fn an_event_reads_its_source_and_sets_keys() {
    let mut game = Game::with(
        r#"emotions: {"fear": ()}, blackboard: {"attacker": Entity, "from": Position}, events: {
            "hit": (
                params: {"amount": Number(0.5)},
                emotions: {"fear": "amount * source.threat"},
                sets: {"attacker": "source", "from": "source", "foes": Add("source"), "n": "n + amount"},
            ),
            "lost": (sets: {"foes": Remove("source"), "attacker": Nothing}),
        }, tactics: {"x": (targets: "foes", node: Do("a"))}"#,
        r#"Choose(tactics: ["x"])"#,
    );
    game.field(4, "threat", 0.5).field(4, "position", Position::new(3.0, 1.0)).says("");
    game.crowd.notify_from(game.agent, EventId::named("hit"), EntityId(4), &[]).unwrap();
    game.crowd.notify_from(game.agent, EventId::named("hit"), EntityId(4), &[1.0.into()]).unwrap();
    let read = ["fear", "attacker", "from", "foes", "n"].map(|key| game.get(key).to_string());
    assert_eq!(read, ["0.75", "entity 4", "(3, 1)", "entities [4]", "1.5"]);
    game.says("[x@4], start a@4");
    game.crowd.notify_from(game.agent, EventId::named("lost"), EntityId(4), &[]).unwrap();
    assert_eq!(game.says("preempted a").get("attacker"), Value::Nothing);
}

#[test]
fn a_suspended_agent_stops_after_its_uninterruptible_action_and_resumes_from_the_root() {
    let mut game = Game::new(r#"Sequence([Do("a"), Uninterruptible(Do("b")), Do("c")])"#);
    let agent = game.agent;
    game.says("start a").crowd.set_suspended(agent, true).unwrap();
    game.says("preempted a").set("p", true).is_quiet_for(3).crowd.set_suspended(agent, false).unwrap();
    game.says("start a").finish("a").says("start b").crowd.set_suspended(agent, true).unwrap();
    game.says("").finish("b").is_quiet_for(3).crowd.set_suspended(agent, false).unwrap();
    game.says("start a");
}

#[test]
fn a_stale_ticket_is_ignored() {
    let mut game =
        Game::with(r#"actions: {"earn": (effects: {"n": "n + 1"})}"#, r#"When(test: "not p", node: Do("earn"))"#);
    let (stopped, _) = game.says("start earn").running("earn");
    let (finished, _) = game.set("p", true).says("exit earn").set("p", false).says("start earn").running("earn");
    game.finish("earn");
    for ticket in [stopped, finished, Ticket::from_parts(game.agent, 99), Ticket::from_parts(AgentId::from_bits(0), 1)]
    {
        game.crowd.finish(ticket, Outcome::Success);
        assert_eq!(game.crowd.finish_with(ticket, Outcome::Success, 1.0), Ok(()));
    }
    assert_eq!(game.get("n"), 1.0.into());
}

#[test]
fn a_stale_agent_is_an_error_even_once_its_room_is_used_again() {
    let mut game = Game::with(r#"events: {"boo": ()}"#, r#"Do("a")"#);
    let (stale, (ticket, _)) = (game.agent, game.says("start a").running("a"));
    game.crowd.remove(stale).unwrap();
    game.spawn().says("0: removed a, 1: start a").crowd.finish(ticket, Outcome::Success);
    let crowd = &mut game.is_quiet_for(2).crowd;
    let results = [
        crowd.set(stale, KeyId::named("p"), true),
        crowd.get(stale, KeyId::named("p")).map(drop),
        crowd.notify(stale, EventId::named("boo"), &[]),
        crowd.explain(stale).map(drop),
        crowd.running_actions(stale).map(drop),
        crowd.set_suspended(stale, true),
        crowd.set_position(stale, Position::new(0.0, 0.0)),
        crowd.join(stale, GroupId::DEFAULT),
        crowd.identify(stale, EntityId(1)),
        crowd.release_tactic(stale),
        crowd.set_detail(stale, 1),
        crowd.set_game_routes(stale, true),
        crowd.remove(stale),
    ];
    assert!(results.iter().all(|result| *result == Err(Error::StaleAgent)), "{results:?}");
}

#[test]
fn a_wrong_value_is_refused_and_changes_nothing() {
    let sections =
        r#"traits: {"nerve": ()}, values: {"twice": "2 * n"}, events: {"hit": (params: ["amount"], sets: {"n": 1})}"#;
    let mut game = Game::with(sections, r#"Do("a")"#);
    let (crowd, agent, hit) = (&mut game.crowd, game.agent, EventId::named("hit"));
    let mut set = |key: &str, value: Value| crowd.set(agent, KeyId::named(key), value).unwrap_err().to_string();
    assert_eq!(set("n", true.into()), "`n` takes a number");
    assert_eq!(set("p", 1.0.into()), "`p` takes a condition (true or false)");
    assert_eq!(set("n", f32::NAN.into()), "`n` takes only finite numbers");
    assert_eq!(set("foes", 1.0.into()), "`foes` takes a list of entities");
    assert_eq!(set("foes", [EntityId(9)][..].into()), "entity 9 is not in this crowd; add it first");
    assert_eq!(set("nerve", 2.0.into()), "2 is outside the range of `nerve`, which is 0 to 1");
    assert_eq!(set("twice", 2.0.into()), "`twice` is computed, so it cannot be set");
    assert_eq!(set("nothing", 2.0.into()), "the definitions have no key with this id");
    assert_eq!(crowd.notify(agent, hit, &[]).unwrap_err().to_string(), "`hit` takes the arguments (amount), but got 0");
    assert!(matches!(crowd.notify(agent, hit, &["much".into()]), Err(Error::WrongType { .. })));
    assert_eq!(crowd.notify_from(agent, hit, EntityId(9), &[1.0.into()]), Err(Error::UnknownEntity(EntityId(9))));
    assert_eq!(crowd.set_field(EntityId(9), FieldId::POSITION, 1.0), Err(Error::UnknownEntity(EntityId(9))));
    assert!(crowd.set_world(KeyId::named("n"), 1.0).is_err());
    assert_eq!((game.get("n"), game.get("nerve")), (0.0.into(), 0.5.into()));
}
