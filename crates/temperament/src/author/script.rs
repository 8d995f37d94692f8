//! The steps of a scenario's script.

use super::compiler::{Compiler, unknown};
use super::inner::MIND_STEPS;
use super::scenarios::{Cast, find_member, script_context};
use crate::definitions::{Cue, KeyKind, Operand, Project, Scenario, Step, Subject};
use crate::source::Fault;
use crate::syntax::{Kind, Node};
use crate::value::time;

/// Each step's name, how it is written, and the least and most items that it takes.
const STEPS: &[(&str, &str, usize, usize)] = &[
    ("Event", "Event(\"agent\", \"event\", {\"parameter\": …})", 2, 3),
    ("Set", "Set(\"agent\", \"key\", value)", 3, 3),
    ("Print", "Print(\"agent\", [\"formula\", …])", 2, 2),
    ("Expect", "Expect(\"agent\", \"condition\")", 2, 2),
    ("Doing", "Doing(\"agent\", \"action or tactic\")", 2, 3),
    ("NotDoing", "NotDoing(\"agent\", \"action or tactic\")", 2, 3),
    ("Did", "Did(\"agent\", \"action or tactic\")", 2, 3),
    ("DidNot", "DidNot(\"agent\", \"action or tactic\")", 2, 3),
    ("Force", "Force(\"agent\", \"tactic\")", 2, 3),
    ("Claim", "Claim(\"agent\", (\"subject\", \"relation\", value), Supported)", 3, 3),
    ("Because", "Because(\"agent\", \"person\", \"event\")", 3, 3),
    ("Suspend", "Suspend(\"agent\")", 1, 1),
    ("Resume", "Resume(\"agent\")", 1, 1),
    ("Detail", "Detail(\"agent\", level)", 2, 2),
    ("Remove", "Remove(\"agent or entity\")", 1, 1),
    ("Open", "Open(\"map\", (column, row))", 2, 2),
    ("Close", "Close(\"map\", (column, row))", 2, 2),
    ("Action", "Action(\"action\", Succeeds(seconds))", 2, 2),
];

impl<'a> Compiler<'a> {
    pub(super) fn cue(&mut self, node: &'a Node, scenario: &Scenario, cast: &Cast) -> Option<Cue> {
        let pair = self.items(node, 2..=2, "(time, step)")?;
        let (time, step) = (self.seconds(&pair[0]), self.step(&pair[1], scenario, cast));
        let last_tick = scenario.length - scenario.length % scenario.step.max(1);
        if time? > last_tick {
            let message = format!("this step comes after the scenario's last tick, at {} s", time::seconds(last_tick));
            return self.report(Fault::error(pair[0].span, message).help("raise `length`"));
        }
        Some(Cue { time: time?, span: pair[1].span, step: step? })
    }

    fn step(&mut self, node: &'a Node, scenario: &Scenario, cast: &Cast) -> Option<Step> {
        let steps = || STEPS.iter().chain(MIND_STEPS);
        let kind = self.variant(node, "step", &steps().map(|step| step.0).collect::<Vec<_>>())?;
        let &(_, usage, least, most) = steps().find(|step| step.0 == kind)?;
        let items = self.items(node, least..=most, usage)?;
        match kind {
            "Set" => self.set_step(items, scenario, cast),
            "Remove" => Some(Step::Remove(self.member(&items[0], cast)?)),
            "Open" | "Close" => {
                let (map, cell) = (self.reference(&items[0], "maps", "map"), self.cell(&items[1]));
                if !self.project.maps[map?].grid.contains(cell?) {
                    return self.error(items[1].span, "this cell is outside the map");
                }
                Some(Step::SetOpen { map: map?, cell: cell?, open: kind == "Open" })
            }
            "Action" => {
                let name = self.name(&items[0])?;
                self.response(&name, &items[1], cast).map(|(action, response)| Step::Respond { action, response })
            }
            _ => {
                // The rest is checked even if the agent is unknown.
                let actor = self.actor_named(&items[0], scenario, cast);
                self.actor_step(kind, actor.unwrap_or(0), &items[1..], cast).filter(|_| actor.is_some())
            }
        }
    }

    fn actor_named(&mut self, node: &Node, scenario: &Scenario, cast: &Cast) -> Option<usize> {
        let name = self.name(node)?;
        let member = find_member(cast, &name.text);
        let found = member.and_then(|entity| scenario.actor(entity));
        if found.is_none() && (member.is_some() || name.text == "world") {
            let fault = Fault::error(name.span, format!("this step needs an agent, and `{}` is not one", name.text));
            return self.report(fault.help(format!("any agent's formulas can read `{}.…`", name.text)));
        }
        found.or_else(|| self.unknown("agent", &name, scenario.actors.iter().map(|actor| &*actor.name)))
    }

