//! The sections of an inner life, and the keys by which formulas read them.

mod appraisal;
mod emotions;
mod groups;
mod nature;
mod script;
mod states;

use std::collections::HashMap;

use super::compiler::Compiler;
use super::typing::{Context, Meaning, Typed};
use crate::definitions::{Effects, InnerInput, Input, KeyKind, Project, Scope, Spike};
use crate::formula::{Expr, Formula, Interval, Slot, Watch};
use crate::mind::CausePacking;
use crate::source::Span;
use crate::syntax::{Kind, Name, Node};
use crate::value::ValueType;
use crate::value::time;

pub(super) use appraisal::INNER_EVENT_FIELDS;
pub(super) use script::MIND_STEPS;

/// How a key of the inner life is computed.
#[derive(Clone, Copy)]
enum Recipe {
    CurrentState,
    /// Whether the state with this name is the current one.
    IsState(f32),
    Spike(u32),
    /// The name for this emotion's intensity.
    Intensity(u32),
    StrongestFeeling,
    Mood(usize),
    Coping(usize),
    FavouredCoping,
    /// The number in this key.
    Kept(u32),
}

/// What loading knows of the inner life before all of it is compiled.
#[derive(Default)]
pub(super) struct InnerDraft {
    recipes: HashMap<u32, Recipe>,
    /// The keys of the held state, the told state and the current state.
    state_keys: Option<[u32; 3]>,
    /// The key of each entry of `states`.
    states: Vec<u32>,
    /// The column with the state as of the last step.
    entered: Option<usize>,
    /// Each way of coping, with the emotions that favour it.
    coping: Vec<(String, Vec<u32>)>,
    /// The key that holds the count of each entry of `nearby`.
    counts: Vec<u32>,
}

/// A field of a definition whose fields are checked elsewhere.
fn field_of<'a>(node: &'a Node, name: &str) -> Option<&'a Node> {
    let Kind::Record { fields, .. } = &node.kind else { return None };
    let node = &fields.iter().find(|(field, _)| field.text == name)?.1;
    (super::shapes::variant_name(node) != Some("None")).then_some(node)
}

impl<'a> Compiler<'a> {
    /// Declares the keys that are stored. They come before the values, which may read them.
    pub(super) fn declare_inner_keys(&mut self) {
        let step = self.entries("mind").iter().find(|entry| entry.name == "step").map(|entry| entry.node);
        let milliseconds = self.plain_within(step, 0.001, 3600.0).map_or(100.0, |step| libm::roundf(1000.0 * step));
        self.project.inner.step = milliseconds as u64 * (time::SECOND / 1000);
        self.declare_states();
        self.declare_spikes();
        self.declare_mood();
        self.declare_groups();
        self.declare_emotion_traits();
        self.declare_coping();
    }

    /// Compiles what no formula has needed yet. The events are known by now.
    pub(super) fn compile_inner_life(&mut self) {
        let inner = &mut self.project.inner;
        self.project.events.names().for_each(|event| _ = inner.causes.push(event, ()));
        inner.set_by_game = inner.causes.push("the game", ());
        self.compile_reactions();
        self.compile_effects();
        self.compile_stressful_tactics();
        self.compile_drift();
        self.compile_groups();
        self.project.inner.packing = CausePacking::new(self.project.inner.causes.len());
        (0..self.project.events.len() as u32).for_each(|event| self.note_columns(event));
    }

    fn note_columns(&mut self, event: u32) {
        let Project { events, emotions, inner, inputs, keys, .. } = &mut self.project;
        let impulses = &events[event].impulses;
        let own = |slot: Slot| if let Input::Own(column) = inputs[slot.index()] { Some(column) } else { None };
        let mut columns: Vec<u32> = (impulses.iter().flat_map(|(_, impulse)| impulse.formula.slots()).filter_map(own))
            .chain(
                impulses
                    .iter()
                    .flat_map(|(emotion, _)| emotions[*emotion as usize].columns())
                    .map(|column| column as u32),
            )
            .chain(inner.spikes.iter().map(|spike| spike.column as u32))
            .chain(inner.states.iter().map(|states| keys[states.held].column))
            .collect();
        columns.sort_unstable();
        columns.dedup();
        events[event].columns = columns;
    }

    /// Compiles a `by: {"event": amount}`, in which each amount reads its event's parameters.
    fn wire_events(&mut self, node: Option<&'a Node>, wire: impl Fn(&mut Effects, Expr)) {
        for (name, amount) in self.map(node) {
            let Some(event) = self.refer("events", "event", name) else { continue };
            let parameters = self.project.events[event].parameters.clone();
            let amount = self.number(amount, &Context { parameters: &parameters, ..appraisal::IN_EVENT });
            wire(self.project.events[event].effects.get_or_insert_default(), amount);
        }
    }

