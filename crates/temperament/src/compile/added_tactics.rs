//! The tactics that a character adds to a brain, and which `Choose` takes each.

use std::collections::BTreeSet;

use crate::definitions::{Brain, NodeId};
use crate::source::{Fault, Span};
use crate::syntax::Name;
use crate::value::TacticIndex;

#[derive(Clone)]
pub(crate) struct AddedTactic {
    pub tactic: TacticIndex,
    pub name: Name,
    /// It joins each `Choose` that offers this tactic. Without one, it joins the outermost.
    pub beside: Option<(TacticIndex, Name)>,
}

impl AddedTactic {
    /// About how much memory a clone takes.
    pub(crate) fn bytes(&self) -> usize {
        128 + self.name.text.len() + self.beside.as_ref().map_or(0, |(_, other)| other.text.len())
    }
}

/// What is added to the brain that is being compiled.
#[derive(Default)]
pub(crate) struct AddedTactics {
    /// Each with the place of every `Choose` that it has joined.
    added: Vec<(AddedTactic, BTreeSet<Span>)>,
    faults: Vec<Fault>,
}

impl AddedTactics {
    pub(crate) fn new(added: &[AddedTactic]) -> Self {
        Self { added: added.iter().map(|added| (added.clone(), BTreeSet::new())).collect(), faults: Vec::new() }
    }

    /// Adds those that belong to this `Choose` to the end of its list.
    pub(crate) fn join(&mut self, brain: &Brain, choose: NodeId, listed: &mut Vec<(TacticIndex, Name)>) {
        if self.added.is_empty() {
            return;
        }
        let (is_outermost, place) = (is_outermost(brain, choose), brain.info[choose].span);
        let mut offered: BTreeSet<_> = listed.iter().map(|(tactic, _)| *tactic).collect();
        for (AddedTactic { tactic, name, beside }, hosts) in &mut self.added {
            if !beside.as_ref().map_or(is_outermost, |(other, _)| offered.contains(other)) {
                continue;
            }
            let is_news = hosts.insert(place);
            if offered.insert(*tactic) {
                listed.push((*tactic, name.clone()));
            } else if is_news {
                let fault = Fault::error(name.span, format!("the brain already offers `{}`", name.text));
                self.faults.push(fault.also(place, "in this `Choose`"));
            }
        }
    }

    /// `is_whole` says that the brain had no fault, which could have hidden a `Choose`.
    pub(crate) fn into_faults(mut self, is_whole: bool) -> Vec<Fault> {
        for (AddedTactic { name, beside, .. }, hosts) in &self.added {
            let added = &name.text;
            self.faults.push(match (beside, hosts.len()) {
                (Some((_, other)), 0) if is_whole => {
                    Fault::error(other.span, format!("no `Choose` of this character's brain offers `{}`", other.text))
                }
                (None, 0) if is_whole => {
                    Fault::error(name.span, format!("this character's brain has no `Choose` to add `{added}` to"))
                }
                (None, 2..) => Fault::error(name.span, format!("`{added}` could join more than one `Choose`"))
                    .help(format!("name a tactic for it to stand beside: `add_tactics: {{\"{added}\": \"other\"}}`")),
                _ => continue,
            });
        }
        self.faults
    }
}

/// Whether a node is in the brain of full detail, and inside no tactic, `otherwise` or action's body.
fn is_outermost(brain: &Brain, node: NodeId) -> bool {
    let mut path = std::iter::successors(Some(node), |&node| brain.info[node].parent);
    path.all(|node| match brain.info[node].parent.map(|parent| (parent, brain.info[parent].kind)) {
        Some((_, "Choose" | "Plan" | "Tactic" | "Squad")) => false,
        Some((parent, "Detail")) => node == parent + 1,
        _ => true,
    })
}
