//! Saving and restoring an agent's running nodes, actions and guards. Nodes are matched by their paths.

use super::format::{AgentState, NodeState, SavedCycle, SavedGuards, SavedNode, SavedRun, SavedUse};
use super::matching::{Matcher, Paths};
use crate::crowd::Crowd;
use crate::crowd::block::{Seat, row};
use crate::crowd::commons::Place;
use crate::crowd::editor::Editor;
use crate::crowd::reader::View;
use crate::decide::{Brain, Command, Kind, Ledger, Mark, NodeIndex, Run, StopReason, Use};
use crate::value::{ActionId, AgentId, Table, Ticket};

fn saved_use<T>(table: &Table<T>, used: &Use) -> SavedUse {
    SavedUse(table.name(used.what).clone(), used.target)
}

impl View<'_> {
    pub(super) fn save_guards(self, paths: &mut Paths) -> SavedGuards {
        let Some(ledger) = self.extras().map(|extras| &extras.ledger) else { return SavedGuards::default() };
        let (guards, tactic) = (&self.project.guard_names, |used| saved_use(&self.project.tactics, used));
        let brain = &self.character().program.brain;
        SavedGuards {
            timers: ledger.timers.iter().map(|(guard, until)| (saved_use(guards, guard), *until)).collect(),
            counts: ledger.counts.iter().map(|&(guard, count)| (guards.name(guard).clone(), count)).collect(),
            waits: ledger.waits.iter().map(|(used, values)| (tactic(used), values.to_vec())).collect(),
            ran: ledger.ran.iter().map(tactic).collect(),
            cycles: (ledger.cycles.iter())
                .map(|cycle| SavedCycle {
                    node: paths.of(self.minds.character, brain, cycle.node),
                    values: cycle.values.to_vec(),
                    history: cycle.history.iter().map(tactic).collect(),
                    blocked: cycle.blocked.iter().map(tactic).collect(),
                })
                .collect(),
            forced: ledger.forced.as_ref().map(tactic),
        }
    }
}

impl Editor<'_> {
    pub(super) fn restore_guards(&mut self, matcher: &mut Matcher, saved: &SavedGuards) {
        if *saved == SavedGuards::default() {
            return;
        }
        let (project, character, now) = (self.project, self.block.minds.character, self.world.now);
        let ledger: &mut Ledger = &mut self.profile().extras_mut().ledger;
        let tactic = |matcher: &mut Matcher, SavedUse(name, target): &SavedUse| {
            Some(Use { what: matcher.find("tactic", &project.tactics, name)?, target: *target })
        };
        for (SavedUse(name, target), until) in &saved.timers {
            // A timer that has run out is no loss.
            let until = matcher.deadline(*until);
            let guard = if matcher.exact || until > now { matcher.guard(name) } else { None };
            ledger.timers.extend(guard.map(|what| (Use { what, target: *target }, until)));
        }
        ledger.counts.extend(saved.counts.iter().filter_map(|(name, count)| Some((matcher.guard(name)?, *count))));
        ledger
            .waits
            .extend(saved.waits.iter().filter_map(|(used, values)| Some((tactic(matcher, used)?, values[..].into()))));
        ledger.ran.extend(saved.ran.iter().filter_map(|used| tactic(matcher, used)));
        ledger.forced = saved.forced.as_ref().and_then(|used| tactic(matcher, used));
        for saved in &saved.cycles {
            let Some(node) = matcher.node(character, &saved.node) else { continue };
            let cycle = ledger.cycle_mut(node);
            cycle.values = saved.values[..].into();
            saved.history.iter().filter_map(|used| tactic(matcher, used)).for_each(|used| cycle.record(used));
            saved.blocked.iter().filter_map(|used| tactic(matcher, used)).for_each(|used| cycle.block(used));
        }
    }
}

