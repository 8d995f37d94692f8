//! Traits that drift.

use super::definition::Mind;
use super::feelings::feel;
use super::rules::Drift;
use super::state::{mind_state, mind_state_mut};
use super::states::review_state;
use super::time_grid::ClockStep;
use crate::definitions::KeyKind;
use crate::engine::Engine;
use crate::store::{Access, AgentSlot, Edit, Editor, lanes};
use crate::value::{EventIndex, KeyIndex};

/// Each agent's turn comes at a different step of the slow round.
pub(crate) fn step_drift(engine: &mut Engine, step: ClockStep) {
    for index in 0..engine.blocks.len() {
        for lane in lanes(engine.blocks[index].systems[Mind].tended & engine.blocks[index].occupied) {
            let mut editor = engine.editor_at(AgentSlot::new(index, lane));
            if step.slow_rounds(editor.profile().order) > 0 && follow_drift(&mut editor) {
                editor.block.systems[Mind].stir(1 << lane, editor.world.now);
                follow_traits(&mut editor);
            }
        }
    }
}

/// `drift` is a position among the traits that can drift.
pub(crate) fn push_trait(editor: &mut Editor<impl Access>, drift: u32, event: EventIndex, amount: f32) {
    let (project, now) = (editor.project, editor.world.now);
    let (key, rule) = &project.systems[Mind].drift[drift as usize];
    let KeyKind::Trait(range) = project.keys[*key].kind else { return };
    if amount == 0.0 || !amount.is_finite() {
        return;
    }
    let inborn = editor.view().column(project.keys[*key].column as usize);
    let drifts = &mut mind_state_mut(editor).drifts;
    let position = drifts.iter().position(|(own, _)| *own == drift).unwrap_or_else(|| {
        drifts.push((drift, Drift::new(inborn)));
        drifts.len() - 1
    });
    drifts[position].1.push(rule, range, event, amount, now);
    follow_drift(editor);
}

/// Brings the drifting traits up to now, and gives whether any changed.
fn follow_drift(editor: &mut Editor<impl Access>) -> bool {
    let (project, now, mut changed) = (editor.project, editor.world.now, false);
    for position in 0..mind_state(editor.view()).map_or(0, |state| state.drifts.len()) {
        let (which, drift) = &mind_state_mut(editor).drifts[position];
        let (key, rule) = &project.systems[Mind].drift[*which as usize];
        let KeyKind::Trait(range) = project.keys[*key].kind else { continue };
        let value = drift.value(rule, range, now);
        changed |= value != editor.view().column(project.keys[*key].column as usize);
        editor.apply(*key, Edit::Set([value; 4]));
    }
    changed
}

/// Follows up a trait that the game has set. It is the inborn value from now on.
pub(crate) fn trait_was_set(editor: &mut Editor<impl Access>, key: KeyIndex) {
    let drift = &editor.project.systems[Mind].drift;
    if mind_state(editor.view()).is_some() {
        mind_state_mut(editor).drifts.retain(|(which, _)| drift[*which as usize].0 != key);
    }
    follow_traits(editor);
}

fn follow_traits(editor: &mut Editor<impl Access>) {
    if editor.view().character().varying_emotions.is_empty() { review_state(editor) } else { feel(editor, &[]) }
}
