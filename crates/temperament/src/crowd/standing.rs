//! The tree state of agents that a flowchart runs, in a few bytes each.
//!
//! While an agent is charted, its [`Standing`] is all of that state: its marks are idle and it has no runs. It is
//! unfolded into them before the executor sees it.

use std::borrow::Cow;

use super::block::{Block, row};
use crate::decide::{Arguments, Mark, Outcome, Run};
use crate::definitions::{Flowchart, Project, Stage};
use crate::value::AgentId;

/// It repeats the agent's id and order, so that a think waits for one cache line and not two.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Standing {
    pub id: AgentId,
    pub order: u64,
    /// That of the latest action.
    pub serial: u32,
    /// Among the flowchart's stages.
    pub stage: u16,
    pub has_effects: bool,
    /// `None` only while an action runs.
    pub outcome: Option<Outcome>,
}

impl Standing {
    fn run(&self, stage: &Stage) -> Option<Run> {
        let (&Self { serial, outcome, .. }, &(node, _)) = (self, stage.marks.first()?);
        Some(Run { serial, action: stage.action, node, outcome, arguments: Arguments::default() })
    }
}

impl Block {
    #[inline(always)]
    pub(super) fn is_charted(&self, lane: usize) -> bool {
        self.charted >> lane & 1 == 1
    }

    /// Works out the standing of an agent that is not charted, and gives whether it has one.
    pub(super) fn find_standing(&mut self, chart: &Flowchart, lane: usize) -> bool {
        let (state, marks) = (&self.states[lane], &self.marks[row(lane, chart.stage_at.len())]);
        let (stage, outcome) = match &state.runs[..] {
            [] if marks[0] == Mark::IDLE => (Flowchart::IDLE, Some(Outcome::Success)),
            [run] if run.serial == state.last_serial && run.arguments == Arguments::default() => {
                let Some(stage) = chart.stage_at[run.node as usize] else { return false };
                (stage, run.outcome)
            }
            _ => return false,
        };
        let (profile, expected) = (&self.minds.profiles[lane], &chart.stages[usize::from(stage)]);
        let (id, order, serial, has_effects) = (profile.id, profile.order, state.last_serial, expected.has_effects);
        self.standings[lane] = Standing { id, order, serial, stage, has_effects, outcome };
        expected.marks.iter().all(|&(node, mark)| marks[node as usize] == mark)
    }

    /// Makes an agent's standing its tree state.
    pub(super) fn fold(&mut self, chart: &Flowchart, lane: usize) {
        let marks = &mut self.marks[row(lane, chart.stage_at.len())];
        for &(node, _) in &chart.stages[usize::from(self.standings[lane].stage)].marks {
            marks[node as usize] = Mark::IDLE;
        }
        self.states[lane].runs.clear();
        self.charted |= 1 << lane;
    }

    /// Gives a charted agent its marks and its run back.
    #[inline(never)]
    pub(super) fn unfold(&mut self, project: &Project, lane: usize) {
        let Some((chart, stage)) = self.stage(project, lane) else { return };
        write_marks(stage, &mut self.marks[row(lane, chart.stage_at.len())]);
        let (standing, state) = (&self.standings[lane], &mut self.states[lane]);
        state.runs.extend(standing.run(stage));
        state.last_serial = standing.serial;
        self.charted &= !(1 << lane);
    }

    /// Where a charted agent stands.
    pub(super) fn stage<'p>(&self, project: &'p Project, lane: usize) -> Option<(&'p Flowchart, &'p Stage)> {
        let chart = project.character(self.minds.character).program.flowchart.as_ref()?;
        self.is_charted(lane).then(|| (chart, &chart.stages[usize::from(self.standings[lane].stage)]))
    }

    pub(super) fn marks_of(&self, project: &Project, lane: usize) -> Cow<'_, [Mark]> {
        let mut marks = Cow::from(self.stored_marks(project, lane));
        if let Some((_, stage)) = self.stage(project, lane) {
            write_marks(stage, marks.to_mut());
        }
        marks
    }

    pub(super) fn runs_of(&self, project: &Project, lane: usize) -> impl Iterator<Item = Run> {
        let charted = self.stage(project, lane).and_then(|(_, stage)| self.standings[lane].run(stage));
        self.states[lane].runs.iter().cloned().chain(charted)
    }

    pub(super) fn last_serial(&self, lane: usize) -> u32 {
        if self.is_charted(lane) { self.standings[lane].serial } else { self.states[lane].last_serial }
    }
}

fn write_marks(stage: &Stage, marks: &mut [Mark]) {
    stage.marks.iter().for_each(|&(node, mark)| marks[node as usize] = mark);
}
