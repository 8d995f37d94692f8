//! Evaluating a sheet for a whole block, or for many targets, at the widest vector width that the processor has.

use pulp::{Arch, Simd, WithSimd};

use crate::definitions::{Decay, Feeling, Project, Sheet, Source, Work};
use crate::formula::{LANES, Lanes, Operand};
use crate::store::{AgentData, LaneSet, Reader, View, World, lanes, lanes_where};
use crate::value::time;

/// With fewer lanes in use than this, evaluating all 64 by column costs more than evaluating those few.
pub(crate) const FEWEST_FOR_COLUMNS: u32 = 6;

#[derive(Debug, Default)]
pub(crate) struct Columns {
    /// The columns of the sheet that was last evaluated.
    pub results: Vec<Lanes>,
}

/// A block's sheet, and the agents whose results it holds.
#[derive(Clone, Copy)]
pub(crate) struct SheetResults<'a> {
    pub columns: &'a [Lanes],
    pub agents: LaneSet,
}

impl<'a> SheetResults<'a> {
    /// Empty for any other agent.
    #[inline(always)]
    pub(crate) fn of(self, lane: usize) -> &'a [Lanes] {
        if self.agents >> lane & 1 == 1 { self.columns } else { &[] }
    }
}

/// Work over the lanes of a block. Its `work` is always inlined, so that it is compiled for each vector width.
pub(crate) trait Wide: Sized {
    fn work(self) -> LaneSet;

    fn run(self, wide: bool) -> LaneSet {
        if wide { Arch::new().dispatch(Dispatched(self)) } else { self.work() }
    }
}

struct Dispatched<W>(W);

impl<W: Wide> WithSimd for Dispatched<W> {
    type Output = LaneSet;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> LaneSet {
        self.0.work()
    }
}

pub(crate) struct SheetPass<'a> {
    pub project: &'a Project,
    pub world: &'a World,
    pub data: &'a AgentData,
    pub sheet: &'a Sheet,
    pub due: LaneSet,
    pub columns: &'a mut Columns,
}

impl Wide for SheetPass<'_> {
    /// Gives the agents with a result that is not finite. They are evaluated one by one, which names the formula.
    #[inline(always)]
    fn work(self) -> LaneSet {
        let Self { project, world, data, sheet, due, columns: Columns { results } } = self;
        if sheet.reads_emotions {
            std::hint::black_box(data.felt_at.iter().step_by(8).fold(0, |all, time| all ^ time));
        }
        fetch(sheet.own_columns.iter().map(|&column| &data.columns[column as usize]));
        let (mut elapsed, mut faulty) = (None, 0);
        let not_finite = run_steps(
            sheet,
            &data.columns,
            results,
            #[inline(always)]
            |work, result| match *work {
                Work::Emotion(emotion) => {
                    let elapsed = elapsed.get_or_insert_with(
                        #[inline(always)]
                        || elapsed_in(data, world),
                    );
                    emotion_by_column(project, data, emotion, elapsed, result);
                }
                Work::Gather(slot) => {
                    let mut reader = View { project, world, data, lane: 0 }.reader();
                    for lane in lanes(due) {
                        reader.view.lane = lane;
                        result[lane] = reader.read(slot);
                        faulty |= u64::from(reader.take_warnings()) << lane;
                    }
                }
                Work::Same(_) | Work::Field(_) | Work::Apply(..) => {}
            },
        );
        not_finite | faulty
    }
}

/// A sheet over up to 64 of one agent's candidates.
pub(crate) struct TargetPass<'a, 'r> {
    pub reader: &'a mut Reader<'r>,
    pub sheet: &'a Sheet,
    pub handles: &'a [u32],
    pub columns: &'a mut Columns,
}

