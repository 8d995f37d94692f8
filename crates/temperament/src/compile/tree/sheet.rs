//! Turning formulas into steps over whole columns.

use std::collections::{HashMap, HashSet};

use crate::compile::compiler::Compiler;
use crate::definitions::{
    Column, ColumnCheck, Condition, Input, Owner, Project, Sheet, SheetStep, Source, TargetSheet, Work,
};
use crate::formula::{DirtyMask, Expr, Formula, Op, Slot, ValueExpr};
use crate::value::{TacticIndex, ValueType};

/// Beyond this many steps, most would belong to branches that a think never visits.
const MAX_STEPS: usize = 4096;
/// They are worked out for every agent, whichever branch it is in, and take checks from dearer columns.
const MOST_CHEAP_COLUMNS: usize = 16;
const MOST_CHEAP_OPERATIONS: usize = 12;

/// For a sheet over targets, whether a slot differs between them. `None` for a sheet over agents.
type Varies<'v> = Option<&'v dyn Fn(Slot) -> bool>;

/// `None` where it would search, or be too long.
pub(crate) fn target_sheet(compiler: &mut Compiler, tactic: TacticIndex) -> Option<TargetSheet> {
    let (project, summaries) = (&compiler.project, &compiler.slots.summaries);
    let formulas = [&project.tactics[tactic].score, &project.tactics[tactic].bar];
    let is_too_long = formulas.iter().any(|expr| expr.formula.ops().len() > MAX_STEPS);
    if is_too_long
        || compiler.cache_operations == 0
        || formulas.iter().any(|expr| expr.mask.overlaps(DirtyMask::SEARCH))
    {
        return None;
    }
    let (mut builder, varies) =
        (SheetBuilder::default(), |slot: Slot| summaries[slot.index()].mask.overlaps(DirtyMask::TARGET));
    let [score, bar] = formulas.map(|expr| Column(builder.formula(project, &expr.formula, Some(&varies))));
    let sheet = builder.finish();
    compiler.cache_operations = compiler.cache_operations.saturating_sub(4 * sheet.steps.len());
    (sheet.steps.len() <= MAX_STEPS).then_some(TargetSheet { sheet, score, bar })
}

#[derive(Default)]
pub(crate) struct SheetBuilder {
    sheet: Sheet,
    inputs: HashMap<Slot, Source>,
    constants: HashMap<u32, Column>,
    constant_columns: HashSet<u32>,
    cheap_columns: usize,
    /// The column of each argument that is simply an input.
    arguments: HashMap<Slot, Column>,
    /// Columns whose value has been used. Filling them again keeps the sheet within the processor's first cache.
    spare: Vec<u32>,
}

impl SheetBuilder {
    /// The column for this formula, if its result is the same wherever in a think it is read.
    pub(crate) fn column(&mut self, project: &Project, expr: &Expr) -> Column {
        let column = self.any_column(project, expr);
        self.sheet.is_dear |= column != Column::NONE;
        column
    }

    /// The same for a short formula of the agent's own keys, whose column only serves to confirm decisions.
    pub(crate) fn cheap_column(&mut self, project: &Project, expr: &Expr) -> Column {
        let is_own = |slot: Slot| matches!(project.inputs[slot.index()], Input::Own(_));
        let is_cheap = expr.formula.ops().len() <= MOST_CHEAP_OPERATIONS && expr.formula.slots().all(is_own);
        if !is_cheap || expr.formula.as_constant().is_some() || self.cheap_columns == MOST_CHEAP_COLUMNS {
            return Column::NONE;
        }
        self.cheap_columns += 1;
        self.any_column(project, expr)
    }

    fn any_column(&mut self, project: &Project, expr: &Expr) -> Column {
        let is_too_long = self.sheet.steps.len() + expr.formula.ops().len() > MAX_STEPS;
        if expr.mask.overlaps(DirtyMask::TARGET | DirtyMask::SEARCH | DirtyMask::ARGUMENTS) || is_too_long {
            return Column::NONE;
        }
        let constant = expr.formula.as_constant().map(f32::to_bits);
        if let Some(&column) = constant.and_then(|bits| self.constants.get(&bits)) {
            return column;
        }
        let column = Column(self.formula(project, &expr.formula, None));
        self.constant_columns.extend(constant.map(|_| column.0));
        self.constants.extend(constant.map(|bits| (bits, column)));
        column
    }

