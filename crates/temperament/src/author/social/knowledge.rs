//! What claims are checked against, and what summaries say.

use crate::author::compiler::Compiler;
use crate::author::typing::Context;
use crate::social::Fact;
use crate::syntax::{Kind, Node};
use crate::value::Value;

impl<'a> Compiler<'a> {
    pub(super) fn compile_knowledge(&mut self) {
        for entry in self.entries("facts") {
            for (relation, node) in self.map(Some(entry.node)) {
                self.gaps.declare(entry.name, &relation.text);
                if let Some(value) = self.value(node, None, &Context::MIND) {
                    self.project.society.facts.push((entry.name.into(), relation.text.as_str().into(), value));
                }
            }
        }
        for entry in self.entries("lore") {
            let facts = self.stated_facts(entry.name, entry.node);
            self.project.society.lore.extend(facts);
        }
        for entry in self.entries("summary") {
            if let Some(value) = self.value(entry.node, None, &Context { has_target: true, ..Context::MIND }) {
                self.project.society.summary.push(entry.name, value);
            }
        }
        for entry in self.entries("tactics") {
            let intent = super::field(entry.node, "intent").and_then(|node| self.quoted(node));
            self.project.society.intents.push(intent);
        }
    }

    /// A map from relations to plain values. A list gives a relation several.
    pub(super) fn stated_facts(&mut self, subject: &str, node: &'a Node) -> Vec<Fact> {
        let mut facts = Vec::new();
        for (relation, node) in self.map(Some(node)) {
            self.gaps.declare(subject, &relation.text);
            let values = if let Kind::List(values) = &node.kind { values } else { std::slice::from_ref(node) };
            for value in values.iter().filter_map(|node| self.plain_value(node)) {
                facts.push(Fact { subject: subject.into(), relation: relation.text.as_str().into(), value });
            }
        }
        facts
    }

    pub(super) fn plain_value(&mut self, node: &Node) -> Option<Value> {
        match &node.kind {
            Kind::Number(number) => Some(Value::Number(*number as f32)),
            Kind::Bool(holds) => Some(Value::Bool(*holds)),
            Kind::Text(text) => Some(text.as_str().into()),
            _ => self.expected(node, "a number, `true`, `false` or a text in quotes"),
        }
    }
}
