//! How a node describes itself to the flowchart.

use crate::definitions::Condition;
use crate::formula::{Expr, ValueExpr};
use crate::value::{ActionIndex, GuardIndex, Time, time};

/// The flowchart is a cache of the executor's results, for nodes that keep little but which child runs. A node that
/// opts in must behave in its `tick` exactly as it says here.
#[derive(Clone, Copy)]
pub(crate) enum Flow<'n> {
    /// The executor does every think that reaches it.
    Walk,
    /// Runs this action, with these arguments for its first parameters. They have these checks by column, or 0.
    Action(ActionIndex, &'n [ValueExpr], u32),
    /// Runs its child, and keeps a deadline this long after its entry in its word of memory. It halts a child that
    /// still runs then, and fails.
    Timeout(Time),
    /// Fails while the agent's timer of this name runs. Otherwise runs its child, and keeps this length in its word.
    /// The timer starts when the child succeeds or is halted.
    Cooldown(GuardIndex, Time),
    /// Succeeds if the condition holds, and otherwise fails.
    Test(&'n Condition),
    /// Enters its child if `test` holds. Halts it once `until` holds, or without that, once `test` does not.
    Guard { test: &'n Condition, until: Option<&'n Condition> },
    /// Moves to its next child while their success is `goes_on`. A reactive one begins each think at the first.
    InOrder { goes_on: bool, is_reactive: bool },
    /// Runs its child, and gives these results for the child's success and for its failure.
    Pass { on_success: bool, on_failure: bool },
}

pub(crate) fn fixed_duration(seconds: &Expr) -> Option<Time> {
    seconds.formula.as_constant().filter(|seconds| seconds.is_finite()).map(time::from_formula)
}
