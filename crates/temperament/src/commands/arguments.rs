//! What a command carries besides the action's name, in recycled buffers.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::value::{EntityId, Position, Value};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Payload {
    pub values: SmallVec<[(Arc<str>, Value); 2]>,
    pub target: Option<EntityId>,
    pub route: Vec<Position>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<TravelPart>,
}

/// Of a run that does not simply lead to where its `Travel` goes: it stops near that, or before a link, or crosses one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TravelPart {
    pub goal: Position,
    /// The point of the whole route at which the next part starts, if there is one.
    pub next: Option<u32>,
    /// Whether it is a link's action, whose success puts the agent at the end of the route.
    pub crosses: bool,
}

/// The arguments of one run of an action, with its target and route. Cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Arguments(Option<Arc<Payload>>);

impl Arguments {
    /// The argument for the parameter of this name.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.iter().find_map(|(parameter, value)| (parameter == name).then_some(value))
    }

    /// Every parameter's name and argument, in the order of their declaration.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Value)> {
        let values = self.0.as_ref().map_or(&[][..], |payload| &payload.values);
        values.iter().map(|(name, value)| (&**name, value))
    }

    /// Whom or what the enclosing tactic or plan step is aimed at.
    pub fn target(&self) -> Option<EntityId> {
        self.0.as_ref()?.target
    }

    /// For `travel`, the points to pass, from the start to the destination. For a link's action, the link's two ends.
    /// Empty for other actions.
    pub fn route(&self) -> &[Position] {
        self.0.as_ref().map_or(&[], |payload| &payload.route)
    }

    /// Loads it into the processor's cache.
    #[inline(always)]
    pub(crate) fn touch(&self) -> usize {
        self.0.as_ref().map_or(0, |payload| payload.values.len() ^ payload.route.len() ^ Arc::strong_count(payload))
    }

    /// Where a `travel` leads.
    pub(crate) fn destination(&self) -> Option<Position> {
        self.iter().next()?.1.as_position()
    }

    #[inline]
    pub(crate) fn part(&self) -> Option<TravelPart> {
        self.0.as_ref()?.part
    }

    /// The position that its `Travel` was given.
    pub(crate) fn goal(&self) -> Option<Position> {
        self.part().map(|part| part.goal).or_else(|| self.destination())
    }

    /// Where the success of a link's action puts the agent.
    #[inline]
    pub(crate) fn landing(&self) -> Option<Position> {
        self.part().filter(|part| part.crosses).and_then(|_| self.route().last().copied())
    }
}

/// Buffers of ended actions. One is used again once the game has dropped its copy of the command.
#[derive(Debug, Default)]
pub(crate) struct ArgumentPool(VecDeque<Arc<Payload>>);

impl ArgumentPool {
    /// A game that keeps its commands must not make the pool grow without end.
    const MAX_WAITING: usize = 1 << 16;

    pub(crate) fn make(&mut self, fill: impl FnOnce(&mut Payload)) -> Arguments {
        let mut shared = self.take_free().unwrap_or_default();
        let payload = Arc::make_mut(&mut shared);
        payload.values.clear();
        payload.route.clear();
        (payload.target, payload.part) = (None, None);
        fill(payload);
        Arguments(Some(shared))
    }

    /// Arguments with no route. A name that the buffer already has in its place is kept, which saves an atomic count.
    pub(crate) fn named<'n>(
        &mut self,
        target: Option<EntityId>,
        values: impl Iterator<Item = (&'n Arc<str>, Value)>,
    ) -> Arguments {
        let mut shared = self.take_free().unwrap_or_default();
        let (payload, mut count) = (Arc::make_mut(&mut shared), 0);
        payload.route.clear();
        (payload.target, payload.part) = (target, None);
        for (name, value) in values {
            match payload.values.get_mut(count) {
                Some(old) if old.0 == *name => old.1 = value,
                Some(old) => *old = (name.clone(), value),
                None => payload.values.push((name.clone(), value)),
            }
            count += 1;
        }
        payload.values.truncate(count);
        Arguments(Some(shared))
    }

    /// The newest is likely to be in the processor's cache still, and the oldest is the likeliest to be free.
    fn take_free(&mut self) -> Option<Arc<Payload>> {
        if let Some(newest) = self.0.pop_back_if(|newest| Arc::strong_count(newest) == 1) {
            return Some(newest);
        }
        let oldest = self.0.pop_front()?;
        if Arc::strong_count(&oldest) == 1 {
            return Some(oldest);
        }
        self.0.push_back(oldest);
        None
    }

    #[inline]
    pub(crate) fn recycle(&mut self, arguments: Arguments) {
        if let Some(payload) = arguments.0 {
            if self.0.len() == Self::MAX_WAITING {
                self.0.pop_front();
            }
            self.0.push_back(payload);
        }
    }
}
