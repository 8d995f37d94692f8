//! Running the thinks of one block, each in the cheapest way that gives the same result.

use super::checks::CheckPass;
use super::columns::{Columns, FEWEST_FOR_COLUMNS, SheetPass, SheetResults, Wide, fetch};
use super::flowchart::{Decided, FlowchartPass};
use super::inbox::Inbox;
use super::scratch::ThinkScratch;
use super::settings::Tick;
use super::speculation::Speculations;
use crate::definitions::{Character, Flowchart, Program};
use crate::store::{Block, LaneSet, Warnings, lanes};

/// A sheet of cheap formulas pays only where it confirms many agents.
const FEWEST_FOR_CHEAP_COLUMNS: u32 = 24;

/// One thread's working space and results.
#[derive(Debug, Default)]
pub(crate) struct Worker {
    pub scratch: ThinkScratch,
    pub columns: Columns,
    flowchart: FlowchartPass,
    pub speculations: Speculations,
    pub inbox: Inbox,
    /// Raised between thinks.
    pub warnings: Warnings,
}

impl Worker {
    /// Thinks for the due agents of blocks that need nothing from the scheduler, and scores for the others.
    pub(crate) fn think_freely(&mut self, tick: Tick, blocks: &mut [Block]) {
        for block in blocks.iter_mut().filter(|block| block.due != 0) {
            let character = tick.project.character(block.data.character);
            let by_column = self.evaluate_sheet(tick, character, block);
            block.confirmed = self.confirm(tick, character, block, by_column);
            let thinking = block.due & !block.confirmed;
            if character.program.takes_turns {
                block.confirmed |= self.follow_before_turns(tick, character, block, thinking, by_column);
                let thinking = thinking & !block.confirmed;
                (block.due, block.kept.agents) = (thinking, by_column);
                if thinking & by_column != 0 {
                    let columns = block.kept.results.len();
                    block.kept.results.copy_from_slice(&self.columns.results[..columns]);
                }
                continue;
            }
            let Some(chart) = &character.program.flowchart else {
                block.fetch(&character.program.brain, thinking);
                lanes(thinking).for_each(|lane| self.walk(tick, character, block, lane, by_column));
                continue;
            };
            let decided = self.follow(tick, &character.program, chart, block, thinking, by_column);
            for lane in lanes(thinking & !decided.all | decided.emitting) {
                if decided.emitting >> lane & 1 == 1 {
                    self.flowchart.emit(&mut self.scratch, tick, chart, block, lane);
                } else {
                    self.walk(tick, character, block, lane, by_column);
                }
            }
        }
    }

    /// Gives the agents that the flowchart has thought for, who need no turn. It never leads to a search or a claim.
    fn follow_before_turns(
        &mut self,
        tick: Tick,
        character: &Character,
        block: &mut Block,
        thinking: LaneSet,
        by_column: LaneSet,
    ) -> LaneSet {
        let Some(chart) = &character.program.flowchart else { return 0 };
        // The end of a turn tidies what earlier ones have left with the scheduler. A charted agent has had none since.
        let is_involved =
            |&lane: &usize| block.data.profiles[lane].extras.as_ref().is_some_and(|extras| !extras.searches.is_idle());
        let involved =
            lanes(thinking & !block.charted).filter(is_involved).fold(block.watching, |set, lane| set | 1 << lane);
        let decided = self.follow(tick, &character.program, chart, block, thinking & !involved, by_column);
        lanes(decided.emitting).for_each(|lane| self.flowchart.emit(&mut self.scratch, tick, chart, block, lane));
        decided.all
    }

    #[inline(always)]
    fn follow(
        &mut self,
        tick: Tick,
        program: &Program,
        chart: &Flowchart,
        block: &mut Block,
        agents: LaneSet,
        by_column: LaneSet,
    ) -> Decided {
        let sheet = SheetResults { columns: &self.columns.results, agents: by_column };
        let decided = self.flowchart.follow(&mut self.scratch, tick, chart, block, agents & !block.suspended, sheet);
        if by_column != 0 {
            self.flowchart.settle(
                tick,
                program,
                chart,
                block,
                SheetResults { agents: by_column & decided.all, ..sheet },
            );
        }
        decided
    }

    #[inline(never)]
    fn walk(&mut self, tick: Tick, character: &Character, block: &mut Block, lane: usize, by_column: LaneSet) {
        let sheet = SheetResults { columns: &self.columns.results, agents: by_column }.of(lane);
        self.scratch.think(tick, character, block, lane, sheet, None);
    }

    /// Gives the settled agents whose decisions still stand, and puts those to sleep that now can.
    fn confirm(&self, tick: Tick, character: &Character, block: &mut Block, by_column: LaneSet) -> LaneSet {
        let settled = by_column & block.settled & !block.reported;
        if settled == 0 {
            return 0;
        }
        let checks = CheckPass { program: &character.program, results: &self.columns.results, block };
        let confirmed = settled & !checks.run(tick.settings.wide_vectors);
        block.let_sleep(tick, confirmed);
        confirmed
    }

    /// Gives the agents whose results are in the columns.
    fn evaluate_sheet(&mut self, tick: Tick, character: &Character, block: &Block) -> LaneSet {
        let sheet = &character.program.sheet;
        let due = block.due & block.served_by(sheet);
        let fewest = if sheet.is_dear { FEWEST_FOR_COLUMNS } else { FEWEST_FOR_CHEAP_COLUMNS };
        // An agent that only takes an outcome reads few conditions, or none.
        if sheet.steps.is_empty() || (due & !block.resuming(tick.settings)).count_ones() < fewest {
            return 0;
        }
        let Tick { project, world, settings } = tick;
        if block.settled != 0 {
            fetch(&block.found);
        }
        due & !SheetPass { project, world, data: &block.data, sheet, due, columns: &mut self.columns }
            .run(settings.wide_vectors)
    }
}
