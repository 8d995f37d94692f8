//! The reader that ships inside the crate.

use std::sync::LazyLock;

use crate::features::{features, tagged};
use crate::network::Network;
use crate::reading::{Reader, Reading};
use crate::scores::{self, Scores};
use crate::spelling::Vocabulary;
use crate::weights;
use crate::words::Words;

/// The network's share of each score. The weights of the line's patterns have the rest.
pub(crate) const NETWORK_SHARE: f32 = 0.35;
/// See [`scores::emotion_scores`].
pub(crate) const RESERVE: f32 = 2.2;

static NETWORK: LazyLock<Network> = LazyLock::new(|| Network::from_bytes(include_bytes!("../models/network.bin")));
static WEIGHTS: &[u8] = include_bytes!("../models/patterns.bin");
static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary::parse(include_str!("../models/vocabulary.txt")));

/// The default reader: offline, small, and the same on every platform.
///
/// ```
/// use temperament_dialogue::{Act, BuiltinReader, Reader};
///
/// let reader = BuiltinReader::new(); // While the level loads.
/// assert_eq!(reader.read("thank you so much").act(), Act::Thanks);
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BuiltinReader;

impl BuiltinReader {
    /// Makes a reader. The first call indexes the word lists, so that no line has to wait for that.
    pub fn new() -> BuiltinReader {
        BuiltinReader.read("I'm warming up");
        BuiltinReader
    }
}

impl Default for BuiltinReader {
    fn default() -> BuiltinReader {
        BuiltinReader::new()
    }
}

impl Reader for BuiltinReader {
    fn read(&self, line: &str) -> Reading {
        match legible_words(line) {
            Some(words) => scores::reading(&score(&words), RESERVE, words.legibility),
            None => Reading::default(),
        }
    }
}

pub(crate) fn legible_words(line: &str) -> Option<Words> {
    Some(Words::new(line, &VOCABULARY)).filter(|words| words.legibility > 0.0)
}

pub(crate) fn score(words: &Words) -> Scores {
    let patterns = weights::score(WEIGHTS, &features(&words.tokens));
    scores::blend(&NETWORK.score(&tagged(&words.tokens)), &patterns, NETWORK_SHARE)
}
