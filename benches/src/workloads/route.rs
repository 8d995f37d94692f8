//! Cheapest routes past threats, against the A* of `petgraph` and of `pathfinding`.
//!
//! The peers get each cell's legal moves worked out beforehand, plain integers for nodes, and the same estimate that
//! we use on a map that is not prepared.

use std::f32::consts::SQRT_2;

use petgraph::csr::Csr;
use petgraph::visit::{EdgeRef, IntoEdgeReferences};
use temperament::{Cell, RouteSearch};

use crate::measure::{Effort, Row, best_of};
use crate::route_scene::{Query, STANDARD_SIDE, Scene};

const REPEATS: usize = 3;
const SIDE: u32 = STANDARD_SIDE as u32;

/// `pathfinding` needs costs with a total order, and whole numbers are its fastest.
const FIXED_POINT: f32 = 131_072.0;

/// No preparation, and exposure weighs 1.
pub fn cold(effort: Effort) -> Row {
    let mut scenes = Scene::standard(effort.pick(200, 8));
    scenes.iter_mut().for_each(|scene| scene.set_caution(1.0));
    compare(&scenes)
}

/// A prepared map, and another weight for each query.
pub fn prepared(effort: Effort) -> Row {
    let mut scenes = Scene::standard(effort.pick(200, 8));
    let (prepare_ns, ()) = best_of(REPEATS, scenes.len(), || scenes.iter_mut().for_each(Scene::prepare));
    compare(&scenes)
        .figure("prepare_ms", prepare_ns / 1e6)
        .figure("prepared_bytes", scenes[0].grid.prepared_bytes() as f64)
}

/// One contestant's best time and answer for each query.
#[derive(Default)]
struct Results {
    times: Vec<f64>,
    costs: Vec<Option<f32>>,
}

impl Results {
    /// Goes through all of a scene's queries on each repeat, so that none finds its own cells in the cache.
    fn add(&mut self, scene: &Scene, mut answer: impl FnMut(Query) -> Option<f32>) {
        let first = self.times.len();
        self.times.resize(first + scene.queries.len(), f64::INFINITY);
        self.costs.resize(self.times.len(), None);
        for _ in 0..REPEATS {
            for (&query, place) in scene.queries.iter().zip(first..) {
                let (time, cost) = best_of(1, 1, || answer(query));
                (self.times[place], self.costs[place]) = (self.times[place].min(time), cost);
            }
        }
    }

    fn mean(&self) -> f64 {
        self.times.iter().sum::<f64>() / self.times.len() as f64
    }

    /// The margin is for the peers' rounding, which adds up along a route.
    fn agrees_with(&self, ours: &Self) -> bool {
        let close = |pair| matches!(pair, (&Some(a), &Some(b)) if f32::abs(a - b) <= 1e-5 * b);
        self.costs.iter().zip(&ours.costs).all(close)
    }
}

fn compare(scenes: &[Scene]) -> Row {
    let [mut ours, mut on_graph, mut on_grid, mut pathfinding] = std::array::from_fn(|_| Results::default());
    let mut search = RouteSearch::default();
    for scene in scenes {
        let graph = moves_as_graph(scene);
        ours.add(scene, |query| scene.answer(&mut search, query));
        on_graph.add(scene, |query| petgraph_on_graph(&graph, scene.exposure(), query));
        on_grid.add(scene, |query| petgraph_on_grid(scene, query));
        pathfinding.add(scene, |query| pathfinding_on_graph(&graph, scene.exposure(), query));
    }
    let row = Row::new(ours.mean()).figure("slowest_query_ms", ours.times.iter().copied().fold(0.0, f64::max) / 1e6);
    let peers = [("petgraph_csr", on_graph), ("petgraph_on_grid", on_grid), ("pathfinding", pathfinding)];
    peers.iter().fold(row, |row, (name, peer)| row.peer(name, peer.mean(), peer.agrees_with(&ours)))
}

fn node(cell: Cell) -> u32 {
    u32::from(cell.y) * SIDE + u32::from(cell.x)
}

fn open_distance(from: u32, to: u32) -> f32 {
    let (across, down) = ((from % SIDE).abs_diff(to % SIDE), (from / SIDE).abs_diff(to / SIDE));
    across.max(down) as f32 + (SQRT_2 - 1.0) * across.min(down) as f32
}

fn move_cost(length: f32, entered: u32, exposure: &[f32], query: Query) -> f32 {
    length * (1.0 + query.caution * exposure[entered as usize])
}

fn moves_as_graph(scene: &Scene) -> Csr<(), f32> {
    let moves = scene.grid.edge_references().map(|step| (node(step.source()), node(step.target()), *step.weight()));
    Csr::from_sorted_edges(&moves.collect::<Vec<_>>()).expect("a grid lists its moves in reading order")
}

fn petgraph_on_graph(graph: &Csr<(), f32>, exposure: &[f32], query: Query) -> Option<f32> {
    let goal = node(query.to);
    let found = petgraph::algo::astar(
        graph,
        node(query.from),
        |at| at == goal,
        |edge| move_cost(*edge.weight(), edge.target(), exposure, query),
        |at| open_distance(at, goal),
    );
    found.map(|(cost, _)| cost)
}

fn petgraph_on_grid(scene: &Scene, query: Query) -> Option<f32> {
    let (goal, exposure) = (node(query.to), scene.exposure());
    let found = petgraph::algo::astar(
        &scene.grid,
        query.from,
        |at| at == query.to,
        |step| move_cost(*step.weight(), node(step.target()), exposure, query),
        |at| open_distance(node(at), goal),
    );
    found.map(|(cost, _)| cost)
}

fn pathfinding_on_graph(graph: &Csr<(), f32>, exposure: &[f32], query: Query) -> Option<f32> {
    let (goal, whole) = (node(query.to), |cost: f32| (cost * FIXED_POINT + 0.5) as u32);
    let found = pathfinding::directed::astar::astar(
        &node(query.from),
        |&at| {
            let moves = graph.neighbors_slice(at).iter().zip(graph.edges_slice(at));
            moves.map(|(&next, &length)| (next, whole(move_cost(length, next, exposure, query))))
        },
        |&at| {
            let (across, down) = ((at % SIDE).abs_diff(goal % SIDE), (at / SIDE).abs_diff(goal / SIDE));
            across.abs_diff(down) * whole(1.0) + across.min(down) * whole(SQRT_2)
        },
        |&at| at == goal,
    );
    found.map(|(_, cost)| cost as f32 / FIXED_POINT)
}
