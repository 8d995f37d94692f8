//! Compiling the fields of a node, as its schema declares them.

use super::builder::{NodeSource, TreeBuilder};
use crate::definitions::{Condition, NodeId};
use crate::formula::{DirtyMask, Expr, Op, ValueExpr};
use crate::schema::Field;
use crate::source::Span;
use crate::syntax::{Kind, Name, Node};
use crate::value::GuardIndex;

impl<'a> TreeBuilder<'_, 'a> {
    /// Adds the node in this field as a child.
    pub(crate) fn child(&mut self, source: &NodeSource<'a, '_>, field: Field) {
        if let Some(child) = self.compiler.field(source.given, field) {
            self.node(child, source.site.below(source.id));
        }
    }

    /// Adds the nodes in this field's list as children, and gives how many there are.
    pub(crate) fn children(&mut self, source: &NodeSource<'a, '_>, field: Field) -> usize {
        let children = self.members(source, field);
        children.iter().for_each(|child| self.node(child, source.site.below(source.id)));
        children.len()
    }

    /// The items of a composite's list, of which there must be some.
    pub(crate) fn members(&mut self, source: &NodeSource<'a, '_>, field: Field) -> &'a [Node] {
        let list = self.compiler.field(source.given, field);
        if let Some(Node { kind: Kind::List(items), span }) = list
            && items.is_empty()
        {
            let kind = self.brain.info[source.id].kind;
            self.compiler.error::<()>(*span, format!("`{kind}` needs at least one node"));
        }
        self.compiler.list(list)
    }

    /// A number or a count. `None` if the field is left out and has no default.
    pub(crate) fn number(&mut self, source: &NodeSource<'a, '_>, field: Field) -> Option<Expr> {
        self.compiler.formula_field(source.given, field, &source.site.context)
    }

    pub(crate) fn position(&mut self, source: &NodeSource<'a, '_>, field: Field) -> Option<ValueExpr> {
        self.compiler.position_field(source.given, field, &source.site.context)
    }

    /// A condition. It is dear if reading it one agent at a time would mean computing emotions or curves.
    pub(crate) fn condition(&mut self, source: &NodeSource<'a, '_>, field: Field) -> Option<Condition> {
        let expr = self.compiler.formula_field(source.given, field, &source.site.context)?;
        let is_dear =
            expr.mask.overlaps(DirtyMask::EMOTIONS) || expr.formula.ops().iter().any(|op| matches!(op, Op::Ternary(_)));
        let column = if is_dear {
            self.sheet.column(&self.compiler.project, &expr)
        } else {
            self.sheet.cheap_column(&self.compiler.project, &expr)
        };
        Some(Condition { expr, column, check: 0 })
    }

    /// What a node's timer or count is kept under in an agent's guard state: `kind` and a name that it shares with
    /// others, or without one its own path.
    pub(crate) fn guard_name(&mut self, node: NodeId, kind: &str, shared: Option<Name>) -> GuardIndex {
        self.guards += 1;
        let name = shared.map_or_else(|| self.brain.path(node, false), |name| format!("{kind} {}", name.text));
        let guard = self.intern_guard(node, &name);
        self.compiler.named_guards.declared.insert(guard);
        guard
    }

    /// The guard of this kind and name. Whether anything declares it is checked once all brains are compiled.
    pub(crate) fn guard_to_reset(&mut self, kind: &'static str, name: Name) -> GuardIndex {
        let guard = self.compiler.project.guard_names.intern(&format!("{kind} {}", name.text), || ());
        self.compiler.named_guards.resets.push((guard, kind, name));
        guard
    }

    /// The name of an unnamed guard that a group shares. Nodes of two characters can have one path, so it begins with
    /// the character in which the node is written, if it is written in one.
    pub(crate) fn group_guard_name(&mut self, node: NodeId) -> GuardIndex {
        let (characters, owners) = (self.compiler.entries("characters"), &mut self.compiler.named_guards.owners);
        if owners.is_empty() {
            owners.extend(characters.iter().map(|entry| (entry.node.span.file, entry.node.span.start)).zip(0..));
        }
        let owner_of = |written: Span| {
            let holds_it = |span: Span| span.file == written.file && (span.start..span.end).contains(&written.start);
            let before = owners.range(..=(written.file, written.start)).next_back().map(|(_, &at)| &characters[at]);
            before.filter(|entry| holds_it(entry.node.span))
        };
        // Below a subtree's cooldown there may be a node that a character has passed in.
        let Some(owner) = self.brain.info[node..].iter().find_map(|info| owner_of(info.span)) else {
            return self.guard_name(node, "", None);
        };
        let name = format!("Character({})/{}", owner.name, self.brain.path(node, false));
        self.intern_guard(node, &name)
    }

    /// A path holds the name of every node above it, so it can be long.
    fn intern_guard(&mut self, node: NodeId, name: &str) -> GuardIndex {
        self.compiler.spend(64 + name.len(), self.brain.info[node].span);
        self.compiler.project.guard_names.intern(name, || ())
    }
}
