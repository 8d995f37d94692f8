//! Projects in which `‸` marks where a diagnostic should point.

use temperament::{Definitions, Diagnostic, Severity};

/// A project with a few names and this brain.
pub fn brain(node: &str) -> String {
    sections(&format!(r#"characters: {{"npc": (brain: {node})}}"#))
}

/// A project with a few names, all in use, and these sections.
pub fn sections(sections: &str) -> String {
    format!(
        r#"(
    blackboard: {{"p": Bool(false), "n": Number(0), "foes": Entities}},
    values: {{"all": "p + n + count(foes)"}},
    actions: {{"a": (), "b": (), "say": (instant: true, params: {{"line": Text("")}})}},
    {sections}
)"#
    )
}

/// Why the project does not give exactly one diagnostic, at the mark, with these words in its message or help.
fn mismatch(marked: &str, severity: Severity, words: &str) -> Option<String> {
    let (before, _) = marked.split_once('‸').expect("the project has a mark");
    let place = (before.split('\n').count() as u32, before.rsplit('\n').next()?.chars().count() as u32 + 1);
    let found = Definitions::from_text(&marked.replace('‸', "")).map_or_else(|all| all, |ok| ok.warnings().clone());
    let fits = |only: &Diagnostic| {
        let text = format!("{}; {}", only.message(), only.help().unwrap_or_default());
        only.severity() == severity && (only.location().line, only.location().column) == place && text.contains(words)
    };
    (found.len() != 1 || !found.iter().all(fits)).then(|| format!("wanted `{words}` at {place:?}, but got {found:?}"))
}

#[track_caller]
pub fn assert_each(severity: Severity, project: fn(&str) -> String, cases: &[(&str, &str)]) {
    let faults: Vec<_> = cases.iter().filter_map(|(part, words)| mismatch(&project(part), severity, words)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}
