//! Maps with threats on them, and the routes that the benchmarks ask for.

use std::path::PathBuf;

use temperament::{Cell, Grid, RouteOutcome, RouteSearch, StepCost};

use crate::dice::Dice;

/// The side of the maps on which libraries are compared. Generated maps of other sizes have the same density.
pub const STANDARD_SIDE: u16 = 512;

/// The weight of exposure for the most cautious character.
pub const MOST_CAUTION: f32 = 4.0;

/// The index of a scene's only layer.
const EXPOSURE: usize = 0;

/// The step cost `1 + caution * exposure`.
pub fn step_cost(caution: f32) -> StepCost {
    StepCost::linear(1.0, &[(EXPOSURE, caution)])
}

/// One route to find.
#[derive(Clone, Copy, Debug)]
pub struct Query {
    /// The start.
    pub from: Cell,
    /// The goal, which can be reached.
    pub to: Cell,
    /// The weight of exposure in the step cost.
    pub caution: f32,
}

/// A map with a layer of exposure to threats, and random routes on it.
#[derive(Clone, Debug)]
pub struct Scene {
    /// The map.
    pub grid: Grid,
    /// The routes, each with its own caution from 0 to [`MOST_CAUTION`].
    pub queries: Vec<Query>,
}

impl Scene {
    /// A seeded map of noise terrain, rooms with doors and long walls. `side` is at least 64.
    pub fn generated(side: u16, queries: usize) -> Self {
        let mut dice = Dice::new(side.into());
        Self::on(Terrain::generate(side.into(), &mut dice), queries, &mut dice)
    }

    /// `queries` routes shared among the Moving AI maps of the standard size in `$TEMPERAMENT_DATA/grids`, or all on
    /// a generated map if that variable is not set.
    pub fn standard(queries: usize) -> Vec<Self> {
        let Some(data) = std::env::var_os("TEMPERAMENT_DATA") else {
            return vec![Self::generated(STANDARD_SIDE, queries)];
        };
        let folder = std::fs::read_dir(PathBuf::from(data).join("grids")).expect("TEMPERAMENT_DATA holds `grids`");
        let mut paths: Vec<_> = folder.map(|entry| entry.expect("the folder can be listed").path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "map"));
        paths.sort();
        let texts = paths.iter().map(|path| std::fs::read_to_string(path).expect("the map can be read"));
        let mut grids: Vec<_> = texts.map(|text| Grid::from_moving_ai(text).expect("the map is valid")).collect();
        grids.retain(|grid| (grid.width(), grid.height()) == (STANDARD_SIDE, STANDARD_SIDE));
        assert!(!grids.is_empty(), "TEMPERAMENT_DATA has no map of {STANDARD_SIDE} by {STANDARD_SIDE}");
        let (count, mut dice) = (grids.len(), Dice::new(1));
        grids
            .into_iter()
            .enumerate()
            .map(|(place, grid)| Self::on(grid, (queries + place) / count, &mut dice))
            .collect()
    }

    /// Each cell's exposure, row by row.
    pub fn exposure(&self) -> &[f32] {
        self.grid.layer(EXPOSURE).expect("every scene has the layer")
    }

    /// Gives every query the same caution.
    pub fn set_caution(&mut self, caution: f32) {
        self.queries.iter_mut().for_each(|query| query.caution = caution);
    }

    /// Prepares the map for the boldest and the most cautious character.
    pub fn prepare(&mut self) {
        self.grid.prepare(&[step_cost(0.0), step_cost(MOST_CAUTION)]);
    }

    /// What the cheapest route costs.
    pub fn answer(&self, search: &mut RouteSearch, query: Query) -> Option<f32> {
        match search.find(&self.grid, &step_cost(query.caution), query.from, query.to) {
            RouteOutcome::Found { cost } => Some(cost),
            _ => None,
        }
    }

    fn on(mut grid: Grid, count: usize, dice: &mut Dice) -> Self {
        let side = usize::from(grid.width());
        let mut exposure = vec![0.0_f32; side * side];
        for _ in 0..scaled(60, side) {
            let (threat_x, threat_y, radius) = (dice.below(side), dice.below(side), 30 + dice.below(51));
            let span = |centre: usize| centre.saturating_sub(radius)..side.min(centre + radius);
            for (x, y) in span(threat_y).flat_map(|y| span(threat_x).map(move |x| (x, y))) {
                let distance = ((x.abs_diff(threat_x).pow(2) + y.abs_diff(threat_y).pow(2)) as f32).sqrt();
                exposure[y * side + x] = exposure[y * side + x].max(1.0 - distance / radius as f32);
            }
        }
        let layer = grid.add_layer("exposure");
        grid.set_layer(layer, &exposure).expect("one value for each cell");

        let (mut scene, mut search) = (Self { grid, queries: Vec::new() }, RouteSearch::default());
        while scene.queries.len() < count {
            let mut cell = || Cell::new(dice.below(side) as u16, dice.below(side) as u16);
            let query = Query { from: cell(), to: cell(), caution: 0.0 };
            if scene.answer(&mut search, query).is_some() {
                scene.queries.push(Query { caution: MOST_CAUTION * dice.unit(), ..query });
            }
        }
        scene
    }
}

