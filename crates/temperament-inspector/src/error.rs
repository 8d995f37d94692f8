//! What can go wrong.

use std::io;
use std::path::PathBuf;

/// Why the inspector could not do something.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A name or a value was refused.
    #[error(transparent)]
    Engine(#[from] temperament::Error),
    /// A recording could not be read or run.
    #[error(transparent)]
    Recording(#[from] temperament::SaveError),
    /// A file could not be read or written.
    #[error("{}: {cause}", .path.display())]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The server could not start.
    #[error("cannot listen on 127.0.0.1: {0}")]
    Listen(io::Error),
    /// Any other refusal, with the reason.
    #[error("{0}")]
    Refused(String),
}

impl Error {
    pub(crate) fn in_file(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::File { path: path.into(), cause }
    }

    pub(crate) fn refused(reason: impl Into<String>) -> Self {
        Self::Refused(reason.into())
    }
}
