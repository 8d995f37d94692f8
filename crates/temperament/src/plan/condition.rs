//! Splits a condition into literals, which bit masks can test, and the rest, which needs a formula.

use super::{DomainSpec, FactKind};
use crate::formula::{Binary, Formula, Op, Slot, Unary};

/// A boolean fact with a value. For a numeric fact, either literal stands for "the fact changes".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Literal {
    pub fact: usize,
    pub value: bool,
}

impl Literal {
    /// A dense index below twice the number of facts. The two literals of a fact differ only in the lowest bit.
    pub(super) fn index(self) -> usize {
        2 * self.fact + usize::from(self.value)
    }

    pub(super) fn both(fact: usize) -> [Self; 2] {
        [true, false].map(|value| Self { fact, value })
    }

    fn of(formula: &Formula, facts: &[FactKind]) -> Option<Self> {
        let mut slots = formula.slots();
        let fact = slots.next()?.index();
        if facts.get(fact) != Some(&FactKind::Bool) || slots.any(|slot| slot.index() != fact) {
            return None;
        }
        let [if_false, if_true] = [0.0, 1.0].map(|value| formula.evaluate(|_| value) != 0.0);
        (if_false != if_true).then_some(Self { fact, value: if_true })
    }
}

/// A part of a test with no `and` or `or` at its top. A test cannot start to hold unless one of its parts does.
#[derive(Clone, Debug)]
pub(super) struct Part {
    pub formula: Formula,
    /// The part can turn from false to true only when an action achieves one of these literals.
    pub supporters: Vec<Literal>,
}

/// A conjunct that is not a literal.
#[derive(Clone, Debug)]
pub(super) struct Test {
    pub formula: Formula,
    pub parts: Vec<Part>,
}

impl Test {
    fn new(formula: Formula, facts: &[FactKind]) -> Self {
        let part = |formula: Formula| {
            let supporters = match Literal::of(&formula, facts) {
                Some(literal) => vec![literal],
                None => literals_read(&formula, facts.len()).collect(),
            };
            Part { formula, supporters }
        };
        Self { parts: split(&formula, true).into_iter().map(part).collect(), formula }
    }

    pub(super) fn supporters(&self) -> impl Iterator<Item = Literal> + '_ {
        self.parts.iter().flat_map(|part| part.supporters.iter().copied())
    }
}

/// Both literals of every fact that the formula reads.
pub(super) fn literals_read(formula: &Formula, facts: usize) -> impl Iterator<Item = Literal> + '_ {
    formula.slots().map(|slot| slot.index()).filter(move |&slot| slot < facts).flat_map(Literal::both)
}

/// A conjunction.
#[derive(Clone, Debug, Default)]
pub(super) struct Condition {
    /// Sorted, and at most one for each fact.
    pub literals: Vec<Literal>,
    /// Conjuncts that read facts.
    pub tests: Vec<Test>,
    /// Conjuncts that read only the query's constants, so that no action can change their result.
    pub static_tests: Vec<Formula>,
}

impl Condition {
    pub(super) fn new(formula: &Formula, spec: &DomainSpec) -> Self {
        let mut condition = Self::default();
        for conjunct in split(formula, false) {
            if let Some(literal) = Literal::of(&conjunct, &spec.facts) {
                condition.literals.push(literal);
            } else if spec.reads_facts(&conjunct) {
                condition.tests.push(Test::new(conjunct, &spec.facts));
            } else if conjunct.as_constant().is_none_or(|value| value == 0.0) {
                condition.static_tests.push(conjunct);
            }
        }
        condition.literals.sort_unstable();
        condition.literals.dedup();
        if condition.literals.windows(2).any(|pair| pair[0].fact == pair[1].fact) {
            condition.literals.dedup_by_key(|literal| literal.fact);
            condition.static_tests.push(Formula::constant(0.0));
        }
        condition
    }

    #[inline(always)]
    pub(super) fn static_tests_hold(&self, values: &[f32]) -> bool {
        self.static_tests.is_empty()
            || self.static_tests.iter().all(|static_test| static_test.evaluate(|slot| values[slot.index()]) != 0.0)
    }
}

/// The conditions that must all hold for this one to.
pub(crate) fn conjuncts(condition: &Formula) -> Vec<Formula> {
    split(condition, false)
}

/// The operands of the `and`s at the top of a formula, and of the `or`s too if asked, with each `not` pushed down.
fn split(formula: &Formula, through_or: bool) -> Vec<Formula> {
    let ops = formula.ops();
    let starts = starts(ops);
    let mut operands = Vec::new();
    let mut pending = vec![(ops.len() - 1, false)];
    while let Some((end, negated)) = pending.pop() {
        match ops[end] {
            Op::Unary(Unary::Not) => pending.push((end - 1, !negated)),
            // A named condition is inlined under this, and a condition is always finite.
            Op::Unary(Unary::Finite) if ops[end - 1].gives_condition() => pending.push((end - 1, negated)),
            Op::Binary(join @ (Binary::And | Binary::Or)) if through_or || (join == Binary::Or) == negated => {
                pending.extend([(end - 1, negated), (starts[end - 1] - 1, negated)]);
            }
            _ => {
                let operand = assemble(&ops[starts[end]..=end]);
                operands.push(if negated { operand.unary(Unary::Not) } else { operand });
            }
        }
    }
    operands
}

/// Matches a formula as `fact <operator> operand`, where the operand reads no fact. Swaps the sides if need be.
pub(super) fn fact_against_constant(spec: &DomainSpec, formula: &Formula, fact: usize) -> Option<(Binary, Formula)> {
    let (&Op::Binary(operator), operands) = formula.ops().split_last()? else { return None };
    let (left, right) = operands.split_at(*starts(operands).last()?);
    let the_fact = [Op::Read(Slot(fact as u32))];
    let (operator, other) = match operator {
        _ if left == the_fact => (operator, right),
        _ if right != the_fact => return None,
        Binary::Add | Binary::Equal => (operator, left),
        Binary::Less => (Binary::Greater, left),
        Binary::LessOrEqual => (Binary::GreaterOrEqual, left),
        Binary::Greater => (Binary::Less, left),
        Binary::GreaterOrEqual => (Binary::LessOrEqual, left),
        _ => return None,
    };
    let other = assemble(other);
    (!spec.reads_facts(&other)).then_some((operator, other))
}

/// For each op of a postfix program, the index of the first op of the subexpression that it ends.
fn starts(ops: &[Op]) -> Vec<usize> {
    let mut starts: Vec<usize> = Vec::with_capacity(ops.len());
    for (end, op) in ops.iter().enumerate() {
        starts.push((0..op.operands()).fold(end, |start, _| starts[start - 1]));
    }
    starts
}

fn assemble(ops: &[Op]) -> Formula {
    let mut stack: Vec<Formula> = Vec::new();
    for &op in ops {
        let formula = match op {
            Op::Constant(value) => Formula::constant(value),
            Op::Read(slot) => Formula::read(slot),
            _ => {
                let others = stack.split_off(stack.len() + 1 - op.operands());
                let first = stack.pop().expect("an operator has operands");
                first.apply(op, &others.iter().collect::<Vec<_>>())
            }
        };
        stack.push(formula);
    }
    stack.pop().expect("an operand has at least one op")
}
