//! Remembering where an operator had no binding, so that its candidates are not all tried again for the same answer.
//!
//! No pile has room for one log exactly when none has for the next. Without this, "no plan" would try every pile for every log.

use std::collections::BTreeSet;

use super::domain::{Marks, Operator, Source, Term, ThingDomain};
use super::scene::Scene;
use crate::formula::{Formula, Slot};
use crate::value::stir;

/// All that decides whether an operator has a binding in a state.
#[derive(Clone, Debug, Default)]
pub(super) struct Circumstances {
    /// The largest parts of its choices' tests that read no candidate.
    terms: BTreeSet<Slot>,
    /// The attributes and lists that it reads of candidates, or that list them.
    marks: Marks,
}

impl Circumstances {
    /// `None` where there is nothing to spare, or where a filter has its own way to read candidates.
    pub(super) fn of(domain: &ThingDomain, operator: &Operator) -> Option<Self> {
        if operator.choices.is_empty()
            || operator.choices.iter().any(|one| one.filter.is_some() || one.nearest.is_some())
        {
            return None;
        }
        let (mut found, mut seen) = (Self::default(), BTreeSet::new());
        let mut open: Vec<&Formula> = Vec::new();
        for choice in &operator.choices {
            open.extend(choice.tests.iter().map(|test| &test.formula));
            match &choice.source {
                Source::One(entity) => open.push(entity),
                Source::List(list) => {
                    found.marks |= domain.marks_of_list(list);
                    open.extend(list.holder());
                }
            }
        }
        while let Some(formula) = open.pop() {
            for slot in formula.slots().filter(|&slot| seen.insert(slot)) {
                let (term, reads) = (&domain.terms[slot.index()], domain.reads[slot.index()]);
                match term {
                    _ if reads.variables == 0 => _ = found.terms.insert(slot),
                    Term::Fold { .. } => return None,
                    Term::Attribute { column, .. } => found.marks |= domain.marks_of_attribute(*column),
                    Term::Length(list) => found.marks |= domain.marks_of_list(list),
                    Term::Fact(_) | Term::Constant(_) | Term::Variable(_) | Term::It | Term::Value(_) => {}
                }
                open.extend(term.formulas().filter(|_| reads.variables != 0));
            }
        }
        Some(found)
    }

    /// The same for two states only if the operator at this position has the same bindings in both.
    pub(super) fn digest(&self, scene: &mut Scene, operator: usize) -> u64 {
        let first = stir(stir(u64::MAX, operator as u64), scene.passes(&scene.domain.operators[operator].tests).into());
        let terms = self.terms.iter().fold(first, |digest, &slot| stir(digest, scene.term(slot).to_bits().into()));
        scene.changes_to(self.marks).flatten().fold(terms, |digest, word| stir(digest, word.into()))
    }
}
