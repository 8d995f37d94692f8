//! Faults in a project that only show while it runs.

use crate::source::Span;

/// A fault in a project that only shows while it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Warning {
    NotFinite(Span),
    UnusableCost(Span),
    Dithering(Span),
    TooManyPromises(Span),
    NoMapToSeeOn(Span),
    /// A range or a radius that came out negative.
    Negative(Span),
    /// A route was asked for from or to a position that is not on the agent's map, whose name is here.
    OffTheMap(Span),
    /// A `Travel` leads to the place of this index, which the agent's map lacks.
    MissingPlace(Span, u32),
}
