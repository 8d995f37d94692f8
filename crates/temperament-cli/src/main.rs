//! The `temperament` command line.

mod chart;
mod commands;
mod console;
mod failure;
mod interrupt;
mod json;
mod json_log;
mod live;
mod narrator;
mod output;
mod picture;
mod project;
mod reader;
mod spot;
mod subject;
mod teamwork;
mod terrain;
mod usage;
mod variation;
mod visit;
mod words;
mod workers;

use std::process::ExitCode;

use clap::Parser;

use crate::console::Console;
use crate::failure::Failure;

/// Check, run and test game characters whose personality shapes their tactics, plans and routes.
#[derive(Debug, Parser)]
#[command(name = "temperament", bin_name = "temperament", version)]
#[command(after_help = "Start with `temperament demo`, then `temperament new my_game`.")]
struct CommandLine {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    let mut console = Console::new();
    let result = match CommandLine::try_parse() {
        Ok(line) => line.command.run(&mut console),
        Err(error) => Err(refuse(&error, &mut console)),
    };
    match result.and(console.finish()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(&mut console),
    }
}

fn refuse(error: &clap::Error, console: &mut Console) -> Failure {
    // clap quotes arguments as they are, so it may only print those that are plain text.
    if std::env::args_os().all(|argument| !argument.to_string_lossy().contains(console::is_unprintable)) {
        error.exit();
    }
    error.render().to_string().lines().for_each(|line| console.warn(line));
    Failure::usage("an argument holds a control character")
}
