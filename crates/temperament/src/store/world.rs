//! What all agents share. During a think it does not change.

use std::collections::BTreeSet;
use std::sync::Arc;

use smallvec::SmallVec;

use super::board::{Board, Edit, Storage};
use super::groups::Groups;
use super::marks::Marks;
use super::space::Space;
use super::texts::Texts;
use crate::definitions::{Catalog, Error, FeatureTypes, Key, Parameter, Project, Scope};
use crate::formula::DirtyMask;
use crate::route::{LiveMap, Up};
use crate::value::{AgentId, EntityId, GroupId, IdMap, KeyIndex, Parts, Position, Table, Time, Value, ValueType};

#[derive(Clone, Debug)]
pub(crate) struct Entity {
    pub id: EntityId,
    pub name: Option<Arc<str>>,
    /// The agent that it is, whose keys fill its fields.
    pub agent: Option<AgentId>,
    pub fields: Board,
    /// One that is on none counts as being on every map.
    pub map: Option<u32>,
}

impl Entity {
    #[inline]
    pub(crate) fn position(&self) -> Option<Position> {
        Position::from_parts(*self.fields.numbers.first_chunk()?)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Entities {
    /// Handle 0 is no entity.
    pub by_handle: Vec<Option<Entity>>,
    pub handles: IdMap<u32>,
    pub free: BTreeSet<u32>,
}

impl Entities {
    #[inline]
    pub(crate) fn get(&self, handle: f32) -> Option<&Entity> {
        // By way of `u32`, which is a shorter conversion.
        self.by_handle.get(handle as u32 as usize)?.as_ref()
    }

    #[inline]
    pub(crate) fn position(&self, handle: u32) -> Option<Position> {
        self.by_handle.get(handle as usize)?.as_ref()?.position()
    }

    /// 0 if there is no such entity.
    #[inline]
    pub(crate) fn handle_or_none(&self, id: Option<EntityId>) -> u32 {
        id.and_then(|id| self.handles.get(&id.0)).copied().unwrap_or(0)
    }

    pub(crate) fn handle(&self, id: EntityId) -> Result<u32, Error> {
        self.handles.get(&id.0).copied().ok_or(Error::UnknownEntity(id))
    }

    /// The handles for a list that the game gives to a key.
    pub(crate) fn list_handles<'e>(
        &'e self,
        keys: &Table<Key, KeyIndex>,
        key: KeyIndex,
        list: &'e [EntityId],
    ) -> Result<impl Iterator<Item = u32> + Clone + use<'e>, Error> {
        if keys[key].list.is_none() {
            return Err(Error::WrongType { name: keys.name(key).to_string(), expected: keys[key].value_type });
        }
        list.iter().try_for_each(|&id| self.handle(id).map(drop))?;
        Ok(list.iter().map(|&id| self.handle_or_none(Some(id))))
    }

