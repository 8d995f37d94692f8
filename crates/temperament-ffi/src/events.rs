//! Telling agents what happened.

use temperament::{AgentId, EntityId, EventId, Stimulus};

use crate::crowd::{TmCrowd, with_session};
use crate::pointers::{check_array, each, entity, items};
use crate::status::{Failure, Result, TmStatus};
use crate::value::{TmAgent, TmEntity, TmId, TmValue, read_values};

/// An event that an agent might attend to. Fields may be added at the end, and are then unused while they are 0.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TmStimulus {
    /// Set this to `sizeof(TmStimulus)`. The library reads no more than that.
    pub size: u64,
    /// What happens.
    pub event_id: TmId,
    /// Who or what causes it, or null.
    pub source: *const TmEntity,
    /// Whom it happens to, or null for the agent itself.
    pub subject: *const TmEntity,
    /// In the order of the event's `params`.
    pub arguments: *const TmValue,
    /// The length of `arguments`.
    pub argument_count: usize,
}

/// Tells an agent of an event, with its arguments in the order of its `params`. `source` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_agent_notify(
    crowd: *mut TmCrowd,
    agent: TmAgent,
    event_id: TmId,
    source: *const TmEntity,
    arguments: *const TmValue,
    argument_count: usize,
) -> TmStatus {
    unsafe { tm_crowd_notify(crowd, &agent, 1, event_id, source, arguments, argument_count) }
}

/// Tells many agents of one event, such as all who heard a shot. It stops at the first error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_crowd_notify(
    crowd: *mut TmCrowd,
    agents: *const TmAgent,
    agent_count: usize,
    event_id: TmId,
    source: *const TmEntity,
    arguments: *const TmValue,
    argument_count: usize,
) -> TmStatus {
    with_session(crowd, |session| unsafe {
        let (event, source) = (EventId::from_bits(event_id), entity(source));
        read_values(arguments, argument_count, &mut session.arguments)?;
        let (agents, mut latest) = (items(agents, agent_count, "agents")?, 0);
        let events = agents.iter().enumerate().map(|(index, &agent)| {
            latest = index;
            (AgentId::from_bits(agent), event, source, &session.arguments)
        });
        let told = session.crowd.notify_many(events).map_err(Failure::from);
        told.map_err(|failure| if agent_count > 1 { failure.at(latest) } else { failure })
    })
}

/// Tells an agent of an event that happens to someone else, `subject`. `source` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_agent_notify_about(
    crowd: *mut TmCrowd,
    agent: TmAgent,
    event_id: TmId,
    subject: TmEntity,
    source: *const TmEntity,
    arguments: *const TmValue,
    argument_count: usize,
) -> TmStatus {
    with_session(crowd, |session| unsafe {
        let (event, source) = (EventId::from_bits(event_id), entity(source));
        read_values(arguments, argument_count, &mut session.arguments)?;
        Ok(session.crowd.notify_about(
            AgentId::from_bits(agent),
            event,
            EntityId(subject),
            source,
            &session.arguments,
        )?)
    })
}

/// Offers an agent all that it could notice in this tick. It takes in the few that would move it most, as many as its
/// `attention` allows. If one of them is refused, none has any effect.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_agent_perceive(
    crowd: *mut TmCrowd,
    agent: TmAgent,
    stimuli: *const TmStimulus,
    count: usize,
) -> TmStatus {
    with_session(crowd, |session| {
        check_array(stimuli, count, "stimuli")?;
        // The caller's struct may be from a later header, so each one's own size leads to the next.
        let mut next = stimuli;
        each(0..count, |index| unsafe {
            if index == session.stimuli.len() {
                session.stimuli.push(Stimulus::new(EventId::from_bits(0), &[]));
            }
            next = next.wrapping_byte_add(read_stimulus(next, &mut session.stimuli[index])?);
            Ok(())
        })?;
        Ok(session.crowd.perceive(AgentId::from_bits(agent), &session.stimuli[..count])?)
    })
}

/// Fills a stimulus, whose list of arguments is used again, and gives the size of the caller's struct.
unsafe fn read_stimulus(given: *const TmStimulus, own: &mut Stimulus) -> Result<usize> {
    let size = unsafe { given.cast::<u64>().read() };
    let size = usize::try_from(size)
        .ok()
        .filter(|&size| size >= size_of::<TmStimulus>() && size.is_multiple_of(align_of::<TmStimulus>()))
        .ok_or_else(|| Failure::wrong_size(size))?;
    unsafe {
        let given = &*given;
        (own.event, own.source, own.subject) =
            (EventId::from_bits(given.event_id), entity(given.source), entity(given.subject));
        read_values(given.arguments, given.argument_count, &mut own.arguments)?;
    }
    Ok(size)
}
