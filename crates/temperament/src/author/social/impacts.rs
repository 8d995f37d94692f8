//! What an event does to pressure, stance and memory.

use crate::author::compiler::Compiler;
use crate::author::shapes::Fields;
use crate::author::typing::Context;
use crate::formula::Expr;
use crate::social::{Fade, Impact, Pledge, Statement};
use crate::source::Fault;
use crate::syntax::{Kind, Node};
use crate::value::ValueType;

pub(in crate::author) const IMPACT_FIELDS: &[&str] =
    &["pressure", "trust", "stance", "remember", "about", "repeats", "promise", "learns", "hears", "meets", "forgets"];

const REPEAT_WORTH: f32 = 0.8;
const REPEAT_HALF_LIFE: f32 = 900.0;

impl<'a> Compiler<'a> {
    /// Compiles these fields of the next event.
    pub(in crate::author) fn compile_impact(&mut self, fields: Fields<'a>, context: &Context) {
        if !self.is_social {
            return;
        }
        let repeats = fields.get("repeats").map(|node| self.fields(node, "`repeats`", &["worth", "fade"]));
        let repeats = |name| repeats.and_then(|fields| fields.get(name));
        let impact = Impact {
            pressure: self.amounts(fields.get("pressure"), "pressures", "source of pressure", context),
            trust: fields.get("trust").map(|node| self.number_within(node, "a change of trust", -1.0, 1.0, context)),
            stance: fields.get("stance").map(|node| self.number(node, context)),
            remember: self.amounts(fields.get("remember"), "memories", "kind of memory", context),
            about: fields.get("about").and_then(|node| self.value(node, Some(ValueType::Text), context)),
            repeat_worth: self.plain_between(repeats("worth"), "`worth`", 0.0, 1.0).unwrap_or(REPEAT_WORTH),
            repeat_fade: self.fade(repeats("fade")).unwrap_or(Fade::half_life(REPEAT_HALF_LIFE)),
            pledge: fields.get("promise").and_then(|node| self.pledge(node, context)),
            learns: fields.get("learns").and_then(|node| self.statement(node, context)),
            hears: fields.get("hears").and_then(|node| self.statement(node, context)),
            meets: self.flag(fields.get("meets")),
            forgets: self.flag(fields.get("forgets")),
        };
        self.project.society.impacts.push(impact);
    }

    fn amounts(&mut self, map: Option<&'a Node>, section: &str, noun: &str, context: &Context) -> Vec<(u32, Expr)> {
        let amounts = self.map(map).iter().filter_map(|(name, node)| {
            let amount = self.number(node, context);
            Some((self.refer(section, noun, name)?, amount))
        });
        amounts.collect()
    }

    fn pledge(&mut self, node: &'a Node, context: &Context) -> Option<Pledge> {
        match self.variant(node, "state of a promise", &["Made", "Kept", "Broken"])? {
            "Kept" => return self.items(node, 0..=0, "Kept").map(|_| Pledge::Kept),
            "Broken" => return self.items(node, 0..=0, "Broken").map(|_| Pledge::Broken),
            _ => {}
        }
        let fields = self.fields(node, "`Made`", &["within", "otherwise"]);
        if fields.get("within").or(fields.get("otherwise")).is_none() {
            return Some(Pledge::Made(None, node.span));
        }
        let within = self.required(fields, "within").map(|node| self.not_negative(node, "a duration", context));
        let otherwise = self.required(fields, "otherwise")?;
        let event = self.reference(otherwise, "events", "event")?;
        let lapse = self.entries("events")[event as usize].node;
        let breaks = super::field(lapse, "promise").and_then(crate::author::shapes::variant_name) == Some("Broken");
        let needs_arguments =
            matches!(super::field(lapse, "params"), Some(Node { kind: Kind::List(list), .. }) if !list.is_empty());
        if !breaks || needs_arguments {
            let fault = Fault::error(otherwise.span, "this event cannot follow a promise that has lapsed");
            return self.report(fault.help("it needs `promise: Broken`, and a default for each of its `params`"));
        }
        Some(Pledge::Made(Some((within?, event)), node.span))
    }

    fn statement(&mut self, node: &'a Node, context: &Context) -> Option<Statement> {
        let items = self.items(node, 3..=3, "(subject, relation, value)")?;
        let [subject, relation, value] = [(0, Some(ValueType::Text)), (1, Some(ValueType::Text)), (2, None)]
            .map(|(item, wanted)| self.value(&items[item], wanted, context));
        Some([subject?, relation?, value?])
    }
}
