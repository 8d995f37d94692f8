//! What an event does to an agent's pressure, stance and memory.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::crowd::editor::{Access, Editor};
use crate::crowd::feelings::Shift;
use crate::crowd::reader::Reader;
use crate::decide::Warning;
use crate::formula::{Expr, ValueExpr, Watch};
use crate::social::{Fact, Impact, Leaky, Memory, Moment, Pledge, PromiseState, Relations, Rumour, Statement, clip};
use crate::value::{EntityId, Parts, Value, time};

/// No one event counts for more than this, so that running totals stay finite.
const LARGEST: f32 = 1e6;

type Amounts = SmallVec<[(u32, f32); 4]>;

/// An event's formulas, read from the state before it.
struct Weighed {
    event: u32,
    person: Option<(EntityId, Option<Arc<str>>)>,
    pressure: Amounts,
    trust: f32,
    stance: Option<f32>,
    remember: Amounts,
    /// The level of the emotion of each kind of memory that has one.
    felt: Amounts,
    about: Arc<str>,
    due: Option<(Moment, u32)>,
    learns: Option<Fact>,
    hears: Option<Fact>,
}

impl Reader<'_> {
    fn text(&mut self, expr: &ValueExpr) -> Arc<str> {
        self.view.world.texts.text(self.parts(expr)[0])
    }

    fn amounts(&mut self, formulas: &[(u32, Expr)], worth: f32) -> Amounts {
        formulas.iter().map(|(what, amount)| (*what, worth * self.number(amount).clamp(-LARGEST, LARGEST))).collect()
    }

    fn fact(&mut self, [subject, relation, value]: &Statement) -> Fact {
        let value = self.value(value);
        Fact { subject: self.text(subject), relation: self.text(relation), value: self.view.by_name(value) }
    }

    fn weigh(&mut self, event: u32, impact: &Impact) -> Weighed {
        let (view, now) = (self.view, self.view.moment());
        let person = view.world.entities.get(self.target as f32).map(|entity| (entity.id, entity.name.clone()));
        let rapport = person.as_ref().and_then(|(person, _)| view.relations()?.with(*person));
        let worth = rapport.map_or(1.0, |rapport| rapport.novelty(event, impact, now));
        let kinds = view.project.society.kinds.iter();
        let due = match &impact.pledge {
            Some(Pledge::Made(Some((within, lapse)), _)) => Some((time::from_formula(self.number(within)), *lapse)),
            _ => None,
        };
        Weighed {
            event,
            person,
            pressure: self.amounts(&impact.pressure, worth),
            trust: impact.trust.as_ref().map_or(0.0, |trust| worth * self.number(trust)),
            stance: impact.stance.as_ref().map(|stance| self.number(stance)),
            remember: self.amounts(&impact.remember, worth),
            felt: kinds.filter_map(|(index, _, kind)| Some((index, view.emotion(kind.emotion?)))).collect(),
            about: impact.about.as_ref().map(|about| clip(self.text(about))).unwrap_or_default(),
            due: due
                .filter(|(within, _)| *within > 0)
                .map(|(within, lapse)| (now.saturating_add_unsigned(within), lapse)),
            learns: impact.learns.as_ref().map(|statement| self.fact(statement)),
            hears: impact.hears.as_ref().map(|statement| self.fact(statement)),
        }
    }
}

