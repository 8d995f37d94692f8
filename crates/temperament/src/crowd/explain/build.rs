//! Working out an explanation from an agent's state.

use std::borrow::Cow;

use super::{ConditionReport, Explanation, FormulaReport, NamedValue, PlanReport, PlanStepReport};
use crate::crowd::Crowd;
use crate::crowd::block::Seat;
use crate::crowd::reader::{Reader, View};
use crate::crowd::search::{Topic, Verdict};
use crate::decide::{Brain, Kind, Mark, NodeIndex, PlanNode};
use crate::definitions::{Error, Input, KeyKind, Owner, Project, Scope};
use crate::formula::{Expr, FAR, Slot};
use crate::value::time::{self, NEVER};
use crate::value::{AgentId, EntityId, Value, ValueType};

#[derive(Clone, Copy)]
pub(super) struct Inquiry<'a> {
    pub crowd: &'a Crowd,
    pub view: View<'a>,
    pub brain: &'a Brain,
    pub marks: &'a [Mark],
    pub slots: &'a [u64],
    /// What `target` means at the node being looked at.
    pub target: Option<EntityId>,
}

impl Crowd {
    pub(super) fn marks_at(&self, seat: Seat) -> Cow<'_, [Mark]> {
        self.blocks[seat.block()].marks_of(&self.definitions.project, seat.lane())
    }

    pub(super) fn inquiry<'a>(&'a self, seat: Seat, marks: &'a [Mark]) -> Inquiry<'a> {
        let (project, view, block) = (&*self.definitions.project, self.view_at(seat), &self.blocks[seat.block()]);
        let slots = block.slots_of(project, seat.lane());
        Inquiry { crowd: self, view, brain: &view.character().program.brain, marks, slots, target: None }
    }

    /// Says why an agent does what it does, as things stand now. It allocates, so it is for tools and debugging.
    pub fn explain(&self, agent: AgentId) -> Result<Explanation, Error> {
        let seat = self.seat(agent)?;
        let marks = self.marks_at(seat);
        let inquiry = self.inquiry(seat, &marks);
        let (project, marks) = (inquiry.view.project, inquiry.marks);
        let readings = |wanted: fn(KeyKind) -> bool| {
            project.keys.iter().filter(|(.., key)| wanted(key.kind)).map(|(key, ..)| inquiry.reading(key)).collect()
        };
        let name = |running: crate::crowd::RunningAction| {
            self.definitions.action_name(running.action).unwrap_or_default().to_owned()
        };
        let mut explanation = Explanation {
            character: self.definitions.character_name(self.character_of(agent)?).unwrap_or_default().to_owned(),
            time: time::seconds(self.world.now),
            suspended: self.is_suspended(agent)?,
            traits: readings(|kind| matches!(kind, KeyKind::Trait(_))),
            emotions: readings(|kind| matches!(kind, KeyKind::Emotion(_))),
            mind: self.mind_report(inquiry.view),
            matrix: readings(|kind| kind == KeyKind::Row),
            values: readings(|kind| kind == KeyKind::Value),
            blackboard: readings(|kind| kind == KeyKind::Blackboard),
            actions: self.running_actions(agent)?.map(name).collect(),
            running_nodes: Project::running_nodes(inquiry.brain, |node| marks[node].is_running()),
            pressures: (self.pressures(agent)?.filter(|(_, total)| *total != 0.0))
                .map(|(source, total)| inquiry.named(source.to_owned(), total.into()))
                .collect(),
            relationships: self.relationships(agent)?,
            ..Explanation::default()
        };
        if !marks.is_empty() {
            inquiry.visit(0, &mut explanation);
        }
        Ok(explanation)
    }
}

