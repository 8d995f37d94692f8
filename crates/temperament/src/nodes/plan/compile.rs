//! How a `Plan` is written.

use super::definition::Plan;
use crate::compile::{Context, NodeSource, Site, TreeBuilder, pick_names};
use crate::definitions::{Body, NodeId};
use crate::nodes::choose::Choose;
use crate::nodes::node::Written;
use crate::nodes::step::Step;
use crate::nodes::subtree::Tree;
use crate::nodes::tell::{compile_arguments, require_arguments};
use crate::nodes::travel::Travel;
use crate::scheduler::DEFAULT_BUDGET;
use crate::schema::{Choices, Field, Form, Schema, Type};
use crate::syntax::Name;
use crate::value::{ActionIndex, TableIndex};

const fn at_least(what: &'static str, low: f32) -> Type {
    Type::Number { what, low, high: f32::MAX }
}

const GOAL: Field = Field::required("goal", Type::Name("goal"), "What to reach");
const WEIGHT: Field =
    Field::number("weight", at_least("`weight`", 1.0), 1.0, "A plan may cost this many times the cheapest");
const BUDGET: Field =
    Field::number("budget", at_least("`budget`", 1.0), DEFAULT_BUDGET as f64, "The most expansions of one search");
const SETTLE_AFTER: Field = Field::optional(
    "settle_after",
    at_least("`settle_after`", 1.0),
    "The expansions after which it settles for a plan that may not be the cheapest",
);
const RETRY_AFTER: Field = Field::optional(
    "retry_after",
    at_least("`retry_after`", 0.0),
    "The seconds after which a failed step is tried again even if nothing has changed",
);

const RESERVATIONS: Choices<bool> = Choices::new(
    "way to reserve",
    &[
        (Schema::word("Step", "What a step reserves is held from the start of its travel to its end"), false),
        (Schema::word("All", "What every step reserves is held from the start of the plan"), true),
    ],
);
const RESERVE: Field = Field::choice("reserve", &RESERVATIONS, "Step", "When the steps' reservations are made");
const ARGUMENTS: Field =
    Field::optional("arguments", Type::Map("parameter", &Type::Formula), "A formula for each of the goal's parameters");

impl Written for Plan {
    const SCHEMA: Schema = Schema::named(
        "Plan",
        &[GOAL, WEIGHT, BUDGET, RETRY_AFTER, RESERVE, ARGUMENTS, SETTLE_AFTER],
        "Finds the cheapest plan for a goal, and follows it",
    )
    .in_form(Form::NamedOrFirst("Plan(\"goal\")"))
    .named_by(GOAL);

    fn compile<'a>(tree: &mut TreeBuilder<'_, 'a>, source: &NodeSource<'a, '_>) -> Option<Self> {
        let (compiler, &NodeSource { id, given, site }) = (&mut *tree.compiler, source);
        let context = &Context { no_searches: Some("a search reads this"), ..site.context };
        let [weight, budget, retry_after, settle_after] =
            [WEIGHT, BUDGET, RETRY_AFTER, SETTLE_AFTER].map(|field| compiler.formula_field(given, field, context));
        let name = compiler.name_field(given, GOAL)?;
        let goal = compiler.refer("goals", "goal", &name)?;
        let reserves_all = compiler.choice_field(given, RESERVE, &RESERVATIONS) == Some(true);
        let parameters = compiler.project.goals[goal].parameters.clone();
        let arguments =
            compile_arguments(compiler, given.get(ARGUMENTS), &parameters, "parameter of this goal", context);
        let required = &parameters[..compiler.project.goals[goal].required];
        let arguments =
            arguments.filter(|_| require_arguments(compiler, given.get(ARGUMENTS), required, &name).is_some());
        let project = &compiler.project;
        let actions = compiler.goal_bodies.entry(goal).or_insert_with(|| {
            let used = project.goals[goal].problem.actions.iter().copied();
            used.filter(|&action| project.actions[action].body.is_some()).collect()
        });
        let actions = actions.clone();

        let span = tree.brain.info[id].span;
        Travel::add_unwritten(tree, id, site)?;
        let step = tree.open("Step", "", span, site.inside(id))?;
        tree.close(step, Step);
        let bodies = actions.into_iter().filter_map(|action| Some((action, add_body(tree, action, site.below(id))?)));
        Some(Self {
            goal,
            reserves_all,
            arguments: arguments?,
            bodies: bodies.collect(),
            weight: weight?,
            budget: budget?,
            retry_after,
            settle_after,
        })
    }
}

/// Adds the subtree or the tactic that an action stands for, if it has one.
fn add_body(tree: &mut TreeBuilder, index: ActionIndex, site: Site) -> Option<NodeId> {
    let locals = pick_names(tree.compiler, index, site.parent?);
    let project = &tree.compiler.project;
    let (action, written) = (&project.actions[index], tree.compiler.action_sources[index.index()].body?);
    let name = Name { text: project.actions.name(index).to_string(), span: written.span };
    let context = Context {
        has_target: site.context.has_target || action.targets.is_some(),
        locals: &locals,
        ..Context::DECISION
    };
    let body = action.body?;
    let holder = tree.open("Body", &name.text, written.span, site)?;
    let site = Site { context, ..site.inside(holder) };
    match body {
        Body::Tree => {
            tree.expand(&name, written, site);
            tree.close(holder, Tree);
        }
        Body::Tactic(tactic) => {
            let choose = Choose::as_step(tree, tactic, written.span, site);
            tree.close(holder, choose);
        }
    }
    Some(holder)
}
