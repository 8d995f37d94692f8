//! Characters, each merged field by field with what it extends.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::actions::action_named;
use super::added_tactics::{AddedTactic, AddedTactics};
use super::compiler::Compiler;
use super::declared::Given;
use super::emotions::{EMOTION, TUNING, TUNINGS, default_tuning, tune};
use super::hoist::{Hoister, Part};
use super::hooks::{Loading, hosting_record};
use super::tree::compile_program;
use super::typed::Context;
use crate::definitions::{Catalog, Character, Detail, Input, KeyKind, Program, Rules, StepPricing, Tuning};
use crate::formula::{DirtyMask, Expr, Formula, Slot};
use crate::route::StepCostFormula;
use crate::schema::{Field, Host, Naming, Record, Section, Type};
use crate::source::{Fault, Span};
use crate::syntax::{Kind, Node};
use crate::value::{ActionIndex, TacticIndex};

const EVERY: Field = Field::number("every", Type::Seconds, 0.0, "The seconds between thinks");
const LEVEL_BRAIN: Field =
    Field::optional("brain", Type::Node, "A simpler brain. Without it, that of the level before.");
const FREEZE_MATRIX: Field = Field::flag("freeze_matrix", "Whether matrix rows keep their values at this level");
const LEVEL: Record = Record::new("a detail level", &[EVERY, LEVEL_BRAIN, FREEZE_MATRIX]);

const TACTIC: Type = Type::Name("tactic");
const EXTENDS: Field = Field::optional("extends", Type::Name("character"), "The character whose fields it starts from");
const TRAITS: Field = Field::optional("traits", Type::Map("trait", &Type::PLAIN), "Its value of each trait");
const BRAIN: Field = Field::optional("brain", Type::Node, "What decides for it. Without one, its agents only feel.");
const BLACKBOARD: Field =
    Field::optional("blackboard", Type::Map("blackboard key", &Type::Literal), "The first value of each key");
const STEP_COST: Field =
    Field::number("step_cost", Type::not_negative("a cost"), 1.0, "What a cell costs to enter, per unit of length");
const WIDTH: Field =
    Field::optional("width", Type::not_negative("a width"), "Keeps its routes on a grid out of narrower gaps");
const WAITS_FOR_ROUTES: Field = Field::flag(
    "waits_for_routes",
    "Whether a travel waits for the game's own route, in place of starting on a straight line",
);
const NEVER: Field = Field::optional("never", Type::List(&TACTIC), "The tactics that it never uses");
const BEFORE: Field = Field::optional(
    "before",
    Type::Map("tactic", &Type::Either(&[TACTIC, Type::List(&TACTIC)])),
    "For a tactic, those that are blocked until it has come to its end",
);
const ACTIONS: Field = Field::optional(
    "actions",
    Type::List(&Type::Name("action")),
    "The actions that its plans may use. Without it, all.",
);
const DETAIL: Field = Field::optional("detail", Type::List(&Type::Record(&LEVEL)), "Detail levels 1, 2 and so on");
const ADD_TACTICS: Field = Field::optional(
    "add_tactics",
    Type::Either(&[Type::List(&TACTIC), Type::Map("tactic", &TACTIC)]),
    "More tactics for the outermost `Choose` of its brain, or each for the `Choose` that offers another",
);
const CHARACTER: Record = Record::new(
    "a character",
    &[
        EXTENDS,
        TRAITS,
        BRAIN,
        TUNINGS,
        BLACKBOARD,
        STEP_COST,
        WIDTH,
        WAITS_FOR_ROUTES,
        NEVER,
        BEFORE,
        ACTIONS,
        DETAIL,
        ADD_TACTICS,
    ],
)
.hosting(Host::Character);

pub(crate) const CHARACTERS: Section = Section::new(
    "characters",
    Type::Map("character", &Type::Record(&CHARACTER)),
    "The kinds of agent, each merged field by field with what it extends",
)
.naming(Naming::Label);

/// A character with the trees that its program is made from, which a character that extends it may change.
#[derive(Clone)]
struct Draft<'a> {
    character: Character,
    brain: Option<&'a Node>,
    /// The brain of each detail level after the first, where it has its own.
    detail_brains: Vec<Option<&'a Node>>,
    added: Vec<AddedTactic>,
}

