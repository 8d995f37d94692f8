//! The route search on a `petgraph` graph of the game's own, a little on each frame.
//!
//! ```text
//! caution 0: village, forest, castle (cost 10)
//! caution 2: village, bridge, castle (cost 14)
//! ```

use petgraph::graph::{EdgeReference, NodeIndex, UnGraph};
use petgraph::visit::EdgeRef;
use temperament::{GraphSearch, Position, RouteOutcome};

struct Waypoint {
    name: &'static str,
    at: Position,
}

struct Road {
    danger: f32,
}

fn main() {
    let mut land = UnGraph::<Waypoint, Road>::default();
    let places = [("village", 0.0, 0.0), ("forest", 4.0, 3.0), ("bridge", 0.0, 6.0), ("castle", 8.0, 6.0)];
    let [village, forest, bridge, castle] =
        places.map(|(name, x, y)| land.add_node(Waypoint { name, at: Position::new(x, y) }));
    for (from, to, danger) in
        [(village, forest, 0.8), (forest, castle, 0.8), (village, bridge, 0.0), (bridge, castle, 0.0)]
    {
        land.add_edge(from, to, Road { danger });
    }

    let mut search = GraphSearch::default();
    for caution in [0.0, 2.0] {
        let road_cost = |road: EdgeReference<'_, Road>| {
            land[road.source()].at.distance(land[road.target()].at) * (1.0 + caution * road.weight().danger)
        };
        // No road costs less than the straight line, so with this estimate the route is the cheapest.
        let estimate = |node: NodeIndex| land[node].at.distance(land[castle].at);

        search.begin(&land, village, castle);
        let outcome = loop {
            match search.resume(&land, road_cost, estimate, 2) {
                RouteOutcome::OutOfBudget => continue, // A game would draw a frame here.
                outcome => break outcome,
            }
        };
        if let RouteOutcome::Found { cost } = outcome {
            let names: Vec<_> = search.nodes().iter().map(|&node| land[node].name).collect();
            println!("caution {caution}: {} (cost {cost})", names.join(", "));
        }
    }
}
