//! Why an agent has thought, from how it stood after its last tick and how it stands now.

use std::collections::{BTreeSet, HashMap};

use super::formulas::{as_written, reader_for};
use crate::definitions::{Input, Project};
use crate::engine::Engine;
use crate::exec::FormulaRead;
use crate::formula::{DirtyMask, Expr, FAR};
use crate::source::Span;
use crate::store::{AgentSlot, View};
use crate::value::{EntityId, KeyIndex, Time, Value};

/// How much one character's agents have slept.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Wakefulness {
    /// The character.
    pub character: String,
    /// The ticks for which its agents were followed, summed over them.
    pub ticks: u64,
    /// Those in which they thought.
    pub thinks: u64,
    /// Each cause in words, with the thinks that had it, the commonest first. A think may have several.
    pub causes: Vec<(String, u64)>,
}

impl Wakefulness {
    pub(super) fn new(character: &str) -> Self {
        Self { character: character.to_owned(), ticks: 0, thinks: 0, causes: Vec::new() }
    }

    /// `None` for an agent's first think.
    pub(super) fn add_think(&mut self, causes: Option<BTreeSet<String>>) {
        self.thinks += 1;
        for cause in causes.unwrap_or_else(|| ["it is new".to_owned()].into()) {
            match self.causes.iter_mut().find(|(known, _)| *known == cause) {
                Some((_, thinks)) => *thinks += 1,
                None => self.causes.push((cause, 1)),
            }
        }
    }

    pub(super) fn sorted(mut self) -> Self {
        self.causes.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        self
    }
}

/// An agent at the end of a tick.
pub(super) struct Standing {
    mask: DirtyMask,
    alarm: Time,
    is_awake: bool,
    /// Why time alone keeps it awake.
    moving: Vec<String>,
    /// Every key that is stored and not worked out.
    keys: Vec<(KeyIndex, Value)>,
    /// The bits of each formula that reads more than keys and emotions, for each target.
    results: HashMap<(Span, Option<EntityId>), (Expr, u32)>,
    has_outcome: bool,
}

impl Standing {
    pub(super) fn of(engine: &Engine, slot: AgentSlot, reads: &[FormulaRead]) -> Self {
        let (view, block, lane) = (engine.view_at(slot), &engine.blocks[slot.block()], slot.lane());
        let (project, mask) = (view.project, block.masks[lane]);
        let mut moving = moving_emotions(view, mask);
        let mut results = HashMap::<_, (Expr, u32)>::new();
        let others =
            DirtyMask::ENTITIES | DirtyMask::SENSES | DirtyMask::SIGHTINGS | DirtyMask::PEOPLE | DirtyMask::LEAKS;
        for read in reads.iter().filter(|read| read.expr.mask.overlaps(others | DirtyMask::CLOCK)) {
            for part in as_written(project, &read.expr).1 {
                if part.mask.overlaps(DirtyMask::CLOCK) && mask.overlaps(DirtyMask::CLOCK) {
                    moving.push(format!("`{}` reads the time", project.text_of(part)));
                } else if part.mask.overlaps(others) {
                    let (_, bits) = results.entry((part.span, read.target)).or_insert_with(|| (part.clone(), 0));
                    *bits = bits.rotate_left(7) ^ reader_for(view, read).raw(&part.formula).to_bits();
                }
            }
        }
        for age in project.ages.iter().filter(|age| mask.overlaps(DirtyMask::AGES) && mask.overlaps(age.key)) {
            let seconds = view.reader().read(age.slot);
            if seconds <= age.horizon && seconds < FAR {
                moving.extend(
                    aged_key(project, project.inputs[age.slot.index()]).map(|key| format!("`age({key})` is counting")),
                );
            }
        }
        let stored = project.keys.iter().filter(|(.., key)| key.is_stored());
        let keys = stored.map(|(key, ..)| (key, view.reader().key(key))).collect();
        Self {
            mask,
            alarm: block.alarms[lane],
            is_awake: block.awake >> lane & 1 == 1,
            moving,
            keys,
            results,
            has_outcome: false,
        }
    }

    pub(super) fn before_think(&mut self, engine: &Engine, slot: AgentSlot) {
        let (view, block) = (engine.view_at(slot), &engine.blocks[slot.block()]);
        self.has_outcome = block.reported >> slot.lane() & 1 == 1;
        // An event since the last tick may have stirred one.
        self.moving.extend(moving_emotions(view, self.mask));
    }

    /// Of the think that has led from this standing to the one `now`.
    pub(super) fn causes(&self, view: View, now: &Self) -> BTreeSet<String> {
        let project = view.project;
        let mut causes: BTreeSet<_> = self.moving.iter().cloned().collect();
        let changed = self.keys.iter().zip(&now.keys).filter(|(then, now)| then != now).map(|((key, _), _)| *key);
        let read = changed.filter(|&key| self.mask.overlaps(project.keys[key].mask));
        causes.extend(read.map(|key| format!("`{}` has changed", project.written_name(key))));
        causes.extend(self.has_outcome.then(|| "an action has ended".to_owned()));
        causes.extend((self.alarm <= view.world.now).then(|| "a timer has run out".to_owned()));
        if causes.is_empty() {
            let changed =
                self.results.iter().filter(|(read, then)| now.results.get(read).is_some_and(|now| now.1 != then.1));
            causes.extend(changed.map(|(_, (expr, _))| format!("`{}` has changed", project.text_of(expr))));
        }
        if causes.is_empty() {
            causes.insert(match self.is_awake {
                true => "it has just begun, ended or tried something".to_owned(),
                false => "a search, a claim, an entity or a map has changed".to_owned(),
            });
        }
        causes
    }
}

/// An agent that has read any emotion stays awake while any that a decision reads is away from its rest.
fn moving_emotions(view: View, mask: DirtyMask) -> Vec<String> {
    if !mask.overlaps(DirtyMask::EMOTIONS) || view.world.now >= view.data.calm_at[view.lane] {
        return Vec::new();
    }
    let decisive = view.project.emotions.iter().zip(0..).filter(|(emotion, _)| emotion.decisive);
    let moving = decisive.filter(|&(_, index)| view.feeling(index).level != view.feeling(index).rest);
    let unsettled = moving.filter(|&(_, index)| view.emotion(index) != view.feeling(index).rest);
    let names: Vec<_> =
        unsettled.map(|(emotion, _)| format!("`{}` is not at rest", view.project.keys.name(emotion.key))).collect();
    if names.is_empty() { vec!["a feeling has yet to come to rest".to_owned()] } else { names }
}

fn aged_key(project: &Project, age: Input) -> Option<&str> {
    let Input::Age(owner, stamp) = age else { return None };
    project.stamped_name(owner, stamp)
}
