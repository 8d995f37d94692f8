//! Saving what sleeping agents have seen of the claims, and whose turn it is.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::engine::Engine;
use crate::persist::{HIGHEST_COUNT, Matcher, SavedName, is_default};
use crate::scheduler::{Observation, Token};
use crate::store::{assign, lanes};
use crate::value::{AgentId, GroupId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SavedScheduler {
    tick: u64,
    first_urgent: u64,
    #[serde(skip_serializing_if = "is_default")]
    outdated: Vec<(Observation, bool)>,
    /// Each watch once, with the agents that keep it.
    #[serde(skip_serializing_if = "is_default")]
    watches: Vec<(Vec<Observation>, Vec<AgentId>)>,
    #[serde(skip_serializing_if = "is_default")]
    tokens: Vec<(GroupId, SavedName, Token)>,
}

pub(crate) fn save_scheduler(engine: &Engine) -> SavedScheduler {
    let mut watches: BTreeMap<&[Observation], Vec<AgentId>> = BTreeMap::new();
    for block in engine.blocks.iter().filter(|_| engine.settings.sleep) {
        for lane in lanes(block.watching & !block.awake) {
            let watch = block.watches[lane].as_deref().map_or(&[][..], Vec::as_slice);
            watches.entry(watch).or_default().push(block.data.profiles[lane].id);
        }
    }
    watches.values_mut().for_each(|agents| agents.sort_unstable());
    let names = &engine.definitions.project.guard_names;
    let tokens = engine.scheduler.claims.tokens.iter();
    SavedScheduler {
        tick: engine.scheduler.tick,
        tokens: tokens.map(|((group, name), token)| (group, names.name(name).clone(), token.clone())).collect(),
        first_urgent: engine.schedule.first_urgent,
        outdated: engine.scheduler.claims.outdated(),
        watches: watches.into_iter().map(|(watch, agents)| (watch.to_vec(), agents)).collect(),
    }
}

/// Observations name maps and cooldowns by position. Under other definitions every agent wakes, and needs none.
pub(crate) fn restore_scheduler(engine: &mut Engine, matcher: &mut Matcher, saved: &SavedScheduler) {
    let is_exact = matcher.exact;
    for (group, name, token) in &saved.tokens {
        let Some(name) = matcher.guard(name) else { continue };
        let mut token = token.clone();
        token.bidders.retain(|&order, bidder| {
            engine.view(bidder.agent).is_ok_and(|view| (view.profile().order, view.group_id()) == (order, *group))
        });
        engine.scheduler.claims.tokens.restore((*group, name), token);
    }
    (engine.scheduler.tick, engine.schedule.first_urgent) = (saved.tick.min(HIGHEST_COUNT), saved.first_urgent);
    engine.scheduler.claims.restore_outdated(if is_exact { &saved.outdated } else { &[] });
    for (seen, agents) in saved.watches.iter().filter(|_| is_exact) {
        let mut watch = None;
        engine.scheduler.watches.set(&mut watch, seen);
        for slot in agents.iter().filter_map(|agent| engine.slots.get(agent.0)) {
            let block = &mut engine.blocks[slot.block()];
            if let Some(own) = block.watches.get_mut(slot.lane()) {
                own.clone_from(&watch);
                assign(&mut block.watching, slot.lane(), true);
            }
        }
    }
}
