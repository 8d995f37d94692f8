//! Moves over a grid for an agent of any width, with links, and to within a distance.
//!
//! A wide agent covers a square of cells. Its node is the cell in the middle, or with an even side the one before that.

use std::f32::consts::SQRT_2;

use super::geometry::Ground;
use super::lines::ground_distance;
use super::node_search::{END, Move, Moves};
use super::surface::{Destination, Surface, square};
use crate::route::cell::{Cell, LENGTHS, OFFSETS};
use crate::value::{Extremes, Position};

/// The most by which an eight-way walk is longer than the straight line.
const OCTILE_EXCESS: f32 = 1.0824;

/// Destinations that reach further than so many cells are searched for without a look at the regions first.
const FARTHEST_LOOK: f32 = 24.0;

/// Positions here are in the map's own coordinates.
pub(super) struct CellMoves<'a> {
    pub surface: Surface<'a>,
    start: Cell,
    /// With its reach in cells.
    goal: Option<Destination>,
    side: u16,
    is_four_way: bool,
    min_cost: f32,
    pub met_unusable: bool,
}

impl<'a> CellMoves<'a> {
    pub(super) fn new(surface: Surface<'a>, start: Cell, goal: Option<Destination>) -> Self {
        let (geometry, coordinates) = (surface.geometry, surface.geometry.coordinates);
        let local =
            |to: Destination| Destination { at: coordinates.local(to.at), within: to.within / coordinates.cell_size };
        Self {
            surface,
            start,
            goal: goal.map(local),
            side: surface.passage.cells_across(geometry),
            is_four_way: matches!(geometry.ground, Ground::Cells { is_four_way: true, .. }),
            min_cost: surface.cost.min_cost(surface.grid),
            met_unusable: false,
        }
    }

    pub(super) fn fits(&self, cell: Cell) -> bool {
        square(self.side, cell, false).all(|covered| self.surface.grid.is_open(covered))
    }

    /// Whether the cells are open that an agent who fits here comes to cover: an edge, or of a diagonal move the corner.
    fn has_room(&self, cell: Cell, direction: usize) -> bool {
        let span = |own: u16, way: i16| {
            let first = own.wrapping_sub((self.side - 1) / 2);
            match way {
                0 => (first, self.side),
                ..0 => (first.wrapping_sub(1), 1),
                1.. => (first.wrapping_add(self.side), 1),
            }
        };
        let ((x, columns), (y, rows)) = (span(cell.x, OFFSETS[direction].0), span(cell.y, OFFSETS[direction].1));
        let is_open = |column, row| self.surface.grid.is_open(Cell::new(x.wrapping_add(column), y.wrapping_add(row)));
        (0..rows).all(|row| (0..columns).all(|column| is_open(column, row)))
    }

    fn position(&self, cell: Cell) -> Position {
        let shift = if self.side.is_multiple_of(2) { 0.5 } else { 0.0 };
        Position::new(f32::from(cell.x) + shift, f32::from(cell.y) + shift)
    }

    pub(super) fn is_in_reach(&self, at: Position) -> bool {
        self.goal.is_some_and(|goal| goal.within > 0.0 && ground_distance(at, goal.at) <= goal.within * (1.0 + 1e-6))
    }

    fn has_arrived(&self, cell: Cell) -> bool {
        let (at, half) = (self.position(cell), f32::from(self.side) / 2.0);
        let covers = |end: Position| (end.x - at.x).abs() < half && (end.y - at.y).abs() < half;
        self.is_in_reach(at) || self.goal.and_then(|goal| Cell::at(goal.at)).is_some_and(|end| covers(end.into()))
    }

