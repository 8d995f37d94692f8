//! Adding nodes to a brain, one subtree after another.

use std::collections::HashMap;
use std::rc::Rc;

use super::analysis::Analysis;
use super::sheet::SheetBuilder;
use crate::compile::compiler::Compiler;
use crate::compile::declared::Given;
use crate::compile::draws::Draws;
use crate::compile::shapes::{variant_name, written_field};
use crate::compile::typed::{Bindings, Context};
use crate::definitions::{AnyNode, Brain, BrainNode, Catalog, Draw, NodeId, NodeInfo, Shape};
use crate::schema::Schema;
use crate::source::{Fault, Limits, Origin, Span};
use crate::syntax::{Kind, Name, Node};

/// A brain's formulas may have this many operations for each node that it may have, and no fewer than by default.
const OPERATIONS_PER_NODE: usize = 64;

/// About how much memory a node takes, without its name and formulas.
const BYTES_PER_NODE: usize = 600;

/// Where in a brain a node is being added.
#[derive(Clone, Copy)]
pub(crate) struct Site<'s> {
    pub parent: Option<NodeId>,
    pub depth: usize,
    pub context: Context<'s>,
}

impl<'s> Site<'s> {
    pub(crate) fn root(context: Context<'s>) -> Self {
        Self { parent: None, depth: 0, context }
    }

    pub(crate) fn below(self, parent: NodeId) -> Self {
        Self { parent: Some(parent), depth: self.depth + 1, ..self }
    }

    /// Below a node that the designer did not write as a level of the tree.
    pub(crate) fn inside(self, parent: NodeId) -> Self {
        Self { parent: Some(parent), ..self }
    }
}

/// A node as it was written, and its place in the brain.
#[derive(Clone, Copy)]
pub(crate) struct NodeSource<'a, 's> {
    pub id: NodeId,
    pub given: Given<'a>,
    pub site: Site<'s>,
}

/// A use of a subtree that is being expanded.
pub(crate) struct Call<'a> {
    pub bindings: Rc<Bindings>,
    pub nodes: Vec<NodeArgument<'a>>,
    /// The arguments of the subtree in which this use is written.
    pub caller: Option<Rc<Bindings>>,
    /// The builder's [`level`](TreeBuilder::level) where this use is written.
    pub level: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct NodeArgument<'a> {
    pub name: &'a Name,
    pub node: &'a Node,
    pub is_default: bool,
}

/// One kind of node that a project can write.
pub(crate) struct NodeEntry {
    pub schema: Schema,
    pub compile: for<'a> fn(&mut TreeBuilder<'_, 'a>, &NodeSource<'a, '_>) -> Option<AnyNode>,
}

/// The nodes that there are.
pub(crate) trait NodeCatalog {
    const NODES: &[NodeEntry];

    /// Stands in for a node that has a fault or is not compiled yet. A brain with a fault never runs.
    fn placeholder() -> AnyNode;

    /// The root of a brain that has a tree for each detail level, at these nodes.
    fn by_detail(levels: Vec<NodeId>) -> AnyNode;

    /// The root of a brain whose first child is that of its agent's group, and the guard in that child.
    fn beside_group() -> [AnyNode; 2];

    /// The same node, which makes these draws whenever it is entered.
    fn drawing(node: AnyNode, draws: Vec<Draw>) -> AnyNode;
}

