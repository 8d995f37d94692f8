//! Agents on maps, and on routes that the game finds.

use temperament::{Cell, Command, MapId, Position, Value};

use crate::game::{Game, project};

const MAPS: &str = r#"
    traits: {"caution": (default: 0)},
    blackboard: {"spot": Position},
    maps: {
        "yard": (
            rows: [".......", ".@@@@@.", "......."],
            layers: {"light": Digits(["0999990", "0000000", "0000000"]), "cover": Digits(["0030009", "0000000", "0600000"])},
            places: {"gate": (6, 0)},
        ),
        "cellar": (rows: ["...", "..."], places: {"gate": (2, 0)}),
    },
    actions: {
        "ring": (at: "gate", effects: {"p": true}),
        "dig": (at: "spot", reserve: true, effects: {"q": true}),
        "scrape": (effects: {"q": true}, cost: 50),
    },
    goals: {"rung": "p", "dug": "q"},
    values: {"way": "route_cost('gate')"},"#;

const YARD: MapId = MapId::named("yard");

fn at(x: u16, y: u16) -> Position {
    Cell::new(x, y).into()
}

fn place<'g>(game: &'g mut Game, map: &str) -> &'g mut Game {
    game.crowd.set_map(game.agent, MapId::named(map)).unwrap();
    game.set("position", at(0, 0))
}

