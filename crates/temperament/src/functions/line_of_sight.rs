//! `can_see`.

use super::function::Function;
use crate::compile::{Compiler, Summary, Typed, keep_operands};
use crate::definitions::{Anatomy, Project, Warning};
use crate::formula::maths::truth;
use crate::formula::{DirtyMask, Formula, Interval};
use crate::schema::{Field, Schema, Type};
use crate::source::Span;
use crate::store::{FeatureInput, Reader, View};
use crate::value::ValueType;

const A: Field = Field::required("a", Type::Position, "One end");
const B: Field = Field::optional("b", Type::Position, "The other end. Without it, where the agent is.");

pub(crate) struct CanSee;

impl Function for CanSee {
    const SCHEMA: Schema = Schema::in_order(
        "can_see",
        "can_see(a, b)",
        &[A, B],
        "Whether no blocked cell of the agent's map lies between two points. False if an end is missing.",
    );

    fn bind(compiler: &mut Compiler, mut arguments: Vec<Typed>, span: Span) -> Option<Typed> {
        if arguments.len() == 1 {
            arguments.push(compiler.read_key(Project::POSITION, span)?);
        }
        let ends: Vec<_> = arguments.into_iter().map(|end| compiler.convert(end, ValueType::Position)).collect();
        let parts = ends.into_iter().collect::<Option<Vec<_>>>()?.into_iter().flat_map(|end| end.parts).collect();
        let (first, read) = keep_operands(compiler, parts, span)?;
        let summary = Summary { mask: read.mask | DirtyMask::WALLS, bounds: Interval::UNIT, ..read };
        Some(Typed::new(ValueType::Bool, Formula::read(compiler.slot(ClearLine(first).into(), summary)), span))
    }
}

/// By the first of the eight operands that are its ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ClearLine(u32);

impl FeatureInput for ClearLine {
    fn anatomy(&mut self) -> Anatomy<'_> {
        Anatomy::Operands(&mut self.0, 8)
    }

    fn read(self, reader: &mut Reader) -> f32 {
        let Some((a, b)) = reader.position_operand(self.0).zip(reader.position_operand(self.0 + 4)) else { return 0.0 };
        let view = reader.view;
        if view.profile().game_rays && view.map().is_none() {
            reader.warn(Warning::NoMapToSeeOn(view.project.operands[self.0 as usize].span));
        }
        truth(view.map().is_none_or(|map| map.first_obstacle(a, b).is_none()))
    }

    fn describe(self, view: View) -> Option<(String, ValueType)> {
        Some((view.project.call_text(self.0), ValueType::Bool))
    }
}
