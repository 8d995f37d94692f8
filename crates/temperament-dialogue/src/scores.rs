//! A model's raw output, and the reading that it stands for.

use crate::reading::{Act, Emotion, Reading};

pub(crate) const ACTS: usize = Act::ALL.len();
pub(crate) const EMOTIONS: usize = Emotion::ALL.len();
pub(crate) const OUTPUTS: usize = ACTS + EMOTIONS;

/// Log-odds: one for each act, then one for each emotion.
pub(crate) type Scores = [f32; OUTPUTS];

pub(crate) fn sigmoid(score: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-score))
}

pub(crate) fn act_chances(scores: &Scores) -> [f32; ACTS] {
    let top = scores[..ACTS].iter().copied().fold(f32::MIN, f32::max);
    let odds: [f32; ACTS] = std::array::from_fn(|act| libm::expf(scores[act] - top));
    let total: f32 = odds.iter().sum();
    odds.map(|odds| odds / total)
}

/// `legibility`, in 0..=1, is how far the text is the kind that the models know: one line of English.
pub(crate) fn reading(scores: &Scores, legibility: f32) -> Reading {
    let (act, chance) = Act::ALL
        .iter()
        .zip(act_chances(scores))
        .fold((Act::Neutral, 0.0), |best, (&act, chance)| if chance > best.1 { (act, chance) } else { best });
    Emotion::ALL
        .iter()
        .zip(&scores[ACTS..])
        .fold(Reading::new(act, chance * legibility), |reading, (&emotion, &score)| {
            reading.with_emotion(emotion, sigmoid(score) * legibility)
        })
}