pub(crate) struct TreeBuilder<'c, 'a> {
    pub compiler: &'c mut Compiler<'a>,
    pub brain: Brain,
    pub sheet: SheetBuilder,
    /// Set by a node that searches, reserves or shares a cooldown, so that its agents think one after another.
    pub takes_turns: bool,
    /// Whether a node bids for a token.
    pub bids: bool,
    /// Whether a node has a point query.
    pub finds_points: bool,
    /// False for a tree that no brain uses, which is only checked.
    pub is_for_a_character: bool,
    /// Counts the nodes and tactics that keep something in an agent's guard state.
    pub guards: usize,
    /// Set once a limit is passed, to end the expansion at once.
    pub overflowed: bool,
    /// Outermost first.
    pub calls: Vec<Call<'a>>,
    operations_before: usize,
    /// How many children of each node have each kind and name so far.
    siblings: HashMap<(Option<NodeId>, &'static str, String), u32>,
    /// The subtrees, tactics and bodies being expanded, outermost first, each with its definition. One that a passed
    /// node is not written in has none while that node is expanded.
    chain: Vec<(Name, Option<Span>)>,
}

impl<'c, 'a> TreeBuilder<'c, 'a> {
    pub(crate) fn new(compiler: &'c mut Compiler<'a>) -> Self {
        let tactics = compiler.project.tactics.items().iter();
        compiler.draws = Draws::starting_at(tactics.map(|tactic| tactic.draws.len()).max().unwrap_or(0));
        Self {
            operations_before: compiler.operations,
            overflowed: compiler.outgrown,
            compiler,
            brain: Brain::default(),
            sheet: SheetBuilder::default(),
            takes_turns: false,
            bids: false,
            finds_points: false,
            is_for_a_character: false,
            guards: 0,
            calls: Vec::new(),
            siblings: HashMap::new(),
            chain: Vec::new(),
        }
    }

    /// Adds a written node and all below it.
    pub(crate) fn node(&mut self, node: &'a Node, site: Site) {
        if self.overflowed || self.compiler.has_given_up() {
            return;
        }
        let Some(NodeEntry { schema, compile }) = self.entry_for(node) else { return };
        let head = Span { end: node.span.start + schema.name.len() as u32, ..node.span };
        let Some(id) = self.open(schema.name, given_name(schema, node), head, site) else { return };
        self.compiler.draws.open_node();
        let compiled =
            self.compiler.given(node, schema).and_then(|given| compile(self, &NodeSource { id, given, site }));
        self.close_written(id, compiled.unwrap_or_else(Catalog::placeholder));
    }

    /// Closes a node whose formulas may have called `random`.
    fn close_written(&mut self, id: NodeId, kind: AnyNode) {
        let draws = self.compiler.draws.close_node();
        let is_own = |draw: &Draw| self.compiler.project.sources.origin(draw.low.span.file) != Origin::Preset;
        self.brain.has_own_draws |= draws.iter().any(is_own);
        self.brain.draws = self.compiler.draws.next_index() as usize;
        self.close(id, if draws.is_empty() { kind } else { Catalog::drawing(kind, draws) });
    }

    fn entry_for(&mut self, node: &Node) -> Option<&'static NodeEntry> {
        let written = variant_name(node).unwrap_or_default();
        if let Some(entry) = Catalog::NODES.iter().find(|entry| entry.schema.name == written) {
            return Some(entry);
        }
        let schemas = Catalog::NODES.iter().map(|entry| &entry.schema);
        let is_meant = |schema: &&Schema| schema.other_names.iter().any(|other| other.eq_ignore_ascii_case(written));
        if let Some(ours) = schemas.clone().find(is_meant) {
            let head = Span { end: node.span.start + written.len() as u32, ..node.span };
            let fault = Fault::error(head, format!("there is no node called `{written}`"));
            return self.compiler.report(fault.help(format!("here that node is called `{}`", ours.name)));
        }
        if let Kind::Text(text) = &node.kind {
            let fault = Fault::error(node.span, "expected a node, but found a text in quotes");
            let help = format!("write `Do({text:?})` for an action or `Tree({text:?})` for a subtree");
            return self.compiler.report(fault.help(help));
        }
        self.compiler.variant(node, "node", &schemas.map(|schema| schema.name).collect::<Vec<_>>());
        None
    }

    /// Adds a node, whose children follow until it is closed. `None` past a limit.
    pub(crate) fn open(&mut self, kind: &'static str, name: &str, span: Span, site: Site) -> Option<NodeId> {
        self.check_limits(span, site)?;
        self.overflowed = self.compiler.spend(BYTES_PER_NODE + 2 * name.len(), span).is_none();
        if self.overflowed {
            return None;
        }
        let count = self.siblings.entry((site.parent, kind, name.to_owned())).or_default();
        let occurrence = std::mem::replace(count, *count + 1);
        let id = self.brain.nodes.len();
        self.brain.nodes.push(BrainNode { kind: Catalog::placeholder(), end: id as u32 + 1, memory: 0, choice: None });
        let (name, parent) = (name.to_owned(), site.parent);
        let info = NodeInfo { kind, name, occurrence, parent, twin: false, original: id, span, shape: Shape::PLAIN };
        self.brain.info.push(info);
        Some(id)
    }

