//! Trains the network by stochastic gradient descent.

use fastrand::Rng;

use crate::network::{FILTERS, Network, TAGS, TOKEN_WIDTH, Token, WINDOW, dot};
use crate::scores::OUTPUTS;
use crate::vectors::DIMENSIONS;

use super::fit::{Target, errors};

const SEED: u64 = 11;
const EPOCHS: usize = 8;
const FIRST_RATE: f32 = 0.04;
/// How often a token's tags, or else its vector, are hidden.
const TOKEN_DROPOUT: f32 = 0.1;
const FILTER_DROPOUT: f32 = 0.2;

fn noise<const N: usize>(rng: &mut Rng, rows: usize, size: f32) -> Vec<[f32; N]> {
    (0..rows).map(|_| std::array::from_fn(|_| (rng.f32() * 2.0 - 1.0) * size)).collect()
}

pub(super) fn fit(examples: &[(Vec<Token>, Target)]) -> Network {
    let mut rng = Rng::with_seed(SEED);
    let mut network = Network {
        tags: noise(&mut rng, TAGS, 0.15),
        filters: noise(&mut rng, FILTERS, 0.15),
        outputs: noise::<OUTPUTS>(&mut rng, FILTERS + 1, 0.1),
    };
    let mut order: Vec<_> = examples.iter().collect();
    for epoch in 0..EPOCHS {
        rng.shuffle(&mut order);
        for (done, (tokens, target)) in order.iter().enumerate() {
            let progress = (epoch as f32 + done as f32 / order.len() as f32) / EPOCHS as f32;
            step(&mut network, tokens, target, FIRST_RATE * (1.0 - progress), &mut rng);
        }
    }
    network
}

fn step(network: &mut Network, tokens: &[Token], target: &Target, rate: f32, rng: &mut Rng) {
    let mut input = network.input(tokens);
    // Hiding a word's tags teaches the network to manage with the vector alone, as it must for unlisted words.
    let mut hidden = vec![false; tokens.len() + 2];
    for (slot, hidden) in input.chunks_mut(TOKEN_WIDTH).zip(&mut hidden) {
        *hidden = rng.f32() < TOKEN_DROPOUT;
        if *hidden {
            slot[DIMENSIONS..].fill(0.0);
        } else if rng.f32() < TOKEN_DROPOUT {
            slot[..DIMENSIONS].fill(0.0);
        }
    }
    let boost = 1.0 / (1.0 - FILTER_DROPOUT);
    let peaks = network
        .peaks(&input)
        .map(|(start, height)| (start, if rng.f32() < FILTER_DROPOUT { 0.0 } else { height * boost }));
    let errors = errors(target, &network.combine(&peaks));

    let mut input_slopes = vec![0.0; input.len()];
    for (filter, &(start, height)) in peaks.iter().enumerate().filter(|(_, peak)| peak.1 > 0.0) {
        let slope = dot(&errors, &network.outputs[filter]) * boost;
        for (weight, error) in network.outputs[filter].iter_mut().zip(errors) {
            *weight -= rate * error * height;
        }
        let window = input[start..start + WINDOW].iter().zip(&mut input_slopes[start..]);
        for (weight, (value, input_slope)) in network.filters[filter].iter_mut().zip(window) {
            *input_slope += slope * *weight;
            *weight -= rate * slope * value;
        }
    }
    network.outputs[FILTERS].iter_mut().zip(errors).for_each(|(bias, error)| *bias -= rate * error);
    let slots = input_slopes.chunks(TOKEN_WIDTH).zip(hidden).skip(1);
    for (token, (slopes, _)) in tokens.iter().zip(slots).filter(|(_, (_, hidden))| !hidden) {
        for tag in token.tags {
            let values = &mut network.tags[usize::from(tag)];
            values.iter_mut().zip(&slopes[DIMENSIONS..]).for_each(|(value, slope)| *value -= 0.3 * rate * slope);
        }
    }
}
