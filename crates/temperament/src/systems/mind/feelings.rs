//! Changing an agent's emotions. Each change starts their decay afresh from the values at that moment.

use std::collections::HashSet;
use std::sync::Arc;

use smallvec::SmallVec;

use super::definition::Mind;
use super::state::{held_up, mind_state};
use super::states::review_state_after_feeling;
use crate::definitions::{Catalog, Decay, Feeling, Input, KeyKind, Project, stored_feeling};
use crate::formula::maths::unit;
use crate::formula::{DirtyMask, Expr, LANES};
use crate::store::{Access, AgentHooks, Editor, assign, lanes};
use crate::value::{EventIndex, TableIndex, time};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Shift {
    By(f32),
    To(f32),
}

fn bit(emotion: u32) -> u64 {
    1 << (emotion % 64)
}

/// Puts every emotion at rest.
pub(crate) fn calm(editor: &mut Editor<impl Access>) {
    for emotion in 0..editor.project.emotions.len() as u32 {
        let (rest, rate) = read_tuning(editor, emotion);
        store_feeling(editor, emotion, 0, &[rest, rest, rate]);
        editor.block.systems[Mind].causes_mut(editor.project, editor.lane, emotion).fill(0);
    }
    editor.project.systems[Mind]
        .spikes
        .iter()
        .for_each(|spike| editor.block.data.columns[spike.column][editor.lane] = 0.0);
    editor.block.data.felt_at[editor.lane] = editor.world.now;
    editor.block.data.calm_at[editor.lane] = 0;
    editor.profile().moving = 0;
    assign(&mut editor.block.systems[Mind].tuned, editor.lane, false);
    editor.block.wake_for(editor.lane, DirtyMask::EMOTIONS);
}

/// An emotion's rest value and rate, by the scene's mood or else the character's formulas.
fn read_tuning(editor: &mut Editor<impl Access>, emotion: u32) -> (f32, f32) {
    let tuning = &editor.project.character(editor.block.data.character).emotions[emotion as usize];
    let scene =
        mind_state(editor.view()).and_then(|state| state.scene.iter().copied().find(|(set, _)| *set == emotion));
    let (rest, rate) = editor.read(&[], |reader| {
        let rest = scene.map_or_else(|| reader.number(&tuning.rest), |(_, rest)| rest);
        (rest, tuning.decay.rate(reader.number(&tuning.pace)))
    });
    (unit(rest + held_up(editor.view(), emotion) + Catalog::rest_shift(editor, emotion)), rate)
}

#[inline(always)]
fn store_feeling(editor: &mut Editor<impl Access>, emotion: u32, offset: usize, numbers: &[f32]) {
    let columns = editor.block.data.columns[editor.project.emotions[emotion as usize].columns()][offset..].iter_mut();
    columns.zip(numbers).for_each(|(column, number)| column[editor.lane] = *number);
}

/// Brings the emotions up to now, reads rest and decay again, and then shifts them.
pub(crate) fn feel(editor: &mut Editor<impl Access>, shifts: &[(u32, Shift)]) {
    assign(&mut editor.block.systems[Mind].tuned, editor.lane, false);
    change_feelings(editor, &editor.project.character(editor.block.data.character).varying_emotions, None, shifts);
}

/// [`feel`](Self::feel), with a cause for explanations: an event, or another of the project's causes.
///
/// Rest values and rates that only traits set are not read again. Whatever changes a trait either calls `feel` or
/// gives the agent a `MindState`, and each of those ends the shortcut.
pub(crate) fn feel_because(editor: &mut Editor<impl Access>, cause: u32, shifts: &[(u32, Shift)]) {
    let view = editor.view();
    let is_plain = view.project.systems[Mind].traits_set_tunings
        && view.profile().detail == 0
        && mind_state(view).is_none()
        && !Catalog::may_shift_rests(view);
    let tuned = &mut editor.block.systems[Mind].tuned;
    let is_tuned = is_plain && *tuned >> editor.lane & 1 == 1;
    assign(tuned, editor.lane, is_plain);
    let varying = &editor.project.character(editor.block.data.character).varying_emotions;
    change_feelings(editor, if is_tuned { &[] } else { varying }, Some(cause), shifts);
}

