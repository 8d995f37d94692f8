//! `temperament check`: the errors and warnings of projects.

use std::path::PathBuf;

use temperament::Definitions;

use crate::console::{BAD, Console, GOOD, Line};
use crate::failure::Failure;
use crate::words::{count, joined};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// Projects: each a .ron file, or a folder of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Result<(), Failure> {
    let mut all_passed = true;
    for path in &arguments.paths {
        let loaded = Definitions::load(path);
        let diagnostics = loaded.as_ref().map_or_else(|diagnostics| diagnostics, Definitions::warnings);
        console.diagnostics(diagnostics);

        let mut amounts = vec![(diagnostics.errors().count(), "error"), (diagnostics.warnings().count(), "warning")];
        amounts.push((diagnostics.omitted(), "further fault"));
        if let Ok(definitions) = &loaded {
            amounts.push((definitions.files().count(), "file"));
            amounts.push((definitions.characters().count(), "character"));
            amounts.push((definitions.scenarios().count(), "scenario"));
        }
        let summary = amounts.iter().filter(|(amount, _)| *amount > 0).map(|(amount, noun)| count(amount, noun));

        let passed = loaded.is_ok() && (diagnostics.is_empty() || !arguments.deny_warnings);
        let verdict = if passed { Line::new().styled(GOOD, "ok    ") } else { Line::new().styled(BAD, "FAILED") };
        console.say(verdict.plain(format_args!(" {}: {}", path.display(), joined(summary, ", "))));
        all_passed &= passed;
    }
    Failure::unless(all_passed)
}
