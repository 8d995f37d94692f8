//! Source files, places in them, and the diagnostics that point at those places.

mod diagnostic;
mod encoding;
mod fault;
mod limits;
mod render;
mod sources;
mod suggest;
#[cfg(test)]
mod tests;

pub use diagnostic::{Diagnostic, Diagnostics};
pub(crate) use encoding::decode;
pub(crate) use fault::Fault;
pub use fault::Severity;
pub use limits::Limits;
pub(crate) use render::tidy;
pub use sources::Location;
pub(crate) use sources::{Origin, Sources, Span};
pub(crate) use suggest::closest_name;
