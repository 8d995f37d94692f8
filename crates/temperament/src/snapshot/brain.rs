//! Saving and restoring an agent's running nodes, actions and guards. Nodes are matched by their paths.

use smallvec::SmallVec;

use super::format::AgentState;
use super::holds::{restore_holds, save_holds};
use crate::commands::{Command, StopReason};
use crate::definitions::{Action, Activity, Brain, NodeId, NodeStatus};
use crate::engine::Engine;
use crate::persist::{GONE, Matcher, NodeRestorer, NodeSaver, Paths, SavedNode, SavedRun, SavedStatus};
use crate::store::{AgentSlot, Run};
use crate::value::{ActionId, AgentId, GuardIndex, Ticket};

pub(crate) fn save_runs(engine: &Engine, slot: AgentSlot, paths: &mut Paths) -> Vec<SavedRun> {
    let view = engine.view_at(slot);
    let run = |run: Run| SavedRun {
        serial: run.serial,
        action: view.project.actions.name(run.action).clone(),
        node: paths.of(view.data.character, &view.character().program.brain, run.node as usize),
        outcome: run.outcome,
        arguments: run.arguments,
    };
    engine.blocks[slot.block()].runs_of(view.project, slot.lane()).map(run).collect()
}

pub(crate) fn save_nodes(engine: &Engine, slot: AgentSlot, paths: &mut Paths) -> Vec<SavedNode> {
    let (view, block) = (engine.view_at(slot), &engine.blocks[slot.block()]);
    let (project, brain) = (view.project, &view.character().program.brain);
    let (statuses, memory) = (&*block.statuses_of(project, slot.lane()), block.memory_of(project, slot.lane()));
    let (mut saver, mut nodes) = (NodeSaver { view, statuses, memory, paths }, Vec::new());
    nodes.reserve_exact(statuses.iter().filter(|&&status| status != NodeStatus::IDLE).count());

    for (node, &status) in statuses.iter().enumerate() {
        let (words, is_idle) = (&memory[brain.words(node)], status == NodeStatus::IDLE);
        if is_idle && words.iter().all(|&word| word == 0) {
            continue;
        }
        let is_lasting = brain.info[node].shape.is_lasting;

        let mut saved = SavedNode {
            path: saver.path(node),
            state: match status {
                NodeStatus::IDLE => SavedStatus::Idle,
                NodeStatus::SUCCEEDED => SavedStatus::Succeeded,
                NodeStatus::FAILED => SavedStatus::Failed,
                _ => status.child_of(node).map_or(SavedStatus::Running, |child| SavedStatus::At(saver.path(child))),
            },
            memory: if is_idle && !is_lasting { Vec::new() } else { words.to_vec() },
            lasting: false,
            place: None,
            order: Vec::new(),
            step: None,
            draws: Vec::new(),
            reserved: None,
            holds: Vec::new(),
        };
        save_holds(view, node, &mut saved);
        brain.nodes[node].kind.save(&mut saver, node, &mut saved);
        saved.lasting = is_lasting && saved.memory.iter().any(|&word| word != 0);
        if !is_idle || !saved.memory.is_empty() || saved.outlasts_a_halt() {
            nodes.push(saved);
        }
    }
    nodes
}

pub(crate) fn restore_brain(engine: &mut Engine, matcher: &mut Matcher, slot: AgentSlot, state: &AgentState) {
    let (block, lane) = (&mut engine.blocks[slot.block()], slot.lane());
    let restorer = &mut NodeRestorer { matcher, world: &engine.world, scheduler: &mut engine.scheduler, block, lane };
    let found = find_nodes(restorer, &state.nodes);
    found.iter().for_each(|&(node, saved)| restore_node(restorer, node, saved));
    for saved in &state.runs {
        engine.commands.extend(restore_run(restorer, saved));
    }
    for &(node, _) in &found {
        let is_action =
            matches!(restorer.brain().info[node].shape.activity, Activity::Action(_) | Activity::GivenAction);
        if is_action && restorer.statuses()[node].is_running() && !has_run(restorer, node) {
            restorer.statuses()[node] = NodeStatus::IDLE;
        }
    }
}

