//! Following every way that a think can take through the plain nodes of a brain.

use std::collections::HashMap;

use super::analysis::Analysis;
use super::comparisons::Copies;
use super::flow::Flow;
use crate::commands::{Outcome, StopReason};
use crate::definitions::{
    Brain, Column, Condition, Flowchart, Jump, NodeId, NodeStatus, Project, Stage, StageTimer, Test, Transition,
};
use crate::formula::{DirtyMask, Expr};
use crate::value::{ActionId, GuardIndex};

/// Each action has its own copy of the tests before it, so a flowchart grows with the square of its brain.
const MOST_NODES: usize = 256;
/// Each stage has a copy of its arguments.
const MOST_ARGUMENTS: usize = 16;
/// Each transition has a test for each deadline that goes on running.
const MOST_DEADLINES: usize = 4;

impl Flowchart {
    /// `None` where the executor would do nearly every think.
    pub(crate) fn of(project: &Project, brain: &Brain) -> Option<Self> {
        // The executor reads these at the start of a think, wherever the think goes.
        let waits = brain.offers.iter().any(|offer| !project.tactics[offer.tactic].again_after.is_empty());
        if waits || !(1..=MOST_NODES).contains(&brain.nodes.len()) {
            return None;
        }
        let mut chart =
            Self { stages: vec![Stage::default()], transitions: vec![Transition::default()], ..Self::default() };
        for node in 0..brain.nodes.len() {
            let stage = stage_at(project, brain, node);
            chart.stage_at.push(stage.is_some().then_some(chart.stages.len() as u16));
            chart.stages.extend(stage);
        }
        let arguments = chart.stages.iter().flat_map(|stage| stage.arguments.iter().flatten());
        chart.mask = arguments.fold(DirtyMask::NOTHING, |mask, argument| mask | argument.mask());
        chart.unchecked_mask =
            brain.nodes.iter().fold(DirtyMask::NOTHING, |mask, node| mask | unchecked_mask(project, node.kind.flow()));
        chart.has_arguments = chart.stages.iter().any(|stage| stage.arguments.is_some());
        chart.has_timers = chart.stages.iter().any(|stage| !stage.timers.is_empty());
        let mut copies = Copies::new();
        for leaf in 0..brain.nodes.len() {
            let Some(stage) = chart.stage_at[leaf] else { continue };
            for (index, outcome) in Stage::OUTCOMES.into_iter().enumerate() {
                let mut think = Think::new(project, brain, &mut chart, &mut copies, Some(leaf), outcome);
                let (afresh, resuming) = (think.visit(0, Trail::NEW), think.visit(leaf, Trail::NEW));
                let entries = &mut chart.stages[usize::from(stage)].entries;
                (entries[0][index], entries[1][index]) = (afresh, resuming);
            }
        }
        let from_idle = Think::new(project, brain, &mut chart, &mut copies, None, None).visit(0, Trail::NEW);
        chart.stages[usize::from(Self::IDLE)].entries = [[from_idle; 3]; 2];
        let entries = chart.stages.iter().flat_map(|stage| stage.entries.as_flattened());
        chart.is_whole = !entries.chain(chart.tests.iter().flat_map(|test| &test.next)).any(|&jump| jump == Jump::WALK);
        (chart.stages.len() > 1).then_some(chart)
    }
}

/// What a node reads that no check by column covers.
fn unchecked_mask(project: &Project, flow: Flow) -> DirtyMask {
    let unless_checked = |checks: u32, mask| if checks == 0 { mask } else { DirtyMask::NOTHING };
    let of = |condition: &Condition| unless_checked(condition.check, condition.expr.mask);
    match flow {
        Flow::Action(index, given, checks) => {
            let needs = project.actions[index].needs.as_ref().map_or(DirtyMask::NOTHING, |needs| needs.mask);
            given.iter().fold(needs, |mask, argument| mask | unless_checked(checks, argument.mask()))
        }
        Flow::Test(test) => of(test),
        Flow::Guard { test, until } => of(test) | until.map_or(DirtyMask::NOTHING, of),
        Flow::Walk | Flow::Timeout(_) | Flow::Cooldown(..) | Flow::InOrder { .. } | Flow::Pass { .. } => {
            DirtyMask::NOTHING
        }
    }
}

