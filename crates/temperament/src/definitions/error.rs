//! Why a call was refused.

use crate::route::GridError;
use crate::source::closest_name;
use crate::value::{EntityId, ValueType};

/// A call that could not be carried out. Nothing was changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The project defines nothing of this kind with this name.
    #[error("no {kind} is named `{name}`{}", .suggestion.as_ref().map_or(String::new(), |close| format!("; did you mean `{close}`?")))]
    #[non_exhaustive]
    UnknownName {
        /// What was looked for, such as `event`.
        kind: &'static str,
        /// The name that was given.
        name: String,
        /// A defined name that is close to it.
        suggestion: Option<String>,
    },
    /// The id names nothing in these definitions.
    #[error("the definitions have no {kind} with this id")]
    #[non_exhaustive]
    UnknownId {
        /// What was looked for, such as `event`.
        kind: &'static str,
    },
    /// The agent was removed, or belongs to another crowd.
    #[error("the agent is not in this crowd")]
    StaleAgent,
    /// The entity was never added, or was removed.
    #[error("entity {} is not in this crowd; add it first", .0.0)]
    UnknownEntity(EntityId),
    /// A key, field or parameter was given a value of another type.
    #[error("`{name}` takes {expected}")]
    #[non_exhaustive]
    WrongType {
        /// The key, field or parameter.
        name: String,
        /// Its type.
        expected: ValueType,
    },
    /// A number was NaN or infinite.
    #[error("`{name}` takes only finite numbers")]
    #[non_exhaustive]
    NotFinite {
        /// What it was given for.
        name: String,
    },
    /// A change to a map was refused.
    #[error(transparent)]
    Grid(#[from] GridError),
    /// The bytes of a saved agent in a call by name are damaged, or from a later release. Holds the cause.
    #[error("{0}")]
    Save(String),
    /// Any other misuse, with the reason.
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    pub(crate) fn unknown<'n>(kind: &'static str, name: &str, known: impl Iterator<Item = &'n str>) -> Self {
        Self::UnknownName { kind, name: name.to_owned(), suggestion: closest_name(name, known).map(str::to_owned) }
    }

    pub(crate) fn not_finite(name: &str) -> Self {
        Self::NotFinite { name: name.to_owned() }
    }
}
