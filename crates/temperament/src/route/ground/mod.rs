//! Grids, meshes and waypoints behind one interface, in the game's own coordinates.
//!
//! Every kind of map keeps what can change in a [`Grid`](super::Grid) with one cell for each of its nodes: a square, a
//! polygon or a waypoint. So layers, doors, journals and saves are the same for all. A [`Geometry`] says where the
//! nodes are and how they connect, and never changes.

mod cell_moves;
mod coordinates;
mod corridor;
mod data;
mod geometry;
mod lines;
mod links;
mod mesh;
mod mesh_label;
mod mesh_search;
mod mesh_squares;
mod node_search;
mod obj;
mod polygon;
mod portals;
mod refraction;
mod router;
mod smoothing;
mod surface;
mod waypoint_moves;
mod waypoints;

pub use coordinates::Axis;
pub(crate) use coordinates::{Coordinates, Up};
pub(crate) use data::Shape;
pub use data::{MapData, MapLink};
pub(crate) use geometry::{Geometry, Ground, node_storage};
pub(crate) use lines::{length_of, trim_to_reach};
pub(crate) use links::{Crossing, Link, LinkEnd, Links};
pub(crate) use mesh::{MOST_NODES, Mesh, MeshFault};
pub(crate) use obj::{Obj, read_obj};
pub(crate) use router::Router;
pub(crate) use surface::{Destination, Passage, RoutePoint, Surface, Trip, progress_along};
pub(crate) use waypoints::Waypoints;
