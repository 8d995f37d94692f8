//! Every route is the cheapest there is: for any cost, prepared or not, whole or in slices, after any change.

use std::collections::HashMap;
use std::f64::consts::SQRT_2;

use petgraph::algo::dijkstra;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};
use temperament::{Cell, GraphSearch, Grid, RouteOutcome, RouteSearch, StepCost};

/// A source of random maps, costs and changes.
struct Dice(TestRng);

impl Dice {
    fn new(seed: u8) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]))
    }

    fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    fn unit(&mut self) -> f32 {
        self.below(1001) as f32 / 1000.0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn cell(&mut self, grid: &Grid) -> Cell {
        Cell::new(self.below(grid.width().into()) as u16, self.below(grid.height().into()) as u16)
    }

    fn grid(&mut self) -> Grid {
        let (width, height, walls) = (1 + self.below(32), 1 + self.below(32), self.pick(&[0.0, 0.1, 0.2, 0.35]));
        let mut row = || (0..width).map(|_| if self.unit() < walls { '@' } else { '.' }).collect::<String>();
        let mut grid = Grid::from_rows(&(0..height).map(|_| row()).collect::<Vec<_>>()).unwrap();
        for name in ["light", "danger"] {
            let (layer, values) = (grid.add_layer(name), self.layer(&grid));
            grid.set_layer(layer, &values).unwrap();
        }
        grid
    }

    fn layer(&mut self, grid: &Grid) -> Vec<f32> {
        let (style, centre) = (self.below(4), self.cell(grid));
        let value = |cell: Cell| match style {
            0 => self.unit(),
            1 => self.pick(&[0.0, 0.0, 1.0]),
            2 => (1.0 - f32::from(cell.x.abs_diff(centre.x) + cell.y.abs_diff(centre.y)) / 20.0).max(0.0),
            _ => self.unit() * 2.0 - 0.5,
        };
        cells(grid).map(value).collect()
    }

    fn weights(&mut self) -> Weights {
        let mut weight = || self.pick(&[0.0, 0.0, 0.0, 1e-4, 0.3, 1.0, 2.5, 4.0, -0.5, 1e4]);
        Weights { light: weight(), danger: weight(), base: self.pick(&[1.0, 1.0, 1.0, 0.0, 0.001, 0.25, 7.0]) }
    }

    fn change(&mut self, grid: &mut Grid) {
        let (cell, layer) = (self.cell(grid), self.below(2));
        match self.below(6) {
            0 => grid.set_open(cell, true),
            1 | 2 => grid.set_open(cell, false),
            3 => grid.set_layer_cell(layer, cell, self.unit() * 1.5),
            4 => {
                let factor = self.pick(&[0.0, 0.7, 0.95, 1.3]);
                grid.set_layer(layer, &grid.layer(layer).unwrap().iter().map(|x| x * factor).collect::<Vec<_>>())
            }
            _ => grid.set_layer(layer, &self.layer(grid)),
        }
        .unwrap();
    }
}

fn cells(grid: &Grid) -> impl Iterator<Item = Cell> + use<> {
    let width = grid.width();
    (0..grid.height()).flat_map(move |y| (0..width).map(move |x| Cell::new(x, y)))
}

fn index(grid: &Grid, cell: Cell) -> usize {
    usize::from(cell.y) * usize::from(grid.width()) + usize::from(cell.x)
}

#[derive(Clone, Copy, Debug)]
struct Weights {
    base: f32,
    light: f32,
    danger: f32,
}

impl Weights {
    fn cost(self) -> StepCost {
        StepCost::linear(self.base, &[(0, self.light), (1, self.danger)])
    }

    /// The cost of one move, from the rules alone.
    fn step(self, grid: &Grid, from: Cell, to: Cell) -> Option<f64> {
        let length = match (from.x.abs_diff(to.x), from.y.abs_diff(to.y)) {
            (0, 1) | (1, 0) => 1.0,
            (1, 1) => SQRT_2,
            _ => return None,
        };
        if ![from, to, Cell::new(from.x, to.y), Cell::new(to.x, from.y)].iter().all(|&cell| grid.is_open(cell)) {
            return None;
        }
        let at = |layer| grid.layer(layer).unwrap()[index(grid, to)];
        let price = self.base + self.light * at(0) + self.danger * at(1);
        (price >= 0.0).then_some(length * f64::from(price))
    }