    fn check_limits(&mut self, span: Span, site: Site) -> Option<()> {
        let limits = self.compiler.limits;
        let most = limits.nodes.max(Limits::default().nodes).saturating_mul(OPERATIONS_PER_NODE);
        let excess = if self.overflowed {
            return None;
        } else if site.depth >= limits.depth || self.chain.len() > limits.depth {
            format!("this tree is more than {} nodes deep", limits.depth)
        } else if self.brain.nodes.len() >= limits.nodes {
            self.compiler.outgrown = true;
            format!("this brain has more than {} nodes", limits.nodes)
        } else if self.compiler.operations - self.operations_before > most {
            self.compiler.outgrown = true;
            format!("this brain's formulas have more than {most} operations")
        } else {
            return Some(());
        };
        self.overflowed = true;
        self.compiler.error(span, format!("with its subtrees, {excess}, which is the limit"))
    }

    pub(crate) fn close(&mut self, id: NodeId, kind: impl Into<AnyNode>) {
        let (kind, brain): (AnyNode, _) = (kind.into(), &mut self.brain);
        let shape = kind.shape(&self.compiler.project);
        let (end, memory) = (brain.nodes.len() as u32, brain.memory_words as u32);
        (brain.nodes[id], brain.info[id].shape) = (BrainNode { kind, end, memory, choice: None }, shape);
        brain.memory_words += shape.memory;
        brain.cleans_up |= shape.cleans_up;
        brain.locks.extend(shape.locks.then_some(id));
    }

    /// Makes the last subtree that was closed a twin of an earlier one, with which it shares all lasting memory.
    pub(crate) fn make_twin(&mut self, twin: NodeId, original: NodeId) {
        let Brain { nodes, info, .. } = &mut self.brain;
        for (copy, node) in (twin..nodes.len()).zip(original..twin) {
            info[copy].original = info[node].original;
            if info[copy].shape.is_lasting {
                nodes[copy].memory = nodes[node].memory;
            }
        }
    }

    /// Expands the tree of a definition, unless that is already being expanded.
    pub(crate) fn expand(&mut self, name: &Name, tree: &'a Node, site: Site) {
        self.within(name, tree, |builder| builder.node(tree, site));
    }

    /// How many definitions are being expanded.
    pub(crate) fn level(&self) -> usize {
        self.chain.len()
    }

    /// Expands a node that was written at an outer level, so that it may use the subtrees in between again.
    pub(crate) fn expand_from(&mut self, level: usize, name: &Name, node: &'a Node, site: Site) {
        let between: Vec<_> = self.chain[level..].iter_mut().map(|(_, definition)| definition.take()).collect();
        self.expand(name, node, site);
        self.chain[level..].iter_mut().zip(between).for_each(|((_, definition), kept)| *definition = kept);
    }

    /// Has `add` add the nodes of a definition's tree, unless that is already being expanded.
    pub(crate) fn within(&mut self, name: &Name, tree: &Node, add: impl FnOnce(&mut Self)) {
        if let Some(start) = self.chain.iter().position(|(_, definition)| *definition == Some(tree.span)) {
            let chain: Vec<&str> =
                self.chain[start..].iter().map(|(link, _)| link).chain([name]).map(|link| &*link.text).collect();
            let fault = Fault::error(name.span, format!("`{}` contains itself: {}", name.text, chain.join(" -> ")));
            return self.compiler.faults.push(fault.help("to run something again and again, use `Repeat`"));
        }
        self.compiler.expanded.insert(tree.span);
        self.chain.push((name.clone(), Some(tree.span)));
        add(self);
        self.chain.pop();
    }
}

/// The action, subtree, goal or key that a node names, for its path.
fn given_name<'n>(schema: &Schema, node: &'n Node) -> &'n str {
    let (Kind::Record { items, .. }, Some(field)) = (&node.kind, schema.named_by) else { return "" };
    let in_order = schema.fields.iter().position(|own| own.name == field).and_then(|position| items.get(position));
    match in_order.or(written_field(node, field)) {
        Some(Node { kind: Kind::Text(text), .. }) => text,
        _ => "",
    }
}
