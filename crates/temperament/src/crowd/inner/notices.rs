//! Telling the game of new states, and of the changes that it watches for.

use crate::crowd::Crowd;
use crate::crowd::block::{Seat, assign, lanes};
use crate::crowd::editor::Editor;
use crate::decide::Command;
use crate::definitions::{Error, Lookup};
use crate::formula::Watch;
use crate::mind::Trigger;
use crate::value::{AgentId, KeyId, ValueType};

#[derive(Clone, Copy, Debug)]
pub(in crate::crowd) struct Lookout {
    pub key: u32,
    pub trigger: Trigger,
    /// The value when the watch began or last gave a notice.
    pub told: f32,
}

impl Lookout {
    fn notice(&mut self, agent: AgentId, key: KeyId, value: f32) -> Option<Command> {
        let notice = match self.trigger {
            Trigger::Change(amount) if (value - self.told).abs() >= amount => {
                Command::Changed { agent, key, previous: self.told, value }
            }
            Trigger::Threshold(threshold) if (value >= threshold) != (self.told >= threshold) => {
                Command::Crossed { agent, key, threshold, value, rising: value >= threshold }
            }
            _ => return None,
        };
        self.told = value;
        Some(notice)
    }
}

impl Crowd {
    /// Queues every notice that is due, in agent order.
    pub(in crate::crowd) fn give_notices(&mut self) {
        if self.definitions.project.inner.states.as_ref().is_some_and(|states| states.reads_the_world) {
            self.review_states(self.world.now);
        }
        let mut notices = std::mem::take(&mut self.inner.notices);
        for index in 0..self.blocks.len() {
            let block = &mut self.blocks[index];
            let (untold, watched) = (std::mem::take(&mut block.life.untold), block.life.watched);
            for lane in lanes((untold | watched) & block.occupied) {
                let seat = Seat::new(index, lane);
                let order = self.view_at(seat).profile().order;
                let mut give = |notice| notices.push((order, notices.len(), notice));
                self.editor_at(seat).look_out(&mut give);
                self.state_notice(seat).map(give);
            }
        }
        notices.sort_unstable_by_key(|&(order, position, _)| (order, position));
        self.commands.extend(notices.drain(..).map(|(.., notice)| notice));
        self.inner.notices = notices;
    }

    fn state_notice(&mut self, seat: Seat) -> Option<Command> {
        let (project, minds) = (&self.definitions.project, &mut self.blocks[seat.block()].minds);
        let states = project.inner.states.as_ref()?;
        let held = minds.columns[project.keys[states.held].column as usize][seat.lane()];
        let (told, agent) =
            (std::mem::replace(&mut minds.columns[states.told][seat.lane()], held), minds.profiles[seat.lane()].id);
        (told != held).then(|| Command::State {
            agent,
            state: self.state_key(states, held),
            previous: self.state_key(states, told),
        })
    }
}

impl Editor<'_> {
    fn key_number(&mut self, key: u32) -> f32 {
        let read = &self.project.keys[key].read;
        read.as_ref().map_or(0.0, |read| self.read(&[], |reader| reader.number(&read.parts[0])))
    }

    fn look_out(&mut self, give: &mut impl FnMut(Command)) {
        let (agent, count) = (self.profile().id, self.view().life().map_or(0, |life| life.watches.len()));
        assign(&mut self.block.life.watched, self.lane, count > 0);
        for index in 0..count {
            let key = self.life().watches[index].key;
            let (id, value) = (KeyId(self.project.keys.id(key)), self.key_number(key));
            self.life().watches[index].notice(agent, id, value).map(&mut *give);
        }
    }

    pub(in crate::crowd) fn watch(&mut self, key: KeyId, trigger: Trigger) -> Result<(), Error> {
        let key = key.index_in(self.project)?;
        let name = self.project.keys.name(key);
        let is_watchable = self.project.keys[key].read.as_ref().is_some_and(|read| {
            matches!(read.value_type, ValueType::Number | ValueType::Bool) && !read.watch().overlaps(Watch::SEARCH)
        });
        match trigger {
            Trigger::Change(number) | Trigger::Threshold(number) if !number.is_finite() => {
                return Err(Error::not_finite(name));
            }
            Trigger::Change(amount) if amount <= 0.0 => {
                return Err(Error::Invalid(format!("the change to watch `{name}` for must be above 0")));
            }
            _ if !is_watchable => {
                let reason = "only a number or a condition that needs no search can be";
                return Err(Error::Invalid(format!("`{name}` cannot be watched: {reason}")));
            }
            _ => {}
        }
        let told = self.key_number(key);
        let is_replaced =
            |other: Trigger| other == trigger || matches!([other, trigger], [Trigger::Change(_), Trigger::Change(_)]);
        let watches = &mut self.life().watches;
        watches.retain(|other| other.key != key || !is_replaced(other.trigger));
        watches.push(Lookout { key, trigger, told });
        self.block.life.watched |= 1 << self.lane;
        Ok(())
    }

    pub(super) fn unwatch(&mut self, key: KeyId) -> Result<(), Error> {
        let key = key.index_in(self.project)?;
        if self.view().life().is_some() {
            self.life().watches.retain(|other| other.key != key);
        }
        Ok(())
    }
}
