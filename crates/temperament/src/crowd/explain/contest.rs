//! Whether a tactic would start, worked out from an agent's state without thinking.

use super::build::Inquiry;
use crate::decide::{Choice, Choose, ChooseSlot, Kind, NodeIndex, Use};
use crate::formula::{Expr, ValueExpr};
use crate::value::{EntityId, Value};

/// A tactic of a `Choose` with one of its targets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Entry {
    /// The tactic's node.
    pub node: NodeIndex,
    pub target: Option<EntityId>,
}

/// What keeps a tactic from starting.
#[derive(Clone, Copy, Debug)]
pub(super) enum Obstacle {
    /// This tactic node, its own or one above it, does not win its `Choose`.
    Loses(NodeIndex),
    /// This `When` or `Check` does not hold.
    Closed(NodeIndex),
    /// This other branch runs.
    Busy(NodeIndex),
}

#[derive(Clone, Copy)]
pub(super) struct Contest<'a> {
    pub inquiry: Inquiry<'a>,
    /// Tactics that win on score and still do not start, because their nodes fail at once or have nothing to do.
    pub stalled: &'a [Entry],
}

impl<'a> Contest<'a> {
    pub(super) fn aimed(self, target: Option<EntityId>) -> Self {
        Self { inquiry: Inquiry { target: target.or(self.inquiry.target), ..self.inquiry }, ..self }
    }

    /// The first obstacle on the way from the root to a tactic's node, if there is one.
    pub(super) fn obstacle(mut self, tactic: NodeIndex) -> Option<Obstacle> {
        let (brain, marks) = (self.inquiry.brain, self.inquiry.marks);
        let mut way: Vec<_> = std::iter::successors(Some(tactic), |&node| brain.info[node].parent).collect();
        way.reverse();
        for pair in way.windows(2) {
            let (node, child) = (pair[0], pair[1]);
            let running = marks[node].child_of(node);
            let kind = &brain.nodes[node].kind;
            let looks_back = matches!(kind, Kind::ReactiveFallback | Kind::ReactiveSequence);
            if !looks_back && !matches!(kind, Kind::Choose(_)) && running.is_some_and(|running| running > child) {
                return running.map(Obstacle::Busy);
            }
            let first = running.filter(|_| !looks_back).unwrap_or(node);
            let mut earlier = brain.children(node).filter(|other| (first..child).contains(other));
            let obstacle = match kind {
                Kind::Choose(choose) if !choose.is_step => {
                    let is_otherwise = choose.otherwise == Some(child);
                    match self.winner(node, choose) {
                        Some(winner) if winner.node == child => self = self.aimed(winner.target),
                        Some(winner) if is_otherwise => return Some(Obstacle::Busy(winner.node)),
                        None if is_otherwise => {}
                        _ => return Some(Obstacle::Loses(child)),
                    }
                    None
                }
                Kind::When(_) => self.is_closed(node).then_some(Obstacle::Closed(node)),
                Kind::Fallback | Kind::ReactiveFallback => {
                    earlier.find(|&other| !self.gives_way(other)).map(Obstacle::Busy)
                }
                Kind::Sequence | Kind::ReactiveSequence | Kind::SequenceWithMemory => {
                    earlier.find_map(|other| match self.is_closed(other) {
                        true => Some(Obstacle::Closed(other)),
                        false => marks[other].is_running().then_some(Obstacle::Busy(other)),
                    })
                }
                _ => None,
            };
            if obstacle.is_some() {
                return obstacle;
            }
        }
        self.first_closed(tactic).map(Obstacle::Closed)
    }

    /// The `Check` or `When` that would make a branch fail before it has done anything.
    fn first_closed(self, node: NodeIndex) -> Option<NodeIndex> {
        let brain = self.inquiry.brain;
        match &brain.nodes[node].kind {
            _ if self.is_closed(node) => Some(node),
            Kind::Tactic(_) | Kind::Pass | Kind::When(_) => self.first_closed(node + 1),
            Kind::Sequence | Kind::ReactiveSequence | Kind::SequenceWithMemory => {
                let passes =
                    |child: NodeIndex| matches!(brain.nodes[child].kind, Kind::Check(_)) && !self.is_closed(child);
                self.first_closed(brain.children(node).find(|&child| !passes(child))?)
            }
            _ => None,
        }
    }

    fn holds(self, test: &Expr) -> bool {
        self.inquiry.number(test) != 0.0
    }

