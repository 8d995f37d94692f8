//! Merging the sections of all of a project's files.

use std::collections::{HashMap, HashSet};

use crate::schema::{Field, Naming, Record, Section, Type};
use crate::source::{Fault, Origin, Span};
use crate::syntax::{FORMAT, INCLUDE, Kind, LATEST_FORMAT, Node, ProjectFile, is_name};

const CHANGES: Type = Type::Record(&Record::new("the fields to change", &[]));
pub(crate) const AMEND: Field = Field::optional(
    "amend",
    Type::Map("section", &Type::Map("preset's definition", &CHANGES)),
    "New values for some fields of a preset's definitions, which keep the rest",
);

/// What a file says of itself. These stand beside the sections, and are taken out as the file is read.
pub(crate) const FILE_FIELDS: [Field; 3] = [
    Field::optional(
        INCLUDE,
        Type::List(&Type::Text),
        "Files or folders, relative to this file, and presets such as `std/ocean`",
    ),
    Field::number(
        FORMAT,
        Type::Whole(1, LATEST_FORMAT as i64),
        LATEST_FORMAT,
        "The version of the format that this file is in",
    ),
    AMEND,
];

/// One named definition.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub name: &'a str,
    /// Of the name.
    pub span: Span,
    pub node: &'a Node,
    pub origin: Origin,
    /// The preset that defines this name, even if the project has replaced its definition.
    pub preset: Option<u32>,
}

/// The entries of one section, from all files.
#[derive(Default)]
pub(crate) struct Merged<'a> {
    pub entries: Vec<Entry<'a>>,
    positions: HashMap<&'a str, u32>,
}

impl<'a> Merged<'a> {
    pub(crate) fn position(&self, name: &str) -> Option<u32> {
        self.positions.get(name).copied()
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'a str> {
        self.entries.iter().map(|entry| entry.name)
    }
}

pub(crate) struct Sections<'a> {
    pub declared: Vec<Section>,
    merged: HashMap<&'static str, Merged<'a>>,
}

impl<'a> Sections<'a> {
    pub(crate) fn merge(declared: Vec<Section>, files: &'a [ProjectFile], faults: &mut Vec<Fault>) -> Self {
        let mut merged: HashMap<_, _> =
            declared.iter().map(|section| (section.field.name, Merged::default())).collect();
        debug_assert_eq!(merged.len(), declared.len(), "two sections have one name");
        // Presets go first, so that the project replaces their definitions whichever file includes them.
        let (presets, own): (Vec<_>, Vec<_>) = files.iter().partition(|file| file.origin == Origin::Preset);
        for file in presets.iter().chain(&own) {
            for (title, body) in &file.sections {
                let Some(section) = declared.iter().find(|section| section.field.name == title.text) else {
                    let known = declared.iter().map(|section| section.field).chain(FILE_FIELDS).map(|field| field.name);
                    let fault = Fault::error(title.span, format!("there is no section called `{}`", title.text));
                    faults.push(fault.suggest(&title.text, known));
                    continue;
                };
                let Kind::Map(entries) = &body.kind else {
                    if !matches!(body.kind, Kind::Invalid) && !body.is_none() {
                        let fault = Fault::error(body.span, format!("`{}` maps names to definitions", title.text));
                        faults.push(fault.help(format!("write `{}: {{\"name\": …}}`", title.text)));
                    }
                    continue;
                };
                let so_far = merged.entry(section.field.name).or_default();
                for (name, node) in entries {
                    let preset = (file.origin == Origin::Preset).then_some(file.file);
                    let entry = Entry { name: &name.text, span: name.span, node, origin: file.origin, preset };
                    faults.extend(check_name(section.naming, entry));
                    faults.extend(so_far.add(&title.text, entry, &presets));
                }
            }
        }
        Self { declared, merged }
    }

    /// Adds a definition that is written in no file.
    pub(crate) fn add(&mut self, title: &'static str, entry: Entry<'a>) -> Option<Fault> {
        self.merged.entry(title).or_default().add(title, entry, &[])
    }

    /// The name of every definition.
    pub(crate) fn all_names(&self) -> impl Iterator<Item = &'a str> {
        self.declared.iter().flat_map(|section| self.get(section.field.name).names())
    }

    pub(crate) fn get(&self, title: &str) -> &Merged<'a> {
        &self.merged[title]
    }
}

impl<'a> Merged<'a> {
    fn add(&mut self, title: &str, entry: Entry<'a>, presets: &[&ProjectFile]) -> Option<Fault> {
        let Some(position) = self.position(entry.name) else {
            self.positions.insert(entry.name, self.entries.len() as u32);
            self.entries.push(entry);
            return None;
        };
        let earlier = &mut self.entries[position as usize];
        if is_stock_row(title, earlier) && entry.origin != Origin::Preset {
            self.positions.insert(entry.name, self.entries.len() as u32);
            self.entries.push(entry);
            return None;
        }
        // Presets that read the same fact of the world, such as the hour, each declare it.
        let is_shared = title == "world_blackboard";
        let replaces =
            is_shared || entry.origin != Origin::Preset || includes(presets, entry.span.file, earlier.span.file);
        if earlier.origin == Origin::Preset && replaces {
            *earlier = Entry { preset: earlier.preset, ..entry };
            return None;
        }
        let fault = Fault::error(entry.span, format!("`{}` is defined twice in `{title}`", entry.name));
        Some(fault.also(earlier.span, "first defined here").help("rename or remove one of the two"))
    }
}

/// Whether this is a preset's matrix row. Such a row takes no name from a project, and a project's row of the same name
/// stands beside it, because the presets that read it know nothing of the project's.
pub(crate) fn is_stock_row(section: &str, entry: &Entry) -> bool {
    section == "matrix" && entry.origin == Origin::Preset
}

/// Puts new syntax in place of the definitions whose names are at these spans.
pub(crate) fn replace_definitions(files: &mut [ProjectFile], mut replacements: HashMap<Span, Node>) {
    for (_, body) in files.iter_mut().flat_map(|file| &mut file.sections) {
        let Kind::Map(entries) = &mut body.kind else { continue };
        for (name, node) in entries {
            if let Some(replacement) = replacements.remove(&name.span) {
                *node = replacement;
            }
        }
    }
}

fn includes(presets: &[&ProjectFile], file: u32, other: u32) -> bool {
    let (mut seen, mut open) = (HashSet::new(), vec![file]);
    while let Some(file) = open.pop() {
        let included = presets.iter().filter(|preset| preset.file == file).flat_map(|preset| &preset.includes);
        open.extend(included.filter(|&&next| seen.insert(next)));
    }
    seen.contains(&other)
}

fn check_name(naming: Naming, entry: Entry) -> Option<Fault> {
    let valid = match entry.name.split_once('.') {
        Some((group, name)) => naming == Naming::Grouped && is_name(group) && is_name(name),
        None if naming == Naming::Label => is_name(&format!("_{}", entry.name)),
        None => is_name(entry.name),
    };
    let fault = || Fault::error(entry.span, format!("`{}` cannot be a name", entry.name));
    (!valid || entry.name.is_empty())
        .then(|| fault().help("use letters, digits and `_`, and do not begin with a digit"))
}
