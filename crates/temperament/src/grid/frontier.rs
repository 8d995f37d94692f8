//! The one search loop behind routes and floods, whole or in slices.

use super::affine::Affine;
use super::cell::{Directions, LENGTHS};
use super::cost::is_usable;
use super::estimate::Estimate;
use super::queue::Queue;
use super::{Cell, Grid, StepCost};

/// In a cell's mark: the direction of the move into it.
const DIRECTION: u8 = 0b111;
/// In a cell's mark: its present cost has not been passed on to its neighbours.
const WAITING: u8 = 0b1000;
/// In a cell's mark: it has been expanded at least once.
const EXPANDED: u8 = 0b1_0000;

/// A route that would be cheaper by less than this share, which is the rounding of an `f32`, is not looked for.
const ROUNDING: f64 = f32::EPSILON as f64;

/// How a search learns what the cells around one cell cost.
pub(super) trait Prices {
    /// The cost of entering each neighbour that is `wanted`. It is infinite for one that cannot be entered.
    fn around(&mut self, index: usize, wanted: impl FnOnce(f32) -> Directions) -> [f32; 8];
}

/// The eight values around the middle of the 3 by 3 block that starts at `corner`.
#[inline(always)]
fn ring<T: Copy>(values: &[T], corner: usize, stride: usize) -> [T; 8] {
    let (above, level, below) =
        (&values[corner..][..3], &values[corner + stride..][..3], &values[corner + 2 * stride..][..3]);
    [above[0], above[1], above[2], level[0], level[2], below[0], below[1], below[2]]
}

/// An affine cost that is usable at every cell. All eight neighbours are priced at once, without a branch.
pub(super) struct AffinePrices<'a> {
    pub grid: &'a Grid,
    pub affine: &'a Affine,
}

impl Prices for AffinePrices<'_> {
    #[inline(always)]
    fn around(&mut self, index: usize, _: impl FnOnce(f32) -> Directions) -> [f32; 8] {
        let mut prices = [self.affine.base; 8];
        for &(layer, weight) in &self.affine.terms {
            let values = ring(self.grid.layers[layer].padded(), index, self.grid.width().into());
            prices = std::array::from_fn(|direction| prices[direction] + weight * values[direction]);
        }
        prices
    }
}

/// Any cost, worked out only for the neighbours that could gain even at the lowest price.
pub(super) struct AnyPrices<'a> {
    pub grid: &'a Grid,
    pub cost: &'a StepCost,
    pub floor: f32,
    pub met_unusable: &'a mut bool,
}

impl Prices for AnyPrices<'_> {
    #[inline(always)]
    fn around(&mut self, index: usize, wanted: impl FnOnce(f32) -> Directions) -> [f32; 8] {
        let mut prices = [f32::INFINITY; 8];
        for direction in wanted(self.floor) {
            let price = self.cost.at_index(self.grid, neighbour(index, direction, self.grid.width().into()));
            if is_usable(price) {
                prices[direction] = price;
            } else {
                *self.met_unusable = true;
            }
        }
        prices
    }
}

#[inline(always)]
fn neighbour(index: usize, direction: usize, stride: usize) -> usize {
    let (right, down) = super::cell::OFFSETS[direction];
    index.wrapping_add_signed(isize::from(down) * stride as isize + isize::from(right))
}

/// What a search knows so far: A* that may expand a cell again, because its queue is only nearly in order.
#[derive(Clone, Default)]
pub(super) struct Frontier {
    /// The cheapest known cost to each cell, with a border all round; infinite for a cell that is not in the queue's
    /// entries. Steps are `f32`, so these sums are exact and equal routes tie instead of displacing each other.
    costs: Vec<f64>,
    marks: Vec<u8>,
    stride: usize,
    queue: Queue,
    /// Only cells with a priority below this can still matter.
    bound: f64,
    /// The cell whose turn had come when the budget ran out.
    held: Option<Cell>,
    /// Grows with each first expansion and shrinks with each repeat. At 0 the queue becomes strict.
    patience: i64,
}

