//! A linear model as it is stored: a little-endian `f32` scale for each output, then rows of one `i8` for each output.

use crate::features::Feature;
use crate::scores::{OUTPUTS, Scores};

pub(crate) fn score(model: &[u8], features: &[Feature]) -> Scores {
    let (scales, rows) = model.split_at(OUTPUTS * 4);
    let (rows, _) = rows.as_chunks::<OUTPUTS>();
    let mut scores = [0.0; OUTPUTS];
    for &(row, strength) in features {
        for (score, weight) in scores.iter_mut().zip(rows[row as usize]) {
            *score += f32::from(weight.cast_signed()) * strength;
        }
    }
    for (score, &scale) in scores.iter_mut().zip(scales.as_chunks().0) {
        *score *= f32::from_le_bytes(scale);
    }
    scores
}
