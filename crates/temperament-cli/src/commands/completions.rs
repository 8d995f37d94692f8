//! `temperament completions`: a completion script for a shell.

use clap::CommandFactory;

use crate::CommandLine;
use crate::console::Console;
use crate::failure::Failure;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The shell to write the script for
    shell: clap_complete::Shell,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut CommandLine::command(), "temperament", &mut script);
    console.say_lines(String::from_utf8_lossy(&script));
    Ok(())
}
