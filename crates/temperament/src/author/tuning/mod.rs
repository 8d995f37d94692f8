//! The numbers in a project's files that a tool may offer to change, and changing them in the text.

mod find;
mod ranges;
mod rewrite;

use crate::definitions::{Definitions, Error};
use crate::source::{Location, Span};

/// One number in a project's own files, or one that a character inherits and could set for itself.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tunable {
    /// Names it within the project, and stays the same while only numbers change.
    pub id: String,
    /// The section that it is in, such as `matrix`.
    pub section: String,
    /// The definition that it is in.
    pub owner: String,
    /// Where it is in that definition, such as `emotions › fear › rest`.
    pub label: String,
    /// If it stands in a formula, the text before it and after it.
    pub formula: Option<(String, String)>,
    /// Its value.
    pub value: f32,
    /// The ends of a slider for it. Loading decides what is allowed.
    pub range: (f32, f32),
    /// Whether only whole numbers make sense.
    pub is_whole: bool,
    /// Where it is written, or where it would be added.
    pub location: Location,
    span: Span,
    addition: Option<Addition>,
}

/// How to write a number that is not there yet.
#[derive(Clone, Debug, PartialEq)]
struct Addition {
    /// Whether it follows another item, and so needs a comma.
    follows: bool,
    /// What opens and closes each level round it, outermost first, such as `traits: {` and `}`.
    levels: Vec<(String, &'static str)>,
}

impl Tunable {
    /// False for a default, and for what a character inherits.
    pub fn is_written(&self) -> bool {
        self.addition.is_none()
    }
}

/// One file's text before and after some numbers were changed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rewrite {
    /// The file's path, as in [`Definitions::files`].
    pub path: String,
    /// The text that was loaded.
    pub before: String,
    /// That text with the new numbers. Everything else is as it was.
    pub after: String,
}

impl Definitions {
    /// Every number that shapes behavior in the project's own files, and each character's traits and emotions.
    /// Presets, maps and scenarios have none.
    pub fn tunables(&self) -> Vec<Tunable> {
        find::tunables(&self.project)
    }

    /// The text of each file that these changes touch. Nothing is written: give the texts to
    /// [`Loader::edited`](crate::Loader::edited) to try them. The tunables must come from these definitions.
    ///
    /// ```
    /// use temperament::Definitions;
    ///
    /// let definitions = Definitions::from_text(r#"(traits: {"greed": (default: 0.40 /* modest */)})"#)?;
    /// let tunables = definitions.tunables();
    /// let rewrites = definitions.retune([(&tunables[0], 0.9)])?;
    /// assert_eq!(rewrites[0].after, r#"(traits: {"greed": (default: 0.9 /* modest */)})"#);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn retune<'t>(&self, changes: impl IntoIterator<Item = (&'t Tunable, f32)>) -> Result<Vec<Rewrite>, Error> {
        let (own, mut changes) = (self.tunables(), changes.into_iter().collect::<Vec<_>>());
        changes.sort_by_key(|(tunable, _)| (tunable.span, &tunable.id));
        for (position, (tunable, value)) in changes.iter().enumerate() {
            if !value.is_finite() {
                return Err(Error::not_finite(&tunable.id));
            }
            if !own.contains(tunable) {
                return Err(Error::Invalid(format!("`{}` comes from other definitions", tunable.id)));
            }
            if changes.get(position + 1).is_some_and(|(next, _)| next == tunable) {
                return Err(Error::Invalid(format!("`{}` is changed twice", tunable.id)));
            }
        }
        let files = changes.chunk_by(|(a, _), (b, _)| a.span.file == b.span.file);
        Ok(files.map(|changes| rewrite::file(&self.project.sources, changes)).collect())
    }
}
