//! Running the thinks of one block, each in the cheapest way that gives the same result.

use super::block::{Block, LaneSet, lanes, row};
use super::checks::CheckPass;
use super::columns::{Columns, SheetPass, Wide, fetch};
use super::commons::Commons;
use super::mail::Inbox;
use super::settings::Settings;
use super::shortcut::Shortcuts;
use super::thinker::{Desk, Thinker};
use super::warnings::Warnings;
use super::world::World;
use crate::decide::{Attention, Executor, Library, Scratch};
use crate::definitions::{Character, Program, Project};
use crate::formula::{LANES, Lanes};

/// With fewer agents due than this, evaluating all 64 by column costs more than evaluating those few.
const FEWEST_FOR_COLUMNS: u32 = 6;

/// The commands of one agent's think, among a worker's.
#[derive(Clone, Copy, Debug)]
pub(super) struct Batch {
    pub order: u64,
    pub start: u32,
    pub end: u32,
}

/// A block's sheet, for agents that wait for their turn to think.
#[derive(Debug, Default)]
pub(super) struct KeptSheet {
    agents: LaneSet,
    results: Vec<Lanes>,
}

impl KeptSheet {
    pub(super) fn new(program: &Program) -> Self {
        Self {
            agents: 0,
            results: vec![[0.0; LANES]; if program.takes_turns { program.sheet.column_count } else { 0 }],
        }
    }
}

/// One thread's working space and results.
#[derive(Debug, Default)]
pub(super) struct Worker {
    pub bench: Bench,
    pub columns: Columns,
    shortcuts: Shortcuts,
    pub inbox: Inbox,
    /// Raised between thinks.
    pub warnings: Warnings,
}

#[derive(Debug, Default)]
pub(super) struct Bench {
    pub scratch: Scratch,
    pub desk: Desk,
    pub batches: Vec<Batch>,
}

/// What every think of one tick reads.
#[derive(Clone, Copy)]
pub(super) struct Tick<'a> {
    pub project: &'a Project,
    pub world: &'a World,
    pub settings: &'a Settings,
}

impl Worker {
    /// Thinks for the due agents of blocks that need nothing from the commons, and scores for the others.
    pub(super) fn think_freely(&mut self, tick: Tick, blocks: &mut [Block]) {
        for block in blocks.iter_mut().filter(|block| block.due != 0) {
            let character = tick.project.character(block.minds.character);
            let by_column = self.evaluate_sheet(tick, character, block);
            let thinking = block.due & !self.confirm(tick, character, block, by_column);
            if character.program.takes_turns {
                (block.due, block.kept.agents) = (thinking, by_column);
                if thinking & by_column != 0 {
                    let columns = block.kept.results.len();
                    block.kept.results.copy_from_slice(&self.columns.results[..columns]);
                }
                continue;
            }
            let Some(chart) = &character.program.flowchart else {
                block.fetch(character.program.brain.nodes.len(), thinking);
                lanes(thinking).for_each(|lane| self.walk(tick, character, block, lane, by_column));
                continue;
            };
            // A walk that reads the columns leaves its agent settled, which is cheaper still on later ticks.
            let candidates = thinking & !block.suspended & (!by_column | block.resuming(tick.settings));
            let decided = self.shortcuts.follow(&mut self.bench, tick, chart, block, candidates);
            for lane in lanes(thinking & !decided.all | decided.speaking) {
                if decided.speaking >> lane & 1 == 1 {
                    self.shortcuts.speak(&mut self.bench, chart, block, lane);
                } else {
                    self.walk(tick, character, block, lane, by_column);
                }
            }
        }
    }

    #[inline(never)]
    fn walk(&mut self, tick: Tick, character: &Character, block: &mut Block, lane: usize, by_column: LaneSet) {
        let sheet = if by_column >> lane & 1 == 1 { &self.columns.results[..] } else { &[] };
        self.bench.think(tick, character, block, lane, sheet, None);
    }

    /// Gives the settled agents whose decisions still stand, and puts those to sleep that now can.
    fn confirm(&self, tick: Tick, character: &Character, block: &mut Block, by_column: LaneSet) -> LaneSet {
        let settled = by_column & block.settled & !block.reported;
        if settled == 0 {
            return 0;
        }
        let checks = CheckPass { program: &character.program, results: &self.columns.results, found: &block.found };
        let confirmed = settled & !checks.run(tick.settings.wide_vectors);
        block.let_sleep(tick, confirmed);
        confirmed
    }

