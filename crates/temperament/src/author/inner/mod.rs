//! The sections of an inner life, and the keys by which formulas read them.

mod nature;
mod script;
mod states;

use std::collections::HashMap;

use super::compiler::Compiler;
use super::typing::{Meaning, Typed};
use crate::definitions::{InnerInput, Input, KeyKind, Scope, Spike};
use crate::formula::{Formula, Interval, Watch};
use crate::mind::CausePacking;
use crate::source::Span;
use crate::syntax::{Name, Node};
use crate::value::ValueType;
use crate::value::time::SECOND;

pub(super) use script::MIND_STEPS;

/// How a key of the inner life is computed.
#[derive(Clone, Copy)]
enum Recipe {
    CurrentState,
    /// Whether the state with this name is the current one.
    IsState(f32),
    Spike(u32),
}

/// What loading knows of the inner life before all of it is compiled.
#[derive(Default)]
pub(super) struct InnerDraft {
    recipes: HashMap<u32, Recipe>,
    /// The keys of the held state, the told state and the current state.
    state_keys: Option<[u32; 3]>,
    /// The key of each entry of `states`.
    states: Vec<u32>,
}

impl<'a> Compiler<'a> {
    /// Declares the keys that are stored. They come before the values, which may read them.
    pub(super) fn declare_inner_keys(&mut self) {
        self.project.inner.step = SECOND / 10;
        self.declare_states();
        self.declare_spikes();
    }

    /// Compiles what no formula has needed yet. The events are known by now.
    pub(super) fn compile_inner_life(&mut self) {
        let inner = &mut self.project.inner;
        self.project.events.names().for_each(|event| _ = inner.causes.push(event, ()));
        inner.set_by_game = inner.causes.push("the game", ());
        inner.packing = CausePacking::new(inner.causes.len());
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
