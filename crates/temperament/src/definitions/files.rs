//! The files that a project was loaded from, so that a recording can carry its project.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Definitions, Project};
use crate::source::Origin;
use crate::value::name_hash;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ProjectFiles {
    /// The file or folder that was loaded.
    pub root: String,
    pub texts: Vec<(String, String)>,
    pub pictures: Vec<(String, ByteBuf)>,
    pub prepared: bool,
}

impl From<&Definitions> for ProjectFiles {
    fn from(definitions: &Definitions) -> Self {
        let Project { root, sources, pictures, prepared, .. } = &*definitions.project;
        let files = (0..sources.len() as u32).filter(|&file| sources.origin(file) != Origin::Preset);
        Self {
            root: root.clone(),
            texts: files.map(|file| (sources.path(file).to_owned(), sources.text(file).to_owned())).collect(),
            pictures: pictures.iter().map(|(path, bytes)| (path.clone(), ByteBuf::from(bytes.clone()))).collect(),
            prepared: *prepared,
        }
    }
}

impl Project {
    /// The paths of the files that were read, without the presets.
    pub(crate) fn files(&self) -> impl Iterator<Item = &str> {
        let files = (0..self.sources.len() as u32).filter(|&file| self.sources.origin(file) != Origin::Preset);
        files.map(|file| self.sources.path(file)).chain(self.pictures.iter().map(|(path, _)| path.as_str()))
    }

    /// Two projects with one fingerprint were compiled from the same text by the same release, so everything in
    /// them has the same position.
    pub(crate) fn take_fingerprint(&mut self) {
        let texts = (0..self.sources.len() as u32).map(|file| name_hash(self.sources.text(file)));
        let pictures = self.pictures.iter().map(|(_, bytes)| u64::from(crc32fast::hash(bytes)));
        let mix = |sum: u64, part: u64| (sum.rotate_left(23) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.fingerprint = texts.chain(pictures).fold(name_hash(env!("CARGO_PKG_VERSION")), mix);
    }
}
