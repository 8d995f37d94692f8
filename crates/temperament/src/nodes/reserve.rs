//! `Reserve`.

use super::node::{CHILD, Node, Written};
use crate::commands::StopReason;
use crate::compile::{AMOUNT, Endings, NodeSource, OF, POOL, Review, THING, TreeBuilder, compile_share};
use crate::definitions::{NodeId, Project, Shape, ShareRule};
use crate::exec::{Executor, Status, Thinker, Tracer, Want, Wants};
use crate::formula::{DirtyMask, ValueExpr};
use crate::scheduler::Hold;
use crate::schema::{Field, Omitted, Schema, Type};

const AT: Field = Field::optional("at", Type::Position, "The place to keep, or an entity to keep with its place");
const OWN_THING: Field = Field { omitted: Omitted::Optional, help: "The entity to keep, in place of `at`", ..THING };

#[derive(Clone, Debug)]
pub(crate) enum Reserve {
    Place(ValueExpr),
    Thing(Box<ShareRule>),
}

impl Written for Reserve {
    const SCHEMA: Schema = Schema::named(
        "Reserve",
        &[AT, CHILD, OWN_THING, OF, AMOUNT, POOL],
        "Keeps a place, a thing or a part of one from other agents while its child runs, and fails if others have it",
    );

    fn compile<'a>(tree: &mut TreeBuilder<'_, 'a>, source: &NodeSource<'a, '_>) -> Option<Self> {
        tree.child(source, CHILD);
        tree.takes_turns = true;
        let given = source.given;
        let of_a_thing = [OWN_THING, OF, AMOUNT, POOL].into_iter().find_map(|field| given.get(field));
        match (given.get(AT), given.get(OWN_THING), of_a_thing) {
            (Some(_), _, None) => tree.position(source, AT).map(Self::Place),
            (Some(_), _, Some(stray)) => {
                tree.compiler.error(stray.span, "this is for a `thing`, which stands in place of `at`")
            }
            (None, Some(thing), _) => {
                Some(Self::Thing(Box::new(compile_share(tree.compiler, thing, given, &source.site.context)?)))
            }
            (None, None, _) => {
                tree.compiler.error(tree.brain.info[source.id].span, "`Reserve` needs an `at` or a `thing`")
            }
        }
    }
}

impl Node for Reserve {
    fn shape(&self, _: &Project) -> Shape {
        Shape::GUARD
    }

    fn endings(&self, review: &mut Review, node: NodeId) -> Endings {
        review.only_child(node).guarded()
    }

    fn label(&self, project: &Project) -> Option<String> {
        Some(project.text_of(match self {
            Self::Place(at) => &at.parts[0],
            Self::Thing(rule) => &rule.thing,
        }))
    }

    fn tick(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status {
        if executor.is_entering(node) {
            let wants = self.wants(executor);
            if let Err(refused) = wants.map_or(Err(None), |wants| executor.thinker.hold(node, &wants).map_err(Some)) {
                return executor.refuse(node, |executor| self.why_refused(&executor.thinker, refused));
            }
        } else if let Self::Place(at) = self {
            if executor.project.entity_at(at).is_some() {
                follow_entity(&mut executor.thinker, node);
            }
        } else if executor.thinker.holds_of(node).next().is_none()
            && !executor.is_finishing
            && !executor.is_locked(node)
        {
            // Its thing has been removed.
            return Status::of(executor.halt(node, StopReason::Exit) == Status::Success);
        }
        let status = executor.tick_only_child(node);
        if status != Status::Running {
            executor.thinker.release(node);
        }
        status
    }

    fn halt(&self, executor: &mut Executor<impl Tracer>, node: NodeId, reason: StopReason) -> Status {
        let result = executor.halt_below(node, reason);
        executor.thinker.release(node);
        result
    }
}

impl Reserve {
    /// `None` if there is nothing to reserve.
    fn wants(&self, executor: &mut Executor<impl Tracer>) -> Option<Wants> {
        let (thinker, mut wants) = (&mut executor.thinker, Wants::new());
        match self {
            Self::Thing(rule) => wants.push(thinker.want_of(rule)?),
            Self::Place(written) => {
                let at = thinker.value(written).as_position()?;
                thinker.want_place(written, at, &mut wants);
            }
        }
        Some(wants)
    }

    fn why_refused(&self, thinker: &Thinker, refused: Option<Want>) -> String {
        let name = self.label(thinker.project).unwrap_or_default();
        match (refused, self) {
            (None, _) => format!("there is no {name} to reserve"),
            (Some(Want::Place(place)), Self::Place(at)) => {
                let holder = thinker.scheduler.and_then(|scheduler| scheduler.claims.holder_of(place));
                let holder = holder.map(|holder| thinker.world.describe_agent(holder)).unwrap_or_default();
                let mut reader = thinker.view().reader();
                reader.aim(thinker.target);
                format!("{holder} has reserved {name} at {}", reader.value(at))
            }
            (Some(want), _) => thinker.why_unavailable(want),
        }
    }
}

/// Moves the node's place to where its entity is now. The entity stays reserved even if another has that place.
fn follow_entity(thinker: &mut Thinker, node: NodeId) {
    thinker.dependencies.mask |= DirtyMask::ENTITIES;
    let held =
        thinker.holds_of(node).find_map(|hold| if let Hold::Share(share) = hold { Some(share.thing) } else { None });
    let Some(thing) = held else { return };
    let place = thinker.world.position_of(Some(thing)).map(|at| Want::Place(thinker.view().place_at(at)));
    if place.is_none_or(|place| thinker.hold(node, &[Want::whole(thing), place]).is_err()) {
        _ = thinker.hold(node, &[Want::whole(thing)]);
    }
}
