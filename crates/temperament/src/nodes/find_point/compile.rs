//! How the two nodes are written.

use super::node::{FindCell, FindPoint};
use crate::compile::{
    CONSIDERATIONS, Compiler, Context, Given, NodeSource, TreeBuilder, compile_consideration, list_read, score_formula,
};
use crate::definitions::{LineEnds, PointQuery, PointSource};
use crate::formula::{Expr, ValueExpr};
use crate::nodes::node::Written;
use crate::schema::{Choices, Field, Schema, Type};
use crate::source::Fault;
use crate::syntax::Node;
use crate::value::ValueType;

const CELL_INTO: Field = Field::required("into", Type::Name("blackboard key"), "The position key that takes the cell");
const SCORE: Field =
    Field::required("score", Type::NUMBER, "How good a cell is. It reads layers, `cell` and `cell.cost`.");
const REACH: Field = Field::required("within", Type::not_negative("`within`"), "The dearest route to consider");
const CELL_WHEN: Field = Field::optional("when", Type::Condition, "What must hold of a cell");

const AROUND: Field = Field::optional("around", Type::Position, "The middle. Without it, where the agent is.");
const RADIUS: Field = Field::required("radius", Type::not_negative("a radius"), "How far from the middle");
const ANY_RADIUS: Field = Field { help: "Leaves out those further from the middle", ..RADIUS.inherited() };
const COUNT: Field = Field::number("count", Type::Count, 16.0, "How many points, up to 1,024");
const SPACING: Field = Field::number("spacing", Type::above_zero("a spacing"), 1.0, "The distance between neighbours");
const LIST: Field = Field::required("list", Type::Formula, "A key or a field that holds a list");
const SET: Field = Field::required("name", Type::Name("point set"), "The name under which the game gives them");

#[derive(Clone, Copy, Debug)]
enum Kind {
    Reach,
    Ring,
    Grid,
    Entities,
    Given,
}

const SOURCES: Choices<Kind> = Choices::new(
    "kind of points",
    &[
        (Schema::word("Reach", "Every cell that can be reached for `within`"), Kind::Reach),
        (Schema::named("Ring", &[RADIUS, COUNT, AROUND], "Points evenly round a circle"), Kind::Ring),
        (Schema::named("Grid", &[RADIUS, SPACING, AROUND], "Points that fill a circle"), Kind::Grid),
        (
            Schema::in_order("Entities", "Entities(\"list\")", &[LIST], "Where each of a list is, as `it`"),
            Kind::Entities,
        ),
        (Schema::named("Given", &[SET, ANY_RADIUS, AROUND], "Points that the game has given"), Kind::Given),
    ],
);

const INTO: Field =
    Field::required("into", Type::Name("blackboard key"), "The key that takes the point, or the point's entity");
const POINTS: Field = Field::choice("points", &SOURCES, "Reach", "The points to choose among");
const WHEN: Field = Field::optional("when", Type::Condition, "What must hold of a point. It reads layers and `point`.");
const CONSIDER: Field = Field::optional("consider", CONSIDERATIONS, "Factors of a point's score");
const WITHIN: Field =
    Field { help: "The dearest route to a point. With it, `point.cost` is the route's cost.", ..REACH.inherited() };
const HIDDEN_FROM: Field =
    Field::optional("hidden_from", Type::Formula, "A position, an entity or a list, none of which may see the point");
const IN_SIGHT_OF: Field =
    Field::optional("in_sight_of", Type::Formula, "A position, an entity or a list, all of which must see the point");
const AMONG: Field = Field::optional(
    "among",
    Type::share("`among`"),
    "Draws by score among the points that reach this share of the best. Without it, the best wins.",
);

/// What a formula can read for the whole query, and for one point.
fn contexts<'c>(source: &NodeSource<'_, 'c>) -> (Context<'c>, Context<'c>) {
    let context = Context { no_searches: Some("a search reads this"), ..source.site.context };
    (context, Context { at_cell: true, scores_cells: true, ..context })
}

fn add_query(tree: &mut TreeBuilder, query: PointQuery) -> u32 {
    (tree.takes_turns, tree.finds_points) = (true, true);
    tree.compiler.project.point_queries.push(query);
    tree.compiler.project.point_queries.len() as u32 - 1
}

impl Written for FindCell {
    const SCHEMA: Schema = Schema::named(
        "FindCell",
        &[CELL_INTO, SCORE, REACH, CELL_WHEN],
        "Writes to a key the best cell within reach that no other agent has reserved, and fails if there is none",
    )
    .named_by(CELL_INTO);

