//! `temperament bench`: what a project costs for many agents, and where the time goes.

mod measure;
mod profile;
mod units;

use std::path::PathBuf;
use std::time::Instant;

use temperament::{Definitions, MapId, Playback};

use self::measure::{Activities, Arrival, Search, Tick};
use self::units::{MOST_ROWS, duration};
use super::run::Threads;
use crate::console::{Console, FAINT, Line, STRONG};
use crate::failure::Failure;
use crate::json::Object;
use crate::project;
use crate::words::{self, count, number};

/// Copies of one agent in a run that finds what each of its tactics costs.
const COPIES_FOR_CHARGING: usize = 256;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A .ron file, or a folder of them
    path: PathBuf,
    /// The scenario whose agents and script are copied [default: the first]
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,
    /// How many agents to run
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    agents: u32,
    #[command(flatten)]
    threads: Threads,
    /// Allow only this many search expansions in a tick, as a game would [default: no limit]
    #[arg(long, value_name = "N")]
    budget: Option<u64>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Result<(), Failure> {
    let mut definitions = project::load(&arguments.path, console)?;
    definitions.prepare();
    if cfg!(debug_assertions) {
        console.note("this is a debug build, many times slower than a game's; use `cargo run --release`");
    }
    let Some(scenario) = arguments.scenario.as_deref().or(definitions.scenarios().next()) else {
        if definitions.goals().next().is_none() {
            return Err(Failure::in_file(&arguments.path, "the project has no scenario and no goal to measure"));
        }
        console.note("the project has no scenario, so only its goals are timed");
        show_searches(measure::searches_of_goals(&definitions)?, arguments.json, console);
        return Ok(());
    };

    let arrivals = measure::arrivals(Playback::new(&definitions, scenario)?)?;
    if arrivals.is_empty() {
        return Err(Failure::in_file(&arguments.path, format_args!("the scenario `{scenario}` has no agents")));
    }
    let mut playback = set_up(&definitions, scenario, &arrivals)?;
    // The copies of a `count` are alike, so the first stands for all.
    let mut cast = playback.cast();
    cast.retain(|(name, _)| arrivals.iter().any(|arrival| arrival.name == *name));
    cast.dedup_by_key(|(_, written)| *written);
    let kinds: Vec<String> = cast.iter().map(|&(name, _)| name.to_owned()).collect();
    let searches = measure::searches_of_cast(&definitions, &arrivals)?;
    for arrival in arrivals.iter().cycle().take((arguments.agents as usize).saturating_sub(arrivals.len())) {
        playback.add_copies(&arrival.name, 1)?;
    }
    arguments.threads.apply(playback.crowd_mut())?;
    let mut settings = playback.crowd().settings();
    settings.expansions_per_tick = arguments.budget.unwrap_or(u64::MAX);
    playback.crowd_mut().configure(settings);
    let (mut agents, mut ticks) = (playback.crowd().len(), Vec::new());
    measure::play(playback, |playback, tick| {
        agents = agents.max(playback.crowd().len());
        ticks.push(tick);
    });
    show_crowd(scenario, agents, ticks, arguments.json, console);
    console.flush();

    let mut activities = Activities::new();
    for name in &kinds {
        measure::charge(set_up(&definitions, scenario, &arrivals)?, name, COPIES_FOR_CHARGING, &mut activities)?;
    }
    show_activities(activities, arguments.json, console);
    let started = Instant::now();
    let found = set_up(&definitions, scenario, &arrivals)?.profile(|| started.elapsed());
    profile::show_tactics(&found.formulas, arguments.json, console);
    profile::show_formulas(&found.formulas, arguments.json, console);
    profile::show_waking(&found.characters, arguments.json, console);
    show_searches(searches, arguments.json, console);
    Ok(())
}

/// With the maps in use prepared, as a game would have them once a level has loaded.
fn set_up(definitions: &Definitions, scenario: &str, arrivals: &[Arrival]) -> Result<Playback, Failure> {
    let mut playback = Playback::new(definitions, scenario)?;
    for map in definitions.maps().map(MapId::named) {
        if arrivals.iter().any(|arrival| arrival.map == Some(map)) {
            playback.crowd_mut().prepare_map(map)?;
        }
    }
    Ok(playback)
}

