//! What a map is made of, and where it lies in the game's world.

use std::collections::HashMap;

use super::files::read_text_file;
use super::levels::{Level, is_level, read_level, refuse_level_fields};
use super::rows::{BLOCKED, OPEN, grid_of_file, grid_of_rows};
use crate::compile::{Compiler, Given, POINT};
use crate::route::{
    Axis, Cell, Coordinates, Geometry, Grid, Ground, Links, MOST_NODES, Mesh, MeshFault, Obj, Up, Waypoints,
    node_storage, read_obj,
};
use crate::schema::{Choices, Field, Schema, Type};
use crate::source::{Fault, Span};
use crate::syntax::{Kind, Name, Node};
use crate::value::{Position, name_hash, stir};

/// About what a mesh takes for each byte of its file, at its peak while it is built.
const BYTES_PER_OBJ_BYTE: usize = 48;

const UPS: Choices<Up> = Choices::new(
    "height",
    &[
        (Schema::word("Z", "The ground runs along x and y"), Up::Z),
        (Schema::word("Y", "The ground runs along x and z"), Up::Y),
    ],
);
const DIRECTIONS: Choices<Axis> = Choices::new(
    "direction",
    &[
        (Schema::word("X", "Towards higher x"), Axis::X),
        (Schema::word("Y", "Towards higher y"), Axis::Y),
        (Schema::word("Z", "Towards higher z"), Axis::Z),
        (Schema::word("MinusX", "Towards lower x"), Axis::MinusX),
        (Schema::word("MinusY", "Towards lower y"), Axis::MinusY),
        (Schema::word("MinusZ", "Towards lower z"), Axis::MinusZ),
    ],
);
const COLUMNS: Field = Field::required("columns", Type::OneOf(&DIRECTIONS), "The way in which columns count up");
const ROWS_AXIS: Field = Field::required("rows", Type::OneOf(&DIRECTIONS), "The way in which rows count up");
const TWO_AXES: Schema = Schema::tuple("(X, MinusY)", &[COLUMNS, ROWS_AXIS]);

pub(super) const ROWS: Field = Field::optional(
    "rows",
    Type::List(&Type::Text),
    "A letter for each cell: `.`, `G` and `S` are open; `@`, `O`, `T` and `W` block",
);
pub(super) const FILE: Field =
    Field::optional("file", Type::Text, "A Moving AI, Tiled or LDtk file, in place of `rows`");
pub(super) const MESH: Field =
    Field::optional("mesh", Type::Text, "An OBJ file of convex polygons, in place of `rows`");
pub(super) const WAYPOINTS: Field = Field::optional(
    "waypoints",
    Type::Map("place", &Type::Tuple(POINT.fields)),
    "Places that `links` join, in place of `rows`",
);
pub(super) const UP: Field = Field::choice("up", &UPS, "Z", "Which coordinate is the height");
pub(super) const ORIGIN: Field =
    Field::optional("origin", Type::Tuple(POINT.fields), "Where the middle of cell 0,0 is in the game's world");
pub(super) const CELL_SIZE: Field =
    Field::number("cell_size", Type::Positive, 1.0, "The side of a cell in the game's world");
pub(super) const AXES: Field =
    Field::optional("axes", Type::Tuple(TWO_AXES.fields), "The ways in which a grid's columns and rows count up");
pub(super) const FOUR_WAY: Field = Field::flag("four_way", "Whether a grid has no diagonal moves");
pub(super) const SMOOTH: Field = Field::flag("smooth", "Whether routes on a grid are straightened");
pub(super) const MARGIN: Field =
    Field::number("margin", Type::plain(0.0, 1000.0), 1.0, "How far beside a mesh a position still counts as on it");

/// A map without its layers, links and own places.
pub(super) struct Draft<'a> {
    pub grid: Grid,
    pub geometry: Geometry,
    /// The places that come with its ground.
    pub places: Vec<(String, Cell)>,
    pub source: Source<'a>,
    pub file_hash: Option<u64>,
}

