//! The course prints what its comments say, and the manual's projects load and meet their expectations.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use temperament::{HappeningKind, Loader, Playback};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|own| own == extension)).collect()
}

fn pages() -> Vec<(PathBuf, String)> {
    let parts = ["docs", "docs/start", "docs/guides", "docs/reference", "docs/internals"];
    let paths = parts.into_iter().flat_map(|part| files(part, "md"));
    let paths = paths.chain(["README.md", "examples/README.md"].map(|page| root().join(page)));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// Each fenced block of a language, with the number of the line that opens it.
fn blocks(text: &str, language: &str) -> Vec<(usize, String)> {
    let (mut lines, mut found) = (text.lines().zip(1..), Vec::new());
    while let Some((fence, number)) = lines.find(|(line, _)| line.trim_start().starts_with("```")) {
        let body = lines.by_ref().take_while(|(line, _)| line.trim() != "```").map(|(line, _)| format!("{line}\n"));
        let body = body.collect();
        if fence.trim().trim_start_matches('`').split([',', ' ']).next() == Some(language) {
            found.push((number, body));
        }
    }
    found
}

/// The profile of this test, under which the engine has been built already.
fn own_profile() -> String {
    let program = std::env::current_exe().unwrap();
    program.ancestors().nth(2).unwrap().file_name().unwrap().to_str().unwrap().replace("debug", "test")
}

#[test]
fn each_program_prints_what_its_comment_says() {
    let mut programs = files("examples", "rs");
    programs.retain(|path| !path.ends_with("build.rs"));
    assert!(programs.len() >= 5);
    let index = fs::read_to_string(root().join("examples/README.md")).unwrap();
    for path in programs {
        assert!(index.contains(&format!("]({})", path.file_name().unwrap().display())), "{}", path.display());
        let source = fs::read_to_string(&path).unwrap();
        let comment = source.lines().map_while(|line| line.strip_prefix("//!"));
        let comment: String = comment.map(|line| format!("{}\n", line.strip_prefix(' ').unwrap_or(line))).collect();
        let (_, expected) = blocks(&comment, "text").pop().expect("a program's comment shows its output");

        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["run", "--quiet", "--profile", &own_profile(), "--example"]);
        cargo.arg(path.file_stem().unwrap()).current_dir(root());
        let ended = cargo.output().unwrap();
        assert!(ended.status.success(), "{}", String::from_utf8_lossy(&ended.stderr));
        assert_eq!(String::from_utf8_lossy(&ended.stdout), expected, "{}", path.display());
    }
}

#[test]
fn each_ron_block_loads_and_meets_its_expectations() {
    let (mut met, mut faults) = (0, Vec::new());
    for (path, text) in pages() {
        for (line, project) in blocks(&text, "ron") {
            // Padded, so that a fault's line is its line in the page.
            let name = format!("{}.ron", path.file_name().unwrap().display());
            let definitions = match Loader::new().file(&name, "\n".repeat(line) + &project).load(&name) {
                Ok(definitions) => definitions,
                Err(diagnostics) => {
                    faults.push(diagnostics.to_string());
                    continue;
                }
            };
            for scenario in definitions.scenarios() {
                let (mut playback, mut happenings) = (Playback::new(&definitions, scenario).unwrap(), Vec::new());
                while playback.tick(&mut happenings) {}
                let warnings = playback.crowd_mut().take_warnings();
                faults.extend(warnings.iter().map(|warning| format!("{name}:{line}: {warning:?}")));
                for happening in happenings {
                    match happening.kind {
                        HappeningKind::Expectation { met: true, .. } => met += 1,
                        HappeningKind::Expectation { message, location, .. } => {
                            faults.push(format!("{location}: {message}"));
                        }
                        _ => {}
                    }
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(met >= 100, "only {met} expectations were checked");
}

#[test]
fn each_link_between_pages_leads_to_a_file() {
    for (path, text) in pages() {
        let prose: String = text.split("```").step_by(2).flat_map(|prose| prose.split('`').step_by(2)).collect();
        let targets = prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.is_empty() && !target.contains("://")) {
            assert!(path.with_file_name(target).exists(), "{} links to {target}", path.display());
        }
    }
}
