//! Functions of lists of entities. In their second argument, `it` is each entity in turn.

use super::function::Function;
use crate::compile::{Compiler, Summary, Typed, keep_operands, list_read, position_if, repeatable};
use crate::definitions::{Anatomy, ListRead, Project};
use crate::formula::{Binary, DirtyMask, Formula, Interval, Members, Reduction};
use crate::schema::{Field, Schema, Type};
use crate::source::{Fault, Span};
use crate::store::{FeatureInput, Reader, View};
use crate::value::ValueType;

/// Each level multiplies the work by the length of a list.
const MOST_NESTED: usize = 3;

const LIST: Field = Field::required("list", Type::Formula, "A key or a field that holds a list");
const TEST: Field = Field::required("test", Type::Condition, "What is asked of each entity, as `it`");
const ONLY: Field = Field::optional("test", Type::Condition, "What must hold of an entity, as `it`");
const X: Field = Field::required("x", Type::NUMBER, "A number for each entity, as `it`");
const ENTITY: Field = Field::required("entity", Type::Formula, "The entity to look for");

/// The types of a function's second argument and of its result.
fn types_of(kind: Reduction) -> (ValueType, ValueType) {
    use ValueType::{Bool, Entity, Number};
    match kind {
        Reduction::Count => (Bool, Number),
        Reduction::Any | Reduction::All => (Bool, Bool),
        Reduction::Contains => (Entity, Bool),
        Reduction::Sum | Reduction::Mean | Reduction::Most | Reduction::Least => (Number, Number),
        Reduction::Best => (Number, Entity),
        Reduction::Nearest => (Bool, Entity),
    }
}

/// One call, which goes through a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fold {
    kind: Reduction,
    /// False for a part of `centre`, which explanations do not show.
    is_written: bool,
    list: ListRead,
    /// The position of its second argument among the project's operands.
    operand: u32,
}

macro_rules! folds {
    ($($kind:ident: $name:literal, $usage:literal, $second:ident, $help:literal;)*) => {$(
        pub(crate) struct $kind;

        impl Function for $kind {
            const SCHEMA: Schema = Schema::in_order($name, $usage, &[LIST, $second], $help);

            fn bind(compiler: &mut Compiler, arguments: Vec<Typed>, span: Span) -> Option<Typed> {
                bind_fold(compiler, Reduction::$kind, arguments, span)
            }
        }
    )*};
}

folds! {
    Count: "count", "count(list)` or `count(list, test)", ONLY, "How many entities a list has, or how many pass";
    Any: "any", "any(list, test)", TEST, "Whether some entity passes";
    All: "all", "all(list, test)", TEST, "Whether no entity fails";
    Contains: "contains", "contains(list, entity)", ENTITY, "Whether the entity is in the list";
    Sum: "sum", "sum(list, x)", X, "The sum over the list";
    Mean: "mean", "mean(list, x)", X, "The mean over the list, or 0 if that is empty";
    Most: "most", "most(list, x)", X, "The highest number, or 0 if the list is empty";
    Least: "least", "least(list, x)", X, "The lowest number, or 0 if the list is empty";
    Best: "best", "best(list, score)", X, "The first entity with the highest score, or nothing";
    Nearest: "nearest", "nearest(list)` or `nearest(list, test)", ONLY, "The nearest other entity that passes, or nothing";
}

fn bind_fold(compiler: &mut Compiler, kind: Reduction, arguments: Vec<Typed>, span: Span) -> Option<Typed> {
    let (mut arguments, (takes, gives)) = (arguments.into_iter(), types_of(kind));
    let (list, second) = (arguments.next()?, arguments.next());
    if kind == Reduction::Count && second.is_none() {
        // A list's column holds its length.
        return Some(Typed::new(gives, compiler.scalar(list, ValueType::Entities)?, span));
    }
    let list = list_read(compiler, list);
    let second = second.map_or(Some(Formula::constant(1.0)), |second| compiler.scalar(second, takes));
    Some(Typed::new(gives, fold(compiler, kind, true, list?, second?, span)?, span))
}

