//! The `schedules` section. A schedule is a formula of the clock, so it has no state.

use crate::compile::{Compiler, Context, Entry, Meaning, Typed};
use crate::definitions::{KeyKind, Scope};
use crate::formula::{Binary, Formula};
use crate::schema::{Field, Record, Schema, Section, Type};
use crate::source::{Fault, Span};
use crate::syntax::Node;
use crate::value::{KeyIndex, ValueType};

const FROM: Field = Field::required("from", Type::NUMBER, "When it begins. It may be later than `length`.");
const ACTIVITY: Field = Field::required("activity", Type::Text, "What the schedule reads as from then on");
const PART: Schema = Schema::tuple("(hour, \"activity\")", &[FROM, ACTIVITY]);

const CLOCK: Field = Field::required("clock", Type::NUMBER, "The time of day, such as `world.hour`");
const LENGTH: Field = Field::number("length", Type::Positive, 24.0, "After how much of the clock it repeats");
const SHIFT: Field = Field::number("shift", Type::NUMBER, 0.0, "How much later than written the agent does everything");
const PARTS: Field = Field::required("parts", Type::List(&Type::Tuple(PART.fields)), "Its activities, earliest first");
const SCHEDULE: Record = Record::new("a schedule", &[CLOCK, PARTS, LENGTH, SHIFT]);

pub(super) const SCHEDULES: Section = Section::new(
    "schedules",
    Type::Map("schedule", &Type::Record(&SCHEDULE)),
    "Texts that say what the time of day calls for, with hours that may depend on personality",
)
.of_keys()
.warn_if_nothing("reads the schedule");

/// The keys are in a row, and in the order of the section.
pub(super) fn declare_schedules(compiler: &mut Compiler) -> Vec<KeyIndex> {
    let mut keys = Vec::new();
    for &entry in compiler.entries("schedules") {
        let key = compiler.new_key(KeyKind::Computed, Scope::Agent, ValueType::Text, [0.0; 4], entry.span);
        keys.push(compiler.add_key("schedule", entry, key));
    }
    keys
}

/// Compiles the schedule when a formula first reads it.
pub(super) fn read_schedule<'a>(
    compiler: &mut Compiler<'a>,
    key: KeyIndex,
    entry: Entry<'a>,
    span: Span,
) -> Option<Typed> {
    if compiler.project.keys[key].read.is_none() {
        let formula = compiler.nested(entry, |compiler| compile_schedule(compiler, entry.node));
        match formula.and_then(|formula| compiler.derive(formula, entry.span)) {
            Some(slot) => compiler.keep_reading(key, Typed::new(ValueType::Text, Formula::read(slot), span)),
            None => _ = compiler.names.broken.insert(key),
        }
    }
    let parts = vec![compiler.project.keys[key].read.as_ref()?.parts[0].formula.clone()];
    Some(Typed { value_type: ValueType::Text, parts, span, meaning: Meaning::Computed })
}

fn compile_schedule<'a>(compiler: &mut Compiler<'a>, node: &'a Node) -> Option<Formula> {
    let (given, context) = (compiler.record(node, &SCHEDULE), &Context::MIND);
    let [clock, shift] = [CLOCK, SHIFT].map(|field| compiler.formula_or_default(given, field, context).formula);
    let (length, list) = (compiler.plain_field(given, LENGTH), compiler.field(given, PARTS));
    let mut parts: Vec<(Formula, Formula)> = Vec::new();
    for part in compiler.list(list) {
        let [from, activity] = compiler.items_of(part, &PART)? else { return None };
        let (start, activity) = (compiler.number(from, context).formula, compiler.quoted(activity)?);
        let earlier = parts.last().map(|(earlier, _)| compiler.bounds(earlier).low);
        if earlier.is_some_and(|earlier| compiler.bounds(&start).high < earlier) {
            let fault = Fault::error(from.span, "this begins before the part above it");
            return compiler.report(fault.help(format!("for a time in the next day, add {length}")));
        }
        let next_day = parts.first().map(|(dawn, _)| compiler.bounds(dawn).high + length);
        if next_day.is_some_and(|next_day| compiler.bounds(&start).low >= next_day) && !compiler.has_errors() {
            let fault = Fault::warning(from.span, "this part never begins: the first has begun again by then");
            compiler.faults.push(fault.help(format!("the schedule repeats after its `length`, which is {length}")));
        }
        parts.push((start, Formula::constant(compiler.text_handle(&activity))));
    }
    let Some((dawn, first)) = parts.first().cloned() else {
        return compiler.error(list?.span, "a schedule needs at least one part");
    };
    // The time, counted on from the start of the first part. A part that a later one has overtaken is left out.
    let since = clock.binary(Binary::Subtract, &shift).binary(Binary::Subtract, &dawn);
    let now = since.binary(Binary::Remainder, &Formula::constant(length)).binary(Binary::Add, &dawn);
    let now = Formula::read(compiler.derive(now, node.span)?);
    let cases =
        parts.drain(1..).rev().map(|(start, activity)| (now.clone().binary(Binary::GreaterOrEqual, &start), activity));
    Some(Formula::first_that_holds(cases.collect(), first))
}
