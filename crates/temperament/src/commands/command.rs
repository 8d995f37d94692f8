//! What the engine tells the game.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::arguments::Arguments;
use crate::value::{ActionId, AgentId, EntityId, KeyId, Position, TacticId, Ticket};

/// Something for the game to do or to know. Within one agent's think, every stop comes before every start.
///
/// Later releases may add kinds and fields, so match with `..` and `_`.
///
/// ```
/// use temperament::{ActionId, Command, Crowd, Definitions, Outcome};
///
/// const GREET: ActionId = ActionId::named("greet");
///
/// let definitions = Definitions::from_text(r#"(
///     actions: {"greet": (params: {"words": Text("Welcome")})},
///     characters: {"host": (brain: Do("greet"))},
/// )"#)?;
/// let mut crowd = Crowd::new(definitions, 1);
/// crowd.spawn("host")?;
/// crowd.think();
///
/// let (mut commands, mut said) = (Vec::new(), Vec::new());
/// crowd.take_commands(&mut commands);
/// for command in commands.drain(..) {
///     match command {
///         Command::Start { action: GREET, ticket, arguments, .. } => {
///             said.extend(arguments.get("words").cloned());
///             crowd.finish(ticket, Outcome::Success);
///         }
///         Command::Stop { ticket, reason, .. } => println!("cancel {ticket:?}: {reason}"),
///         _ => {}
///     }
/// }
/// assert_eq!(said, ["Welcome".into()]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Command {
    /// Begin this action. It ends exactly once: by the game's [`finish`](crate::Crowd::finish) or by a `Stop`.
    #[non_exhaustive]
    Start {
        /// Who acts.
        agent: AgentId,
        /// What to do.
        action: ActionId,
        /// Names this run of the action.
        ticket: Ticket,
        /// Its arguments, target and route.
        arguments: Arguments,
    },
    /// Cancel this action. Its ticket is ignored from now on.
    #[non_exhaustive]
    Stop {
        /// Who acted.
        agent: AgentId,
        /// What to cancel.
        action: ActionId,
        /// The ticket of its `Start`.
        ticket: Ticket,
        /// Why it stops.
        reason: StopReason,
    },
    /// A running action's arguments have changed, or a `travel` now has the route that the game answered with.
    #[non_exhaustive]
    Update {
        /// Who acts.
        agent: AgentId,
        /// The running action.
        action: ActionId,
        /// The ticket of its `Start`.
        ticket: Ticket,
        /// All its arguments, as they are now.
        arguments: Arguments,
    },
    /// Do this `instant` action. It has already succeeded and needs no outcome.
    #[non_exhaustive]
    Instant {
        /// Who acts.
        agent: AgentId,
        /// What to do.
        action: ActionId,
        /// Its arguments and target.
        arguments: Arguments,
    },
    /// A tactic has begun. Nothing needs doing.
    #[non_exhaustive]
    Tactic {
        /// Who chose it.
        agent: AgentId,
        /// The tactic.
        tactic: TacticId,
        /// Whom or what it is aimed at.
        target: Option<EntityId>,
    },
    /// Find this route on the game's own graph, and give it to [`answer_route`](crate::Crowd::answer_route).
    #[non_exhaustive]
    RouteRequest {
        /// Who asks.
        agent: AgentId,
        /// Where the route starts.
        from: Position,
        /// Where it ends.
        to: Position,
        /// It may end anywhere this near to `to`, in a straight line.
        #[serde(default, skip_serializing_if = "is_zero")]
        within: f32,
    },
    /// Test these lines of sight in the game's own physics, and tell [`answer_rays`](crate::Crowd::answer_rays).
    #[non_exhaustive]
    RayRequest {
        /// Who asks.
        agent: AgentId,
        /// Names this request among the agent's.
        batch: u32,
        /// The lines to test.
        rays: Arc<[Ray]>,
    },
    /// An agent is in a new state. Nothing needs doing. Like the other notices, it comes before a think's commands.
    #[non_exhaustive]
    State {
        /// Whose state it is.
        agent: AgentId,
        /// The state's key, or [`KeyId::NO_STATE`].
        state: KeyId,
        /// The state that it was in.
        previous: KeyId,
    },
    /// A number has changed by the amount given to [`watch_change`](crate::Crowd::watch_change).
    #[non_exhaustive]
    Changed {
        /// Whose number it is.
        agent: AgentId,
        /// The emotion, or other key.
        key: KeyId,
        /// Its value at the last notice, or when the watch began.
        previous: f32,
        /// Its value now.
        value: f32,
    },
    /// A number has crossed a threshold given to [`watch_threshold`](crate::Crowd::watch_threshold).
    #[non_exhaustive]
    Crossed {
        /// Whose number it is.
        agent: AgentId,
        /// The emotion, or other key.
        key: KeyId,
        /// The threshold.
        threshold: f32,
        /// Its value now.
        value: f32,
        /// Whether it is now at or above the threshold.
        rising: bool,
    },
}

fn is_zero(number: &f32) -> bool {
    *number == 0.0
}

impl Command {
    /// The agent that the command is about.
    pub fn agent(&self) -> AgentId {
        match *self {
            Self::Start { agent, .. }
            | Self::Stop { agent, .. }
            | Self::Update { agent, .. }
            | Self::Instant { agent, .. }
            | Self::Tactic { agent, .. }
            | Self::State { agent, .. }
            | Self::Changed { agent, .. }
            | Self::Crossed { agent, .. }
            | Self::RayRequest { agent, .. }
            | Self::RouteRequest { agent, .. } => agent,
        }
    }
}

/// A line of sight for the game to test.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ray {
    /// Where the eyes are, or would be. The game adds their height.
    pub from: Position,
    /// What they look at.
    pub to: Position,
    /// The entity at that end, whose own body does not block the line.
    pub entity: Option<EntityId>,
}

/// Why the engine stopped an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StopReason {
    /// It is no longer chosen: another branch or tactic took over, a reactive node's condition failed, a branch beside it
    /// ended their parent, or the agent was suspended.
    Preempted,
    /// The condition of a tactic, a `When` or a goal ended it.
    Exit,
    /// It ran for too long.
    Timeout,
    /// The agent was removed, or the node is gone from its brain.
    Removed,
}

impl fmt::Display for StopReason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Preempted => "preempted",
            Self::Exit => "exit",
            Self::Timeout => "timeout",
            Self::Removed => "removed",
        })
    }
}

/// How an action ended, as the game reports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It worked, and its `effects` are written.
    Success,
    /// It did not.
    Failure,
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if *self == Self::Success { "success" } else { "failure" })
    }
}
