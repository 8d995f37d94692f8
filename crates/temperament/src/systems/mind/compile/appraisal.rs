//! Appraisal: the rules, what events say of themselves, coping, and feedback from decisions.

use super::draft::Recipe;
use super::emotions::{emotion_formula, name_of_strongest};
use super::groups::{WITNESSES, compile_witnesses};
use super::keys::{IN_EVENT, computed_key};
use crate::compile::{Compiler, Context, Typed, field_of, new_parameter};
use crate::definitions::Signal;
use crate::formula::{Binary, Expr, Formula};
use crate::schema::{Choices, Field, Record, Schema, Section, Type};
use crate::source::{Fault, Origin, Span};
use crate::syntax::{Name, Node, is_name};
use crate::systems::mind::definition::{Effects, Mind};
use crate::systems::mind::rules::{GIVENS, Reaction};
use crate::value::{EventIndex, TableIndex, TacticIndex, ValueType};

const VARIABLE: Type = Type::share("a variable of an appraisal");
const VARIABLES: Type = Type::Map("variable of an appraisal", &VARIABLE);
pub(crate) const APPRAISAL: Section =
    Section::new("appraisal", VARIABLES, "The variables that reactions read, each with its default");

const IMPULSE: Field =
    Field::required("impulse", Type::NUMBER, "What is added to the emotion, for each concern at stake");
const DIRECTED: Field =
    Field::optional("directed", Type::share("a share"), "The share of it that is directed at the event's source");
const COPING: Field =
    Field::optional("coping", Type::List(&Type::Name("way of coping")), "The ways of coping that the emotion favours");
const STANDS: Field = Field::optional(
    "stands",
    Type::Condition,
    "Where it holds, the event is a threat or a hope, which keeps the impulse up until it is settled",
);
const IF_PASSED: Field = Field::optional(
    "if_passed",
    Type::Map("emotion", &Type::NUMBER),
    "What is felt if that does not come true, as multiples of what was kept up. They can read `good` and `bad`.",
);
const UNTIL_SETTLED: Field =
    Field::flag("until_settled", "Whether the feeling ends once nothing keeps it up, even if the prospect came true");
const REACTION: Record = Record::new("a reaction", &[IMPULSE, DIRECTED, COPING, STANDS, IF_PASSED, UNTIL_SETTLED]);
pub(crate) const REACTIONS: Section = Section::new(
    "reactions",
    Type::Map("emotion", &Type::Record(&REACTION)),
    "How an appraised event moves each emotion",
);

const LEANING: Type = Type::not_negative("a leaning to a way of coping");
pub(crate) const WAYS_OF_COPING: Section = Section::new(
    "coping",
    Type::Map("way of coping", &LEANING),
    "Multiplies the level of each way of coping, which is how personality chooses among them",
);

/// Each with the parameters that it gives its event.
const SIGNALS: Choices<(Signal, &[&str])> = Choices::new(
    "signal",
    &[
        (
            Schema::word("PlanBlocked", "A plan has stopped working and the next best is dearer, or a step has failed"),
            (Signal::PlanBlocked, &["extra_cost", "cost", "goal"]),
        ),
        (Schema::word("GoalReached", "A running `Plan` has reached its goal"), (Signal::GoalReached, &["goal"])),
        (
            Schema::word("StressfulTactic", "A tactic has started whose `stressful` is above 0"),
            (Signal::StressfulTactic, &["amount"]),
        ),
    ],
);

const SIZE: Type = Type::not_negative("a size");
const HELPS: Field = Field::optional("helps", Type::Map("concern", &SIZE), "How much it helps each concern");
const HARMS: Field = Field::optional("harms", Type::Map("concern", &SIZE), "How much it harms each concern");
const OWN_APPRAISAL: Field =
    Field::optional("appraisal", VARIABLES, "Its own values for the variables of the appraisal");
