//! The ways to load a project.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::compiler::Compiler;
use super::presets::PRESETS;
use super::sections::Sections;
use super::tuning::Overlay;
use crate::definitions::Definitions;
use crate::source::{Diagnostics, Fault, Limits, Sources};
use crate::syntax::{Disk, Files, Memory, read_project};

/// Loads a project with other limits, or from files that the game has packed.
///
/// ```
/// use temperament::Loader;
///
/// let definitions = Loader::new()
///     .file("ai/main.ron", r#"(include: ["traits.ron"], values: {"nerve": "1 - fear"})"#)
///     .file("ai/traits.ron", r#"(include: ["std/plutchik"])"#)
///     .load("ai/main.ron")?;
/// assert!(definitions.key("nerve").is_ok());
/// # Ok::<(), temperament::Diagnostics>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Loader {
    limits: Limits,
    memory: Option<Memory>,
    edits: Vec<(PathBuf, String)>,
}

impl Loader {
    /// A loader that reads from disk, within the default limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the limits.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Adds a file in memory. A loader with any such file does not read the disk.
    #[must_use]
    pub fn file(mut self, path: &str, contents: impl Into<Vec<u8>>) -> Self {
        self.memory.get_or_insert_default().insert(path, contents.into());
        self
    }

    /// Reads this text in place of a file's own, for an editor's unsaved changes. Other files are read as usual.
    #[must_use]
    pub fn edited(mut self, path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        self.edits.push((path.into(), text.into()));
        self
    }

    /// Loads one `.ron` file, or a folder with every `.ron` file below it. The error holds every fault found.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Definitions, Diagnostics> {
        let files: &dyn Files = self.memory.as_ref().map_or(&Disk, |memory| memory);
        let files = &Overlay { files, edits: &self.edits };
        let (mut sources, mut faults) = (Sources::default(), Vec::new());
        let project_files = read_project(path.as_ref(), files, PRESETS, &self.limits, &mut sources, &mut faults);
        let sections = Sections::merge(&project_files, &mut faults);
        let libraries = files_outside(path.as_ref(), files, &sources);
        let mut compiler = Compiler::new(&sections, sources, files, self.limits, faults);
        compiler.libraries = libraries;
        let (mut project, mut faults) = compiler.compile();
        Fault::drop_echoes(&mut faults);
        let diagnostics = Diagnostics::new(faults, &project.sources);
        if diagnostics.has_errors() {
            return Err(diagnostics);
        }
        (project.warnings, project.root) = (diagnostics, path.as_ref().to_string_lossy().into_owned());
        project.take_fingerprint();
        Ok(Definitions { project: Arc::new(project) })
    }
}

/// The files that are not in or below the project's folder.
fn files_outside(root: &Path, files: &dyn Files, sources: &Sources) -> HashSet<u32> {
    let root = files.identity(root);
    let identity = |file| files.identity(Path::new(sources.path(file)));
    let is_file = (0..sources.len() as u32).any(|file| identity(file) == root);
    let folder = root.parent().filter(|_| is_file).unwrap_or(&root);
    (0..sources.len() as u32).filter(|&file| !identity(file).starts_with(folder)).collect()
}

impl Definitions {
    /// Loads one `.ron` file, or a folder with every `.ron` file below it. The error holds every fault found.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Diagnostics> {
        Loader::new().load(path)
    }

    /// Loads a project of one file from its text. It can include presets; for other files use a [`Loader`].
    pub fn from_text(text: &str) -> Result<Self, Diagnostics> {
        Loader::new().file("project.ron", text).load("project.ron")
    }
}
