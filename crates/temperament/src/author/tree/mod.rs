//! Expanding a written tree, with its subtrees and tactics, into a flat brain.

mod choose;
mod nodes;
mod review;

use std::collections::HashMap;

use super::compiler::Compiler;
use super::typing::{Bindings, Context};
use crate::decide::{Brain, Column, Condition, Kind, Node as BrainNode, NodeIndex, NodeInfo};
use crate::definitions::{Flowchart, Program, SheetBuilder};
use crate::formula::{Op, Watch};
use crate::source::{Fault, Limits, Span};
use crate::syntax::{Name, Node};

/// A brain's formulas may have this many operations for each node that it may have, and no fewer than by default.
const OPERATIONS_PER_NODE: usize = 64;

/// Where in a brain a node is being added.
#[derive(Clone, Copy)]
struct Site<'s> {
    parent: Option<NodeIndex>,
    depth: usize,
    context: Context<'s>,
}

impl<'s> Site<'s> {
    fn below(self, parent: NodeIndex) -> Self {
        Self { parent: Some(parent), depth: self.depth + 1, ..self }
    }

    /// Below a node that the designer did not write as a level of the tree.
    fn inside(self, parent: NodeIndex) -> Self {
        Self { parent: Some(parent), ..self }
    }
}

struct TreeBuilder<'c, 'a> {
    compiler: &'c mut Compiler<'a>,
    brain: Brain,
    sheet: SheetBuilder,
    takes_turns: bool,
    guards: usize,
    searches_before: usize,
    operations_before: usize,
    /// How many children of each node have each kind and name so far.
    siblings: HashMap<(Option<NodeIndex>, &'static str, String), u32>,
    /// The subtrees, tactics and bodies being expanded, outermost first, each with its definition.
    chain: Vec<(Name, Span)>,
    /// Set once a limit is passed, to end the expansion at once.
    overflowed: bool,
}

impl<'a> Compiler<'a> {
    /// Compiles a character's brain for each detail level.
    pub(super) fn program(&mut self, levels: &[&'a Node]) -> Program {
        let mut builder = TreeBuilder::new(self);
        let site = Site { parent: None, depth: 0, context: Context { has_target: false, ..Context::DECISION } };
        if levels.iter().all(|level| level.span == levels[0].span) {
            builder.node(levels[0], site);
        } else if let Some(root) = builder.open("Detail", "", levels[0].span, site) {
            let mut children: Vec<NodeIndex> = Vec::new();
            for (level, brain) in levels.iter().enumerate() {
                let earlier = levels[..level].iter().position(|earlier| earlier.span == brain.span);
                children.push(earlier.map_or(builder.brain.nodes.len(), |earlier| children[earlier]));
                if earlier.is_none() {
                    builder.node(brain, site.inside(root));
                }
            }
            builder.close(root, Kind::Detail(children.into()));
        }
        let program = builder.finish();
        let flowchart = (!program.takes_turns).then(|| Flowchart::of(&self.project, &program.brain)).flatten();
        Program { flowchart, ..program }
    }

    /// Checks the trees, tactics and bodies that no brain uses, for faults of their own.
    pub(super) fn check_unused_trees(&mut self) {
        let bindings = Bindings { unused: true, ..Bindings::default() };
        let context = Context { bindings: Some(&bindings), ..Context::DECISION };
        let trees = self.entries("trees").iter().map(|entry| entry.node);
        let tactics = (0..self.project.tactics.len() as u32).filter_map(|tactic| self.tactic_node(tactic));
        let bodies = self.action_sources.iter().filter_map(|source| source.body);
        let bodies = bodies.filter(|body| super::shapes::variant_name(body) != Some("Tactic"));
        for node in trees.chain(tactics).chain(bodies).collect::<Vec<_>>() {
            if self.expanded.insert(node.span) {
                let mut builder = TreeBuilder::new(self);
                builder.node(node, Site { parent: None, depth: 0, context });
                if builder.overflowed {
                    return;
                }
                builder.finish();
            }
        }
    }
}

impl<'c, 'a> TreeBuilder<'c, 'a> {
    fn new(compiler: &'c mut Compiler<'a>) -> Self {
        Self {
            searches_before: compiler.searches_read,
            operations_before: compiler.operations,
            overflowed: compiler.outgrown,
            compiler,
            brain: Brain::default(),
            sheet: SheetBuilder::default(),
            takes_turns: false,
            guards: 0,
            siblings: HashMap::new(),
            chain: Vec::new(),
        }
    }

