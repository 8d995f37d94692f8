//! The answer to "why not?".

use std::fmt;

use serde::Serialize;

use crate::report::TacticReport;
use crate::value::{EntityId, Value};

/// The text has room for this many suggestions.
const MOST_SHOWN: usize = 6;

const NEXT_DECISION: &str = ", in the next decision";

/// Why a tactic does not run, and what would make it. Printing it gives a text for people.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct WhyNot {
    /// The tactic's name.
    pub tactic: String,
    /// Whether it runs after all.
    pub is_running: bool,
    /// All that stands in its way, as one text.
    pub reason: String,
    /// The same, one by one. A `never` rule comes first, and the rest follow from the root of the tree down.
    pub obstacles: Vec<String>,
    /// Changes that are each enough on their own, smallest first. Empty if there are none.
    pub suggestions: Vec<Suggestion>,
    /// Whether it wins as things are: it is about to start, or it was chosen and has already ended.
    pub needs_no_change: bool,
    /// Where there are no `suggestions`: whether another roll of the dice would be enough.
    pub needs_only_luck: bool,
    /// Where there are no `suggestions`: changes that are each enough if the dice also fall its way.
    pub with_luck: Vec<Suggestion>,
    /// Whether the four fields above are about the next decision, as things stand now. That is so where the winner has
    /// already ended, and no change was found that would have beaten it.
    pub is_about_next_decision: bool,
    /// How many tries on a copy of the agent the answer took.
    #[serde(skip)]
    pub trials: u32,
}

/// The smallest change to one trait, emotion, mood, stance or other input that makes a tactic win.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Suggestion {
    /// The name of the key, or of the axis as `mood.NAME`. With an `entity` it is a field, `stance` or `trust`.
    pub name: String,
    /// The entity whose field it is, or whom the stance or trust is toward.
    pub entity: Option<EntityId>,
    /// Its value now.
    #[serde(serialize_with = "crate::value::plain::one")]
    pub from: Value,
    /// The nearest value that wins, to three decimals unless it needs more. A stance is the name of its rung.
    #[serde(serialize_with = "crate::value::plain::one")]
    pub to: Value,
    /// The change as a share of the key's range. Without a range, as a share of its value or of 1, whichever is larger.
    pub size: f32,
    /// The change in words.
    pub text: String,
}

impl WhyNot {
    pub(crate) fn new(tactic: &str, obstacles: Vec<String>) -> Self {
        Self {
            tactic: tactic.to_owned(),
            is_running: false,
            reason: obstacles.join("; "),
            obstacles,
            suggestions: Vec::new(),
            needs_no_change: false,
            needs_only_luck: false,
            with_luck: Vec::new(),
            is_about_next_decision: false,
            trials: 0,
        }
    }

    /// Each suggestion says so in its own text, which tools also show on its own.
    pub(crate) fn refer_to_next_decision(&mut self) {
        self.is_about_next_decision = true;
        self.suggestions.iter_mut().chain(&mut self.with_luck).for_each(|change| change.text += NEXT_DECISION);
    }
}

impl fmt::Display for WhyNot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "why not {}? {}", self.tactic, self.reason)?;
        let when = if self.is_about_next_decision { NEXT_DECISION } else { "" };
        let (lead, changes) = match () {
            () if self.is_running || self.reason == TacticReport::ENDED_AT_ONCE => return Ok(()),
            () if self.needs_no_change && self.is_about_next_decision => {
                return write!(formatter, "\n  it starts with no change, in one of the next few decisions");
            }
            () if self.needs_no_change => {
                return write!(formatter, "\n  it starts with no change, now or within the next few thinks");
            }
            () if self.needs_only_luck => return write!(formatter, "\n  it wins with a luckier roll{when}"),
            () if self.reason.contains(TacticReport::NOT_GIVEN) => {
                return write!(formatter, "\n  its squad must ask it first");
            }
            () if !self.suggestions.is_empty() => ("", &self.suggestions),
            () if !self.with_luck.is_empty() => ("a luckier roll and ", &self.with_luck),
            () if self.reason.contains(TacticReport::NO_TARGET) && !self.reason.contains(TacticReport::NEVER) => {
                return write!(formatter, "\n  it needs a target first");
            }
            () => return write!(formatter, "\n  no change to one trait, emotion or input would make it win"),
        };
        let mut shown = changes.iter().take(MOST_SHOWN);
        shown.try_for_each(|change| write!(formatter, "\n  it wins with {lead}{}", change.text))?;
        match changes.len().saturating_sub(MOST_SHOWN) {
            0 => Ok(()),
            more => write!(formatter, "\n  and with {more} more, none of them smaller"),
        }
    }
}
