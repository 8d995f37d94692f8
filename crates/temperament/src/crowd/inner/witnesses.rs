//! Events that those nearby see: each reaches each witness once, and goes no further.

use super::feedback::frame_by_name;
use super::space::Spot;
use crate::crowd::Crowd;
use crate::crowd::block::{Seat, lanes};
use crate::definitions::{Project, Witnesses};
use crate::formula::LANES;
use crate::value::Parts;

fn witnesses_of(project: &Project, event: u32) -> Option<&Witnesses> {
    project.events[event].effects.as_ref()?.witnesses.as_ref()
}

impl Crowd {
    /// Tells an agent of an event, and then its witnesses. `source` is a handle.
    #[inline(always)]
    pub(in crate::crowd) fn deliver(&mut self, seat: Seat, event: u32, source: u32, arguments: &[Parts]) {
        self.editor_at(seat).receive(event, source, arguments);
        if witnesses_of(&self.definitions.project, event).is_some() {
            self.tell_witnesses(std::iter::once(seat), event, source, arguments);
        }
    }

    /// Raises the `on_enter` event of each state that an agent has entered since the last step.
    pub(super) fn step_entries(&mut self) {
        let project = self.definitions.project.clone();
        let Some((states, entered)) = project.inner.states.as_ref().and_then(|states| Some((states, states.entered?)))
        else {
            return;
        };
        let mut entries = std::mem::take(&mut self.inner.entries);
        for (index, block) in self.blocks.iter_mut().enumerate() {
            let held = block.minds.columns[project.keys[states.held].column as usize];
            let before = std::mem::replace(&mut block.minds.columns[entered], held);
            let changed = (0..LANES).fold(0, |set, lane| set | u64::from(held[lane] != before[lane]) << lane);
            entries.extend(lanes(changed & block.occupied).filter_map(|lane| {
                Some((states.named(held[lane])?.on_enter?, block.minds.profiles[lane].order, Seat::new(index, lane)))
            }));
        }
        entries.sort_unstable();
        for alike in entries.chunk_by(|a, b| a.0 == b.0) {
            let (event, seats) = (alike[0].0, alike.iter().map(|&(.., seat)| seat));
            let frame = frame_by_name(&project.events[event].parameters, |_| None);
            seats.clone().for_each(|seat| self.editor_at(seat).receive(event, 0, &frame));
            self.tell_witnesses(seats, event, 0, &frame);
        }
        entries.clear();
        self.inner.entries = entries;
    }

    /// The same event has happened to each of `subjects`.
    fn tell_witnesses(
        &mut self,
        subjects: impl Iterator<Item = Seat> + Clone,
        event: u32,
        source: u32,
        arguments: &[Parts],
    ) {
        let project = self.definitions.project.clone();
        let Some(witnesses) = witnesses_of(&project, event) else { return };
        let reach = witnesses.reach;
        // Only the agents in a box round the subjects are indexed, which for one subject is very few.
        let (mut low, mut high) = ([f32::INFINITY; 2], [f32::NEG_INFINITY; 2]);
        for at in subjects.clone().filter_map(|seat| self.view_at(seat).position()) {
            (low, high) = ([low[0].min(at.x), low[1].min(at.y)], [high[0].max(at.x), high[1].max(at.y)]);
        }
        let is_near = |axis: usize, at: f32| (low[axis] - at <= reach.radius) & (at - high[axis] <= reach.radius);
        let mut index = std::mem::take(&mut self.inner.index);
        index.clear();
        for (number, block) in self.blocks.iter().enumerate() {
            let (x, y) = (&block.minds.columns[0], &block.minds.columns[1]);
            let near =
                (0..LANES).fold(0, |set, lane| set | u64::from(is_near(0, x[lane]) & is_near(1, y[lane])) << lane);
            for seat in lanes(near & block.occupied).map(|lane| Seat::new(number, lane)) {
                if let Some(spot) = Spot::of(self.view_at(seat), seat, reach) {
                    index.add(self.view_at(seat), spot, reach);
                }
            }
        }
        index.sort();

        let given = project.events[event].parameters.iter().zip(arguments);
        for seat in subjects {
            let view = self.view_at(seat);
            let Some(centre) = Spot::of(view, seat, reach) else { continue };
            let (subject, leads) = (view.entity(), view.is_leader());
            for (witness, ..) in index.around(centre, reach, usize::MAX) {
                let mut editor = self.editor_at(witness.seat);
                match witnesses.if_leader.filter(|_| leads && witness.is_ally_of(&centre)).or(witnesses.event) {
                    Some(seen) => {
                        let frame = frame_by_name(&project.events[seen].parameters, |wanted| {
                            let is_same = |own: &crate::decide::Parameter| {
                                own.name == wanted.name && own.value_type == wanted.value_type
                            };
                            given.clone().find(|(own, _)| is_same(own)).map(|(_, parts)| *parts)
                        });
                        editor.receive(seen, editor.world.entities.handle_or_none(subject), &frame);
                    }
                    None => {
                        let liking = subject.map_or(0.0, |subject| editor.view().liking(subject));
                        editor.feel_for_another(event, source, liking, arguments);
                    }
                }
            }
        }
        self.inner.index = index;
    }
}
