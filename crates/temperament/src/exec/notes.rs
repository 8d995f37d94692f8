//! What a node says of itself to the tracer. With `()` as the tracer, none of it is worked out.

use super::describe::Describer;
use super::executor::Executor;
use super::status::Status;
use super::trace::{Note, Tracer};
use crate::definitions::{Condition, NodeId};
use crate::report::FormulaReport;

impl<T: Tracer> Executor<'_, T> {
    #[inline(always)]
    pub(crate) fn trace(&mut self, node: NodeId, note: impl FnOnce(&mut Self) -> Note) {
        if T::IS_ON {
            let note = note(self);
            self.tracer.note(node, note);
        }
    }

    /// Reads a condition on which the node's branch depends.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn test(&mut self, node: NodeId, condition: &Condition) -> bool {
        let holds = self.holds(condition) != self.is_waived(node);
        self.trace(node, |executor| Note::Tested { holds, test: executor.describer().formula(&condition.expr) });
        holds
    }

    #[inline(always)]
    fn is_waived(&self, node: NodeId) -> bool {
        T::IS_ON && self.scratch.waived.contains(&node)
    }

    /// Says what lets the node's branch through, where that is no formula.
    #[inline(always)]
    pub(crate) fn let_through(&mut self, node: NodeId, why: &str) {
        let test = || FormulaReport { formula: why.to_owned(), value: 1.0, inputs: Vec::new() };
        self.trace(node, |_| Note::Tested { holds: true, test: test() });
    }

    #[inline(always)]
    pub(crate) fn is_traced(&self) -> bool {
        T::IS_ON
    }

    /// The failure of a guard that keeps its branch out. Explanations list `why` among the conditions.
    #[inline(always)]
    pub(crate) fn refuse(&mut self, node: NodeId, why: impl FnOnce(&Self) -> String) -> Status {
        if self.is_waived(node) && self.brain.children(node).count() == 1 {
            return self.tick(node + 1);
        }
        self.trace(node, |executor| Note::Refused(why(executor)));
        Status::Failure
    }

    /// Whether the failure of this node has come from one below it that was turned away.
    pub(crate) fn was_turned_away(&self, node: NodeId) -> bool {
        self.turned_away.is_some_and(|below| (node..self.brain.end(node)).contains(&below))
    }

    /// The failure of a node that has tried and found no way.
    #[inline(always)]
    pub(crate) fn fail(&mut self, node: NodeId, why: impl FnOnce(&Self) -> String) -> Status {
        self.trace(node, |executor| Note::Failed(why(executor)));
        Status::Failure
    }

    pub(crate) fn describer(&self) -> Describer<'_> {
        let thinker = &self.thinker;
        let (scheduler, arguments) = (thinker.scheduler, &thinker.scratch.frame[..]);
        Describer { view: thinker.view(), scheduler, target: thinker.target, at: None, arguments }
    }
}