fn fold(
    compiler: &mut Compiler,
    kind: Reduction,
    is_written: bool,
    list: ListRead,
    second: Formula,
    span: Span,
) -> Option<Formula> {
    let each = compiler.bounds(&second).union(Interval::exactly(0.0));
    // The length is kept as an operand only so that the summary covers whose list it is.
    let (operand, mut summary) = keep_operands(compiler, vec![second.clone(), Formula::read(list.length)], span)?;
    if kind != Reduction::Contains {
        let (inner, outer) = (compiler.summarize(&second), &compiler.slots.summaries[list.length.index()]);
        summary.mask = inner.mask.without(DirtyMask::IT) | outer.mask;
        summary.loops = outer.loops.max(inner.loops + 1);
    }
    if summary.loops > MOST_NESTED {
        let fault =
            Fault::error(span, format!("functions of lists nest more than {MOST_NESTED} deep, which is the limit"));
        return compiler.report(fault.help("`Set` a key to an inner result first"));
    }
    if kind == Reduction::Nearest {
        let keys = &compiler.project.keys;
        summary.mask |= keys[Project::POSITION].mask | keys[Project::SELF].mask | DirtyMask::ENTITIES;
    }
    let bounds = match kind {
        Reduction::Any | Reduction::All | Reduction::Contains => Interval::UNIT,
        Reduction::Count | Reduction::Best | Reduction::Nearest => Interval::new(0.0, f32::INFINITY),
        Reduction::Most | Reduction::Least => each,
        Reduction::Sum | Reduction::Mean => {
            Interval::new(if each.low < 0.0 { f32::NEG_INFINITY } else { 0.0 }, f32::INFINITY)
        }
    };
    let input = Fold { kind, is_written, list, operand };
    Some(Formula::read(compiler.slot(input.into(), Summary { bounds, ..summary })))
}

impl FeatureInput for Fold {
    fn read(self, reader: &mut Reader) -> f32 {
        let (members, outer) = (reader.members(self.list), reader.it);
        let result = self.kind.of(members, &mut Call { reader, operand: self.operand });
        reader.it = outer;
        result
    }

    fn anatomy(&mut self) -> Anatomy<'_> {
        Anatomy::Fold { reduction: self.kind, list: self.list, operand: self.operand }
    }

    fn describe(self, view: View) -> Option<(String, ValueType)> {
        self.is_written.then(|| (view.project.call_text(self.operand), types_of(self.kind).1))
    }
}

struct Call<'r, 'a> {
    reader: &'r mut Reader<'a>,
    operand: u32,
}

impl Members for Call<'_, '_> {
    fn argument(&mut self, it: Option<u32>) -> f32 {
        self.reader.it = it.unwrap_or(self.reader.it);
        self.reader.operand(self.operand)
    }

    fn distance(&self, entity: u32) -> Option<f32> {
        let view = self.reader.view;
        Some(view.world.entities.position(entity).filter(|_| entity != view.handle())?.distance(view.position()?))
    }
}

pub(crate) struct Centre;

impl Function for Centre {
    const SCHEMA: Schema = Schema::in_order(
        "centre",
        "centre(list)",
        &[LIST],
        "The mean of the positions of a list's entities, or nothing if none has one",
    );

    fn bind(compiler: &mut Compiler, mut arguments: Vec<Typed>, span: Span) -> Option<Typed> {
        let (list, it) = (list_read(compiler, arguments.pop()?)?, compiler.read_it(span));
        // Each part of a missing position is 0.
        let parts = compiler.convert(it, ValueType::Position)?.parts;
        let sums: Vec<_> = parts
            .into_iter()
            .map(|part| fold(compiler, Reduction::Sum, false, list, part, span))
            .collect::<Option<_>>()?;
        let exists = repeatable(compiler, sums[3].clone().binary(Binary::Greater, &Formula::constant(0.0)), span)?;
        Some(position_if(exists, |axis| sums[axis].clone().binary(Binary::Divide, &sums[3]), span))
    }
}