    pub(crate) fn get_mut(&mut self, id: EntityId) -> Result<&mut Entity, Error> {
        let handle = self.handle(id)?;
        self.by_handle[handle as usize].as_mut().ok_or(Error::UnknownEntity(id))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct World {
    pub now: Time,
    pub board: Board,
    pub groups: Groups,
    pub space: Space,
    pub entities: Entities,
    /// What the fields of no entity read as.
    pub default_fields: Board,
    pub texts: Texts,
    pub maps: Vec<LiveMap>,
    /// Where no map says so.
    pub up: Up,
    /// What the game has given for each of the project's point sets.
    pub point_sets: Vec<Arc<[Position]>>,
    /// What has changed since agents were last woken for it.
    pub changed: DirtyMask,
    /// The handles of the entities whose fields have changed since then.
    pub touched: Marks,
    pub systems: <Catalog as FeatureTypes>::SharedStates,
}

impl World {
    pub(crate) fn new(project: &Project) -> Self {
        let mut world = Self {
            now: 0,
            board: Board::new(project.layout(Scope::World)),
            groups: Groups::default(),
            space: Space::default(),
            entities: Entities { by_handle: vec![None], ..Entities::default() },
            default_fields: Board::new(project.layout(Scope::Entity)),
            texts: Texts::new(project),
            maps: project.maps.items().iter().map(|map| LiveMap::new(map.grid.clone(), map.geometry.clone())).collect(),
            up: Up::Z,
            point_sets: vec![Arc::default(); project.point_sets.len()],
            changed: DirtyMask::NOTHING,
            touched: Marks::default(),
            systems: Default::default(),
        };
        world.group(project, GroupId::DEFAULT);
        world.choose_up(false);
        world
    }

    /// Y is up if the settings or any map says so.
    pub(crate) fn choose_up(&mut self, y_is_up: bool) {
        let y_is_up = y_is_up || self.maps.iter().any(|map| map.geometry.coordinates.up == Up::Y);
        self.up = if y_is_up { Up::Y } else { Up::Z };
    }

    /// The number of a group, which now exists.
    pub(crate) fn group(&mut self, project: &Project, id: GroupId) -> u32 {
        self.groups.find_or_add(id, project.layout(Scope::Group))
    }

    /// Every blackboard of a scope other than the agent's.
    pub(crate) fn boards(&self, scope: Scope) -> impl Iterator<Item = &Board> {
        let groups = self.groups.iter().map(|(_, group)| &group.board).take_while(move |_| scope == Scope::Group);
        let entities = self.entities.by_handle.iter().take_while(move |_| scope == Scope::Entity).flatten();
        (scope == Scope::World)
            .then_some(&self.board)
            .into_iter()
            .chain(groups)
            .chain(entities.map(|entity| &entity.fields))
    }

    /// Those of the entity with this handle, or the defaults.
    #[inline(always)]
    pub(crate) fn fields_of(&self, handle: f32) -> &Board {
        self.entities.get(handle).map_or(&self.default_fields, |entity| &entity.fields)
    }

    pub(crate) fn board_mut(&mut self, scope: Scope, group: u32) -> &mut Board {
        if scope == Scope::Group { &mut self.groups[group as usize].board } else { &mut self.board }
    }

    /// Changes a key of the world or of this group.
    pub(crate) fn apply(&mut self, project: &Project, group: u32, key: KeyIndex, edit: Edit) {
        let (key, now) = (&project.keys[key], self.now);
        if self.board_mut(key.scope, group).apply(key, edit, now) {
            self.changed |= key.mask;
        }
    }

    pub(crate) fn set_list(
        &mut self,
        project: &Project,
        group: u32,
        index: KeyIndex,
        list: &[EntityId],
    ) -> Result<(), Error> {
        let (key, handles) = (&project.keys[index], self.entities.list_handles(&project.keys, index, list)?);
        let board = if key.scope == Scope::Group { &mut self.groups[group as usize].board } else { &mut self.board };
        if board.replace_list(key, handles, self.now) {
            self.changed |= key.mask;
        }
        Ok(())
    }

    pub(crate) fn apply_to_field(&mut self, project: &Project, entity: EntityId, field: KeyIndex, edit: Edit) {
        self.edit_field(project, self.entities.handle_or_none(Some(entity)), field, edit);
    }

    /// Like [`apply_to_field`](Self::apply_to_field), by the entity's handle.
    #[inline]
    pub(crate) fn edit_field(&mut self, project: &Project, handle: u32, field: KeyIndex, edit: Edit) {
        let Some(Some(entity)) = self.entities.by_handle.get_mut(handle as usize) else { return };
        if entity.fields.apply(&project.fields[field], edit, self.now) {
            self.touched.insert(handle);
            if field == Project::POSITION {
                self.space.entities.note_move(handle);
            }
        }
    }

    pub(crate) fn set_list_field(&mut self, handle: u32, field: &Key, members: &[u32]) {
        let Some(Some(entity)) = self.entities.by_handle.get_mut(handle as usize) else { return };
        if entity.fields.replace_list(field, members.iter().copied(), self.now) {
            self.touched.insert(handle);
        }
    }

    pub(crate) fn put_on_map(&mut self, handle: u32, map: Option<u32>) {
        if let Some(Some(entity)) = self.entities.by_handle.get_mut(handle as usize)
            && std::mem::replace(&mut entity.map, map) != map
        {
            self.space.entities.note_move(handle);
            self.touched.insert(handle);
        }
    }

    /// A value of any type but a list.
    #[inline]
    pub(crate) fn value(&self, value_type: ValueType, parts: Parts) -> Value {
        match value_type {
            ValueType::Number | ValueType::Entities => Value::Number(parts[0]),
            ValueType::Bool => Value::Bool(parts[0] != 0.0),
            ValueType::Text => Value::Text(self.texts.text(parts[0])),
            ValueType::Entity => self.entities.get(parts[0]).map(|entity| entity.id).into(),
            ValueType::Position => Position::from_parts(parts).into(),
        }
    }

    pub(crate) fn list_value(&self, handles: &[u32]) -> Value {
        Value::Entities(handles.iter().filter_map(|&handle| Some(self.entities.get(handle as f32)?.id)).collect())
    }

    /// Checks a value from the game, of any type but a list. `name` says what it is for.
    #[inline]
    pub(crate) fn parts<'n>(
        &mut self,
        name: impl Fn() -> &'n str,
        expected: ValueType,
        value: &Value,
    ) -> Result<Parts, Error> {
        let number = match (value, expected) {
            (Value::Number(number), ValueType::Number) if number.is_finite() => *number,
            (Value::Bool(holds), ValueType::Bool) => f32::from(u8::from(*holds)),
            (Value::Position(position), ValueType::Position) if position.is_finite() => return Ok(position.to_parts()),
            (Value::Text(text), ValueType::Text) => self.texts.intern(text) as f32,
            (Value::Entity(id), ValueType::Entity) => self.entities.handle(*id)? as f32,
            (Value::Nothing, ValueType::Entity | ValueType::Position) => 0.0,
            (Value::Number(_), ValueType::Number) | (Value::Position(_), ValueType::Position) => {
                return Err(Error::not_finite(name()));
            }
            _ => return Err(Error::WrongType { name: name().to_owned(), expected }),
        };
        Ok([number, 0.0, 0.0, 0.0])
    }

    /// What setting a key or a field to this value does.
    #[inline(always)]
    pub(crate) fn edit<'n>(
        &mut self,
        name: impl Fn() -> &'n str,
        expected: ValueType,
        value: &Value,
    ) -> Result<Edit, Error> {
        if matches!(value, Value::Nothing) { Ok(Edit::Clear) } else { self.parts(name, expected, value).map(Edit::Set) }
    }

