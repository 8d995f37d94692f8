//! The people and things that formulas can point at.

use super::Crowd;
use super::block::lanes;
use super::board::{Board, Edit, Own, Storage};
use super::columns::lanes_where;
use super::record::Call;
use super::world::Entity;
use crate::definitions::{Error, Lookup, Project, Scope};
use crate::formula::Watch;
use crate::value::{AgentId, EntityId, FieldId, Value, ValueType};

/// Handles are kept in `f32` columns, which hold whole numbers exactly up to here.
pub(super) const MAX_ENTITIES: usize = 1 << 24;

impl Crowd {
    /// Makes a person or a thing known under the game's own id. The name is only for explanations, and may be empty.
    ///
    /// Adding an entity again only changes its name.
    pub fn add_entity(&mut self, id: EntityId, name: &str) -> Result<(), Error> {
        self.record(|| Call::AddEntity(id, name.to_owned()));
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
        entities.by_handle[handle as usize] = Some(Entity { id, name, agent: None, fields });
        entities.handles.insert(id.0, handle);
        self.world.changed |= Watch::ENTITIES;
        Ok(())
    }

    /// Forgets an entity, and takes it out of every key and list that holds it.
    pub fn remove_entity(&mut self, id: EntityId) -> Result<(), Error> {
        self.record(|| Call::RemoveEntity(id));
        let (project, world) = (&*self.definitions.project, &mut self.world);
        let handle = world.entities.handle(id)?;
        let agent = world.entities.by_handle[handle as usize].take().and_then(|entity| entity.agent);
        world.entities.handles.remove(&id.0);
        world.entities.free.insert(handle);
        world.changed |= Watch::ENTITIES;

        let keys = project.keys.items().iter().skip(Project::SELF as usize + 1).chain(project.fields.items());
        for key in
            keys.filter(|key| key.is_stored() && matches!(key.value_type, ValueType::Entity | ValueType::Entities))
        {
            world.changed |= key.watch;
            match key.scope {
                Scope::Agent => self.blocks.iter_mut().for_each(|block| {
                    let (column, is_list) = (&block.minds.columns[key.column as usize], key.list.is_some());
                    // A list's column holds its length.
                    let holders =
                        lanes_where(|lane| if is_list { column[lane] != 0.0 } else { column[lane] == handle as f32 });
                    lanes(block.occupied & holders).for_each(|lane| Own(&mut block.minds, lane).forget(key, handle));
                }),
                Scope::Group => world.groups.iter_mut().for_each(|group| group.board.forget(key, handle)),
                Scope::World => world.board.forget(key, handle),
                Scope::Entity => {
                    world.entities.by_handle.iter_mut().flatten().for_each(|other| other.fields.forget(key, handle))
                }
            }
        }
        if let Some(mut editor) = agent.and_then(|agent| self.editor(agent).ok()) {
            editor.apply(Project::SELF, Edit::Clear);
        }
        Ok(())
    }

    /// Says that an agent is this entity, so that others can point at it. Adds the entity if it is new.
    ///
    /// The agent's position, and its keys that have the names of fields, then fill the entity's fields.
    pub fn identify(&mut self, agent: AgentId, id: EntityId) -> Result<(), Error> {
        self.record(|| Call::Identify(agent, id));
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
        if editor.view().is_leader() {
            editor.set_leading(true);
        }
        self.mirror_fields_of(handle as usize);
        Ok(())
    }

    /// The entity that an agent is, if it has been [identified](Self::identify).
    pub fn entity_of(&self, agent: AgentId) -> Result<Option<EntityId>, Error> {
        Ok(self.view(agent)?.entity())
    }

    /// The agent that an entity is, if any.
    pub fn agent_of(&self, entity: EntityId) -> Option<AgentId> {
        self.world.entities.get(self.world.entities.handle(entity).ok()? as f32)?.agent
    }

    /// An entity's name, if it was given one.
    pub fn entity_name(&self, entity: EntityId) -> Option<&str> {
        self.world.entities.get(self.world.entities.handle(entity).ok()? as f32)?.name.as_deref()
    }

    /// An entity's name, or else its id in words.
    pub(crate) fn describe(&self, entity: EntityId) -> String {
        self.world.describe(entity)
    }

    /// Every entity.
    pub fn entities(&self) -> impl Iterator<Item = EntityId> {
        self.world.entities.by_handle.iter().flatten().map(|entity| entity.id)
    }

    /// Sets a field of an entity. Every entity has the field [`FieldId::POSITION`].
    pub fn set_field(&mut self, entity: EntityId, field: FieldId, value: impl Into<Value>) -> Result<(), Error> {
        let value = value.into();
        self.record(|| Call::SetField(entity, field, value.clone()));
        let project = &*self.definitions.project;
        let index = field.index_in(project)?;
        self.world.entities.handle(entity)?;
        let edit = self.world.edit(|| project.fields.name(index), project.fields[index].value_type, &value)?;
        self.world.apply_to_field(project, entity, index, edit);
        Ok(())
    }

    /// Reads a field of an entity.
    pub fn get_field(&self, entity: EntityId, field: FieldId) -> Result<Value, Error> {
        let (project, entities) = (&self.definitions.project, &self.world.entities);
        let fields = &entities.get(entities.handle(entity)? as f32).ok_or(Error::UnknownEntity(entity))?.fields;
        Ok(self.stored(fields, &project.fields[field.index_in(project)?]))
    }

    /// Takes the snapshot of agents that others read during a think.
    pub(super) fn mirror_fields(&mut self) {
        if !self.definitions.project.mirrors.is_empty() {
            (0..self.world.entities.by_handle.len()).for_each(|handle| self.mirror_fields_of(handle));
        }
    }

    fn mirror_fields_of(&mut self, handle: usize) {
        let project = &*self.definitions.project;
        let Some(&Entity { id, agent: Some(agent), .. }) = self.world.entities.by_handle[handle].as_ref() else {
            return;
        };
        let Ok(seat) = self.seat(agent) else { return };
        for &(field, key) in &project.mirrors {
            let Some(read) =
                project.keys[key].read.as_ref().filter(|read| read.value_type == project.fields[field].value_type)
            else {
                continue;
            };
            let parts = self.view_at(seat).reader().parts(read);
            let known = &self.world.entities.by_handle[handle]
                .as_ref()
                .map_or(&self.world.default_fields, |entity| &entity.fields)
                .numbers;
            if known[project.fields[field].columns()] != parts[..read.parts.len()] {
                self.world.apply_to_field(project, id, field, Edit::Set(parts));
            }
        }
    }
}