impl Frontier {
    pub(super) fn start(&mut self, grid: &Grid, from: Cell, bound: f64, bucket_width: f64) {
        for entry in self.queue.entries() {
            let slot = self.slot(entry.cell);
            self.costs[slot] = f64::INFINITY;
            self.marks[slot] = 0;
        }
        // An odd number of cache lines to a row keeps a column of cells from competing for one cache set.
        self.stride = ((usize::from(grid.width()) + 2).div_ceil(8) | 1) * 8;
        let slots = self.stride * (usize::from(grid.height()) + 2);
        if self.costs.len() < slots {
            self.costs.resize(slots, f64::INFINITY);
            self.marks.resize(slots, 0);
        }
        self.queue.reset(bucket_width);
        self.queue.push(0.0, from);
        let slot = self.slot(from);
        (self.costs[slot], self.marks[slot]) = (0.0, WAITING);
        (self.bound, self.held, self.patience) = (bound, None, 1024);
    }

    /// Expands cells, counting `budget` down, and says whether the search is complete.
    #[inline(never)]
    pub(super) fn advance(
        &mut self,
        grid: &Grid,
        mut prices: impl Prices,
        estimate: &impl Estimate,
        goal: Option<Cell>,
        budget: &mut u64,
    ) -> bool {
        let mut next = self.held.take().or_else(|| self.next_to_expand(goal));
        while let Some(cell) = next {
            if *budget == 0 {
                self.held = next;
                return false;
            }
            *budget -= 1;
            self.expand(grid, cell, &mut prices, estimate);
            next = self.next_to_expand(goal);
        }
        true
    }

    #[inline(always)]
    fn next_to_expand(&mut self, goal: Option<Cell>) -> Option<Cell> {
        loop {
            let entry = self.queue.pop(self.bound)?;
            let slot = self.slot(entry.cell);
            let mark = self.marks[slot];
            if mark & WAITING == 0 || entry.priority >= self.bound {
                continue;
            }
            self.marks[slot] = mark & DIRECTION | EXPANDED;
            if Some(entry.cell) == goal {
                self.bound = self.costs[slot] * (1.0 - ROUNDING);
                continue;
            }
            self.patience += if mark & EXPANDED == 0 { 1 } else { -1 };
            if self.patience < 0 {
                self.queue.make_strict();
            }
            return Some(entry.cell);
        }
    }

    #[inline(always)]
    fn expand(&mut self, grid: &Grid, cell: Cell, prices: &mut impl Prices, estimate: &impl Estimate) {
        let (index, slot) = (grid.index(cell), self.slot(cell));
        let (here, known) = (self.costs[slot], ring(&self.costs, slot - self.stride - 1, self.stride));
        let legal = grid.moves[index];
        let offers = |prices: [f32; 8]| -> [f64; 8] {
            std::array::from_fn(|direction| here + f64::from(LENGTHS[direction] * prices[direction]))
        };
        let gaining = |offers: &[f64; 8]| {
            let gains =
                (0..8).fold(0, |set, direction| set | u8::from(offers[direction] < known[direction]) << direction);
            Directions(gains & legal.0)
        };
        let prices = prices.around(index, |floor| gaining(&offers([floor; 8])));
        let offers = offers(prices);
        for direction in gaining(&offers) {
            let next = cell.towards(direction);
            let slot = self.slot(next);
            self.costs[slot] = offers[direction];
            self.marks[slot] = self.marks[slot] & EXPANDED | WAITING | direction as u8;
            self.queue.push(offers[direction] + estimate.remaining(next, grid.index(next), prices[direction]), next);
        }
    }

    #[inline(always)]
    fn slot(&self, cell: Cell) -> usize {
        (usize::from(cell.y) + 1) * self.stride + usize::from(cell.x) + 1
    }

    pub(super) fn has_reached(&self, cell: Cell) -> bool {
        self.costs[self.slot(cell)].is_finite()
    }

    /// After a search without an estimate: each cell reached, once, with its cost.
    pub(super) fn reached(&self) -> impl Iterator<Item = (Cell, f64)> + '_ {
        let entries = self.queue.entries().iter().map(|entry| (entry.cell, entry.priority));
        entries.filter(|&(cell, cost)| cost == self.costs[self.slot(cell)])
    }

    /// Writes the way from the start to a cell that has been reached.
    pub(super) fn trace(&self, from: Cell, to: Cell, cells: &mut Vec<Cell>) {
        let back = |&cell: &Cell| {
            (cell != from).then(|| cell.towards(usize::from(DIRECTION - (self.marks[self.slot(cell)] & DIRECTION))))
        };
        cells.clear();
        cells.extend(std::iter::successors(Some(to), back));
        cells.reverse();
    }
}
