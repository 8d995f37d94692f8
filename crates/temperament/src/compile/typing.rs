//! Checking a formula's types and compiling it.

use super::compared::note_operands;
use super::compiler::{Compiler, unknown};
use super::shown::QUALIFIERS;
use super::slots::MAX_OPERATIONS;
use super::typed::{Context, Meaning, Typed};
use super::vectors::{combine, gives_position};
use crate::definitions::{Owner, Project};
use crate::formula::{Binary, DirtyMask, Expr, Formula, Unary, ValueExpr};
use crate::source::{Fault, Origin, Span};
use crate::syntax::{Kind, Name, Node, Term, TermKind, is_name, parse_formula};
use crate::value::ValueType;

/// Each letter of a formula can be a token and a term.
const BYTES_TO_PARSE_A_LETTER: usize = 64;

impl<'a> Compiler<'a> {
    /// A plain value or a formula, of any type.
    pub(crate) fn typed(&mut self, node: &'a Node, context: &Context) -> Option<Typed> {
        self.operations += 1;
        self.spend(32, node.span)?;
        let Kind::Text(text) = &node.kind else { return self.typed_literal(node) };
        let terms = self.terms(text, node.span)?;
        self.formulas.note_terms(node.span, &terms);
        let typed = self.check_terms(&terms, node.span, context)?;
        let written_out: usize = typed.parts.iter().map(|part| part.ops().len()).sum();
        self.operations += written_out.saturating_sub(terms.len());
        self.check_context(&typed, context)?;
        Some(Typed { span: node.span, ..typed })
    }

    fn typed_literal(&mut self, node: &'a Node) -> Option<Typed> {
        self.formulas.note_literal(node);
        let (value_type, parts) = match &node.kind {
            Kind::Number(_) => (ValueType::Number, self.literal(node, ValueType::Number)?),
            Kind::Bool(_) => (ValueType::Bool, self.literal(node, ValueType::Bool)?),
            Kind::Record { name: None, .. } => (ValueType::Position, self.point(node)?.to_parts()),
            _ => return self.expected(node, "a number, `true`, `false` or a formula in quotes"),
        };
        Some(Typed::constant(value_type, parts, node.span))
    }

    fn terms(&mut self, text: &str, span: Span) -> Option<Vec<Term>> {
        self.spend(text.len(), span)?;
        self.memory.find_room(text.len(), BYTES_TO_PARSE_A_LETTER, span)?;
        let terms = parse_formula(text, span, &self.project.sources, &self.limits);
        terms.inspect(|terms| self.operations += terms.len()).map_or_else(|fault| self.report(fault), Some)
    }

    /// Like `typed`, where an unknown word may be a text that lacks its quotes.
    pub(crate) fn maybe_text(&mut self, node: &'a Node, context: &Context) -> Option<Typed> {
        let (known_faults, typed) = (self.faults.len(), self.typed(node, context));
        if let (Kind::Text(word), [fault]) = (&node.kind, &mut self.faults[known_faults..])
            && is_name(word)
        {
            fault.help.get_or_insert_with(|| format!("a text goes in single quotes, as in `\"'{word}'\"`"));
        }
        typed
    }

    pub(super) fn check_context(&mut self, typed: &Typed, context: &Context) -> Option<()> {
        let mask = typed.parts.iter().fold(DirtyMask::NOTHING, |mask, part| mask | self.summarize(part).mask);
        if mask.overlaps(DirtyMask::TARGET) && !context.has_target {
            let fault = Fault::error(typed.span, "this reads `target`, but nothing has a target here");
            return self.report(fault.help("a tactic or an action gets one from its `targets` field"));
        }
        if mask.overlaps(DirtyMask::IT) && !context.has_it {
            let fault = Fault::error(typed.span, "this reads `it`, which means nothing here");
            return self.report(fault.help("`it` is each entity of a list in turn, as in `any(foes, it.armed)`"));
        }
        if mask.overlaps(DirtyMask::ARGUMENTS) && context.scores_cells {
            let fault = Fault::error(typed.span, "`random` is drawn once for a node, and not for each cell");
            return self
                .report(fault.help("`Set` a key to a random point first, and score cells by their distance from it"));
        }
        if let Some(reason) = context.no_searches.filter(|_| mask.overlaps(DirtyMask::SEARCH)) {
            return self
                .error(typed.span, format!("`plan_cost` and `route_cost` cannot be used here, because {reason}"));
        }
        Some(())
    }

