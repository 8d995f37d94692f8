//! `same_map`.

use super::function::Function;
use crate::compile::{Compiler, Summary, Typed, keep_operands};
use crate::definitions::Anatomy;
use crate::formula::maths::truth;
use crate::formula::{DirtyMask, Formula, Interval};
use crate::schema::{Field, Schema, Type};
use crate::source::Span;
use crate::store::{FeatureInput, Reader, View};
use crate::value::ValueType;

const THING: Field = Field::required("entity", Type::Formula, "A person or a thing");

pub(crate) struct SameMap;

impl Function for SameMap {
    const SCHEMA: Schema = Schema::in_order(
        "same_map",
        "same_map(entity)",
        &[THING],
        "False if the agent is on one map and the entity on another",
    );

    fn bind(compiler: &mut Compiler, mut arguments: Vec<Typed>, span: Span) -> Option<Typed> {
        let thing = compiler.scalar(arguments.pop()?, ValueType::Entity)?;
        let (operand, read) = keep_operands(compiler, vec![thing], span)?;
        let summary = Summary { mask: read.mask | DirtyMask::ENTITIES, bounds: Interval::UNIT, ..read };
        Some(Typed::new(ValueType::Bool, Formula::read(compiler.slot(SharesMap(operand).into(), summary)), span))
    }
}

/// By the operand that gives the entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SharesMap(u32);

impl FeatureInput for SharesMap {
    fn read(self, reader: &mut Reader) -> f32 {
        let Some(own) = reader.view.profile().map else { return truth(true) };
        let other = reader.view.world.entities.get(reader.operand(self.0)).and_then(|entity| entity.map);
        truth(other.is_none_or(|other| other == own))
    }

    fn describe(self, view: View) -> Option<(String, ValueType)> {
        Some((view.project.call_text(self.0), ValueType::Bool))
            .filter(|(call, _)| call.starts_with(SameMap::SCHEMA.name))
    }

    fn anatomy(&mut self) -> Anatomy<'_> {
        Anatomy::Operands(&mut self.0, 1)
    }
}