/// How many things a map of this side holds, if one of the standard size holds `count`.
fn scaled(count: usize, side: usize) -> usize {
    (count * side * side).div_ceil(usize::from(STANDARD_SIDE).pow(2))
}

struct Terrain {
    rows: Vec<Vec<char>>,
}

impl Terrain {
    fn generate(side: usize, dice: &mut Dice) -> Grid {
        let mut terrain = Self::noise(side, dice);
        (0..scaled(250, side)).for_each(|_| terrain.add_room(dice));
        (0..scaled(24, side)).for_each(|_| terrain.add_wall(dice));
        Grid::from_rows(&terrain.rows.iter().map(String::from_iter).collect::<Vec<_>>()).expect("the rows are a map")
    }

    /// Rock wherever smooth noise runs high.
    fn noise(side: usize, dice: &mut Dice) -> Self {
        const SPACING: usize = 16;
        let knots = side / SPACING + 2;
        let heights: Vec<f32> = (0..knots * knots).map(|_| dice.unit()).collect();
        let between = |a: f32, b: f32, position: usize| a + (b - a) * (position % SPACING) as f32 / SPACING as f32;
        let letter = |x: usize, y: usize| {
            let knot = y / SPACING * knots + x / SPACING;
            let along = |knot: usize| between(heights[knot], heights[knot + 1], x);
            if between(along(knot), along(knot + knots), y) > 0.75 { '@' } else { '.' }
        };
        Self { rows: (0..side).map(|y| (0..side).map(|x| letter(x, y)).collect()).collect() }
    }

    fn add_room(&mut self, dice: &mut Dice) {
        let (side, width, height) = (self.rows.len(), 8 + dice.below(16), 8 + dice.below(16));
        let (left, top) = (dice.below(side - width), dice.below(side - height));
        for (x, y) in (0..=height).flat_map(|y| (0..=width).map(move |x| (x, y))) {
            self.rows[top + y][left + x] = if x % width == 0 || y % height == 0 { '@' } else { '.' };
        }
        for _ in 0..2 {
            let (x, y) = (1 + dice.below(width - 1), 1 + dice.below(height - 1));
            let (x, y) = [(0, y), (width, y), (x, 0), (x, height)][dice.below(4)];
            self.rows[top + y][left + x] = '.';
        }
    }

    fn add_wall(&mut self, dice: &mut Dice) {
        let side = self.rows.len();
        let length = (80 + dice.below(120)).min(side / 2);
        let (start, line, upright) = (dice.below(side - length), dice.below(side), dice.below(2) == 0);
        for along in start..start + length {
            let (x, y) = if upright { (line, along) } else { (along, line) };
            self.rows[y][x] = '@';
        }
    }
}
