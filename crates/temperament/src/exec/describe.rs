//! Formulas and what they read, in the form that explanations show. Nothing here decides anything.

use crate::definitions::{Consideration, Input, Owner, Project, ResponseCurve};
use crate::formula::{DirtyMask, Expr, FAR, Formula, Slot};
use crate::report::{ConsiderationReport, FormulaReport, NamedValue, TacticReport, TacticVerdict};
use crate::scheduler::Scheduler;
use crate::store::{FeatureInput, Reader, View};
use crate::value::time::NEVER;
use crate::value::{EntityId, KeyIndex, Parts, Position, TacticIndex, Time, Value, ValueType, time};

/// The number of points at which a curve is given.
const CURVE_POINTS: usize = 41;

/// One agent, with what `target` and parameters mean at the node being described.
#[derive(Clone, Copy)]
pub(crate) struct Describer<'a> {
    pub view: View<'a>,
    /// Without it, `plan_cost` and `route_cost` read as having no answer.
    pub scheduler: Option<&'a Scheduler>,
    /// It also stands for `it`.
    pub target: Option<EntityId>,
    /// Where layers are read, if not where the agent stands.
    pub at: Option<Position>,
    pub arguments: &'a [Parts],
}

impl<'a> Describer<'a> {
    pub(crate) fn new(view: View<'a>, scheduler: &'a Scheduler) -> Self {
        Self { view, scheduler: Some(scheduler), target: None, at: None, arguments: &[] }
    }