pub(crate) fn compile_characters(compiler: &mut Compiler) {
    let entries = compiler.entries("characters");
    let fields: Vec<Given> = entries.iter().map(|entry| hosting_record(compiler, entry.node, &CHARACTER)).collect();
    let parents: Vec<Option<u32>> =
        fields.iter().map(|&fields| compiler.reference_field(fields, EXTENDS, "characters")).collect();
    let base = Draft { character: base_character(compiler), brain: None, detail_brains: Vec::new(), added: Vec::new() };
    let mut drafts: Vec<Option<Draft>> = vec![None; entries.len()];
    let mut programs = HashMap::new();
    for index in parents_first(compiler, &parents) {
        let parent = parents[index].and_then(|parent| drafts[parent as usize].as_ref());
        let (parent, span) = (parent.unwrap_or(&base), entries[index].span);
        let added: usize = parent.added.iter().map(AddedTactic::bytes).sum();
        if compiler.spend(parent.character.bytes_to_clone() + added, span).is_none() {
            return;
        }
        let mut draft = parent.clone();
        extend_character(compiler, &mut draft, fields[index]);
        give_program(compiler, &mut draft, &mut programs);
        if compiler.spend(draft.character.columns.share(), span).is_none() {
            return compiler.memory.blame_character(span);
        }
        drafts[index] = Some(draft);
    }
    for (entry, draft) in entries.iter().zip(drafts.into_iter().flatten()) {
        compiler.project.characters.push(entry.name, draft.character);
    }
}

/// Every character, after the one that it extends. Reports those that extend themselves.
fn parents_first(compiler: &mut Compiler, parents: &[Option<u32>]) -> Vec<usize> {
    let mut graph = DiGraph::<(), ()>::new();
    parents.iter().for_each(|_| _ = graph.add_node(()));
    for (child, parent) in parents.iter().enumerate() {
        parent.map(|parent| graph.add_edge(NodeIndex::new(child), NodeIndex::new(parent as usize), ()));
    }
    let components = kosaraju_scc(&graph);
    for component in &components {
        let first = component.iter().map(|member| member.index()).min().unwrap_or_default();
        if component.len() > 1 || parents[first] == Some(first as u32) {
            let entries = compiler.entries("characters");
            let chain =
                std::iter::successors(Some(first), |&child| Some(parents[child]? as usize)).take(component.len() + 1);
            let chain: Vec<&str> = chain.map(|link| entries[link].name).collect();
            compiler.error::<()>(entries[first].span, format!("`{}` extends itself: {}", chain[0], chain.join(" -> ")));
        }
    }
    components.into_iter().flatten().map(NodeIndex::index).collect()
}

/// What a character has where neither it nor any that it extends says otherwise.
fn base_character(compiler: &mut Compiler) -> Character {
    let mut emotions = Vec::new();
    for entry in compiler.entries("emotions") {
        let (mut tuning, fields) = (default_tuning(), hosting_record(compiler, entry.node, &EMOTION));
        tune(compiler, &mut tuning, fields);
        emotions.push(tuning);
    }
    let mut character = Character {
        columns: Default::default(),
        emotions: emotions.into(),
        varying_emotions: Vec::new(),
        step_pricing: compile_step_pricing(compiler, &Expr::constant(STEP_COST.default_number())),
        width: None,
        waits_for_routes: false,
        program: Arc::default(),
        rules: Rules::default(),
        systems: Default::default(),
        actions: None,
        details: vec![Detail::default()],
    };
    Catalog::base_character(compiler, &mut character);
    character.note_varying_emotions();
    compiler.project.nobody = Some(character.clone());
    character
}

