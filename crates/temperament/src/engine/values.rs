//! Reading and setting keys.

use super::groups::hold_group;
use super::state::Engine;
use crate::definitions::{Error, KeyKind, Lookup, Project, Scope};
use crate::formula::maths::truth;
use crate::formula::{DirtyMask, ValueExpr};
use crate::store::{Block, Reader, brain_state};
use crate::value::{AgentId, EntityId, GroupId, KeyId, KeyIndex, Value, ValueType};

impl Engine {
    pub(crate) fn get(&self, agent: AgentId, key: KeyId) -> Result<Value, Error> {
        let (view, index) = (self.view(agent)?, key.index_in(&self.definitions.project)?);
        let estimates = view.project.keys[index]
            .read
            .as_ref()
            .map(|read| self.scheduler.estimates(view, &read.parts, None, Some(&self.settings)));
        Ok(Reader { estimates: estimates.as_deref().unwrap_or_default(), ..view.reader() }.key(index))
    }

    pub(crate) fn number(&self, agent: AgentId, key: KeyId) -> Result<f32, Error> {
        match self.get(agent, key)? {
            Value::Number(number) => Ok(number),
            Value::Bool(holds) => Ok(f32::from(u8::from(holds))),
            _ => {
                Err(Error::Invalid(format!("`{}` is not a number", self.definitions.key_name(key).unwrap_or_default())))
            }
        }
    }

    #[inline]
    pub(crate) fn set(&mut self, agent: AgentId, key: KeyId, value: Value) -> Result<(), Error> {
        match value {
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
        let (Some(index), Some(slot)) = (keys.find_id(key.0), self.slots.get(agent.0)) else { return false };
        let key = &keys[index];
        let is_plain =
            key.kind == KeyKind::Blackboard && key.scope == Scope::Agent && key.stamp.is_none() && !key.is_need;
        if !is_plain || key.value_type != value_type || !number.is_finite() {
            return false;
        }
        let (block, lane) = (&mut self.blocks[slot.block()], slot.lane());
        let changed = std::mem::replace(&mut block.data.columns[key.column as usize][lane], number) != number;
        block.wake_for(lane, std::hint::select_unpredictable(changed, key.mask, DirtyMask::NOTHING));
        true
    }

    fn set_value(&mut self, agent: AgentId, key: KeyId, value: &Value) -> Result<(), Error> {
        let index = key.index_in(&self.definitions.project)?;
        self.editor(agent)?.set(index, value)
    }

    pub(crate) fn set_entities(&mut self, agent: AgentId, key: KeyId, entities: &[EntityId]) -> Result<(), Error> {
        let index = key.index_in(&self.definitions.project)?;
        self.editor(agent)?.set_list(index, entities)
    }

    pub(crate) fn get_world(&self, key: KeyId) -> Result<Value, Error> {
        Ok(self.world.stored(&self.world.board, &self.definitions.project.keys[self.shared_key(Scope::World, key)?]))
    }

    pub(crate) fn get_group(&self, group: GroupId, key: KeyId) -> Result<Value, Error> {
        let key = &self.definitions.project.keys[self.shared_key(Scope::Group, key)?];
        Ok(match self.world.groups.find(group) {
            Some(group) => self.world.stored(&self.world.groups[group as usize].board, key),
            None if key.list.is_some() => self.world.list_value(&[]),
            None => self.world.value(key.value_type, key.default),
        })
    }

    fn shared_key(&self, scope: Scope, key: KeyId) -> Result<KeyIndex, Error> {
        let (project, index) = (&self.definitions.project, key.index_in(&self.definitions.project)?);
        if project.keys[index].scope != scope || project.keys[index].kind != KeyKind::Blackboard {
            let section = if scope == Scope::World { "world_blackboard" } else { "group_blackboard" };
            return Err(Error::Invalid(format!("`{}` is not in `{section}`", project.keys.name(index))));
        }
        Ok(index)
    }

    pub(crate) fn set_shared(&mut self, scope: Scope, group: GroupId, key: KeyId, value: &Value) -> Result<(), Error> {
        let (project, index) = (&*self.definitions.project, self.shared_key(scope, key)?);
        let group = self.world.group(project, group);
        let result = match (value, project.keys[index].value_type) {
            (Value::Entities(list), ValueType::Entities) => self.world.set_list(project, group, index, list),
            (_, value_type) => {
                let edit = self.world.edit(|| project.keys.name(index), value_type, value);
                edit.map(|edit| self.world.apply(project, group, index, edit))
            }
        };
        hold_group(self, group);
        result
    }

    /// A scenario's formula, for an agent.
    pub(crate) fn evaluate(&mut self, agent: AgentId, expr: &ValueExpr) -> Result<Value, Error> {
        let view = self.view(agent)?;
        let estimates = self.scheduler.estimates(view, &expr.parts, None, None);
        let mut reader = Reader { estimates: &estimates, ..view.reader() };
        let (value, warnings) = (reader.value(expr), reader.warnings);
        self.warnings.extend(warnings);
        Ok(value)
    }

    /// A scenario's formula, where there is no agent to read it.
    pub(crate) fn evaluate_alone(&self, expr: &ValueExpr) -> Value {
        let project = &self.definitions.project;
        let mut block = Block::new(project, Project::NOBODY);
        block.admit(project, Default::default(), brain_state(0, 0));
        block.view(project, &self.world, 0).reader().value(expr)
    }
}
