//! How near an action or a tactic is to running, from the conditions and the rival scores on the way to its node.
//!
//! It is an estimate, and far cheaper than an explanation. It knows nothing of cooldowns, rolls or plans.

use std::borrow::Cow;

use super::conditions::{FLAG, Probe, all, either, lead};
use crate::compile::{Analysis, Flow};
use crate::definitions::{AnyNode, Brain, NodeId, NodeStatus};
use crate::engine::Engine;
use crate::store::select_targets;
use crate::value::{AgentId, EntityId, Extremes, TacticIndex};

pub(crate) struct Contest<'e> {
    probe: Probe<'e>,
    brain: &'e Brain,
    statuses: Cow<'e, [NodeStatus]>,
    /// Each tactic that runs, with its `Choose` and its target.
    running: Vec<(NodeId, TacticIndex, Option<EntityId>)>,
}

/// One tactic of a `Choose`, for one target.
struct Contender {
    node: NodeId,
    target: Option<EntityId>,
    rank: i32,
    score: f32,
    /// The margin by which it could run if it had no rival.
    fitness: f32,
}

impl<'e> Contest<'e> {
    pub(crate) fn new(engine: &'e Engine, agent: AgentId) -> Option<Self> {
        let slot = engine.slot(agent).ok()?;
        let (view, block) = (engine.view_at(slot), &engine.blocks[slot.block()]);
        let (brain, statuses) = (&view.character().program.brain, block.statuses_of(view.project, slot.lane()));
        let running = brain.running_offers(&statuses, block.memory_of(view.project, slot.lane()));
        let running = running.map(|(offer, target)| (offer.parent, offer.tactic, target)).collect();
        Some(Self { probe: Probe { engine, view, target: None }, brain, statuses, running })
    }

    /// The margin of the nearest node that runs it, if the brain has one.
    pub(crate) fn margin(&self, name: &str, target: Option<EntityId>) -> Option<f32> {
        let is_it = |&node: &NodeId| {
            let (own, info) = (&self.brain.nodes[node], &self.brain.info[node]);
            info.name == name && !info.twin && (own.choice.is_some() || info.kind == "Do")
        };
        (0..self.brain.nodes.len()).filter(is_it).map(|node| self.way_to(node, target)).reduce(f32::larger)
    }

    fn way_to(&self, node: NodeId, target: Option<EntityId>) -> f32 {
        let (way, mut probe, mut margins) = (self.brain.ancestry(node).collect::<Vec<_>>(), self.probe, Vec::new());
        for pair in way.windows(2).rev() {
            let (child, parent) = (pair[0], pair[1]);
            match self.brain.nodes[parent].kind.flow() {
                Flow::Guard { until: Some(until), .. } if self.statuses[parent].is_running() => {
                    margins.push(-probe.margin(&until.expr));
                }
                Flow::Guard { test, .. } => margins.push(probe.margin(&test.expr)),
                Flow::InOrder { goes_on, is_reactive } if is_reactive || !self.statuses[child].is_running() => {
                    let earlier = self.brain.children(parent).take_while(|&other| other < child);
                    let entries = earlier.filter_map(|other| self.entry(probe, other));
                    margins.extend(entries.map(|entry| if goes_on { entry } else { -entry }));
                }
                _ => margins.extend(self.against_rivals(&mut probe, parent, child, target)),
            }
        }
        all(margins)
    }

    /// The margin of the condition with which a node begins, if it does.
    fn entry(&self, probe: Probe, mut node: NodeId) -> Option<f32> {
        loop {
            match self.brain.nodes[node].kind.flow() {
                Flow::Guard { until: Some(until), .. } if self.statuses[node].is_running() => {
                    return Some(-probe.margin(&until.expr));
                }
                Flow::Test(test) | Flow::Guard { test, .. } => return Some(probe.margin(&test.expr)),
                Flow::InOrder { goes_on: true, .. } | Flow::Pass { on_success: true, on_failure: false } => {
                    node = self.brain.children(node).next()?;
                }
                _ => return None,
            }
        }
    }

    /// The margin by which a `Choose` takes this child. It aims the probe at the child's best target.
    fn against_rivals(
        &self,
        probe: &mut Probe,
        parent: NodeId,
        child: NodeId,
        target: Option<EntityId>,
    ) -> Option<f32> {
        let field = self.contenders(*probe, parent)?;
        let is_own =
            |one: &&Contender| one.node == child && (one.target.is_none() || target.is_none() || one.target == target);
        let promise = |one: &Contender| one.score + one.fitness.smaller(0.0);
        let own = field.iter().filter(is_own).max_by(|a, b| promise(a).total_cmp(&promise(b)));
        if own.is_none() && self.brain.nodes[child].choice.is_some() {
            return Some(-FLAG);
        }
        probe.target = own.and_then(|own| own.target).or(probe.target);
        let leads = field.iter().filter(|one| !is_own(one)).filter_map(|rival| match own {
            Some(own) if own.rank > rival.rank => None,
            Some(own) if own.rank == rival.rank => Some(either(-rival.fitness, lead(own.score, rival.score))),
            _ => Some(-rival.fitness),
        });
        Some(all(leads.chain(own.map(|own| own.fitness))))
    }

    fn contenders(&self, probe: Probe, parent: NodeId) -> Option<Vec<Contender>> {
        let AnyNode::Choose(choose) = &self.brain.nodes[parent].kind else { return None };
        if choose.is_step {
            return None;
        }
        let (view, mut field) = (probe.view, Vec::new());
        for choice in choose.choices.iter().filter(|choice| !view.character().rules.never.contains(&choice.tactic)) {
            let tactic = &view.project.tactics[choice.tactic];
            let targets = choice.targets.map_or(vec![None], |targets| {
                let mut handles = Vec::new();
                select_targets(&mut view.reader(), targets, &mut handles);
                handles.iter().map(|&handle| Some(view.world.entities.get(handle as f32)?.id)).collect()
            });
            for target in targets {
                let probe = Probe { target: target.or(probe.target), ..probe };
                let (score, runs) =
                    (probe.number(&tactic.score), self.running.contains(&(parent, choice.tactic, target)));
                let when =
                    tactic.when.as_ref().filter(|_| !runs || tactic.exit.is_none()).map(|when| probe.margin(when));
                let exit = tactic.exit.as_ref().map(|exit| -probe.margin(exit));
                let threshold = if runs { 0.0 } else { probe.number(&tactic.threshold).larger(0.0) };
                let entry =
                    self.brain.children(choice.node).next().filter(|_| !runs).and_then(|node| self.entry(probe, node));
                let fitness = all([when, exit, entry, Some(lead(score, threshold))].into_iter().flatten());
                let score = if runs { score * probe.number(&choose.momentum) } else { score };
                field.push(Contender { node: choice.node, target, rank: choice.rank, score, fitness });
            }
        }
        Some(field)
    }
}
