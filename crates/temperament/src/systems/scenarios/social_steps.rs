//! The scenario steps that check claims and the causes of a stance.

use super::definition::Step;
use super::operands::named_member;
use super::steps::CompileStep::ForAgent;
use super::steps::{AGENT, MEMBER, StepKind};
use crate::compile::{Cast, Compiler};
use crate::schema::{Choices, Field, Schema, Type};
use crate::syntax::Node;
use crate::systems::social::{Fact, FactSource, Ruling, SocialCheck};
use crate::value::EventIndex;

const SOURCES: Choices<FactSource> = Choices::new(
    "source",
    &[
        (
            Schema::word("World", "The project's `facts`, the world's blackboard or an entity's field"),
            FactSource::World,
        ),
        (Schema::word("Memory", "What the agent has learned, or remembers of a person"), FactSource::Memory),
        (Schema::word("Lore", "The project's `lore`"), FactSource::Lore),
        (Schema::word("Brief", "The character's `brief`"), FactSource::Brief),
    ],
);

#[derive(Clone, Copy, Debug)]
enum Verdict {
    Supported,
    Contradicted,
    Unknown,
    Heard,
}

const SOURCE: Field = Field::optional("source", Type::OneOf(&SOURCES), "What supports it. Without it, anything.");
const TRUTH: Field = Field::optional("value", Type::Literal, "The true value. Without it, any other.");
const VERDICTS: Choices<Verdict> = Choices::new(
    "finding",
    &[
        (
            Schema::in_order("Supported", "Supported` or `Supported(Lore)", &[SOURCE], "The agent knows it to be so"),
            Verdict::Supported,
        ),
        (
            Schema::in_order(
                "Contradicted",
                "Contradicted` or `Contradicted(true value)",
                &[TRUTH],
                "The agent knows otherwise",
            ),
            Verdict::Contradicted,
        ),
        (Schema::word("Unknown", "The agent cannot know"), Verdict::Unknown),
        (Schema::word("Heard", "The agent has it as hearsay, and knows nothing for or against it"), Verdict::Heard),
    ],
);

const STATEMENT: Schema = Schema::tuple(
    "(\"subject\", \"relation\", value)",
    &[
        Field::required("subject", Type::Text, "What it is about"),
        Field::required("relation", Type::Text, "What is said of the subject"),
        Field::required("value", Type::Literal, "What that is said to be"),
    ],
);
const CLAIM: Field = Field::required("claim", Type::Tuple(STATEMENT.fields), "What is claimed");
const VERDICT: Field = Field::required("verdict", Type::OneOf(&VERDICTS), "The answer that is expected");
const PERSON: Field = Field::required("person", MEMBER, "Whom the stance is toward");
const CAUSE: Field = Field::required("event", Type::Name("event"), "The expected cause");

pub(crate) const CLAIM_STEP: StepKind = (
    Schema::in_order(
        "Claim",
        "Claim(\"agent\", (\"subject\", \"relation\", value), Supported)",
        &[AGENT, CLAIM, VERDICT],
        "Fails unless checking a claim gives this answer",
    ),
    ForAgent(claim_step),
);
pub(crate) const BECAUSE_STEP: StepKind = (
    Schema::in_order(
        "Because",
        "Because(\"agent\", \"person\", \"event\")",
        &[AGENT, PERSON, CAUSE],
        "Fails unless this event has put the most pressure on a stance",
    ),
    ForAgent(because_step),
);

fn claim_step<'a>(compiler: &mut Compiler<'a>, actor: usize, items: &'a [Node], _: &Cast) -> Option<Step> {
    let parts = compiler.items_of(&items[0], &STATEMENT)?;
    let (subject, relation, value) =
        (compiler.quoted(&parts[0]), compiler.quoted(&parts[1]), compiler.plain_value(&parts[2]));
    let expected = compile_ruling(compiler, &items[1])?;
    let claim = Fact { subject: subject?, relation: relation?, value: value? };
    Some(Step::Social { actor, check: SocialCheck::Claim(claim, expected) })
}

fn compile_ruling<'a>(compiler: &mut Compiler<'a>, node: &'a Node) -> Option<Ruling> {
    let (schema, verdict) = compiler.choice(node, &VERDICTS)?;
    Some(match (verdict, compiler.items_of(node, schema)?.first()) {
        (Verdict::Supported, Some(source)) => Ruling::Supported(Some(compiler.choice(source, &SOURCES)?.1)),
        (Verdict::Supported, None) => Ruling::Supported(None),
        (Verdict::Contradicted, Some(truth)) => Ruling::Contradicted(Some(compiler.plain_value(truth)?)),
        (Verdict::Contradicted, None) => Ruling::Contradicted(None),
        (Verdict::Unknown, _) => Ruling::Unknown,
        (Verdict::Heard, _) => Ruling::Heard,
    })
}

fn because_step<'a>(compiler: &mut Compiler<'a>, actor: usize, items: &'a [Node], cast: &Cast) -> Option<Step> {
    let (person, event) =
        (named_member(compiler, &items[0], cast), compiler.reference(&items[1], "events", "event").map(EventIndex));
    Some(Step::Social { actor, check: SocialCheck::Because(person?, event?) })
}