    /// True only if the walls part the start from every cell at which the route could end.
    pub(super) fn is_hopeless(&self) -> bool {
        let (Surface { geometry, grid, .. }, Some(goal)) = (self.surface, self.goal) else { return false };
        if goal.within > FARTHEST_LOOK {
            return false;
        }
        let is_joined = geometry.links.all.is_empty() && grid.is_open(self.start);
        if is_joined && self.has_arrived(self.start) {
            return false;
        }
        // A route from outside must pass the rim, which no step can leap.
        let core = if is_joined { (goal.within - 1.5).larger(0.0) } else { 0.0 };
        let is_on_rim = |&cell: &Cell| {
            let at = self.position(cell);
            (at.x - goal.at.x) * (at.x - goal.at.x) + (at.y - goal.at.y) * (at.y - goal.at.y) >= core * core
        };
        let span = |middle: f32| (middle - goal.within - 1.0) as u16..=(middle + goal.within + 1.0) as u16;
        let cells = span(goal.at.y).flat_map(|y| span(goal.at.x).map(move |x| Cell::new(x, y)));
        !cells.filter(is_on_rim).any(|cell| {
            self.has_arrived(cell) && grid.is_open(cell) && !(is_joined && grid.is_disconnected(self.start, cell))
        })
    }

    fn step(&mut self, to: Cell, length: f32) -> Option<Move> {
        let node = self.surface.grid.index(to) as u32;
        let cost = length * self.surface.step_cost(node, &mut self.met_unusable)?;
        Some(Move { node, at: self.position(to), cost, link: None })
    }

    fn walk_from(&mut self, cell: Cell, take: &mut impl FnMut(Move)) {
        let is_straight = |direction: usize| LENGTHS[direction] == 1.0;
        let sides: [bool; 8] =
            std::array::from_fn(|direction| is_straight(direction) && self.has_room(cell, direction));
        for (direction, (right, down)) in OFFSETS.into_iter().enumerate() {
            let to = cell.towards(direction);
            let cuts_no_corner = || sides[if right < 0 { 3 } else { 4 }] && sides[if down < 0 { 1 } else { 6 }];
            if sides[direction]
                || (!is_straight(direction) && !self.is_four_way && cuts_no_corner() && self.has_room(cell, direction))
            {
                self.step(to, LENGTHS[direction] * self.surface.geometry.coordinates.cell_size).map(&mut *take);
            }
        }
    }
}

impl Moves for CellMoves<'_> {
    fn from(&mut self, node: Option<u32>, take: &mut impl FnMut(Move)) {
        let Surface { geometry, grid, passage, .. } = self.surface;
        let Some(node) = node else {
            // A narrow agent can step off a cell that has closed under it.
            for cell in square(self.side, self.start, true).filter(|&cell| self.side == 1 || self.fits(cell)) {
                take(Move { node: grid.index(cell) as u32, at: self.position(cell), cost: 0.0, link: None });
            }
            return;
        };
        let cell = grid.now.cell_at(node as usize);
        if self.has_arrived(cell) {
            return take(Move { node: END, at: self.position(cell), cost: 0.0, link: None });
        }
        self.walk_from(cell, take);
        for crossing in geometry.links.leaving(node) {
            let to = grid.now.cell_at(geometry.links.ends(crossing)[1].node as usize);
            if let Some(toll) = passage.toll(geometry, crossing).filter(|_| self.fits(to))
                && let Some(step) = self.step(to, geometry.links.get(crossing).length)
            {
                take(Move { cost: step.cost + toll, link: Some(crossing), ..step });
            }
        }
    }

    fn estimate(&self, at: Position) -> f32 {
        let (geometry, Some(goal)) = (self.surface.geometry, self.goal) else { return 0.0 };
        let end = Position::new(libm::floorf(goal.at.x + 0.5), libm::floorf(goal.at.y + 0.5));
        let reach = if goal.within > 0.0 { goal.within + ground_distance(end, goal.at) } else { 0.0 };
        let reach = reach.larger(f32::from(self.side - 1) / SQRT_2);
        let (across, down) = ((end.x - at.x).abs(), (end.y - at.y).abs());
        let cells = if !geometry.links.all.is_empty() {
            (ground_distance(at, end) - reach) * geometry.links.least_share
        } else if self.is_four_way {
            across + down - SQRT_2 * reach
        } else {
            across.larger(down) + (SQRT_2 - 1.0) * across.smaller(down) - OCTILE_EXCESS * reach
        };
        cells.larger(0.0) * geometry.coordinates.cell_size * self.min_cost
    }
}
