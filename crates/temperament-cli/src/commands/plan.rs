//! `temperament plan`: the cheapest plan for a goal.

use std::path::PathBuf;

use temperament::{
    ActionId, Definitions, GoalId, KeyRole, PlanOutcome, PlannedStep, Planner, Position, Value, ValueType,
};

use crate::console::{Console, FAINT, Line, STRONG};
use crate::failure::Failure;
use crate::json::{self, Object};
use crate::picture::Picture;
use crate::spot::Spot;
use crate::subject::{Entities, Subject, parse_assignment};
use crate::terrain::Terrain;
use crate::words::{self, count, joined, number};
use crate::{json_log, project};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A .ron file, or a folder of them
    path: PathBuf,
    /// The goal to reach
    #[arg(long, value_name = "NAME")]
    goal: String,
    /// Give one of the goal's `params` this value, in place of its default; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_assignment)]
    argument: Vec<(String, String)>,
    #[command(flatten)]
    subject: Subject,
    /// Price travel by routes on this map; without it, travel is free
    #[arg(long, value_name = "NAME", requires = "from")]
    map: Option<String>,
    /// The position or place of that map to start from
    #[arg(long, value_name = "X,Y[,Z]", requires = "map", value_parser = Spot::parse, allow_hyphen_values = true)]
    from: Option<Spot>,
    /// Give up after expanding this many states [default: 100000]
    #[arg(long, value_name = "N")]
    budget: Option<u64>,
    /// After expanding this many states, settle for a plan that may not be the cheapest
    #[arg(long, value_name = "N")]
    settle_after: Option<u64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Result<(), Failure> {
    // `Definitions::prepare` is left out: its tables pay off over many searches, and this is one.
    let definitions = project::load(&arguments.path, console)?;
    let goal = definitions.goal(&arguments.goal)?;
    let (mut planner, entities) = planner_for(goal, arguments, &definitions)?;
    let start = match arguments.map.as_deref().zip(arguments.from.as_ref()) {
        Some((map, from)) => {
            let terrain = Terrain::new(&definitions, definitions.map(map)?)?;
            let from = from.on(&terrain, "--from")?;
            planner.set_start(terrain.id, from)?;
            Some((terrain, from))
        }
        None => {
            console.note("without --map, travel is free");
            None
        }
    };
    if let Some(budget) = arguments.budget {
        planner.set_budget(budget);
    }
    planner.set_settle_after(arguments.settle_after);
    let outcome = planner.plan(goal)?;
    console.diagnostics(&planner.take_warnings());
    if outcome == PlanOutcome::Unreachable {
        note_what_to_set(&definitions, planner.missing_places(goal)?, &entities, console);
    }

    if arguments.json {
        console.json(&to_json(&definitions, &planner, &entities, outcome));
    } else {
        console.say(headline(arguments, &planner, outcome));
        if let PlanOutcome::Found { .. } = outcome {
            console.say("");
            list_steps(&definitions, &planner, &entities, start.as_ref().map(|(terrain, _)| terrain), console);
            start.map(|(terrain, from)| draw(&mut planner, &terrain, from, console)).transpose()?;
        }
    }
    Failure::unless(matches!(outcome, PlanOutcome::Found { .. } | PlanOutcome::Satisfied))
}

/// A game would give values that the command line must be told.
fn note_what_to_set(definitions: &Definitions, mut places: Vec<String>, entities: &Entities, console: &mut Console) {
    let can_set = |name: &str, wanted| {
        let info = definitions.key(name).and_then(|key| definitions.key_info(key));
        info.is_ok_and(|info| {
            info.value_type == wanted && matches!(info.role, KeyRole::Blackboard | KeyRole::Group | KeyRole::World)
        })
    };
    if let Some(list) =
        definitions.keys().find(|name| can_set(name, ValueType::Entities)).filter(|_| entities.is_empty())
    {
        console.note(format_args!(
            "an action with `targets` or `picks` needs entities, as from --set {list}=a,b --set a.position=X,Y"
        ));
    }
    places.sort();
    places.dedup();
    for place in places {
        let remedy = if can_set(&place, ValueType::Position) {
            format!("give it one with --set {place}=X,Y")
        } else {
            "use --set for the keys that it reads, or a --map that has its places".to_owned()
        };
        console.note(format_args!("an action is taken at `{place}`, which has no position at the start; {remedy}"));
    }
}

