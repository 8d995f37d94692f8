//! Telling which probes of a problem about things may hold entities, and which can only move its costs.

use crate::definitions::{ThingProbe, ThingProblem};
use crate::formula::Formula;
use crate::plan::{Effect, List, Source, Term, ThingDomain};

/// `stored` are the formulas whose results go into keys, fields and lists of entities.
pub(super) fn mark_probes(problem: &mut ThingProblem, stored: &[Formula]) {
    let domain = std::mem::take(&mut problem.domain);
    let mut holders: Vec<&Formula> = stored.iter().collect();
    let mut rules: Vec<&Formula> = domain.goal.iter().map(|test| &test.formula).collect();
    for term in &domain.terms {
        holders.extend(match term {
            Term::Attribute { holder, .. } => Some(holder),
            Term::Length(list) | Term::Fold { list, .. } => list.holder(),
            _ => None,
        });
    }
    for operator in &domain.operators {
        rules.extend(operator.tests.iter().map(|test| &test.formula));
        for choice in &operator.choices {
            rules.extend(choice.filter.iter().chain(&choice.nearest));
            holders.extend(match &choice.source {
                Source::List(list) => List::holder(list),
                Source::One(entity) => Some(entity),
            });
        }
        for effect in &operator.effects {
            let (holder, value) = match effect {
                Effect::Fact { value, .. } => (None, Some(value)),
                Effect::Attribute { holder, value, .. } => (Some(holder), Some(value)),
                Effect::Insert(list, member) | Effect::Remove(list, member) => (list.holder(), Some(member)),
                Effect::Clear(list) => (list.holder(), None),
            };
            holders.extend(holder);
            rules.extend(value);
        }
    }
    rules.extend(&holders);
    mark(problem, &domain, rules, |_| true, |probe| probe.only_prices = false);
    // What a holder is worked out from is a holder of its own, so only named values are looked into.
    mark(problem, &domain, holders, |term| matches!(term, Term::Value(_)), |probe| probe.holds_entity = true);
    problem.domain = domain;
}

/// Visits the probes that these formulas read, also through the terms that it `enters`.
fn mark<'d>(
    problem: &mut ThingProblem,
    domain: &'d ThingDomain,
    mut open: Vec<&'d Formula>,
    enters: impl Fn(&Term) -> bool,
    visit: impl Fn(&mut ThingProbe),
) {
    let mut is_seen = vec![false; domain.terms.len()];
    while let Some(formula) = open.pop() {
        for slot in formula.slots().filter(|slot| !std::mem::replace(&mut is_seen[slot.index()], true)) {
            let term = &domain.terms[slot.index()];
            match *term {
                Term::Fact(fact) => visit(&mut problem.facts[fact as usize]),
                Term::Constant(constant) => visit(&mut problem.constants[constant as usize]),
                Term::Attribute { column, .. } => visit(&mut problem.attributes[column as usize]),
                _ => {}
            }
            open.extend(term.formulas().filter(|_| enters(term)));
        }
    }
}