/// The status of a plain node while this child runs. `None` for any other node.
fn status_for(brain: &Brain, node: NodeId, child: NodeId) -> Option<NodeStatus> {
    match brain.nodes[node].kind.flow() {
        Flow::InOrder { .. } => Some(NodeStatus::at(node, child)),
        Flow::Guard { .. } | Flow::Pass { .. } | Flow::Timeout(_) | Flow::Cooldown(..) => Some(NodeStatus::RUNNING),
        Flow::Walk | Flow::Action(..) | Flow::Test(_) => None,
    }
}

/// `None` unless the node is an action that reads no more than its arguments while it runs, and all above it are plain.
fn stage_at(project: &Project, brain: &Brain, leaf: NodeId) -> Option<Stage> {
    let Flow::Action(index, given, checks) = brain.nodes[leaf].kind.flow() else { return None };
    let (action, unknown) = (&project.actions[index], DirtyMask::SEARCH | DirtyMask::TARGET | DirtyMask::ARGUMENTS);
    let has_plain_arguments = action.conditions().next().is_none()
        && action.parameters.len() <= MOST_ARGUMENTS
        && given.iter().all(|argument| !argument.mask().overlaps(unknown));
    if action.instant || !(action.is_bare() || has_plain_arguments) {
        return None;
    }
    let (mut statuses, mut timers, mut child) = (vec![(leaf as u32, NodeStatus::RUNNING)], Vec::new(), leaf);
    while let Some(parent) = brain.info[child].parent {
        statuses.push((parent as u32, status_for(brain, parent, child)?));
        timers.extend(timer_of(brain, parent));
        child = parent;
    }
    timers.reverse();
    let arguments = (!action.is_bare()).then(|| given.to_vec());
    Some(Stage {
        statuses,
        action: index,
        has_effects: action.has_effects(),
        timers,
        arguments,
        checks,
        ..Stage::default()
    })
}

fn timer_of(brain: &Brain, node: NodeId) -> Option<StageTimer> {
    let word = brain.nodes[node].memory as usize;
    match brain.nodes[node].kind.flow() {
        Flow::Timeout(length) => Some(StageTimer { word, length, is_deadline: true }),
        Flow::Cooldown(_, length) => Some(StageTimer { word, length, is_deadline: false }),
        _ => None,
    }
}

/// What has happened on the way to a node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Trail {
    /// Why the running action stops, unless the think comes back to it.
    reason: StopReason,
    restless: bool,
    /// Whether the child of the last running `Cooldown` to end has succeeded.
    has_earned_cooling: Option<bool>,
}

impl Trail {
    const NEW: Self = Self { reason: StopReason::Preempted, restless: false, has_earned_cooling: None };

    fn restless_if(self, restless: bool) -> Self {
        Self { restless: self.restless || restless, ..self }
    }
}

/// The thinks that begin with one action running, or with none.
struct Think<'a> {
    project: &'a Project,
    brain: &'a Brain,
    chart: &'a mut Flowchart,
    copies: &'a mut Copies,
    running: Option<NodeId>,
    outcome: Option<Outcome>,
    /// By the node that is visited next, which is `None` once the root has ended.
    known: HashMap<(Option<NodeId>, Trail), Jump>,
}

impl<'a> Think<'a> {
    fn new(
        project: &'a Project,
        brain: &'a Brain,
        chart: &'a mut Flowchart,
        copies: &'a mut Copies,
        running: Option<NodeId>,
        outcome: Option<Outcome>,
    ) -> Self {
        Self { project, brain, chart, copies, running, outcome, known: HashMap::new() }
    }

