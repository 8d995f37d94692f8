//! Getting the answer to a query: from the cache if it still serves, and otherwise by searching.

use super::slices::{Searcher, Work};
use crate::exec::dependencies::Dependencies;
use crate::exec::thinker::Thinker;
use crate::formula::Slot;
use crate::scheduler::{
    AgentSearches, Asker, ClaimReader, Demand, JobChange, JobTicket, QueryKey, ReservedPlace, Scheduler, SearchQuery,
    Uptake, Verdict,
};
use crate::store::{Reader, View};
use crate::value::Position;

/// An answer that may take more than one tick.
pub(crate) enum Answer<T> {
    Waiting,
    Done(T),
}

impl Thinker<'_> {
    pub(crate) fn asker(&self, key: QueryKey, to: Option<Position>) -> Asker {
        Asker(key, self.target, to.map(|to| ReservedPlace::new(None, to).at))
    }

    /// A refusal lasts for one think.
    pub(crate) fn refuse(&mut self, asker: Asker) {
        self.searches().turns.next_refused.push(asker);
    }

    /// A node that was refused in the last think and asks again is refused while its new search goes on. If it ran
    /// meanwhile, the nodes after it would never get to.
    pub(crate) fn refuse_again(&mut self, asker: Asker) -> bool {
        let was_refused = self.searches().turns.refused.contains(&asker);
        if was_refused {
            self.refuse(asker);
        }
        was_refused
    }

    pub(crate) fn searches(&mut self) -> &mut AgentSearches {
        &mut self.extras().searches
    }

    /// Fills the query in the scratch space.
    pub(crate) fn pose<T: Default>(
        &mut self,
        pose: impl FnOnce(&mut SearchQuery, &mut Reader, &mut ClaimReader, &mut Dependencies) -> T,
    ) -> T {
        let Some(scheduler) = self.scheduler else { return T::default() };
        let (mut query, mut dependencies) = (std::mem::take(&mut self.scratch.query), self.dependencies);
        let mut log = std::mem::take(&mut self.scratch.turn.claims);
        let claims = &mut ClaimReader { claims: &scheduler.claims, log: Some(&mut log) };
        let result = self.read(|reader| pose(&mut query, reader, claims, &mut dependencies));
        (self.scratch.query, self.dependencies, self.scratch.turn.claims) = (query, dependencies, log);
        result
    }

    /// The position of the cached result that answers the posed query, or `None` while there is none yet. The agent
    /// may sleep meanwhile, since the end of a job wakes it.
    pub(crate) fn consult(&mut self, key: QueryKey, for_node: bool, may_search: &mut bool) -> Option<usize> {
        let (scheduler, order, target) = (self.scheduler?, self.profile().order, self.scratch.query.target);
        let known = self.searches().position(key, target);
        if known.is_some_and(|known| self.searches().results[known].wants_all_targets()) {
            self.widen(key, for_node);
        }
        known.into_iter().for_each(|known| self.catch_up(known));
        let searches = &mut self.data.profiles[self.lane].extras_mut().searches;
        if known.is_some_and(|known| searches.results[known].serves(&self.scratch.query, self.project, for_node)) {
            return known;
        }
        if let Some(ticket) = searches.job_for(key, target) {
            ticket.is_wanted = true;
            let job = scheduler.jobs.get(order, for_node).filter(|_| ticket.for_node == for_node)?;
            let uptake = job.take_in(&mut searches.results[known?], &self.scratch.query);
            self.dependencies.restless |= uptake == Uptake::Later;
            if uptake != Uptake::Never {
                return None;
            }
            searches.jobs.retain(|ticket| ticket.for_node != for_node);
            self.scratch.turn.job_changes.push(JobChange::Cancel { for_node });
        }
        if !searches.has_turn(known, for_node) || !std::mem::take(may_search) {
            if !for_node {
                searches.line_up(known);
            }
            return None;
        }
        if known.is_none() {
            searches.forget_targets(|target| self.world.entities.handle(target).is_err());
        }
        let index = searches.open(key, target);
        let mut is_done = self.search(scheduler, index, for_node);
        if is_done && self.scratch.query.digest.is_none() && self.searches().results[index].wants_all_targets() {
            self.widen(key, for_node);
            is_done = self.search(scheduler, index, for_node);
        }
        is_done.then_some(index)
    }

    /// Adds all the targets to the posed query, if it is for a goal and has had some cut. A node has loaded that goal's
    /// arguments.
    pub(crate) fn widen(&mut self, key: QueryKey, for_node: bool) {
        let (QueryKey::Goal(goal) | QueryKey::Plan(_, goal)) = key else { return };
        self.pose(|query, reader, claims, dependencies| {
            let goal = &reader.view.project.goals[goal];
            reader.arguments = if for_node { reader.arguments } else { &goal.defaults };
            query.widen(reader, claims, &goal.problem, dependencies);
        });
    }

    /// Searches for the posed query as far as the think's allowance goes, and leaves the rest to a job.
    fn search(&mut self, scheduler: &Scheduler, index: usize, for_node: bool) -> bool {
        let mut result = std::mem::take(&mut self.searches().results[index]);
        result.query.copy_from(&self.scratch.query);
        (result.verdict, result.fresh, result.had_turn) = (Verdict::Pending, false, true);

        let view = View { project: self.project, world: self.world, data: self.data, lane: self.lane };
        let (turn, key) = (&mut self.scratch.turn, result.key);
        let searcher = Searcher { view, scheduler };
        let (is_free, mut work) = (!key.needs_budget(&result.query), Work::default());
        if is_free || turn.left() > Demand::setup_of(key, &result.query) {
            work = searcher.run(None, &mut result, turn.left());
            turn.searches += 1;
            if !is_free {
                turn.spend(work.spent);
            }
        }
        if !work.is_done {
            turn.add_job(for_node, searcher.demand(&result), work.spent, work.context);
        }
        work.warnings.into_iter().for_each(|warning| self.scratch.warn(warning));

        let searches = &mut self.data.profiles[self.lane].extras_mut().searches;
        if work.is_done {
            self.scratch.turn.has_requests |= searches.request_routes(self.project, &result);
        } else {
            searches.jobs.push(JobTicket { key, target: result.query.target, for_node, is_wanted: true });
        }
        searches.results[index] = result;
        work.is_done
    }

    /// `is_quiet` says that no node began or ended in the think.
    pub(crate) fn end_turn(&mut self, is_quiet: bool) {
        self.scratch.estimates.clear();
        self.scratch.turn.claims.has_shared_writes = self.has_shared_writes();
        // A node may have bid and then been left behind, which only another think shows.
        self.dependencies.restless |= !is_quiet && !self.scratch.turn.claims.bids.is_empty();
        let (turn, dependencies) = (&mut self.scratch.turn, &mut self.dependencies);
        if let Some(searches) = self.data.profiles[self.lane].extras.as_mut().map(|extras| &mut extras.searches) {
            // A node that no longer asks has been halted. An estimate is worth having whenever it is next read.
            let count = searches.jobs.len();
            searches.jobs.retain(|ticket| std::mem::take(&mut ticket.is_wanted) || !ticket.for_node);
            if searches.jobs.len() < count {
                turn.job_changes.push(JobChange::Cancel { for_node: true });
            }
            // A node may have asked and then been halted, which only another think shows.
            let may_be_unwanted = !is_quiet && searches.jobs.iter().any(|ticket| ticket.for_node);
            dependencies.restless |= searches.end_turn() | may_be_unwanted | !turn.job_changes.is_empty();
        }
        if !turn.claims.seen.is_empty() {
            // A watch stands in for what it has seen, but a bid must be made again.
            if !turn.claims.bids.is_empty() {
                dependencies.checked = 0;
            }
            if !dependencies.restless {
                turn.claims.seen.sort_unstable();
                turn.claims.seen.dedup();
            }
        }
    }

    /// While a search is pending, its last answer stands.
    pub(crate) fn refresh_estimates(&mut self, slots: &[Slot]) {
        for &slot in slots {
            let target = self.target;
            let key = self.pose(|query, reader, claims, dependencies| {
                query.pose_estimate(reader, claims, slot, target, dependencies)
            });
            let target = self.scratch.query.target;
            let index = self.consult(key, false, &mut true).or_else(|| self.searches().position(key, target));
            let estimate = index.map(|index| (slot, self.searches().results[index].estimate()));
            self.scratch.estimates.retain(|(known, _)| *known != slot);
            self.scratch.estimates.extend(estimate);
        }
    }
}