/// What layers can be made from.
pub(super) enum Source<'a> {
    Letters,
    Level(Box<Level>),
    /// The faces that have each material.
    Mesh(HashMap<String, Vec<u32>>),
    Waypoints(&'a [(Name, Node)]),
}

pub(super) fn compile_ground<'a>(compiler: &mut Compiler<'a>, node: &Node, fields: Given<'a>) -> Option<Draft<'a>> {
    let is_grid = fields.get(ROWS).or(fields.get(FILE)).is_some();
    let is_drawn = matches!(fields.get(FILE), Some(Node { kind: Kind::Text(path), .. }) if is_level(path));
    if !is_drawn {
        refuse_level_fields(compiler, fields);
    }
    let for_grids = [ORIGIN, CELL_SIZE, AXES, FOUR_WAY, SMOOTH].map(|field| (field, is_grid, "a grid"));
    let for_letters = [OPEN, BLOCKED].map(|field| (field, is_grid && !is_drawn, "a grid of letters"));
    for (field, fits, kind) in
        for_grids.into_iter().chain(for_letters).chain([(MARGIN, fields.get(MESH).is_some(), "a mesh")])
    {
        if let Some(node) = fields.get(field).filter(|_| !fits) {
            compiler.error::<()>(node.span, format!("only {kind} has `{}`", field.name));
        }
    }
    let coordinates = compile_coordinates(compiler, fields)?;
    let (is_four_way, is_smooth) = (compiler.flag_field(fields, FOUR_WAY), compiler.flag_field(fields, SMOOTH));
    let cells = Ground::Cells { is_four_way, is_smooth };
    let grid = match [ROWS, FILE, MESH, WAYPOINTS].map(|field| fields.get(field)) {
        [Some(list), None, None, None] => grid_of_rows(compiler, list, fields)?,
        [None, Some(file), None, None] if is_drawn => {
            return Some(drawn(read_level(compiler, file, fields)?, coordinates, cells));
        }
        [None, Some(file @ Node { kind: Kind::Text(path), .. }), None, None]
            if path.to_lowercase().ends_with(".obj") =>
        {
            return compiler.error(file.span, "a `file` holds a grid; name an OBJ file with `mesh`");
        }
        [None, Some(file), None, None] => grid_of_file(compiler, file, fields)?,
        [None, None, Some(file), None] => return compile_mesh(compiler, file, fields, coordinates),
        [None, None, None, Some(points)] => return compile_waypoints(compiler, points, coordinates),
        _ => {
            let head = Span { end: node.span.start + 1, ..node.span };
            return compiler.error(head, "a map has either `rows` or a `file`, or else a `mesh` or `waypoints`");
        }
    };
    let geometry = Geometry::new(coordinates, cells);
    Some(Draft { grid, geometry, places: Vec::new(), source: Source::Letters, file_hash: None })
}

/// The editor's tile 0,0 stays at the origin, however an infinite map grows.
fn drawn<'a>(mut level: Level, coordinates: Coordinates, ground: Ground) -> Draft<'a> {
    let ((column, row), places) = (level.corner, std::mem::take(&mut level.places));
    let parts = places.iter().flat_map(|(name, cell)| [name_hash(name), cell.x.into(), cell.y.into()]);
    let file_hash = Some(parts.fold(stir(column as u64, row as u64), stir));
    let geometry = Geometry::new(coordinates.starting_at(column, row), ground);
    Draft { grid: level.grid.clone(), geometry, places, source: Source::Level(level.into()), file_hash }
}

