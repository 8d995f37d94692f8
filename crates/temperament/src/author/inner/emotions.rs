//! What an emotion has besides its tuning: an opposite, names for its intensities, and a pull on the mood.

use std::f32::consts::LN_2;

use super::{Recipe, field_of};
use crate::author::compiler::Compiler;
use crate::author::sections::Entry;
use crate::author::slots::Summary;
use crate::author::typing::{Context, Typed};
use crate::definitions::{InnerInput, Input};
use crate::formula::{Binary, Expr, Formula, Interval, Slot, Ternary, Watch};
use crate::mind::MoodAxis;
use crate::source::{Origin, Span};
use crate::syntax::{Kind, Name, Node};
use crate::value::ValueType;

/// An emotion weaker than this has no name, and favours no way of coping.
const FAINTEST: f32 = 0.01;

impl<'a> Compiler<'a> {
    /// Whether the emotion's own definition, or any character, gives it a decay that is not a plain number.
    pub(in crate::author) fn has_decay_formula(&self, emotion: Entry<'a>) -> bool {
        let tunings = self.entries("characters").iter().filter_map(|character| {
            match &field_of(character.node, "emotions")?.kind {
                Kind::Map(tunings) => Some(tunings),
                _ => None,
            }
        });
        let own = tunings.flatten().filter(|(name, _)| name.text.trim_start_matches("emotion.") == emotion.name);
        let is_plain = |decay: &Node| match &decay.kind {
            Kind::Record { items, .. } => items.iter().all(|item| matches!(item.kind, Kind::Number(_))),
            _ => false,
        };
        !own.map(|(_, node)| node).chain([emotion.node]).filter_map(|node| field_of(node, "decay")).all(is_plain)
    }

    pub(super) fn declare_emotion_traits(&mut self) {
        let entries = self.entries("emotions");
        self.project.inner.emotions.resize(entries.len(), Default::default());
        for (emotion, entry) in entries.iter().enumerate() {
            let opposite = field_of(entry.node, "opposite").and_then(|node| {
                let name = self.name(node)?;
                let found = self.emotion_named(&name)?;
                if found as usize == emotion {
                    self.error(node.span, "no emotion is its own opposite")
                } else {
                    Some(found)
                }
            });
            if let Some(opposite) = opposite {
                self.project.inner.emotions[emotion].opposite = Some(opposite);
                self.project.inner.emotions[opposite as usize].opposite.get_or_insert(emotion as u32);
            }
            if field_of(entry.node, "names").is_some() {
                let recipe = Recipe::Intensity(emotion as u32);
                let key = self.computed_key(&format!("intensity.{}", entry.name), entry.span, recipe);
                self.project.inner.emotions[emotion].intensity = Some(key);
            }
        }
        if self.project.inner.emotions.iter().any(|emotion| emotion.intensity.is_some()) {
            self.computed_key("mind.feeling", Span::default(), Recipe::StrongestFeeling);
        }
    }

    pub(super) fn emotion_formula(&mut self, emotion: u32) -> Option<Formula> {
        self.key_formula(self.project.emotions[emotion as usize].key)
    }

    /// The names split the range evenly.
    pub(super) fn intensity(&mut self, emotion: u32) -> Option<Formula> {
        let list = field_of(self.entries("emotions")[emotion as usize].node, "names")?;
        let names: Vec<Name> = self.list(Some(list)).iter().filter_map(|node| self.name(node)).collect();
        let level = self.peek_key(self.project.emotions[emotion as usize].key, list.span)?.parts.pop()?;
        Some(names.iter().enumerate().fold(Formula::constant(0.0), |milder, (place, name)| {
            let from = Formula::constant((place as f32 / names.len() as f32).max(FAINTEST));
            let name = Formula::constant(self.text_handle(&name.text));
            level.clone().binary(Binary::GreaterOrEqual, &from).ternary(Ternary::If, &name, &milder)
        }))
    }

    pub(super) fn strongest_feeling(&mut self) -> Option<Formula> {
        let mut candidates = Vec::new();
        for emotion in 0..self.project.emotions.len() {
            if let Some(name) = self.project.inner.emotions[emotion].intensity {
                let level = self.peek_key(self.project.emotions[emotion].key, Span::default())?.parts.pop()?;
                candidates.push((level, self.peek_key(name, Span::default())?.parts.pop()?));
            }
        }
        self.name_of_strongest(&candidates)
    }

