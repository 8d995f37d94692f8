//! Evaluating a brain's sheet for a whole block, at the widest vector width that the processor has.

use pulp::{Arch, Simd, WithSimd};

use super::block::{LaneSet, Minds, lanes};
use super::reader::View;
use super::world::World;
use crate::definitions::{Project, Sheet, SheetSlot, SheetStep};
use crate::formula::{ColumnStack, LANES, Lanes};
use crate::mind::{Decay, Feeling};
use crate::value::time;

#[derive(Debug, Default)]
pub(super) struct Columns {
    /// One for each step of the sheet that was last evaluated.
    pub results: Vec<Lanes>,
    stack: ColumnStack,
}

pub(super) struct SheetPass<'a> {
    pub project: &'a Project,
    pub world: &'a World,
    pub minds: &'a Minds,
    pub sheet: &'a Sheet,
    pub due: LaneSet,
    pub columns: &'a mut Columns,
}

impl SheetPass<'_> {
    /// Gives the agents with a result that is not finite. They are evaluated one by one, which names the formula.
    pub(super) fn run(self, wide: bool) -> LaneSet {
        if wide { Arch::new().dispatch(self) } else { self.evaluate() }
    }

    #[inline(always)]
    fn evaluate(self) -> LaneSet {
        let Self { project, world, minds, sheet, due, columns: Columns { results, stack } } = self;
        if results.len() < sheet.steps.len() {
            results.resize(sheet.steps.len(), [0.0; LANES]);
        }
        let mut elapsed = None;
        // Zero times a finite number is zero, so this stays zero until a result is not finite.
        let mut poison: Lanes = [0.0; LANES];
        let mut faulty = 0;
        for (index, step) in sheet.steps.iter().enumerate() {
            let (earlier, rest) = results.split_at_mut(index);
            let result = &mut rest[0];
            match step {
                SheetStep::Emotion(emotion) => {
                    let elapsed =
                        elapsed.get_or_insert_with(|| minds.felt_at.map(|then| time::elapsed(then, world.now)));
                    let stored = &minds.columns[project.emotions[*emotion as usize].columns()];
                    let tuning = &project.character(minds.character).emotions[*emotion as usize];
                    let rates = stored.get(2).copied().unwrap_or([tuning.rate; LANES]);
                    match tuning.decay {
                        Decay::HalfLife => decay(Decay::HalfLife, stored, &rates, elapsed, result),
                        Decay::Linear => decay(Decay::Linear, stored, &rates, elapsed, result),
                    }
                }
                SheetStep::Gather(slot) => {
                    for lane in lanes(due) {
                        let mut reader = View { project, world, minds, lane }.reader();
                        result[lane] = reader.read(*slot);
                        faulty |= u64::from(!reader.warnings.is_empty()) << lane;
                    }
                }
                SheetStep::Formula(formula) => {
                    let read = |slot| match SheetSlot::of(slot) {
                        SheetSlot::Own(column) => &minds.columns[column],
                        SheetSlot::Step(step) => &earlier[step],
                    };
                    *result = *formula.evaluate_lanes(
                        stack,
                        #[inline(always)]
                        |slot, lanes| *lanes = *read(slot),
                    );
                    for lane in 0..LANES {
                        poison[lane] += result[lane] * 0.0;
                    }
                }
            }
        }
        (0..LANES).fold(faulty, |faulty, lane| faulty | u64::from(poison[lane].is_nan()) << lane)
    }
}

impl WithSimd for SheetPass<'_> {
    type Output = LaneSet;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> LaneSet {
        self.evaluate()
    }
}

#[inline(always)]
fn decay(decay: Decay, stored: &[Lanes], rates: &Lanes, elapsed: &Lanes, result: &mut Lanes) {
    for lane in 0..LANES {
        let feeling = Feeling { level: stored[0][lane], rest: stored[1][lane], rate: rates[lane] };
        result[lane] = decay.value(feeling, elapsed[lane]);
    }
}
