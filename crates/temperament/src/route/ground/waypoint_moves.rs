//! Moves along the links between waypoints. A route may start and end part of the way along a plain link.

use super::lines::{between, entry_share};
use super::node_search::{END, Move, Moves};
use super::surface::{Destination, Surface};
use super::waypoints::{Waypoints, Whereabouts};
use crate::value::{Extremes, Position};

pub(super) struct WaypointMoves<'a> {
    pub surface: Surface<'a>,
    pub waypoints: &'a Waypoints,
    pub start: (Position, Whereabouts),
    pub goal: Option<(Destination, Whereabouts)>,
    pub min_cost: f32,
    pub met_unusable: bool,
}

impl WaypointMoves<'_> {
    fn detour(&self, ends: [u32; 2], from: f32, to: f32) -> Option<f32> {
        self.waypoints.detour(&self.surface.geometry.links, ends, from, to)
    }

    /// Takes a move that can be broken off, and also its first part if that comes within reach of the destination.
    fn walk(&self, from: Position, step: Move, take: &mut impl FnMut(Move)) {
        take(step);
        if let Some((goal, _)) = self.goal.filter(|(goal, _)| goal.within > 0.0)
            && let Some(share) = entry_share(from, step.at, goal.at, goal.within)
        {
            take(Move { node: END, at: between(from, step.at, share), cost: share * step.cost, link: None });
        }
    }

    /// Walks to a waypoint or to the destination, at the step cost of the node `on`. `detour` adds to the straight line.
    fn walk_straight(
        &mut self,
        from: Position,
        (node, at): (u32, Position),
        on: u32,
        detour: f32,
        take: &mut impl FnMut(Move),
    ) {
        // One who stands on a waypoint that has closed can still leave it.
        let is_there = from.distance(at) <= 1e-3 && node != END;
        if let Some(price) = if is_there { Some(0.0) } else { self.surface.step_cost(on, &mut self.met_unusable) } {
            self.walk(
                from,
                Move { node, at, cost: price * (from.distance(at) + detour).larger(0.0), link: None },
                take,
            );
        }
    }

    fn leave_start(&mut self, take: &mut impl FnMut(Move)) {
        let (from, start @ Whereabouts { ends: [a, b], share }) = self.start;
        for ahead in [b, a] {
            if let Some(detour) = self.detour([a, b], share, start.share_of(ahead)) {
                self.walk_straight(from, (ahead, self.waypoints.points[ahead as usize]), ahead, detour, take);
            }
        }
        if let Some((goal, end)) = self.goal.filter(|(_, end)| a != b && end.ends == [a, b])
            && let Some(detour) = self.detour([a, b], share, end.share)
        {
            self.walk_straight(from, (END, goal.at), end.nearer_end(), detour, take);
        }
    }
}

impl Moves for WaypointMoves<'_> {
    fn from(&mut self, node: Option<u32>, take: &mut impl FnMut(Move)) {
        let Some(node) = node else { return self.leave_start(take) };
        let (Surface { geometry, passage, .. }, here) = (self.surface, self.waypoints.points[node as usize]);
        if let Some((goal, end)) = self.goal {
            if here.distance(goal.at) <= goal.within {
                return take(Move { node: END, at: here, cost: 0.0, link: None });
            } else if end.ends.contains(&node)
                && let Some(detour) = self.detour(end.ends, end.share_of(node), end.share)
            {
                self.walk_straight(here, (END, goal.at), end.nearer_end(), detour, take);
            }
        }
        for crossing in geometry.links.leaving(node) {
            let (link, [_, to]) = (geometry.links.get(crossing), geometry.links.ends(crossing));
            if let Some(toll) = passage.toll(geometry, crossing)
                && let Some(price) = self.surface.step_cost(to.node, &mut self.met_unusable)
            {
                let step = Move { node: to.node, at: to.at, cost: price * link.length + toll, link: Some(crossing) };
                if link.is_plain() { self.walk(here, Move { link: None, ..step }, take) } else { take(step) }
            }
        }
    }

    fn estimate(&self, at: Position) -> f32 {
        let length = self.goal.map_or(0.0, |(goal, _)| (at.distance(goal.at) - goal.within).larger(0.0));
        length * self.surface.geometry.links.least_share * self.min_cost
    }
}
