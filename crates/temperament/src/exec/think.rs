//! One think of one agent, from setting up the executor to deciding how long the agent may sleep.

use super::dependencies::Dependencies;
use super::executor::Executor;
use super::scratch::ThinkScratch;
use super::settings::Tick;
use super::thinker::Thinker;
use super::trace::Tracer;
use crate::definitions::Character;
use crate::formula::Lanes;
use crate::scheduler::Scheduler;
use crate::store::{Block, row};

impl ThinkScratch {
    #[inline(always)]
    pub(crate) fn executor<'a, T: Tracer>(
        &'a mut self,
        Tick { project, world, settings }: Tick<'a>,
        character: &'a Character,
        block: &'a mut Block,
        lane: usize,
        scheduler: Option<&'a Scheduler>,
        tracer: T,
    ) -> Executor<'a, T> {
        if block.is_charted(lane) {
            block.unfold(project, lane);
        }
        self.executor.unannounced.clear();
        self.executor.wide_vectors = settings.wide_vectors;
        let (brain, data) = (&character.program.brain, &mut block.data);
        self.thinker.keeps_own_edits = brain.cleans_up;
        if brain.cleans_up {
            self.thinker.own_edits.clear();
        }
        Executor {
            agent: data.profiles[lane].id,
            thinker: Thinker {
                project,
                world,
                data,
                lane,
                scheduler,
                scratch: &mut self.thinker,
                dependencies: Dependencies::IDLE,
                target: None,
            },
            now: world.now,
            brain,
            tracer,
            project,
            rules: &character.rules,
            statuses: &mut block.statuses[row(lane, brain.nodes.len())],
            memory: &mut block.memory[row(lane, brain.memory_words)],
            state: &mut block.states[lane],
            scratch: &mut self.executor,
            sheet: &[],
            lane,
            tally: Default::default(),
            resuming: false,
            is_finishing: false,
            turned_away: None,
        }
    }

    /// Thinks for an agent that searches or claims, with this many expansions. Its turn is left to be settled.
    pub(crate) fn take_turn(
        &mut self,
        tick: Tick,
        block: &mut Block,
        lane: usize,
        scheduler: &Scheduler,
        allowance: u64,
    ) {
        self.thinker.turn.begin(allowance);
        let is_waiting = block.data.profiles[lane].extras.as_ref().is_some_and(|extras| extras.searches.is_waiting());
        if is_waiting || block.watching >> lane & 1 == 1 {
            // A think that only resumed would not come past what the agent waits for.
            block.wake(lane);
        }
        let (character, kept) = (tick.project.character(block.data.character), std::mem::take(&mut block.kept));
        let sheet = if kept.agents >> lane & 1 == 1 { &kept.results[..] } else { &[] };
        self.think(tick, character, block, lane, sheet, Some(scheduler));
        block.kept = kept;
    }

    #[inline(always)]
    pub(crate) fn think(
        &mut self,
        tick: Tick,
        character: &Character,
        block: &mut Block,
        lane: usize,
        sheet: &[Lanes],
        scheduler: Option<&Scheduler>,
    ) {
        let (start, suspended, takes_turns) =
            (self.executor.commands.len(), block.suspended >> lane & 1 == 1, scheduler.is_some());
        let resuming = block.resuming(tick.settings) >> lane & 1 == 1;
        let before = if resuming {
            Dependencies { mask: block.masks[lane], alarm: block.alarms[lane], ..Dependencies::IDLE }
        } else {
            Dependencies::IDLE
        };
        let mut executor = self.executor(tick, character, block, lane, scheduler, ());
        (executor.sheet, executor.resuming, executor.thinker.dependencies) = (sheet, resuming, before);
        executor.think(suspended);
        if takes_turns {
            executor.thinker.end_turn(executor.tally.is_quiet());
        }
        let (dependencies, is_still) = (executor.thinker.dependencies, executor.tally.is_still());
        if self.executor.commands.len() > start {
            self.note_batch(block.data.profiles[lane].order, start);
        }
        block.rest(tick, &character.program, lane, &dependencies, sheet, is_still);
    }
}