    /// Whether this is a `Check` or a `When` that keeps its branch out.
    fn is_closed(self, node: NodeIndex) -> bool {
        match &self.inquiry.brain.nodes[node].kind {
            Kind::Check(test) => !self.holds(&test.expr),
            Kind::When(tests) => match &tests.1 {
                Some(until) if self.inquiry.marks[node].is_running() => self.holds(&until.expr),
                _ => !self.holds(&tests.0.expr),
            },
            _ => false,
        }
    }

    /// Whether a branch leaves the turn to those after it. One that does not run has already done so.
    fn gives_way(self, node: NodeIndex) -> bool {
        let Inquiry { brain, marks, .. } = self.inquiry;
        if !marks[node].is_running() || self.is_closed(node) {
            return true;
        }
        let mut children = brain.children(node).peekable();
        match &brain.nodes[node].kind {
            Kind::Choose(choose) => choose.otherwise.is_none() && self.winner(node, choose).is_none(),
            Kind::ReactiveSequence => children.any(|child| self.is_closed(child)),
            _ => children.peek().is_some() && children.all(|child| self.gives_way(child)),
        }
    }

    /// The tactic that a `Choose` would run next.
    pub(super) fn winner(self, node: NodeIndex, choose: &Choose) -> Option<Entry> {
        let Inquiry { brain, marks, slots, view, .. } = self.inquiry;
        let running = brain.running_choice(node, choose, marks, slots);
        let seated = running.map(|(choice, target)| Entry { node: choice.node, target });
        if view.extras().is_some_and(|extras| extras.ledger.forced.is_some()) {
            return seated;
        }
        let mut best = running.and_then(|(choice, target)| self.seat(node, choose, choice, target)).zip(seated);
        for choice in &choose.choices {
            let targets = choice.targets.iter().flat_map(|&key| view.candidates(key)).map(Some);
            for target in targets.chain(choice.targets.is_none().then_some(None)) {
                let (entry, aimed) = (Entry { node: choice.node, target }, self.aimed(target));
                if Some(entry) == seated || self.stalled.contains(&entry) {
                    continue;
                }
                let standing = (choice.rank, aimed.inquiry.score(choice.tactic));
                if best.is_none_or(|(best, _)| standing > best)
                    && standing.1 > aimed.inquiry.number(&view.project.tactics[choice.tactic].bar)
                    && !aimed.is_guarded(choose, Use { what: choice.tactic, target })
                {
                    best = Some((standing, entry));
                }
            }
        }
        best.map(|(_, entry)| entry)
    }

    /// The rank and score that a challenger must beat, unless the running tactic ends or scores nothing.
    fn seat(self, node: NodeIndex, choose: &Choose, choice: &Choice, target: Option<EntityId>) -> Option<(i32, f32)> {
        let Inquiry { brain, slots, view, .. } = self.inquiry;
        let aimed = self.aimed(target);
        if aimed.holds(&view.project.tactics[choice.tactic].ends) {
            return None;
        }
        let committed_until = brain.nodes[node].slot as usize + ChooseSlot::CommittedUntil as usize;
        if choose.timed && view.world.now < slots[committed_until] {
            return Some((choice.rank, f32::INFINITY));
        }
        let score = aimed.inquiry.score(choice.tactic);
        (score > 0.0).then(|| (choice.rank, score * aimed.inquiry.momentum(choose)))
    }

    /// `again_after` and `progress` let go as soon as one of their formulas has changed.
    fn is_guarded(self, choose: &Choose, used: Use) -> bool {
        let Some((verdict, _)) = self.inquiry.guard(choose, used) else { return false };
        let view = self.inquiry.view;
        let Some(ledger) = view.extras().map(|extras| &extras.ledger) else { return true };
        let are_unchanged = |formulas: &[ValueExpr], values: &[Value]| {
            let now = |formula: &ValueExpr| self.inquiry.read(&formula.parts, |reader| reader.value(formula));
            formulas.iter().map(now).eq(values.iter().cloned())
        };
        match verdict {
            super::TacticVerdict::AgainAfter => ledger.waits.iter().any(|(waiting, values)| {
                *waiting == used && are_unchanged(&view.project.tactics[used.what].again_after, values)
            }),
            super::TacticVerdict::Cycle => {
                ledger.cycle(choose.history).is_some_and(|cycle| are_unchanged(&choose.progress, &cycle.values))
            }
            _ => true,
        }
    }
}
