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

#[cfg(feature = "unstable-train")]
pub(crate) fn store(rows: &[Scores]) -> Vec<u8> {
    let scales: Scores =
        std::array::from_fn(|output| rows.iter().map(|row| row[output].abs()).fold(1e-6, f32::max) / 127.0);
    let weights =
        rows.iter().flat_map(|row| row.iter().zip(scales).map(|(weight, scale)| (weight / scale).round() as i8));
    scales.iter().flat_map(|scale| scale.to_le_bytes()).chain(weights.map(i8::cast_unsigned)).collect()
}
