//! One search for a route or a flood, on any kind of map.

use super::cell_moves::CellMoves;
use super::geometry::{Geometry, Ground};
use super::lines::{between, entry_share};
use super::mesh_search::MeshSearch;
use super::node_search::{END, NodeSearch};
use super::smoothing::{cells_touched, smooth};
use super::surface::{Destination, RoutePoint, Surface, Trip, square};
use super::waypoint_moves::WaypointMoves;
use super::waypoints::{Waypoints, Whereabouts};
use crate::route::cell::Cell;
use crate::route::search::{RouteOutcome, RouteSearch, Target};
use crate::value::{Extremes, Position};

/// Which search runs, with where it starts and ends.
#[derive(Clone, Copy, Debug, Default)]
enum Method {
    #[default]
    Nowhere,
    Grid(Cell),
    Cells(Cell),
    Waypoints(Whereabouts, Option<Whereabouts>),
    Mesh,
}

/// The answer depends only on what is asked: never on earlier searches, or on the size of the slices.
#[derive(Clone, Debug, Default)]
pub(crate) struct Router {
    method: Method,
    from: Position,
    trip: Trip,
    grid: RouteSearch,
    nodes: NodeSearch,
    mesh: MeshSearch,
    pub expanded: u64,
    pub met_unusable_cost: bool,
    /// After [`describe`](Self::describe), the route's points and every node that it needs, in order.
    pub points: Vec<RoutePoint>,
    pub cells: Vec<Cell>,
    /// Where an agent stands after that route.
    pub end: Position,
    /// The node of each point of a route over cells.
    corners: Vec<Cell>,
}

impl Router {
    pub(crate) fn begin(&mut self, surface: Surface, from: Option<Position>, trip: Trip) {
        (self.trip, self.expanded, self.met_unusable_cost) = (trip, 0, false);
        self.points.clear();
        self.cells.clear();
        self.method = from.and_then(|from| self.start(surface, from)).unwrap_or_default();
    }

    fn destination(&self) -> Option<Destination> {
        if let Trip::To(to) = self.trip { Some(to) } else { None }
    }

    fn start(&mut self, surface: Surface, from: Position) -> Option<Method> {
        let (geometry, to) = (surface.geometry, self.destination());
        let max_cost = if let Trip::Flood { max_cost } = self.trip { max_cost.larger(0.0) } else { f32::INFINITY };
        self.from = from;
        match &geometry.ground {
            Ground::Cells { .. } => {
                let start = geometry.cell_on(surface.grid.now, from)?;
                if surface.suits_grid_search(start, to.map_or(0.0, |to| to.within)) {
                    let target = match self.trip {
                        Trip::To(to) => Target::Route { to: geometry.cell(to.at)? },
                        Trip::Flood { max_cost } => {
                            Target::Flood { max_cost: max_cost / geometry.coordinates.cell_size }
                        }
                    };
                    self.grid.begin_in(surface.grid, surface.cost, start, target);
                    return Some(Method::Grid(start));
                }
                let mut moves = Some(CellMoves::new(surface, start, to)).filter(|moves| !moves.is_hopeless())?;
                self.nodes.begin(&mut moves, max_cost);
                Some(Method::Cells(start))
            }
            Ground::Waypoints(waypoints) => {
                let start = waypoints.locate(from)?;
                let end = to.map_or(Some(None), |to| waypoints.locate(to.at).map(Some))?;
                let is_parted = |end: Whereabouts| {
                    let [a, b] = [start, end].map(|own| Cell::numbered(own.ends[0]));
                    to.is_some_and(|to| to.within == 0.0) && !geometry.may_connect(surface.grid.now, a, b)
                };
                let mut moves = Some(self.waypoint_moves(surface, waypoints, start, end))
                    .filter(|_| !end.is_some_and(is_parted))?;
                self.nodes.begin(&mut moves, max_cost);
                self.met_unusable_cost = moves.met_unusable;
                Some(Method::Waypoints(start, end))
            }
            Ground::Mesh(mesh) => {
                self.mesh.begin(surface, mesh, from, to, max_cost);
                Some(Method::Mesh)
            }
        }
    }

