//! A copy of one agent that can think without touching the crowd.

use std::borrow::Cow;
use std::ops::Range;

use crate::definitions::{NodeId, NodeStatus, Scope};
use crate::engine::Engine;
use crate::exec::{Dependencies, Executor, ThinkScratch, Tick, Tracer};
use crate::store::{
    AgentSlot, Block, Decision, Edit, Editor, Overwritten, Own, Profile, Storage, Use, View, Warnings, World,
    brain_state,
};
use crate::value::Value;

/// The copy is in this lane of a block of its own.
pub(crate) const LANE: usize = 0;

pub(crate) struct Sandbox<'e> {
    engine: &'e Engine,
    /// The agent as every try begins.
    origin: Block,
    pub block: Block,
    /// The crowd's own, until something has to change it.
    pub world: Cow<'e, World>,
    pub scratch: ThinkScratch,
}

impl<'e> Sandbox<'e> {
    pub(crate) fn new(engine: &'e Engine, slot: AgentSlot) -> Self {
        let (project, real) = (&engine.definitions.project, &engine.blocks[slot.block()]);
        let [origin, block] = [(); 2].map(|()| {
            let mut block = Block::new(project, real.data.character);
            block.admit(project, Profile::default(), brain_state(0, 0));
            block.copy_agent(project, LANE, real, slot.lane());
            block
        });
        Self { engine, origin, block, world: Cow::Borrowed(&engine.world), scratch: ThinkScratch::default() }
    }

    /// The agent as every try begins.
    pub(crate) fn view(&self) -> View<'_> {
        self.origin.view(&self.engine.definitions.project, &self.world, LANE)
    }

    /// Has every try begin with the keys as they were before these decisions, which are given parents first.
    pub(crate) fn undo_writes(&mut self, decisions: &[&Decision]) {
        decisions.iter().rev().for_each(|decision| self.put_back(&decision.overwritten));
    }

    /// Has every try begin with the keys as they were before these writes.
    pub(crate) fn put_back(&mut self, writes: &[Overwritten]) {
        let (project, group) = (&*self.engine.definitions.project, self.origin.data.profiles[LANE].group);
        for Overwritten { key, value, set_at } in writes.iter().rev() {
            let key = &project.keys[*key];
            let edit = match (key.list, value) {
                (Some(_), Value::Entity(entity)) => Edit::Add(self.world.entities.handle_or_none(Some(*entity))),
                (Some(_), _) => Edit::Clear,
                (None, Value::Bool(holds)) => Edit::Set([f32::from(u8::from(*holds)); 4]),
                // An entity that has been removed since is no entity.
                (None, _) => self.world.to_mut().edit(|| "", key.value_type, value).unwrap_or(Edit::Clear),
            };
            let stamp = key.stamp.map(|stamp| (stamp, *set_at));
            if key.scope == Scope::Agent {
                let mut own = Own(&mut self.origin.data, LANE);
                own.apply(key, edit, *set_at);
                stamp.into_iter().for_each(|(stamp, time)| *own.stamp(stamp) = time);
            } else {
                let board = self.world.to_mut().board_mut(key.scope, group);
                board.apply(key, edit, *set_at);
                stamp.into_iter().for_each(|(stamp, time)| *board.stamp(stamp) = time);
            }
        }
    }

    /// Has every try begin as if the child of this decision had never begun.
    pub(crate) fn undo_start(&mut self, decision: &Decision) {
        let project = &*self.engine.definitions.project;
        let brain = &project.character(self.origin.data.character).program.brain;
        self.clear_progress(brain.subtree(decision.node));
        if let Some(offer) = brain.offers.iter().find(|offer| offer.node == decision.child) {
            // It began, so its own guards were open then.
            let used = Use { what: offer.tactic, target: offer.target_word.and(decision.target) };
            let cooldown = project.tactics[offer.tactic].cooldown.as_ref().map(|rule| rule.guard(used.target));
            let guards = &mut self.origin.data.profiles[LANE].extras_mut().guards;
            guards.waits.retain(|(waiting, _)| *waiting != used);
            guards.timers.retain(|(guard, _)| Some(*guard) != cooldown);
        }
    }

    /// Has every try begin with these nodes idle.
    pub(crate) fn clear_progress(&mut self, nodes: Range<NodeId>) {
        self.origin.statuses[nodes.clone()].fill(NodeStatus::IDLE);
        self.origin.states[LANE].runs.retain(|run| !nodes.contains(&(run.node as usize)));
    }

    /// The statuses and the memory of the nodes, as every try begins.
    pub(crate) fn progress(&mut self) -> (&mut [NodeStatus], &mut [u64]) {
        (&mut self.origin.statuses, &mut self.origin.memory)
    }

    /// Makes the copy ready for another try.
    pub(crate) fn reset(&mut self) {
        let project = &self.engine.definitions.project;
        self.block.copy_agent(project, LANE, &self.origin, LANE);
        self.scratch.executor.commands.clear();
        self.scratch.thinker.writes.clear();
    }

    /// Changes the copy as a game would.
    pub(crate) fn edit<T>(&mut self, edit: impl FnOnce(&mut Editor) -> T) -> T {
        let (project, world) = (&*self.engine.definitions.project, self.world.to_mut());
        edit(&mut Editor { project, world, block: &mut self.block, lane: LANE, warnings: &mut Warnings::default() })
    }

    /// Runs `visit` in place of a think, with a tracer.
    pub(crate) fn run<T: Tracer>(&mut self, tracer: T, visit: impl FnOnce(&mut Executor<T>)) -> (T, Dependencies) {
        let (project, world) = (&*self.engine.definitions.project, &*self.world);
        let (tick, character) =
            (Tick { project, world, settings: &self.engine.settings }, project.character(self.block.data.character));
        // The turn is never settled, so it claims nothing and has no limit on searching.
        self.scratch.thinker.turn.begin(u64::MAX);
        let mut executor =
            self.scratch.executor(tick, character, &mut self.block, LANE, Some(&self.engine.scheduler), tracer);
        visit(&mut executor);
        executor.close_decisions();
        executor.announce();
        executor.thinker.end_turn(true);
        executor.thinker.scratch.feedback.clear();
        (executor.tracer, executor.thinker.dependencies)
    }
}

/// The formulas that the agent would read if it thought afresh now. Nothing goes by column in a sandbox.
#[cfg(feature = "unstable-tools")]
pub(crate) fn formulas_read(engine: &Engine, slot: AgentSlot) -> Vec<crate::exec::FormulaRead> {
    let Sandbox { mut block, mut scratch, .. } = Sandbox::new(engine, slot);
    let tick = Tick { project: &engine.definitions.project, world: &engine.world, settings: &engine.settings };
    scratch.thinker.reads = Some(Vec::new());
    scratch.take_turn(tick, &mut block, LANE, &engine.scheduler, 0);
    scratch.thinker.reads.unwrap_or_default()
}
