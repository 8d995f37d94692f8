//! Projects whose maps are Tiled or LDtk files, OBJ meshes or waypoints.
#![no_main]

#[expect(dead_code, reason = "only its writers of levels are used")]
#[path = "../../tests/levels/support.rs"]
mod support;

use serde_json::json;
use support::{Files, csv_layer, int_grid, ldtk, level, tmj, tmx};
use temperament_fuzz::kit::{Format, projects, texts};

temperament_fuzz::target!(Format { samples, damage: texts::damage, open: projects::open });

/// Six tiles, some of them flipped, under each compression.
const PACKED: [(&str, &str); 4] = [
    ("", "AQAAAAAAAAACAACAAAAAAAMAAPAAAAAQ"),
    ("zlib", "eJxjZIAAJgaGBhDNzMDwAUgJAAALqAGH"),
    ("gzip", "H4sIAAAAAAACA2NkgAAmBoYGEM3MwPABSAkAAKnoIt4YAAAA"),
    ("zstd", "KLUv/QRYwQAAAQAAAAAAAAACAACAAAAAAAMAAPAAAAAQB0ONKA=="),
];
const WALLS: &str = r#"walls: ["Walls"], places: {"gate": (1, 0)}"#;

fn packed(files: &Files) -> Vec<u8> {
    files
        .iter()
        .flat_map(|(name, text)| [&[projects::FORM_FEED], name.as_bytes(), b"\n", text.as_bytes()].concat())
        .collect()
}

