//! Finding saved names among the definitions at hand, and reporting those that are gone.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use foldhash::fast::RandomState;

use super::format::{SavedKey, SavedName};
use crate::definitions::{Brain, Key, KeyKind, NodeId, Project, Scope};
use crate::store::{Edit, Storage, World};
use crate::value::time::NEVER;
use crate::value::{GuardIndex, IdMap, Table, TableIndex, Time, Value};

/// Something in a save that the definitions have no place for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadMismatch {
    /// What sort of thing it is, such as `key` or `node`.
    pub kind: &'static str,
    /// Its saved name, or for a node its path.
    pub name: String,
    /// What is wrong, and what was done about it.
    pub reason: &'static str,
    /// How many agents or blackboards had it.
    pub count: usize,
}

/// What no longer fitted in a load or a reload.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LoadReport(Vec<LoadMismatch>);

impl LoadReport {
    /// Whether everything fitted.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What did not, sorted by kind and name.
    pub fn mismatches(&self) -> &[LoadMismatch] {
        &self.0
    }
}

impl fmt::Display for LoadMismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "the {} `{}` {}", self.kind, self.name.escape_debug(), self.reason)?;
        if self.count > 1 { write!(formatter, " ({} times)", self.count) } else { Ok(()) }
    }
}

/// One line for each mismatch.
impl fmt::Display for LoadReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.iter().map(LoadMismatch::to_string).collect::<Vec<_>>().join("\n"))
    }
}

pub(crate) const GONE: &str = "is no longer defined, so its state was dropped";

/// The paths of a brain's nodes, made as they are needed.
#[derive(Default)]
pub(crate) struct Paths(IdMap<SavedName>);

impl Paths {
    pub(crate) fn of(&mut self, character: u32, brain: &Brain, node: NodeId) -> SavedName {
        self.0.entry(u64::from(character) << 32 | node as u64).or_insert_with(|| brain.path(node, true).into()).clone()
    }
}

pub(crate) struct Matcher<'p> {
    pub project: &'p Project,
    /// Whether the definitions are the very ones that were saved, and the clock the same.
    pub exact: bool,
    /// What to add to a saved time. It wraps, for an agent that comes from a later clock.
    clock_shift: Time,
    now: Time,
    /// By character.
    nodes: IdMap<HashMap<String, NodeId, RandomState>>,
    mismatches: BTreeMap<(&'static str, String, &'static str), usize>,
}

impl<'p> Matcher<'p> {
    pub(crate) fn new(project: &'p Project, exact: bool, saved_at: Time, now: Time) -> Self {
        Self {
            project,
            exact,
            clock_shift: now.wrapping_sub(saved_at),
            now,
            nodes: IdMap::default(),
            mismatches: BTreeMap::new(),
        }
    }

    pub(crate) fn finish(self) -> LoadReport {
        let mismatch = |((kind, name, reason), count)| LoadMismatch { kind, name, reason, count };
        LoadReport(self.mismatches.into_iter().map(mismatch).collect())
    }

    pub(crate) fn mismatch(&mut self, kind: &'static str, name: &str, reason: &'static str) {
        *self.mismatches.entry((kind, name.to_owned(), reason)).or_default() += 1;
    }

    /// A saved moment on this crowd's clock. One from before the clock began wraps, which `time::elapsed` undoes.
    ///
    /// It is never later than now, or what fades from it would never be done.
    pub(crate) fn moment(&self, time: Time) -> Time {
        if time == NEVER { NEVER } else { (time.wrapping_add(self.clock_shift) as i64).min(self.now as i64) as Time }
    }

    /// A saved deadline on this crowd's clock.
    pub(crate) fn deadline(&self, time: Time) -> Time {
        if time == NEVER { NEVER } else { time.saturating_add_signed(self.clock_shift as i64) }
    }

