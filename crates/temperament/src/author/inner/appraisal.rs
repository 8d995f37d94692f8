//! Appraisal: the rules, what events say of themselves, coping, and feedback from decisions.

use super::{Recipe, field_of};
use crate::appraisal::{GIVENS, Reaction};
use crate::author::compiler::Compiler;
use crate::author::typing::Context;
use crate::definitions::{Effects, Signal};
use crate::formula::{Binary, Formula};
use crate::source::{Fault, Span};
use crate::syntax::{Name, Node, is_name};
use crate::value::ValueType;

pub(in crate::author) const INNER_EVENT_FIELDS: &[&str] =
    &["helps", "harms", "appraisal", "habituates", "liking", "witnesses", "on"];

pub(super) const IN_EVENT: Context = Context { has_target: true, in_event: true, ..Context::MIND };

impl<'a> Compiler<'a> {
    pub(super) fn declare_coping(&mut self) {
        for entry in self.entries("reactions") {
            let Some(emotion) = self.sections.get("emotions").position(entry.name) else { continue };
            for node in self.list(field_of(entry.node, "coping")) {
                let Some(name) = self.name(node) else { continue };
                if !is_name(&name.text) || name.text == "favoured" {
                    self.error::<()>(name.span, format!("`{}` cannot be the name of a way of coping", name.text));
                } else if let Some((_, emotions)) = self.inner.coping.iter_mut().find(|(way, _)| *way == name.text) {
                    emotions.push(emotion);
                } else {
                    self.computed_key(
                        &format!("coping.{}", name.text),
                        name.span,
                        Recipe::Coping(self.inner.coping.len()),
                    );
                    self.inner.coping.push((name.text, vec![emotion]));
                }
            }
        }
        if !self.inner.coping.is_empty() {
            self.computed_key("coping.favoured", Span::default(), Recipe::FavouredCoping);
        }
    }

    /// A way of coping is as strong as the strongest emotion that favours it.
    pub(super) fn coping(&mut self, way: usize) -> Option<Formula> {
        let mut emotions = self.inner.coping[way].1.clone().into_iter();
        emotions.try_fold(Formula::constant(0.0), |most, emotion| {
            Some(most.binary(Binary::Max, &self.emotion_formula(emotion)?))
        })
    }

    pub(super) fn favoured_coping(&mut self) -> Option<Formula> {
        let mut candidates = Vec::new();
        for (way, (name, _)) in self.inner.coping.clone().iter().enumerate() {
            candidates.push((self.coping(way)?, Formula::constant(self.text_handle(name))));
        }
        self.name_of_strongest(&candidates)
    }

    pub(super) fn compile_reactions(&mut self) {
        let given = |name: &&str| Name { text: (*name).to_owned(), span: Span::default() };
        let types = [ValueType::Bool, ValueType::Bool, ValueType::Number, ValueType::Number];
        let mut parameters: Vec<_> = GIVENS
            .iter()
            .zip(types)
            .map(|(name, value_type)| self.parameter(&given(name), value_type, [0.0; 4]))
            .collect();
        for entry in self.entries("appraisal") {
            if GIVENS.contains(&entry.name) {
                self.error::<()>(entry.span, format!("every reaction already has `{}`", entry.name));
            }
            let default = self.number_within(entry.node, "a variable of an appraisal", 0.0, 1.0, &IN_EVENT);
            self.project.inner.variables.push(default);
            parameters.push(self.parameter(&given(&entry.name), ValueType::Number, [0.0; 4]));
        }
        let context = &Context { parameters: &parameters, ..IN_EVENT };
        for entry in self.entries("reactions") {
            let fields = self.fields(entry.node, "a reaction", &["impulse", "directed", "coping"]);
            let emotion = self.emotion_named(&Name { text: entry.name.to_owned(), span: entry.span });
            let impulse = self.required(fields, "impulse").map(|node| self.number(node, context));
            let directed = fields.get("directed").map(|node| self.number_within(node, "a share", 0.0, 1.0, context));
            let reaction = emotion.zip(impulse).map(|(emotion, impulse)| Reaction { emotion, impulse, directed });
            self.project.inner.reactions.extend(reaction);
        }
    }

