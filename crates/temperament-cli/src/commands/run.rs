//! `temperament run`: one scenario, told for people or as JSON.

use std::path::PathBuf;
use std::sync::Arc;

use temperament::{Crowd, Happening, Playback};

use super::test::Tally;
use crate::console::{Console, FAINT, Line, STRONG};
use crate::failure::Failure;
use crate::narrator::Narrator;
use crate::words::{joined, number};
use crate::{json_log, project};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A .ron file, or a folder of them
    path: PathBuf,
    /// The scenario to run; optional if there is only one
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,
    /// Use this seed in place of the scenario's own
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    threads: Threads,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

/// The `--threads` option.
#[derive(Debug, clap::Args)]
pub struct Threads {
    /// Think on this many threads; the decisions are the same for any number
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,
}

impl Threads {
    /// Gives the crowd its threads.
    pub fn apply(&self, crowd: &mut Crowd) -> Result<(), Failure> {
        if self.threads > 1 {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.into()).build();
            let pool = pool.map_err(|error| Failure::Fault(format!("cannot start the threads: {error}")))?;
            crowd.set_thread_pool(Some(Arc::new(pool)));
        }
        Ok(())
    }
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Result<(), Failure> {
    let definitions = project::load(&arguments.path, console)?;
    let scenario = project::choose("scenario", arguments.scenario.as_deref(), definitions.scenarios())?;
    let mut playback = Playback::with_seed(&definitions, scenario, arguments.seed)?;
    arguments.threads.apply(playback.crowd_mut())?;

    let mut narrator = (!arguments.json).then(|| Narrator::new(&playback));
    if !arguments.json {
        introduce(&playback, scenario, console);
    }
    let (mut tally, mut happenings) = (Tally::default(), Vec::new());
    while playback.tick(&mut happenings) {
        match &mut narrator {
            Some(narrator) => narrator.tell(playback.crowd(), &happenings, console),
            None => print_json(&playback, &happenings, console),
        }
        tally.add(&playback, &happenings, console);
        console.diagnostics(&playback.crowd_mut().take_warnings());
        happenings.clear();
    }
    if !arguments.json {
        console.say("");
        console.say(format!("Ended at {} s: {}.", number(playback.crowd().now().as_secs_f64()), tally.summary()));
    }
    Failure::unless(tally.failed == 0)
}

fn introduce(playback: &Playback, scenario: &str, console: &mut Console) {
    let crowd = playback.crowd();
    let cast = playback.agents().filter_map(|(name, agent)| {
        Some(format!("{name} ({})", crowd.definitions().character_name(crowd.character_of(agent).ok()?)?))
    });
    console.say(Line::new().styled(STRONG, scenario).styled(FAINT, format_args!(" with {}", joined(cast, ", "))));
    console.say("");
}

fn print_json(playback: &Playback, happenings: &[Happening], console: &mut Console) {
    for happening in happenings {
        let name = playback.agents().find(|(_, agent)| Some(*agent) == happening.agent).map(|(name, _)| name);
        if let Some(object) = json_log::happening(playback.crowd(), happening, name) {
            console.json(&object);
        }
    }
}
