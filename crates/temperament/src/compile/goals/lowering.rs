//! Rewriting a project's formulas over the terms of a search about things.

use std::collections::HashMap;

use super::variation::{BY_IT, BY_PICK, BY_TARGET, Column, PLANNED, Variation, stored};
use crate::compile::compiler::Compiler;
use crate::compile::hoist::{Part, hoist};
use crate::definitions::{Anatomy, Dissect, Input, KeyList, Owner, Reading, Scope, ThingProbe, ThingProblem};
use crate::formula::{DirtyMask, Expr, Formula, Op, Slot};
use crate::plan::{List, MOST_PICKS, TARGET, Term};
use crate::source::{Fault, Span};

pub(super) struct Lowering<'l, 'a> {
    pub compiler: &'l mut Compiler<'a>,
    pub variation: &'l Variation,
    pub problem: ThingProblem,
    /// All that has been lowered reads.
    pub mask: DirtyMask,
    /// Of the formula at hand, for faults.
    pub span: Span,
    terms: HashMap<Slot, Slot>,
    /// The position of each probe in its table, by that table and its reading.
    probes: HashMap<(Table, String), u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Table {
    Facts,
    Constants,
    Attributes,
}

impl<'l, 'a> Lowering<'l, 'a> {
    pub(super) fn new(compiler: &'l mut Compiler<'a>, variation: &'l Variation) -> Self {
        let (problem, mask, span) = (ThingProblem::default(), DirtyMask::ENTITIES, Span::default());
        let mut lowering =
            Self { compiler, variation, problem, mask, span, terms: HashMap::new(), probes: HashMap::new() };
        (0..4).for_each(|part| _ = lowering.column((Scope::Entity, part)));
        lowering
    }

    pub(super) fn expr(&mut self, expr: &Expr) -> Formula {
        self.span = expr.span;
        self.lower(&expr.formula)
    }

    pub(super) fn lower(&mut self, formula: &Formula) -> Formula {
        let (variation, summaries) = (self.variation, &self.compiler.slots.summaries);
        self.mask = formula.slots().fold(self.mask, |mask, slot| mask | summaries[slot.index()].mask);
        hoist(
            formula,
            |slot| variation.flags(slot) != 0,
            |part| match part {
                Part::Varied(slot) => self.term_for(slot),
                Part::Fixed(formula) => self.constant(Reading::Formula(formula)),
            },
        )
    }

    fn add(&mut self, term: Term) -> Slot {
        self.problem.domain.terms.push(term);
        Slot(self.problem.domain.terms.len() as u32 - 1)
    }

    fn probe(&mut self, table: Table, reading: Reading) -> u32 {
        let probes = match table {
            Table::Facts => &mut self.problem.facts,
            Table::Constants => &mut self.problem.constants,
            Table::Attributes => &mut self.problem.attributes,
        };
        let name = match &reading {
            Reading::Taken(at) => at.parts.iter().map(|part| format!("{:?}", part.formula)).collect(),
            other => format!("{other:?}"),
        };
        *self.probes.entry((table, name)).or_insert_with(|| {
            probes.push(ThingProbe { reading, holds_entity: false, only_prices: true });
            probes.len() as u32 - 1
        })
    }

    /// The position of a column among the facts, or for a field among the attributes.
    pub(super) fn column(&mut self, (scope, column): Column) -> u32 {
        self.probe(
            if scope == Scope::Entity { Table::Attributes } else { Table::Facts },
            Reading::Column(scope, column),
        )
    }

    pub(super) fn constant(&mut self, reading: Reading) -> Slot {
        let constant = self.probe(Table::Constants, reading);
        self.add(Term::Constant(constant))
    }

    /// A reading of the entity that this lowered formula gives.
    pub(super) fn attribute(&mut self, holder: Formula, reading: Reading) -> Slot {
        let column = self.probe(Table::Attributes, reading);
        self.add(Term::Attribute { holder, column })
    }

    pub(super) fn target(&mut self) -> Formula {
        Formula::read(self.add(Term::Variable(TARGET)))
    }

    /// The list with this column. A field's needs the slot of its entity.
    pub(super) fn list(&mut self, column: Column, holder: Option<Slot>, is_read: bool) -> List {
        let key = self.variation.lists[&column];
        let Some(holder) = holder else {
            let lists = &mut self.problem.key_lists;
            let position = lists.iter().position(|list| list.key == key).unwrap_or(lists.len());
            lists.extend((position == lists.len()).then_some(KeyList { key, is_read }));
            lists[position].is_read |= is_read;
            self.mask |= self.compiler.project.keys[key].mask;
            return List::Key(position as u32);
        };
        let (lists, list) = (&mut self.problem.field_lists, self.compiler.project.fields[key].list.unwrap_or_default());
        let index = lists.iter().position(|&other| other == list).unwrap_or(lists.len());
        lists.extend((index == lists.len()).then_some(list));
        List::Field { index: index as u32, holder: self.lower(&Formula::read(holder)) }
    }

    /// The list whose length this slot holds.
    pub(super) fn list_at(&mut self, length: Slot, is_read: bool) -> Option<List> {
        let (column, holder) = stored(self.compiler.project.inputs[length.index()])?;
        self.variation.lists.contains_key(&column).then(|| self.list(column, holder, is_read))
    }

