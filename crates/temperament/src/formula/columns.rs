//! Evaluating a formula for a whole block of agents at once.

use super::maths::through_points;
use super::{Formula, Op, Slot};

/// Agents in one block. One bit each fits a `u64`.
pub(crate) const LANES: usize = 64;

/// One number for each agent of a block.
pub(crate) type Lanes = [f32; LANES];

/// Reusable working space for [`Formula::evaluate_lanes`].
#[derive(Debug, Default)]
pub(crate) struct ColumnStack(Vec<Lanes>);

impl Formula {
    /// The raw results for a block. Always inlined, so that it takes the caller's vector width.
    #[inline(always)]
    pub(crate) fn evaluate_lanes<'s>(
        &self,
        stack: &'s mut ColumnStack,
        mut read: impl FnMut(Slot, &mut Lanes),
    ) -> &'s Lanes {
        let stack = &mut stack.0;
        if stack.len() < self.stack_depth() {
            stack.resize(self.stack_depth(), [0.0; LANES]);
        }
        let mut len = 0;
        for &op in self.ops() {
            let first = len - op.operands();
            len = first + 1;
            let (result, rest) = stack[first..].split_first_mut().expect("the stack was sized above");
            match op {
                Op::Constant(value) => *result = [value; LANES],
                Op::Read(slot) => read(slot, result),
                Op::Unary(operator) => operator.apply_to_lanes(result),
                Op::Binary(operator) => operator.apply_to_lanes(result, &rest[0]),
                Op::Ternary(operator) => operator.apply_to_lanes(result, &rest[0], &rest[1]),
                Op::Points(count) => {
                    for (lane, x) in result.iter_mut().enumerate() {
                        let point = |index: usize| (rest[2 * index][lane], rest[2 * index + 1][lane]);
                        *x = through_points(*x, count as usize, point);
                    }
                }
            }
        }
        &stack[0]
    }
}