    fn actor_step(&mut self, kind: &str, actor: usize, items: &'a [Node], cast: &Cast) -> Option<Step> {
        let context = &script_context(cast);
        let target = |this: &mut Self| items.get(1).map_or(Some(None), |node| this.member(node, cast).map(Some));
        Some(match kind {
            _ if MIND_STEPS.iter().any(|step| step.0 == kind) => self.mind_step(kind, actor, items, cast)?,
            "Event" => self.event_step(actor, items, cast)?,
            "Print" => {
                let formulas = self.list(Some(&items[0])).iter().filter_map(|node| self.value(node, None, context));
                Step::Print { actor, formulas: formulas.collect() }
            }
            "Expect" => Step::Expect { actor, test: self.condition(&items[0], context) },
            "Claim" => self.claim_step(actor, items)?,
            "Because" => self.because_step(actor, items, cast)?,
            "Force" => {
                Step::Force { actor, tactic: self.reference(&items[0], "tactics", "tactic")?, target: target(self)? }
            }
            "Suspend" | "Resume" => Step::Suspend { actor, suspended: kind == "Suspend" },
            "Detail" => Step::Detail { actor, level: self.whole_number(&items[0], 0..=255)? as u8 },
            _ => {
                let (name, Project { actions, tactics, .. }) = (self.name(&items[0])?, &self.project);
                if actions.find(&name.text).or(tactics.find(&name.text)).is_none() {
                    return self.report(unknown("action or tactic", &name, actions.names().chain(tactics.names())));
                }
                let is_instant = actions.find(&name.text).is_some_and(|action| actions[action].instant)
                    && tactics.find(&name.text).is_none();
                let (text, target, expected) = (name.text.as_str().into(), target(self)?, !kind.contains("Not"));
                if matches!(kind, "Did" | "DidNot") {
                    return Some(Step::Did { actor, name: text, target, expected });
                }
                if is_instant {
                    let fault = Fault::warning(name.span, format!("`{text}` is instant, so no agent is ever doing it"));
                    self.faults.push(fault.help(if expected { "use `Did`" } else { "use `DidNot`" }));
                }
                Step::Doing { actor, name: text, target, expected }
            }
        })
    }

    pub(super) fn event_step(&mut self, actor: usize, items: &'a [Node], cast: &Cast) -> Option<Step> {
        let event = self.reference(&items[0], "events", "event")?;
        let parameters = self.project.events[event].parameters.clone();
        let mut arguments: Vec<_> =
            parameters.iter().map(|parameter| Operand::Formula(parameter.default.clone())).collect();
        let mut source = None;
        for (name, node) in self.map(items.get(1)) {
            match parameters.iter().position(|parameter| *parameter.name == name.text) {
                Some(position) => arguments[position] = self.operand(node, parameters[position].value_type, cast)?,
                None if name.text == "source" => source = self.member(node, cast),
                None => self.unknown(
                    "parameter of this event",
                    name,
                    parameters.iter().map(|known| &*known.name).chain(["source"]),
                )?,
            }
        }
        let given = |name: &str| {
            items.get(1).is_some_and(
                |node| matches!(&node.kind, Kind::Map(given) if given.iter().any(|(key, _)| key.text == name)),
            )
        };
        if let Some(missing) =
            parameters[..self.project.events[event].required].iter().find(|parameter| !given(&parameter.name))
        {
            let fault = Fault::error(items[0].span, format!("this event needs a value for `{}`", missing.name));
            return self.report(fault.help(format!("add `{{\"{}\": …}}` after its name", missing.name)));
        }
        Some(Step::Event { actor, event, source, arguments })
    }

    fn set_step(&mut self, items: &'a [Node], scenario: &Scenario, cast: &Cast) -> Option<Step> {
        let (who, mut name) = (self.name(&items[0])?, self.name(&items[1])?);
        let member = find_member(cast, &who.text);
        let subject = match member.and_then(|entity| scenario.actor(entity)) {
            Some(actor) => Subject::Actor(actor),
            None if who.text == "world" && member.is_none() => Subject::World,
            None => Subject::Prop(self.member(&items[0], cast)?),
        };
        if let Subject::Prop(_) = subject {
            let key = self.field_named(&name)?;
            return Some(Step::Set {
                subject,
                key,
                value: self.operand(&items[2], self.project.fields[key].value_type, cast)?,
            });
        }
        if matches!(subject, Subject::World) && !name.text.starts_with("world.") {
            name.text.insert_str(0, "world.");
        }
        let key = self.key_named(&name, "blackboard key, trait or emotion")?;
        let (kind, value_type) = (self.project.keys[key].kind, self.project.keys[key].value_type);
        match (kind, &items[2].kind) {
            (KeyKind::Row | KeyKind::Value | KeyKind::State | KeyKind::Computed, _) => {
                return self.error(name.span, format!("`{}` is computed, so it cannot be set", name.text));
            }
            (KeyKind::Trait(range), Kind::Number(_)) => _ = self.trait_value(&name.text, range, &items[2])?,
            (KeyKind::Emotion(_), Kind::Number(_)) => {
                _ = self.trait_value(&name.text, crate::formula::Interval::UNIT, &items[2])?
            }
            _ => {}
        }
        Some(Step::Set { subject, key, value: self.operand(&items[2], value_type, cast)? })
    }
}
