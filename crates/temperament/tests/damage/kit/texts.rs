//! Slips of the keyboard.

use crate::common::Dice;

const ODDITIES: [&str; 16] = [
    "0",
    "-1",
    "1e38",
    "4294967296",
    "0.0001",
    "\"\"",
    "()",
    "[]",
    "None",
    "\"0 / 0\"",
    "é",
    "\\",
    "$",
    "/*",
    "'",
    "\0",
];

/// Words, numbers and the single characters between them.
fn pieces(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(rest.len());
        let (piece, after) = rest.split_at(word.max(first.len_utf8()));
        pieces.push(piece);
        rest = after;
    }
    pieces
}

pub fn damage(bytes: &[u8], dice: &mut Dice) -> Vec<u8> {
    let text = String::from_utf8_lossy(bytes);
    let mut pieces = pieces(&text);
    for _ in 0..=dice.below(2) {
        let starting =
            |first: fn(char) -> bool| (0..pieces.len()).filter(|&at| pieces[at].starts_with(first)).collect();
        let (words, numbers): (Vec<_>, Vec<_>) = (starting(char::is_alphanumeric), starting(char::is_numeric));
        if words.is_empty() {
            break;
        }
        let [word, other] = [(); 2].map(|()| words[dice.below(words.len())]);
        match dice.below(8) {
            0 => _ = pieces.remove(dice.below(pieces.len())),
            1 => pieces.insert(word, pieces[dice.below(pieces.len())]),
            2 | 3 => pieces[word] = pieces[other],
            4 | 5 if !numbers.is_empty() => pieces[numbers[dice.below(numbers.len())]] = ODDITIES[dice.below(5)],
            _ => pieces[word] = ODDITIES[dice.below(ODDITIES.len())],
        }
    }
    pieces.concat().into_bytes()
}
