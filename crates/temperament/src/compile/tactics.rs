//! Tactics, apart from their trees, which are expanded in each brain that offers them.

use super::compiler::Compiler;
use super::declared::Given;
use super::draws::Draws;
use super::hooks::hosting_record;
use super::shapes::{field_of, written_field};
use super::targets::{TARGETS_TYPE, compile_targets};
use super::typed::Context;
use crate::definitions::{CLOSED, Consideration, CooldownRule, Scope, Tactic, TacticKind};
use crate::formula::{Binary, DirtyMask, Expr, Formula, Op, Ternary, Unary};
use crate::plan::conjuncts;
use crate::schema::{Choices, Field, Host, Record, Schema, Section, Type};
use crate::source::Span;
use crate::syntax::{Kind, Node};
use crate::value::{TableIndex, TacticIndex};

/// Who shares a cooldown.
pub(crate) const SCOPES: Choices<Scope> = Choices::new(
    "scope",
    &[
        (Schema::word("Agent", "Each agent has its own"), Scope::Agent),
        (Schema::word("Group", "The group shares it, and only one member uses it at a time"), Scope::Group),
    ],
);

const INPUT: Field = Field::required("input", Type::NUMBER, "What is considered");
const CURVE: Field =
    Field::optional("curve", Type::Curve, "Turns the input into a factor. Without it, the input is clamped to 0..1.");
const CONSIDERATION: Record = Record::new("a consideration", &[INPUT, CURVE]);
/// A list of what [`compile_consideration`] reads.
pub(crate) const CONSIDERATIONS: Type = Type::List(&Type::Record(&CONSIDERATION));

pub(super) const EXTENDS: Field =
    Field::optional("extends", Type::Name("tactic"), "The tactic that gives it each field that it leaves out");
pub(crate) const TACTIC_NODE: Field = Field::required("node", Type::Node, "What it does");
const FINALLY: Field = Field::optional("finally", Type::Node, "What runs however it ends. It must finish at once.");
pub(crate) const WHEN: Field = Field::optional(
    "when",
    Type::Condition,
    "It starts only while this holds. Without an `exit`, it fails once this does not.",
);
const WEIGHT: Field = Field::number("weight", Type::not_negative("a weight"), 1.0, "Its score before considerations");
const CONSIDER: Field = Field::optional("consider", CONSIDERATIONS, "Factors of its score");
pub(crate) const RANK: Field =
    Field::number("rank", Type::Whole(-1_000_000, 1_000_000), 0.0, "A higher rank wins whatever the scores");
const THRESHOLD: Field = Field::number("threshold", Type::NUMBER, 0.0, "The score that it must pass to start");
const EXIT: Field =
    Field::optional("exit", Type::Condition, "It succeeds once this holds, and does not start while it does");
const TIMEOUT: Field = Field::optional("timeout", Type::DURATION, "It fails if it still runs after this many seconds");
const MIN_DURATION: Field =
    Field::optional("min_duration", Type::DURATION, "For this many seconds, only a higher rank can take over");
pub(crate) const TACTIC_TARGETS: Field = Field::optional(
    "targets",
    TARGETS_TYPE,
    "A key with entities, or a filter of one. It is scored once for each, as `target`.",
);
pub(super) const COOLDOWN: Field =
    Field::optional("cooldown", Type::DURATION, "The seconds for which it is blocked after it ends or is halted");
pub(super) const COOLDOWN_NAME: Field =
    Field::optional("cooldown_name", Type::Name("cooldown"), "Cooldowns of one name cool together");
pub(super) const COOLDOWN_SCOPE: Field = Field::choice("cooldown_scope", &SCOPES, "Agent", "Who shares the `cooldown`");
const AGAIN_AFTER: Field = Field::optional(
    "again_after",
    Type::List(&Type::Formula),
    "Once it has ended, it is blocked until one of these changes",
);
/// The fields that the other sections which stand for tactics have too.
pub(crate) const OF_A_TACTIC: [Field; 13] = [
    WHEN,
    WEIGHT,
    CONSIDER,
    RANK,
    THRESHOLD,
    EXIT,
    TIMEOUT,
    MIN_DURATION,
    COOLDOWN,
    COOLDOWN_NAME,
    COOLDOWN_SCOPE,
    AGAIN_AFTER,
    FINALLY,
];

