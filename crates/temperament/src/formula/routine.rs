//! A formula as steps over registers, which is the fastest way to read it for one agent.
//!
//! Named values are written out, and whatever occurs twice is worked out once. It is a cache: it gives the same bits as
//! the postfix form, which it falls back on wherever a warning is due.

use super::maths::through_points;
use super::{Binary, Op, Slot, Ternary, Unary};

/// The most operations that one routine is made from. A longer formula reads its named values one by one.
const MOST_OPERATIONS: usize = 1024;
/// Named values that lie deeper than this are read and not written out, which bounds the recursion.
const DEEPEST: usize = 12;
type Register = u8;

/// What a slot holds, as far as a routine can make use of that.
pub(crate) enum Origin<'f> {
    Column(u32),
    /// A column of the entity that another slot holds.
    Field(Slot, u32),
    /// The result of these operations, or 0 with a warning if that is not finite.
    Value(&'f [Op]),
    Other,
}

/// The reading of each kind of [`Origin`].
pub(crate) trait Inputs {
    fn column(&self, column: u32) -> f32;
    fn field(&self, holder: f32, column: u32) -> f32;
    fn other(&mut self, slot: Slot) -> f32;
}

/// Gives the common operators a step each, so that they take one jump and not two.
macro_rules! steps {
    ($($kind:ident $operands:tt: $($name:ident)*;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        enum Action {
            $($($name,)*)*
            Unary(Unary),
            Binary(Binary),
            Ternary(Ternary),
            Field(u32),
            Read(Slot),
            /// By the position and the number of its operands in `lists`.
            Points(u16, u16),
            /// Ends the routine unless its operand is finite.
            Check,
        }

        impl Action {
            fn of(op: Op) -> Option<Self> {
                Some(match op {
                    $($(Op::$kind($kind::$name) => Self::$name,)*)*
                    Op::Unary(operator) => Self::Unary(operator),
                    Op::Binary(operator) => Self::Binary(operator),
                    Op::Ternary(operator) => Self::Ternary(operator),
                    Op::Constant(_) | Op::Read(_) | Op::Points(_) => return None,
                })
            }

            /// For an operator.
            #[inline(always)]
            fn apply(self, operand: impl Fn(usize) -> f32) -> Result<f32, Self> {
                Ok(match self {
                    $($(Self::$name => steps!(@apply $kind::$name, operand, $operands),)*)*
                    other => return Err(other),
                })
            }
        }
    };
    (@apply $operator:expr, $operand:ident, ($($index:literal)*)) => { $operator.apply($($operand($index)),*) };
}

steps! {
    Unary (0): Not Square Sqrt Strict Negate Abs;
    Binary (0 1): Add Subtract Multiply Divide Min Max Less LessOrEqual Greater GreaterOrEqual Equal NotEqual And Or;
    Ternary (0 1 2): If Clamp Lerp Consider LinearCurve;
}

#[derive(Clone, Copy, Debug)]
struct Step {
    action: Action,
    operands: [Register; 3],
    into: Register,
}

#[derive(Debug, Default)]
pub(crate) struct Routine {
    constants: Vec<(Register, f32)>,
    /// Loaded before any step, so that the processor waits for them all at once.
    columns: Vec<(Register, u32)>,
    steps: Vec<Step>,
    lists: Vec<Register>,
    registers: usize,
    result: Register,
    /// Whether any named value is written out in it.
    pub has_values: bool,
}

impl Routine {
    /// `None` if it would be too long. Takes the operations that it has gone through from `allowance`.
    pub(super) fn of<'f>(ops: &[Op], origin: &dyn Fn(Slot) -> Origin<'f>, allowance: &mut usize) -> Option<Self> {
        let most = MOST_OPERATIONS.min(*allowance);
        let mut builder = Builder { routine: Self::default(), origin, slots: Vec::new(), left: most };
        let result = builder.formula(ops, 0);
        *allowance -= most - builder.left;
        Some(Self { result: result?, ..builder.routine })
    }

    /// About how much memory it takes.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>()
            + 8 * (self.constants.capacity() + self.columns.capacity())
            + size_of::<Step>() * self.steps.capacity()
    }

    /// `None` if one of its named values is not finite.
    #[inline]
    pub(crate) fn run(&self, inputs: &mut impl Inputs) -> Option<f32> {
        // Clearing all 256 registers would take longer than a short routine does.
        match self.registers {
            0..=16 => self.run_in::<16>(inputs),
            17..=64 => self.run_in::<64>(inputs),
            _ => self.run_in::<256>(inputs),
        }
    }

    #[inline(never)]
    fn run_in<const N: usize>(&self, inputs: &mut impl Inputs) -> Option<f32> {
        let (mut registers, at) = ([0.0; N], |register: Register| usize::from(register) % N);
        for &(register, column) in &self.columns {
            registers[at(register)] = inputs.column(column);
        }
        for &(register, value) in &self.constants {
            registers[at(register)] = value;
        }
        for step in &self.steps {
            let operand = |index: usize| registers[at(step.operands[index])];
            registers[at(step.into)] = match step.action.apply(operand) {
                Ok(result) => result,
                Err(Action::Field(column)) => inputs.field(operand(0), column),
                Err(Action::Read(slot)) => inputs.other(slot),
                Err(Action::Check) => Some(operand(0)).filter(|value| value.is_finite())?,
                Err(rare) => self.apply_rare(rare, step.operands, &registers),
            };
        }
        Some(registers[at(self.result)])
    }

    #[inline(never)]
    fn apply_rare(&self, action: Action, operands: [Register; 3], registers: &[f32]) -> f32 {
        let value = |register: Register| registers[usize::from(register)];
        let [a, b, c] = operands.map(value);
        match action {
            Action::Unary(operator) => operator.apply(a),
            Action::Binary(operator) => operator.apply(a, b),
            Action::Ternary(operator) => operator.apply(a, b, c),
            Action::Points(first, count) => {
                let list = &self.lists[usize::from(first)..][..usize::from(count)];
                through_points(a, list.len() / 2, |index| (value(list[2 * index]), value(list[2 * index + 1])))
            }
            _ => unreachable!("every other action has an arm of its own"),
        }
    }
}

