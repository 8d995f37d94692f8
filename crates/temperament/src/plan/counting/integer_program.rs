//! The cheapest whole counts that meet some constraints, by branch and bound, one node at a time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ordered_float::OrderedFloat;

use super::advance::Advance;
use super::simplex::{Relaxation, common_divisor, minimize};
use crate::plan::state::ones;

/// A value that is this near to a whole number counts as one.
const NEARLY: f64 = 1e-5;

/// The weighted sum of the counts is at least `least`.
#[derive(Clone, Debug)]
pub(super) struct Constraint {
    pub weights: Vec<f64>,
    pub least: f64,
    /// It holds only if one of these counts is above 0, unless the set is empty.
    pub when: u64,
    /// It holds only if all of these counts are 0.
    pub unless: u64,
}

impl Constraint {
    fn applies(&self, taken: u64, possible: u64) -> bool {
        (self.when == 0 || self.when & taken != 0) && self.unless & possible == 0
    }

    /// The same with the least `least` that whole counts allow. Without a common divisor, it gets leeway for rounding.
    fn tightened(self) -> Self {
        match common_divisor(self.weights.iter().copied()) {
            Some(divisor) => Self {
                least: libm::ceil(self.least / divisor - NEARLY),
                weights: self.weights.iter().map(|weight| weight / divisor).collect(),
                ..self
            },
            None => Self { least: self.least - NEARLY * self.least.abs(), ..self },
        }
    }
}

/// The least and the most of each count.
type Ranges = Vec<[u32; 2]>;

#[derive(Debug)]
enum Node {
    Whole(Ranges, Vec<u32>),
    /// To be split into where a count is at most this, and where it is more.
    Split(Ranges, usize, u32),
    Unsolved(Ranges),
}

#[derive(Debug, Default)]
pub(super) struct IntegerProgram {
    costs: Vec<f64>,
    constraints: Vec<Constraint>,
    /// Every total cost is a multiple of this.
    grain: Option<f64>,
    nodes: Vec<Option<Node>>,
    /// The lowest bound first, and of equals, one that is whole and then the newest.
    open: BinaryHeap<(Reverse<OrderedFloat<f64>>, bool, usize)>,
}

impl IntegerProgram {
    /// Only the `allowed` counts may be above 0.
    pub(super) fn new(costs: Vec<f64>, constraints: Vec<Constraint>, allowed: u64) -> Self {
        let ranges =
            (0..costs.len()).map(|action| [0, if allowed >> action & 1 == 1 { u32::MAX } else { 0 }]).collect();
        let (grain, constraints) =
            (common_divisor(costs.iter().copied()), constraints.into_iter().map(Constraint::tightened).collect());
        let mut program = Self { costs, constraints, grain, ..Self::default() };
        program.push(0.0, Node::Unsolved(ranges));
        program
    }

    /// What one more of each would add to the cost, if counts need not be whole. Only before the first `advance`.
    pub(super) fn reduced_costs(&self, work: &mut usize) -> Option<Vec<f64>> {
        let Some(Some(Node::Unsolved(ranges))) = self.nodes.first() else { return None };
        if let Relaxation::Solved { reduced_costs, .. } = self.relax(ranges, work) { Some(reduced_costs) } else { None }
    }

    /// After it has given counts, it goes on to the next cheapest.
    pub(super) fn advance(&mut self, work: &mut usize) -> Advance<Vec<u32>> {
        let Some((Reverse(bound), _, index)) = self.open.pop() else { return Advance::Failed };
        match self.nodes[index].take() {
            Some(Node::Whole(ranges, counts)) => {
                self.keep_all_but(&counts, bound.0, ranges);
                return Advance::Done(counts);
            }
            Some(Node::Split(mut lower, action, most)) => {
                let mut upper = lower.clone();
                (lower[action][1], upper[action][0]) = (most, most + 1);
                [lower, upper].into_iter().for_each(|ranges| self.push(bound.0, Node::Unsolved(ranges)));
            }
            Some(Node::Unsolved(ranges)) => match self.relax(&ranges, work) {
                Relaxation::Solved { values, .. } => return self.branch(ranges, &values),
                Relaxation::Infeasible => {}
                Relaxation::Unknown => return Advance::Failed,
            },
            None => {}
        }
        Advance::Going
    }

