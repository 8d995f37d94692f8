//! Logistic regression by AdaGrad: one choice among the acts, and a yes or no for each emotion.

use fastrand::Rng;

use crate::features::Feature;
use crate::reading::{Act, Emotion};
use crate::scores::{ACTS, EMOTIONS, OUTPUTS, Scores, act_chances, sigmoid};

const SEED: u64 = 7;
/// Where each weight's sum of squared slopes starts, which limits its first steps.
const FIRST_SQUARES: f32 = 0.01;

/// What a model should say of a line, and how much each part matters.
pub(super) struct Target {
    pub(super) act: Act,
    pub(super) act_weight: f32,
    pub(super) emotions: Vec<Emotion>,
    pub(super) emotion_weight: f32,
    pub(super) feeling_weight: f32,
}

pub(super) struct Settings {
    pub(super) rows: usize,
    pub(super) epochs: usize,
    pub(super) act_rate: f32,
    pub(super) emotion_rate: f32,
    /// The share of features hidden at each step, so that no single one is leaned on.
    pub(super) dropout: f32,
}

pub(super) fn score(rows: &[Scores], features: &[Feature]) -> Scores {
    let mut scores = [0.0; OUTPUTS];
    for &(row, strength) in features {
        for (score, weight) in scores.iter_mut().zip(rows[row as usize]) {
            *score += weight * strength;
        }
    }
    scores
}

pub(super) fn fit(examples: &[(Vec<Feature>, Target)], settings: &Settings) -> Vec<Scores> {
    let mut rng = Rng::with_seed(SEED);
    let mut rows = vec![[0.0; OUTPUTS]; settings.rows];
    let mut squares = vec![[FIRST_SQUARES; OUTPUTS]; settings.rows];
    let mut order: Vec<_> = examples.iter().collect();
    let mut shown = Vec::new();
    for epoch in 0..settings.epochs {
        rng.shuffle(&mut order);
        let cooling = 1.0 - epoch as f32 / settings.epochs as f32;
        let rates: Scores = std::array::from_fn(|output| {
            cooling * if output < ACTS { settings.act_rate } else { settings.emotion_rate }
        });
        for (features, target) in &order {
            let kept = features.iter().filter(|(row, _)| *row == 0 || rng.f32() >= settings.dropout);
            shown.clear();
            shown.extend(kept.map(|&(row, x)| (row, if row == 0 { x } else { x / (1.0 - settings.dropout) })));
            let errors = errors(target, &score(&rows, &shown));
            for &(row, strength) in &shown {
                let (weights, squares) = (&mut rows[row as usize], &mut squares[row as usize]);
                for output in 0..OUTPUTS {
                    let slope = errors[output] * strength;
                    squares[output] += slope * slope;
                    weights[output] -= rates[output] * slope / squares[output].sqrt();
                }
            }
        }
    }
    rows
}

pub(super) fn errors(target: &Target, scores: &Scores) -> Scores {
    let chances = act_chances(scores);
    std::array::from_fn(|output| match output.checked_sub(ACTS) {
        None => (chances[output] - f32::from(Act::ALL[output] == target.act)) * target.act_weight,
        Some(EMOTIONS) => (sigmoid(scores[output]) - f32::from(!target.emotions.is_empty())) * target.feeling_weight,
        Some(emotion) => {
            let present = target.emotions.contains(&Emotion::ALL[emotion]);
            (sigmoid(scores[output]) - f32::from(present)) * target.emotion_weight
        }
    })
}
