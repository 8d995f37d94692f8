//! Maps read and change as documented, bad input is refused with its place, and searches do no needless work.

use std::f32::consts::SQRT_2;

use temperament::{Cell, Grid, GridError, RouteOutcome, RouteSearch, StepCost};

fn shortest(grid: &Grid, from: (u16, u16), to: (u16, u16)) -> RouteOutcome {
    RouteSearch::default().find(grid, &StepCost::uniform(), Cell::new(from.0, from.1), Cell::new(to.0, to.1))
}

#[test]
fn moving_ai_text_may_have_a_mark_crlf_and_blank_lines() {
    let grid =
        Grid::from_moving_ai("\u{feff}type octile\r\nheight 2\r\nwidth 4\r\nmap\r\n.GS@\r\nOTW.\r\n\r\n\n").unwrap();
    assert_eq!((grid.width(), grid.height()), (4, 2));
    let open: Vec<_> = (0..8).map(|index| grid.is_open(Cell::new(index % 4, index / 4))).collect();
    assert_eq!(open, [true, true, true, false, false, false, false, true]);
}

#[test]
fn a_bad_map_is_refused_at_its_line_and_column() {
    for (text, place, words) in [
        ("", (1, 1), "ends before"),
        ("type hex\n", (1, 6), "octile"),
        ("height 99999999999999999999999\n", (1, 8), "limit of 4096"),
        ("height 1\nwidth 4097\n", (2, 7), "limit of 4096"),
        ("height 0\n", (1, 8), "at least 1"),
        ("height -1\n", (1, 8), "whole number"),
        ("height 1\nheight 1\n", (2, 1), "twice"),
        ("height 1\nmap\n.", (2, 1), "no `width`"),
        ("..\n..\n", (1, 1), "in the header"),
        ("height 2\nwidth 2\nmap\n..\n", (4, 1), "ends after 1"),
        ("height 1\nwidth 2\nmap\n..\n\n..\n", (6, 1), "more rows"),
        ("height 2\nwidth 2\nmap\n..\n.\n", (5, 2), "2 wide"),
        ("height 1\nwidth 2\nmap\n...\n", (4, 3), "2 wide"),
        ("height 1\nwidth 2\nmap\n.é\n", (4, 2), "'é' is not a map letter"),
    ] {
        let error = Grid::from_moving_ai(text).unwrap_err();
        assert_eq!((error.line(), error.column()), place, "{text:?}: {error}");
        assert!(error.to_string().contains(words), "{text:?}: {error}");
    }
    let error = Grid::from_rows(&["...", ".."]).unwrap_err();
    assert_eq!((error.line(), error.column()), (2, 3));
    assert!(Grid::from_rows(&[""; 0]).is_err() && Grid::from_rows(&[""]).is_err());
    assert!(Grid::new(0, 5).is_err() && Grid::new(5, 4097).is_err());
}

#[test]
fn a_bad_change_is_refused_and_changes_nothing() {
    let mut grid = Grid::new(2, 1).unwrap();
    let (light, inside, outside) = (grid.add_layer("light"), Cell::new(1, 0), Cell::new(2, 0));
    grid.set_layer(light, &[0.5, 1.0]).unwrap();
    assert_eq!(grid.set_open(outside, true), Err(GridError::Outside(outside)));
    assert_eq!(grid.set_layer(light, &[0.0]), Err(GridError::WrongLength { expected: 2, found: 1 }));
    assert_eq!(grid.set_layer(light, &[0.0, f32::NAN]), Err(GridError::NotFinite(inside)));
    assert_eq!(grid.set_layer(1, &[0.0, 0.0]), Err(GridError::UnknownLayer(1)));
    assert_eq!(grid.set_layer_cell(light, inside, f32::INFINITY), Err(GridError::NotFinite(inside)));
    assert_eq!(grid.set_layer_cell(light, outside, 0.0), Err(GridError::Outside(outside)));
    assert_eq!((grid.add_layer("light"), grid.layer(light)), (light, Some(&[0.5, 1.0][..])));
}

#[test]
fn the_ends_of_a_route_must_be_open_and_corners_are_not_cut() {
    let grid = Grid::from_rows(&[".@.", "..@"]).unwrap();
    assert_eq!(shortest(&grid, (0, 0), (0, 0)), RouteOutcome::Found { cost: 0.0 });
    assert_eq!(shortest(&grid, (0, 0), (1, 1)), RouteOutcome::Found { cost: 2.0 });
    for cell in [(1, 0), (2, 0), (3, 0), (u16::MAX, u16::MAX)] {
        assert_eq!([shortest(&grid, (0, 0), cell), shortest(&grid, cell, (0, 0))], [RouteOutcome::Unreachable; 2]);
    }
    assert_eq!(shortest(&grid, (1, 0), (1, 0)), RouteOutcome::Unreachable);
}

