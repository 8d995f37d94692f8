//! Shrinks the encoder's embeddings of single words to the built-in reader's word vectors.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::network::dot;
use crate::vectors::{self, DIMENSIONS, UNIT};

const ITERATIONS: usize = 100;

pub(super) fn normalise(vector: &mut [f32]) {
    let length = dot(vector, vector).sqrt();
    vector.iter_mut().for_each(|value| *value /= length);
}

fn add_scaled(sum: &mut [f32], vector: &[f32], scale: f32) {
    sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += value * scale);
}

/// The directions in which centred points spread most, by power iteration.
fn principal_axes(points: &[&Vec<f32>]) -> Vec<Vec<f32>> {
    let width = points[0].len();
    let mut covariance = vec![vec![0.0; width]; width];
    for point in points {
        covariance.iter_mut().zip(*point).for_each(|(row, &value)| add_scaled(row, point, value));
    }
    let mut rng = Rng::with_seed(0);
    let mut axes: Vec<Vec<f32>> = Vec::new();
    while axes.len() < DIMENSIONS {
        let mut axis: Vec<f32> = (0..width).map(|_| rng.f32() - 0.5).collect();
        for _ in 0..ITERATIONS {
            axis = covariance.iter().map(|row| dot(row, &axis)).collect();
            for earlier in &axes {
                let overlap = dot(earlier, &axis);
                add_scaled(&mut axis, earlier, -overlap);
            }
            normalise(&mut axis);
        }
        axes.push(axis);
    }
    axes
}

/// The content of `word-vectors.bin`. The axes are those that best tell apart the words that `matters` picks.
pub(super) fn table(mut embeddings: BTreeMap<String, Vec<f32>>, matters: impl Fn(&str) -> bool) -> Vec<u8> {
    let mut mean = vec![0.0; crate::encoder::WIDTH];
    embeddings.values().for_each(|embedding| add_scaled(&mut mean, embedding, 1.0 / embeddings.len() as f32));
    embeddings.values_mut().for_each(|embedding| add_scaled(embedding, &mean, -1.0));
    let points: Vec<_> = embeddings.iter().filter(|(word, _)| matters(word)).map(|(_, point)| point).collect();
    let axes = principal_axes(&points);
    let record = |(word, embedding): (&String, &Vec<f32>)| {
        let mut vector: Vec<f32> = axes.iter().map(|axis| dot(axis, embedding)).collect();
        normalise(&mut vector);
        let values = vector.into_iter().map(|value| ((value * UNIT).round() as i8).cast_unsigned());
        vectors::key(word).into_iter().chain(values).collect()
    };
    let mut records: Vec<Vec<u8>> = embeddings.iter().map(record).collect();
    records.sort();
    records.concat()
}
