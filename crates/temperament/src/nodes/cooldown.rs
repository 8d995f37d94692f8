//! `Cooldown`.

use super::node::{CHILD, Node, Written};
use crate::commands::StopReason;
use crate::compile::{Endings, Flow, NodeSource, Review, SCOPES, TreeBuilder, fixed_duration};
use crate::definitions::{CooldownRule, NodeId, Project, Scope, Shape};
use crate::exec::{Executor, Status, Tracer};
use crate::schema::{Field, Schema, Type};

const SECONDS: Field = Field::required("seconds", Type::DURATION, "How long it cools");
const NAME: Field = Field::optional("name", Type::Name("cooldown"), "Cooldowns of one name cool together");
const SCOPE: Field = Field::choice("scope", &SCOPES, "Agent", "Who shares it");

/// Its word of memory is the length of the cooling that follows this run.
#[derive(Clone, Debug)]
pub(crate) struct Cooldown {
    rule: CooldownRule,
}

impl Written for Cooldown {
    const SCHEMA: Schema = Schema::named(
        "Cooldown",
        &[SECONDS, CHILD, NAME, SCOPE],
        "Fails for a while after its child has succeeded or been halted",
    )
    .named_by(NAME);

    fn compile<'a>(tree: &mut TreeBuilder<'_, 'a>, source: &NodeSource<'a, '_>) -> Option<Self> {
        tree.child(source, CHILD);
        let name = tree.compiler.name_field(source.given, NAME);
        let seconds = tree.number(source, SECONDS);
        let group = tree.compiler.choice_field(source.given, SCOPE, &SCOPES) == Some(Scope::Group);
        tree.takes_turns |= group;
        let name = match name {
            None if group => tree.group_guard_name(source.id),
            name => tree.guard_name(source.id, "cooldown", name),
        };
        Some(Self { rule: CooldownRule { seconds: seconds?, name, group, per_target: false } })
    }
}

impl Node for Cooldown {
    fn shape(&self, _: &Project) -> Shape {
        Shape { memory: 1, group_cooldown: self.rule.group.then_some(self.rule.name), ..Shape::GUARD }
    }

    fn endings(&self, review: &mut Review, node: NodeId) -> Endings {
        review.only_child(node).guarded()
    }

    fn label(&self, project: &Project) -> Option<String> {
        Some(project.text_of(&self.rule.seconds))
    }

    fn tick(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status {
        let entering = executor.is_entering(node);
        if entering {
            let until = executor.cooling_until(&self.rule);
            if executor.is_before(until) {
                return executor.refuse(node, |executor| executor.describer().cooling(until));
            }
            *executor.word(node, 0) = executor.duration(&self.rule.seconds);
        }
        let writes = executor.tally.writes;
        let status = executor.tick_only_child(node);
        match status {
            Status::Running if entering => {
                executor.claim_cooldown(&self.rule, node + 1, executor.tally.writes != writes)
            }
            Status::Success => self.cool_down(executor, node),
            Status::Failure if !entering => executor.release_cooldown(&self.rule),
            Status::Running | Status::Failure => {}
        }
        status
    }

    fn halt(&self, executor: &mut Executor<impl Tracer>, node: NodeId, reason: StopReason) -> Status {
        let result = executor.halt_below(node, reason);
        if executor.take_unannounced(node + 1) || result == Status::Failure {
            executor.release_cooldown(&self.rule);
        } else {
            self.cool_down(executor, node);
        }
        result
    }

    fn flow(&self) -> Flow<'_> {
        let length = fixed_duration(&self.rule.seconds).filter(|_| !self.rule.group);
        length.map_or(Flow::Walk, |length| Flow::Cooldown(self.rule.name, length))
    }
}

impl Cooldown {
    fn cool_down(&self, executor: &mut Executor<impl Tracer>, node: NodeId) {
        let length = *executor.word(node, 0);
        executor.start_cooling(&self.rule, None, length);
    }
}
