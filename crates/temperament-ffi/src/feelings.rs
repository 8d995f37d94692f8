//! Emotion controls, states, and notices of change. `tm_agent_set_number` forces one emotion.

use temperament::{AgentId, EntityId, KeyId};

use crate::crowd::{TmCrowd, with_crowd, with_session};
use crate::pointers::{give, give_all, items};
use crate::status::TmStatus;
use crate::value::{TmAgent, TmEntity, TmId};

/// An emotion and its level.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TmFeeling {
    /// The emotion's key.
    pub emotion: TmId,
    /// From 0 to 1.
    pub level: f32,
}

pub(crate) fn state_id(state: KeyId) -> TmId {
    if state == KeyId::NO_STATE { 0 } else { state.to_bits() }
}

/// Every emotion of an agent, in the order of their definition. `capacity` and `out_size` count emotions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_agent_emotions(
    crowd: *mut TmCrowd,
    agent: TmAgent,
    buffer: *mut TmFeeling,
    capacity: usize,
    out_size: *mut usize,
) -> TmStatus {
    with_session(crowd, |session| {
        let emotions = session.crowd.emotions(AgentId::from_bits(agent))?;
        session.feelings.clear();
        session.feelings.extend(emotions.map(|(key, level)| TmFeeling { emotion: key.to_bits(), level }));
        unsafe { give_all(&session.feelings, buffer, capacity, out_size) }
    })
}

/// Sets the mood of a scene: these emotions take these levels now, and rest there. With none, the scene is over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_agent_set_scene_mood(
    crowd: *mut TmCrowd,
    agent: TmAgent,
    feelings: *const TmFeeling,
    count: usize,
) -> TmStatus {
    with_crowd(crowd, |crowd| {
        let feelings = unsafe { items(feelings, count, "feelings") }?.iter();
        let levels: Vec<_> = feelings.map(|feeling| (KeyId::from_bits(feeling.emotion), feeling.level)).collect();
        Ok(crowd.set_scene_mood(AgentId::from_bits(agent), &levels)?)
    })
}

/// Puts every emotion and the mood at rest. Memory and stance stay as they are.
#[unsafe(no_mangle)]
pub extern "C" fn tm_agent_reset_feelings(crowd: *mut TmCrowd, agent: TmAgent) -> TmStatus {
    with_crowd(crowd, |crowd| Ok(crowd.reset_feelings(AgentId::from_bits(agent))?))
}

/// The key of the state that an agent is in, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_agent_state(crowd: *mut TmCrowd, agent: TmAgent, out_state: *mut TmId) -> TmStatus {
    with_crowd(crowd, |crowd| unsafe { give(out_state, || Ok(state_id(crowd.state(AgentId::from_bits(agent))?))) })
}

/// Asks for a `TM_COMMAND_CHANGED` whenever an emotion, or any other number, is `amount` away from the value last told.
#[unsafe(no_mangle)]
pub extern "C" fn tm_agent_watch_change(crowd: *mut TmCrowd, agent: TmAgent, key: TmId, amount: f32) -> TmStatus {
    with_crowd(crowd, |crowd| Ok(crowd.watch_change(AgentId::from_bits(agent), KeyId::from_bits(key), amount)?))
}

/// `tm_agent_watch_change` for every emotion.
#[unsafe(no_mangle)]
pub extern "C" fn tm_agent_watch_emotions(crowd: *mut TmCrowd, agent: TmAgent, amount: f32) -> TmStatus {
    with_crowd(crowd, |crowd| Ok(crowd.watch_emotions(AgentId::from_bits(agent), amount)?))
}

/// Asks for a `TM_COMMAND_CROSSED` whenever a number reaches `threshold` or falls below it again.
#[unsafe(no_mangle)]
pub extern "C" fn tm_agent_watch_threshold(crowd: *mut TmCrowd, agent: TmAgent, key: TmId, threshold: f32) -> TmStatus {
    with_crowd(crowd, |crowd| Ok(crowd.watch_threshold(AgentId::from_bits(agent), KeyId::from_bits(key), threshold)?))
}

/// Ends every watch on a key.
#[unsafe(no_mangle)]
pub extern "C" fn tm_agent_unwatch(crowd: *mut TmCrowd, agent: TmAgent, key: TmId) -> TmStatus {
    with_crowd(crowd, |crowd| Ok(crowd.unwatch(AgentId::from_bits(agent), KeyId::from_bits(key))?))
}

/// Sets how much an agent likes someone, from -1 to 1. It scales what the agent feels about what happens to them.
#[unsafe(no_mangle)]
pub extern "C" fn tm_agent_set_liking(crowd: *mut TmCrowd, agent: TmAgent, person: TmEntity, liking: f32) -> TmStatus {
    with_crowd(crowd, |crowd| Ok(crowd.set_liking(AgentId::from_bits(agent), EntityId(person), liking)?))
}

/// How much an agent likes someone. It is 0 for a stranger.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_agent_liking(
    crowd: *mut TmCrowd,
    agent: TmAgent,
    person: TmEntity,
    out_liking: *mut f32,
) -> TmStatus {
    with_crowd(crowd, |crowd| unsafe {
        give(out_liking, || Ok(crowd.liking(AgentId::from_bits(agent), EntityId(person))?))
    })
}
