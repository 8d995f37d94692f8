//! `Token`.

use super::node::{CHILD, Node, Written};
use crate::commands::StopReason;
use crate::compile::{Endings, NodeSource, Review, TreeBuilder};
use crate::definitions::{Brain, NodeId, NodeStatus, Project, Shape};
use crate::exec::{Executor, Status, Tracer};
use crate::formula::Expr;
use crate::scheduler::{Bid, Hold, TokenKey, TokenStatus};
use crate::schema::{Field, Schema, Type};
use crate::value::GuardIndex;

const NAME: Field = Field::required("name", Type::Name("token"), "Tokens of one name share their slots within a group");
const SLOTS: Field = Field::number("slots", Type::Count, 1.0, "How many of a group may run their children at once");
const BID: Field = Field::number("bid", Type::NUMBER, 0.0, "Free slots go to the highest bids");
const PATIENCE: Field = Field::number(
    "patience",
    Type::DURATION,
    5.0,
    "The seconds for which a slot is kept for an agent that was refused and has turned to something else",
);

/// While it runs, its status points at its child if it has a slot, and otherwise it waits for the hand-out.
#[derive(Clone, Debug)]
pub(crate) struct Token {
    name: GuardIndex,
    slots: Expr,
    bid: Expr,
    patience: Expr,
}

impl Written for Token {
    const SCHEMA: Schema = Schema::named(
        "Token",
        &[NAME, CHILD, SLOTS, BID, PATIENCE],
        "Lets only so many of a group run their children at once, in turn and by bid. It fails for the rest.",
    )
    .named_by(NAME)
    .elsewhere(&["Semaphore", "Mutex"]);

    fn compile<'a>(tree: &mut TreeBuilder<'_, 'a>, source: &NodeSource<'a, '_>) -> Option<Self> {
        tree.child(source, CHILD);
        (tree.takes_turns, tree.bids) = (true, true);
        let [slots, bid, patience] = [SLOTS, BID, PATIENCE].map(|field| tree.number(source, field));
        let name = tree.compiler.name_field(source.given, NAME)?;
        let name = tree.compiler.project.guard_names.intern(&format!("token {}", name.text), || ());
        Some(Self { name, slots: slots?, bid: bid?, patience: patience? })
    }
}

impl Node for Token {
    fn shape(&self, _: &Project) -> Shape {
        Shape { waits: true, ..Shape::GUARD }
    }

    fn endings(&self, review: &mut Review, node: NodeId) -> Endings {
        if Self::is_asked_for_again(review.brain, node) {
            let message = format!(
                "an earlier step gives back the token `{}`, so this one may be refused and the sequence start over",
                review.brain.info[node].name
            );
            let help = "put one `Token` round both steps, or use `SequenceWithMemory`";
            review.warn(review.brain.info[node].span, message, help);
        }
        review.only_child(node).guarded()
    }

    fn label(&self, _: &Project) -> Option<String> {
        None
    }

    fn tick(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status {
        let (key, has_begun) =
            ((executor.thinker.view().group_id(), self.name), executor.running_child(node).is_some());
        if !has_begun {
            if let Some(status) = self.ask(executor, node, key) {
                return executor.settle(node, status, NodeStatus::RUNNING);
            }
            executor.thinker.take_token(node, key);
        } else if executor.thinker.holds_of(node).next().is_none() && !executor.is_locked(node) {
            // The agent has left the group whose slot it had.
            return Status::of(executor.halt(node, StopReason::Preempted) == Status::Success);
        }
        let status = executor.tick(node + 1);
        if status != Status::Running {
            executor.thinker.release(node);
        }
        if status == Status::Failure && !has_begun {
            // As a newcomer it would run for a think each time, and so halt whatever runs in its place.
            self.bid(executor, key);
        }
        executor.settle(node, status, NodeStatus::at(node, node + 1))
    }

    fn halt(&self, executor: &mut Executor<impl Tracer>, node: NodeId, reason: StopReason) -> Status {
        let result = executor.halt(node + 1, reason);
        executor.thinker.release(node);
        result
    }
}

impl Token {
    /// Whether a refusal here fails a sequence in which an earlier step has had a turn. Each new run of that sequence
    /// then spends its turn on the earlier step.
    fn is_asked_for_again(brain: &Brain, node: NodeId) -> bool {
        let is_the_same = |other: NodeId| {
            (brain.info[other].kind, &brain.info[other].name) == (Self::SCHEMA.name, &brain.info[node].name)
        };
        let passes_failure_on = |parent: NodeId| {
            let info = &brain.info[parent];
            (info.shape.is_sequence && !info.shape.keeps_successes)
                || matches!(info.kind, "Tree" | "Timeout" | "When" | "Reserve" | "Token")
        };
        let outermost = brain.ancestry(node).skip(1).take_while(|&parent| passes_failure_on(parent)).last();
        !brain.ancestry(node).skip(1).any(is_the_same)
            && outermost.is_some_and(|first| (first..node).rev().any(is_the_same))
    }

    /// The node's result for as long as the agent has no slot.
    fn ask(&self, executor: &mut Executor<impl Tracer>, node: NodeId, key: TokenKey) -> Option<Status> {
        let (tokens, order) = (&executor.thinker.scheduler?.claims.tokens, executor.thinker.profile().order);
        let status = tokens.status(key, order);
        if status == TokenStatus::Granted || executor.thinker.is_holding(Hold::Token(key)) {
            return None;
        }
        let slots = self.bid(executor, key);
        if status == TokenStatus::Away && tokens.taken(key) < slots {
            executor.stay_awake();
            return Some(Status::Running);
        }

        executor.turned_away = Some(node);
        Some(executor.refuse(node, |executor| {
            let holders: Vec<_> =
                tokens.holders(key).map(|holder| executor.thinker.world.describe_agent(holder)).collect();
            match &holders[..] {
                [] => format!("token: {} has no slot for it now", executor.brain.info[node].name),
                names => format!("token: {} is taken by {}", executor.brain.info[node].name, names.join(", ")),
            }
        }))
    }

    /// Gives the number of slots.
    fn bid(&self, executor: &mut Executor<impl Tracer>, token: TokenKey) -> u32 {
        let (slots, bid) = (executor.count(&self.slots).min(u32::MAX.into()) as u32, executor.number(&self.bid));
        let kept_until = executor.deadline(&self.patience);
        executor.thinker.scratch.turn.claims.bid(Bid { token, bid, slots, kept_until });
        slots
    }
}
