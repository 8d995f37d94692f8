//! Changes to the structure of a project, each made as the least change to its text.

use std::sync::Arc;

use serde::Deserialize;
use temperament::{Declaration, DeclaredType as Type, SyntaxTree};

use super::remarks::Remarks;
use super::spot::{GONE, Spot, entry_at, path_to};
use super::template::{STAND_IN, Templates, holds_nodes, typed};
use crate::index::{File, Project, section};
use crate::schema::{SCHEMA, Shape, in_words};
use crate::splice::{Splice, apply, break_line, fitted, insert, quoted, remove, swap};

type Address = Vec<usize>;
type Changes<'p> = Vec<(&'p Arc<File>, Splice)>;

/// One change, as an editor's page asks for it.
#[derive(Debug, Deserialize)]
#[serde(transparent)]
pub struct Operation(Kind);

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Kind {
    Put {
        at: Address,
        value: Content,
    },
    /// Into the brackets at `at`. With the `key` of an entry that is there, that entry's value is replaced.
    Add {
        at: Address,
        key: Option<String>,
        position: Option<usize>,
        value: Option<Content>,
    },
    Wrap {
        at: Address,
        node: String,
    },
    Remove {
        at: Address,
    },
    Swap {
        at: Address,
        with: usize,
    },
    Define {
        section: String,
        name: String,
    },
    Rename {
        at: Address,
        name: String,
    },
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Content {
    /// What is in a form's box.
    Typed(String),
    /// The name of a node, a curve or a choice.
    Chosen(String),
    /// RON that was copied.
    Source(String),
    /// The value at this address, which leaves its place.
    Moved(Address),
}

/// What an [`Operation`] makes of a project.
#[derive(Debug)]
#[non_exhaustive]
pub struct Edited {
    /// The path and the new text of each file that changes.
    pub texts: Vec<(String, String)>,
    /// The address of what was added or changed.
    pub focus: Option<Vec<usize>>,
}

impl Project {
    /// The error says to a designer why it cannot be done. The result is sound RON, but need not load.
    pub fn edit(&self, Operation(operation): &Operation) -> Result<Edited, String> {
        let changes = self.splices(operation)?;
        let mut edited = Edited { texts: Vec::new(), focus: None };
        for (number, file) in self.files.iter().enumerate() {
            let own: Vec<_> =
                changes.iter().filter(|(other, _)| Arc::ptr_eq(file, other)).map(|(_, one)| one.clone()).collect();
            if own.is_empty() {
                continue;
            }
            let (text, starts) = apply(file.tree.text(), own).ok_or("A node cannot be moved into itself.")?;
            let sound = |tree: SyntaxTree| match tree.faults(&file.path).has_errors() {
                true => Err("That cannot be written here."),
                false => Ok(tree),
            };
            let tree = sound(SyntaxTree::new(text))?;
            // A number or a name that is typed over leaves its line as it is.
            let is_added = !matches!(
                operation,
                Kind::Rename { .. } | Kind::Swap { .. } | Kind::Put { value: Content::Typed(_), .. }
            );
            let start = starts.last().copied().filter(|_| is_added);
            let Some((start, path)) = start.zip(tree.root()).map(|(at, root)| (at, path_to(root, at))) else {
                edited.texts.push((file.path.clone(), tree.text().to_owned()));
                continue;
            };
            let tree = changed(&tree, break_line(&tree, start).into_iter().collect());
            let remarks = self.remarks_for(operation).zip(entry_at(&tree, &path));
            let remarks = remarks.map_or(Vec::new(), |(remarks, entry)| remarks.put_round(&tree, entry));
            // A comment that comes along may itself be at fault, as one after a `#` is.
            let tree = sound(changed(&tree, remarks))?;
            edited.texts.push((file.path.clone(), tree.text().to_owned()));
            edited.focus = Some([vec![number], path].concat());
        }
        Ok(edited)
    }

    /// The comments that go round what an operation writes.
    fn remarks_for(&self, operation: &Kind) -> Option<Remarks> {
        let (Kind::Add { value: Some(content), .. } | Kind::Put { value: content, .. }) = operation else {
            return None;
        };
        match (content, operation) {
            (Content::Moved(from), _) => {
                let (group, position, entry) = Spot::round(self, self.leaving(from)).ok()?;
                group.required_at(position).is_none().then(|| Remarks::of(&group.file.tree, entry))
            }
            (Content::Source(copy), _) => Remarks::split(copy).map(|(_, remarks)| remarks),
            (Content::Chosen(_), Kind::Put { at, .. }) => {
                Spot::at(self, at).ok().map(|old| Remarks::between_entries(&old.file.tree, old.value))
            }
            _ => None,
        }
    }

    /// What leaves with the value at an address: for a node that is listed with a weight or a case, the pair.
    fn leaving<'a>(&self, at: &'a [usize]) -> &'a [usize] {
        let (outer, is_node) =
            (&at[..at.len().saturating_sub(1)], Spot::at(self, at).is_ok_and(|spot| matches!(spot.takes, Type::Node)));
        let is_pair = Spot::at(self, outer).is_ok_and(|spot| matches!(spot.takes, Type::Tuple { .. }));
        if is_node && is_pair { outer } else { at }
    }

    fn splices(&self, operation: &Kind) -> Result<Changes<'_>, String> {
        match operation {
            Kind::Put { at, value } => self.put(at, value),
            Kind::Add { at, key, position, value } => self.add(at, key.as_deref(), *position, value.as_ref()),
            Kind::Wrap { at, node } => {
                let spot = Spot::at(self, at)?;
                let (templates, is_placed) = (self.templates(&spot), std::cell::Cell::new(false));
                let round = |field: &'static Declaration| {
                    let holder = templates.round(&field.takes, spot.source()).filter(|_| !is_placed.get())?;
                    is_placed.set(true);
                    Some(holder)
                };
                let source = templates.chosen(spot.takes, node, &round).filter(|_| is_placed.get());
                Ok(vec![replace(&spot, &source.ok_or_else(|| format!("`{node}` cannot hold a node."))?)])
            }
            Kind::Remove { at } => self.take_out(at).map(|change| vec![change]),
            Kind::Swap { at, with } => {
                let (group, _, entry) = Spot::round(self, at)?;
                let other =
                    group.value.entries.get(*with).filter(|_| matches!(group.shape(), Shape::List(_) | Shape::Map(..)));
                Ok(within(group.file, swap(&group.file.tree, [entry, other.ok_or("It can move no further.")?])))
            }
            Kind::Define { section, name } => self.define(section, name),
            Kind::Rename { at, name } => {
                let (group, _, entry) = Spot::round(self, at)?;
                let key = entry.key.as_ref().ok_or(GONE)?;
                match group.file.definitions.iter().find(|definition| definition.name == key.inside) {
                    Some(definition) => self.rename(&self.symbol_of(group.file, definition), name),
                    None => Ok(vec![(group.file, Splice::new(key.range.clone(), quoted(name)))]),
                }
            }
        }
    }

    fn templates<'p>(&'p self, spot: &Spot<'p>) -> Templates<'p> {
        Templates { project: self, scope: spot.file.scope_at(spot.value.range.start) }
    }

    /// The text of a value for a place, and what else must change for it. A choice keeps what it can of `old`.
    fn source_of(
        &self,
        content: &Content,
        near: &Spot,
        takes: &'static Type,
        old: Option<&Spot>,
    ) -> Result<(String, Changes<'_>), String> {
        let kept = |field: &'static Declaration| {
            let old = old?;
            let position = old.position_of(field.name)?;
            let entry = &old.value.entries[position];
            let is_alike =
                in_words(old.shape().slot_of(&old.file.tree, entry, position)?.takes) == in_words(&field.takes);
            entry.value.as_ref().filter(|_| is_alike).map(|value| old.file.slice(&value.range).to_owned())
        };
        // An only child stays when a decorator becomes a list, or a list a decorator.
        let only_child = |field: &'static Declaration| {
            self.templates(near).round(&field.takes, old?.only_node()?).filter(|_| field.required)
        };
        let kept = |field| kept(field).or_else(|| only_child(field));
        let source = match content {
            Content::Typed(text) => typed(takes, text)?,
            Content::Chosen(name) => {
                self.templates(near).chosen(takes, name, &kept).ok_or_else(|| format!("`{name}` cannot stand here."))?
            }
            Content::Source(copy) => Remarks::split(copy).ok_or("What was pasted is not a value in RON.")?.0,
            Content::Moved(from) => return Ok((Spot::at(self, from)?.source().to_owned(), vec![self.take_out(from)?])),
        };
        Ok((source, Vec::new()))
    }

    fn put(&self, at: &[usize], content: &Content) -> Result<Changes<'_>, String> {
        let spot = Spot::at(self, at)?;
        let (source, mut changes) = self.source_of(content, &spot, spot.takes, Some(&spot))?;
        changes.push(replace(&spot, &source));
        Ok(changes)
    }

    fn add(
        &self,
        at: &[usize],
        key: Option<&str>,
        position: Option<usize>,
        content: Option<&Content>,
    ) -> Result<Changes<'_>, String> {
        let group = Spot::at(self, at)?;
        let (shape, entries, templates) = (group.shape(), &group.value.entries, self.templates(&group));
        if let Some(known) = key.and_then(|key| group.position_of(key)) {
            return self.put(
                &[at, &[known]].concat(),
                content.ok_or_else(|| format!("`{}` is there already.", key.unwrap_or_default()))?,
            );
        }
        let slot = shape.slot(key, entries.len()).ok_or("Nothing can be added here.")?;
        let is_node = |content: &&Content| {
            !matches!(content, Content::Typed(_))
                && holds_nodes(slot.takes)
                && !matches!(slot.takes, Type::Either { .. })
        };
        let (source, mut changes) = match (content.filter(is_node), content) {
            (Some(node), _) => {
                let (source, changes) = self.source_of(node, &group, &Type::Node, None)?;
                (templates.round(slot.takes, &source).ok_or(GONE)?, changes)
            }
            (None, Some(content)) => self.source_of(content, &group, slot.takes, None)?,
            (None, None) => {
                (slot.field.map_or_else(|| templates.of(slot.takes), |field| templates.of_field(field)), Vec::new())
            }
        };
        let key = match (shape, key) {
            (Shape::Fields(fields), Some(key)) => {
                // Fields have names either all or none.
                let unnamed = entries.iter().zip(fields).filter(|(entry, _)| entry.key.is_none());
                let start = |entry: &temperament::SyntaxEntry| entry.range().start..entry.range().start;
                changes.extend(
                    unnamed.map(|(entry, field)| (group.file, Splice::new(start(entry), format!("{}: ", field.name)))),
                );
                format!("{key}: ")
            }
            (Shape::Map(..) | Shape::Settings(_), Some(key)) => format!("{}: ", quoted(key)),
            (Shape::List(_) | Shape::InOrder(..), _) => String::new(),
            _ => return Err("It needs a name.".to_owned()),
        };
        changes.extend(within(
            group.file,
            insert(&group.file.tree, group.value, position.unwrap_or(usize::MAX), &key, &source),
        ));
        Ok(changes)
    }

    /// A node that must be there gives way to a stand-in.
    fn take_out(&self, at: &[usize]) -> Result<(&Arc<File>, Splice), String> {
        let (group, position, _) = Spot::round(self, self.leaving(at))?;
        match group.required_at(position) {
            Some(field) if matches!(field.takes, Type::Node) => Ok(replace(&Spot::at(self, at)?, STAND_IN)),
            Some(field) => Err(format!("`{}` cannot be left out.", field.name)),
            None => Ok((group.file, remove(&group.file.tree, group.value, position))),
        }
    }

    /// It goes into the first file that has its section, or else into the first that has characters.
    fn define(&self, title: &str, name: &str) -> Result<Changes<'_>, String> {
        let Some(Type::Map { of, item }) = SCHEMA.sections.iter().find(|one| one.name == title).map(|one| &one.takes)
        else {
            return Err(format!("There is no section `{title}`."));
        };
        if name.trim().is_empty() {
            return Err("It needs a name.".to_owned());
        } else if self.named(name).any(|(file, definition)| !file.is_preset && definition.space == title) {
            return Err(format!("The {of} `{name}` is there already."));
        }
        let (key, source) = (format!("{}: ", quoted(name)), Templates { project: self, scope: name }.of(item));
        let holder = |title| self.own_files().find_map(|file| Some((file, section(file, title)?)));
        if let Some((file, entries)) = holder(title) {
            return Ok(within(file, insert(&file.tree, entries, usize::MAX, &key, &source)));
        }
        let file = holder("characters").map(|(file, _)| file).or(self.own_files().next()).ok_or(GONE)?;
        let (root, source) = (file.tree.root().ok_or(GONE)?, format!("{{\n{key}{source},\n}}"));
        Ok(within(file, insert(&file.tree, root, usize::MAX, &format!("{title}: "), &source)))
    }
}

fn changed(tree: &SyntaxTree, splices: Vec<Splice>) -> SyntaxTree {
    SyntaxTree::new(apply(tree.text(), splices).map_or_else(|| tree.text().to_owned(), |(text, _)| text))
}

fn within(file: &Arc<File>, splices: Vec<Splice>) -> Changes<'_> {
    splices.into_iter().map(|splice| (file, splice)).collect()
}

fn replace<'p>(spot: &Spot<'p>, source: &str) -> (&'p Arc<File>, Splice) {
    let range = spot.value.range.clone();
    (spot.file, Splice::new(range.clone(), fitted(spot.file.tree.text(), range.start, false, source)))
}
