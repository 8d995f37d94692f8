//! Actions as the planners read them, and which of them can matter to a goal by its plain keys.

use std::collections::{BTreeSet, HashMap};

use crate::definitions::{Change, Input, Project, Write};
use crate::formula::{Binary, Formula, Slot};
use crate::plan::FactKind;
use crate::value::{ActionIndex, ValueType};

/// For each fact, the position of each operator that changes it, and of that effect among the operator's.
pub(super) type Writers = HashMap<Slot, Vec<(usize, usize)>>;

/// An action's formulas with its default arguments and the values that read facts written out.
pub(super) struct Operator {
    pub action: ActionIndex,
    pub needs: Formula,
    pub cost: Formula,
    pub effects: Vec<(Slot, Formula)>,
}

/// About how much memory each part of a goal's problem takes, with the tables that a search reads.
pub(super) const BYTES_PER_PROBLEM: usize = 4000;
const BYTES_PER_MOVE: usize = 800;
pub(super) const BYTES_PER_FACT: usize = 160;
pub(super) const BYTES_PER_OPERATION: usize = 64;

impl Operator {
    /// What it adds to a problem, with each target that it may have.
    pub(super) fn bytes(&self, project: &Project) -> usize {
        let action = &project.actions[self.action];
        let at = action.at.iter().flat_map(|at| &at.parts).map(|part| &part.formula);
        let formulas = [&self.needs, &self.cost].into_iter().chain(self.effects.iter().map(|(_, value)| value));
        let operations: usize = formulas.chain(at).map(|formula| formula.ops().len()).sum();
        let lists = action.targets.filter(|(targets, _)| project.keys[targets.key].value_type != ValueType::Entity);
        let once = BYTES_PER_MOVE + BYTES_PER_FACT * self.effects.len() + BYTES_PER_OPERATION * operations;
        once.saturating_mul(lists.map_or(1, |(_, most)| most))
    }
}

/// The facts that a write changes, with their new values. Notes the kind of each.
pub(super) fn planned_effects(
    project: &Project,
    write: &Write,
    kinds: &mut HashMap<Slot, FactKind>,
) -> Vec<(Slot, Formula)> {
    let Some(key) = write.holder.is_none().then(|| &project.keys[write.key]) else { return Vec::new() };
    let facts = key.read.iter().flat_map(|read| &read.parts).flat_map(|part| part.formula.slots());
    let effects: Vec<_> = match &write.change {
        Change::Set(value) => facts.zip(value.parts.iter().map(|part| part.formula.clone())).collect(),
        Change::Clear => facts.zip(key.default.map(Formula::constant)).collect(),
        Change::Increase(amount) => {
            facts.map(|fact| (fact, Formula::read(fact).binary(Binary::Add, &amount.formula))).collect()
        }
        Change::Add(_) | Change::Remove(_) => Vec::new(),
    };
    let kind = if key.value_type == ValueType::Bool { FactKind::Bool } else { FactKind::Number };
    kinds.extend(effects.iter().map(|(fact, _)| (*fact, kind)));
    effects
}

pub(super) fn with_default_arguments(project: &Project, action: ActionIndex, formula: &Formula) -> Formula {
    formula.substitute(|slot| match project.inputs[slot.index()] {
        Input::Argument(index, part) if index as usize >= project.actions[action].picks.len() => {
            project.actions[action].parameters[index as usize].default.parts[usize::from(part)].formula.clone()
        }
        _ => Formula::read(slot),
    })
}

/// The facts and the operators that can matter to a goal, found backwards from it.
pub(super) fn relevant_to(goal: &Formula, operators: &[Operator], writers: &Writers) -> (Vec<Slot>, BTreeSet<usize>) {
    let (mut facts, mut relevant) = (BTreeSet::new(), BTreeSet::new());
    let mut open: Vec<Slot> = goal.slots().collect();
    while let Some(slot) = open.pop() {
        for &(index, effect) in writers.get(&slot).filter(|_| facts.insert(slot)).into_iter().flatten() {
            let operator = &operators[index];
            open.extend(operator.effects[effect].1.slots());
            if relevant.insert(index) {
                open.extend(operator.needs.slots().chain(operator.cost.slots()));
            }
        }
    }
    (facts.into_iter().collect(), relevant)
}
