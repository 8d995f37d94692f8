//! Which inputs a plan's steps can change or choose, and through them, which actions can matter to a goal.

use std::collections::{BTreeSet, HashMap, HashSet};

use smallvec::SmallVec;

use crate::definitions::{Action, Anatomy, Dissect, Input, Key, Owner, Project, Scope, Write};
use crate::formula::{Expr, Formula, Reduction, Slot};
use crate::value::{ActionIndex, KeyIndex};

/// A column of a blackboard or of entities. A list goes by the column of its length.
pub(super) type Column = (Scope, u32);

/// How an input can differ within one search.
pub(super) const PLANNED: u8 = 1;
pub(super) const BY_TARGET: u8 = 2;
pub(super) const BY_PICK: u8 = 4;
pub(super) const BY_IT: u8 = 8;

pub(super) struct Variation {
    /// For each column, the actions that change it, each with that write's position among its effects.
    writers: HashMap<Column, Vec<(ActionIndex, usize)>>,
    /// The key or field that each list is.
    pub lists: HashMap<Column, KeyIndex>,
    /// By slot.
    flags: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Relevant {
    pub actions: BTreeSet<ActionIndex>,
    /// What those actions change, of all that they and the goal read.
    pub columns: HashSet<Column>,
    /// Whether a step depends on an entity, a place, a list or a field that an earlier one leaves, or has picks.
    pub is_about_things: bool,
}

pub(super) fn written_key<'p>(project: &'p Project, write: &Write) -> &'p Key {
    if write.holder.is_some() { &project.fields[write.key] } else { &project.keys[write.key] }
}

pub(super) fn writes_of(action: &Action) -> impl Iterator<Item = &Write> {
    action.effects.iter().chain(&action.expects)
}

/// The column that an input reads as it is, and for a field the slot of its entity.
pub(super) fn stored(input: Input) -> Option<(Column, Option<Slot>)> {
    match input {
        Input::Own(column) => Some(((Scope::Agent, column), None)),
        Input::Shared(Owner::Entity(holder), column) => Some(((Scope::Entity, column), Some(holder))),
        Input::Shared(Owner::Group, column) => Some(((Scope::Group, column), None)),
        Input::Shared(Owner::World | Owner::Agent, column) => Some(((Scope::World, column), None)),
        _ => None,
    }
}

/// The slots that a slot is worked out from. They all come before it.
fn parts_of(project: &Project, slot: Slot) -> SmallVec<[Slot; 8]> {
    let operands = |first: u32, count: u32| {
        project.operands[first as usize..][..count as usize].iter().flat_map(|operand| operand.formula.slots())
    };
    match project.inputs[slot.index()] {
        Input::Derived(derived) => project.derived[derived as usize].formula.slots().collect(),
        Input::Shared(Owner::Entity(holder), _) | Input::Age(Owner::Entity(holder), _) => {
            [holder].into_iter().collect()
        }
        Input::Feature(mut input) => match input.dissect() {
            Anatomy::Leaf => SmallVec::new(),
            Anatomy::Member(holder) => [*holder].into_iter().collect(),
            Anatomy::Operands(first, count) => operands(*first, count).collect(),
            Anatomy::Fold { list, operand, .. } => operands(operand, 1).chain([list.length]).collect(),
        },
        _ => SmallVec::new(),
    }
}

impl Variation {
    pub(super) fn of(project: &Project) -> Self {
        let mut writers: HashMap<_, Vec<_>> = HashMap::new();
        for (index, _, action) in project.actions.iter().filter(|(index, ..)| *index != Action::TRAVEL) {
            for (position, key) in writes_of(action).map(|write| written_key(project, write)).enumerate() {
                key.columns()
                    .for_each(|column| writers.entry((key.scope, column as u32)).or_default().push((index, position)));
            }
        }
        let all_keys = project.keys.iter().chain(project.fields.iter());
        let lists =
            all_keys.filter(|(.., key)| key.list.is_some()).map(|(index, _, key)| ((key.scope, key.column), index));
        let mut variation = Self { writers, lists: lists.collect(), flags: Vec::new() };
        for slot in (0..project.inputs.len() as u32).map(Slot) {
            variation.flags.push(variation.work_out(project, slot));
        }
        variation
    }

