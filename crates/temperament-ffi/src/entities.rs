//! The people and things that formulas point at.

use std::ffi::c_char;

use temperament::{AgentId, EntityId, FieldId};

use crate::crowd::{TmCrowd, with_crowd, with_session};
use crate::pointers::{give, item, text};
use crate::status::TmStatus;
use crate::value::{TmAgent, TmEntity, TmId, TmValue};

/// Makes a person or a thing known under the game's own id. The name is for explanations, and may be empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_entity_add(crowd: *mut TmCrowd, entity: TmEntity, name: *const c_char) -> TmStatus {
    with_crowd(crowd, |crowd| Ok(crowd.add_entity(EntityId(entity), unsafe { text(name, "name") }?)?))
}

/// Forgets an entity, and takes it out of every key and list that holds it.
#[unsafe(no_mangle)]
pub extern "C" fn tm_entity_remove(crowd: *mut TmCrowd, entity: TmEntity) -> TmStatus {
    with_crowd(crowd, |crowd| Ok(crowd.remove_entity(EntityId(entity))?))
}

/// Sets a field of an entity. Every entity has the field `position`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_entity_set(
    crowd: *mut TmCrowd,
    entity: TmEntity,
    field: TmId,
    value: *const TmValue,
) -> TmStatus {
    let (entity, field) = (EntityId(entity), FieldId::from_bits(field));
    with_crowd(crowd, |crowd| Ok(crowd.set_field(entity, field, unsafe { item(value, "value")?.read() }?)?))
}

/// Reads a field of an entity. The value is lent as by `tm_agent_get`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_entity_get(
    crowd: *mut TmCrowd,
    entity: TmEntity,
    field: TmId,
    out_value: *mut TmValue,
) -> TmStatus {
    let (entity, field) = (EntityId(entity), FieldId::from_bits(field));
    with_session(crowd, |session| unsafe {
        give(out_value, || Ok(session.lend(session.crowd.get_field(entity, field)?)))
    })
}

/// Says what kind of object an entity is, so that agents can use what that kind offers. An empty kind is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_entity_set_object(crowd: *mut TmCrowd, entity: TmEntity, kind: *const c_char) -> TmStatus {
    with_crowd(crowd, |crowd| Ok(crowd.set_object(EntityId(entity), unsafe { text(kind, "kind") }?)?))
}

/// Says that an agent is this entity, so that others can point at it. Adds the entity if it is new.
#[unsafe(no_mangle)]
pub extern "C" fn tm_agent_identify(crowd: *mut TmCrowd, agent: TmAgent, entity: TmEntity) -> TmStatus {
    with_crowd(crowd, |crowd| Ok(crowd.identify(AgentId::from_bits(agent), EntityId(entity))?))
}

/// The agent that an entity is, or 0. After a load, it finds the agent of each of the game's objects.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tm_entity_agent(crowd: *mut TmCrowd, entity: TmEntity, out_agent: *mut TmAgent) -> TmStatus {
    with_crowd(crowd, |crowd| unsafe {
        give(out_agent, || Ok(crowd.agent_of(EntityId(entity)).map_or(0, AgentId::to_bits)))
    })
}
