//! The formulas of a brain that are evaluated by column, as a list of steps over whole columns.

use std::collections::{BTreeMap, HashMap};

use smallvec::SmallVec;

use super::{Input, Project};
use crate::decide::{Brain, Choice, Column, Condition, Kind, NodeIndex};
use crate::formula::{Expr, Formula, Op, Slot, Watch};

/// Beyond this many steps, most would belong to branches that a think never visits.
const MAX_STEPS: usize = 4096;

/// Where an operand comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Source {
    Constant(f32),
    /// One of the agent's own columns.
    Own(u32),
    /// A column that an earlier step filled.
    Sheet(u32),
}

#[derive(Clone, Debug)]
pub(crate) enum Work {
    Emotion(u32),
    /// An input that is read one agent at a time.
    Gather(Slot),
    Apply(Op, SmallVec<[Source; 3]>),
}

#[derive(Clone, Debug)]
pub(crate) struct SheetStep {
    pub work: Work,
    /// Never one of its own sources.
    pub into: u32,
    /// Whether it ends a formula, whose result must be finite.
    pub is_result: bool,
}

/// A decision that can be confirmed from the columns alone, without walking the tree.
#[derive(Clone, Debug)]
pub(crate) enum Check {
    Condition(Column),
    Choose {
        node: NodeIndex,
        momentum: f32,
        /// Its tactics by rank, the highest first.
        ranks: Vec<Vec<Contender>>,
    },
}

/// A tactic of a `Choose` that is checked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contender {
    /// Among the choices.
    pub position: f32,
    pub score: Column,
    pub bar: Column,
    pub ends: Column,
}

fn by_rank(choices: &[Choice]) -> Vec<Vec<Contender>> {
    let mut ranks = BTreeMap::<_, Vec<_>>::new();
    for (position, &Choice { rank, score, bar, ends, .. }) in choices.iter().enumerate() {
        ranks.entry(rank).or_default().push(Contender { position: position as f32, score, bar, ends });
    }
    ranks.into_values().rev().collect()
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sheet {
    pub steps: Vec<SheetStep>,
    pub column_count: usize,
    /// The agent's own columns that the steps read.
    pub own_columns: Vec<u32>,
    pub reads_emotions: bool,
    /// Whether it works out matrix rows or other named values.
    pub reads_derived: bool,
    /// A node knows its check by the bit of its position here.
    pub checks: Vec<Check>,
}

#[derive(Default)]
pub(crate) struct SheetBuilder {
    sheet: Sheet,
    inputs: HashMap<Slot, Source>,
    constants: HashMap<u32, Column>,
    /// Columns whose value has been used. Filling them again keeps the sheet within the processor's first cache.
    spare: Vec<u32>,
}

impl SheetBuilder {
    /// The column for this formula, if its result is the same wherever in a think it is read.
    pub(crate) fn column(&mut self, project: &Project, expr: &Expr) -> Column {
        let is_too_long = self.sheet.steps.len() + expr.formula.ops().len() > MAX_STEPS;
        if expr.watch.overlaps(Watch::TARGET | Watch::SEARCH | Watch::ARGUMENTS) || is_too_long {
            return Column::NONE;
        }
        let constant = expr.formula.as_constant().map(f32::to_bits);
        if let Some(&column) = constant.and_then(|bits| self.constants.get(&bits)) {
            return column;
        }
        let column = Column(self.formula(project, &expr.formula));
        self.constants.extend(constant.map(|bits| (bits, column)));
        column
    }

    /// Gives a check to each condition and each `Choose` that is wholly in the columns.
    pub(crate) fn add_checks(&mut self, brain: &mut Brain) {
        let mut add = |check| {
            let bit = 1_u32.checked_shl(self.sheet.checks.len() as u32).unwrap_or(0);
            self.sheet.checks.extend((bit != 0).then_some(check));
            bit
        };
        for (index, node) in brain.nodes.iter_mut().enumerate() {
            let conditions: [Option<&mut Condition>; 2] = match &mut node.kind {
                Kind::Check(test) => [Some(test), None],
                Kind::When(tests) => [Some(&mut tests.0), tests.1.as_mut()],
                Kind::Choose(choose) => {
                    let in_columns = choose.choices.iter().all(|choice| {
                        choice.targets.is_none() && ![choice.score, choice.bar, choice.ends].contains(&Column::NONE)
                    });
                    let momentum = choose
                        .momentum
                        .formula
                        .as_constant()
                        .filter(|_| in_columns && choose.among.is_none() && !choose.is_step);
                    choose.check = momentum.map_or(0, |momentum| {
                        add(Check::Choose { node: index, momentum, ranks: by_rank(&choose.choices) })
                    });
                    continue;
                }
                _ => continue,
            };
            for condition in conditions.into_iter().flatten().filter(|condition| condition.column != Column::NONE) {
                condition.check = add(Check::Condition(condition.column));
            }
        }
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
    fn formula(&mut self, project: &Project, formula: &Formula) -> u32 {
        // The flag says that the source is a column that nothing else reads.
        let result = formula.fold(|op, operands: std::vec::Drain<'_, (Source, bool)>| match op {
            Op::Constant(value) => (Source::Constant(value), false),
            Op::Read(slot) => (self.input(project, slot), false),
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

    fn input(&mut self, project: &Project, slot: Slot) -> Source {
        if let Some(&known) = self.inputs.get(&slot) {
            return known;
        }
        let source = Source::Sheet(match project.inputs[slot.index()] {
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
                self.formula(project, &project.derived[derived as usize].formula)
            }
            _ => self.push(Work::Gather(slot)),
        });
        self.inputs.insert(slot, source);
        source
    }
}
