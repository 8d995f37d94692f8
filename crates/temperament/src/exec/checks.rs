//! Confirming by column that agents' decisions still stand, so that their trees need not be walked.
//!
//! An agent is settled when another think would change nothing, and nothing that it read outside the sheet has changed
//! since. That stays so while each of its conditions and arguments is the same, and no tactic could take over.

use super::columns::Wide;
use super::dependencies::Dependencies;
use crate::definitions::{Brain, ColumnCheck, NodeId, NodeStatus, Program};
use crate::formula::{LANES, Lanes};
use crate::store::{Block, LaneSet, lanes, lanes_where, row};

/// What a check found for an agent whose think did not reach it.
pub(crate) const NOT_VISITED: f32 = -2.0;

impl Block {
    /// Notes what each check found in an agent's think, in which it read this sheet.
    #[inline(always)]
    pub(crate) fn settle(&mut self, program: &Program, lane: usize, dependencies: &Dependencies, sheet: &[Lanes]) {
        let (brain, checks) = (&program.brain, &program.sheet.checks);
        let statuses = &self.statuses[row(lane, brain.nodes.len())];
        if let Some(findings) = self.findings.get_mut(lane) {
            *findings = [dependencies.checked, dependencies.held];
        }
        for (found, position) in self.found.iter_mut().zip(program.sheet.others()) {
            let is_reached = dependencies.checked >> position & 1 == 1;
            match checks[position] {
                ColumnCheck::Node(node) if is_reached => {
                    found[lane] = brain.nodes[node].kind.decision(brain, statuses, node)
                }
                ColumnCheck::Node(_) => found[lane] = NOT_VISITED,
                ColumnCheck::Number(column) if is_reached => found[lane] = sheet[column.0 as usize][lane],
                ColumnCheck::Number(_) | ColumnCheck::Condition(_) => {}
            }
        }
        self.settled |= 1 << lane;
    }

    /// Whether the next think would come to every one of these checks again, since each is that of a running node.
    #[inline(always)]
    pub(crate) fn comes_back_to(&self, program: &Program, lane: usize, checked: u32) -> bool {
        let statuses = &self.statuses[row(lane, program.brain.nodes.len())];
        let runs =
            |position| matches!(program.sheet.checks[position], ColumnCheck::Node(node) if statuses[node].is_running());
        program.brain.locks.is_empty() && lanes(checked.into()).all(runs)
    }
}

pub(crate) struct CheckPass<'a> {
    pub program: &'a Program,
    pub results: &'a [Lanes],
    pub block: &'a Block,
}

impl Wide for CheckPass<'_> {
    /// Gives the agents for which some check no longer finds the same.
    #[inline(always)]
    fn work(self) -> LaneSet {
        let (sheet, mut found) = (&self.program.sheet, self.block.found.iter());
        let (mut upset, mut holding, mut changed) = ([0_u32; LANES], [0_u32; LANES], [0_u32; LANES]);
        for (position, check) in sheet.checks.iter().enumerate() {
            let bit_if = |holds: bool| u32::from(holds).wrapping_neg() & 1 << position;
            match *check {
                ColumnCheck::Condition(column) => {
                    let now = &self.results[column.0 as usize];
                    (0..LANES).for_each(|lane| holding[lane] |= bit_if(now[lane] != 0.0));
                }
                ColumnCheck::Number(column) => {
                    let Some((now, then)) = self.results.get(column.0 as usize).zip(found.next()) else { continue };
                    (0..LANES).for_each(|lane| changed[lane] |= bit_if(now[lane] != then[lane]));
                }
                ColumnCheck::Node(node) => {
                    let Some(then) = found.next() else { continue };
                    self.program.brain.nodes[node].kind.confirm(self.results, then, &mut upset);
                }
            }
        }
        for (lane, [checked, held]) in (0..LANES).zip(&self.block.findings) {
            upset[lane] |= checked & (holding[lane] ^ held | changed[lane]);
        }
        lanes_where(|lane| upset[lane] != 0)
    }
}

/// The part of a node's meaning that a check by column needs. `Node` documents each method.
pub(crate) trait Confirmation {
    fn decision(&self, brain: &Brain, statuses: &[NodeStatus], node: NodeId) -> f32;
    fn confirm(&self, columns: &[Lanes], decisions: &Lanes, upset: &mut [u32; LANES]);
}