struct Builder<'b, 'f> {
    routine: Routine,
    origin: &'b dyn Fn(Slot) -> Origin<'f>,
    slots: Vec<(Slot, Register)>,
    /// How many more operations it may go through.
    left: usize,
}

impl Builder<'_, '_> {
    fn formula(&mut self, ops: &[Op], depth: usize) -> Option<Register> {
        self.left = self.left.checked_sub(ops.len())?;
        let mut stack = Vec::new();
        for &op in ops {
            let first = stack.len() - op.operands();
            let result = match (op, &stack[first..]) {
                (Op::Constant(value), _) => self.constant(value)?,
                (Op::Read(slot), _) => self.slot(slot, depth)?,
                (Op::Points(_), [input, points @ ..]) => {
                    let action = Action::Points(self.routine.lists.len() as u16, points.len() as u16);
                    self.routine.lists.extend(points);
                    self.step(action, &[*input])?
                }
                (_, operands) => self.step(Action::of(op)?, operands)?,
            };
            stack.truncate(first);
            stack.push(result);
        }
        stack.pop()
    }

    fn new_register(&mut self) -> Option<Register> {
        self.routine.registers += 1;
        Register::try_from(self.routine.registers - 1).ok()
    }

    fn constant(&mut self, value: f32) -> Option<Register> {
        let known = self.routine.constants.iter().find(|(_, known)| known.to_bits() == value.to_bits());
        known.map(|&(register, _)| register).or_else(|| {
            let register = self.new_register()?;
            self.routine.constants.push((register, value));
            Some(register)
        })
    }

    fn slot(&mut self, slot: Slot, depth: usize) -> Option<Register> {
        if let Some(&(_, register)) = self.slots.iter().find(|(known, _)| *known == slot) {
            return Some(register);
        }
        let origin = (self.origin)(slot);
        self.routine.has_values |= matches!(origin, Origin::Value(_));
        let register = match origin {
            Origin::Column(column) => {
                let register = self.new_register()?;
                self.routine.columns.push((register, column));
                register
            }
            Origin::Field(holder, column) if depth < DEEPEST => {
                let holder = self.slot(holder, depth + 1)?;
                self.step(Action::Field(column), &[holder])?
            }
            Origin::Value(ops) if depth < DEEPEST => {
                let result = self.formula(ops, depth + 1)?;

                if !ops.last().is_some_and(|op| op.gives_condition()) {
                    self.routine.steps.push(Step { action: Action::Check, operands: [result; 3], into: result });
                }
                result
            }
            _ => self.step(Action::Read(slot), &[])?,
        };
        self.slots.push((slot, register));
        Some(register)
    }

    fn step(&mut self, action: Action, given: &[Register]) -> Option<Register> {
        let operands = std::array::from_fn(|index| given.get(index).copied().unwrap_or(0));
        let known = self.routine.steps.iter().find(|step| step.operands == operands && step.action == action);
        known.map(|step| step.into).or_else(|| {
            let into = self.new_register()?;
            self.routine.steps.push(Step { action, operands, into });
            Some(into)
        })
    }
}