/// A planner that has the subject's values and the goal's arguments, with the entities that either of them names.
fn planner_for<'a>(
    goal: GoalId,
    arguments: &'a Arguments,
    definitions: &Definitions,
) -> Result<(Planner, Entities<'a>), Failure> {
    let (blank, mut entities) = (Planner::new(definitions, None)?, arguments.subject.entities(definitions));
    let parameters = blank.parameters(goal)?;
    for (name, text) in &arguments.argument {
        let Some(&(_, value_type, _)) = parameters.iter().find(|(own, ..)| own == name) else {
            let own = joined(parameters.iter().map(|(own, ..)| own), ", ");
            let own = if own.is_empty() { "none" } else { &own };
            return Err(Failure::Usage(format!("`{}` has no parameter `{name}`; it has {own}", arguments.goal)));
        };
        entities.add(value_type, text);
    }
    let values = parameters.into_iter().map(|(name, value_type, default)| {
        let given = arguments.argument.iter().rfind(|(own, _)| own == name);
        given.map_or(Ok(default), |(_, text)| entities.value(name, value_type, text))
    });
    let values = values.collect::<Result<Vec<_>, _>>()?;
    let mut planner = arguments.subject.planner_among(definitions, &entities)?;
    planner.set_arguments(&values);
    Ok((planner, entities))
}

/// An outcome as `--json` spells it.
pub fn outcome_name(outcome: PlanOutcome) -> &'static str {
    match outcome {
        PlanOutcome::Found { .. } => "found",
        PlanOutcome::Satisfied => "satisfied",
        PlanOutcome::Unreachable => "unreachable",
        _ => "out_of_budget",
    }
}

fn target<'a>(step: &PlannedStep, entities: &Entities<'a>) -> Option<&'a str> {
    entities.name(step.target?)
}

/// The name of each of a step's picks, and of the entity that the plan has chosen for it.
fn picks<'a>(step: &PlannedStep, planner: &'a Planner, entities: &Entities<'a>) -> Vec<(&'a str, &'a str)> {
    let names = planner.pick_names(step.action).unwrap_or_default();
    names.into_iter().zip(step.picks()).filter_map(|(name, pick)| Some((name, entities.name(pick)?))).collect()
}

fn to_json(definitions: &Definitions, planner: &Planner, entities: &Entities, outcome: PlanOutcome) -> Object {
    let cost = match outcome {
        PlanOutcome::Found { cost } => Some(json::short(cost)),
        PlanOutcome::Satisfied => Some(0.0),
        _ => None,
    };
    let steps = planner.steps().map(|step| {
        let object =
            Object::new().with("action", words::action(definitions, step.action)).with("cost", json::short(step.cost));
        let object = object.with_some("at", step.at.map(json_log::point)).with_some("target", target(&step, entities));
        match &picks(&step, planner, entities)[..] {
            [] => object,
            picks => {
                object.with_object("picks", &picks.iter().fold(Object::new(), |all, (name, pick)| all.with(name, pick)))
            }
        }
    });
    Object::new()
        .with("outcome", outcome_name(outcome))
        .with_some("cost", cost)
        .with("expanded", planner.expanded())
        .with_some("may_not_be_cheapest", planner.may_not_be_cheapest().then_some(true))
        .with_objects("steps", steps)
        .with_some("missing", (outcome == PlanOutcome::Unreachable).then(|| planner.missing()))
}

