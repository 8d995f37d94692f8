//! A condition as tests of a flowchart. Comparisons of the agent's own keys need no formula to be evaluated.

use std::collections::HashMap;

use crate::definitions::{Column, Flowchart, Input, Jump, Project, Test};
use crate::formula::{Binary, DirtyMask, Expr, Formula, Op, Slot, Unary};

/// A condition with more operators than this, named values included, stays a formula.
const MOST_OPS: usize = 48;

enum Logic {
    Within { column: u32, low: f32, high: f32 },
    Not(Box<Logic>),
    And(Box<[Logic; 2]>),
    Or(Box<[Logic; 2]>),
}

/// A part of a formula.
enum Part {
    Constant(f32),
    Read(Slot),
    Logic(Logic),
}

struct Splitter<'a> {
    project: &'a Project,
    ops_left: usize,
}

impl Splitter<'_> {
    fn formula(&mut self, formula: &Formula) -> Option<Logic> {
        self.ops_left = self.ops_left.checked_sub(formula.ops().len())?;
        let whole = formula.fold(|op, mut operands: std::vec::Drain<'_, Option<Part>>| {
            let mut next = || operands.next().flatten();
            Some(match op {
                Op::Constant(value) => Part::Constant(value),
                Op::Read(slot) => Part::Read(slot),
                Op::Unary(Unary::Not) => Part::Logic(Logic::Not(Box::new(self.logic(next()?)?))),
                Op::Binary(operator) => Part::Logic(self.binary(operator, next()?, next()?)?),
                _ => return None,
            })
        });
        self.logic(whole?)
    }

    fn logic(&mut self, part: Part) -> Option<Logic> {
        match part {
            Part::Logic(logic) => Some(logic),
            Part::Constant(_) => None,
            Part::Read(slot) => match self.project.inputs[slot.index()] {
                Input::Derived(derived) => self.formula(&self.project.derived[derived as usize].formula),
                _ => self.binary(Binary::NotEqual, part, Part::Constant(0.0)),
            },
        }
    }

    fn binary(&mut self, operator: Binary, left: Part, right: Part) -> Option<Logic> {
        if let Binary::And | Binary::Or = operator {
            let sides = Box::new([self.logic(left)?, self.logic(right)?]);
            return Some(if operator == Binary::And { Logic::And(sides) } else { Logic::Or(sides) });
        }
        let (Part::Read(slot), Part::Constant(limit)) = (left, right) else { return None };
        let Input::Own(column) = self.project.inputs[slot.index()] else { return None };
        // A column is never NaN, so what is not at least the limit is less than it.
        let (low, high, is_outside) = match operator {
            _ if limit.is_nan() => return None,
            Binary::GreaterOrEqual | Binary::Less => (limit, f32::INFINITY, operator == Binary::Less),
            Binary::LessOrEqual | Binary::Greater => (f32::NEG_INFINITY, limit, operator == Binary::Greater),
            Binary::Equal | Binary::NotEqual => (limit, limit, operator == Binary::NotEqual),
            _ => return None,
        };
        let within = Logic::Within { column, low, high };
        Some(if is_outside { Logic::Not(Box::new(within)) } else { within })
    }
}

/// The position of each condition among a flowchart's formulas, by its address. Many tests ask the same one.
pub(crate) type Copies = HashMap<*const Expr, u32>;

impl Flowchart {
    pub(crate) fn add_condition(
        &mut self,
        project: &Project,
        copies: &mut Copies,
        (condition, column): (&Expr, Column),
        no: Jump,
        yes: Jump,
    ) -> Jump {
        if condition.mask.overlaps(DirtyMask::SEARCH) {
            return Jump::WALK;
        }
        match (Splitter { project, ops_left: MOST_OPS }).formula(&condition.formula) {
            Some(logic) => self.add_logic(&logic, condition.mask, no, yes),
            None => {
                let formula = *copies.entry(std::ptr::from_ref(condition)).or_insert_with(|| {
                    self.formulas.push((condition.formula.clone(), column));
                    self.formulas.len() as u32 - 1
                });
                self.add_test(Test::of_kind(Test::NO_COLUMN, formula, condition.mask, [no, yes]))
            }
        }
    }

    fn add_logic(&mut self, logic: &Logic, mask: DirtyMask, no: Jump, yes: Jump) -> Jump {
        match logic {
            &Logic::Within { column, low, high } => {
                self.add_test(Test { column, low, high, formula: 0, mask, next: [no, yes] })
            }
            Logic::Not(inner) => self.add_logic(inner, mask, yes, no),
            Logic::And(sides) => {
                let second = self.add_logic(&sides[1], mask, no, yes);
                self.add_logic(&sides[0], mask, no, second)
            }
            Logic::Or(sides) => {
                let second = self.add_logic(&sides[1], mask, no, yes);
                self.add_logic(&sides[0], mask, second, yes)
            }
        }
    }
}
