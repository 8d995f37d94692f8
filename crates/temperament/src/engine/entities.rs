//! The people and things that formulas can point at.

use super::hooks::TickHooks;
use super::mirrors::mirror_fields_of;
use super::reservations::free_thing;
use super::state::Engine;
use crate::definitions::{Catalog, Error, Lookup, Project, Scope};
use crate::formula::DirtyMask;
use crate::store::{AgentHooks, Board, Edit, Entity, MAX_ENTITIES, Own, Storage, lanes, lanes_where};
use crate::value::{AgentId, EntityId, FieldId, TableIndex, Value, ValueType};

impl Engine {
    pub(crate) fn add_entity(&mut self, id: EntityId, name: &str) -> Result<(), Error> {
        let (entities, name) = (&mut self.world.entities, (!name.is_empty()).then(|| name.into()));
        if let Ok(known) = entities.get_mut(id) {
            known.name = name;
            return Ok(());
        }
        if entities.handles.len() + 1 >= MAX_ENTITIES {
            return Err(Error::Invalid(format!("a crowd holds fewer than {MAX_ENTITIES} entities")));
        }
        let handle = entities.free.pop_first().unwrap_or_else(|| {
            entities.by_handle.push(None);
            entities.by_handle.len() as u32 - 1
        });
        let fields = Board::new(self.definitions.project.layout(Scope::Entity));
        entities.by_handle[handle as usize] = Some(Entity { id, name, agent: None, fields, map: None });
        entities.handles.insert(id.0, handle);
        self.world.changed |= DirtyMask::ENTITIES;
        Ok(())
    }

    pub(crate) fn remove_entity(&mut self, id: EntityId) -> Result<(), Error> {
        let (project, world) = (&*self.definitions.project, &mut self.world);
        let handle = world.entities.handle(id)?;
        let agent = world.entities.by_handle[handle as usize].take().and_then(|entity| entity.agent);
        world.entities.handles.remove(&id.0);
        world.entities.free.insert(handle);
        world.space.entities.note_move(handle);
        world.changed |= DirtyMask::ENTITIES;

        let keys = project.keys.items().iter().skip(Project::SELF.index() + 1).chain(project.fields.items());
        for key in
            keys.filter(|key| key.is_stored() && matches!(key.value_type, ValueType::Entity | ValueType::Entities))
        {
            world.changed |= key.mask;
            match key.scope {
                Scope::Agent => self.blocks.iter_mut().for_each(|block| {
                    let (column, is_list) = (&block.data.columns[key.column as usize], key.list.is_some());
                    // A list's column holds its length.
                    let holders =
                        lanes_where(|lane| if is_list { column[lane] != 0.0 } else { column[lane] == handle as f32 });
                    lanes(block.occupied & holders).for_each(|lane| Own(&mut block.data, lane).forget(key, handle));
                }),
                Scope::Group => world.groups.boards_mut().for_each(|board| board.forget(key, handle)),
                Scope::World => world.board.forget(key, handle),
                Scope::Entity => {
                    world.entities.by_handle.iter_mut().flatten().for_each(|other| other.fields.forget(key, handle))
                }
            }
        }
        if let Some(mut editor) = agent.and_then(|agent| self.editor(agent).ok()) {
            editor.apply(Project::SELF, Edit::Clear);
        }
        free_thing(self, id);
        Catalog::entity_removed(self, handle);
        Ok(())
    }

    pub(crate) fn identify(&mut self, agent: AgentId, id: EntityId) -> Result<(), Error> {
        let before = self.view(agent)?.entity();
        match self.world.entities.get_mut(id).map(|entity| entity.agent) {
            Ok(Some(other)) if other != agent => {
                return Err(Error::Invalid(format!("another agent is entity {}", id.0)));
            }
            Ok(_) => {}
            Err(_) => self.add_entity(id, "")?,
        }
        if let Some(before) = before {
            self.world.entities.get_mut(before)?.agent = None;
        }
        self.world.entities.get_mut(id)?.agent = Some(agent);
        let handle = self.world.entities.handle(id)?;
        let mut editor = self.editor(agent)?;
        editor.apply(Project::SELF, Edit::Set([handle as f32; 4]));
        editor.mirror_position();
        Catalog::identified(&mut editor);
        mirror_fields_of(self, handle);
        Ok(())
    }

    pub(crate) fn entity_of(&self, agent: AgentId) -> Result<Option<EntityId>, Error> {
        Ok(self.view(agent)?.entity())
    }

    pub(crate) fn agent_of(&self, entity: EntityId) -> Option<AgentId> {
        self.world.entities.get(self.world.entities.handle(entity).ok()? as f32)?.agent
    }

    pub(crate) fn entity_name(&self, entity: EntityId) -> Option<&str> {
        self.world.entities.get(self.world.entities.handle(entity).ok()? as f32)?.name.as_deref()
    }

    /// An entity's name, or else its id in words.
    pub(crate) fn describe(&self, entity: EntityId) -> String {
        self.world.describe(entity)
    }

    pub(crate) fn entities(&self) -> impl Iterator<Item = EntityId> {
        self.world.entities.by_handle.iter().flatten().map(|entity| entity.id)
    }

    pub(crate) fn set_field(&mut self, entity: EntityId, field: FieldId, value: Value) -> Result<(), Error> {
        let project = &*self.definitions.project;
        let index = field.index_in(project)?;
        let handle = self.world.entities.handle(entity)?;
        if let Value::Entities(list) = &value {
            let members: Vec<u32> = self.world.entities.list_handles(&project.fields, index, list)?.collect();
            self.world.set_list_field(handle, &project.fields[index], &members);
            return Ok(());
        }
        let edit = self.world.edit(|| project.fields.name(index), project.fields[index].value_type, &value)?;
        self.world.edit_field(project, handle, index, edit);
        Ok(())
    }

    pub(crate) fn get_field(&self, entity: EntityId, field: FieldId) -> Result<Value, Error> {
        let (project, entities) = (&self.definitions.project, &self.world.entities);
        let fields = &entities.get(entities.handle(entity)? as f32).ok_or(Error::UnknownEntity(entity))?.fields;
        Ok(self.world.stored(fields, &project.fields[field.index_in(project)?]))
    }
}
