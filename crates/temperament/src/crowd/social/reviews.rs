//! What time alone does: rest values follow the pressure as it leaks, and promises lapse.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::crowd::Crowd;
use crate::crowd::editor::Editor;
use crate::crowd::events::Frame;
use crate::social::Moment;
use crate::value::{AgentId, Time};

/// Agents by their `review_at` and then in agent order. An entry that no longer matches its agent is passed over.
#[derive(Debug, Default)]
pub(in crate::crowd) struct Reviews(BinaryHeap<Reverse<(Moment, u64, AgentId)>>);

impl Crowd {
    /// The time of the next review, if it is no later than `end`.
    #[inline]
    pub(in crate::crowd) fn next_review(&self, end: Time) -> Option<Time> {
        let Reverse((moment, ..)) = self.world.reviews.0.peek()?;
        Some((*moment.max(&0) as Time).max(self.world.now)).filter(|&time| time <= end)
    }

    /// Holds the next review. The clock stands at its time, so the frame rate changes nothing.
    pub(in crate::crowd) fn review(&mut self) {
        let Some(Reverse((moment, _, agent))) = self.world.reviews.0.pop() else { return };
        let Ok(mut editor) = self.editor(agent) else { return };
        if editor.view().relations().and_then(|relations| relations.review_at) != Some(moment) {
            return;
        }
        editor.relations_mut().review_at = None;
        editor.feel(&[]);
        let mut position = 0;
        while let Some(rapport) = editor.view().relations().and_then(|relations| relations.people.get(position)) {
            let handle = editor.world.entities.handle_or_none(Some(rapport.person));
            editor.break_lapsed_promises(handle);
            position += 1;
        }
        editor.plan_review();
    }
}

impl Editor<'_> {
    /// Books the agent's next review, unless an earlier one is booked.
    pub(super) fn plan_review(&mut self) {
        let view = self.view();
        let Some(relations) = view.relations() else { return };
        let Some(next) = relations.next_review(&self.project.society, view.moment()) else { return };
        if relations.review_at.is_none_or(|booked| next < booked) {
            self.relations_mut().review_at = Some(next);
            self.book_review();
        }
    }

    /// Puts the agent in line for the review that it has planned.
    pub(in crate::crowd) fn book_review(&mut self) {
        let (view, profile) = (self.view(), self.view().profile());
        let entry = view.relations().and_then(|relations| Some((relations.review_at?, profile.order, profile.id)));
        self.world.reviews.0.extend(entry.map(Reverse));
    }

    /// `maker` is a handle.
    pub(super) fn break_lapsed_promises(&mut self, maker: u32) {
        let Some(person) = self.world.entities.get(maker as f32).map(|entity| entity.id) else { return };
        let now = self.view().moment();
        // Each round closes one promise, so there are no more rounds than promises.
        for _ in 0..self.view().relations().and_then(|all| all.with(person)).map_or(0, |known| known.promises.len()) {
            let promises = self.view().relations().and_then(|all| all.with(person)).map(|known| &known.promises);
            let lapsed = promises.into_iter().flatten().find_map(|promise| {
                promise.due.filter(|(due, _)| *due <= now).map(|(_, event)| (event, promise.about.clone()))
            });
            let Some((event, about)) = lapsed else { return };
            let parameters = self.project.events[event].parameters.iter();
            let defaults: Frame = parameters.map(|parameter| parameter.default_parts()).collect();
            self.receive_about(event, maker, &defaults, Some(about));
        }
    }
}
