//! The `objects` section. Each offer stands for a tactic and an action, both called `kind.offer`.

use crate::compile::{
    Compiler, Context, Generated, OF_A_STEP, OF_A_TACTIC, Sections, TACTIC_NODE, TACTIC_WHEN, distance_or, field_of,
    joined_fields, pool_named, scale_score,
};
use crate::definitions::{Change, Project, ShareRule, TacticKind};
use crate::formula::{Binary, Expr, Formula, Unary};
use crate::schema::{Field, Record, Section, Type};
use crate::source::{Fault, Span};
use crate::syntax::{Kind, Name, Node, is_name};
use crate::value::{ActionIndex, TacticIndex, ValueType};

const MEETS: Field = Field::optional(
    "meets",
    Type::Map("need", &Type::NUMBER),
    "How much of each need it takes away. The more that relieves the agent, the higher it scores.",
);
const SLOTS: Field = Field::number("slots", Type::Count, 1.0, "How many agents can use one object in this way at once");
const SLOT_NAME: Field =
    Field::optional("slot_name", Type::Name("reservation"), "Offers that give one name share their slots");
const WITHIN: Field =
    Field::optional("within", Type::not_negative("a distance"), "How near to the object, or to `at`, will do");
const FALLOFF: Field =
    Field::number("falloff", Type::above_zero("a distance"), 50.0, "The distance at which its score has halved");

const OWN: [Field; 11] = joined_fields(&[TACTIC_NODE, MEETS, SLOTS, SLOT_NAME, FALLOFF, WITHIN], &OF_A_STEP);
const OFFER: Record = Record::new("an offer", &joined_fields::<24>(&OWN, &OF_A_TACTIC));

pub(super) const OBJECTS: Section = Section::new(
    "objects",
    Type::Map("kind of object", &Type::Map("offer", &Type::Record(&OFFER))),
    "Kinds of entity, each with what it offers to `Choose` and to plans",
);

/// The name of the list of the world that holds the entities of a kind.
pub(super) fn list_name(kind: &str) -> String {
    format!("objects.{kind}")
}

pub(super) fn generate_offers(sections: &Sections, add: &mut dyn FnMut(Generated)) {
    for entry in &sections.get("objects").entries {
        let Kind::Map(offers) = &entry.node.kind else { continue };
        for (offer, node) in offers {
            let (name, targets) = (format!("{}.{}", entry.name, offer.text), Kind::Text(list_name(entry.name)));
            let tactic = Generated::new("tactics", name.clone(), offer.span, entry).with("targets", targets.clone());
            // A missing `node` is reported for the offer.
            add(tactic.copying(node, &OF_A_TACTIC).copying(node, &[TACTIC_NODE]).with(TACTIC_NODE.name, Kind::Invalid));
            let head = Some(Name { text: "Tactic".to_owned(), span: offer.span });
            let items = vec![Node { span: offer.span, kind: Kind::Text(name.clone()) }];
            let action = Generated::new("actions", name, offer.span, entry).with("targets", targets);
            let action = action.with("body", Kind::Record { name: head, items, fields: Vec::new() });

            add(action.taking("needs", field_of(node, TACTIC_WHEN)).copying(node, &OF_A_STEP));
        }
    }
}

/// Gives the tactic and the action of each offer what only an offer has.
pub(super) fn compile_offers(compiler: &mut Compiler) {
    for entry in compiler.entries("objects") {
        for (offer, node) in compiler.map(Some(entry.node)) {
            if !is_name(&offer.text) {
                compiler
                    .error::<()>(offer.span, format!("`{}` cannot be a name; use letters, digits and `_`", offer.text));
            }
            compile_offer(compiler, &format!("{}.{}", entry.name, offer.text), offer, node);
        }
    }
}

