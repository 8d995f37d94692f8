//! The snapshot of agents that others read during a think, in the fields of their entities.

use smallvec::SmallVec;

use super::state::Engine;
use crate::store::{Edit, Entity};

pub(super) fn mirror_fields(engine: &mut Engine) {
    let project = &engine.definitions.project;
    if !project.mirrors.is_empty() || project.shown_tactic.is_some() {
        (0..engine.world.entities.by_handle.len() as u32).for_each(|handle| mirror_fields_of(engine, handle));
    }
}

pub(super) fn mirror_fields_of(engine: &mut Engine, handle: u32) {
    let project = &*engine.definitions.project;
    let Some(&Entity { agent: Some(agent), .. }) = engine.world.entities.get(handle as f32) else { return };
    let Ok(slot) = engine.slot(agent) else { return };
    for &(index, key) in &project.mirrors {
        let (field, key, view) = (&project.fields[index], &project.keys[key], engine.view_at(slot));
        let Some(read) = key.read.as_ref().filter(|read| read.value_type == field.value_type) else { continue };
        let Some(Entity { fields: known, .. }) = engine.world.entities.get(handle as f32) else { return };
        if let Some(list) = field.list {
            if known.lists[list as usize] != view.list(key) {
                let members = SmallVec::<[u32; 16]>::from_slice(view.list(key));
                engine.world.set_list_field(handle, field, &members);
            }
            continue;
        }
        let parts = view.reader().parts(read);
        if known.numbers[field.columns()] != parts[..read.parts.len()] {
            engine.world.edit_field(project, handle, index, Edit::Set(parts));
        }
    }
    if let Some((field, names)) = &project.shown_tactic {
        let name = engine.own_tactic(slot).map_or(0.0, |tactic| names[tactic.0 as usize]);
        engine.world.edit_field(project, handle, *field, Edit::Set([name; 4]));
    }
}
