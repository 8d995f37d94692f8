//! Finishing the tactics that other sections stand for.

use std::collections::HashSet;
use std::sync::Arc;

use super::compiler::Compiler;
use crate::definitions::Consideration;
use crate::formula::{Binary, Formula, Ternary};
use crate::source::{Fault, Origin, Span};
use crate::value::TacticIndex;

/// Multiplies a tactic's score by these factors from 0 to 1. Explanations show each as a consideration, in its words.
pub(crate) fn scale_score(compiler: &mut Compiler, index: TacticIndex, factors: Vec<(Formula, &str)>) {
    let mut tactic = compiler.project.tactics[index].clone();
    let mut score = tactic.score.formula.clone();
    // The name's opening quote makes both of these places the start of a letter.
    for ((factor, words), start) in factors.into_iter().zip([tactic.span.start, tactic.span.start + 1]) {
        let span = Span { start, end: start, ..tactic.span };
        let factor = factor.ternary(Ternary::Clamp, &Formula::constant(0.0), &Formula::constant(1.0));
        score = score.binary(Binary::Multiply, &factor);
        let input = compiler.decisive_expr(factor, span);
        compiler.project.labels.insert(span, words.to_owned());
        tactic.considerations.push(Consideration { output: input.clone(), input, curve: None });
    }
    tactic.score = compiler.decisive_expr(score, tactic.span);
    compiler.project.tactics[index] = tactic;
}

/// Warns of each of these tactics that no brain can come to.
pub(crate) fn warn_if_never_offered(compiler: &mut Compiler, tactics: Vec<TacticIndex>, help: &str) {
    compiler.used.extend(tactics.iter().map(|&tactic| compiler.project.tactics[tactic].span));
    if tactics.is_empty() || compiler.has_errors() {
        return;
    }
    let project = &compiler.project;
    let mut programs: Vec<_> = project.characters.items().iter().map(|character| &character.program).collect();
    programs.sort_by_key(|program| Arc::as_ptr(program));
    programs.dedup_by_key(|program| Arc::as_ptr(program));
    let offers = programs.iter().flat_map(|program| &program.brain.offers);
    let offered: HashSet<_> = offers.map(|offer| offer.tactic).collect();
    for tactic in tactics.into_iter().filter(|tactic| !offered.contains(tactic)) {
        let (span, name) = (project.tactics[tactic].span, project.tactics.name(tactic));

        if project.sources.origin(span.file) == Origin::Project && !compiler.libraries.contains(&span.file) {
            compiler.faults.push(Fault::warning(span, format!("no brain can come to `{name}`")).help(help));
        }
    }
}
