//! A whole brain, with its caches.

use std::collections::HashMap;

use super::analysis::Analysis;
use super::builder::{NodeCatalog, Site, TreeBuilder};
use super::calls::{is_node, subtree_parts};
use super::review::{Endings, Review};
use crate::compile::actions::pick_names;
use crate::compile::compiler::Compiler;
use crate::compile::shapes::variant_name;
use crate::compile::tactics::{tactic_finally, tactic_nodes};
use crate::compile::typed::{Bindings, Context};
use crate::definitions::{Activity, Brain, Catalog, Flowchart, NodeId, Program};
use crate::syntax::Node;

/// Compiles a character's brain for each detail level, beside the one that it runs for its group.
pub(crate) fn compile_program<'a>(
    compiler: &mut Compiler<'a>,
    levels: &[&'a Node],
    group_brain: Option<&'a Node>,
) -> Program {
    let searches_before = compiler.searches_read;
    let mut tree = TreeBuilder::new(compiler);
    tree.is_for_a_character = true;
    let site = Site::root(Context { has_target: false, ..Context::DECISION });
    match group_brain {
        None => add_levels(&mut tree, levels, site),
        Some(group_brain) => _ = add_beside_group(&mut tree, group_brain, levels, site),
    }
    let TreeBuilder { compiler, mut brain, mut sheet, takes_turns, bids, finds_points, guards, .. } = tree;
    if compiler.has_errors() {
        return Program::default();
    }
    review_brain(compiler, &brain);
    brain.target_words =
        brain.info.iter().enumerate().filter_map(|(id, info)| Some((id, info.shape.target_word?))).collect();
    brain.nodes.iter_mut().enumerate().for_each(|(id, node)| node.kind.add_checks(&mut sheet, id));
    let takes_turns = takes_turns || compiler.searches_read != searches_before;
    // A think that the flowchart ends early could not withdraw a bid.
    let flowchart = (!bids).then(|| Flowchart::of(&compiler.project, &brain)).flatten();
    let most_runs = most_runs(&brain, 0);
    let program = Program {
        most_runs,
        brain,
        sheet: sheet.finish(),
        flowchart,
        takes_turns,
        thinks_ahead: takes_turns && !finds_points,
        guards,
    };
    compiler.spend(program.cache_bytes(), levels[0].span);
    program
}

fn add_levels<'a>(tree: &mut TreeBuilder<'_, 'a>, levels: &[&'a Node], site: Site) {
    if levels.iter().all(|level| level.span == levels[0].span) {
        tree.node(levels[0], site);
    } else if let Some(root) = tree.open("Detail", "", levels[0].span, site) {
        let mut children: Vec<NodeId> = Vec::new();
        let mut added = HashMap::new();
        for brain in levels {
            children.push(*added.entry(brain.span).or_insert_with(|| {
                let child = tree.brain.nodes.len();
                tree.node(brain, site.inside(root));
                child
            }));
        }
        tree.close(root, Catalog::by_detail(children));
    }
}

fn add_beside_group<'a>(
    tree: &mut TreeBuilder<'_, 'a>,
    group_brain: &'a Node,
    levels: &[&'a Node],
    site: Site,
) -> Option<()> {
    let ([both, guard], root) = (Catalog::beside_group(), tree.open("Member", "", levels[0].span, site)?);
    let holder = tree.open("Squad", "", group_brain.span, site.inside(root))?;
    tree.node(group_brain, site.inside(holder));
    tree.close(holder, guard);
    add_levels(tree, levels, site.inside(root));
    tree.close(root, both);
    Some(())
}

/// Checks the trees, tactics and bodies that no brain uses, for faults of their own.
pub(crate) fn check_unused_trees(compiler: &mut Compiler) {
    let bindings = Bindings { unused: true, ..Bindings::default() };
    let site = Site::root(Context { bindings: Some(&bindings), ..Context::DECISION });
    let mut trees = Vec::new();
    for entry in compiler.entries("trees") {
        let Some((body, defaults)) = subtree_parts(compiler, entry.node) else { continue };
        trees.push(body);
        for (_, default) in defaults {
            if is_node(default) {
                trees.push(default);
            } else {
                // Each `Tree` that takes the default draws its random numbers.
                compiler.draws.open_node();
                compiler.maybe_text(default, &Context::DECISION);
                compiler.draws.close_node();
            }
        }
    }
    let tactics = compiler.project.tactics.indices();
    let tactics =
        tactics.flat_map(|tactic| tactic_nodes(compiler, tactic).iter().chain(tactic_finally(compiler, tactic)));
    let mut unchecked: Vec<_> = trees.into_iter().chain(tactics).map(|node| (node, None)).collect();
    let bodies = compiler
        .project
        .actions
        .indices()
        .zip(&compiler.action_sources)
        .filter_map(|(action, source)| Some((source.body?, Some(action))));
    unchecked.extend(bodies.filter(|(body, _)| variant_name(body) != Some("Tactic")));
    for (node, action) in unchecked {
        if compiler.expanded.insert(node.span) {
            let locals = action.map(|action| pick_names(compiler, action, 0)).unwrap_or_default();
            let site = Site { context: Context { locals: &locals, ..site.context }, ..site };
            let mut tree = TreeBuilder::new(compiler);
            tree.node(node, site);
            if tree.overflowed {
                return;
            }
            if !tree.compiler.has_errors() {
                review_brain(tree.compiler, &tree.brain);
            }
        }
    }
}

/// Has each node warn of what it can tell will go wrong, such as a branch that is never reached.
fn review_brain(compiler: &mut Compiler, brain: &Brain) {
    let mut review = Review { compiler, brain, endings: vec![Endings::ANY; brain.nodes.len()] };
    for node in (0..brain.nodes.len()).rev() {
        review.endings[node] = brain.nodes[node].kind.endings(&mut review, node);
    }
}

/// The most actions that can run at once at or below `node`.
fn most_runs(brain: &Brain, node: NodeId) -> usize {
    let children = brain.children(node).map(|child| most_runs(brain, child));
    match brain.info[node].shape.activity {
        Activity::Action(_) | Activity::GivenAction | Activity::Travel => 1,
        Activity::AllChildren => children.sum(),
        Activity::OneChild => children.max().unwrap_or(0),
    }
}
