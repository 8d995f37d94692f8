//! The state that all parts of loading share, and the reporting of faults.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::added_tactics::AddedTactics;
use super::doubts::Doubts;
use super::draws::Draws;
use super::sections::{Entry, Sections};
use super::summary::Slots;
use super::symbols::Names;
use super::syntax_hash::FormulaHashes;
use crate::definitions::{Catalog, FeatureTypes, Project, ResponseCurve};
use crate::source::{Allowance, Fault, Limits, Sources, Span};
use crate::syntax::{Files, Name, Node};
use crate::value::{ActionIndex, GuardIndex, KeyIndex};

/// Only a few hundred are shown, and millions would fill memory.
const MOST_FAULTS: usize = 100_000;

pub(crate) struct Compiler<'a> {
    pub sections: &'a Sections<'a>,
    pub files: &'a dyn Files,
    pub limits: Limits,
    pub memory: &'a Allowance,
    pub faults: Vec<Fault>,
    pub project: Project,
    pub names: Names<'a>,
    pub slots: Slots,
    pub draws: Draws,
    pub drafts: <Catalog as FeatureTypes>::Drafts,
    pub curves: HashMap<u32, Option<ResponseCurve>>,
    pub action_sources: Vec<ActionSource<'a>>,
    pub added_tactics: AddedTactics,
    /// The definitions being compiled because a formula reads them, outermost first.
    pub in_progress: Vec<Entry<'a>>,
    /// The definitions that something refers to, by the span of their name.
    pub used: HashSet<Span>,
    /// The files from outside the project's own folder. Other projects may use what this one does not.
    pub libraries: HashSet<u32>,
    /// The trees that have been expanded at least once.
    pub expanded: HashSet<Span>,
    pub named_guards: NamedGuards,
    /// Counts the formulas that read `plan_cost` or `route_cost`, so that a brain can tell if it has any.
    pub searches_read: usize,
    /// How many more operations may go into routines and into sheets over targets. Once these are used up, the other
    /// formulas do without, so the caches take a few megabytes at most.
    pub cache_operations: usize,
    /// Counts the operations in every formula so far, each time that it is compiled.
    pub operations: usize,
    /// Set once a brain is too large. Other brains may well hold the same subtrees, so no more are expanded.
    pub outgrown: bool,

    pub doubts: Doubts,
    pub formulas: FormulaHashes,
    /// How many of the faults are known not to be errors.
    faults_seen: usize,
    /// How many of the faults have had their memory counted.
    faults_counted: usize,
    /// The fields among the project's `mirrors`.
    pub mirrored: HashSet<KeyIndex>,
    /// By goal, the actions with a `body` that its plans may use.
    pub goal_bodies: HashMap<u32, Vec<ActionIndex>>,
}

impl<'a> Compiler<'a> {
    pub(crate) fn new(
        sections: &'a Sections<'a>,
        sources: Sources,
        files: &'a dyn Files,
        limits: Limits,
        memory: &'a Allowance,
        faults: Vec<Fault>,
    ) -> Self {
        let mut project = Project { sources, table_bytes: limits.project_bytes / 4, ..Project::default() };
        project.texts.push("", ());
        Self {
            sections,
            files,
            limits,
            memory,
            faults,
            project,
            names: Names::default(),
            slots: Slots::default(),
            draws: Draws::default(),
            drafts: Default::default(),
            curves: HashMap::new(),
            action_sources: Vec::new(),
            added_tactics: AddedTactics::default(),
            in_progress: Vec::new(),
            used: HashSet::new(),
            libraries: HashSet::new(),
            expanded: HashSet::new(),
            named_guards: NamedGuards::default(),
            searches_read: 0,
            cache_operations: 1 << 18,
            operations: 0,
            outgrown: false,

            doubts: Doubts::default(),
            formulas: FormulaHashes::default(),
            faults_seen: 0,
            faults_counted: 0,
            mirrored: HashSet::new(),
            goal_bodies: HashMap::new(),
        }
    }

