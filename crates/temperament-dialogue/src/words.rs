//! Splits a line into plain, lower-case words and marks, undoing contractions, chat spellings and typos.

use crate::lexicon::{self, FOREIGN};
use crate::spelling::Vocabulary;
use crate::vectors;

/// Confidence falls in proportion beyond this many bytes.
const LONGEST_LINE: usize = 300;
/// Nothing beyond this many bytes is read, which bounds the time.
const MOST_READ: usize = 1000;

/// A line as the models see it.
pub(crate) struct Words {
    /// Words, and the marks `.`, `,`, `?` and `!`.
    pub(crate) tokens: Vec<String>,
    /// In 0..=1: how far the text is one line of English. At 0 there is nothing to read.
    pub(crate) legibility: f32,
}

pub(crate) fn is_mark(token: &str) -> bool {
    matches!(token, "." | "," | "?" | "!")
}

impl Words {
    pub(crate) fn new(line: &str, vocabulary: &Vocabulary) -> Words {
        let line = line.trim();
        let mut tokens = Vec::new();
        let (mut count, mut known) = (0.0_f32, 0.0);
        for piece in split(&line[..line.floor_char_boundary(MOST_READ)]) {
            if is_mark(&piece) {
                tokens.push(piece);
            } else if piece.bytes().all(|byte| byte.is_ascii_digit()) {
                // The models care that a number was given, never which.
                tokens.push("ten".to_owned());
            } else {
                count += 1.0;
                known += push_plain(piece, vocabulary, &mut tokens);
            }
        }
        settle_ambiguities(&mut tokens);
        // Among English words, a strange one is likely to be a name, and counts against the line less.
        let has_foreign = tokens.iter().any(|word| lexicon::class_of(word) == Some(FOREIGN));
        let strange = (count - known) * if known >= 2.0 && !has_foreign { 0.6 } else { 1.0 };
        let share =
            if known >= 1.0 { known / f32::max(known + strange - 0.5, 1.0) } else { 1.4 * known / count.max(1.0) };
        let english = ((share - 0.45) / 0.3).clamp(0.0, 1.0);
        let brevity = LONGEST_LINE as f32 / line.len().max(LONGEST_LINE) as f32;
        Words { tokens, legibility: english * brevity }
    }
}

/// Lower-case words and marks, as typed. A run of marks counts once.
fn split(line: &str) -> Vec<String> {
    let mut pieces: Vec<String> = Vec::new();
    let mut word = String::new();
    let mut letters = line.chars().chain([' ']).peekable();
    while let Some(letter) = letters.next() {
        let inside = !word.is_empty() && letters.peek().is_some_and(|next| next.is_alphanumeric());
        match letter {
            _ if letter.is_alphanumeric() => word.extend(letter.to_lowercase()),
            '\'' | '’' | '`' if inside => word.push('\''),
            '*' if !word.is_empty() => word.push('*'),
            '@' if inside => word.push('a'),
            _ => {
                if !word.is_empty() {
                    pieces.push(std::mem::take(&mut word));
                }
                let mark = match letter {
                    '.' | '…' | '\n' => ".",
                    ',' | ';' | ':' | '—' => ",",
                    '?' => "?",
                    '!' => "!",
                    _ => continue,
                };
                if pieces.last().is_some_and(|last| last != mark) {
                    pieces.push(mark.to_owned());
                }
            }
        }
    }
    pieces
}

/// Adds the plain form of a typed word, and says how far it speaks for the line being English: 1 at most.
fn push_plain(typed: String, vocabulary: &Vocabulary, tokens: &mut Vec<String>) -> f32 {
    if lexicon::class_of(&typed) == Some(FOREIGN) {
        tokens.push(typed);
        return -1.0;
    }
    let mut push_if_known = |word: &str| {
        if let Some(plain) = lexicon::plain_words(word) {
            tokens.extend(plain.split(' ').map(str::to_owned));
        } else if vocabulary.knows(word) || lexicon::class_of(word).is_some() {
            tokens.push(word.to_owned());
        } else {
            return false;
        }
        true
    };
    if push_if_known(&typed) {
        return 1.0;
    }
    let bare = typed.replace('\'', "");
    let word = match typed.strip_suffix("'s") {
        Some(owner) if lexicon::plain_words(&bare).is_none() => owner.to_owned(),
        _ => bare,
    };
    let lettered: String = word.trim_end_matches('*').chars().map(letter_for_digit).collect();
    let found = push_if_known(&word)
        || push_if_known(&shorten_runs(&lettered, 2))
        || push_if_known(&shorten_runs(&lettered, 1))
        || (word.ends_with("in") && push_if_known(&format!("{word}g")));
    if found {
        return 1.0;
    }
    if word.len() > 1 && vectors::vector(&word).is_some() {
        tokens.push(word);
        return 0.7;
    }
    let mended = vocabulary.mend(&word);
    tokens.push(mended.map_or(word, str::to_owned));
    if mended.is_some() { 0.5 } else { 0.0 }
}

fn letter_for_digit(letter: char) -> char {
    match letter {
        '0' => 'o',
        '1' => 'i',
        '3' => 'e',
        '4' => 'a',
        '5' => 's',
        '7' => 't',
        _ => letter,
    }
}

/// Cuts each run of three or more equal letters ("sooo") down to `length`.
fn shorten_runs(word: &str, length: usize) -> String {
    let letters: Vec<char> = word.chars().collect();
    letters.chunk_by(|a, b| a == b).flat_map(|run| if run.len() >= 3 { &run[..length] } else { run }).collect()
}

/// Decides by their neighbours whether "ill" is "I will" and whether "ur" and "your" are "you are".
fn settle_ambiguities(tokens: &mut Vec<String>) {
    for at in (0..tokens.len()).rev() {
        let word = |at: usize| tokens.get(at).map_or(".", String::as_str);
        let (previous, next) = (word(at.wrapping_sub(1)), word(at + 1));
        let starts_predicate = || {
            let describes = matches!(lexicon::class_of(next), Some("great" | "clever" | "stupid" | "filth" | "very"));
            matches!(next, "a" | "an" | "the" | "so" | "such" | "not" | "going" | "my" | "dead" | "too" | "welcome")
                || (describes && (word(at) == "ur" || is_mark(word(at + 2))))
        };
        let plain: &[&str] = match word(at) {
            "ill" if is_mark(next) => continue,
            "ill" if matches!(previous, "am" | "is" | "are" | "was" | "feel" | "look" | "fell" | "very" | "an") => {
                continue;
            }
            "ill" => &["i", "will"],
            "ur" | "your" if starts_predicate() => &["you", "are"],
            "ur" => &["your"],
            _ => continue,
        };
        tokens.splice(at..=at, plain.iter().map(|&word| word.to_owned()));
    }
}
