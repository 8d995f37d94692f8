//! The numbers that "why not?" may change, and the search along one of them.

use crate::crowd::Crowd;
use crate::crowd::block::Seat;
use crate::definitions::{Error, Key, KeyKind, Scope};
use crate::value::{AgentId, EntityId, FieldId, KeyId, Value, ValueType};

/// Answers are whole thousandths, so that they can be typed in as they are shown.
const GRAIN: f64 = 1000.0;
/// A range is tried in this many steps.
const STEPS: i64 = 100;
/// Each try of a number that has no range is this much further away than the last.
const GROWTH: f64 = 1.2;

/// One trait, emotion, blackboard key or field of an entity.
#[derive(Clone, Copy)]
pub(super) struct Lever<'a> {
    pub name: &'a str,
    pub key: &'a Key,
    /// Whose field it is.
    pub entity: Option<EntityId>,
}

impl Lever<'_> {
    pub(super) fn can_move(key: &Key) -> bool {
        matches!(key.kind, KeyKind::Trait(_) | KeyKind::Emotion(_) | KeyKind::Blackboard)
            && matches!(key.value_type, ValueType::Number | ValueType::Bool)
    }

    /// Where it is stored. An emotion is its level and its rest value: with both alike, decay leaves it alone.
    fn cells(self, crowd: &mut Crowd, seat: Seat) -> Vec<&mut f32> {
        let (minds, column) = (&mut crowd.blocks[seat.block()].minds, self.key.column as usize);
        let board = match (self.key.scope, self.entity) {
            (Scope::Group, _) => Some(&mut crowd.world.groups[minds.profiles[seat.lane()].group as usize].board),
            (Scope::World, _) => Some(&mut crowd.world.board),
            (_, Some(entity)) => crowd.world.entities.get_mut(entity).ok().map(|entity| &mut entity.fields),
            (_, None) => {
                let count = if matches!(self.key.kind, KeyKind::Emotion(_)) { 2 } else { 1 };
                return minds.columns[column..][..count].iter_mut().map(|lanes| &mut lanes[seat.lane()]).collect();
            }
        };
        board.map(|board| &mut board.numbers[column]).into_iter().collect()
    }

    pub(super) fn value(self, crowd: &mut Crowd, seat: Seat) -> f32 {
        match self.key.kind {
            KeyKind::Emotion(emotion) => crowd.view_at(seat).emotion(emotion),
            _ => self.cells(crowd, seat).first().map_or(0.0, |cell| **cell),
        }
    }

    /// Looks at the crowd with this number changed and the agent's state following it, and puts both back.
    pub(super) fn trying(self, crowd: &mut Crowd, seat: Seat, to: f32, look: impl FnOnce(&Crowd) -> bool) -> bool {
        let own: Vec<f32> = crowd.blocks[seat.block()].minds.columns.iter().map(|lanes| lanes[seat.lane()]).collect();
        let before: Vec<f32> = self.cells(crowd, seat).into_iter().map(|cell| std::mem::replace(cell, to)).collect();
        crowd.editor_at(seat).review_state();
        let seen = look(crowd);
        self.cells(crowd, seat).into_iter().zip(before).for_each(|(cell, before)| *cell = before);
        let columns = crowd.blocks[seat.block()].minds.columns.iter_mut();
        columns.zip(own).for_each(|(lanes, before)| lanes[seat.lane()] = before);
        seen
    }

    /// Makes the change as a game would. The field of an agent follows that agent's own key.
    pub(super) fn set(self, crowd: &mut Crowd, agent: AgentId, to: f32) -> Result<(), Error> {
        let (key, value) = (KeyId::named(self.name), self.typed(to));
        let Some(entity) = self.entity else { return crowd.set(agent, key, value) };
        match crowd.agent_of(entity).filter(|_| crowd.definitions.key(self.name).is_ok()) {
            Some(owner) => crowd.set(owner, key, value),
            None => crowd.set_field(entity, FieldId::named(self.name), value),
        }
    }

    pub(super) fn typed(self, number: f32) -> Value {
        if self.key.value_type == ValueType::Bool { (number != 0.0).into() } else { number.into() }
    }

    fn range(self) -> Option<(f32, f32)> {
        match self.key.kind {
            KeyKind::Trait(range) => Some((range.low, range.high)),
            KeyKind::Emotion(_) => Some((0.0, 1.0)),
            _ => None,
        }
    }

    /// A change as a share of the range, or without one, of the value or of 1, whichever is larger.
    pub(super) fn size(self, from: f32, to: f32) -> f32 {
        (to - from).abs() / self.range().map_or(from.abs().max(1.0), |(low, high)| high - low)
    }

    /// The nearest value on each side of `from` that wins, the nearer one first.
    pub(super) fn nearest(self, from: f32, mut wins: impl FnMut(f32) -> bool) -> Vec<f32> {
        if self.key.value_type == ValueType::Bool {
            return [1.0 - from].into_iter().filter(|&other| wins(other)).collect();
        }
        let value = |grains: i64| (grains as f64 / GRAIN) as f32;
        let start = (f64::from(from).clamp(-1e9, 1e9) * GRAIN).round() as i64;
        let mut search = |sign: i64| {
            let tries = self.distances(start, sign);
            let first = tries.iter().position(|distance| wins(value(start + sign * distance)))?;
            let (mut loses, mut won) = (first.checked_sub(1).map_or(-1, |before| tries[before]), tries[first]);
            while won - loses > 1 {
                let middle = loses.midpoint(won);
                *(if wins(value(start + sign * middle)) { &mut won } else { &mut loses }) = middle;
            }
            Some(value(start + sign * won))
        };
        let mut found: Vec<f32> = [1, -1].into_iter().filter_map(&mut search).collect();
        found.sort_by(|a, b| (a - from).abs().total_cmp(&(b - from).abs()));
        found
    }

    /// How far from `start` to try, in rising order. All are in grains.
    fn distances(self, start: i64, sign: i64) -> Vec<i64> {
        let grains = |value: f32| (f64::from(value).clamp(-1e9, 1e9) * GRAIN).round() as i64;
        if let Some((low, high)) = self.range() {
            let room = if sign > 0 { grains(high) - start } else { start - grains(low) };
            let step = ((grains(high) - grains(low)) / STEPS).max(1);
            return (0..room).step_by(step as usize).skip(1).chain((room > 0).then_some(room)).collect();
        }
        let furthest = start.abs().max(GRAIN as i64) as f64 * 1000.0;
        let growing = std::iter::successors(Some(1.0), |distance| Some(distance * GROWTH));
        let mut tries: Vec<i64> = growing.take_while(|&distance| distance < furthest).map(|far| far as i64).collect();
        // Counts are compared with `==`, which only an exact hit satisfies.
        tries.extend((1..=10).map(|whole| whole * GRAIN as i64));
        // Health, ammunition and the like are never negative, so one that is not stays that way.
        if sign < 0 && start >= 0 {
            tries.retain(|&distance| distance < start);
            tries.extend((start > 0).then_some(start));
        }
        tries.sort_unstable();
        tries.dedup();
        tries
    }
}
