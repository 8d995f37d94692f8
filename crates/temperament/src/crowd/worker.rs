//! Running the thinks of one block, and putting its agents to sleep.

use super::block::{Block, LaneSet, assign, lanes, row};
use super::checks::CheckPass;
use super::columns::{Columns, SheetPass, Wide};
use super::commons::Commons;
use super::settings::Settings;
use super::thinker::{Desk, Thinker};
use super::world::World;
use crate::decide::{Attention, Executor, Library, Scratch};
use crate::definitions::{Character, Project};
use crate::formula::{FAR, Lanes, Watch};
use crate::value::time::NEVER;

/// With fewer agents due than this, evaluating all 64 by column costs more than evaluating those few.
const FEWEST_FOR_COLUMNS: u32 = 6;

/// The commands of one agent's think, among a worker's.
#[derive(Clone, Copy, Debug)]
pub(super) struct Batch {
    pub order: u64,
    pub start: u32,
    pub end: u32,
}

/// One thread's working space and results.
#[derive(Debug, Default)]
pub(super) struct Worker {
    pub bench: Bench,
    columns: Columns,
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
    /// Thinks for the due agents of blocks that need nothing from the commons.
    pub(super) fn think_freely(&mut self, tick: Tick, blocks: &mut [Block]) {
        for block in blocks.iter_mut().filter(|block| block.due != 0) {
            let character = tick.project.character(block.minds.character);
            if character.program.takes_turns {
                continue;
            }
            let by_column = self.evaluate_sheet(tick, character, block);
            let confirmed = self.confirm(tick, character, block, by_column);
            block.fetch(character.program.brain.nodes.len(), block.due & !confirmed);
            for lane in lanes(block.due & !confirmed) {
                let sheet = if by_column >> lane & 1 == 1 { &self.columns.results[..] } else { &[] };
                self.bench.think(tick, character, block, lane, sheet, None);
            }
        }
    }

    /// Gives the settled agents whose decisions still stand, and puts those to sleep that now can.
    fn confirm(&self, tick: Tick, character: &Character, block: &mut Block, by_column: LaneSet) -> LaneSet {
        let settled = by_column & block.settled & !block.reported;
        if settled == 0 {
            return 0;
        }
        let checks = CheckPass { program: &character.program, results: &self.columns.results, found: &block.found };
        let confirmed = settled & !checks.run(tick.settings.wide_vectors);
        let moving = lanes(confirmed).fold(0, |moving, lane| {
            moving | u64::from(reads_something_moving(tick, block, lane, block.watches[lane])) << lane
        });
        block.awake = block.awake & !confirmed | moving;
        confirmed
    }

    /// Gives the agents whose results are in the columns.
    fn evaluate_sheet(&mut self, tick: Tick, character: &Character, block: &Block) -> LaneSet {
        let (sheet, due) = (&character.program.sheet, block.due & !block.one_by_one);
        if sheet.steps.is_empty() || due.count_ones() < FEWEST_FOR_COLUMNS {
            return 0;
        }
        let Tick { project, world, settings } = tick;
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

    #[inline(always)]
    pub(super) fn think(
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
        let resuming = tick.settings.sleep && block.awake >> lane & 1 == 0;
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
        let (mut attention, is_quiet) = (executor.host.attention, executor.tally.is_quiet());
        attention.wake_by(block.view(tick.project, tick.world, lane).leak_alarm(attention.watch));
        if self.scratch.commands.len() > start {
            let (order, end) = (block.minds.profiles[lane].order, self.scratch.commands.len() as u32);
            self.batches.push(Batch { order, start: start as u32, end });
        }
        rest(tick, character, block, lane, &attention, is_quiet);
    }
}

/// Decides, after an agent's think, what it takes for it to think again.
#[inline(always)]
fn rest(tick: Tick, character: &Character, block: &mut Block, lane: usize, attention: &Attention, is_quiet: bool) {
    let watch = attention.watch | attention.checked_watch;
    let awake = attention.restless || reads_something_moving(tick, block, lane, watch);
    assign(&mut block.awake, lane, awake);
    (block.watches[lane], block.alarms[lane]) = (watch, attention.alarm);
    block.next_alarm = block.next_alarm.min(attention.alarm);
    block.reported &= !(1 << lane);
    block.settled &= !(1 << lane);
    if attention.checked != 0 && is_quiet && !attention.restless {
        // With sleeping off, a check stands in for a think only where it covers all that the think read.
        let is_covered = attention.watch == Watch::NOTHING && attention.alarm == NEVER;
        if is_covered || (tick.settings.sleep && !reads_something_moving(tick, block, lane, attention.watch)) {
            block.unchecked_watches[lane] = attention.watch;
            block.settle(&character.program, lane, attention);
        }
    }
}

/// Whether the passing of time alone can change what the agent read.
#[inline(always)]
fn reads_something_moving(Tick { project, world, .. }: Tick, block: &Block, lane: usize, watch: Watch) -> bool {
    let ages_matter = || {
        let mut reader = block.view(project, world, lane).reader();
        project.ages.iter().filter(|age| watch.overlaps(age.key)).any(|age| {
            let seconds = reader.read(age.slot);
            seconds <= age.horizon && seconds < FAR
        })
    };
    watch.overlaps(Watch::CLOCK)
        || (watch.overlaps(Watch::EMOTIONS) && world.now < block.minds.profiles[lane].calm_at)
        || (watch.overlaps(Watch::AGES) && ages_matter())
}