impl Inquiry<'_> {
    pub(super) fn read<'e, T>(
        &self,
        formulas: impl IntoIterator<Item = &'e Expr>,
        read: impl FnOnce(&mut Reader) -> T,
    ) -> T {
        let estimates = self.crowd.estimates(self.view, formulas, self.target);
        let mut reader = Reader { estimates: &estimates, ..self.view.reader() };
        reader.aim(self.target);
        read(&mut reader)
    }

    pub(super) fn number(&self, expr: &Expr) -> f32 {
        self.read([expr], |reader| reader.number(expr))
    }

    fn named(&self, name: String, value: Value) -> NamedValue {
        let world = self.view.world;
        let text = match &value {
            Value::Entity(entity) => world.describe(*entity),
            Value::Entities(list) => {
                format!("[{}]", list.iter().map(|entity| world.describe(*entity)).collect::<Vec<_>>().join(", "))
            }
            other => other.to_string(),
        };
        NamedValue { name, value, text }
    }

    fn reading(&self, key: u32) -> NamedValue {
        let keys = &self.view.project.keys;
        let value = self.read(keys[key].read.iter().flat_map(|read| &read.parts), |reader| reader.key(key));
        self.named(keys.name(key).to_string(), value)
    }

    /// A search's cost, an age, a layer or a target's field, which are not keys.
    fn other_reading(&self, slot: Slot, expr: &Expr) -> Option<NamedValue> {
        let project = self.view.project;
        let (name, value_type) = match project.inputs[slot.index()] {
            Input::Inner(input) => (self.view.inner_name(input)?, ValueType::Number),
            Input::PlanCost(goal) => (format!("plan_cost('{}')", project.goals.name(goal)), ValueType::Number),
            Input::RouteCost(_) => ("route_cost".to_owned(), ValueType::Number),
            Input::Layer(layer) => (project.layers.name(layer).to_string(), ValueType::Number),
            Input::Age(owner, stamp) => (format!("age({})", self.stamped_name(owner, stamp)?), ValueType::Number),
            Input::Shared(Owner::Entity(holder), column) => {
                let (_, name, field) = project
                    .fields
                    .iter()
                    .skip(1)
                    .find(|(.., field)| field.column == column && field.columns().len() == 1)?;
                (
                    format!(
                        "{}.{name}",
                        project.slot_keys.get(&holder).map_or("target", |&key| project.keys.name(key))
                    ),
                    field.value_type,
                )
            }
            _ => self.view.recalled_name(slot)?,
        };
        let number = self.read([expr], |reader| reader.read(slot));
        let reading = self.named(name, self.view.world.value(value_type, [number; 4]));
        let text = match project.inputs[slot.index()] {
            Input::Age(..) if number == FAR => "never set".to_owned(),
            Input::PlanCost(_) | Input::RouteCost(_) if number == FAR => "no way".to_owned(),
            _ => return Some(reading),
        };
        Some(NamedValue { text, ..reading })
    }

    fn stamped_name(&self, owner: Owner, stamp: u32) -> Option<&str> {
        let project = self.view.project;
        let (keys, scope) = match owner {
            Owner::Agent => (&project.keys, Scope::Agent),
            Owner::Group => (&project.keys, Scope::Group),
            Owner::World => (&project.keys, Scope::World),
            Owner::Entity(_) => (&project.fields, Scope::Entity),
        };
        keys.iter().find(|(.., key)| key.scope == scope && key.stamp == Some(stamp)).map(|(_, name, _)| name)
    }

    pub(super) fn term(&self, expr: &Expr) -> FormulaReport {
        let project = self.view.project;
        let keys = project.keys_read([&expr.formula]).into_iter().filter(|&key| key != Project::POSITION);
        let mut inputs: Vec<NamedValue> = keys.map(|key| self.reading(key)).collect();
        for reading in expr.formula.slots().filter_map(|slot| self.other_reading(slot, expr)) {
            if !inputs.contains(&reading) {
                inputs.push(reading);
            }
        }
        FormulaReport { formula: project.text_of(expr), value: self.number(expr), inputs }
    }

    /// Follows the running path, and in each branch that was passed over, the way to what kept it out.
    /// Gives whether this node keeps its branch out.
    pub(super) fn visit(&self, node: NodeIndex, explanation: &mut Explanation) -> bool {
        let (brain, is_running) = (self.brain, self.marks[node].is_running());
        let running_child = self.marks[node].child_of(node);
        let id = Project::written_node(brain, node);
        let mut note = |test: FormulaReport| {
            let holds = test.value != 0.0;
            explanation.conditions.push(ConditionReport { node: id, holds, test });
            holds
        };
        match &brain.nodes[node].kind {
            Kind::Check(test) => return !note(self.term(&test.expr)),
            Kind::When(tests) if !note(self.term(&tests.0.expr)) && !is_running => return true,
            Kind::Cooldown(cooldown) if !is_running => {
                let until = self.cooling_until(cooldown);
                if until > self.view.world.now {
                    note(FormulaReport { formula: self.describe_cooling(until), value: 0.0, inputs: Vec::new() });
                    return true;
                }
            }
            Kind::Choose(choose) => {
                if !choose.is_step {
                    explanation.choices.push(self.choice(node, choose));
                }
                let target = brain.running_choice(node, choose, self.marks, self.slots).and_then(|(_, target)| target);
                running_child
                    .map(|child| Inquiry { target: target.or(self.target), ..*self }.visit(child, explanation));
                let passed_over = choose.choices.iter().filter(|choice| Some(choice.node) != running_child);
                let bodies = passed_over
                    .filter_map(|choice| Some((choice.node + 1, brain.nodes[choice.node + 1].kind.as_plan()?)));
                explanation.plans.extend(bodies.filter_map(|(node, plan)| self.plan(node, plan)));
                return !is_running;
            }
            Kind::Plan(plan) => {
                explanation.plans.extend(self.plan(node, plan));
                running_child.map(|child| self.visit(child, explanation));
                return !is_running;
            }
            _ => {}
        }
        let kind = &brain.nodes[node].kind;
        let is_sequence = matches!(kind, Kind::Sequence | Kind::SequenceWithMemory | Kind::ReactiveSequence);
        let looks_back = matches!(kind, Kind::Fallback | Kind::ReactiveFallback | Kind::ReactiveSequence);
        let mut kept_out = false;
        for child in brain.children(node) {
            let is_relevant = match running_child {
                Some(running) => child == running || (child < running && looks_back),
                None => !is_running || self.marks[child].is_running() || brain.end(child) == brain.end(node),
            };
            kept_out = is_relevant && self.visit(child, explanation);
            if !is_running && is_sequence && (kept_out || !matches!(brain.nodes[child].kind, Kind::Check(_))) {
                break;
            }
        }
        kept_out
    }

    pub(super) fn cooling_until(&self, cooldown: &crate::decide::Cooldown) -> crate::value::Time {
        let profile = self.view.profile();
        match self.view.extras() {
            _ if cooldown.group => self.crowd.commons.cooldown(profile.group, cooldown.name, profile.id),
            extras => extras.map_or(0, |extras| extras.ledger.timer(cooldown.guard(self.target))),
        }
    }

    pub(super) fn describe_cooling(&self, until: crate::value::Time) -> String {
        match until {
            NEVER => "cooldown: another in the group is using it".to_owned(),
            _ => format!("cooldown: {} s to go", Value::Number(time::seconds(until - self.view.world.now) as f32)),
        }
    }

    pub(super) fn plan(&self, node: NodeIndex, plan: &PlanNode) -> Option<PlanReport> {
        let (project, planning) = (self.view.project, &self.view.extras()?.planning);
        let course = planning.course(node).map(|index| &planning.findings[index]);
        let search = planning.findings.iter().find(|finding| finding.topic == Topic::Goal(plan.goal));
        let is_running = self.marks[node].is_running();
        let mut report = PlanReport {
            node: Project::written_node(self.brain, node),
            goal: project.goals.name(plan.goal).to_string(),
            steps: Vec::new(),
            problem: None,
        };
        let problem = match (course.map(|course| course.verdict), search.map(|search| search.verdict)) {
            (Some(Verdict::Found), _) if is_running => {
                let step = |step: crate::crowd::PlannedStep| PlanStepReport {
                    action: self.crowd.definitions.action_name(step.action).unwrap_or_default().to_owned(),
                    cost: step.cost,
                    target: step.target,
                    target_name: step.target.map(|target| self.view.world.describe(target)),
                };
                report.steps = course?.planned_steps(project).map(step).collect();
                return Some(report);
            }
            _ if is_running => "still searching".to_owned(),
            (Some(Verdict::StepFailed(_)), _) => {
                "a step failed, and nothing that the plan reads has changed since".to_owned()
            }
            (_, Some(Verdict::OutOfBudget)) => "the search ran out of budget".to_owned(),
            (_, Some(Verdict::Unreachable)) => match &search?.missing_names(project)[..] {
                [] => "no plan reaches it".to_owned(),
                missing => format!("no plan reaches it for want of {}", missing.join(", ")),
            },
            _ => return None,
        };
        Some(PlanReport { problem: Some(problem), ..report })
    }
}
