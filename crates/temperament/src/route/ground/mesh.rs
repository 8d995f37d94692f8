//! A navmesh: convex polygons on any number of floors, in a map's own coordinates.

use std::ops::Range;

use ordered_float::OrderedFloat;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::coordinates::Up;
use super::lines::{ground_distance, side};
use super::mesh_squares::MeshSquares;
use super::polygon::{self, Extent, TOLERANCE, edges, is_far_from, nearest_point};
use super::portals::{Edge, Portal, find_portals};
use crate::value::{Extremes, Position};

/// The most polygons or waypoints of one map.
pub(crate) const MOST_NODES: usize = 1 << 22;

const MOST_CORNERS: usize = 256;

/// Beyond this an `f32` cannot tell points a few centimetres apart.
const FARTHEST: f32 = 1e6;

/// A step beside a polygon counts for this many above it, so that the polygon underfoot wins on any slope.
const ASIDE: f32 = 4.0;

/// What is wrong with a mesh, and with which polygon.
#[derive(Debug)]
pub(crate) struct MeshFault {
    pub polygon: Option<usize>,
    pub message: String,
}

#[derive(Debug)]
pub(crate) struct Mesh {
    corners: Vec<Position>,
    pub(super) portals: Vec<Portal>,
    /// Where each polygon's corners and portals begin, and last where they end.
    starts: Vec<[u32; 2]>,
    extents: Vec<Extent>,
    /// Leaves out the polygons that cover no ground.
    boxes: RTree<GeomWithData<Rectangle<[f32; 2]>, u32>>,
    squares: Option<MeshSquares>,
    /// How far beside the mesh a position may be and still count as on it.
    pub(super) margin: f32,
}

impl Mesh {
    /// `vertices` are in the game's coordinates. `hint` tells the user how to turn a mesh whose faces all stand on edge.
    pub(crate) fn new(
        vertices: &[Position],
        polygons: &[Vec<u32>],
        up: Up,
        margin: f32,
        hint: &str,
    ) -> Result<Self, MeshFault> {
        if polygons.len() > MOST_NODES {
            return Err(MeshFault { polygon: None, message: format!("a mesh has at most {MOST_NODES} faces") });
        }
        let (mut corners, mut starts, mut all_edges, mut boxes) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (indices, polygon) in polygons.iter().zip(0_u32..) {
            let own = outline(vertices, indices, up)
                .map_err(|message| MeshFault { polygon: Some(polygon as usize), message })?;
            starts.push([corners.len() as u32, 0]);
            all_edges.extend(edges(&own).map(|(start, end)| Edge { polygon, start, end }));
            if !own.is_empty() {
                let ground: Vec<_> = own.iter().map(|corner| [corner.x, corner.y]).collect();
                boxes.push(GeomWithData::new(Rectangle::from_aabb(AABB::from_points(&ground)), polygon));
            }
            corners.extend(own);
        }
        if boxes.is_empty() {
            let message = match polygons {
                [] => "the mesh has no faces".to_owned(),
                _ => format!("no face of the mesh covers any ground; {hint}"),
            };
            return Err(MeshFault { polygon: None, message });
        }
        starts.push([corners.len() as u32, 0]);
        let portals = find_portals(&all_edges).map_err(|polygon| MeshFault {
            polygon: Some(polygon as usize),
            message: "this face lies in a heap of hundreds of others".to_owned(),
        })?;
        for (start, polygon) in starts.iter_mut().zip(0..) {
            start[1] = portals.partition_point(|portal| portal.from < polygon) as u32;
        }
        let outlines: Vec<_> =
            starts.windows(2).map(|pair| &corners[pair[0][0] as usize..pair[1][0] as usize]).collect();
        let (squares, extents) = (MeshSquares::of(&outlines), outlines.iter().copied().map(Extent::of).collect());
        Ok(Self { corners, portals, starts, extents, boxes: RTree::bulk_load(boxes), squares, margin })
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Anticlockwise. A polygon that covers no ground has none.
    pub(crate) fn corners(&self, polygon: u32) -> &[Position] {
        &self.corners[self.starts[polygon as usize][0] as usize..self.starts[polygon as usize + 1][0] as usize]
    }

    #[inline(always)]
    pub(super) fn portals_of(&self, polygon: u32) -> Range<usize> {
        self.starts[polygon as usize][1] as usize..self.starts[polygon as usize + 1][1] as usize
    }

    pub(super) fn middle(&self, polygon: u32) -> Position {
        let corners = self.corners(polygon);
        if corners.is_empty() { Position::default() } else { nearest_point(corners, polygon::middle(corners)) }
    }

    /// The polygons that come within `radius` on the ground, in no order, each with its nearest point.
    pub(super) fn near(&self, at: Position, radius: f32) -> impl Iterator<Item = (u32, Position)> + '_ {
        let square = AABB::from_corners([at.x - radius, at.y - radius], [at.x + radius, at.y + radius]);
        let polygons = self.boxes.locate_in_envelope_intersecting(&square).map(|found| found.data);
        polygons
            .map(move |polygon| (polygon, nearest_point(self.corners(polygon), at)))
            .filter(move |&(_, point)| ground_distance(point, at) <= radius)
    }

