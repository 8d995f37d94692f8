//! Response curves as they are for one character, for a tool to plot.

use super::ConsiderationReport;
use super::curves::sample;
use crate::crowd::Planner;
use crate::definitions::{Error, Lookup};
use crate::value::TacticId;

impl Planner {
    /// An entry of `curves` as it is for this character, at `points` evenly spaced inputs from 0 to 1.
    pub fn sample_curve(&self, curve: &str, points: usize) -> Result<Vec<f32>, Error> {
        let curves = &self.crowd.definitions.project.curves;
        let (op, parameters) =
            &curves[curves.find(curve).ok_or_else(|| Error::unknown("curve", curve, curves.names()))?];
        Ok(sample(&mut self.crowd.view(self.agent)?.reader(), Some((*op, parameters)), points))
    }

    /// A tactic's considerations as they are for this character with no target, each curve at `points` inputs.
    pub fn sample_considerations(&self, tactic: TacticId, points: usize) -> Result<Vec<ConsiderationReport>, Error> {
        let seat = self.crowd.seat(self.agent)?;
        let marks = self.crowd.marks_at(seat);
        let (project, inquiry) = (&self.crowd.definitions.project, self.crowd.inquiry(seat, &marks));
        let considerations = &project.tactics[tactic.index_in(project)?].considerations;
        Ok(considerations.iter().map(|consideration| inquiry.consideration(consideration, points)).collect())
    }
}
