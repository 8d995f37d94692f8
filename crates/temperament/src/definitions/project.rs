//! Everything that loading produces.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::action::Action;
use super::catalog::{Catalog, FeatureTypes};
use super::character::Character;
use super::curve::ResponseCurve;
use super::emotion::Emotion;
use super::event::{Event, Signal};
use super::goal::Goal;
use super::key::{Input, Key, KeyKind, Layout, Owner, Scope};
use super::map::{LinkKind, Map};
use super::points::PointQuery;
use super::tactic::Tactic;
use super::targets::TargetFilter;
use crate::formula::{DirtyMask, Expr, Formula, Op, Slot, ValueExpr};
use crate::source::{Diagnostics, Origin, Sources, Span};
use crate::value::{ActionIndex, EventIndex, GuardIndex, KeyIndex, Position, Table, TacticIndex};

impl Project {
    /// The paths of the files that were read, without the presets.
    pub(crate) fn files(&self) -> impl Iterator<Item = &str> {
        let files = (0..self.sources.len() as u32).filter(|&file| self.sources.origin(file) != Origin::Preset);
        files.map(|file| self.sources.path(file)).chain(self.pictures.iter().map(|(path, _)| path.as_str()))
    }
}

/// An `age(key)` that decisions read.
#[derive(Clone, Debug)]
pub(crate) struct AgeRead {
    pub slot: Slot,
    pub key: DirtyMask,
    /// Past this age, no formula's result changes any more.
    pub horizon: f32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Project {
    /// The file or folder that was loaded.
    pub root: String,
    pub sources: Sources,
    /// The path and contents of each PNG file.
    pub pictures: Vec<(String, Vec<u8>)>,
    pub fingerprint: u64,
    /// The new name of each old one.
    pub renamed: Table<String>,
    pub warnings: Diagnostics,
    pub prepared: bool,
    /// How much memory the tables of goals may take.
    pub table_bytes: usize,

    pub keys: Table<Key, KeyIndex>,
    pub fields: Table<Key, KeyIndex>,
    /// The fields that formulas read and that an agent's own key of the same name fills, with that key.
    pub mirrors: Vec<(KeyIndex, KeyIndex)>,
    /// The field that shows each agent's innermost tactic, with the text handle of each tactic's name.
    pub shown_tactic: Option<(KeyIndex, Vec<f32>)>,
    /// By [`Scope`].
    pub layouts: [Layout; 4],
    pub inputs: Vec<Input>,
    pub derived: Vec<Expr>,
    /// The formulas that an input evaluates itself, such as the test of `any(list, test)`.
    pub operands: Vec<Expr>,
    pub target_filters: Vec<TargetFilter>,
    /// The key that each slot holds, or holds a part of.
    pub slot_keys: HashMap<Slot, KeyIndex>,
    /// The texts written in the project. Their positions are their handles in every crowd.
    pub texts: Table<()>,
    pub ages: Vec<AgeRead>,
    /// The words for each formula that loading has made, by a span that no written formula has.
    pub labels: HashMap<Span, String>,
    /// Each place that reads a subtree's `$parameter`, with each formula that is passed for it.
    pub passed: BTreeSet<(Span, Span)>,
    /// The constants with which each input is compared. "Why not?" tries them, since a scan would miss an exact hit.
    pub compared: HashMap<Slot, Vec<f32>>,
    /// One side less the other, for each comparison of numbers that is not simply of an input with a constant.
    pub gaps: Vec<Formula>,

    pub emotions: Vec<Emotion>,
    /// The events that the engine raises.
    pub signals: Vec<(Signal, EventIndex)>,
    /// Whether any `instant` action has an `on_success`.
    pub instants_raise_events: bool,
    pub events: Table<Event, EventIndex>,
    /// Formulas have these built in. They are kept for tools that draw them.
    pub curves: Table<ResponseCurve>,
    pub actions: Table<Action, ActionIndex>,
    pub tactics: Table<Tactic, TacticIndex>,
    pub goals: Table<Goal>,
    pub characters: Table<Character>,
    /// The character that extends nothing and sets nothing. Always there once loading is done.
    pub nobody: Option<Character>,
    /// What cooldowns, limits and failed rolls are kept under.
    pub guard_names: Table<(), GuardIndex>,

    /// In a crowd's own copy, these follow what the game adds and removes.
    pub maps: Table<Map>,
    /// The maps as they were loaded, once the game has changed them.
    pub authored_maps: Option<Arc<Table<Map>>>,
    /// Those of `link_kinds`, and then one for each link that has rules of its own.
    pub link_kinds: Table<LinkKind>,
    pub layers: Table<()>,
    /// So many of the first layers are written only by the engine.
    pub kept_layers: usize,
    /// Each place, with its position on the first map that has it.
    pub places: Table<Position>,
    /// The destination of each `route_cost`.
    pub routes: Vec<ValueExpr>,
    pub point_queries: Vec<PointQuery>,
    /// The names under which the game can give points.
    pub point_sets: Table<()>,

    pub systems: <Catalog as FeatureTypes>::Definitions,
}

impl Project {
    /// The agent's position, among the keys, and an entity's, among the fields. Its columns come first.
    pub(crate) const POSITION: KeyIndex = KeyIndex(0);

