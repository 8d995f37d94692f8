//! Carrying a crowd over to new definitions, and running the clean-ups that these take away.

use super::crowd::copy_engine;
use crate::definitions::{Definitions, NodeId};
use crate::engine::Engine;
use crate::persist::{LoadReport, Matcher, Paths};
use crate::store::AgentSlot;

/// `old` is of no further use afterwards.
pub(crate) fn carry_over(old: &mut Engine, definitions: Definitions) -> (Engine, LoadReport) {
    let load = |old: &Engine| copy_engine(old, definitions.clone());
    let (new, report) = load(old);
    let lost = lost_clean_ups(old, &new);
    if lost.is_empty() {
        return (new, report);
    }
    // Only the old definitions still have these clean-ups, so they run there, and the result is carried over.
    lost.into_iter().for_each(|(slot, node)| old.abandon(slot, node));
    (load(old).0, report)
}

/// The nodes with a clean-up that run in `old` and not in `new`, in agent order, outer ones first.
fn lost_clean_ups(old: &Engine, new: &Engine) -> Vec<(AgentSlot, NodeId)> {
    let (mut matcher, mut paths) = (Matcher::new(&new.definitions.project, false, 0, 0), Paths::default());
    let mut lost = Vec::new();
    for agent in old.agents() {
        let (slot, new_slot) = (old.slots[agent.0], new.slots[agent.0]);
        let (view, new_view) = (old.view_at(slot), new.view_at(new_slot));
        let brain = &view.character().program.brain;
        if !brain.cleans_up {
            continue;
        }
        let statuses = old.blocks[slot.block()].statuses_of(view.project, slot.lane());
        let new_statuses = new.blocks[new_slot.block()].statuses_of(new_view.project, new_slot.lane());
        for node in (0..brain.nodes.len()).filter(|&node| brain.info[node].shape.cleans_up) {
            let mut goes_on = || {
                let kept = matcher.node(new_view.data.character, &paths.of(view.data.character, brain, node));
                kept.is_some_and(|kept| new_statuses[kept].is_running())
            };
            if statuses[node].is_running() && !goes_on() {
                lost.push((slot, node));
            }
        }
    }
    lost
}
