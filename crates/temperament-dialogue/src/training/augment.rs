//! Variations on a player line that leave its act alone.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::features::hash;
use crate::lexicon;
use crate::reading::Act;
use crate::words::is_mark;

use super::corpus::Line;

/// Classes whose words can stand in for each other.
const SWAPPABLE: &[&str] = &[
    "fool", "beast", "filth", "stupid", "great", "clever", "hero", "virtue", "kill", "hurt", "body", "weapon",
    "monster", "kin", "person", "place", "money", "food", "item", "time", "number",
];
const OPENERS: &[&str] = &[
    "hey",
    "well",
    "look",
    "listen",
    "okay",
    "so",
    "oh",
    "honestly",
    "right",
    "um",
    "yes",
    "man",
    "and",
    "now",
    "lol",
    "you know",
    "by the way",
    "anyway",
    "all right",
    "i mean",
    "just so you know",
    "hello",
    "ah",
    "yo",
    "dude",
];
/// Kind words in front of an insult or a threat do not make it kind.
const FALSE_COURTESIES: &[&str] = &[
    "thanks",
    "sorry",
    "great",
    "nice",
    "well done",
    "good job",
    "i swear",
    "i promise",
    "oh brilliant",
    "bravo",
    "thank you",
    "i am sorry",
];
const CLOSERS: &[&str] = &[
    "friend",
    "mate",
    "sir",
    "man",
    "lol",
    "okay",
    "then",
    "now",
    "bro",
    "my lord",
    "captain",
    "you know",
    "today",
    "sam",
    "though",
    "honestly",
    "old man",
    "lady",
    "barkeep",
    "for real",
    "by the way",
    "right now",
];

pub(super) struct Augmenter {
    rng: Rng,
    members: BTreeMap<&'static str, Vec<&'static str>>,
    /// Neutral lines to put beside a line, as in "Evening. You look dreadful."
    asides: Vec<Vec<String>>,
}

impl Augmenter {
    pub(super) fn new(asides: Vec<Vec<String>>) -> Augmenter {
        let mut members: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (word, class) in lexicon::entries() {
            if lexicon::class_of(word) == Some(class) {
                members.entry(class).or_default().push(word);
            }
        }
        Augmenter { rng: Rng::with_seed(0), members, asides }
    }

    fn chance(&mut self, chance: f32) -> bool {
        self.rng.f32() < chance
    }

    fn pick(&mut self, count: usize) -> usize {
        self.rng.u32(..count as u32) as usize
    }

    /// A line and then its variations, or as many lines made from a template. The random choices depend on that line
    /// alone, so most versions outlive a change to the other lines.
    pub(super) fn versions(
        &mut self,
        line: &Line,
        count: usize,
        split: impl Fn(&str) -> Vec<String>,
    ) -> Vec<Vec<String>> {
        self.rng.seed(hash(line.text.as_bytes()));
        let hostile = line.act.is_some_and(Act::is_hostile);
        let version = |number: usize| {
            let tokens = split(&if line.is_template() { self.fill(&line.text) } else { line.text.clone() });
            if number == 0 { tokens } else { self.vary(&tokens, hostile) }
        };
        (0..count).map(version).collect()
    }

    fn fill(&mut self, template: &str) -> String {
        let mut text = template.to_owned();
        for (open, close) in [('{', '}'), ('<', '>')] {
            while let Some((before, (inside, after))) =
                text.split_once(open).and_then(|(before, rest)| Some((before, rest.split_once(close)?)))
            {
                let listed = self.members.get(inside).filter(|_| open == '<').cloned();
                let choices = listed.unwrap_or_else(|| inside.split('|').collect());
                text = [before, choices[self.pick(choices.len())], after].concat();
            }
        }
        text
    }

    fn vary(&mut self, tokens: &[String], hostile: bool) -> Vec<String> {
        let mut varied: Vec<String> = tokens.iter().map(|token| self.swap(token)).collect();
        if self.chance(0.3) {
            let openers = if hostile && self.chance(0.3) { FALSE_COURTESIES } else { OPENERS };
            let opener = openers[self.pick(openers.len())];
            varied.splice(..0, opener.split(' ').chain([","]).map(str::to_owned));
        }
        if self.chance(0.2) {
            let closer = CLOSERS[self.pick(CLOSERS.len())];
            let end = varied.iter().rposition(|token| !is_mark(token)).map_or(0, |last| last + 1);
            varied.splice(end..end, [","].into_iter().chain(closer.split(' ')).map(str::to_owned));
        }
        if self.chance(0.25) {
            let aside = self.pick(self.asides.len());
            let parts = if self.chance(0.5) { [&self.asides[aside], &varied] } else { [&varied, &self.asides[aside]] };
            varied = [parts[0].as_slice(), &[".".to_owned()], parts[1]].concat();
            varied.dedup_by(|next, first| is_mark(next) && is_mark(first));
        }
        if self.chance(0.3) {
            varied.retain(|token| !is_mark(token));
        } else if self.chance(0.15) {
            varied.iter_mut().filter(|token| *token == ".").for_each(|token| *token = "!".to_owned());
        }
        varied
    }

    fn swap(&mut self, word: &str) -> String {
        let class = lexicon::class_of(word).filter(|class| SWAPPABLE.contains(class));
        let members = class.and_then(|class| self.members.get(class));
        match members.filter(|members| members.contains(&word)) {
            Some(members) if self.rng.f32() < 0.35 => members[self.rng.u32(..members.len() as u32) as usize].to_owned(),
            _ => word.to_owned(),
        }
    }
}
