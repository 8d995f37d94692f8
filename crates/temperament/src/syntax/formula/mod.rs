//! Parses a formula's text to a flat list of terms in postfix order.
//!
//! This is the shunting-yard algorithm: operators wait on an explicit stack, so no formula causes recursion.

mod source_map;
#[cfg(test)]
mod tests;
mod token;

use crate::formula::{Binary, Unary};
use crate::source::{Fault, Limits, Sources, Span};
use source_map::SourceMap;
use token::{Token, Tokens};

#[derive(Debug, Clone)]
pub(crate) struct Term {
    /// Of the token itself; for a call or a field, of its name.
    pub span: Span,
    pub kind: TermKind,
}

#[derive(Debug, Clone)]
pub(crate) enum TermKind {
    Number(f32),
    Bool(bool),
    Text(String),
    Name(String),
    /// `$line`, without the `$`.
    Parameter(String),
    /// `.health`, applied to the operand before it.
    Field(String),
    /// `Negate` or `Not`.
    Unary(Unary),
    Binary(Binary),
    Call {
        name: String,
        arguments: usize,
    },
}

/// Parses `text`, the value of the RON string that stands at `literal`.
pub(crate) fn parse_formula(text: &str, literal: Span, sources: &Sources, limits: &Limits) -> Result<Vec<Term>, Fault> {
    if text.trim().is_empty() {
        return Err(
            Fault::error(literal, "this formula is empty").help("write a formula; empty text is written \"''\"")
        );
    }
    let source_map = SourceMap::new(text, literal, sources.slice(literal));
    let mut parser = Parser {
        tokens: Tokens::new(text, &source_map),
        sources,
        most_depth: limits.depth,
        terms: Vec::new(),
        waiting: Vec::new(),
        groups: Vec::new(),
        chained: 0,
    };
    loop {
        parser.operand()?;
        if !parser.operator()? {
            return Ok(parser.terms);
        }
    }
}

/// How tightly an operator holds its operands, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Negate,
    Power,
}

impl Precedence {
    fn of(operator: Binary) -> Self {
        match operator {
            Binary::Or => Self::Or,
            Binary::And => Self::And,
            Binary::Add | Binary::Subtract => Self::Sum,
            Binary::Multiply | Binary::Divide | Binary::Remainder => Self::Product,
            Binary::Power => Self::Power,
            _ => Self::Comparison,
        }
    }

    /// Whether a run of these nests to the right, as `- - x` and `a ^ b ^ c` do.
    fn is_right_associative(self) -> bool {
        matches!(self, Self::Not | Self::Negate | Self::Power)
    }
}

/// An open parenthesis.
struct Group {
    opener: Span,
    /// The call that it belongs to, with the arguments begun so far.
    call: Option<Term>,
    /// How many operators were waiting outside it.
    outside: usize,
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    sources: &'a Sources,
    most_depth: usize,
    terms: Vec<Term>,
    /// Operators whose right operand is not complete yet.
    waiting: Vec<(Precedence, Term)>,
    groups: Vec<Group>,
    /// How many operators in `waiting` are right-associative. Each nests the formula one level deeper.
    chained: usize,
}

