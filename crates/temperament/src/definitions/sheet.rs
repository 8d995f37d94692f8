//! The formulas of a brain that are evaluated by column, in the order of their dependencies.

use std::collections::HashMap;

use super::{Input, Project};
use crate::decide::Column;
use crate::formula::{Expr, Formula, Slot, Watch};

/// Beyond this many columns, most would belong to branches that a think never visits.
const MAX_STEPS: usize = 1024;

/// What a slot of a sheet's formula reads.
#[derive(Clone, Copy)]
pub(crate) enum SheetSlot {
    Own(usize),
    Step(usize),
}

impl SheetSlot {
    #[inline(always)]
    pub(crate) fn of(slot: Slot) -> Self {
        if slot.0 & 1 == 0 { Self::Own(slot.index() / 2) } else { Self::Step(slot.index() / 2) }
    }
}

/// Fills one column.
#[derive(Clone, Debug)]
pub(crate) enum SheetStep {
    Emotion(u32),
    /// An input that is read one agent at a time.
    Gather(Slot),
    Formula(Formula),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sheet {
    pub steps: Vec<SheetStep>,
}

#[derive(Default)]
pub(crate) struct SheetBuilder {
    sheet: Sheet,
    inputs: HashMap<Slot, Slot>,
    constants: HashMap<u32, Column>,
}

impl SheetBuilder {
    /// The column for this formula, if its result is the same wherever in a think it is read.
    pub(crate) fn column(&mut self, project: &Project, expr: &Expr) -> Column {
        if expr.watch.overlaps(Watch::TARGET | Watch::SEARCH | Watch::ARGUMENTS) || self.sheet.steps.len() >= MAX_STEPS
        {
            return Column::NONE;
        }
        let constant = expr.formula.as_constant().map(f32::to_bits);
        if let Some(&column) = constant.and_then(|bits| self.constants.get(&bits)) {
            return column;
        }
        let step = self.rewrite(project, &expr.formula);
        let column = Column(self.push(step));
        self.constants.extend(constant.map(|bits| (bits, column)));
        column
    }

    pub(crate) fn finish(self) -> Sheet {
        self.sheet
    }

    fn push(&mut self, step: SheetStep) -> u32 {
        self.sheet.steps.push(step);
        self.sheet.steps.len() as u32 - 1
    }

    fn rewrite(&mut self, project: &Project, formula: &Formula) -> SheetStep {
        SheetStep::Formula(formula.substitute(|slot| Formula::read(self.input(project, slot))))
    }

    fn input(&mut self, project: &Project, slot: Slot) -> Slot {
        if let Some(&known) = self.inputs.get(&slot) {
            return known;
        }
        let step = match project.inputs[slot.index()] {
            Input::Own(column) => return Slot(2 * column),
            Input::Emotion(emotion) => SheetStep::Emotion(emotion),
            Input::Derived(derived) => self.rewrite(project, &project.derived[derived as usize].formula),
            _ => SheetStep::Gather(slot),
        };
        let rewritten = Slot(2 * self.push(step) + 1);
        self.inputs.insert(slot, rewritten);
        rewritten
    }
}
