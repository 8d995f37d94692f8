//! Arithmetic on positions. A result is nothing if a position in it is.

use super::compiler::Compiler;
use super::typed::{Meaning, Typed};
use crate::formula::{Binary, Formula, Ternary, Unary};
use crate::source::Span;
use crate::value::ValueType;

/// A position, an entity or a place, in parts that are cheap to repeat.
pub(crate) fn vector(compiler: &mut Compiler, typed: Typed) -> Option<Vec<Formula>> {
    let Typed { parts, span, .. } = compiler.convert(typed, ValueType::Position)?;
    parts.into_iter().map(|part| repeatable(compiler, part, span)).collect()
}

/// The formula as one operation, so that a function can repeat it without growing.
pub(crate) fn repeatable(compiler: &mut Compiler, formula: Formula, span: Span) -> Option<Formula> {
    if formula.ops().len() == 1 { Some(formula) } else { compiler.derive(formula, span).map(Formula::read) }
}

pub(crate) fn position_if(exists: Formula, axis: impl Fn(usize) -> Formula, span: Span) -> Typed {
    let part = |index| match exists.as_constant() {
        Some(1.0) => axis(index),
        _ => exists.clone().ternary(Ternary::If, &axis(index), &Formula::constant(0.0)),
    };
    let parts = (0..3).map(part).chain([exists.clone()]).collect();
    Typed { value_type: ValueType::Position, parts, span, meaning: Meaning::Computed }
}

/// Whether the operator makes a position of operands of these types.
pub(super) fn gives_position(operator: Binary, left: ValueType, right: ValueType) -> bool {
    use ValueType::{Entity, Number, Position};
    matches!(
        (operator, left, right),
        (Binary::Add | Binary::Subtract, Position | Entity, Position | Entity)
            | (Binary::Multiply | Binary::Divide, Position, Number)
            | (Binary::Multiply, Number, Position)
    )
}

pub(super) fn combine(
    compiler: &mut Compiler,
    operator: Binary,
    left: Typed,
    right: Typed,
    span: Span,
) -> Option<Typed> {
    let (left, right) = if left.value_type == ValueType::Number { (right, left) } else { (left, right) };
    let left = vector(compiler, left)?;
    if right.value_type == ValueType::Number {
        let factor = compiler.scalar(right, ValueType::Number)?;
        let factor = repeatable(compiler, factor, span)?;
        return Some(position_if(left[3].clone(), |axis| left[axis].clone().binary(operator, &factor), span));
    }
    let right = vector(compiler, right)?;
    let both_exist = left[3].clone().binary(Binary::And, &right[3]);
    Some(position_if(both_exist, |axis| left[axis].clone().binary(operator, &right[axis]), span))
}

/// The straight line between two things that stand for positions, or `otherwise` if an end is missing.
pub(crate) fn distance_or(compiler: &mut Compiler, from: Typed, to: Typed, otherwise: f32) -> Option<Formula> {
    let to = compiler.convert(to, ValueType::Position);
    let (from, to) = (compiler.convert(from, ValueType::Position)?.parts, to?.parts);
    let square = |axis: usize| from[axis].clone().binary(Binary::Subtract, &to[axis]).unary(Unary::Square);
    let length = square(0).binary(Binary::Add, &square(1)).binary(Binary::Add, &square(2)).unary(Unary::Sqrt);
    let both_exist = from[3].clone().binary(Binary::And, &to[3]);
    Some(both_exist.ternary(Ternary::If, &length, &Formula::constant(otherwise)))
}
