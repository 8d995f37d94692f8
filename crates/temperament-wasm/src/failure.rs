//! What JavaScript throws as a `TemperamentError`.

use serde::Serialize;
use temperament::{Diagnostics, Error, SaveError};

use crate::project::{Fault, faults};

#[derive(Serialize)]
pub(crate) struct Failure {
    code: &'static str,
    message: String,
    faults: Vec<Fault>,
}

impl Failure {
    pub(crate) fn new(code: &'static str, message: impl ToString) -> Self {
        Self { code, message: message.to_string(), faults: Vec::new() }
    }

    pub(crate) fn invalid(message: impl ToString) -> Self {
        Self::new("invalid", message)
    }

    /// Without the line and column, since the caller never sees the JSON.
    pub(crate) fn malformed(error: serde_json::Error) -> Self {
        let message = error.to_string();
        Self::invalid(message.rsplit_once(" at line ").map_or(&*message, |(reason, _)| reason))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::UnknownName { .. } | Error::UnknownId { .. } => "unknown_name",
            Error::StaleAgent => "stale_agent",
            Error::UnknownEntity(_) => "unknown_entity",
            Error::WrongType { .. } => "wrong_type",
            Error::Save(_) => "save",
            _ => "invalid",
        };
        Self::new(code, error)
    }
}

impl From<SaveError> for Failure {
    fn from(error: SaveError) -> Self {
        Self::new("save", error)
    }
}

impl From<Diagnostics> for Failure {
    fn from(diagnostics: Diagnostics) -> Self {
        Self { faults: faults(&diagnostics), ..Self::new("project", diagnostics) }
    }
}
