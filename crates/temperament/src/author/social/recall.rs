//! The names by which formulas read pressure, stance and memory.

use crate::author::compiler::{Compiler, unknown};
use crate::author::typing::{Context, Typed};
use crate::definitions::Input;
use crate::formula::{Interval, Slot, Watch};
use crate::social::{About, Recall};
use crate::source::Span;
use crate::syntax::Name;
use crate::value::ValueType;

impl Compiler<'_> {
    /// Reads `pressure.fatigue`, `stance.warm`, `manner.max_words` or `novelty`. `None` if the name is none of these.
    pub(in crate::author) fn read_social_name(&mut self, name: &Name, context: &Context) -> Option<Option<Typed>> {
        if name.text == "novelty" && context.in_event && self.is_social {
            let source = self.read_target(name.span);
            let about = About::Novelty(self.project.events.len() as u32);
            return Some(self.entity_slot(&source).map(|holder| self.read_about(holder, about, name.span)));
        }
        let (group, member) = name.text.split_once('.')?;
        let section = [("pressure", "pressures"), ("stance", "ladders"), ("manner", "manner")];
        let (_, section) = section.iter().find(|(prefix, _)| *prefix == group)?;
        let is_hidden = self
            .find_key(&Name { text: group.to_owned(), span: name.span })
            .is_some_and(|key| matches!(self.project.keys[key].value_type, ValueType::Entity | ValueType::Position));
        if self.entries(section).is_empty() || is_hidden {
            return None;
        }
        let member = Name { text: member.to_owned(), span: name.span };
        Some(match group {
            "pressure" => self.refer("pressures", "source of pressure", &member).map(|source| {
                let limit = self.project.society.sources[source].limit;
                let (watch, bounds) = (Watch::PEOPLE | Watch::LEAKS, Interval::new(limit.min(0.0), limit.max(0.0)));
                let total = self.input(Input::Social(Recall::Pressure(source)), watch, bounds);
                Typed::new(ValueType::Number, total, name.span)
            }),
            "manner" => {
                self.refer("manner", "limit on manner", &member).map(|limit| self.read_manner(limit, name.span))
            }
            _ => self.read_rung(&member),
        })
    }

    pub(super) fn read_manner(&mut self, limit: u32, span: Span) -> Typed {
        let value_type = self.project.society.manner[limit];
        self.read_parts(value_type, span, Watch::NOTHING, |_| Input::Social(Recall::Manner(limit)))
    }

    fn read_rung(&mut self, name: &Name) -> Option<Typed> {
        let ladders = self.project.society.ladders.items();
        let Some(text) = ladders.iter().find_map(|ladder| Some(ladder.rungs[ladder.rungs.find(&name.text)?])) else {
            return self.report(unknown("rung", name, ladders.iter().flat_map(|ladder| ladder.rungs.names())));
        };
        Some(self.read_parts(ValueType::Number, name.span, Watch::NOTHING, |_| Input::Social(Recall::Rung(text))))
    }

    /// What can follow a person and a dot.
    pub(in crate::author) fn person_names(&self) -> impl Iterator<Item = &str> {
        let names = About::NAMED.iter().map(|(name, _)| *name).chain(self.project.society.kinds.names());
        names.filter(|_| self.is_social)
    }

    /// Reads `target.trust` and the like. A field of the same name hides it, but not from a preset.
    pub(in crate::author) fn read_person(&mut self, holder: Slot, name: &Name, span: Span) -> Option<Typed> {
        let in_preset = self.project.sources.origin(name.span.file) == crate::source::Origin::Preset;
        if !self.is_social || (self.project.fields.find(&name.text).is_some() && !in_preset) {
            return None;
        }
        let named = About::NAMED.iter().find(|(known, _)| *known == name.text).map(|(_, about)| *about);
        let about = named.or_else(|| self.project.society.kinds.find(&name.text).map(About::Memories))?;
        Some(self.read_about(holder, about, span))
    }

    fn read_about(&mut self, holder: Slot, about: About, span: Span) -> Typed {
        let (leaks, bounds) = match about {
            About::Stance | About::StanceName => (false, Interval::ANY),
            About::Warmth => (false, Interval::new(-1.0, 1.0)),
            About::Pressure => (true, Interval::new(-1.0, 1.0)),
            About::Trust => (false, Interval::UNIT),
            About::Novelty(_) => (true, Interval::UNIT),
            About::Memories(kind) => (!self.project.society.kinds[kind].fade.is_never(), Interval::new(0.0, f32::MAX)),
            _ => (false, Interval::new(0.0, f32::MAX)),
        };
        let watch = self.slots.summaries[holder.index()].watch | Watch::ENTITIES | Watch::PEOPLE;
        let watch = if leaks { watch | Watch::LEAKS } else { watch };
        Typed::new(about.value_type(), self.input(Input::Social(Recall::Person(holder, about)), watch, bounds), span)
    }
}
