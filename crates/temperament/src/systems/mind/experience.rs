//! The whole effect of an event on a mind, and choosing which events to attend to.

use smallvec::SmallVec;

use super::definition::Mind;
use super::feelings::{Shift, feel_because, fetch_for};
use super::heat::leave_heat;
use super::impulses::{Impulse, Impulses, event_source, impulses_of, remaining_force};
use super::prospects::{open_prospects, settle_prospects};
use super::rules::{Directed, Habit, Stimulus};
use super::slow::push_trait;
use super::state::{liking_for, mind_state_mut, store_liking};
use super::states::unlock;
use crate::definitions::{Error, Lookup};
use crate::engine::Engine;
use crate::formula::Expr;
use crate::formula::maths::unit;
use crate::store::{Access, Editor, Frame};
use crate::value::{AgentId, EntityId, EventId, EventIndex, Extremes, Parts, TableIndex, Value, time};

/// In seconds. It keeps a deadline within the range of the clock.
const LONGEST_WAIT: f32 = 1e9;

/// Everything is read from the state before the event. `source` is a handle.
pub(crate) fn react(editor: &mut Editor<impl Access>, event: EventIndex, source: u32, arguments: &[Parts]) {
    fetch_for(editor, event);
    react_with(editor, event, source, arguments, |_| None);
}

/// [`react`], where `known` gives those of the event's impulses that have been worked out already, by position.
#[inline(always)]
pub(super) fn react_with(
    editor: &mut Editor<impl Access>,
    event: EventIndex,
    source: u32,
    arguments: &[Parts],
    known: impl Fn(usize) -> Option<f32>,
) {
    if !is_plain(editor, event, source) {
        return experience(editor, event, source, arguments);
    }
    let (index, event) = (event, &editor.project.events[event]);
    let tunings = &editor.project.character(editor.block.data.character).emotions;
    let mut shifts = SmallVec::<[(u32, Shift); 16]>::new();
    let edits = editor.read(arguments, |reader| {
        reader.target = source;
        for (position, (emotion, impulse)) in event.impulses.iter().enumerate() {
            let reactivity = &tunings[*emotion as usize].reactivity;
            let reactivity =
                if reactivity.formula.as_constant() == Some(1.0) { 1.0 } else { reader.number(reactivity) };
            let impulse = known(position).unwrap_or_else(|| reader.number(impulse));
            shifts.push((*emotion, Shift::By(impulse * reactivity)));
        }
        (!event.writes.is_empty()).then(|| reader.edits(&event.writes))
    });
    edits.into_iter().flatten().for_each(|(key, edit)| editor.apply(key, edit));
    unlock(editor, index);
    feel_because(editor, index.0, &shifts);
}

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
    event: EventIndex,
    source: u32,
    /// For whom it happens to, if that is someone else.
    liking: Option<f32>,
    frame: Frame,
}

pub(crate) fn notify_about(
    engine: &mut Engine,
    agent: AgentId,
    event: EventId,
    subject: EntityId,
    source: impl Into<Option<EntityId>>,
    arguments: &[Value],
) -> Result<(), Error> {
    let (source, subject) = (source.into(), Some(subject));
    attend_to(engine, agent, std::iter::once(Offer { event, source, subject, arguments }))
}

pub(crate) fn perceive(engine: &mut Engine, agent: AgentId, stimuli: &[Stimulus]) -> Result<(), Error> {
    let offers = stimuli.iter().map(|&Stimulus { event, source, subject, ref arguments }| Offer {
        event,
        source,
        subject,
        arguments,
    });
    attend_to(engine, agent, offers)
}

fn attend_to<'a>(engine: &mut Engine, agent: AgentId, offers: impl Iterator<Item = Offer<'a>>) -> Result<(), Error> {
    let slot = engine.slot(agent)?;
    let mut editor = engine.editor_at(slot);
    let mut candidates = SmallVec::<[Candidate; 8]>::new();
    for (position, stimulus) in offers.enumerate() {
        candidates.push(weigh_stimulus(&mut editor, position, stimulus)?);
    }
    let attention = editor.read(&[], |reader| reader.number(&reader.view.character().systems[Mind].attention));
    candidates.sort_unstable_by(|a, b| b.relevance.total_cmp(&a.relevance).then(a.position.cmp(&b.position)));
    candidates.truncate((attention as usize).max(1));
    candidates.sort_unstable_by_key(|candidate| candidate.position);
    for Candidate { event, source, liking, frame, .. } in candidates {
        match liking {
            Some(liking) => feel_for_another(&mut engine.editor_at(slot), event, source, liking, &frame),
            None => engine.deliver(slot, event, source, &frame),
        }
    }
    Ok(())
}

fn weigh_stimulus(editor: &mut Editor, position: usize, stimulus: Offer) -> Result<Candidate, Error> {
    let event = stimulus.event.index_in(editor.project)?;
    let (source, frame) = editor.check_event(event, stimulus.source, stimulus.arguments)?;
    stimulus.subject.map(|subject| editor.world.entities.handle(subject)).transpose()?;
    let other = stimulus.subject.filter(|&subject| Some(subject) != editor.view().entity());
    let liking = other.map(|other| liking_for(editor.view(), other));
    let relevance = weigh_impulses(editor, event, source, liking, &frame).relevance();
    Ok(Candidate { relevance, position, event, source, liking, frame })
}

