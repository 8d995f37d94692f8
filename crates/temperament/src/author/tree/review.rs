//! What can be told about a brain without running it.

use crate::author::compiler::Compiler;
use crate::decide::{Brain, CLOSED, Kind, Need, NodeIndex};
use crate::formula::Expr;
use crate::source::{Fault, Origin, Span};

/// Whether a node can end in one way, and how soon.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Can {
    Never,
    /// Only after it has run for a while.
    Later,
    AtOnce,
}

#[derive(Clone, Copy)]
struct Endings {
    succeed: Can,
    fail: Can,
    /// Whether it goes on for ever as long as its actions succeed.
    endless: bool,
}

impl Endings {
    const ANY: Self = Self::new(Can::AtOnce, Can::AtOnce);

    const fn new(succeed: Can, fail: Can) -> Self {
        Self { succeed, fail, endless: false }
    }

    fn inverted(self) -> Self {
        Self { succeed: self.fail, fail: self.succeed, ..self }
    }
}

fn at_once_if(possible: bool) -> Can {
    if possible { Can::AtOnce } else { Can::Never }
}

struct Review<'r, 'a> {
    compiler: &'r mut Compiler<'a>,
    brain: &'r Brain,
    /// Filled from the last node to the first, so that children come before their parents.
    endings: Vec<Endings>,
}

/// Warns of branches that are never reached, actions that restart for ever and tactics that cannot end.
pub(super) fn warn_of_faults(compiler: &mut Compiler, brain: &Brain) {
    let mut review = Review { compiler, brain, endings: vec![Endings::ANY; brain.nodes.len()] };
    for node in (0..brain.nodes.len()).rev() {
        review.endings[node] = review.endings_of(node);
    }
}

/// The most actions that can run at once at or below `node`.
pub(super) fn most_runs(brain: &Brain, node: NodeIndex) -> usize {
    let children = brain.children(node).map(|child| most_runs(brain, child));
    match brain.nodes[node].kind {
        Kind::Do(_) | Kind::Step | Kind::Travel(_) => 1,
        Kind::Parallel(_) | Kind::Race => children.sum(),
        _ => children.max().unwrap_or(0),
    }
}

impl Review<'_, '_> {
    fn warn(&mut self, span: Span, message: String, help: &str) {
        if self.compiler.project.sources.origin(span.file) != Origin::Preset {
            self.compiler.faults.push(Fault::warning(span, message).help(help));
        }
    }

    fn test(&self, test: &Expr) -> Endings {
        let bounds = self.compiler.bounds(&test.formula);
        Endings::new(at_once_if(bounds.may_be_true()), at_once_if(bounds.contains(0.0)))
    }

    fn may_be_none(&self, count: &Expr) -> bool {
        self.compiler.bounds(&count.formula).low < 0.5
    }

    /// Whether nothing at or below `node` can fail but an action.
    fn only_acts(&self, node: NodeIndex) -> bool {
        self.brain.nodes[node..self.brain.end(node)].iter().all(|below| match &below.kind {
            Kind::Do(call) => self.compiler.project.actions[call.action].needs.is_none(),
            Kind::Check(_) | Kind::When(_) | Kind::Invert | Kind::Fail | Kind::Timeout(_) => false,
            Kind::Cooldown(_) | Kind::Chance(_) | Kind::Limit(_) | Kind::Reserve(_) => false,
            Kind::Choose(_) | Kind::Plan(_) | Kind::FindCell(_) => false,
            _ => true,
        })
    }