    fn check_terms(&mut self, terms: &[Term], whole: Span, context: &Context) -> Option<Typed> {
        // A faulty operand is `None`, so that the rest is still checked but nothing is reported twice.
        let mut stack: Vec<Option<Typed>> = Vec::new();
        let mut terms = terms.iter().peekable();
        let mut operations = 0;
        while let Some(&Term { span, ref kind }) = terms.next() {
            let name = |text: &String| Name { text: text.clone(), span };
            let size = |typed: &Option<Typed>| {
                typed.iter().flat_map(|typed| &typed.parts).map(|part| part.ops().len()).sum::<usize>()
            };
            let taken = match kind {
                TermKind::Field(_) | TermKind::Unary(_) => 1,
                TermKind::Binary(_) => 2,
                TermKind::Call { arguments, .. } => *arguments,
                _ => 0,
            };
            let operands = stack.split_off(stack.len().checked_sub(taken)?);
            let consumed = operands.iter().map(size).sum::<usize>();
            operations -= consumed;
            let operands: Option<Vec<Typed>> = operands.into_iter().collect();
            if let (TermKind::Binary(operator), Some(sides)) = (kind, &operands) {
                note_operands(self, *operator, sides, context);
            }
            let result = match kind {
                TermKind::Number(number) => Some(Typed::new(ValueType::Number, Formula::constant(*number), span)),
                TermKind::Bool(holds) => {
                    Some(Typed::new(ValueType::Bool, Formula::constant(u8::from(*holds).into()), span))
                }
                TermKind::Text(text) => {
                    let typed = Typed::new(ValueType::Text, Formula::constant(self.text_handle(text)), span);
                    Some(Typed { meaning: Meaning::Quoted(text.clone()), ..typed })
                }
                TermKind::Name(text) => self.read_dotted_name(&name(text), &mut terms, context),
                TermKind::Parameter(text) => self.read_binding(&name(text), context),
                TermKind::Field(text) => {
                    let name = self.member_name(name(text), &mut terms);
                    operands.and_then(|mut of| self.read_field(of.pop()?, &name))
                }
                TermKind::Unary(operator) => operands.and_then(|mut of| self.check_unary(*operator, of.pop()?, span)),
                TermKind::Binary(operator) => operands.and_then(|of| self.check_binary(*operator, of, span, context)),
                TermKind::Call { name: text, .. } => self.check_call(&name(text), operands),
            };
            operations += size(&result);
            if operations > MAX_OPERATIONS {
                self.operations += operations;
                return self.too_large(whole);
            }
            self.memory.spend_each(size(&result).saturating_sub(consumed), Formula::BYTES_PER_OPERATION, whole)?;
            stack.push(result);
        }
        stack.pop()?
    }

    /// Takes `emotion.fear` after an entity as one name, unless a field is called `emotion`.
    fn member_name(&self, name: Name, terms: &mut std::iter::Peekable<std::slice::Iter<Term>>) -> Name {
        let qualifies = QUALIFIERS.contains(&name.text.as_str()) && self.project.fields.find(&name.text).is_none();
        match terms.next_if(|term| qualifies && matches!(term.kind, TermKind::Field(_))) {
            Some(Term { span, kind: TermKind::Field(own) }) => {
                Name { text: format!("{}.{own}", name.text), span: name.span.to(*span) }
            }
            _ => name,
        }
    }

    /// Reads `world.hour` as one name if there is such a name, and leaves `enemy.health` to be read as a field.
    fn read_dotted_name(
        &mut self,
        name: &Name,
        terms: &mut std::iter::Peekable<std::slice::Iter<Term>>,
        context: &Context,
    ) -> Option<Typed> {
        if let Some(Term { span, kind: TermKind::Field(field) }) = terms.peek() {
            let dotted = Name { text: format!("{}.{field}", name.text), span: Span { end: span.end, ..name.span } };
            let head_is_a_name =
                self.find_key(name).is_some_and(|key| self.project.keys[key].value_type == ValueType::Entity);
            // A preset's dotted names are its own, whatever a project calls its entities.
            let is_stock =
                self.project.sources.origin(name.span.file) == Origin::Preset && self.find_key(&dotted).is_some();
            if (!head_is_a_name || is_stock)
                && let Some(found) = self.try_read_name(&dotted, context)
            {
                terms.next();
                return found;
            }
            if self.try_read_name(name, context).is_none() {
                terms.next();
                let is_prefix = !self.is_swamped()
                    && self
                        .project
                        .keys
                        .names()
                        .any(|key| key.split_once('.').is_some_and(|(head, _)| head == name.text));
                return self.read_name(if is_prefix { &dotted } else { name }, context);
            }
        }
        self.read_name(name, context)
    }