const HABITUATES: Field = Field::optional(
    "habituates",
    Type::Bool,
    "Whether repeats lose force. Without it, they do if it `helps` or `harms`.",
);
const STANDS_FOR: Field = Field::number(
    "stands_for",
    Type::not_negative("a duration"),
    60.0,
    "If it is a threat or a hope, the seconds after which it passes by itself. With 0 it does not stand.",
);
const ENDS: Field = Field::optional(
    "ends",
    Type::List(&Type::Name("event")),
    "The threats and hopes that it settles. Without it, those about a concern that it helps or harms.",
);
const LIKING: Field = Field::optional("liking", Type::NUMBER, "What is added to the liking for its source");
const SEEN_BY: Field =
    Field::optional("witnesses", Type::Record(&WITNESSES), "Who sees it happen, and what they are told");
const ON: Field = Field::optional("on", Type::OneOf(&SIGNALS), "When the engine raises it by itself");
pub(crate) const OF_EVENT: &[Field] = &[HELPS, HARMS, OWN_APPRAISAL, HABITUATES, STANDS_FOR, ENDS, LIKING, SEEN_BY, ON];

/// A field of a tactic.
pub(crate) const STRESSFUL: Field = Field::optional(
    "stressful",
    Type::not_negative("stress"),
    "The `amount` for the event with `on: StressfulTactic`, when it starts",
);

pub(crate) fn declare_coping(compiler: &mut Compiler) {
    for entry in compiler.entries("reactions") {
        let Some(emotion) = compiler.sections.get("emotions").position(entry.name) else { continue };
        for node in compiler.list(field_of(entry.node, COPING)) {
            let Some(name) = compiler.name(node) else { continue };
            if !is_name(&name.text) || name.text == "favoured" {
                compiler.error::<()>(name.span, format!("`{}` cannot be the name of a way of coping", name.text));
            } else if let Some((_, emotions)) =
                compiler.drafts[Mind].coping.iter_mut().find(|(way, _)| *way == name.text)
            {
                emotions.push(emotion);
            } else {
                computed_key(
                    compiler,
                    &format!("coping.{}", name.text),
                    name.span,
                    Recipe::Coping(compiler.drafts[Mind].coping.len()),
                );
                compiler.drafts[Mind].coping.push((name.text, vec![emotion]));
            }
        }
    }
    // A project may have replaced the reaction that had one of a preset's ways.
    let ways: Vec<String> = compiler.drafts[Mind].coping.iter().map(|(way, _)| way.clone()).collect();
    for entry in compiler.entries("coping").iter().filter(|entry| entry.origin != Origin::Preset) {
        if !ways.iter().any(|way| way == entry.name) {
            let name = Name { text: entry.name.to_owned(), span: entry.span };
            compiler.unknown::<()>("way of coping", &name, ways.iter().map(String::as_str));
        }
    }
    if !ways.is_empty() {
        computed_key(compiler, "coping.favoured", Span::default(), Recipe::FavouredCoping);
    }
}

/// A way of coping is as strong as the strongest emotion that favours it, times the leaning to it.
pub(crate) fn coping_formula(compiler: &mut Compiler, way: usize) -> Option<Formula> {
    let mut emotions = compiler.drafts[Mind].coping[way].1.clone().into_iter();
    let level = emotions.try_fold(Formula::constant(0.0), |most, emotion| {
        Some(most.binary(Binary::Max, &emotion_formula(compiler, emotion)?))
    })?;
    let leanings = compiler.sections.get("coping");
    let Some(position) = leanings.position(&compiler.drafts[Mind].coping[way].0) else { return Some(level) };
    let entry = leanings.entries[position as usize];
    let leaning = compiler.nested(entry, |this| Some(this.formula_of(entry.node, LEANING, &Context::MIND)))?;
    Some(level.binary(Binary::Multiply, &leaning.formula).binary(Binary::Min, &Formula::constant(1.0)))
}

