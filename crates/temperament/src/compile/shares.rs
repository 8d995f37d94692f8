//! Reservations of things, as nodes and actions write them.

use super::compiler::Compiler;
use super::declared::Given;
use super::typed::Context;
use crate::definitions::ShareRule;
use crate::schema::{Field, Record, Type};
use crate::source::Fault;
use crate::syntax::{Kind, Node};
use crate::value::{GuardIndex, ValueType};

pub(crate) const THING: Field = Field::required("thing", Type::Formula, "The entity to keep");
pub(crate) const OF: Field = Field::optional(
    "of",
    Type::not_negative("a capacity"),
    "How many slots, or how much, the thing has for all holders together. Without it, the whole thing is kept.",
);
pub(crate) const AMOUNT: Field =
    Field::number("amount", Type::not_negative("an amount"), 1.0, "How much of that it takes");
pub(crate) const POOL: Field =
    Field::optional("name", Type::Name("reservation"), "Tells apart several kinds of slot or amount of one thing");
const SHARE: Record = Record::new("a reservation", &[THING, OF, AMOUNT, POOL]);
const ONE: Type = Type::Either(&[Type::Formula, Type::Record(&SHARE)]);

/// What [`compile_shares`] reads.
pub(super) const SHARES: Type = Type::Either(&[Type::Bool, ONE, Type::List(&ONE)]);

pub(crate) fn pool_named(compiler: &mut Compiler, name: &str) -> GuardIndex {
    compiler.project.guard_names.intern(&format!("reservation {name}"), || ())
}

/// An entity's formula, the fields of a reservation, or a list of those.
pub(super) fn compile_shares<'a>(compiler: &mut Compiler<'a>, node: &'a Node, context: &Context) -> Vec<ShareRule> {
    let written = if let Kind::List(_) = node.kind { compiler.list(Some(node)) } else { std::slice::from_ref(node) };
    let rules = written.iter().filter_map(|node| match node.kind {
        Kind::Text(_) => Some(ShareRule::whole(compiler.scalar_expr(node, ValueType::Entity, context))),
        _ => {
            let given = compiler.record(node, &SHARE);
            let thing = compiler.field(given, THING)?;
            compile_share(compiler, thing, given, context)
        }
    });
    rules.collect()
}

pub(crate) fn compile_share<'a>(
    compiler: &mut Compiler<'a>,
    thing: &'a Node,
    given: Given<'a>,
    context: &Context,
) -> Option<ShareRule> {
    let thing = compiler.scalar_expr(thing, ValueType::Entity, context);
    let Some(of) = compiler.formula_field(given, OF, context) else {
        let Some(stray) = given.get(AMOUNT).or(given.get(POOL)) else { return Some(ShareRule::whole(thing)) };
        let fault = Fault::error(stray.span, "this needs an `of` beside it: how much there is for all holders");
        return compiler.report(fault.help("write `of: 4` for four slots, or `of: \"pile.logs\"` for an amount"));
    };
    let name = compiler.name_field(given, POOL).map(|name| name.text).unwrap_or_default();
    let (pool, amount) = (pool_named(compiler, &name), compiler.formula_or_default(given, AMOUNT, context));
    Some(ShareRule { thing, pool: Some(pool), amount, of })
}
