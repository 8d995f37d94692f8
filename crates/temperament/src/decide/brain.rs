//! A compiled behavior tree: one flat array, shared by every agent that runs it.

use serde::{Deserialize, Serialize};

use super::Write;
use crate::formula::{Expr, ValueExpr, Watch};
use crate::source::Span;
use crate::value::EntityId;

/// A node's position in its brain. A node's first child comes right after it.
pub(crate) type NodeIndex = usize;

/// Where a formula's results are found when its block was evaluated by column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Column(pub u32);

impl Column {
    pub(crate) const NONE: Self = Self(u32::MAX);
}

/// One agent's progress in one node. Any value but the constants is the distance to the running child.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Mark(pub u32);

impl Mark {
    pub(crate) const IDLE: Self = Self(0);
    /// Running, with no one child to point at.
    pub(crate) const RUNNING: Self = Self(u32::MAX - 2);
    /// Finished, and waiting for its parent to take the result.
    pub(crate) const SUCCEEDED: Self = Self(u32::MAX - 1);
    pub(crate) const FAILED: Self = Self(u32::MAX);

    pub(crate) fn at(node: NodeIndex, child: NodeIndex) -> Self {
        Self((child - node) as u32)
    }

    #[inline(always)]
    pub(crate) fn is_running(self) -> bool {
        self.0.wrapping_sub(1) < Self::RUNNING.0
    }