pub(super) const TACTIC: Record = Record::new(
    "a tactic",
    &[
        TACTIC_NODE,
        FINALLY,
        WHEN,
        WEIGHT,
        CONSIDER,
        RANK,
        THRESHOLD,
        EXIT,
        TIMEOUT,
        MIN_DURATION,
        TACTIC_TARGETS,
        COOLDOWN,
        COOLDOWN_NAME,
        COOLDOWN_SCOPE,
        AGAIN_AFTER,
        EXTENDS,
    ],
)
.hosting(Host::Tactic);

pub(crate) const TACTICS: Section = Section::new(
    "tactics",
    Type::Map("tactic", &Type::Record(&TACTIC)),
    "Nodes with scores, from which `Choose` picks",
)
.warn_if_nothing("offers the tactic");

pub(crate) fn compile_tactics(compiler: &mut Compiler) {
    for entry in compiler.entries("tactics") {
        let fields = hosting_record(compiler, entry.node, &TACTIC);
        compiler.reference_field(fields, EXTENDS, "tactics");
        // One that has inherited no `node` has a fault among its parents, which is reported there.
        if fields.get(EXTENDS).is_none() || written_field(entry.node, TACTIC_NODE.name).is_some() {
            compiler.field(fields, TACTIC_NODE);
        }
        let tactic = compile_tactic(compiler, entry.name, entry.span, fields);
        compiler.project.tactics.push(entry.name, tactic);
    }
}

pub(crate) fn tactic_node<'a>(compiler: &Compiler<'a>, tactic: TacticIndex) -> Option<&'a Node> {
    written_field(compiler.entries("tactics")[tactic.index()].node, TACTIC_NODE.name)
}

/// Its node, or for a side of an interaction its parts.
pub(crate) fn tactic_nodes<'a>(compiler: &Compiler<'a>, tactic: TacticIndex) -> &'a [Node] {
    let has_parts = matches!(compiler.project.tactics[tactic].kind, TacticKind::Proposal { .. } | TacticKind::Answer);
    match tactic_node(compiler, tactic) {
        Some(Node { kind: Kind::List(parts), .. }) if has_parts => parts,
        node => node.map_or(&[], std::slice::from_ref),
    }
}

pub(crate) fn tactic_finally<'a>(compiler: &Compiler<'a>, tactic: TacticIndex) -> Option<&'a Node> {
    field_of(compiler.entries("tactics")[tactic.index()].node, FINALLY)
}

fn compile_tactic<'a>(compiler: &mut Compiler<'a>, name: &str, span: Span, fields: Given<'a>) -> Tactic {
    let context = &Context::DECISION;
    let [when, exit] = [WHEN, EXIT].map(|field| compiler.formula_field(fields, field, context));
    let [weight, threshold] = [WEIGHT, THRESHOLD].map(|field| compiler.formula_or_default(fields, field, context));
    let considerations: Vec<_> = compiler
        .list(fields.get(CONSIDER))
        .iter()
        .filter_map(|node| compile_consideration(compiler, node, context))
        .collect();

    let (shared_name, scope) = (fields.get(COOLDOWN_NAME), fields.get(COOLDOWN_SCOPE));
    // The numbers are used up as the tactic begins, so all tactics draw into the same places.
    compiler.draws = Draws::default();
    compiler.draws.open_node();
    let [timeout, min_duration] = [TIMEOUT, MIN_DURATION].map(|field| compiler.formula_field(fields, field, context));
    let cooldown = compile_cooldown(compiler, name, fields);
    let draws = compiler.draws.close_node();
    if let (Some(stray), None) = (shared_name.or(scope), &cooldown) {
        compiler.error::<()>(stray.span, "this needs a `cooldown` beside it: the seconds to cool for");
    }
    let ends = match (&exit, &when) {
        (Some(exit), _) => exit.clone(),
        (None, Some(when)) => {
            Expr { formula: compiler.with_routine(when.formula.clone().unary(Unary::Not), when.span), ..when.clone() }
        }
        (None, None) => Expr::constant(0.0),
    };
    Tactic {
        span,
        kind: TacticKind::Plain,
        rank: compiler.whole_field(fields, RANK) as i32,
        targets: fields.get(TACTIC_TARGETS).and_then(|node| compile_targets(compiler, node, Some(name))),
        score: score_formula(compiler, &weight, &considerations, span),
        bar: bar_formula(compiler, when.as_ref(), exit.as_ref(), &threshold),
        gate: when.as_ref().filter(|_| fields.get(TACTIC_TARGETS).is_some()).and_then(|when| gate_of(compiler, when)),
        again_after: compiler
            .list(fields.get(AGAIN_AFTER))
            .iter()
            .filter_map(|node| compiler.value(node, None, context))
            .collect(),
        cooldown,
        draws,
        when,
        exit,
        ends,
        threshold,
        weight,
        considerations,
        timeout,
        min_duration,
    }
}