    /// The key that holds the agent's own entity.
    pub(crate) const SELF: KeyIndex = KeyIndex(1);

    /// Begins the name of each field that loading adds for what agents show to others.
    pub(crate) const SHOWN: &str = "shown.";

    /// Stands for [`Project::nobody`] wherever a character's position is kept.
    pub(crate) const NOBODY: u32 = u32::MAX;

    #[inline]
    pub(crate) fn character(&self, index: u32) -> &Character {
        self.characters.items().get(index as usize).or(self.nobody.as_ref()).expect("loading makes the plain character")
    }

    #[inline]
    pub(crate) fn layout(&self, scope: Scope) -> &Layout {
        &self.layouts[scope as usize]
    }

    /// The keys that these formulas name, each once, in the order in which they are first read.
    pub(crate) fn keys_read<'f>(&self, formulas: impl IntoIterator<Item = &'f Formula>) -> Vec<KeyIndex> {
        let mut keys = Vec::new();
        for key in formulas.into_iter().flat_map(Formula::slots).filter_map(|slot| self.slot_keys.get(&slot)) {
            if !keys.contains(key) {
                keys.push(*key);
            }
        }
        keys
    }

    /// A key's name as formulas write it. The mind keeps its own keys under names that no project can take, and a
    /// formula reads one of those through a computed key.
    pub(crate) fn written_name(&self, key: KeyIndex) -> &str {
        let reads_it = |other: &Key| {
            let ops = other.read.as_ref().and_then(|read| read.parts.first()).map(|part| part.formula.ops());
            matches!(ops, Some([Op::Read(slot)]) if self.slot_keys.get(slot) == Some(&key))
        };
        let mut computed = self.keys.iter().filter(|(.., other)| other.kind == KeyKind::Computed && reads_it(other));
        let alias = (self.keys[key].kind == KeyKind::Kept).then(|| computed.next()).flatten();
        let name = self.keys.name(alias.map_or(key, |(alias, ..)| alias));
        name.strip_prefix("mind.").unwrap_or(name)
    }

    /// The key or the field that keeps its time in this stamp.
    pub(crate) fn stamped_name(&self, owner: Owner, stamp: u32) -> Option<&str> {
        let (keys, scope) = match owner {
            Owner::Agent => (&self.keys, Scope::Agent),
            Owner::Group => (&self.keys, Scope::Group),
            Owner::World => (&self.keys, Scope::World),
            Owner::Entity(_) => (&self.fields, Scope::Entity),
        };
        keys.iter().find(|(.., key)| key.scope == scope && key.stamp == Some(stamp)).map(|(_, name, _)| name)
    }

    /// The slot of the entity whose position this is, if it is simply that.
    pub(crate) fn entity_at(&self, at: &ValueExpr) -> Option<Slot> {
        let [Op::Read(exists)] = at.parts.last()?.formula.ops() else { return None };
        if let Input::Shared(Owner::Entity(holder), 3) = self.inputs[exists.index()] { Some(holder) } else { None }
    }

    /// The text of the call that has this operand. A call's span ends with its last argument.
    pub(crate) fn call_text(&self, operand: u32) -> String {
        let text = self.sources.slice(self.operands[operand as usize].span);
        let unclosed = text.matches('(').count().saturating_sub(text.matches(')').count());
        format!("{text}{}", ")".repeat(unclosed))
    }

    /// A formula's text, without the quotes round it.
    pub(crate) fn text_of(&self, expr: &Expr) -> String {
        match expr.formula.as_constant() {
            Some(value) if expr.span.start == expr.span.end => value.to_string(),
            _ if let Some(label) = self.labels.get(&expr.span) => label.clone(),
            _ => self.sources.slice(expr.span).trim_matches('"').to_owned(),
        }
    }
}
