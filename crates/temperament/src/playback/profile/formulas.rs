//! Counting and timing the reads of each formula.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hint::black_box;
use std::time::Duration;

use crate::definitions::Project;
use crate::exec::FormulaRead;
use crate::formula::Expr;
use crate::source::{Location, Span};
use crate::store::{Reader, View};
use crate::value::TacticIndex;

/// A formula is timed at so many of its reads, and each time this often, since one read is shorter than a clock's tick.
const TIMINGS: usize = 15;
const REPEATS: u32 = 32;

/// What one formula costs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FormulaCost {
    /// As it is written, followed by what is passed for any `$parameter` in it.
    pub formula: String,
    /// Where it is written.
    pub location: Location,
    /// The tactic whose score or condition it is a part of.
    pub tactic: Option<String>,
    /// How often it is read in an average think of any character.
    pub reads_per_think: f64,
    /// The seconds that one read takes, without any search.
    pub seconds_per_read: f64,
}

#[derive(Default)]
struct Entry {
    formula: String,
    tactic: Option<TacticIndex>,
    reads: u64,
    /// A position has a formula for each of its parts, and a subtree has its own for each use.
    pieces: Vec<Piece>,
}

struct Piece {
    expr: Expr,
    reads: u64,
    timings: Vec<f64>,
}

#[derive(Default)]
pub(super) struct Ledger(HashMap<(Span, Option<TacticIndex>), Entry>);

/// What a designer has written of a formula that loading has put together for a tactic.
pub(super) fn as_written<'p>(project: &'p Project, expr: &'p Expr) -> (Option<TacticIndex>, Vec<&'p Expr>) {
    let is = |other: &Expr| other.span == expr.span && other.formula == expr.formula;
    let written = project.tactics.iter().find_map(|(index, _, tactic)| {
        let parts: Vec<_> = if is(&tactic.score) {
            tactic.considerations.iter().map(|one| &one.output).chain([&tactic.weight]).collect()
        } else if is(&tactic.bar) {
            tactic.when.iter().chain(&tactic.exit).chain([&tactic.threshold]).collect()
        } else {
            let filter =
                tactic.targets.and_then(|targets| project.target_filters[targets.filter? as usize].when.as_ref());
            [&tactic.ends].into_iter().chain(&tactic.gate).chain(filter).any(is).then(|| vec![expr])?
        };
        Some((Some(index), parts))
    });
    let (tactic, mut parts) = written.unwrap_or_else(|| (None, vec![expr]));
    parts.retain(|part| part.formula.as_constant().is_none());
    (tactic, parts)
}

/// A consideration is written as its input, but its curve takes time too.
fn label(project: &Project, tactic: Option<TacticIndex>, part: &Expr) -> String {
    let mut considerations = tactic.into_iter().flat_map(|tactic| &project.tactics[tactic].considerations);
    let has_curve = considerations.any(|one| one.curve.is_some() && one.output.span == part.span);
    with_arguments(project, part) + if has_curve { ", through its curve" } else { "" }
}

/// A formula's text, and what the uses of its subtree pass for each `$parameter` in it.
fn with_arguments(project: &Project, expr: &Expr) -> String {
    let mut parameters = BTreeMap::<_, BTreeSet<_>>::new();
    for (read, _) in passed_within(project, expr.span) {
        let given = || origins(project, read).map(|span| unquoted(project, span)).collect();
        parameters.entry(unquoted(project, read)).or_insert_with(given);
    }
    parameters.into_iter().fold(project.text_of(expr), |label, (name, given)| {
        format!("{label}, with {name} = {}", Vec::from_iter(given).join(" or "))
    })
}

fn unquoted(project: &Project, span: Span) -> &str {
    project.sources.slice(span).trim_matches('"')
}

