//! Formulas and response curves, evaluated one value or one column at a time.
//!
//! A formula is a flat postfix program over `f32`, so nothing that reads one recurses. Conditions are 0 or 1.
//! What a [`Slot`] holds is up to the module that evaluates the formula.

mod columns;
mod expr;
mod interval;
pub(crate) mod maths;
mod op;
mod operator;
mod program;
mod reduction;
mod routine;
mod vectorised;

pub(crate) use columns::{LANES, Lanes, Operand};
pub(crate) use expr::{DirtyMask, Expr, FAR, ValueExpr};
pub(crate) use interval::Interval;
pub(crate) use op::{Op, Slot};
pub(crate) use operator::{Binary, Ternary, Unary};
pub(crate) use program::Formula;
pub(crate) use reduction::{Members, Reduction};
pub(crate) use routine::{Inputs, Origin};
