//! A compiled formula: building one, evaluating it for one agent, and taking it apart.

use std::fmt;
use std::sync::Arc;

use super::maths::through_points;
use super::routine::{Origin, Routine};
use super::{Binary, Op, Slot, Ternary, Unary};

/// Formulas that need no more stack than this are evaluated without allocating.
const INLINE_STACK: usize = 24;

#[derive(Clone)]
pub(crate) struct Formula {
    ops: Vec<Op>,
    stack_depth: usize,
    /// Any change to `ops` drops it.
    routine: Option<Arc<Routine>>,
}

/// Equal formulas print the same, with a routine or without.
impl fmt::Debug for Formula {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.ops.fmt(formatter)
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.ops == other.ops
    }
}

impl Formula {
    /// With the spare room of a list that has grown.
    pub(crate) const BYTES_PER_OPERATION: usize = 12;

    pub(crate) fn constant(value: f32) -> Self {
        Self { ops: vec![Op::Constant(value)], stack_depth: 1, routine: None }
    }

    pub(crate) fn read(slot: Slot) -> Self {
        Self { ops: vec![Op::Read(slot)], stack_depth: 1, routine: None }
    }

    /// About how much memory it takes.
    pub(crate) fn bytes(&self) -> usize {
        64 + Self::BYTES_PER_OPERATION * self.ops.len()
    }

    /// Applies `op` to this formula and `others`, folding constants. Costs the length of `others` only.
    pub(crate) fn apply(mut self, op: Op, others: &[&Formula]) -> Self {
        debug_assert_eq!(op.operands(), others.len() + 1);
        let all_constant = self.as_constant().is_some() && others.iter().all(|other| other.as_constant().is_some());
        for (below, other) in others.iter().enumerate() {
            self.stack_depth = self.stack_depth.max(below + 1 + other.stack_depth);
            self.ops.extend_from_slice(&other.ops);
        }
        self.ops.push(op);
        self.routine = None;
        if all_constant { Self::constant(self.evaluate(|_| 0.0)) } else { self }
    }

    pub(crate) fn unary(self, operator: Unary) -> Self {
        self.apply(Op::Unary(operator), &[])
    }

    pub(crate) fn binary(self, operator: Binary, right: &Formula) -> Self {
        self.apply(Op::Binary(operator), &[right])
    }

    /// Like [`binary`](Self::binary), but two constants stay apart.
    pub(crate) fn unfolded(mut self, operator: Binary, right: &Formula) -> Self {
        self.stack_depth = self.stack_depth.max(1 + right.stack_depth);
        self.ops.extend_from_slice(&right.ops);
        self.ops.push(Op::Binary(operator));
        self.routine = None;
        self
    }

    pub(crate) fn ternary(self, operator: Ternary, second: &Formula, third: &Formula) -> Self {
        self.apply(Op::Ternary(operator), &[second, third])
    }

    /// The value of the first case whose test holds. Nesting the `If`s one by one would copy the rest at each case.
    pub(crate) fn first_that_holds(mut cases: Vec<(Formula, Formula)>, mut otherwise: Formula) -> Self {
        let is_constant = |formula: &Formula| formula.as_constant().is_some();
        while let Some((test, value)) =
            cases.pop_if(|(test, value)| [&*test, &*value, &otherwise].into_iter().all(is_constant))
        {
            otherwise = test.ternary(Ternary::If, &value, &otherwise);
        }
        let mut whole = Self { ops: Vec::new(), stack_depth: 0, routine: None };
        for (below, part) in cases.iter().flat_map(|(test, value)| [test, value]).chain([&otherwise]).enumerate() {
            whole.stack_depth = whole.stack_depth.max(below + part.stack_depth);
            whole.ops.extend_from_slice(&part.ops);
        }
        whole.ops.extend(cases.iter().map(|_| Op::Ternary(Ternary::If)));
        whole
    }

