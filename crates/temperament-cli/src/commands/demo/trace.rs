//! Runs the demo's scenario, and keeps what each thief did.

use std::time::Duration;

use temperament::{Cell, Command, Definitions, Explanation, HappeningKind, Playback};

use crate::failure::Failure;

/// One thief's whole run.
pub struct Trace {
    pub name: String,
    /// One for each tick.
    pub moments: Vec<Moment>,
}

/// How a thief stands at the end of a tick.
pub struct Moment {
    pub time: Duration,
    pub cell: Option<Cell>,
    pub fear: f32,
    pub has_jewel: bool,
    /// The tactic that runs.
    pub tactic: Option<String>,
    pub heard_alarm: bool,
    /// Whether that tactic began in this tick.
    pub chose: bool,
    /// Given where the thief chose a tactic or heard the alarm.
    pub explanation: Option<Explanation>,
}

pub fn record(definitions: &Definitions) -> Result<Vec<Trace>, Failure> {
    let (fear, has_jewel) = (definitions.key("fear")?, definitions.key("has_jewel")?);
    let mut playback = Playback::new(definitions, "heist")?;
    let mut traces: Vec<_> = playback.agents().map(|(name, _)| Trace { name: name.into(), moments: vec![] }).collect();
    let mut happenings = Vec::new();
    while playback.tick(&mut happenings) {
        let crowd = playback.crowd();
        for ((_, agent), trace) in playback.agents().zip(&mut traces) {
            let own = || happenings.iter().filter(|happening| happening.agent == Some(agent));
            let heard_alarm = own().any(|happening| matches!(happening.kind, HappeningKind::Event { .. }));
            let chose = own().any(|happening| matches!(happening.kind, HappeningKind::Command(Command::Tactic { .. })));
            let tactic = crowd.running_tactics(agent)?.next().and_then(|(tactic, _)| definitions.tactic_name(tactic));
            trace.moments.push(Moment {
                time: crowd.now(),
                cell: crowd.position(agent)?.and_then(Cell::at),
                fear: crowd.number(agent, fear)?,
                has_jewel: crowd.get(agent, has_jewel)? == true.into(),
                tactic: tactic.map(str::to_owned),
                heard_alarm,
                chose,
                explanation: (chose || heard_alarm).then(|| crowd.explain(agent)).transpose()?,
            });
        }
        happenings.clear();
    }
    Ok(traces)
}

impl Trace {
    /// The thief's mind as it makes its first choice.
    pub fn at_start(&self) -> Option<&Explanation> {
        self.moments.iter().find_map(|moment| moment.explanation.as_ref())
    }

    /// The moments before the thief has the jewel, and those from then on.
    pub fn split_at_jewel(&self) -> (&[Moment], &[Moment]) {
        self.moments.split_at(self.moments.partition_point(|moment| !moment.has_jewel))
    }
}
