//! The `renamed` section, which carries saved state over to new names.

use std::collections::{HashMap, HashSet};

use super::compiler::Compiler;
use super::hooks::Loading;
use crate::definitions::{Catalog, TacticKind};
use crate::schema::{Naming, Section, Type};
use crate::source::Fault;

pub(crate) const RENAMED: Section = Section::new(
    "renamed",
    Type::Map("old name", &Type::Name("definition")),
    "The new name for each old one, so that saved state carries over",
)
.naming(Naming::Grouped)
.outside_fingerprint();

pub(crate) fn compile_renamed(compiler: &mut Compiler) {
    if compiler.entries("renamed").is_empty() {
        return;
    }
    let project = &compiler.project;
    let guards = project.guard_names.names().filter_map(|name| Some(name.split_once(' ')?.1));
    let tables = project.keys.names().chain(project.fields.names()).chain(project.layers.names()).chain(guards);
    let inside_systems = Catalog::renamable(project);
    let known: HashSet<String> =
        tables.chain(compiler.sections.all_names()).map(str::to_owned).chain(inside_systems).collect();
    for entry in compiler.entries("renamed") {
        let Some(new) = compiler.name(entry.node) else { continue };
        if entry.name == new.text {
            compiler.faults.push(Fault::error(new.span, "the new name is the same as the old one"));
        } else if !known.contains(&new.text) {
            let fault = Fault::unknown_name(new.span, format!("nothing is named `{}`", new.text));
            let help = "`renamed` maps each old name to its new one, as in `\"old\": \"new\"`";
            compiler.faults.push(fault.suggest(&new.text, compiler.sections.all_names()).help(help));
        }
        compiler.project.renamed.push(entry.name, new.text);
    }
    rename_generated(compiler);
}

/// Renaming the kind `bed` or its offer `sleep` also renames `bed.sleep` and `objects.bed`, and so for interactions.
fn rename_generated(compiler: &mut Compiler) {
    let project = &mut compiler.project;
    let olds: HashMap<&str, &str> = project.renamed.iter().map(|(_, old, new)| (new.as_str(), old)).collect();
    let tactics = project
        .tactics
        .iter()
        .filter(|(.., tactic)| !matches!(tactic.kind, TacticKind::Plain))
        .map(|(_, name, _)| name);
    let lists = project.keys.names().filter(|name| name.starts_with("objects.") || name.ends_with(".asked_by"));
    let mut pairs = Vec::new();
    for (name, (head, tail)) in tactics.chain(lists).filter_map(|name| Some((name, name.split_once('.')?))) {
        let [head, tail] = [head, tail].map(|part| olds.get(part).copied().unwrap_or(part));
        pairs.push((format!("{head}.{tail}"), name.to_owned()));
    }
    for (old, new) in pairs.into_iter().filter(|(old, new)| old != new) {
        project.renamed.intern(&old, || new);
    }
}
