//! Counting and timing the reads of each formula.

use std::collections::HashMap;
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
    /// As it is written.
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
    /// A position has a formula for each of its parts. `reads` counts those one by one.
    timings: Vec<(Expr, Vec<f64>)>,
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
    project.text_of(part) + if has_curve { ", through its curve" } else { "" }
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
        for read in reads.iter().filter(|read| read.expr.formula.as_constant().is_none()) {
            let (tactic, parts) = as_written(view.project, &read.expr);
            for part in parts {
                let new = || Entry { formula: label(view.project, tactic, part), tactic, ..Entry::default() };
                let entry = self.0.entry((part.span, tactic)).or_insert_with(new);
                let position = entry.timings.iter().position(|(known, _)| known.formula == part.formula);
                let position = position.unwrap_or_else(|| {
                    entry.timings.push((part.clone(), Vec::new()));
                    entry.timings.len() - 1
                });
                entry.reads += 1;
                if entry.timings[position].1.len() < TIMINGS {
                    let (mut reader, started) = (reader_for(view, read), clock());
                    (0..REPEATS).for_each(|_| _ = black_box(reader.raw(black_box(&part.formula))));
                    entry.timings[position].1.push(clock().saturating_sub(started).as_secs_f64() / f64::from(REPEATS));
                }
            }
        }
    }

    pub(super) fn costs(self, project: &Project, thinks: u64) -> Vec<FormulaCost> {
        let cost = |((span, _), Entry { formula, tactic, reads, timings }): ((Span, _), Entry)| {
            let count = timings.len() as f64;
            let median = |(_, mut times): (_, Vec<f64>)| {
                times.sort_by(f64::total_cmp);
                times[times.len() / 2]
            };
            FormulaCost {
                formula,
                location: project.sources.locate(span),
                tactic: tactic.map(|tactic| project.tactics.name(tactic).to_string()),
                reads_per_think: reads as f64 / count / thinks as f64,
                seconds_per_read: timings.into_iter().map(median).sum(),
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