impl Crowd {
    pub(super) fn save_nodes(&self, seat: Seat, paths: &mut Paths) -> Vec<SavedNode> {
        let (view, block) = (self.view_at(seat), &self.blocks[seat.block()]);
        let (project, brain) = (view.project, &view.character().program.brain);
        let (marks, slots) = (&*block.marks_of(project, seat.lane()), block.slots_of(project, seat.lane()));
        let mut path = |node| paths.of(view.minds.character, brain, node);
        let mut nodes = Vec::new();
        for (index, (node, &mark)) in brain.nodes.iter().zip(marks).enumerate() {
            let own = &slots[node.slot as usize..][..node.kind.slot_count()];
            let has_memory = matches!(node.kind, Kind::SequenceWithMemory);
            let place = (has_memory && own[0] != 0).then(|| path(index + 1 + own[0] as usize));
            // A `Choose` counts its swaps even between tactics. Its other slots belong to the running one.
            let (own, counts_swaps) = match &node.kind {
                Kind::Choose(choose) if brain.running_choice(index, choose, marks, slots).is_none() => {
                    (&own[..1], own[0] != 0)
                }
                _ => (own, false),
            };
            if mark == Mark::IDLE && place.is_none() && !counts_swaps {
                continue;
            }
            let reservations = view.extras().map_or(&[][..], |extras| &extras.reservations);
            let reserved = reservations.iter().find(|(holder, _)| *holder == index);
            nodes.push(SavedNode {
                path: path(index),
                state: match mark {
                    Mark::IDLE => NodeState::Idle,
                    Mark::SUCCEEDED => NodeState::Succeeded,
                    Mark::FAILED => NodeState::Failed,
                    _ => mark.child_of(index).map_or(NodeState::Running, |child| NodeState::At(path(child))),
                },
                slots: if has_memory { Vec::new() } else { own.to_vec() },
                place,
                step: view.current_step(index),
                reserved: reserved.map(|(_, place)| (place.map.map(|map| project.maps.name(map).clone()), place.at)),
            });
        }
        nodes
    }

    pub(super) fn save_runs(&self, seat: Seat, paths: &mut Paths) -> Vec<SavedRun> {
        let view = self.view_at(seat);
        let run = |run: Run| SavedRun {
            serial: run.serial,
            action: view.project.actions.name(run.action).clone(),
            node: paths.of(view.minds.character, &view.character().program.brain, run.node as usize),
            outcome: run.outcome,
            arguments: run.arguments,
        };
        self.blocks[seat.block()].runs_of(view.project, seat.lane()).map(run).collect()
    }

    pub(super) fn restore_brain(&mut self, matcher: &mut Matcher, seat: Seat, state: &AgentState) {
        let (project, character) = (matcher.project, self.blocks[seat.block()].minds.character);
        let brain = &project.character(character).program.brain;
        let mut found = Vec::new();
        for saved in &state.nodes {
            match matcher.node(character, &saved.path) {
                Some(node) => found.push((node, saved)),
                None if saved.state == NodeState::Idle && saved.place.is_none() => {}
                // What runs below it is gone too, and saying so would only be noise.
                None if saved
                    .path
                    .rsplit_once('/')
                    .is_some_and(|(parent, _)| matcher.node(character, parent).is_none()) => {}
                None => matcher.mismatch("node", &saved.path, "is no longer in the brain, so it was halted"),
            }
        }
        found.sort_by_key(|(node, _)| *node);
        for &(node, saved) in &found {
            let mark = self.restored_mark(matcher, seat, node, saved);
            let block = &mut self.blocks[seat.block()];
            let marks = &mut block.marks[row(seat.lane(), brain.nodes.len())];
            marks[node] = if may_have(brain, marks, node, mark) { mark } else { Mark::IDLE };
            let slots = &mut block.slots[row(seat.lane(), brain.slot_count)][brain.nodes[node].slot as usize..];
            if let Kind::SequenceWithMemory = brain.nodes[node].kind {
                let place = saved.place.as_ref().and_then(|place| child_at(matcher, brain, character, node, place));
                slots[0] = place.map_or(0, |child| (child - node - 1) as u64);
                // Its place and its running child are one and the same, so without the child it starts again.
                if marks[node].child_of(node).is_some_and(|child| child != node + 1 + slots[0] as usize) {
                    slots[0] = u64::from(marks[node].0 - 1);
                }
            } else {
                slots
                    .iter_mut()
                    .take(brain.nodes[node].kind.slot_count())
                    .zip(&saved.slots)
                    .for_each(|(slot, saved)| *slot = *saved);
            }
            if let Some((map, at)) = saved.reserved.as_ref().filter(|_| marks[node].is_running()) {
                let place = Place { map: map.as_ref().and_then(|map| matcher.look_up(&project.maps, map)), at: *at };
                let profile = &mut block.minds.profiles[seat.lane()];
                self.commons.reservations.insert(place, profile.id);
                profile.extras_mut().reservations.push((node, place));
            }
        }
        self.restore_runs(matcher, seat, state);
        let block = &mut self.blocks[seat.block()];
        let (marks, runs) = (&mut block.marks[row(seat.lane(), brain.nodes.len())], &block.states[seat.lane()].runs);
        for &(node, _) in &found {
            let is_action = matches!(brain.nodes[node].kind, Kind::Do(_) | Kind::Step);
            if is_action && marks[node].is_running() && !runs.iter().any(|run| run.node as usize == node) {
                marks[node] = Mark::IDLE;
            }
        }
    }

