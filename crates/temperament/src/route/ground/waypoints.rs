//! Where a position is among waypoints.

use rstar::RTree;
use rstar::primitives::{GeomWithData, Line};

use super::lines::share_along;
use super::links::Links;
use crate::value::{Extremes, Position};

/// Nobody stops exactly on a waypoint. This share of a one-way link, up to this length, may be walked backwards.
const BESIDE_SHARE: f32 = 0.1;
const BESIDE_LENGTH: f32 = 1.0;

#[derive(Debug)]
pub(crate) struct Waypoints {
    /// In the game's coordinates.
    pub points: Vec<Position>,
    /// Each link that is walked, and each waypoint as a line from itself to itself.
    lines: RTree<GeomWithData<Line<[f32; 3]>, Stretch>>,
}

/// Its ends, the lower first, and whether a route can start or end between them.
type Stretch = ([u32; 2], bool);

/// A waypoint, or a place on the way between two.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Whereabouts {
    /// The lower first. Both are the same at a waypoint.
    pub ends: [u32; 2],
    pub share: f32,
}

impl Whereabouts {
    pub(super) fn nearer_end(self) -> u32 {
        self.ends[usize::from(self.share > 0.5)]
    }

    /// The share at which one of its ends lies.
    pub(super) fn share_of(self, end: u32) -> f32 {
        if end == self.ends[0] { 0.0 } else { 1.0 }
    }
}

fn parts(at: Position) -> [f32; 3] {
    [at.x, at.y, at.z]
}

impl Waypoints {
    /// Products of much larger numbers overflow.
    pub(crate) fn is_in_range(at: Position) -> bool {
        at.distance(Position::default()) <= 1e9
    }

    pub(crate) fn new(points: Vec<Position>, links: &Links) -> Self {
        // A link that is much shorter than its straight line is no road along that line.
        let walked = links
            .all
            .iter()
            .filter(|link| link.is_plain() || 2.0 * link.length >= link.ends[0].at.distance(link.ends[1].at));
        let walked = walked.map(|link| (link.ends.map(|end| end.node), link.is_plain()));
        let lines = walked.chain((0..points.len() as u32).map(|node| ([node; 2], true))).map(|([a, b], is_plain)| {
            let line = Line::new(parts(points[a as usize]), parts(points[b as usize]));
            GeomWithData::new(line, ([a.min(b), a.max(b)], is_plain))
        });
        Self { lines: RTree::bulk_load(lines.collect()), points }
    }

    pub(super) fn locate(&self, at: Position) -> Option<Whereabouts> {
        const CLOSE: f32 = 1e-3;
        let at = Some(at).filter(|&at| Self::is_in_range(at))?;
        let at_waypoint = self.near(at, CLOSE).map(|(node, _)| ([node; 2], true)).min();
        let ([a, b], is_plain) = at_waypoint.or_else(|| self.nearest_stretch(at))?;
        Some(match share_along(self.points[a as usize], self.points[b as usize], at) {
            share if share <= 0.0 || (share <= 0.5 && !is_plain) => Whereabouts { ends: [a; 2], share: 0.0 },
            share if share >= 1.0 || !is_plain => Whereabouts { ends: [b; 2], share: 0.0 },
            share => Whereabouts { ends: [a, b], share },
        })
    }

    /// How much longer than its straight line a walk is, from one share of the way between two waypoints to another.
    /// It is negative on a link that is shorter than its line, and `None` if it would go against a one-way link.
    pub(super) fn detour(&self, links: &Links, [a, b]: [u32; 2], from: f32, to: f32) -> Option<f32> {
        if from == to {
            return Some(0.0);
        }
        let line = self.points[a as usize].distance(self.points[b as usize]);
        let excess = |behind, ahead| {
            let ways = links.leaving(behind).filter(|&way| links.ends(way)[1].node == ahead);
            let plain = ways.map(|way| links.get(way)).filter(|link| link.is_plain());
            plain.map(|link| link.length - line).reduce(f32::smaller)
        };
        let margin = BESIDE_SHARE.smaller(BESIDE_LENGTH / line);
        let is_beside = from.larger(to) <= margin || from.smaller(to) >= 1.0 - margin;
        let (behind, ahead) = if from < to { (a, b) } else { (b, a) };
        let whole = excess(behind, ahead).or_else(|| excess(ahead, behind).filter(|_| is_beside))?;
        Some(whole * (to - from).abs())
    }

    /// Of those that are equally near, the lowest: the tree's own order rests on the platform's logarithm.
    fn nearest_stretch(&self, at: Position) -> Option<Stretch> {
        let mut lines = self.lines.nearest_neighbor_iter_with_distance_2(&parts(at));
        let (nearest, least) = lines.next()?;
        let ties = lines.take_while(|&(_, distance)| distance <= least);
        Some(ties.map(|(line, _)| line.data).fold(nearest.data, Ord::min))
    }

    /// The waypoints within `radius`, in no order.
    pub(super) fn near(&self, at: Position, radius: f32) -> impl Iterator<Item = (u32, Position)> + '_ {
        let lines = self.lines.locate_within_distance(parts(at), radius * radius).map(|line| line.data.0);
        lines.filter(|[a, b]| a == b).map(|[node, _]| (node, self.points[node as usize]))
    }
}
