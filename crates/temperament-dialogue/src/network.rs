//! A small convolutional network over word vectors. Each filter looks for one kind of three-word phrase.

use crate::scores::{OUTPUTS, Scores};
use crate::vectors::DIMENSIONS;

/// Tags are hashed into this many learned vectors.
pub(crate) const TAGS: usize = 2048;
pub(crate) const TAG_WIDTH: usize = 24;
pub(crate) const TOKEN_WIDTH: usize = DIMENSIONS + TAG_WIDTH;
pub(crate) const WINDOW: usize = 3 * TOKEN_WIDTH;
pub(crate) const FILTERS: usize = 128;

/// A word or a mark, as the network sees it.
#[derive(Clone)]
pub(crate) struct Token {
    pub(crate) vector: [f32; DIMENSIONS],
    /// Its class, its tone, and its place in the clause.
    pub(crate) tags: [u16; 3],
}

pub(crate) struct Network {
    pub(crate) tags: Vec<[f32; TAG_WIDTH]>,
    pub(crate) filters: Vec<[f32; WINDOW]>,
    /// A row for each filter, and a last one for the bias.
    pub(crate) outputs: Vec<Scores>,
}

/// Where in the input a filter matched best, and how well (0 if nowhere).
pub(crate) type Peak = (usize, f32);

/// Separate running sums let the compiler use vector instructions without changing the result. The length must be a
/// multiple of eight.
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        for lane in 0..8 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum()
}

impl Network {
    /// Reads little-endian `f32`s, in the order of the fields.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Network {
        let numbers: Vec<f32> = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        let (tags, rest) = numbers.split_at(TAGS * TAG_WIDTH);
        let (filters, outputs) = rest.split_at(FILTERS * WINDOW);
        Network {
            tags: tags.as_chunks().0.to_vec(),
            filters: filters.as_chunks().0.to_vec(),
            outputs: outputs.as_chunks::<OUTPUTS>().0.to_vec(),
        }
    }

    #[cfg(feature = "unstable-train")]
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let numbers = [self.tags.as_flattened(), self.filters.as_flattened(), self.outputs.as_flattened()].concat();
        numbers.into_iter().flat_map(f32::to_le_bytes).collect()
    }

    pub(crate) fn score(&self, tokens: &[Token]) -> Scores {
        self.combine(&self.peaks(&self.input(tokens)))
    }

    /// The tokens' numbers in a row, with a blank token at each end.
    pub(crate) fn input(&self, tokens: &[Token]) -> Vec<f32> {
        let mut input = vec![0.0; (tokens.len() + 2) * TOKEN_WIDTH];
        for (token, slot) in tokens.iter().zip(input[TOKEN_WIDTH..].chunks_mut(TOKEN_WIDTH)) {
            slot[..DIMENSIONS].copy_from_slice(&token.vector);
            for tag in token.tags {
                slot[DIMENSIONS..].iter_mut().zip(self.tags[usize::from(tag)]).for_each(|(sum, value)| *sum += value);
            }
        }
        input
    }

    pub(crate) fn peaks(&self, input: &[f32]) -> [Peak; FILTERS] {
        std::array::from_fn(|filter| {
            let matches = input.windows(WINDOW).enumerate().step_by(TOKEN_WIDTH);
            matches
                .map(|(start, window)| (start, dot(window, &self.filters[filter])))
                .fold((0, 0.0), |best, next| if next.1 > best.1 { next } else { best })
        })
    }

    pub(crate) fn combine(&self, peaks: &[Peak; FILTERS]) -> Scores {
        let mut scores = self.outputs[FILTERS];
        for ((_, height), row) in peaks.iter().zip(&self.outputs) {
            scores.iter_mut().zip(row).for_each(|(score, weight)| *score += height * weight);
        }
        scores
    }
}