impl Wide for TargetPass<'_, '_> {
    /// Gives the candidates that must be scored one by one, since a warning is due.
    #[inline(always)]
    fn work(self) -> LaneSet {
        let Self { reader, sheet, handles, columns: Columns { results } } = self;
        let world = reader.view.world;
        let (mut fields, mut faulty) = ([&world.default_fields.numbers[..]; LANES], 0);
        for (fields, &handle) in fields.iter_mut().zip(handles) {
            world.entities.by_handle[handle as usize].iter().for_each(|entity| *fields = &entity.fields.numbers);
        }
        let not_finite = run_steps(
            sheet,
            &[],
            results,
            #[inline(always)]
            |work, result| match *work {
                Work::Same(slot) => {
                    *result = [reader.read(slot); LANES];
                    faulty |= if reader.take_warnings() { LaneSet::MAX } else { 0 };
                }
                Work::Field(column) => {
                    (0..handles.len().min(LANES)).for_each(|lane| result[lane] = fields[lane][column as usize])
                }
                Work::Gather(slot) => {
                    for (lane, &handle) in handles.iter().enumerate() {
                        reader.target = handle;
                        result[lane] = reader.read(slot);
                        faulty |= u64::from(reader.take_warnings()) << lane;
                    }
                }
                Work::Emotion(_) | Work::Apply(..) => {}
            },
        );
        not_finite | faulty
    }
}

/// Applies a sheet's operators, and has `load` fill the column of each input. Gives the lanes with a result that is not
/// finite.
#[inline(always)]
fn run_steps(
    sheet: &Sheet,
    own: &[Lanes],
    results: &mut Vec<Lanes>,
    mut load: impl FnMut(&Work, &mut Lanes),
) -> LaneSet {
    if results.len() < sheet.column_count {
        results.resize(sheet.column_count, [0.0; LANES]);
    }
    // Zero times a finite number is zero, so this stays zero until a result is not finite.
    let mut poison: Lanes = [0.0; LANES];
    for step in &sheet.steps {
        let (before, rest) = results.split_at_mut(step.into as usize);
        let Some((result, after)) = rest.split_first_mut() else { continue };
        if let Work::Apply(op, sources) = &step.work {
            let (before, after, sources) = (&*before, &*after, &sources[..]);
            op.apply_to_lanes(
                result,
                #[inline(always)]
                |index| match sources[index] {
                    Source::Constant(value) => Operand::Same(value),
                    Source::Own(column) => Operand::Each(&own[column as usize]),
                    Source::Sheet(column) if column < step.into => Operand::Each(&before[column as usize]),
                    Source::Sheet(column) => Operand::Each(&after[(column - step.into - 1) as usize]),
                },
            );
        } else {
            load(&step.work, result);
        }
        if step.is_result {
            (0..LANES).for_each(|lane| poison[lane] += result[lane] * 0.0);
        }
    }
    lanes_where(|lane| poison[lane].is_nan())
}

/// The seconds since each agent's last change of feeling.
#[inline(always)]
pub(crate) fn elapsed_in(data: &AgentData, world: &World) -> Lanes {
    let mut elapsed = [0.0; LANES];
    (0..LANES).for_each(|lane| elapsed[lane] = time::elapsed(data.felt_at[lane], world.now));
    elapsed
}

#[inline(always)]
pub(crate) fn emotion_by_column(
    project: &Project,
    data: &AgentData,
    emotion: u32,
    elapsed: &Lanes,
    result: &mut Lanes,
) {
    let stored = &data.columns[project.emotions[emotion as usize].columns()];
    let tuning = &project.character(data.character).emotions[emotion as usize];
    let rates = stored.get(2).copied().unwrap_or([tuning.rate; LANES]);
    match tuning.decay {
        Decay::HalfLife => decay(Decay::HalfLife, stored, &rates, elapsed, result),
        Decay::Linear => decay(Decay::Linear, stored, &rates, elapsed, result),
    }
}

/// Touches every cache line of these columns. In a large crowd they are all cold, and asked for together they arrive
/// in the time that a few would take one after another.
#[inline(always)]
pub(crate) fn fetch<'a>(columns: impl IntoIterator<Item = &'a Lanes>) {
    let touch =
        |all, column: &Lanes| [0, 16, 32, 48, LANES - 1].iter().fold(all, |all, &lane| all ^ column[lane].to_bits());
    std::hint::black_box(columns.into_iter().fold(0, touch));
}

#[inline(always)]
fn decay(decay: Decay, stored: &[Lanes], rates: &Lanes, elapsed: &Lanes, result: &mut Lanes) {
    for lane in 0..LANES {
        let feeling = Feeling { level: stored[0][lane], rest: stored[1][lane], rate: rates[lane] };
        result[lane] = decay.value(feeling, elapsed[lane]);
    }
}