    fn walk(self, grid: &Grid, route: &[Cell]) -> f64 {
        route.windows(2).map(|pair| self.step(grid, pair[0], pair[1]).expect("a legal move")).sum()
    }

    /// The cheapest cost to each reachable cell, by petgraph's Dijkstra on a graph built here.
    fn oracle(self, grid: &Grid, from: Cell) -> HashMap<Cell, f64> {
        let mut graph = DiGraph::<Cell, f64>::new();
        cells(grid).for_each(|cell| _ = graph.add_node(cell));
        let node = |cell| NodeIndex::new(index(grid, cell));
        for cell in cells(grid) {
            for near in (0..9).map(|k| Cell::new((cell.x + k % 3).wrapping_sub(1), (cell.y + k / 3).wrapping_sub(1))) {
                self.step(grid, cell, near).map(|cost| graph.add_edge(node(cell), node(near), cost));
            }
        }
        let costs = dijkstra(&graph, node(from), None, |edge| *edge.weight());
        costs.into_iter().map(|(node, cost)| (graph[node], cost)).filter(|(cell, _)| grid.is_open(*cell)).collect()
    }
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() <= expected * 2e-6, "found {found}, expected {expected}");
}

/// Checks several routes from one cell, and returns how many of them exist.
fn check_routes(dice: &mut Dice, search: &mut RouteSearch, grid: &Grid, weights: Weights) -> usize {
    let from = dice.cell(grid);
    let cheapest = weights.oracle(grid, from);
    let exists = |_: &usize| {
        let to = dice.cell(grid);
        match (search.find(grid, &weights.cost(), from, to), cheapest.get(&to)) {
            (RouteOutcome::Found { cost }, Some(&expected)) => {
                assert_close(cost.into(), expected);
                assert_close(weights.walk(grid, search.cells()), expected);
                assert_eq!((search.cells().first(), search.cells().last()), (Some(&from), Some(&to)));
            }
            (RouteOutcome::Unreachable, None) => assert!(search.cells().is_empty()),
            other => panic!("{from} to {to} at {weights:?}: {other:?}"),
        }
        cheapest.contains_key(&to)
    };
    (0..8).filter(exists).count()
}

#[test]
fn routes_match_dijkstra() {
    let (mut dice, mut search, mut found) = (Dice::new(1), RouteSearch::default(), 0);
    for _ in 0..300 {
        let (grid, weights) = (dice.grid(), dice.weights());
        found += check_routes(&mut dice, &mut search, &grid, weights);
    }
    assert!(found > 1000, "only {found} routes existed");
}

#[test]
fn prepared_routes_match_dijkstra_for_any_cost_and_after_changes() {
    let (mut dice, mut search, mut found) = (Dice::new(2), RouteSearch::default(), 0);
    for _ in 0..80 {
        let mut grid = dice.grid();
        let expected = [dice.weights(), dice.weights(), Weights { base: 1.0, light: 0.0, danger: 0.0 }];
        grid.prepare(&expected.map(Weights::cost)[..1 + dice.below(3)]);
        for round in 0..10 {
            let (one, other, share) = (dice.pick(&expected), dice.pick(&expected), dice.unit());
            let mix = |a: f32, b: f32| a + (b - a) * share;
            let (base, light) = (mix(one.base, other.base), mix(one.light, other.light));
            let choices = [one, Weights { base, light, danger: mix(one.danger, other.danger) }, dice.weights()];
            let weights = dice.pick(&choices);
            found += check_routes(&mut dice, &mut search, &grid, weights);
            if round >= 3 {
                dice.change(&mut grid);
            }
        }
    }
    assert!(found > 2500, "only {found} routes existed");
}

