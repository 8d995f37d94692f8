//! Sampling a response curve as it is for one agent.

use crate::crowd::reader::Reader;
use crate::formula::{Formula, Op};

/// No curve at all passes its input on.
pub(super) fn sample(reader: &mut Reader, curve: Option<(Op, &[Formula])>, points: usize) -> Vec<f32> {
    let inputs = (0..points).map(|point| point as f32 / (points - 1).max(1) as f32);
    let Some((op, parameters)) = curve else { return inputs.collect() };
    let parameters: Vec<_> = parameters.iter().map(|parameter| Formula::constant(reader.raw(parameter))).collect();
    let parameters: Vec<_> = parameters.iter().collect();
    let outputs = inputs.map(|x| Formula::constant(x).apply(op, &parameters).evaluate(|_| 0.0));
    outputs.map(|y| if y.is_finite() { y } else { 0.0 }).collect()
}