/// Whether every emotion's rest value and pace depend on traits alone.
pub(crate) fn traits_set_tunings(project: &Project) -> bool {
    let traits = project.keys.items().iter().filter(|key| matches!(key.kind, KeyKind::Trait(_)));
    let (columns, mut values) = (traits.map(|key| key.column).collect::<HashSet<_>>(), Vec::new());
    let reads_only_traits = |expr: &Expr, values: &[bool]| {
        expr.formula.slots().all(|slot| match project.inputs[slot.index()] {
            Input::Own(column) => columns.contains(&column),
            Input::Derived(derived) => values.get(derived as usize) == Some(&true),
            _ => false,
        })
    };
    project.derived.iter().for_each(|expr| values.push(reads_only_traits(expr, &values)));
    let (characters, mut seen) = (project.characters.items().iter().chain(&project.nobody), HashSet::new());
    let tunings = characters
        .filter(|character| seen.insert(Arc::as_ptr(&character.emotions)))
        .flat_map(|character| &*character.emotions);
    tunings.flat_map(|tuning| [&tuning.rest, &tuning.pace]).all(|expr| reads_only_traits(expr, &values))
}

/// [`feel`](Self::feel) where the game may have changed any emotion's rest value.
pub(crate) fn retune(editor: &mut Editor<impl Access>, shifts: &[(u32, Shift)]) {
    assign(&mut editor.block.systems[Mind].tuned, editor.lane, false);
    let every_emotion: SmallVec<[u32; 16]> = (0..editor.project.emotions.len() as u32).collect();
    change_feelings(editor, &every_emotion, Some(editor.project.systems[Mind].set_by_game), shifts);
}

/// Follows a change in what threats and hopes keep up.
pub(crate) fn read_rest_again(editor: &mut Editor<impl Access>) {
    retune(editor, &[]);
}

fn change_feelings(editor: &mut Editor<impl Access>, retuned: &[u32], cause: Option<u32>, shifts: &[(u32, Shift)]) {
    let mut tunings = SmallVec::<[(f32, f32); 16]>::new();
    retuned.iter().for_each(|&emotion| tunings.push(read_tuning(editor, emotion)));
    let mut touched = catch_up(editor);
    for (&emotion, &(rest, rate)) in retuned.iter().zip(&tunings) {
        store_feeling(editor, emotion, 1, &[rest, rate]);
        touched |= bit(emotion);
    }
    for &(emotion, shift) in shifts {
        shift_emotion(editor, emotion, shift, cause);
        touched |= bit(emotion);
    }
    note_what_moves(editor, touched);
    editor.block.wake_for(editor.lane, DirtyMask::EMOTIONS);
    review_state_after_feeling(editor);
}

/// Stores the present level of each emotion that may have moved, and gives those emotions.
#[inline(always)]
fn catch_up(editor: &mut Editor<impl Access>) -> u64 {
    let (project, data, lane) = (editor.project, &mut editor.block.data, editor.lane % LANES);
    let (tunings, moving) = (&project.character(data.character).emotions, data.profiles[lane].moving);
    let elapsed = time::elapsed(std::mem::replace(&mut data.felt_at[lane], editor.world.now), editor.world.now);
    let columns = &mut data.columns[..];
    for index in emotions_in(project, moving) {
        let (emotion, tuning) = (&project.emotions[index as usize], &tunings[index as usize]);
        columns[emotion.column][lane] = tuning.decay.value(stored_feeling(columns, lane, emotion, tuning), elapsed);
    }
    for spike in &project.systems[Mind].spikes {
        columns[spike.column][lane] = spike.after(columns[spike.column][lane], elapsed);
    }
    moving
}

#[inline(always)]
fn shift_emotion(editor: &mut Editor<impl Access>, emotion: u32, shift: Shift, cause: Option<u32>) {
    let (mind, first) = (&editor.project.systems[Mind], editor.project.emotions[emotion as usize].column);
    // A feeling that a prospect keeps up is not at rest, and so keeps its causes.
    let held = if mind.time_ran_out.is_some() { held_up(editor.view(), emotion) } else { 0.0 };
    let (columns, lane) = (&mut editor.block.data.columns[..], editor.lane % LANES);
    let (before, rest) = (columns[first][lane], columns[first + 1][lane] - held);
    let (wanted, is_forced) = match shift {
        Shift::By(impulse) => (before + impulse, false),
        Shift::To(level) => (level, true),
    };
    // Infinite impulses that cancel out must not reach the columns, from where they would spread.
    let level = if wanted.is_nan() { before } else { unit(wanted) };
    columns[first][lane] = level;
    for spike in mind.spikes.iter().filter(|spike| spike.emotion == emotion) {
        columns[spike.column][lane] = unit(columns[spike.column][lane] + (level - before));
    }
    let cause = cause.filter(|_| is_forced || (wanted - before) * (level - rest) > 0.0);
    mind.packing.note(
        editor.block.systems[Mind].causes_mut(editor.project, lane, emotion),
        cause,
        is_forced || before == rest,
    );
}