#[test]
fn costs_of_any_size_are_exact_or_unusable() {
    let (mut grid, mut search) = (Grid::new(9, 9).unwrap(), RouteSearch::default());
    let mut route = |grid: &Grid, cost| search.find(grid, &cost, Cell::new(0, 4), Cell::new(8, 4));
    for _ in 0..2 {
        for price in [0.0, 1e-44, 1e-30, 1e30] {
            assert_eq!(route(&grid, StepCost::linear(price, &[])), RouteOutcome::Found { cost: 8.0 * price });
        }
        for price in [-1.0, f32::NAN, f32::INFINITY] {
            assert_eq!(route(&grid, StepCost::linear(price, &[])), RouteOutcome::Unreachable);
        }
        assert_eq!(route(&grid, StepCost::linear(1.0, &[(3, 1.0)])), RouteOutcome::Unreachable);
        grid.prepare(&[1e-30, 1e30, f32::MAX, f32::NAN, 0.0].map(|price| StepCost::linear(price, &[])));
    }
    let wall = grid.add_layer("wall");
    (0..9).for_each(|y| grid.set_layer_cell(wall, Cell::new(4, y), 1.0).unwrap());
    assert_eq!(route(&grid, StepCost::linear(1.0, &[(wall, 1e30)])), RouteOutcome::Found { cost: 1e30 });
}

#[test]
fn open_ground_is_crossed_without_searching_it() {
    let (grid, mut search) = (Grid::new(300, 300).unwrap(), RouteSearch::default());
    let outcome = search.find(&grid, &StepCost::uniform(), Cell::new(10, 10), Cell::new(290, 138));
    assert_eq!(outcome, RouteOutcome::Found { cost: 152.0 + 128.0 * SQRT_2 });
    assert_eq!(search.expanded(), 280);
}

/// A long wall with a door that is shut, and light that rises to the east.
fn yard() -> (Grid, Cell) {
    let mut grid = Grid::new(64, 64).unwrap();
    (0..60).for_each(|y| grid.set_open(Cell::new(32, y), false).unwrap());
    let light = grid.add_layer("light");
    grid.set_layer(light, &(0..64 * 64).map(|index| (index % 64) as f32 / 64.0).collect::<Vec<_>>()).unwrap();
    (grid, Cell::new(32, 5))
}

#[test]
fn preparation_saves_work_and_depends_only_on_the_map_as_it_is() {
    let ((plain, door), mut search) = (yard(), RouteSearch::default());
    let cost = |caution| StepCost::linear(1.0, &[(0, caution)]);
    let mut work = |grid: &Grid| {
        search.find(grid, &cost(1.5), Cell::new(25, 5), Cell::new(40, 5));
        search.expanded()
    };
    let mut grid = plain.clone();
    grid.prepare(&[cost(0.0), cost(4.0)]);
    assert_eq!((plain.is_prepared(), plain.prepared_bytes()), (false, 0));
    assert_eq!((grid.is_prepared(), grid.prepared_bytes()), (true, 64 * 64 * (4 + 2 * 32 + 4)));
    let prepared = work(&grid);
    assert!(prepared * 3 < work(&plain), "{prepared} against {}", work(&plain));

    grid.set_open(door, true).unwrap();
    assert_eq!(shortest(&grid, (25, 5), (40, 5)), RouteOutcome::Found { cost: 15.0 });
    grid.set_open(door, false).unwrap();
    grid.set_layer(0, &[0.0; 64 * 64]).unwrap();
    grid.set_layer(0, plain.layer(0).unwrap()).unwrap();
    assert_eq!(work(&grid), prepared);
}

#[test]
fn a_prepared_map_refuses_a_walled_off_goal_at_once() {
    let (mut grid, mut search) = (Grid::from_rows(&["...@.", "...@."]).unwrap(), RouteSearch::default());
    grid.prepare(&[]);
    assert_eq!(search.find(&grid, &StepCost::uniform(), Cell::new(0, 0), Cell::new(4, 0)), RouteOutcome::Unreachable);
    assert_eq!(search.expanded(), 0);
}

#[test]
fn a_layer_that_the_cost_does_not_read_does_not_restart_a_search() {
    let ((mut grid, _), mut search, cost) = (yard(), RouteSearch::default(), StepCost::uniform());
    let whole = (search.find(&grid, &cost, Cell::new(25, 5), Cell::new(40, 5)), search.expanded());
    search.begin(&grid, &cost, Cell::new(25, 5), Cell::new(40, 5));
    assert_eq!(search.resume(&grid, &cost, 100), RouteOutcome::OutOfBudget);
    grid.set_layer_cell(0, Cell::new(1, 1), 5.0).unwrap();
    assert_eq!((search.resume(&grid, &cost, whole.1 - 100), search.expanded()), whole);
}
