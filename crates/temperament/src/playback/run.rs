//! A scripted stand-in for a game, so that a designer can run and test characters without one.

use std::time::Duration;

use super::happening::Happening;
use super::progress::{Series, Stage};
use crate::crowd::Crowd;
use crate::definitions::{Definitions, Error};
use crate::exec::Settings;
use crate::systems::scenarios::{Scenario, Scenarios};
use crate::value::{AgentId, FieldId, MapId, Time};

/// One run of a scenario, tick by tick.
///
/// ```
/// use temperament::{Definitions, Playback, HappeningKind};
///
/// let definitions = Definitions::from_text(r#"(
///     actions: {"sweep": ()},
///     characters: {"porter": (brain: Do("sweep"))},
///     scenarios: {"morning": (length: 1, agents: {"ida": (character: "porter")}, script: [(0.5, Doing("ida", "sweep"))])},
/// )"#)?;
/// let mut playback = Playback::new(&definitions, "morning")?;
/// let mut happenings = Vec::new();
/// while playback.tick(&mut happenings) {}
/// assert!(happenings.iter().any(|happening| matches!(happening.kind, HappeningKind::Expectation { met: true, .. })));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Playback {
    pub(crate) crowd: Crowd,
    /// Its position among the project's scenarios.
    pub(crate) scenario: u32,
    pub(crate) stage: Stage,
}

/// The points of a tick at which it can be watched.
#[cfg_attr(not(feature = "unstable-tools"), allow(dead_code))]
pub(crate) enum Moment<'h> {
    /// The step at this position of the script has run, and these came of it.
    AfterStep(usize, &'h [Happening]),
    BeforeThink,
}

impl Playback {
    /// Sets a scenario up, before its first tick.
    pub fn new(definitions: &Definitions, scenario: &str) -> Result<Self, Error> {
        Self::with_seed(definitions, scenario, None)
    }

    /// Like [`new`](Self::new), with a seed in place of the scenario's own.
    pub fn with_seed(definitions: &Definitions, name: &str, seed: Option<u64>) -> Result<Self, Error> {
        let scenarios = &definitions.project.systems[Scenarios];
        let index = scenarios.find(name).ok_or_else(|| Error::unknown("scenario", name, scenarios.names()))?;
        let seed = seed.unwrap_or(scenarios[index].seed);
        let mut crowd = Crowd::new(definitions.clone(), seed);
        // A scenario has no frame to keep, and what it asserts should not depend on the size of a search.
        crowd.configure(Settings {
            expansions_per_tick: u64::MAX,
            expansions_per_agent: u64::MAX,
            witnesses_per_tick: u64::MAX,
            route_requests_per_tick: u64::MAX,
            sense_checks_per_tick: u64::MAX,
            ..Settings::default()
        });
        let stage = Stage { series: Series::new(seed, scenarios[index].seeds), ..Stage::default() };
        let mut playback = Self { crowd, scenario: index, stage };
        playback.set_the_stage(definitions, &scenarios[index])?;
        Ok(playback)
    }

    /// How many runs the scenario's `seeds` asks for.
    pub fn seeds(&self) -> u32 {
        self.stage.series.as_ref().map_or(1, |series| series.runs)
    }

    /// Starts the scenario again with the next of its `seeds`, and gives that seed. `None`, with nothing done, after
    /// the last. Each `Share` counts on from run to run, and is an expectation only in the last.
    pub fn next_seed(&mut self) -> Result<Option<u64>, Error> {
        let Some(series) = self.stage.series.clone().filter(|series| !series.is_last()) else { return Ok(None) };
        let (seed, definitions) = (series.seed.wrapping_add(1), self.crowd.definitions().clone());
        *self = Self::with_seed(&definitions, definitions.project.systems[Scenarios].name(self.scenario), Some(seed))?;
        self.stage.series = Some(Series { seed, done: series.done + 1, ..series });
        Ok(Some(seed))
    }

