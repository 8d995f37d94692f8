//! Thinking by a brain's flowchart, in place of a walk of its tree.
//!
//! A block's agents take each step side by side, with no branch on what they read, so that the processor waits for
//! all their memory at once.

use std::iter::once_with;

use super::block::{Block, LaneSet, Minds, lanes};
use super::reader::View;
use super::sleep::MOVING;
use super::worker::{Bench, Tick};
use crate::decide::{Arguments, Command, Outcome};
use crate::definitions::{Flowchart, Jump};
use crate::formula::{Formula, LANES, Watch};
use crate::value::Ticket;
use crate::value::time::NEVER;

/// Where the flowchart has led each agent of a block.
#[derive(Debug)]
pub(super) struct Shortcuts([Jump; LANES]);

impl Default for Shortcuts {
    fn default() -> Self {
        Self([Jump::WALK; LANES])
    }
}

/// The agents that the flowchart has decided for.
#[derive(Clone, Copy, Default)]
pub(super) struct Decided {
    pub all: LaneSet,
    /// Those with a command to give, who have yet to [`speak`](Shortcuts::speak).
    pub speaking: LaneSet,
}

impl Shortcuts {
    /// Thinks for as many of these agents as the flowchart can, up to the giving of commands.
    #[inline(never)]
    pub(super) fn follow(
        &mut self,
        bench: &mut Bench,
        tick: Tick,
        chart: &Flowchart,
        block: &mut Block,
        agents: LaneSet,
    ) -> Decided {
        let strangers = lanes(agents & !block.charted).filter(|&lane| !block.find_standing(chart, lane));
        let agents = strangers.fold(agents, |agents, lane| agents & !(1 << lane));
        let all = self.find_transitions(bench, tick, chart, block, agents);
        lanes(all & !block.charted).for_each(|lane| block.fold(chart, lane));

        let (mut speaking, mut restless) = (0, 0);
        for lane in lanes(all) {
            let (transition, standing) = (&chart.transitions[self.0[lane].position()], &mut block.standings[lane]);
            let speaks = transition.starts.is_some() | (transition.ends.is_some() & standing.outcome.is_none());
            speaking |= u64::from(speaks) << lane;
            restless |= u64::from(transition.restless) << lane;
            standing.stage = transition.stage;
        }
        block.awake = block.awake & !all | restless;
        block.reported &= !all;
        block.settled &= !all;
        if chart.watch.overlaps(MOVING | Watch::LEAKS) {
            lanes(all).for_each(|lane| block.allow_for_time(tick, lane));
        }
        Decided { all, speaking }
    }

    /// Gives the agents whose tests lead to a transition. Each now watches what it has read.
    #[inline(always)]
    fn find_transitions(
        &mut self,
        bench: &mut Bench,
        tick: Tick,
        chart: &Flowchart,
        block: &mut Block,
        agents: LaneSet,
    ) -> LaneSet {
        let (resuming, mut testing) = (block.resuming(tick.settings), 0);
        for lane in lanes(agents) {
            let standing = &block.standings[lane];
            let jump = chart.stages[usize::from(standing.stage)].entry(resuming >> lane & 1 == 1, standing.outcome);
            self.0[lane] = jump;
            testing |= u64::from(jump.is_test()) << lane;
        }
        for lane in lanes(agents & !resuming) {
            (block.watches[lane], block.alarms[lane]) = (Watch::NOTHING, NEVER);
        }
        let (tests, Block { minds, watches, .. }) = (&chart.tests[..], block);
        let columns = &minds.columns[..];
        while testing != 0 {
            for lane in lanes(std::mem::take(&mut testing)) {
                let test = &tests[self.0[lane].position()];
                let holds = match columns.get(test.column as usize) {
                    Some(column) => (test.low <= column[lane]) & (column[lane] <= test.high),
                    None => bench.holds(tick, minds, lane, &chart.formulas[test.formula as usize]),
                };
                let jump = test.next[usize::from(holds)];
                self.0[lane] = jump;
                watches[lane] |= test.watch;
                testing |= u64::from(jump.is_test()) << lane;
            }
        }
        if chart.is_whole {
            return agents;
        }
        lanes(agents).fold(agents, |found, lane| found & !(u64::from(self.0[lane] == Jump::WALK) << lane))
    }

    /// Stops an agent's action, starts its next, or both.
    #[inline(always)]
    pub(super) fn speak(&self, bench: &mut Bench, chart: &Flowchart, block: &mut Block, lane: usize) {
        let (transition, standing) = (&chart.transitions[self.0[lane].position()], &mut block.standings[lane]);
        let (agent, first, commands) = (standing.id, bench.scratch.commands.len(), &mut bench.scratch.commands);
        if standing.outcome.is_none()
            && let Some((action, reason)) = transition.ends
        {
            commands.push(Command::Stop { agent, action, ticket: Ticket::from_parts(agent, standing.serial), reason });
            standing.outcome = Some(Outcome::Failure);
        }
        if let Some(action) = transition.starts {
            (standing.serial, standing.outcome) = (standing.serial.wrapping_add(1), None);
            standing.has_effects = transition.has_effects;
            let ticket = Ticket::from_parts(agent, standing.serial);
            // `push` would build it on the stack and stall on copying it, for a tenth of the whole think.
            commands.extend(once_with(|| Command::Start { agent, action, ticket, arguments: Arguments::default() }));
        }
        bench.note_batch(standing.order, first);
    }
}

impl Bench {
    #[cold]
    #[inline(never)]
    fn holds(&mut self, Tick { project, world, .. }: Tick, minds: &Minds, lane: usize, formula: &Formula) -> bool {
        let mut reader = View { project, world, minds, lane }.reader();
        let holds = reader.raw(formula) != 0.0;
        reader.warnings.into_iter().for_each(|warning| self.desk.warn(warning));
        holds
    }
}
