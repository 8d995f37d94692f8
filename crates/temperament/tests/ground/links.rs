//! Doors, ladders and jumps.

use temperament::{Outcome, TacticId, Value};

use crate::walker::{GOES, LEVEL, Walker, at};

const KINDS: &str = r#"link_kinds: {"leap": (cost: "20 * (1 - bravery)", action: "jump")}"#;

/// The jump is the shortest way, then the door, then the way round.
const CHASM: &str = r#"rows: ["..@..", "..@..", "..@..", "..@..", "....."], links: [
    (from: (1, 0), to: (3, 0), kind: "leap", one_way: true, name: "gap"),
    (from: (1, 1), to: (3, 1), when: "has_key", name: "door"),
]"#;

fn at_the_chasm(npc: &str) -> Walker {
    Walker::new(CHASM, KINDS, npc, at(0.0, 0.0, 0.0), at(4.0, 0.0, 0.0))
}

#[test]
fn the_brave_jump_and_the_one_with_a_key_takes_the_door() {
    assert!(at_the_chasm(GOES).tick().contains("2,4"));
    at_the_chasm(GOES).set("has_key", true).says("travel 0,0 1,1 3,1 4,0");

    let mut brave = at_the_chasm(GOES);
    assert_eq!(brave.set("bravery", 1.0).number("way"), 4.0);
    brave.says("travel 0,0 1,0").arrive().says("jump 1,0 3,0").says("");
    assert_eq!(brave.run().arguments.get("link"), Some(&Value::from("gap")));
    assert_eq!(brave.arrive().place(), "3,0");
    brave.says("travel 3,0 4,0").arrive().says("rest");
    assert!(brave.set("to", at(0.0, 0.0, 0.0)).number("way") > 9.0, "the jump is one way");
}

