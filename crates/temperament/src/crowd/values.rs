//! Reading and setting keys.

use super::Crowd;
use super::reader::Reader;
use super::record::Call;
use crate::definitions::{Error, KeyKind, Lookup, Scope};
use crate::formula::maths::truth;
use crate::formula::{ValueExpr, Watch};
use crate::value::{AgentId, EntityId, GroupId, KeyId, Value, ValueType};

impl Crowd {
    /// Reads anything that a formula could: a trait, an emotion, a matrix row, a value or a blackboard key.
    pub fn get(&self, agent: AgentId, key: KeyId) -> Result<Value, Error> {
        let (view, index) = (self.view(agent)?, key.index_in(&self.definitions.project)?);
        let estimates = view.project.keys[index].read.as_ref().map(|read| self.estimates(view, &read.parts, None));
        Ok(Reader { estimates: estimates.as_deref().unwrap_or_default(), ..view.reader() }.key(index))
    }

    /// [`get`](Self::get) for a number. A condition gives 0 or 1.
    pub fn number(&self, agent: AgentId, key: KeyId) -> Result<f32, Error> {
        match self.get(agent, key)? {
            Value::Number(number) => Ok(number),
            Value::Bool(holds) => Ok(f32::from(u8::from(holds))),
            _ => {
                Err(Error::Invalid(format!("`{}` is not a number", self.definitions.key_name(key).unwrap_or_default())))
            }
        }
    }

    /// Sets a blackboard key, a trait, an emotion, which then decays, or the agent's `position`.
    ///
    /// A key such as `group.alerted` is set for the agent's whole group. [`Value::Nothing`] clears a key.
    #[inline]
    pub fn set(&mut self, agent: AgentId, key: KeyId, value: impl Into<Value>) -> Result<(), Error> {
        match value.into() {
            Value::Number(number) if self.set_plain(agent, key, ValueType::Number, number) => Ok(()),
            Value::Bool(holds) if self.set_plain(agent, key, ValueType::Bool, truth(holds)) => Ok(()),
            value => self.set_value(agent, key, &value),
        }
    }

    /// The commonest call of all, for a key that is just one of the agent's columns. Gives false for any other.
    ///
    /// It does not branch on the old value, so the next call need not wait for that to arrive from memory.
    #[inline]
    fn set_plain(&mut self, agent: AgentId, key: KeyId, value_type: ValueType, number: f32) -> bool {
        let keys = &self.definitions.project.keys;
        let (Some(index), Some(seat)) = (keys.find_id(key.0), self.seats.get(agent.0)) else { return false };
        let key = &keys[index];
        let is_plain = key.kind == KeyKind::Blackboard && key.scope == Scope::Agent && key.stamp.is_none();
        if !is_plain || key.value_type != value_type || !number.is_finite() || self.recorder.is_some() {
            return false;
        }
        let (block, lane) = (&mut self.blocks[seat.block()], seat.lane());
        let changed = std::mem::replace(&mut block.minds.columns[key.column as usize][lane], number) != number;
        block.wake_for(lane, std::hint::select_unpredictable(changed, key.watch, Watch::NOTHING));
        true
    }

    fn set_value(&mut self, agent: AgentId, key: KeyId, value: &Value) -> Result<(), Error> {
        self.record(|| Call::Set(agent, key, value.clone()));
        let index = key.index_in(&self.definitions.project)?;
        self.editor(agent)?.set(index, value)
    }

    /// Sets one key for many agents. It stops at the first error, and the values before that one stay set.
    pub fn set_many<V: Into<Value>>(
        &mut self,
        key: KeyId,
        values: impl IntoIterator<Item = (AgentId, V)>,
    ) -> Result<(), Error> {
        key.index_in(&self.definitions.project)?;
        values.into_iter().try_for_each(|(agent, value)| self.set(agent, key, value))
    }

    /// Sets a list of entities without allocating.
    pub fn set_entities(&mut self, agent: AgentId, key: KeyId, entities: &[EntityId]) -> Result<(), Error> {
        self.record(|| Call::Set(agent, key, entities.into()));
        let index = key.index_in(&self.definitions.project)?;
        self.editor(agent)?.set_list(index, entities)
    }