    /// The polygon that a position stands on, and the point of it.
    pub(super) fn locate(&self, at: Position) -> Option<(u32, Position)> {
        let gap = |point: Position| ASIDE * ground_distance(point, at) + (point.z - at.z).abs();
        let best = |radius: f32, rise: f32| {
            let ([low, high], mut best) = ([-radius, radius].map(|way| [at.x + way, at.y + way]), None);
            let mut weigh = |polygon: u32| {
                let corners = self.corners(polygon);
                let point = (!is_far_from(corners, at, radius)).then(|| nearest_point(corners, at));
                if let Some(point) = point.filter(|&point| ground_distance(point, at) <= radius) {
                    let rank = (OrderedFloat(gap(point)), polygon);
                    best = best.filter(|&(other, _)| other < rank).or(Some((rank, point)));
                }
            };
            let mut offer = |polygon: u32| {
                if self.extents[polygon as usize].may_reach(at, radius, rise) {
                    weigh(polygon);
                }
            };
            if !self.squares.as_ref().is_some_and(|squares| squares.visit(low, high, &mut offer)) {
                self.boxes
                    .locate_in_envelope_intersecting(&AABB::from_corners(low, high))
                    .for_each(|found| offer(found.data));
            }
            best.map(|((_, polygon), point)| (polygon, point))
        };
        // No polygon beyond the small radius can beat one that is this near.
        let underfoot = best(TOLERANCE, ASIDE * TOLERANCE).filter(|&(_, point)| gap(point) <= ASIDE * TOLERANCE);
        underfoot.or_else(|| best(self.margin.larger(TOLERANCE), f32::INFINITY))
    }

    /// Follows a straight line over the mesh. The error is the polygon that it ends on, or that is not open.
    pub(super) fn follow(
        &self,
        (mut polygon, a): (u32, Position),
        (last, b): (u32, Position),
        is_open: impl Fn(u32) -> bool,
    ) -> Result<(), u32> {
        for _ in 0..self.len() {
            let is_on =
                |corners| !is_far_from(corners, b, TOLERANCE) && nearest_point(corners, b).distance(b) <= TOLERANCE;
            let is_near = self.extents[polygon as usize].may_reach(b, TOLERANCE, TOLERANCE);
            if polygon == last || (is_near && is_on(self.corners(polygon))) {
                return Ok(());
            }
            let is_crossed = |portal: &&Portal| {
                side(a, b, portal.left) >= 0.0
                    && side(a, b, portal.right) <= 0.0
                    && side(portal.right, portal.left, b) < 0.0
            };
            match self.portals[self.portals_of(polygon)].iter().find(is_crossed) {
                Some(portal) if portal.to == last || is_open(portal.to) => polygon = portal.to,
                other => return Err(other.map_or(polygon, |portal| portal.to)),
            }
        }
        Err(polygon)
    }
}

fn outline(vertices: &[Position], indices: &[u32], up: Up) -> Result<Vec<Position>, String> {
    if !(3..=MOST_CORNERS).contains(&indices.len()) {
        return Err(format!("a face has from 3 to {MOST_CORNERS} corners, but this has {}", indices.len()));
    }
    let corner = |&index: &u32| match vertices.get(index as usize) {
        Some(at) if [at.x, at.y, at.z].iter().all(|part| part.abs() <= FARTHEST) => Ok(up.swap(*at)),
        Some(_) => Err(format!("this face has a coordinate that is not from -{FARTHEST} to {FARTHEST}")),
        None => Err(format!("there is no vertex {index}; the {} vertices count from 0", vertices.len())),
    };
    let mut corners = indices.iter().map(corner).collect::<Result<Vec<_>, _>>()?;
    match polygon::tidy(&mut corners).map(|dent| up.swap(dent)) {
        Some(Position { x, y, z }) => {
            Err(format!("this face is not convex near ({x}, {y}, {z}); split it into triangles"))
        }
        None => Ok(corners),
    }
}