/// Costs that differ by far less than the tables resolve are the worst case for a loosely ordered search.
#[test]
fn nearly_level_costs_on_a_large_map_stay_exact_with_few_repeats() {
    let (mut dice, mut search, mut grid) = (Dice::new(8), RouteSearch::default(), Grid::new(150, 150).unwrap());
    for wall in [50, 100] {
        (0..110).for_each(|y| grid.set_open(Cell::new(wall, y + (wall - 50) * 4 / 5), false).unwrap());
    }
    let (light, noise) = (grid.add_layer("light"), grid.add_layer("danger"));
    let waves = |cell: Cell| 1.0 + (f32::from(cell.x) / 9.0).sin() * (f32::from(cell.y) / 13.0).cos();
    grid.set_layer(light, &cells(&grid).map(waves).collect::<Vec<_>>()).unwrap();
    grid.set_layer(noise, &cells(&grid).map(|_| dice.unit()).collect::<Vec<_>>()).unwrap();
    let mut prepared = grid.clone();
    prepared.prepare(&[StepCost::uniform(), StepCost::linear(1.0, &[(light, 1.0)])]);
    for (light, danger) in [(0.0005, 0.0), (0.0, 0.001), (0.02, 0.0), (0.5, 0.5)] {
        let (weights, from) = (Weights { base: 1.0, light, danger }, Cell::new(2, 3));
        let cheapest = weights.oracle(&grid, from);
        for (grid, to) in [&grid, &prepared].into_iter().flat_map(|grid| [(grid, (147, 140)), (grid, (90, 20))]) {
            let to = Cell::new(to.0, to.1);
            let whole = (search.find(grid, &weights.cost(), from, to), search.expanded());
            assert_close(weights.walk(grid, search.cells()), cheapest[&to]);
            assert!(whole.1 < 150 * 150 * 3 / 2, "{} expansions at {weights:?}", whole.1);
            search.begin(grid, &weights.cost(), from, to);
            assert_eq!((finish_in_slices(&mut dice, &mut search, grid, &weights.cost()), search.expanded()), whole);
        }
    }
}

fn finish_in_slices(dice: &mut Dice, search: &mut RouteSearch, grid: &Grid, cost: &StepCost) -> RouteOutcome {
    loop {
        let (before, budget) = (search.expanded(), dice.below(12) as u64);
        match search.resume(grid, cost, budget) {
            RouteOutcome::OutOfBudget => assert_eq!((search.expanded(), search.cells()), (before + budget, &[][..])),
            outcome => {
                assert!(search.expanded() <= before + budget);
                return outcome;
            }
        }
    }
}

#[test]
fn a_sliced_search_on_used_scratch_equals_a_whole_one_on_fresh_scratch() {
    let (mut dice, mut used) = (Dice::new(3), RouteSearch::default());
    for round in 0..200 {
        let (mut grid, cost, mut fresh) = (dice.grid(), dice.weights().cost(), RouteSearch::default());
        if round % 4 == 0 {
            grid.prepare(&[StepCost::uniform(), dice.weights().cost()]);
        }
        let (from, to) = (dice.cell(&grid), dice.cell(&grid));
        used.begin(&grid, &cost, to, from);
        used.resume(&grid, &cost, 20);
        used.begin(&grid, &cost, from, to);
        assert_eq!(finish_in_slices(&mut dice, &mut used, &grid, &cost), fresh.find(&grid, &cost, from, to));
        assert_eq!((used.cells(), used.expanded()), (fresh.cells(), fresh.expanded()));
    }
}

#[test]
fn a_search_resumed_after_a_change_answers_for_the_map_as_it_is() {
    let (mut dice, mut search, mut fresh) = (Dice::new(4), RouteSearch::default(), RouteSearch::default());
    for _ in 0..300 {
        let (mut grid, mut cost) = (dice.grid(), dice.weights().cost());
        let (from, to) = (dice.cell(&grid), dice.cell(&grid));
        search.begin(&grid, &cost, from, to);
        search.resume(&grid, &cost, 10);
        match dice.below(8) {
            0 => grid = dice.grid(),
            1 => cost = dice.weights().cost(),
            2 => grid.prepare(std::slice::from_ref(&cost)),
            _ => dice.change(&mut grid),
        }
        assert_eq!(search.resume(&grid, &cost, u64::MAX), fresh.find(&grid, &cost, from, to));
        assert_eq!(search.cells(), fresh.cells());
    }
}