fn in_yard(brain: &str) -> Game {
    let mut game = Game::of(project(MAPS, &format!(r#"step_cost: "1 + caution * light", brain: {brain}"#)), 0);
    place(&mut game, "yard");
    game
}

fn route(game: &Game) -> String {
    game.running("travel").1.route().iter().map(|point| format!("{}{}", point.x, point.y)).collect::<Vec<_>>().join(" ")
}

fn door(game: &mut Game, x: u16, y: u16, open: bool) -> &mut Game {
    game.crowd.set_open(YARD, Cell::new(x, y), open).unwrap();
    game
}

const TOP: &str = "00 10 20 30 40 50 60";
const BOTTOM: &str = "00 01 02 12 22 32 42 52 62 61 60";

#[test]
fn a_plan_travels_by_the_route_that_suits_the_character_prepared_or_not() {
    for (caution, prepared, expected, cost) in
        [(0.0, false, TOP, 6.0), (1.0, false, BOTTOM, 10.0), (0.5, true, TOP, 8.5), (1.0, true, BOTTOM, 10.0)]
    {
        let mut game = in_yard(r#"Plan("rung")"#);
        if prepared {
            game.crowd.prepare_map(YARD).unwrap();
        }
        assert_eq!(game.set("caution", caution).get("way"), cost.into());
        assert_eq!(route(game.says("start travel (6, 0)")), expected);
        assert_eq!(game.finish("travel").says("start ring").get("position"), at(6, 0).into());
    }
}

#[test]
fn a_prepared_map_stays_exact_when_cells_open_and_layers_change() {
    let mut game = in_yard(r#"Do("a")"#);
    door(&mut game, 3, 0, false).crowd.prepare_map(YARD).unwrap();
    assert_eq!(game.get("way"), 10.0.into());
    assert_eq!(door(&mut game, 3, 0, true).get("way"), 6.0.into());
    game.set("caution", 1.0).crowd.set_layer(YARD, "light", &[0.0; 21]).unwrap();
    assert_eq!(game.get("way"), 6.0.into());
    game.crowd.set_layer_cell(YARD, "light", Cell::new(2, 0), 0.5).unwrap();
    assert_eq!(game.get("way"), 6.5.into());
}

#[test]
fn a_door_that_closes_ahead_turns_the_agent_round_and_one_behind_does_not() {
    for brain in [r#"Plan("rung")"#, r#"Travel("gate")"#] {
        let mut game = in_yard(brain);
        game.says("start travel (6, 0)").set("position", at(2, 0));
        door(door(&mut game, 1, 0, false).says(""), 1, 0, true);
        door(&mut game, 4, 0, false).says("preempted travel, start travel (6, 0)");
        assert_eq!(route(&game), format!("20 10 {BOTTOM}"));
        door(&mut game, 3, 2, false).says("preempted travel").is_quiet_for(5);
        door(&mut game, 4, 0, true).says("start travel (6, 0)");
    }
}

#[test]
fn a_place_is_looked_up_on_the_agent_s_own_map() {
    let mut game = in_yard(r#"Plan("rung")"#);
    place(game.spawn(), "cellar").says("0: start travel (6, 0), 1: start travel (2, 0)");
    place(game.agent(0), "cellar").says("0: preempted travel, 0: start travel (2, 0)");
}

#[cfg(feature = "png")]
#[test]
fn a_layer_can_come_from_a_png() {
    let mut picture = Vec::new();
    let mut encoder = png::Encoder::new(&mut picture, 3, 1);
    encoder.set_color(png::ColorType::Grayscale);
    encoder.write_header().unwrap().write_image_data(&[0, 255, 51]).unwrap();
    let text = r#"(
        maps: {"hall": (rows: ["..."], layers: {"light": Png("art/light.png")}, places: {"end": (2, 0)})},
        values: {"way": "route_cost('end')"},
        characters: {"npc": (step_cost: "1 + light")},
    )"#;
    let loader = temperament::Loader::new().file("ai/main.ron", text).file("ai/art/light.png", picture);
    assert_eq!(place(&mut Game::of(loader.load("ai").unwrap(), 0), "hall").get("way").to_string(), "3.2");
}

#[test]
fn an_action_at_a_blackboard_position_follows_it_when_it_moves() {
    let mut game = in_yard(r#"Plan("dug")"#);
    game.set("spot", at(3, 0)).says("start travel (3, 0)");
    game.set("spot", at(0, 2)).says("preempted travel, start travel (0, 2)").finish("travel").says("start dig");
    in_yard(r#"Plan("dug")"#).says("start scrape");
}

#[test]
fn a_reserved_place_is_kept_from_others_until_the_step_ends() {
    let mut game = in_yard(r#"Plan("dug")"#);
    place(game.set("spot", at(3, 0)).spawn(), "yard").set("spot", at(3, 0));
    game.says("0: start travel (3, 0), 1: start scrape");
    game.agent(0).finish("travel").says("0: start dig").finish("dig").says("");
    place(game.spawn(), "yard").set("spot", at(3, 0)).says("2: start travel (3, 0)");
}

#[test]
fn two_agents_do_not_take_one_cover() {
    let mut game = in_yard(
        r#"When(test: "not q", node: Sequence([
            FindCell(into: "spot", within: 4, when: "cover > 0", score: "cover - cell.cost / 100"),
            Reserve(at: "spot", node: Travel("spot")),
        ]))"#,
    );
    place(place(game.spawn(), "yard").spawn(), "yard").says("0: start travel (1, 2), 1: start travel (2, 0)");
    assert_eq!(game.get("spot"), Value::Nothing);
    game.agent(0).set("q", true).says("0: exit travel, 2: start travel (1, 2)");
}

#[test]
fn a_cell_is_found_in_slices_as_it_is_whole() {
    let brain = r#"Sequence([FindCell(into: "spot", within: 99, score: "distance(cell, point(0, 0))"), Do("a")])"#;
    assert_eq!(in_yard(brain).says("start a").get("spot"), at(6, 2).into());
    let mut game = in_yard(brain);
    game.configure(|settings| settings.expansions_per_agent = 2);
    assert!((0..20).position(|_| game.think() == "start a").is_some_and(|waited| waited > 3));
    assert_eq!(game.get("spot"), at(6, 2).into());
}

#[test]
fn route_cost_does_not_search_on_every_think() {
    let mut game = in_yard(r#"When(test: "way < 7", node: Do("a"))"#);
    game.says("start a");
    (0..50).for_each(|think| _ = game.set("position", Position::new(think as f32 / 200.0, 0.0)).says(""));
    assert_eq!(game.searches, 1);
    assert_eq!(door(&mut game, 3, 0, false).says("exit a").searches, 2);
}

fn on_navmesh(sections: &str, brain: &str) -> Game {
    let mut game = Game::with(sections, brain);
    game.crowd.set_game_routes(game.agent, true).unwrap();
    game.set("position", at(0, 0));
    game
}

/// Answers the requests of the last think, by which time the agent has moved a little.
fn answer(game: &mut Game, cost: Option<f32>, by_way_of: Option<Position>) -> &mut Game {
    for command in game.commands.clone() {
        if let Command::RouteRequest { from, to, .. } = command {
            let points: Vec<_> = by_way_of.iter().flat_map(|corner| [from, *corner, to]).collect();
            game.crowd.answer_route(game.agent, from, to, cost.map(|cost| (cost, &points[..]))).unwrap();
        }
    }
    let here = game.get("position").as_position().unwrap();
    game.set("position", Position::new(here.x + 0.125, here.y))
}

#[test]
fn the_straight_line_stands_in_until_the_game_answers() {
    let started = || {
        let mut game = on_navmesh("", r#"Fallback([Travel((8, 0)), Do("d")])"#);
        assert_eq!(route(game.says("start travel (8, 0), route (0, 0) to (8, 0)")), "00 80");
        game
    };
    let mut game = started();
    answer(&mut game, Some(10.0), Some(at(4, 3))).says("preempted travel, start travel (8, 0)");
    assert_eq!(route(game.is_quiet_for(5)), "00 43 80");
    answer(&mut started(), Some(10.0), None).is_quiet_for(5);
    answer(&mut started(), None, None).says("preempted travel, start d");
}

#[test]
fn route_cost_keeps_the_game_s_answer_while_the_agent_is_near_where_it_asked() {
    let mut game = on_navmesh("", r#"When(test: "route_cost(point(8, 0)) < 10", node: Do("a"))"#);
    answer(game.says("start a, route (0, 0) to (8, 0)"), Some(30.0), None).says("exit a");
    (0..10).for_each(|_| _ = answer(&mut game, None, None).says(""));
    game.set("position", at(6, 0)).says("start a, route (6, 0) to (8, 0)");
}

#[test]
fn a_plan_turns_to_another_place_once_the_game_has_priced_the_first() {
    let sections = r#"goals: {"fed": "p"}, actions: {
        "near": (at: (4, 0), effects: {"p": true}), "far": (at: (0, 9), effects: {"p": true}),
    }"#;
    for cost in [Some(40.0), None] {
        let mut game = on_navmesh(sections, r#"Plan("fed")"#);
        answer(game.says("start travel (4, 0), route (0, 0) to (4, 0)"), cost, None);
        game.says("preempted travel, start travel (0, 9), route (0.125, 0) to (0, 9)");
        answer(&mut game, Some(9.5), None).is_quiet_for(5).finish("travel").says("start far");
    }
}
