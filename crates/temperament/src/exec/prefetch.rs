//! Loading what thinks will read into the processor's cache. Asked for together, cold lines arrive in the time that a
//! few would take one after another.

use std::hint::black_box;

use crate::definitions::{Brain, Flowchart, Project};
use crate::store::{Block, Extras, LaneSet, Use, lanes, row};
use crate::value::{GuardIndex, Time};

impl Block {
    /// Touches the tree state of these agents, and then what that points to.
    pub(crate) fn fetch(&self, brain: &Brain, thinking: LaneSet) {
        let mut all = 0;
        for lane in lanes(thinking) {
            // Of a large brain a think reads only a little, and which part is not known yet.
            let statuses = self.statuses[row(lane, brain.nodes.len())].iter().step_by(16).take(8);
            all ^= statuses.fold(0, |all, status| all ^ status.0 as usize);
            all ^= self.memory[row(lane, brain.memory_words)].first().map_or(0, |&word| word as usize);
            all ^= self.states[lane].runs.len() ^ self.data.profiles[lane].group as usize;
            all ^= self.alarms[lane] as usize ^ self.findings.get(lane).map_or(0, |findings| findings[0] as usize);
        }
        let extras = || lanes(thinking).filter_map(|lane| self.data.profiles[lane].extras.as_deref());
        all ^= lanes(thinking)
            .filter_map(|lane| self.states[lane].runs.first())
            .fold(0, |all, run| all ^ run.arguments.touch());
        all ^= extras().fold(0, |all, extras| all ^ lengths(extras));
        black_box(extras().fold(all, |all, extras| all ^ first_entries(extras)));
    }

    /// The same for what a flowchart reads beside the agents' columns.
    #[inline(always)]
    pub(crate) fn fetch_for_flowchart(&self, project: &Project, chart: &Flowchart, agents: LaneSet) {
        let mut all = 0;
        if chart.has_timers {
            for words in lanes(agents).map(|lane| self.memory_of(project, lane)) {
                all ^= words.first().zip(words.last()).map_or(0, |(first, last)| (first ^ last) as usize);
            }
        }
        if chart.has_arguments {
            all = lanes(agents).fold(all, |all, lane| all ^ self.charted_arguments[lane].touch());
        }
        if chart.has_cooldowns {
            // An agent without any reads an empty list, since a branch on that could not be foreseen.
            static NONE: Vec<(Use<GuardIndex>, Time)> = Vec::new();
            let timers =
                |lane: usize| self.data.profiles[lane].extras.as_deref().map_or(&NONE, |own| &own.guards.timers);
            all = lanes(agents).fold(all, |all, lane| all ^ timers(lane).len());
            all =
                lanes(agents).fold(all, |all, lane| all ^ *timers(lane).first().map_or(&0, |timer| &timer.1) as usize);
        }
        black_box(all);
    }
}

#[inline(always)]
fn lengths(Extras { guards, lists, searches, decisions, .. }: &Extras) -> usize {
    let of_guards =
        guards.timers.len() ^ guards.waits.len() ^ guards.cycles.len() ^ usize::from(guards.forced.is_some());
    of_guards ^ lists.len() ^ decisions.len() ^ searches.results.len() ^ usize::from(searches.is_waiting())
}

#[inline(always)]
fn first_entries(Extras { guards, lists, searches, .. }: &Extras) -> usize {
    let results = searches.results.iter().take(8).map(|result| {
        let is_set = [result.fresh, result.query.target.is_some(), result.key == Default::default()];
        result.query.spots.len() ^ is_set.into_iter().map(usize::from).sum::<usize>()
    });
    let of_guards = [
        guards.timers.first().map_or(0, |timer| timer.1 as usize),
        guards.waits.first().map_or(0, |wait| wait.1.len()),
        guards.cycles.first().map_or(0, |cycle| cycle.node ^ cycle.values.len()),
    ];
    results.chain(of_guards).chain(lists.first().map(Vec::len)).fold(0, |all, bits| all ^ bits)
}
