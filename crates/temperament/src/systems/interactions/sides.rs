//! Reading and cueing the node with which an agent takes part in an interaction.

use crate::engine::Engine;
use crate::nodes::{Cue, SideWord};
use crate::store::AgentSlot;
use crate::value::{EntityId, TacticIndex};

#[derive(Clone, Copy)]
pub(super) struct Side {
    pub slot: AgentSlot,
    /// Where the node's words begin in the block's memory.
    words: usize,
    pub is_running: bool,
}

pub(super) fn slot_of(engine: &Engine, person: EntityId) -> Option<AgentSlot> {
    engine.slot(engine.agent_of(person)?).ok()
}

impl Side {
    /// The node that has this cue for this partner. One that has been halted in this tick still has its words.
    pub(super) fn find(
        engine: &Engine,
        slot: AgentSlot,
        tactic: TacticIndex,
        partner: EntityId,
        cue: u64,
    ) -> Option<Self> {
        let (view, block) = (engine.view_at(slot), &engine.blocks[slot.block()]);
        let (brain, statuses) = (&view.character().program.brain, block.stored_statuses(view.project, slot.lane()));
        let nodes = brain.offers.iter().filter(|offer| offer.tactic == tactic).map(|offer| offer.node + 1);
        let sides = nodes.map(|node| {
            let words = slot.lane() * brain.memory_words + brain.words(node).start;
            Self { slot, words, is_running: statuses[node].is_running() }
        });
        let matches =
            |side: &Self| (side.word(engine, SideWord::Partner), side.word(engine, SideWord::Cue)) == (partner.0, cue);
        sides.filter(|side| (side.is_running || cue != Cue::NONE) && matches(side)).max_by_key(|side| side.is_running)
    }

    pub(super) fn word(self, engine: &Engine, word: SideWord) -> u64 {
        engine.blocks[self.slot.block()].memory[self.words + word as usize]
    }

    pub(super) fn is_paused(self, engine: &Engine) -> bool {
        engine.blocks[self.slot.block()].paused >> self.slot.lane() & 1 == 1
    }

    pub(super) fn cue(self, engine: &mut Engine, cue: u64) {
        let block = &mut engine.blocks[self.slot.block()];
        block.memory[self.words + SideWord::Cue as usize] = cue;
        if self.is_running && cue != Cue::WAIT {
            block.attend(self.slot.lane());
        }
    }
}
