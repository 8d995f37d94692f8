//! The `states` section.

use std::collections::HashSet;

use super::{Recipe, field_of};
use crate::author::compiler::Compiler;
use crate::author::sections::Entry;
use crate::author::typing::Context;
use crate::definitions::{Input, KeyKind, Scope, SheetBuilder, State, States};
use crate::formula::{Binary, Formula, Slot};
use crate::mind::{PlainState, StateRule, next_state};
use crate::source::{Fault, Span};
use crate::syntax::{Kind, Node};
use crate::value::ValueType;

struct Draft<'a> {
    entry: Entry<'a>,
    state: State,
    rule: StateRule,
    /// The state that it goes before, and where that is written.
    before: Option<(u32, Span)>,
    is_fallback: bool,
}

impl<'a> Compiler<'a> {
    pub(super) fn declare_states(&mut self) {
        let entries = self.entries("states");
        let Some(first) = entries.first() else { return };
        let [held, told] = [States::HELD, "mind.told_state"].map(|name| self.kept_key(name, ValueType::Text));
        let current = self.computed_key("mind.state", first.span, Recipe::CurrentState);
        self.add_name("state", current);
        self.inner.state_keys = Some([held, told, current]);
        if entries.iter().any(|entry| field_of(entry.node, "on_enter").is_some()) {
            self.inner.entered = Some(self.kept_column("mind.entered_state", ValueType::Text));
        }
        for &entry in entries {
            let key = self.new_key(KeyKind::State, Scope::Agent, ValueType::Bool, [0.0; 4], entry.span);
            let (key, name) = (self.add_key("state", entry, key), self.text_handle(entry.name));
            self.inner.recipes.insert(key, Recipe::IsState(name));
            self.inner.states.push(key);
        }
    }

    pub(super) fn is_state(&mut self, name: f32, span: Span) -> Option<Formula> {
        let [.., current] = self.inner.state_keys?;
        Some(self.peek_key(current, span)?.parts.pop()?.binary(Binary::Equal, &Formula::constant(name)))
    }

    /// Gives the formula for the name of the current state.
    pub(super) fn compile_states(&mut self) -> Option<Formula> {
        let ([held, told, _], entries) = (self.inner.state_keys?, self.entries("states"));
        if let Some(&reader) = self.in_progress.iter().find(|outer| entries.iter().any(|own| own.span == outer.span)) {
            let fault = Fault::error(reader.span, format!("the condition of `{}` depends on a state", reader.name));
            return self.report(fault.help("to stay in a state for longer, give it an `exit`"));
        }
        let drafts: Vec<_> = (entries.iter().zip(self.inner.states.clone()))
            .map(|(&entry, key)| self.nested(entry, |this| this.state(entry, key)))
            .collect();
        let drafts = self.put_in_order(drafts.into_iter().collect::<Option<_>>()?);
        let (list, rules): (Vec<_>, Vec<_>) = drafts.into_iter().map(|draft| (draft.state, draft.rule)).unzip();

        let held_formula = self.key_formula(held)?;
        let next = self.plain_expr(next_state(&held_formula, &rules), entries[0].span);
        let mut sheet = SheetBuilder::default();
        let next_column = sheet.column(&self.project, &next);
        let mut seen = held_formula.slots().collect();
        let reads_the_world = self.reads_the_world(&next.formula, &mut seen);
        let current = if reads_the_world { next.formula.clone() } else { held_formula };
        let plain = rules.iter().map(|rule| PlainState::of(rule, &|slot| self.column_of(slot))).collect();
        let told = self.project.keys[told].column as usize;
        self.project.inner.states = Some(States {
            list,
            held,
            told,
            entered: self.inner.entered,
            next,
            plain,
            next_column,
            sheet: sheet.finish(),
            reads_the_world,
        });
        Some(current)
    }

    fn state(&mut self, entry: Entry<'a>, key: u32) -> Option<Draft<'a>> {
        let is_condition = matches!(entry.node.kind, Kind::Text(_) | Kind::Bool(_));
        let fields = (!is_condition)
            .then(|| self.fields(entry.node, "a state", &["when", "exit", "locked_until", "on_enter", "before"]));
        let field = |name| fields.and_then(|fields| fields.get(name));
        let when = if is_condition { Some(entry.node) } else { field("when") };
        let mut condition = |node: &'a Node| self.condition(node, &Context::MIND).formula;
        let (exit, holds) = (field("exit").map(&mut condition), when.map_or(Formula::constant(1.0), condition));
        let [locked_until, on_enter] = ["locked_until", "on_enter"]
            .map(|name| field(name).and_then(|node| self.reference(node, "events", "event")));
        let before = field("before").and_then(|node| Some((self.reference(node, "states", "state")?, node.span)));
        let name = self.text_handle(entry.name);
        Some(Draft {
            entry,
            state: State { key, name, locked_until, on_enter },
            rule: StateRule { name, when: holds, exit, locked: locked_until.is_some() },
            before,
            is_fallback: when.is_none(),
        })
    }

    /// As written, but a state with no condition goes last, and one with `before` goes there.
    fn put_in_order(&mut self, mut drafts: Vec<Draft<'a>>) -> Vec<Draft<'a>> {
        drafts.sort_by_key(|draft| draft.is_fallback);
        let (mut ordered, mut waiting): (Vec<_>, Vec<_>) = drafts.into_iter().partition(|draft| draft.before.is_none());
        let entries = self.entries("states");
        let place = |ordered: &[Draft], draft: &Draft| {
            let (later, _) = draft.before?;
            ordered.iter().position(|other| other.entry.span == entries[later as usize].span)
        };
        while let Some((index, place)) =
            waiting.iter().enumerate().find_map(|(index, draft)| Some((index, place(&ordered, draft)?)))
        {
            ordered.insert(place, waiting.remove(index));
        }
        if let Some((_, span)) = waiting.first().and_then(|draft| draft.before) {
            self.error::<()>(span, "these states go `before` one another in a circle");
        }
        if let Some(pair) = ordered.windows(2).find(|pair| pair[0].is_fallback) {
            let message = format!("`{}` is never entered: `{}` always holds", pair[1].entry.name, pair[0].entry.name);
            self.faults.push(Fault::warning(pair[1].entry.span, message).help("give one of them a `when`"));
        }
        ordered
    }

    fn column_of(&self, slot: Slot) -> Option<usize> {
        match self.project.inputs[slot.index()] {
            Input::Own(column) => Some(column as usize),
            Input::Emotion(emotion) => Some(self.project.emotions[emotion as usize].column),
            _ => None,
        }
    }

    fn reads_the_world(&self, formula: &Formula, seen: &mut HashSet<Slot>) -> bool {
        let is_trait = |column| {
            self.project.keys.items().iter().any(|key| key.column == column && matches!(key.kind, KeyKind::Trait(_)))
        };
        formula.slots().any(|slot| {
            seen.insert(slot)
                && match self.project.inputs[slot.index()] {
                    Input::Emotion(_) => false,
                    Input::Own(column) => !is_trait(column),
                    Input::Derived(derived) => {
                        self.reads_the_world(&self.project.derived[derived as usize].formula, seen)
                    }
                    _ => true,
                }
        })
    }
}