/// `included.pride`: another preset's key or a way of coping, or 0 if the project has none of that name.
/// With it, a preset can draw on one that it does not include.
pub(crate) fn read_included(compiler: &mut Compiler, member: &str, span: Span) -> Option<Option<Typed>> {
    let mut declared = compiler.names.declared.get(member).into_iter().flatten();
    let stock = declared.find(|(entry, _)| entry.preset.is_some_and(|preset| preset != span.file));
    let is_a_way = compiler.drafts[Mind].coping.iter().any(|(way, _)| way == member);
    let way = compiler.project.keys.find(&format!("coping.{member}")).filter(|_| is_a_way);
    match stock.and_then(|(_, key)| *key).or(way) {
        Some(key) => Some(compiler.read_key(key, span)),
        // In a project's own file the name is more likely misspelt, or an entity's field.
        None if compiler.project.sources.origin(span.file) != Origin::Preset => None,
        None => Some(Some(Typed::new(ValueType::Number, Formula::constant(0.0), span))),
    }
}

pub(crate) fn favoured_coping(compiler: &mut Compiler) -> Option<Formula> {
    let mut candidates = Vec::new();
    for (way, (name, _)) in compiler.drafts[Mind].coping.clone().iter().enumerate() {
        candidates.push((coping_formula(compiler, way)?, Formula::constant(compiler.text_handle(name))));
    }
    name_of_strongest(compiler, &candidates)
}

pub(crate) fn compile_reactions(compiler: &mut Compiler) {
    let given = |name: &&str| Name { text: (*name).to_owned(), span: Span::default() };
    let types = [ValueType::Bool, ValueType::Bool, ValueType::Number, ValueType::Number];
    let mut parameters: Vec<_> = GIVENS
        .iter()
        .zip(types)
        .map(|(name, value_type)| new_parameter(compiler, &given(name), value_type, [0.0; 4]))
        .collect();
    for entry in compiler.entries("appraisal") {
        if GIVENS.contains(&entry.name) {
            compiler.error::<()>(entry.span, format!("every reaction already has `{}`", entry.name));
        }
        let default = compiler.formula_of(entry.node, VARIABLE, &IN_EVENT);
        compiler.project.systems[Mind].variables.push(default);
        parameters.push(new_parameter(compiler, &given(&entry.name), ValueType::Number, [0.0; 4]));
    }
    let context = &Context { parameters: &parameters, ..IN_EVENT };
    let afterward = &Context { parameters: &parameters[..2], ..Context::MIND };
    for entry in compiler.entries("reactions") {
        let fields = compiler.record(entry.node, &REACTION);
        let emotion = compiler.emotion_named(&Name { text: entry.name.to_owned(), span: entry.span });
        let [impulse, directed, stands] =
            [IMPULSE, DIRECTED, STANDS].map(|field| compiler.formula_field(fields, field, context));
        let if_passed: Vec<(u32, Expr)> = (compiler.map(fields.get(IF_PASSED)).iter())
            .filter_map(|(name, share)| compiler.emotion_named(name).zip(Some(compiler.number(share, afterward))))
            .collect();
        for field in [IF_PASSED, UNTIL_SETTLED] {
            if let (Some(node), None) = (fields.get(field), &stands) {
                let message = format!("`{}` needs a `stands`: when the event is a threat or a hope", field.name);
                compiler.error::<()>(node.span, message);
            }
        }
        let until_settled = compiler.flag_field(fields, UNTIL_SETTLED);
        let reaction = emotion.zip(impulse).map(|(emotion, impulse)| Reaction {
            emotion,
            impulse,
            directed,
            stands,
            if_passed,
            until_settled,
        });
        compiler.project.systems[Mind].reactions.extend(reaction);
    }
    let (concerns, mind) = (compiler.entries("concerns"), &mut compiler.project.systems[Mind]);
    concerns.iter().for_each(|concern| _ = mind.concerns.push(concern.name, ()));
    if mind.reactions.iter().any(|reaction| reaction.stands.is_some()) {
        mind.time_ran_out = Some(mind.causes.push("a wait that came to nothing", ()));
    }
}

/// Adds to each event what its own definition says of the mind.
pub(crate) fn compile_effects(compiler: &mut Compiler) {
    for (event, entry) in (0..).map(EventIndex).zip(compiler.entries("events")) {
        if OF_EVENT.iter().any(|&field| field_of(entry.node, field).is_some()) {
            compiler.project.systems[Mind].events[event.index()].effects =
                Some(Box::new(event_effects(compiler, event, entry.node)));
        }
    }
}

