//! What goes into a search and what comes out.
//!
//! In every formula here, the first slots are the planned facts and the rest are the query's constants.

use crate::formula::{Formula, Interval};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FactKind {
    Bool,
    /// Also carries text handles.
    Number,
}

impl FactKind {
    /// What a fact holds after an effect gave `raw`.
    #[inline]
    pub(super) fn stored(self, raw: f32) -> f32 {
        match self {
            // Minus zero becomes zero too, so that equal states have equal bits.
            _ if !raw.is_finite() || raw == 0.0 => 0.0,
            Self::Bool => 1.0,
            Self::Number => raw,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ActionSpec {
    pub needs: Formula,
    /// Each fact with its new value. All of them read the state before the action.
    pub effects: Vec<(usize, Formula)>,
    pub cost: Formula,
    pub place: Option<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct DomainSpec {
    pub facts: Vec<FactKind>,
    /// The possible range of each constant.
    pub constants: Vec<Interval>,
    pub actions: Vec<ActionSpec>,
    pub goal: Formula,
    pub places: usize,
}

impl DomainSpec {
    /// What a slot can hold in any state of any query.
    pub(super) fn range(&self, slot: usize) -> Interval {
        match self.facts.get(slot) {
            Some(FactKind::Bool) => Interval::UNIT,
            Some(FactKind::Number) => Interval::ANY,
            None => self.constants[slot - self.facts.len()],
        }
    }

    pub(super) fn reads_facts(&self, formula: &Formula) -> bool {
        formula.slots().any(|slot| slot.index() < self.facts.len())
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Query<'a> {
    /// The facts, then the constants.
    pub values: &'a [f32],
    /// One for each action.
    pub usable: &'a [bool],
    /// `travel[from * places + to]`, infinite where there is no way. The row after the last place is the start.
    pub travel: &'a [f32],
    /// The plan costs at most this many times the cheapest; 1 is optimal.
    pub weight: f32,
    /// The most expansions to spend on counting actions.
    pub counting: u64,
    /// Whether any plan will do, if it comes soon.
    pub is_hasty: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Progress {
    Found,
    Satisfied,
    Unreachable,
    /// The budget is spent; the search can resume.
    Paused,
    /// The bound on stored states was hit.
    OutOfMemory,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Step {
    pub action: usize,
    /// The action alone.
    pub cost: f32,
    /// The cost of travel to the action's place; 0 if it has none.
    pub travel: f32,
}

/// Whether a cost is finite and not negative, as that of every action and journey in a plan must be.
#[inline]
pub(super) fn is_valid_cost(cost: f32) -> bool {
    (0.0..f32::INFINITY).contains(&cost)
}
