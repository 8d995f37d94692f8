//! Putting an explanation together from an agent's state and a trace of its think.

use super::explanation::Explanation;
use super::hindsight::{before_start, before_writes, clouded_decisions, is_left_behind};
use super::reservations::reservations_in_words;
use super::sandbox::Sandbox;
use super::visits::{Inquiry, Visit};
use crate::definitions::{Activity, Error, KeyKind, NodeId};
use crate::engine::{Engine, RunningAction, is_paused};
use crate::exec::{Describer, Note, Status};
use crate::report::{ChoiceReport, ConditionReport, FormulaReport, NamedValue, TacticReport, TacticVerdict};
use crate::store::{AgentSlot, Decision};
use crate::systems::interactions::Interactions;
use crate::systems::mind::Mind;
use crate::systems::needs::Needs;
use crate::systems::points::Points;
use crate::systems::senses::Senses;
use crate::systems::social::Social;
use crate::systems::squads::Squads;
use crate::systems::system::System;
use crate::value::{AgentId, KeyIndex, time};

pub(crate) fn explain_agent(engine: &Engine, agent: AgentId) -> Result<Explanation, Error> {
    let (definitions, slot) = (&engine.definitions, engine.slot(agent)?);
    let clouded = clouded_decisions(engine, slot);
    let (left_behind, decisions): (Vec<_>, Vec<_>) =
        clouded.iter().copied().partition(|decision| is_left_behind(engine, slot, decision));
    let mut inquiry = retelling(engine, slot, &decisions);
    let (view, brain) = (inquiry.view, inquiry.brain);
    let describer = Describer::new(view, &engine.scheduler);
    let readings = |wanted: fn(KeyKind) -> bool| {
        let keys =
            view.project.keys.iter().filter(|&(index, _, key)| wanted(key.kind) && !describer.lacks_target(index));
        keys.map(|(key, ..)| describer.key(key)).collect()
    };
    let name = |running: RunningAction| definitions.action_name(running.action).unwrap_or_default().to_owned();
    let running = (0..brain.nodes.len()).filter(|&node| inquiry.is_running(node)).map(|node| brain.info[node].original);
    let (pressures, relationships) = Social::report(engine, view);
    let [needs, schedules] = Needs::report(engine, view);
    let mut explanation = Explanation {
        character: definitions.character_name(engine.character_of(agent)?).unwrap_or_default().to_owned(),
        time: time::seconds(engine.world.now),
        suspended: engine.is_suspended(agent)?,
        paused: is_paused(engine, agent)?,
        traits: readings(|kind| matches!(kind, KeyKind::Trait(_))),
        emotions: readings(|kind| matches!(kind, KeyKind::Emotion(_))),
        mind: Mind::report(engine, view),
        matrix: readings(|kind| kind == KeyKind::Row),
        values: readings(|kind| kind == KeyKind::Value),
        blackboard: readings(|kind| kind == KeyKind::Blackboard),
        actions: engine.running_actions(agent)?.map(name).collect(),
        running_nodes: running.filter(|&node| brain.is_shown(node)).collect(),
        overwritten: overwritten_keys(describer, Sandbox::new(engine, slot), &clouded),
        points: Points::report(engine, view),
        senses: Senses::report(engine, view),
        pressures,
        relationships,
        needs,
        schedules,
        reservations: reservations_in_words(view, inquiry.claims),
        interactions: Interactions::report(engine, view),
        squad: Squads::report(engine, view),
        ..Explanation::default()
    };
    if !brain.nodes.is_empty() {
        let root = inquiry.think();
        Walk { engine, slot, decisions }.add_visit(&mut inquiry, &root, &mut explanation);
    }
    let is_apart = |one: &&Decision| !one.afterwards.is_empty() || left_behind.iter().any(|left| left.node == one.node);
    clouded.iter().copied().filter(is_apart).for_each(|ended| add_ended_choice(engine, slot, ended, &mut explanation));
    Ok(explanation)
}

/// Judges a `Choose` apart from the rest of the tree, which has moved on or changed keys since its tactic ended.
fn add_ended_choice(engine: &Engine, slot: AgentSlot, ended: &Decision, explanation: &mut Explanation) {
    let mut past = before_start(engine, slot, ended);
    past.sandbox.scratch.executor.assumed = Some((ended.child, ended.target));
    let visit = past.probe_for(ended.node, ended.target);
    let Some(choice) = judged_choice(&past, &visit, Some(ended)) else { return };
    let choices = &mut explanation.choices;
    choices.retain(|other| other.node != choice.node);
    let place = choices.iter().position(|other| other.node > choice.node).unwrap_or(choices.len());
    choices.insert(place, choice);
}

fn retelling<'e>(engine: &'e Engine, slot: AgentSlot, decisions: &[&Decision]) -> Inquiry<'e> {
    let mut inquiry = before_writes(engine, slot, decisions);
    inquiry.sandbox.scratch.executor.is_retelling = true;
    inquiry
}

/// The keys that the decisions are judged with, where they now have other values.
fn overwritten_keys(present: Describer, mut past: Sandbox, decisions: &[&Decision]) -> Vec<NamedValue> {
    let writes = decisions.iter().flat_map(|one| [&one.overwritten, &one.afterwards]);
    writes.clone().rev().for_each(|writes| past.put_back(writes));
    let mut keys: Vec<KeyIndex> = writes.flatten().map(|old| old.key).collect();
    keys.sort_unstable();
    keys.dedup();
    let past = Describer { view: past.view(), ..present };
    keys.into_iter().filter_map(|key| Some(past.key(key)).filter(|then| *then != present.key(key))).collect()
}

