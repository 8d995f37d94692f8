//! Warnings about a `{subject.relation}` in an authored line that no agent could ever fill.

use std::collections::HashSet;
use std::sync::Arc;

use crate::author::compiler::Compiler;
use crate::social::{split_at_gap, words_key};
use crate::source::{Fault, Span};
use crate::syntax::{Kind, Node};

#[derive(Default)]
pub(in crate::author) struct Gaps {
    lines: Vec<(Arc<str>, Span)>,
    /// Each `subject.relation` that the project states or declares.
    topics: Vec<String>,
}

impl Gaps {
    pub(super) fn declare(&mut self, subject: &str, relation: &str) {
        self.topics.push(format!("{subject}.{relation}"));
    }
}

fn key(topic: &str) -> Option<[String; 2]> {
    topic.split_once('.').map(|(subject, relation)| [subject, relation].map(words_key))
}

impl<'a> Compiler<'a> {
    /// An authored line, which is noted for [`check_gaps`](Self::check_gaps).
    pub(super) fn line(&mut self, node: &Node) -> Option<Arc<str>> {
        let line = self.quoted(node)?;
        self.gaps.lines.push((line.clone(), node.span));
        Some(line)
    }

    pub(super) fn check_gaps(&mut self) {
        // A fact with a fault may be the very one that a line needs.
        if self.has_errors() {
            return;
        }
        self.declare_what_events_teach();
        let Gaps { lines, mut topics } = std::mem::take(&mut self.gaps);
        topics.extend(self.entries("world_blackboard").iter().map(|entry| format!("world.{}", entry.name)));
        let known: HashSet<_> = topics.iter().filter_map(|topic| key(topic)).collect();
        // The game names its entities, so a field can have any subject.
        let fields: HashSet<_> = self.project.fields.names().map(words_key).collect();
        let mut reported = HashSet::new();
        for (line, span) in &lines {
            let parts = std::iter::successors(split_at_gap(line), |(.., rest)| split_at_gap(rest));
            for (_, gap, _) in parts {
                let is_unknown = key(gap).is_some_and(|key| !known.contains(&key) && !fields.contains(&key[1]));
                // The search for a close name is made once for each gap.
                if is_unknown && reported.insert(gap) {
                    self.faults.push(unknown_gap(gap, *span, &topics));
                }
            }
        }
    }

    fn declare_what_events_teach(&mut self) {
        let constant = |node: &'a Node| match &node.kind {
            Kind::Text(formula) => formula.trim().strip_prefix('\'')?.strip_suffix('\''),
            _ => None,
        };
        for node in self.entries("events").iter().filter_map(|entry| super::field(entry.node, "learns")) {
            if let Some([subject, relation, _]) = self.items(node, 3..=3, "(subject, relation, value)")
                && let Some((subject, relation)) = constant(subject).zip(constant(relation))
            {
                self.gaps.declare(subject, relation);
            }
        }
    }
}

fn unknown_gap(gap: &str, span: Span, topics: &[String]) -> Fault {
    let (subject, relation) = gap.split_once('.').unwrap_or_default();
    Fault::warning(span, format!("nothing states `{gap}`, so a line that needs it is left out"))
        .suggest(gap, topics.iter().map(String::as_str))
        .help(format!(
            "if agents learn it as the game runs, declare it as `lore: {{{subject:?}: {{{relation:?}: []}}}}`"
        ))
}
