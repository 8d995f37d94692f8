//! An event's whole effect on an inner life, and choosing which events to attend to.

use smallvec::SmallVec;

use super::impulses::Impulses;
use crate::appraisal::{Directed, Habit};
use crate::crowd::Crowd;
use crate::crowd::editor::{Access, Editor};
use crate::crowd::events::Frame;
use crate::crowd::feelings::Shift;
use crate::crowd::record::Call;
use crate::definitions::{Error, Lookup};
use crate::formula::Expr;
use crate::formula::maths::unit;
use crate::mind::Stimulus;
use crate::value::{AgentId, EntityId, EventId, Parts, Value};

/// A stimulus whose arguments are borrowed.
struct Offer<'a> {
    event: EventId,
    source: Option<EntityId>,
    subject: Option<EntityId>,
    arguments: &'a [Value],
}

/// A stimulus that has been checked.
struct Candidate {
    relevance: f32,
    position: usize,
    event: u32,
    source: u32,
    /// For whom it happens to, if that is someone else.
    liking: Option<f32>,
    frame: Frame,
}

impl Crowd {
    /// Tells an agent of an event that happens to someone else. It appraises the event's `helps` and `harms`, scaled by
    /// its [liking](Self::set_liking) for `subject` and turned round by dislike. Nothing else of the event applies.
    pub fn notify_about(
        &mut self,
        agent: AgentId,
        event: EventId,
        subject: EntityId,
        source: impl Into<Option<EntityId>>,
        arguments: &[Value],
    ) -> Result<(), Error> {
        let (source, subject) = (source.into(), Some(subject));
        self.record(|| Call::Perceive(agent, vec![Stimulus { source, subject, ..Stimulus::new(event, arguments) }]));
        self.attend(agent, std::iter::once(Offer { event, source, subject, arguments }))
    }

    /// Offers an agent all that it could notice in this tick. It takes in the few that would move it most, as many as
    /// its `attention` allows, in the order given. If one of them is refused, none has any effect.
    pub fn perceive(&mut self, agent: AgentId, stimuli: &[Stimulus]) -> Result<(), Error> {
        self.record(|| Call::Perceive(agent, stimuli.to_vec()));
        let offers = stimuli.iter().map(|&Stimulus { event, source, subject, ref arguments }| Offer {
            event,
            source,
            subject,
            arguments,
        });
        self.attend(agent, offers)
    }

    fn attend<'a>(&mut self, agent: AgentId, offers: impl Iterator<Item = Offer<'a>>) -> Result<(), Error> {
        let seat = self.seat(agent)?;
        let mut editor = self.editor_at(seat);
        let mut candidates = SmallVec::<[Candidate; 8]>::new();
        for (position, stimulus) in offers.enumerate() {
            candidates.push(editor.consider(position, stimulus)?);
        }
        let attention = editor.read(&[], |reader| reader.number(&reader.view.character().nature.attention));
        candidates.sort_unstable_by(|a, b| b.relevance.total_cmp(&a.relevance).then(a.position.cmp(&b.position)));
        candidates.truncate((attention as usize).max(1));
        candidates.sort_unstable_by_key(|candidate| candidate.position);
        for Candidate { event, source, liking, frame, .. } in candidates {
            match liking {
                Some(liking) => self.editor_at(seat).feel_for_another(event, source, liking, &frame),
                None => self.deliver(seat, event, source, &frame),
            }
        }
        Ok(())
    }
}

impl Editor<'_> {
    fn consider(&mut self, position: usize, stimulus: Offer) -> Result<Candidate, Error> {
        let event = stimulus.event.index_in(self.project)?;
        let (source, frame) = self.check_event(event, stimulus.source, stimulus.arguments)?;
        stimulus.subject.map(|subject| self.world.entities.handle(subject)).transpose()?;
        let other = stimulus.subject.filter(|&subject| Some(subject) != self.view().entity());
        let liking = other.map(|other| self.view().liking(other));
        let relevance = self.weigh_impulses(event, source, liking, &frame).relevance();
        Ok(Candidate { relevance, position, event, source, liking, frame })
    }
}

