//! Checking and storing what the game gives to one agent.

use super::agent::Own;
use super::board::{Edit, Storage};
use super::editor::Editor;
use super::hooks::AgentHooks;
use super::lanes::assign;
use super::world::{Frame, World};
use crate::definitions::{Catalog, Error, Input, Key, KeyKind, Parameter, Project, Scope};
use crate::formula::Interval;
use crate::value::{EntityId, EventIndex, KeyIndex, Value, ValueType};

impl Editor<'_> {
    /// Sets a key to a value from the game.
    #[inline(always)]
    pub(crate) fn set(&mut self, index: KeyIndex, value: &Value) -> Result<(), Error> {
        let keys = &self.project.keys;
        let (key, name) = (&keys[index], || &**keys.name(index));
        if key.kind != KeyKind::Blackboard || key.list.is_some() || key.is_need {
            return self.set_special(index, key, value);
        }
        let edit = self.world.edit(name, key.value_type, value)?;
        self.apply(index, edit);
        Ok(())
    }

    fn set_special(&mut self, index: KeyIndex, key: &Key, value: &Value) -> Result<(), Error> {
        let name = &**self.project.keys.name(index);
        let mut within = |range: Interval| match self.world.parts(|| name, ValueType::Number, value)?[0] {
            number if range.contains(number) => Ok(number),
            number => Err(Error::Invalid(format!(
                "{number} is outside the range of `{name}`, which is {} to {}",
                range.low, range.high
            ))),
        };
        match (key.kind, value) {
            (KeyKind::Trait(range), _) => {
                let number = within(range)?;
                self.apply(index, Edit::Set([number; 4]));
                Catalog::trait_set(self, index);
            }
            (KeyKind::Emotion(emotion), _) => {
                let level = within(Interval::UNIT)?;
                Catalog::set_emotion(self, emotion, level);
            }
            (KeyKind::Blackboard, Value::Number(_)) if key.is_need => {
                let level = within(Interval::UNIT)?;
                self.apply(index, Edit::Set([level; 4]));
            }
            (KeyKind::Blackboard, Value::Entities(entities)) => self.set_list(index, entities)?,
            (KeyKind::Blackboard | KeyKind::Builtin, _) if index != Project::SELF => {
                let edit = self.world.edit(|| name, key.value_type, value)?;
                self.apply(index, edit);
            }
            _ => return Err(Error::Invalid(format!("`{name}` is computed, so it cannot be set"))),
        }
        Ok(())
    }

    pub(crate) fn set_list(&mut self, index: KeyIndex, entities: &[EntityId]) -> Result<(), Error> {
        let key = &self.project.keys[index];
        if key.scope != Scope::Agent {
            let group = self.profile().group;
            return self.world.set_list(self.project, group, index, entities);
        }
        let handles = self.world.entities.list_handles(&self.project.keys, index, entities)?;
        if Own(&mut self.block.data, self.lane).replace_list(key, handles, self.world.now) {
            self.block.wake_for(self.lane, key.mask);
        }
        Ok(())
    }

    /// Checks what the game gives with an event, and gives the source's handle and the arguments.
    #[inline(always)]
    pub(crate) fn check_event(
        &mut self,
        index: EventIndex,
        source: Option<EntityId>,
        arguments: &[Value],
    ) -> Result<(u32, Frame), Error> {
        let parameters = counted_parameters(self.project, index, arguments.len())?;
        let source = source.map_or(Ok(0), |source| self.world.entities.handle(source))?;
        Ok((source, self.world.frame(parameters, arguments.iter())?))
    }

    pub(crate) fn set_detail(&mut self, level: u8) {
        if std::mem::replace(&mut self.profile().detail, level) == level {
            return;
        }
        let detail = self.view().character().detail(level);
        assign(&mut self.block.slow, self.lane, detail.every > 0);
        assign(&mut self.block.frozen, self.lane, detail.freeze_matrix);
        self.block.wake(self.lane);
        if !detail.freeze_matrix {
            return self.profile().extras.iter_mut().for_each(|extras| extras.frozen_rows.clear());
        }
        let project = self.project;
        let rows =
            project.keys.items().iter().filter(|key| key.kind == KeyKind::Row).filter_map(|key| key.read.as_ref());
        let slots = rows.flat_map(|read| read.parts[0].formula.slots());
        let frozen = self.read(&[], |reader| {
            let row = |slot: crate::formula::Slot| match project.inputs[slot.index()] {
                Input::Derived(row) => Some((row, reader.read(slot))),
                _ => None,
            };
            slots.filter_map(row).collect()
        });
        self.profile().extras_mut().frozen_rows = frozen;
    }
}

impl World {
    /// Checks the arguments of an event that is for nobody in particular.
    pub(crate) fn check_arguments(
        &mut self,
        project: &Project,
        event: EventIndex,
        given: &[Value],
    ) -> Result<(), Error> {
        self.frame(counted_parameters(project, event, given.len())?, given.iter()).map(drop)
    }
}

/// An event's parameters, if it can take so many arguments.
#[inline(always)]
fn counted_parameters(project: &Project, event: EventIndex, count: usize) -> Result<&[Parameter], Error> {
    let parameters = &project.events[event].parameters;
    if !(project.events[event].required..=parameters.len()).contains(&count) {
        let names: Vec<&str> = parameters.iter().map(|parameter| &*parameter.name).collect();
        let (name, names) = (project.events.name(event), names.join(", "));
        return Err(Error::Invalid(format!("`{name}` takes the arguments ({names}), but got {count}")));
    }
    Ok(parameters)
}