fn weigh_impulses(
    editor: &mut Editor<impl Access>,
    event: EventIndex,
    source: u32,
    liking: Option<f32>,
    arguments: &[Parts],
) -> Impulses {
    editor.read(arguments, |reader| {
        reader.target = source;
        impulses_of(reader, event, liking)
    })
}

/// Whether an event does no more than add its impulses and set its keys.
#[inline(always)]
pub(crate) fn is_plain(editor: &Editor<impl Access>, event: EventIndex, source: u32) -> bool {
    let mind = &editor.project.systems[Mind];
    editor.project.systems[Mind].events[event.index()].effects.is_none()
        && mind.mood.is_empty()
        && editor.view().character().systems[Mind].damping.is_none()
        && (source == 0 || !mind.emotions.iter().any(|emotion| emotion.is_read_directed))
}

/// An event that is not plain. Everything is read from the state before it.
pub(crate) fn experience(editor: &mut Editor<impl Access>, index: EventIndex, source: u32, arguments: &[Parts]) {
    experience_writing(editor, index, source, arguments, &editor.project.events[index].writes);
}

/// `writes` stand in for the event's own `sets`.
pub(crate) fn experience_writing(
    editor: &mut Editor<impl Access>,
    index: EventIndex,
    source: u32,
    arguments: &[Parts],
    writes: &[crate::definitions::Write],
) {
    let impulses = weigh_impulses(editor, index, source, None, arguments);
    let (edits, pushes, heat, liking, person, stands_for) = editor.read(arguments, |reader| {
        reader.target = source;
        let effects = editor.project.systems[Mind].events[index.index()].effects.as_deref();
        let sensitivity = reader.number(&reader.view.character().systems[Mind].sensitivity);
        let mut amounts = |list: Option<&Vec<(u32, Expr)>>, scale: f32| -> SmallVec<[(u32, f32); 4]> {
            list.into_iter().flatten().map(|(which, amount)| (*which, scale * reader.number(amount))).collect()
        };
        let pushes = amounts(effects.map(|effects| &effects.pushes), sensitivity);
        let heat = amounts(effects.map(|effects| &effects.heat), 1.0);
        let liking = effects.and_then(|effects| effects.liking.as_ref()).map(|change| reader.number(change));
        let stands_for = effects.and_then(|effects| effects.stands_for.as_ref()).map(|seconds| reader.number(seconds));
        (reader.edits(writes), pushes, heat, liking, event_source(reader), stands_for.unwrap_or(0.0))
    });
    edits.into_iter().for_each(|(key, edit)| editor.apply(key, edit));
    pushes.into_iter().for_each(|(drift, amount)| push_trait(editor, drift, index, amount));
    heat.into_iter().for_each(|(heatmap, amount)| _ = leave_heat(editor, heatmap, amount));
    if let Some((person, change)) = person.zip(liking) {
        store_liking(editor, person, liking_for(editor.view(), person) + change);
    }
    unlock(editor, index);
    settle_prospects(editor, index, person, &impulses.touches);
    take_in(editor, index, source, &impulses.list);
    if stands_for > 0.0 {
        let until = editor.world.now.saturating_add(time::from_formula(stands_for.smaller(LONGEST_WAIT)));
        open_prospects(editor, index, person, &impulses.touches, until);
    }
}

pub(crate) fn feel_for_another(
    editor: &mut Editor<impl Access>,
    event: EventIndex,
    source: u32,
    liking: f32,
    arguments: &[Parts],
) {
    let impulses = weigh_impulses(editor, event, source, Some(liking), arguments);
    if !impulses.list.is_empty() {
        take_in(editor, event, source, &impulses.list);
    }
}

fn take_in(editor: &mut Editor<impl Access>, event: EventIndex, source: u32, impulses: &[Impulse]) {
    let (project, now) = (editor.project, editor.world.now);
    let character = project.character(editor.block.data.character);
    let person = editor.world.entities.get(source as f32).map(|entity| entity.id);
    if !impulses.is_empty()
        && project.systems[Mind].events[event.index()].effects.as_ref().is_some_and(|effects| effects.habituates)
    {
        let (force, loss, half_life) = editor.read(&[], |reader| {
            reader.target = source;
            let nature = &character.systems[Mind];
            (remaining_force(reader, event), unit(reader.number(&nature.habituation)), reader.number(&nature.recovery))
        });
        let habit = Habit { event, source: person, wear: 1.0 - force * (1.0 - loss), met_at: now };
        mind_state_mut(editor).habits.keep(habit, half_life);
    }
    let mut shifts = SmallVec::<[(u32, Shift); 16]>::new();
    for &Impulse { emotion, amount, directed } in impulses {
        shifts.push((emotion, Shift::By(amount)));
        if let Some(person) = person.filter(|_| directed != 0.0) {
            let (decay, rate) = (character.emotions[emotion as usize].decay, editor.view().feeling(emotion).rate);
            mind_state_mut(editor).regards.direct(Directed {
                person,
                emotion,
                level: directed,
                decay,
                rate,
                felt_at: now,
            });
        }
    }
    if let Some(damping) = &character.systems[Mind].damping {
        let share = editor.read(&[], |reader| unit(reader.number(damping)));
        for impulse in impulses.iter().filter(|impulse| impulse.amount > 0.0) {
            let opposite = project.systems[Mind].emotions[impulse.emotion as usize].opposite;
            shifts.extend(opposite.map(|opposite| (opposite, Shift::By(-share * impulse.amount.smaller(1.0)))));
        }
    }
    feel_because(editor, event.0, &shifts);
}
