//! Telling an agent what happened.

use smallvec::SmallVec;

use super::Crowd;
use super::editor::{Access, Editor};
use super::feelings::Shift;
use super::record::Call;
use super::world::World;
use crate::decide::Parameter;
use crate::definitions::{Error, Lookup};
use crate::value::{AgentId, EntityId, EventId, Parts, Value};

/// The arguments of an event or an action, as formulas read them.
pub(super) type Frame = SmallVec<[Parts; 8]>;

impl Crowd {
    /// Tells an agent of an event, with its arguments in the order of its `params`. It takes effect at once.
    ///
    /// Parameters that are declared with a type may be left off the end, and take their defaults.
    pub fn notify(&mut self, agent: AgentId, event: EventId, arguments: &[Value]) -> Result<(), Error> {
        self.notify_from(agent, event, None, arguments)
    }

    /// Like [`notify`](Self::notify), with the person or thing that the event's formulas read as `source`.
    pub fn notify_from(
        &mut self,
        agent: AgentId,
        event: EventId,
        source: impl Into<Option<EntityId>>,
        arguments: &[Value],
    ) -> Result<(), Error> {
        let (source, index) = (source.into(), event.index_in(&self.definitions.project)?);
        self.record(|| Call::Notify(agent, event, source, arguments.to_vec()));
        let seat = self.seat(agent)?;
        let (source, frame) = self.editor_at(seat).check_event(index, source, arguments)?;
        self.deliver(seat, index, source, &frame);
        Ok(())
    }
}

impl World {
    /// Checks the arguments for the first of these parameters, and gives the rest their defaults.
    #[inline]
    pub(super) fn frame<'v>(
        &mut self,
        parameters: &[Parameter],
        mut given: impl Iterator<Item = &'v Value>,
    ) -> Result<Frame, Error> {
        let mut frame = Frame::new();
        for parameter in parameters {
            frame.push(match given.next() {
                Some(value) => self.parts(|| &parameter.name, parameter.value_type, value)?,
                None => parameter.default_parts(),
            });
        }
        Ok(frame)
    }
}

impl Editor<'_> {
    /// Checks what the game gives with an event, and gives the source's handle and the arguments.
    #[inline(always)]
    pub(super) fn check_event(
        &mut self,
        index: u32,
        source: Option<EntityId>,
        arguments: &[Value],
    ) -> Result<(u32, Frame), Error> {
        let events = &self.project.events;
        let parameters = &events[index].parameters;
        if !(events[index].required..=parameters.len()).contains(&arguments.len()) {
            let names: Vec<&str> = parameters.iter().map(|parameter| &*parameter.name).collect();
            let (name, count) = (events.name(index), arguments.len());
            return Err(Error::Invalid(format!(
                "`{name}` takes the arguments ({}), but got {count}",
                names.join(", ")
            )));
        }
        let source = source.map_or(Ok(0), |source| self.world.entities.handle(source))?;
        Ok((source, self.world.frame(parameters, arguments.iter())?))
    }
}

impl<W: Access> Editor<'_, W> {
    /// Everything is read from the state before the event. `source` is a handle.
    pub(super) fn react(&mut self, event: u32, source: u32, arguments: &[Parts]) {
        self.fetch_for(&self.project.events[event]);
        if !self.is_plain(event, source) {
            return self.experience(event, source, arguments);
        }
        let (index, event) = (event, &self.project.events[event]);
        let tunings = &self.project.character(self.block.minds.character).emotions;
        let mut shifts = SmallVec::<[(u32, Shift); 16]>::new();
        let edits = self.read(arguments, |reader| {
            reader.target = source;
            for (emotion, impulse) in &event.impulses {
                let reactivity = &tunings[*emotion as usize].reactivity;
                let reactivity =
                    if reactivity.formula.as_constant() == Some(1.0) { 1.0 } else { reader.number(reactivity) };
                shifts.push((*emotion, Shift::By(reader.number(impulse) * reactivity)));
            }
            (!event.writes.is_empty()).then(|| reader.edits(&event.writes))
        });
        edits.into_iter().flatten().for_each(|(key, edit)| self.apply(key, edit));
        self.unlock(index);
        self.feel_because(index, &shifts);
    }
}
