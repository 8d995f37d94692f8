//! Timing, and the result of one comparison.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::Instant;

use serde::Serialize;

/// How much work a workload does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Enough for its times to be quoted.
    Full,
    /// Just enough to see that it works, and that the sides agree.
    Short,
}

impl Effort {
    /// The size or the number of repeats to use.
    pub fn pick(self, full: usize, short: usize) -> usize {
        if self == Self::Full { full } else { short }
    }
}

/// One workload, measured for us and for each peer in the same process.
#[derive(Clone, Debug, Serialize)]
pub struct Row {
    /// Our time for one unit of the work, in nanoseconds.
    pub ours_ns: f64,
    /// Each peer's time for the same unit. A key begins with the name of the peer's crate.
    pub peers_ns: BTreeMap<String, f64>,
    /// Whether every peer's results equal ours.
    pub agree: bool,
    /// Other figures, such as the time to prepare. A key ends with its unit.
    #[serde(flatten)]
    pub figures: BTreeMap<String, f64>,
}

impl Row {
    /// A row with our time and no peers yet.
    pub fn new(ours_ns: f64) -> Self {
        Self { ours_ns, peers_ns: BTreeMap::new(), agree: true, figures: BTreeMap::new() }
    }

    /// Adds a peer's time, and whether its results equal ours.
    #[must_use]
    pub fn peer(mut self, name: &str, nanoseconds: f64, agrees: bool) -> Self {
        self.peers_ns.insert(name.to_owned(), nanoseconds);
        self.agree &= agrees;
        self
    }

    /// Adds another figure.
    #[must_use]
    pub fn figure(mut self, name: &str, value: f64) -> Self {
        self.figures.insert(name.to_owned(), value);
        self
    }
}

/// Runs `work`, which does `units` units, `repeats` times. Returns the nanoseconds per unit of the fastest run, and
/// the result of the last.
pub fn best_of<T>(repeats: usize, units: usize, mut work: impl FnMut() -> T) -> (f64, T) {
    let mut once = || {
        let start = Instant::now();
        let result = black_box(work());
        (start.elapsed().as_secs_f64() * 1e9 / units as f64, result)
    };
    let first = once();
    (1..repeats).fold(first, |(best, _), _| {
        let (time, result) = once();
        (best.min(time), result)
    })
}

/// Gives each side's nanoseconds per unit in its fastest round. The sides take turns, round by round, so that a
/// machine whose speed drifts treats them alike.
pub fn in_turns<const SIDES: usize>(
    rounds: usize,
    units: usize,
    mut sides: [&mut dyn FnMut(usize); SIDES],
) -> [f64; SIDES] {
    let mut best = [f64::INFINITY; SIDES];
    for round in 0..rounds {
        for (side, best) in sides.iter_mut().zip(&mut best) {
            *best = best.min(best_of(1, units, || side(round)).0);
        }
    }
    best
}

/// The time below which this share of the times lie. There must be one.
pub fn quantile(times: &[f64], share: f64) -> f64 {
    let mut sorted = times.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() as f64 * share) as usize).min(sorted.len() - 1)]
}

/// A time with three or four digits and its unit.
pub fn duration(nanoseconds: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (scale, unit) = units.into_iter().find(|&(scale, _)| nanoseconds >= scale).unwrap_or((1.0, "ns"));
    let value = nanoseconds / scale;
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$} {unit}")
}