    fn set_the_stage(&mut self, definitions: &Definitions, scenario: &Scenario) -> Result<(), Error> {
        let (project, crowd) = (&definitions.project, &mut self.crowd);
        let is_late = |entity| scenario.actor(entity).is_some_and(|actor| scenario.actors[actor].is_late);
        let mut present = scenario.cast().filter(|&(_, entity)| !is_late(entity));
        present.try_for_each(|(name, entity)| crowd.add_entity(entity, name))?;
        for position in (0..scenario.actors.len()).filter(|&position| !scenario.actors[position].is_late) {
            self.bring_in(project, scenario, position)?;
        }
        for (prop, (_, entity)) in scenario.props.iter().zip(scenario.cast().skip(scenario.actors.len())) {
            if let Some(map) = prop.map {
                self.crowd.set_entity_map(entity, MapId(project.maps.id(map)))?;
            }
            if let Some(kind) = &prop.object {
                self.crowd.set_object(entity, kind)?;
            }
            for (field, operand) in &prop.fields {
                let value = self.resolve(None, operand)?;
                self.crowd.set_field(entity, FieldId(project.fields.id(*field)), value)?;
            }
        }
        scenario.points.iter().try_for_each(|(name, points)| self.crowd.set_points(name, points))
    }

    /// Runs the next tick and adds what happened to `happenings`. False, with nothing done, once the scenario is over.
    pub fn tick(&mut self, happenings: &mut Vec<Happening>) -> bool {
        self.run_tick(happenings, || Duration::ZERO, |_, _| {}).is_some()
    }

    /// Like [`tick`](Self::tick), and gives the time by the caller's `clock` that the crowd took to advance and
    /// think, without the script and the stand-in game. `None` once the scenario is over.
    #[cfg(feature = "unstable-tools")]
    pub fn tick_timed(&mut self, happenings: &mut Vec<Happening>, clock: impl Fn() -> Duration) -> Option<Duration> {
        self.run_tick(happenings, clock, |_, _| {})
    }

    pub(crate) fn run_tick(
        &mut self,
        happenings: &mut Vec<Happening>,
        clock: impl Fn() -> Duration,
        mut watch: impl FnMut(&Self, Moment),
    ) -> Option<Duration> {
        let now = self.next_time()?;
        let definitions = self.crowd.definitions().clone();
        let scenario = &definitions.project.systems[Scenarios][self.scenario];
        let started = clock();
        self.crowd.advance(Duration::from_nanos(now).saturating_sub(self.crowd.now()));
        let advancing = clock().saturating_sub(started);
        self.stage.first_feelings.clear();
        self.crowd.engine.gather_news();
        self.report_outcomes(scenario, happenings);
        let is_due = |time: Time| time <= now;
        let first = scenario.script.partition_point(|cue| self.stage.last_tick.is_some_and(|last| cue.time <= last));
        for (position, cue) in scenario.script.iter().enumerate().skip(first).take_while(|(_, cue)| is_due(cue.time)) {
            let before = happenings.len();
            self.run_cue(position, cue, happenings);
            watch(self, Moment::AfterStep(position, &happenings[before..]));
            self.carry_out_commands(scenario, happenings);
        }
        watch(self, Moment::BeforeThink);
        let started = clock();
        self.crowd.think();
        let thinking = clock().saturating_sub(started);
        let news = self.crowd.engine.take_news();
        happenings.extend(news.into_iter().map(|news| Happening::sensed(self.crowd.now(), news)));
        self.carry_out_commands(scenario, happenings);
        self.stage.last_tick = Some(now);
        Some(advancing.saturating_add(thinking))
    }

    fn next_time(&self) -> Option<Time> {
        let scenario = &self.crowd.definitions().project.systems[Scenarios][self.scenario];
        let next = self.stage.last_tick.map_or(0, |last| (last / scenario.step + 1) * scenario.step);
        (next <= scenario.length).then_some(next)
    }

    /// The time of the next tick, or `None` once the scenario is over.
    pub fn next_tick(&self) -> Option<Duration> {
        self.next_time().map(Duration::from_nanos)
    }

    /// The time between ticks.
    pub fn step(&self) -> Duration {
        Duration::from_nanos(self.crowd.definitions().project.systems[Scenarios][self.scenario].step)
    }

    /// The scenario's length.
    pub fn length(&self) -> Duration {
        Duration::from_nanos(self.crowd.definitions().project.systems[Scenarios][self.scenario].length)
    }

    /// The scenario's agents with their names, in the order of spawning. Those that the script has removed are still
    /// listed, and those that it has yet to spawn are not.
    pub fn agents(&self) -> impl Iterator<Item = (&str, AgentId)> {
        self.stage.agents.iter().map(|(name, agent)| (&**name, *agent))
    }

    /// The crowd that plays the scenario.
    pub fn crowd(&self) -> &Crowd {
        &self.crowd
    }

    /// The crowd, to change settings or values between ticks. Leave its clock and its commands to the playback.
    pub fn crowd_mut(&mut self) -> &mut Crowd {
        &mut self.crowd
    }
}
