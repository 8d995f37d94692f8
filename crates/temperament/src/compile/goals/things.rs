//! The problem of a goal about things.

use super::lowering::Lowering;
use super::operators::{Operator as Inlined, with_default_arguments};
use super::probes::mark_probes;
use super::variation::{BY_TARGET, Relevant, Variation, writes_of, written_key};
use crate::compile::compiler::Compiler;
use crate::definitions::{Action, Body, Change, Project, Reading, Scope, ShareRule, Targets, ThingProblem, Write};
use crate::formula::{Binary, DirtyMask, Expr, Formula, Unary, ValueExpr};
use crate::plan::{Choice, Claim, Effect, FactKind, Operator, Place, Source, TARGET, Test, conjuncts};
use crate::source::Span;
use crate::value::{ActionIndex, ValueType};

/// Also gives all that the problem reads. `inlined` has an entry for each written action.
pub(super) fn thing_problem(
    compiler: &mut Compiler,
    variation: &Variation,
    (goal, span): (&Formula, Span),
    relevant: &Relevant,
    inlined: &[Inlined],
) -> (ThingProblem, DirtyMask) {
    let mut builder = Builder { lowering: Lowering::new(compiler, variation), relevant, entities: Vec::new() };
    builder.lowering.span = span;
    let goal = builder.tests(goal, &[]);
    let operators = relevant.actions.iter().map(|action| builder.operator(&inlined[action.0 as usize - 1])).collect();
    let Builder { lowering: Lowering { compiler, mut problem, mask, .. }, entities, .. } = builder;
    let domain = &mut problem.domain;
    (domain.goal, domain.operators) = (goal, operators);
    (domain.facts, domain.constants) = (problem.facts.len(), problem.constants.len());
    (domain.attributes, domain.key_lists) = (problem.attributes.len(), problem.key_lists.len());
    domain.field_lists = problem.field_lists.len();
    problem.has_places = domain.operators.iter().any(|operator| operator.place.is_some());
    mark_probes(&mut problem, &entities);
    for probe in problem.constants.iter_mut().chain(&mut problem.attributes) {
        if let Reading::Formula(formula) = &mut probe.reading {
            *formula = compiler.with_routine(formula.clone(), span);
        }
    }
    problem.domain.analyse();
    (problem, mask | compiler.project.keys[Project::SELF].mask)
}

struct Builder<'l, 'a> {
    lowering: Lowering<'l, 'a>,
    relevant: &'l Relevant,
    /// The lowered formulas whose results are written to keys and fields that hold entities.
    entities: Vec<Formula>,
}

impl Builder<'_, '_> {
    fn want(&mut self, words: String) -> usize {
        self.lowering.problem.domain.wants.push(words);
        self.lowering.problem.domain.wants.len() - 1
    }

    fn test(&mut self, formula: Formula, words: String) -> Test {
        Test { formula, want: self.want(words) }
    }

    fn tests(&mut self, condition: &Formula, picks: &[&str]) -> Vec<Test> {
        let parts = conjuncts(condition).into_iter().filter(|part| part.as_constant().is_none_or(|holds| holds == 0.0));
        parts
            .map(|part| {
                let (formula, words) = (self.lowering.lower(&part), self.lowering.subjects_of(&part, picks));
                self.test(formula, words)
            })
            .collect()
    }

    /// Lowers a formula of an action, whose parameters other than its picks take their defaults.
    fn own(&mut self, action: ActionIndex, expr: &Expr) -> Formula {
        let formula = with_default_arguments(&self.lowering.compiler.project, action, &expr.formula);
        self.lowering.expr(&Expr { formula, ..expr.clone() })
    }

    fn operator(&mut self, inlined: &Inlined) -> Operator {
        let (index, actions) = (inlined.action, &self.lowering.compiler.project.actions);
        let (action, name) = (actions[index].clone(), actions.name(index).clone());
        let picks: Vec<&str> = action.parameters[..action.picks.len()].iter().map(|pick| &*pick.name).collect();
        self.lowering.span = action.conditions().next().map_or(action.cost.span, |needs| needs.span);
        let mut tests = self.tests(&inlined.needs, &picks);
        let mut choices = Vec::from_iter(action.targets.and_then(|(targets, _)| self.target_choice(targets)));
        for (variable, pick) in action.picks.iter().enumerate() {
            choices.extend(self.choice(variable, &pick.from, pick.is_list, &picks));
        }
        let place = action.at.as_ref().map(|at| Place {
            parts: [0, 1, 2, 3].map(|part| self.lowering.expr(&at.parts[part])),
            within: action.within.as_ref().map_or(Formula::constant(0.0), |within| self.lowering.expr(within)),
        });
        if let Some(place) = place.as_ref().filter(|_| !action.may_lack_place) {
            let exists = place.parts[3].clone().binary(Binary::NotEqual, &Formula::constant(0.0));
            tests.push(self.test(exists, format!("a place for {name}")));
        }
        let claims = self.claims(index, &action, &mut tests);
        if let Some(Body::Tactic(tactic)) = action.body {
            let target = self.lowering.target();
            let is_blocked = Formula::read(self.lowering.attribute(target, Reading::Blocked(tactic)));
            tests.push(self.test(is_blocked.unary(Unary::Not), format!("an end to the guard on {name}")));
        }
        let effects = writes_of(&action).flat_map(|write| self.effects(index, write)).collect();
        let cost = self.lowering.expr(&Expr { formula: inlined.cost.clone(), ..action.cost.clone() });
        let (most, keeps_place) = (action.most_candidates, action.reserve);
        Operator { action: index, tests, choices, most, cost, effects, place, keeps_place, claims }
    }

