//! Working space that the thinks of one thread share, and what they leave for the engine.

use super::columns::Columns;
use crate::commands::{ArgumentPool, Arguments, Command};
use crate::definitions::{NodeId, Signal, Warning};
use crate::formula::Slot;
use crate::scheduler::{CooldownKey, SearchQuery, Turn};
use crate::store::{Edit, Frame, Overwritten};
use crate::value::{ActionIndex, AgentId, EntityId, EventIndex, KeyIndex};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notice {
    Start,
    Instant,
    Update(u32),
}

/// A command that waits for the end of the think, so that it comes after every stop or is never sent.
#[derive(Debug)]
pub(crate) struct Announcement {
    pub notice: Notice,
    pub node: NodeId,
    pub action: ActionIndex,
    pub arguments: Arguments,
}

/// Working space that thinks share.
#[derive(Debug, Default)]
pub(crate) struct ExecutorScratch {
    pub commands: Vec<Command>,
    pub arguments: ArgumentPool,
    pub(crate) announcements: Vec<Announcement>,
    pub(crate) challengers: Vec<Challenger>,
    /// For scoring many targets at once.
    pub(crate) target_columns: Columns,
    pub(crate) wide_vectors: bool,
    /// The nodes under a cooldown that began to run in this think, and whose halt would take back all that they did.
    pub(crate) unannounced: Vec<NodeId>,
    /// Set for a trace that retells a think, in which a write that has been made must not be made again.
    pub is_retelling: bool,
    /// For a trace that looks behind obstacles: the nodes whose test goes the other way, or whose guard is open.
    pub waived: Vec<NodeId>,
    /// For an explanation: a tactic and its target that succeed at once, as they did before they used something up.
    pub assumed: Option<(NodeId, Option<EntityId>)>,
}

/// A write to a shared blackboard or a field, which is made once every agent has thought.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SharedWrite {
    pub order: u64,
    pub group: u32,
    /// For a write to a field, the handle of its entity.
    pub holder: Option<u32>,
    pub key: KeyIndex,
    pub edit: Edit,
}

/// An event that one agent tells others, which is delivered once every agent has thought.
#[derive(Debug)]
pub(crate) struct Message {
    /// The teller's place in agent order.
    pub order: u64,
    pub to: Audience,
    pub event: EventIndex,
    /// The handle of the teller's entity.
    pub source: u32,
    pub arguments: Frame,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Audience {
    Agent(AgentId),
    /// All who hear a sound that this agent makes with this loudness.
    Hearers(AgentId, f32),
}

/// A change that a think has made to one of the agent's own keys.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OwnEdit {
    pub key: KeyIndex,
    pub edit: Edit,
    /// Whether the new value was worked out from the old one.
    pub is_relative: bool,
}

/// Working space for thinkers, and what they leave for the crowd.
#[derive(Debug, Default)]
pub(crate) struct ThinkerScratch {
    pub frame: Frame,
    pub estimates: Vec<(Slot, f32)>,
    pub query: SearchQuery,
    /// For checking what is left of a plan.
    pub steps: Vec<usize>,
    pub checker: crate::plan::Search,
    pub replay: crate::plan::ThingReplay,
    /// Set while the arguments of a step with picks are loaded.
    pub picks: Option<crate::plan::Picks>,
    pub writes: Vec<SharedWrite>,
    pub messages: Vec<Message>,
    /// The group cooldowns that were reset by agents who do not take turns.
    pub cooldown_resets: Vec<CooldownKey>,
    /// Kept only during a think of a brain that cleans up, for [`Takeover`](super::Takeover).
    pub own_edits: Vec<OwnEdit>,
    pub keeps_own_edits: bool,
    /// How many nodes are in the first tick of a child that they have chosen.
    pub open_decisions: u32,
    /// What has been overwritten since the outermost of them chose. Empty while there is none.
    pub overwritten: Vec<Overwritten>,
    /// The nodes whose tactic has begun and ended in this think, each with the length of `afterwards` then.
    pub ended_decisions: Vec<(NodeId, usize)>,
    /// What has been overwritten since the first of them.
    pub afterwards: Vec<Overwritten>,
    pub warnings: Vec<Warning>,
    pub turn: Turn,
    pub feedback: Vec<Feedback>,
    /// For a profile, every formula that the think has read.
    #[cfg(feature = "unstable-tools")]
    pub reads: Option<Vec<FormulaRead>>,
}

/// One read of a formula, with what `target` and parameters meant.
#[cfg(feature = "unstable-tools")]
#[derive(Clone, Debug)]
pub(crate) struct FormulaRead {
    pub expr: crate::formula::Expr,
    pub target: Option<EntityId>,
    pub arguments: Frame,
}

impl ThinkerScratch {
    pub(crate) fn warn(&mut self, warning: Warning) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Feedback {
    /// Its agent's place in agent order, and its own among that agent's.
    pub turn: (u64, usize),
    pub agent: AgentId,
    pub signal: Signal,
    pub goal: u32,
    pub cost: f32,
    pub extra_cost: f32,
}

/// The commands of one agent's think, among a worker's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Batch {
    pub order: u64,
    pub start: u32,
    pub end: u32,
}

impl ThinkScratch {
    /// The commands from `start` on are those of the agent with this place in agent order.
    #[inline(always)]
    pub(crate) fn note_batch(&mut self, order: u64, start: usize) {
        self.batches.push(Batch { order, start: start as u32, end: self.executor.commands.len() as u32 });
    }
}

#[derive(Debug, Default)]
pub(crate) struct ThinkScratch {
    pub executor: ExecutorScratch,
    pub thinker: ThinkerScratch,
    pub batches: Vec<Batch>,
}

/// A tactic that could take over.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Challenger {
    /// Its position in the list of the node that chooses.
    pub choice: usize,
    pub target: Option<EntityId>,
    pub rank: i32,
    pub score: f32,
}
