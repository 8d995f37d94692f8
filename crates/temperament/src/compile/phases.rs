//! The order of loading. It gives everything its position, on which a save that goes on exactly relies.

use super::actions::{compile_actions, compile_step_arguments};
use super::characters::compile_characters;
use super::compiler::Compiler;
use super::doubts::judge_doubts;
use super::events::compile_events;
use super::fingerprint::take_fingerprint;
use super::goals::compile_goals;
use super::hooks::{Loading, Phase};
use super::lint::{warn_of_idle_goals, warn_of_unused_names};
use super::renamed::compile_renamed;
use super::tactics::compile_tactics;
use super::tree::{check_resets, check_unused_trees};
use super::unread_traits::warn_of_unread_traits;
use crate::definitions::{Catalog, Project};
use crate::source::Fault;

const STEPS: &[fn(&mut Compiler)] = &[
    count_definitions,
    |compiler| compiler.declare_keys(),
    |compiler| Catalog::compile(compiler, Phase::Names),
    |compiler| compiler.compile_derived(),
    |compiler| compiler.compile_curves(),
    compile_events,
    compile_actions,
    |compiler| Catalog::compile(compiler, Phase::Rules),
    compile_tactics,
    |compiler| Catalog::compile(compiler, Phase::Tactics),
    compile_goals,
    compile_characters,
    |compiler| Catalog::compile(compiler, Phase::Characters),
    check_unused_trees,
    check_resets,
    compile_step_arguments,
    |compiler| Catalog::compile(compiler, Phase::Last),
    compile_renamed,
    |compiler| compiler.finish_slots(),
];

/// Even a definition that says nothing takes about this much, besides the copies of its name.
const BYTES_PER_DEFINITION: usize = 1400;

fn count_definitions(compiler: &mut Compiler) {
    for entry in compiler.sections.declared.iter().flat_map(|section| compiler.entries(section.field.name)) {
        compiler.memory.spend(BYTES_PER_DEFINITION + 4 * entry.name.len(), entry.span);
    }
}

pub(crate) fn compile_project(mut compiler: Compiler) -> (Project, Vec<Fault>) {
    for step in STEPS {
        // A step that ran out of memory has left out definitions that the later ones rely on.
        if compiler.memory.is_spent() {
            return (compiler.project, compiler.faults);
        }
        step(&mut compiler);
    }
    warn_of_unused_names(&mut compiler);
    warn_of_unread_traits(&mut compiler);
    warn_of_idle_goals(&mut compiler);
    if !compiler.has_errors() {
        compiler.faults.extend(judge_doubts(&compiler.doubts, &compiler.project, compiler.memory));
    }
    take_fingerprint(&mut compiler);
    (compiler.project, compiler.faults)
}
