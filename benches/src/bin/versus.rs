//! Runs temperament and other libraries on the same work, in one process, and prints their times.

use std::process::ExitCode;

use clap::Parser;
use clap::builder::PossibleValuesParser;
use serde::Serialize;
use temperament_benches::measure::{Effort, Row, duration};
use temperament_benches::workloads;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Compares temperament with other libraries. Fails if their results differ from ours.
#[derive(Parser)]
struct Arguments {
    /// The workloads to run; all of them if none is named
    #[arg(value_parser = PossibleValuesParser::new(workloads::ALL.iter().map(|(name, _)| *name)))]
    workloads: Vec<String>,
    /// Print one JSON object for each workload
    #[arg(long)]
    json: bool,
    /// Do only enough to check that the sides agree. The times then mean little.
    #[arg(long)]
    short: bool,
}

#[derive(Serialize)]
struct NamedRow<'a> {
    workload: &'a str,
    #[serde(flatten)]
    row: &'a Row,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    if !arguments.json {
        print_line(["workload", "ours", "agree", "peer", "its time", "ratio"]);
    }
    let mut all_agree = true;
    for &(workload, measure) in workloads::ALL {
        if !arguments.workloads.is_empty() && !arguments.workloads.iter().any(|name| name == workload) {
            continue;
        }
        let row = measure(if arguments.short { Effort::Short } else { Effort::Full });
        all_agree &= row.agree;
        if arguments.json {
            println!("{}", serde_json::to_string(&NamedRow { workload, row: &row }).expect("a row is plain data"));
        } else {
            print_row(workload, &row);
        }
    }
    if all_agree { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn print_row(workload: &str, row: &Row) {
    let ours = duration(row.ours_ns);
    let mut lead = Some([workload, &ours, if row.agree { "yes" } else { "NO" }]);
    for (peer, &time) in &row.peers_ns {
        let [workload, ours, agree] = lead.take().unwrap_or_default();
        print_line([workload, ours, agree, peer, &duration(time), &format!("{:.2}x", time / row.ours_ns)]);
    }
    if let Some([workload, ours, agree]) = lead {
        print_line([workload, ours, agree, "", "", ""]);
    }
    for (name, value) in &row.figures {
        println!("  {name}: {}", (value * 100.0).round() / 100.0);
    }
}

fn print_line([workload, ours, agree, peer, time, ratio]: [&str; 6]) {
    println!("{workload:<24} {ours:>9}  {agree:<5}  {peer:<24} {time:>9} {ratio:>10}");
}
