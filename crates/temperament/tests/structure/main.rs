//! Rules for the structure of the engine's sources: layers, no import circle, and no type spread over many files.
//!
//! `modules` parses the sources, `collector` lists what each module names, `resolve` follows a path to its
//! definition, and `rules` judges the result. Types are not inferred, so a method call is not an import.

mod checker_tests;
mod collector;
mod layers;
mod modules;
mod paths;
mod resolve;
mod rules;
mod tokens;

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use rules::Structure;

/// The most files that may hold inherent `impl` blocks of one type.
const MAX_IMPL_FILES: usize = 12;

static ENGINE: LazyLock<Structure> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    Structure::new(&|file| fs::read_to_string(root.join(file)).ok())
});

#[track_caller]
fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "{} found:\n\n{}\n", faults.len(), faults.join("\n\n"));
}

#[test]
fn every_path_resolves() {
    assert_none(&ENGINE.unresolved);
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    assert_none(&ENGINE.file_circles());
}

#[test]
fn no_entries_of_a_folder_import_each_other_in_a_circle() {
    assert_none(&ENGINE.folder_circles());
}

#[test]
fn no_type_has_inherent_impls_in_too_many_files() {
    assert_none(&ENGINE.scattered_types(MAX_IMPL_FILES));
}