/// A project in which a character crosses a map with these fields, one of which must give it the place `gate`.
fn project(fields: &str, files: &Files) -> Vec<u8> {
    let main = format!(r#"(maps: {{"m": ({fields})}}, characters: {{"npc": (brain: Travel("gate"))}})"#);
    packed(&[&[("main.ron", &*main)], files].concat())
}

/// The map's `file` is the first of `files`.
fn drawn(fields: &str, files: &Files) -> Vec<u8> {
    project(&format!(r#"file: "{}", {fields}"#, files[0].0), files)
}

fn samples() -> Vec<Vec<u8>> {
    [tile_layers(), objects(), ldtk_projects(), grounds()].concat()
}

fn tile_layers() -> Vec<Vec<u8>> {
    let plain = [("", r#"<tile gid="1"/><tile/>"#.repeat(3)), (r#"encoding="csv""#, "1,0,2,\n0,3,0".to_owned())];
    let encoded = PACKED.map(|(name, text)| (format!(r#"encoding="base64" compression="{name}""#), text.to_owned()));
    let mut samples = Vec::new();
    for (format, text) in plain.map(|(format, text)| (format.to_owned(), text)).into_iter().chain(encoded) {
        let chunk = format!(r#"<chunk x="-3" y="8" width="3" height="2">{text}</chunk>"#);
        for (infinite, data) in [(0, text), (1, chunk)] {
            let map = tmx(3, 2, &format!(r#"<layer name="Walls"><data {format}>{data}</data></layer>"#));
            samples.push(drawn(WALLS, &[("a.tmx", &map.replace("<map", &format!(r#"<map infinite="{infinite}""#)))]));
        }
    }
    let encoded = PACKED.map(|(name, text)| (json!("base64"), name, json!(text)));
    for (encoding, compression, data) in encoded.into_iter().chain([(json!(null), "", json!([1, 0, 2, 0, 3, 0]))]) {
        let chunks = json!([{"x": -3, "y": 8, "width": 3, "height": 2, "data": data}]);
        for (key, value) in [("data", data), ("chunks", chunks)] {
            let walls = json!({"type": "tilelayer", "name": "Walls", "encoding": encoding, "compression": compression, key: value});
            let mut map = tmj(3, 2, json!([{"type": "group", "name": "House", "offsetx": 1, "layers": [walls]}]));
            map["infinite"] = json!(key == "chunks");
            samples.push(drawn(WALLS, &[("a.tmj", &map.to_string())]));
        }
    }
    samples
}

/// With tilesets, properties and templates.
fn objects() -> Vec<Vec<u8>> {
    let tsx = r#"<tileset tilewidth="16" tileheight="16" objectalignment="topright"><tileoffset x="1" y="2"/>
        <tile id="0"><properties><property name="solid" type="bool" value="true"/></properties></tile>
        <tile id="1"><properties><property name="cost" value="2.5"/></properties></tile></tileset>"#;
    let tsj = json!({"type": "tileset", "tiles": [{"id": 1, "properties": [{"name": "cost", "value": 7}]}]});
    let tx = r#"<template><tileset firstgid="1" source="a.tsx"/><object gid="1" width="16" height="16"/></template>"#;
    let tj =
        json!({"type": "template", "tileset": {"firstgid": 1, "source": "a.tsx"}, "object": {"name": "Box", "gid": 2}});
    let (tsj, tj) = (tsj.to_string(), tj.to_string());
    let parts = [("a.tsx", tsx), ("a.tsj", &tsj), ("a.tx", tx), ("a.tj", &tj)];

    let body = format!(
        r#"<tileset firstgid="1" source="a.tsx"/><tileset firstgid="10" source="a.tsj"/>
        <group name="House" offsetx="2" offsety="1">{}</group>
        <objectgroup name="Things">
        <object name="gate" x="8" y="8"><point/></object>
        <object x="32" y="16" width="24" height="8" rotation="90"/>
        <object x="40" y="40" width="20" height="9"><ellipse/></object>
        <object x="64" y="0"><polygon points="0,0 -16,0 0,16"/></object>
        <object x="16" y="60"><polyline points="0,0 20,0 20,3"/></object>
        <object template="a.tx" x="16" y="32"/><object name="end" x="8" y="40"/></objectgroup>"#,
        csv_layer("Ground", "0,2,11,0,0,0,0,1,0,0,0,0,2,0,0,0")
    );
    let things = json!([
        {"id": 1, "template": "a.tx", "x": 32, "y": 16, "properties": [{"name": "solid", "value": false}]},
        {"id": 2, "template": "a.tj", "x": 16, "y": 16, "properties": [{"name": "cost", "value": 3}]},
        {"id": 3, "x": 48, "y": 0, "type": "solid", "polygon": [{"x": 0, "y": 0}, {"x": 16, "y": 0}, {"x": 0, "y": 9}]},
        {"id": 4, "name": "gate", "x": 8, "y": 24, "point": true},
    ]);
    let layers = json!([
        {"type": "tilelayer", "name": "Ground", "data": [0, 2, 0, 0, 0, 0, 0, 0]},
        {"type": "objectgroup", "name": "Things", "objects": things},
    ]);
    let (xml, json) = (tmx(4, 4, &body), tmj(4, 2, layers).to_string());
    let fields = r#"wall_properties: ["solid"], layers: {"toll": Property("cost"), "road": Tiles("Ground")}"#;
    let maps = [("a.tmx", &xml), ("a.tmx", &xml.replace("orthogonal", "isometric")), ("a.tmj", &json)];
    let mut samples = Vec::from(maps.map(|(name, map)| drawn(fields, &[&[(name, &**map)], &parts[..]].concat())));
    samples.push(drawn(r#"walls: ["Things"]"#, &[&[("a.tmx", &*xml)], &parts[..]].concat()));
    samples
}

fn ldtk_projects() -> Vec<Vec<u8>> {
    let tiles = json!([{"px": [0, 16], "t": 5}, {"px": [16, 16], "t": 0}]);
    let heat = json!([{"__identifier": "heat", "__value": 0.5}]);
    let entities = json!([
        {"__identifier": "Gate", "px": [24, 16], "__pivot": [0.5, 1], "width": 16, "height": 16, "fieldInstances": heat},
        {"__identifier": "Lamp", "px": [32, 16], "__pivot": [0, 0], "width": 8, "height": 8, "__tags": ["lit"]},
    ]);
    let layers = json!([
        {"__identifier": "Things", "__type": "Entities", "__gridSize": 4, "entityInstances": entities},
        {"__identifier": "Drawn", "__type": "Tiles", "__gridSize": 16, "__tilesetDefUid": 9, "gridTiles": tiles},
        {"__identifier": "Ruled", "__type": "AutoLayer", "__gridSize": 16, "__pxTotalOffsetX": 16, "autoLayerTiles": tiles},
        int_grid("Walls", 16, 3, &[1, 0, 2, 3, 0, 0]),
    ]);
    let yard = level("Yard", layers);
    let outside = json!({"identifier": "Yard", "layerInstances": null, "externalRelPath": "Yard.ldtkl"});
    let mut worlds = ldtk(json!([]));
    worlds["worlds"] = json!([{"identifier": "Day", "levels": [yard]}]);
    let fields = r#"level: "Yard", walls: ["Walls"], wall_properties: ["Thorny"],
        layers: {"kind": Values("Walls"), "wet": Property("liquid"), "warm": Property("heat"), "road": Tiles("Ruled")}"#;
    vec![
        drawn(fields, &[("a.ldtk", &ldtk(json!([yard])).to_string())]),
        drawn(fields, &[("a.json", &worlds.to_string())]),
        drawn(fields, &[("a.ldtk", &ldtk(json!([outside])).to_string()), ("Yard.ldtkl", &yard.to_string())]),
    ]
}

fn grounds() -> Vec<Vec<u8>> {
    let read = |path: &str| std::fs::read_to_string(path).unwrap();
    let house = read("../temperament-inspector/tests/house.obj");
    let mesh = r#"mesh: "a.obj", up: Y, layers: {"mud": Material("mud")}, places: {"gate": (1, 3, 1), "pond": (2, 0, 7)},
        links: [(from: (2, 3, 3), to: (2, 0, 6), one_way: true)]"#;
    let odd = "o a\r\nv 0 0 0\r\nv 4 0 0 1\nv 4 4 0\nv 2 5 0\nv 0 \\\n4 0\nvn 0 0 1\nf 1/1/1 2//1 -3 -2 -1 # a gable\n";
    let roads = r#"waypoints: {"gate": (-40, 0), "ford": (0, -10), "inn": (0, 25, 2)}, layers: {"mud": Waypoints({"ford": 1})},
        links: [(from: "gate", to: "ford", name: "bridge"), (from: "inn", to: "ford", one_way: true)]"#;
    let depot =
        [("main.ron", &*read("../../trees/shooter/depot.ron")), ("depot.obj", &read("../../trees/shooter/depot.obj"))];
    let walker = r#"(actions: {"open_door": ()}, characters: {"npc": (brain: Travel("office"))})"#;
    vec![
        project(mesh, &[("a.obj", &house)]),
        project(r#"mesh: "a.obj", places: {"gate": (3.5, 3), "porch": (0.2, 3)}"#, &[("a.obj", odd)]),
        project(roads, &[]),
        packed(&[("main.ron", &read("../temperament-inspector/tests/levels.ron")), ("house.obj", &house)]),
        packed(&[depot[0], depot[1], ("walker.ron", walker)]),
    ]
}
