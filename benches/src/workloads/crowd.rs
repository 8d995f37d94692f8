//! The `crowd` workload against a hand-written brain, and what it costs by threads, by size and to save.

use std::time::{Duration, Instant};

use temperament::{Command, Crowd, Definitions, Save};

use super::crowd_by_hand::Army;
use crate::crowd_scene::{Incident, Scene, Script};
use crate::game::{asleep_percent, configure, set_threads};
use crate::measure::{Effort, Row, best_of, in_turns};

const ROUNDS: usize = 24;
/// Enough for nearly every agent to have had an event, and so to be awake.
const WARM_UP_TICKS: usize = 80;
/// The two sides round differently, so a near tie now and then falls the other way.
const LEAST_AGREEMENT: f64 = 0.995;

fn script(agents: usize, effort: Effort) -> Script {
    Script::new(agents, WARM_UP_TICKS + ROUNDS * (effort.pick(500_000, 0) / agents).max(1))
}

fn large_script(effort: Effort) -> Script {
    script(effort.pick(100_000, 5_000), effort)
}

/// Runs one tick.
type Side<'a> = &'a mut dyn FnMut(&[Incident]);

/// The time of each side, for one agent and one tick.
fn time<const SIDES: usize>(script: &Script, sides: [Side; SIDES]) -> [f64; SIDES] {
    let (warm_up, timed) = script.incidents.split_at(WARM_UP_TICKS);
    let ticks = timed.len() / ROUNDS;
    let mut rounds = sides.map(|tick| {
        warm_up.iter().for_each(|incidents| tick(incidents));
        move |round: usize| timed[round * ticks..][..ticks].iter().for_each(|incidents| tick(incidents))
    });
    in_turns(ROUNDS, script.recruits.len() * ticks, rounds.each_mut().map(|round| round as &mut dyn FnMut(usize)))
}

fn scene(script: &Script, threads: usize) -> Scene {
    let mut scene = Scene::new(Scene::definitions(), script);
    set_threads(&mut scene.crowd, threads);
    scene
}

pub(super) fn crowd(effort: Effort, wide_vectors: bool) -> Row {
    let script = large_script(effort);
    let sides = || {
        let mut scene = scene(&script, 1);
        configure(&mut scene.crowd, true, wide_vectors);
        (scene, Army::new(&script.recruits))
    };
    let (mut scene, mut army) = sides();
    let [ours, by_hand] =
        time(&script, [&mut |incidents| scene.tick(incidents), &mut |incidents| army.tick(incidents)]);
    std::hint::black_box(army.digest);

    // The same ticks again, untimed, with a look at every agent after each.
    let (mut scene, mut army) = sides();
    let agreements = script.incidents.iter().map(|incidents| {
        scene.tick(incidents);
        army.tick(incidents);
        let same = scene.choices().into_iter().zip(army.choices()).filter(|(ours, theirs)| ours == theirs);
        same.count() as f64 / script.recruits.len() as f64
    });
    let agreement = agreements.fold(1.0, f64::min);
    (Row::new(ours).peer("handwritten", by_hand, agreement >= LEAST_AGREEMENT))
        .figure("same_tactic_percent", 100.0 * agreement)
        .figure("awake_percent", 100.0 - asleep_percent(&scene.crowd))
}

pub(super) fn threads(effort: Effort) -> Row {
    let script = large_script(effort);
    let [mut with_two, mut with_one] = [2, 1].map(|threads| scene(&script, threads));
    let [two, one] =
        time(&script, [&mut |incidents| with_two.tick(incidents), &mut |incidents| with_one.tick(incidents)]);
    let [of_two, of_one] = [with_two, with_one].map(|scene| (scene.digest(), scene.crowd.save().to_bytes()));
    Row::new(two).peer("temperament_one_thread", one, of_two == of_one)
}

