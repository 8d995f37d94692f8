//! A problem with one move for each action and target, which serves unless steps depend on what earlier steps name.

use std::collections::HashMap;

use super::operators::Operator;
use crate::compile::hoist::{Hoister, Part};
use crate::compile::summary::Slots;
use crate::definitions::{Body, Move, Probe, Problem, Project, Spot, TargetList, Targets};
use crate::formula::{DirtyMask, Formula, Interval, Op, Slot};
use crate::plan::{ActionSpec, Domain, DomainSpec, FactKind, conjuncts};
use crate::value::ValueType;

pub(super) struct ProblemBuilder<'p> {
    project: &'p Project,
    slots: &'p Slots,
    /// Sorted, so that a fact's position is found by search.
    facts: &'p [Slot],
    probes: Vec<Probe>,
    /// Each constant's position among the probes, by its formula and target.
    known_probes: HashMap<(String, Option<u32>), u32>,
    actions: Vec<ActionSpec>,
    moves: Vec<Move>,
    spots: Vec<Spot>,
    /// Each spot's position, by its formulas and target.
    known_spots: HashMap<(String, Option<u32>), usize>,
    target_lists: Vec<TargetList>,
    pub mask: DirtyMask,
}

impl<'p> ProblemBuilder<'p> {
    pub(super) fn new(project: &'p Project, slots: &'p Slots, facts: &'p [Slot]) -> Self {
        let probe = |&fact: &Slot| Probe { formula: Formula::read(fact), target: None, only_prices: false };
        Self {
            project,
            slots,
            facts,
            probes: facts.iter().map(probe).collect(),
            known_probes: HashMap::new(),
            actions: Vec::new(),
            moves: Vec::new(),
            spots: Vec::new(),
            known_spots: HashMap::new(),
            target_lists: Vec::new(),
            mask: DirtyMask::NOTHING,
        }
    }

    /// Adds an operator once, or once for each target that it may have.
    pub(super) fn add(&mut self, operator: &Operator, hoister: &Hoister<impl Fn(Slot) -> bool>) {
        let action = &self.project.actions[operator.action];
        let targets: Vec<Option<u32>> = action
            .targets
            .map_or(vec![None], |(targets, most)| self.targets(operator, targets, most).map(Some).collect());
        for target in targets {
            let spot = action.at.as_ref().map(|at| {
                let mask = action.within.iter().fold(at.mask(), |mask, within| mask | within.mask);
                self.mask |= mask;
                let target = target.filter(|_| mask.overlaps(DirtyMask::TARGET));
                let formulas =
                    at.parts.iter().chain(&action.within).map(|part| format!("{:?}", part.formula.ops())).collect();
                *self.known_spots.entry((formulas, target)).or_insert_with(|| {
                    self.spots.push(Spot { at: at.clone(), within: action.within.clone(), target });
                    self.spots.len() - 1
                })
            });
            let mut effects = Vec::new();
            for (fact, value) in &operator.effects {
                if let Ok(fact) = self.facts.binary_search(fact) {
                    effects.push((fact, self.rewrite(value, target, false, hoister)));
                }
            }
            let (needs, cost) = (
                self.rewrite(&operator.needs, target, false, hoister),
                self.rewrite(&operator.cost, target, true, hoister),
            );
            self.actions.push(ActionSpec { needs, effects, cost, place: spot });
            self.moves.push(Move { action: operator.action, target, spot: spot.map(|spot| spot as u32) });
        }
    }

    /// The positions among the problem's targets that this list fills.
    fn targets(&mut self, operator: &Operator, targets: Targets, most: usize) -> std::ops::Range<u32> {
        let (key, filters) = (targets.key, &self.project.target_filters);
        self.mask |= targets.filter.map_or(DirtyMask::NOTHING, |filter| filters[filter as usize].mask);
        let count = if self.project.keys[key].value_type == ValueType::Entity { 1 } else { most };
        self.mask |= self.project.keys[key].mask | DirtyMask::ENTITIES;
        let position = self.target_lists.iter().position(|list| list.targets == targets && list.count == count);
        let earlier = &self.target_lists[..position.unwrap_or(self.target_lists.len())];
        let first = earlier.iter().map(|list| list.count as u32).sum();
        let position = position.unwrap_or_else(|| {
            self.target_lists.push(TargetList { targets, count, actions: Vec::new() });
            self.target_lists.len() - 1
        });
        let is_lasting = |condition: &Formula| condition.slots().all(|slot| self.facts.binary_search(&slot).is_err());
        let lasting = conjuncts(&operator.needs).into_iter().filter(is_lasting).collect();
        self.target_lists[position].actions.push((operator.action, lasting));
        first..first + count as u32
    }

    fn mask_of(&self, formula: &Formula) -> DirtyMask {
        formula.slots().fold(DirtyMask::NOTHING, |mask, slot| mask | self.slots.summaries[slot.index()].mask)
    }

    fn rewrite(
        &mut self,
        formula: &Formula,
        target: Option<u32>,
        is_cost: bool,
        hoister: &Hoister<impl Fn(Slot) -> bool>,
    ) -> Formula {
        self.mask |= self.mask_of(formula);
        let facts = self.facts;
        let fact =
            |slot| Slot(facts.binary_search(&slot).expect("whatever a relevant formula reads is relevant") as u32);
        hoister.hoist(formula, |part| {
            let formula = match part {
                Part::Varied(slot) => return fact(slot),
                Part::Fixed(formula) => formula,
            };
            let target = target.filter(|_| self.mask_of(&formula).overlaps(DirtyMask::TARGET));
            let is_condition = formula.ops().last().is_some_and(|op: &Op| op.gives_condition());
            let index = *self.known_probes.entry((format!("{:?}", formula.ops()), target)).or_insert_with(|| {
                self.probes.push(Probe { formula, target, only_prices: !is_condition });
                self.probes.len() as u32 - 1
            });
            self.probes[index as usize].only_prices &= is_cost;
            Slot(index)
        })
    }

    pub(super) fn finish(
        mut self,
        goal: &Formula,
        hoister: &Hoister<impl Fn(Slot) -> bool>,
        facts: Vec<FactKind>,
    ) -> Problem {
        let goal = self.rewrite(goal, None, false, hoister);
        let bounds =
            |probe: &Probe| -> Interval { probe.formula.bounds(|slot| self.slots.summaries[slot.index()].bounds) };
        let constants = self.probes[facts.len()..].iter().map(bounds).collect();
        let is_conditional = |step: &Move| {
            step.target.is_some()
                || step.spot.is_some()
                || matches!(self.project.actions[step.action].body, Some(Body::Tactic(_)))
        };
        let mut actions: Vec<_> = self.moves.iter().map(|step| step.action).collect();
        actions.dedup();
        Problem {
            actions,
            is_about_things: false,
            things: None,
            has_conditional_moves: self.moves.iter().any(is_conditional),
            effects: self.actions.iter().map(|action| action.effects.clone()).collect(),
            domain: Domain::new(DomainSpec { facts, constants, actions: self.actions, goal, places: self.spots.len() }),
            probes: self.probes,
            moves: self.moves,
            spots: self.spots,
            target_lists: self.target_lists,
            mask: self.mask,
        }
    }
}