    pub(crate) fn read_binding(&mut self, name: &Name, context: &Context) -> Option<Typed> {
        let bindings = context.bindings.filter(|bindings| bindings.unused || !bindings.chain.is_empty());
        let Some(bindings) = bindings else {
            return self
                .error(name.span, format!("`${}` is a subtree's parameter, but this is not in a subtree", name.text));
        };
        if let Some((given, argument)) = bindings.arguments.get(&name.text) {
            bindings.read.borrow_mut().insert(*given);
            let mut parts = argument.iter().flat_map(|argument| &argument.parts);
            if bindings.hides_target.get() && parts.any(|part| self.summarize(part).mask.overlaps(DirtyMask::TARGET)) {
                let message = format!("`${}` reads `target`, which this `ForEach` has replaced", name.text);
                let fault = Fault::error(name.span, message).also(*given, "given here");
                return self.report(fault.help("`Set` a key to it before the `ForEach`, and read that key here"));
            }
            self.project.passed.extend(argument.as_ref().map(|argument| (name.span, argument.span)));
            return argument.clone().map(|argument| Typed { span: name.span, ..argument });
        }
        if let Some(&given) = bindings.nodes.get(&name.text) {
            bindings.read.borrow_mut().insert(given);
            let fault = Fault::error(name.span, format!("`${}` is given a node, but a formula reads it", name.text));
            return self.report(fault.also(given, "given here").help(format!("`Tree(\"${}\")` runs it", name.text)));
        }
        let last = bindings.chain.last().filter(|_| !bindings.unused)?;
        let chain: Vec<_> = bindings.chain.iter().map(|link| link.text.as_str()).collect();
        let fault =
            Fault::error(name.span, format!("nothing gives `${}` a value in {}", name.text, chain.join(" -> ")));
        let help = format!("pass it, as in `Tree(\"{}\", {{\"{}\": …}})`", last.text, name.text);
        self.report(fault.also(last.span, "used here").help(help))
    }

    fn check_unary(&mut self, operator: Unary, operand: Typed, span: Span) -> Option<Typed> {
        let value_type = if operator == Unary::Not { ValueType::Bool } else { ValueType::Number };
        let span = Span { end: operand.span.end.max(span.end), ..span };
        Some(Typed::new(value_type, self.scalar(operand, value_type)?.unary(operator), span))
    }

    fn check_binary(&mut self, operator: Binary, operands: Vec<Typed>, sign: Span, context: &Context) -> Option<Typed> {
        use ValueType::{Bool, Entity, Number, Text};
        let [left, right] = <[Typed; 2]>::try_from(operands).ok()?;
        let span = Span { start: left.span.start.min(sign.start), end: right.span.end.max(sign.end), ..sign };
        if gives_position(operator, left.value_type, right.value_type) {
            return combine(self, operator, left, right, span);
        }
        let (operand_type, result_type) = match operator {
            Binary::And | Binary::Or => (Bool, Bool),
            Binary::Equal | Binary::NotEqual if matches!(left.value_type, Text | Entity) => (left.value_type, Bool),
            Binary::Equal | Binary::NotEqual if left.value_type == ValueType::Position => {
                return self
                    .report(Fault::error(span, "positions cannot be compared").help("use `distance(a, b) < 1`"));
            }
            Binary::Equal
            | Binary::NotEqual
            | Binary::Less
            | Binary::LessOrEqual
            | Binary::Greater
            | Binary::GreaterOrEqual => (Number, Bool),
            _ => (Number, Number),
        };
        let (left, right) = (self.scalar(left, operand_type), self.scalar(right, operand_type));
        let apply = if context.keeps_comparisons && result_type == Bool { Formula::unfolded } else { Formula::binary };
        Some(Typed::new(result_type, apply(left?, operator, &right?), span))
    }

    pub(crate) fn scalar(&mut self, typed: Typed, wanted: ValueType) -> Option<Formula> {
        Some(self.convert(typed, wanted)?.parts.swap_remove(0))
    }

