//! Changes that brains make to the fields of entities.

use super::mirrors::mirror_fields_of;
use super::state::Engine;
use crate::definitions::{KeyKind, Project};
use crate::store::Edit;
use crate::value::KeyIndex;

/// A field that an agent's own key fills is changed in that key, or the change would be lost at the next think.
pub(super) fn write_field(engine: &mut Engine, handle: u32, field: KeyIndex, edit: Edit) {
    let project = &*engine.definitions.project;
    let agent = engine.world.entities.get(handle as f32).and_then(|entity| engine.slot(entity.agent?).ok());
    let fills_it = |&&(filled, key): &&(KeyIndex, KeyIndex)| {
        let key = &project.keys[key];
        filled == field && key.kind == KeyKind::Blackboard && key.value_type == project.fields[field].value_type
    };
    let key = project.mirrors.iter().find(fills_it).map(|&(_, key)| key);
    let Some((slot, key)) = agent.zip(key.or((field == Project::POSITION).then_some(Project::POSITION))) else {
        return engine.world.edit_field(project, handle, field, edit);
    };
    let mut editor = engine.editor_at(slot);
    editor.apply(key, edit);
    if editor.project.keys[key].is_need {
        let level = editor.view().column(editor.project.keys[key].column as usize);
        editor.apply(key, Edit::Set([level.clamp(0.0, 1.0); 4]));
    }
    mirror_fields_of(engine, handle);
}
