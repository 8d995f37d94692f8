//! An agent's plan, or why it has none, for an explanation.

use std::collections::BTreeSet;

use crate::definitions::{Body, Move, NodeId, Parameter, TacticKind};
use crate::exec::Want;
use crate::report::{NamedValue, PlanReport, PlanStepReport};
use crate::scheduler::{Claims, PlannedStep, QueryKey, SearchQuery, Verdict};
use crate::store::View;
use crate::value::{ActionIndex, EntityId};

/// How many causes of one kind an explanation gives.
const MOST_NAMED: usize = 3;

pub(crate) fn report_plan(
    view: View,
    claims: &Claims,
    node: NodeId,
    goal: u32,
    is_running: bool,
) -> Option<PlanReport> {
    let (project, searches) = (view.project, &view.extras()?.searches);
    let plan = searches.current_plan(node).map(|index| &searches.results[index]);
    let search = searches.results.iter().find(|result| result.key == QueryKey::Goal(goal));
    let report = PlanReport {
        node: view.character().program.brain.info[node].original,
        goal: project.goals.name(goal).to_string(),
        steps: Vec::new(),
        problem: None,
        may_not_be_cheapest: false,
    };
    let problem = match (plan.map(|plan| plan.verdict), search.map(|search| search.verdict)) {
        (Some(Verdict::Found), _) if is_running => {
            let steps = plan?.planned_steps(project).map(|step| report_step(view, step));
            return Some(PlanReport { steps: steps.collect(), may_not_be_cheapest: plan?.has_settled, ..report });
        }
        _ if is_running => "still searching".to_owned(),
        (Some(Verdict::StepFailed(_)), _) => {
            "a step failed, and nothing that the plan reads has changed since".to_owned()
        }
        (_, Some(Verdict::OutOfBudget)) if search?.query.was_cut => {
            "the search ran out of budget, and `max_targets` may have hidden a plan".to_owned()
        }
        (_, Some(Verdict::OutOfBudget)) => "the search ran out of budget".to_owned(),
        (_, Some(Verdict::Unreachable)) => {
            (match &search?.missing_names(project)[..] {
                [] => "no plan reaches it".to_owned(),
                missing => format!("no plan reaches it for want of {}", missing.join(", ")),
            }) + &reserved_candidates(view, claims, goal)
                + &forbidden_offers(view, goal)
                + &placeless_steps(view, &search?.query, goal)
        }
        _ => return None,
    };
    Some(PlanReport { problem: Some(problem), ..report })
}

/// An object is added without a look at the characters, so one that a character may not use is easily missed.
fn forbidden_offers(view: View, goal: u32) -> String {
    let (project, character) = (view.project, view.character());
    let why = |&action: &ActionIndex| {
        let Some(Body::Tactic(tactic)) = project.actions[action].body else { return None };
        let name = Some(project.actions.name(action))
            .filter(|_| matches!(project.tactics[tactic].kind, TacticKind::Offer(_)))?;
        if character.actions.as_ref().is_some_and(|own| !own.contains(&action)) {
            return Some(format!("; {name} is not among its `actions`"));
        }
        character.rules.never.contains(&tactic).then(|| format!("; it never does {name}"))
    };
    project.goals[goal].problem.actions.iter().filter_map(why).collect()
}

/// The first few steps that were left out because their `at` gave no position, each after a semicolon.
fn placeless_steps(view: View, query: &SearchQuery, goal: u32) -> String {
    let why = |step: &Move| {
        let on = match step.target {
            Some(index) => format!(" on {}", view.world.describe((*query.targets.get(index as usize)?)?)),
            None => String::new(),
        };
        let (name, at) = (view.project.actions.name(step.action), query.spots.get(step.spot? as usize)?);
        at.is_none().then(|| format!("; the `at` of {name}{on} gives no position"))
    };
    view.project.goals[goal].problem.moves.iter().filter_map(why).take(MOST_NAMED).collect()
}

fn report_step(view: View, step: PlannedStep) -> PlanStepReport {
    let (actions, world) = (&view.project.actions, view.world);
    let action = actions.find_id(step.action.0);
    let parameters = action.into_iter().flat_map(|action| &actions[action].parameters);
    let pick = |(pick, parameter): (EntityId, &Parameter)| NamedValue {
        name: parameter.name.to_string(),
        value: pick.into(),
        text: world.describe(pick),
    };
    PlanStepReport {
        action: action.map_or_else(String::new, |action| actions.name(action).to_string()),
        cost: step.cost,
        target: step.target,
        target_name: step.target.map(|target| world.describe(target)),
        picks: step.picks().zip(parameters).map(pick).collect(),
    }
}

/// Who has the first few of the things that the goal's actions would reserve, each after a semicolon.
fn reserved_candidates(view: View, claims: &Claims, goal: u32) -> String {
    let (project, problem) = (view.project, &view.project.goals[goal].problem);
    let actions = problem.actions.iter().map(|&action| &project.actions[action]);
    let reserving = actions.filter(|action| action.reserve || !action.shares.is_empty());
    let keys = reserving.flat_map(|action| {
        let picked = action.picks.iter().flat_map(|pick| project.keys_read([&pick.from.formula]));
        picked.chain(action.targets.map(|(targets, _)| targets.key))
    });
    let things: BTreeSet<EntityId> = keys.flat_map(|key| view.candidates(key)).collect();
    let taken = things.into_iter().filter_map(|thing| Want::whole(thing).rivals_in_words(view, claims));
    taken.take(MOST_NAMED).flat_map(|words| ["; ".to_owned(), words]).collect()
}
