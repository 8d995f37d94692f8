//! Going through the candidates of a tactic.

use super::thinker::Thinker;
use crate::definitions::{Project, TargetFilter, Targets};
use crate::formula::LANES;
use crate::store::{Own, Storage, View, select_targets};
use crate::value::time::NEVER;
use crate::value::{EntityId, KeyIndex, time};

/// A place in a list of candidates. It borrows nothing, so that the think can go on between two of them.
pub(crate) struct Candidates {
    key: KeyIndex,
    /// The handle to pass over, or 0.
    but: u32,
    next: usize,
}

impl Candidates {
    pub(crate) fn of(thinker: &mut Thinker, targets: Targets) -> Self {
        let project = thinker.project;
        let filter = targets.filter.map(|filter| &project.target_filters[filter as usize]);
        let kept = filter.and_then(|filter| filter.kept.inspect(|&kept| look(thinker, targets, filter, kept)));
        let key = kept.unwrap_or(targets.key);
        thinker.dependencies.mask |= project.keys[key].mask;
        if targets.with_self {
            return Self { key, but: 0, next: 0 };
        }
        thinker.dependencies.mask |= project.keys[Project::SELF].mask;
        Self { key, but: thinker.view().handle(), next: 0 }
    }

    #[inline]
    pub(crate) fn next(&mut self, view: View) -> Option<EntityId> {
        loop {
            let handle = view.handle_at(&view.project.keys[self.key], self.next)?;
            self.next += 1;
            if handle != self.but {
                return Some(view.world.entities.get(handle as f32)?.id);
            }
        }
    }

    /// The handles that are still to come, if they are in a list. The agent's own may be among them.
    #[inline]
    pub(crate) fn listed<'v>(&self, view: View<'v>) -> &'v [u32] {
        view.list(&view.project.keys[self.key]).get(self.next..).unwrap_or_default()
    }

    /// Takes the next from a list, as many as fit. Gives how many.
    pub(crate) fn fill(&mut self, view: View, handles: &mut [u32; LANES]) -> usize {
        let (listed, mut count) = (self.listed(view), 0);
        for &handle in listed.iter().take(LANES) {
            handles[count % LANES] = handle;
            count += usize::from(handle != self.but);
        }
        self.next += listed.len().min(LANES);
        count
    }

    pub(crate) fn contains(self, view: View, entity: EntityId) -> bool {
        let (key, handle) = (&view.project.keys[self.key], view.world.entities.handle_or_none(Some(entity)));
        let is_held = if key.list.is_some() {
            self.listed(view).contains(&handle)
        } else {
            view.handle_at(key, 0) == Some(handle)
        };
        is_held && handle != self.but
    }

    pub(crate) fn all(mut self, view: View<'_>) -> impl Iterator<Item = EntityId> {
        std::iter::from_fn(move || self.next(view))
    }
}

/// Brings the kept list up to date, if a look is due.
fn look(thinker: &mut Thinker, targets: Targets, filter: &TargetFilter, kept: KeyIndex) {
    let (key, now) = (&thinker.project.keys[kept], thinker.world.now);
    match filter.every.as_ref().zip(key.stamp) {
        Some((every, stamp)) => {
            let (pause, last) =
                (time::from_formula(thinker.raw(every)), thinker.data.stamps[stamp as usize][thinker.lane]);
            let due = if last == NEVER { now } else { last.saturating_add(pause) };
            thinker.dependencies.wake_by(if now < due { due } else { now.saturating_add(pause) });
            if now < due {
                return;
            }
        }
        None => thinker.dependencies.mask |= filter.mask,
    }
    #[cfg(feature = "unstable-tools")]
    if let Some(when) = filter.when.as_ref().filter(|_| thinker.scratch.reads.is_some()) {
        let all: Vec<_> = thinker.view().candidates(targets.key).collect();
        all.into_iter().for_each(|target| thinker.log_read(when, Some(target)));
    }
    let mut chosen = std::mem::take(&mut thinker.scratch.query.handles);
    thinker.read(|reader| select_targets(reader, targets, &mut chosen));
    Own(thinker.data, thinker.lane).replace_list(key, chosen.iter().copied(), now);
    thinker.scratch.query.handles = chosen;
}