pub(super) fn sizes(effort: Effort) -> Row {
    let sizes = [1_000, 10_000, 100_000, 1_000_000].into_iter().take(effort.pick(4, 2));
    let times = Vec::from_iter(sizes.map(|agents| {
        let script = script(agents, effort);
        let mut scene = scene(&script, 1);
        (agents, time(&script, [&mut |incidents| scene.tick(incidents)])[0])
    }));
    let (least, most) =
        times.iter().fold((f64::MAX, 0.0_f64), |(least, most), &(_, time)| (least.min(time), most.max(time)));
    let row = Row::new(most).figure("dearest_over_cheapest", most / least);
    times.iter().fold(row, |row, (agents, time)| row.figure(&format!("agents_{agents}_ns"), *time))
}

/// Our time is that of a save and a load, for each of 100,000 agents.
pub(super) fn saves(effort: Effort) -> Row {
    [10_000, 100_000].into_iter().take(effort.pick(2, 1)).fold(Row::new(0.0), |row, agents| {
        let script = Script::new(agents, WARM_UP_TICKS);
        let mut scene = Scene::new(Scene::definitions(), &script);
        script.incidents.iter().for_each(|incidents| scene.tick(incidents));
        let (save_ns, bytes) = best_of(3, 1, || scene.crowd.save().to_bytes());
        let load = || Crowd::load(scene.crowd.definitions().clone(), &Save::from_bytes(&bytes)?);
        let (load_ns, loaded) = best_of(3, 1, load);
        let mut edits: Vec<_> = (0..3).map(|_| Scene::definitions()).collect();
        let (reload_ns, report) = best_of(3, 1, || edits.pop().map(|edited| scene.crowd.reload(edited)));
        let is_whole = report.is_some_and(|report| report.is_empty()) && scene.crowd.save().to_bytes() == bytes;
        let agree = row.agree && is_whole && loaded.is_ok_and(|(loaded, _)| loaded.save().to_bytes() == bytes);
        (Row { ours_ns: (save_ns + load_ns) / agents as f64, agree, ..row })
            .figure(&format!("save_{agents}_ms"), save_ns / 1e6)
            .figure(&format!("load_{agents}_ms"), load_ns / 1e6)
            .figure(&format!("reload_{agents}_ms"), reload_ns / 1e6)
            .figure(&format!("size_{agents}_kb"), bytes.len() as f64 / 1e3)
    })
}

/// A thousand agents ask for the crafting plan at once, unprepared and under the default budgets.
/// Our time is the slowest tick's.
pub(super) fn plan_burst(effort: Effort) -> Row {
    const SMITHS: usize = 1_000;
    let text = include_str!("../../projects/crafting.ron")
        .replace("goals: {", r#"characters: {"smith": (brain: Plan("armed"))}, goals: {"#);
    let definitions = Definitions::from_text(&text).expect("the project loads");
    let burst = || {
        let mut crowd = Crowd::new(definitions.clone(), 1);
        (0..SMITHS).for_each(|_| _ = crowd.spawn("smith"));
        let (mut commands, mut slowest, mut most, mut ticks) = (Vec::new(), Duration::ZERO, 0, 0);
        while commands.len() < SMITHS && ticks < 10 * SMITHS {
            let start = Instant::now();
            crowd.tick(Duration::from_millis(20));
            (slowest, most, ticks) = (slowest.max(start.elapsed()), most.max(crowd.counters().expansions), ticks + 1);
            crowd.take_commands(&mut commands);
        }
        let served = commands.iter().filter(|command| matches!(command, Command::Start { .. })).count();
        let agree = served == SMITHS && most <= crowd.settings().expansions_per_tick;
        Row { agree, ..Row::new(slowest.as_secs_f64() * 1e9) }
            .figure("ticks_to_serve_all", ticks as f64)
            .figure("most_expansions_in_a_tick", most as f64)
    };
    (0..effort.pick(5, 1)).map(|_| burst()).min_by(|a, b| a.ours_ns.total_cmp(&b.ours_ns)).expect("there was a run")
}
