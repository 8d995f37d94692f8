//! What a character says of its inner life.

use crate::author::compiler::Compiler;
use crate::author::shapes::Fields;
use crate::definitions::{KeyKind, Nature};
use crate::syntax::{Kind, Node};

impl<'a> Compiler<'a> {
    pub(in crate::author) fn extend_nature(&mut self, nature: &mut Nature, fields: Fields<'a>) {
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

    fn spread(&mut self, node: &Node) -> Option<f32> {
        match self.plain_number(node)? as f32 {
            spread if spread < 0.0 => self.error(node.span, "a spread cannot be negative"),
            spread => Some(spread),
        }
    }
}