    fn waypoint_moves<'a>(
        &self,
        surface: Surface<'a>,
        waypoints: &'a Waypoints,
        start: Whereabouts,
        end: Option<Whereabouts>,
    ) -> WaypointMoves<'a> {
        let (goal, min_cost) = (self.destination().zip(end), surface.cost.min_cost(surface.grid));
        WaypointMoves { surface, waypoints, start: (self.from, start), goal, min_cost, met_unusable: false }
    }

    /// Expands at most `budget` more nodes. A complete flood is found, at a cost of 0.
    pub(crate) fn resume(&mut self, surface: Surface, budget: u64) -> RouteOutcome {
        let mut left = budget;
        let (outcome, met_unusable) = match (self.method, &surface.geometry.ground) {
            (Method::Grid(_), _) => {
                let outcome = self.grid.resume_in(surface.grid, surface.cost, budget);
                (self.expanded, self.met_unusable_cost) = (self.grid.expanded(), self.grid.met_unusable_cost());
                return match outcome {
                    RouteOutcome::Found { cost } => {
                        RouteOutcome::Found { cost: (cost * surface.geometry.coordinates.cell_size).smaller(f32::MAX) }
                    }
                    other => other,
                };
            }
            (Method::Cells(start), _) => {
                let mut moves = CellMoves::new(surface, start, self.destination());
                (self.nodes.resume(&mut moves, &mut left), moves.met_unusable)
            }
            (Method::Waypoints(start, end), Ground::Waypoints(waypoints)) => {
                let mut moves = self.waypoint_moves(surface, waypoints, start, end);
                (self.nodes.resume(&mut moves, &mut left), moves.met_unusable)
            }
            (Method::Mesh, Ground::Mesh(mesh)) => match self.mesh.resume(surface, mesh, &mut left) {
                RouteOutcome::Found { .. } => {
                    self.points.clear();
                    self.cells.clear();
                    let cost = self.mesh.trace(surface, mesh, &mut self.points, &mut self.cells);
                    (RouteOutcome::Found { cost }, self.mesh.met_unusable)
                }
                outcome => (outcome, self.mesh.met_unusable),
            },
            _ => return RouteOutcome::Unreachable,
        };
        self.expanded += budget - left;
        self.met_unusable_cost |= met_unusable;
        match (outcome, self.trip) {
            (RouteOutcome::Unreachable, Trip::Flood { .. }) => RouteOutcome::Found { cost: 0.0 },
            _ => outcome,
        }
    }

    /// The bytes that the search needs so far, unless it is the grid's own.
    pub(crate) fn stored_bytes(&self) -> Option<usize> {
        match self.method {
            Method::Mesh => Some(self.mesh.stored_bytes()),
            Method::Cells(_) | Method::Waypoints(..) => Some(self.nodes.stored_bytes()),
            Method::Grid(_) | Method::Nowhere => None,
        }
    }

    /// The route that the grid's own search has found, or nothing if another search ran.
    pub(crate) fn grid_route(&self) -> &[Cell] {
        if matches!(self.method, Method::Grid(_)) { self.grid.cells() } else { &[] }
    }

    /// Fills in `points`, `cells` and `end` for the route that has been found.
    pub(crate) fn describe(&mut self, surface: Surface) {
        let Some(to) = self.destination() else { return };
        match self.method {
            Method::Grid(start) | Method::Cells(start) => {
                return self.describe_cells(CellMoves::new(surface, start, Some(to)), to);
            }
            Method::Waypoints(_, end) => {
                for (node, point) in self.nodes.trace() {
                    self.cells.extend(
                        if node == END {
                            end.filter(|_| point.at == to.at).map(Whereabouts::nearer_end)
                        } else {
                            Some(node)
                        }
                        .map(Cell::numbered),
                    );
                    self.points.push(point);
                }
                self.points.push(self.from.into());
                self.cells.extend(surface.geometry.cell(self.from));
                self.points.reverse();
                self.cells.reverse();
            }
            Method::Mesh | Method::Nowhere => {}
        }
        self.points.dedup_by(|point, before| point.link.is_none() && point.at.distance(before.at) <= 1e-3);
        let last = self.points.last().map(|point| point.at);
        self.end = last.filter(|last| to.within > 0.0 && last.distance(to.at) <= to.within + 1e-3).unwrap_or(to.at);
    }

    fn describe_cells(&mut self, moves: CellMoves, to: Destination) {
        let Surface { geometry, grid, passage, .. } = moves.surface;
        self.corners.clear();
        if let Method::Grid(_) = self.method {
            self.corners.extend(self.grid.cells());
            self.points.extend(self.corners.iter().map(|&cell| RoutePoint::from(Position::from(cell))));
        } else {
            for (node, point) in self.nodes.trace().skip(1) {
                self.corners.push(grid.now.cell_at(node as usize));
                self.points.push(point);
            }
            self.corners.reverse();
            self.points.reverse();
        }
        if geometry.is_smooth() {
            smooth(&moves, &mut self.points, &mut self.corners);
        }
        self.cells.extend(self.corners.first());
        for (pair, point) in self.corners.windows(2).zip(&self.points[1..]) {
            match point.link {
                Some(_) => self.cells.push(pair[1]),
                None => self.cells.extend(cells_touched(pair[0], pair[1])),
            }
        }
        let last = self.points[self.points.len() - 1].at;
        let stops_short = moves.is_in_reach(last) || passage.cells_across(geometry) > 1;
        let (count, up) = (self.points.len(), geometry.coordinates.up);
        // What is within reach may be high up or far down, but the agent stays on the ground.
        let heights = [self.from, if to.within > 0.0 { self.from } else { to.at }].map(|at| up.height(at));
        for (index, point) in self.points.iter_mut().enumerate() {
            point.at = geometry.on_slope(point.at, heights, index, count);
        }
        let last = self.points[count - 1].at;
        self.end = if stops_short { last } else { to.at };
        // Cells may be larger than the reach, so that their middles alone do not get the agent there.
        if to.within > 0.0 && !stops_short {
            let goal = up.with_height(to.at, heights[0]);
            self.end = entry_share(last, goal, goal, to.within).map_or(goal, |share| between(last, goal, share));
            self.points.push(self.end.into());
        } else if count == 1 && moves.is_in_reach(geometry.coordinates.local(last)) && last.distance(self.from) > 1e-3 {
            self.points.insert(0, self.from.into());
        }
    }

    /// The first node of a complete flood from this position on: the position after it, where an agent stands on
    /// it, and the cost of getting there.
    pub(crate) fn next_flooded(&self, geometry: &Geometry, mut first: usize) -> Option<(usize, Position, f32)> {
        let coordinates = &geometry.coordinates;
        match (self.method, &geometry.ground) {
            (Method::Grid(_), _) => {
                let (next, cell, cost) = self.grid.flooded(first).next()?;
                Some((next, geometry.middle(cell), cost * coordinates.cell_size))
            }
            (Method::Cells(_) | Method::Waypoints(..), _) => {
                let (next, node) = self.nodes.next_reached(first)?;
                let (at, cost) = self.nodes.reached(node)?;
                Some((next, if geometry.is_grid() { coordinates.world(at) } else { at }, cost))
            }
            (Method::Mesh, Ground::Mesh(mesh)) => loop {
                let (next, polygon) = self.mesh.next_reached(first)?;
                let middle = mesh.middle(polygon);
                match self.mesh.cost_to(polygon, Some(middle)) {
                    Some(cost) => return Some((next, coordinates.world(middle), cost)),
                    None => first = next,
                }
            },
            _ => None,
        }
    }

    /// Each polygon or waypoint that a complete flood has entered, with the cost of that.
    pub(crate) fn entered(&self) -> impl Iterator<Item = (u32, f32)> + '_ {
        let next = |first: usize| match self.method {
            Method::Mesh => self.mesh.next_reached(first),
            Method::Waypoints(..) => self.nodes.next_reached(first),
            _ => None,
        };
        std::iter::successors(next(0), move |&(first, _)| next(first)).filter_map(|(_, node)| match self.method {
            Method::Mesh => Some((node, self.mesh.cost_to(node, None)?)),
            _ => Some((node, self.nodes.reached(node)?.1)),
        })
    }

    /// What it costs to reach a position, if a complete flood has.
    pub(crate) fn flood_cost(&self, surface: Surface, at: Position) -> Option<f32> {
        let (geometry, Trip::Flood { max_cost }) = (surface.geometry, self.trip) else { return None };
        match (self.method, &geometry.ground) {
            (Method::Grid(_), _) => {
                Some(self.grid.flood_cost(geometry.cell_on(surface.grid.now, at)?)? * geometry.coordinates.cell_size)
            }
            (Method::Cells(_), _) => {
                let cells =
                    square(surface.passage.cells_across(geometry), geometry.cell_on(surface.grid.now, at)?, true);
                let nodes = cells.filter(|&cell| surface.grid.now.contains(cell)).map(|cell| surface.grid.index(cell));
                nodes.filter_map(|node| Some(self.nodes.reached(node as u32)?.1)).reduce(f32::smaller)
            }
            (Method::Waypoints(start, _), Ground::Waypoints(waypoints)) => {
                let end = waypoints.locate(at)?;
                let price = surface.step_cost(end.nearer_end(), &mut false)?;
                let detour = |from| waypoints.detour(&geometry.links, end.ends, from, end.share);
                let direct = detour(start.share).filter(|_| start.ends == end.ends);
                let by_end = |node| self.nodes.reached(node).zip(detour(end.share_of(node)));
                let ways = end.ends.into_iter().filter_map(by_end).chain(Some((self.from, 0.0)).zip(direct));
                ways.map(|((last, cost), detour)| cost + price * (last.distance(at) + detour).larger(0.0))
                    .reduce(f32::smaller)
                    .filter(|&cost| cost <= max_cost)
            }
            (Method::Mesh, Ground::Mesh(mesh)) => {
                let (polygon, point) = mesh.locate(geometry.coordinates.local(at))?;
                self.mesh.cost_to(polygon, Some(point))
            }
            _ => None,
        }
    }
}
