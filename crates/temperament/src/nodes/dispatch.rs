//! From the list of nodes to one enum, whose every method is a `match` with no wildcard.

use super::node::{Node, Written};
use crate::compile::NodeEntry;
use crate::definitions::{AnyNode, NodeId};
use crate::exec::{Executor, Status, Tracer};

/// Out of line, so that the `match` is a bare jump and each node has only its own stack frame.
#[inline(never)]
pub(crate) fn tick_one(own: &impl Node, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status {
    own.tick(executor, node)
}

pub(crate) const fn entry<N: Written + Into<AnyNode>>() -> NodeEntry {
    NodeEntry { schema: N::SCHEMA, compile: |tree, source| N::compile(tree, source).map(N::into) }
}

macro_rules! nodes {
    (
        written { $($module:ident: $($written:ident),+;)* }
        added_by_loading { $($part_module:ident: $($part:ident),+;)* }
    ) => {
        $(mod $module;)*
        $(mod $part_module;)*

        impl NodeSet {
            const WRITTEN: &[NodeEntry] = &[$($(dispatch::entry::<$module::$written>(),)+)*];
        }

        nodes!(@set $($($module::$written,)+)* $($($part_module::$part,)+)*);
    };
    (@set $($module:ident::$kind:ident,)*) => {
        use $crate::commands::StopReason;
        use $crate::compile::{Analysis, Endings, Flow, Review, SheetBuilder};
        use $crate::definitions::{Brain, NodeStatus, Project, Shape};
        use $crate::exec::{Behaviour, Confirmation, Executor, Status, Tracer};
        use $crate::formula::{LANES, Lanes};

        #[derive(Clone, Debug)]
        pub(crate) enum NodeSet {
            $($kind(Box<$module::$kind>),)*
        }

        $(impl From<$module::$kind> for NodeSet {
            fn from(own: $module::$kind) -> Self {
                Self::$kind(Box::new(own))
            }
        })*

        impl NodeSet {
            pub(crate) fn label(&self, project: &Project) -> Option<String> {
                match self { $(Self::$kind(own) => own.label(project),)* }
            }

            pub(crate) fn save(
                &self,
                saver: &mut $crate::persist::NodeSaver,
                node: NodeId,
                saved: &mut $crate::persist::SavedNode,
            ) {
                match self { $(Self::$kind(own) => own.save(saver, node, saved),)* }
            }

            pub(crate) fn restore(
                &self,
                restorer: &mut $crate::persist::NodeRestorer,
                node: NodeId,
                saved: &$crate::persist::SavedNode,
            ) {
                match self { $(Self::$kind(own) => own.restore(restorer, node, saved),)* }
            }

            pub(crate) fn plan_report(
                &self,
                view: $crate::store::View,
                claims: &$crate::scheduler::Claims,
                node: NodeId,
                is_running: bool,
            ) -> Option<$crate::report::PlanReport> {
                match self { $(Self::$kind(own) => own.plan_report(view, claims, node, is_running),)* }
            }
        }

        impl Analysis for NodeSet {
            fn shape(&self, project: &Project) -> Shape {
                match self { $(Self::$kind(own) => own.shape(project),)* }
            }

            fn endings(&self, review: &mut Review, node: NodeId) -> Endings {
                match self { $(Self::$kind(own) => own.endings(review, node),)* }
            }

            fn flow(&self) -> Flow<'_> {
                match self { $(Self::$kind(own) => own.flow(),)* }
            }

            fn add_checks(&mut self, sheet: &mut SheetBuilder, node: NodeId) {
                match self { $(Self::$kind(own) => own.add_checks(sheet, node),)* }
            }
        }

        impl Behaviour for NodeSet {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn tick(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status {
                match self { $(Self::$kind(own) => dispatch::tick_one(&**own, executor, node),)* }
            }

            fn result(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status {
                match self { $(Self::$kind(own) => own.result(executor, node),)* }
            }

            fn halt(&self, executor: &mut Executor<impl Tracer>, node: NodeId, reason: StopReason) -> Status {
                match self { $(Self::$kind(own) => own.halt(executor, node, reason),)* }
            }
        }

        impl Confirmation for NodeSet {
            #[inline(always)]
            fn decision(&self, brain: &Brain, statuses: &[NodeStatus], node: NodeId) -> f32 {
                match self { $(Self::$kind(own) => own.decision(brain, statuses, node),)* }
            }

            #[inline(always)]
            fn confirm(&self, columns: &[Lanes], decisions: &Lanes, upset: &mut [u32; LANES]) {
                match self { $(Self::$kind(own) => own.confirm(columns, decisions, upset),)* }
            }
        }
    };
}

pub(crate) use nodes;