#[test]
fn a_flood_offers_each_cell_in_reach_once_and_picks_the_best() {
    let (mut dice, mut search) = (Dice::new(5), RouteSearch::default());
    for _ in 0..200 {
        let (grid, weights, reach) = (dice.grid(), dice.weights(), dice.pick(&[0.0, 3.0, 11.3, f32::INFINITY]));
        let from = dice.cell(&grid);
        search.begin_flood(&grid, &weights.cost(), from, reach);
        let outcome = finish_in_slices(&mut dice, &mut search, &grid, &weights.cost());
        assert_eq!(outcome == RouteOutcome::Found { cost: 0.0 }, grid.is_open(from));
        let score = |cell: Cell| (cell.y % 3 != 1).then_some(f32::from(cell.x / 4));
        let mut offered = HashMap::new();
        let best = search.best_cell(&grid, |cell, cost| {
            assert_eq!(offered.insert(cell, cost), None);
            score(cell)
        });
        let best = best.map(|best| (best.cell, best.score, best.cost));
        let cheapest = weights.oracle(&grid, from);
        for (cell, &cost) in &offered {
            assert_close(cost.into(), cheapest[cell]);
            assert!(cost <= reach);
        }
        assert!(cheapest.iter().all(|(cell, &cost)| offered.contains_key(cell) || cost > f64::from(reach) * 0.999_999));
        let mut ranked: Vec<_> =
            cells(&grid).filter_map(|cell| Some((cell, score(cell)?, *offered.get(&cell)?))).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.2.total_cmp(&b.2)));
        assert_eq!(best, ranked.first().copied());
        if let Some((cell, _, cost)) = best {
            assert_eq!((search.cells().first(), search.cells().last()), (Some(&from), Some(&cell)));
            assert_close(weights.walk(&grid, search.cells()), cost.into());
        }
    }
}

#[test]
fn petgraph_and_the_graph_search_run_on_the_grid() {
    let (mut dice, mut search) = (Dice::new(6), GraphSearch::default());
    for _ in 0..50 {
        let grid = dice.grid();
        let (from, to) = (dice.cell(&grid), dice.cell(&grid));
        let expected = Weights { base: 1.0, light: 0.0, danger: 0.0 }.oracle(&grid, from);
        let lengths = dijkstra(&grid, from, None, |step| f64::from(*step.weight()));
        assert_eq!(lengths.len(), expected.len().max(1));
        expected.iter().for_each(|(cell, &length)| assert_close(lengths[cell], length));
        match search.find(&grid, from, to, |step| *step.weight(), |cell| cell.x.abs_diff(to.x).into()) {
            RouteOutcome::Found { cost } => assert_close(cost.into(), lengths[&to]),
            _ => assert!(!lengths.contains_key(&to)),
        }
    }
}

#[test]
fn graph_routes_match_dijkstra_in_slices_with_an_uneven_estimate() {
    let (mut dice, mut search, mut found) = (Dice::new(7), GraphSearch::default(), 0);
    for _ in 0..300 {
        let (mut graph, count) = (DiGraph::<(), f32>::new(), 1 + dice.below(30));
        let nodes: Vec<_> = (0..count).map(|_| graph.add_node(())).collect();
        for _ in 0..3 * count {
            let weight = dice.pick(&[0.0, 0.25, 1.0, 2.0, 5.0, 9.5, -1.0, f32::NAN]);
            graph.add_edge(dice.pick(&nodes), dice.pick(&nodes), weight);
        }
        let (from, to) = (dice.pick(&nodes), dice.pick(&nodes));
        let mut backwards = graph.filter_map(|_, _| Some(()), |_, &weight| (weight >= 0.0).then_some(weight));
        backwards.reverse();
        let to_goal = dijkstra(&backwards, to, None, |edge| *edge.weight());
        let estimate = |node: NodeIndex| to_goal.get(&node).map_or(0.0, |cost| cost * (node.index() % 2) as f32);
        let whole = search.find(&graph, from, to, |edge| *edge.weight(), estimate);
        assert_eq!(whole, to_goal.get(&from).map_or(RouteOutcome::Unreachable, |&cost| RouteOutcome::Found { cost }));
        let (route, expanded) = (search.nodes().to_vec(), search.expanded());
        if let Some(&cost) = to_goal.get(&from) {
            let edges = |pair: &[NodeIndex]| backwards.edges_connecting(pair[1], pair[0]).map(|edge| *edge.weight());
            assert_eq!(route.windows(2).map(|pair| edges(pair).fold(f32::MAX, f32::min)).sum::<f32>(), cost);
            assert_eq!((route[0], route[route.len() - 1]), (from, to));
            found += 1;
        }
        search.begin(&graph, from, to);
        let slices = std::iter::repeat_with(|| search.resume(&graph, |edge| *edge.weight(), estimate, 1));
        assert_eq!(slices.take(10_000).find(|outcome| *outcome != RouteOutcome::OutOfBudget), Some(whole));
        assert_eq!((search.nodes(), search.expanded()), (&route[..], expanded));
    }
    assert!(found > 150, "only {found} routes existed");
}