    fn runs(&self, node: NodeId) -> bool {
        self.running.is_some_and(|leaf| (node..self.brain.end(node)).contains(&leaf))
    }

    fn visit(&mut self, node: NodeId, trail: Trail) -> Jump {
        self.once((Some(node), trail), |think| think.tick(node, trail))
    }

    fn once(&mut self, place: (Option<NodeId>, Trail), follow: impl FnOnce(&mut Self) -> Jump) -> Jump {
        self.known.get(&place).copied().unwrap_or_else(|| {
            let jump = follow(self);
            self.known.insert(place, jump);
            jump
        })
    }

    fn tick(&mut self, node: NodeId, trail: Trail) -> Jump {
        let (brain, runs) = (self.brain, self.runs(node));
        match brain.nodes[node].kind.flow() {
            Flow::Action(..) if runs => match self.outcome {
                Some(outcome) => self.end(node, outcome == Outcome::Success, trail),
                None => self.switch_to(Some(node), trail),
            },
            Flow::Action(index, ..) if self.chart.stage_at[node].is_some() => {
                let start = self.switch_to(Some(node), trail);
                match &self.project.actions[index].needs {
                    Some(needs) => self.guard(node, (needs, Column::NONE), start, trail),
                    None => start,
                }
            }
            Flow::Test(test) => {
                let success = self.end(node, true, trail);
                self.guard(node, (&test.expr, test.column), success, trail)
            }
            Flow::Guard { test, until } => {
                let go_on = self.visit(node + 1, trail.restless_if(!runs && until.is_some()));
                let trail = if runs { Trail { reason: StopReason::Exit, ..trail } } else { trail };
                match until.filter(|_| runs) {
                    Some(until) => {
                        let failure = self.end(node, false, trail);
                        self.chart.add_condition(self.project, self.copies, (&until.expr, until.column), go_on, failure)
                    }
                    None => self.guard(node, (&test.expr, test.column), go_on, trail),
                }
            }
            Flow::InOrder { is_reactive: false, .. } => {
                self.visit(brain.children(node).find(|&child| self.runs(child)).unwrap_or(node + 1), trail)
            }
            Flow::Cooldown(name, _) if !runs => {
                let next = [self.end(node, false, trail), self.visit(node + 1, trail)];
                (self.chart.has_timers, self.chart.has_cooldowns) = (true, true);
                self.chart.add_test(Test::of_kind(Test::TIMER, name.0, DirtyMask::NOTHING, next))
            }
            Flow::InOrder { is_reactive: true, .. } | Flow::Pass { .. } | Flow::Timeout(_) | Flow::Cooldown(..) => {
                self.visit(node + 1, trail)
            }
            Flow::Walk | Flow::Action(..) => Jump::WALK,
        }
    }

    /// A node that fails unless a condition holds.
    fn guard(&mut self, node: NodeId, condition: (&Expr, Column), then: Jump, trail: Trail) -> Jump {
        let failure = self.end(node, false, trail);
        self.chart.add_condition(self.project, self.copies, condition, failure, then)
    }

    /// What follows when a node succeeds or fails.
    fn end(&mut self, node: NodeId, success: bool, trail: Trail) -> Jump {
        let Some(parent) = self.brain.info[node].parent else {
            let trail = trail.restless_if(self.running.is_some());
            return self.once((None, trail), |think| think.switch_to(None, trail));
        };
        let next = self.brain.end(node);
        match self.brain.nodes[parent].kind.flow() {
            Flow::InOrder { goes_on, is_reactive } if success == goes_on && next < self.brain.end(parent) => {
                // Under a reactive node, a child that has just ended starts afresh on the next think.
                self.visit(next, trail.restless_if(is_reactive && self.runs(node)))
            }
            Flow::Pass { on_success, on_failure } => {
                self.end(parent, if success { on_success } else { on_failure }, trail)
            }
            Flow::Cooldown(..) if self.runs(parent) => {
                self.end(parent, success, Trail { has_earned_cooling: Some(success), ..trail })
            }
            Flow::Cooldown(..) if success => Jump::WALK,
            Flow::InOrder { .. } | Flow::Guard { .. } | Flow::Timeout(_) | Flow::Cooldown(..) => {
                self.end(parent, success, trail)
            }
            Flow::Walk | Flow::Action(..) | Flow::Test(_) => Jump::WALK,
        }
    }

