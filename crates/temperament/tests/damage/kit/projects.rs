//! A project as one run of bytes: for each file, a form feed, its name on a line, and its contents.

use std::fs;
use std::path::{Path, PathBuf};

use temperament::Loader;

use crate::common::{RandomProject, Variety};

pub const FORM_FEED: u8 = 12;
pub const ROOT: &str = "trees/game";

fn entries(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn packed(path: &Path) -> Vec<u8> {
    if path.is_dir() {
        return entries(path).iter().flat_map(|inner| packed(inner)).collect();
    }
    let name = path.file_name().unwrap().as_encoded_bytes();
    let folder = path.parent().filter(|folder| folder.ends_with("scenarios")).map_or("", |_| "scenarios/");
    [&[FORM_FEED], folder.as_bytes(), name, b"\n", &fs::read(path).unwrap()].concat()
}

/// The samples, the example projects, those in the manual, and random ones.
pub fn samples() -> Vec<Vec<u8>> {
    let files = [entries("tests/samples"), entries("../../trees")].concat();
    let mut texts: Vec<_> = (0..8).map(|seed| RandomProject::new(seed, Variety::Everything).text()).collect();
    for page in entries("../../docs").iter().flat_map(entries).filter_map(|path| fs::read_to_string(path).ok()) {
        texts.extend(page.split("```ron\n").skip(1).filter_map(|rest| Some(rest.split_once("```")?.0.to_owned())));
    }
    let texts = texts.iter().map(|text| format!("main.ron\n{text}").into_bytes());
    files.iter().map(|path| packed(path)).chain(texts).filter(|bytes| loader(bytes).load(ROOT).is_ok()).collect()
}

pub fn loader(bytes: &[u8]) -> Loader {
    let shared = Loader::new().file("curves/common.ron", fs::read("../../curves/common.ron").unwrap_or_default());
    bytes.split(|&byte| byte == FORM_FEED).filter(|file| !file.is_empty()).fold(shared, |loader, file| {
        let (name, contents) = file.split_at(file.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1));
        loader.file(&format!("{ROOT}/{}", String::from_utf8_lossy(name).trim()), contents)
    })
}

pub fn open(bytes: &[u8]) -> bool {
    super::game::try_project(&loader(bytes), ROOT)
}
