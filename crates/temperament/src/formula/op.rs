//! The instructions of a formula.

use super::{Binary, Ternary, Unary};

/// An input of a formula. The module that evaluates the formula decides what each one holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Slot(pub u32);

impl Slot {
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// One instruction. Its `Debug` text is hashed into the fingerprints of step costs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Op {
    Constant(f32),
    Read(Slot),
    Unary(Unary),
    Binary(Binary),
    Ternary(Ternary),
    /// The `Points` curve: takes the input, then x and y of this many points.
    Points(u32),
}

impl Op {
    /// Whether its result is always 0 or 1.
    pub(crate) fn gives_condition(self) -> bool {
        use Binary::{And, Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual, Or};
        matches!(
            self,
            Op::Unary(Unary::Not)
                | Op::Binary(And | Or | Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
        )
    }

    pub(crate) fn operands(self) -> usize {
        match self {
            Op::Constant(_) | Op::Read(_) => 0,
            Op::Unary(_) => 1,
            Op::Binary(_) => 2,
            Op::Ternary(_) => 3,
            Op::Points(count) => 1 + 2 * count as usize,
        }
    }
}
