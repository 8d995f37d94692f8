//! What a node is: how it is written, and what it means.

use crate::commands::StopReason;
use crate::compile::{Endings, Flow, NodeSource, Review, SheetBuilder, TreeBuilder};
use crate::definitions::{Brain, NodeId, NodeStatus, Project, Shape};
use crate::exec::{Executor, Status, Tracer};
use crate::formula::{LANES, Lanes};
use crate::persist::{NodeRestorer, NodeSaver, SavedNode};
use crate::report::PlanReport;
use crate::scheduler::Claims;
use crate::schema::{Field, Schema, Type};
use crate::store::View;

/// The only child of a decorator.
pub(crate) const CHILD: Field = Field::required("node", Type::Node, "The node that it runs");

/// The children of a composite.
pub(crate) const CHILDREN: Field = Field::required("nodes", Type::List(&Type::Node), "Its children, in order");

/// A node that a project can write.
pub(crate) trait Written: Node + Sized {
    /// Its name and fields. The loader checks what is written against this before it calls `compile`.
    const SCHEMA: Schema;

    /// Compiles its fields and adds its children. `None` after a fault, which the builder has already reported.
    fn compile<'a>(tree: &mut TreeBuilder<'_, 'a>, source: &NodeSource<'a, '_>) -> Option<Self>;
}

/// What a compiled node means. One value serves all agents, whose own state the executor holds.
pub(crate) trait Node {
    /// What it keeps and what runs below it.
    fn shape(&self, project: &Project) -> Shape;

    /// How it can end, given how its children can. It may also warn the designer.
    fn endings(&self, review: &mut Review, node: NodeId) -> Endings;

    /// What tools show beside its kind. `None` shows the name in its path, if it has one.
    fn label(&self, project: &Project) -> Option<String>;

    /// One visit in a think. A node that runs on, or that has run, gives its result through [`Executor::settle`].
    fn tick(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status;

    /// Stops a running node and all below it. The executor then makes its status idle.
    ///
    /// The game may have reported an outcome that the tree has yet to take. If that alone ends the node, this gives
    /// the result, and the node keeps what it would keep of a run that ended so. Otherwise it gives `Running`.
    fn halt(&self, executor: &mut Executor<impl Tracer>, node: NodeId, reason: StopReason) -> Status;

    /// What `halt` would give, with nothing changed. A node that passes on its running child's result needs no other.
    fn result(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status {
        executor.result_below(node)
    }

    /// Opts into the flowchart.
    fn flow(&self) -> Flow<'_> {
        Flow::Walk
    }

    /// Opts into being confirmed by column, by adding checks to the sheet.
    fn add_checks(&mut self, _sheet: &mut SheetBuilder, _node: NodeId) {}

    /// For a [`ColumnCheck::Node`]: what this agent's think has decided here, as a number that is not negative or -1.
    #[inline(always)]
    fn decision(&self, _brain: &Brain, _statuses: &[NodeStatus], _node: NodeId) -> f32 {
        0.0
    }

    /// For a [`ColumnCheck::Node`]: sets `upset` in each lane whose decision these columns would change. A lane whose
    /// think did not reach the node has the decision `NOT_VISITED`.
    #[inline(always)]
    fn confirm(&self, _columns: &[Lanes], _decisions: &Lanes, _upset: &mut [u32; LANES]) {}

    /// Amends what a save holds of it, which is its status and its words of memory. Only memory that holds positions,
    /// which a patch may change, needs this.
    fn save(&self, _saver: &mut NodeSaver, _node: NodeId, _saved: &mut SavedNode) {}

    /// The counterpart of [`save`](Self::save), once its status and memory are back.
    fn restore(&self, _restorer: &mut NodeRestorer, _node: NodeId, _saved: &SavedNode) {}

    /// The plan that an agent holds here, or why it has none.
    fn plan_report(&self, _view: View, _claims: &Claims, _node: NodeId, _is_running: bool) -> Option<PlanReport> {
        None
    }
}
