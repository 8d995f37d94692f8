//! Finding what lies in an agent's cones. It changes nothing, so any thread may do it.

use ordered_float::OrderedFloat;

use super::cone::FieldOfView;
use super::definition::{Senses, Sight};
use super::facing::facing_of;
use super::state::Glimpse;
use crate::store::{Reader, Squares, lanes};
use crate::value::{EntityId, Position};

/// What a look counts for before it finds anything.
const CHECKS_PER_LOOK: u64 = 4;

/// Has formulas read this thing as `it`, and layers where it is.
#[inline]
pub(super) fn turn_to(reader: &mut Reader, handle: u32, at: Position) {
    (reader.it, reader.cell) = (handle, Some((at, 0.0)));
}

#[inline]
pub(super) fn is_of_interest(reader: &mut Reader, sight: &Sight, handle: u32, at: Position) -> bool {
    sight.when.as_ref().is_none_or(|when| {
        turn_to(reader, handle, at);
        reader.number(when) != 0.0
    })
}

/// Fills `found` with what the agent sees, in no order. If the game tests its rays, walls are left to that. Gives the
/// checks that this took.
pub(super) fn look(reader: &mut Reader, entities: &Squares, found: &mut Vec<Glimpse>) -> u64 {
    let view = reader.view;
    let (own, map, mut checks) = (view.handle(), view.profile().map, CHECKS_PER_LOOK);
    found.clear();
    let Some(eyes) = view.position() else { return checks };
    let walls = view.map().filter(|_| !view.profile().game_rays);
    for &sense in &view.character().systems[Senses].sights {
        let (sight, first) = (&view.project.systems[Senses].sights[sense], found.len());
        (reader.it, reader.cell) = (0, None);
        let field = FieldOfView::new(reader, sight, eyes, facing_of(view));
        let most = sight.nearest.as_ref().map_or(usize::MAX, |nearest| (reader.number(nearest) + 0.5) as usize);
        in_view(&field, entities, map, |handle, at| {
            checks += 1;
            if let Some(rate) = field.rate_at(at).filter(|_| handle != own && is_of_interest(reader, sight, handle, at))
            {
                let (entity, seen_at) = (EntityId(0), view.world.now);
                found.push(Glimpse { sense, handle, entity, at, seen_at, rate, is_told: false });
            }
        });
        if found.len() - first > most {
            found[first..].select_nth_unstable_by_key(most, |one| (OrderedFloat(one.at.distance(eyes)), one.handle));
            found.truncate(first + most);
        }
        keep_from(found, first, |glimpse| {
            checks += walls.map_or(0, |map| map.geometry.line_work(eyes, glimpse.at));
            // Asked for first, the entity arrives from memory during the walk.
            let Some(entity) = view.world.entities.get(glimpse.handle as f32) else { return false };
            glimpse.entity = entity.id;
            walls.is_none_or(|map| map.first_obstacle(eyes, glimpse.at).is_none())
        });
    }
    checks
}

/// Entities by coordinate, so that the processor sifts several at a time.
#[derive(Default)]
struct Batch {
    handles: [u32; Self::SIZE],
    coordinates: [[f32; Self::SIZE]; 3],
}

impl Batch {
    const SIZE: usize = 32;

    #[inline(always)]
    fn at(&self, index: usize) -> Position {
        let [x, y, z] = &self.coordinates;
        Position { x: x[index], y: y[index], z: z[index] }
    }

    /// Visits those of the first `count` that pass. Which will is anyone's guess, so no branch depends on that.
    #[inline(never)]
    fn sift(&self, count: usize, sieve: &impl Fn(Position) -> bool, visit: &mut impl FnMut(u32, Position)) {
        let passed = (0..Self::SIZE).fold(0_u32, |passed, index| passed | u32::from(sieve(self.at(index))) << index);
        for index in lanes(u64::from(passed) & ((1 << count) - 1)) {
            visit(self.handles[index], self.at(index));
        }
    }
}

/// Visits the entities that pass the field's sieve.
#[inline]
fn in_view(field: &FieldOfView, entities: &Squares, map: Option<u32>, mut visit: impl FnMut(u32, Position)) {
    let (sieve, (low, high)) = (field.sieve(), field.bounds());
    let (mut batch, mut count) = (Batch::default(), 0);
    for map in [map].into_iter().chain(map.map(|_| None)) {
        entities.in_box(map, low, high, |handle, at| {
            let ([x, y, z], index) = (&mut batch.coordinates, count % Batch::SIZE);
            (batch.handles[index], x[index], y[index], z[index]) = (handle, at.x, at.y, at.z);
            count += 1;
            if count == Batch::SIZE {
                batch.sift(std::mem::take(&mut count), &sieve, &mut visit);
            }
        });
    }
    batch.sift(count, &sieve, &mut visit);
}

/// Like `retain_mut`, for the part from `first` on.
#[inline]
fn keep_from(found: &mut Vec<Glimpse>, first: usize, mut keeps: impl FnMut(&mut Glimpse) -> bool) {
    let mut kept = first;
    for next in first..found.len() {
        found[kept] = found[next];
        kept += usize::from(keeps(&mut found[kept]));
    }
    found.truncate(kept);
}
