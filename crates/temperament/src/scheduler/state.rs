//! All that agents wait for or compete for. Thinks only read it; their turns are settled here one after another.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicU64, Ordering};

use super::cache::AgentSearches;
use super::claims::Claims;
use super::job::{Job, job_id};
use super::line::{Head, Rank};
use super::pool::SearchPool;
use super::queue::{JobQueue, Limits};
use super::requests::RequestQueue;
use super::turn::{JobChange, Turn};
use super::watches::Watches;
use crate::value::{AgentId, Time};

/// An agent, as the scheduler knows it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Client {
    pub id: AgentId,
    pub order: u64,
    pub priority: u8,
}

#[derive(Debug, Default)]
pub(crate) struct Scheduler {
    pub claims: Claims,
    pub watches: Watches,
    pub jobs: JobQueue,
    pub requests: RequestQueue,
    pub pool: SearchPool,
    /// Counts the ticks since the last one that left nothing waiting.
    pub tick: u64,
    /// The searches begun and the expansions made in the last tick.
    pub searches: u64,
    pub expansions: u64,
    /// The same for reads since that tick, which draw on what it left of its budget.
    read_searches: AtomicU64,
    read_expansions: AtomicU64,
}

impl Scheduler {
    pub(crate) fn begin_tick(&mut self, limits: Limits, route_requests: u64) {
        self.jobs.begin_tick(limits);
        (self.requests.left, self.searches, self.expansions) = (route_requests, 0, 0);
        (*self.read_searches.get_mut(), *self.read_expansions.get_mut()) = (0, 0);
    }

    pub(crate) fn end_tick(&mut self, now: Time, has_deferred_thinks: bool) {
        self.claims.end_tick(now);
        self.tick = if has_deferred_thinks || self.waiting() > 0 { self.tick + 1 } else { 0 };
    }

    pub(crate) fn waiting(&self) -> u64 {
        (self.jobs.len() + self.requests.len()) as u64
    }

    pub(crate) fn longest_wait(&self) -> u64 {
        let since = self.jobs.oldest().into_iter().chain(self.requests.oldest()).min();
        since.map_or(0, |since| self.tick.saturating_sub(since))
    }

    /// The searches and expansions of the last tick and of the reads since.
    pub(crate) fn work(&self) -> (u64, u64) {
        let [searches, expansions] = [&self.read_searches, &self.read_expansions].map(|n| n.load(Ordering::Relaxed));
        (self.searches + searches, self.expansions.saturating_add(expansions))
    }

    pub(crate) fn note_read(&self, expansions: u64) {
        self.read_searches.fetch_add(1, Ordering::Relaxed);
        self.read_expansions.fetch_add(expansions, Ordering::Relaxed);
    }

    /// Makes the changes that a think has asked for.
    pub(crate) fn settle(&mut self, client: Client, turn: &mut Turn) {
        self.claims.apply(client.order, client.id, &turn.claims);
        self.jobs.left = self.jobs.left.saturating_sub(turn.spent);
        self.searches += turn.searches;
        self.expansions = self.expansions.saturating_add(turn.spent);
        for change in turn.job_changes.drain(..) {
            match change {
                JobChange::Cancel { for_node } => self.jobs.cancel(client.order, for_node, &self.pool),
                JobChange::Add { for_node, demand, spent, context } => {
                    let (priority, id) = (Reverse(client.priority), job_id(client.order, for_node));
                    let rank = Rank { priority, size: demand.size, since: self.tick, id };
                    let mut job =
                        Job { agent: client.id, rank, setup: demand.setup, spent: 0, bytes: demand.bytes, context };
                    job.note_work(spent);
                    // Without memory for it, it begins again when its turn comes.
                    if let Some(context) = job.context.take_if(|_| !self.jobs.has_room(Head::Urgent, rank)) {
                        self.pool.give_back(context);
                        job.spent = 0;
                    }
                    self.jobs.insert(job);
                }
            }
        }
    }

    /// Cancels an agent's searches.
    pub(crate) fn cancel_jobs(&mut self, order: u64, searches: &mut AgentSearches) {
        searches.jobs.drain(..).for_each(|ticket| self.jobs.cancel(order, ticket.for_node, &self.pool));
    }

    pub(crate) fn set_priority(&mut self, client: Client) {
        self.jobs.set_priority(client.order, client.priority);
        if let Some((agent, rank)) = self.requests.leave(client.order) {
            self.requests.join(agent, client.order, client.priority, rank.since);
        }
    }
}
