//! Checking and building a map that the game hands over.

use std::sync::Arc;

use crate::definitions::{Error, Map, Place, Project};
use crate::route::{
    Cell, Coordinates, Geometry, Grid, GridError, Ground, Link, LinkEnd, Links, MOST_NODES, MapData, MapLink, Mesh,
    Shape, Waypoints, node_storage,
};
use crate::value::{Position, Table};

fn position([x, y, z]: [f32; 3]) -> Position {
    Position { x, y, z }
}

fn invalid<T>(reason: impl Into<String>) -> Result<T, Error> {
    Err(Error::Invalid(reason.into()))
}

/// One value for each node, and then zeros for the cells that only fill the grid's last row.
pub(super) fn padded(grid: &Grid, geometry: &Geometry, values: &[f32]) -> Result<Vec<f32>, GridError> {
    let cells = usize::from(grid.width()) * usize::from(grid.height());
    let expected = geometry.node_count().unwrap_or(cells);
    if values.len() != expected && values.len() != cells {
        return Err(GridError::WrongLength { expected, found: values.len() });
    }
    Ok(values.iter().copied().chain(std::iter::repeat(0.0)).take(cells).collect())
}

/// Layers, places and links whose names the project lacks are left out, and listed in `unknown`.
pub(super) fn build_map(project: &Project, data: &Arc<MapData>, unknown: &mut Vec<Error>) -> Result<Map, Error> {
    let (mut grid, geometry) = build_ground(data)?;
    grid.declare_layers(Arc::new(project.layers.names().map(str::to_owned).collect()));
    for (name, values) in &data.layers {
        match find("layer", &project.layers, name, unknown).map(|layer| layer as usize) {
            Some(layer) if layer < project.kept_layers => unknown.push(kept_layer(name)),
            Some(layer) => grid.set_layer(layer, &padded(&grid, &geometry, values)?)?,
            None => {}
        }
    }
    let (mut places, mut links) = (Vec::new(), Vec::new());
    for (name, at) in data.places.iter().map(|(name, at)| (name, position(*at))) {
        let cell = Some(at).filter(|at| at.is_finite()).and_then(|at| geometry.cell_on(&grid, at));
        let Some(cell) = cell else { return invalid(format!("the place `{name}` is outside the map")) };
        places.extend(find("place", &project.places, name, unknown).map(|index| Place { index, at, cell }));
    }
    for (number, link) in data.links.iter().enumerate() {
        let Some(ends) = ends_of(link, &grid, &geometry) else {
            return invalid(format!("link {number} ends outside the map"));
        };
        let length = link.length.unwrap_or(ends[0].at.distance(ends[1].at));
        if !(0.0..f32::INFINITY).contains(&length) {
            return invalid(format!("the length of link {number} is negative or not finite"));
        }
        let kind = link.kind.as_ref().map(|kind| find("link kind", &project.link_kinds, kind, unknown));
        if kind != Some(None) {
            let name = link.name.as_deref().map(Arc::from);
            links.push(Link { name, ends, is_one_way: link.one_way, starts_open: true, length, kind: kind.flatten() });
        }
    }
    Ok(Map { given: Some(data.clone()), ..Map::new(grid, geometry.with_links(Links::new(links)), places) })
}

pub(super) fn kept_layer(name: &str) -> Error {
    Error::Invalid(format!("the layer `{name}` is an influence map, so it cannot be set"))
}

fn find<T>(kind: &'static str, table: &Table<T>, name: &str, unknown: &mut Vec<Error>) -> Option<u32> {
    let found = table.find(name);
    if found.is_none() && unknown.len() < 20 {
        unknown.push(Error::unknown(kind, name, table.names()));
    }
    found
}

fn ends_of(link: &MapLink, grid: &Grid, geometry: &Geometry) -> Option<[LinkEnd; 2]> {
    let end = |index: usize| {
        let at = Some(position([link.from, link.to][index])).filter(|at| at.is_finite())?;
        let known = link.waypoints.map(|nodes| nodes[index]).filter(|&node| {
            geometry.node_count().is_some_and(|count| (node as usize) < count)
                && geometry.middle(Cell::numbered(node)) == at
        });
        known.map(|node| LinkEnd { at, node }).or_else(|| geometry.link_end(grid, at))
    };
    Some([end(0)?, end(1)?])
}

fn build_ground(data: &MapData) -> Result<(Grid, Geometry), Error> {
    let origin = position(data.origin);
    if !origin.is_finite() || !(f32::MIN_POSITIVE..f32::INFINITY).contains(&data.cell_size) {
        return invalid("a map's `origin` must be finite, and its `cell_size` above 0");
    } else if !(0.0..=1000.0).contains(&data.margin) {
        return invalid("a map's `margin` must be from 0 to 1000");
    }
    let Some(coordinates) = Coordinates::new(origin, data.cell_size, data.axes) else {
        return invalid("one of a map's `axes` must be along x, and the other along y or z");
    };
    let points = |points: &[[f32; 3]]| points.iter().copied().map(position).collect::<Vec<_>>();
    let (count, ground) = match &data.shape {
        &Shape::Grid { width, height, ref blocked } => {
            Grid::check_sides(width, height)?;
            let mut open = vec![true; usize::from(width) * usize::from(height)];
            for &index in blocked {
                let Some(cell) = open.get_mut(index as usize) else {
                    return invalid(format!("the grid has no cell {index}"));
                };
                *cell = false;
            }
            let ground = Ground::Cells { is_four_way: data.four_way, is_smooth: data.smooth };
            return Ok((Grid::from_cells(width, height, open), Geometry::new(coordinates, ground)));
        }
        _ if origin != Position::default() || data.cell_size != 1.0 || data.four_way || data.smooth => {
            return invalid("only a grid has an `origin`, a `cell_size`, `four_way` or `smooth`");
        }
        Shape::Mesh { vertices, polygons } => {
            let hint = format!("are its `axes` meant to be `[X, {:?}]`?", coordinates.up);
            match Mesh::new(&points(vertices), polygons, coordinates.up, data.margin, &hint) {
                Ok(mesh) => (polygons.len(), Ground::Mesh(mesh)),
                Err(fault) => {
                    let place = fault.polygon.map_or_else(String::new, |face| format!("polygon {face}: "));
                    return invalid(place + &fault.message);
                }
            }
        }
        Shape::Waypoints(own) if !(1..=MOST_NODES).contains(&own.len()) => {
            return invalid(format!("a map has from 1 to {MOST_NODES} waypoints"));
        }
        Shape::Waypoints(own) => match own.iter().position(|&at| !Waypoints::is_in_range(position(at))) {
            Some(number) => return invalid(format!("waypoint {number} is not finite, or over a billion from 0")),
            None => (own.len(), Ground::Waypoints(Waypoints::new(points(own), &Links::default()))),
        },
    };
    Ok((node_storage(count), Geometry::new(Coordinates::upright(coordinates.up), ground)))
}
