//! The one maths kernel behind single values and columns.
//!
//! Everything here is `libm` or branch-free arithmetic without fused multiply-add, so it gives the same bits at every
//! vector width and on every platform.

use std::f32::consts::{LOG2_E, SQRT_2};

/// Adding and subtracting this rounds a small float to a whole number.
const ROUNDER: f32 = 12_582_912.0;

/// Powers saturate at 2^±60, which keeps later products clear of slow denormals.
const MAX_EXPONENT: f32 = 60.0;

/// Clamps to `low..=high` and lets NaN through, so that a fault is still seen further on.
#[inline(always)]
pub(crate) fn clamp(x: f32, low: f32, high: f32) -> f32 {
    let x = if x < low { low } else { x };
    if x > high { high } else { x }
}

#[inline(always)]
pub(crate) fn unit(x: f32) -> f32 {
    clamp(x, 0.0, 1.0)
}

#[inline(always)]
pub(crate) fn truth(holds: bool) -> f32 {
    if holds { 1.0 } else { 0.0 }
}

/// `a % b`, which has the sign of `b` and is nearer to 0 than `b` is. NaN if `b` is 0.
#[inline(always)]
pub(super) fn remainder(a: f32, b: f32) -> f32 {
    let rest = libm::fmodf(a, b);
    let rest = if (rest < 0.0) != (b < 0.0) { rest + b } else { rest };
    // A tiny rest of the other sign rounds to `b` itself. Adding 0 turns -0 into 0.
    if rest == b { 0.0 } else { rest + 0.0 }
}

/// The same bits as `libm::roundf`, without a call.
#[inline(always)]
pub(crate) fn round(x: f32) -> f32 {
    // From 2^23 on every float is whole. Adding a full half would round the float just below 0.5 up.
    if x.abs() < 8_388_608.0 { ((x + 0.5_f32.next_down().copysign(x)) as i32 as f32).copysign(x) } else { x }
}

/// 2 to the power `x`, exact for whole `x`.
#[inline(always)]
pub(crate) fn exp2(x: f32) -> f32 {
    bounded_exp2(clamp(x, -MAX_EXPONENT, MAX_EXPONENT))
}

/// [`exp2`] of a number that is already within ±[`MAX_EXPONENT`].
#[inline(always)]
pub(super) fn bounded_exp2(x: f32) -> f32 {
    let shifted = x + ROUNDER;
    let f = x - (shifted - ROUNDER);
    // The polynomial's terms are evaluated in pairs, because one long chain of products stalls the processor.
    let square = f * f;
    let high = (1.535_336e-4 * square + (1.339_887_4e-3 * f + 9.618_437e-3)) * (square * square);
    let low = (5.550_332_5e-2 * f + 0.240_226_48) * square + std::f32::consts::LN_2 * f;
    let scale = f32::from_bits(shifted.to_bits().wrapping_add(127) << 23);
    (high + low + 1.0) * scale
}

#[inline(always)]
pub(crate) fn exp(x: f32) -> f32 {
    exp2(x * LOG2_E)
}

/// The base-2 logarithm of a positive `x`, exact for powers of two.
#[inline(always)]
pub(crate) fn log2(x: f32) -> f32 {
    let bits = x.to_bits() as i32;
    let exponent = bits.wrapping_sub((SQRT_2 / 2.0).to_bits() as i32) >> 23;
    let mantissa = f32::from_bits(bits.wrapping_sub(exponent << 23) as u32);
    let t = (mantissa - 1.0) / (mantissa + 1.0);
    let square = t * t;
    let series = (square * (1.0 / 7.0) + 0.2) * (square * square) + (square * (1.0 / 3.0) + 1.0);
    exponent as f32 + t * series * (2.0 * LOG2_E)
}

/// `x` to the power `exponent`, with both `x` and the result clamped to 0..=1.
#[inline(always)]
pub(crate) fn unit_power(x: f32, exponent: f32) -> f32 {
    unit_power_by_log(x, log2(unit(x)), exponent)
}

/// [`unit_power`], given `log` as `log2(unit(x))`.
#[inline(always)]
pub(super) fn unit_power_by_log(x: f32, log: f32, exponent: f32) -> f32 {
    let power = bounded_exp2(clamp(exponent * log, -MAX_EXPONENT, 0.0));
    // At zero the logarithm is useless, and a NaN must pass through.
    if x > 0.0 { power } else { clamp(x, 0.0, f32::INFINITY) + truth(exponent <= 0.0) }
}

/// The logistic curve at `x` is [`logistic_from_odds`] of the [`bounded_exp2`] of this.
#[inline(always)]
pub(super) fn logistic_exponent(x: f32, middle: f32, steepness: f32) -> f32 {
    clamp(-steepness * (unit(x) - middle) * LOG2_E, -MAX_EXPONENT, MAX_EXPONENT)
}

#[inline(always)]
pub(super) fn logistic_from_odds(odds: f32) -> f32 {
    1.0 / (1.0 + odds)
}

/// Straight lines through `count` points with rising x, level beyond them.
#[inline(always)]
pub(crate) fn through_points(x: f32, count: usize, point: impl Fn(usize) -> (f32, f32)) -> f32 {
    let x = unit(x);
    let (mut left_x, mut left_y) = point(0);
    let mut y = left_y;
    for index in 1..count {
        let (right_x, right_y) = point(index);
        if x >= right_x {
            y = right_y;
        } else if x > left_x {
            y = left_y + (right_y - left_y) * ((x - left_x) / (right_x - left_x));
        }
        (left_x, left_y) = (right_x, right_y);
    }
    if x.is_nan() { x } else { unit(y) }
}
