//! `temperament test`: every scenario's expectations.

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
                    let text =
                        format!(": {location}: {agent}at {} s: {message}", happening.time.as_nanos() as f64 / 1e9);
                    console.warn(Line::new().styled(BAD, "error").plain(text));
                }
                _ => {}
            }
        }
    }

    /// The counts in words.
    pub fn summary(self) -> String {
        match self {
            Self { met: 0, failed: 0 } => "no expectations".to_owned(),
            Self { met, failed: 0 } => format!("{} met", count(met, "expectation")),
            Self { met, failed } => format!("{failed} of {} failed", count(met + failed, "expectation")),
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
    while playback.tick(&mut happenings) {
        tally.add(&playback, &happenings, console);
        happenings.clear();
    }
    console.diagnostics(&playback.crowd_mut().take_warnings());
    Ok(tally)
}
