//! A warm search allocates nothing, and nor does changing the map between searches.

use petgraph::visit::EdgeRef;
use temperament::{Cell, GraphSearch, Grid, RouteOutcome, RouteSearch, StepCost};

#[test]
fn warm_searches_do_not_allocate() {
    let mut plain = Grid::new(48, 48).unwrap();
    (0..44).for_each(|y| plain.set_open(Cell::new(24, y), false).unwrap());
    let light = plain.add_layer("light");
    let values: Vec<_> = (0..48 * 48).map(|index| (index * 7 % 10) as f32 / 9.0).collect();
    plain.set_layer(light, &values).unwrap();
    let mut prepared = plain.clone();
    prepared.prepare(&[StepCost::uniform(), StepCost::linear(1.0, &[(light, 4.0)])]);

    let (mut search, mut graph_search) = (RouteSearch::default(), GraphSearch::default());
    let (from, to, door) = (Cell::new(2, 3), Cell::new(45, 6), Cell::new(24, 9));
    let mut frame = || {
        for grid in [&mut plain, &mut prepared] {
            for (base, weight, open) in [(1.0, 1.5, false), (0.0, 1.0, true), (1.0, -1.05, false), (1.0, 1e4, false)] {
                grid.set_open(door, open).unwrap();
                grid.set_layer(light, &values).unwrap();
                grid.set_layer_cell(light, door, 0.5).unwrap();
                let cost = StepCost::linear(base, &[(light, weight)]);
                search.begin(grid, &cost, from, to);
                while search.resume(grid, &cost, 50) == RouteOutcome::OutOfBudget {}
                assert_eq!(search.cells().last(), Some(&to));
                search.begin_flood(grid, &cost, from, 20.0);
                search.resume(grid, &cost, u64::MAX);
                assert!(search.best_cell(grid, |cell, _| Some(cell.x.into())).is_some());
            }
            graph_search.find(&*grid, from, to, |step| *step.weight(), |_| 0.0);
            assert_eq!(graph_search.nodes().last(), Some(&to));
        }
    };
    assert!(allocation_counter::measure(&mut frame).count_total > 0);
    assert_eq!(allocation_counter::measure(&mut frame).count_total, 0);
}