impl<W: Access> Editor<'_, W> {
    fn weigh_impulses(&mut self, event: u32, source: u32, liking: Option<f32>, arguments: &[Parts]) -> Impulses {
        self.read(arguments, |reader| {
            reader.target = source;
            reader.impulses(event, liking)
        })
    }

    /// Whether an event does no more than add its impulses and set its keys.
    #[inline(always)]
    pub(in crate::crowd) fn is_plain(&self, event: u32, source: u32) -> bool {
        let inner = &self.project.inner;
        self.project.events[event].effects.is_none()
            && inner.mood.is_empty()
            && self.view().character().nature.damping.is_none()
            && (source == 0 || !inner.emotions.iter().any(|emotion| emotion.is_read_directed))
    }

    /// An event that is not plain. Everything is read from the state before it.
    pub(in crate::crowd) fn experience(&mut self, index: u32, source: u32, arguments: &[Parts]) {
        let event = &self.project.events[index];
        let impulses = self.weigh_impulses(index, source, None, arguments);
        let (edits, pushes, heat, liking) = self.read(arguments, |reader| {
            reader.target = source;
            let effects = event.effects.as_deref();
            let sensitivity = reader.number(&reader.view.character().nature.sensitivity);
            let mut amounts = |list: Option<&Vec<(u32, Expr)>>, scale: f32| -> SmallVec<[(u32, f32); 4]> {
                list.into_iter().flatten().map(|(which, amount)| (*which, scale * reader.number(amount))).collect()
            };
            let pushes = amounts(effects.map(|effects| &effects.pushes), sensitivity);
            let heat = amounts(effects.map(|effects| &effects.heat), 1.0);
            let liking = effects.and_then(|effects| effects.liking.as_ref()).map(|change| reader.number(change));
            (reader.edits(&event.writes), pushes, heat, reader.source().zip(liking))
        });
        edits.into_iter().for_each(|(key, edit)| self.apply(key, edit));
        pushes.into_iter().for_each(|(drift, amount)| self.push_trait(drift, index, amount));
        heat.into_iter().for_each(|(heatmap, amount)| _ = self.leave_heat(heatmap, amount));
        if let Some((person, change)) = liking {
            self.like(person, self.view().liking(person) + change);
        }
        self.unlock(index);
        self.take_in(index, source, &impulses);
    }

    pub(super) fn feel_for_another(&mut self, event: u32, source: u32, liking: f32, arguments: &[Parts]) {
        let impulses = self.weigh_impulses(event, source, Some(liking), arguments);
        if !impulses.0.is_empty() {
            self.take_in(event, source, &impulses);
        }
    }

    fn take_in(&mut self, event: u32, source: u32, Impulses(impulses): &Impulses) {
        let (project, now) = (self.project, self.world.now);
        let character = project.character(self.block.minds.character);
        let person = self.world.entities.get(source as f32).map(|entity| entity.id);
        if !impulses.is_empty() && project.events[event].effects.as_ref().is_some_and(|effects| effects.habituates) {
            let (force, loss, half_life) = self.read(&[], |reader| {
                reader.target = source;
                let nature = &character.nature;
                (reader.force(event), unit(reader.number(&nature.habituation)), reader.number(&nature.recovery))
            });
            let habit = Habit { event, source: person, wear: 1.0 - force * (1.0 - loss), met_at: now };
            self.life().habits.keep(habit, half_life);
        }
        let mut shifts = SmallVec::<[(u32, Shift); 16]>::new();
        for &super::impulses::Impulse { emotion, amount, directed } in impulses {
            shifts.push((emotion, Shift::By(amount)));
            if let Some(person) = person.filter(|_| directed != 0.0) {
                let (decay, rate) = (character.emotions[emotion as usize].decay, self.view().feeling(emotion).rate);
                self.life().regards.direct(Directed { person, emotion, level: directed, decay, rate, felt_at: now });
            }
        }
        if let Some(damping) = &character.nature.damping {
            let share = self.read(&[], |reader| unit(reader.number(damping)));
            for impulse in impulses.iter().filter(|impulse| impulse.amount > 0.0) {
                let opposite = project.inner.emotions[impulse.emotion as usize].opposite;
                shifts.extend(opposite.map(|opposite| (opposite, Shift::By(-share * impulse.amount.min(1.0)))));
            }
        }
        self.feel_because(event, &shifts);
    }
}
