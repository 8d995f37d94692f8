//! Confirming by column that agents' decisions still stand, so that their trees need not be walked.
//!
//! An agent is settled when its last think changed nothing, and nothing that it read outside the sheet has changed
//! since. If each of its conditions then has the same result and no tactic could take over, another think would be
//! the same as the last.

use super::block::{Block, LaneSet, row};
use super::columns::{Wide, lanes_where};
use crate::decide::{Attention, Kind};
use crate::definitions::{Check, Contender, Program};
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
                Check::Choose { node, .. } => match marks[node].child_of(node).map(|child| &brain.nodes[child].kind) {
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
                Check::Choose { momentum, ref ranks, .. } => {
                    check_choose(ranks, momentum, self.results, found, &mut upset)
                }
            }
        }
        lanes_where(|lane| upset[lane] != 0)
    }
}

/// Marks the agents whose running tactic ends or scores 0, or for whom another tactic beats it.
#[inline(always)]
fn check_choose(ranks: &[Vec<Contender>], momentum: f32, results: &[Lanes], running: &Lanes, upset: &mut [u32; LANES]) {
    // Flags are all ones or all zeros, because a choice between old and new becomes a masked store, which is slow.
    let flag = |holds: bool| u32::from(holds).wrapping_neg();
    let only_if = |flag: u32, score: f32| f32::from_bits(flag & score.to_bits());
    let mut outranks = running.map(|running| flag(running == NOT_VISITED));
    for rank in ranks {
        let (mut is_here, mut seat, mut rival) = ([0_u32; LANES], [0.0; LANES], [0.0; LANES]);
        for contender in rank {
            let [score, bar, ends] =
                [contender.score, contender.bar, contender.ends].map(|column| &results[column.0 as usize]);
            for lane in 0..LANES {
                let runs = flag(running[lane] == contender.position);
                let offer = only_if(!runs & flag(score[lane] > bar[lane]), score[lane]);
                is_here[lane] |= runs;
                seat[lane] += only_if(runs & flag(ends[lane] == 0.0), score[lane]);
                rival[lane] = if rival[lane] > offer { rival[lane] } else { offer };
            }
        }
        for lane in 0..LANES {
            let (is_beaten, is_over) =
                (flag(rival[lane] > seat[lane] * momentum), is_here[lane] & flag(seat[lane] <= 0.0));
            upset[lane] |= !outranks[lane] & (is_beaten | is_over);
            outranks[lane] |= is_here[lane];
        }
    }
}
