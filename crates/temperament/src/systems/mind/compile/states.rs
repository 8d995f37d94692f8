//! The `states` section.

use std::collections::HashSet;

use super::draft::Recipe;
use super::groups::warn_of_missing_argument;
use super::keys::{computed_key, kept_column, kept_key, key_formula};
use crate::compile::{Compiler, Context, Entry, Given, SheetBuilder, field_of};
use crate::definitions::{Input, KeyKind, Scope};
use crate::formula::{Binary, Formula, Slot};
use crate::schema::{Field, Record, Section, Type};
use crate::source::{Fault, Origin, Span};
use crate::syntax::{Kind, Node};
use crate::systems::mind::definition::{Mind, State, States};
use crate::systems::mind::rules::{PlainState, StateRule, next_state};
use crate::value::{EventIndex, KeyIndex, ValueType};

const WHEN: Field =
    Field::optional("when", Type::Condition, "What must hold to enter it. Without it, it always holds and goes last.");
const EXIT: Field = Field::optional("exit", Type::Condition, "Once entered, it holds until this does");
const LOCKED_UNTIL: Field =
    Field::optional("locked_until", Type::Name("event"), "Once entered, nothing but this event ends it");
const ON_ENTER: Field = Field::optional("on_enter", Type::Name("event"), "What the agent is told at the next step");
const BEFORE: Field = Field::optional("before", Type::Name("state"), "The state that it goes before");
const STATE: Record = Record::new("a state", &[WHEN, EXIT, LOCKED_UNTIL, ON_ENTER, BEFORE]);

pub(crate) const STATES: Section = Section::new(
    "states",
    Type::Map("state", &Type::Either(&[Type::Condition, Type::Record(&STATE)])),
    "Conditions in order. The first that holds is the agent's state.",
)
.of_keys();

struct Draft<'a> {
    entry: Entry<'a>,
    state: State,
    rule: StateRule,
    /// The state that it goes before, and where that is written.
    before: Option<(u32, Span)>,
    is_fallback: bool,
}

pub(crate) fn declare_states(compiler: &mut Compiler) {
    let entries = compiler.entries("states");
    let Some(first) = entries.first() else { return };
    let [held, told] = [States::HELD, "mind.told_state"].map(|name| kept_key(compiler, name, ValueType::Text));
    let current = computed_key(compiler, "mind.state", first.span, Recipe::CurrentState);
    compiler.add_name("state", current);
    compiler.drafts[Mind].state_keys = Some([held, told, current]);
    if entries.iter().any(|entry| field_of(entry.node, ON_ENTER).is_some()) {
        compiler.drafts[Mind].entered = Some(kept_column(compiler, "mind.entered_state", ValueType::Text));
    }
    for &entry in entries {
        let key = compiler.new_key(KeyKind::State, Scope::Agent, ValueType::Bool, [0.0; 4], entry.span);
        let (key, name) = (compiler.add_key("state", entry, key), compiler.text_handle(entry.name));
        compiler.drafts[Mind].recipes.insert(key, Recipe::IsState(name));
        compiler.drafts[Mind].states.push(key);
    }
}

pub(crate) fn is_state_formula(compiler: &mut Compiler, name: f32, span: Span) -> Option<Formula> {
    let [.., current] = compiler.drafts[Mind].state_keys?;
    Some(compiler.peek_key(current, span)?.parts.pop()?.binary(Binary::Equal, &Formula::constant(name)))
}

/// Gives the formula for the name of the current state.
pub(crate) fn compile_states(compiler: &mut Compiler) -> Option<Formula> {
    let ([held, told, _], entries) = (compiler.drafts[Mind].state_keys?, compiler.entries("states"));
    if let Some(&reader) = compiler.in_progress.iter().find(|outer| entries.iter().any(|own| own.span == outer.span)) {
        let fault = Fault::error(reader.span, format!("the condition of `{}` depends on a state", reader.name));
        return compiler.report(fault.help("to stay in a state for longer, give it an `exit`"));
    }
    let drafts: Vec<_> = (entries.iter().zip(compiler.drafts[Mind].states.clone()))
        .map(|(&entry, key)| compiler.nested(entry, |this| compile_state(this, entry, key)))
        .collect();
    let drafts = put_in_order(compiler, drafts.into_iter().collect::<Option<_>>()?);
    let (list, rules): (Vec<_>, Vec<_>) = drafts.into_iter().map(|draft| (draft.state, draft.rule)).unzip();

    let held_formula = key_formula(compiler, held)?;
    compiler.doubts.note_texts(&held_formula, entries.iter().map(|entry| entry.name));
    let next = compiler.plain_expr(next_state(&held_formula, &rules), entries[0].span);
    let mut sheet = SheetBuilder::default();
    let next_column = sheet.column(&compiler.project, &next);
    let mut seen = held_formula.slots().collect();
    let traits = compiler.project.keys.items().iter().filter(|key| matches!(key.kind, KeyKind::Trait(_)));
    let traits = traits.map(|key| key.column).collect();
    let reads_the_world = reads_beyond_mind(compiler, &traits, &next.formula, &mut seen);
    let current = if reads_the_world { next.formula.clone() } else { held_formula };
    let plain = rules.iter().map(|rule| PlainState::of(rule, &|slot| column_of(compiler, slot))).collect();
    let told = compiler.project.keys[told].column as usize;
    compiler.project.systems[Mind].states = Some(States {
        list,
        held,
        told,
        entered: compiler.drafts[Mind].entered,
        next,
        plain,
        next_column,
        sheet: sheet.finish(),
        reads_the_world,
    });
    Some(current)
}