    /// A column of each agent that only the engine writes.
    fn kept_key(&mut self, name: &str, value_type: ValueType) -> u32 {
        let key = self.new_key(KeyKind::Kept, Scope::Agent, value_type, [0.0; 4], Span::default());
        self.project.keys.push(name, key)
    }

    fn kept_column(&mut self, name: &str, value_type: ValueType) -> usize {
        let key = self.kept_key(name, value_type);
        self.project.keys[key].column as usize
    }

    fn computed_key(&mut self, name: &str, span: Span, recipe: Recipe) -> u32 {
        let key = self.new_key(KeyKind::Computed, Scope::Agent, ValueType::Number, [0.0; 4], span);
        let index = self.project.keys.push(name, key);
        self.add_name(name, index);
        self.inner.recipes.insert(index, recipe);
        index
    }

    /// Reads a state or another computed key, which is compiled when a formula first reads it.
    pub(super) fn read_inner(&mut self, key: u32, span: Span) -> Option<Typed> {
        if self.project.keys[key].read.is_none() {
            let declared = self.project.keys[key].span;
            let compiled = self.follow(self.inner.recipes[&key], span).and_then(|(value_type, formula)| {
                Some(Typed::new(value_type, Formula::read(self.derive(formula, declared)?), span))
            });
            match compiled {
                Some(typed) => self.keep_reading(key, typed),
                None => _ = self.names.broken.insert(key),
            }
        }
        let read = self.project.keys[key].read.as_ref()?;
        let parts = read.parts.iter().map(|part| part.formula.clone()).collect();
        Some(Typed { value_type: read.value_type, parts, span, meaning: Meaning::Computed })
    }

    fn follow(&mut self, recipe: Recipe, span: Span) -> Option<(ValueType, Formula)> {
        Some(match recipe {
            Recipe::CurrentState => (ValueType::Text, self.compile_states()?),
            Recipe::IsState(name) => (ValueType::Bool, self.is_state(name, span)?),
            Recipe::Intensity(emotion) => (ValueType::Text, self.intensity(emotion)?),
            Recipe::StrongestFeeling => (ValueType::Text, self.strongest_feeling()?),
            Recipe::Mood(axis) => (ValueType::Number, self.mood(axis)?),
            Recipe::Coping(way) => (ValueType::Number, self.coping(way)?),
            Recipe::FavouredCoping => (ValueType::Text, self.favoured_coping()?),
            Recipe::Kept(key) => (ValueType::Number, self.key_formula(key)?),
            Recipe::Spike(spike) => {
                (ValueType::Number, self.input(Input::Inner(InnerInput::Spike(spike)), Watch::EMOTIONS, Interval::UNIT))
            }
        })
    }

    /// The formula that reads a key of one part.
    fn key_formula(&mut self, key: u32) -> Option<Formula> {
        self.read_key(key, Span::default())?.parts.pop()
    }

    /// A plain number above 0, or `default` where the field is absent or faulty.
    fn positive(&mut self, node: Option<&Node>, default: f32) -> f32 {
        let number = node.and_then(|node| match self.plain_number(node)? as f32 {
            number if number > 0.0 => Some(number),
            number => self.error(node.span, format!("this must be above 0, but it is {number}")),
        });
        number.unwrap_or(default)
    }

    fn plain_within(&mut self, node: Option<&Node>, low: f32, high: f32) -> Option<f32> {
        match self.plain_number(node?)? as f32 {
            number if (low..=high).contains(&number) => Some(number),
            number => self.error(node?.span, format!("this must be from {low} to {high}, but it is {number}")),
        }
    }

    fn declare_spikes(&mut self) {
        for entry in self.entries("spikes") {
            let fields = self.fields(entry.node, "a spike", &["fade"]);
            let fade = self.positive(fields.get("fade"), 0.5);
            let Some(emotion) = self.emotion_named(&Name { text: entry.name.to_owned(), span: entry.span }) else {
                continue;
            };
            let column = self.kept_column(&format!("mind.{}_rise", entry.name), ValueType::Number);
            let recipe = Recipe::Spike(self.project.inner.spikes.len() as u32);
            self.computed_key(&format!("spike.{}", entry.name), entry.span, recipe);
            self.project.inner.spikes.push(Spike { emotion, column, fade });
        }
    }
}
