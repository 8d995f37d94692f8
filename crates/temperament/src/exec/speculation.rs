//! Thinking ahead of one's turn.
//!
//! Agents that search or claim decide as if they thought one after another. With threads, each first thinks side by
//! side with the rest, against the claims as they stand. When its turn comes that think is kept, unless an earlier
//! agent has changed what it saw or spent what it used. Then it is undone, and the agent thinks again.

use std::sync::atomic::{AtomicU64, Ordering};

use super::checkpoint::Checkpoint;
use super::scratch::{Feedback, Message, SharedWrite, ThinkScratch};
use super::settings::Tick;
use crate::commands::Command;
use crate::definitions::{Brain, Warning};
use crate::scheduler::{JobChange, Scheduler, Turn};
use crate::store::{Block, lanes};

/// A think that waits for its agent's turn.
#[derive(Debug, Default)]
pub(crate) struct Speculation {
    /// Its agent's place in agent order.
    pub order: u64,
    checkpoint: Checkpoint,
    turn: Turn,
    commands: Vec<Command>,
    writes: Vec<SharedWrite>,
    messages: Vec<Message>,
    feedback: Vec<Feedback>,
    warnings: Vec<Warning>,
}

impl Speculation {
    pub(crate) fn holds(&self, scheduler: &Scheduler) -> bool {
        !self.turn.claims.is_given_up
            && self.turn.fits(scheduler.jobs.allowance(self.order))
            && !scheduler.claims.contradicts(&self.turn.claims.seen)
    }

    /// Leaves `scratch` as if the think had just run in it.
    pub(crate) fn keep(&mut self, scratch: &mut ThinkScratch) {
        let start = scratch.executor.commands.len();
        if !self.commands.is_empty() {
            scratch.executor.commands.append(&mut self.commands);
            scratch.note_batch(self.order, start);
        }
        let thinker = &mut scratch.thinker;
        thinker.writes.append(&mut self.writes);
        thinker.messages.append(&mut self.messages);
        thinker.feedback.append(&mut self.feedback);
        self.warnings.drain(..).for_each(|warning| thinker.warn(warning));
        std::mem::swap(&mut thinker.turn, &mut self.turn);
        self.checkpoint.discard();
    }

    pub(crate) fn undo(&mut self, scheduler: &Scheduler, brain: &Brain, block: &mut Block, lane: usize) {
        self.checkpoint.restore(brain, block, lane);
        for change in self.turn.job_changes.drain(..) {
            if let JobChange::Add { context: Some(context), .. } = change {
                scheduler.pool.give_back(context);
            }
        }
        self.commands.clear();
        self.writes.clear();
        self.messages.clear();
        self.feedback.clear();
        self.warnings.clear();
    }
}

/// What all threads have searched ahead. It stops at the tick's budget, which bounds the work that may be undone.
/// Who gets to search depends on the threads; what is kept does not.
#[derive(Debug, Default)]
pub(crate) struct Stake {
    expansions: AtomicU64,
    bytes: AtomicU64,
}

impl Stake {
    fn allowance(&self, tick: Tick, scheduler: &Scheduler, order: u64) -> u64 {
        let is_open = self.expansions.load(Ordering::Relaxed) < scheduler.jobs.left
            && self.bytes.load(Ordering::Relaxed) < tick.settings.search_memory / 4;
        if is_open { scheduler.jobs.allowance(order) } else { 0 }
    }

    fn add(&self, turn: &Turn) {
        if turn.spent > 0 {
            self.expansions.fetch_add(turn.spent, Ordering::Relaxed);
            self.bytes.fetch_add(turn.held_bytes(), Ordering::Relaxed);
        }
    }
}

/// One worker's thinks ahead. The entries past `count` are kept for their room.
#[derive(Debug, Default)]
pub(crate) struct Speculations {
    pub all: Vec<Speculation>,
    pub count: usize,
}

impl Speculations {
    /// Thinks ahead for the due agents of these blocks whose brains gain by it.
    pub(crate) fn think_ahead(
        &mut self,
        scratch: &mut ThinkScratch,
        tick: Tick,
        scheduler: &Scheduler,
        stake: &Stake,
        blocks: &mut [Block],
    ) {
        for block in blocks.iter_mut().filter(|block| block.due != 0) {
            let program = &tick.project.character(block.data.character).program;
            let thinking = if program.thinks_ahead { block.due } else { 0 };
            block.fetch(&program.brain, thinking);
            for lane in lanes(thinking) {
                self.all.resize_with(self.all.len().max(self.count + 1), Speculation::default);
                let ahead = &mut self.all[self.count];
                self.count += 1;
                ahead.order = block.data.profiles[lane].order;
                ahead.checkpoint.take(&program.brain, block, lane);

                let (commands, batches, own) =
                    (scratch.executor.commands.len(), scratch.batches.len(), &scratch.thinker);
                let (writes, messages, feedback, warnings) =
                    (own.writes.len(), own.messages.len(), own.feedback.len(), own.warnings.len());
                scratch.thinker.turn.claims.is_ahead = true;
                scratch.take_turn(tick, block, lane, scheduler, stake.allowance(tick, scheduler, ahead.order));
                scratch.thinker.turn.claims.is_ahead = false;

                scratch.batches.truncate(batches);
                ahead.commands.extend(scratch.executor.commands.drain(commands..));
                let own = &mut scratch.thinker;
                ahead.writes.extend(own.writes.drain(writes..));
                ahead.messages.extend(own.messages.drain(messages..));
                ahead.feedback.extend(own.feedback.drain(feedback..));
                ahead.warnings.extend(own.warnings.drain(warnings..));
                std::mem::swap(&mut own.turn, &mut ahead.turn);
                stake.add(&ahead.turn);
            }
        }
    }
}