    /// Gives the agents whose results are in the columns.
    fn evaluate_sheet(&mut self, tick: Tick, character: &Character, block: &Block) -> LaneSet {
        let sheet = &character.program.sheet;
        let due = block.due & block.served_by(sheet);
        if sheet.steps.is_empty() || due.count_ones() < FEWEST_FOR_COLUMNS {
            return 0;
        }
        let Tick { project, world, settings } = tick;
        if block.settled != 0 {
            fetch(&block.found);
        }
        due & !SheetPass { project, world, minds: &block.minds, sheet, due, columns: &mut self.columns }
            .run(settings.wide_vectors)
    }
}

impl Block {
    /// Touches the tree state of these agents, so that their thinks do not each wait for memory in turn.
    #[inline(always)]
    fn fetch(&self, nodes: usize, thinking: LaneSet) {
        let all = lanes(thinking).fold(0, |all, lane| {
            // Of a large brain a think reads only a little, and which part is not known yet.
            let marks = self.marks[row(lane, nodes)].iter().step_by(16).take(4).fold(0, |all, mark| all ^ mark.0);
            all ^ marks ^ self.states[lane].last_serial ^ self.minds.profiles[lane].group
        });
        std::hint::black_box(all);
    }
}

impl Bench {
    #[inline(always)]
    pub(super) fn executor<'a>(
        &'a mut self,
        Tick { project, world, .. }: Tick<'a>,
        character: &'a Character,
        block: &'a mut Block,
        lane: usize,
        commons: Option<&'a mut Commons>,
    ) -> Executor<'a, Thinker<'a>> {
        if block.is_charted(lane) {
            block.unfold(project, lane);
        }
        let (brain, minds) = (&character.program.brain, &mut block.minds);
        Executor {
            agent: minds.profiles[lane].id,
            host: Thinker {
                project,
                world,
                minds,
                lane,
                commons,
                desk: &mut self.desk,
                attention: Attention::IDLE,
                target: None,
            },
            now: world.now,
            brain,
            library: Library { actions: &project.actions, tactics: &project.tactics, rules: &character.rules },
            marks: &mut block.marks[row(lane, brain.nodes.len())],
            slots: &mut block.slots[row(lane, brain.slot_count)],
            state: &mut block.states[lane],
            scratch: &mut self.scratch,
            sheet: &[],
            lane,
            tally: Default::default(),
            resuming: false,
        }
    }

    /// Thinks for an agent whose turn has come.
    pub(super) fn take_turn(&mut self, tick: Tick, block: &mut Block, lane: usize, commons: &mut Commons) {
        let (character, kept) = (tick.project.character(block.minds.character), std::mem::take(&mut block.kept));
        let sheet = if kept.agents >> lane & 1 == 1 { &kept.results[..] } else { &[] };
        self.think(tick, character, block, lane, sheet, Some(commons));
        block.kept = kept;
    }

    #[inline(always)]
    fn think(
        &mut self,
        tick: Tick,
        character: &Character,
        block: &mut Block,
        lane: usize,
        sheet: &[Lanes],
        commons: Option<&mut Commons>,
    ) {
        let (start, suspended, takes_turns) =
            (self.scratch.commands.len(), block.suspended >> lane & 1 == 1, commons.is_some());
        let resuming = block.resuming(tick.settings) >> lane & 1 == 1;
        let before = if resuming {
            Attention { watch: block.watches[lane], alarm: block.alarms[lane], ..Attention::IDLE }
        } else {
            Attention::IDLE
        };
        let mut executor = self.executor(tick, character, block, lane, commons);
        (executor.sheet, executor.resuming, executor.host.attention) = (sheet, resuming, before);
        if takes_turns {
            executor.host.carry_on_searching();
        }
        executor.think(suspended);
        if takes_turns {
            executor.host.end_turn();
            executor.scratch.commands.append(&mut executor.host.desk.requests);
        }
        let (attention, is_quiet) = (executor.host.attention, executor.tally.is_quiet());
        if self.scratch.commands.len() > start {
            self.note_batch(block.minds.profiles[lane].order, start);
        }
        block.rest(tick, &character.program, lane, &attention, is_quiet);
    }

    /// The commands from `start` on are those of the agent with this place in agent order.
    #[inline(always)]
    pub(super) fn note_batch(&mut self, order: u64, start: usize) {
        self.batches.push(Batch { order, start: start as u32, end: self.scratch.commands.len() as u32 });
    }
}