    fn compile<'a>(tree: &mut TreeBuilder<'_, 'a>, source: &NodeSource<'a, '_>) -> Option<Self> {
        let (compiler, given, (context, at_cell)) = (&mut *tree.compiler, source.given, contexts(source));
        let into = compiler.name_field(given, CELL_INTO);
        let into = into.and_then(|into| compiler.key_of_type(&into, &[ValueType::Position], &context));
        let score = compiler.formula_field(given, SCORE, &at_cell);
        let within = compiler.formula_field(given, REACH, &context);
        let query = PointQuery {
            node: source.id,
            when: compiler.formula_field(given, CELL_WHEN, &at_cell),
            into: into?,
            source: PointSource::Reach,
            around: None,
            score: score?,
            takes_any_score: true,
            considerations: Vec::new(),
            hidden_from: None,
            in_sight_of: None,
            within: Some(within?),
            among: None,
        };
        Some(Self { query: add_query(tree, query) })
    }
}

impl Written for FindPoint {
    const SCHEMA: Schema = Schema::named(
        "FindPoint",
        &[INTO, POINTS, WHEN, CONSIDER, WITHIN, HIDDEN_FROM, IN_SIGHT_OF, AMONG],
        "Writes to a key the best point that passes its tests and that no other agent has reserved. Fails if none does.",
    )
    .named_by(INTO)
    .elsewhere(&["RunEQSQuery", "EnvQuery", "FindPosition"]);

    fn compile<'a>(tree: &mut TreeBuilder<'_, 'a>, source: &NodeSource<'a, '_>) -> Option<Self> {
        let (compiler, given, (context, at_point)) = (&mut *tree.compiler, source.given, contexts(source));
        let points =
            given.get(POINTS).map_or(Some((PointSource::Reach, None)), |node| compile_source(compiler, node, &context));
        // After a fault in `points`, the rest is checked as leniently as any kind allows.
        let has_entities = matches!(points, Some((PointSource::Entities(_), _)) | None);
        let (at_point, name) = (Context { has_it: has_entities, ..at_point }, compiler.name_field(given, INTO)?);
        let types = &[ValueType::Position, ValueType::Entity][..1 + usize::from(has_entities)];
        let into = compiler.key_of_type(&name, types, &context);
        let considerations = compiler.list(given.get(CONSIDER)).iter();
        let considerations: Vec<_> =
            considerations.filter_map(|node| compile_consideration(compiler, node, &at_point)).collect();
        let score = score_formula(
            compiler,
            &Expr::constant(1.0),
            &considerations,
            given.get(CONSIDER).map_or(name.span, |list| list.span),
        );
        let when = compiler.formula_field(given, WHEN, &at_point);
        let [within, among] = [WITHIN, AMONG].map(|field| compiler.formula_field(given, field, &context));
        let [hidden_from, in_sight_of] =
            [HIDDEN_FROM, IN_SIGHT_OF].map(|field| compile_ends(compiler, given.get(field)?, &context));
        let (points, around) = points?;
        if matches!(points, PointSource::Reach) && within.is_none() {
            let fault = Fault::error(name.span, "this looks at the cells in reach, but does not say how far that is");
            return compiler.report(fault.help("add `within`, or other `points` such as `Ring(radius: 5)`"));
        }
        let query = PointQuery {
            node: source.id,
            into: into?,
            source: points,
            around,
            when,
            score,
            takes_any_score: false,
            considerations,
            hidden_from,
            in_sight_of,
            within,
            among,
        };
        Some(Self { query: add_query(tree, query) })
    }
}

/// The points, and their middle.
fn compile_source<'a>(
    compiler: &mut Compiler<'a>,
    node: &'a Node,
    context: &Context,
) -> Option<(PointSource, Option<ValueExpr>)> {
    let (schema, kind) = compiler.choice(node, &SOURCES)?;
    let given: Given = compiler.given(node, schema)?;
    let around = compiler.position_field(given, AROUND, context);
    let mut numbers = |fields: [Field; 2]| fields.map(|field| compiler.formula_field(given, field, context));
    let source = match kind {
        Kind::Reach => PointSource::Reach,
        Kind::Ring => {
            let [radius, count] = numbers([RADIUS, COUNT]);
            PointSource::Ring { radius: radius?, count: count? }
        }
        Kind::Grid => {
            let [radius, spacing] = numbers([RADIUS, SPACING]);
            PointSource::Grid { radius: radius?, spacing: spacing? }
        }
        Kind::Entities => {
            let list = compiler.typed(given.get(LIST)?, context)?;
            PointSource::Entities(list_read(compiler, list)?)
        }
        Kind::Given => {
            let (radius, name) = (compiler.formula_field(given, ANY_RADIUS, context), compiler.name_field(given, SET)?);
            PointSource::Given { set: compiler.project.point_sets.intern(&name.text, || ()), radius }
        }
    };
    Some((source, around))
}

fn compile_ends<'a>(compiler: &mut Compiler<'a>, node: &'a Node, context: &Context) -> Option<LineEnds> {
    let typed = compiler.typed(node, context)?;
    if typed.value_type == ValueType::Entities {
        return list_read(compiler, typed).map(LineEnds::Each);
    }
    let end = compiler.convert(typed, ValueType::Position)?;
    Some(LineEnds::One(compiler.value_expr(end, context)))
}
