//! A copy of all that a think can change in its agent, by which the think is undone.

use crate::definitions::{Brain, NodeStatus};
use crate::formula::DirtyMask;
use crate::store::{Block, BrainState, Extras, assign, row};
use crate::value::Time;

#[derive(Debug, Default)]
pub(super) struct Checkpoint {
    columns: Vec<f32>,
    stamps: Vec<Time>,
    statuses: Vec<NodeStatus>,
    memory: Vec<u64>,
    state: Option<BrainState>,
    /// Without what the systems keep, which no think changes. It counts only with `has_extras`.
    extras: Extras,
    has_extras: bool,
    mask: DirtyMask,
    alarm: Time,
    is_awake: bool,
    is_reported: bool,
}

impl Checkpoint {
    pub(super) fn take(&mut self, brain: &Brain, block: &Block, lane: usize) {
        refill(&mut self.columns, block.data.columns.iter().map(|column| column[lane]));
        refill(&mut self.stamps, block.data.stamps.iter().map(|stamps| stamps[lane]));
        refill(&mut self.statuses, block.statuses[row(lane, brain.nodes.len())].iter().copied());
        refill(&mut self.memory, block.memory[row(lane, brain.memory_words)].iter().copied());
        self.state = Some(block.states[lane].clone());
        let extras = block.data.profiles[lane].extras.as_deref();
        self.has_extras = extras.inspect(|extras| copy_extras(&mut self.extras, extras)).is_some();
        (self.mask, self.alarm) = (block.masks[lane], block.alarms[lane]);
        (self.is_awake, self.is_reported) = (block.awake >> lane & 1 == 1, block.reported >> lane & 1 == 1);
    }

    pub(super) fn restore(&mut self, brain: &Brain, block: &mut Block, lane: usize) {
        block.data.columns.iter_mut().zip(&self.columns).for_each(|(column, value)| column[lane] = *value);
        block.data.stamps.iter_mut().zip(&self.stamps).for_each(|(stamps, time)| stamps[lane] = *time);
        block.statuses[row(lane, brain.nodes.len())].copy_from_slice(&self.statuses);
        block.memory[row(lane, brain.memory_words)].copy_from_slice(&self.memory);
        self.state.take().into_iter().for_each(|state| block.states[lane] = state);
        let profile = &mut block.data.profiles[lane];
        if self.has_extras {
            copy_extras(profile.extras_mut(), &self.extras);
        } else {
            profile.extras = None;
        }
        (block.masks[lane], block.alarms[lane]) = (self.mask, self.alarm);
        assign(&mut block.awake, lane, self.is_awake);
        assign(&mut block.settled, lane, false);
        assign(&mut block.reported, lane, self.is_reported);
    }

    /// Lets go of the arguments of the agent's actions, so that their pool can use them again.
    pub(super) fn discard(&mut self) {
        self.state = None;
    }
}

fn refill<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) {
    list.clear();
    list.extend(items);
}

/// Every field is named, so that a new one cannot be forgotten.
fn copy_extras(to: &mut Extras, from: &Extras) {
    let Extras { guards, lists, searches, reservations, turns_to_come, draws, decisions, frozen_rows: _, systems: _ } =
        from;
    to.guards.clone_from(guards);
    to.lists.clone_from(lists);
    to.searches.copy_from(searches);
    to.reservations.clone_from(reservations);
    to.turns_to_come.clone_from(turns_to_come);
    to.draws.clone_from(draws);
    to.decisions.clone_from(decisions);
}
