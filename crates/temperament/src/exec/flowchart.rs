//! Thinking by a brain's flowchart, in place of a walk of its tree.
//!
//! A block's agents take each step side by side, with no branch on what they read, so that the processor waits for
//! all their memory at once.

use std::iter::once_with;

use super::arguments::{arguments_differ, make_arguments};
use super::columns::SheetResults;
use super::dependencies::Dependencies;
use super::scratch::ThinkScratch;
use super::settings::Tick;
use super::sleep::MOVING;
use crate::commands::{Arguments, Command, Outcome};
use crate::definitions::{Action, Column, ColumnCheck, Flowchart, Jump, Program, Stage, Test, Transition};
use crate::formula::{DirtyMask, Formula, LANES, ValueExpr};
use crate::store::{AgentData, Block, LaneSet, Profile, Use, View, lanes, row};
use crate::value::time::NEVER;
use crate::value::{ActionId, GuardIndex, Ticket, Time};

/// Where the flowchart has led each agent of a block.
#[derive(Debug)]
pub(crate) struct FlowchartPass([Jump; LANES]);

impl Default for FlowchartPass {
    fn default() -> Self {
        Self([Jump::WALK; LANES])
    }
}

/// The agents that the flowchart has decided for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Decided {
    pub all: LaneSet,
    /// Those of `all` whose commands are still to be emitted.
    pub emitting: LaneSet,
}

impl FlowchartPass {
    /// Thinks for as many of these agents as the flowchart can, up to the giving of commands.
    #[inline(never)]
    pub(crate) fn follow(
        &mut self,
        scratch: &mut ThinkScratch,
        tick: Tick,
        chart: &Flowchart,
        block: &mut Block,
        agents: LaneSet,
        sheet: SheetResults,
    ) -> Decided {
        block.fetch_for_flowchart(tick.project, chart, agents);
        let strangers = lanes(agents & !block.charted).filter(|&lane| !block.find_compact_state(chart, lane));
        let agents = strangers.fold(agents, |agents, lane| agents & !(1 << lane));
        let all = self.find_transitions(scratch, tick, chart, block, agents, sheet);
        lanes(all & !block.charted).for_each(|lane| block.fold(chart, lane));

        let (mut emitting, mut restless) = (0, 0);
        for lane in lanes(all) {
            let (transition, compact) = (&chart.transitions[self.0[lane].position()], &mut block.compact_states[lane]);
            let emits = transition.starts.is_some() | (transition.ends.is_some() & compact.outcome.is_none());
            emitting |= u64::from(emits) << lane;
            restless |= u64::from(transition.restless) << lane;
            compact.stage = transition.stage;
        }
        if chart.has_timers {
            lanes(all)
                .for_each(|lane| block.set_timers(tick, chart, lane, &chart.transitions[self.0[lane].position()]));
        }
        if chart.has_arguments {
            emitting |= self.review_arguments(scratch, tick, chart, block, all);
        }
        block.awake = block.awake & !all | restless;
        block.reported &= !all;
        block.settled &= !all;
        if chart.mask.overlaps(MOVING | DirtyMask::LEAKS) {
            lanes(all).for_each(|lane| block.allow_for_time(tick, lane));
        }
        Decided { all, emitting }
    }

    /// Lets a check by column stand in for the next thinks of agents that it has just decided for.
    ///
    /// It does not know which conditions an agent has reached, so a change in any of them brings the agent back.
    pub(crate) fn settle(
        &self,
        tick: Tick,
        program: &Program,
        chart: &Flowchart,
        block: &mut Block,
        sheet: SheetResults,
    ) {
        for lane in lanes(sheet.agents) {
            let transition = &chart.transitions[self.0[lane].position()];
            // Settling must not change who wakes later, and the think after a move may depend on less.
            let must_think_again = transition.restless
                || ((transition.starts.is_some() || transition.ends.is_some())
                    && (tick.settings.sleep || program.takes_turns));
            if must_think_again || block.masks[lane].overlaps(chart.unchecked_mask) {
                continue;
            }
            let holds = |check: &ColumnCheck| matches!(*check, ColumnCheck::Condition(column) if sheet.columns[column.0 as usize][lane] != 0.0);
            let held = program.sheet.checks.iter().rfold(0, |held, check| held << 1 | u32::from(holds(check)));
            let checked = program.sheet.conditions | chart.stages[usize::from(transition.stage)].checks;
            block.unchecked_masks[lane] = DirtyMask::NOTHING;
            block.all_masks |= block.masks[lane];
            block.settle(program, lane, &Dependencies { checked, held, ..Dependencies::IDLE }, sheet.columns);
        }
    }

