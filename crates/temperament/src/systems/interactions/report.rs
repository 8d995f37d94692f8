//! An agent's interactions, for explanations.

use std::fmt::{Display, Formatter, Result};

use serde::Serialize;

use super::definition::{InteractionState, Interactions, Meeting, Past};
use crate::nodes::Cue;
use crate::store::View;
use crate::value::{EntityId, Value, time};

/// An interaction that an agent is in, or has lately been in.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct InteractionReport {
    /// The interaction's name.
    pub name: String,
    /// The other agent's entity.
    pub other: EntityId,
    /// That entity's name.
    pub other_name: String,
    /// Whether this agent is the one who proposed it.
    pub proposed: bool,
    /// How far it has come.
    pub state: InteractionState,
    /// Why it was declined or broken off, or what was told in one that is finished.
    pub reason: String,
    /// The game time at which it ended, or else at which it was proposed, in seconds.
    pub time: f64,
}

/// Those that go on come first, and then the latest.
pub(super) fn report_interactions(view: View) -> Vec<InteractionReport> {
    let open = view.world.systems[Interactions].iter().filter_map(|meeting| as_past(view, meeting));
    let ended = view.extras().and_then(|extras| extras.systems[Interactions].as_ref()).into_iter();
    let report = |one: Past| InteractionReport {
        name: one.interaction.to_string(),
        other: one.other,
        other_name: one.other_name,
        proposed: one.has_proposed,
        state: one.state,
        reason: one.reason.to_string(),
        time: time::seconds(one.time),
    };
    open.chain(ended.flat_map(|history| history.0.iter().cloned())).map(report).collect()
}

fn as_past(view: View, meeting: &Meeting) -> Option<Past> {
    let side = meeting.people.iter().position(|&person| Some(person) == view.entity())?;
    let (other, interaction) =
        (meeting.people[1 - side], view.project.systems[Interactions].name(meeting.interaction).clone());
    let state = match meeting.cue {
        Cue::WAIT => InteractionState::Proposed,
        Cue::MEET => InteractionState::Meeting,
        _ => InteractionState::Running,
    };
    let other_name = view.world.describe(other);
    Some(Past {
        interaction,
        other,
        other_name,
        has_proposed: side == 0,
        state,
        reason: "".into(),
        time: meeting.since,
    })
}

impl Display for InteractionReport {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> Result {
        let (name, other, at) = (&self.name, &self.other_name, Value::Number(self.time as f32));
        match (self.state, self.proposed) {
            (InteractionState::Proposed, true) => write!(formatter, "{name}: waits for {other} to answer"),
            (InteractionState::Proposed, false) => write!(formatter, "{name}: {other} has asked"),
            (InteractionState::Meeting, true) => write!(formatter, "{name}: on its way to {other}"),
            (InteractionState::Meeting, false) => write!(formatter, "{name}: waits for {other} to come"),
            (InteractionState::Running, _) => write!(formatter, "{name}: under way with {other}"),
            (InteractionState::Finished, _) => write!(formatter, "{name}: finished with {other} at {at} s"),
            (InteractionState::Declined, true) => write!(formatter, "{name}: {other} declined at {at} s"),
            (InteractionState::Declined, false) => write!(formatter, "{name}: declined {other} at {at} s"),
            (InteractionState::BrokenOff, _) => write!(formatter, "{name}: broken off with {other} at {at} s"),
        }?;
        if self.reason.is_empty() { Ok(()) } else { write!(formatter, ": {}", self.reason) }
    }
}
