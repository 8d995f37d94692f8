//! A checked formula, and what a formula may read where it stands.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use crate::definitions::{Owner, Parameter};
use crate::formula::Formula;
use crate::source::Span;
use crate::syntax::Name;
use crate::value::{EntityId, KeyIndex, Parts, ValueType};

/// What a formula stands for besides its value.
#[derive(Clone, Debug)]
pub(crate) enum Meaning {
    Computed,
    /// A stored key, or a field where the owner is an entity.
    Key(Owner, KeyIndex),
    /// A text written in place, which may name a goal or a place.
    Quoted(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Typed {
    pub value_type: ValueType,
    pub parts: Vec<Formula>,
    pub span: Span,
    pub meaning: Meaning,
}

impl Typed {
    pub(crate) fn new(value_type: ValueType, formula: Formula, span: Span) -> Self {
        Self { value_type, parts: vec![formula], span, meaning: Meaning::Computed }
    }

    pub(crate) fn constant(value_type: ValueType, parts: Parts, span: Span) -> Self {
        let parts = parts[..value_type.part_count()].iter().map(|&part| Formula::constant(part)).collect();
        Self { value_type, parts, span, meaning: Meaning::Computed }
    }
}

/// The arguments of the subtree being expanded.
#[derive(Default)]
pub(crate) struct Bindings {
    /// Each with the place of its name, and `None` if it was faulty.
    pub arguments: BTreeMap<String, (Span, Option<Typed>)>,
    /// The arguments that are nodes, each with the place of its name.
    pub nodes: BTreeMap<String, Span>,
    /// Its position among the tree builder's `calls`.
    pub call: Option<usize>,
    pub read: std::cell::RefCell<HashSet<Span>>,
    /// The subtrees that led here, each with the place where it is used.
    pub chain: Vec<Name>,
    /// Whether the tree is only being checked, with no use that could give it arguments.
    pub unused: bool,
    /// Set inside a `ForEach`, where `target` is no longer what it was for the arguments.
    pub hides_target: std::cell::Cell<bool>,
}

pub(crate) type Local = (Arc<str>, Typed);

/// What a formula may read where it stands.
#[derive(Clone, Copy)]
pub(crate) struct Context<'c> {
    pub has_target: bool,
    /// Whether `it` means something outside a list function.
    pub has_it: bool,
    /// Why `plan_cost` and `route_cost` cannot be used here, if they cannot.
    pub no_searches: Option<&'static str>,
    /// Whether a decision reads it.
    pub decisive: bool,
    /// In an event, the target is called `source`.
    pub in_event: bool,
    /// Whether a layer's name comes before a key's.
    pub at_cell: bool,
    pub scores_cells: bool,
    /// Whether a comparison of two constants stays as it is, so that a tool can tell how nearly it holds.
    pub keeps_comparisons: bool,
    pub parameters: &'c [Parameter],
    /// Other names that mean something only here, such as a goal's parameters or a step's picks.
    pub locals: &'c [Local],
    pub bindings: Option<&'c Bindings>,
    /// A scenario's agents and entities, sorted by name.
    pub cast: &'c [(Arc<str>, EntityId)],
}

impl Context<'_> {
    /// A value or a curve, which is checked again wherever it is read.
    pub(crate) const DEFINITION: Self = Self {
        has_target: true,
        has_it: true,
        no_searches: None,
        decisive: false,
        in_event: false,
        at_cell: false,
        scores_cells: false,
        keeps_comparisons: false,
        parameters: &[],
        locals: &[],
        bindings: None,
        cast: &[],
    };

    pub(crate) const DECISION: Self = Self { decisive: true, has_it: false, ..Self::DEFINITION };

    pub(crate) const PLANNING: Self = Self { no_searches: Some("a search reads this"), ..Self::DECISION };

    /// A formula about the agent alone, read outside a think.
    pub(crate) const MIND: Self = Self {
        has_target: false,
        has_it: false,
        no_searches: Some("this is read outside a think"),
        ..Self::DEFINITION
    };
}

/// A scenario's agents and entities, sorted by name.
pub(crate) type Cast = [(Arc<str>, EntityId)];

pub(crate) fn find_member(cast: &Cast, name: &str) -> Option<EntityId> {
    cast.binary_search_by(|(member, _)| (**member).cmp(name)).ok().map(|position| cast[position].1)
}
