//! Running the program as a user would.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

/// The repository's root, where every command runs.
pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// How a command ended.
pub struct Answer {
    pub status: i32,
    pub output: String,
    pub errors: String,
}

/// Runs a command line, split at spaces. `samples/` stands for the engine's samples, and `~` for `folder`.
pub fn run_in(folder: &Path, line: &str) -> Answer {
    let expand = |word: &str| match word.strip_prefix('~') {
        Some(rest) => format!("{}{rest}", folder.display()),
        None => word.replace("samples/", "crates/temperament/tests/samples/"),
    };
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_temperament"));
    command.args(line.split_whitespace().map(expand)).current_dir(root()).env_remove("CLICOLOR_FORCE");
    let ended = command.timeout(Duration::from_secs(600)).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Answer { status: ended.status.code().unwrap(), output: text(ended.stdout), errors: text(ended.stderr) }
}

pub fn run(line: &str) -> Answer {
    run_in(&root(), line)
}

impl Answer {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "output:\n{}\nerrors:\n{}", self.output, self.errors);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.output.contains(text), "no `{text}` in the output:\n{}", self.output);
        self
    }

    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert!(self.errors.contains(text), "no `{text}` in the errors:\n{}", self.errors);
        self
    }

    /// Each line of the output as JSON.
    pub fn objects(&self) -> Vec<Value> {
        self.output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// A new folder that holds these files.
pub fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

pub fn sample(name: &str) -> String {
    std::fs::read_to_string(root().join("crates/temperament/tests/samples").join(name)).unwrap()
}
