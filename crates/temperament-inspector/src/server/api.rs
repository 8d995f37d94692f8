//! The calls that the page makes. `page/server.js` is the other side.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Error;
use crate::session::Session;

/// Two agents can be shown side by side.
const MOST_MINDS: usize = 2;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(super) enum Call {
    State { known: u64 },
    Frame { time: f64, agents: Vec<usize> },
    History { agent: usize },
    WhyNot { time: f64, agent: usize, tactic: String },
    Tune { scenario: Option<String>, edits: Vec<(String, f32)> },
    Save { files: u64 },
}

impl Call {
    pub(super) fn parse(name: &str, body: &[u8]) -> serde_json::Result<Self> {
        serde_json::from_value(json!({ name: serde_json::from_slice::<Value>(body)? }))
    }

    /// Gives JSON.
    pub(super) fn answer(self, session: &mut Session) -> Result<String, Error> {
        match self {
            Self::State { known } => text(&(session.refresh() != known).then(|| session.state())),
            Self::Frame { time, agents } => {
                let run = session.run()?;
                let tick = run.tick_at(time);
                let minds = agents.into_iter().take(MOST_MINDS).map(|agent| run.mind(tick, agent));
                text(&json!({"minds": minds.collect::<Result<Vec<_>, _>>()?, "scene": run.scene(tick)?}))
            }
            Self::History { agent } => text(&session.run()?.history(agent)),
            Self::WhyNot { time, agent, tactic } => {
                let run = session.run()?;
                text(&run.why_not(run.tick_at(time), agent, &tactic)?)
            }
            Self::Tune { scenario, edits } => {
                session.tune(scenario, edits)?;
                text(&session.state())
            }
            Self::Save { files } => {
                session.save(files)?;
                text(&session.state())
            }
        }
    }
}

fn text(answer: &impl Serialize) -> Result<String, Error> {
    serde_json::to_string(answer).map_err(|error| Error::refused(error.to_string()))
}
