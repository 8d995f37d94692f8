//! The patterns in a line that the built-in model has weights for.

use crate::lexicon::{self, KEPT};
use crate::words::is_mark;

/// The feature that every line has.
pub(crate) const BIAS: Feature = (0, 0.3);
/// Patterns are hashed into this many rows of weights.
pub(crate) const ROWS: usize = 1 << 17;
/// How many words a "not" reaches, unless the clause ends first.
const NEGATION_REACH: usize = 7;
/// How far apart two classed words may be and still count as a pair.
const PAIR_REACH: usize = 5;

/// A row of weights, and how much of it to add.
pub(crate) type Feature = (u32, f32);

/// FNV-1a, which unlike the standard hasher is the same in every release.
pub(crate) fn hash(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

#[derive(Clone, Copy)]
enum Pattern {
    Word,
    WordPair,
    Letters,
    Class,
    ClassRun,
    ClassPair,
    ClassInClause,
    WordInClause,
    Opening,
    Mark,
}

impl Pattern {
    fn strength(self) -> f32 {
        match self {
            Pattern::Word | Pattern::Class | Pattern::Mark => 1.0,
            Pattern::ClassInClause => 0.8,
            Pattern::WordPair | Pattern::Opening => 0.7,
            Pattern::ClassRun | Pattern::WordInClause => 0.5,
            Pattern::ClassPair => 0.45,
            Pattern::Letters => 0.3,
        }
    }
}

#[derive(Default)]
struct Found(Vec<Feature>);

impl Found {
    fn add(&mut self, pattern: Pattern, parts: &[u64]) {
        let mix = |hash: u64, part: &u64| (hash.rotate_left(23) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let hash = parts.iter().fold(mix(1, &(pattern as u64)), mix);
        self.0.push((1 + ((hash >> 32) % (ROWS as u64 - 1)) as u32, pattern.strength()));
    }
}

struct Word<'a> {
    text: &'a str,
    id: u64,
    /// The word's class, or the word itself if it is one of the small words.
    class: Option<u64>,
    is_content: bool,
    negated: bool,
}

fn describe(clause: &[String]) -> Vec<Word<'_>> {
    let mut reach = 0_usize;
    let words = clause.iter().enumerate().map(|(at, text)| {
        let class = lexicon::class_of(text);
        let id = hash(text.as_bytes());
        if matches!(text.as_str(), "but" | "or" | "and" | "until" | "unless" | "if" | "because") {
            reach = 0;
        }
        // "Don't move I'll shoot": an unmarked new clause.
        if text == "i" && clause.get(at + 1).is_some_and(|next| next == "will") {
            reach = 0;
        }
        let negated = reach > 0;
        reach = match class {
            Some("not" | "none") => NEGATION_REACH,
            _ if text == "no" => reach.max(2),
            _ => reach.saturating_sub(1),
        };
        let past = u64::from(text.ends_with("ed") && matches!(class, Some("kill" | "hurt" | "promise" | "thanks")));
        Word {
            text,
            id,
            class: class.map(|class| if class == KEPT { id } else { !hash(class.as_bytes()) ^ past }),
            is_content: !matches!(class, Some(KEPT | "a" | "we" | "me" | "my" | "will" | "not")),
            negated,
        }
    });
    words.collect()
}

/// The features of a line's tokens, scaled so that long and short lines weigh about the same.
pub(crate) fn features(tokens: &[String]) -> Vec<Feature> {
    let mut found = Found(Vec::with_capacity(tokens.len() * 20));
    for mark in tokens.iter().filter(|token| matches!(token.as_str(), "?" | "!")) {
        found.add(Pattern::Mark, &[hash(mark.as_bytes())]);
    }
    let mut classes = Vec::new();
    for clause in tokens.split(|token| is_mark(token)).filter(|clause| !clause.is_empty()) {
        let words = describe(clause);
        add_words(&words, &mut found);
        add_runs(&words, &mut found);
        classes.extend(words.iter().filter_map(|word| Some((word.class?, u64::from(word.negated)))));
    }
    for (at, &(first, _)) in classes.iter().enumerate() {
        for &(second, negated) in classes[at + 1..].iter().take(PAIR_REACH) {
            found.add(Pattern::ClassPair, &[first, second, negated]);
        }
    }
    let mut features = found.0;
    features.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    features.dedup_by_key(|feature| feature.0);
    let length = (4.0 + features.iter().map(|(_, strength)| strength * strength).sum::<f32>()).sqrt();
    for (_, strength) in &mut features {
        *strength /= length;
    }
    features.push(BIAS);
    features
}

fn add_words(words: &[Word], found: &mut Found) {
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.text));
    // Who a clause is about decides whether "stupid" is an insult and "kill" a threat.
    let about = if has(&["you", "your", "yours", "yourself"]) { 1 } else { 2 + u64::from(words.len() <= 3) };
    let future = u64::from(has(&["will", "shall", "going"]));
    for word in words {
        let negated = u64::from(word.negated);
        found.add(Pattern::Word, &[word.id, negated]);
        if !word.is_content {
            continue;
        }
        found.add(Pattern::WordInClause, &[word.id, negated, about]);
        if let Some(class) = word.class {
            found.add(Pattern::Class, &[class, negated]);
            found.add(Pattern::ClassInClause, &[class, negated, about]);
            found.add(Pattern::ClassInClause, &[class, negated, about, future]);
        }
        let letters = word.text.as_bytes();
        found.add(Pattern::Letters, &[hash(&letters[..letters.len().min(5)]), negated, 0]);
        for run in letters.windows(4) {
            found.add(Pattern::Letters, &[hash(run), negated]);
        }
    }
}

fn add_runs(words: &[Word], found: &mut Found) {
    const EDGE: u64 = 0;
    const UNCLASSED: u64 = 1;
    let id = |at: usize| words.get(at).map_or(EDGE, |word| word.id);
    let class = |at: usize| words.get(at).map_or(EDGE, |word| word.class.unwrap_or(UNCLASSED));
    found.add(Pattern::Opening, &[class(0)]);
    found.add(Pattern::Opening, &[class(0), class(1), class(2), class(3)]);
    for (at, word) in words.iter().enumerate() {
        let (before, negated) = (at.wrapping_sub(1), u64::from(word.negated));
        found.add(Pattern::WordPair, &[id(before), word.id, negated]);
        found.add(Pattern::ClassRun, &[class(at), class(at + 1), negated]);
        found.add(Pattern::ClassRun, &[class(before), class(at), class(at + 1), negated]);
    }
}
