//! For each format: whole files, a way to damage one, and a way to open it and use whatever it holds.
//!
//! Paths are relative to the engine's folder.

mod formulas;
pub mod game;
mod maps;
pub mod projects;
pub mod stored;
pub mod texts;
pub mod values;

use crate::common::Dice;

/// One kind of file that the engine reads.
#[derive(Clone, Copy)]
pub struct Format {
    /// Files that open.
    pub samples: fn() -> Vec<Vec<u8>>,
    /// Makes a few changes that are likely to get past the first checks.
    pub damage: fn(&[u8], &mut Dice) -> Vec<u8>,
    /// Opens a file and uses it. False if it is refused.
    pub open: fn(&[u8]) -> bool,
}

/// One formula, in a project that has every sort of name.
pub const FORMULA: Format = Format { samples: formulas::samples, damage: texts::damage, open: formulas::open };
/// The files of a project.
pub const PROJECT: Format = Format { samples: projects::samples, damage: texts::damage, open: projects::open };
/// A Moving AI map, or a PNG layer.
pub const MAP: Format = Format { samples: maps::samples, damage: maps::damage, open: maps::open };
/// A saved crowd, scenario or agent.
pub const SAVE: Format = Format { samples: stored::saves, damage: stored::damage, open: stored::open_save };
/// A recording.
pub const RECORDING: Format =
    Format { samples: stored::recordings, damage: stored::damage, open: stored::open_recording };
