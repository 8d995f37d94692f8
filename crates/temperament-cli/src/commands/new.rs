//! `temperament new`: a starter project.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::console::{Console, FAINT, Line};
use crate::failure::Failure;

const FILES: [(&str, &str); 2] = [
    ("characters.ron", include_str!("../../files/starter/characters.ron")),
    ("scenarios.ron", include_str!("../../files/starter/scenarios.ron")),
];

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The folder to make; it may already exist if it is empty
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Result<(), Failure> {
    let folder = &arguments.folder;
    write_files(folder).map_err(|error| Failure::in_file(folder, error))?;
    for (name, _) in FILES {
        console.say(format!("Wrote {}", folder.join(name).display()));
    }
    console.say("");
    let folder = folder.display().to_string();
    let folder = if folder.contains(' ') { format!("\"{folder}\"") } else { folder };
    for (command, purpose) in
        [("run  ", "see what they do, and why"), ("check", "after each edit"), ("test ", "in your CI")]
    {
        console
            .say(Line::from(format!("  temperament {command} {folder}")).styled(FAINT, format_args!("   # {purpose}")));
    }
    Ok(())
}

fn write_files(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    // Hidden entries such as `.git` are no part of a project.
    let is_visible = |entry: fs::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
    if fs::read_dir(folder)?.flatten().any(is_visible) {
        return Err(io::Error::other("the folder is not empty, so nothing was written"));
    }
    FILES.iter().try_for_each(|(name, text)| fs::File::create_new(folder.join(name))?.write_all(text.as_bytes()))
}
