//! Which of the entities in a key are an agent's candidates.

use ordered_float::OrderedFloat;
use smallvec::SmallVec;

use super::reader::Reader;
use crate::definitions::Targets;

/// Up to this many nearest are kept in order as the list is gone through.
const FEW: usize = 16;

/// Fills `chosen` with the handles that pass: in the order of the list, or nearest first if only the nearest count.
pub(crate) fn select_targets(reader: &mut Reader, targets: Targets, chosen: &mut Vec<u32>) {
    let (view, outer) = (reader.view, (reader.target, reader.it));
    let (key, own) = (&view.project.keys[targets.key], if targets.with_self { 0 } else { view.handle() });
    chosen.clear();
    let filter = targets.filter.map(|filter| &view.project.target_filters[filter as usize]);
    let (when, here) = (filter.and_then(|filter| filter.when.as_ref()), view.position());
    let count =
        filter.and_then(|filter| filter.nearest.as_ref()).map(|nearest| (reader.number(nearest) + 0.5) as usize);
    let mut passes = |handle: u32| {
        when.is_none_or(|when| {
            (reader.target, reader.it) = (handle, handle);
            reader.number(when) != 0.0
        })
    };
    let by_distance = |&handle: &u32| {
        let ends = view.world.entities.position(handle).zip(here);
        (OrderedFloat(ends.map_or(f32::INFINITY, |(at, here)| at.distance(here))), handle)
    };
    let only = view.handle_at(key, 0);
    let all = if key.list.is_some() { view.list(key) } else { only.as_slice() };
    let others = all.iter().copied().filter(|&handle| handle != own);
    match count {
        Some(count @ 1..=FEW) if filter.is_some_and(|filter| !filter.may_warn) => {
            // Only one that would be among the nearest so far needs to be tested.
            let mut nearest = SmallVec::<[_; FEW]>::new();
            for place in others.map(|handle| by_distance(&handle)) {
                if nearest.get(count - 1).is_none_or(|last| place < *last) && passes(place.1) {
                    nearest.truncate(count - 1);
                    nearest.insert(nearest.partition_point(|other| *other < place), place);
                }
            }
            chosen.extend(nearest.iter().map(|&(_, handle)| handle));
        }
        _ => {
            chosen.extend(others.filter(|&handle| passes(handle)));
            if let Some(count) = count {
                if count < chosen.len() {
                    chosen.select_nth_unstable_by_key(count, by_distance);
                    chosen.truncate(count);
                }
                chosen.sort_unstable_by_key(by_distance);
            }
        }
    }
    (reader.target, reader.it) = outer;
}
