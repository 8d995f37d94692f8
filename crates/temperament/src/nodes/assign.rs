//! `Assign`. The node only says what is wanted. The system of squads hands the roles out between thinks, and gives the
//! node its result.

use super::node::{Node, Written};
use crate::commands::StopReason;
use crate::compile::{Compiler, Context, Endings, NodeSource, Review, TreeBuilder};
use crate::definitions::{Activity, NodeId, NodeStatus, Project, Shape};
use crate::exec::{Executor, Status, Tracer};
use crate::formula::{DirtyMask, Expr, ValueExpr};
use crate::schema::{Field, Form, Record, Schema, Type};
use crate::source::Fault;
use crate::store::Use;
use crate::syntax;
use crate::value::{GuardIndex, TacticIndex, ValueType};

const ROLE: Field = Field::required("role", Type::Name("role"), "The role to hand out");
const COUNT: Field = Field::optional("count", Type::Count, "How many get it. Without it, all who are left.");
const LEAST: Field = Field::number("least", Type::Count, 1.0, "With fewer than this in the role, the node fails");
const SUPPORTS: Field = Field::flag("supports", "Whether it is only held for as long as the other roles take");
const TEAMS: Field = Field::number("teams_of", Type::Whole(1, 1000), 1.0, "With 2, those who get it work in pairs");
const TARGET: Field = Field::optional("target", Type::Formula, "The entity that it is aimed at. Without it, `target`.");
const AT: Field = Field::optional("at", Type::Position, "A position that goes with it, as `role.at`");
const POST: Record = Record::new("a role to hand out", &[ROLE, COUNT, LEAST, SUPPORTS, TEAMS, TARGET, AT]);

const ROLES: Field = Field::required("roles", Type::List(&Type::Record(&POST)), "Those listed first get the fittest");
const PATIENCE: Field = Field::number(
    "patience",
    Type::DURATION,
    1.0,
    "The seconds for which a member may do something else before it is replaced",
);
const RETRY_AFTER: Field =
    Field::number("retry_after", Type::DURATION, 5.0, "The seconds for which a failure or a refusal stands");

/// One entry of an `Assign`. Its formulas are read for the leader.
#[derive(Clone, Debug)]
pub(crate) struct Post {
    /// Its position in `roles`, and its tactic.
    pub role: (u32, TacticIndex),
    pub count: Option<Expr>,
    pub least: Expr,
    pub supports: bool,
    pub team_size: u32,
    pub target: Option<Expr>,
    pub at: Option<ValueExpr>,
}

/// The first two are those of `keep_target`.
pub(crate) enum AssignWord {
    HasTarget,
    Target,
    /// One of the [`Verdict`]s.
    Verdict,
}

pub(crate) struct Verdict;

impl Verdict {
    /// The system has yet to hear of this run.
    pub(crate) const NONE: u64 = 0;
    pub(crate) const RUNNING: u64 = 1;
    pub(crate) const SUCCEEDED: u64 = 2;
    pub(crate) const FAILED: u64 = 3;
}

#[derive(Clone, Debug)]
pub(crate) struct Assign {
    pub posts: Vec<Post>,
    pub patience: Expr,
    pub retry_after: Expr,
    guard: GuardIndex,
}

impl Written for Assign {
    const SCHEMA: Schema = Schema::named(
        "Assign",
        &[ROLES, PATIENCE, RETRY_AFTER],
        "In a squad's brain, hands out roles by fitness, and runs until they are done. Fails if too few take them.",
    )
    .in_form(Form::NamedOrFirst("Assign([(role: \"name\"), …])"));

    fn compile<'a>(tree: &mut TreeBuilder<'_, 'a>, source: &NodeSource<'a, '_>) -> Option<Self> {
        check_place(tree, source);
        let context = &Context { no_searches: Some("roles are handed out between thinks"), ..source.site.context };
        let list = tree.compiler.field(source.given, ROLES);
        let posts: Vec<_> =
            tree.compiler.list(list).iter().map(|node| compile_post(tree.compiler, node, context)).collect();
        if let Some(empty @ syntax::Node { kind: syntax::Kind::List(_), .. }) = list.filter(|_| posts.is_empty()) {
            return tree.compiler.error(empty.span, "`Assign` needs at least one role");
        }
        let [patience, retry_after] =
            [PATIENCE, RETRY_AFTER].map(|field| tree.compiler.formula_or_default(source.given, field, context));
        let guard = tree.guard_name(source.id, "", None);
        Some(Self { posts: posts.into_iter().collect::<Option<_>>()?, patience, retry_after, guard })
    }
}

