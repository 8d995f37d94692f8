//! Keeping each agent's state up to date: by column as time passes, and one by one after an event.

use crate::crowd::Crowd;
use crate::crowd::block::{Block, lanes};
use crate::crowd::columns::{SheetPass, Wide, lanes_where};
use crate::crowd::editor::{Access, Editor};
use crate::crowd::worker::{Tick, Worker};
use crate::definitions::{Error, Key, States};
use crate::mind::PlainState;
use crate::value::{AgentId, KeyId, Time};

/// Reviewing this many blocks takes less time than waking the threads.
const MOST_FOR_ONE_THREAD: usize = 48;

impl Crowd {
    /// The key of the state that an agent is in, or [`KeyId::NO_STATE`] if none holds.
    pub fn state(&self, agent: AgentId) -> Result<KeyId, Error> {
        let view = self.view(agent)?;
        Ok(view.project.inner.states.as_ref().map_or(KeyId::NO_STATE, |states| {
            let held = view.column(view.project.keys[states.held].column as usize);
            self.state_key(states, if states.reads_the_world { view.reader().number(&states.next) } else { held })
        }))
    }

    pub(super) fn state_key(&self, states: &States, name: f32) -> KeyId {
        states.named(name).map_or(KeyId::NO_STATE, |state| KeyId(self.definitions.project.keys.id(state.key)))
    }

    /// Reviews the states that may have changed by themselves since `before`.
    pub(super) fn review_states(&mut self, before: Time) {
        let tick = Tick { project: &self.definitions.project, world: &self.world, settings: &self.settings };
        let Some(states) = &tick.project.inner.states else { return };
        let may_change =
            |block: &Block| block.occupied != 0 && (before < block.life.settles_at || states.reads_the_world);
        let review = |worker: &mut Worker, blocks: &mut [Block]| {
            blocks
                .iter_mut()
                .filter(|block| may_change(block))
                .for_each(|block| worker.review_states(tick, states, block));
        };
        if self.blocks.iter().filter(|block| may_change(block)).nth(MOST_FOR_ONE_THREAD).is_some() {
            self.team.run(&mut self.blocks, review);
        } else {
            review(self.team.first(), &mut self.blocks);
        }
        self.team.workers.iter_mut().for_each(|worker| self.warnings.take_over(&mut worker.warnings));
    }
}

impl Worker {
    fn review_states(&mut self, Tick { project, world, settings }: Tick, states: &States, block: &mut Block) {
        let (due, sheet, columns) = (block.served_by(&states.sheet), &states.sheet, &mut self.columns);
        let pass = SheetPass { project, world, minds: &block.minds, sheet, due, columns };
        let mut by_column = due & !pass.run(settings.wide_vectors);
        match self.columns.results.get(states.next_column.0 as usize) {
            Some(next) => {
                let key = &project.keys[states.held];
                let held = &block.minds.columns[key.column as usize];
                let changed = lanes_where(|lane| held[lane] != next[lane]);
                lanes(changed & by_column).for_each(|lane| block.hold(key, lane, next[lane]));
            }
            None => by_column = 0,
        }
        for lane in lanes(block.occupied & !by_column) {
            Editor { project, world, block, lane, warnings: &mut self.warnings }.review_state();
        }
    }
}

impl Block {
    #[inline(always)]
    fn hold(&mut self, held: &Key, lane: usize, state: f32) {
        if std::mem::replace(&mut self.minds.columns[held.column as usize][lane], state) != state {
            self.life.untold |= 1 << lane;
            self.wake_for(lane, held.watch);
        }
    }
}

impl<W: Access> Editor<'_, W> {
    #[inline]
    pub(in crate::crowd) fn review_state(&mut self) {
        if let Some(states) = &self.project.inner.states {
            let next = self.read(&[], |reader| reader.number(&states.next));
            self.block.hold(&self.project.keys[states.held], self.lane, next);
        }
    }

    /// The same just after a change of feeling, when each emotion's column holds its present level.
    #[inline]
    pub(in crate::crowd) fn review_state_after_feeling(&mut self) {
        let Some(states) = &self.project.inner.states else { return };
        let Some(plain) = &states.plain else { return self.review_state() };
        let (view, held) = (self.view(), &self.project.keys[states.held]);
        let next = PlainState::next(plain, view.column(held.column as usize), |column| view.column(column));
        self.block.hold(held, self.lane, next);
    }

    pub(super) fn enter_first_state(&mut self) {
        let Some(states) = &self.project.inner.states else { return };
        let held = self.project.keys[states.held].column as usize;
        self.block.minds.columns[held][self.lane] = 0.0;
        self.review_state();
        for column in states.entered.into_iter().chain([states.told]) {
            self.block.minds.columns[column][self.lane] = self.view().column(held);
        }
    }

    /// Lets go of a state that is locked until this event. The next review finds the new one.
    #[inline]
    pub(in crate::crowd) fn unlock(&mut self, event: u32) {
        let Some(states) = &self.project.inner.states else { return };
        let held = &self.project.keys[states.held];
        for state in states.list.iter().filter(|state| state.locked_until == Some(event)) {
            if self.view().column(held.column as usize) == state.name {
                self.block.hold(held, self.lane, 0.0);
            }
        }
    }
}
