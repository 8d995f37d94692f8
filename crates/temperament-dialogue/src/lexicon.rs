//! The written word lists: classes of words, and chat spellings.

use std::collections::HashMap;
use std::sync::LazyLock;

/// The class of the small words that carry a line's grammar. Each stands for itself in a pattern.
pub(crate) const KEPT: &str = "kept";

/// The class of other languages' commonest words.
pub(crate) const FOREIGN: &str = "foreign";

fn content(text: &'static str) -> impl Iterator<Item = &'static str> {
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// Every listed word with its class, in the file's order.
pub(crate) fn entries() -> Vec<(&'static str, &'static str)> {
    let mut class = KEPT;
    let mut entries = Vec::new();
    for line in content(include_str!("../data/lexicon.txt")) {
        match line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            Some(name) => class = name,
            None => entries.extend(line.split(' ').map(|word| (word, class))),
        }
    }
    entries
}

static CLASSES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| entries().into_iter().rev().collect());

static SPELLINGS: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    content(include_str!("../data/spellings.txt"))
        .filter_map(|line| line.split_once(" = "))
        .flat_map(|(plain, spellings)| spellings.split(' ').map(move |spelling| (spelling, plain)))
        .collect()
});

/// The plain words, with spaces between them, for a contraction or a chat spelling.
pub(crate) fn plain_words(spelling: &str) -> Option<&'static str> {
    SPELLINGS.get(spelling).copied()
}

/// The class of a word or of its stem.
pub(crate) fn class_of(word: &str) -> Option<&'static str> {
    if let Some(class) = CLASSES.get(word) {
        return Some(class);
    }
    ["s", "es", "ed", "ing", "est"].into_iter().find_map(|ending| {
        let stem = word.strip_suffix(ending).filter(|stem| stem.len() >= 3 && stem.is_ascii())?;
        let (shorter, last) = stem.split_at(stem.len() - 1);
        let class = match ending {
            "s" | "es" => CLASSES.get(stem),
            _ if shorter.ends_with(last) => CLASSES.get(stem).or_else(|| CLASSES.get(shorter)),
            _ => CLASSES.get(format!("{stem}e").as_str()).or_else(|| CLASSES.get(stem)),
        };
        class.copied().filter(|class| ![KEPT, FOREIGN].contains(class))
    })
}