    /// Leaves the rest of these ranges to be searched: where the first count differs, else the second, and so on.
    fn keep_all_but(&mut self, counts: &[u32], bound: f64, mut ranges: Ranges) {
        for (action, &count) in counts.iter().enumerate() {
            let [least, most] = ranges[action];
            let (fewer, more) =
                ((count > least).then(|| [least, count - 1]), (count < most).then(|| [count + 1, most]));
            for range in fewer.into_iter().chain(more) {
                ranges[action] = range;
                self.push(bound, Node::Unsolved(ranges.clone()));
            }
            ranges[action] = [count; 2];
        }
    }

    fn push(&mut self, bound: f64, node: Node) {
        self.open.push((Reverse(bound.into()), matches!(node, Node::Whole(..)), self.nodes.len()));
        self.nodes.push(Some(node));
    }

    /// Its values are what each count has above its least.
    fn relax(&self, ranges: &Ranges, work: &mut usize) -> Relaxation {
        let [taken, possible] = [0, 1].map(|end| set_of(ranges.iter().map(|range| range[end] > 0)));
        let row = |constraint: &Constraint| {
            let weights = constraint.weights.iter().zip(ranges);
            let given: f64 = weights.clone().map(|(weight, [least, _])| weight * f64::from(*least)).sum();
            weights
                .map(|(&weight, [least, most])| if least < most { weight } else { 0.0 })
                .chain([given - constraint.least])
                .collect()
        };
        let mut rows: Vec<Vec<f64>> =
            self.constraints.iter().filter(|one| one.applies(taken, possible)).map(row).collect();
        for (action, &[least, most]) in
            ranges.iter().enumerate().filter(|(_, [least, most])| least < most && *most < u32::MAX)
        {
            rows.push(
                (0..ranges.len())
                    .map(|other| if other == action { -1.0 } else { 0.0 })
                    .chain([f64::from(most - least)])
                    .collect(),
            );
        }
        *work += 3 * rows.len() * ranges.len();
        minimize(&self.costs, rows, work)
    }

    fn branch(&mut self, ranges: Ranges, above_least: &[f64]) -> Advance<Vec<u32>> {
        let values: Vec<f64> =
            above_least.iter().zip(&ranges).map(|(above, [least, _])| above + f64::from(*least)).collect();
        if values.iter().any(|&value| value > 1e9) {
            return Advance::Failed;
        }
        let sum = |weights: &[f64]| weights.iter().zip(&values).map(|(weight, value)| weight * value).sum::<f64>();
        let bound =
            self.grain.map_or(sum(&self.costs), |grain| grain * libm::ceil(sum(&self.costs) / grain - 100.0 * NEARLY));
        let used = set_of(values.iter().map(|&value| value > NEARLY));
        let undecided = set_of(ranges.iter().map(|&[least, most]| least == 0 && most > 0));
        let is_broken = |one: &&Constraint| one.applies(used, used) && sum(&one.weights) < one.least - NEARLY;
        let doubt = self
            .constraints
            .iter()
            .filter(is_broken)
            .find_map(|one| ones((one.when & used | one.unless) & undecided).next());
        // The rarest actions take the largest steps, so they decide most.
        let fractions = values.iter().enumerate().filter(|(_, value)| (libm::round(**value) - **value).abs() > NEARLY);
        let node = match (doubt, fractions.min_by(|(_, a), (_, b)| a.total_cmp(b))) {
            (Some(action), _) => Node::Split(ranges, action, 0),
            (None, Some((action, &value))) => Node::Split(ranges, action, value as u32),
            (None, None) => Node::Whole(ranges, values.iter().map(|&value| libm::round(value) as u32).collect()),
        };
        self.push(bound, node);
        Advance::Going
    }
}

pub(super) fn set_of(members: impl Iterator<Item = bool>) -> u64 {
    members.enumerate().fold(0, |set, (position, is_in)| set | u64::from(is_in) << position)
}
