//! What the executor does when it is asked about one agent: a traced think, and traced ticks of single nodes.

use std::borrow::Cow;

use super::sandbox::{LANE, Sandbox};
use crate::definitions::{Brain, NodeId, NodeStatus};
use crate::engine::Engine;
use crate::exec::{Executor, Note, Status};
use crate::report::{ChoiceReport, TacticReport, TacticVerdict};
use crate::scheduler::Claims;
use crate::store::{AgentSlot, Use, View};
use crate::value::EntityId;

/// How many obstacles in a row are looked behind.
const MOST_WAIVED: usize = 16;

/// One tick of one node.
#[derive(PartialEq)]
pub(crate) struct Visit {
    pub node: NodeId,
    pub target: Option<EntityId>,
    pub status: Status,
    pub notes: Vec<Note>,
    /// The ticks that it made, in order.
    pub children: Vec<Visit>,
}

impl Visit {
    fn new(node: NodeId, target: Option<EntityId>) -> Self {
        Self { node, target, status: Status::Running, notes: Vec::new(), children: Vec::new() }
    }

    /// The visit of `node`, if the trace has one that no other visit encloses.
    fn outermost(trace: Vec<(NodeId, Note)>, node: NodeId) -> Option<Self> {
        let mut open = vec![Self::new(node, None)];
        for (speaker, note) in trace {
            match note {
                Note::Entered(target) => open.push(Self::new(speaker, target)),
                Note::Left(status) => {
                    let visit = Self { status, ..open.pop()? };
                    open.last_mut()?.children.push(visit);
                }
                note => open.last_mut()?.notes.push(note),
            }
        }
        open.pop()?.children.into_iter().rfind(|visit| visit.node == node)
    }

    pub(crate) fn child(&self, node: NodeId) -> Option<&Self> {
        self.children.iter().find(|child| child.node == node)
    }

    /// The last tick of a node, at or below this one.
    pub(crate) fn into_last_of(self, node: NodeId) -> Option<Self> {
        if self.node == node {
            return Some(self);
        }
        self.children.into_iter().rev().find_map(|child| child.into_last_of(node))
    }

    /// The node at or below this one whose own word decided how it ended, and that word.
    pub(crate) fn decided_by(&self) -> Option<(NodeId, &Note)> {
        let is_obstacle =
            |note: &&Note| matches!(note, Note::Tested { holds: false, .. } | Note::Refused(_) | Note::Failed(_));
        match (self.notes.iter().rfind(is_obstacle), self.children.last()) {
            (Some(note), _) => Some((self.node, note)),
            (None, Some(last)) => last.decided_by(),
            // A condition that holds decides too, where a node above it turns that into a failure.
            (None, None) => {
                self.notes.last().filter(|note| matches!(note, Note::Tested { .. })).map(|note| (self.node, note))
            }
        }
    }

    /// How its tactics stand, with the reason for each that was tried and failed at once.
    pub(crate) fn choice(&self, brain: &Brain) -> Option<ChoiceReport> {
        let mut choice = self
            .notes
            .iter()
            .find_map(|note| if let Note::Choice(choice) = note { Some(choice.clone()) } else { None })?;
        let begun = self.begun();
        let is_winner = |report: &TacticReport| {
            begun.is_some_and(|begun| {
                brain.info[begun.node].name == report.name && begun.target == report.target.or(self.target)
            })
        };
        let winner = choice.tactics.iter().find(|report| is_winner(report)).cloned();
        let winner_at = choice.tactics.iter().position(is_winner);
        let losers = choice.tactics.iter_mut().enumerate();
        for (position, report) in losers.filter(|(_, report)| !report.is_chosen() && !is_winner(report)) {
            let attempt = self.attempt(brain, report);
            let failed = attempt.filter(|attempt| attempt.status == Status::Failure).and_then(Visit::decided_by);
            if let Some(why) = failed.and_then(|(node, note)| failure_in_words(brain, node, note)) {
                report.obstacles = vec![why.clone()];
                report.reason = why;
            } else if let Some(winner) = &winner
                && report.verdict == TacticVerdict::Ready
                && attempt.is_none()
            {
                report.reason = why_second(winner, report);
                (report.verdict, report.obstacles) = (TacticVerdict::Outscored, vec![report.reason.clone()]);
            } else if let Some(winner) = &winner
                && attempt.is_none()
                && report.score > 0.0
                && !report.lacks_target()
            {
                // Of equals, the earlier wins.
                let is_behind = match (winner.rank, winner.score) == (report.rank, report.score) {
                    true => winner_at < Some(position),
                    false => (winner.rank, winner.score) > (report.rank, report.score),
                };
                let why = Some(why_second(winner, report)).filter(|why| is_behind && !report.obstacles.contains(why));
                report.obstacles.extend(why);
            }
        }
        if let Some(begun) = begun.filter(|begun| begun.status == Status::Success) {
            let cause = match begun.decided_by() {
                Some((_, Note::Tested { holds: true, test })) => format!(" ({test})"),
                _ => String::new(),
            };
            for report in choice.tactics.iter_mut().filter(|report| is_winner(report)) {
                report.reason = format!("it wins, and succeeds at once{cause}");
            }
        }
        Some(choice)
    }

    /// Of the tries of one tactic for several targets, only the last can have begun.
    pub(crate) fn begun(&self) -> Option<&Self> {
        let node =
            self.notes.iter().find_map(|note| if let Note::Began(child) = note { Some(*child) } else { None })?;
        self.children.iter().rfind(|child| child.node == node)
    }

    /// The try that this tactic got.
    pub(crate) fn attempt(&self, brain: &Brain, report: &TacticReport) -> Option<&Self> {
        self.children.iter().find(|child| {
            let is_tactic = brain.nodes[child.node].choice.is_some() && brain.info[child.node].name == report.name;
            is_tactic && child.target == report.target.or(self.target)
        })
    }
}

