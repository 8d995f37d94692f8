//! Spawning, removing and overriding agents.

use temperament::{AgentId, CharacterId, GroupId, Position, TacticId};

use crate::crowd::{TmCrowd, with_crowd, with_session};
use crate::pointers::{entity, give, give_all, items};
use crate::status::TmStatus;
use crate::value::{TmAgent, TmEntity, TmId, TmPosition};

/// Adds an agent of a character. It first thinks in the next tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_agent_spawn(crowd: *mut TmCrowd, character: TmId, out_agent: *mut TmAgent) -> TmStatus {
    with_crowd(crowd, |crowd| unsafe {
        give(out_agent, || Ok(crowd.spawn_character(CharacterId::from_bits(character))?.to_bits()))
    })
}

/// Removes an agent, and queues a stop for each of its running actions. Its entity stays.
#[unsafe(no_mangle)]
pub extern "C" fn tm_agent_remove(crowd: *mut TmCrowd, agent: TmAgent) -> TmStatus {
    with_crowd(crowd, |crowd| Ok(crowd.remove(AgentId::from_bits(agent))?))
}

/// Whether an agent is in the crowd.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_crowd_contains(crowd: *mut TmCrowd, agent: TmAgent, out_contains: *mut bool) -> TmStatus {
    with_crowd(crowd, |crowd| unsafe { give(out_contains, || Ok(crowd.contains(AgentId::from_bits(agent)))) })
}

/// Every agent, in the order of spawning. `capacity` and `out_size` count agents.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_crowd_agents(
    crowd: *mut TmCrowd,
    buffer: *mut TmAgent,
    capacity: usize,
    out_size: *mut usize,
) -> TmStatus {
    with_crowd(crowd, |crowd| {
        let agents: Vec<_> = crowd.agents().into_iter().map(AgentId::to_bits).collect();
        unsafe { give_all(&agents, buffer, capacity, out_size) }
    })
}

/// The character that an agent was spawned from.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_agent_character(crowd: *mut TmCrowd, agent: TmAgent, out_character: *mut TmId) -> TmStatus {
    with_crowd(crowd, |crowd| unsafe {
        give(out_character, || Ok(crowd.character_of(AgentId::from_bits(agent))?.to_bits()))
    })
}

/// Moves an agent to a group, whose blackboard and cooldowns it then shares.
#[unsafe(no_mangle)]
pub extern "C" fn tm_agent_join(crowd: *mut TmCrowd, agent: TmAgent, group: TmId) -> TmStatus {
    with_crowd(crowd, |crowd| Ok(crowd.join(AgentId::from_bits(agent), GroupId::from_bits(group))?))
}

/// Stops an agent's actions and keeps it from deciding, as for a cutscene, or lets it go on.
#[unsafe(no_mangle)]
pub extern "C" fn tm_agent_set_suspended(crowd: *mut TmCrowd, agent: TmAgent, suspended: bool) -> TmStatus {
    with_crowd(crowd, |crowd| Ok(crowd.set_suspended(AgentId::from_bits(agent), suspended)?))
}

/// Makes a tactic win its `Choose` until it ends. `target` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_agent_force_tactic(
    crowd: *mut TmCrowd,
    agent: TmAgent,
    tactic: TmId,
    target: *const TmEntity,
) -> TmStatus {
    let target = unsafe { entity(target) };
    with_crowd(crowd, |crowd| Ok(crowd.force_tactic(AgentId::from_bits(agent), TacticId::from_bits(tactic), target)?))
}

/// Lets a forced tactic be outscored again.
#[unsafe(no_mangle)]
pub extern "C" fn tm_agent_release_tactic(crowd: *mut TmCrowd, agent: TmAgent) -> TmStatus {
    with_crowd(crowd, |crowd| Ok(crowd.release_tactic(AgentId::from_bits(agent))?))
}

/// Sets an agent's detail level: 0 for full detail, or from 1 the levels of its character's `detail` list.
#[unsafe(no_mangle)]
pub extern "C" fn tm_agent_set_detail(crowd: *mut TmCrowd, agent: TmAgent, level: u8) -> TmStatus {
    with_crowd(crowd, |crowd| Ok(crowd.set_detail(AgentId::from_bits(agent), level)?))
}

/// Sets each agent's detail level to the number of `distances` that it is beyond, from the nearest of `points`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_crowd_set_detail_by_distance(
    crowd: *mut TmCrowd,
    points: *const TmPosition,
    point_count: usize,
    distances: *const f32,
    distance_count: usize,
) -> TmStatus {
    with_session(crowd, |session| unsafe {
        session.points.clear();
        session.points.extend(items(points, point_count, "points")?.iter().map(|&point| Position::from(point)));
        Ok(session.crowd.set_detail_by_distance(&session.points, items(distances, distance_count, "distances")?)?)
    })
}

/// Makes an agent the leader of its group in place of any other, or has it step down.
#[unsafe(no_mangle)]
pub extern "C" fn tm_agent_set_leader(crowd: *mut TmCrowd, agent: TmAgent, leads: bool) -> TmStatus {
    with_crowd(crowd, |crowd| Ok(crowd.set_leader(AgentId::from_bits(agent), leads)?))
}