/// The saved nodes that the brain still has, parents first. Reports the others.
fn find_nodes<'s>(restorer: &mut NodeRestorer, saved: &'s [SavedNode]) -> SmallVec<[(NodeId, &'s SavedNode); 16]> {
    let mut found = SmallVec::new();
    for saved in saved {
        match restorer.node(&saved.path) {
            Some(node) => found.push((node, saved)),
            None if saved.state == SavedStatus::Idle && saved.lasting => {
                restorer.matcher.mismatch("node", &saved.path, GONE)
            }
            None if saved.state == SavedStatus::Idle && !saved.outlasts_a_halt() => {}
            // Its parent is gone too and has been reported, so saying more would only be noise.
            None if saved.path.rsplit_once('/').is_some_and(|(parent, _)| restorer.node(parent).is_none()) => {}
            None => restorer.matcher.mismatch("node", &saved.path, "is no longer in the brain, so it was halted"),
        }
    }
    found.sort_by_key(|(node, _)| *node);
    found
}

fn restore_node(restorer: &mut NodeRestorer, node: NodeId, saved: &SavedNode) {
    let brain = restorer.brain();
    let status = match &saved.state {
        SavedStatus::Idle => NodeStatus::IDLE,
        SavedStatus::Running => NodeStatus::RUNNING,
        SavedStatus::Succeeded => NodeStatus::SUCCEEDED,
        SavedStatus::Failed => NodeStatus::FAILED,
        SavedStatus::At(path) => {
            restorer.child(node, path).map_or(NodeStatus::IDLE, |child| NodeStatus::at(node, child))
        }
    };
    let statuses = restorer.statuses();
    statuses[node] = if may_have(brain, statuses, node, status) { status } else { NodeStatus::IDLE };
    restorer.memory(node).iter_mut().zip(&saved.memory).for_each(|(word, saved)| *word = *saved);
    brain.nodes[node].kind.restore(restorer, node, saved);

    if restorer.statuses()[node].is_running() {
        restore_holds(restorer, node, saved);
    }
}

/// Whether a node can have this status, given its parent's.
fn may_have(brain: &Brain, statuses: &[NodeStatus], node: NodeId, status: NodeStatus) -> bool {
    let Some(parent) = brain.info[node].parent else { return status.is_running() };
    let side_by_side = brain.info[parent].shape.activity == Activity::AllChildren;
    let is_reached = statuses[parent].is_running()
        && (side_by_side || statuses[parent].child_of(parent).is_none_or(|child| child == node));
    is_reached && (status.is_running() || side_by_side || brain.info[node].shape.locks)
}

fn has_run(restorer: &NodeRestorer, node: NodeId) -> bool {
    restorer.block.states[restorer.lane].runs.iter().any(|run| run.node as usize == node)
}

/// Gives the `Stop` for an action whose node no longer runs.
fn restore_run(restorer: &mut NodeRestorer, saved: &SavedRun) -> Option<Command> {
    let node =
        restorer.node(&saved.node).filter(|&node| restorer.statuses()[node].is_running() && !has_run(restorer, node));
    let action = node.and_then(|node| match restorer.brain().info[node].shape.activity {
        Activity::Action(action) => Some(action),
        Activity::Travel if saved.arguments.landing().is_none() => Some(Action::TRAVEL),
        Activity::Travel | Activity::GivenAction => {
            restorer.matcher.look_up(&restorer.matcher.project.actions, &saved.action)
        }
        Activity::OneChild | Activity::AllChildren => None,
    });
    let &SavedRun { serial, outcome, .. } = saved;
    if let Some((node, action)) = node.zip(action) {
        let run = Run { serial, action, node: node as u32, outcome, arguments: saved.arguments.clone() };
        restorer.block.states[restorer.lane].runs.push(run);
        return None;
    }
    let (agent, action) = (restorer.view().profile().id, ActionId::named(&saved.action));
    outcome.is_none().then(|| Command::Stop {
        agent,
        action,
        ticket: Ticket::from_parts(agent, serial),
        reason: StopReason::Removed,
    })
}

/// Whether one of an agent's running nodes or tactics has the group cooldown of this name.
pub(crate) fn uses_cooldown(engine: &Engine, agent: AgentId, name: GuardIndex) -> bool {
    let Ok(slot) = engine.slot(agent) else { return false };
    let (view, block) = (engine.view_at(slot), &engine.blocks[slot.block()]);
    let (project, brain) = (view.project, &view.character().program.brain);
    let (statuses, memory) = (&*block.statuses_of(project, slot.lane()), block.memory_of(project, slot.lane()));
    let mut of_tactics =
        brain.running_offers(statuses, memory).filter_map(|(offer, _)| project.tactics[offer.tactic].cooldown.as_ref());
    of_tactics.any(|cooldown| cooldown.group && cooldown.name == name)
        || (brain.info.iter().zip(statuses))
            .any(|(info, status)| status.is_running() && info.shape.group_cooldown == Some(name))
}
