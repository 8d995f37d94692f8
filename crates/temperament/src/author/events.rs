//! Events, and the parameter lists that they share with actions.

use super::compiler::Compiler;
use super::inner::INNER_EVENT_FIELDS;
use super::social::IMPACT_FIELDS;
use super::typing::{Context, Typed};
use crate::decide::Parameter;
use crate::definitions::Event;
use crate::syntax::{Kind, Name, Node, is_name};
use crate::value::{Parts, ValueType};

impl<'a> Compiler<'a> {
    pub(super) fn compile_events(&mut self) {
        for entry in self.entries("events") {
            let event = self.event(entry.node);
            self.project.events.push(entry.name, event);
        }
    }

    fn event(&mut self, node: &'a Node) -> Event {
        let fields = self.fields(
            node,
            "an event",
            &[&["params", "emotions", "sets"], INNER_EVENT_FIELDS, IMPACT_FIELDS].concat(),
        );
        let parameters = self.parameters(fields.get("params"));
        let context = Context { has_target: true, in_event: true, parameters: &parameters, ..Context::MIND };
        let mut impulses = Vec::new();
        for (name, impulse) in self.map(fields.get("emotions")) {
            let impulse = self.number(impulse, &context);
            let text = name.text.strip_prefix("emotion.").unwrap_or(&name.text);
            // Moving an emotion is no use of it: something must still read it.
            let emotion = self.sections.get("emotions").position(text).or_else(|| self.emotion_named(name));
            impulses.extend(emotion.map(|emotion| (emotion, impulse)));
        }
        let writes = self.writes(fields.get("sets"), &context);
        self.compile_impact(fields, &context);
        let has_defaults = matches!(fields.get("params"), Some(Node { kind: Kind::Map(_), .. }));
        Event {
            required: if has_defaults { 0 } else { parameters.len() },
            parameters,
            impulses,
            writes,
            columns: Vec::new(),
            effects: None,
        }
    }

    /// A list of names, which are numbers, or a map from names to types.
    pub(super) fn parameters(&mut self, node: Option<&'a Node>) -> Vec<Parameter> {
        let declared: Vec<(Name, Option<&'a Node>)> = match node {
            Some(Node { kind: Kind::Map(typed), .. }) => {
                typed.iter().map(|(name, node)| (name.clone(), Some(node))).collect()
            }
            _ => self.list(node).iter().filter_map(|node| Some((self.name(node)?, None))).collect(),
        };
        let mut parameters: Vec<Parameter> = Vec::new();
        for (name, node) in declared {
            let (value_type, default) =
                node.and_then(|node| self.declared_type(node)).unwrap_or((ValueType::Number, [0.0; 4]));
            if !is_name(&name.text) {
                self.error::<()>(name.span, format!("`{}` cannot be a name; use letters, digits and `_`", name.text));
            } else if parameters.iter().any(|other| *other.name == name.text) {
                self.error::<()>(name.span, format!("the parameter `{}` is listed twice", name.text));
            } else if value_type == ValueType::Entities {
                self.error::<()>(name.span, "a parameter cannot be a list");
            }
            parameters.push(self.parameter(&name, value_type, default));
        }
        parameters
    }

    pub(super) fn parameter(&mut self, name: &Name, value_type: ValueType, default: Parts) -> Parameter {
        let default = self.value_expr(Typed::constant(value_type, default, name.span), &Context::MIND);
        Parameter { name: name.text.as_str().into(), value_type, default }
    }
}
