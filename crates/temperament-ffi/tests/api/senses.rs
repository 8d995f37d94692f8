//! Sight, sounds, points and objects, and the rays that the game answers.

use std::ptr::null;

use temperament_ffi::*;

use crate::{got, id, level, number, ok, only, read_json, read_text, refused, spawn, start, tick};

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
