//! Reservations of things: whole, by slot or by amount.

use smallvec::SmallVec;

use crate::value::{AgentId, EntityId, GuardIndex, IdMap, name_hash, stir};

/// What one agent holds of one thing under one name. Where several of its nodes hold that, it has the largest amount.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Share {
    pub thing: EntityId,
    /// `None` for the whole thing.
    pub pool: Option<GuardIndex>,
    pub amount: f32,
    /// The lowest number that no other holder in the pool had.
    pub slot: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Shares(IdMap<SmallVec<[(AgentId, Share); 1]>>);

impl Shares {
    #[inline]
    pub(crate) fn of(&self, thing: EntityId) -> &[(AgentId, Share)] {
        self.0.get(&thing.0).map_or(&[], |holders| holders)
    }

    /// Replaces what an agent holds in a pool.
    pub(super) fn set(&mut self, agent: AgentId, thing: EntityId, pool: Option<GuardIndex>, share: Option<Share>) {
        let holders = self.0.entry(thing.0).or_default();
        holders.retain(|(holder, old)| (*holder, old.pool) != (agent, pool));
        holders.extend(share.map(|share| (agent, share)));
        if holders.is_empty() {
            self.0.remove(&thing.0);
        }
    }

    /// The shares of other agents that count against one in this pool.
    pub(crate) fn rivals(
        &self,
        agent: AgentId,
        thing: EntityId,
        pool: Option<GuardIndex>,
    ) -> impl Iterator<Item = &(AgentId, Share)> + Clone {
        rivals(self.of(thing), agent, pool)
    }

    pub(crate) fn free_slot(&self, agent: AgentId, thing: EntityId, pool: Option<GuardIndex>) -> u32 {
        let mut taken: SmallVec<[u32; 16]> = self.rivals(agent, thing, pool).map(|(_, share)| share.slot).collect();
        taken.sort_unstable();
        taken.into_iter().fold(0, |free, slot| free + u32::from(slot == free))
    }

    /// A hash of all that is held of a thing.
    pub(super) fn state_of(&self, thing: EntityId) -> u64 {
        state_of(thing, self.of(thing))
    }
}

#[inline]
fn rivals(
    holders: &[(AgentId, Share)],
    agent: AgentId,
    pool: Option<GuardIndex>,
) -> impl Iterator<Item = &(AgentId, Share)> + Clone {
    let competes = move |share: &Share| share.pool == pool || share.pool.is_none() || pool.is_none();
    holders.iter().filter(move |(holder, share)| *holder != agent && competes(share))
}

/// How much the other holders of a thing have. It is infinite if they rule out any share in this pool.
#[inline]
pub(crate) fn held_by_others(holders: &[(AgentId, Share)], agent: AgentId, pool: Option<GuardIndex>) -> f32 {
    let amount = |share: &Share| if pool.and(share.pool).is_some() { f64::from(share.amount) } else { f64::INFINITY };
    rivals(holders, agent, pool).fold(0.0, |sum, (_, share)| sum + amount(share)) as f32
}

#[inline]
pub(super) fn state_of(thing: EntityId, holders: &[(AgentId, Share)]) -> u64 {
    let hash = |&(_, Share { pool, amount, slot, .. }): &(AgentId, Share)| {
        stir(stir(pool.map_or(0, |pool| u64::from(pool.0) + 1), 0), u64::from(amount.to_bits()) << 32 | u64::from(slot))
    };
    // `stir` begins with an exclusive or. With a small number here, a small id would hash like a place near the origin.
    const THING: u64 = name_hash("thing");
    stir(stir(THING, thing.0), holders.iter().map(hash).fold(0, u64::wrapping_add))
}