    /// Adds a routine, if that is faster and `allowance` has the operations for it.
    pub(crate) fn with_routine<'f>(mut self, origin: &dyn Fn(Slot) -> Origin<'f>, allowance: &mut usize) -> Self {
        let is_short = matches!(self.ops[..], [_] | [Op::Read(_), Op::Constant(_), Op::Binary(_)]);
        if !is_short && self.routine.is_none() {
            self.routine = Routine::of(&self.ops, origin, allowance).map(Arc::new);
        }
        self
    }

    #[inline(always)]
    pub(crate) fn routine(&self) -> Option<&Routine> {
        self.routine.as_deref()
    }

    pub(crate) fn ops(&self) -> &[Op] {
        &self.ops
    }

    pub(crate) fn as_constant(&self) -> Option<f32> {
        match self.ops[..] {
            [Op::Constant(value)] => Some(value),
            _ => None,
        }
    }

    /// Every slot read, in order and with repeats.
    pub(crate) fn slots(&self) -> impl Iterator<Item = Slot> + '_ {
        self.ops.iter().filter_map(|op| match op {
            Op::Read(slot) => Some(*slot),
            _ => None,
        })
    }

    /// The raw result, which may be NaN or infinite.
    #[inline(always)]
    pub(crate) fn evaluate(&self, mut read: impl FnMut(Slot) -> f32) -> f32 {
        match self.ops[..] {
            [Op::Constant(value)] => value,
            [Op::Read(slot)] => read(slot),
            [Op::Read(slot), Op::Constant(value), Op::Binary(operator)] => operator.apply(read(slot), value),
            _ => self.evaluate_postfix(&mut read),
        }
    }

    #[inline(never)]
    fn evaluate_postfix(&self, read: &mut impl FnMut(Slot) -> f32) -> f32 {
        let (mut inline, mut deep) = ([0.0; INLINE_STACK], Vec::new());
        let stack = if self.stack_depth <= INLINE_STACK {
            &mut inline[..]
        } else {
            deep.resize(self.stack_depth, 0.0);
            &mut deep
        };
        // The top of the stack stays in a register; `stack[0]` is never read.
        let (mut top, mut len) = (0.0, 0);
        for op in &self.ops {
            match *op {
                Op::Constant(value) => {
                    stack[len] = std::mem::replace(&mut top, value);
                    len += 1;
                }
                Op::Read(slot) => {
                    stack[len] = std::mem::replace(&mut top, read(slot));
                    len += 1;
                }
                Op::Unary(operator) => top = operator.apply(top),
                Op::Binary(operator) => {
                    len -= 1;
                    top = operator.apply(stack[len], top);
                }
                Op::Ternary(operator) => {
                    len -= 2;
                    top = operator.apply(stack[len], stack[len + 1], top);
                }
                Op::Points(count) => {
                    let count = count as usize;
                    len -= 2 * count;
                    let y = |index| if index + 1 == count { top } else { stack[len + 2 + 2 * index] };
                    top = through_points(stack[len], count, |index| (stack[len + 1 + 2 * index], y(index)));
                }
            }
        }
        top
    }

    /// Computes something other than a number from the leaves up: `step` gets each op with its operands' results.
    pub(crate) fn fold<T>(&self, mut step: impl FnMut(Op, std::vec::Drain<'_, T>) -> T) -> T {
        let mut stack = Vec::with_capacity(self.stack_depth);
        for &op in &self.ops {
            let first = stack.len() - op.operands();
            let result = step(op, stack.drain(first..));
            stack.push(result);
        }
        stack.pop().expect("a formula has at least one op")
    }

    /// This formula with each slot replaced by another formula, and constants folded again.
    pub(crate) fn substitute(&self, mut replacement: impl FnMut(Slot) -> Formula) -> Formula {
        self.fold(|op, mut operands: std::vec::Drain<'_, Formula>| match (op, operands.next()) {
            (Op::Read(slot), _) => replacement(slot),
            (Op::Constant(value), _) => Formula::constant(value),
            (_, first) => {
                let first = first.expect("an operator has operands");
                first.apply(op, &operands.as_slice().iter().collect::<Vec<_>>())
            }
        })
    }
}
