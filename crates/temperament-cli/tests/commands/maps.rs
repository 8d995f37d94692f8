//! The commands on meshes, waypoints, levels, and grids that are more than their rows.

use serde_json::{Value, json};

use crate::common::{Answer, folder_with, run, run_in};

const LEVELS: &str = "crates/temperament-inspector/tests/levels.ron";
const HOUSE: &str = "crates/temperament-inspector/tests/house.obj";

/// An L whose inner corner is at -2,-2.
const CORNER: &str = "v -4 -4 0\nv 4 -4 0\nv 4 -2 0\nv -2 -2 0\nv -2 4 0\nv -4 4 0\nf 1 2 3 4\nf 1 4 5 6\n";

fn route(options: &str) -> Answer {
    run(&format!("route {LEVELS} {options}"))
}

fn found(answer: Answer) -> Value {
    answer.exits(0).objects().remove(0)
}

#[test]
fn a_bare_mesh_is_routed_with_negative_numbers_and_either_up() {
    let scen = "version 1\n0\tl.mesh\t8\t8\t1.5\t-2\t-2\t0.5\t6\n0\tl.mesh\t8\t8\t3\t3\t-3\t3\t0\n";
    // The name must not end the text that it is put in. Windows has no quotes in names.
    let mesh = if cfg!(windows) { "l#.obj" } else { "l\"#.obj" };
    let folder = folder_with(&[(mesh, CORNER), ("l.scen", scen), ("bad.scen", "0 l 8 8 1 nan 2 2 6")]);
    let corner = |options: &str| run_in(folder.path(), &format!("route ~/{mesh} {options}"));
    let points = json!([[1.5, -2.0, 0.0], [-2.0, -2.0, 0.0], [-2.0, 0.5, 0.0]]);
    let rows = corner("--scen ~/l.scen --json").exits(0).objects();
    assert_eq!(
        (&rows[0]["cost"], &rows[0]["points"], &rows[1]["outcome"]),
        (&json!(6.0), &points, &json!("unreachable"))
    );
    assert_eq!(found(corner("--from -2,0.5,0 --to 1.5,-2 --json"))["cost"], 6.0);
    corner("--scen ~/bad.scen").exits(1).complains("bad.scen:1:11");
    corner("--from 3,3 --to -3,3").exits(2).complains("--from 3,3 is off the map");
    corner("--from 3,3 --to -3,3 --walls a").exits(2).complains("need a Tiled or LDtk file");

    let house = |options: &str| run(&format!("route {HOUSE} --up y {options}"));
    assert_eq!(found(house("--from 1,0,2 --to 1,3,2 --json"))["cost"], 19.0);
    house("--from 1,0,1 --to 1,3,3").exits(0).says("◦ under a floor").says("z 0 to 8 down");
    house("--from 1,1 --to 1,3,3").exits(2).complains("give X,Y,Z");
}

#[test]
fn a_fault_of_a_bare_file_names_that_file() {
    let tmx = r#"<map version="1.10" orientation="orthogonal" width="3" height="2" tilewidth="8" tileheight="8">
        <tileset firstgid="1" name="t" tilewidth="8" tileheight="8" tilecount="1" columns="1">
        <image source="t.png" width="8" height="8"/></tileset>
        <layer id="1" name="Walls" width="3" height="2"><data encoding="csv">0,1,0,0,0,0</data></layer></map>"#;
    let folder = folder_with(&[("town.tmx", tmx), ("bad.obj", "v 0 0 0\nf 1 1 9\n")]);
    let route = |line: &str| {
        let answer = run_in(folder.path(), &format!("route ~/{line} --from 0,0 --to 2,0"));
        assert!(!answer.errors.contains("(command line)"), "{}", answer.errors);
        answer
    };
    route("town.tmx --walls Walls").exits(0).says("costs 4");
    route("town.tmx").exits(0).says("costs 2").complains("nothing blocks");
    route("town.tmx --walls Wals").exits(2).complains("town.tmx").complains("Walls");
    route("town.tmx --level one").exits(2).complains("only for an LDtk project");
    route("bad.obj").exits(1).complains("bad.obj:2:7");
    route("absent.ldtk").exits(1).complains("absent.ldtk");
}

#[test]
fn a_grid_with_coordinates_takes_positions_and_is_drawn_by_its_cells() {
    let (plain, moved) = ("--map plain --from 0,2 --to well", "--map moved --from -96,5,50 --to well");
    let [near, far] = [plain, moved].map(|options| found(route(&format!("{options} --json"))));
    assert_eq!((&near["cells"], &far["points"][0]), (&far["cells"], &json!([-96.0, 5.0, 50.0])));
    let picture = |answer: Answer| answer.output.lines().filter(|line| line.contains('│')).collect::<String>();
    let drawn = picture(route(moved).says("takes the link door from -100,5,46 to -100,5,42"));
    assert!(drawn.contains("○ ██○") && drawn == picture(route(plain)), "{drawn}");
}