fn show_crowd(scenario: &str, agents: usize, mut ticks: Vec<Tick>, json: bool, console: &mut Console) {
    ticks.sort_by_key(|tick| tick.took);
    let (Some(median), Some(worst)) = (ticks.get(ticks.len() / 2), ticks.last()) else { return };
    let mean = ticks.iter().map(|tick| tick.took.as_secs_f64()).sum::<f64>() / ticks.len() as f64;
    let total = |field: fn(&Tick) -> u64| ticks.iter().map(field).sum::<u64>();
    let (thinks, sleeps) = (total(|tick| tick.counters.thinks), total(|tick| tick.counters.sleeps));
    let (searches, expansions) = (total(|tick| tick.counters.searches), total(|tick| tick.counters.expansions));
    let (told, checked) = (total(|tick| tick.counters.witnesses_told), total(|tick| tick.counters.neighbours_checked));
    let longest_wait = ticks.iter().map(|tick| tick.counters.longest_wait).max().unwrap_or(0);
    if json {
        let object = Object::new().with("kind", "crowd").with("scenario", scenario).with("agents", agents);
        let object = object.with("ticks", ticks.len()).with("mean_seconds", mean as f32);
        let object =
            object.with("median_seconds", median.took.as_secs_f32()).with("worst_seconds", worst.took.as_secs_f32());
        let object = object.with("thinks", thinks).with("sleeps", sleeps).with("longest_wait", longest_wait);
        let object = object.with("witnesses_told", told).with("neighbours_checked", checked);
        return console.json(&object.with("searches", searches).with("expansions", expansions));
    }
    let size = format!(" with {}, for {}", count(agents, "agent"), count(ticks.len(), "tick"));
    console.say(Line::new().styled(STRONG, scenario).plain(size));
    console.say("");
    let (at, expanded) = (number(worst.at.as_secs_f64()), count(worst.counters.expansions, "expansion"));
    let rows = [
        ("mean tick", mean, format!("{} for each agent", duration(mean / agents as f64))),
        ("median tick", median.took.as_secs_f64(), String::new()),
        (
            "worst tick",
            worst.took.as_secs_f64(),
            format!("at {at} s: {}, {expanded}", count(worst.counters.thinks, "think")),
        ),
    ];
    for (title, seconds, remark) in rows {
        let line = Line::from(format!("  {title:12}")).styled(STRONG, format_args!("{:>9}", duration(seconds)));
        console.say(line.styled(FAINT, format_args!("   {remark}")));
    }
    let asleep = 100.0 * sleeps as f64 / (thinks + sleeps).max(1) as f64;
    console.say("");
    console.say(format!(
        "  Agents slept through {asleep:.0}% of ticks. Searches: {searches}, with {}.",
        count(expansions, "expansion")
    ));
    if longest_wait > 0 {
        console.say(format!("  The longest wait for a search was {}.", count(longest_wait, "tick")));
    }
    if checked > 0 {
        console.say(format!("  Neighbours checked: {checked}. Witnesses told: {told}."));
    }
}

fn show_activities(activities: Activities, json: bool, console: &mut Console) {
    let mut rows: Vec<_> = activities.into_iter().collect();
    rows.sort_by(|(_, first), (_, second)| second.seconds.total_cmp(&first.seconds));
    let total = rows.iter().map(|(_, spent)| spent.seconds).sum::<f64>().max(f64::MIN_POSITIVE);
    let width = words::widest(rows.iter().map(|((character, doing), _)| format!("{character}: {doing}"))).max(12);
    if !json {
        console.say("");
        console
            .say(Line::new().styled(STRONG, "Where the time goes").plain(", by what an agent is doing; for one agent"));
        console.say("");
        console.say(
            Line::new().styled(FAINT, format_args!("  {:width$}  share     a tick   ticks  thinks  expansions", "")),
        );
    }
    for ((character, doing), spent) in rows.iter().take(if json { usize::MAX } else { MOST_ROWS }) {
        let (share, each) = (spent.seconds / total, spent.seconds / spent.agent_ticks);
        if json {
            let object = Object::new().with("kind", "activity").with("character", character).with("doing", doing);
            let object = object.with("share", share as f32).with("seconds_per_tick", each as f32);
            let object = object.with("ticks", spent.agent_ticks as f32).with("thinks", spent.thinks as f32);
            console.json(&object.with("expansions", spent.expansions as f32));
        } else {
            let (label, percent, each) = (format!("{character}: {doing}"), 100.0 * share, duration(each));
            let measure::Spent { agent_ticks, thinks, expansions, .. } = spent;
            console.say(format!(
                "  {label:width$}  {percent:4.0}%  {each:>9}  {agent_ticks:6.0}  {thinks:6.0}  {expansions:10.0}"
            ));
        }
    }
}

fn show_searches(mut searches: Vec<Search>, json: bool, console: &mut Console) {
    searches.sort_by_key(|search| std::cmp::Reverse(search.took));
    let width = words::widest(searches.iter().map(|search| format!("{}: {}", search.character, search.goal)));
    if !json && !searches.is_empty() {
        console.say("");
        console.say(Line::new().styled(STRONG, "One search for each goal").plain(", from the start, with its routes"));
        console.say("");
    }
    for Search { character, goal, took, expanded, outcome } in
        searches.iter().take(if json { usize::MAX } else { MOST_ROWS })
    {
        let outcome = super::plan::outcome_name(*outcome);
        if json {
            let object = Object::new().with("kind", "search").with("character", character).with("goal", goal);
            console
                .json(&object.with("seconds", took.as_secs_f32()).with("expanded", expanded).with("outcome", outcome));
        } else {
            let line =
                Line::from(format!("  {:width$}  {:>9}", format!("{character}: {goal}"), duration(took.as_secs_f64())));
            console.say(line.styled(FAINT, format_args!("   {outcome}, {} expanded", count(expanded, "state"))));
        }
    }
}