fn check_place(tree: &mut TreeBuilder, source: &NodeSource) {
    if tree.is_for_a_character && !tree.brain.is_for_the_squad(source.id) {
        let fault = Fault::error(tree.brain.info[source.id].span, "only the `brain` of a squad can hand out roles");
        tree.compiler.faults.push(fault.help("put it in an entry of `squads`, and give the character that `squad`"));
    }
}

fn compile_post<'a>(compiler: &mut Compiler<'a>, node: &'a syntax::Node, context: &Context) -> Option<Post> {
    let given = compiler.record(node, &POST);
    let role = compiler.reference_field(given, ROLE, "roles");
    let (count, least) =
        (compiler.formula_field(given, COUNT, context), compiler.formula_or_default(given, LEAST, context));
    if let Some((count, written)) = count.as_ref().zip(given.get(LEAST))
        && !compiler.has_errors()
        && compiler.bounds(&least.formula).low > compiler.bounds(&count.formula).high
    {
        let fault = Fault::warning(written.span, "this is more than `count`, so `count` is the minimum");
        compiler.faults.push(fault.help("raise `count`, or lower `least`"));
    }
    Some(Post {
        count,
        least,
        supports: compiler.flag_field(given, SUPPORTS),
        team_size: compiler.whole_field(given, TEAMS) as u32,
        target: given.get(TARGET).map(|node| compiler.scalar_expr(node, ValueType::Entity, context)),
        at: compiler.position_field(given, AT, context),
        role: (role?, compiler.project.tactics.find(compiler.entries("roles")[role? as usize].name)?),
    })
}

impl Node for Assign {
    fn shape(&self, _: &Project) -> Shape {
        Shape { memory: 3, waits: true, ..Shape::GUARD }
    }

    /// A member has one role at a time, so a squad has one set of them.
    fn endings(&self, review: &mut Review, node: NodeId) -> Endings {
        let brain = review.brain;
        let is_beside_another = |(&own, &parent): (&NodeId, &NodeId)| {
            let mut later = (brain.end(own)..brain.end(parent)).map(|other| brain.info[other].kind);
            brain.info[parent].shape.activity == Activity::AllChildren && later.any(|kind| kind == Self::SCHEMA.name)
        };
        let line: Vec<NodeId> = brain.ancestry(node).collect();
        if line.iter().zip(&line[1..]).any(is_beside_another) {
            let fault = Fault::error(brain.info[node].span, "this `Assign` could run beside another");
            review.compiler.faults.push(fault.help("list all the roles in one"));
        }
        Endings::ANY
    }

    fn label(&self, project: &Project) -> Option<String> {
        Some(self.posts.iter().map(|post| &**project.tactics.name(post.role.1)).collect::<Vec<_>>().join(", "))
    }

    fn tick(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status {
        if executor.is_entering(node) {
            let until = executor.timer(Use { what: self.guard, target: None });
            if executor.is_before(until) {
                return executor.refuse(node, |executor| {
                    format!("assign: too few took its roles; {} s to go", executor.describer().seconds_to(until))
                });
            }
            let needed = self.posts.iter().fold(0, |sum: u64, post| {
                let most = post.count.as_ref().map_or(u64::MAX, |count| executor.count(count));
                sum.saturating_add(executor.count(&post.least).min(most))
            });
            let members = executor.thinker.world.groups[executor.thinker.profile().group as usize].members.len();
            if needed > members as u64 {
                // The system of squads marks this when a group gains a member.
                executor.thinker.dependencies.mask |= DirtyMask::ENTITIES;
                return executor.refuse(node, |_| format!("assign: it takes {needed}, and the group has {members}"));
            }
            executor.keep_target(node);
            *executor.word(node, AssignWord::Verdict as usize) = Verdict::NONE;
        }
        let status = self.end(executor, node);
        executor.settle(node, status, NodeStatus::RUNNING)
    }

    fn result(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status {
        match *executor.word(node, AssignWord::Verdict as usize) {
            Verdict::SUCCEEDED => Status::Success,
            Verdict::FAILED => Status::Failure,
            _ => Status::Running,
        }
    }

    fn halt(&self, executor: &mut Executor<impl Tracer>, node: NodeId, _: StopReason) -> Status {
        self.end(executor, node)
    }
}

impl Assign {
    /// Takes the result, if one is in. A failure stands for a while, or the squad would be asked again at once.
    fn end(&self, executor: &mut Executor<impl Tracer>, node: NodeId) -> Status {
        let status = self.result(executor, node);
        if status == Status::Failure {
            let (until, now) = (executor.deadline(&self.retry_after), executor.now);
            executor.thinker.guards_mut().set_timer(Use { what: self.guard, target: None }, until, now);
        }
        status
    }
}