/// Works out which of these emotions are away from rest, and for how long.
#[inline(always)]
pub(crate) fn note_what_moves(editor: &mut Editor<impl Access>, touched: u64) {
    let (project, data, lane) = (editor.project, &mut editor.block.data, editor.lane % LANES);
    let (tunings, columns) = (&project.character(data.character).emotions, &data.columns[..]);
    let (mut moving, mut decisive_for, mut influential_for, mut any_for) = (0, 0.0, 0.0, 0.0);
    let influential = project.systems[Mind].influences.emotions;
    let longer = |a: f32, b: f32| if b > a { b } else { a };
    for index in emotions_in(project, touched) {
        let (emotion, tuning) = (&project.emotions[index as usize], &tunings[index as usize]);
        let feeling = stored_feeling(columns, lane, emotion, tuning);
        let seconds = tuning.decay.settles_within(feeling);
        moving |= if feeling.level == feeling.rest { 0 } else { bit(index) };
        any_for = longer(any_for, seconds);
        influential_for = longer(influential_for, if influential & bit(index) != 0 { seconds } else { 0.0 });
        decisive_for = longer(decisive_for, if emotion.decisive { seconds } else { 0.0 });
    }
    for spike in &project.systems[Mind].spikes {
        let feeling = Feeling { level: columns[spike.column][lane], rest: 0.0, rate: spike.fade };
        let seconds = Decay::Linear.settles_within(feeling);
        (decisive_for, influential_for) = (longer(decisive_for, seconds), longer(influential_for, seconds));
    }
    let (felt_at, profile) = (data.felt_at[lane], &mut data.profiles[lane]);
    if let Some(state) = profile.extras.as_ref().and_then(|extras| extras.systems[Mind].as_ref()) {
        decisive_for = longer(decisive_for, state.regards.settles_within(felt_at));
        let block = &mut editor.block.systems[Mind];
        for until in state.prospects.deadlines() {
            // The mood goes on moving for as long as a feeling is kept up.
            (block.prospects_due, block.settles_at) = (block.prospects_due.min(until), block.settles_at.max(until));
        }
    }
    let after = |seconds| felt_at.saturating_add(time::from_formula(seconds));
    (profile.moving, data.calm_at[lane]) = (moving, after(decisive_for));
    editor.block.systems[Mind].settles_at = editor.block.systems[Mind].settles_at.max(after(any_for));
    editor.block.systems[Mind].stir(1 << lane, after(influential_for).max(editor.world.now));
}

/// Loads what this event will read and write, all at once. In a large crowd each lies on a cache line of its own,
/// and waiting for them one after another would be most of the event's cost.
#[inline(always)]
pub(crate) fn fetch_for(editor: &mut Editor<impl Access>, index: EventIndex) {
    let (event, rules) = (&editor.project.events[index], &editor.project.systems[Mind].events[index.index()]);
    let (block, lane) = (&mut *editor.block, editor.lane % LANES);
    let columns = &block.data.columns[..];
    let numbers = rules.columns.iter().fold(0, |all, &column| all ^ columns[column as usize][lane].to_bits());
    let cause =
        event.impulses.first().map(|(emotion, _)| block.systems[Mind].causes_mut(editor.project, lane, *emotion)[0]);
    std::hint::black_box((
        numbers,
        cause,
        block.data.felt_at[lane],
        block.data.calm_at[lane],
        block.data.profiles[lane].moving,
        block.masks[lane],
    ));
}

/// The emotions on these bits.
#[inline(always)]
pub(crate) fn emotions_in(project: &Project, set: u64) -> impl Iterator<Item = u32> + use<> {
    let count = project.emotions.len() as u32;
    let (mut firsts, mut next) = (lanes(set), count);
    std::iter::from_fn(move || {
        next = if next + 64 < count { next + 64 } else { firsts.next()? as u32 };
        Some(next)
    })
}
