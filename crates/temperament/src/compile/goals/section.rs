//! The `goals` section, and which planner each goal gets.

use std::collections::HashMap;

use super::grounded::ProblemBuilder;
use super::operators::{
    BYTES_PER_FACT, BYTES_PER_OPERATION, BYTES_PER_PROBLEM, Operator, Writers, planned_effects, relevant_to,
    with_default_arguments,
};
use super::things::thing_problem;
use super::variation::{Relevant, Variation};
use crate::compile::compiler::Compiler;
use crate::compile::hoist::Hoister;
use crate::compile::parameters::{PARAMS, compile_parameters};
use crate::compile::shapes::field_of;
use crate::compile::typed::{Context, Local};
use crate::definitions::{Action, Goal, Input, Parameter, Project};
use crate::formula::{Binary, DirtyMask, Expr, Formula, Slot};
use crate::plan::FactKind;
use crate::schema::{Field, Record, Section, Type};
use crate::source::Fault;
use crate::syntax::{Kind, Node};

const TEST: Field = Field::required("test", Type::Condition, "What must come to hold. It may read the parameters.");
const WITH_PARAMS: Record = Record::new("a goal", &[TEST, PARAMS]);

pub(crate) const GOALS: Section = Section::new(
    "goals",
    Type::Map("goal", &Type::Either(&[Type::Condition, Type::Record(&WITH_PARAMS)])),
    "Conditions to plan for",
);

pub(crate) fn compile_goals(compiler: &mut Compiler) {
    let entries = compiler.entries("goals");
    let tests: Vec<_> = entries.iter().map(|entry| compile_test(compiler, entry.node)).collect();
    if tests.is_empty() || compiler.memory.is_spent() {
        return;
    }
    let (project, memory) = (&compiler.project, compiler.memory);
    let (mut operators, writers, kinds) = operators_of(project);
    let mut hoister = Hoister::new(project, |slot| kinds.contains_key(&slot));
    for Operator { action, needs, cost, effects } in &mut operators {
        let span = compiler.entries("actions")[action.0 as usize - 1].span;
        for formula in [needs, cost].into_iter().chain(effects.iter_mut().map(|(_, value)| value)) {
            *formula = hoister.inline(&with_default_arguments(project, *action, formula), memory, span);
        }
    }
    // All are counted before any is built, so that too many are refused at once.
    let (variation, mut outlines) = (Variation::of(project), Vec::new());
    for (entry, (test, parameters)) in entries.iter().zip(tests) {
        let (goal, all) = (hoister.inline(&test.formula, memory, entry.span), variation.relevant_to(project, &test));
        let (facts, relevant) = relevant_to(&goal, &operators, &writers);
        let own = BYTES_PER_PROBLEM + BYTES_PER_FACT * facts.len() + BYTES_PER_OPERATION * goal.ops().len();
        let bytes = all.actions.iter().map(|action| operators[action.0 as usize - 1].bytes(project));
        if memory.spend(bytes.fold(own, usize::saturating_add), entry.span).is_none() {
            return;
        }
        let plain = if all.is_about_things { Default::default() } else { (facts, relevant) };
        outlines.push((test, parameters, goal, plain, all));
    }
    let mut goals: Vec<(Goal, Formula, Relevant)> = Vec::new();
    for (test, parameters, goal, (facts, relevant), all) in outlines {
        let mut builder = ProblemBuilder::new(project, &compiler.slots, &facts);
        builder.mask |= test.mask;
        relevant.into_iter().for_each(|operator| builder.add(&operators[operator], &hoister));
        let plain_goal = if all.is_about_things { &Formula::constant(0.0) } else { &goal };
        let problem = builder.finish(plain_goal, &hoister, facts.iter().map(|fact| kinds[fact]).collect());
        let defaults = parameters.iter().map(Parameter::default_parts).collect();
        goals.push((Goal { test, parameters, required: 0, defaults, problem }, goal, all));
    }
    for (entry, (mut goal, test, all)) in entries.iter().zip(goals) {
        if field_of(entry.node, PARAMS).is_some_and(|params| matches!(params.kind, Kind::List(_))) {
            goal.required = goal.parameters.len();
        }
        warn_of_stale_position(compiler, &all);
        let problem = &mut goal.problem;
        problem
            .probes
            .iter_mut()
            .for_each(|probe| probe.formula = compiler.with_routine(probe.formula.clone(), entry.span));
        let can_be_cut =
            |action: &Action| action.targets.is_some_and(|(from, _)| compiler.project.keys[from.key].list.is_some());
        if all.is_about_things || all.actions.iter().any(|&action| can_be_cut(&compiler.project.actions[action])) {
            let (things, mask) = thing_problem(compiler, &variation, (&test, goal.test.span), &all, &operators);
            (problem.things, problem.is_about_things) = (Some(Box::new(things)), all.is_about_things);
            problem.mask |= mask;
            problem.actions = all.actions.into_iter().collect();
        }
        compiler.project.goals.push(entry.name, goal);
    }
}