fn extend_character<'a>(compiler: &mut Compiler<'a>, draft: &mut Draft<'a>, fields: Given<'a>) {
    let character = &mut draft.character;
    set_columns(compiler, character, fields);

    let emotions = compiler.map(fields.get(TUNINGS));
    for (name, node) in emotions {
        let fields = compiler.record(node, &TUNING);
        let bytes = |tunings: &[Tuning]| tunings.iter().map(Tuning::bytes).sum();
        let has_room = compiler.memory.spend_on_copy(&character.emotions, bytes, name.span).is_some();
        if let Some(emotion) = compiler.emotion_named(name).filter(|_| has_room) {
            tune(compiler, &mut Arc::make_mut(&mut character.emotions)[emotion as usize], fields);
        }
    }
    if !emotions.is_empty() {
        character.note_varying_emotions();
    }
    if let Some(node) = fields.get(STEP_COST) {
        let context = Context { at_cell: true, has_target: false, ..Context::PLANNING };
        let cost = compiler.formula_of(node, STEP_COST.takes, &context);
        character.step_pricing = compile_step_pricing(compiler, &cost);
        let reads_a_layer = |(weight, _): &(Formula, _)| compiler.summarize(weight).mask.overlaps(DirtyMask::CELL);
        if character.step_pricing.weights.iter().any(reads_a_layer) && !compiler.memory.is_spent() {
            compiler
                .error::<()>(node.span, "a `step_cost` cannot read a layer inside a function of a list or of sight");
        }
    }
    let context = Context { has_target: false, ..Context::PLANNING };
    character.width = compiler.formula_field(fields, WIDTH, &context).or(character.width.take());
    if fields.get(WAITS_FOR_ROUTES).is_some() {
        character.waits_for_routes = compiler.flag_field(fields, WAITS_FOR_ROUTES);
    }
    set_rules(compiler, &mut character.rules, fields);
    Catalog::extend_character(compiler, character, fields);
    if let Some(list) = fields.get(ACTIONS) {
        let names = compiler.list(Some(list)).iter();
        let mut actions: Vec<ActionIndex> =
            names.filter_map(|node| compiler.name(node).and_then(|name| action_named(compiler, &name))).collect();
        actions.sort_unstable();
        character.actions = Some(actions);
    }
    if let Some(brain) = fields.get(BRAIN) {
        // What its parents added was meant for the brain that this one replaces.
        (draft.brain, draft.added) = (Some(brain), Vec::new());
    }
    draft.added.extend(added_tactics(compiler, fields));
    if let Some(list) = fields.get(DETAIL) {
        let (details, brains): (Vec<_>, Vec<_>) =
            compiler.list(Some(list)).iter().map(|node| compile_detail(compiler, node)).unzip();
        character.details.splice(1.., details);
        draft.detail_brains = brains;
    }
}

fn added_tactics<'a>(compiler: &mut Compiler<'a>, fields: Given<'a>) -> Vec<AddedTactic> {
    let written: Vec<_> = match fields.get(ADD_TACTICS) {
        Some(Node { kind: Kind::Map(pairs), .. }) => {
            pairs.iter().filter_map(|(name, beside)| Some((name.clone(), Some(compiler.name(beside)?)))).collect()
        }
        list => compiler.list(list).iter().filter_map(|node| Some((compiler.name(node)?, None))).collect(),
    };
    let mut find = |name: &_| compiler.refer("tactics", "tactic", name).map(TacticIndex);
    let added = written.into_iter().filter_map(|(name, beside)| {
        let tactic = find(&name);
        let beside = match beside {
            Some(other) => Some((find(&other)?, other)),
            None => None,
        };
        Some(AddedTactic { tactic: tactic?, name, beside })
    });
    added.collect()
}

fn set_columns<'a>(compiler: &mut Compiler<'a>, character: &mut Character, fields: Given<'a>) {
    for (field, qualifier, noun) in [(TRAITS, "trait", "trait"), (BLACKBOARD, "blackboard", "blackboard key")] {
        for (name, node) in compiler.map(fields.get(field)) {
            let Some(key) = compiler.key_in(field.name, qualifier, noun, name) else { continue };
            let key = compiler.project.keys[key].clone();
            let parts = match key.kind {
                KeyKind::Trait(range) => compiler.trait_value(&name.text, range, node).map(|value| [value; 4]),
                _ => compiler.literal(node, key.value_type),
            };
            character.columns.extend(key.columns().zip(parts.into_iter().flatten()));
        }
    }
}

