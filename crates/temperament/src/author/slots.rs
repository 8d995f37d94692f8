//! Giving each input a slot, and summing up what a formula reads through them.

use std::collections::{BTreeSet, HashMap};

use super::compiler::Compiler;
use crate::definitions::{AgeRead, Input, Owner};
use crate::formula::{Binary, Expr, Formula, Interval, Op, Slot, Watch};
use crate::source::Span;

/// The most operations in a formula with every value and curve that it reads written out.
pub(super) const MAX_OPERATIONS: usize = 1 << 20;

/// What is known at load time about a slot or a formula, through everything that it reads.
#[derive(Clone, Debug)]
pub(super) struct Summary {
    pub watch: Watch,
    pub bounds: Interval,
    pub operations: usize,
    pub depth: usize,
    pub searches: BTreeSet<Slot>,
    pub emotions: BTreeSet<u32>,
}

impl Summary {
    pub(super) fn leaf(watch: Watch, bounds: Interval) -> Self {
        Self { watch, bounds, operations: 0, depth: 0, searches: BTreeSet::new(), emotions: BTreeSet::new() }
    }
}

#[derive(Default)]
pub(super) struct Slots {
    by_input: HashMap<Input, Slot>,
    pub summaries: Vec<Summary>,
    /// For each `age` slot, the age past which no formula's result changes.
    horizons: HashMap<Slot, f32>,
}

impl Compiler<'_> {
    pub(super) fn slot(&mut self, input: Input, mut summary: Summary) -> Slot {
        *self.slots.by_input.entry(input).or_insert_with(|| {
            let slot = Slot(self.project.inputs.len() as u32);
            match input {
                Input::PlanCost(_) | Input::RouteCost(_) => summary.searches.extend([slot]),
                Input::Emotion(emotion) => summary.emotions.extend([emotion]),
                _ => {}
            }
            self.project.inputs.push(input);
            self.slots.summaries.push(summary);
            slot
        })
    }

    pub(super) fn input(&mut self, input: Input, watch: Watch, bounds: Interval) -> Formula {
        Formula::read(self.slot(input, Summary::leaf(watch, bounds)))
    }

    pub(super) fn bounds(&self, formula: &Formula) -> Interval {
        formula.bounds(|slot| self.slots.summaries[slot.index()].bounds)
    }

    pub(super) fn summarize(&self, formula: &Formula) -> Summary {
        let mut summary = Summary::leaf(Watch::NOTHING, self.bounds(formula));
        summary.operations = formula.ops().len();
        for read in formula.slots().map(|slot| &self.slots.summaries[slot.index()]) {
            summary.watch |= read.watch;
            summary.operations = summary.operations.saturating_add(read.operations);
            summary.depth = summary.depth.max(read.depth);
            summary.searches.extend(&read.searches);
            summary.emotions.extend(&read.emotions);
        }
        summary
    }

    /// A formula that a decision reads.
    pub(super) fn decisive_expr(&mut self, formula: Formula, span: Span) -> Expr {
        for emotion in self.summarize(&formula).emotions {
            self.project.emotions[emotion as usize].decisive = true;
        }
        self.plain_expr(formula, span)
    }

    pub(super) fn plain_expr(&mut self, formula: Formula, span: Span) -> Expr {
        let summary = self.summarize(&formula);
        if summary.operations > MAX_OPERATIONS {
            self.too_large::<()>(span);
            return Expr::constant(0.0);
        }
        self.searches_read += usize::from(!summary.searches.is_empty());
        if summary.watch.overlaps(Watch::AGES) {
            self.note_horizons(formula.ops());
        }
        Expr { formula, watch: summary.watch, span, searches: summary.searches.into_iter().collect() }
    }

    pub(super) fn too_large<T>(&mut self, span: Span) -> Option<T> {
        let limit = format!("more than {MAX_OPERATIONS} operations, which is the limit");
        self.error(span, format!("written out with the values and curves that it reads, this formula has {limit}"))
    }

    /// An age that is only compared with constants stops mattering once it has passed them all.
    fn note_horizons(&mut self, ops: &[Op]) {
        use Binary::{Greater, GreaterOrEqual, Less, LessOrEqual};
        for (position, op) in ops.iter().enumerate() {
            let Op::Read(slot) = *op else { continue };
            if matches!(self.project.inputs[slot.index()], Input::Age(..)) {
                let horizon = match ops[position + 1..] {
                    [Op::Constant(limit), Op::Binary(Less | LessOrEqual | Greater | GreaterOrEqual), ..] => limit,
                    _ => f32::INFINITY,
                };
                let known = self.slots.horizons.entry(slot).or_insert(horizon);
                *known = known.max(horizon);
            }
        }
    }

    pub(super) fn finish_slots(&mut self) {
        for (index, input) in self.project.inputs.iter().enumerate() {
            let slot = Slot(index as u32);
            if let (Input::Age(owner, _), Some(&horizon)) = (input, self.slots.horizons.get(&slot))
                && !matches!(owner, Owner::Entity(_))
            {
                let key = self.slots.summaries[index].watch.without(Watch::AGES);
                self.project.ages.push(AgeRead { slot, key, horizon });
            }
        }
    }
}
