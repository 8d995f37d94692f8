//! The scenario steps that reach into a mind.

use crate::author::compiler::Compiler;
use crate::author::scenarios::Cast;
use crate::definitions::Step;
use crate::formula::Interval;
use crate::mind::{MindCall, Trigger};
use crate::syntax::{Kind, Node};
use crate::value::{GroupId, KeyId, ValueType};

/// Each step's name, how it is written, and the least and most items that it takes.
pub(in crate::author) const MIND_STEPS: &[(&str, &str, usize, usize)] = &[
    ("SceneMood", "SceneMood(\"agent\", {\"emotion\": level})", 2, 2),
    ("ResetFeelings", "ResetFeelings(\"agent\")", 1, 1),
    ("Watch", "Watch(\"agent\", \"key\", Change(amount) or Threshold(level))", 3, 3),
    ("Unwatch", "Unwatch(\"agent\", \"key\")", 2, 2),
    ("Like", "Like(\"agent\", \"agent or entity\", liking)", 3, 3),
    ("Witness", "Witness(\"agent\", \"whom it happens to\", \"event\", {\"parameter\": …})", 3, 4),
    ("Perceive", "Perceive(\"agent\", [(\"event\", {\"parameter\": …}), …])", 2, 2),
    ("Join", "Join(\"agent\", \"group\")", 2, 2),
    ("Lead", "Lead(\"agent\")", 1, 1),
    ("StepDown", "StepDown(\"agent\")", 1, 1),
];

impl<'a> Compiler<'a> {
    /// `items` are those after the agent.
    pub(in crate::author) fn mind_step(
        &mut self,
        kind: &str,
        actor: usize,
        items: &'a [Node],
        cast: &Cast,
    ) -> Option<Step> {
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
            "Like" => {
                let (person, liking) = (self.member(&items[0], cast), self.plain_within(items.get(1), -1.0, 1.0));
                MindCall::Like(person?, liking?)
            }
            "Lead" | "StepDown" => MindCall::Lead(kind == "Lead"),
            "Join" => return Some(Step::Join { actor, group: GroupId::named(&self.name(&items[0])?.text) }),
            "Witness" => {
                let (subject, event) = (self.member(&items[0], cast), self.event_step(actor, &items[1..], cast));
                return Some(Step::Perceive { actor, stimuli: vec![(event?, Some(subject?))] });
            }
            "Perceive" => {
                let stimuli = self.list(items.first()).iter().filter_map(|node| {
                    let items = match node.kind {
                        Kind::Text(_) => std::slice::from_ref(node),
                        _ => self.items(node, 1..=3, "(\"event\", {\"parameter\": …}, \"whom it happens to\")")?,
                    };
                    Some((self.event_step(actor, items, cast)?, items.get(2).and_then(|node| self.member(node, cast))))
                });
                return Some(Step::Perceive { actor, stimuli: stimuli.collect() });
            }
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