    /// A condition counts as a number, and an entity or the name of a place as a position.
    pub(crate) fn convert(&mut self, typed: Typed, wanted: ValueType) -> Option<Typed> {
        let span = typed.span;
        match (typed.value_type, wanted, &typed.meaning) {
            (found, _, _) if found == wanted => Some(typed),
            (ValueType::Bool, ValueType::Number, _) => Some(Typed { value_type: wanted, ..typed }),
            (ValueType::Entity, ValueType::Position, Meaning::Key(Owner::Agent, Project::SELF)) => {
                self.read_key(Project::POSITION, span)
            }
            (ValueType::Entity, ValueType::Position, _) => {
                self.read_field(typed, &Name { text: "position".into(), span })
            }
            (_, ValueType::Position, Meaning::Quoted(text)) => match self.project.places.find(text) {
                Some(place) => Some(self.read_place(place, span)),
                None => {
                    let name = Name { text: text.clone(), span };
                    self.report(unknown("place", &name, self.project.places.names()))
                }
            },
            (found, _, _) => {
                let fault = Fault::error(span, format!("expected {wanted}, but this is {found}"));
                self.report(match (found, wanted) {
                    (ValueType::Number, ValueType::Bool) => fault.help("compare it with something, as in `… > 0`"),
                    (ValueType::Entities, ValueType::Number) => fault.help("`count(…)` gives the length of a list"),
                    (_, ValueType::Bool) => fault.help("`exists(…)` tells whether it is set"),
                    _ => fault,
                })
            }
        }
    }

    pub(crate) fn expr(&mut self, formula: Formula, span: Span, context: &Context) -> Expr {
        if context.decisive { self.decisive_expr(formula, span) } else { self.plain_expr(formula, span) }
    }

    pub(crate) fn value_expr(&mut self, typed: Typed, context: &Context) -> ValueExpr {
        let parts = typed.parts.into_iter().map(|part| self.expr(part, typed.span, context)).collect();
        ValueExpr { value_type: typed.value_type, parts }
    }

    /// A formula of a given type, or of any type but a list.
    pub(crate) fn value(&mut self, node: &'a Node, wanted: Option<ValueType>, context: &Context) -> Option<ValueExpr> {
        let typed =
            if wanted == Some(ValueType::Text) { self.maybe_text(node, context) } else { self.typed(node, context) }?;
        let wanted = wanted.unwrap_or(typed.value_type);
        if wanted == ValueType::Entities {
            return self.error(node.span, "a whole list cannot stand here; `count(…)` gives its length");
        }
        let typed = self.convert(typed, wanted)?;
        Some(self.value_expr(Typed { span: node.span, ..typed }, context))
    }

    pub(crate) fn number_formula(&mut self, node: &'a Node, context: &Context) -> Option<Formula> {
        let typed = self.typed(node, context)?;
        self.scalar(typed, ValueType::Number)
    }

    /// After a fault this and the next give a stand-in, so that the rest is still checked.
    pub(crate) fn number(&mut self, node: &'a Node, context: &Context) -> Expr {
        self.scalar_expr(node, ValueType::Number, context)
    }

    pub(crate) fn condition(&mut self, node: &'a Node, context: &Context) -> Expr {
        self.scalar_expr(node, ValueType::Bool, context)
    }

    pub(crate) fn scalar_expr(&mut self, node: &'a Node, wanted: ValueType, context: &Context) -> Expr {
        self.value(node, Some(wanted), context).map_or(Expr::constant(1.0), |mut value| value.parts.swap_remove(0))
    }

    /// A number that is an error where it is a constant outside `low..=high`.
    pub(crate) fn number_within(&mut self, node: &'a Node, what: &str, low: f32, high: f32, context: &Context) -> Expr {
        let expr = self.number(node, context);
        if let Some(value) =
            expr.formula.as_constant().filter(|value| expr.span == node.span && !(low..=high).contains(value))
        {
            let rule = match (low, high) {
                _ if !value.is_finite() => "must be a finite number".to_owned(),
                (0.0, f32::MAX) => "cannot be negative".to_owned(),
                (f32::MIN_POSITIVE, f32::MAX) => "must be above 0".to_owned(),
                (_, f32::MAX) => format!("must be at least {low}"),
                _ => format!("must be from {low} to {high}"),
            };
            self.error::<()>(node.span, format!("{what} {rule}, but this is {value}"));
        }
        expr
    }

    /// A count, which is an error where it is a constant with a fraction. A formula's result is rounded.
    pub(crate) fn whole(&mut self, count: Expr) -> Expr {
        if let Some(value) = count.formula.as_constant().filter(|value| value.fract() > 0.0) {
            self.error::<()>(count.span, format!("a count must be a whole number, but this is {value}"));
        }
        count
    }

    pub(crate) fn not_negative(&mut self, node: &'a Node, what: &str, context: &Context) -> Expr {
        self.number_within(node, what, 0.0, f32::MAX, context)
    }
}
