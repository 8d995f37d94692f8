//! The tree state of agents that a flowchart runs, in a few bytes each.
//!
//! While an agent is charted, its [`CompactState`] stands for its statuses, which are idle, and for its run.
//! It is unfolded into them before the executor sees it.

use std::borrow::Cow;

use super::block::{Block, CompactState};
use super::lanes::row;
use super::runs::Run;
use crate::commands::{Arguments, Outcome};
use crate::definitions::{Flowchart, NodeStatus, Project, Stage};

impl Block {
    #[inline(always)]
    pub(crate) fn is_charted(&self, lane: usize) -> bool {
        self.charted >> lane & 1 == 1
    }

    /// Works out the compact state of an agent that is not charted, and gives whether it has one.
    pub(crate) fn find_compact_state(&mut self, chart: &Flowchart, lane: usize) -> bool {
        let (state, statuses) = (&self.states[lane], &self.statuses[row(lane, chart.stage_at.len())]);
        let (stage, outcome) = match &state.runs[..] {
            [] if statuses[0] == NodeStatus::IDLE => (Flowchart::IDLE, Some(Outcome::Success)),
            [run] if run.serial == state.last_serial => {
                let fits = |&stage: &u16| {
                    chart.stages[usize::from(stage)].arguments.is_some() || run.arguments == Arguments::default()
                };
                let Some(stage) = chart.stage_at[run.node as usize].filter(fits) else { return false };
                (stage, run.outcome)
            }
            _ => return false,
        };
        let (profile, expected) = (&self.data.profiles[lane], &chart.stages[usize::from(stage)]);
        let (id, order, serial, has_effects) = (profile.id, profile.order, state.last_serial, expected.has_effects);
        self.compact_states[lane] = CompactState { id, order, serial, stage, has_effects, outcome };
        expected.statuses.iter().all(|&(node, node_status)| statuses[node as usize] == node_status)
    }

    /// Charts an agent: from now on its compact state is its only tree state.
    pub(crate) fn fold(&mut self, chart: &Flowchart, lane: usize) {
        let statuses = &mut self.statuses[row(lane, chart.stage_at.len())];
        for &(node, _) in &chart.stages[usize::from(self.compact_states[lane].stage)].statuses {
            statuses[node as usize] = NodeStatus::IDLE;
        }
        if let Some((run, kept)) = self.states[lane].runs.pop().zip(self.charted_arguments.get_mut(lane)) {
            *kept = run.arguments;
        }
        self.charted |= 1 << lane;
    }

    /// Gives a charted agent its statuses and its run back.
    #[inline(never)]
    pub(crate) fn unfold(&mut self, project: &Project, lane: usize) {
        let Some((chart, stage)) = self.stage(project, lane) else { return };
        write_statuses(stage, &mut self.statuses[row(lane, chart.stage_at.len())]);
        let (compact, state) = (&self.compact_states[lane], &mut self.states[lane]);
        state
            .runs
            .extend(compact.run(stage, self.charted_arguments.get_mut(lane).map(std::mem::take).unwrap_or_default()));
        state.last_serial = compact.serial;
        self.charted &= !(1 << lane);
    }

    /// The stage of the flowchart that a charted agent is in.
    pub(crate) fn stage<'p>(&self, project: &'p Project, lane: usize) -> Option<(&'p Flowchart, &'p Stage)> {
        let chart = project.character(self.data.character).program.flowchart.as_ref()?;
        self.is_charted(lane).then(|| (chart, &chart.stages[usize::from(self.compact_states[lane].stage)]))
    }

    pub(crate) fn statuses_of(&self, project: &Project, lane: usize) -> Cow<'_, [NodeStatus]> {
        let mut statuses = Cow::from(self.stored_statuses(project, lane));
        if let Some((_, stage)) = self.stage(project, lane) {
            write_statuses(stage, statuses.to_mut());
        }
        statuses
    }

    pub(crate) fn runs_of(&self, project: &Project, lane: usize) -> impl Iterator<Item = Run> {
        let arguments = || self.charted_arguments.get(lane).cloned().unwrap_or_default();
        let charted =
            self.stage(project, lane).and_then(|(_, stage)| self.compact_states[lane].run(stage, arguments()));
        self.states[lane].runs.iter().cloned().chain(charted)
    }

    pub(crate) fn last_serial(&self, lane: usize) -> u32 {
        if self.is_charted(lane) { self.compact_states[lane].serial } else { self.states[lane].last_serial }
    }
}

fn write_statuses(stage: &Stage, statuses: &mut [NodeStatus]) {
    stage.statuses.iter().for_each(|&(node, node_status)| statuses[node as usize] = node_status);
}
