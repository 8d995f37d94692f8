//! Functions of positions.

use super::function::{Function, numbers};
use crate::compile::{Compiler, Meaning, Typed, distance_or};
use crate::definitions::Project;
use crate::formula::{FAR, Formula};
use crate::schema::{Field, Schema, Type};
use crate::source::Span;
use crate::value::ValueType;

const X: Field = Field::required("x", Type::NUMBER, "The first coordinate");
const Y: Field = Field::required("y", Type::NUMBER, "The second coordinate");
const Z: Field = Field::number("z", Type::NUMBER, 0.0, "The third coordinate");
const A: Field = Field::required("a", Type::Position, "One end");
const B: Field = Field::optional("b", Type::Position, "The other end. Without it, where the agent is.");

pub(crate) struct Point;

impl Function for Point {
    const SCHEMA: Schema = Schema::in_order("point", "point(x, y)", &[X, Y, Z], "A position from its coordinates");

    fn bind(compiler: &mut Compiler, arguments: Vec<Typed>, span: Span) -> Option<Typed> {
        let mut parts = numbers(compiler, arguments)?;
        parts.resize(3, Formula::constant(Z.default_number()));
        // The last part of a position says that it exists.
        parts.push(Formula::constant(1.0));
        Some(Typed { value_type: ValueType::Position, parts, span, meaning: Meaning::Computed })
    }
}

pub(crate) struct Distance;

impl Function for Distance {
    const SCHEMA: Schema = Schema::in_order(
        "distance",
        "distance(a, b)",
        &[A, B],
        "The straight-line distance, or 1e9 if an end is missing",
    );

    fn bind(compiler: &mut Compiler, mut arguments: Vec<Typed>, span: Span) -> Option<Typed> {
        let to = arguments.pop()?;
        let from = arguments.pop().or_else(|| compiler.read_key(Project::POSITION, span))?;
        Some(Typed::new(ValueType::Number, distance_or(compiler, from, to, FAR)?, span))
    }
}
