//! One convex polygon of a mesh, with its corners anticlockwise.

use super::lines::{between, flat, ground_distance, share_along, side};
use crate::value::{Extremes, Position};

/// Baked and rounded meshes are this far from exact.
pub(super) const TOLERANCE: f32 = 0.01;

pub(super) fn edges(corners: &[Position]) -> impl Iterator<Item = (Position, Position)> + Clone + '_ {
    (0..corners.len()).map(|index| (corners[index], *corners.get(index + 1).unwrap_or(&corners[0])))
}

/// A box round a polygon, with room for rounding. It rules most polygons out without a look at their corners.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    low: Position,
    high: Position,
}

impl Extent {
    pub(super) fn of(corners: &[Position]) -> Self {
        let span = |part: fn(&Position) -> f32| {
            let ends = |[low, high]: [f32; 2], at: f32| [low.smaller(at), high.larger(at)];
            let [low, high] = corners.iter().map(part).fold([f32::MAX, f32::MIN], ends);
            let room = if low <= high { TOLERANCE * (2.0 + high - low) + 1e-5 * (low.abs() + high.abs()) } else { 0.0 };
            [low - room, high + room]
        };
        let [x, y, z] = [span(|at| at.x), span(|at| at.y), span(|at| at.z)];
        let [low, high] = [0, 1].map(|end| Position { x: x[end], y: y[end], z: z[end] });
        Self { low, high }
    }

    /// False only if no point of the polygon is within `radius` on the ground and within `rise` in height.
    #[inline(always)]
    pub(super) fn may_reach(&self, at: Position, radius: f32, rise: f32) -> bool {
        let is_off = |at: f32, low: f32, high: f32, reach: f32| (at + reach < low) | (at - reach > high);
        !(is_off(at.x, self.low.x, self.high.x, radius)
            | is_off(at.y, self.low.y, self.high.y, radius)
            | is_off(at.z, self.low.z, self.high.z, rise))
    }
}

/// Turns the corners anticlockwise, or clears them if they cover no ground. Gives the position of a dent, if any.
pub(super) fn tidy(corners: &mut Vec<Position>) -> Option<Position> {
    corners.dedup_by_key(|corner| flat(*corner));
    while corners.len() > 1 && corners.last().map(|&last| flat(last)) == Some(flat(corners[0])) {
        corners.pop();
    }
    let &first = corners.first()?;
    let fan = || edges(corners).map(|(a, b)| side(first, a, b));
    let (area, cover) = (fan().sum::<f32>(), fan().map(f32::abs).sum::<f32>());
    let girth: f32 = edges(corners).map(|(a, b)| ground_distance(a, b)).sum();
    let size = corners.iter().fold(0.0_f32, |size, corner| size.larger(corner.x.abs()).larger(corner.y.abs()));
    if cover <= girth * size * f32::EPSILON {
        corners.clear();
        return None;
    }
    if area < 0.0 {
        corners.reverse();
    }
    // Every corner against every edge also catches an outline that crosses itself.
    edges(corners).find_map(|(a, b)| {
        let leeway = TOLERANCE * ground_distance(a, b);
        let outside = corners.iter().any(|&corner| side(a, b, corner) < -leeway);
        (outside && leeway > TOLERANCE * TOLERANCE).then_some(b)
    })
}

/// True only for a point that is well over `radius` from the polygon on the ground.
#[inline]
pub(super) fn is_far_from(corners: &[Position], at: Position, radius: f32) -> bool {
    edges(corners).any(|(a, b)| {
        let (outside, length) = (-side(a, b, at), (b.x - a.x).abs() + (b.y - a.y).abs());
        // The leeway is for corners that are a little out of line, and for rounding far from the origin.
        let leeway = 2.0 * TOLERANCE + 1e-5 * (at.x.abs() + at.y.abs() + a.x.abs() + a.y.abs());
        length > 10.0 * TOLERANCE && outside > (radius + leeway) * length
    })
}

/// The polygon's point that is nearest on the ground.
pub(super) fn nearest_point(corners: &[Position], at: Position) -> Position {
    if edges(corners).all(|(a, b)| side(a, b, at) >= 0.0) {
        return Position { z: height_at(corners, at), ..at };
    }
    let on_edge = |(a, b)| between(a, b, share_along(flat(a), flat(b), flat(at)).clamp(0.0, 1.0));
    let nearer = |one, other| if ground_distance(other, at) < ground_distance(one, at) { other } else { one };
    edges(corners).map(on_edge).reduce(nearer).unwrap_or(at)
}

/// A polygon need not be flat, so this goes by the triangle of its fan that the point is in.
fn height_at(corners: &[Position], at: Position) -> f32 {
    let first = corners[0];
    let mut fan = corners[1..].windows(2).filter(|pair| side(first, pair[0], pair[1]) > 0.0);
    let last = fan.clone().next_back();
    let Some(&[a, b]) = fan.find(|pair| side(first, pair[1], at) <= 0.0).or(last) else { return first.z };
    let (towards_a, towards_b) = (side(b, first, at), side(first, a, at));
    first.z + (towards_a * (a.z - first.z) + towards_b * (b.z - first.z)) / side(first, a, b)
}

pub(super) fn middle(corners: &[Position]) -> Position {
    let mean = |part: fn(&Position) -> f32| corners.iter().map(part).sum::<f32>() / corners.len().max(1) as f32;
    Position { x: mean(|at| at.x), y: mean(|at| at.y), z: mean(|at| at.z) }
}
