//! What an event does to pressure, stance and memory.

use super::fade::{FADES, fade_field};
use crate::compile::{Compiler, Context, Given, PARAMS, variant_name, written_field};
use crate::formula::Expr;
use crate::schema::{Choices, Field, Omitted, Record, Schema, Type};
use crate::source::Fault;
use crate::syntax::{Kind, Node};
use crate::systems::social::rules::{Impact, Pledge, Social, Statement};
use crate::value::{EventIndex, TableIndex, ValueType};

const WORTH: Field = Field::number(
    "worth",
    Type::plain_called("`worth`", 0.0, 1.0),
    0.8,
    "Each recent repeat multiplies its pressure, trust and memories by this",
);
const FADE: Field =
    Field::new("fade", Type::OneOf(&FADES), Omitted::ChoiceWith("HalfLife", 900.0), "How a repeat stops being recent");
const REPETITION: Record = Record::new("`repeats`", &[WORTH, FADE]);

#[derive(Clone, Copy, Debug)]
enum Stage {
    Made,
    Kept,
    Broken,
}

const WITHIN: Field =
    Field::optional("within", Type::DURATION, "The seconds until it lapses. It needs an `otherwise`.");
const OTHERWISE: Field =
    Field::optional("otherwise", Type::Name("event"), "The event that follows if it lapses. It needs a `within`.");
const BROKEN: Schema = Schema::word("Broken", "Closes the promise as broken");
const STAGES: Choices<Stage> = Choices::new(
    "state of a promise",
    &[
        (Schema::named("Made", &[WITHIN, OTHERWISE], "Opens the promise"), Stage::Made),
        (Schema::word("Kept", "Closes the promise as kept"), Stage::Kept),
        (BROKEN, Stage::Broken),
    ],
);

pub(crate) const STATEMENT: Schema = Schema::tuple(
    "(subject, relation, value)",
    &[
        Field::required("subject", Type::Formula, "A text: what it is about"),
        Field::required("relation", Type::Formula, "A text: what is said of the subject"),
        Field::required("value", Type::Formula, "What that is said to be"),
    ],
);

const PRESSURE: Field = Field::optional(
    "pressure",
    Type::Map("source of pressure", &Type::NUMBER),
    "What it adds to each source. Their sum pushes the stance.",
);
const TRUST: Field = Field::optional(
    "trust",
    Type::Number { what: "a change of trust", low: -1.0, high: 1.0 },
    "What is added to the trust in its source",
);
const STANCE: Field = Field::optional("stance", Type::NUMBER, "The rung to put the stance on, as in `stance.warm`");
const REMEMBER: Field = Field::optional(
    "remember",
    Type::Map("kind of memory", &Type::NUMBER),
    "The strength of each memory that it leaves",
);
const ABOUT: Field = Field::optional("about", Type::Formula, "A text: the words of the memory or the promise");
const REPEATS: Field =
    Field::optional("repeats", Type::Record(&REPETITION), "How repeats from one person count for less");
const PROMISE: Field =
    Field::optional("promise", Type::OneOf(&STAGES), "What it does to the promise that `about` names");
pub(crate) const LEARNS: Field = Field::optional("learns", Type::Tuple(STATEMENT.fields), "A fact to keep");
const HEARS: Field = Field::optional("hears", Type::Tuple(STATEMENT.fields), "Hearsay to keep");
const MEETS: Field = Field::flag("meets", "Whether it counts as a meeting, which brings back remembered emotions");
const FORGETS: Field = Field::flag("forgets", "Whether its source is forgotten altogether");
const MENDS: Field =
    Field::flag("mends", "Whether its pressure and trust only win back what its source has lost, and never more");
const WAITS_WHILE: Field = Field::optional(
    "waits_while",
    Type::Condition,
    "While this holds, its `sets` wait until earlier lines are answered",
);
const PARTS: Field =
    Field::flag("parts", "Whether it drops the waiting lines of its source, or without one all of them");
pub(crate) const OF_EVENT: &[Field] = &[
    PRESSURE,
    TRUST,
    STANCE,
    REMEMBER,
    ABOUT,
    REPEATS,
    PROMISE,
    LEARNS,
    HEARS,
    MEETS,
    FORGETS,
    MENDS,
    WAITS_WHILE,
    PARTS,
];

