//! The engine's modules are those in the table of docs/internals/architecture.md, and each imports only those above it.

use std::fs;
use std::path::{Path, PathBuf};

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn files_below(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() { entries(path).iter().flat_map(|entry| files_below(entry)).collect() } else { vec![path.into()] }
}

/// The names in the table's first column, from the top.
fn layers() -> Vec<String> {
    let page = fs::read_to_string("../../docs/internals/architecture.md").unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| Module |")).skip(2);
    let cells = table.map_while(|row| row.split('|').nth(1));
    cells.flat_map(|cell| cell.split(',')).map(|name| name.trim_matches([' ', '`']).to_owned()).collect()
}

/// What follows each path's start at the crate's root, in a file that is `depth` modules below it.
fn imports(code: &str, depth: usize) -> Vec<String> {
    let code: String = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let code = code.replace("$crate::", "").replace(&"super::".repeat(depth), "crate::");
    let name = |rest: &str| rest.chars().take_while(|&letter| letter.is_alphanumeric() || letter == '_').collect();
    code.split("crate::").skip(1).map(name).collect()
}

#[test]
fn the_table_lists_every_module() {
    let stem = |path: &PathBuf| path.file_stem().unwrap().to_str().unwrap().to_owned();
    let mut modules: Vec<_> = entries(Path::new("src")).iter().map(stem).filter(|name| name != "lib").collect();
    let mut listed = layers();
    modules.sort();
    listed.sort();
    assert_eq!(modules, listed);
}

/// A name that is taken from the export list counts as a fault too, since it could come from any module.
#[test]
fn no_module_imports_a_later_one() {
    let (layers, mut faults) = (layers(), Vec::new());
    for (position, layer) in layers.iter().enumerate() {
        for file in files_below(&Path::new("src").join(layer)) {
            let depth = file.components().count() - 1 - usize::from(file.ends_with("mod.rs"));
            let found = imports(&fs::read_to_string(&file).unwrap(), depth);
            let upward = found.into_iter().filter(|name| !layers[..=position].contains(name));
            faults.extend(upward.map(|name| format!("{} imports `crate::{name}`", file.display())));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_form_of_import_is_seen() {
    let code =
        "use crate::crowd::Crowd;\n/// crate::plan\nuse super::super::grid;\nuse super::cell;\nuse crate::{a, b};";
    assert_eq!(imports(code, 2), ["crowd", "grid", ""]);
}
