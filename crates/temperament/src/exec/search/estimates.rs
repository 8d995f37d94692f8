//! What `plan_cost` and `route_cost` come to outside a think.

use super::slices::Searcher;
use crate::exec::dependencies::Dependencies;
use crate::exec::settings::Settings;
use crate::formula::{Expr, Slot};
use crate::scheduler::{CachedResult, Demand, QueryKey, Scheduler, Verdict};
use crate::store::View;
use crate::value::EntityId;

impl Scheduler {
    /// The `plan_cost` and `route_cost` that these formulas read. It leaves no trace in the agent.
    ///
    /// Where the agent has no answer that serves, this searches: for a game within what the last tick left of its
    /// `budget`, and for an explanation without one. If that does not do, the agent's last answer stands.
    pub(crate) fn estimates<'e>(
        &self,
        view: View,
        formulas: impl IntoIterator<Item = &'e Expr>,
        target: Option<EntityId>,
        budget: Option<&Settings>,
    ) -> Vec<(Slot, f32)> {
        let mut estimates: Vec<(Slot, f32)> = Vec::new();
        for &slot in formulas.into_iter().flat_map(|expr| &expr.searches) {
            if !estimates.iter().any(|(known, _)| *known == slot) {
                estimates.push((slot, self.estimate(view, slot, target, budget)));
            }
        }
        estimates
    }

    fn estimate(&self, view: View, slot: Slot, target: Option<EntityId>, budget: Option<&Settings>) -> f32 {
        let (mut result, mut dependencies) = (CachedResult::new(Default::default()), Dependencies::IDLE);
        let (reader, claims) = (&mut view.reader(), &mut self.claims.reader());
        result.key = result.query.pose_estimate(reader, claims, slot, target, &mut dependencies);
        let mut widen = |result: &mut CachedResult| {
            if let QueryKey::Goal(goal) = result.key {
                let goal = &view.project.goals[goal];
                reader.arguments = &goal.defaults;
                result.query.widen(reader, claims, &goal.problem, &mut dependencies);
            }
        };
        let mut last = result.estimate();
        if let Some(searches) = view.extras().map(|extras| &extras.searches)
            && let Some(index) = searches.position(result.key, result.query.target)
        {
            let known = &searches.results[index];
            let has_job = [true, false].into_iter().any(|for_node| searches.result_of(for_node) == Some(index));
            last = known.estimate();
            if has_job {
                return last;
            }
            if known.wants_all_targets() {
                widen(&mut result);
            }
            // A search that begins takes the map's revision anew.
            if known.can_catch_up(view, &result.query) {
                result.query.revision = known.query.revision;
            }
            if known.serves(&result.query, view.project, false) {
                return last;
            }
        }
        widen(&mut result);
        let allowance = budget.map_or(u64::MAX, |settings| {
            settings.expansions_per_tick.saturating_sub(self.work().1).min(settings.expansions_per_agent)
        });
        if !result.key.needs_budget(&result.query) || allowance > Demand::setup_of(result.key, &result.query) {
            let work = Searcher { view, scheduler: self }.run(None, &mut result, allowance);
            budget.iter().for_each(|_| self.note_read(work.spent));
            work.context.into_iter().for_each(|context| self.pool.give_back(context));
        }
        if result.verdict == Verdict::Pending { last } else { result.estimate() }
    }
}