    #[inline(always)]
    pub(crate) fn child_of(self, node: NodeIndex) -> Option<NodeIndex> {
        (self.0.wrapping_sub(1) < Self::RUNNING.0 - 1).then(|| node + self.0 as usize)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Condition {
    pub expr: Expr,
    pub column: Column,
    /// Its bit among the sheet's checks, or 0.
    pub check: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub action: u32,
    /// For the action's first parameters; the rest take their defaults.
    pub arguments: Vec<ValueExpr>,
}

#[derive(Clone, Debug)]
pub(crate) struct Cooldown {
    pub seconds: Expr,
    /// Its position among the project's guard names. Cooldowns of one name cool together.
    pub name: u32,
    /// Whether the agent's whole group shares it.
    pub group: bool,
    /// Whether each target has its own.
    pub per_target: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Need {
    All,
    Any,
    AtLeast(Expr),
}

/// A tactic as one `Choose` offers it.
#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub tactic: u32,
    pub rank: i32,
    pub targets: Option<u32>,
    /// Its `Tactic` node. One with targets has a twin after it, so a new target can be tried while the old one runs.
    pub node: NodeIndex,
    pub score: Column,
    pub bar: Column,
    pub ends: Column,
}

#[derive(Clone, Debug)]
pub(crate) struct Choose {
    pub choices: Vec<Choice>,
    pub otherwise: Option<NodeIndex>,
    pub momentum: Expr,
    /// Draws by score among the tactics that reach this share of the best.
    pub among: Option<Expr>,
    pub progress: Vec<ValueExpr>,
    /// The node that its `progress` history is kept under: its own, or in a twin, the original's.
    pub history: NodeIndex,
    /// What the formulas that have columns read.
    pub watch: Watch,
    /// Its bit among the sheet's checks, or 0.
    pub check: u32,
    /// Whether it has the slots for a target and for timers.
    pub timed: bool,
    /// Whether this is a plan step: one tactic that a plan has chosen, whatever it scores.
    pub is_step: bool,
}

/// Its children are a `Travel`, a `Step`, and then the bodies.
#[derive(Clone, Debug)]
pub(crate) struct PlanNode {
    pub goal: u32,
    /// A plan may cost this many times the cheapest.
    pub weight: Expr,
    pub budget: Option<Expr>,
    /// Ends the back-off after a failed step even if nothing has changed.
    pub retry_after: Option<Expr>,
    /// The node of each action that has a body.
    pub bodies: Vec<(u32, NodeIndex)>,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Do(Call),
    Check(Condition),
    Wait(Box<Expr>),
    Write(Box<Write>),
    /// Follows a route to a position. Under a `Plan`, the plan gives the position.
    Travel(Option<Box<ValueExpr>>),
    /// Writes the best reachable cell by the project's cell query of this index.
    FindCell(u32),
    Plan(Box<PlanNode>),
    /// Runs whichever action its `Plan` has reached.
    Step,
    Choose(Box<Choose>),
    /// Holds the body of its `Choose`'s choice of this index.
    Tactic(u32),
    /// Holds a subtree or an `otherwise`, and only passes its result on.
    Pass,
    /// Runs the child listed for the agent's detail level.
    Detail(Box<[NodeIndex]>),
    Sequence,
    Fallback,
    ReactiveSequence,
    ReactiveFallback,
    SequenceWithMemory,
    Parallel(Box<Need>),
    Race,
    Random(Box<[Expr]>),
    When(Box<(Condition, Option<Condition>)>),
    Invert,
    Succeed,
    Fail,
    Uninterruptible,
    Retry(Option<Box<Expr>>),
    Repeat(Option<Box<Expr>>),
    Timeout(Box<Expr>),
    Cooldown(Box<Cooldown>),
    /// The odds, the seconds for which a failed roll stands, and the guard name.
    Chance(Box<(Expr, Expr, u32)>),
    /// The count and the guard name.
    Limit(Box<(Expr, u32)>),
    Reserve(Box<ValueExpr>),
}

impl Kind {
    pub(crate) fn as_plan(&self) -> Option<&PlanNode> {
        if let Self::Plan(plan) = self { Some(plan) } else { None }
    }

    /// How many 64-bit slots of agent state the node needs besides its mark.
    pub(crate) fn slot_count(&self) -> usize {
        match self {
            Self::Choose(choose) if choose.timed => super::ChooseSlot::COUNT,
            Self::Uninterruptible => 2,
            Self::Wait(_)
            | Self::Choose(_)
            | Self::SequenceWithMemory
            | Self::Parallel(_)
            | Self::Retry(_)
            | Self::Repeat(_)
            | Self::Timeout(_)
            | Self::Cooldown(_) => 1,
            _ => 0,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub kind: Kind,
    /// One past the last node below it, which is also its next sibling.
    pub end: u32,
    /// Its first slot.
    pub slot: u32,
}

/// What people and saves know a node by.
#[derive(Clone, Debug)]
pub(crate) struct NodeInfo {
    /// The node's name in the format, such as `Sequence`.
    pub kind: &'static str,
    /// The action, tactic, subtree, goal or key that it names, if any.
    pub name: String,
    /// How many earlier siblings have the same kind and name.
    pub occurrence: u32,
    pub parent: Option<NodeIndex>,
    /// Whether it is the second copy of a tactic with targets.
    pub twin: bool,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Brain {
    pub nodes: Vec<Node>,
    pub info: Vec<NodeInfo>,
    pub slot_count: usize,
    /// The `Uninterruptible` nodes, inner ones before those round them.
    pub uninterruptible: Vec<NodeIndex>,
}

impl Brain {
    #[inline(always)]
    pub(crate) fn end(&self, node: NodeIndex) -> NodeIndex {
        self.nodes[node].end as usize
    }

    pub(crate) fn children(&self, node: NodeIndex) -> impl Iterator<Item = NodeIndex> + '_ {
        let end = self.end(node);
        let within = move |child: NodeIndex| (child < end).then_some(child);
        std::iter::successors(within(node + 1), move |&child| within(self.end(child)))
    }

    pub(crate) fn chooses(&self, nodes: std::ops::Range<NodeIndex>) -> impl Iterator<Item = (NodeIndex, &Choose)> {
        nodes.filter_map(|node| match &self.nodes[node].kind {
            Kind::Choose(choose) => Some((node, &**choose)),
            _ => None,
        })
    }

    /// Whether a `Choose` at or below `node` lists this tactic.
    pub(crate) fn offers(&self, node: NodeIndex, tactic: u32) -> bool {
        self.chooses(node..self.end(node))
            .any(|(_, choose)| !choose.is_step && choose.choices.iter().any(|choice| choice.tactic == tactic))
    }

    /// The choice that a child of a `Choose` holds, or `None` for its `otherwise`.
    #[inline(always)]
    pub(crate) fn choice_at<'c>(&self, choose: &'c Choose, child: NodeIndex) -> Option<&'c Choice> {
        match self.nodes[child].kind {
            Kind::Tactic(index) => Some(&choose.choices[index as usize]),
            _ => None,
        }
    }

    /// The tactic that a `Choose` runs for the agent with these marks and slots, and its target.
    #[inline(always)]
    pub(crate) fn running_choice<'c>(
        &self,
        node: NodeIndex,
        choose: &'c Choose,
        marks: &[Mark],
        slots: &[u64],
    ) -> Option<(&'c Choice, Option<EntityId>)> {
        let choice = self.choice_at(choose, marks[node].child_of(node)?)?;
        let target = self.nodes[node].slot as usize + super::ChooseSlot::Target as usize;
        Some((choice, choice.targets.map(|_| EntityId(slots[target]))))
    }

    /// The node's path from the root. Adding or removing nodes of other kinds or names leaves it as it is.
    pub(crate) fn path(&self, node: NodeIndex, tell_twins_apart: bool) -> String {
        let line: Vec<&NodeInfo> =
            std::iter::successors(Some(&self.info[node]), |info| Some(&self.info[info.parent?])).collect();
        let segments = line.iter().rev().map(|info| {
            let name = if info.name.is_empty() { String::new() } else { format!("({})", info.name) };
            let occurrence = if info.occurrence == 0 { String::new() } else { format!("#{}", info.occurrence + 1) };
            format!("{}{name}{occurrence}{}", info.kind, if info.twin && tell_twins_apart { "'" } else { "" })
        });
        segments.collect::<Vec<_>>().join("/")
    }
}