fn compile_state<'a>(compiler: &mut Compiler<'a>, entry: Entry<'a>, key: KeyIndex) -> Option<Draft<'a>> {
    let is_condition = matches!(entry.node.kind, Kind::Text(_) | Kind::Bool(_));
    let fields = if is_condition { Given::NOTHING } else { compiler.record(entry.node, &STATE) };
    let when = if is_condition { Some(entry.node) } else { fields.get(WHEN) };
    let mut condition = |node: &'a Node| compiler.condition(node, &Context::MIND).formula;
    let (exit, holds) = (fields.get(EXIT).map(&mut condition), when.map_or(Formula::constant(1.0), condition));
    // A plain `false` is how a preset's state is turned off.
    if let Some(when) = when.filter(|_| holds.as_constant().is_none() && !compiler.bounds(&holds).may_be_true())
        && entry.origin != Origin::Preset
        && !compiler.has_errors()
    {
        let fault = Fault::warning(when.span, format!("`{}` is never entered: this never holds", entry.name));
        compiler.faults.push(fault.help("check the ranges of what it reads"));
    }
    let [locked_until, on_enter] =
        [LOCKED_UNTIL, ON_ENTER].map(|field| compiler.reference_field(fields, field, "events").map(EventIndex));
    let before = fields.get(BEFORE).and_then(|node| Some((compiler.reference(node, "states", "state")?, node.span)));
    let name = compiler.text_handle(entry.name);
    Some(Draft {
        entry,
        state: State { key, name, locked_until, on_enter },
        rule: StateRule { name, when: holds, exit, locked: locked_until.is_some() },
        before,
        is_fallback: when.is_none(),
    })
}

/// States may be compiled before the events that they name, so this comes later.
pub(crate) fn check_entry_events(compiler: &mut Compiler) {
    for node in compiler.entries("states").iter().filter_map(|entry| field_of(entry.node, ON_ENTER)) {
        if let Some(event) = compiler.reference(node, "events", "event") {
            warn_of_missing_argument(compiler, node, EventIndex(event), &[]);
        }
    }
}

/// As written, but a state with no condition goes last, and one with `before` goes there.
fn put_in_order<'a>(compiler: &mut Compiler<'a>, mut drafts: Vec<Draft<'a>>) -> Vec<Draft<'a>> {
    drafts.sort_by_key(|draft| draft.is_fallback);
    let (mut ordered, mut waiting): (Vec<_>, Vec<_>) = drafts.into_iter().partition(|draft| draft.before.is_none());
    let entries = compiler.entries("states");
    let place = |ordered: &[Draft], draft: &Draft| {
        let (later, _) = draft.before?;
        ordered.iter().position(|other| other.entry.span == entries[later as usize].span)
    };
    let mut placed: HashSet<Span> = ordered.iter().map(|draft| draft.entry.span).collect();
    let later = |draft: &Draft| draft.before.map(|(later, _)| entries[later as usize].span);
    while let Some(index) = waiting.iter().position(|draft| later(draft).is_some_and(|later| placed.contains(&later)))
        && let Some(place) = place(&ordered, &waiting[index])
    {
        placed.insert(waiting[index].entry.span);
        ordered.insert(place, waiting.remove(index));
    }
    if let Some((_, span)) = waiting.first().and_then(|draft| draft.before) {
        compiler.error::<()>(span, "these states go `before` one another in a circle");
    }
    if let Some(pair) = ordered.windows(2).find(|pair| pair[0].is_fallback) {
        let message = format!("`{}` is never entered: `{}` always holds", pair[1].entry.name, pair[0].entry.name);
        compiler.faults.push(Fault::warning(pair[1].entry.span, message).help("give one of them a `when`"));
    }
    ordered
}

fn column_of(compiler: &Compiler, slot: Slot) -> Option<usize> {
    match compiler.project.inputs[slot.index()] {
        Input::Own(column) => Some(column as usize),
        Input::Emotion(emotion) => Some(compiler.project.emotions[emotion as usize].column),
        _ => None,
    }
}

/// `traits` holds the column of each trait.
fn reads_beyond_mind(compiler: &Compiler, traits: &HashSet<u32>, formula: &Formula, seen: &mut HashSet<Slot>) -> bool {
    formula.slots().any(|slot| {
        seen.insert(slot)
            && match compiler.project.inputs[slot.index()] {
                Input::Emotion(_) => false,
                Input::Own(column) => !traits.contains(&column),
                Input::Derived(derived) => {
                    reads_beyond_mind(compiler, traits, &compiler.project.derived[derived as usize].formula, seen)
                }
                _ => true,
            }
    })
}
