//! What agents compete for: places, things, and the cooldowns and tokens of groups.
//!
//! A think only reads these, and logs what it saw and what it wants changed. The log is applied in agent order. What
//! was seen tells a sleeper when to wake, and tells whether a think on another thread still holds.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::shares::{Share, Shares, held_by_others, state_of};
use super::tokens::{Bid, TokenKey, Tokens};
use crate::value::time::NEVER;
use crate::value::{AgentId, EntityId, GroupId, GuardIndex, IdMap, Position, Time, stir};

/// A map and a position, to the nearest whole numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ReservedPlace {
    pub map: Option<u32>,
    pub at: [i32; 3],
}

impl ReservedPlace {
    pub(crate) fn new(map: Option<u32>, Position { x, y, z }: Position) -> Self {
        Self { map, at: [x, y, z].map(|coordinate| libm::roundf(coordinate) as i32) }
    }

    fn observed(self, is_taken: bool) -> Observation {
        let ([x, y, z], map) = (self.at.map(|part| u64::from(part as u32)), self.map.map_or(0, |map| map + 1));
        stir(stir(0, x << 32 | y), z << 32 | u64::from(map)) & !1 | u64::from(is_taken)
    }
}

/// Something that a running node keeps from other agents.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Hold {
    Place(ReservedPlace),
    Share(Share),
    Token(TokenKey),
}

/// An agent's new share in one pool of one thing.
type ShareChange = (EntityId, Option<GuardIndex>, Option<Share>);

/// A hash of a place, a thing or a cooldown. For a place, the lowest bit says whether it was taken.
pub(crate) type Observation = u64;

pub(crate) type CooldownKey = (GroupId, GuardIndex);