fn headline(arguments: &Arguments, planner: &Planner, outcome: PlanOutcome) -> Line {
    let expanded = count(planner.expanded(), "state");
    let verdict = match outcome {
        PlanOutcome::Found { cost } => {
            let doubt = if planner.may_not_be_cheapest() { ", and may not be the cheapest" } else { "" };
            format!("costs {}, in {}{doubt}", number(cost), count(planner.steps().count(), "step"))
        }
        PlanOutcome::Satisfied => "already holds: there is nothing to do".to_owned(),
        PlanOutcome::Unreachable => match &planner.missing()[..] {
            [] => "is unreachable: no order of actions leads to it".to_owned(),
            keys => format!("is unreachable: nothing gives {} a value that would do", joined(keys, " or ")),
        },
        _ => "is out of budget: a plan may exist, so try a higher --budget, or --settle-after".to_owned(),
    };
    let whose = arguments.subject.character.as_ref().map_or(String::new(), |name| format!(" for {name}"));
    Line::from("The goal ")
        .styled(STRONG, &arguments.goal)
        .plain(format_args!("{whose} {verdict}"))
        .styled(FAINT, format_args!(" ({expanded} expanded)"))
}

fn list_steps(
    definitions: &Definitions,
    planner: &Planner,
    entities: &Entities,
    terrain: Option<&Terrain>,
    console: &mut Console,
) {
    let place = |at: Position| {
        let name = terrain.and_then(|terrain| terrain.place_at(at)).map(|name| format!("{name} "));
        format!(" to {}{}", name.unwrap_or_default(), Value::from(at))
    };
    let steps = planner.steps().map(|step| {
        let destination = step.at.filter(|_| step.action == ActionId::TRAVEL).map(place).unwrap_or_default();
        let target = target(&step, entities).map(|name| format!(" [{name}]")).unwrap_or_default();
        let picks = joined(picks(&step, planner, entities).iter().map(|(name, pick)| format!("{name}: {pick}")), ", ");
        let picks = if picks.is_empty() { picks } else { format!(" ({picks})") };
        (format!("{}{target}{picks}{destination}", words::action(definitions, step.action)), number(step.cost))
    });
    let steps: Vec<_> = steps.collect();
    let width = words::widest(steps.iter().map(|(text, _)| text));
    for (index, (text, cost)) in steps.iter().enumerate() {
        let line = Line::new().styled(FAINT, format_args!("{:>4}  ", index + 1));
        console.say(line.plain(format_args!("{text:width$}  {cost}")));
    }
}

/// The map with the way on it. Stops are lettered in the order of the plan.
fn draw(planner: &mut Planner, terrain: &Terrain, from: Position, console: &mut Console) -> Result<(), Failure> {
    let travels = planner.steps().zip(1..).filter(|(step, _)| step.action == ActionId::TRAVEL);
    let stops: Vec<_> = travels.filter_map(|(step, number)| Some((number, step.at?, step.within))).collect();
    let (mut picture, mut here) = (Picture { ways: Vec::new(), symbols: vec![(from, '@')] }, from);
    let mut lettered: Vec<(Position, Vec<usize>)> = Vec::new();
    for (step, stop, within) in stops {
        planner.set_start(terrain.id, here)?;
        let way = planner.route(stop, within)?.points;
        here = way.last().copied().unwrap_or(stop);
        picture.ways.push(way);
        match lettered.iter_mut().find(|(other, _)| terrain.is_same_place(*other, stop)) {
            Some((_, steps)) => steps.push(step),
            None => lettered.push((stop, vec![step])),
        }
    }
    let mut legend = Line::new().styled(STRONG, '@').plain(" start");
    for ((stop, steps), letter) in lettered.into_iter().zip(('A'..='Z').chain('a'..='z')) {
        picture.symbols.push((stop, letter));
        legend = legend.plain("   ").styled(STRONG, letter).plain(format_args!(" after step {}", joined(steps, ", ")));
    }
    console.say("");
    picture.draw(terrain, legend).into_iter().for_each(|line| console.say(line));
    Ok(())
}
