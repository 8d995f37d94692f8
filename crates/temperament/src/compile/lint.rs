//! Warnings about definitions that nothing uses, and goals that nothing serves.

use super::compiler::Compiler;
use crate::source::{Fault, Origin};

/// Values, goals, events and characters do not ask for this warning, because the game itself reads them.
pub(crate) fn warn_of_unused_names(compiler: &mut Compiler) {
    // A formula with a fault may be the very one that was meant to read it.
    if compiler.has_errors() {
        return;
    }
    for section in &compiler.sections.declared {
        let Some(verb) = section.unused else { continue };
        for entry in compiler.entries(section.field.name) {
            let is_own = entry.origin == Origin::Project && entry.preset.is_none();
            if is_own && !compiler.used.contains(&entry.span) && !compiler.libraries.contains(&entry.span.file) {
                let fault = Fault::warning(entry.span, format!("nothing {verb} `{}`", entry.name));
                compiler
                    .faults
                    .push(fault.help("remove it, or if only the game reads it, name it in a formula in `values`"));
            }
        }
    }
}

pub(crate) fn warn_of_idle_goals(compiler: &mut Compiler) {
    if compiler.has_errors() {
        return;
    }
    for (entry, goal) in compiler.entries("goals").iter().zip(compiler.project.goals.items()) {
        if goal.problem.actions.is_empty() && !compiler.libraries.contains(&entry.span.file) {
            let fault = Fault::warning(entry.span, format!("no action changes what the goal `{}` reads", entry.name));
            let help = "a plan sees only the keys and fields in `effects` and `expects`, and not emotions or ages";
            compiler.faults.push(fault.help(help));
        }
    }
}