    fn endings_of(&mut self, node: NodeIndex) -> Endings {
        let child = self.endings.get(node + 1).copied().unwrap_or(Endings::ANY);
        let either = child.succeed.max(child.fail);
        match &self.brain.nodes[node].kind {
            Kind::Do(call) => {
                let action = &self.compiler.project.actions[call.action];
                let refused = at_once_if(action.needs.is_some());
                if action.instant {
                    Endings::new(Can::AtOnce, refused)
                } else {
                    Endings::new(Can::Later, refused.max(Can::Later))
                }
            }
            Kind::Check(test) => self.test(&test.expr),
            Kind::Wait(seconds) if self.compiler.bounds(&seconds.formula).low > 0.0 => {
                Endings::new(Can::Later, Can::Never)
            }
            Kind::Wait(_) | Kind::Write(_) => Endings::new(Can::AtOnce, Can::Never),
            Kind::Sequence | Kind::SequenceWithMemory | Kind::ReactiveSequence => self.chain(node, false),
            Kind::Fallback | Kind::ReactiveFallback => self.chain(node, true),
            Kind::Invert => child.inverted(),
            Kind::Succeed => Endings { succeed: either, fail: Can::Never, ..child },
            Kind::Fail => Endings { succeed: Can::Never, fail: either, ..child },
            Kind::Retry(Some(runs)) if self.may_be_none(runs) => Endings { fail: Can::AtOnce, ..child },
            Kind::Repeat(Some(runs)) if self.may_be_none(runs) => Endings { succeed: Can::AtOnce, ..child },
            Kind::Pass | Kind::Uninterruptible | Kind::Retry(Some(_)) | Kind::Repeat(Some(_)) => child,
            Kind::Retry(None) => {
                Endings { fail: Can::Never, endless: child.endless || child.succeed == Can::Never, ..child }
            }
            Kind::Repeat(None) => {
                Endings { succeed: Can::Never, endless: child.fail == Can::Never || self.only_acts(node), ..child }
            }
            Kind::Timeout(_) => Endings::new(child.succeed, child.fail.max(Can::Later)),
            Kind::Cooldown(_) | Kind::Chance(_) | Kind::Limit(_) | Kind::Reserve(_) => {
                Endings { fail: Can::AtOnce, ..child }
            }
            Kind::When(tests) => {
                let test = self.test(&tests.0.expr);
                if test.succeed == Can::Never {
                    let message = "this node can never be reached, because the `test` above it never holds".to_owned();
                    self.warn(self.brain.info[node + 1].span, message, "check the ranges of what the test reads");
                }
                let ended = if tests.1.is_some() { Can::Later } else { Can::Never };
                Endings::new(child.succeed.min(test.succeed), child.fail.max(test.fail).max(ended))
            }
            Kind::Parallel(need) => self.side_by_side(node, matches!(**need, Need::All)),
            Kind::Race => self.side_by_side(node, false),
            Kind::Choose(choose) => {
                choose
                    .choices
                    .iter()
                    .for_each(|choice| self.review_tactic(choice.tactic, choice.node + 1, choose.is_step));
                Endings::ANY
            }
            _ => Endings::ANY,
        }
    }

    fn side_by_side(&self, node: NodeIndex, needs_all: bool) -> Endings {
        let mut endless = self.brain.children(node).map(|child| self.endings[child].endless);
        Endings {
            endless: if needs_all { endless.any(|endless| endless) } else { endless.all(|endless| endless) },
            ..Endings::ANY
        }
    }

    /// A sequence, or with success and failure swapped, a fallback.
    fn chain(&mut self, node: NodeIndex, is_fallback: bool) -> Endings {
        let brain = self.brain;
        let is_reactive = matches!(brain.nodes[node].kind, Kind::ReactiveSequence | Kind::ReactiveFallback);
        let (parent, verb) = (brain.info[node].kind, if is_fallback { "fail" } else { "succeed" });
        let mut all = Endings::new(Can::AtOnce, Can::Never);
        for child in brain.children(node) {
            let endings = if is_fallback { self.endings[child].inverted() } else { self.endings[child] };
            if all.succeed == Can::Never {
                let message =
                    format!("this node can never be reached, because one before it in the `{parent}` cannot {verb}");
                self.warn(brain.info[child].span, message, "move it earlier, or remove it");
                break;
            }
            if is_reactive && endings.succeed == Can::Later && brain.end(child) < brain.end(node) {
                let message =
                    format!("the `{parent}` starts this again on every think, so what follows it never gets to finish");
                let help = format!(
                    "put a `Check` or a `When` in front of it, or use a plain `{}`",
                    &parent["Reactive".len()..]
                );
                self.warn(brain.info[child].span, message, &help);
            }
            all.endless |= endings.endless && (child == node + 1 || !(is_reactive || is_fallback));
            all.fail = all.fail.max(endings.fail.min(all.succeed));
            all.succeed = all.succeed.min(endings.succeed);
        }
        if is_fallback { all.inverted() } else { all }
    }

    fn review_tactic(&mut self, index: u32, body: NodeIndex, is_step: bool) {
        let (compiler, project) = (&*self.compiler, &self.compiler.project);
        let (tactic, name) = (&project.tactics[index], project.tactics.name(index).clone());
        let can_be_ended = compiler.bounds(&tactic.ends.formula).may_be_true() || tactic.timeout.is_some();
        let bar = compiler.bounds(&tactic.bar.formula).low;
        let never_starts = !is_step && (bar == CLOSED || compiler.bounds(&tactic.score.formula).high <= bar);
        let span = tactic.span;
        if self.endings[body].endless && !can_be_ended {
            self.warn(
                span,
                format!("the tactic `{name}` has no way to end"),
                "give it an `exit`, a `when` or a `timeout`",
            );
        }
        if never_starts {
            let message = format!("the tactic `{name}` can never start");
            self.warn(
                span,
                message,
                "its `when` never holds, its `exit` always does, or its score cannot pass its threshold",
            );
        }
    }
}