    /// Gives the agents whose tests lead to a transition. Each now depends on what it has read.
    #[inline(always)]
    fn find_transitions(
        &mut self,
        scratch: &mut ThinkScratch,
        tick: Tick,
        chart: &Flowchart,
        block: &mut Block,
        agents: LaneSet,
        sheet: SheetResults,
    ) -> LaneSet {
        let (resuming, mut testing) = (block.resuming(tick.settings), 0);
        for lane in lanes(agents) {
            let compact = &block.compact_states[lane];
            let jump = chart.stages[usize::from(compact.stage)].entry(resuming >> lane & 1 == 1, compact.outcome);
            self.0[lane] = jump;
            testing |= u64::from(jump.is_test()) << lane;
        }
        for lane in lanes(agents & !resuming) {
            (block.masks[lane], block.alarms[lane]) = (DirtyMask::NOTHING, NEVER);
        }
        let (tests, Block { data, masks, alarms, memory, .. }) = (&chart.tests[..], block);
        let (columns, words) = (&data.columns[..], tick.project.character(data.character).program.brain.memory_words);
        while testing != 0 {
            for lane in lanes(std::mem::take(&mut testing)) {
                let test = &tests[self.0[lane].position()];
                let holds = match columns.get(test.column as usize) {
                    Some(column) => (test.low <= column[lane]) & (column[lane] <= test.high),
                    None if test.column == Test::TIMER => {
                        has_cooled(tick, &data.profiles[lane], GuardIndex(test.formula), &mut alarms[lane])
                    }
                    None if test.column == Test::DEADLINE => {
                        memory[row(lane, words)][test.formula as usize] <= tick.world.now
                    }
                    None => scratch.holds(tick, data, lane, &chart.formulas[test.formula as usize], sheet),
                };
                let jump = test.next[usize::from(holds)];
                self.0[lane] = jump;
                masks[lane] |= test.mask;
                testing |= u64::from(jump.is_test()) << lane;
            }
        }
        if chart.is_whole {
            return agents;
        }
        lanes(agents).fold(agents, |found, lane| found & !(u64::from(self.0[lane] == Jump::WALK) << lane))
    }

    /// Gives the agents whose action runs on with other arguments. Adds what the arguments read to each agent's mask.
    fn review_arguments(
        &self,
        scratch: &mut ThinkScratch,
        tick: Tick,
        chart: &Flowchart,
        block: &mut Block,
        agents: LaneSet,
    ) -> LaneSet {
        lanes(agents).fold(0, |updated, lane| {
            let transition = &chart.transitions[self.0[lane].position()];
            let stage = &chart.stages[usize::from(transition.stage)];
            let Some(given) = &stage.arguments else { return updated };
            given.iter().for_each(|argument| block.masks[lane] |= argument.mask());
            let action = &tick.project.actions[stage.action];
            let differs = transition.starts.is_none() && {
                scratch.load_arguments(tick, &block.data, lane, action, given);
                arguments_differ(tick.world, (action, &scratch.thinker.frame), &block.charted_arguments[lane])
            };
            updated | u64::from(differs) << lane
        })
    }

