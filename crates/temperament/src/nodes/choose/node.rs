//! What a `Choose` means.

use super::check::{NO_TACTIC, add_choice_check, confirm_choice};
use super::definition::{Choice, Choose, Word};
use super::report::report_choice;
use super::running::halt_tactic;
use crate::commands::StopReason;
use crate::compile::{Endings, Review, SheetBuilder};
use crate::definitions::{Brain, CLOSED, NodeId, NodeStatus, Project, Shape, TacticKind};
use crate::exec::{Executor, Note, Status, Tracer};
use crate::formula::{LANES, Lanes};
use crate::nodes::node::Node;
use crate::persist::{NodeSaver, SavedNode};

impl Node for Choose {
    fn shape(&self, _: &Project) -> Shape {
        if self.timed {
            let deadlines = &[Word::Deadline as usize, Word::CommittedUntil as usize];
            Shape {
                memory: Word::COUNT,
                deadlines,
                target_word: Some(Word::Target as usize),
                waits: true,
                ..Shape::GUARD
            }
        } else {
            Shape { memory: 1, waits: true, ..Shape::GUARD }
        }
    }

    fn endings(&self, review: &mut Review, _: NodeId) -> Endings {
        self.choices.iter().for_each(|choice| review_tactic(review, choice, self.is_step));
        Endings::ANY
    }

    fn label(&self, _: &Project) -> Option<String> {
        None
    }

    fn tick(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status {
        let outer = executor.thinker.target();
        let check = if executor.sheet.is_empty() { 0 } else { self.check };
        if self.checks_columns && !executor.sheet.is_empty() {
            executor.thinker.dependencies.checked_mask |= self.mask;
        } else {
            executor.thinker.dependencies.note_columns(self.mask, check, false);
        }
        if !self.progress.is_empty() {
            self.note_progress(executor, node);
        }
        if !self.is_step {
            executor.trace(node, |executor| Note::Choice(report_choice(self, executor, node)));
        }
        let status = self.choose(executor, node, outer);
        executor.thinker.aim(outer);
        status
    }

    fn halt(&self, executor: &mut Executor<impl Tracer>, node: NodeId, reason: StopReason) -> Status {
        match self.current(executor, node) {
            Some(current) => halt_tactic(executor, node, current, reason),
            None => executor.halt_below(node, reason),
        }
    }

    fn add_checks(&mut self, sheet: &mut SheetBuilder, node: NodeId) {
        add_choice_check(self, sheet, node);
    }

    #[inline(always)]
    fn decision(&self, brain: &Brain, statuses: &[NodeStatus], node: NodeId) -> f32 {
        let running = statuses[node].child_of(node).and_then(|child| brain.nodes[child].choice);
        running.map_or(NO_TACTIC, |position| position as f32)
    }

    #[inline(always)]
    fn confirm(&self, columns: &[Lanes], decisions: &Lanes, upset: &mut [u32; LANES]) {
        confirm_choice(self, columns, decisions, upset);
    }

    /// It counts its swaps even between tactics. Its other words belong to the running one.
    fn save(&self, saver: &mut NodeSaver, node: NodeId, saved: &mut SavedNode) {
        let (brain, status) = (saver.brain(), saver.statuses[node]);
        let swaps = saver.memory[brain.words(node)][Word::Swaps as usize];
        let runs_a_tactic = status.child_of(node).is_some_and(|child| brain.nodes[child].choice.is_some());
        if !runs_a_tactic && (status != NodeStatus::IDLE || swaps != 0) {
            saved.memory = vec![swaps];
        }
    }
}

fn review_tactic(review: &mut Review, choice: &Choice, is_step: bool) {
    let tactics = &review.compiler.project.tactics;
    let (tactic, name) = (&tactics[choice.tactic], tactics.name(choice.tactic).clone());
    let can_be_ended = review.bounds(&tactic.ends).may_be_true() || tactic.timeout.is_some();
    let (bar, span) = (review.bounds(&tactic.bar).low, tactic.span);
    // An offer with a weight of 0 is for plans alone.
    let is_for_plans =
        is_step || (matches!(tactic.kind, TacticKind::Offer(_)) && review.bounds(&tactic.weight).high == 0.0);
    let never_starts = !is_for_plans && (bar == CLOSED || review.bounds(&tactic.score).high <= bar);
    if review.endings[choice.node].endless && !can_be_ended {
        review.warn(
            span,
            format!("the tactic `{name}` has no way to end"),
            "give it an `exit`, a `when` or a `timeout`",
        );
    }
    if never_starts {
        let help = "its `when` never holds, its `exit` always does, or its score cannot pass its threshold";
        review.warn(span, format!("the tactic `{name}` can never start"), help);
    }
}