    /// The name that goes with the highest level. The first wins a tie, and the text is empty if all are faint.
    pub(super) fn name_of_strongest(&mut self, candidates: &[(Formula, Formula)]) -> Option<Formula> {
        let highest =
            candidates.iter().fold(Formula::constant(FAINTEST), |most, (level, _)| most.binary(Binary::Max, level));
        let highest = Formula::read(self.derive(highest, Span::default())?);
        Some(candidates.iter().rev().fold(Formula::constant(0.0), |later, (level, name)| {
            level.clone().binary(Binary::GreaterOrEqual, &highest).ternary(Ternary::If, name, &later)
        }))
    }

    pub(super) fn declare_mood(&mut self) {
        for (axis, entry) in self.entries("mood").iter().enumerate() {
            let fields = self.fields(entry.node, "an axis of the mood", &["rest", "half_life", "pull", "colouring"]);
            self.computed_key(&format!("mood.{}", entry.name), entry.span, Recipe::Mood(axis));
            let axis = MoodAxis {
                name: entry.name.into(),
                shift: self.kept_key(&format!("mind.{}_shift", entry.name), ValueType::Number),
                rest: Expr::constant(0.0),
                rate: LN_2 / self.positive(fields.get("half_life"), 180.0),
                pull: self.plain_within(fields.get("pull"), 0.0, 1e6).unwrap_or(0.03),
                colouring: self.plain_within(fields.get("colouring"), 0.0, 1e6).unwrap_or(0.0),
                figures: vec![None; self.project.emotions.len()],
            };
            self.project.inner.mood.push(axis);
        }
        let axes = self.sections.get("mood");
        for (emotion, entry) in self.entries("emotions").iter().enumerate() {
            for (name, node) in self.map(field_of(entry.node, "mood")) {
                let figure = self.plain_within(Some(node), -1.0, 1.0);
                match axes.position(&name.text) {
                    Some(axis) => self.project.inner.mood[axis as usize].figures[emotion] = figure,
                    // An emotion may carry figures for a mood that the project does not use.
                    None if axes.entries.is_empty() || entry.origin == Origin::Preset => {}
                    None => _ = self.unknown::<()>("axis of the mood", name, axes.names()),
                }
            }
        }
    }

    pub(super) fn mood(&mut self, axis: usize) -> Option<Formula> {
        let entry = self.entries("mood")[axis];
        if let Some(rest) = field_of(entry.node, "rest") {
            let read = |this: &mut Self| Some(this.number_within(rest, "a mood's rest", -1.0, 1.0, &Context::MIND));
            self.project.inner.mood[axis].rest = self.nested(entry, read)?;
        }
        let shift = self.key_formula(self.project.inner.mood[axis].shift)?;
        let sum = self.project.inner.mood[axis].rest.formula.clone().binary(Binary::Add, &shift);
        Some(sum.ternary(Ternary::Clamp, &Formula::constant(-1.0), &Formula::constant(1.0)))
    }

    /// What `target.liking` and `target.anger` read, where no field has that name.
    pub(in crate::author) fn read_regard(&mut self, holder: Slot, name: &Name, span: Span) -> Option<Typed> {
        if self.project.fields.find(&name.text).is_some() {
            return None;
        }
        let (input, bounds) = match self.sections.get("emotions").position(&name.text) {
            Some(emotion) => {
                self.emotion_named(name);
                self.project.inner.emotions[emotion as usize].is_read_directed = true;
                (InnerInput::Directed(holder, emotion), Interval::UNIT)
            }
            None if name.text == "liking" => (InnerInput::Liking(holder), Interval::new(-1.0, 1.0)),
            None => return None,
        };
        let held = self.slots.summaries[holder.index()].clone();
        let summary = Summary { watch: held.watch | Watch::EMOTIONS | Watch::ENTITIES, bounds, ..held };
        Some(Typed::new(ValueType::Number, Formula::read(self.slot(Input::Inner(input), summary)), span))
    }

    pub(in crate::author) fn read_is_leader(&mut self, span: Span) -> Typed {
        self.read_parts(ValueType::Bool, span, Watch::EMOTIONS, |_| Input::Inner(InnerInput::IsLeader))
    }
}