/// Each read of a parameter in a formula, with each formula that is passed for it.
fn passed_within(project: &Project, formula: Span) -> impl Iterator<Item = (Span, Span)> {
    let is_inside =
        move |read: Span| read.file == formula.file && formula.start <= read.start && read.end <= formula.end;
    project.passed.iter().copied().filter(move |&(read, _)| is_inside(read))
}

/// The formulas that reach this read of a parameter, through any subtrees that only hand them on.
fn origins(project: &Project, read: Span) -> impl Iterator<Item = Span> {
    let passed_for = move |formula: Span| {
        let is_all = move |read| unquoted(project, read) == unquoted(project, formula);
        passed_within(project, formula).filter_map(move |(read, given)| is_all(read).then_some(given))
    };
    let (mut seen, mut open) = (BTreeSet::new(), vec![read]);
    while let Some(span) = open.pop() {
        open.extend(passed_for(span).filter(|&given| seen.insert(given)));
    }
    seen.into_iter().filter(move |&span| passed_for(span).next().is_none())
}

/// A reader for which `target`, `it` and parameters mean what they did at this read.
pub(super) fn reader_for<'a>(view: View<'a>, read: &'a FormulaRead) -> Reader<'a> {
    let mut reader = Reader { arguments: &read.arguments, ..view.reader() };
    reader.aim(read.target);
    reader.it = reader.target;
    reader
}

impl Ledger {
    pub(super) fn charge(&mut self, view: View, reads: &[FormulaRead], clock: impl Fn() -> Duration) {
        // The entry and the first piece of the read that is going on. The parts of a position follow one another.
        let mut begun = None;
        for read in reads.iter().filter(|read| read.expr.formula.as_constant().is_none()) {
            let (tactic, parts) = as_written(view.project, &read.expr);
            for part in parts {
                let new = || Entry { formula: label(view.project, tactic, part), tactic, ..Entry::default() };
                let entry = self.0.entry((part.span, tactic)).or_insert_with(new);
                let position = entry.pieces.iter().position(|known| known.expr.formula == part.formula);
                let position = position.unwrap_or_else(|| {
                    entry.pieces.push(Piece { expr: part.clone(), reads: 0, timings: Vec::new() });
                    entry.pieces.len() - 1
                });
                if begun.is_none_or(|(key, first)| key != (part.span, tactic) || first == position) {
                    begun = Some(((part.span, tactic), position));
                    entry.reads += 1;
                }
                let piece = &mut entry.pieces[position];
                piece.reads += 1;
                if piece.timings.len() < TIMINGS {
                    let (mut reader, started) = (reader_for(view, read), clock());
                    (0..REPEATS).for_each(|_| _ = black_box(reader.raw(black_box(&part.formula))));
                    piece.timings.push(clock().saturating_sub(started).as_secs_f64() / f64::from(REPEATS));
                }
            }
        }
    }

    pub(super) fn costs(self, project: &Project, thinks: u64) -> Vec<FormulaCost> {
        let cost = |((span, _), Entry { formula, tactic, reads, pieces }): ((Span, _), Entry)| {
            let seconds = |Piece { reads, mut timings, .. }| {
                timings.sort_by(f64::total_cmp);
                timings[timings.len() / 2] * reads as f64
            };
            FormulaCost {
                formula,
                location: project.sources.locate(span),
                tactic: tactic.map(|tactic| project.tactics.name(tactic).to_string()),
                reads_per_think: reads as f64 / thinks as f64,
                seconds_per_read: pieces.into_iter().map(seconds).sum::<f64>() / reads as f64,
            }
        };
        let mut costs: Vec<_> = self.0.into_iter().map(cost).collect();
        costs.sort_by(|a, b| {
            b.seconds_per_think().total_cmp(&a.seconds_per_think()).then_with(|| a.formula.cmp(&b.formula))
        });
        costs
    }
}

impl FormulaCost {
    /// Its part in an average think.
    pub fn seconds_per_think(&self) -> f64 {
        self.reads_per_think * self.seconds_per_read
    }
}
