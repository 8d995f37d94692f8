//! The node, and keeping a running `travel` going when its route changes.

use super::by_game::{answered_path, awaited_path, forget_failed_route, withdraw_request};
use super::parts::Path;
use super::paths::{find_path, has_drifted, next_part, path_holds, why_no_way};
use crate::commands::{Outcome, StopReason};
use crate::compile::{Endings, NodeSource, Review, Site, TreeBuilder};
use crate::definitions::{Activity, Input, NodeId, NodeStatus, Project, Shape, Warning};
use crate::exec::{Answer, Executor, Notice, Status, Tracer};
use crate::formula::{Expr, Op, ValueExpr};
use crate::nodes::node::{Node, Written};
use crate::route::Destination;
use crate::schema::{Field, Form, Schema, Type};
use crate::source::Span;
use crate::value::Extremes;

const TO: Field = Field::required("to", Type::Position, "Where to go");
const WITHIN: Field =
    Field::optional("within", Type::not_negative("a distance"), "How near to it will do, in a straight line");

#[derive(Clone, Debug)]
pub(crate) struct Travel {
    /// `None` under a `Plan`, which gives the place of each step.
    pub to: Option<ValueExpr>,
    pub within: Option<Expr>,
}

impl Travel {
    /// Adds the first child of a node that says itself where to go.
    pub(crate) fn add_unwritten(tree: &mut TreeBuilder, parent: NodeId, site: Site) -> Option<()> {
        let travel = tree.open("Travel", "", tree.brain.info[parent].span, site.inside(parent))?;
        tree.close(travel, Self { to: None, within: None });
        tree.takes_turns = true;
        Some(())
    }

    /// The named place without which there is no destination, and where the destination is written.
    fn place(&self, project: &Project) -> Option<(Span, u32)> {
        // The fourth part of a position says whether there is one.
        let exists = self.to.as_ref()?.parts.get(3)?;
        match *exists.formula.ops() {
            [Op::Read(slot)] if let Input::Place(place, _) = project.inputs[slot.index()] => Some((exists.span, place)),
            _ => None,
        }
    }
}

impl Written for Travel {
    const SCHEMA: Schema = Schema::named(
        "Travel",
        &[TO, WITHIN],
        "Runs the built-in `travel` along the cheapest route, and fails if there is no way",
    )
    .in_form(Form::NamedOrFirst("Travel(\"place\")"))
    .elsewhere(&["MoveTo", "GoTo"]);

    fn compile<'a>(tree: &mut TreeBuilder<'_, 'a>, source: &NodeSource<'a, '_>) -> Option<Self> {
        tree.takes_turns = true;
        let (to, within) = (tree.position(source, TO), tree.number(source, WITHIN));
        Some(Self { to: Some(to?), within })
    }
}

impl Node for Travel {
    fn shape(&self, _: &Project) -> Shape {
        Shape { activity: Activity::Travel, is_shown: self.to.is_some(), ..Shape::PLAIN }
    }

    fn endings(&self, _: &mut Review, _: NodeId) -> Endings {
        Endings::ANY
    }

    fn label(&self, project: &Project) -> Option<String> {
        self.to.as_ref().map(|to| project.text_of(&to.parts[0]))
    }

