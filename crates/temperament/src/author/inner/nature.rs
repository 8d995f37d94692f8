//! What a character says of its inner life, the project's defaults for that, and how traits drift.

use crate::author::compiler::Compiler;
use crate::author::shapes::Fields;
use crate::author::typing::Context;
use crate::definitions::{KeyKind, Nature};
use crate::formula::Expr;
use crate::mind::DriftRule;
use crate::syntax::{Kind, Name, Node};

/// What a character can set. The `mind` section can also set `step`.
const SETTINGS: [&str; 5] = ["attention", "habituation", "recovery", "sensitivity", "damping"];

impl<'a> Compiler<'a> {
    pub(in crate::author) fn base_nature(&mut self) -> Nature {
        let mut nature = Nature {
            spreads: Vec::new(),
            concerns: self.entries("concerns").iter().map(|entry| self.importance(entry.node)).collect(),
            attention: Expr::constant(3.0),
            habituation: Expr::constant(0.3),
            recovery: Expr::constant(30.0),
            sensitivity: Expr::constant(1.0),
            damping: None,
        };
        for entry in self.entries("mind").iter().filter(|entry| entry.name != "step") {
            self.set_setting(&mut nature, &Name { text: entry.name.to_owned(), span: entry.span }, entry.node);
        }
        nature
    }

    pub(in crate::author) fn extend_nature(&mut self, nature: &mut Nature, fields: Fields<'a>) {
        self.map(fields.get("mind")).iter().for_each(|(name, node)| self.set_setting(nature, name, node));
        for (name, node) in self.map(fields.get("concerns")) {
            if let (Some(concern), importance) = (self.refer("concerns", "concern", name), self.importance(node)) {
                nature.concerns[concern as usize] = importance;
            }
        }
        match fields.get("spread") {
            Some(node @ Node { kind: Kind::Number(_), .. }) => {
                let spread = self.spread(node).unwrap_or(0.0);
                let traits = self.project.keys.iter().filter(|(.., key)| matches!(key.kind, KeyKind::Trait(_)));
                nature.spreads = traits.map(|(key, ..)| (key, spread)).collect();
            }
            by_trait => {
                for (name, node) in self.map(by_trait) {
                    let (key, spread) = (self.key_in("traits", "trait", "trait", name), self.spread(node));
                    nature.spreads.retain(|(other, _)| Some(*other) != key);
                    nature.spreads.extend(key.zip(spread));
                }
            }
        }
    }

    fn importance(&mut self, node: &'a Node) -> Expr {
        self.number_within(node, "an importance", 0.0, 1.0, &Context::MIND)
    }

    fn spread(&mut self, node: &Node) -> Option<f32> {
        match self.plain_number(node)? as f32 {
            spread if spread < 0.0 => self.error(node.span, "a spread cannot be negative"),
            spread => Some(spread),
        }
    }

    fn set_setting(&mut self, nature: &mut Nature, name: &Name, node: &'a Node) {
        let mut within = |low, high| self.number_within(node, &format!("`{}`", name.text), low, high, &Context::MIND);
        match name.text.as_str() {
            "attention" => nature.attention = within(1.0, f32::MAX),
            "habituation" => nature.habituation = within(0.0, 1.0),
            "recovery" => nature.recovery = within(f32::MIN_POSITIVE, f32::MAX),
            "sensitivity" => nature.sensitivity = within(0.0, f32::MAX),
            "damping" => {
                nature.damping = Some(within(0.0, 1.0)).filter(|share| share.formula.as_constant() != Some(0.0))
            }
            _ => _ = self.unknown::<()>("setting of a mind", name, SETTINGS.into_iter()),
        }
    }

    pub(super) fn compile_drift(&mut self) {
        for entry in self.entries("drift") {
            let fields = self.fields(entry.node, "a drift", &["by", "half_life", "lasting", "after", "cap"]);
            let rule = DriftRule {
                half_life: self.positive(fields.get("half_life"), 600.0),
                lasting: self.plain_within(fields.get("lasting"), 0.0, 1.0).unwrap_or(0.3),
                after: fields.get("after").and_then(|node| self.whole_number(node, 0..=1_000_000)).unwrap_or(1) as i32,
                cap: self.plain_within(fields.get("cap"), 0.0, 1e6).unwrap_or(0.25),
            };
            let name = Name { text: entry.name.to_owned(), span: entry.span };
            let Some(key) = self.key_in("traits", "trait", "trait", &name) else { continue };
            let index = self.project.inner.drift.len() as u32;
            self.project.inner.drift.push((key, rule));
            self.wire_events(fields.get("by"), |effects, impact| effects.pushes.push((index, impact)));
        }
    }
}