    /// A name, and then each that `renamed` has given it since.
    fn names<'n>(&self, name: &'n str) -> impl Iterator<Item = &'n str> + use<'n, 'p>
    where
        'p: 'n,
    {
        let renamed = &self.project.renamed;
        std::iter::successors(Some(name), |name| Some(&*renamed[renamed.find(name)?])).take(renamed.len() + 1)
    }

    pub(crate) fn look_up<T, I: TableIndex>(&self, table: &Table<T, I>, name: &str) -> Option<I> {
        table.find(name).or_else(|| self.names(name).skip(1).find_map(|name| table.find(name)))
    }

    /// Like [`look_up`](Self::look_up), and reports a name that is gone.
    pub(crate) fn find<T, I: TableIndex>(&mut self, kind: &'static str, table: &Table<T, I>, name: &str) -> Option<I> {
        let found = self.look_up(table, name);
        if found.is_none() {
            self.mismatch(kind, name, GONE);
        }
        found
    }

    /// A path with each name in it brought up to date.
    fn renamed_path(&self, path: &str) -> String {
        let segment =
            |segment: &str| match segment.split_once('(').and_then(|(kind, rest)| Some((kind, rest.rsplit_once(')')?)))
            {
                Some((kind, (name, tail))) => format!("{kind}({}){tail}", self.names(name).last().unwrap_or(name)),
                None => segment.to_owned(),
            };
        path.split('/').map(segment).collect::<Vec<_>>().join("/")
    }

    pub(crate) fn node(&mut self, character: u32, path: &str) -> Option<NodeId> {
        let brain = &self.project.character(character).program.brain;
        let all = || (0..brain.nodes.len()).map(|node| (brain.path(node, true), node)).collect();
        let found = self.nodes.entry(character.into()).or_insert_with(all).get(path).copied();
        found.or_else(|| self.nodes[&character.into()].get(&self.renamed_path(path)).copied())
    }

    /// A guard's name is a node's path, or a word and then a name, as in `limit reward`.
    pub(crate) fn guard(&mut self, name: &str) -> Option<GuardIndex> {
        let guards = &self.project.guard_names;
        let renamed = || {
            let (word, own) = name.split_once(' ')?;
            self.names(own).find_map(|own| guards.find(&format!("{word} {own}")))
        };
        let found = guards.find(name).or_else(renamed).or_else(|| guards.find(&self.renamed_path(name)));
        if found.is_none() {
            self.mismatch("guard", name, GONE);
        }
        found
    }

    /// The guards that a group's saved cooldown stands for. Release 0.1.0 kept one for all characters with that path.
    pub(crate) fn group_guards(&mut self, name: &str) -> Vec<GuardIndex> {
        let (project, path) = (self.project, self.renamed_path(name));
        let of_character = |owner| project.guard_names.find(&format!("Character({owner})/{path}"));
        let mut guards: Vec<_> = project.characters.names().filter_map(of_character).collect();
        guards.extend(if guards.is_empty() { self.guard(name) } else { None });
        guards
    }

    /// Fills the keys of one scope. Gives each key's edit to `storage`, which may be an agent of `world`'s crowd.
    pub(crate) fn restore_keys(
        &mut self,
        world: &mut World,
        storage: &mut impl Storage,
        scope: Scope,
        keys: &[SavedKey],
    ) {
        let (kind, table) =
            if scope == Scope::Entity { ("field", &self.project.fields) } else { ("key", &self.project.keys) };
        for SavedKey(name, value, set_at) in keys {
            // What an agent showed is only a copy, and is no loss once no formula reads it.
            if scope == Scope::Entity && name.starts_with(Project::SHOWN) && table.find(name).is_none() {
                continue;
            }
            let Some(key) = self.find(kind, table, name).map(|key| &table[key]) else { continue };
            let is_settable = key.scope == scope && (key.kind == KeyKind::Blackboard || scope == Scope::Entity);
            if !is_settable || !self.restore_key(world, storage, key, name, value) {
                self.mismatch(kind, name, "has changed its type, so it has its default");
            } else if let Some(stamp) = key.stamp {
                *storage.stamp(stamp) = set_at.map_or(NEVER, |time| self.moment(time));
            }
        }
    }

    fn restore_key(
        &mut self,
        world: &mut World,
        storage: &mut impl Storage,
        key: &Key,
        name: &str,
        value: &Value,
    ) -> bool {
        let entities = match value {
            Value::Entity(entity) => std::slice::from_ref(entity),
            Value::Entities(list) => list,
            _ => &[],
        };
        let all_known = entities.iter().all(|&entity| world.entities.handle(entity).is_ok());
        if !all_known {
            self.mismatch("key", name, "held an entity that this crowd does not have, which was left out");
        }
        match value {
            Value::Entities(list) if key.list.is_some() => {
                storage.replace_list(key, list.iter().filter_map(|&entity| world.entities.handle(entity).ok()), 0);
            }
            _ if !all_known => {}
            _ => match world.parts(|| name, key.value_type, value) {
                Ok(parts) => _ = storage.apply(key, Edit::Set(parts), 0),
                Err(_) => return false,
            },
        }
        true
    }
}