    /// Adds a node, whose children follow until it is closed. `None` past a limit.
    fn open(&mut self, kind: &'static str, name: &str, span: Span, site: Site) -> Option<NodeIndex> {
        let limits = self.compiler.limits;
        if self.overflowed {
            return None;
        }
        if site.depth >= limits.depth || self.chain.len() > limits.depth {
            return self
                .overflow(span, format!("with its subtrees, this tree is more than {} nodes deep", limits.depth));
        }
        if self.brain.nodes.len() >= limits.nodes {
            self.compiler.outgrown = true;
            return self.overflow(span, format!("with its subtrees, this brain has more than {} nodes", limits.nodes));
        }
        let most = limits.nodes.max(Limits::default().nodes).saturating_mul(OPERATIONS_PER_NODE);
        if self.compiler.operations - self.operations_before > most {
            self.compiler.outgrown = true;
            return self
                .overflow(span, format!("with its subtrees, this brain's formulas have more than {most} operations"));
        }
        let count = self.siblings.entry((site.parent, kind, name.to_owned())).or_default();
        let occurrence = std::mem::replace(count, *count + 1);
        let index = self.brain.nodes.len();
        self.brain.nodes.push(BrainNode { kind: Kind::Step, end: index as u32 + 1, slot: 0 });
        self.brain.info.push(NodeInfo {
            kind,
            name: name.to_owned(),
            occurrence,
            parent: site.parent,
            twin: false,
            span,
        });
        Some(index)
    }

    fn overflow<T>(&mut self, span: Span, message: String) -> Option<T> {
        self.overflowed = true;
        self.compiler.error(span, format!("{message}, which is the limit"))
    }

    fn close(&mut self, index: NodeIndex, kind: Kind) {
        let slot = self.brain.slot_count as u32;
        self.brain.slot_count += kind.slot_count();
        if matches!(kind, Kind::Uninterruptible) {
            self.brain.uninterruptible.push(index);
        }
        self.brain.nodes[index] = BrainNode { kind, end: self.brain.nodes.len() as u32, slot };
    }

    /// Expands the tree of a definition, unless that is already being expanded.
    fn expand(&mut self, name: &Name, tree: &'a Node, site: Site) {
        if let Some(start) = self.chain.iter().position(|(_, definition)| *definition == tree.span) {
            let chain: Vec<&str> =
                self.chain[start..].iter().map(|(link, _)| link).chain([name]).map(|link| &*link.text).collect();
            let fault = Fault::error(name.span, format!("`{}` contains itself: {}", name.text, chain.join(" -> ")));
            return self.compiler.faults.push(fault.help("to run something again and again, use `Repeat`"));
        }
        self.compiler.expanded.insert(tree.span);
        self.chain.push((name.clone(), tree.span));
        self.node(tree, site);
        self.chain.pop();
    }

    /// A condition, with a column if reading it one agent at a time would mean computing emotions.
    fn condition(&mut self, node: &'a Node, site: Site) -> Condition {
        let expr = self.compiler.condition(node, &site.context);
        let is_dear =
            expr.watch.overlaps(Watch::EMOTIONS) || expr.formula.ops().iter().any(|op| matches!(op, Op::Ternary(_)));
        let column = if is_dear { self.sheet.column(&self.compiler.project, &expr) } else { Column::NONE };
        Condition { expr, column, check: 0 }
    }

    /// The position among the project's guard names of a node's own guard, or of the one that it names.
    fn guard_name(&mut self, index: NodeIndex, prefix: &str, name: Option<&Node>) -> u32 {
        self.guards += 1;
        let name = name.and_then(|name| self.compiler.name(name));
        let name = name.map_or_else(|| self.brain.path(index, false), |name| format!("{prefix} {}", name.text));
        self.compiler.project.guard_names.intern(&name, || ())
    }

    fn finish(mut self) -> Program {
        if self.compiler.has_errors() {
            return Program::default();
        }
        review::warn_of_faults(self.compiler, &self.brain);
        self.takes_turns |= self.compiler.searches_read != self.searches_before;
        self.sheet.add_checks(&mut self.brain);
        let most_runs = review::most_runs(&self.brain, 0);
        Program {
            brain: self.brain,
            sheet: self.sheet.finish(),
            flowchart: None,
            takes_turns: self.takes_turns,
            guards: self.guards,
            most_runs,
        }
    }
}
