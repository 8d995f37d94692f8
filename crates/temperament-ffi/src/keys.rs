//! Setting and reading keys, one at a time or in bulk.

use temperament::{AgentId, GroupId, KeyId};

use crate::crowd::{TmCrowd, with_crowd, with_session};
use crate::pointers::{check_array, each, give, item, items};
use crate::status::TmStatus;
use crate::value::{TM_VALUE_ENTITIES, TmAgent, TmId, TmValue};

/// Sets a blackboard key, a trait, or an emotion, which then decays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_agent_set(
    crowd: *mut TmCrowd,
    agent: TmAgent,
    key: TmId,
    value: *const TmValue,
) -> TmStatus {
    with_session(crowd, |session| unsafe {
        let (agent, key, value) = (AgentId::from_bits(agent), KeyId::from_bits(key), item(value, "value")?);
        if value.kind != TM_VALUE_ENTITIES {
            return Ok(session.crowd.set(agent, key, value.read()?)?);
        }
        session.entities.clear();
        session.entities.extend(value.list()?);
        Ok(session.crowd.set_entities(agent, key, &session.entities)?)
    })
}

/// `tm_agent_set` for a number.
#[unsafe(no_mangle)]
pub extern "C" fn tm_agent_set_number(crowd: *mut TmCrowd, agent: TmAgent, key: TmId, number: f32) -> TmStatus {
    with_crowd(crowd, |crowd| Ok(crowd.set(AgentId::from_bits(agent), KeyId::from_bits(key), number)?))
}

/// `tm_agent_set` for a condition.
#[unsafe(no_mangle)]
pub extern "C" fn tm_agent_set_bool(crowd: *mut TmCrowd, agent: TmAgent, key: TmId, holds: bool) -> TmStatus {
    with_crowd(crowd, |crowd| Ok(crowd.set(AgentId::from_bits(agent), KeyId::from_bits(key), holds)?))
}

/// Reads anything that a formula could. A text or a list in the value is lent until this crowd's next `_get` call
/// that gives a `TmValue`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_agent_get(
    crowd: *mut TmCrowd,
    agent: TmAgent,
    key: TmId,
    out_value: *mut TmValue,
) -> TmStatus {
    with_session(crowd, |session| unsafe {
        give(out_value, || Ok(session.lend(session.crowd.get(AgentId::from_bits(agent), KeyId::from_bits(key))?)))
    })
}

/// Reads a number, such as an emotion or an output. A condition gives 0 or 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_agent_get_number(
    crowd: *mut TmCrowd,
    agent: TmAgent,
    key: TmId,
    out_number: *mut f32,
) -> TmStatus {
    with_crowd(crowd, |crowd| unsafe {
        give(out_number, || Ok(crowd.number(AgentId::from_bits(agent), KeyId::from_bits(key))?))
    })
}

/// Sets one key for `count` agents. It stops at the first error, and the values before that one stay set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_crowd_set_numbers(
    crowd: *mut TmCrowd,
    key: TmId,
    agents: *const TmAgent,
    numbers: *const f32,
    count: usize,
) -> TmStatus {
    with_crowd(crowd, |crowd| {
        let pairs = unsafe { items(agents, count, "agents")?.iter().zip(items(numbers, count, "numbers")?) };
        Ok(crowd.set_many(KeyId::from_bits(key), pairs.map(|(&agent, &number)| (AgentId::from_bits(agent), number)))?)
    })
}

/// `tm_crowd_set_numbers` for conditions. A byte other than 0 is true.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_crowd_set_bools(
    crowd: *mut TmCrowd,
    key: TmId,
    agents: *const TmAgent,
    conditions: *const u8,
    count: usize,
) -> TmStatus {
    with_crowd(crowd, |crowd| {
        let pairs = unsafe { items(agents, count, "agents")?.iter().zip(items(conditions, count, "conditions")?) };
        Ok(crowd
            .set_many(KeyId::from_bits(key), pairs.map(|(&agent, &holds)| (AgentId::from_bits(agent), holds != 0)))?)
    })
}

/// Reads one key of `count` agents into `numbers`. It stops at the first error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_crowd_get_numbers(
    crowd: *mut TmCrowd,
    key: TmId,
    agents: *const TmAgent,
    numbers: *mut f32,
    count: usize,
) -> TmStatus {
    with_crowd(crowd, |crowd| unsafe {
        check_array(numbers, count, "numbers")?;
        each(items(agents, count, "agents")?.iter().enumerate(), |(index, &agent)| {
            give(numbers.add(index), || Ok(crowd.number(AgentId::from_bits(agent), KeyId::from_bits(key))?))
        })
    })
}

/// Sets a key of the world's blackboard, such as `world.hour`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_world_set(crowd: *mut TmCrowd, key: TmId, value: *const TmValue) -> TmStatus {
    with_crowd(crowd, |crowd| Ok(crowd.set_world(KeyId::from_bits(key), unsafe { item(value, "value")?.read() }?)?))
}

/// Reads a key of the world's blackboard. The value is lent as by `tm_agent_get`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_world_get(crowd: *mut TmCrowd, key: TmId, out_value: *mut TmValue) -> TmStatus {
    with_session(crowd, |session| unsafe {
        give(out_value, || Ok(session.lend(session.crowd.get_world(KeyId::from_bits(key))?)))
    })
}

/// Sets a key of a group's blackboard, such as `group.alerted`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_group_set(crowd: *mut TmCrowd, group: TmId, key: TmId, value: *const TmValue) -> TmStatus {
    let (group, key) = (GroupId::from_bits(group), KeyId::from_bits(key));
    with_crowd(crowd, |crowd| Ok(crowd.set_group(group, key, unsafe { item(value, "value")?.read() }?)?))
}

/// Reads a key of a group's blackboard. The value is lent as by `tm_agent_get`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_group_get(
    crowd: *mut TmCrowd,
    group: TmId,
    key: TmId,
    out_value: *mut TmValue,
) -> TmStatus {
    let (group, key) = (GroupId::from_bits(group), KeyId::from_bits(key));
    with_session(crowd, |session| unsafe { give(out_value, || Ok(session.lend(session.crowd.get_group(group, key)?))) })
}