    fn restored_mark(&mut self, matcher: &mut Matcher, seat: Seat, node: NodeIndex, saved: &SavedNode) -> Mark {
        let character = self.blocks[seat.block()].minds.character;
        let brain = &matcher.project.character(character).program.brain;
        let mark = match &saved.state {
            NodeState::Idle => Mark::IDLE,
            NodeState::Running => Mark::RUNNING,
            NodeState::Succeeded => Mark::SUCCEEDED,
            NodeState::Failed => Mark::FAILED,
            NodeState::At(path) => {
                child_at(matcher, brain, character, node, path).map_or(Mark::IDLE, |child| Mark::at(node, child))
            }
        };
        let Some((plan, child)) = brain.nodes[node].kind.as_plan().zip(mark.child_of(node)) else { return mark };
        let action = self.resume_step(matcher, seat, node, plan.goal, saved.step.as_ref());
        let body = |action| plan.bodies.iter().find(|(owner, _)| *owner == action).map_or(node + 2, |(_, body)| *body);
        if action.is_some_and(|action| child == node + 1 || child == body(action)) { mark } else { Mark::IDLE }
    }

    /// An action whose node no longer runs is stopped.
    fn restore_runs(&mut self, matcher: &mut Matcher, seat: Seat, state: &AgentState) {
        let (project, block) = (matcher.project, &mut self.blocks[seat.block()]);
        let (character, agent) = (block.minds.character, block.minds.profiles[seat.lane()].id);
        let brain = &project.character(character).program.brain;
        for saved in &state.runs {
            let (marks, runs) =
                (&block.marks[row(seat.lane(), brain.nodes.len())], &mut block.states[seat.lane()].runs);
            let node = matcher
                .node(character, &saved.node)
                .filter(|&node| marks[node].is_running() && !runs.iter().any(|run| run.node as usize == node));
            let action = node.and_then(|node| match &brain.nodes[node].kind {
                Kind::Do(call) => Some(call.action),
                Kind::Travel(_) => Some(crate::decide::Action::TRAVEL),
                Kind::Step => matcher.look_up(&project.actions, &saved.action),
                _ => None,
            });
            if let Some((node, action)) = node.zip(action) {
                let SavedRun { serial, outcome, .. } = *saved;
                runs.push(Run { serial, action, node: node as u32, outcome, arguments: saved.arguments.clone() });
            } else if saved.outcome.is_none() {
                let (action, ticket) = (ActionId::named(&saved.action), Ticket::from_parts(agent, saved.serial));
                self.commands.push(Command::Stop { agent, action, ticket, reason: StopReason::Removed });
            }
        }
    }

    /// Whether one of an agent's running nodes or tactics has the group cooldown of this name.
    pub(super) fn uses_cooldown(&self, agent: AgentId, name: u32) -> bool {
        let Ok(seat) = self.seat(agent) else { return false };
        let (view, block) = (self.view_at(seat), &self.blocks[seat.block()]);
        let (project, brain) = (view.project, &view.character().program.brain);
        let (marks, slots) = (&*block.marks_of(project, seat.lane()), block.slots_of(project, seat.lane()));
        (0..marks.len()).filter(|&node| marks[node].is_running()).any(|node| {
            let cooldown = match &brain.nodes[node].kind {
                Kind::Cooldown(cooldown) => Some(&**cooldown),
                Kind::Choose(choose) => brain
                    .running_choice(node, choose, marks, slots)
                    .and_then(|(choice, _)| project.tactics[choice.tactic].cooldown.as_ref()),
                _ => None,
            };
            cooldown.is_some_and(|cooldown| cooldown.group && cooldown.name == name)
        })
    }
}

fn child_at(matcher: &mut Matcher, brain: &Brain, character: u32, parent: NodeIndex, path: &str) -> Option<NodeIndex> {
    matcher.node(character, path).filter(|&child| brain.info[child].parent == Some(parent))
}

/// Whether a node can have this mark, given its parent's.
fn may_have(brain: &Brain, marks: &[Mark], node: NodeIndex, mark: Mark) -> bool {
    let is_uninterruptible = matches!(brain.nodes[node].kind, Kind::Uninterruptible);
    let Some(parent) = brain.info[node].parent else { return mark.is_running() };
    let runs_side_by_side = matches!(brain.nodes[parent].kind, Kind::Parallel(_) | Kind::Race);
    let is_reached = marks[parent].is_running()
        && (runs_side_by_side || marks[parent].child_of(parent).is_none_or(|child| child == node));
    is_reached && (mark.is_running() || runs_side_by_side || is_uninterruptible)
}