    fn stage_of(&self, leaf: Option<NodeId>) -> u16 {
        leaf.and_then(|leaf| self.chart.stage_at[leaf]).unwrap_or(Flowchart::IDLE)
    }

    /// The transition from the running action to the same, to another or to none.
    fn switch_to(&mut self, next: Option<NodeId>, trail: Trail) -> Jump {
        let brain = self.brain;
        let (left, kept): (Vec<_>, Vec<_>) = (self.running.into_iter().flat_map(|leaf| brain.ancestry(leaf)))
            .filter_map(|node| Some((node, timer_of(brain, node)?)))
            .partition(|&(node, _)| next.is_none_or(|next| !brain.subtree(node).contains(&next)));
        let deadlines: Vec<_> = kept.iter().filter(|(_, timer)| timer.is_deadline).collect();
        let Some(cools) = self.cooling(&left, trail).filter(|_| deadlines.len() <= MOST_DEADLINES) else {
            return Jump::WALK;
        };
        let [from, to] = [self.running, next].map(|leaf| &self.chart.stages[usize::from(self.stage_of(leaf))]);
        let (id, moves_on) = (|stage: &Stage| ActionId(self.project.actions.id(stage.action)), next != self.running);
        let transition = Transition {
            stage: self.stage_of(next),
            ends: (moves_on && self.running.is_some()).then(|| (id(from), trail.reason)),
            starts: (moves_on && next.is_some()).then(|| id(to)),
            has_effects: to.has_effects,
            restless: trail.restless || cools.is_some(),
            kept_timers: kept.len() as u8,
            cools,
        };
        let read = from.arguments.iter().flatten().fold(DirtyMask::NOTHING, |mask, argument| mask | argument.mask());
        let mut jump = self.chart.add_transition(transition);
        for (depth, &&(node, timer)) in deadlines.iter().enumerate().rev() {
            // An action that runs on has its arguments read before its timeout halts it.
            let (mask, expired) = match depth {
                0 if !moves_on => (read, self.end(node, false, Trail { reason: StopReason::Timeout, ..trail })),
                _ => (DirtyMask::NOTHING, Jump::WALK),
            };
            jump = self.chart.add_test(Test::of_kind(Test::DEADLINE, timer.word as u32, mask, [jump, expired]));
        }
        jump
    }

    /// The cooldown that starts as the think leaves these nodes, if any. `None` where only the executor can tell.
    fn cooling(&self, left: &[(NodeId, StageTimer)], trail: Trail) -> Option<Option<(GuardIndex, u32)>> {
        let name_of = |node: NodeId| match self.brain.nodes[node].kind.flow() {
            Flow::Cooldown(name, _) => Some(name),
            _ => None,
        };
        let mut cooldowns = left.iter().filter_map(|&(node, timer)| Some((name_of(node)?, timer.word as u32)));
        let Some((name, word)) = cooldowns.next() else { return Some(None) };
        // A namesake further on would see the timer that has just started.
        let has_namesake = (0..self.brain.nodes.len()).filter(|&node| name_of(node) == Some(name)).count() > 1;
        // One that is halted with an outcome in may have failed.
        let cools = trail.has_earned_cooling.or(self.outcome.is_none().then_some(true))?;
        (!has_namesake && cooldowns.next().is_none()).then_some(cools.then_some((name, word)))
    }
}