impl Parser<'_> {
    /// Reads prefix operators and opening parentheses, up to and including one value.
    fn operand(&mut self) -> Result<(), Fault> {
        loop {
            let before = self.tokens.last_span();
            let (token, span) = self.tokens.next()?;
            let kind = match token {
                Token::Binary(Binary::Add) if self.tokens.next_starts_with(|c| c.is_ascii_digit() || c == '.') => {
                    continue;
                }
                Token::Binary(Binary::Subtract) => {
                    self.push_operator(Precedence::Negate, TermKind::Unary(Unary::Negate), span)?;
                    continue;
                }
                Token::Not => {
                    self.push_operator(Precedence::Not, TermKind::Unary(Unary::Not), span)?;
                    continue;
                }
                Token::Open => {
                    self.open(span, None)?;
                    continue;
                }
                Token::Name(name) if self.is_miscased_keyword(name) => return Err(miscased(name, span)),
                Token::Name(name) if self.tokens.next_starts_with(|c| c == '(') => {
                    let (_, opener) = self.tokens.next()?;
                    let name = name.to_owned();
                    if !self.tokens.next_starts_with(|c| c == ')') {
                        self.open(opener, Some(Term { span, kind: TermKind::Call { name, arguments: 1 } }))?;
                        continue;
                    }
                    self.tokens.next()?;
                    TermKind::Call { name, arguments: 0 }
                }
                Token::Name(name) => TermKind::Name(name.to_owned()),
                Token::Parameter(name) => TermKind::Parameter(name.to_owned()),
                Token::Number(number) => TermKind::Number(number),
                Token::Bool(value) => TermKind::Bool(value),
                Token::Text(inside) => TermKind::Text(inside.replace("''", "'")),
                Token::End => return Err(self.missing_value("after", before)),
                Token::Binary(_) | Token::Close | Token::Comma | Token::Dot => {
                    return Err(self.missing_value("before", span));
                }
            };
            self.terms.push(Term { span, kind });
            return Ok(());
        }
    }

    /// Reads fields and closing parentheses, up to and including one binary operator or comma. False at the end.
    fn operator(&mut self) -> Result<bool, Fault> {
        loop {
            let before = self.tokens.last_span();
            let (token, span) = self.tokens.next()?;
            match token {
                Token::Dot => {
                    let (name, span) = self.tokens.field(span)?;
                    self.terms.push(Term { span, kind: TermKind::Field(name.to_owned()) });
                }
                Token::Binary(Binary::Remainder) if self.is_percentage(before, span) => {
                    let help = "write a share as a fraction: `0.5` for 50%; for a remainder write `7 % 3`";
                    return Err(Fault::error(span, "formulas have no percentages").help(help));
                }
                Token::Binary(operator) => return self.binary(operator, span).map(|()| true),
                Token::Comma => return self.comma(before, span).map(|()| true),
                Token::Close => {
                    self.pop_all_operators();
                    let unopened = || Fault::error(span, "this `)` closes nothing").help("remove it, or add a `(`");
                    self.terms.extend(self.groups.pop().ok_or_else(unopened)?.call);
                }
                Token::End => {
                    self.pop_all_operators();
                    let Some(group) = self.groups.last() else { return Ok(false) };
                    return Err(
                        Fault::error(group.opener, "this `(` is never closed").help("add the `)` that closes it")
                    );
                }
                Token::Name(name) if name.eq_ignore_ascii_case("and") || name.eq_ignore_ascii_case("or") => {
                    return Err(miscased(name, span));
                }
                _ if before.end == span.start && self.sources.slice(before).ends_with('\'') => {
                    let help = "a quote inside text is doubled: 'don''t'";
                    return Err(Fault::error(span, "the text ends at the quote before this").help(help));
                }
                _ => {
                    let message = format!("an operator is missing before `{}`", self.sources.slice(span));
                    let help =
                        "join values with an operator such as `*` or `and`; text goes in single quotes: 'like this'";
                    return Err(Fault::error(span, message).help(help));
                }
            }
        }
    }

    /// Whether a `%` ends a number, as in `50% - fear`, which must not be read as `50 % -fear`.
    fn is_percentage(&self, before: Span, sign: Span) -> bool {
        let ends_a_number = before.end == sign.start
            && matches!(self.terms.last(), Some(Term { span, kind: TermKind::Number(_) }) if *span == before);
        let value_follows = || match self.tokens.clone().next() {
            Ok((Token::Binary(Binary::Subtract), minus)) => minus.start == sign.end,
            Ok((Token::Binary(_) | Token::Close | Token::Comma | Token::End, _)) => false,
            _ => true,
        };
        ends_a_number && !value_follows()
    }

    /// Whether a name is a keyword in the wrong case. `True` and `False` always are; `Not` only if a value follows it.
    fn is_miscased_keyword(&self, name: &str) -> bool {
        let value_follows = || {
            matches!(
                self.tokens.clone().next(),
                Ok((Token::Name(_) | Token::Parameter(_) | Token::Bool(_) | Token::Open, _))
            )
        };
        name.eq_ignore_ascii_case("true")
            || name.eq_ignore_ascii_case("false")
            || name.eq_ignore_ascii_case("not") && value_follows()
    }

    fn missing_value(&self, side: &str, span: Span) -> Fault {
        Fault::error(span, format!("a value is missing {side} `{}`", self.sources.slice(span)))
            .help("add a number or a name; text goes in single quotes: 'like this'")
    }

    fn binary(&mut self, operator: Binary, span: Span) -> Result<(), Fault> {
        let precedence = Precedence::of(operator);
        // Nothing binds tighter than `^`, and it groups to the right.
        while let Some(released) = self.pop_operator(|waiting| waiting >= precedence && precedence != Precedence::Power)
        {
            if released == Precedence::Comparison && precedence == Precedence::Comparison {
                let help = "write `a < b and b < c` instead of `a < b < c`";
                return Err(Fault::error(span, "comparisons cannot be chained").help(help));
            }
        }
        self.push_operator(precedence, TermKind::Binary(operator), span)
    }

    fn comma(&mut self, before: Span, span: Span) -> Result<(), Fault> {
        self.pop_all_operators();
        if let Some(Group { call: Some(Term { kind: TermKind::Call { arguments, .. }, .. }), .. }) =
            self.groups.last_mut()
        {
            *arguments += 1;
            return Ok(());
        }
        let whole = self.sources.slice(before);
        Err(match self.tokens.next() {
            Ok((Token::Number(_), after)) if after.start == span.end && whole.bytes().all(|b| b.is_ascii_digit()) => {
                let rest = self.sources.slice(after);
                Fault::error(before.to(after), "a number has a decimal point, not a decimal comma")
                    .help(format!("write `{whole}.{rest}`; a position is `point({whole}, {rest})`"))
            }
            _ => Fault::error(span, "a comma belongs only between the arguments of a function")
                .help("join conditions with `and`; text goes in single quotes: 'like, this'"),
        })
    }

    fn open(&mut self, opener: Span, call: Option<Term>) -> Result<(), Fault> {
        self.groups.push(Group { opener, call, outside: self.waiting.len() });
        self.check_depth(self.groups.len(), opener)
    }

    fn push_operator(&mut self, precedence: Precedence, kind: TermKind, span: Span) -> Result<(), Fault> {
        self.waiting.push((precedence, Term { span, kind }));
        self.chained += usize::from(precedence.is_right_associative());
        self.check_depth(self.chained, span)
    }

    fn check_depth(&self, depth: usize, span: Span) -> Result<(), Fault> {
        if depth <= self.most_depth {
            return Ok(());
        }
        let message = format!("this formula is nested too deeply: the limit on depth is {}", self.most_depth);
        Err(Fault::error(span, message).help("move parts of it into `values`, or raise `Limits::depth`"))
    }

    /// Moves the latest operator of the innermost group to the output, if `ready` says so.
    fn pop_operator(&mut self, ready: impl Fn(Precedence) -> bool) -> Option<Precedence> {
        let in_group = self.waiting.len() > self.groups.last().map_or(0, |group| group.outside);
        let (precedence, term) = self.waiting.pop_if(|(precedence, _)| in_group && ready(*precedence))?;
        self.chained -= usize::from(precedence.is_right_associative());
        self.terms.push(term);
        Some(precedence)
    }

    fn pop_all_operators(&mut self) {
        while self.pop_operator(|_| true).is_some() {}
    }
}

fn miscased(word: &str, span: Span) -> Fault {
    Fault::error(span, format!("`{word}` is written in lower case")).help(format!("write `{}`", word.to_lowercase()))
}
