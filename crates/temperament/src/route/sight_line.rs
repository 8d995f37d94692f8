//! Straight lines over a map's cells.

use std::hint::select_unpredictable;

use super::{Cell, Grid};
use crate::value::{Extremes, Position};

/// Stands for whatever lies outside the map, which blocks like a wall.
pub(super) const BEYOND: Cell = Cell::new(u16::MAX, u16::MAX);

const WHOLE_PER_CELL: f64 = (1_u64 << 40) as f64;
/// More than the whole numbers and the fractions can come to differ by, on the longest line of the largest map.
const NEAR_A_CORNER: i64 = 1 << 24;

/// A blocked cell that hides one point from the other, or `None` if nothing does.
///
/// The cells of the two ends do not count, so that a tree can be seen. A line may graze the corner of a blocked cell,
/// but cannot pass between two that touch there. The answer is the same from both ends.
#[inline]
pub(crate) fn first_obstacle(grid: &Grid, a: Position, b: Position) -> Option<Cell> {
    let (a, b) = if (a.x, a.y) <= (b.x, b.y) { (a, b) } else { (b, a) };
    let (Some(mut cell), Some(end)) = (Cell::at(a), Cell::at(b)) else { return Some(BEYOND) };
    let goes_down = b.y >= a.y;
    let down = if goes_down { 1 } else { u16::MAX };
    let (width, height) = (f64::from(b.x) - f64::from(a.x), (f64::from(b.y) - f64::from(a.y)).abs());
    let to_next_column = f64::from(cell.x) + 0.5 - f64::from(a.x);
    let to_next_row = 0.5 + (f64::from(cell.y) - f64::from(a.y)) * if goes_down { 1.0 } else { -1.0 };
    // Below 0 while the line reaches the next column before the next row. No division, so a corner is met exactly.
    let mut lead = to_next_column * height - to_next_row * width;
    if let Some(answer) = walk_between_corners(grid, (cell, end), lead, (width, height)) {
        return answer;
    }
    while cell != end {
        let goes_across = cell.y == end.y || (cell.x != end.x && lead <= 0.0);
        let changes_row = cell.x == end.x || (cell.y != end.y && lead >= 0.0);
        let next =
            Cell::new(cell.x.wrapping_add(goes_across.into()), cell.y.wrapping_add(if changes_row { down } else { 0 }));
        if goes_across && changes_row {
            let beside = Cell::new(next.x, cell.y);
            if !grid.is_open(beside) && !grid.is_open(Cell::new(cell.x, next.y)) {
                return Some(beside);
            }
        }
        lead += if goes_across { height } else { 0.0 } - if changes_row { width } else { 0.0 };
        cell = next;
        if cell != end && !grid.is_open(cell) {
            return Some(cell);
        }
    }
    None
}

/// The same walk without a branch on its direction. `None` for a line that comes near a corner or leaves the map.
///
/// Each step waits for the one before, so it counts in whole numbers, which are the quickest to add and to compare.
#[inline(always)]
fn walk_between_corners(
    grid: &Grid,
    (start, end): (Cell, Cell),
    lead: f64,
    (width, height): (f64, f64),
) -> Option<Option<Cell>> {
    if !grid.contains(start) || !grid.contains(end) {
        return None;
    }
    let (mut index, row) = (grid.index(start), usize::from(grid.width()));
    let down = if end.y < start.y { row.wrapping_neg() } else { row };
    let [mut lead, width, height] = [lead, width, height].map(|length| (length * WHOLE_PER_CELL) as i64);
    for _ in 1..u32::from(end.x - start.x) + u32::from(end.y.abs_diff(start.y)) {
        if lead.abs() < NEAR_A_CORNER {
            return None;
        }
        (index, lead) = select_unpredictable(
            lead < 0,
            (index.wrapping_add(1), lead + height),
            (index.wrapping_add(down), lead - width),
        );
        if !*grid.open.get(index)? {
            return Some(Some(grid.cell_at(index)));
        }
    }
    Some(None)
}

/// What testing a line counts for against a budget: one for each few cells that it may cross.
#[inline]
pub(crate) fn line_work(a: Position, b: Position) -> u64 {
    1 + ((a.x - b.x).abs() + (a.y - b.y).abs()).smaller(f32::from(u16::MAX)) as u64 / 8
}
