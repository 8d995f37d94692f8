//! Reservations and tokens between thinks.

use super::state::Engine;
use crate::scheduler::Hold;
use crate::store::{AgentSlot, Profile};
use crate::value::EntityId;

/// Grants the free slots of tokens. Each winner takes its slot in its next think.
pub(super) fn hand_out_tokens(engine: &mut Engine) {
    engine.scheduler.claims.tokens.hand_out(engine.world.now, |agent| {
        if let Some(slot) = engine.slots.get(agent.0) {
            engine.blocks[slot.block()].attend(slot.lane());
        }
    });
}

/// Takes from an agent the holds that `is_lost` picks. Its nodes notice in its next think.
pub(super) fn take_holds(engine: &mut Engine, slot: AgentSlot, is_lost: impl Fn(&Hold) -> bool) {
    let Profile { id, order, extras, .. } = &mut engine.blocks[slot.block()].data.profiles[slot.lane()];
    let Some(extras) = extras else { return };
    for (_, hold) in extras.reservations.extract_if(.., |(_, hold)| is_lost(hold)) {
        engine.scheduler.claims.set_hold(*order, *id, hold, false);
    }
}

/// For an agent that is about to leave its group or the crowd.
pub(super) fn leave_tokens(engine: &mut Engine, slot: AgentSlot) {
    take_holds(engine, slot, |hold| matches!(hold, Hold::Token(_)));
    let view = engine.view_at(slot);
    let (group, order) = (view.group_id(), view.profile().order);
    engine.scheduler.claims.tokens.leave(group, order);
}

/// Ends every reservation of an entity that is removed.
pub(super) fn free_thing(engine: &mut Engine, thing: EntityId) {
    let holders: Vec<_> = engine.scheduler.claims.shares.of(thing).iter().map(|(holder, _)| *holder).collect();
    for holder in holders {
        let Ok(slot) = engine.slot(holder) else { continue };
        let view = engine.view_at(slot);
        let is_it = |hold: &Hold| matches!(hold, Hold::Share(share) if share.thing == thing);
        let all = view.extras().map_or(&[][..], |extras| &extras.reservations);
        // A place goes with the entity that it was kept for, unless the agent has it for another reason too.
        let is_for_it = |node| all.iter().any(|(own, hold)| *own == node && is_it(hold));
        let is_lost = |place: &Hold| all.iter().all(|&(node, hold)| hold != *place || is_for_it(node));
        let places: Vec<Hold> =
            all.iter().map(|(_, hold)| *hold).filter(|hold| matches!(hold, Hold::Place(_)) && is_lost(hold)).collect();
        take_holds(engine, slot, |hold| is_it(hold) || places.contains(hold));
        engine.blocks[slot.block()].wake(slot.lane());
    }
}
