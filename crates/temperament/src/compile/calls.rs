//! Calls in formulas: finding the function or the curve, and counting the arguments.

use super::compiler::Compiler;
use super::hooks::{FunctionEntry, Loading};
use super::typed::Typed;
use crate::definitions::{Catalog, ResponseCurve};
use crate::schema::Schema;
use crate::source::{Fault, Origin, Span};
use crate::syntax::Name;
use crate::value::ValueType;

/// The functions that there are.
pub(crate) trait FunctionCatalog {
    const FUNCTIONS: &[FunctionEntry];
}

/// Those of the core, and then those of each system.
pub(crate) fn all_functions() -> impl Iterator<Item = &'static FunctionEntry> {
    Catalog::FUNCTIONS.iter().chain(Catalog::functions())
}

impl Compiler<'_> {
    /// `arguments` is `None` if one of them was faulty.
    pub(crate) fn check_call(&mut self, name: &Name, arguments: Option<Vec<Typed>>) -> Option<Typed> {
        let builtin = self.find_function(name)?;
        let arguments = arguments?;
        let span = self.check_usage(name, builtin.map(|function| &function.schema), &arguments)?;
        if let Some(function) = builtin {
            return (function.bind)(self, arguments, span);
        }
        // Curves nest through this, so it keeps its frame small.
        let curve = self.named_curve(name);
        self.curve_call(curve, arguments, span)
    }

    /// `Some(None)` for a curve of the project.
    fn find_function(&mut self, name: &Name) -> Option<Option<&'static FunctionEntry>> {
        let builtin = all_functions().find(|function| function.schema.name == name.text);
        let in_preset = self.project.sources.origin(name.span.file) == Origin::Preset;
        let is_curve = self.sections.get("curves").position(&name.text).is_some() && !(in_preset && builtin.is_some());
        if builtin.is_none() && !is_curve {
            let functions = all_functions().map(|function| function.schema.name);
            return self.unknown("function or curve", name, functions.chain(self.sections.get("curves").names()));
        }
        Some(builtin.filter(|_| !is_curve))
    }

    fn curve_call(&mut self, curve: Option<ResponseCurve>, mut arguments: Vec<Typed>, span: Span) -> Option<Typed> {
        let input = self.scalar(arguments.pop()?, ValueType::Number);
        Some(Typed::new(ValueType::Number, curve?.at(input?), span))
    }

    /// The span of a call, if it has the right number of arguments. Without a schema it is a curve's.
    fn check_usage(&mut self, name: &Name, schema: Option<&Schema>, arguments: &[Typed]) -> Option<Span> {
        let usage = schema.and_then(Schema::usage).map_or_else(|| format!("{}(x)", name.text), str::to_owned);
        let (least, most) = schema.map_or((1, 1), |schema| schema.arity().into_inner());
        let end = arguments.last().map_or(name.span.end, |last| last.span.end.max(name.span.end));
        let span = Span { end, ..name.span };
        let comma = self.decimal_comma(arguments).filter(|_| arguments.len() > least);
        if !(least..=most).contains(&arguments.len()) {
            let fault = Fault::error(span, format!("this is written `{usage}`"));
            return self.report(comma.into_iter().fold(fault, |fault, (_, help)| fault.help(help)));
        }
        if let Some((pair, help)) = comma.filter(|_| most == usize::MAX) {
            self.faults.push(Fault::warning(pair, "these count as two numbers").help(help));
        }
        Some(span)
    }

    /// Two arguments that may be one number with a decimal comma, and what to do about it.
    fn decimal_comma(&self, arguments: &[Typed]) -> Option<(Span, String)> {
        arguments.windows(2).find_map(|pair| {
            let (left, right) = (pair[0].span, pair[1].span);
            if left.file != right.file || left.end + 1 != right.start {
                return None;
            }
            let [before, after] = [left, right].map(|span| self.project.sources.slice(span));
            let whole = before.rsplit(|letter: char| !(letter.is_alphanumeric() || "_.".contains(letter))).next()?;
            let fraction = after.split(|letter: char| !(letter.is_alphanumeric() || letter == '.')).next()?;
            let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
            (is_digits(whole) && is_digits(fraction)).then(|| {
                let span =
                    Span { start: left.end - whole.len() as u32, end: right.start + fraction.len() as u32, ..left };
                (span, format!("for one number write `{whole}.{fraction}`, and for two put a space after the comma"))
            })
        })
    }
}
