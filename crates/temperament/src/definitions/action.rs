//! Actions, and the changes that they and other things make to a blackboard.

use std::sync::Arc;

use super::targets::Targets;
use crate::formula::{Expr, ValueExpr};
use crate::value::{ActionIndex, EventIndex, GuardIndex, KeyIndex, Parts, TacticIndex, ValueType};

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub name: Arc<str>,
    pub value_type: ValueType,
    pub default: ValueExpr,
}

impl Parameter {
    /// About how much memory one takes, and so does a copy of its default.
    pub(crate) const BYTES: usize = 192;
}

impl Parameter {
    pub(crate) fn default_parts(&self) -> Parts {
        std::array::from_fn(|part| {
            self.default.parts.get(part).and_then(|expr| expr.formula.as_constant()).unwrap_or(0.0)
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Change {
    Set(ValueExpr),
    /// Back to the default, as if never set.
    Clear,
    /// Puts an entity on a list.
    Add(Expr),
    Remove(Expr),
    /// Adds to a number, whatever that is by then.
    Increase(Expr),
}

impl Change {
    pub(crate) fn formulas(&self) -> &[Expr] {
        match self {
            Self::Set(value) => &value.parts,
            Self::Clear => &[],
            Self::Add(value) | Self::Remove(value) | Self::Increase(value) => std::slice::from_ref(value),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Write {
    /// A key, or with a `holder` a field.
    pub key: KeyIndex,
    pub change: Change,
    /// The entity whose field it changes.
    pub holder: Option<Expr>,
}

impl Write {
    pub(crate) fn formulas(&self) -> impl Iterator<Item = &Expr> {
        self.change.formulas().iter().chain(&self.holder)
    }
}

/// A reservation of a thing, or of a part of one.
#[derive(Clone, Debug)]
pub(crate) struct ShareRule {
    pub thing: Expr,
    /// What its slots or its amount are called. `None` for the whole thing.
    pub pool: Option<GuardIndex>,
    pub amount: Expr,
    /// How much there is for all holders together.
    pub of: Expr,
}

impl ShareRule {
    pub(crate) fn whole(thing: Expr) -> Self {
        Self { thing, pool: None, amount: Expr::constant(1.0), of: Expr::constant(1.0) }
    }

    pub(crate) fn formulas(&self) -> [&Expr; 3] {
        [&self.thing, &self.amount, &self.of]
    }
}

/// What a plan chooses one of an action's parameters from.
#[derive(Clone, Debug)]
pub(crate) struct Pick {
    /// An entity, or the length of a list, which says what list that is.
    pub from: Expr,
    pub is_list: bool,
}

/// What a plan runs for an action in place of a command to the game.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Body {
    Tactic(TacticIndex),
    /// Expanded under each `Plan` node that may need it.
    Tree,
}

#[derive(Clone, Debug)]
pub(crate) struct Action {
    pub instant: bool,
    pub parameters: Vec<Parameter>,
    /// What a plan's step gives them: its limits on manner, and otherwise their defaults.
    pub step_arguments: Vec<ValueExpr>,
    pub needs: Option<Expr>,
    /// Its `while`, which must also hold for it to start.
    pub upkeep: Option<Expr>,
    pub effects: Vec<Write>,
    pub expects: Vec<Write>,
    pub cost: Expr,
    /// A position.
    pub at: Option<ValueExpr>,
    /// How near to `at` will do.
    pub within: Option<Expr>,
    /// Whether a plan keeps others away from `at` during the step.
    pub reserve: bool,
    /// The things that a plan keeps others from during the step.
    pub shares: Vec<ShareRule>,
    /// Whether it can be taken on the spot where `at` is missing.
    pub may_lack_place: bool,
    /// One for each of its first parameters.
    pub picks: Vec<Pick>,
    /// How many candidates a plan considers for its target and for each pick.
    pub most_candidates: usize,
    /// The key that lists its candidate targets, and how many of them a plan considers.
    pub targets: Option<(Targets, usize)>,
    pub body: Option<Body>,
    /// The key that takes the value reported with a success.
    pub result: Option<KeyIndex>,
    /// The key that takes the value reported with a failure.
    pub reason: Option<KeyIndex>,
    /// The events that its agent is told of when it ends.
    pub on_success: Option<EventIndex>,
    pub on_failure: Option<EventIndex>,
}

impl Action {
    /// The position of the built-in `travel` among a project's actions.
    pub(crate) const TRAVEL: ActionIndex = ActionIndex(0);

    /// All that must hold for it to start.
    pub(crate) fn conditions(&self) -> impl Iterator<Item = &Expr> {
        self.needs.iter().chain(&self.upkeep)
    }

    pub(crate) fn plain() -> Self {
        Self {
            instant: false,
            parameters: Vec::new(),
            step_arguments: Vec::new(),
            needs: None,
            upkeep: None,
            effects: Vec::new(),
            expects: Vec::new(),
            cost: Expr::constant(1.0),
            at: None,
            within: None,
            reserve: false,
            shares: Vec::new(),
            may_lack_place: false,
            picks: Vec::new(),
            most_candidates: 0,
            targets: None,
            body: None,
            result: None,
            reason: None,
            on_success: None,
            on_failure: None,
        }
    }

    /// Whether its end can do more than move the tree on.
    pub(crate) fn has_effects(&self) -> bool {
        !self.effects.is_empty() || self.on_success.or(self.on_failure).is_some()
    }

    /// Whether there is nothing to work out while it runs.
    pub(crate) fn is_bare(&self) -> bool {
        self.parameters.is_empty() && self.upkeep.is_none()
    }
}
