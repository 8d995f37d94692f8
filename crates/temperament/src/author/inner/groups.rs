//! What agents do to one another and to places: `nearby`, `contagion`, `heatmaps` and an event's `witnesses`.

use super::Recipe;
use crate::author::compiler::Compiler;
use crate::author::shapes::Fields;
use crate::author::typing::Context;
use crate::definitions::{Circle, Contagion, Heatmap, KeyKind, Nearby, Reach, Scope, Witnesses};
use crate::formula::Expr;
use crate::source::Fault;
use crate::syntax::{Name, Node};
use crate::value::{GroupId, ValueType};

impl<'a> Compiler<'a> {
    pub(super) fn declare_groups(&mut self) {
        for &entry in self.entries("nearby") {
            let key = self.new_key(KeyKind::Computed, Scope::Agent, ValueType::Number, [0.0; 4], entry.span);
            let key = self.add_key("nearby", entry, key);
            let count = self.kept_key(&format!("mind.{}_count", entry.name), ValueType::Number);
            self.inner.recipes.insert(key, Recipe::Kept(count));
            self.inner.counts.push(count);
        }
        self.entries("heatmaps").iter().for_each(|entry| _ = self.project.layers.intern(entry.name, || ()));
        let leader = self.project.keys.find("group.leader");
        self.project.inner.leader = leader.filter(|&key| self.project.keys[key].value_type == ValueType::Entity);
    }

    fn reach(&mut self, fields: Fields<'a>, among: Circle) -> Reach {
        let radius = self.required(fields, "radius");
        let circle = |node| self.variant(node, "circle", &["Group", "Leader", "Others", "Everyone"]);
        let among = match fields.get("among").and_then(circle) {
            Some("Group") => Circle::Group,
            Some("Leader") => Circle::Leader,
            Some("Others") => Circle::Others,
            Some(_) => Circle::Everyone,
            None => among,
        };
        Reach { radius: self.positive(radius, 1.0), among }
    }

    pub(super) fn witnesses(&mut self, node: &'a Node, is_appraised: bool) -> Witnesses {
        let fields = self.fields(node, "the witnesses", &["radius", "among", "event", "if_leader"]);
        if !is_appraised && fields.get("event").or(fields.get("if_leader")).is_none() {
            let fault = Fault::error(node.span, "these witnesses would feel nothing");
            self.faults.push(fault.help("give them an `event`, or give this event `helps` or `harms` to appraise"));
        }
        let [event, if_leader] = ["event", "if_leader"]
            .map(|field| fields.get(field).and_then(|node| self.reference(node, "events", "event")));
        Witnesses { reach: self.reach(fields, Circle::Everyone), event, if_leader }
    }

    pub(super) fn compile_groups(&mut self) {
        let context = &Context::MIND;
        for (entry, key) in self.entries("nearby").iter().zip(self.inner.counts.clone()) {
            let fields = self.fields(entry.node, "a count of neighbours", &["radius", "among", "when", "per_second"]);
            let mut per_second = Vec::new();
            for (name, node) in self.map(fields.get("per_second")) {
                let (emotion, amount) = (self.emotion_named(name), self.number(node, context));
                per_second.extend(emotion.map(|emotion| (emotion, amount)));
            }
            let nearby = Nearby {
                key,
                reach: self.reach(fields, Circle::Group),
                when: fields.get("when").map(|node| self.condition(node, context)),
                per_second,
                cause: self.project.inner.causes.push(&format!("nearby.{}", entry.name), ()),
            };
            self.project.inner.nearby.push(nearby);
        }
        for entry in self.entries("contagion") {
            let allowed = ["radius", "among", "rate", "expressiveness", "openness", "amplify"];
            let fields = self.fields(entry.node, "a contagion", &allowed);
            let mut setting = |field, default, most| match fields.get(field) {
                Some(node) => self.number_within(node, &format!("`{field}`"), 0.0, most, context),
                None => Expr::constant(default),
            };
            let [rate, expressiveness, openness] =
                ["rate", "expressiveness", "openness"].map(|field| setting(field, 1.0, f32::MAX));
            let (amplify, reach) = (setting("amplify", 0.0, 1.0), self.reach(fields, Circle::Everyone));
            let cause = self.project.inner.causes.intern("those nearby", || ());
            if let Some(emotion) = self.emotion_named(&Name { text: entry.name.to_owned(), span: entry.span }) {
                let contagion = Contagion { emotion, reach, expressiveness, openness, rate, amplify, cause };
                self.project.inner.contagion.push(contagion);
            }
        }
        for (index, entry) in (0..).zip(self.entries("heatmaps")) {
            let fields = self.fields(entry.node, "a heatmap", &["by", "half_life", "radius", "group"]);
            let heatmap = Heatmap {
                layer: self.project.layers.intern(entry.name, || ()) as usize,
                half_life: self.positive(fields.get("half_life"), 60.0),
                radius: self.plain_within(fields.get("radius"), 0.0, 256.0).unwrap_or(2.0),
                group: fields.get("group").and_then(|node| self.name(node)).map(|name| GroupId::named(&name.text)),
            };
            self.project.inner.heatmaps.push(heatmap);
            self.wire_events(fields.get("by"), |effects, amount| effects.heat.push((index, amount)));
        }
    }
}
