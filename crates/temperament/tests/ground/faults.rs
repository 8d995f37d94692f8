//! What is wrong with a map is said with its place.

use temperament::{Crowd, Definitions, Position};

use crate::walker::{COURT, load};

#[track_caller]
fn assert_fault(map: &str, sections: &str, obj: &str, expected: [&str; 2]) {
    let faults = load(map, sections, "", obj).expect_err(map).to_string();
    assert!(expected.iter().all(|part| faults.contains(part)), "{faults}");
}

#[test]
fn a_faulty_mesh_is_refused_with_the_line_of_its_file() {
    let square = "v 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\nv 3 1 0\n";
    for (faces, place, message) in [
        ("f 1 2 9", "6:7", "there is no vertex 9; the file has 5"),
        ("f 1 0 2", "6:5", "they count from 1"),
        ("f 1 2 -6", "6:7", "no vertex -6"),
        ("f 1 2 x", "6:7", "not `x`"),
        ("f 1 2", "6:1", "this has 2"),
        ("f 1 2 3\nf 1 2 3 5", "7:1", "not convex"),
        ("f 1 3 2 4", "6:1", "not convex"),
        ("", "1:1", "no faces"),
        ("v 1,5 0 0", "6:3", "not `1,5`"),
        ("v 1 nan 0", "6:5", "not `nan`"),
        ("v 1 2", "6:1", "three coordinates"),
        ("curv 0 1 2", "6:1", "`curv` is not a statement"),
        ("v 0 0 4\nf 1 2 6", "1:1", "is its `up` meant to be `Y`?"),
    ] {
        assert_fault(r#"mesh: "level.obj""#, "", &format!("{square}{faces}"), [&format!("level.obj:{place}"), message]);
    }
}

#[test]
fn a_faulty_map_is_refused_with_the_names_that_exist() {
    let (mesh, grid) = (r#"mesh: "level.obj""#, r#"rows: [".."]"#);
    for (ground, fields, message) in [
        (mesh, r#"layers: {"mud": Material("sand")}"#, "the mesh has mud, stone"),
        (mesh, r#"layers: {"mud": Digits(["0"])}"#, "only a grid has `Digits`"),
        (mesh, r#"places: {"well": (6, 4, 0)}"#, "the place `well` is not on the mesh"),
        (mesh, "smooth: true", "only a grid has `smooth`"),
        (mesh, grid, "a map has either"),
        (grid, "axes: (X, MinusX)", "must be along x"),
        (grid, "axes: (X, Y), up: Y", "one of these is the map's `up`"),
        (grid, "cell_size: 0", "must be above 0"),
        (grid, "links: [(from: (0, 0), to: (1, 0), length: -1)]", "this must be at least 0, but it is -1"),
        (r#"file: "level.obj""#, "", "name an OBJ file with `mesh`"),
        (grid, r#"open: "ab", blocked: "b""#, "'b' is both"),
        (grid, "links: [(from: (0, 0), to: (5, 0))]", "this end of the link is outside the map"),
        (grid, "links: [(from: (0, 0), to: (1, 0), open: false)]", "needs a `name`"),
        (grid, r#"links: [(from: (0, 0), to: (1, 0), action: "jmp")]"#, "jump"),
        (grid, r#"links: [(from: (0, 0), to: (1, 0), when: "way > 1")]"#, "a search reads this"),
        (grid, r#"links: [(from: (0, 0), to: (1, 0), kind: "leap", cost: 1)]"#, "takes this from there"),
        (r#"waypoints: {"ford": (0, 0)}"#, r#"links: [(from: "ford", to: "fort")]"#, "`ford`"),
        (r#"waypoints: {"ford": (0, 0)}"#, r#"layers: {"mud": Waypoints({"fort": 1})}"#, "`ford`"),
    ] {
        assert_fault(&format!("{ground}, {fields}"), r#"link_kinds: {"leap": ()}"#, COURT, ["main.ron:1:", message]);
    }
    assert_fault(grid, r#"actions: {"chop": (within: 1)}"#, "", ["main.ron:3:", "`within` needs an `at`"]);
    let picky = r#"actions: {"climb": (needs: "has_key")}, link_kinds: {"ladder": (action: "climb")}"#;
    assert_fault(grid, picky, "", ["main.ron:3:", "the link's `when`"]);
}

/// The explanation and the warnings of a nurse at the near end of the ward, after two thinks with this brain.
fn nurse_with(brain: &str) -> (String, String) {
    let text = r#"(
        blackboard: {"spot": Position},
        actions: {"rest": ()},
        maps: {"ward": (rows: ["..@."], places: {"bed": (3, 0)}), "roof": (rows: [".."], places: {"pad": (1, 0)})},
        trees: {"visit": Travel("$at")},
        characters: {"nurse": (brain: BRAIN)},
    )"#;
    let mut crowd = Crowd::new(Definitions::from_text(&text.replace("BRAIN", brain)).unwrap(), 1);
    let nurse = crowd.spawn("nurse").unwrap();
    crowd.set_map(nurse, crowd.definitions().map("ward").unwrap()).unwrap();
    crowd.set_position(nurse, Position::new(0.0, 0.0)).unwrap();
    (0..2).for_each(|_| crowd.think());
    (crowd.explain(nurse).unwrap().to_string(), crowd.take_warnings().to_string())
}

#[test]
fn a_travel_that_fails_says_why_outside_any_tactic() {
    for (brain, reason) in [
        (r#"Travel("bed")"#, "travel: it has no way to bed"),
        (r#"Fallback([Travel("bed"), Do("rest")])"#, "travel: it has no way to bed"),
        (r#"Travel("spot")"#, "it has no way to spot, which has no position"),
        (r#"When(test: "exists(pad)", node: Travel("pad"))"#, "exists(pad)"),
    ] {
        let (explanation, warnings) = nurse_with(brain);
        assert!(explanation.contains(reason) && !warnings.contains("warning"), "{explanation}\n{warnings}");
    }
}

#[test]
fn a_travel_to_a_place_of_another_map_warns_once() {
    for brain in [r#"Travel("pad")"#, r#"Tree("visit", {"at": "pad"})"#] {
        let (explanation, warnings) = nurse_with(brain);
        assert!(explanation.contains("travel: its map has no place `pad`"), "{explanation}");
        assert_eq!(warnings.matches("the agent's map has no place `pad`").count(), 1, "{warnings}");
    }
}
