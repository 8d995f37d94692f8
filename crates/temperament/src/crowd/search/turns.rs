//! An agent searches for one thing at a time. Where every answer goes stale before the next is found, these rules keep
//! one question from shutting out the others, and one node from shutting out the rest of the tree.

use serde::{Deserialize, Serialize};

use super::{Finding, Planning, Topic};
use crate::crowd::block::Block;
use crate::crowd::commons::Place;
use crate::crowd::thinker::Thinker;
use crate::value::{EntityId, Position};

/// The most urgent question that a think has left waiting for its turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Queue {
    #[default]
    Empty,
    Estimate,
    /// One without whose answer a node cannot go on.
    Node,
}

/// A node whose search has just found nothing, with its target and its destination.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Asker(Topic, Option<EntityId>, Option<[i32; 3]>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::crowd) struct Turns {
    /// As the last think left it, and as this one has found it so far.
    queue: Queue,
    #[serde(skip)]
    next_queue: Queue,
    /// Those refused in the last think, and in this one.
    refused: Vec<Asker>,
    #[serde(skip)]
    next_refused: Vec<Asker>,
}

impl Planning {
    /// Estimates give way to nodes, and none is searched for twice while another waits.
    pub(super) fn has_turn(&self, known: Option<usize>, for_node: bool) -> bool {
        let is_next = match self.turns.queue {
            Queue::Empty => true,
            Queue::Estimate => !self.has_had_turn(known),
            Queue::Node => false,
        };
        self.job.is_none() && (for_node || is_next)
    }

    fn has_had_turn(&self, known: Option<usize>) -> bool {
        known.is_some_and(|known| self.findings[known].had_turn)
    }

    /// Notes a question that has no answer, and whose search cannot begin.
    pub(super) fn line_up(&mut self, known: Option<usize>, for_node: bool) {
        let queue = match for_node {
            _ if self.job.as_ref().is_some_and(|(index, _)| Some(*index) == known) => Queue::Empty,
            true => Queue::Node,
            false if self.has_had_turn(known) => Queue::Empty,
            false => Queue::Estimate,
        };
        self.turns.next_queue = self.turns.next_queue.max(queue);
    }

    pub(super) fn end_turn(&mut self) {
        let turns = &mut self.turns;
        turns.queue = std::mem::take(&mut turns.next_queue);
        std::mem::swap(&mut turns.refused, &mut turns.next_refused);
        turns.next_refused.clear();
        for finding in &mut self.findings {
            finding.fresh = false;
            finding.had_turn &= turns.queue != Queue::Empty;
        }
    }
}

impl Finding {
    /// Whether the answer comes from a search that has just ended, and not from memory.
    pub(super) fn is_news(&self) -> bool {
        self.fresh || self.had_turn
    }
}

impl Thinker<'_> {
    pub(super) fn asker(&self, topic: Topic, to: Option<Position>) -> Asker {
        Asker(topic, self.target, to.map(|to| Place::new(None, to).at))
    }

    pub(super) fn refuse(&mut self, asker: Asker) {
        self.planning().turns.next_refused.push(asker);
        // A refusal lasts for one think, which must not depend on whether agents sleep.
        self.attention.restless = true;
    }

    /// A node that was refused in the last think and asks again is refused while its new search goes on. If it ran
    /// meanwhile, the nodes after it would never get to.
    pub(super) fn refuse_again(&mut self, asker: Asker) -> bool {
        let was_refused = self.planning().turns.refused.contains(&asker);
        if was_refused {
            self.refuse(asker);
        }
        was_refused
    }
}

impl Block {
    /// Has an agent think in the next tick, whatever its detail level, if it holds working space or waits for some.
    pub(in crate::crowd) fn hurry_search(&mut self, lane: usize) {
        let planning = self.minds.profiles[lane].extras.as_ref().map(|extras| &extras.planning);
        if planning.is_some_and(|planning| planning.job.is_some() || planning.turns.queue == Queue::Node) {
            self.attend(lane);
        }
    }
}