/// Compiles these fields of the next event.
pub(crate) fn compile_impact<'a>(compiler: &mut Compiler<'a>, fields: Given<'a>, context: &Context) {
    if !compiler.drafts[Social].is_used {
        return;
    }
    let repeats = fields.get(REPEATS).map_or(Given::NOTHING, |node| compiler.record(node, &REPETITION));
    let impact = Impact {
        pressure: compile_amounts(compiler, fields.get(PRESSURE), "pressures", "source of pressure", context),
        trust: compiler.formula_field(fields, TRUST, context),
        stance: compiler.formula_field(fields, STANCE, context),
        remember: compile_amounts(compiler, fields.get(REMEMBER), "memories", "kind of memory", context),
        about: fields.get(ABOUT).and_then(|node| compiler.value(node, Some(ValueType::Text), context)),
        repeat_worth: compiler.plain_field(repeats, WORTH),
        repeat_fade: fade_field(compiler, repeats, FADE),
        pledge: fields.get(PROMISE).and_then(|node| compile_pledge(compiler, node, context)),
        learns: fields.get(LEARNS).and_then(|node| compile_statement(compiler, node, context)),
        hears: fields.get(HEARS).and_then(|node| compile_statement(compiler, node, context)),
        waits_while: compiler.formula_field(fields, WAITS_WHILE, context),
        mends: compiler.flag_field(fields, MENDS),
        parts: compiler.flag_field(fields, PARTS),
        meets: compiler.flag_field(fields, MEETS),
        forgets: compiler.flag_field(fields, FORGETS),
    };
    compiler.project.systems[Social].impacts.push(impact);
}

fn compile_amounts<'a>(
    compiler: &mut Compiler<'a>,
    map: Option<&'a Node>,
    section: &str,
    noun: &str,
    context: &Context,
) -> Vec<(u32, Expr)> {
    let amounts = compiler.map(map).iter().filter_map(|(name, node)| {
        let amount = compiler.number(node, context);
        Some((compiler.refer(section, noun, name)?, amount))
    });
    amounts.collect()
}

fn compile_pledge<'a>(compiler: &mut Compiler<'a>, node: &'a Node, context: &Context) -> Option<Pledge> {
    let (schema, stage) = compiler.choice(node, &STAGES)?;
    let fields = compiler.given(node, schema)?;
    match stage {
        Stage::Made => compile_made(compiler, node, fields, context),
        Stage::Kept => Some(Pledge::Kept),
        Stage::Broken => Some(Pledge::Broken),
    }
}

fn compile_made<'a>(compiler: &mut Compiler<'a>, node: &Node, fields: Given<'a>, context: &Context) -> Option<Pledge> {
    if fields.get(WITHIN).or(fields.get(OTHERWISE)).is_none() {
        return Some(Pledge::Made(None, node.span));
    }
    // Each of the two needs the other.
    let within = compiler.formula_field(fields, Field { omitted: Omitted::Required, ..WITHIN }, context);
    let otherwise = compiler.field(fields, Field { omitted: Omitted::Required, ..OTHERWISE })?;
    let event = compiler.reference(otherwise, "events", "event").map(EventIndex)?;
    let lapse = compiler.entries("events")[event.index()].node;
    let breaks = written_field(lapse, PROMISE.name).and_then(variant_name) == Some(BROKEN.name);
    let needs_arguments =
        matches!(written_field(lapse, PARAMS.name), Some(Node { kind: Kind::List(list), .. }) if !list.is_empty());
    if !breaks || needs_arguments {
        let fault = Fault::error(otherwise.span, "this event cannot follow a promise that has lapsed");
        return compiler.report(fault.help("it needs `promise: Broken`, and a default for each of its `params`"));
    }
    Some(Pledge::Made(Some((within?, event)), node.span))
}

fn compile_statement<'a>(compiler: &mut Compiler<'a>, node: &'a Node, context: &Context) -> Option<Statement> {
    let items = compiler.items_of(node, &STATEMENT)?;
    let subject = compiler.maybe_text(&items[0], context).and_then(|typed| {
        let wanted = if typed.value_type == ValueType::Entity { ValueType::Entity } else { ValueType::Text };
        let typed = compiler.convert(typed, wanted)?;
        Some(compiler.value_expr(typed, context))
    });
    let [relation, value] =
        [(1, Some(ValueType::Text)), (2, None)].map(|(item, wanted)| compiler.value(&items[item], wanted, context));
    Some([subject?, relation?, value?])
}