    /// Adds to each event what its own definition says of the inner life.
    pub(super) fn compile_effects(&mut self) {
        for (event, entry) in (0..).zip(self.entries("events")) {
            if INNER_EVENT_FIELDS.iter().any(|field| field_of(entry.node, field).is_some()) {
                self.project.events[event].effects = Some(Box::new(self.effects(event, entry.node)));
            }
        }
    }

    fn effects(&mut self, event: u32, node: &'a Node) -> Effects {
        let (parameters, mut effects) = (self.project.events[event].parameters.clone(), Effects::default());
        let context = &Context { parameters: &parameters, ..IN_EVENT };
        for (field, sign) in [("helps", 1.0), ("harms", -1.0)] {
            for (name, size) in self.map(field_of(node, field)) {
                let (concern, size) =
                    (self.refer("concerns", "concern", name), self.not_negative(size, "a size", context));
                effects.stakes.concerns.extend(concern.map(|concern| (concern, size, sign)));
                if self.entries("reactions").is_empty() {
                    let fault = Fault::error(name.span, "nothing turns this into feelings: there are no `reactions`");
                    self.faults.push(fault.help("add `include: [\"std/appraisal\"]`"));
                }
            }
        }
        for (name, value) in self.map(field_of(node, "appraisal")) {
            let variable = self.refer("appraisal", "variable of an appraisal", name);
            let value = self.number_within(value, "a variable of an appraisal", 0.0, 1.0, context);
            effects.stakes.variables.extend(variable.map(|variable| (variable, value)));
        }
        let is_appraised = !effects.stakes.concerns.is_empty();
        effects.habituates = field_of(node, "habituates").map_or(is_appraised, |flag| self.flag(Some(flag)));
        effects.liking = field_of(node, "liking").map(|change| self.number(change, context));
        effects.witnesses = field_of(node, "witnesses").map(|witnesses| self.witnesses(witnesses, is_appraised));
        if let Some(signal) = field_of(node, "on").and_then(|on| self.signal(event, on)) {
            self.project.inner.signals.push((signal, event));
        }
        effects
    }

    fn signal(&mut self, event: u32, node: &Node) -> Option<Signal> {
        let (signal, gives): (_, &[_]) =
            match self.variant(node, "signal", &["PlanBlocked", "GoalReached", "StressfulTactic"])? {
                "PlanBlocked" => (Signal::PlanBlocked, &["extra_cost", "cost", "goal"]),
                "GoalReached" => (Signal::GoalReached, &["goal"]),
                _ => (Signal::StressfulTactic, &["amount"]),
            };
        for parameter in self.project.events[event].parameters.clone() {
            let wanted = if &*parameter.name == "goal" { ValueType::Text } else { ValueType::Number };
            if !gives.contains(&&*parameter.name) || parameter.value_type != wanted {
                let fault =
                    Fault::error(node.span, format!("this signal does not give `{}` as declared", parameter.name));
                return self.report(fault.help(format!("it gives {}; `goal` is a text", gives.join(", "))));
            }
        }
        // An event names its goal by a text.
        self.entries("goals").iter().for_each(|goal| _ = self.text_handle(goal.name));
        Some(signal)
    }

    pub(super) fn compile_stressful_tactics(&mut self) {
        for (tactic, entry) in (0..).zip(self.entries("tactics")) {
            let Some(node) = field_of(entry.node, "stressful") else { continue };
            let amount = self.not_negative(node, "stress", &Context { has_target: true, ..Context::MIND });
            self.project.inner.stressful.push((tactic, amount));
            if !self.project.inner.signals.iter().any(|(signal, _)| *signal == Signal::StressfulTactic) {
                let fault = Fault::error(node.span, "nothing feels this: no event has `on: StressfulTactic`");
                self.faults.push(fault.help("add `include: [\"std/appraisal\"]`"));
            }
        }
    }
}