fn set_rules<'a>(compiler: &mut Compiler<'a>, rules: &mut Rules, fields: Given<'a>) {
    let tactics = compiler.sections.get("tactics");
    // A rule about a tactic is no use of it.
    let tactic = |this: &mut Compiler, name: &crate::syntax::Name| {
        tactics.position(&name.text).or_else(|| this.unknown("tactic", name, tactics.names())).map(TacticIndex)
    };
    if let Some(list) = fields.get(NEVER) {
        rules.never = compiler
            .list(Some(list))
            .iter()
            .filter_map(|node| compiler.name(node).and_then(|name| tactic(compiler, &name)))
            .collect();
    }
    let before = compiler.map(fields.get(BEFORE));
    let replaced: HashSet<u32> = before.iter().filter_map(|(first, _)| tactics.position(&first.text)).collect();
    rules.before.retain(|(_, first)| !replaced.contains(&first.0));
    for (first, later) in before {
        let names = if let Kind::List(names) = &later.kind { names } else { std::slice::from_ref(later) };
        let Some(first) = tactic(compiler, first) else { continue };
        for node in names {
            match compiler.name(node).and_then(|name| tactic(compiler, &name)) {
                Some(later) if later == first => {
                    _ = compiler.error::<()>(node.span, "a tactic cannot come before itself")
                }
                later => rules.before.extend(later.map(|later| (later, first))),
            }
        }
    }
}

fn compile_detail<'a>(compiler: &mut Compiler<'a>, node: &'a Node) -> (Detail, Option<&'a Node>) {
    let fields = compiler.record(node, &LEVEL);
    let every = compiler.seconds_field(fields, EVERY);
    (Detail { every, freeze_matrix: compiler.flag_field(fields, FREEZE_MATRIX) }, fields.get(LEVEL_BRAIN))
}

/// Characters with the same trees share one program.
fn give_program<'a>(
    compiler: &mut Compiler<'a>,
    draft: &mut Draft<'a>,
    programs: &mut HashMap<Vec<Span>, Arc<Program>>,
) {
    let group_brain = Catalog::group_brain(compiler, &draft.character);
    let Some(brain) = draft.brain else {
        if let Some(orphan) = group_brain {
            compiler.error::<()>(orphan.span, "a character needs a `brain` of its own to lead with this one");
        }
        if let Some(orphan) = draft.detail_brains.iter().flatten().next() {
            compiler.error::<()>(orphan.span, "a detail level can only have a brain if its character has one");
        }
        compiler.faults.extend(AddedTactics::new(&std::mem::take(&mut draft.added)).into_faults(true));
        return;
    };
    let mut levels = vec![brain];
    for own in &draft.detail_brains {
        levels.push(own.unwrap_or(levels[levels.len() - 1]));
    }
    let spans = levels
        .iter()
        .chain(&group_brain)
        .map(|level| level.span)
        .chain(draft.added.iter().map(|added| added.name.span))
        .collect();
    let program = programs.entry(spans).or_insert_with(|| {
        let faults_before = compiler.faults.len();
        compiler.added_tactics = AddedTactics::new(&draft.added);
        let program = compile_program(compiler, &levels, group_brain);
        let is_whole = !compiler.outgrown && !compiler.faults[faults_before..].iter().any(Fault::is_error);
        let faults = std::mem::take(&mut compiler.added_tactics).into_faults(is_whole);
        faults.into_iter().for_each(|fault| _ = compiler.report::<()>(fault));
        Arc::new(program)
    });
    draft.character.program = program.clone();
}

fn compile_step_pricing(compiler: &mut Compiler, cost: &Expr) -> StepPricing {
    let layer = |slot: Slot| {
        if let Input::Layer(layer) = compiler.project.inputs[slot.index()] { Some(Slot(layer)) } else { None }
    };
    let mut hoister = Hoister::new(&compiler.project, |slot| layer(slot).is_some());
    let inlined = hoister.inline(&cost.formula, compiler.memory, cost.span);
    let layers = compiler.project.layers.len();
    let mut weights = Vec::new();
    let formula = hoister.hoist(&inlined, |part| match part {
        Part::Varied(slot) => layer(slot).unwrap_or(slot),
        Part::Fixed(weight) => {
            let range = compiler.bounds(&weight);
            weights.push((weight, range));
            Slot((layers + weights.len() - 1) as u32)
        }
    });
    let weights =
        weights.into_iter().map(|(weight, range)| (compiler.with_routine(weight, cost.span), range)).collect();
    StepPricing { formula: Arc::new(StepCostFormula::new(formula, layers)), weights, mask: cost.mask, span: cost.span }
}
