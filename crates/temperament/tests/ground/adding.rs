//! Maps that the game hands over while it runs.

use temperament::{Axis, Cell, Grid, MapData, MapId, MapLink, Recording, Replay};

use crate::walker::{GOES, LEVEL, Walker, at, load};

const STAND_IN: &str = r#"rows: ["...."], places: {"gate": (3, 0)}, layers: {"mud": Level(0)}"#;
const KINDS: &str = r#"link_kinds: {"leap": (action: "jump")}"#;

/// Two squares with a gap between them, where Y is up.
fn islands() -> MapData {
    let corners = [0.0, 2.0].map(|x| [[x, 0.0, 0.0], [x + 1.0, 0.0, 0.0], [x + 1.0, 0.0, 1.0], [x, 0.0, 1.0]]);
    let mut data = MapData::mesh(corners.as_flattened(), [[0, 1, 2, 3], [4, 5, 6, 7]]);
    let mut link = MapLink::between(at(1.0, 0.0, 0.0), at(2.0, 0.0, 0.0));
    link.kind = Some("leap".into());
    (data.axes, data.links) = ([Axis::X, Axis::Z], vec![link]);
    data.places.push(("gate".into(), [3.0, 0.0, 1.0]));
    data
}

fn walker(npc: &str) -> Walker {
    Walker::new(STAND_IN, KINDS, npc, at(0.0, 0.0, 0.0), at(3.0, 0.0, 0.0))
}

#[test]
fn a_baked_mesh_takes_the_place_of_an_authored_map_and_is_recorded() {
    let mut walker = walker(r#"brain: Travel("gate")"#);
    walker.crowd.start_recording();
    walker.says("travel 0,0 1,0 2,0 3,0").crowd.add_map("level", &islands()).unwrap();
    walker.says("stop; travel 0,0 1,0").arrive().says("jump 1,0 2,0").arrive().says("travel 2,0 3,0,1");
    let recording = Recording::from_bytes(&walker.crowd.stop_recording().unwrap().to_bytes()).unwrap();
    let mut replay = Replay::new(recording).unwrap();
    while replay.tick(&mut Vec::new()).unwrap() {}
    assert_eq!(replay.crowd().position(walker.agent), Ok(Some(at(2.0, 0.0, 0.0))));
}

#[test]
fn searches_in_flight_do_not_outlive_their_map() {
    let mut walker = walker(GOES);
    let mut settings = walker.crowd.settings();
    settings.expansions_per_tick = 4;
    walker.crowd.configure(settings);
    walker.crowd.add_map("level", &MapData::grid(&Grid::new(90, 90).unwrap())).unwrap();
    walker.set("to", at(89.0, 89.0, 0.0)).says("").says("").crowd.add_map("level", &islands()).unwrap();
    walker.set("to", at(0.5, 0.0, 0.0)).says("travel 0,0 0.5,0");
}

#[test]
fn maps_come_and_go_and_nothing_grows() {
    let (mut walker, mut sizes) = (walker(GOES), Vec::new());
    let before = walker.crowd.save();
    walker.crowd.remove_map(LEVEL).unwrap();
    walker.says("travel 0,0 3,0");
    assert_eq!(walker.crowd.map_of(walker.agent), Ok(None));
    for number in 10..40 {
        let map = walker.crowd.add_map(&format!("chunk{number}"), &islands()).unwrap();
        walker.crowd.set_map(walker.agent, map).unwrap();
        walker.crowd.set_open(map, Cell::numbered(1), false).unwrap();
        walker.tick();
        assert_eq!(walker.crowd.definitions().maps().collect::<Vec<_>>(), [format!("chunk{number}")]);
        walker.crowd.remove_map(map).unwrap();
        assert!(walker.crowd.set_map(walker.agent, map).is_err());
        walker.tick();
        sizes.push(walker.crowd.save().to_bytes().len());
    }
    assert!(sizes[29] < sizes[2] + 40, "{sizes:?}");
    walker.crowd.restore(&before).unwrap();
    assert_eq!(walker.says("travel 0,0 1,0 2,0 3,0").crowd.definitions().maps().collect::<Vec<_>>(), ["level"]);
}

#[test]
fn an_added_map_outlives_a_patch_without_what_that_has_dropped() {
    let mut walker = walker(GOES);
    let cave = walker.crowd.add_map("cave", &islands()).unwrap();
    walker.crowd.set_map(walker.agent, cave).unwrap();
    let report = walker.crowd.reload(load(STAND_IN, "", GOES, "").unwrap());
    assert_eq!(
        report.to_string().trim(),
        "the link kind `leap` does not fit a map that the game added, so it is left out"
    );
    assert_eq!((walker.crowd.map_of(walker.agent), walker.number("way")), (Ok(Some(MapId::named("cave"))), 1e9));
}

#[test]
fn a_faulty_map_is_refused_and_changes_nothing() {
    let mut walker = walker(GOES);
    let changed = |change: fn(&mut MapData)| {
        let mut data = islands();
        change(&mut data);
        data
    };
    let triangle = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, f32::NAN]];
    for (data, message) in [
        (changed(|data| data.axes[1] = Axis::Y), "are its `axes` meant to be `[X, Z]`?"),
        (changed(|data| data.axes[1] = Axis::MinusX), "must be along x"),
        (changed(|data| data.cell_size = 2.0), "only a grid"),
        (changed(|data| data.layers.push(("mudd".into(), vec![0.0; 2]))), "did you mean `mud`"),
        (changed(|data| data.layers.push(("mud".into(), vec![0.0; 3]))), "3 values, but the map has 2"),
        (changed(|data| data.links[0].to[0] = 9.0), "link 0 ends outside the map"),
        (changed(|data| data.links[0].length = Some(-1.0)), "negative"),
        (changed(|data| data.links[0].kind = Some("lep".into())), "did you mean `leap`"),
        (changed(|data| data.places[0].1[0] = f32::NAN), "the place `gate` is outside the map"),
        (MapData::mesh(&triangle, [[0, 1, 3]]), "polygon 0: there is no vertex 3"),
        (MapData::mesh(&triangle, [[0, 1, 2]]), "polygon 0: this face has a coordinate"),
        (MapData::mesh(&triangle, [[0; 3]; 0]), "no faces"),
    ] {
        let error = walker.crowd.add_map("level", &data).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    walker.says("travel 0,0 1,0 2,0 3,0");
}
