//! `temperament test`: every scenario's expectations.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use temperament::{Definitions, Happening, HappeningKind, Playback};

use crate::console::{BAD, Console, FAINT, GOOD, Line};
use crate::failure::Failure;
use crate::project;
use crate::words::count;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// Projects: each a .ron file, or a folder of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
}

/// How many expectations were met and how many were not.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub met: usize,
    pub failed: usize,
    /// The seed of the present run, where that is not the scenario's first.
    seed: Option<u64>,
}

impl Tally {
    /// Counts one tick's expectations, and reports the failed ones on standard error.
    pub fn add(&mut self, playback: &Playback, happenings: &[Happening], console: &mut Console) {
        for happening in happenings {
            match &happening.kind {
                HappeningKind::Expectation { met: true, .. } => self.met += 1,
                HappeningKind::Expectation { message, location, .. } => {
                    self.failed += 1;
                    let agent = playback.agents().find(|(_, agent)| Some(*agent) == happening.agent);
                    let agent = agent.map_or(String::new(), |(name, _)| format!("{name} "));
                    // A share is about no one agent, and no one seed.
                    let seed = self
                        .seed
                        .filter(|_| !agent.is_empty())
                        .map_or(String::new(), |seed| format!(" with seed {seed}"));
                    let text = format!(
                        ": {location}: {agent}at {} s{seed}: {message}",
                        happening.time.as_nanos() as f64 / 1e9
                    );
                    console.warn(Line::new().styled(BAD, "error").plain(text));
                }
                _ => {}
            }
        }
    }

    /// The counts in words.
    pub fn summary(self) -> String {
        match self {
            Self { met: 0, failed: 0, .. } => "no expectation was checked".to_owned(),
            Self { met, failed: 0, .. } => format!("{} met", count(met, "expectation")),
            Self { met, failed, .. } => format!("{failed} of {} failed", count(met + failed, "expectation")),
        }
    }
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Result<(), Failure> {
    let (mut passed, mut failed, mut untested) = (0, 0, 0);
    for path in &arguments.paths {
        let definitions = match load_with_scenarios(path, console) {
            Ok(definitions) => definitions,
            Err(failure) => {
                failure.report(console);
                untested += 1;
                continue;
            }
        };
        for name in definitions.scenarios() {
            let played = play(&definitions, name, console);
            let is_pass = played.as_ref().is_ok_and(|tally| tally.failed == 0);
            let verdict = if is_pass { Line::new().styled(GOOD, "ok    ") } else { Line::new().styled(BAD, "FAILED") };
            let summary = played.map_or_else(|error| format!("it cannot be set up: {error}"), Tally::summary);
            let line = verdict.plain(format_args!(" {}: {name} ", path.display()));
            console.say(line.styled(FAINT, format_args!("({summary})")));
            console.flush();
            *if is_pass { &mut passed } else { &mut failed } += 1;
        }
    }
    let rest = if untested > 0 { format!("; {} not tested", count(untested, "project")) } else { String::new() };
    console.say(format!("{} passed, {failed} failed{rest}", count(passed, "scenario")));
    Failure::unless(failed + untested == 0)
}

fn load_with_scenarios(path: &Path, console: &mut Console) -> Result<Definitions, Failure> {
    let definitions = project::load(path, console)?;
    if definitions.scenarios().next().is_none() {
        return Err(Failure::in_file(path, "the project has no scenario to test"));
    }
    Ok(definitions)
}

fn play(definitions: &Definitions, name: &str, console: &mut Console) -> Result<Tally, temperament::Error> {
    let mut playback = Playback::new(definitions, name)?;
    let (mut tally, mut happenings) = (Tally::default(), Vec::new());
    // A step that fails is counted for every seed, and told only for the first.
    let mut first_failures = HashMap::new();
    loop {
        while playback.tick(&mut happenings) {
            let before = happenings.len();
            happenings.retain(|happening| match &happening.kind {
                HappeningKind::Expectation { met: false, location, .. } => {
                    *first_failures.entry(location.to_string()).or_insert(tally.seed) == tally.seed
                }
                _ => true,
            });
            tally.failed += before - happenings.len();
            tally.add(&playback, &happenings, console);
            happenings.clear();
        }
        let warnings = playback.crowd_mut().take_warnings();
        if tally.seed.is_none() {
            console.diagnostics(&warnings);
        }
        let Some(seed) = playback.next_seed()? else { return Ok(tally) };
        tally.seed = Some(seed);
    }
}