/// Why one tactic begins in place of another that could.
fn why_second(winner: &TacticReport, rival: &TacticReport) -> String {
    let target = winner.target_name.as_ref().filter(|_| winner.name == rival.name);
    let how = match () {
        () if winner.rank > rival.rank => "has a higher rank",
        () if winner.rank == rival.rank && winner.score >= rival.score => "scores at least as much",
        () => "would be chosen before it",
    };
    format!("{}{} {how}", winner.name, target.map_or(String::new(), |target| format!(" [{target}]")))
}

/// A guard's refusal without the node's name, if it begins with that, as in `limit: 1 of 1 used`.
pub(crate) fn refusal_in_words<'w>(kind: &str, why: &'w str) -> Option<&'w str> {
    why.split_once(": ").filter(|(label, _)| label.eq_ignore_ascii_case(kind)).map(|(_, detail)| detail)
}

/// Why a tactic fails at once, from the word of the node in it that decided so.
pub(crate) fn failure_in_words(brain: &Brain, node: NodeId, note: &Note) -> Option<String> {
    let kind = brain.info[node].kind;
    Some(match note {
        Note::Tested { holds: false, test } => format!("its `{kind}` does not hold: {test}"),
        Note::Tested { test, .. } => format!("it fails because its `{kind}` holds: {test}"),
        Note::Refused(why) | Note::Failed(why) => match refusal_in_words(kind, why) {
            Some(detail) => format!("its `{kind}` keeps it out ({detail})"),
            None => why.clone(),
        },
        _ => return None,
    })
}

/// An agent as it is now, and a copy of it to trace.
pub(crate) struct Inquiry<'e> {
    pub view: View<'e>,
    pub brain: &'e Brain,
    pub claims: &'e Claims,
    statuses: Cow<'e, [NodeStatus]>,
    memory: &'e [u64],
    pub sandbox: Sandbox<'e>,
}

impl<'e> Inquiry<'e> {
    pub(crate) fn new(engine: &'e Engine, slot: AgentSlot) -> Self {
        let (view, block) = (engine.view_at(slot), &engine.blocks[slot.block()]);
        Self {
            view,
            brain: &view.character().program.brain,
            claims: &engine.scheduler.claims,
            statuses: block.statuses_of(view.project, slot.lane()),
            memory: block.memory_of(view.project, slot.lane()),
            sandbox: Sandbox::new(engine, slot),
        }
    }

    pub(crate) fn is_running(&self, node: NodeId) -> bool {
        self.statuses[node].is_running()
    }

    pub(crate) fn running_child(&self, node: NodeId) -> Option<NodeId> {
        self.statuses[node].child_of(node)
    }

    /// Whether the node has a result that it gives from now on.
    pub(crate) fn has_lasting_result(&self, node: NodeId) -> bool {
        self.brain.info[node].shape.repeats_result && self.memory[self.brain.words(node)][0] != 0
    }

    /// The tactic that a script has forced.
    pub(crate) fn forced(&self) -> Option<Use> {
        self.view.extras()?.guards.forced
    }

    /// The next think, if no action were to end before it.
    pub(crate) fn think(&mut self) -> Visit {
        self.trace(0, |executor| executor.think(false))
    }

    /// A tick of a child that the visit of its parent did not reach.
    pub(crate) fn probe(&mut self, node: NodeId, parent: &Visit) -> Visit {
        self.probe_for(node, parent.target)
    }

    /// A tick of any node. `target` counts unless the node is in a running tactic that has its own.
    pub(crate) fn probe_for(&mut self, node: NodeId, target: Option<EntityId>) -> Visit {
        let running = self.brain.running_offers(&self.statuses, self.memory);
        let around = running.filter(|(offer, _)| self.brain.subtree(offer.node).contains(&node));
        let own = around.filter_map(|(offer, own)| Some((offer.node, own?))).last();
        let target = own.filter(|&(holder, _)| holder == node || target.is_none()).map(|(_, own)| own).or(target);
        self.trace(node, |executor| {
            executor.thinker.aim(target);
            executor.tick(node);
        })
    }

    /// The obstacles that a tick of a node meets after that of `first`, if each in turn is waived. `obstacle` finds
    /// the node that stopped a tick, and what it said.
    pub(crate) fn obstacles_after(
        &mut self,
        first: &Visit,
        obstacle: impl Fn(&Visit) -> Option<(NodeId, &Note)>,
    ) -> Vec<(NodeId, Note)> {
        let mut found = Vec::new();
        let mut next = obstacle(first).map(|(node, _)| node);
        while let Some(node) = next.filter(|_| found.len() < MOST_WAIVED) {
            self.sandbox.scratch.executor.waived.push(node);
            let visit = self.probe_for(first.node, first.target);
            let new = obstacle(&visit).filter(|(node, _)| !self.sandbox.scratch.executor.waived.contains(node));
            next = new.map(|(node, _)| node);
            found.extend(new.map(|(node, note)| (node, note.clone())));
        }
        self.sandbox.scratch.executor.waived.clear();
        found
    }

    fn trace(&mut self, node: NodeId, visit: impl FnOnce(&mut Executor<Vec<(NodeId, Note)>>)) -> Visit {
        self.sandbox.reset();
        // An outcome that the agent has yet to take would move it on, away from the decision to be explained.
        self.sandbox.block.states[LANE].runs.iter_mut().for_each(|run| run.outcome = None);
        let (trace, _) = self.sandbox.run(Vec::new(), visit);
        Visit::outermost(trace, node).unwrap_or_else(|| Visit::new(node, None))
    }
}
