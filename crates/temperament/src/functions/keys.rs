//! Whether a key has been set, and how long ago.

use super::function::Function;
use crate::compile::{Compiler, Meaning, Typed};
use crate::definitions::{Anatomy, Input, Owner};
use crate::formula::maths::truth;
use crate::formula::{Binary, DirtyMask, FAR, Formula, Interval};
use crate::schema::{Field, Schema, Type};
use crate::source::{Fault, Span};
use crate::store::{FeatureInput, Reader, View};
use crate::value::ValueType;
use crate::value::time::NEVER;

const KEY: Field = Field::required("key", Type::Formula, "A blackboard key or a field");

pub(crate) struct Exists;

impl Function for Exists {
    const SCHEMA: Schema = Schema::in_order(
        "exists",
        "exists(key)",
        &[KEY],
        "Whether there is an entity or a position, a list has any entity, or another key has been set",
    );

    fn bind(compiler: &mut Compiler, mut arguments: Vec<Typed>, span: Span) -> Option<Typed> {
        let mut of = arguments.pop()?;
        let exists = if matches!(of.value_type, ValueType::Position | ValueType::Entity | ValueType::Entities) {
            of.parts.pop()?.binary(Binary::NotEqual, &Formula::constant(0.0))
        } else {
            let (owner, stamp, mask) = stamp_of(compiler, &of)?;
            compiler.input(WasSet { owner, stamp }.into(), mask, Interval::UNIT)
        };
        Some(Typed::new(ValueType::Bool, exists, span))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WasSet {
    owner: Owner,
    stamp: u32,
}

impl FeatureInput for WasSet {
    fn anatomy(&mut self) -> Anatomy<'_> {
        if let Owner::Entity(holder) = &mut self.owner { Anatomy::Member(holder) } else { Anatomy::Leaf }
    }

    fn read(self, reader: &mut Reader) -> f32 {
        truth(reader.stamp(self.owner, self.stamp) != NEVER)
    }

    fn describe(self, _: View) -> Option<(String, ValueType)> {
        None
    }
}

pub(crate) struct Age;

impl Function for Age {
    const SCHEMA: Schema = Schema::in_order("age", "age(key)", &[KEY], "The seconds since a key was set");

    fn bind(compiler: &mut Compiler, mut arguments: Vec<Typed>, span: Span) -> Option<Typed> {
        let (owner, stamp, mask) = stamp_of(compiler, &arguments.pop()?)?;
        let mask = mask | if matches!(owner, Owner::Entity(_)) { DirtyMask::CLOCK } else { DirtyMask::AGES };
        Some(Typed::new(
            ValueType::Number,
            compiler.input(Input::Age(owner, stamp), mask, Interval::new(0.0, FAR)),
            span,
        ))
    }
}

/// Where the time of a key's last write is kept, and what reading the key depends on. Only keys that are asked about
/// keep the time.
fn stamp_of(compiler: &mut Compiler, of: &Typed) -> Option<(Owner, u32, DirtyMask)> {
    let Meaning::Key(owner, key) = of.meaning else {
        let fault = Fault::error(of.span, "expected a blackboard key or a field");
        return compiler.report(fault.help("only something that is set has an age, and exists once it is"));
    };
    let (mask, project) = (compiler.summarize(&of.parts[0]).mask, &mut compiler.project);
    let key = if matches!(owner, Owner::Entity(_)) { &mut project.fields[key] } else { &mut project.keys[key] };
    let stamps = &mut project.layouts[key.scope as usize].stamps;
    Some((owner, *key.stamp.get_or_insert_with(|| std::mem::replace(stamps, *stamps + 1)), mask))
}
