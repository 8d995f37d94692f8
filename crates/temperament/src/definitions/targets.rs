//! The candidates of a tactic or an action.

use crate::formula::{DirtyMask, Expr};
use crate::value::KeyIndex;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Targets {
    /// Holds a list, or one entity.
    pub key: KeyIndex,
    /// Its position among the project's filters.
    pub filter: Option<u32>,
    /// Whether the agent may be its own candidate.
    pub with_self: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct TargetFilter {
    pub when: Option<Expr>,
    /// Whether a read of `when` can give a warning, so that none may be left out.
    pub may_warn: bool,
    pub nearest: Option<Expr>,
    /// The seconds between looks.
    pub every: Option<Expr>,
    /// For a tactic, the list of the agent's own that holds the result of the last look.
    pub kept: Option<KeyIndex>,
    /// All that a look reads.
    pub mask: DirtyMask,
}