fn observed((group, name): CooldownKey) -> Observation {
    stir(stir(1, group.0), u64::from(name.0))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct GroupCooldown {
    pub until: Time,
    /// The agent that is using it now.
    pub holder: Option<AgentId>,
}

#[derive(Debug, Default)]
pub(crate) struct Claims {
    reservations: HashMap<ReservedPlace, AgentId>,
    pub shares: Shares,
    /// Shares that shrink only at the end of the tick, together with the writes of the think that gave them up.
    lingering: Vec<(AgentId, ShareChange)>,
    pub tokens: Tokens,
    /// Only those that are held or cooling.
    cooldowns: BTreeMap<CooldownKey, GroupCooldown>,
    /// One entry for each cooldown that nobody holds.
    endings: BTreeSet<(Time, CooldownKey)>,
    /// The observations that a change has made wrong, and whether that was since the last tick ended. An agent may
    /// have had its turn before the change, so each is kept through the whole of the next tick.
    outdated: IdMap<bool>,
    /// Counts the changes to `outdated`.
    version: u64,
}

impl Claims {
    /// For reading outside a think.
    pub(crate) fn reader(&self) -> ClaimReader<'_> {
        ClaimReader { claims: self, log: None }
    }

    pub(crate) fn reserved_count(&self) -> usize {
        self.reservations.len()
    }

    pub(crate) fn holder_of(&self, place: ReservedPlace) -> Option<AgentId> {
        self.reservations.get(&place).copied()
    }

    /// Gives or takes back a hold outside a think. The agent is at this place in agent order.
    pub(crate) fn set_hold(&mut self, order: u64, agent: AgentId, hold: Hold, holds: bool) {
        match hold {
            Hold::Place(place) => self.set_holder(place, holds.then_some(agent)),
            Hold::Share(share) if holds && self.amount_of(agent, share.thing, share.pool) > Some(share.amount) => {}
            Hold::Share(share) => self.set_share(agent, (share.thing, share.pool, holds.then_some(share))),
            Hold::Token(key) => self.tokens.set_holding(key, order, agent, holds),
        }
    }

    fn amount_of(&self, agent: AgentId, thing: EntityId, pool: Option<GuardIndex>) -> Option<f32> {
        let own = self.shares.of(thing).iter().find(|(holder, share)| (*holder, share.pool) == (agent, pool));
        own.map(|(_, share)| share.amount)
    }

    fn set_share(&mut self, agent: AgentId, (thing, pool, share): ShareChange) {
        let before = self.shares.state_of(thing);
        self.shares.set(agent, thing, pool, share);
        self.outdate(before);
        self.outdated.remove(&self.shares.state_of(thing));
    }

    fn set_holder(&mut self, place: ReservedPlace, holder: Option<AgentId>) {
        match holder {
            Some(holder) => self.reservations.insert(place, holder),
            None => self.reservations.remove(&place),
        };
        self.outdated.remove(&place.observed(holder.is_some()));
        self.outdate(place.observed(holder.is_none()));
    }

    pub(crate) fn cooldowns_of(&self, group: GroupId) -> impl Iterator<Item = (CooldownKey, GroupCooldown)> {
        let own = self.cooldowns.range((group, GuardIndex(0))..=(group, GuardIndex(u32::MAX)));
        own.map(|(key, cooldown)| (*key, *cooldown))
    }

    fn cooldown(&self, key: CooldownKey) -> GroupCooldown {
        self.cooldowns.get(&key).copied().unwrap_or_default()
    }

    pub(crate) fn set_cooldown(&mut self, key: CooldownKey, new: GroupCooldown) {
        let old = self.cooldown(key);
        if old != new {
            self.cooldowns.insert(key, new);
            self.endings.remove(&(old.until, key));
            self.endings.extend(new.holder.is_none().then_some((new.until, key)));
            self.outdate(observed(key));
        }
    }

    /// A member that is using the cooldown still keeps the others out.
    pub(crate) fn end_cooling(&mut self, key: CooldownKey) {
        self.set_cooldown(key, GroupCooldown { until: 0, ..self.cooldown(key) });
    }

    pub(crate) fn let_go_of_cooldowns(&mut self, group: GroupId, agent: AgentId) {
        let held = |claims: &Self| claims.cooldowns_of(group).find(|(_, cooldown)| cooldown.holder == Some(agent));
        while let Some((key, GroupCooldown { until, .. })) = held(self) {
            self.set_cooldown(key, GroupCooldown { until, holder: None });
        }
    }

    /// A group that has been forgotten begins afresh, if it is ever used again.
    pub(crate) fn forget_group(&mut self, group: GroupId) {
        for (key, _) in self.cooldowns_of(group).collect::<Vec<_>>() {
            self.set_cooldown(key, GroupCooldown::default());
        }
    }

    /// Makes the changes of one agent's think.
    pub(crate) fn apply(&mut self, order: u64, agent: AgentId, log: &ClaimLog) {
        for &change @ (thing, pool, share) in &log.shares {
            if log.has_shared_writes && share.map(|share| share.amount) < self.amount_of(agent, thing, pool) {
                self.lingering.push((agent, change));
            } else {
                self.set_share(agent, change);
            }
        }
        log.tokens.iter().for_each(|&(key, holds)| self.tokens.set_holding(key, order, agent, holds));
        self.tokens.set_bids(order, agent, &log.bids);
        log.places.iter().for_each(|&(place, takes)| self.set_holder(place, takes.then_some(agent)));
        log.cooldowns.iter().for_each(|&(key, cooldown)| self.set_cooldown(key, cooldown));
    }

    fn outdate(&mut self, observation: Observation) {
        self.outdated.insert(observation, true);
        self.version += 1;
    }

    pub(crate) fn version(&self) -> u64 {
        self.version
    }

    pub(crate) fn has_changed(&self) -> bool {
        !self.outdated.is_empty()
    }

    /// Whether any of these observations is wrong by now.
    pub(crate) fn contradicts(&self, seen: &[Observation]) -> bool {
        self.has_changed() && seen.iter().any(|observation| self.outdated.contains_key(observation))
    }

    /// Like [`contradicts`](Self::contradicts), and faster for a long list.
    pub(crate) fn contradicts_sorted(&self, seen: &[Observation]) -> bool {
        if 8 * self.outdated.len() < seen.len() {
            self.outdated.keys().any(|observation| seen.binary_search(observation).is_ok())
        } else {
            self.contradicts(seen)
        }
    }

    /// Drops the cooldowns that are over, and the changes that every agent has had its turn to notice.
    pub(crate) fn end_tick(&mut self, now: Time) {
        while let Some(&(_, key)) = self.endings.first().filter(|(until, _)| *until <= now) {
            self.endings.pop_first();
            self.cooldowns.remove(&key);
        }
        if self.has_changed() {
            self.outdated.retain(|_, is_recent| std::mem::take(is_recent));
            // Going through the keys takes time in proportion to the room for them.
            self.outdated.shrink_to((4 * self.outdated.len()).max(256));
            self.version += 1;
        }
        while let Some((agent, change)) = self.lingering.pop() {
            self.set_share(agent, change);
        }
    }

    pub(crate) fn outdated(&self) -> Vec<(Observation, bool)> {
        let mut outdated: Vec<_> = self.outdated.iter().map(|(seen, is_recent)| (*seen, *is_recent)).collect();
        outdated.sort_unstable();
        outdated
    }

    pub(crate) fn restore_outdated(&mut self, outdated: &[(Observation, bool)]) {
        self.outdated = outdated.iter().copied().collect();
    }
}