    /// Sets a key of the world's blackboard, such as `world.hour`.
    pub fn set_world(&mut self, key: KeyId, value: impl Into<Value>) -> Result<(), Error> {
        self.set_shared(Scope::World, GroupId::DEFAULT, key, &value.into())
    }

    /// Sets a key of a group's blackboard, such as `group.alerted`.
    pub fn set_group(&mut self, group: GroupId, key: KeyId, value: impl Into<Value>) -> Result<(), Error> {
        self.set_shared(Scope::Group, group, key, &value.into())
    }

    /// Reads a key of the world's blackboard.
    pub fn get_world(&self, key: KeyId) -> Result<Value, Error> {
        Ok(self.stored(&self.world.board, &self.definitions.project.keys[self.shared_key(Scope::World, key)?]))
    }

    /// Reads a key of a group's blackboard.
    pub fn get_group(&self, group: GroupId, key: KeyId) -> Result<Value, Error> {
        let key = &self.definitions.project.keys[self.shared_key(Scope::Group, key)?];
        Ok(match self.world.group_positions.get(&group.0) {
            Some(&group) => self.stored(&self.world.groups[group as usize].board, key),
            None if key.list.is_some() => self.world.list_value(&[]),
            None => self.world.value(key.value_type, key.default),
        })
    }

    pub(super) fn stored(&self, board: &super::board::Board, key: &crate::definitions::Key) -> Value {
        if let Some(list) = key.list {
            return self.world.list_value(&board.lists[list as usize]);
        }
        let mut parts = [0.0; 4];
        parts[..key.value_type.part_count()].copy_from_slice(&board.numbers[key.columns()]);
        self.world.value(key.value_type, parts)
    }

    fn shared_key(&self, scope: Scope, key: KeyId) -> Result<u32, Error> {
        let (project, index) = (&self.definitions.project, key.index_in(&self.definitions.project)?);
        if project.keys[index].scope != scope || project.keys[index].kind != KeyKind::Blackboard {
            let section = if scope == Scope::World { "world_blackboard" } else { "group_blackboard" };
            return Err(Error::Invalid(format!("`{}` is not in `{section}`", project.keys.name(index))));
        }
        Ok(index)
    }

    fn set_shared(&mut self, scope: Scope, group: GroupId, key: KeyId, value: &Value) -> Result<(), Error> {
        self.record(|| match scope {
            Scope::World => Call::SetWorld(key, value.clone()),
            _ => Call::SetGroup(group, key, value.clone()),
        });
        let (project, index) = (&*self.definitions.project, self.shared_key(scope, key)?);
        let group = self.world.group(project, group);
        match (value, project.keys[index].value_type) {
            (Value::Entities(list), ValueType::Entities) => self.world.set_list(project, group, index, list)?,
            (_, value_type) => {
                let edit = self.world.edit(|| project.keys.name(index), value_type, value)?;
                self.world.apply(project, group, index, edit);
            }
        }
        Ok(())
    }

    /// A scenario's formula, for an agent.
    pub(crate) fn evaluate(&mut self, agent: AgentId, expr: &ValueExpr) -> Result<Value, Error> {
        let view = self.view(agent)?;
        let estimates = self.estimates(view, &expr.parts, None);
        let mut reader = Reader { estimates: &estimates, ..view.reader() };
        let (value, warnings) = (reader.value(expr), reader.warnings);
        self.warnings.extend(warnings);
        Ok(value)
    }

    /// A scenario's formula, where there is no agent to read it.
    pub(crate) fn evaluate_alone(&self, expr: &ValueExpr) -> Value {
        let project = &self.definitions.project;
        let mut block = super::block::Block::new(project, crate::definitions::Project::NOBODY);
        block.admit(project, Default::default(), super::agents::brain_state(0, 0));
        block.view(project, &self.world, 0).reader().value(expr)
    }
}
