//! The built-in functions of formulas.

use super::compiler::Compiler;
use super::slots::Summary;
use super::typing::{Context, Meaning, Typed};
use crate::definitions::{Input, Owner, Project};
use crate::formula::{Binary, FAR, Formula, Interval, Ternary, Unary, Watch};
use crate::source::{Fault, Origin, Span};
use crate::syntax::Name;
use crate::value::ValueType;

/// Each function's name, how it is written, and the least and most arguments that it takes.
const FUNCTIONS: &[(&str, &str, usize, usize)] = &[
    ("min", "min(a, b, …)", 2, usize::MAX),
    ("max", "max(a, b, …)", 2, usize::MAX),
    ("abs", "abs(x)", 1, 1),
    ("floor", "floor(x)", 1, 1),
    ("sqrt", "sqrt(x)", 1, 1),
    ("clamp", "clamp(x, low, high)", 3, 3),
    ("lerp", "lerp(a, b, t)", 3, 3),
    ("if", "if(test, a, b)", 3, 3),
    ("exists", "exists(key)", 1, 1),
    ("age", "age(key)", 1, 1),
    ("count", "count(list)", 1, 1),
    ("point", "point(x, y)", 2, 3),
    ("distance", "distance(a, b)", 1, 2),
    ("plan_cost", "plan_cost('goal')", 1, 1),
    ("route_cost", "route_cost('place')", 1, 1),
];