    /// Stops an agent's action, starts its next, or both. Or else it updates the arguments of the one that runs on.
    #[inline(always)]
    pub(crate) fn emit(
        &self,
        scratch: &mut ThinkScratch,
        tick: Tick,
        chart: &Flowchart,
        block: &mut Block,
        lane: usize,
    ) {
        let transition = &chart.transitions[self.0[lane].position()];
        let stage = &chart.stages[usize::from(transition.stage)];
        let arguments =
            if chart.has_arguments { scratch.renew_arguments(tick, stage, block, lane) } else { Arguments::default() };
        let compact = &mut block.compact_states[lane];
        let (agent, first, commands) = (compact.id, scratch.executor.commands.len(), &mut scratch.executor.commands);
        if compact.outcome.is_none()
            && let Some((action, reason)) = transition.ends
        {
            commands.push(Command::Stop { agent, action, ticket: Ticket::from_parts(agent, compact.serial), reason });
            compact.outcome = Some(Outcome::Failure);
        }
        if let Some(action) = transition.starts {
            (compact.serial, compact.outcome) = (compact.serial.wrapping_add(1), None);
            compact.has_effects = transition.has_effects;
            let ticket = Ticket::from_parts(agent, compact.serial);
            // `push` would build it on the stack and stall on copying it, for a tenth of the whole think.
            commands.extend(once_with(|| Command::Start { agent, action, ticket, arguments }));
        } else if transition.ends.is_none() {
            let (action, ticket) =
                (ActionId(tick.project.actions.id(stage.action)), Ticket::from_parts(agent, compact.serial));
            commands.push(Command::Update { agent, action, ticket, arguments });
        }
        scratch.note_batch(compact.order, first);
    }
}

/// If the cooldown still runs, `alarm` is brought forward to its end.
fn has_cooled(tick: Tick, profile: &Profile, what: GuardIndex, alarm: &mut Time) -> bool {
    let until = profile.extras.as_ref().map_or(0, |extras| extras.guards.timer(Use { what, target: None }));
    let has_cooled = until <= tick.world.now;
    *alarm = if has_cooled { *alarm } else { until.min(*alarm) };
    has_cooled
}

impl Block {
    /// Starts the cooldown that a transition has left, sets the timers that it has entered, and has the agent wake for the
    /// first deadline.
    #[inline(always)]
    fn set_timers(&mut self, tick: Tick, chart: &Flowchart, lane: usize, transition: &Transition) {
        let memory =
            &mut self.memory[row(lane, tick.project.character(self.data.character).program.brain.memory_words)];
        if let Some((what, word)) = transition.cools {
            let (guards, now) = (&mut self.data.profiles[lane].extras_mut().guards, tick.world.now);
            guards.set_timer(Use { what, target: None }, now.saturating_add(memory[word as usize]), now);
        }
        for (position, timer) in chart.stages[usize::from(transition.stage)].timers.iter().enumerate() {
            if position >= usize::from(transition.kept_timers) {
                memory[timer.word] = timer.length.saturating_add(if timer.is_deadline { tick.world.now } else { 0 });
            }
            self.alarms[lane] = self.alarms[lane].min(if timer.is_deadline { memory[timer.word] } else { NEVER });
        }
        self.next_alarm = self.next_alarm.min(self.alarms[lane]);
    }
}

impl ThinkScratch {
    #[cold]
    #[inline(never)]
    fn holds(
        &mut self,
        tick: Tick,
        data: &AgentData,
        lane: usize,
        (formula, column): &(Formula, Column),
        sheet: SheetResults,
    ) -> bool {
        if let Some(results) = sheet.of(lane).get(column.0 as usize) {
            return results[lane] != 0.0;
        }
        let mut reader = View { project: tick.project, world: tick.world, data, lane }.reader();
        let holds = reader.raw(formula) != 0.0;
        reader.warnings.iter().for_each(|&warning| self.thinker.warn(warning));
        holds
    }

    /// Reads a stage's arguments into the thinker's frame.
    #[inline(always)]
    fn load_arguments(&mut self, tick: Tick, data: &AgentData, lane: usize, action: &Action, given: &[ValueExpr]) {
        let mut reader = View { project: tick.project, world: tick.world, data, lane }.reader();
        reader.fill_frame(action, given, &mut self.thinker.frame);
        reader.warnings.iter().for_each(|&warning| self.thinker.warn(warning));
    }

    /// Gives a charted agent the arguments of this stage as they are now, and gives a copy of those.
    #[inline(never)]
    fn renew_arguments(&mut self, tick: Tick, stage: &Stage, block: &mut Block, lane: usize) -> Arguments {
        self.executor.arguments.recycle(std::mem::take(&mut block.charted_arguments[lane]));
        let Some(given) = &stage.arguments else { return Arguments::default() };
        let action = &tick.project.actions[stage.action];
        self.load_arguments(tick, &block.data, lane, action, given);
        block.charted_arguments[lane] =
            make_arguments(&mut self.executor.arguments, tick.world, (action, &self.thinker.frame), None);
        block.charted_arguments[lane].clone()
    }
}