    fn term_for(&mut self, slot: Slot) -> Slot {
        if let Some(&known) = self.terms.get(&slot) {
            return known;
        }
        let input = self.compiler.project.inputs[slot.index()];
        let term = match (input, stored(input)) {
            _ if let Some(list) = self.list_at(slot, true) => Term::Length(list),
            (_, Some((column, None))) => Term::Fact(self.column(column)),
            (_, Some((column, Some(holder)))) => {
                Term::Attribute { holder: self.lower(&Formula::read(holder)), column: self.column(column) }
            }
            (Input::Derived(derived), _) => {
                Term::Value(self.lower(&self.compiler.project.derived[derived as usize].formula.clone()))
            }
            (Input::Target, _) => Term::Variable(TARGET),
            (Input::It, _) => Term::It,
            (Input::Argument(index, _), _) if (index as usize) < MOST_PICKS => Term::Variable(index as usize),
            _ => self.feature(slot, input).unwrap_or(Term::Value(Formula::constant(0.0))),
        };
        let term = self.add(term);
        self.terms.insert(slot, term);
        term
    }

    /// Anything else that is said of one entity becomes an attribute, by way of the same input about `it`.
    fn feature(&mut self, slot: Slot, mut input: Input) -> Option<Term> {
        let it = self.compiler.read_it(self.span).parts[0].slots().next()?;
        let anatomy = match &mut input {
            Input::Age(Owner::Entity(holder), _) => Anatomy::Member(holder),
            Input::Feature(feature) => feature.dissect(),
            _ => Anatomy::Leaf,
        };
        let holder = match anatomy {
            Anatomy::Leaf => return None,
            Anatomy::Member(holder) => Formula::read(std::mem::replace(holder, it)),
            Anatomy::Fold { reduction, list, operand } => {
                let argument = self.compiler.project.operands[operand as usize].formula.clone();
                return Some(Term::Fold {
                    reduction,
                    list: self.list_at(list.length, true)?,
                    argument: self.lower(&argument),
                });
            }
            Anatomy::Operands(first, count) => {
                let mut operands = self.compiler.project.operands[*first as usize..][..count as usize].to_vec();
                let holder = match &mut operands[..] {
                    [entity] => std::mem::replace(&mut entity.formula, Formula::read(it)),
                    several => match self.about_one_entity(several) {
                        Some(holder) => Formula::read(holder),
                        None => return self.unforeseen(slot, &operands[0]),
                    },
                };
                *first = self.compiler.project.operands.len() as u32;
                self.compiler.project.operands.extend(operands);
                holder
            }
        };
        let twin = self.compiler.slot(input, self.compiler.slots.summaries[slot.index()].clone());
        let column = self.probe(Table::Attributes, Reading::Formula(Formula::read(twin)));
        Some(Term::Attribute { holder: self.lower(&holder), column })
    }

    /// If all that varies in these formulas is the lasting fields of one entity, gives its slot, and has them read
    /// those of `it` instead.
    pub(super) fn about_one_entity(&mut self, exprs: &mut [Expr]) -> Option<Slot> {
        let (variation, mut entity, mut twins) = (self.variation, None, HashMap::new());
        for slot in exprs.iter().flat_map(|expr| expr.formula.slots()).filter(|&slot| variation.flags(slot) != 0) {
            let (column, holder) = stored(self.compiler.project.inputs[slot.index()])?;
            if variation.is_written(column) || *entity.get_or_insert(holder?) != holder? {
                return None;
            }
            let it = self.compiler.read_it(self.span).parts[0].slots().next()?;
            let summary = self.compiler.slots.summaries[slot.index()].clone();
            twins.insert(slot, self.compiler.slot(Input::Shared(Owner::Entity(it), column.1), summary));
        }
        for expr in exprs {
            expr.formula = expr.formula.substitute(|slot| Formula::read(twins.get(&slot).copied().unwrap_or(slot)));
        }
        entity
    }

    /// A call that the search cannot work out for a planned state.
    fn unforeseen(&mut self, slot: Slot, call: &Expr) -> Option<Term> {
        let flags = self.variation.flags(slot);
        if flags & (BY_PICK | BY_IT) != 0 {
            let fault = Fault::error(call.span, "a plan can work this out only for the position of one entity");
            return self.compiler.report(fault.help("test it in the action's `body`, or have the game set a field"));
        }
        if flags & PLANNED != 0 {
            let fault = Fault::warning(call.span, "a plan reads this as it is when its search begins");
            self.compiler.faults.push(fault.help("the plan is checked again before each step"));
        }
        let reading = Reading::Formula(Formula::read(slot));
        let term = if flags & BY_TARGET == 0 {
            self.constant(reading)
        } else {
            let target = self.target();
            self.attribute(target, reading)
        };
        Some(Term::Value(Formula::read(term)))
    }

    /// What a condition asks about, as a formula names it.
    pub(super) fn subjects_of(&self, condition: &Formula, picks: &[&str]) -> String {
        let mut names: Vec<String> = Vec::new();
        for op in condition.ops() {
            let name = if let Op::Read(slot) = *op { self.name_of(slot, picks) } else { None };
            names.extend(name.filter(|name| !names.contains(name)));
        }
        names.join(" with ")
    }

    fn name_of(&self, slot: Slot, picks: &[&str]) -> Option<String> {
        let project = &self.compiler.project;
        Some(match project.inputs[slot.index()] {
            _ if let Some(&key) = project.slot_keys.get(&slot) => project.written_name(key).to_owned(),
            Input::Target => "target".to_owned(),
            Input::Argument(index, _) => (*picks.get(index as usize)?).to_owned(),
            Input::Shared(Owner::Entity(holder), column) => {
                let (_, field, _) =
                    project.fields.iter().find(|(.., field)| field.columns().contains(&(column as usize)))?;
                format!("{}.{field}", self.name_of(holder, picks).unwrap_or_else(|| "…".to_owned()))
            }
            Input::Feature(mut input) => match input.dissect() {
                Anatomy::Fold { operand, .. } => project.call_text(operand),
                _ => return None,
            },
            _ => return None,
        })
    }
}
