//! What agents do to one another and to places: `nearby`, `contagion`, `heatmaps` and an event's `witnesses`.

use super::draft::Recipe;
use super::keys::{kept_key, wire_events};
use crate::compile::{Compiler, Context, Given};
use crate::definitions::{KeyKind, Parameter, Scope};
use crate::schema::{Choices, Field, Record, Schema, Section, Type};

use crate::source::Fault;
use crate::syntax::{Name, Node};
use crate::systems::mind::definition::{Circle, Contagion, Heatmap, Mind, Nearby, Reach, Witnesses};
use crate::value::{EventIndex, GroupId, ValueType};

const CIRCLES: Choices<Circle> = Choices::new(
    "circle",
    &[
        (Schema::word("Group", "The agent's group"), Circle::Group),
        (Schema::word("Leader", "The leader of the agent's group"), Circle::Leader),
        (Schema::word("Others", "Everyone outside the agent's group"), Circle::Others),
        (Schema::word("Everyone", "Every agent"), Circle::Everyone),
    ],
);
const RADIUS: Field = Field::required("radius", Type::Positive, "How far it reaches, in a straight line");
const AMONG_GROUP: Field = Field::choice("among", &CIRCLES, "Group", "Whom it counts");
const AMONG_ALL: Field = Field::choice("among", &CIRCLES, "Everyone", "Whom it reaches");

const EVENT: Field = Field::optional(
    "event",
    Type::Name("event"),
    "What they are told. Without it or `if_leader`, they appraise the event itself.",
);
const IF_LEADER: Field =
    Field::optional("if_leader", Type::Name("event"), "What the agent's group is told instead, if it leads them");
pub(crate) const WITNESSES: Record = Record::new("the witnesses", &[RADIUS, AMONG_ALL, EVENT, IF_LEADER]);

const WHEN: Field = Field::optional("when", Type::Condition, "What must hold of a neighbour");
const PER_SECOND: Field = Field::optional(
    "per_second",
    Type::Map("emotion", &Type::NUMBER),
    "What is added to each emotion while the count is above 0",
);
const COUNT: Record = Record::new("a count of neighbours", &[RADIUS, AMONG_GROUP, WHEN, PER_SECOND]);
pub(crate) const NEARBY: Section = Section::new(
    "nearby",
    Type::Map("count", &Type::Record(&COUNT)),
    "Counts of the agents round each agent, which formulas read by name",
)
.of_keys();

const RATE: Field = Field::number("rate", Type::not_negative("`rate`"), 1.0, "How fast the receiver catches it");
const EXPRESSIVENESS: Field =
    Field::number("expressiveness", Type::not_negative("`expressiveness`"), 1.0, "How much the sender shows it");
const OPENNESS: Field =
    Field::number("openness", Type::not_negative("`openness`"), 1.0, "How open the receiver is to it");
const AMPLIFY: Field =
    Field::number("amplify", Type::share("`amplify`"), 0.0, "How far agents drive each other above their average");
const SPREADING: Record = Record::new("a contagion", &[RADIUS, AMONG_ALL, RATE, EXPRESSIVENESS, OPENNESS, AMPLIFY]);
pub(crate) const CONTAGION: Section = Section::new(
    "contagion",
    Type::Map("emotion", &Type::Record(&SPREADING)),
    "The emotions that agents catch from their neighbours",
);

const BY: Field =
    Field::optional("by", Type::Map("event", &Type::NUMBER), "The heat that each event adds where its agent stands");
const HALF_LIFE: Field = Field::number("half_life", Type::Positive, 60.0, "Of the heat, in seconds");
const HEAT_RADIUS: Field =
    Field::number("radius", Type::plain(0.0, 256.0), 2.0, "How far the heat reaches, in the game's units");
const GROUP: Field =
    Field::optional("group", Type::Name("group"), "The only group whose events add heat. Without it, all.");
const HEATMAP: Record = Record::new("a heatmap", &[BY, HALF_LIFE, HEAT_RADIUS, GROUP]);
pub(crate) const HEATMAPS: Section = Section::new(
    "heatmaps",
    Type::Map("layer", &Type::Record(&HEATMAP)),
    "Layers on every map that events heat and time fades",
);

pub(crate) fn declare_groups(compiler: &mut Compiler) {
    for &entry in compiler.entries("nearby") {
        let key = compiler.new_key(KeyKind::Computed, Scope::Agent, ValueType::Number, [0.0; 4], entry.span);
        let key = compiler.add_key("nearby", entry, key);
        let count = kept_key(compiler, &format!("mind.{}_count", entry.name), ValueType::Number);
        compiler.drafts[Mind].recipes.insert(key, Recipe::Kept(count));
        compiler.drafts[Mind].counts.push(count);
    }
    compiler.entries("heatmaps").iter().for_each(|entry| _ = compiler.project.layers.intern(entry.name, || ()));
    let leader = compiler.project.keys.find("group.leader");
    compiler.project.systems[Mind].leader =
        leader.filter(|&key| compiler.project.keys[key].value_type == ValueType::Entity);
}