fn event_effects<'a>(compiler: &mut Compiler<'a>, event: EventIndex, node: &'a Node) -> Effects {
    let (parameters, mut effects) = (compiler.project.events[event].parameters.clone(), Effects::default());
    let context = &Context { parameters: &parameters, ..IN_EVENT };
    for (field, sign) in [(HELPS, 1.0), (HARMS, -1.0)] {
        for (name, size) in compiler.map(field_of(node, field)) {
            let (concern, size) =
                (compiler.refer("concerns", "concern", name), compiler.formula_of(size, SIZE, context));
            effects.stakes.concerns.extend(concern.map(|concern| (concern, size, sign)));
            if compiler.entries("reactions").is_empty() {
                let fault = Fault::error(name.span, "nothing turns this into feelings: there are no `reactions`");
                compiler.faults.push(fault.help("add `include: [\"std/appraisal\"]`"));
            }
        }
    }
    for (name, value) in compiler.map(field_of(node, OWN_APPRAISAL)) {
        let variable = compiler.refer("appraisal", "variable of an appraisal", name);
        let value = compiler.formula_of(value, VARIABLE, context);
        effects.stakes.variables.extend(variable.map(|variable| (variable, value)));
    }
    let is_appraised = !effects.stakes.concerns.is_empty();
    effects.habituates = field_of(node, HABITUATES).map_or(is_appraised, |flag| compiler.flag(flag));
    effects.stands_for = match field_of(node, STANDS_FOR) {
        Some(seconds) if !is_appraised => {
            compiler.error(seconds.span, "only an event that `helps` or `harms` can stand")
        }
        Some(seconds) => Some(compiler.formula_of(seconds, STANDS_FOR.takes, context)),
        None => is_appraised.then(|| Expr::constant(STANDS_FOR.default_number())),
    };
    effects.ends = field_of(node, ENDS).map(|list| {
        let names = compiler.list(Some(list)).iter();
        names.filter_map(|name| compiler.reference(name, "events", "event")).map(EventIndex).collect()
    });
    effects.liking = field_of(node, LIKING).map(|change| compiler.number(change, context));
    effects.witnesses =
        field_of(node, SEEN_BY).map(|witnesses| compile_witnesses(compiler, witnesses, &parameters, is_appraised));
    if let Some(signal) = field_of(node, ON).and_then(|on| compile_signal(compiler, event, on)) {
        compiler.project.signals.push((signal, event));
    }
    effects
}

fn compile_signal(compiler: &mut Compiler, event: EventIndex, node: &Node) -> Option<Signal> {
    let (_, (signal, gives)) = compiler.choice(node, &SIGNALS)?;
    for parameter in compiler.project.events[event].parameters.clone() {
        let wanted = if &*parameter.name == "goal" { ValueType::Text } else { ValueType::Number };
        if !gives.contains(&&*parameter.name) || parameter.value_type != wanted {
            let fault = Fault::error(node.span, format!("this signal does not give `{}` as declared", parameter.name));
            return compiler.report(fault.help(format!("it gives {}; `goal` is a text", gives.join(", "))));
        }
    }
    // An event names its goal by a text.
    if compiler.project.signals.is_empty() {
        compiler.entries("goals").iter().for_each(|goal| _ = compiler.text_handle(goal.name));
    }
    Some(signal)
}

pub(crate) fn compile_stressful_tactics(compiler: &mut Compiler) {
    for (tactic, entry) in (0..).map(TacticIndex).zip(compiler.entries("tactics")) {
        let Some(node) = field_of(entry.node, STRESSFUL) else { continue };
        let amount = compiler.formula_of(node, STRESSFUL.takes, &Context { has_target: true, ..Context::MIND });
        compiler.project.systems[Mind].stressful.push((tactic, amount));
        if !compiler.project.signals.iter().any(|(signal, _)| *signal == Signal::StressfulTactic) {
            let fault = Fault::error(node.span, "nothing feels this: no event has `on: StressfulTactic`");
            compiler.faults.push(fault.help("add `include: [\"std/appraisal\"]`"));
        }
    }
}