impl Editor<'_> {
    /// All that an event does: the reaction, and its part in pressure, stance and memory. `source` is a handle.
    #[inline(always)]
    pub(in crate::crowd) fn receive(&mut self, event: u32, source: u32, arguments: &[Parts]) {
        if self.project.society.impacts.is_empty() {
            return self.react(event, source, arguments);
        }
        // A promise that lapsed while its maker was away is broken before anything else that they do.
        self.break_lapsed_promises(source);
        self.receive_about(event, source, arguments, None);
        self.plan_review();
    }

    /// `about` stands in for the event's own.
    pub(super) fn receive_about(&mut self, event: u32, source: u32, arguments: &[Parts], about: Option<Arc<str>>) {
        let impact = &self.project.society.impacts[event as usize];
        let mut weighed = self.read(arguments, |reader| {
            reader.target = source;
            reader.weigh(event, impact)
        });
        weighed.about = about.unwrap_or(weighed.about);
        if matches!(impact.pledge, Some(Pledge::Kept | Pledge::Broken)) {
            let rapport = weighed.person.as_ref().and_then(|(person, _)| self.view().relations()?.with(*person));
            // Nobody keeps or breaks a promise that they never made, or the same one twice.
            let Some(open) = rapport.and_then(|rapport| rapport.promises.get(rapport.open_promise(&weighed.about)?))
            else {
                return;
            };
            weighed.about = open.about.clone();
        }
        self.react(event, source, arguments);
        self.take_to_heart(weighed, impact);
    }

    pub(super) fn relations_mut(&mut self) -> &mut Relations {
        self.block.wake_for(self.lane, Watch::PEOPLE);
        self.profile().extras_mut().relations.get_or_insert_default()
    }

    fn take_to_heart(&mut self, mut weighed: Weighed, impact: &Impact) {
        let (society, now) = (&self.project.society, self.view().moment());
        let persona = &self.project.character(self.block.minds.character).persona;
        for &(index, before) in &weighed.felt {
            let kind = &society.kinds[index];
            let rise = kind.emotion.map_or(0.0, |emotion| self.view().emotion(emotion) - before);
            weighed.remember.extend((rise > 0.0 && rise >= kind.at_least).then_some((index, rise)));
        }
        for &(source, amount) in &weighed.pressure {
            self.relations_mut().press(source, amount, society, now);
        }
        if let Some(fact) = weighed.learns.take() {
            self.relations_mut().learn(fact, persona.most_facts);
        }
        if let Some(Fact { subject, relation, value }) = weighed.hears.take() {
            let value = if let Value::Text(text) = value { Value::Text(clip(text)) } else { value };
            let said = Fact { subject: clip(subject), relation: clip(relation), value };
            let (teller, name) = weighed.person.clone().unzip();
            let rumour = Rumour { said, teller, teller_name: name.flatten(), time: now };
            self.relations_mut().hear(rumour, persona.most_facts);
        }
        let mut shifts = SmallVec::<[(u32, Shift); 4]>::new();
        match weighed.person {
            Some((person, _)) if impact.forgets => self.relations_mut().forget(person),
            Some((person, _)) if impact.is_personal() || !weighed.remember.is_empty() => {
                shifts.extend(impact.meets.then(|| self.feelings_brought_back(person)).into_iter().flatten());
                self.hold_against(person, &weighed, impact);
            }
            _ => {}
        }
        if !shifts.is_empty() || !weighed.pressure.is_empty() {
            self.feel(&shifts);
        }
    }

    /// Each emotion that a person has caused comes back as strongly as the strongest memory of it.
    fn feelings_brought_back(&self, person: EntityId) -> SmallVec<[(u32, Shift); 4]> {
        let (view, society) = (self.view(), &self.project.society);
        let Some(rapport) = view.relations().and_then(|relations| relations.with(person)) else {
            return SmallVec::new();
        };
        let shifts = society.kinds.iter().filter_map(|(index, _, kind)| {
            let (emotion, level) =
                (kind.emotion?, rapport.strengths(index, society, view.moment()).fold(0.0, f32::max));
            (level > view.emotion(emotion)).then_some((emotion, Shift::To(level)))
        });
        shifts.collect()
    }

    fn hold_against(&mut self, person: EntityId, weighed: &Weighed, impact: &Impact) {
        let (society, now) = (&self.project.society, self.view().moment());
        let persona = &self.project.character(self.block.minds.character).persona;
        let (ladder, &Weighed { event, ref about, .. }) = (&society.ladders[persona.ladder], weighed);
        let relations = self.relations_mut();
        let takes_promise = impact.pledge.is_some() && relations.takes_promise(person, about, persona);
        let rapport = relations.admit(person, society, persona, now);
        rapport.name = weighed.person.as_ref().and_then(|(_, name)| name.clone()).or(rapport.name.take());
        rapport.meetings = rapport.meetings.saturating_add(impact.meets.into());

        let push = weighed.pressure.iter().fold(0.0, |sum, (_, amount)| sum + amount);
        rapport.undergo(event, impact, ladder, (push, weighed.trust), now);
        if let Some(height) = weighed.stance {
            rapport.stand(ladder.rung_at(height), 0.0, event, now);
        }
        for &(kind, strength) in weighed.remember.iter().filter(|(_, strength)| *strength > 0.0) {
            let memory = Memory { kind, event, about: about.clone(), strength: Leaky::new(strength, now) };
            rapport.remember(memory, persona.most_memories, society);
        }
        match (&impact.pledge, rapport.open_promise(about)) {
            (Some(Pledge::Made(..)), _) if takes_promise => rapport.promise(about.clone(), weighed.due, now),
            (Some(Pledge::Made(_, span)), _) => self.warnings.extend([Warning::TooManyPromises(*span)]),
            (Some(Pledge::Kept), Some(open)) => rapport.settle(open, PromiseState::Kept, persona.most_promises),
            (Some(Pledge::Broken), Some(open)) => rapport.settle(open, PromiseState::Broken, persona.most_promises),
            _ => {}
        }
    }
}

impl<W: Access> Editor<'_, W> {
    /// How far pressure shifts an emotion's rest value.
    #[inline]
    pub(in crate::crowd) fn strain_on(&mut self, emotion: u32) -> f32 {
        let society = &self.project.society;
        if society.sources.len() == 0 {
            return 0.0;
        }
        self.read(&[], |reader| {
            let (Some(relations), now) = (reader.view.relations(), reader.view.moment()) else { return 0.0 };
            let mut strain = 0.0;
            for (index, _, source) in society.sources.iter() {
                for (_, shift) in source.emotions.iter().filter(|(shifted, _)| *shifted == emotion) {
                    strain += reader.number(shift) * relations.felt_pressure(index, society, now) / source.limit;
                }
            }
            strain
        })
    }
}