    fn work_out(&self, project: &Project, slot: Slot) -> u8 {
        let inner = parts_of(project, slot).iter().fold(0, |all, &part| all | self.flags(part));
        match project.inputs[slot.index()] {
            Input::Target => BY_TARGET,
            Input::It => BY_IT,
            Input::Argument(..) => BY_PICK,
            Input::Feature(mut input) => match input.dissect() {
                Anatomy::Fold { reduction, list, .. } if reduction != Reduction::Contains => {
                    inner & !BY_IT | self.flags(list.length)
                }
                _ => inner,
            },
            input if stored(input).is_some_and(|(column, _)| self.is_written(column)) => inner | PLANNED,
            _ => inner,
        }
    }

    pub(super) fn is_written(&self, column: Column) -> bool {
        self.writers.contains_key(&column)
    }

    /// 0 for a slot that has been added since.
    pub(super) fn flags(&self, slot: Slot) -> u8 {
        self.flags.get(slot.index()).copied().unwrap_or(0)
    }

    pub(super) fn flags_of<'f>(&self, formulas: impl IntoIterator<Item = &'f Formula>) -> u8 {
        formulas.into_iter().flat_map(Formula::slots).fold(0, |all, slot| all | self.flags(slot))
    }

    /// Found backwards from the goal.
    pub(super) fn relevant_to(&self, project: &Project, goal: &Expr) -> Relevant {
        let (mut found, mut seen) = (Relevant::default(), HashSet::new());
        let mut open: Vec<Slot> = goal.formula.slots().collect();
        while let Some(slot) = open.pop() {
            if self.flags(slot) & PLANNED == 0 || !seen.insert(slot) {
                continue;
            }
            open.extend(parts_of(project, slot));
            let input = project.inputs[slot.index()];
            let column = stored(input).map(|(column, _)| column);
            let is_plain = column.is_some_and(|column| column.0 != Scope::Entity && !self.lists.contains_key(&column));
            found.is_about_things |= !is_plain && !matches!(input, Input::Derived(_));
            let writers = column.and_then(|column| self.writers.get(&column).filter(|_| found.columns.insert(column)));
            for &(index, position) in writers.into_iter().flatten() {
                let action = &project.actions[index];
                let write =
                    action.effects.get(position).unwrap_or_else(|| &action.expects[position - action.effects.len()]);
                open.extend(write_parts(project, write, column).flat_map(|expr| expr.formula.slots()));
                if found.actions.insert(index) {
                    let choosing = choosing_formulas(project, action);
                    found.is_about_things |= !action.picks.is_empty()
                        || !action.shares.is_empty()
                        || self.flags_of(choosing.iter().map(|expr| &expr.formula)) & PLANNED != 0;
                    let read = action.conditions().chain([&action.cost]).chain(choosing);
                    open.extend(read.flat_map(|expr| expr.formula.slots()));
                }
            }
        }
        found
    }
}

/// The formulas of a write that bear on one of the columns that it changes.
fn write_parts<'w>(project: &Project, write: &'w Write, column: Option<Column>) -> impl Iterator<Item = &'w Expr> {
    let part = column.map_or(0, |(_, column)| column - written_key(project, write).column);
    write.change.formulas().get(part as usize).into_iter().chain(&write.holder)
}

/// The formulas that say on whom and where an action is taken, and what it reserves.
fn choosing_formulas<'p>(project: &'p Project, action: &'p Action) -> Vec<&'p Expr> {
    let targets = action.targets.map(|(targets, _)| targets);
    let list = targets.and_then(|targets| project.keys[targets.key].read.as_ref());
    let filter = targets.and_then(|targets| targets.filter).map(|filter| &project.target_filters[filter as usize]);
    (action.at.iter().chain(list).flat_map(|value| &value.parts).chain(&action.within))
        .chain(filter.into_iter().flat_map(|filter| filter.when.iter().chain(&filter.nearest)))
        .chain(action.picks.iter().map(|pick| &pick.from))
        .chain(action.shares.iter().flat_map(|share| share.formulas()))
        .collect()
}