    fn read<'e, T>(&self, formulas: impl IntoIterator<Item = &'e Expr>, read: impl FnOnce(&mut Reader) -> T) -> T {
        let estimates = self.scheduler.map(|scheduler| scheduler.estimates(self.view, formulas, self.target, None));
        let estimates = estimates.unwrap_or_default();
        let mut reader = Reader { estimates: &estimates, arguments: self.arguments, ..self.view.reader() };
        reader.aim(self.target);
        (reader.it, reader.cell) = (reader.target, self.at.map(|at| (at, 0.0)));
        read(&mut reader)
    }

    fn number(&self, expr: &Expr) -> f32 {
        self.read([expr], |reader| reader.number(expr))
    }

    fn named(&self, name: String, value: Value) -> NamedValue {
        let world = self.view.world;
        let text = match &value {
            Value::Entity(entity) => world.describe(*entity),
            Value::Entities(list) => {
                const MOST_NAMED: usize = 12;
                let names = list.iter().take(MOST_NAMED).map(|entity| world.describe(*entity));
                let rest = (list.len() > MOST_NAMED).then(|| format!("and {} more", list.len() - MOST_NAMED));
                format!("[{}]", names.chain(rest).collect::<Vec<_>>().join(", "))
            }
            other => other.to_string(),
        };
        NamedValue { name, value, text }
    }

    pub(crate) fn key(&self, key: KeyIndex) -> NamedValue {
        let keys = &self.view.project.keys;
        let value = self.read(keys[key].read.iter().flat_map(|read| &read.parts), |reader| reader.key(key));
        self.named(self.view.project.written_name(key).to_owned(), value)
    }

    /// Whether a key reads `target` or `it` where there is none, so that its value would be of nobody.
    pub(crate) fn lacks_target(&self, key: KeyIndex) -> bool {
        let read = self.view.project.keys[key].read.as_ref();
        let mask = read.map_or(DirtyMask::NOTHING, |read| read.mask());
        self.target.is_none() && mask.overlaps(DirtyMask::TARGET | DirtyMask::IT)
    }

    /// An input that is not a key, such as a search's cost, an age, a layer or a target's field.
    fn input(&self, slot: Slot, expr: &Expr) -> Option<NamedValue> {
        let project = self.view.project;
        let (name, value_type) = match project.inputs[slot.index()] {
            Input::Feature(input) => input.describe(self.view)?,
            Input::PlanCost(goal) => (format!("plan_cost('{}')", project.goals.name(goal)), ValueType::Number),
            Input::RouteCost(_) => ("route_cost".to_owned(), ValueType::Number),
            Input::Layer(layer) => (project.layers.name(layer).to_string(), ValueType::Number),
            Input::Age(owner, stamp) => (format!("age({})", project.stamped_name(owner, stamp)?), ValueType::Number),
            Input::Shared(Owner::Entity(holder), column) => {
                let mut fields = project.fields.iter().skip(1);
                let (_, name, field) =
                    fields.find(|(.., field)| field.column == column && field.columns().len() == 1)?;
                let holder = self.holder_name(holder)?;
                let name = name.strip_prefix(Project::SHOWN).unwrap_or(name);
                field.list.is_none().then(|| (format!("{holder}.{name}"), field.value_type))?
            }
            _ => return None,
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

    fn holder_name(&self, holder: Slot) -> Option<String> {
        let project = self.view.project;
        match (project.slot_keys.get(&holder), project.inputs[holder.index()]) {
            (Some(&key), _) => Some(project.keys.name(key).to_string()),
            (None, Input::Feature(input)) => Some(input.describe(self.view)?.0),
            (None, Input::It) => Some("it".to_owned()),
            (None, _) => Some("target".to_owned()),
        }
    }

    pub(crate) fn formula(&self, expr: &Expr) -> FormulaReport {
        let project = self.view.project;
        let keys = project.keys_read([&expr.formula]).into_iter();
        let keys = keys.filter(|&key| key != Project::POSITION && !self.lacks_target(key));
        let mut inputs: Vec<NamedValue> = keys.map(|key| self.key(key)).collect();
        for reading in expr.formula.slots().filter_map(|slot| self.input(slot, expr)) {
            let is_of_nobody = self.target.is_none() && reading.name.starts_with("target.");
            if !is_of_nobody && !inputs.contains(&reading) {
                inputs.push(reading);
            }
        }
        FormulaReport { formula: project.text_of(expr), value: self.number(expr), inputs }
    }

    /// A tactic's formulas, for one candidate. Its verdict is for the caller to fill in.
    pub(crate) fn tactic(&self, index: TacticIndex, target: Option<EntityId>, score: f32) -> TacticReport {
        let tactics = &self.view.project.tactics;
        let tactic = &tactics[index];
        TacticReport {
            name: tactics.name(index).to_string(),
            target,
            target_name: target.map(|target| self.view.world.describe(target)),
            rank: tactic.rank,
            score,
            weight: self.formula(&tactic.weight),
            considerations: tactic.considerations.iter().map(|one| self.consideration(one, CURVE_POINTS)).collect(),
            threshold: self.formula(&tactic.threshold),
            when: tactic.when.as_ref().map(|when| self.formula(when)),
            exit: tactic.exit.as_ref().map(|exit| self.formula(exit)),
            verdict: TacticVerdict::Ready,
            reason: String::new(),
            obstacles: Vec::new(),
        }
    }

    pub(crate) fn consideration(&self, consideration: &Consideration, points: usize) -> ConsiderationReport {
        let Consideration { input, curve, output } = consideration;
        ConsiderationReport {
            input: self.formula(input),
            output: self.number(output),
            curve: self.curve(curve.as_ref(), [output], points),
        }
    }

    /// A curve as it is for this agent, at evenly spaced inputs from 0 to 1. No curve at all passes its input on.
    ///
    /// `uses` are the formulas that hold it, which say what searches its parameters read.
    pub(crate) fn curve<'e>(
        &self,
        curve: Option<&ResponseCurve>,
        uses: impl IntoIterator<Item = &'e Expr>,
        points: usize,
    ) -> Vec<f32> {
        let inputs = (0..points).map(|point| point as f32 / (points - 1).max(1) as f32);
        let Some(ResponseCurve { shape, parameters }) = curve else { return inputs.collect() };
        let parameters: Vec<_> =
            self.read(uses, |reader| parameters.iter().map(|one| Formula::constant(reader.raw(one))).collect());
        let outputs = inputs.map(|x| shape(Formula::constant(x), &parameters).evaluate(|_| 0.0));
        outputs.map(|y| if y.is_finite() { y } else { 0.0 }).collect()
    }

    pub(crate) fn seconds_to(&self, time: Time) -> Value {
        Value::Number(time::seconds(time.saturating_sub(self.view.world.now)) as f32)
    }

    pub(crate) fn cooling(&self, until: Time) -> String {
        match until {
            NEVER => "cooldown: another in the group is using it".to_owned(),
            _ => format!("cooldown: {} s to go", self.seconds_to(until)),
        }
    }
}