fn compile_reach<'a>(compiler: &mut Compiler<'a>, fields: Given<'a>, among: Field) -> Reach {
    let radius = compiler.plain_field(fields, RADIUS);
    // After a fault any circle will do.
    Reach { radius, among: compiler.choice_field(fields, among, &CIRCLES).unwrap_or(Circle::Everyone) }
}

/// Warns if the event that `node` names is raised with `given` alone, and needs another argument.
pub(super) fn warn_of_missing_argument(compiler: &mut Compiler, node: &Node, event: EventIndex, given: &[Parameter]) {
    let event = &compiler.project.events[event];
    let is_given =
        |wanted: &Parameter| given.iter().any(|own| own.name == wanted.name && own.value_type == wanted.value_type);
    if let Some(missing) = event.parameters.iter().take(event.required).find(|wanted| !is_given(wanted)) {
        let fault = Fault::warning(node.span, format!("nothing gives this event its `{}`, so that is 0", missing.name));
        let help = format!("give it a default, as in `params: {{\"{}\": Number(1)}}`", missing.name);
        compiler.faults.push(fault.help(help));
    }
}

/// `given` are the parameters of the event that they see.
pub(crate) fn compile_witnesses<'a>(
    compiler: &mut Compiler<'a>,
    node: &'a Node,
    given: &[Parameter],
    is_appraised: bool,
) -> Witnesses {
    let fields = compiler.record(node, &WITNESSES);
    if !is_appraised && fields.get(EVENT).or(fields.get(IF_LEADER)).is_none() {
        let fault = Fault::error(node.span, "these witnesses would feel nothing");
        compiler.faults.push(fault.help("give them an `event`, or give this event `helps` or `harms` to appraise"));
    }
    let [event, if_leader] = [EVENT, IF_LEADER].map(|field| {
        let event = compiler.reference_field(fields, field, "events").map(EventIndex)?;
        warn_of_missing_argument(compiler, fields.get(field)?, event, given);
        Some(event)
    });
    Witnesses { reach: compile_reach(compiler, fields, AMONG_ALL), event, if_leader }
}

pub(crate) fn compile_groups(compiler: &mut Compiler) {
    let context = &Context::MIND;
    for (entry, key) in compiler.entries("nearby").iter().zip(compiler.drafts[Mind].counts.clone()) {
        let fields = compiler.record(entry.node, &COUNT);
        let mut per_second = Vec::new();
        for (name, node) in compiler.map(fields.get(PER_SECOND)) {
            let (emotion, amount) = (compiler.emotion_named(name), compiler.number(node, context));
            per_second.extend(emotion.map(|emotion| (emotion, amount)));
        }
        let nearby = Nearby {
            key,
            reach: compile_reach(compiler, fields, AMONG_GROUP),
            when: compiler.formula_field(fields, WHEN, context),
            per_second,
            cause: compiler.project.systems[Mind].causes.push(&format!("nearby.{}", entry.name), ()),
        };
        compiler.project.systems[Mind].nearby.push(nearby);
    }
    for entry in compiler.entries("contagion") {
        let fields = compiler.record(entry.node, &SPREADING);
        let [rate, expressiveness, openness, amplify] =
            [RATE, EXPRESSIVENESS, OPENNESS, AMPLIFY].map(|field| compiler.formula_or_default(fields, field, context));
        let reach = compile_reach(compiler, fields, AMONG_ALL);
        let cause = compiler.project.systems[Mind].causes.intern("those nearby", || ());
        if let Some(emotion) = compiler.emotion_named(&Name { text: entry.name.to_owned(), span: entry.span }) {
            let contagion = Contagion { emotion, reach, expressiveness, openness, rate, amplify, cause };
            compiler.project.systems[Mind].contagion.push(contagion);
        }
    }
    for (index, entry) in (0..).zip(compiler.entries("heatmaps")) {
        let fields = compiler.record(entry.node, &HEATMAP);
        let heatmap = Heatmap {
            layer: compiler.project.layers.intern(entry.name, || ()) as usize,
            half_life: compiler.plain_field(fields, HALF_LIFE),
            radius: compiler.plain_field(fields, HEAT_RADIUS),
            group: compiler.name_field(fields, GROUP).map(|name| GroupId::named(&name.text)),
        };
        compiler.project.systems[Mind].heatmaps.push(heatmap);
        wire_events(compiler, fields.get(BY), |effects, amount| effects.heat.push((index, amount)));
    }
}
