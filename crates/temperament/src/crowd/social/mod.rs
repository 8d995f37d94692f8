//! How agents deal with people. Only events change any of it; the calls here read it.

mod claims;
mod impact;
mod lines;
mod recall;
mod relationship;
mod reviews;
mod saving;
mod summary;

pub use claims::{ClaimVerdict, Hearsay, KnownFact};
pub use relationship::{MemoryReport, Promise, Relationship, StanceCause, StanceShift};
pub(super) use reviews::Reviews;
pub(super) use saving::SavedRelations;
pub use summary::AgentSummary;

use super::reader::View;
use crate::social::{Ladder, Moment, Persona, Relations};

impl<'a> View<'a> {
    #[inline]
    pub(super) fn relations(self) -> Option<&'a Relations> {
        self.extras()?.relations.as_deref()
    }

    fn persona(self) -> &'a Persona {
        &self.character().persona
    }

    fn ladder(self) -> &'a Ladder {
        &self.project.society.ladders[self.persona().ladder]
    }

    fn moment(self) -> Moment {
        self.world.now as Moment
    }
}
