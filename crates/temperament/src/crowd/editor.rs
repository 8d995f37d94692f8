//! Changing one agent between thinks.

use std::ops::Deref;

use super::block::{Block, Profile};
use super::board::{Edit, Own, Storage};
use super::feelings::Shift;
use super::reader::{Reader, View};
use super::warnings::Warnings;
use super::world::World;
use crate::definitions::{Error, Key, KeyKind, Project, Scope};
use crate::formula::Interval;
use crate::value::{EntityId, Value, ValueType};

/// An editor's hold on the world. One that runs beside others can only read it, and gets only work that leaves it as
/// it is.
pub(super) trait Access: Deref<Target = World> {
    fn exclusive(&mut self) -> Option<&mut World>;
}

impl Access for &mut World {
    #[inline(always)]
    fn exclusive(&mut self) -> Option<&mut World> {
        Some(self)
    }
}

impl Access for &World {
    fn exclusive(&mut self) -> Option<&mut World> {
        debug_assert!(false, "work that changes the world was shared out");
        None
    }
}

pub(super) struct Editor<'a, W = &'a mut World> {
    pub project: &'a Project,
    pub world: W,
    pub block: &'a mut Block,
    pub lane: usize,
    pub warnings: &'a mut Warnings,
}

impl<W: Access> Editor<'_, W> {
    #[inline(always)]
    pub(super) fn view(&self) -> View<'_> {
        self.block.view(self.project, &self.world, self.lane)
    }

    pub(super) fn profile(&mut self) -> &mut Profile {
        &mut self.block.minds.profiles[self.lane]
    }

    /// Reads formulas, and keeps any warnings that they raise.
    #[inline(always)]
    pub(super) fn read<T>(&mut self, arguments: &[crate::value::Parts], read: impl FnOnce(&mut Reader) -> T) -> T {
        let mut reader = Reader { arguments, ..self.block.view(self.project, &self.world, self.lane).reader() };
        let result = read(&mut reader);
        if !reader.warnings.is_empty() {
            self.warnings.extend(reader.warnings);
        }
        result
    }

    /// Changes a stored key, in whichever scope it is, and wakes whoever watches it.
    #[inline(always)]
    pub(super) fn apply(&mut self, index: u32, edit: Edit) {
        let key = &self.project.keys[index];
        if key.scope != Scope::Agent {
            let group = self.profile().group;
            return self.world.exclusive().map_or((), |world| world.apply(self.project, group, index, edit));
        }
        if Own(&mut self.block.minds, self.lane).apply(key, edit, self.world.now) {
            self.block.wake_for(self.lane, key.watch);
            if index == Project::POSITION {
                self.mirror_position();
            }
        }
    }

    /// Puts the agent's entity, if it has one, where the agent is.
    pub(super) fn mirror_position(&mut self) {
        let view = self.view();
        if let Some(entity) = view.entity() {
            let edit = view.position().map_or(Edit::Clear, |position| Edit::Set(position.to_parts()));
            if let Some(world) = self.world.exclusive() {
                world.apply_to_field(self.project, entity, Project::POSITION, edit);
            }
        }
    }
}

impl Editor<'_> {
    /// Sets a key to a value from the game.
    #[inline(always)]
    pub(super) fn set(&mut self, index: u32, value: &Value) -> Result<(), Error> {
        let keys = &self.project.keys;
        let (key, name) = (&keys[index], || &**keys.name(index));
        if key.kind != KeyKind::Blackboard || key.list.is_some() {
            return self.set_special(index, key, value);
        }
        let edit = self.world.edit(name, key.value_type, value)?;
        self.apply(index, edit);
        Ok(())
    }

    fn set_special(&mut self, index: u32, key: &Key, value: &Value) -> Result<(), Error> {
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
                self.trait_was_set(index);
            }
            (KeyKind::Emotion(emotion), _) => {
                let level = within(Interval::UNIT)?;
                self.feel_because(self.project.inner.set_by_game, &[(emotion, Shift::To(level))]);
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

    pub(super) fn set_list(&mut self, index: u32, entities: &[EntityId]) -> Result<(), Error> {
        let key = &self.project.keys[index];
        if key.scope != Scope::Agent {
            let group = self.profile().group;
            return self.world.set_list(self.project, group, index, entities);
        }
        let handles = self.world.entities.list_handles(self.project, index, entities)?;
        if Own(&mut self.block.minds, self.lane).replace_list(key, handles, self.world.now) {
            self.block.wake_for(self.lane, key.watch);
        }
        Ok(())
    }
}
