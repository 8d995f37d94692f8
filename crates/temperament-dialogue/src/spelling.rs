//! The words that the readers know, and the mending of typos.

use std::collections::HashMap;

/// Known words, each with how much it is to be preferred as the mending of a typo (0 for never).
pub(crate) struct Vocabulary<'a> {
    preference: HashMap<&'a str, u32>,
    /// The words that typos are mended to, by first letter.
    targets: [Vec<&'a str>; 26],
}

impl<'a> Vocabulary<'a> {
    /// Parses lines of a word and, optionally, a space and its preference.
    pub(crate) fn parse(text: &'a str) -> Self {
        let mut vocabulary = Vocabulary { preference: HashMap::new(), targets: Default::default() };
        for line in text.lines() {
            let (word, preference) = line.split_once(' ').unwrap_or((line, ""));
            let preference = preference.parse().unwrap_or(0);
            vocabulary.preference.insert(word, preference);
            if let Some(letter) = initial(word).filter(|_| preference > 0) {
                vocabulary.targets[letter].push(word);
            }
        }
        vocabulary
    }

    pub(crate) fn knows(&self, word: &str) -> bool {
        self.preference.contains_key(word)
    }

    /// The known word that an unknown one was probably meant to be. A `*` stands for any letter.
    pub(crate) fn mend(&self, word: &str) -> Option<&'a str> {
        let typed = word.as_bytes();
        if typed.len() < 3 || !word.is_ascii() {
            return None;
        }
        let masked = word.contains('*');
        self.targets[initial(word)?]
            .iter()
            .filter(|target| target.len().abs_diff(typed.len()) <= 1)
            .filter(|target| match masked {
                true => fits_mask(typed, target.as_bytes()),
                false => is_slip(typed, target.as_bytes()),
            })
            .max_by_key(|target| self.preference[**target])
            .copied()
    }
}

fn initial(word: &str) -> Option<usize> {
    word.bytes().next().filter(u8::is_ascii_lowercase).map(|letter| usize::from(letter - b'a'))
}

fn fits_mask(mask: &[u8], word: &[u8]) -> bool {
    mask.len() == word.len() && mask.iter().zip(word).all(|(mask, letter)| *mask == b'*' || mask == letter)
}

/// Whether one slip of the fingers turns `meant` into `typed`. In short words, most changes of a letter make another
/// real word, so only the likeliest slips count there.
fn is_slip(typed: &[u8], meant: &[u8]) -> bool {
    let same = typed.iter().zip(meant).take_while(|(a, b)| a == b).count();
    let long = typed.len() >= 5;
    match (&typed[same..], &meant[same..]) {
        ([a, b, typed @ ..], [c, d, meant @ ..]) if a == d && b == c && typed == meant => true,
        (rest, [_, meant @ ..]) if rest == meant => true,
        ([extra, rest @ ..], meant) if rest == meant => long || typed[..same].last() == Some(extra),
        ([_, rest @ ..], [_, meant @ ..]) => long && rest == meant,
        _ => false,
    }
}
