//! Every line of the Moving AI benchmark scenarios has its published answer, prepared or not.

use std::path::PathBuf;

use temperament::{Cell, Grid, RouteOutcome, RouteSearch, StepCost};

/// `blocked` lists the lines that start on a blocked cell. Returns how many lines were checked.
fn check(map: &str, blocked: &[usize]) -> usize {
    let folder =
        PathBuf::from(std::env::var_os("TEMPERAMENT_DATA").expect("TEMPERAMENT_DATA is not set")).join("grids");
    let read = |extension| std::fs::read_to_string(folder.join(format!("{map}.{extension}"))).unwrap();
    let plain = Grid::from_moving_ai(read("map")).unwrap();
    let mut prepared = plain.clone();
    prepared.prepare(&[StepCost::uniform()]);
    let (mut search, mut checked) = (RouteSearch::default(), 0);
    for (text, line) in read("map.scen").lines().zip(1..).skip(1).filter(|(text, _)| !text.trim().is_empty()) {
        let fields: Vec<_> = text.split_whitespace().collect();
        let cell = |at: usize| Cell::new(fields[at].parse().unwrap(), fields[at + 1].parse().unwrap());
        let published: f32 = fields[8].parse().unwrap();
        for grid in [&plain, &prepared] {
            match search.find(grid, &StepCost::uniform(), cell(4), cell(6)) {
                RouteOutcome::Found { cost } if !blocked.contains(&line) => {
                    assert!((cost - published).abs() <= 0.006, "{map} line {line}: {cost}, published {published}");
                }
                outcome => {
                    assert!(outcome == RouteOutcome::Unreachable && blocked.contains(&line), "{map} line {line}")
                }
            }
        }
        checked += 1;
    }
    checked
}

#[test]
#[ignore = "needs TEMPERAMENT_DATA"]
fn dragon_age() {
    assert_eq!(check("arena", &[]), 160);
    assert_eq!(check("den312d", &[]), 320);
}

#[test]
#[ignore = "needs TEMPERAMENT_DATA"]
fn baldurs_gate() {
    assert_eq!(check("AR0011SR", &[]), 1280);
}

#[test]
#[ignore = "needs TEMPERAMENT_DATA"]
fn warcraft() {
    assert_eq!(check("icecrown", &[76, 148, 1070]), 1280);
}

#[test]
#[ignore = "needs TEMPERAMENT_DATA"]
fn starcraft() {
    assert_eq!(check("Aftershock", &[]), 1810);
}
