//! Response curves as they are for one character.

use super::ConsiderationReport;
use crate::crowd::Planner;
use crate::crowd::reader::Reader;
use crate::definitions::{Error, Lookup};
use crate::formula::{Formula, Op};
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
        let (project, inquiry) = (&self.crowd.definitions.project, self.crowd.inquiry(self.crowd.seat(self.agent)?));
        let considerations = &project.tactics[tactic.index_in(project)?].considerations;
        Ok(considerations.iter().map(|consideration| inquiry.consideration(consideration, points)).collect())
    }
}

/// No curve at all passes its input on.
pub(super) fn sample(reader: &mut Reader, curve: Option<(Op, &[Formula])>, points: usize) -> Vec<f32> {
    let inputs = (0..points).map(|point| point as f32 / (points - 1).max(1) as f32);
    let Some((op, parameters)) = curve else { return inputs.collect() };
    let parameters: Vec<_> = parameters.iter().map(|parameter| Formula::constant(reader.raw(parameter))).collect();
    let parameters: Vec<_> = parameters.iter().collect();
    let outputs = inputs.map(|x| Formula::constant(x).apply(op, &parameters).evaluate(|_| 0.0));
    outputs.map(|y| if y.is_finite() { y } else { 0.0 }).collect()
}
