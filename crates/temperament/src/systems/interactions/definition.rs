//! What the system keeps of interactions.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::formula::Expr;
use crate::value::{EntityId, EventIndex, KeyIndex, TacticIndex, Time};

pub(crate) struct Interactions;

/// In each pair, the proposer comes first.
#[derive(Clone, Debug)]
pub(crate) struct Interaction {
    pub tactics: [TacticIndex; 2],
    /// The list of those who have proposed it to an agent, which are the targets of its answer.
    pub asked_by: KeyIndex,
    pub parts: u64,
    pub patience: Expr,
    pub gossip: Expr,
    pub on_success: [Option<EventIndex>; 2],
    pub on_failure: [Option<EventIndex>; 2],
    pub on_declined: Option<EventIndex>,
    pub on_gossip: Option<EventIndex>,
}

/// An interaction that has been proposed and has not ended. `N` stands for its definition: a position, or a name.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Meeting<N = u32> {
    pub interaction: N,
    pub people: [EntityId; 2],
    /// What both sides are carrying out.
    pub cue: u64,
    pub since: Time,
    /// When an unanswered proposal counts as declined.
    pub answer_by: Time,
    /// Whether the one who is asked has thought since.
    pub is_heard: bool,
    /// A side that has played its last part may leave without breaking it off.
    pub has_finished: [bool; 2],
}

impl<N> Meeting<N> {
    pub(super) fn of<M>(&self, interaction: M) -> Meeting<M> {
        let &Self { people, cue, since, answer_by, is_heard, has_finished, .. } = self;
        Meeting { interaction, people, cue, since, answer_by, is_heard, has_finished }
    }
}

/// How far an interaction has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum InteractionState {
    /// It waits for an answer.
    Proposed,
    /// It has been accepted, and the proposer is on its way.
    Meeting,
    /// Both play their parts.
    Running,
    /// Both have played all their parts.
    Finished,
    /// It was not accepted.
    Declined,
    /// One of the two has left it.
    BrokenOff,
}

/// One that has ended, as one of its two agents remembers it for explanations.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Past {
    pub interaction: Arc<str>,
    pub other: EntityId,
    pub other_name: String,
    pub has_proposed: bool,
    pub state: InteractionState,
    pub reason: Arc<str>,
    pub time: Time,
}

/// The latest comes first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct History(pub Vec<Past>);
