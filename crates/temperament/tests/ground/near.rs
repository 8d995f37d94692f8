//! `within`, leaving a closed cell, and the styles of routes over cells.

use temperament::{Cell, EntityId, FieldId};

use crate::walker::{GOES, LEVEL, Walker, at};

const NEARS: &str = r#"brain: Sequence([Travel(to: "to", within: 1.5), Do("rest")])"#;

#[test]
fn a_travel_ends_at_the_cheapest_point_within_reach() {
    let waypoints = r#"waypoints: {"a": (0, 0), "b": (4, 0)}, links: [(from: "a", to: "b")]"#;
    for (map, to, route) in [
        (r#"rows: ["....T"]"#, at(4.0, 0.0, 0.0), "0,0 1,0 2,0 3,0"),
        (r#"rows: ["....T"]"#, at(4.0, 0.0, 9.0), "0,0 1,0 2,0 3,0"),
        (waypoints, at(4.0, 0.0, 0.0), "0,0 2.5,0"),
        (r#"mesh: "level.obj""#, at(4.0, 0.0, 0.0), "0,0 2.5,0"),
    ] {
        let mut walker = Walker::new(map, "", NEARS, at(0.0, 0.0, 0.0), to);
        walker.says(&format!("travel {route}")).says("").arrive().says("rest");
        assert!(route.ends_with(&walker.place()));
        // From there it has no way to go.
        walker.arrive().says("").says("rest");
    }
    let mut walker = Walker::new(waypoints, "", NEARS, at(0.0, 3.0, 0.0), at(0.0, 9.0, 0.0));
    walker.crowd.set_map(walker.agent, None).unwrap();
    walker.says("travel 0,3 0,7.5");
}

#[test]
fn a_thing_in_a_hole_of_a_mesh_is_reached_from_the_edge() {
    let brain = r#"brain: Fallback([Travel(to: "to", within: 1.5), Travel(to: "to", within: 2.5)])"#;
    Walker::new(r#"mesh: "level.obj", margin: 0"#, "", brain, at(6.0, 0.0, 0.0), at(6.0, 4.0, 0.0))
        .says("travel 6,0 6,1.5");
}

#[test]
fn a_plan_goes_on_from_where_each_travel_ends() {
    let sections = r#"blackboard: {"grove": Entities, "log": Bool(false), "sold": Bool(false)}, goals: {"rich": "sold"},
        values: {"price": "plan_cost('rich')"},
        actions: {
            "chop": (targets: "grove", at: "target", within: 1, effects: {"log": true}),
            "sell": (needs: "log", at: "to", effects: {"sold": true}),
        }"#;
    let mut walker = Walker::new(
        r#"rows: ["...T.", "..@@.", "....."]"#,
        sections,
        r#"brain: Plan("rich")"#,
        at(0.0, 0.0, 0.0),
        at(4.0, 0.0, 0.0),
    );
    walker.crowd.add_entity(EntityId(1), "pine").unwrap();
    walker.crowd.set_field(EntityId(1), FieldId::POSITION, at(3.0, 0.0, 0.0)).unwrap();
    // The tree is next to the stall, but the agent cannot come out on its other side.
    assert_eq!(walker.set("grove", &[EntityId(1)][..]).number("price"), 2.0 + 1.0 + 8.0 + 1.0);
    walker.says("travel 0,0 1,0 2,0").says("").arrive().says("chop").arrive();
    walker.says("travel 2,0 1,0 1,1 1,2 2,2 3,2 4,2 4,1 4,0").arrive().says("sell");
}

#[test]
fn an_agent_leaves_a_node_that_has_closed_under_it() {
    let waypoints = r#"waypoints: {"a": (1, 1), "b": (3, 1)}, links: [(from: "a", to: "b")]"#;
    for (map, route) in
        [(r#"rows: ["....", "...."]"#, "1,1 2,1 3,1"), (r#"mesh: "level.obj""#, "1,1 3,1"), (waypoints, "1,1 3,1")]
    {
        let mut walker = Walker::new(map, "", GOES, at(1.0, 1.0, 0.0), at(3.0, 1.0, 0.0));
        let own = walker.crowd.cell_at(LEVEL, at(1.0, 1.0, 0.0)).unwrap().unwrap();
        walker.crowd.set_open(LEVEL, own, false).unwrap();
        walker.says(&format!("travel {route}")).says("");
    }
}

#[test]
fn a_four_way_route_has_no_diagonal() {
    let walker =
        Walker::new(r#"rows: ["...", "...", "..."], four_way: true"#, "", GOES, at(0.0, 0.0, 0.0), at(2.0, 2.0, 0.0));
    assert_eq!(walker.number("way"), 4.0);
}

#[test]
fn a_smooth_route_is_straight_until_something_is_in_the_way() {
    let map = r#"rows: ["........", "........", "........"], smooth: true, layers: {"mud": Level(0)}"#;
    let npc = format!(r#"{GOES}, step_cost: "1 + 9 * mud""#);
    let start = || Walker::new(map, "", &npc, at(0.0, 0.0, 0.0), at(7.0, 2.0, 0.0));
    let mut walker = start();
    walker.says("travel 0,0 7,2").crowd.set_open(LEVEL, Cell::new(4, 1), false).unwrap();
    assert!(walker.tick().starts_with("stop; travel 0,0"));
    assert!((3..=4).contains(&walker.run().arguments.route().len()));

    let mut walker = start();
    walker.crowd.set_layer_cell(LEVEL, "mud", Cell::new(4, 1), 1.0).unwrap();
    walker.tick();
    assert!(walker.run().arguments.route().len() > 2);
}

#[test]
fn a_wide_agent_keeps_out_of_narrow_gaps() {
    let map = r#"rows: [".......", ".......", ".@.@@..", ".......", "......."]"#;
    let wide = |width: f32| {
        let npc = format!(r#"width: {width}, brain: Fallback([Travel("to"), Do("rest")])"#);
        Walker::new(map, "", &npc, at(2.0, 0.0, 0.0), at(2.0, 4.0, 0.0))
    };
    wide(1.0).says("travel 2,0 2,1 2,2 2,3 2,4");
    wide(2.1).says("rest");
    let mut walker = wide(2.0);
    walker.says("travel 2.5,0.5 3.5,0.5 4.5,0.5 5.5,0.5 5.5,1.5 5.5,2.5 5.5,3.5 4.5,3.5 3.5,3.5 2.5,3.5");
    walker.crowd.set_open(LEVEL, Cell::new(6, 2), false).unwrap();
    walker.says("stop; rest");
}

#[test]
fn a_map_names_its_own_letters() {
    let map = r##"rows: ["E#T", "   "], open: "E T", blocked: "#""##;
    Walker::new(map, "", GOES, at(0.0, 0.0, 0.0), at(2.0, 0.0, 0.0)).says("travel 0,0 0,1 1,1 2,1 2,0");
}

#[test]
fn a_cell_may_close_under_an_agent_while_its_search_waits() {
    let mut walker = Walker::new(r#"rows: [".@.", "..."]"#, "", GOES, at(0.0, 0.0, 0.0), at(2.0, 0.0, 0.0));
    let mut settings = walker.crowd.settings();
    settings.search_memory = 1;
    settings.expansions_per_tick = 1;
    walker.crowd.configure(settings);
    // This one holds the memory, so that the other's search cannot begin.
    let first = std::mem::replace(&mut walker.agent, walker.crowd.spawn("npc").unwrap());
    walker.crowd.set_map(walker.agent, LEVEL).unwrap();
    walker.put(at(0.0, 0.0, 0.0)).set("to", at(2.0, 0.0, 0.0)).says("");
    walker.crowd.remove(first).unwrap();
    walker.crowd.set_open(LEVEL, Cell::new(0, 0), false).unwrap();
    settings.expansions_per_tick = 100;
    walker.crowd.configure(settings);
    walker.says("travel 0,0 0,1 1,1 2,1 2,0");
}

#[test]
fn a_reach_smaller_than_a_cell_is_met() {
    let (map, npc) = (r#"rows: [".."], cell_size: 32"#, r#"brain: Travel(to: "to", within: 2)"#);
    Walker::new(map, "", npc, at(-14.0, 0.0, 0.0), at(14.0, 0.0, 0.0)).says("travel -14,0 12,0");
    Walker::new(map, "", npc, at(0.0, 0.0, 0.0), at(44.0, 0.0, 0.0)).says("travel 0,0 32,0 42,0");
    let npc = r#"brain: Travel(to: "to", within: 20)"#;
    Walker::new(map, "", npc, at(-14.0, 0.0, 0.0), at(18.0, 0.0, 0.0)).says("travel -14,0 0,0");
}

#[test]
fn an_agent_who_is_too_wide_for_the_way_says_so() {
    for (wall, is_too_wide) in [("@@.@@", true), ("@@@@@", false)] {
        let map = format!(r#"rows: [".....", ".....", "{wall}", ".....", "....."]"#);
        let mut walker =
            Walker::new(&map, "", r#"width: 2, brain: Travel("to")"#, at(0.0, 0.0, 0.0), at(0.0, 4.0, 0.0));
        walker.says("");
        let explanation = walker.crowd.explain(walker.agent).unwrap().to_string();
        assert_eq!(
            explanation.contains("perhaps because its `width` needs gaps of 2 cells"),
            is_too_wide,
            "{explanation}"
        );
    }
}

#[test]
fn a_barred_link_does_not_hide_that_an_agent_is_too_wide() {
    let map =
        r#"rows: [".....", ".....", "@@.@@", ".....", "....."], links: [(from: (0, 0), to: (3, 0), when: "has_key")]"#;
    let mut walker = Walker::new(map, "", r#"width: 2, brain: Travel("to")"#, at(0.0, 0.0, 0.0), at(0.0, 4.0, 0.0));
    walker.says("");
    let explanation = walker.crowd.explain(walker.agent).unwrap().to_string();
    let causes = "perhaps because it cannot take the links that need has_key, or because its `width` needs gaps of 2";
    assert!(explanation.contains(causes), "{explanation}");
}
