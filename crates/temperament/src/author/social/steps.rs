//! The scenario steps that check claims and the causes of a stance.

use crate::author::compiler::Compiler;
use crate::author::scenarios::Cast;
use crate::definitions::Step;
use crate::social::{Fact, FactSource, Ruling, SocialCheck};
use crate::syntax::Node;

impl<'a> Compiler<'a> {
    pub(in crate::author) fn claim_step(&mut self, actor: usize, items: &'a [Node]) -> Option<Step> {
        let parts = self.items(&items[0], 3..=3, "(\"subject\", \"relation\", value)")?;
        let (subject, relation, value) = (self.quoted(&parts[0]), self.quoted(&parts[1]), self.plain_value(&parts[2]));
        let expected = self.ruling(&items[1])?;
        let claim = Fact { subject: subject?, relation: relation?, value: value? };
        Some(Step::Social { actor, check: SocialCheck::Claim(claim, expected) })
    }

    fn ruling(&mut self, node: &'a Node) -> Option<Ruling> {
        Some(match self.variant(node, "finding", &["Supported", "Contradicted", "Unknown"])? {
            "Supported" => Ruling::Supported(match self.items(node, 0..=1, "Supported` or `Supported(Lore)")? {
                [source] => Some(match self.variant(source, "source", &["World", "Memory", "Lore", "Brief"])? {
                    "World" => FactSource::World,
                    "Memory" => FactSource::Memory,
                    "Lore" => FactSource::Lore,
                    _ => FactSource::Brief,
                }),
                _ => None,
            }),
            "Contradicted" => match self.items(node, 0..=1, "Contradicted` or `Contradicted(true value)")? {
                [truth] => Ruling::Contradicted(Some(self.plain_value(truth)?)),
                _ => Ruling::Contradicted(None),
            },
            _ => self.items(node, 0..=0, "Unknown").map(|_| Ruling::Unknown)?,
        })
    }

    pub(in crate::author) fn because_step(&mut self, actor: usize, items: &'a [Node], cast: &Cast) -> Option<Step> {
        let (person, event) = (self.member(&items[0], cast), self.reference(&items[1], "events", "event"));
        Some(Step::Social { actor, check: SocialCheck::Because(person?, event?) })
    }
}
