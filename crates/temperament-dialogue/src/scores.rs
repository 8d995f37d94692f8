//! A model's raw output, and the reading that it stands for.

use crate::reading::{Act, Emotion, Reading};

pub(crate) const ACTS: usize = Act::ALL.len();
pub(crate) const EMOTIONS: usize = Emotion::ALL.len();
/// The output for whether the line shows any feeling at all.
pub(crate) const FEELING: usize = ACTS + EMOTIONS;
pub(crate) const OUTPUTS: usize = FEELING + 1;

/// How hard doubt that there is any feeling holds each emotion down. More leaves more small talk alone, and misses more.
const FEELING_WEIGHT: f32 = 2.5;

/// Log-odds: one for each act, one for each emotion given that there is some feeling, and one for that.
pub(crate) type Scores = [f32; OUTPUTS];

/// Two models' opinions together, `share` of it from the first.
pub(crate) fn blend(first: &Scores, second: &Scores, share: f32) -> Scores {
    std::array::from_fn(|output| share * first[output] + (1.0 - share) * second[output])
}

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
    Emotion::ALL.iter().fold(Reading::new(act, chance * legibility), |reading, &emotion| {
        reading.with_emotion(emotion, sigmoid(emotion_score(scores, emotion)) * legibility)
    })
}

pub(crate) fn emotion_score(scores: &Scores, emotion: Emotion) -> f32 {
    scores[ACTS + emotion as usize] + FEELING_WEIGHT * libm::logf(sigmoid(scores[FEELING]))
}
