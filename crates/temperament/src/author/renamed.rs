//! The `renamed` section, which carries saved state over to new names.

use std::collections::HashSet;

use super::compiler::Compiler;
use crate::source::Fault;

impl Compiler<'_> {
    pub(super) fn compile_renamed(&mut self) {
        if self.entries("renamed").is_empty() {
            return;
        }
        let project = &self.project;
        let guards = project.guard_names.names().filter_map(|name| Some(name.split_once(' ')?.1));
        let tables = project.keys.names().chain(project.fields.names()).chain(project.layers.names()).chain(guards);
        let tables = tables.chain(project.society.ladders.items().iter().flat_map(|ladder| ladder.rungs.names()));
        let known: HashSet<String> = tables.chain(self.sections.all_names()).map(str::to_owned).collect();
        for entry in self.entries("renamed") {
            let Some(new) = self.name(entry.node) else { continue };
            if entry.name == new.text {
                self.faults.push(Fault::error(new.span, "the new name is the same as the old one"));
            } else if !known.contains(&new.text) {
                let fault = Fault::unknown_name(new.span, format!("nothing is named `{}`", new.text));
                let help = "`renamed` maps each old name to its new one, as in `\"old\": \"new\"`";
                self.faults.push(fault.suggest(&new.text, self.sections.all_names()).help(help));
            }
            self.project.renamed.push(entry.name, new.text);
        }
    }
}