#[test]
fn a_failed_jump_fails_the_travel() {
    let mut walker = at_the_chasm(r#"brain: Fallback([Travel("to"), Do("rest")])"#);
    walker.set("bravery", 1.0).put(at(1.0, 0.0, 0.0)).says("jump 1,0 3,0").end(Outcome::Failure).says("rest");
    assert_eq!(walker.place(), "1,0");
}

#[test]
fn reaching_a_link_is_not_the_travel_s_success() {
    let mut walker = at_the_chasm(
        r#"brain: Fallback([Sequence([Timeout(seconds: 0.1, node: Travel("to")), Do("jump")]), Do("rest")])"#,
    );
    walker.set("bravery", 1.0).says("travel 0,0 1,0").arrive().says("rest");
}

#[test]
fn a_travel_turns_back_if_a_link_ahead_closes_but_not_one_behind() {
    for by_key in [false, true] {
        let bar = |walker: &mut Walker| match by_key {
            true => _ = walker.set("has_key", false),
            false => walker.crowd.set_link_open(LEVEL, "door", false).unwrap(),
        };
        let mut walker = at_the_chasm(GOES);
        bar(walker.set("has_key", true).says("travel 0,0 1,1 3,1 4,0"));
        assert!(walker.tick().starts_with("stop; travel 0,0"));
        assert!(walker.number("way") > 9.0);
        walker.set("has_key", true).crowd.set_link_open(LEVEL, "door", true).unwrap();
        assert!(walker.number("way") < 5.0);

        let mut walker = at_the_chasm(GOES);
        bar(walker.set("has_key", true).says("travel 0,0 1,1 3,1 4,0").put(at(3.0, 1.0, 0.0)));
        walker.says("");
    }
}

#[test]
fn a_link_that_closes_at_the_last_moment_is_not_taken() {
    let mut walker = at_the_chasm(GOES);
    walker.set("bravery", 1.0).says("travel 0,0 1,0").arrive().crowd.set_link_open(LEVEL, "gap", false).unwrap();
    assert!(walker.tick().starts_with("travel 1,0 1,1"));
}

#[test]
fn a_sleeper_wakes_when_its_only_link_opens() {
    let map = r#"rows: [".@."], links: [(from: (0, 0), to: (2, 0), name: "door", open: false, when: "has_key")]"#;
    let mut walker = Walker::new(
        map,
        r#"tactics: {"go": (node: Travel("to"))}"#,
        r#"brain: Choose(tactics: ["go"])"#,
        at(0.0, 0.0, 0.0),
        at(2.0, 0.0, 0.0),
    );
    walker.says("").says("").crowd.set_link_open(LEVEL, "door", true).unwrap();
    walker.says("").says("");
    let explanation = walker.crowd.why_not(walker.agent, TacticId::named("go")).unwrap().to_string();
    assert!(explanation.contains("cannot take the links that need has_key"), "{explanation}");
    assert!(walker.set("has_key", true).tick().ends_with("travel 0,0 2,0"));
    let error = walker.crowd.set_link_open(LEVEL, "dor", true).unwrap_err();
    assert_eq!(error.to_string(), "no link is named `dor`; did you mean `door`?");
}

#[test]
fn a_plan_crosses_links_on_a_mesh_and_among_waypoints() {
    let mesh = r#"mesh: "level.obj", links: [(from: (6, 1.5), to: (6, 6.5), kind: "leap")]"#;
    let waypoints = r#"waypoints: {"a": (6, 1), "b": (6, 1.5), "c": (6, 6.5), "d": (6, 7)},
        links: [(from: "a", to: "b"), (from: "b", to: "c", kind: "leap"), (from: "c", to: "d")]"#;
    let sections = format!(
        r#"{KINDS}, goals: {{"key": "has_key"}}, actions: {{"take": (at: "to", effects: {{"has_key": true}})}}"#
    );
    for map in [mesh, waypoints] {
        let mut walker = Walker::new(map, &sections, r#"brain: Plan("key")"#, at(6.0, 1.0, 0.0), at(6.0, 7.0, 0.0));
        walker.set("bravery", 1.0).says("travel 6,1 6,1.5").arrive().says("jump 6,1.5 6,6.5");
        // A patch in the middle of a jump neither stops it nor loses the way.
        let patched =
            crate::walker::load(map, &sections, r#"brain: Plan("key"), step_cost: 1.1"#, crate::walker::COURT);
        assert!(walker.crowd.reload(patched.unwrap()).is_empty());
        walker.says("").arrive().says("travel 6,6.5 6,7").arrive().says("take");
    }
}

#[test]
fn a_change_that_cannot_matter_starts_no_search() {
    let map = r#"waypoints: {"a": (0, 0), "b": (1, 0), "c": (50, 0), "d": (60, 0)},
        links: [(from: "a", to: "b"), (from: "b", to: "c"), (from: "c", to: "d", name: "far")]"#;
    let npc = r#"brain: When(test: "way < 5", node: Do("rest"))"#;
    let mut walker = Walker::new(map, "", npc, at(0.0, 0.0, 0.0), at(1.0, 0.0, 0.0));
    walker.says("rest");
    for open in [false, true] {
        walker.crowd.set_link_open(LEVEL, "far", open).unwrap();
        assert_eq!(walker.says("").crowd.counters().searches, 0);
    }
}

#[test]
fn a_travel_goes_on_if_its_destination_has_left_during_the_last_link() {
    let mut walker = at_the_chasm(GOES);
    walker.set("bravery", 1.0).put(at(1.0, 0.0, 0.0)).set("to", at(3.0, 0.0, 0.0)).says("jump 1,0 3,0");
    walker.set("to", at(3.0, 2.0, 0.0)).says("").arrive().says("travel 3,0 3,1 3,2");
}

#[test]
fn an_agent_between_waypoints_keeps_to_its_road_and_sees_the_next_one_close() {
    let map = r#"waypoints: {"a": (0, 0), "b": (20, 0), "c": (30, 0), "x": (10, 2), "y": (14, 2)},
        links: [(from: "a", to: "b", name: "road"), (from: "b", to: "c"), (from: "x", to: "y")]"#;
    let halfway = || {
        let mut walker = Walker::new(map, "", GOES, at(0.0, 0.0, 0.0), at(30.0, 0.0, 0.0));
        walker.says("travel 0,0 20,0 30,0").put(at(12.0, 0.0, 0.0));
        walker
    };
    halfway().set("to", at(20.0, 0.0, 0.0)).says("stop; travel 12,0 20,0");
    let mut walker = halfway();
    walker.crowd.set_open(LEVEL, temperament::Cell::numbered(1), false).unwrap();
    walker.says("stop");
}

/// The cost of the route between two points on a map of waypoints.
fn way(map: &str, from: (f32, f32), to: (f32, f32)) -> String {
    let walker = Walker::new(map, "", GOES, at(from.0, from.1, 0.0), at(to.0, to.1, 0.0));
    format!("{:.2}", walker.number("way"))
}

#[test]
fn a_step_off_a_waypoint_is_no_step_down_a_one_way_link() {
    let ledge = r#"waypoints: {"top": (0, 0), "pit": (10, 0), "home": (0, 5), "cave": (10, 5)},
        links: [(from: "top", to: "pit", one_way: true), (from: "top", to: "home"), (from: "pit", to: "cave")]"#;
    assert_eq!(way(ledge, (0.01, 0.0), (0.0, 5.0)), "5.01");
    assert_eq!(way(ledge, (0.01, -1.2), (0.0, 5.0)), "6.20");
    assert_eq!(way(ledge, (10.0, 5.0), (9.99, 0.0)), "5.01");
    assert_eq!(way(ledge, (2.0, 0.0), (0.0, 5.0)), way(ledge, (10.0, 0.0), (0.0, 5.0)));
}

#[test]
fn a_part_of_a_winding_link_costs_its_share_of_the_length() {
    let road = r#"waypoints: {"a": (0, 0), "b": (10, 0), "pass": (5, 5)},
        links: [(from: "a", to: "b", length: 100), (from: "a", to: "pass"), (from: "pass", to: "b")]"#;
    assert_eq!(way(road, (0.01, 0.0), (10.0, 0.0)), "14.24");
    assert_eq!(way(road, (0.0, 0.0), (9.99, 0.0)), "14.24");
    assert_eq!(way(road, (6.0, 0.0), (4.0, 0.0)), "20.00");
}

#[test]
fn a_part_of_a_slope_costs_by_the_way_that_it_is_walked() {
    let slope = r#"waypoints: {"foot": (0, 0), "top": (10, 0)},
        links: [(from: "foot", to: "top", one_way: true, length: 100), (from: "top", to: "foot", one_way: true)]"#;
    for (from, to, up, down) in [(2.0, 10.0, "80.00", "8.00"), (0.0, 7.0, "70.00", "7.00"), (4.0, 6.0, "20.00", "2.00")]
    {
        assert_eq!([way(slope, (from, 0.0), (to, 0.0)), way(slope, (to, 0.0), (from, 0.0))], [up, down]);
    }
}

#[test]
fn a_part_of_a_link_that_is_shorter_than_its_line_costs_its_share_too() {
    let belt = r#"waypoints: {"a": (0, 0), "b": (10, 0)}, links: [(from: "a", to: "b", length: 5)]"#;
    for (from, to, cost) in [(10.0, 0.0, "5.00"), (8.0, 0.0, "4.00"), (10.0, 2.0, "4.00"), (9.0, 1.0, "4.00")] {
        assert_eq!(way(belt, (from, 0.0), (to, 0.0)), cost);
    }
    let mut walker = Walker::new(belt, "", GOES, at(9.0, 0.0, 0.0), at(1.0, 0.0, 0.0));
    walker.says("travel 9,0 1,0");
}

#[test]
fn a_point_query_does_not_walk_against_a_one_way_link() {
    let ledge = r#"waypoints: {"top": (0, 0), "pit": (10, 0)}, links: [(from: "top", to: "pit", one_way: true)]"#;
    let npc = r#"brain: Sequence([FindPoint(into: "to", points: Given(name: "cover"), within: 20), Do("rest")])"#;
    for (x, said) in [(0.0, "rest"), (2.0, "rest"), (8.0, ""), (10.0, "")] {
        let mut walker = Walker::new(ledge, "", npc, at(x, 0.0, 0.0), at(0.0, 0.0, 0.0));
        walker.crowd.set_points("cover", &[at(5.0, 0.0, 0.0)]).unwrap();
        walker.says(said);
    }
}
