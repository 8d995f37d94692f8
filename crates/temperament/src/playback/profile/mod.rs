//! Which formulas a scenario's agents spend their time on, and why they do not sleep.

mod formulas;
mod waking;

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

pub use formulas::FormulaCost;
use formulas::Ledger;
use waking::Standing;
pub use waking::Wakefulness;

use super::run::{Moment, Playback};
use crate::engine::Engine;
use crate::explain::formulas_read;
use crate::store::AgentSlot;
use crate::value::AgentId;

/// So many agents of each character are followed.
const MOST_FOLLOWED: usize = 8;

/// What [`Playback::profile`] has found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CostProfile {
    /// The dearest first.
    pub formulas: Vec<FormulaCost>,
    /// For each character that has a brain, in the order of their names.
    pub characters: Vec<Wakefulness>,
}

impl Playback {
    /// Plays the scenario to its end, and follows the first few agents of each character. `clock` times the formulas.
    pub fn profile(mut self, clock: impl Fn() -> Duration) -> CostProfile {
        let (mut ledger, mut characters) = (Ledger::default(), BTreeMap::<String, Wakefulness>::new());
        let (mut standings, mut happenings) = (HashMap::<AgentId, Standing>::new(), Vec::new());
        while self.next_tick().is_some() {
            self.run_tick(
                &mut happenings,
                || Duration::ZERO,
                |playback, moment| {
                    let engine = &playback.crowd.engine;
                    for (&agent, standing) in standings.iter_mut().filter(|_| matches!(moment, Moment::BeforeThink)) {
                        engine.slot(agent).into_iter().for_each(|slot| standing.before_think(engine, slot));
                    }
                },
            );
            happenings.clear();
            let (engine, before) = (&*self.crowd.engine, std::mem::take(&mut standings));
            for (agent, slot) in followed(engine, self.agents().map(|(_, agent)| agent)) {
                let (view, block) = (engine.view_at(slot), &engine.blocks[slot.block()]);
                let name = view.project.characters.name(view.data.character);
                let own = characters.entry(name.to_string()).or_insert_with(|| Wakefulness::new(name));
                let reads = formulas_read(engine, slot);
                let now = Standing::of(engine, slot, &reads);
                own.ticks += 1;
                if (block.due | block.confirmed) >> slot.lane() & 1 == 1 {
                    own.add_think(before.get(&agent).map(|before| before.causes(view, &now)));
                    ledger.charge(view, &reads, &clock);
                }
                standings.insert(agent, now);
            }
        }
        let thinks = characters.values().map(|own| own.thinks).sum();
        let characters = characters.into_values().map(Wakefulness::sorted).collect();
        CostProfile { formulas: ledger.costs(&self.crowd.definitions().project, thinks), characters }
    }
}

fn followed(engine: &Engine, agents: impl Iterator<Item = AgentId>) -> Vec<(AgentId, AgentSlot)> {
    let (mut counts, present) =
        (HashMap::<u32, usize>::new(), agents.filter_map(|agent| Some((agent, engine.slot(agent).ok()?))));
    let is_followed = |&(_, slot): &(AgentId, AgentSlot)| {
        let view = engine.view_at(slot);
        let count = counts.entry(view.data.character).or_default();
        *count += 1;
        *count <= MOST_FOLLOWED && !view.character().program.brain.nodes.is_empty()
    };
    present.filter(is_followed).collect()
}