    pub(crate) fn entries(&self, section: &str) -> &'a [Entry<'a>] {
        &self.sections.get(section).entries
    }

    /// Counts memory for what is written at `span`, and for any new faults. `None` past the limit.
    pub(crate) fn spend(&mut self, bytes: usize, span: Span) -> Option<()> {
        let faults: usize = self.faults.iter().skip(self.faults_counted).map(Fault::bytes).sum();
        self.faults_counted = self.faults.len();
        self.memory.spend(bytes.saturating_add(faults), span)
    }

    /// Reports a fault. Gives `None`, for whatever could not be compiled.
    pub(crate) fn report<T>(&mut self, fault: Fault) -> Option<T> {
        if !self.has_given_up() {
            let span = fault.span().unwrap_or_default();
            self.faults.push(fault);
            self.spend(0, span);
        }
        None
    }

    pub(crate) fn error<T>(&mut self, span: Span, message: impl Into<String>) -> Option<T> {
        self.report(Fault::error(span, message.into()))
    }

    /// Whether there are more faults than will be shown, so that looking for close names is a waste of time.
    pub(crate) fn is_swamped(&self) -> bool {
        self.faults.len() > 1000 || self.memory.is_spent()
    }

    /// Whether there are so many faults, or so little memory, that no more are noted.
    pub(crate) fn has_given_up(&mut self) -> bool {
        self.memory.is_spent() || self.faults.len() >= MOST_FAULTS && self.has_errors()
    }

    /// Passing the limit on memory is an error too.
    pub(crate) fn has_errors(&mut self) -> bool {
        self.faults_seen += self.faults[self.faults_seen..].iter().take_while(|fault| !fault.is_error()).count();
        self.faults_seen < self.faults.len() || self.memory.is_spent()
    }

    /// The position of a definition in its section, which now counts as used.
    pub(crate) fn refer(&mut self, section: &str, noun: &str, name: &Name) -> Option<u32> {
        let entries = self.sections.get(section);
        let Some(position) = entries.position(&name.text) else {
            return self.unknown(noun, name, entries.names());
        };
        self.used.insert(entries.entries[position as usize].span);
        Some(position)
    }

    pub(crate) fn unknown<'n, T>(
        &mut self,
        noun: &str,
        name: &Name,
        known: impl Iterator<Item = &'n str>,
    ) -> Option<T> {
        self.report(unknown(noun, name, known.take(if self.is_swamped() { 0 } else { usize::MAX })))
    }

    /// Compiles a definition that another one reads, unless that goes round in a circle or too deep.
    ///
    /// The functions on the way from here to here are kept short. Even unoptimised, the deepest chain must fit in the
    /// 1 MiB of a main thread on Windows.
    pub(crate) fn nested<T>(&mut self, entry: Entry<'a>, compile: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.enter(entry)?;
        let compiled = compile(self);
        self.in_progress.pop();
        compiled
    }

    fn enter(&mut self, entry: Entry<'a>) -> Option<()> {
        if let Some(start) = self.in_progress.iter().position(|outer| outer.span == entry.span) {
            let chain: Vec<_> = self.in_progress[start..].iter().chain([&entry]).map(|link| link.name).collect();
            return self.error(entry.span, format!("`{}` depends on itself: {}", entry.name, chain.join(" -> ")));
        }
        if self.in_progress.len() >= self.limits.depth {
            return self.too_deep(entry.span);
        }
        self.in_progress.push(entry);
        Some(())
    }

    pub(crate) fn too_deep<T>(&mut self, span: Span) -> Option<T> {
        self.error(
            span,
            format!("definitions read one another more than {} deep, which is the limit", self.limits.depth),
        )
    }
}

pub(crate) fn unknown<'n>(noun: &str, name: &Name, known: impl Iterator<Item = &'n str>) -> Fault {
    Fault::unknown_name(name.span, format!("no {noun} is named `{}`", name.text)).suggest(&name.text, known)
}

/// What loading still needs to know about an action once it is compiled.
#[derive(Default)]
pub(crate) struct ActionSource<'a> {
    pub body: Option<&'a Node>,
    /// Whether it has no `params`, so that each `Do` may add some.
    pub undeclared: bool,
    /// The parameters that were listed without a type and have not been given one by use.
    pub untyped: Vec<bool>,
    /// The position of each parameter that a `Do` has looked among so far, and how many those are.
    pub positions: (HashMap<Arc<str>, usize>, usize),
}

/// The limits and cooldowns that nodes have, and those that nodes reset.
#[derive(Default)]
pub(crate) struct NamedGuards {
    /// Those of tactics are not among them.
    pub declared: BTreeSet<GuardIndex>,
    /// Each with its kind, which is `limit` or `cooldown`, and its name as written.
    pub resets: Vec<(GuardIndex, &'static str, Name)>,
    /// Each character's position, by the file and the offset at which it is written. Filled when it is first needed.
    pub owners: BTreeMap<(u32, u32), usize>,
}