    fn choice(&mut self, variable: usize, from: &Expr, is_list: bool, picks: &[&str]) -> Option<Choice> {
        self.lowering.span = from.span;
        let source = match is_list {
            true => Source::List(self.lowering.list_at(from.formula.slots().next()?, false)?),
            false => Source::One(self.lowering.lower(&from.formula)),
        };
        let want = self.want(self.lowering.subjects_of(&from.formula, picks));
        Some(Choice { variable, source, with_self: !is_list, filter: None, nearest: None, want, tests: Vec::new() })
    }

    fn target_choice(&mut self, Targets { key, filter, with_self }: Targets) -> Option<Choice> {
        let project = &self.lowering.compiler.project;
        let (from, is_list) = (project.keys[key].read.as_ref()?.parts[0].clone(), project.keys[key].list.is_some());
        let filter = filter.map(|filter| project.target_filters[filter as usize].clone());
        let (when, nearest) = filter.map_or((None, None), |filter| {
            self.lowering.mask |= filter.mask;
            (filter.when, filter.nearest)
        });
        let [filter, nearest] = [when, nearest].map(|expr| expr.map(|expr| self.lowering.expr(&expr)));
        Some(Choice { with_self, filter, nearest, ..self.choice(TARGET, &from, is_list, &[])? })
    }

    /// What the action reserves of things. Adds the tests of whether that and its place are to be had.
    fn claims(&mut self, index: ActionIndex, action: &Action, tests: &mut Vec<Test>) -> Vec<Claim> {
        let (project, at) = (&self.lowering.compiler.project, action.at.as_ref().filter(|_| action.reserve));
        let words = format!("something for {} that others have not reserved", project.actions.name(index));
        let entity =
            at.and_then(|at| Some(Expr { formula: Formula::read(project.entity_at(at)?), ..at.parts[0].clone() }));
        let mut claims = Vec::new();
        for rule in action.shares.iter().chain(&entity.map(ShareRule::whole)) {
            let [thing, amount, of] = rule.formulas().map(|expr| self.own(index, expr));
            let held = Formula::read(self.lowering.attribute(thing.clone(), Reading::Held(rule.pool)));
            tests.push(self.test(held.binary(Binary::Add, &amount).binary(Binary::LessOrEqual, &of), words.clone()));
            claims.push(Claim { thing, pool: rule.pool, amount, of });
        }
        if let Some(is_taken) = at.and_then(|at| self.is_taken(at.clone())) {
            tests.push(self.test(is_taken.unary(Unary::Not), words));
        }
        claims
    }

    /// `None` for a place that only the search works out. Whether that is free shows when its step begins.
    fn is_taken(&mut self, mut at: ValueExpr) -> Option<Formula> {
        let lowering = &mut self.lowering;
        let holder = match lowering.variation.flags_of(at.parts.iter().map(|part| &part.formula)) {
            0 => return Some(Formula::read(lowering.constant(Reading::Taken(at)))),
            BY_TARGET => lowering.target(),
            _ => {
                let entity = lowering.about_one_entity(&mut at.parts)?;
                lowering.lower(&Formula::read(entity))
            }
        };
        Some(Formula::read(lowering.attribute(holder, Reading::Taken(at))))
    }

    /// One for each column of a write that the goal or an action reads.
    fn effects(&mut self, action: ActionIndex, write: &Write) -> Vec<Effect> {
        let key = written_key(&self.lowering.compiler.project, write).clone();
        let columns = key.columns().map(|column| (key.scope, column as u32)).enumerate();
        let relevant = self.relevant;
        let mut effects = Vec::new();
        for (part, column) in columns.filter(|(_, column)| relevant.columns.contains(column)) {
            let written = write.change.formulas().get(part).map(|expr| self.own(action, expr));
            let value = written.unwrap_or(Formula::constant(key.default[part]));
            if matches!(key.value_type, ValueType::Entity | ValueType::Entities) {
                self.entities.push(value.clone());
            }
            if key.list.is_some() {
                let holder = write.holder.as_ref().and_then(|holder| holder.formula.slots().next());
                let list = self.lowering.list(column, holder, false);
                effects.push(match write.change {
                    Change::Add(_) => Effect::Insert(list, value),
                    Change::Remove(_) => Effect::Remove(list, value),
                    Change::Clear | Change::Set(_) | Change::Increase(_) => Effect::Clear(list),
                });
                continue;
            }
            let kind = if key.value_type == ValueType::Bool { FactKind::Bool } else { FactKind::Number };
            let (position, adds) = (self.lowering.column(column), matches!(write.change, Change::Increase(_)));
            self.lowering.mask |= key.mask;
            effects.push(match write.holder.as_ref().filter(|_| key.scope == Scope::Entity) {
                Some(holder) => {
                    Effect::Attribute { holder: self.own(action, holder), column: position, kind, value, adds }
                }
                None => Effect::Fact { fact: position, kind, value, adds },
            });
        }
        effects
    }
}