fn compile_coordinates<'a>(compiler: &mut Compiler<'a>, fields: Given<'a>) -> Option<Coordinates> {
    let (up, cell_size) = (compiler.choice_field(fields, UP, &UPS)?, compiler.plain_field(fields, CELL_SIZE));
    let origin = fields.get(ORIGIN).map_or(Some(Position::default()), |node| compiler.point(node))?;
    let Some(node) = fields.get(AXES) else { return Coordinates::new(origin, cell_size, up.ground_axes()) };
    let items = compiler.items_of(node, &TWO_AXES)?;
    let [columns, rows] = [0, 1].map(|index| Some(compiler.choice(&items[index], &DIRECTIONS)?.1));
    match Coordinates::new(origin, cell_size, [columns?, rows?]) {
        Some(own) if fields.get(UP).is_some() && own.up != up => {
            compiler.error(node.span, "one of these is the map's `up`")
        }
        None => compiler.error(node.span, "one of these must be along x, and the other along y or z"),
        own => own,
    }
}

fn compile_mesh<'a>(
    compiler: &mut Compiler<'a>,
    node: &Node,
    fields: Given<'a>,
    coordinates: Coordinates,
) -> Option<Draft<'a>> {
    let (file, margin) = (read_text_file(compiler, node)?, compiler.plain_field(fields, MARGIN));
    compiler.memory.find_room(compiler.project.sources.text(file).len(), BYTES_PER_OBJ_BYTE, node.span)?;
    let fault = |bytes, message| Fault::error(Span::new(file, bytes), message);
    let obj = read_obj(compiler.project.sources.text(file)).map_err(|(bytes, message)| fault(bytes, message));
    let hint = format!("is its `up` meant to be `{}`?", if coordinates.up == Up::Z { "Y" } else { "Z" });
    let mesh = obj.and_then(|Obj { vertices, faces, places, materials }| {
        let mesh =
            Mesh::new(&vertices, &faces, coordinates.up, margin, &hint).map_err(|MeshFault { polygon, message }| {
                fault(polygon.map_or(0..0, |face| places[face].clone()), message)
            })?;
        Ok((mesh, materials))
    });
    let (mesh, materials) = mesh.map_err(|fault| compiler.faults.push(fault)).ok()?;
    let (mut hash, mut corners) = (0, 0);
    for outline in (0..mesh.len() as u32).map(|polygon| mesh.corners(polygon)) {
        let parts = outline.iter().flat_map(|at| [at.x, at.y, at.z]).map(|part| u64::from(part.to_bits()));
        (hash, corners) = (parts.fold(stir(hash, outline.len() as u64), stir), corners + outline.len());
    }
    compiler.spend(64 * (mesh.len() + corners), node.span)?;
    let (grid, geometry) = (node_storage(mesh.len()), Geometry::new(coordinates, Ground::Mesh(mesh)));
    Some(Draft { grid, geometry, places: Vec::new(), source: Source::Mesh(materials), file_hash: Some(hash) })
}

fn compile_waypoints<'a>(compiler: &mut Compiler<'a>, node: &'a Node, coordinates: Coordinates) -> Option<Draft<'a>> {
    let entries = compiler.map(Some(node));
    if !(1..=MOST_NODES).contains(&entries.len()) {
        return compiler.error(node.span, format!("a map has from 1 to {MOST_NODES} waypoints"));
    }
    compiler.spend(256 * entries.len(), node.span)?;
    let mut waypoint = |(_, node): &'a (Name, Node)| match compiler.point(node)? {
        at if Waypoints::is_in_range(at) => Some(at),
        _ => compiler.error(node.span, "a waypoint is at most a billion from 0"),
    };
    let points: Vec<_> = entries.iter().map(&mut waypoint).collect();
    let ground = Ground::Waypoints(Waypoints::new(points.into_iter().collect::<Option<_>>()?, &Links::default()));
    let places =
        entries.iter().zip(0..).map(|((name, _), number)| (name.text.clone(), Cell::numbered(number))).collect();
    let (grid, geometry) = (node_storage(entries.len()), Geometry::new(coordinates, ground));
    Some(Draft { grid, geometry, places, source: Source::Waypoints(entries), file_hash: None })
}
