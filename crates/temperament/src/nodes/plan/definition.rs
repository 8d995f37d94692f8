//! A compiled `Plan`.

use crate::definitions::NodeId;
use crate::exec::Thinker;
use crate::formula::{Expr, ValueExpr};
use crate::plan::Picks;
use crate::route::Destination;
use crate::value::{ActionIndex, EntityId};

/// Its children are a `Travel`, a `Step`, and then the bodies of actions.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub goal: u32,
    /// One for each of the goal's parameters.
    pub arguments: Vec<ValueExpr>,
    /// Whether it holds what every step reserves, and not only what the next one does.
    pub reserves_all: bool,
    /// A plan may cost this many times the cheapest.
    pub weight: Expr,
    pub budget: Expr,
    pub settle_after: Option<Expr>,
    /// Ends the back-off after a failed step even if nothing has changed.
    pub retry_after: Option<Expr>,
    /// The node of each action that has a body.
    pub bodies: Vec<(ActionIndex, NodeId)>,
}

impl Plan {
    pub(crate) fn travel_child(node: NodeId) -> NodeId {
        node + 1
    }

    pub(crate) fn step_child(node: NodeId) -> NodeId {
        node + 2
    }

    /// Has formulas read the goal's arguments.
    pub(crate) fn load_arguments(&self, thinker: &mut Thinker) {
        if !self.arguments.is_empty() {
            thinker.scratch.frame = self.arguments.iter().map(|argument| thinker.parts(argument)).collect();
        }
    }

    /// The child that carries out this action.
    pub(crate) fn child_for(&self, node: NodeId, action: ActionIndex) -> NodeId {
        self.bodies.iter().find(|(owner, _)| *owner == action).map_or(Self::step_child(node), |(_, body)| *body)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PlanStep {
    pub action: ActionIndex,
    pub target: Option<EntityId>,
    pub picks: Picks,
    /// Where the action happens.
    pub at: Option<Destination>,
}

impl PlanStep {
    /// Has formulas read the step's picks, and the defaults of its other parameters.
    pub(crate) fn load_arguments(self, thinker: &mut Thinker, given: &[ValueExpr]) {
        thinker.scratch.picks = Some(self.picks);
        thinker.load_arguments(&thinker.project.actions[self.action], given);
        thinker.scratch.picks = None;
    }
}
