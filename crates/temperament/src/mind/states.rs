//! An ordered list of named conditions, as one formula.

use crate::formula::{Binary, Formula, Ternary, Unary};

pub(crate) struct StateRule {
    /// The handle of its name, which is how an agent's column holds it.
    pub name: f32,
    pub when: Formula,
    pub exit: Option<Formula>,
    pub locked: bool,
}

/// The state that follows the one in `held`. Applying it twice changes nothing more.
pub(crate) fn next_state(held: &Formula, rules: &[StateRule]) -> Formula {
    let is_held = |rule: &StateRule| held.clone().binary(Binary::Equal, &Formula::constant(rule.name));
    let first_that_holds = rules.iter().rev().fold(Formula::constant(0.0), |later, rule| {
        let holds = match &rule.exit {
            Some(exit) => {
                is_held(rule).binary(Binary::And, &exit.clone().unary(Unary::Not)).binary(Binary::Or, &rule.when)
            }
            None => rule.when.clone(),
        };
        holds.ternary(Ternary::If, &Formula::constant(rule.name), &later)
    });
    let locked = rules.iter().filter(|rule| rule.locked);
    locked.fold(first_that_holds, |free, rule| is_held(rule).ternary(Ternary::If, held, &free))
}