    pub(crate) fn position_of(&self, entity: Option<EntityId>) -> Option<Position> {
        self.entities.position(self.entities.handle_or_none(entity))
    }

    /// An agent's name, for people. It takes a look at every entity.
    pub(crate) fn describe_agent(&self, agent: AgentId) -> String {
        let own = self.entities.by_handle.iter().flatten().find(|entity| entity.agent == Some(agent));
        own.map_or_else(|| "another agent".to_owned(), |entity| self.describe(entity.id))
    }

    /// An entity's name, for people.
    pub(crate) fn describe(&self, id: EntityId) -> String {
        let entity = self.entities.get(self.entities.handle_or_none(Some(id)) as f32);
        entity.and_then(|entity| entity.name.as_deref()).map_or_else(|| format!("entity {}", id.0), str::to_owned)
    }
}

/// The arguments of an event or an action, as formulas read them.
pub(crate) type Frame = SmallVec<[Parts; 8]>;

impl World {
    /// Checks the arguments for the first of these parameters, and gives the rest their defaults.
    #[inline]
    pub(crate) fn frame<'v>(
        &mut self,
        parameters: &[Parameter],
        mut given: impl Iterator<Item = &'v Value>,
    ) -> Result<Frame, Error> {
        let mut frame = Frame::new();
        for parameter in parameters {
            frame.push(match given.next() {
                Some(value) => self.parts(|| &parameter.name, parameter.value_type, value)?,
                None => parameter.default_parts(),
            });
        }
        Ok(frame)
    }

    pub(crate) fn stored(&self, board: &Board, key: &Key) -> Value {
        if let Some(list) = key.list {
            return self.list_value(&board.lists[list as usize]);
        }
        let mut parts = [0.0; 4];
        parts[..key.value_type.part_count()].copy_from_slice(&board.numbers[key.columns()]);
        self.value(key.value_type, parts)
    }
}

/// Handles are kept in `f32` columns, which hold whole numbers exactly up to here.
pub(crate) const MAX_ENTITIES: usize = 1 << 24;

/// The clock stops here, a little over 290 years in, so that differences of times always fit a signed number.
pub(crate) const END_OF_TIME: Time = i64::MAX as Time;
