//! What the executor needs from the agent that it runs for.

use super::{Action, ArgumentPool, Arguments, Ledger, NodeIndex, PlanNode, Write};
use crate::formula::{Expr, ValueExpr, Watch};
use crate::source::Span;
use crate::value::time::NEVER;
use crate::value::{EntityId, Position, Time, Value};

/// What one think depended on, which decides how long the agent may sleep.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Attention {
    pub watch: Watch,
    /// The earliest deadline.
    pub alarm: Time,
    /// Whether thinking again could do something even if nothing changes.
    pub restless: bool,
    /// What it read through checks, which is not in `watch`.
    pub checked_watch: Watch,
    /// The checks that it reached, and of the conditions among them those that held.
    pub checked: u32,
    pub held: u32,
}

impl Attention {
    pub(crate) const IDLE: Self = Self {
        watch: Watch::NOTHING,
        alarm: NEVER,
        restless: false,
        checked_watch: Watch::NOTHING,
        checked: 0,
        held: 0,
    };

    /// Notes what a node read from the columns. `check` is its bit among the checks, or 0.
    #[inline(always)]
    pub(crate) fn note_columns(&mut self, watch: Watch, check: u32, held: bool) {
        *(if check == 0 { &mut self.watch } else { &mut self.checked_watch }) |= watch;
        self.checked |= check;
        self.held |= if held { check } else { 0 };
    }

    #[inline(always)]
    pub(crate) fn wake_by(&mut self, time: Time) {
        self.alarm = self.alarm.min(time);
    }
}

/// A fault in a project that only shows while it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Warning {
    NotFinite(Span),
    UnusableCost(Span),
    Dithering(Span),
    TooManyPromises(Span),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PlanStep {
    pub action: u32,
    pub target: Option<EntityId>,
    /// Where the action happens.
    pub at: Option<Position>,
}

pub(crate) enum NextStep {
    /// A search is still going.
    Waiting,
    NoPlan,
    Take(PlanStep),
}

/// An answer that may take more than one tick.
pub(crate) enum Search<T> {
    Waiting,
    Done(T),
}

pub(crate) enum Way {
    Here,
    None,
    /// The arguments of a `travel`.
    Along(Arguments),
}

pub(crate) trait Host {
    fn attention(&mut self) -> &mut Attention;
    fn warn(&mut self, warning: Warning);
    fn detail_level(&self) -> usize;
    fn ledger(&self) -> Option<&Ledger>;
    fn ledger_mut(&mut self) -> &mut Ledger;

    /// The formula's result, which may not be finite.
    fn raw(&mut self, expr: &Expr) -> f32;
    fn value(&mut self, expr: &ValueExpr) -> Value;
    /// Reads every change's formula, then makes them all.
    fn write(&mut self, writes: &[Write]);

    fn target(&self) -> Option<EntityId>;
    /// Sets what `target` means in formulas.
    fn aim(&mut self, target: Option<EntityId>);
    /// Whether the entity is still in the crowd.
    fn knows(&mut self, entity: EntityId) -> bool;
    /// The entity at this position of a list, or at 0 of a key that holds one entity.
    fn candidate(&mut self, key: u32, index: usize) -> Option<EntityId>;

    /// Sets what an action's parameters mean in its formulas and in [`Host::arguments`].
    fn load_arguments(&mut self, action: &Action, given: &[ValueExpr]);
    fn arguments(&mut self, action: &Action, pool: &mut ArgumentPool) -> Arguments;
    fn arguments_differ(&self, action: &Action, from: &Arguments) -> bool;

    /// When a cooldown that the group shares ends. Never, while another member is using it.
    fn group_cooldown(&mut self, name: u32) -> Time;
    /// With `None`, marks the cooldown as in use by this agent.
    fn set_group_cooldown(&mut self, name: u32, until: Option<Time>);
    /// Takes a place for this node, unless another agent has it.
    fn reserve(&mut self, node: NodeIndex, place: Position) -> bool;
    fn release(&mut self, node: NodeIndex);

    fn goal_holds(&mut self, goal: u32) -> bool;
    /// A goal that did not hold when its `Plan` began now does.
    fn goal_reached(&mut self, goal: u32);
    /// Checks the rest of the plan, searches if need be and allowed, and gives the step to take.
    fn next_step(&mut self, node: NodeIndex, plan: &PlanNode, entering: bool, may_search: &mut bool) -> NextStep;
    /// The step being taken, with its place as it is now. `None` if it must be given up for a new plan.
    fn current_step(&mut self, node: NodeIndex, travelling: bool) -> Option<PlanStep>;
    fn arrived(&mut self, node: NodeIndex);
    /// Gives false while a write to a shared blackboard waits for the end of the tick.
    fn step_succeeded(&mut self, node: NodeIndex) -> bool;
    fn step_failed(&mut self, node: NodeIndex, plan: &PlanNode);

    fn find_way(&mut self, node: NodeIndex, to: Position, pool: &mut ArgumentPool) -> Search<Way>;
    /// New arguments for a running `travel`, if the game has answered with a route that it does not have yet.
    fn answered_way(&mut self, node: NodeIndex, travel: &Arguments, pool: &mut ArgumentPool) -> Option<Arguments>;
    /// Whether the route of a running `travel` is still open and still leads to `to`.
    fn way_holds(&mut self, node: NodeIndex, to: Position, travel: &Arguments) -> bool;
    /// Runs a cell query and writes its key. False if no cell will do.
    fn find_cell(&mut self, query: u32) -> Search<bool>;
}
