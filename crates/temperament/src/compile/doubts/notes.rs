//! What is noted while formulas are compiled, to be judged at the end.

use std::collections::{BTreeMap, HashMap};

use crate::compile::typed::{Context, Meaning, Typed};
use crate::definitions::{Change, Key, Project, Write};
use crate::formula::{Binary, Formula, Slot};
use crate::source::{Origin, Span};
use crate::syntax::Name;
use crate::value::{KeyIndex, ValueType};

/// Longer operands are not judged, so that nested comparisons cannot take quadratic time.
const LONGEST: usize = 256;

/// One side of an `==` or a `!=`.
pub(super) struct Side {
    pub formula: Formula,
    pub span: Span,
}

#[derive(Default)]
pub(crate) struct Doubts {
    /// Each with the text in quotes that it is compared with, and that text's place.
    pub(super) text_comparisons: Vec<(Formula, Name)>,
    pub(super) number_comparisons: Vec<[Side; 2]>,
    /// All the texts that a slot can hold, where a system knows them.
    pub(super) texts: HashMap<Slot, Vec<String>>,
    /// Besides emotions, the slots that change a little on every tick.
    pub(super) fading: Vec<Slot>,
    /// The formulas that are written to keys that hold a number.
    pub(super) writes: Vec<(KeyIndex, Formula)>,
    /// By each field's name: its first reading, and what that would mean without the field.
    pub(super) hiding_fields: BTreeMap<String, (Span, String)>,
}

impl Doubts {
    pub(crate) fn note_comparison(&mut self, project: &Project, operands: &[Typed], context: &Context) {
        let [left, right] = operands else { return };
        let is_judged = |side: &Typed| side.parts[0].ops().len() <= LONGEST;
        if project.sources.origin(left.span.file) == Origin::Preset || !is_judged(left) || !is_judged(right) {
            return;
        }
        for (one, other) in [(left, right), (right, left)] {
            if let (ValueType::Text, Meaning::Quoted(text)) = (one.value_type, &other.meaning) {
                // A subtree's argument is put right where it is given.
                let parameter = project.sources.slice(other.span).trim_matches('"').strip_prefix('$');
                let given = parameter.and_then(|name| context.bindings?.arguments.get(name)?.1.as_ref());
                let span = given.map_or(other.span, |given| given.span);
                self.text_comparisons.push((one.parts[0].clone(), Name { text: text.clone(), span }));
            }
        }
        // A scenario says so itself if its numbers do not come out equal.
        if left.value_type == ValueType::Number && right.value_type == ValueType::Number && context.cast.is_empty() {
            self.number_comparisons
                .push([left, right].map(|side| Side { formula: side.parts[0].clone(), span: side.span }));
        }
    }

    pub(crate) fn note_write(&mut self, write: &Write, key: &Key) {
        match &write.change {
            Change::Set(value) if value.value_type == ValueType::Number => {
                self.writes.push((write.key, value.parts[0].formula.clone()))
            }
            Change::Increase(amount) => {
                let sum =
                    key.read.iter().map(|read| read.parts[0].formula.clone().binary(Binary::Add, &amount.formula));
                self.writes.extend(sum.map(|sum| (write.key, sum)));
            }
            Change::Set(_) | Change::Clear | Change::Add(_) | Change::Remove(_) => {}
        }
    }

    /// Says that what `reading` reads is always one of these texts, or empty.
    pub(crate) fn note_texts<'t>(&mut self, reading: &Formula, texts: impl Iterator<Item = &'t str>) {
        if let Some(slot) = reading.slots().next() {
            self.texts.entry(slot).or_insert_with(|| texts.map(str::to_owned).collect());
        }
    }

    /// Says that what `reading` reads changes a little on every tick.
    pub(crate) fn note_fading(&mut self, reading: &Formula) {
        self.fading.extend(reading.slots());
    }

    /// Says that `name` reads a field, and would otherwise have this meaning.
    pub(crate) fn note_hiding_field(&mut self, name: &Name, meaning: String) {
        self.hiding_fields.entry(name.text.clone()).or_insert((name.span, meaning));
    }
}