/// A condition on where the agent stands is wrong once an earlier step has travelled.
fn warn_of_stale_position(compiler: &mut Compiler, relevant: &Relevant) {
    let (project, faults) = (&compiler.project, &mut compiler.faults);
    let actions = relevant.actions.iter().map(|&action| &project.actions[action]);
    if actions.clone().all(|action| action.at.is_none()) {
        return;
    }
    for needs in actions.filter(|action| action.at.is_none()).flat_map(Action::conditions) {
        if project.keys_read([&needs.formula]).contains(&Project::POSITION) {
            let fault = Fault::warning(needs.span, "a plan reads the agent's position as it is when its search begins");
            faults.push(fault.help("to have it go near, give the action an `at` and a `within`"));
        }
    }
}

fn compile_test<'a>(compiler: &mut Compiler<'a>, node: &'a Node) -> (Expr, Vec<Parameter>) {
    if !matches!(&node.kind, Kind::Record { name: None, fields, .. } if !fields.is_empty()) {
        return (compiler.condition(node, &Context::PLANNING), Vec::new());
    }
    let given = compiler.record(node, &WITH_PARAMS);
    let parameters = compile_parameters(compiler, given.get(PARAMS));
    let local = |(parameter, index): (&Parameter, u32)| -> Local {
        let input = |part| Input::GoalArgument(index, part);
        (parameter.name.clone(), compiler.read_parts(parameter.value_type, node.span, DirtyMask::ARGUMENTS, input))
    };
    let locals: Vec<_> = parameters.iter().zip(0..).map(local).collect();
    let test = compiler.formula_field(given, TEST, &Context { locals: &locals, ..Context::PLANNING });
    (test.unwrap_or(Expr::constant(1.0)), parameters)
}

/// One for each written action, with who changes each plain fact and what kind of fact that is.
fn operators_of(project: &Project) -> (Vec<Operator>, Writers, HashMap<Slot, FactKind>) {
    let (mut operators, mut writers, mut kinds) = (Vec::new(), Writers::new(), HashMap::new());
    for (index, _, action) in project.actions.iter().filter(|(index, ..)| *index != Action::TRAVEL) {
        let writes = action.effects.iter().chain(&action.expects);
        let effects: Vec<_> = writes.flat_map(|write| planned_effects(project, write, &mut kinds)).collect();
        for (effect, (fact, _)) in effects.iter().enumerate() {
            writers.entry(*fact).or_default().push((operators.len(), effect));
        }
        let needs = action.conditions().map(|condition| condition.formula.clone());
        let needs = needs.reduce(|both, next| both.binary(Binary::And, &next)).unwrap_or(Formula::constant(1.0));
        operators.push(Operator { action: index, needs, cost: action.cost.formula.clone(), effects });
    }
    (operators, writers, kinds)
}