fn compile_offer<'a>(compiler: &mut Compiler<'a>, name: &str, offer: &Name, node: &'a Node) -> Option<()> {
    let (given, context, span) = (compiler.record(node, &OFFER), &Context::PLANNING, offer.span);
    compiler.field(given, TACTIC_NODE);
    let (tactic, index) = (compiler.project.tactics.find(name)?, compiler.project.actions.find(name)?);
    compiler.project.tactics[tactic].kind = TacticKind::Offer(index);
    let object = compiler.read_target(span);
    let thing = compiler.expr(object.parts[0].clone(), span, context);
    let pool = compiler.name_field(given, SLOT_NAME).map_or_else(|| name.to_owned(), |name| name.text);
    let (pool, of) = (Some(pool_named(compiler, &pool)), compiler.formula_or_default(given, SLOTS, context));
    let function = Name { text: "same_map".to_owned(), span };
    let is_here = compiler.check_call(&function, Some(vec![object.clone()]))?.parts.pop()?;
    let needs = compiler.project.actions[index].needs.as_ref().map(|needs| (needs.formula.clone(), needs.span));
    let (needs, at_fault) = needs.unwrap_or((Formula::constant(1.0), span));
    compiler.project.actions[index].needs = Some(compiler.expr(needs.binary(Binary::And, &is_here), at_fault, context));
    let position = compiler.convert(object, ValueType::Position)?;
    let at = compiler.value_expr(position, context);
    let within = compiler.formula_field(given, WITHIN, context);
    let action = &mut compiler.project.actions[index];
    action.shares.push(ShareRule { thing, pool, amount: Expr::constant(1.0), of });
    (action.may_lack_place, action.within) = (action.at.is_none(), within);
    action.at.get_or_insert(at);
    let relief = meet_needs(compiler, tactic, index, given.get(MEETS));
    let falloff = compiler.formula_or_default(given, FALLOFF, context).formula;
    let nearness = nearness(compiler, &falloff, span).map(|nearness| nearness.binary(Binary::Multiply, &is_here));
    let factors = [(relief, "the relief to its needs"), (nearness, "the object's nearness, on the agent's own map")];
    scale_score(compiler, tactic, factors.into_iter().filter_map(|(factor, words)| Some((factor?, words))).collect());
    Some(())
}

/// Adds the effects of `meets`, and gives their relief in all.
fn meet_needs<'a>(
    compiler: &mut Compiler<'a>,
    tactic: TacticIndex,
    action: ActionIndex,
    meets: Option<&'a Node>,
) -> Option<Formula> {
    let is_for_plans = compiler.project.tactics[tactic].weight.formula.as_constant() == Some(0.0);
    let (mut reliefs, mut only_raises) = (Vec::new(), true);
    for (need, amount) in compiler.map(meets) {
        let amount = compiler.number(amount, &Context::PLANNING);
        only_raises &= compiler.bounds(&amount.formula).high < 0.0;
        reliefs.extend(meet(compiler, action, need, amount));
    }
    if let Some(meets) = meets.filter(|_| only_raises && !is_for_plans && !reliefs.is_empty()) {
        let fault = Fault::warning(meets.span, "this only raises needs, so the offer scores 0");
        compiler.faults.push(fault.help("write how much each need falls, without a minus sign"));
    }
    reliefs.into_iter().reduce(|sum, more| sum.binary(Binary::Add, &more))
}

/// Adds the effect on one need. Gives the relief: by how much the square of the need falls, so that an urgent need
/// counts for most.
fn meet(compiler: &mut Compiler, action: ActionIndex, need: &Name, amount: Expr) -> Option<Formula> {
    let key = compiler.key_in("needs", "need", "need", need)?;
    let own = &compiler.project.actions[action];
    if own.effects.iter().chain(&own.expects).any(|write| write.holder.is_none() && write.key == key) {
        let fault = Fault::error(need.span, format!("`{}` is in both `meets` and `effects` or `expects`", need.text));
        return compiler.report(fault);
    }
    let change = Change::Increase(Expr { formula: amount.formula.clone().unary(Unary::Negate), ..amount });
    let write = compiler.write_to(key, change, &Context::PLANNING)?;
    let after = write.change.formulas()[0].formula.clone().unary(Unary::Square);
    compiler.project.actions[action].effects.push(write);
    Some(compiler.read_key(key, need.span)?.parts.pop()?.unary(Unary::Square).binary(Binary::Subtract, &after))
}

/// 1 on the spot, and also where the agent or the object is nowhere.
fn nearness(compiler: &mut Compiler, falloff: &Formula, span: Span) -> Option<Formula> {
    let (object, here) = (compiler.read_target(span), compiler.read_key(Project::POSITION, span)?);
    let distance = distance_or(compiler, here, object, 0.0)?;
    Some(falloff.clone().binary(Binary::Divide, &distance.binary(Binary::Add, falloff)))
}
