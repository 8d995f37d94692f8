//! The scenario steps that reach into a mind.

use crate::author::compiler::Compiler;
use crate::definitions::Step;
use crate::formula::Interval;
use crate::mind::{MindCall, Trigger};
use crate::syntax::Node;
use crate::value::{KeyId, ValueType};

/// Each step's name, how it is written, and the least and most items that it takes.
pub(in crate::author) const MIND_STEPS: &[(&str, &str, usize, usize)] = &[
    ("SceneMood", "SceneMood(\"agent\", {\"emotion\": level})", 2, 2),
    ("ResetFeelings", "ResetFeelings(\"agent\")", 1, 1),
    ("Watch", "Watch(\"agent\", \"key\", Change(amount) or Threshold(level))", 3, 3),
    ("Unwatch", "Unwatch(\"agent\", \"key\")", 2, 2),
];

impl<'a> Compiler<'a> {
    /// `items` are those after the agent.
    pub(in crate::author) fn mind_step(&mut self, kind: &str, actor: usize, items: &'a [Node]) -> Option<Step> {
        let call = match kind {
            "SceneMood" => {
                let levels = self.map(items.first());
                let level = |(name, node): &'a (_, Node)| {
                    let emotion = self.emotion_named(name)?;
                    let key = KeyId(self.project.keys.id(self.project.emotions[emotion as usize].key));
                    Some((key, self.trait_value(&name.text, Interval::UNIT, node)?))
                };
                let levels = Vec::from_iter(levels.iter().map(level));
                MindCall::SceneMood(levels.into_iter().collect::<Option<_>>()?)
            }
            "Watch" => {
                let (key, trigger) = (self.watched_key(&items[0]), self.trigger(&items[1]));
                MindCall::Watch(key?, trigger?)
            }
            "Unwatch" => MindCall::Unwatch(self.watched_key(&items[0])?),
            _ => MindCall::ResetFeelings,
        };
        Some(Step::Mind { actor, call })
    }

    fn watched_key(&mut self, node: &Node) -> Option<KeyId> {
        let name = self.name(node)?;
        let key = self.key_named(&name, "emotion, value or key")?;
        let typed = self.read_key(key, node.span)?;
        self.convert(typed, ValueType::Number)?;
        Some(KeyId(self.project.keys.id(key)))
    }

    fn trigger(&mut self, node: &'a Node) -> Option<Trigger> {
        Some(if self.variant(node, "notice", &["Change", "Threshold"])? == "Change" {
            let amount = self.only_item(node, "Change(amount)")?;
            Trigger::Change(self.positive(Some(amount), 1.0))
        } else {
            let level = self.only_item(node, "Threshold(level)")?;
            Trigger::Threshold(self.plain_number(level)? as f32)
        })
    }
}