/// A walk down the branches that an explanation covers.
struct Walk<'e> {
    engine: &'e Engine,
    slot: AgentSlot,
    /// Those whose writes are undone. Inside the child that one chose, its writes have been made.
    decisions: Vec<&'e Decision>,
}

impl Walk<'_> {
    /// Adds what a node said, and then what was said in the branches that run and in those passed over for them.
    fn add_visit(&self, inquiry: &mut Inquiry, visit: &Visit, explanation: &mut Explanation) {
        let (brain, node) = (inquiry.brain, visit.node);
        let decision = self.decisions.iter().find(|decision| decision.node == node);
        add_notes(inquiry, visit, decision.filter(|decision| decision.is_over).copied(), explanation);
        let running = inquiry.running_child(node);
        for child in brain.children(node) {
            let is_running = inquiry.is_running(child);
            // A tactic that does not run has its reason in the report of the choice.
            let is_passed_over = running.is_none_or(|running| child < running) && brain.nodes[child].choice.is_none();
            match visit.child(child) {
                _ if is_running && decision.is_some() => self.add_chosen(child, visit, explanation),
                Some(below) if is_running || is_passed_over => self.add_visit(inquiry, below, explanation),
                None if is_running || (is_passed_over && running.is_some() && brain.info[node].shape.falls_back) => {
                    let below = inquiry.probe(child, visit);
                    self.add_visit(inquiry, &below, explanation);
                }
                None if is_passed_over && running.is_some() && brain.info[node].shape.is_sequence => {
                    add_lasting_results(inquiry, child, visit, explanation);
                }
                _ => {}
            }
        }
        let idle_tactics = brain
            .children(node)
            .filter(|&child| brain.nodes[child].choice.is_some() && !brain.info[child].twin && Some(child) != running);
        let plans = idle_tactics.filter_map(|tactic| {
            brain.nodes[tactic + 1].kind.plan_report(inquiry.view, inquiry.claims, tactic + 1, false)
        });
        explanation.plans.extend(plans);
    }

    fn add_chosen(&self, child: NodeId, parent: &Visit, explanation: &mut Explanation) {
        let decisions: Vec<_> = self.decisions.iter().copied().filter(|one| one.node != parent.node).collect();
        let mut inquiry = retelling(self.engine, self.slot, &decisions);
        let visit = inquiry.probe(child, parent);
        Self { decisions, ..*self }.add_visit(&mut inquiry, &visit, explanation);
    }
}

/// Adds each `RunOnce` that has ended in a branch that the think no longer visits.
fn add_lasting_results(inquiry: &mut Inquiry, node: NodeId, parent: &Visit, explanation: &mut Explanation) {
    let brain = inquiry.brain;
    if inquiry.has_lasting_result(node) {
        let visit = inquiry.probe(node, parent);
        return add_notes(inquiry, &visit, None, explanation);
    }
    for child in brain.children(node).filter(|&child| !brain.info[child].twin) {
        add_lasting_results(inquiry, child, parent, explanation);
    }
}

/// `ended` is the node's decision, if the tactic that it chose has ended in the same think.
fn add_notes(inquiry: &Inquiry, visit: &Visit, ended: Option<&Decision>, explanation: &mut Explanation) {
    let (brain, node) = (inquiry.brain, visit.node);
    let refusal = |why: String| Some((false, FormulaReport { formula: why, value: 0.0, inputs: Vec::new() }, true));
    let conditions = visit.notes.iter().filter_map(|note| match note {
        Note::Tested { holds, test } => Some((*holds, test.clone(), false)),
        Note::Refused(why) => refusal(why.clone()),
        // Plans and queries have reports of their own.
        Note::Failed(why) if brain.info[node].shape.activity == Activity::Travel => refusal(format!("travel: {why}")),
        _ => None,
    });
    let shown = brain.info[node].original;
    explanation.conditions.extend(conditions.map(|(holds, test, is_refusal)| ConditionReport {
        node: shown,
        holds,
        test,
        is_refusal,
    }));
    explanation.choices.extend(judged_choice(inquiry, visit, ended));
    explanation.plans.extend(brain.nodes[node].kind.plan_report(
        inquiry.view,
        inquiry.claims,
        node,
        inquiry.is_running(node),
    ));
}

/// How the tactics of a visited `Choose` stand, with a winner that ended at once marked as such.
fn judged_choice(inquiry: &Inquiry, visit: &Visit, ended: Option<&Decision>) -> Option<ChoiceReport> {
    let (brain, node) = (inquiry.brain, visit.node);
    let mut choice = visit.choice(brain);
    // A winner that ends at once and changes nothing leaves no decision, but the trace chooses it again.
    let repeated = visit.begun().filter(|begun| begun.status == Status::Success && !inquiry.is_running(node));
    let finished = ended.map(|ended| (ended.child, ended.target)).or(repeated.map(|begun| (begun.node, begun.target)));
    if let Some((choice, (child, target))) = choice.as_mut().zip(finished) {
        let is_it = |report: &&mut TacticReport| {
            report.name == brain.info[child].name && report.target.or(visit.target) == target
        };
        for winner in choice.tactics.iter_mut().filter(is_it) {
            winner.verdict = TacticVerdict::Finished;
            if ended.is_some() {
                winner.reason = TacticReport::ENDED_AT_ONCE.to_owned();
            }
            winner.obstacles.clear();
        }
    }
    choice
}
