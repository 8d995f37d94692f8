//! Telling many agents of events at once. Those that change only their own agent are delivered on every thread.

use std::ops::Range;

use super::Crowd;
use super::block::{Block, Seat};
use super::editor::Editor;
use super::record::Call;
use super::warnings::Warnings;
use super::world::World;
use crate::definitions::{Error, Lookup, Project, Scope};
use crate::value::{AgentId, EntityId, EventId, Parts, Value};

/// Fewer events than this take less time than waking the threads.
const FEWEST_FOR_THREADS: usize = 128;

#[derive(Debug)]
struct Letter {
    /// With its block counted from the start of the share.
    seat: Seat,
    event: u32,
    /// A handle.
    source: u32,
    arguments: Range<u32>,
}

/// The events for the agents of one share, in the order given.
#[derive(Debug, Default)]
pub(super) struct Inbox {
    letters: Vec<Letter>,
    arguments: Vec<Parts>,
}

impl Inbox {
    fn deliver(&mut self, project: &Project, world: &World, blocks: &mut [Block], warnings: &mut Warnings) {
        for Letter { seat, event, source, arguments } in self.letters.drain(..) {
            let mut editor = Editor { project, world, block: &mut blocks[seat.block()], lane: seat.lane(), warnings };
            editor.react(event, source, &self.arguments[arguments.start as usize..arguments.end as usize]);
        }
        self.arguments.clear();
    }
}

/// Whether an event changes nothing but the agent that it happens to.
fn is_private(project: &Project, event: u32) -> bool {
    let event = &project.events[event];
    let is_own = |key: u32| project.keys[key].scope == Scope::Agent && key != Project::POSITION;
    project.society.impacts.is_empty()
        && event.effects.as_ref().is_none_or(|effects| effects.witnesses.is_none() && effects.heat.is_empty())
        && event.writes.iter().all(|write| is_own(write.key))
}

impl Crowd {
    /// [`notify_from`](Self::notify_from) for each agent, event, source and arguments in turn, with the same result.
    /// It stops at the first error, and the events before that one have taken effect.
    ///
    /// With a thread pool, events that change only their own agent are delivered on all its threads.
    pub fn notify_many<A: AsRef<[Value]>>(
        &mut self,
        events: impl IntoIterator<Item = (AgentId, EventId, Option<EntityId>, A)>,
    ) -> Result<(), Error> {
        let mut events = events.into_iter();
        let Some(share) = self.team.divide(self.blocks.len()) else {
            return events
                .try_for_each(|(agent, event, source, given)| self.notify_from(agent, event, source, given.as_ref()));
        };
        let mut waiting = 0;
        let result = events.try_for_each(|(agent, event, source, given)| {
            self.post(share, &mut waiting, agent, event, source, given.as_ref())
        });
        self.empty_inboxes(share, waiting);
        result
    }

    fn post(
        &mut self,
        share: usize,
        waiting: &mut usize,
        agent: AgentId,
        id: EventId,
        source: Option<EntityId>,
        given: &[Value],
    ) -> Result<(), Error> {
        let event = id.index_in(&self.definitions.project)?;
        if !is_private(&self.definitions.project, event) {
            self.empty_inboxes(share, std::mem::take(waiting));
            return self.notify_from(agent, id, source, given);
        }
        self.record(|| Call::Notify(agent, id, source, given.to_vec()));
        let seat = self.seat(agent)?;
        let (source, frame) = self.editor_at(seat).check_event(event, source, given)?;
        let inbox = &mut self.team.workers[seat.block() / share].inbox;
        let first = inbox.arguments.len() as u32;
        inbox.arguments.extend_from_slice(&frame);
        let (seat, arguments) = (Seat::new(seat.block() % share, seat.lane()), first..inbox.arguments.len() as u32);
        inbox.letters.push(Letter { seat, event, source, arguments });
        *waiting += 1;
        Ok(())
    }

    fn empty_inboxes(&mut self, share: usize, waiting: usize) {
        let (project, world) = (&*self.definitions.project, &self.world);
        if waiting >= FEWEST_FOR_THREADS {
            self.team.run(&mut self.blocks, |worker, blocks| {
                worker.inbox.deliver(project, world, blocks, &mut worker.warnings)
            });
            self.team.workers.iter_mut().for_each(|worker| self.warnings.take_over(&mut worker.warnings));
        } else if waiting > 0 {
            for (blocks, worker) in self.blocks.chunks_mut(share).zip(&mut self.team.workers) {
                worker.inbox.deliver(project, world, blocks, &mut self.warnings);
            }
        }
    }
}
