//! Taking a `Choose`'s scores apart.

use super::build::Inquiry;
use super::curves::sample;
use super::{ChoiceReport, ConsiderationReport, TacticReport, TacticVerdict};
use crate::crowd::commons::Place;
use crate::decide::{Blocker, Choice, Choose, ChooseSlot, Consideration, Kind, NodeIndex, Use};
use crate::definitions::Project;
use crate::formula::{Expr, ValueExpr};
use crate::value::{EntityId, Value};

/// The number of points at which a curve is given.
const CURVE_POINTS: usize = 41;

/// The reason of a tactic that nothing is known to keep out.
pub(super) const MAY_START: &str = "it may start, unless its node fails at once or has nothing to do";

impl Inquiry<'_> {
    pub(super) fn choice(&self, node: NodeIndex, choose: &Choose) -> ChoiceReport {
        let running = self.brain.running_choice(node, choose, self.marks, self.slots);
        let running = running.map(|(choice, target)| Use { what: choice.tactic, target });
        let mut tactics = Vec::new();
        for choice in &choose.choices {
            let mut targets: Vec<_> =
                choice.targets.iter().flat_map(|&key| self.view.candidates(key)).map(Some).collect();
            let own = running.filter(|running| running.what == choice.tactic).map(|running| running.target);
            targets.extend(own.filter(|own| !targets.contains(own)));
            if targets.is_empty() {
                targets.push(None);
            }
            let report = |target: Option<EntityId>| {
                Inquiry { target: target.or(self.target), ..*self }.tactic(choose, choice, target, running)
            };
            tactics.extend(targets.into_iter().map(report));
        }
        let momentum = self.momentum(choose);
        let first_slot = self.brain.nodes[node].slot as usize;
        let is_committed =
            choose.timed && self.view.world.now < self.slots[first_slot + ChooseSlot::CommittedUntil as usize];
        let is_locked = (self.brain.uninterruptible.iter())
            .any(|&inner| (node..self.brain.end(node)).contains(&inner) && self.marks[inner].is_running());
        if let Some(winner) = tactics
            .iter()
            .find(|tactic| matches!(tactic.verdict, TacticVerdict::Running | TacticVerdict::Forced))
            .cloned()
        {
            tactics
                .iter_mut()
                .filter(|tactic| tactic.verdict == TacticVerdict::Ready)
                .for_each(|loser| compare(loser, &winner, momentum, is_committed, is_locked));
        }
        ChoiceReport { node: Project::written_node(self.brain, node), momentum, tactics }
    }

    pub(super) fn momentum(&self, choose: &Choose) -> f32 {
        let least = choose.among.as_ref().map(|among| 1.0 / self.number(among).clamp(1e-6, 1.0));
        self.number(&choose.momentum).max(least.unwrap_or(f32::MIN))
    }

    pub(super) fn score(&self, tactic: u32) -> f32 {
        let tactic = &self.view.project.tactics[tactic];
        self.read([&tactic.score], |reader| match reader.raw(&tactic.score.formula) {
            score if score.is_finite() => score,
            _ => tactic.score_by_parts(|part| reader.number(part)),
        })
    }

    fn tactic(&self, choose: &Choose, choice: &Choice, target: Option<EntityId>, running: Option<Use>) -> TacticReport {
        let project = self.view.project;
        let tactic = &project.tactics[choice.tactic];
        let score = self.score(choice.tactic);
        let mut report = TacticReport {
            name: project.tactics.name(choice.tactic).to_string(),
            target,
            target_name: target.map(|target| self.view.world.describe(target)),
            rank: tactic.rank,
            score,
            weight: self.term(&tactic.weight),
            considerations: tactic
                .considerations
                .iter()
                .map(|consideration| self.consideration(consideration, CURVE_POINTS))
                .collect(),
            threshold: self.term(&tactic.threshold),
            when: tactic.when.as_ref().map(|when| self.term(when)),
            exit: tactic.exit.as_ref().map(|exit| self.term(exit)),
            verdict: TacticVerdict::Ready,
            reason: String::new(),
        };
        let used = Use { what: choice.tactic, target };
        let forced = self.view.extras().and_then(|extras| extras.ledger.forced);
        (report.verdict, report.reason) = match (&report.when, &report.exit) {
            _ if running == Some(used) && forced.is_some_and(|forced| forced.what == used.what) => {
                (TacticVerdict::Forced, "forced by a script".to_owned())
            }
            _ if running == Some(used) => (TacticVerdict::Running, "running".to_owned()),
            _ if choice.targets.is_some() && target.is_none() => {
                (TacticVerdict::NoTarget, "it has no target".to_owned())
            }
            (Some(when), _) if when.value == 0.0 => (TacticVerdict::When, format!("`when` does not hold: {when}")),
            (_, Some(exit)) if exit.value != 0.0 => (TacticVerdict::Exit, format!("`exit` already holds: {exit}")),
            _ if score <= 0.0 => (TacticVerdict::Threshold, "it scores 0".to_owned()),
            _ if score <= report.threshold.value => (
                TacticVerdict::Threshold,
                format!("not above its threshold of {}", Value::Number(report.threshold.value)),
            ),
            _ => self.guard(choose, used).unwrap_or_else(|| {
                (TacticVerdict::Ready, self.hindrance(choice.node + 1).unwrap_or_else(|| MAY_START.to_owned()))
            }),
        };
        report
    }

    /// Why a node that does not run would fail before it has done anything, where that is plain from the state.
    fn hindrance(&self, node: NodeIndex) -> Option<String> {
        let project = self.view.project;
        let unmet = |test: &Expr| Some(self.term(test)).filter(|test| test.value == 0.0);
        match &self.brain.nodes[node].kind {
            _ if self.marks[node].is_running() => None,
            Kind::Check(test) => Some(format!("its `Check` does not hold: {}", unmet(&test.expr)?)),
            Kind::When(tests) => match unmet(&tests.0.expr) {
                Some(test) => Some(format!("its `When` does not hold: {test}")),
                None => self.hindrance(node + 1),
            },
            Kind::Plan(plan) => Some(format!(
                "it has no plan for {}",
                self.plan(node, plan).filter(|plan| plan.problem.is_some())?.goal
            )),
            Kind::Reserve(at) => {
                let (profile, position) = (self.view.profile(), self.read(&at.parts, |reader| reader.value(at)));
                match self.crowd.commons.is_taken(Place::new(profile.map, position.as_position()?), profile.id) {
                    true => Some(format!("another agent has reserved {} at {position}", project.text_of(&at.parts[0]))),
                    false => self.hindrance(node + 1),
                }
            }
            Kind::Pass => self.hindrance(node + 1),
            Kind::Sequence | Kind::ReactiveSequence => {
                let passes = |child: NodeIndex| match &self.brain.nodes[child].kind {
                    Kind::Check(test) => unmet(&test.expr).is_none(),
                    _ => false,
                };
                self.hindrance(self.brain.children(node).find(|&child| !passes(child))?)
            }
            _ => None,
        }
    }

    pub(super) fn guard(&self, choose: &Choose, used: Use) -> Option<(TacticVerdict, String)> {
        let (project, ledger) = (self.view.project, self.view.extras().map(|extras| &extras.ledger));
        let tactic = &project.tactics[used.what];
        let cooling = tactic.cooldown.as_ref().map_or(0, |cooldown| self.cooling_until(cooldown));
        let list = |formulas: &[ValueExpr]| {
            formulas.iter().map(|formula| project.text_of(&formula.parts[0])).collect::<Vec<_>>().join(" or ")
        };
        Some(match self.view.character().rules.blocker(ledger, used, tactic, cooling, self.view.world.now) {
            Some(Blocker::Never) => {
                (TacticVerdict::Never, "blocked by `never`: this character does not do it".to_owned())
            }
            Some(Blocker::Before(first)) => {
                (TacticVerdict::Before, format!("blocked by `before`: {} must run first", project.tactics.name(first)))
            }
            Some(Blocker::Cooldown(until)) => {
                (TacticVerdict::Cooldown, format!("blocked by its {}", self.describe_cooling(until)))
            }
            Some(Blocker::AgainAfter) => (
                TacticVerdict::AgainAfter,
                format!("blocked by `again_after` until {} changes", list(&tactic.again_after)),
            ),
            None if ledger?.cycle(choose.history)?.forbids(used) => (
                TacticVerdict::Cycle,
                format!(
                    "blocked by `progress`: it would go round a third time with no change in {}",
                    list(&choose.progress)
                ),
            ),
            None => return None,
        })
    }

    pub(super) fn consideration(&self, consideration: &Consideration, points: usize) -> ConsiderationReport {
        let shape = consideration.curve.as_ref().map(|(op, parameters)| (*op, &parameters[..]));
        let curve = self.read([&consideration.output], |reader| sample(reader, shape, points));
        ConsiderationReport {
            input: self.term(&consideration.input),
            output: self.number(&consideration.output),
            curve,
        }
    }
}

/// Says how a tactic that could start loses to the one that runs, if it does.
fn compare(loser: &mut TacticReport, winner: &TacticReport, momentum: f32, is_committed: bool, is_locked: bool) {
    let name = match &winner.target_name {
        Some(target) if winner.name == loser.name => format!("{} [{target}]", winner.name),
        _ => winner.name.clone(),
    };
    loser.reason = match loser.rank.cmp(&winner.rank) {
        _ if is_locked => format!("{name} cannot be interrupted yet"),
        _ if winner.verdict == TacticVerdict::Forced => format!("{name} is forced"),
        std::cmp::Ordering::Greater => return,
        _ if is_committed => format!("{name} is within its minimum duration"),
        _ if winner.score <= 0.0 => return,
        std::cmp::Ordering::Less => format!("{name} has a higher rank"),
        _ if loser.score <= winner.score => format!("{name} scores at least as much"),
        _ if loser.score <= winner.score * momentum => format!("{name} holds on by momentum"),
        _ => return,
    };
    loser.verdict = TacticVerdict::Outscored;
}