impl Compiler<'_> {
    /// `arguments` is `None` if one of them was faulty.
    pub(super) fn check_call(&mut self, name: &Name, arguments: Option<Vec<Typed>>) -> Option<Typed> {
        let builtin = FUNCTIONS.iter().find(|function| function.0 == name.text);
        let in_preset = self.project.sources.origin(name.span.file) == Origin::Preset;
        let is_curve = self.sections.get("curves").position(&name.text).is_some() && !(in_preset && builtin.is_some());
        let span = self.check_usage(name, is_curve, arguments.as_deref())?;
        if !is_curve {
            return self.check_builtin(name, arguments?, span);
        }
        let (curve, input) = (self.named_curve(name), self.scalar(arguments?.pop()?, ValueType::Number));
        Some(Typed::new(ValueType::Number, curve?.at(input?), span))
    }

    /// The span of a call, if there is such a function and it takes this many arguments.
    fn check_usage(&mut self, name: &Name, is_curve: bool, arguments: Option<&[Typed]>) -> Option<Span> {
        let usage = format!("{}(x)", name.text);
        let (usage, least, most) = match FUNCTIONS.iter().find(|function| function.0 == name.text) {
            _ if is_curve => (usage.as_str(), 1, 1),
            Some(&(_, usage, least, most)) => (usage, least, most),
            None => {
                let known = FUNCTIONS.iter().map(|function| function.0).chain(self.sections.get("curves").names());
                return self.unknown("function or curve", name, known);
            }
        };
        let arguments = arguments?;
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

    fn check_builtin(&mut self, name: &Name, mut arguments: Vec<Typed>, span: Span) -> Option<Typed> {
        let typed = match name.text.as_str() {
            "if" => self.check_if(arguments)?,
            "exists" => self.check_exists(arguments.pop()?)?,
            "age" => self.read_stamp(&arguments.pop()?, true)?,
            "count" => Typed::new(ValueType::Number, self.scalar(arguments.pop()?, ValueType::Entities)?, span),
            "distance" => self.check_distance(arguments, span)?,
            "plan_cost" => self.check_plan_cost(arguments.pop()?)?,
            "route_cost" => self.check_route_cost(arguments.pop()?)?,
            function => self.check_arithmetic(function, arguments, span)?,
        };
        Some(Typed { span, ..typed })
    }

    fn check_arithmetic(&mut self, function: &str, arguments: Vec<Typed>, span: Span) -> Option<Typed> {
        let numbers: Vec<_> = arguments.into_iter().map(|argument| self.scalar(argument, ValueType::Number)).collect();
        let mut rest: Vec<Formula> = numbers.into_iter().collect::<Option<_>>()?;
        if function == "point" {
            rest.resize(3, Formula::constant(0.0));
            rest.push(Formula::constant(1.0));
            return Some(Typed { value_type: ValueType::Position, parts: rest, span, meaning: Meaning::Computed });
        }
        let first = rest.remove(0);
        let formula = match function {
            "min" => rest.iter().fold(first, |least, next| least.binary(Binary::Min, next)),
            "max" => rest.iter().fold(first, |most, next| most.binary(Binary::Max, next)),
            "abs" => first.unary(Unary::Abs),
            "floor" => first.unary(Unary::Floor),
            "sqrt" => first.unary(Unary::Sqrt),
            "clamp" => first.ternary(Ternary::Clamp, &rest[0], &rest[1]),
            _ => first.ternary(Ternary::Lerp, &rest[0], &rest[1]),
        };
        Some(Typed::new(ValueType::Number, formula, span))
    }

    fn check_if(&mut self, arguments: Vec<Typed>) -> Option<Typed> {
        let [test, yes, no] = <[Typed; 3]>::try_from(arguments).ok()?;
        let either = |wanted| yes.value_type == wanted || no.value_type == wanted;
        let value_type = [ValueType::Position, ValueType::Number].into_iter().find(|&wanted| either(wanted));
        let value_type = value_type.unwrap_or(yes.value_type);
        let test = self.scalar(test, ValueType::Bool);
        let (yes, no) = (self.convert(yes, value_type), self.convert(no, value_type));
        let (test, yes, no) = (test?, yes?, no?);
        let parts =
            yes.parts.iter().zip(&no.parts).map(|(yes, no)| test.clone().ternary(Ternary::If, yes, no)).collect();
        Some(Typed { parts, meaning: Meaning::Computed, ..yes })
    }

    fn check_exists(&mut self, mut of: Typed) -> Option<Typed> {
        match of.value_type {
            ValueType::Position | ValueType::Entity | ValueType::Entities => {
                let exists = of.parts.pop()?.binary(Binary::NotEqual, &Formula::constant(0.0));
                Some(Typed::new(ValueType::Bool, exists, of.span))
            }
            _ => self.read_stamp(&of, false),
        }
    }

    /// How long ago a key was set, or whether it was. Only keys that are asked this keep the time.
    fn read_stamp(&mut self, of: &Typed, age: bool) -> Option<Typed> {
        let Meaning::Key(owner, key) = of.meaning else {
            let fault = Fault::error(of.span, "expected a blackboard key or a field");
            return self.report(fault.help("only something that is set has an age, and exists once it is"));
        };
        let watch = self.summarize(&of.parts[0]).watch;
        let of_entity = matches!(owner, Owner::Entity(_));
        let key = if of_entity { &mut self.project.fields[key] } else { &mut self.project.keys[key] };
        let stamps = &mut self.project.layouts[key.scope as usize].stamps;
        let stamp = *key.stamp.get_or_insert_with(|| std::mem::replace(stamps, *stamps + 1));
        Some(if age {
            let watch = watch | if of_entity { Watch::CLOCK } else { Watch::AGES };
            Typed::new(ValueType::Number, self.input(Input::Age(owner, stamp), watch, Interval::new(0.0, FAR)), of.span)
        } else {
            Typed::new(ValueType::Bool, self.input(Input::WasSet(owner, stamp), watch, Interval::UNIT), of.span)
        })
    }

    /// With one argument, the distance from the agent.
    fn check_distance(&mut self, mut arguments: Vec<Typed>, span: Span) -> Option<Typed> {
        let to = self.convert(arguments.pop()?, ValueType::Position);
        let from = arguments.pop().or_else(|| self.read_key(Project::POSITION, span))?;
        let (from, to) = (self.convert(from, ValueType::Position)?.parts, to?.parts);
        let square = |axis: usize| from[axis].clone().binary(Binary::Subtract, &to[axis]).unary(Unary::Square);
        let length = square(0).binary(Binary::Add, &square(1)).binary(Binary::Add, &square(2)).unary(Unary::Sqrt);
        let both_exist = from[3].clone().binary(Binary::And, &to[3]);
        Some(Typed::new(ValueType::Number, both_exist.ternary(Ternary::If, &length, &Formula::constant(FAR)), span))
    }

    fn check_plan_cost(&mut self, goal: Typed) -> Option<Typed> {
        let Meaning::Quoted(text) = goal.meaning else {
            return self.error(goal.span, "expected a goal's name in single quotes, as in `plan_cost('rich')`");
        };
        let index = self.refer("goals", "goal", &Name { text, span: goal.span })?;
        let cost = self.input(Input::PlanCost(index), Watch::SEARCH, Interval::new(0.0, f32::INFINITY));
        Some(Typed::new(ValueType::Number, cost, goal.span))
    }

    fn check_route_cost(&mut self, to: Typed) -> Option<Typed> {
        let span = to.span;
        let to = self.convert(to, ValueType::Position)?;
        let to = self.value_expr(to, &Context::DECISION);
        if to.watch().overlaps(Watch::SEARCH | Watch::CELL | Watch::ARGUMENTS) {
            return self.error(span, "`route_cost` takes a place, a position or an entity that needs no search itself");
        }
        let summary = Summary::leaf(to.watch() | Watch::SEARCH, Interval::new(0.0, f32::INFINITY));
        let same =
            |other: &crate::formula::ValueExpr| other.parts.iter().zip(&to.parts).all(|(a, b)| a.formula == b.formula);
        let index = self.project.routes.iter().position(same).unwrap_or(self.project.routes.len());
        if index == self.project.routes.len() {
            self.project.routes.push(to);
        }
        Some(Typed::new(ValueType::Number, Formula::read(self.slot(Input::RouteCost(index as u32), summary)), span))
    }
}