/// What one think has seen of the claims, and what it changes.
#[derive(Debug, Default)]
pub(crate) struct ClaimLog {
    pub seen: Vec<Observation>,
    /// Each place that it takes or leaves, in order.
    places: Vec<(ReservedPlace, bool)>,
    /// Its own copies of the cooldowns that it has changed.
    cooldowns: Vec<(CooldownKey, GroupCooldown)>,
    /// The last change to each of its shares.
    shares: Vec<ShareChange>,
    /// Each token that it takes or gives back, in order.
    pub tokens: Vec<(TokenKey, bool)>,
    pub bids: Vec<Bid>,
    /// Whether it has written something that others see only from the next tick, such as what is left of a pile.
    pub has_shared_writes: bool,
    /// Whether the think runs ahead of its turn. Clearing the log leaves this.
    pub is_ahead: bool,
    /// Whether that think has cut a corner, and so must not be kept.
    pub is_given_up: bool,
}

impl ClaimLog {
    pub(crate) fn clear(&mut self) {
        self.seen.clear();
        self.places.clear();
        self.cooldowns.clear();
        self.shares.clear();
        self.tokens.clear();
        self.bids.clear();
        (self.has_shared_writes, self.is_given_up) = (false, false);
    }

    pub(crate) fn set_share(&mut self, thing: EntityId, pool: Option<GuardIndex>, share: Option<Share>) {
        self.shares.retain(|&(other, own, _)| (other, own) != (thing, pool));
        self.shares.push((thing, pool, share));
    }

    /// As an observation too, so that no shortcut stands in for the next think, which must bid again.
    pub(crate) fn bid(&mut self, bid: Bid) {
        self.seen.push(observed(bid.token));
        self.bids.push(bid);
    }

    pub(crate) fn take(&mut self, place: ReservedPlace) {
        self.places.push((place, true));
    }

    pub(crate) fn leave(&mut self, place: ReservedPlace) {
        self.places.push((place, false));
    }

    pub(crate) fn cooldown_mut(&mut self, claims: &Claims, key: CooldownKey) -> &mut GroupCooldown {
        let position = self.cooldowns.iter().position(|(own, _)| *own == key).unwrap_or_else(|| {
            self.seen.push(observed(key));
            self.cooldowns.push((key, claims.cooldown(key)));
            self.cooldowns.len() - 1
        });
        &mut self.cooldowns[position].1
    }
}

/// The claims as one think sees them.
pub(crate) struct ClaimReader<'a> {
    pub claims: &'a Claims,
    pub log: Option<&'a mut ClaimLog>,
}

impl<'a> ClaimReader<'a> {
    /// Whether this think runs ahead of its turn, while claims are changing.
    pub(crate) fn may_give_up(&self) -> bool {
        self.log.as_ref().is_some_and(|log| log.is_ahead) && self.claims.has_changed()
    }

    /// Has the think undone and repeated in its turn, so that it need not get the rest right.
    pub(crate) fn give_up(&mut self) {
        self.log.iter_mut().for_each(|log| log.is_given_up = true);
    }

    /// Whether another agent has this place.
    pub(crate) fn is_taken(&mut self, place: ReservedPlace, for_whom: AgentId) -> bool {
        let holder = self.claims.reservations.get(&place);
        // Nobody else can change what the agent holds itself.
        if holder == Some(&for_whom) {
            return false;
        }
        self.log.iter_mut().for_each(|log| log.seen.push(place.observed(holder.is_some())));
        holder.is_some()
    }

    /// How much of a thing other agents hold in a pool. It is infinite if they leave no room at all.
    pub(crate) fn held(&mut self, thing: EntityId, pool: Option<GuardIndex>, for_whom: AgentId) -> f32 {
        held_by_others(self.holders_of(thing, for_whom), for_whom, pool)
    }

    #[inline]
    pub(crate) fn holders_of(&mut self, thing: EntityId, for_whom: AgentId) -> &'a [(AgentId, Share)] {
        let holders = self.claims.shares.of(thing);
        // Nobody else can get a part of what the agent holds whole.
        if !holders.iter().any(|(holder, share)| *holder == for_whom && share.pool.is_none()) {
            self.log.iter_mut().for_each(|log| log.seen.push(state_of(thing, holders)));
        }
        holders
    }

    /// When a cooldown lets this agent in.
    pub(crate) fn cooling_until(&mut self, key: CooldownKey, for_whom: AgentId) -> Time {
        let own = self.log.as_mut().and_then(|log| {
            log.seen.push(observed(key));
            log.cooldowns.iter().find(|(own, _)| *own == key).map(|(_, cooldown)| *cooldown)
        });
        match own.unwrap_or_else(|| self.claims.cooldown(key)) {
            GroupCooldown { holder: Some(holder), .. } if holder != for_whom => NEVER,
            cooldown => cooldown.until,
        }
    }
}
