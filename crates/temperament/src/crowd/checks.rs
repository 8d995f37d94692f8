//! Confirming by column that agents' decisions still stand, so that their trees need not be walked.
//!
//! An agent is settled when its last think changed nothing, and nothing that it read outside the sheet has changed
//! since. If each of its conditions then has the same result and no tactic could take over, another think would be
//! the same as the last.

use super::block::{Block, LaneSet, row};
use super::columns::{Wide, lanes_where};
use crate::decide::{Attention, Choose, Kind};
use crate::definitions::{Check, Program};
use crate::formula::{LANES, Lanes};

/// What a check found for an agent whose think did not reach it.
const NOT_VISITED: f32 = -2.0;
/// What a `Choose` found where no tactic runs.
const NO_TACTIC: f32 = -1.0;

impl Block {
    /// Notes what each check found in an agent's think: a condition's result, or the position of the running tactic.
    #[inline(always)]
    pub(super) fn settle(&mut self, program: &Program, lane: usize, attention: &Attention) {
        let (brain, checks) = (&program.brain, &program.sheet.checks);
        let marks = &self.marks[row(lane, brain.nodes.len())];
        for (position, (check, found)) in checks.iter().zip(&mut self.found).enumerate() {
            found[lane] = match *check {
                _ if attention.checked >> position & 1 == 0 => NOT_VISITED,
                Check::Condition(_) => (attention.held >> position & 1) as f32,
                Check::Choose(node, _) => match marks[node].child_of(node).map(|child| &brain.nodes[child].kind) {
                    Some(Kind::Tactic(choice)) => *choice as f32,
                    _ => NO_TACTIC,
                },
            };
        }
        self.settled |= 1 << lane;
    }
}

pub(super) struct CheckPass<'a> {
    pub program: &'a Program,
    pub results: &'a [Lanes],
    pub found: &'a [Lanes],
}

impl Wide for CheckPass<'_> {
    /// Gives the agents for which some check no longer finds the same.
    #[inline(always)]
    fn work(self) -> LaneSet {
        let mut upset = [0_u32; LANES];
        for (check, found) in self.program.sheet.checks.iter().zip(self.found) {
            match *check {
                Check::Condition(column) => {
                    let now = &self.results[column.0 as usize];
                    for lane in 0..LANES {
                        upset[lane] |=
                            u32::from((found[lane] != NOT_VISITED) & ((now[lane] != 0.0) != (found[lane] != 0.0)));
                    }
                }
                Check::Choose(node, momentum) => {
                    if let Kind::Choose(choose) = &self.program.brain.nodes[node].kind {
                        check_choose(choose, momentum, self.results, found, &mut upset);
                    }
                }
            }
        }
        lanes_where(|lane| upset[lane] != 0)
    }
}

/// Marks the agents whose running tactic ends or scores 0, or for whom another tactic beats it.
#[inline(always)]
fn check_choose(choose: &Choose, momentum: f32, results: &[Lanes], running: &Lanes, upset: &mut [u32; LANES]) {
    // Ranks are small enough to be exact as floats. An agent that was not here holds a seat that nothing beats.
    let mut seat_rank = [0.0; LANES];
    for lane in 0..LANES {
        let vacant = if running[lane] == NO_TACTIC { f32::MIN } else { 0.0 };
        seat_rank[lane] = if running[lane] == NOT_VISITED { f32::MAX } else { vacant };
    }
    let mut seat_score = [0.0; LANES];
    for (position, choice) in choose.choices.iter().enumerate() {
        let (score, ends) = (&results[choice.score.0 as usize], &results[choice.ends.0 as usize]);
        let (position, rank) = (position as f32, choice.rank as f32);
        for lane in 0..LANES {
            let runs = running[lane] == position;
            upset[lane] |= u32::from(runs & ((ends[lane] != 0.0) | (score[lane] <= 0.0)));
            // Sums, because a choice between old and new becomes a masked store, which is slow.
            seat_rank[lane] += if runs { rank } else { 0.0 };
            seat_score[lane] += if runs { score[lane] * momentum } else { 0.0 };
        }
    }
    for (position, choice) in choose.choices.iter().enumerate() {
        let (score, bar) = (&results[choice.score.0 as usize], &results[choice.bar.0 as usize]);
        let (position, rank) = (position as f32, choice.rank as f32);
        for lane in 0..LANES {
            let beats = (rank > seat_rank[lane]) | ((rank == seat_rank[lane]) & (score[lane] > seat_score[lane]));
            upset[lane] |= u32::from(beats & (score[lane] > bar[lane]) & (running[lane] != position));
        }
    }
}
