//! One goal about things and the actions that can matter to it. Each slot of a formula here is one of its terms.

use crate::formula::{Formula, Reduction};
use crate::plan::spec::FactKind;
use crate::value::{ActionIndex, EntityId, GuardIndex};

pub(crate) const MOST_PICKS: usize = 4;
/// The variable after the picks.
pub(crate) const TARGET: usize = MOST_PICKS;

pub(crate) type Picks = [Option<EntityId>; MOST_PICKS];
/// The handle in each variable.
pub(crate) type Bindings = [u32; MOST_PICKS + 1];

#[derive(Clone, Debug)]
pub(crate) enum Term {
    /// A number of the planned state.
    Fact(u32),
    Constant(u32),
    Variable(usize),
    It,
    /// A named value, which counts as 0 where it is not finite.
    Value(Formula),
    Attribute {
        holder: Formula,
        column: u32,
    },
    Length(List),
    Fold {
        reduction: Reduction,
        list: List,
        argument: Formula,
    },
}

#[derive(Clone, Debug)]
pub(crate) enum List {
    Key(u32),
    Field { holder: Formula, index: u32 },
}

/// All of an action's effects read the state before it. One that `adds` does so to whatever the others have left.
#[derive(Clone, Debug)]
pub(crate) enum Effect {
    Fact { fact: u32, kind: FactKind, value: Formula, adds: bool },
    Attribute { holder: Formula, column: u32, kind: FactKind, value: Formula, adds: bool },
    Insert(List, Formula),
    Remove(List, Formula),
    Clear(List),
}

/// A condition with no `and` at its top.
#[derive(Clone, Debug)]
pub(crate) struct Test {
    pub formula: Formula,
    /// Its position among the domain's `wants`.
    pub want: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Source {
    List(List),
    One(Formula),
}

/// The binding of one variable.
#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub variable: usize,
    pub source: Source,
    /// Whether the agent may be its own candidate.
    pub with_self: bool,
    /// The `when` and the `nearest` of a filter of targets.
    pub filter: Option<Formula>,
    pub nearest: Option<Formula>,
    /// What is lacking while there is no candidate, among the domain's `wants`.
    pub want: usize,
    /// The tests that can be made once this variable is bound.
    pub tests: Vec<Test>,
}

#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub parts: [Formula; 4],
    pub within: Formula,
}

#[derive(Clone, Debug)]
pub(crate) struct Claim {
    pub thing: Formula,
    pub pool: Option<GuardIndex>,
    pub amount: Formula,
    pub of: Formula,
}

#[derive(Clone, Debug)]
pub(crate) struct Operator {
    pub action: ActionIndex,
    /// Those that read none of the variables that it chooses.
    pub tests: Vec<Test>,
    pub choices: Vec<Choice>,
    /// How many candidates that serve are enough for each choice, unless no plan is found with them.
    pub most: usize,
    pub cost: Formula,
    pub effects: Vec<Effect>,
    pub place: Option<Place>,
    /// Whether it reserves that place.
    pub keeps_place: bool,
    pub claims: Vec<Claim>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ThingDomain {
    /// A term reads only earlier ones.
    pub terms: Vec<Term>,
    pub operators: Vec<Operator>,
    pub goal: Vec<Test>,
    /// What each test or choice lacks when it fails, in words.
    pub wants: Vec<String>,
    pub facts: usize,
    pub constants: usize,
    /// The first four are the parts of the entity's position.
    pub attributes: usize,
    pub key_lists: usize,
    pub field_lists: usize,
    /// Filled by [`analyse`](Self::analyse), as are the rest.
    pub reads: Vec<Reads>,
    /// For each operator.
    pub writes: Vec<Marks>,
    /// For each fact that only ever moves by constants, its largest fall and its largest rise.
    pub strides: Vec<Option<[f32; 2]>>,
}

/// Two bits for each thing that effects change: one for its becoming 0, and one for any other value. Things may share
/// bits, which only weakens the heuristic.
pub(crate) type Marks = u128;

/// What a term or a formula reads, through all its terms.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reads {
    /// Only of what some effect changes.
    pub marks: Marks,
    /// One bit for each variable.
    pub variables: u8,
}

impl List {
    pub(crate) fn holder(&self) -> Option<&Formula> {
        match self {
            Self::Key(_) => None,
            Self::Field { holder, .. } => Some(holder),
        }
    }
}

impl Term {
    pub(crate) fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let both = match self {
            Self::Fact(_) | Self::Constant(_) | Self::Variable(_) | Self::It => [None, None],
            Self::Value(formula) | Self::Attribute { holder: formula, .. } => [Some(formula), None],
            Self::Length(list) => [list.holder(), None],
            Self::Fold { list, argument, .. } => [list.holder(), Some(argument)],
        };
        both.into_iter().flatten()
    }
}
