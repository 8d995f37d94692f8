//! Working space for searches, which every thread borrows from one pool.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::context::SearchContext;
use crate::plan::Search;

/// The most contexts that are kept for later searches.
const MOST_IDLE: usize = 16;

/// The bytes of a goal search that an idle context keeps for the next.
const MOST_KEPT: usize = 16 << 20;

/// Which context a search gets depends on the threads, and changes no result.
#[derive(Debug, Default)]
#[expect(clippy::vec_box, reason = "a context moves into a job and back, and is large")]
pub(crate) struct SearchPool(Mutex<Vec<Box<SearchContext>>>);

impl SearchPool {
    #[expect(clippy::vec_box, reason = "as for the pool")]
    fn idle(&self) -> MutexGuard<'_, Vec<Box<SearchContext>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn lend(&self) -> Box<SearchContext> {
        let idle = self.idle().pop();
        idle.unwrap_or_default()
    }

    pub(crate) fn give_back(&self, mut context: Box<SearchContext>) {
        context.grid = None;
        if context.goals.held_bytes() > MOST_KEPT {
            context.goals = Search::default();
        }
        if context.things.stored_bytes() > MOST_KEPT {
            context.things = Default::default();
        }
        let mut idle = self.idle();
        if idle.len() < MOST_IDLE {
            idle.push(context);
        }
    }
}
