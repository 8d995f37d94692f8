//! The `targets` of a tactic or an action.

use super::compiler::Compiler;
use super::typed::Context;
use crate::definitions::{KeyKind, Project, Scope, TargetFilter, Targets};
use crate::formula::DirtyMask;
use crate::schema::{Field, Record, Type};
use crate::source::{Fault, Span};
use crate::syntax::{Kind, Node};
use crate::value::{KeyIndex, ValueType};

const KEY: Type = Type::Name("blackboard key");
const FROM: Field = Field::required("from", KEY, "A key with entities");
const WHEN: Field = Field::optional("when", Type::Condition, "What must hold of a candidate, which it reads as `it`");
const NEAREST: Field = Field::optional("nearest", Type::Count, "Keeps only so many of those that pass, nearest first");
const EVERY: Field = Field::optional(
    "every",
    Type::DURATION,
    "For a tactic, the seconds between looks. Without it, every change counts.",
);
const INCLUDE_SELF: Field = Field::flag("include_self", "Whether the agent may be its own candidate");
const FILTER: Record = Record::new("a filter of targets", &[FROM, WHEN, NEAREST, EVERY, INCLUDE_SELF]);

/// What [`compile_targets`] reads.
pub(super) const TARGETS_TYPE: Type = Type::Either(&[KEY, Type::Record(&FILTER)]);

/// `tactic` is the name of the tactic that has them, or `None` for an action.
pub(super) fn compile_targets<'a>(
    compiler: &mut Compiler<'a>,
    node: &'a Node,
    tactic: Option<&str>,
) -> Option<Targets> {
    if !matches!(&node.kind, Kind::Record { fields, .. } if !fields.is_empty()) {
        let key = source_key(compiler, node)?;
        // A key that holds one entity has been given that very one.
        return Some(Targets { key, filter: None, with_self: compiler.project.keys[key].list.is_none() });
    }
    let fields = compiler.record(node, &FILTER);
    let key = compiler.field(fields, FROM).and_then(|node| source_key(compiler, node));
    let own = Context { has_target: false, no_searches: Some("a filter reads this"), ..Context::DECISION };
    let when = compiler.formula_field(fields, WHEN, &Context { has_target: true, has_it: true, ..own });
    let [nearest, every] = [NEAREST, EVERY].map(|field| compiler.formula_field(fields, field, &own));
    let (with_self, key) = (compiler.flag_field(fields, INCLUDE_SELF), key?);
    if let (Some(every), None) = (&every, tactic) {
        let fault = Fault::error(every.span, "a plan looks at an action's targets whenever it searches");
        return compiler.report(fault.help("remove `every`; only a tactic has it"));
    }
    let keys = &compiler.project.keys;
    let mut mask = [&when, &nearest].into_iter().flatten().fold(keys[key].mask, |mask, expr| mask | expr.mask);
    if nearest.is_some() {
        mask |= keys[Project::POSITION].mask | DirtyMask::ENTITIES;
    }
    let mask = (mask | keys[Project::SELF].mask).without(DirtyMask::TARGET | DirtyMask::IT);
    let kept = tactic.and_then(|tactic| kept_list(compiler, tactic, every.is_some()));
    let may_warn = when.as_ref().map(|when| &when.formula).is_some_and(|when| {
        let reads_other_formulas = compiler.summarize(when).operations > when.ops().len();
        reads_other_formulas || !when.ops().last().is_some_and(|op| op.gives_condition())
    });
    compiler.project.target_filters.push(TargetFilter { when, may_warn, nearest, every, kept, mask });
    Some(Targets { key, filter: Some(compiler.project.target_filters.len() as u32 - 1), with_self })
}

fn source_key(compiler: &mut Compiler, node: &Node) -> Option<KeyIndex> {
    let name = compiler.name(node)?;
    let key = compiler.key_of_type(&name, &[ValueType::Entities, ValueType::Entity], &Context::DECISION)?;
    compiler.used.insert(compiler.project.keys[key].span);
    Some(key)
}

/// As a key, the result of a look is saved, shown and rid of removed entities like any other list.
fn kept_list(compiler: &mut Compiler, tactic: &str, is_timed: bool) -> Option<KeyIndex> {
    let mut key = compiler.new_key(KeyKind::Blackboard, Scope::Agent, ValueType::Entities, [0.0; 4], Span::default());
    let stamps = &mut compiler.project.layouts[Scope::Agent as usize].stamps;
    key.stamp = is_timed.then(|| std::mem::replace(stamps, *stamps + 1));
    let key = compiler.project.keys.push(&format!("targets of {tactic}"), key);
    let typed = compiler.peek_key(key, Span::default())?;
    compiler.keep_reading(key, typed);
    Some(key)
}