/// Without a shared name it is kept under the tactic's.
fn compile_cooldown<'a>(compiler: &mut Compiler<'a>, tactic: &str, fields: Given<'a>) -> Option<CooldownRule> {
    let seconds = fields.get(COOLDOWN)?;
    let shared = compiler.name_field(fields, COOLDOWN_NAME);
    let name = shared.as_ref().map_or_else(|| format!("tactic {tactic}"), |name| format!("cooldown {}", name.text));
    let seconds = compiler.formula_of(seconds, COOLDOWN.takes, &Context::DECISION);
    let name = compiler.project.guard_names.intern(&name, || ());
    let group = compiler.choice_field(fields, COOLDOWN_SCOPE, &SCOPES) == Some(Scope::Group);
    Some(CooldownRule { seconds, name, group, per_target: shared.is_none() && !group })
}

pub(crate) fn compile_consideration<'a>(
    compiler: &mut Compiler<'a>,
    node: &'a Node,
    context: &Context,
) -> Option<Consideration> {
    let fields = compiler.record(node, &CONSIDERATION);
    let curve = fields.get(CURVE).map(|curve| compiler.curve(curve, context));
    let input = compiler.formula_field(fields, INPUT, context)?;
    let curve = curve.map_or(Some(None), |curve| curve.map(Some))?;
    let strict = strict(&input.formula);
    let output = match &curve {
        Some(curve) => curve.at(strict),
        None => strict.ternary(Ternary::Clamp, &Formula::constant(0.0), &Formula::constant(1.0)),
    };
    let output = compiler.decisive_expr(output, input.span);
    Some(Consideration { input, curve, output })
}

pub(crate) fn score_formula(
    compiler: &mut Compiler,
    weight: &Expr,
    considerations: &[Consideration],
    span: Span,
) -> Expr {
    let bounds = compiler.bounds(&weight.formula);
    let is_bounded = bounds.low.is_finite() && bounds.high.is_finite();
    let mut score = if is_bounded { weight.formula.clone() } else { strict(&weight.formula) };
    if bounds.low < 0.0 {
        score = score.binary(Binary::Max, &Formula::constant(0.0));
    }
    let make_up = Formula::constant(Tactic::make_up(considerations.len()));
    for consideration in considerations {
        score = score.ternary(Ternary::Consider, &consideration.output.formula, &make_up);
    }
    compiler.decisive_expr(score, span)
}

fn bar_formula(compiler: &mut Compiler, when: Option<&Expr>, exit: Option<&Expr>, threshold: &Expr) -> Expr {
    let closed = Formula::constant(CLOSED);
    let mut bar = strict(&threshold.formula).binary(Binary::Max, &Formula::constant(0.0));
    if let Some(exit) = exit {
        bar = exit.formula.clone().ternary(Ternary::If, &closed, &bar);
    }
    if let Some(when) = when {
        bar = when.formula.clone().ternary(Ternary::If, &bar, &closed);
    }
    compiler.decisive_expr(bar, threshold.span)
}

fn gate_of(compiler: &mut Compiler, when: &Expr) -> Option<Expr> {
    let mut parts = conjuncts(&when.formula);
    parts.retain(|part| !compiler.summarize(part).mask.overlaps(DirtyMask::TARGET | DirtyMask::SEARCH));
    let gate = parts.into_iter().reduce(|all, part| all.binary(Binary::And, &part))?;
    Some(compiler.plain_expr(gate, when.span))
}

/// Keeps an infinity from being clamped away. A plain read is always finite.
fn strict(formula: &Formula) -> Formula {
    if matches!(formula.ops(), [Op::Read(_)]) { formula.clone() } else { formula.clone().unary(Unary::Strict) }
}