#[test]
fn within_width_and_the_moves_of_a_grid_count() {
    let project = r#"(
        maps: {
            "gap": (rows: ["..@..", ".....", "..@.."]),
            "square": (rows: ["......", "......", "......"], four_way: true),
            "smooth": (rows: ["......", "......", "......"], smooth: true),
        },
        characters: {"ox": (width: 2)},
    )"#;
    let folder = folder_with(&[("a.ron", project)]);
    let route = |options: &str| run_in(folder.path(), &format!("route ~/a.ron --from 0,0 --map {options}"));
    route("gap --to 2,0").exits(1).says("2,0 is blocked");
    route("gap --to 2,0 --within 1").exits(0).says("to within 1 of 2,0 costs 1:");
    route("gap --to 2,0 --within -1").exits(2).complains("0 or more");
    route("gap --to 4,0").exits(0);
    route("gap --to 4,0 --character ox").exits(1).says("no way through");
    route("square --to 5,2").exits(0).says("costs 7");
    let smooth = route("smooth --to 5,2").exits(0).says("in 1 move");
    assert_eq!(smooth.output.matches('•').count(), 4, "{}", smooth.output);
}

#[test]
fn waypoints_are_drawn_with_their_links() {
    let answer = route("--map roads --from farm --to town").exits(0).says("takes the link bridge from 0,-10 to 40,0");
    answer.says("o waypoint").says("░ mud").says("···").says("↑");
    route("--map roads --from town --to mill").exits(1).says("no way through");
}

#[test]
fn a_large_mesh_is_drawn_within_a_screen() {
    let vertices = (0..2001).map(|x| format!("v {x} 0 0\nv {x} 900 0\n"));
    let faces = (0..2000).map(|n| format!("f {} {} {} {}\n", 2 * n + 1, 2 * n + 3, 2 * n + 4, 2 * n + 2));
    let folder = folder_with(&[("a.obj", &vertices.chain(faces).collect::<String>())]);
    for to in ["2000,900", "0,900", "0,0"] {
        let answer = run_in(folder.path(), &format!("route ~/a.obj --from 0,0 --to {to}")).exits(0);
        let picture: Vec<_> = answer.output.lines().filter(|line| line.contains('│')).collect();
        assert!(picture.len() <= 38 && picture.iter().all(|line| line.chars().count() <= 80), "{}", answer.output);
        assert!(picture.concat().contains('X'), "{}", answer.output);
    }
}

#[test]
fn a_plan_is_drawn_on_a_mesh_and_up_to_what_it_only_gets_near() {
    run(&format!("plan {LEVELS} --goal rest --map house --from 1,0,1")).exits(0).says("to bed (1, 3, 1)").says("•••");
    let project = r#"(
        maps: {"wood": (rows: ["......."], places: {"oak": (6, 0)})},
        blackboard: {"logs": Bool(false)},
        actions: {"chop": (at: "oak", within: 2, effects: {"logs": true})},
        goals: {"warm": "logs"},
    )"#;
    let folder = folder_with(&[("a.ron", project)]);
    run_in(folder.path(), "plan ~/a.ron --goal warm --map wood --from 0,0").exits(0).says("@ • • • •   A");
}

#[test]
fn a_run_tells_of_a_link_s_action_and_each_kind_of_map_is_benched() {
    let line = format!("run {LEVELS} --scenario house");
    run(&line).exits(0).says("starts jump over the link <b>drop</b> from (2, 3, 3) to (2, 0, 6)");
    let objects = run(&format!("{line} --json")).exits(0).objects();
    let jump = objects.iter().find(|object| object["action"] == "jump").unwrap();
    assert_eq!((&jump["arguments"]["link"], &jump["route"][1]), (&json!("<b>drop</b>"), &json!([2.0, 0.0, 6.0])));
    for scenario in ["house", "roads", "moved"] {
        assert_eq!(found(run(&format!("bench {LEVELS} --scenario {scenario} --agents 3 --json")))["agents"], 3);
    }
}

#[test]
fn run_tells_each_new_errand_and_detour_but_a_chase_once_a_second() {
    let text = r#"(
        maps: {"ward": (rows: ["..........", ".@@@@@@@@.", ".........."], places: {"bed": (9, 0), "desk": (0, 2)})},
        blackboard: {"call": Bool(false), "prey": Entity},
        characters: {
            "nurse": (brain: ReactiveIf(test: "call", then: Travel("desk"), else: Travel("bed"))),
            "hound": (brain: Travel("prey")),
        },
        scenarios: {
            "round": (
                length: 1.5,
                agents: {"n": (character: "nurse", map: "ward", at: (0, 0), speed: 2)},
                script: [(0.5, Set("n", "call", true)), (0.8, Set("n", "call", false)), (1.2, Close("ward", (7, 0)))],
            ),
            "chase": (
                length: 1,
                agents: {"h": (character: "hound", at: (0, 0), speed: 1)},
                entities: {"hare": (at: (2, 0), speed: 20)},
                script: [(0, Set("h", "prey", "hare")), (0, Move("hare", (90, 0)))],
            ),
        },
    )"#;
    let folder = folder_with(&[("p.ron", text)]);
    let run = |scenario: &str| run_in(folder.path(), &format!("run ~/p.ron --scenario {scenario}")).exits(0);
    let round = run("round").says("to (0, 2)").says("call is true").says("a walk of 14");
    assert_eq!([round, run("chase")].map(|told| told.output.matches("changes course").count()), [3, 1]);
}
