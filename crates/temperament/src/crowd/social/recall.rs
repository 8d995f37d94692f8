//! Pressure, stance and memory as formulas read them.

use crate::crowd::Crowd;
use crate::crowd::reader::{Reader, View};
use crate::definitions::{Error, Input};
use crate::formula::{Expr, Slot, Watch};
use crate::social::{About, Rapport, Recall, next_leak};
use crate::value::time::NEVER;
use crate::value::{AgentId, EntityId, Time, Value, ValueType};

impl Reader<'_> {
    pub(in crate::crowd) fn recall(&mut self, recall: Recall) -> f32 {
        let view = self.view;
        let (society, ladder, now) = (&view.project.society, view.ladder(), view.moment());
        match recall {
            Recall::Pressure(source) => view.relations().map_or(0.0, |all| all.pressure(source, society, now)),
            Recall::Manner(limit) => view.persona().manner[limit as usize],
            // A rung of another character's ladder is no number, which raises the usual warning.
            Recall::Rung(text) => ladder
                .rungs
                .items()
                .iter()
                .position(|&name| name == text)
                .map_or(f32::NAN, |at| ladder.height(at as u32)),
            Recall::Person(holder, about) => {
                let person = view.world.entities.get(self.read(holder));
                match person.and_then(|person| view.relations()?.with(person.id)) {
                    Some(rapport) => rapport.read(about, society, ladder, now),
                    None => Rapport::stranger(EntityId(0), view.persona()).read(about, society, ladder, now),
                }
            }
        }
    }
}

impl View<'_> {
    /// When a leak may next change what an agent has read.
    #[inline(always)]
    pub(in crate::crowd) fn leak_alarm(self, watch: Watch) -> Time {
        if watch.overlaps(Watch::LEAKS) && self.relations().is_some() { next_leak(self.world.now) } else { NEVER }
    }

    /// How a formula writes what this slot recalls, and its type.
    pub(in crate::crowd) fn recalled_name(self, slot: Slot) -> Option<(String, ValueType)> {
        let (project, society) = (self.project, &self.project.society);
        let Input::Social(recall) = project.inputs[slot.index()] else { return None };
        Some(match recall {
            Recall::Pressure(source) => (format!("pressure.{}", society.sources.name(source)), ValueType::Number),
            Recall::Rung(text) => (format!("stance.{}", project.texts.name(text)), ValueType::Number),
            Recall::Manner(limit) => (format!("manner.{}", society.manner.name(limit)), society.manner[limit]),
            Recall::Person(holder, about) => {
                let person = match (project.inputs[holder.index()], project.slot_keys.get(&holder)) {
                    (Input::Named(entity), _) => self.world.describe(entity),
                    (Input::Target, _) | (_, None) => "target".to_owned(),
                    (_, Some(&key)) => project.keys.name(key).to_string(),
                };
                let name = match about {
                    About::Memories(kind) => society.kinds.name(kind),
                    _ => About::NAMED.iter().find(|(_, named)| *named == about)?.0,
                };
                (format!("{person}.{name}"), about.value_type())
            }
        })
    }
}

impl Crowd {
    /// What a scenario's formula recalls, as `ann.trust is 0.4`.
    pub(crate) fn recalled_by(&self, agent: AgentId, expr: &Expr) -> Result<Vec<String>, Error> {
        let (view, mut found) = (self.view(agent)?, Vec::new());
        for slot in expr.formula.slots() {
            let Some((name, value_type)) = view.recalled_name(slot) else { continue };
            let value: Value = self.world.value(value_type, [view.reader().read(slot); 4]);
            let reading = format!("{name} is {value}");
            if !found.contains(&reading) {
                found.push(reading);
            }
        }
        Ok(found)
    }
}