    fn tick(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status {
        let to = self.to.as_ref().and_then(|to| executor.thinker.value(to).as_position());
        let within = self.within.as_ref().map_or(0.0, |within| executor.number(within).larger(0.0));
        let to = to.map(|at| Destination { at, within });
        travel_to(executor, node, to).unwrap_or_else(|| {
            let named = self.place(executor.project);
            if let (None, Some((span, place))) = (to, named) {
                executor.thinker.warn(Warning::MissingPlace(span, place));
            }
            executor.fail(node, |executor| {
                let (project, thinker) = (executor.project, &executor.thinker);
                let written = self.label(project).unwrap_or_default();
                match (to, named) {
                    (Some(to), _) => format!("it has no way to {written}{}", why_no_way(thinker, node, to)),
                    (None, Some((_, place))) => format!("its map has no place `{}`", project.places.name(place)),
                    (None, None) => format!("it has no way to {written}, which has no position"),
                }
            })
        })
    }

    fn result(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status {
        let Some(run) = executor.run_at(node).map(|position| &executor.state.runs[position]) else {
            return Status::Running;
        };
        match run.outcome {
            Some(Outcome::Failure) => Status::Failure,
            Some(Outcome::Success) if run.arguments.part().is_none_or(|part| part.next.is_none()) => Status::Success,
            _ => Status::Running,
        }
    }

    fn halt(&self, executor: &mut Executor<impl Tracer>, node: NodeId, reason: StopReason) -> Status {
        let result = self.result(executor, node);
        if result == Status::Failure {
            let to = executor.run_at(node).and_then(|position| executor.state.runs[position].arguments.goal());
            forget_failed_route(&mut executor.thinker, node, to);
        }
        withdraw_request(&mut executor.thinker, node);
        executor.stop_action(node, reason);
        result
    }
}

/// Follows a route, and finds a new one if it closes or its end moves. `None` where there is no way.
pub(crate) fn travel_to(executor: &mut Executor<impl Tracer>, node: NodeId, to: Option<Destination>) -> Option<Status> {
    let known = match executor.run_at(node) {
        Some(position) => match go_on(executor, node, position, to) {
            Ok(next) => next.map(Answer::Done),
            Err(status) => return Some(executor.settle(node, status, NodeStatus::RUNNING)),
        },
        None if executor.is_entering(node) => None,
        None => awaited_path(&mut executor.thinker, node, &mut executor.scratch.arguments),
    };
    let path = to
        .map(|to| known.unwrap_or_else(|| find_path(&mut executor.thinker, node, to, &mut executor.scratch.arguments)));
    let status = match path {
        None | Some(Answer::Done(Path::None)) => None,
        Some(Answer::Waiting) => Some(Status::Running),
        Some(Answer::Done(Path::Here)) => Some(Status::Success),
        Some(Answer::Done(Path::Along(action, arguments))) => {
            executor.post(Notice::Start, node, action, arguments);
            Some(Status::Running)
        }
    };
    executor.settle(node, status.unwrap_or(Status::Failure), NodeStatus::RUNNING);
    status
}

/// Looks after the run at this position. If another must follow it, gives that where the same route serves for it.
/// Otherwise gives the node's result.
fn go_on(
    executor: &mut Executor<impl Tracer>,
    node: NodeId,
    position: usize,
    to: Option<Destination>,
) -> Result<Option<Path>, Status> {
    let run = &executor.state.runs[position];
    if run.outcome.is_none()
        && let Some(new) = answered_path(&executor.thinker, node, &run.arguments, &mut executor.scratch.arguments)
    {
        executor.update_run(node, position, new);
    }
    let arguments = &executor.state.runs[position].arguments;
    let (part, goal) = (arguments.part(), arguments.goal());
    match (executor.take_outcome(node), part.and_then(|part| part.next)) {
        (Status::Running, _) => {
            // Nobody changes their mind in the middle of a jump.
            if part.is_some_and(|part| part.crosses)
                || to.is_some_and(|to| {
                    path_holds(&mut executor.thinker, node, to, &executor.state.runs[position].arguments)
                })
            {
                return Err(Status::Running);
            }
            executor.stop_action(node, StopReason::Preempted);
            Ok(None)
        }
        (Status::Success, Some(next)) => {
            Ok(to.and_then(|to| next_part(&mut executor.thinker, (node, to), next, &mut executor.scratch.arguments)))
        }
        (Status::Success, None) => {
            // Nothing has watched the destination during a link's action.
            let ends = goal.zip(to).filter(|_| part.is_some_and(|part| part.crosses));
            if ends.is_some_and(|(goal, to)| has_drifted(&mut executor.thinker, goal, to)) {
                Ok(None)
            } else {
                Err(Status::Success)
            }
        }
        (Status::Failure, _) => {
            forget_failed_route(&mut executor.thinker, node, goal);
            Err(Status::Failure)
        }
    }
}