    /// Gives the check's bit in a think's `checked` mask, or 0 once all 32 are taken.
    pub(crate) fn add_check(&mut self, check: ColumnCheck) -> u32 {
        if let Some(known) = self.sheet.checks.iter().position(|known| *known == check) {
            return 1 << known;
        }
        let bit = 1_u32.checked_shl(self.sheet.checks.len() as u32).unwrap_or(0);
        self.sheet.checks.extend((bit != 0).then_some(check));
        bit
    }

    pub(crate) fn checks_left(&self) -> usize {
        u32::BITS as usize - self.sheet.checks.len()
    }

    /// Whether it is a column, and not that of a constant.
    pub(crate) fn varies(&self, column: Column) -> bool {
        column != Column::NONE && !self.constant_columns.contains(&column.0)
    }

    /// Gives a condition a check, if it has a column.
    pub(crate) fn check_condition(&mut self, condition: &mut Condition) {
        if condition.column != Column::NONE {
            condition.check = self.add_check(ColumnCheck::Condition(condition.column));
            self.sheet.conditions |= condition.check;
        }
    }

    /// The column of an argument that is one of the agent's own numbers. Any other would be worked out for every agent,
    /// whichever action it runs.
    pub(crate) fn argument(&mut self, project: &Project, argument: &ValueExpr) -> Option<Column> {
        let ([part], ValueType::Number | ValueType::Bool) = (&argument.parts[..], argument.value_type) else {
            return None;
        };
        let [Op::Read(slot)] = *part.formula.ops() else { return None };
        if !self.arguments.contains_key(&slot) {
            let column = self.cheap_column(project, part);
            self.arguments.insert(slot, column);
        }
        self.arguments.get(&slot).copied().filter(|&column| column != Column::NONE)
    }

    pub(crate) fn finish(mut self) -> Sheet {
        self.sheet.own_columns.sort_unstable();
        self.sheet.own_columns.dedup();
        self.sheet
    }

    fn push(&mut self, work: Work) -> u32 {
        let into = self.spare.pop().unwrap_or_else(|| {
            self.sheet.column_count += 1;
            self.sheet.column_count as u32 - 1
        });
        self.sheet.steps.push(SheetStep { work, into, is_result: false });
        into
    }

    /// Adds a formula's steps. Its result has a column to itself from then on.
    fn formula(&mut self, project: &Project, formula: &Formula, varies: Varies) -> u32 {
        // The flag says that the source is a column that nothing else reads.
        let result = formula.fold(|op, operands: std::vec::Drain<'_, (Source, bool)>| match op {
            Op::Constant(value) => (Source::Constant(value), false),
            Op::Read(slot) => (self.input(project, slot, varies), false),
            _ => {
                let into = self.push(Work::Apply(op, operands.as_slice().iter().map(|(source, _)| *source).collect()));
                self.spare.extend(
                    operands.filter_map(
                        |operand| if let (Source::Sheet(used), true) = operand { Some(used) } else { None },
                    ),
                );
                (Source::Sheet(into), true)
            }
        });
        let column = match result {
            (Source::Sheet(column), false) => return column,
            (Source::Sheet(column), true) => column,
            (source, _) => self.push(Work::Apply(Op::Constant(0.0), [source].into_iter().collect())),
        };
        self.sheet.steps.last_mut().into_iter().for_each(|last| last.is_result = true);
        column
    }

    fn input(&mut self, project: &Project, slot: Slot, varies: Varies) -> Source {
        if let Some(&known) = self.inputs.get(&slot) {
            return known;
        }
        let source = Source::Sheet(match project.inputs[slot.index()] {
            _ if varies.is_some_and(|varies| !varies(slot)) => self.push(Work::Same(slot)),
            Input::Shared(Owner::Entity(holder), column) if project.inputs[holder.index()] == Input::Target => {
                self.push(Work::Field(column))
            }
            Input::Own(column) => {
                self.sheet.own_columns.push(column);
                return Source::Own(column);
            }
            Input::Emotion(emotion) => {
                self.sheet.own_columns.extend(project.emotions[emotion as usize].columns().map(|column| column as u32));
                self.sheet.reads_emotions = true;
                self.push(Work::Emotion(emotion))
            }
            Input::Derived(derived) => {
                self.sheet.reads_derived = true;

                self.formula(project, &project.derived[derived as usize].formula, varies)
            }
            _ => self.push(Work::Gather(slot)),
        });
        self.inputs.insert(slot, source);
        source
    }
}
